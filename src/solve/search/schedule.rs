//! The order in which to meet a goal's conditions, when some of them are assumed.

use super::goal::{Condition, Conditions, Goal, Role, Variables, members};
use crate::query::{Op, Place, Slot};

#[derive(Clone, Copy)]
pub enum Stage {
    /// Find a condition's matches in the graph.
    Match(usize),
    /// Pick a value for a variable of an assumed link. `describing` are the links that the value must then have.
    Choose { link: usize, slot: Slot, describing: Conditions },
    /// See that an assumed link, now bound, can be added.
    Admit(usize),
}

/// Works outwards from what is bound, so that real nodes near the focus bind all that they can.
pub fn schedule(goal: &Goal, assumed: Conditions, mut bound: Variables) -> Vec<Stage> {
    let is_assumed = |at: usize| assumed >> at & 1 == 1;
    let is_link = |at: usize| matches!(goal[at].role, Role::Link);
    let mut pending = (0..goal.len()).filter(|&at| is_link(at) || !is_assumed(at)).fold(0u64, |set, at| set | 1 << at);
    let mut stages = Vec::new();
    loop {
        let rank = |at: usize| {
            let (condition, open) = (&goal[at], goal[at].mentions & !bound);
            let is_joined = condition.mentions & bound != 0;
            if condition.op.is_dependent() {
                // A binding is the source of its own variable, whatever else mentions it.
                let own = if matches!(condition.op, Op::Filter(_) | Op::Minus { .. }) { 0 } else { condition.binds };
                let is_early = members(pending).any(|other| {
                    let owed = if other < at { open } else { open & !own };
                    other != at && goal[other].binds & owed != 0
                });
                return match condition.role {
                    _ if is_early => 99,
                    Role::Test => 1,
                    _ => 4,
                };
            }
            match (is_assumed(at), is_joined) {
                (true, _) if open == 0 => 0,
                (false, _) if open == 0 => 2,
                (false, true) => 10 + fan_out(condition, bound),
                (true, true) => 20,
                (false, false) => 30 + open.count_ones(),
                (true, false) => 50,
            }
        };
        let Some(at) = members(pending).min_by_key(|&at| rank(at)) else { return stages };
        // The predicate first: it tells what the ends can be.
        let places = goal[at].op.places();
        let open = places.iter().skip(1).chain(places.first()).filter_map(|place| place.slot());
        match open.into_iter().find(|slot| bound >> slot & 1 == 0) {
            Some(slot) if is_assumed(at) => {
                let links = members(pending & !assumed).filter(|&other| is_link(other));
                stages.push(Stage::Choose { link: at, slot, describing: connected(goal, links, slot) });
                bound |= 1 << slot;
            }
            _ => {
                stages.push(if is_assumed(at) { Stage::Admit(at) } else { Stage::Match(at) });
                bound |= goal[at].binds;
                pending &= !(1 << at);
            }
        }
    }
}

/// A guess: links are many backwards, and more with any predicate.
fn fan_out(condition: &Condition, bound: Variables) -> u32 {
    let is_open = |place: &Place| place.slot().is_some_and(|slot| bound >> slot & 1 == 0);
    match &condition.op {
        Op::Triple([s, p, _]) => 2 * u32::from(is_open(s)) + 4 * u32::from(is_open(p)),
        Op::Path([from, _], _) => 1 + 4 * u32::from(is_open(from)),
        _ => 3,
    }
}

/// Those of `links` that are joined to a variable, directly or through each other.
fn connected(goal: &Goal, links: impl Iterator<Item = usize> + Clone, slot: Slot) -> Conditions {
    let (mut found, mut reached): (Conditions, Variables) = (0, 1 << slot);
    while let Some(at) = links.clone().find(|&at| found >> at & 1 == 0 && goal[at].mentions & reached != 0) {
        found |= 1 << at;
        reached |= goal[at].mentions;
    }
    found
}
