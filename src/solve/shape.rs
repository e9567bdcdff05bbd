//! From a shape and a wanted verdict to its constraints, with what keeps recursion and shared parts in bounds.

use super::{Aim, Alternative, Limit, Solver};
use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    rdf::Id,
    record::Reason,
    shapes::{ConstraintId, ShapeId},
};

impl Solver<'_> {
    /// Ways to change whether a node conforms to a shape.
    pub(super) fn shape(&self, node: Id, shape: ShapeId, polarity: Polarity, depth: u32) -> Vec<Alternative> {
        let is_recursive = self.shapes[shape].cycle.is_some();
        if self.open.borrow().contains(&(node, shape)) {
            return Vec::new();
        }
        if depth as usize > self.limits.max_depth || is_recursive && self.descents.get() == 0 {
            self.shortfall.cut(Limit::Depth, 1);
            self.note_below(shape, Reason::Limit);
            return Vec::new();
        }
        // What is built while something else is open may depend on that.
        if !self.open.borrow().is_empty() || self.outline.reaches_cycle[shape.index()] {
            return self.turn_shape(node, shape, polarity, depth);
        }
        let task = (node, shape, polarity, depth);
        if !self.known.borrow().contains_key(&task) {
            let result = self.once(task, || self.turn_shape(node, shape, polarity, depth));
            self.known.borrow_mut().insert(task, result);
        }
        let (alternatives, cuts) = self.known.borrow()[&task].clone();
        self.shortfall.add(&cuts);
        alternatives
    }

    fn turn_shape(&self, node: Id, shape: ShapeId, polarity: Polarity, depth: u32) -> Vec<Alternative> {
        let (constraints, is_recursive) = (&self.shapes[shape].constraints, self.shapes[shape].cycle.is_some());
        if is_recursive {
            self.descents.set(self.descents.get() - 1);
            self.open.borrow_mut().push((node, shape));
        }
        let values = self.validator.values(node, shape);
        let turn = |&constraint: &ConstraintId| self.constraint(Aim { node, constraint, polarity, depth }, &values);
        let mut alternatives = match polarity {
            Violate => self.any_of(
                constraints
                    .iter()
                    .filter(|&&constraint| self.validator.holds_of(node, constraint, &values))
                    .flat_map(turn),
            ),
            Satisfy => self.all_of(
                constraints.iter().filter(|&&constraint| !self.validator.holds_of(node, constraint, &values)).map(turn),
            ),
        };
        if is_recursive {
            self.open.borrow_mut().pop();
            alternatives.iter_mut().for_each(|alternative| alternative.trail.push((node, shape)));
        }
        alternatives
    }

    /// Notes a reason for each constraint in a shape, and in those that it holds.
    fn note_below(&self, shape: ShapeId, reason: Reason) {
        for constraint in self.shapes.constraints_of(self.shapes.below([shape])) {
            self.shortfall.note(constraint, reason);
        }
    }
}
