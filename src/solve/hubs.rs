//! What was found at nodes with very many values, for all solvers to share.
//!
//! Each focus around such a node leads to it, and to solve it once in each piece of work would cost the square of
//! their number.

use super::{Alternative, Solver, Task, shortfall::CutCounts};
use crate::{
    rdf::{Id, Portable, Store},
    record::Reason,
    shapes::ConstraintId,
    support::Map,
};
use std::sync::{Arc, PoisonError, RwLock};

/// The fewest triples of a node whose solutions are shared.
const DEGREE: usize = 16 * Store::HUB;

#[derive(Default)]
pub struct Hubs(RwLock<Map<Task, Arc<Solved>>>);

struct Solved {
    alternatives: Vec<Alternative>,
    /// What each id in them stood for, in the work that found them.
    terms: Map<Id, Portable>,
    cuts: CutCounts,
    reasons: Vec<(ConstraintId, Reason)>,
}

impl Solver<'_> {
    /// The alternatives that `solve` gives for a task, and what the limits cut from them.
    pub(super) fn once(&self, task: Task, solve: impl FnOnce() -> Vec<Alternative>) -> (Vec<Alternative>, CutCounts) {
        if self.view.is_edited() || self.view.store.own.degree(task.0) < DEGREE {
            return self.shortfall.apart(solve);
        }
        let Hubs(hubs) = &self.setting.hubs;
        let known = hubs.read().unwrap_or_else(PoisonError::into_inner).get(&task).cloned();
        let solved = known.unwrap_or_else(|| {
            let ((mut alternatives, cuts), reasons) = self.shortfall.reasons_of(|| self.shortfall.apart(solve));
            let mut terms = Map::default();
            for alternative in &mut alternatives {
                alternative.each_term(&mut |term| _ = terms.insert(*term, self.terms.portable(*term)));
            }
            let solved = Arc::new(Solved { alternatives, terms, cuts, reasons });
            hubs.write().unwrap_or_else(PoisonError::into_inner).insert(task, solved.clone());
            solved
        });
        solved.reasons.iter().for_each(|&(constraint, reason)| self.shortfall.note(constraint, reason));
        let mut alternatives = solved.alternatives.clone();
        for alternative in &mut alternatives {
            alternative.each_term(&mut |term| *term = self.terms.adopt(&solved.terms[&*term]));
        }
        (alternatives, solved.cuts)
    }
}
