//! The constraints that coverage is a share of, and which of them are dead. Both follow from the shapes alone.

use crate::{
    find::{Logic, Prover, Standing, Standings, Translation},
    shapes::{Check, ConstraintId, Shapes},
    world::World,
};

/// A constraint that counts towards the total.
#[derive(Clone, Copy)]
pub struct Counted {
    pub constraint: ConstraintId,
    /// Why no graph can fail it, as a sentence.
    pub dead: Option<&'static str>,
    /// Others imply it, so no case can isolate it.
    pub is_redundant: bool,
    /// Only rules, targets or expressions consult it, so it has no part in any result of its own.
    pub is_indirect: bool,
}

/// Every constraint, in the order of their keys. An `sh:property` is none: it gives no result of its own.
pub fn countable(shapes: &Shapes) -> Vec<ConstraintId> {
    let all = shapes.shapes.iter().flat_map(|shape| &shape.constraints).copied();
    let mut all: Vec<_> = all.filter(|&own| !matches!(shapes[own].check, Check::Property(_))).collect();
    all.sort_by_key(|&own| shapes[own].key);
    all
}

pub fn constraints(world: &World) -> Vec<Counted> {
    let (shapes, terms) = (world.shapes(), world.terms());
    let logic = Logic::new(&terms);
    let translation = Translation::new(&logic, &world.model);
    let prover = Prover::new(&translation, &world.shapes_graph);
    let standings = Standings::new(&prover);
    let counted = |constraint: ConstraintId| {
        let standing = standings.of(constraint);
        let dead = if let Standing::Dead(why) = standing { Some(why) } else { None };
        let is_indirect = dead.is_none() && !standings.can_report(shapes[constraint].shape);
        Counted { constraint, dead, is_redundant: matches!(standing, Standing::Redundant(_)), is_indirect }
    };
    countable(shapes).into_iter().map(counted).collect()
}
