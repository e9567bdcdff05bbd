//! Which constraints of a targeted shape can fail. A graph uses few of the predicates that a large vocabulary has
//! shapes for, and one node has fewer still.

use super::Validator;
use crate::{
    query::Step,
    rdf::{Id, Predicates, View},
    shapes::{Bound, Check, ConstraintId, ShapeId},
};

/// Looking one predicate up costs about as much as passing this many triples.
const LOOKUP_COST: usize = 8;
/// With fewer optional properties, a look at a focus saves nothing. The property tests have few, and must look too.
const FEWEST: usize = if cfg!(test) { 1 } else { 4 };

pub struct Agenda {
    /// Each with the predicate that a focus must have in order to fail it.
    constraints: Vec<(ConstraintId, Option<Id>)>,
    /// How many have one.
    optional: usize,
}

impl Agenda {
    pub fn new(validator: &Validator, targeted: ShapeId) -> Self {
        let shape = &validator.program.shapes[targeted];
        let needed = |constraint| {
            let step = validator.optional_step(constraint)?;
            // The shape may come round again, at another node.
            (shape.path.is_none() && shape.cycle.is_none() && !step.is_inverse).then_some(step.predicate)
        };
        let busy = shape.constraints.iter().copied().filter(|&constraint| !validator.is_idle(constraint));
        let constraints: Vec<_> = busy.map(|constraint| (constraint, needed(constraint))).collect();
        Self { optional: constraints.iter().filter(|(_, needed)| needed.is_some()).count(), constraints }
    }

    /// Sets `busy` to the constraints that a focus may fail.
    pub fn at(&self, view: View, focus: Id, busy: &mut Vec<ConstraintId>) {
        let own = match self.optional {
            ..FEWEST => Predicates::ALL,
            optional => view.predicates_of(focus, LOOKUP_COST * optional),
        };
        let may_fail = self.constraints.iter().filter(|(_, needed)| needed.is_none_or(|needed| own.may_hold(needed)));
        busy.clear();
        busy.extend(may_fail.map(|&(constraint, _)| constraint));
    }
}

impl Validator<'_> {
    /// The path of a property shape that a node with no value satisfies, if it is one step.
    fn optional_step(&self, constraint: ConstraintId) -> Option<Step> {
        let shapes = &self.program.shapes;
        let Check::Property(property) = shapes[constraint].check else { return None };
        let needs_values = |&own: &ConstraintId| {
            let check = &shapes[own].check;
            check.is_per_value() || matches!(check, Check::Count(Bound::Max(_)) | Check::UniqueLang)
        };
        let is_optional = !self.view.is_recording() && shapes[property].constraints.iter().all(needs_values);
        self.program.path(property)?.step().filter(|_| is_optional)
    }

    /// Whether no node can fail a constraint, since the graph lacks a predicate.
    fn is_idle(&self, constraint: ConstraintId) -> bool {
        let lacks = |predicate| !self.view.may_hold(predicate);
        match &self.program.shapes[constraint].check {
            // What a watched query reads must be recorded.
            Check::Select(_) if self.view.is_recording() || self.watch.is_some() => false,
            Check::Select(validator) => self.program.library.plan(validator.query).required().any(lacks),
            _ => self.optional_step(constraint).is_some_and(|step| lacks(step.predicate)),
        }
    }
}
