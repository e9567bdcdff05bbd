//! Making one case from its sample.

use super::trial::{Bench, Candidate, Failures, Refusal, Trial, Verdict};
use crate::{
    edit::{self, Operation},
    rdf::{Delta, Id, Quad},
    record::{Case, Counts, Injection, Needs, Shortfall},
    select::sample::Sampled,
    support::{Map, Set, error::Result, hash},
    world::World,
};
use std::{collections::VecDeque, sync::Arc};

/// Until a case holds this many, candidates join one at a time. After that they are tried in runs that double
/// while they pass and halve when they don't, since checking the whole case for each would cost k squared.
const SINGLY: usize = 16;

/// What a case is to be.
#[derive(Clone)]
pub struct Order {
    pub id: String,
    pub k: u32,
    pub seed: u64,
    pub necessary: bool,
}

/// A candidate that works alone.
pub struct Pick {
    injection: Injection,
    pub trial: Trial,
    operations: Vec<Operation>,
}

/// The candidates of a sample in the order of trying, each checked alone when its turn comes.
pub struct Queue<'w, T> {
    bench: Bench<'w>,
    seed: u64,
    ids: std::vec::IntoIter<Vec<Arc<T>>>,
    targets: std::vec::IntoIter<(Injection, Arc<T>)>,
    pub counts: Counts,
    /// The first refusal for any cause but a limit, or else that.
    pub refusal: Refusal,
}

impl<'w, T: Candidate> Queue<'w, T> {
    pub fn new(world: &'w World, sampled: Sampled<T>) -> Self {
        Self {
            bench: Bench::new(world),
            seed: sampled.seed,
            ids: sampled.ids.into_iter(),
            targets: Default::default(),
            counts: Counts::new(),
            refusal: Refusal::Limit,
        }
    }

    pub fn next(&mut self) -> Result<Option<Pick>> {
        loop {
            while let Some((injection, origin)) = self.targets.next() {
                match self.pick(injection).map_err(|error| origin.locate(error))? {
                    Ok(pick) => return Ok(Some(pick)),
                    Err(refusal) => self.refuse(refusal),
                }
            }
            let Some(records) = self.ids.next() else { return Ok(None) };
            let targets = records.into_iter().map(|record| Ok((record.injection()?, record)));
            let mut targets = targets.collect::<Result<Vec<_>>>()?;
            let rank = |injection: &Injection| {
                hash::words(&[self.seed, injection.id.0, hash::text(&injection.focus), injection.constraint.0])
            };
            // Two records of one target may differ in anything, and the order of the input must not decide.
            targets.sort_by(|(a, _), (b, _)| {
                rank(a).cmp(&rank(b)).then_with(|| {
                    let text = |injection: &Injection| serde_json::to_string(injection).unwrap_or_default();
                    text(a).cmp(&text(b))
                })
            });
            targets.dedup_by(|(a, _), (b, _)| a == b);
            self.targets = targets.into_iter();
        }
    }

    fn pick(&mut self, injection: Injection) -> Result<Verdict<Pick>> {
        let trial = self.bench.alone(&injection)?;
        let operations = self.bench.world.operations(&self.bench.terms, &injection)?;
        Ok(trial.map(|trial| Pick { injection, trial, operations }))
    }

    fn refuse(&mut self, refusal: Refusal) {
        refusal.count(&mut self.counts);
        if self.refusal == Refusal::Limit {
            self.refusal = refusal;
        }
    }

    /// The record of a case, whose graph has `failures`.
    pub fn case(&self, order: Order, picks: Vec<Pick>, failures: &Failures) -> Result<Case> {
        let Bench { world, terms, .. } = &self.bench;
        let edits = union(&picks);
        let needs = picks.iter().try_fold(Needs::Nothing, |needs, pick| {
            Ok::<_, crate::support::error::Error>(needs.max(world.needs(terms, &pick.injection, &edits)?))
        })?;
        let delta = world.lines(terms, &edits);
        Ok(Case {
            id: order.id,
            k: order.k,
            seed: order.seed,
            failures: self.bench.describe(failures, picks.iter().map(|pick| &pick.trial)),
            injections: picks.into_iter().map(|pick| pick.injection).collect(),
            repair: delta.clone().inverse(),
            delta,
            needs,
            shortfall: None,
            necessary: order.necessary,
            verified: None,
            problems: Vec::new(),
            sparql_repair: None,
            extra: Default::default(),
        })
    }
}

fn union<'p>(picks: impl IntoIterator<Item = &'p Pick>) -> Delta<Quad> {
    Delta::union(picks.into_iter().map(|pick| &pick.trial.delta))
}

/// The injections chosen so far.
#[derive(Default)]
struct Chosen {
    picks: Vec<Pick>,
    ids: Set<u64>,
    /// The positions of the picks that touch each node: only operations that share a node can conflict.
    near: Map<Id, Vec<usize>>,
}

impl Pick {
    fn nodes(&self) -> Set<Id> {
        let subjects = self.operations.iter().flat_map(|operation| operation.edits.iter().map(|triple| triple.s));
        subjects.chain(self.operations.iter().map(|operation| operation.node)).collect()
    }
}

impl Chosen {
    fn push(&mut self, pick: Pick) {
        pick.nodes().into_iter().for_each(|node| self.near.entry(node).or_default().push(self.picks.len()));
        self.ids.insert(pick.injection.id.0);
        self.picks.push(pick);
    }

    fn pop(&mut self) -> Option<Pick> {
        let pick = self.picks.pop()?;
        pick.nodes().into_iter().for_each(|node| _ = self.near.get_mut(&node).map(Vec::pop));
        self.ids.remove(&pick.injection.id.0);
        Some(pick)
    }

    fn conflicts(&self, bench: &Bench, pick: &Pick) -> bool {
        let near: Set<_> = pick.nodes().iter().filter_map(|node| self.near.get(node)).flatten().copied().collect();
        let mut theirs = near.into_iter().flat_map(|position| &self.picks[position].operations);
        theirs.any(|theirs| pick.operations.iter().any(|ours| edit::conflict(&bench.terms, theirs, ours).is_some()))
    }

    /// The failures of the combined graph, if each injection keeps one of its own.
    fn check(&self, bench: &Bench, necessary: bool) -> Result<Verdict<Failures>> {
        let failures = match &self.picks[..] {
            [only] => return Ok(Ok(only.trial.failures.clone())),
            picks => match bench.failures(&union(picks))? {
                Ok(failures) => failures,
                refused => return Ok(refused),
            },
        };
        let identities = |failures: &Failures| failures.iter().map(|failure| failure.identity()).collect::<Set<_>>();
        let present = identities(&failures);
        let kept = |pick: &Pick| -> Vec<_> {
            pick.trial.own().map(|failure| failure.identity()).filter(|own| present.contains(own)).collect()
        };
        if self.picks.iter().any(|pick| kept(pick).is_empty()) {
            return Ok(Err(Refusal::Masked));
        }
        // The newest first, since it is the likeliest to add nothing.
        for (position, pick) in self.picks.iter().enumerate().rev().filter(|_| necessary) {
            let others = self.picks[..position].iter().chain(&self.picks[position + 1..]);
            match bench.failures(&union(others))?.map(|failures| identities(&failures)) {
                Ok(without) if kept(pick).iter().any(|own| !without.contains(own)) => {}
                Ok(_) => return Ok(Err(Refusal::Unnecessary)),
                Err(refusal) => return Ok(Err(refusal)),
            }
        }
        Ok(Ok(failures))
    }
}

/// The case, which holds no injection if none works, and how many candidates were refused for each cause.
pub fn combine<T: Candidate>(world: &World, order: Order, sampled: Sampled<T>) -> Result<(Case, Counts)> {
    let (k, ran_out) = (order.k as usize, if sampled.is_cut { Shortfall::Sample } else { Shortfall::Universe });
    let mut queue = Queue::new(world, sampled);
    let (mut chosen, mut failures) = (Chosen::default(), Failures::default());
    // Those of a run that failed, to be tried again.
    let mut returned = VecDeque::new();
    let mut run = 1;
    while chosen.picks.len() < k {
        let settled = chosen.picks.len();
        // Each passed over, with the number chosen at the time: the cause may be one that is yet to be dropped.
        let mut passed = Vec::new();
        while chosen.picks.len() < k.min(settled + run) {
            let Some(pick) = returned.pop_front().map_or_else(|| queue.next(), |pick| Ok(Some(pick)))? else { break };
            if chosen.ids.contains(&pick.injection.id.0) || chosen.conflicts(&queue.bench, &pick) {
                passed.push((chosen.picks.len(), pick));
            } else {
                chosen.push(pick);
            }
        }
        let tried = chosen.picks.len() - settled;
        match (tried > 0).then(|| chosen.check(&queue.bench, order.necessary)).transpose()? {
            None => {}
            Some(Ok(combined)) => {
                failures = combined;
                run = if chosen.picks.len() < SINGLY { 1 } else { 2 * tried };
            }
            Some(Err(refusal)) => {
                while chosen.picks.len() > settled {
                    while let Some((_, pick)) = passed.pop_if(|(count, _)| *count == chosen.picks.len()) {
                        returned.push_front(pick);
                    }
                    chosen.pop().into_iter().filter(|_| tried > 1).for_each(|pick| returned.push_front(pick));
                }
                if tried == 1 {
                    queue.refuse(refusal);
                }
                run = tried.div_ceil(2);
            }
        }
        let conflicts = passed.iter().filter(|(_, pick)| !chosen.ids.contains(&pick.injection.id.0));
        conflicts.for_each(|_| queue.refuse(Refusal::Conflict));
        if tried == 0 {
            break;
        }
    }
    let shortfall = (chosen.picks.len() < k).then_some(ran_out);
    Ok((Case { shortfall, ..queue.case(order, chosen.picks, &failures)? }, queue.counts))
}
