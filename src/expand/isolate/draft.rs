//! Edits on their way to an isolating case, and what is still to be done about them.

use crate::{
    edit::Operation,
    engine::{Edited, Failure, Validator},
    rdf::{Delta, Id, Triple},
    shapes::{ConstraintId, ShapeId},
    support::Set,
};

/// Some edits, and the nodes along the route once they are made.
#[derive(Clone)]
pub struct Draft {
    pub operations: Vec<Operation>,
    pub walk: Vec<Id>,
    /// Whether the constraint itself has been dealt with.
    pub is_turned: bool,
}

impl Draft {
    pub fn edits(&self) -> Delta<Triple> {
        Delta::union(self.operations.iter().map(|operation| &operation.edits))
    }
}

/// A draft with the rules run, and judged.
pub struct Assessed<'a> {
    pub draft: Draft,
    pub edited: Edited<'a>,
    /// The links that have yet to get their verdict, innermost first.
    pub unturned: Vec<usize>,
    /// What would fail even without the constraint, innermost first.
    pub faults: Vec<(Id, ConstraintId)>,
    /// Of the whole graph, once every link has its verdict.
    pub failures: Vec<Failure>,
}

/// The constraints that a node fails in a shape, and in those that it holds for the same node without a choice.
pub fn faults(validator: &Validator, node: Id, shape: ShapeId) -> Vec<ConstraintId> {
    let shapes = &validator.program.shapes;
    let (mut faults, mut pending, mut seen) = (Vec::new(), vec![shape], Set::default());
    while let Some(shape) = pending.pop() {
        let values = validator.values(node, shape);
        for &constraint in shapes[shape].constraints.iter().filter(|&&own| !validator.holds_of(node, own, &values)) {
            match &shapes[constraint].check {
                check if check.is_conjunction() && shapes[shape].path.is_none() => {
                    pending.extend(check.shapes().iter().filter(|&&inner| seen.insert(inner)));
                }
                _ => faults.push(constraint),
            }
        }
    }
    faults.sort_by_key(|&constraint| shapes[constraint].key);
    faults
}
