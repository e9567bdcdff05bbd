//! Trying each injection alone, and recording what it breaks.

use super::{
    ceiling::Ceiling,
    trial::{Bench, Refusal, Tried},
};
use crate::{
    record::{Count, Counts, Injection, Key, Reason, add_counts, counts},
    support::error::Result,
    world::World,
};
use std::collections::BTreeMap;

/// Probes a batch of injections on one thread.
pub struct Prober<'w> {
    bench: Bench<'w>,
    ceiling: Option<&'w Ceiling>,
    pub probed: Probed,
}

#[derive(Default)]
pub struct Probed {
    /// Of those dropped, by cause.
    dropped: Counts,
    pub kept: u64,
    /// The best that befell the injections of each constraint; `Filtered` if one was kept.
    outcomes: BTreeMap<Key, Reason>,
}

impl<'w> Prober<'w> {
    pub fn new(world: &'w World, ceiling: Option<&'w Ceiling>) -> Self {
        Self { bench: Bench::new(world), ceiling, probed: Probed::default() }
    }

    /// Gives the injection its failures, if it is not refused.
    pub fn probe(&mut self, injection: &mut Injection) -> Result<Tried<()>> {
        let verdict = match self.ceiling {
            Some(ceiling) => ceiling.alone(&mut self.bench, injection)?,
            None => self.bench.alone(injection)?,
        };
        let outcome = verdict.as_ref().map_or_else(|&refusal| refusal.reason(), |_| Reason::Filtered);
        injection.constraints().for_each(|constraint| self.probed.note(constraint, outcome));
        Ok(match verdict {
            Ok(trial) => {
                injection.failures = Some(self.bench.describe(&trial.failures, [&trial].into_iter()));
                injection.side_effects = Some(trial.side_effects() as u64);
                self.probed.kept += 1;
                Ok(())
            }
            Err(refusal) => {
                refusal.count(&mut self.probed.dropped);
                Err(refusal)
            }
        })
    }
}

impl Refusal {
    /// Why a constraint is uncovered if this befell all its injections.
    pub(super) fn reason(self) -> Reason {
        match self {
            Self::Limit => Reason::Limit,
            Self::SideEffects => Reason::Filtered,
            _ => Reason::Undone,
        }
    }
}

impl Probed {
    fn note(&mut self, constraint: Key, outcome: Reason) {
        let best = self.outcomes.entry(constraint).or_insert(outcome);
        *best = outcome.max(*best);
    }

    pub fn merge(&mut self, other: Self) {
        self.kept += other.kept;
        add_counts(&mut self.dropped, other.dropped);
        other.outcomes.into_iter().for_each(|(constraint, outcome)| self.note(constraint, outcome));
    }

    pub fn tried(&self) -> u64 {
        self.kept + self.dropped.values().sum::<u64>()
    }

    pub fn counts(&self) -> Counts {
        let totals = counts([(Count::Kept, self.kept), (Count::Dropped, self.tried() - self.kept)]);
        self.dropped.clone().into_iter().chain(totals).collect()
    }

    /// A constraint whose injections were all dropped here was not lost to a filter.
    pub fn amend(&self, searched: &mut BTreeMap<Key, Reason>) {
        for (constraint, reason) in searched.iter_mut().filter(|(_, reason)| **reason == Reason::Filtered) {
            *reason = self.outcomes.get(constraint).copied().unwrap_or(*reason);
        }
    }
}
