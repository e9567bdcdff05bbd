//! Dropping the injections that have too many side effects.
//!
//! An edit of a hub is an injection at each node around it, and fails them all. Checking each would cost the square of
//! their number, so how such an edit spreads is remembered.

use super::trial::{Bench, Refusal, Trial, Tried};
use crate::{
    rdf::{Delta, Id, Store},
    record::{Edit, Injection},
    shapes::ConstraintId,
    support::{Map, error::Result},
};
use std::sync::{PoisonError, RwLock};

/// Past this many targets in all, everything is forgotten.
const REMEMBERED: usize = 1 << 22;

pub struct Ceiling {
    side_effects: usize,
    known: RwLock<Known>,
}

#[derive(Default)]
struct Known {
    spreads: Map<Delta<Edit>, Spread>,
    targets: usize,
}

/// The number of failures after an edit: in all, and for each focus of the reference and constraint.
struct Spread {
    total: usize,
    by_target: Map<(Id, ConstraintId), usize>,
}

impl Ceiling {
    pub fn new(side_effects: u64) -> Self {
        Self { side_effects: side_effects.try_into().unwrap_or(usize::MAX), known: RwLock::default() }
    }

    /// As [`Bench::alone`]. What is remembered changes the cost, and never the answer.
    pub(super) fn alone(&self, bench: &mut Bench, injection: &Injection) -> Result<Tried<Trial>> {
        let edits = Delta { delete: injection.delete.clone(), add: injection.add.clone() };
        if self.known_side_effects(bench, injection, &edits).is_some_and(|known| known > self.side_effects) {
            return Ok(Err(Refusal::SideEffects));
        }
        Ok(match bench.alone(injection)? {
            Ok(trial) if trial.side_effects() > self.side_effects => {
                self.remember(bench, edits, &trial);
                Err(Refusal::SideEffects)
            }
            other => other,
        })
    }

    fn known_side_effects(&self, bench: &Bench, injection: &Injection, edits: &Delta<Edit>) -> Option<usize> {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let spread = known.spreads.get(edits)?;
        let target = (bench.terms.find(&injection.focus)?, bench.world.constraint(injection.constraint)?);
        Some(spread.total - spread.by_target.get(&target)?)
    }

    fn remember(&self, bench: &Bench, edits: Delta<Edit>, trial: &Trial) {
        if trial.failures.len() < Store::HUB {
            return;
        }
        let mut by_target = Map::default();
        // The id of a new term means nothing to another thread.
        for failure in trial.failures.iter().filter(|failure| !bench.terms.is_new(failure.focus)) {
            *by_target.entry((failure.focus, failure.constraint)).or_default() += 1;
        }
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        if known.targets > REMEMBERED {
            *known = Known::default();
        }
        known.targets += by_target.len();
        known.spreads.insert(edits, Spread { total: trial.failures.len(), by_target });
    }
}
