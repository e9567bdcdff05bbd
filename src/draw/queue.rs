//! The candidates of one case, and the record that is made of those chosen.

use super::trial::{Bench, Candidate, Failures, Refusal, Trial, Tried};
use crate::{
    edit::Operation,
    rdf::{Delta, Quad},
    record::{Case, Clue, Counts, Injection},
    select::sample::Sampled,
    support::{error::Result, hash},
    world::World,
};
use std::sync::Arc;

/// What a case is to be.
#[derive(Clone)]
pub struct Order {
    pub id: String,
    pub k: u32,
    pub seed: u64,
    pub necessary: bool,
    /// Whether each injection must be at nodes of its own.
    pub is_spread: bool,
}

/// A candidate that works alone.
pub struct Pick {
    pub injection: Injection,
    pub trial: Trial,
    pub operations: Vec<Operation>,
}

/// The candidates of a sample in the order of trying, each checked alone when its turn comes.
pub struct Queue<'w, T> {
    pub bench: Bench<'w>,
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
            // Records that each had odds of their own come with the luckiest first, and it is the one that was drawn.
            let is_ranked = targets.iter().all(|(injection, _)| injection.balanced);
            let luckiest = targets.first().filter(|_| is_ranked).map(|(injection, _)| rank(injection));
            let rank = |injection: &Injection| (Some(rank(injection)) != luckiest, rank(injection));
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

    pub fn pick(&mut self, injection: Injection) -> Result<Tried<Pick>> {
        let trial = self.bench.alone(&injection)?;
        let operations = self.bench.world.operations(&self.bench.terms, &injection);
        Ok(trial.map(|trial| Pick { injection, trial, operations }))
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        refusal.count(&mut self.counts);
        if self.refusal == Refusal::Limit {
            self.refusal = refusal;
        }
    }

    /// The record of a case, whose graph has `failures`.
    pub fn case(&self, order: Order, picks: &[Pick], failures: &Failures) -> Case {
        let Bench { world, terms, .. } = &self.bench;
        let delta = world.lines(terms, &union(picks));
        Case {
            id: order.id,
            k: order.k,
            seed: order.seed,
            failures: self.bench.describe(failures, picks.iter().map(|pick| &pick.trial)),
            clue: Clue::hardest(picks.iter().map(|pick| pick.injection.clue)),
            injections: picks.iter().map(|pick| pick.injection.clone()).collect(),
            repair: delta.clone().inverse(),
            delta,
            shortfall: None,
            necessary: order.necessary,
            covers: None,
            isolated: None,
            verified: None,
            problems: Vec::new(),
            sparql_repair: None,
            extra: Default::default(),
        }
    }
}

pub fn union<'p>(picks: impl IntoIterator<Item = &'p Pick>) -> Delta<Quad> {
    Delta::union(picks.into_iter().map(|pick| &pick.trial.delta))
}
