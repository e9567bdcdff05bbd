//! Which constraints a graph guards: those whose deletion from the shapes would change its verdict.
//!
//! A graph that fails guards a constraint if it would pass without it. One that passes guards a constraint if it
//! would fail without it, as it may under `sh:not`. Rules run once, with every constraint in place.

use super::{Failure, Identity, Program, Validator};
use crate::{
    rdf::{Store, Terms, View},
    shapes::{Bound, Check, ConstraintId, Shape, ShapeId, Shapes},
    support::{Set, error::Result},
};
use std::{cell::RefCell, collections::BTreeSet};

/// A graph with its rules run, and what it fails.
#[derive(Clone, Copy)]
pub struct Guard<'a> {
    pub program: &'a Program,
    pub view: View<'a>,
    /// Its failures beyond the baseline.
    pub failures: &'a [Failure],
    /// The failures that do not count.
    pub baseline: &'a [Failure],
}

impl Guard<'_> {
    /// For a graph that fails, this costs no more than its failures do, unless the constraint is negated.
    pub fn guards(&self, constraint: ConstraintId) -> Result<bool> {
        let validator = Validator::without(self.program, self.view, constraint);
        let remains = self.failures.iter().any(|failure| validator.still_has(failure));
        validator.finish()?;
        if remains || !is_negated(&self.program.shapes, constraint) {
            return Ok(!remains && !self.failures.is_empty());
        }
        let known: Set<Identity> = self.baseline.iter().map(Failure::identity).collect();
        let roots = roots(&self.program.shapes, constraint).unwrap_or_else(|| self.program.targets.all.clone());
        let passes = validator.failures_under(&roots)?.iter().all(|failure| known.contains(&failure.identity()));
        Ok(passes != self.failures.is_empty())
    }

    /// Those of its failures that it would have without a constraint too.
    pub fn remaining(&self, constraint: ConstraintId) -> Result<Vec<&Failure>> {
        let validator = Validator::without(self.program, self.view, constraint);
        let remaining = self.failures.iter().filter(|failure| validator.still_has(failure)).collect();
        validator.finish().map(|()| remaining)
    }

    /// All that it guards, in order, apart from `sh:property`.
    pub fn guarded(&self) -> Result<Vec<ConstraintId>> {
        // Validation takes the same course without a constraint that it never found false.
        let refuted = RefCell::new(BTreeSet::from_iter(self.failures.first().map(|first| first.constraint)));
        let mut validator = Validator::new(self.program, self.view);
        validator.refuted = Some(&refuted);
        match self.failures.first() {
            Some(first) => drop(validator.still_has(first)),
            None => drop(validator.all_failures()?),
        }
        validator.finish()?;
        let mut guarded = Vec::new();
        for constraint in refuted.take() {
            if !matches!(self.program.shapes[constraint].check, Check::Property(_)) && self.guards(constraint)? {
                guarded.push(constraint);
            }
        }
        Ok(guarded)
    }
}

impl Program {
    /// The failures of a store that has no inferred triples yet, if a constraint were deleted. The rules run again.
    pub fn failures_without(&self, terms: &Terms, mut store: Store, constraint: ConstraintId) -> Result<Vec<Failure>> {
        store.inferred = self.infer_without(View::new(terms, &store), &[constraint])?;
        Validator::without(self, View::new(terms, &store), constraint).all_failures()
    }
}

impl<'a> Validator<'a> {
    /// A validator that takes a constraint as deleted from the shapes.
    pub fn without(program: &'a Program, view: View<'a>, constraint: ConstraintId) -> Self {
        Self::without_all(program, view, &[constraint])
    }

    pub fn without_all(program: &'a Program, view: View<'a>, constraints: &[ConstraintId]) -> Self {
        let mut validator = Self::new(program, view);
        validator.without = constraints.into();
        validator
    }

    pub fn still_has(&self, failure: &Failure) -> bool {
        self.failures_of(failure.focus, failure.constraint).iter().any(|found| found.identity() == failure.identity())
    }
}

/// Only an expression or a target can consult a shape that nothing targets or holds.
fn is_consulted(shape: &Shape) -> bool {
    shape.users.is_empty() && shape.targets.is_empty() || !shape.selects_for.is_empty()
}

/// The targeted shapes whose results can depend on a constraint. `None` if any can.
fn roots(shapes: &Shapes, constraint: ConstraintId) -> Option<Vec<ShapeId>> {
    let above = shapes.above([shapes[constraint].shape]);
    if above.iter().any(|&shape| is_consulted(&shapes[shape])) {
        return None;
    }
    Some(above.into_iter().filter(|&shape| !shapes[shape].targets.is_empty()).collect())
}

/// Whether deleting the constraint can make a graph fail.
pub fn is_negated(shapes: &Shapes, constraint: ConstraintId) -> bool {
    shapes.above([shapes[constraint].shape]).into_iter().any(|shape| {
        let negates = |&user: &ConstraintId| match &shapes[user].check {
            Check::Node(_) | Check::Property(_) | Check::And(_) | Check::Or(_) | Check::Members(_) => false,
            Check::Qualified { shapes: held, bound: Bound::Min(_), .. } => held[0] != shape,
            _ => true,
        };
        is_consulted(&shapes[shape]) || shapes[shape].users.iter().any(negates)
    })
}
