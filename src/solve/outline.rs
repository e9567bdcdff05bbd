//! What the shapes alone tell about how their verdicts can be changed.

use super::trivial;
use crate::{
    rdf::Id,
    shapes::{Check, ConstraintId, Path, ShapeId, Shapes},
    support::{Set, closure},
};
use std::collections::BTreeSet;

pub struct Outline {
    /// By constraint: whether it holds of any graph.
    pub is_trivial: Vec<bool>,
    /// By shape.
    pub reaches_cycle: Vec<bool>,
    /// By shape: whether a rule's condition needs it.
    pub is_condition: Vec<bool>,
    /// By constraint: the branches with properties that judge its own values, each with how far below it lies.
    pub(super) branches: Vec<Vec<(ShapeId, u32)>>,
}

impl Outline {
    pub fn new(shapes: &Shapes, rdf_type: Id) -> Self {
        let by_shape = |set: BTreeSet<ShapeId>| shapes.shape_ids().map(|shape| set.contains(&shape)).collect();
        let recursive = shapes.shape_ids().filter(|&shape| shapes[shape].cycle.is_some());
        Self {
            is_trivial: trivial::all(shapes, rdf_type),
            reaches_cycle: by_shape(shapes.above(recursive)),
            is_condition: by_shape(conditions(shapes)),
            branches: shapes.constraint_ids().map(|constraint| branches(shapes, constraint)).collect(),
        }
    }
}

fn conditions(shapes: &Shapes) -> BTreeSet<ShapeId> {
    closure(shapes.rules.iter().flat_map(|rule| &rule.conditions).copied(), |shape| {
        let checks = shapes[shape].constraints.iter().map(|&constraint| &shapes[constraint].check);
        let needed = checks.filter(|check| check.is_conjunction());
        needed.flat_map(Check::shapes).copied()
    })
}

fn branches(shapes: &Shapes, constraint: ConstraintId) -> Vec<(ShapeId, u32)> {
    let (mut found, mut seen) = (Vec::new(), Set::default());
    let mut pending = Vec::from_iter(shapes.source(constraint).path.map(|_| (constraint, 1)));
    while let Some((constraint, depth)) = pending.pop() {
        let check = &shapes[constraint].check;
        let keeps_value =
            |&&shape: &&ShapeId| matches!(shapes.path_of(shape), None | Some(Path::ZeroOrMore(_) | Path::ZeroOrOne(_)));
        for &shape in check.shapes().iter().filter(keeps_value).filter(|&&shape| seen.insert(shape)) {
            match check {
                Check::Or(_) | Check::Xone(_) => found.extend(shapes.properties(shape).next().map(|_| (shape, depth))),
                _ if check.is_conjunction() => {
                    pending.extend(shapes[shape].constraints.iter().map(|&inner| (inner, depth + 1)));
                }
                _ => {}
            }
        }
    }
    found
}
