//! Shapes that got no node, in words.

use crate::{
    find::{Finder, Obstacle},
    shapes::{ConstraintId, ShapeId},
    world::Schema,
};

/// What is known before any graph is asked for: the clashes, and what every graph fails.
pub fn of_shapes(schema: &Schema, finder: &Finder) -> Vec<String> {
    let mut findings: Vec<String> =
        finder.prover.clashes().iter().map(|clash| format!("{} [{}]", clash.sentence(schema), clash.rule())).collect();
    for failure in finder.unmet.chunk_by(|a, b| a.constraint == b.constraint).map(|alike| &alike[0]) {
        let why =
            format!("every graph that it tried failed {}", schema.names_beside(&[failure.constraint], failure.shape));
        findings.push(of_obstacle(schema, failure.shape, &Obstacle::Other(why)));
    }
    findings
}

pub fn of_obstacle(schema: &Schema, shape: ShapeId, obstacle: &Obstacle) -> String {
    let why = match obstacle {
        Obstacle::Failure(constraint, _) => {
            format!("its nodes still failed {}", schema.names_beside(&[*constraint], shape))
        }
        Obstacle::Other(reason) => reason.clone(),
    };
    format!("the search gave up on {}: {why}", schema.way_to(shape))
}

pub fn of_company(schema: &Schema, shape: ShapeId, constraint: ConstraintId) -> String {
    let why = format!(
        "its nodes conform alone, but beside the others they fail {}",
        schema.names_beside(&[constraint], shape)
    );
    of_obstacle(schema, shape, &Obstacle::Other(why))
}
