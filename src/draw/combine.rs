//! Making one case from its sample.

use super::{
    queue::{Order, Pick, Queue, union},
    trial::{Bench, Candidate, Failures, Refusal},
};
use crate::{
    edit,
    engine::Identity,
    rdf::Id,
    record::{Case, Counts, Key, Shortfall},
    select::sample::Sampled,
    support::{Map, Set, error::Result},
    world::World,
};
use std::collections::{BTreeSet, VecDeque};

/// Until a case holds this many, candidates join one at a time. After that they join in runs of growing length,
/// since checking the whole case for each would cost k squared.
const SINGLY: usize = 16;

/// After so many turns in which a screen has turned some down, no others take their places.
const SCREENINGS: usize = 48;

/// Looks at a whole case, and says why each of its injections may not stay, if it may not.
pub type Screen<'a> = &'a (dyn Fn(&Case) -> Result<Vec<Option<Refusal>>> + Sync);

/// The case, which holds no injection if none works, and how many candidates were refused for each cause.
pub fn combine<T: Candidate>(
    world: &World,
    order: Order,
    sampled: Sampled<T>,
    screen: Option<Screen>,
) -> Result<(Case, Counts)> {
    let (k, ran_out) = (order.k as usize, if sampled.is_cut { Shortfall::Sample } else { Shortfall::Universe });
    let (mut queue, mut returned) = (Queue::new(world, sampled), VecDeque::new());
    let mut screenings = 0;
    loop {
        let is_patient = screenings < SCREENINGS || k == 1;
        let wanted = if is_patient { k } else { returned.len().min(k) };
        let (picks, failures) = choose(&mut queue, &mut returned, &order, wanted)?;
        let shortfall = (picks.len() < k).then_some(if is_patient { ran_out } else { Shortfall::Sample });
        let case = Case { shortfall, ..queue.case(order.clone(), &picks, &failures) };
        let refusals =
            screen.filter(|_| !picks.is_empty()).map(|screen| screen(&case)).transpose()?.unwrap_or_default();
        if refusals.iter().all(Option::is_none) {
            return Ok((case, queue.counts));
        }
        if !is_patient {
            returned.clear();
        }
        for (pick, refusal) in picks.into_iter().zip(refusals).rev() {
            match refusal {
                Some(refusal) => queue.refuse(refusal),
                None => returned.push_front(pick),
            }
        }
        screenings += 1;
    }
}

/// Up to `k` picks that stand together, and the failures of their graph. Those that were `returned` are tried first.
fn choose<T: Candidate>(
    queue: &mut Queue<T>,
    returned: &mut VecDeque<Pick>,
    order: &Order,
    k: usize,
) -> Result<(Vec<Pick>, Failures)> {
    let (mut chosen, mut failures) = (Chosen::default(), Failures::default());
    let mut run = 1;
    while chosen.picks.len() < k {
        let settled = chosen.picks.len();
        // Each passed over, with the number chosen at the time: the cause may be one that is yet to be dropped.
        let mut passed = Vec::new();
        while chosen.picks.len() < k.min(settled + run) {
            let Some(pick) = returned.pop_front().map_or_else(|| queue.next(), |pick| Ok(Some(pick)))? else { break };
            if chosen.ids.contains(&pick.injection.id)
                || order.is_spread && chosen.crowds(&pick)
                || chosen.conflicts(&queue.bench, &pick)
            {
                passed.push((chosen.picks.len(), pick));
            } else {
                chosen.push(pick);
            }
        }
        let tried = chosen.picks.len() - settled;
        match (tried > 0).then(|| chosen.check(&queue.bench, settled, order.necessary)).transpose()? {
            None => {}
            Some(Ok(combined)) => {
                failures = combined;
                run = if chosen.picks.len() < SINGLY { 1 } else { 2 * tried };
            }
            Some(Err(Fault { refusal, culprits })) => {
                for position in (settled..settled + tried).rev() {
                    while let Some((_, pick)) = passed.pop_if(|(count, _)| *count > position) {
                        returned.push_front(pick);
                    }
                    match chosen.pop() {
                        Some(pick) if tried > 1 && !culprits.contains(&position) => returned.push_front(pick),
                        _ => queue.refuse(refusal),
                    }
                }
                run = if culprits.is_empty() { tried.div_ceil(2) } else { tried };
            }
        }
        let conflicts = passed.iter().filter(|(_, pick)| !chosen.ids.contains(&pick.injection.id));
        conflicts.for_each(|_| queue.refuse(Refusal::Conflict));
        if tried == 0 {
            break;
        }
    }
    Ok((chosen.picks, failures))
}

/// Why the newest picks cannot all stay.
struct Fault {
    refusal: Refusal,
    /// The positions of those that are known to be the cause.
    culprits: BTreeSet<usize>,
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, culprits: BTreeSet::new() }
    }
}

/// The injections chosen so far.
#[derive(Default)]
struct Chosen {
    picks: Vec<Pick>,
    ids: Set<Key>,
    /// The positions of the picks that touch each node: only operations that share a node can conflict.
    near: Map<Id, Vec<usize>>,
}

impl Pick {
    fn nodes(&self) -> Set<Id> {
        let subjects = self.operations.iter().flat_map(|operation| operation.edits.iter().map(|triple| triple.s));
        subjects.chain(self.operations.iter().map(|operation| operation.node)).collect()
    }

    /// Its own failures that are among `present`.
    fn kept(&self, present: &Set<Identity>) -> Vec<Identity> {
        self.trial.own().map(|failure| failure.identity()).filter(|own| present.contains(own)).collect()
    }
}

fn identities(failures: &Failures) -> Set<Identity> {
    failures.iter().map(|failure| failure.identity()).collect()
}

impl Chosen {
    fn push(&mut self, pick: Pick) {
        pick.nodes().into_iter().for_each(|node| self.near.entry(node).or_default().push(self.picks.len()));
        self.ids.insert(pick.injection.id);
        self.picks.push(pick);
    }

    fn pop(&mut self) -> Option<Pick> {
        let pick = self.picks.pop()?;
        pick.nodes().into_iter().for_each(|node| _ = self.near.get_mut(&node).map(Vec::pop));
        self.ids.remove(&pick.injection.id);
        Some(pick)
    }

    fn neighbours(&self, pick: &Pick) -> BTreeSet<usize> {
        pick.nodes().iter().filter_map(|node| self.near.get(node)).flatten().copied().collect()
    }

    /// Whether another pick has its focus, or the node of its cause.
    fn crowds(&self, pick: &Pick) -> bool {
        let mut others = self.neighbours(pick).into_iter().map(|position| &self.picks[position].injection);
        others.any(|other| other.focus == pick.injection.focus || other.cause.node == pick.injection.cause.node)
    }

    fn conflicts(&self, bench: &Bench, pick: &Pick) -> bool {
        let mut theirs = self.neighbours(pick).into_iter().flat_map(|position| &self.picks[position].operations);
        theirs.any(|theirs| pick.operations.iter().any(|ours| edit::conflict(&bench.terms, theirs, ours).is_some()))
    }

    /// The failures of the combined graph, if each injection keeps one of its own. The first `settled` did before.
    fn check(&self, bench: &Bench, settled: usize, necessary: bool) -> Result<Result<Failures, Fault>> {
        let failures = match &self.picks[..] {
            [only] => return Ok(Ok(only.trial.failures.clone())),
            picks => match bench.failures(&union(picks))? {
                Ok(failures) => failures,
                Err(refusal) => return Ok(Err(refusal.into())),
            },
        };
        let present = identities(&failures);
        let masked: Vec<_> = (0..self.picks.len()).filter(|&at| self.picks[at].kept(&present).is_empty()).collect();
        if !masked.is_empty() {
            return Ok(Err(Fault { refusal: Refusal::Masked, culprits: self.culprits(bench, settled, &masked)? }));
        }
        // The newest first, since it is the likeliest to add nothing.
        for (position, pick) in self.picks.iter().enumerate().rev().filter(|_| necessary) {
            let others = self.picks[..position].iter().chain(&self.picks[position + 1..]);
            match bench.failures(&union(others))?.map(|failures| identities(&failures)) {
                Ok(without) if pick.kept(&present).iter().any(|own| !without.contains(own)) => {}
                Ok(_) => return Ok(Err(Refusal::Unnecessary.into())),
                Err(refusal) => return Ok(Err(refusal.into())),
            }
        }
        Ok(Ok(failures))
    }

    /// Those to drop from a run, found with small checks: what masks an injection nearly always shares a node with it.
    fn culprits(&self, bench: &Bench, settled: usize, masked: &[usize]) -> Result<BTreeSet<usize>> {
        let mut culprits = BTreeSet::new();
        for &position in masked.iter().filter(|_| self.picks.len() > settled + 1) {
            let victim = &self.picks[position];
            let mut around = self.neighbours(victim);
            around.retain(|other| !culprits.contains(other));
            let around = Vec::from_iter(around);
            let masks = |last: usize| -> Result<bool> {
                let failures = bench.failures(&union(around[..=last].iter().map(|&other| &self.picks[other])))?;
                Ok(failures.is_ok_and(|failures| victim.kept(&identities(&failures)).is_empty()))
            };
            // Bisects for the one whose coming masks the victim. That may be the victim's own.
            let (mut low, mut high) = (around.partition_point(|&other| other < position.max(settled)), around.len());
            while low < high && !culprits.contains(&position) {
                let middle = low.midpoint(high);
                if masks(middle)? { high = middle } else { low = middle + 1 }
            }
            culprits.extend(around.get(high));
        }
        Ok(culprits)
    }
}
