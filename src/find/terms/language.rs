//! The texts that an automaton accepts, between two lengths.

use super::automaton::{Automaton, State, rank};
use crate::support::{Map, Set, limits};
use std::{cmp::Reverse, collections::BinaryHeap, ops::RangeInclusive, rc::Rc};

/// What it costs to drop a character, or to put in a plain one.
const EDIT: u64 = 2;

pub struct Language {
    pub automaton: Rc<Automaton>,
    pub lengths: RangeInclusive<u64>,
}

/// How far the editing of a text has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Progress {
    read: usize,
    written: u64,
    state: State,
}

/// The cheapest known way to some progress.
#[derive(Clone, Copy)]
struct Route {
    cost: u64,
    from: Progress,
    wrote: Option<char>,
}

impl Language {
    /// Whether a text of this length that leads to this state may yet be finished.
    fn is_open(&self, state: State, length: u64) -> bool {
        !self.lengths.is_empty() && self.automaton.distance(state).is_some_and(|it| length + it <= *self.lengths.end())
    }

    /// Every text, the shorter first. A last `None` says that the limit on steps cut the list short.
    pub fn texts(&self) -> impl Iterator<Item = Option<String>> {
        let mut layers: Vec<Vec<State>> = Vec::new();
        let (mut steps, mut has_ended) = (0, false);
        let next_length = move || -> Option<Box<dyn Iterator<Item = Option<String>> + '_>> {
            while !has_ended {
                let length = layers.len() as u64;
                let moves = layers.last().into_iter().flatten().flat_map(|&state| self.automaton.moves(state));
                let mut layer: Vec<State> = if length == 0 { vec![0] } else { moves.map(|it| it.1).collect() };
                steps += layer.len();
                layer.sort_unstable();
                layer.dedup();
                layer.retain(|&state| self.is_open(state, length));
                if layer.is_empty() {
                    return None;
                }
                if steps > limits::TEXT_STEPS || length > limits::BUILT_CHARACTERS {
                    has_ended = true;
                    return Some(Box::new(std::iter::once(None)));
                }
                let has_texts = self.lengths.contains(&length) && layer.iter().any(|&it| self.automaton.accepts(it));
                layers.push(layer);
                if has_texts {
                    return Some(Box::new(self.texts_through(&layers).map(Some)));
                }
            }
            None
        };
        std::iter::from_fn(next_length).flatten()
    }

    /// The texts that are accepted in the last of these layers. Each has the states that texts of one length lead to.
    fn texts_through<'s>(&'s self, layers: &[Vec<State>]) -> impl Iterator<Item = String> + use<'s> {
        let automaton = &*self.automaton;
        let mut useful: Vec<Rc<Set<State>>> = Vec::new();
        for layer in layers.iter().rev() {
            let is_useful = |&state: &State| match useful.last() {
                Some(later) => automaton.moves(state).any(|(_, next)| later.contains(&next)),
                None => automaton.accepts(state),
            };
            let kept = layer.iter().copied().filter(is_useful).collect();
            useful.push(Rc::new(kept));
        }
        useful.reverse();
        let length = layers.len() - 1;
        let choices = move |state: State, position: usize| {
            let later = useful[position + 1].clone();
            (state, automaton.characters(state, move |next| later.contains(&next)))
        };
        // The characters that are still to be tried, for each position that has one and for the next.
        let mut untried = Vec::new();
        if length > 0 {
            untried.push(choices(0, 0));
        }
        let mut text = String::new();
        let longer = std::iter::from_fn(move || {
            loop {
                let position = untried.len();
                let (state, characters) = untried.last_mut()?;
                match characters.next() {
                    Some(c) if position == length => return Some(format!("{text}{c}")),
                    Some(c) => {
                        let next = automaton.after(*state, c);
                        text.push(c);
                        untried.push(choices(next, position));
                    }
                    None => {
                        text.pop();
                        untried.pop();
                    }
                }
            }
        });
        (length == 0).then(String::new).into_iter().chain(longer)
    }

    /// The text that the fewest and plainest edits make of `model`. `None` if there is none, or past the limit on steps.
    pub fn nearest(&self, model: &str) -> Option<String> {
        let model: Vec<char> = model.chars().collect();
        let (least, most) = (*self.lengths.start(), *self.lengths.end());
        // The edits that the length alone still needs.
        let estimate = |at: Progress| {
            let length = at.written + (model.len() - at.read) as u64;
            EDIT.saturating_mul(least.saturating_sub(length).max(length.saturating_sub(most)))
        };
        let start = Progress { read: 0, written: 0, state: 0 };
        let mut routes = Map::from_iter([(start, Route { cost: 0, from: start, wrote: None })]);
        let mut queue = BinaryHeap::from([(Reverse(0), start)]);
        for _ in 0..limits::TEXT_EDITS {
            let (_, at) = queue.pop()?;
            if at.read == model.len() && self.lengths.contains(&at.written) && self.automaton.accepts(at.state) {
                let way = std::iter::successors(Some(at), |&at| (at != start).then(|| routes[&at].from));
                let backwards: Vec<char> = way.filter_map(|at| routes[&at].wrote).collect();
                return Some(backwards.into_iter().rev().collect());
            }
            let so_far = routes[&at].cost;
            let mut go = |read: usize, wrote: Option<char>, state: State, cost: u64| {
                // With no upper bound, lengths past the lower one are all alike.
                let written =
                    (at.written + u64::from(wrote.is_some())).min(if most == u64::MAX { least } else { most + 1 });
                // An edit at the start does the most to a text: it moves a date by centuries.
                let cost = if at.read < 2 { 2 * cost } else { cost };
                let (next, cost) = (Progress { read: at.read + read, written, state }, so_far + cost);
                if self.is_open(state, written) && routes.get(&next).is_none_or(|known| cost < known.cost) {
                    routes.insert(next, Route { cost, from: at, wrote });
                    queue.push((Reverse(cost.saturating_add(estimate(next))), next));
                }
            };
            let own = model.get(at.read).copied();
            if let Some(own) = own {
                go(1, Some(own), self.automaton.after(at.state, own), 0);
                go(1, None, at.state, EDIT);
            }
            for (letter, state) in self.automaton.moves(at.state).filter(|it| self.is_open(it.1, at.written)) {
                let cost = EDIT + oddness(letter);
                go(0, Some(letter), state, cost);
                if own.is_some() {
                    go(1, Some(letter), state, cost);
                }
            }
        }
        None
    }
}

/// What a character adds to the cost of an edit. Validators differ on what is beyond ASCII, and on line breaks.
fn oddness(c: char) -> u64 {
    match c {
        _ if c.is_ascii_alphanumeric() => 0,
        _ if rank(c) < rank('_') => 1,
        _ if c.is_ascii_graphic() => 3,
        _ => 8,
    }
}
