//! Shapes that got no node, in words.

use crate::{
    find::{Clashing, Finder, Lack, Obstacle},
    shapes::{ConstraintId, ShapeId},
    world::Schema,
};

/// The shape by its name, or else by the way to it from one that has a name.
fn place(schema: &Schema, shape: ShapeId) -> String {
    match schema.shapes()[shape].constraints.first().map(|&constraint| schema.name(constraint)) {
        Some(name) => [vec![name.shape], name.route].concat().join(", "),
        None => schema.shape_name(shape),
    }
}

/// What is known before any graph is asked for: the clashes, and what every graph fails.
pub fn of_shapes(schema: &Schema, finder: &Finder) -> Vec<String> {
    let mut findings: Vec<String> = finder.prover.clashes().iter().map(|clash| of_clash(schema, clash)).collect();
    for failure in finder.unmet.chunk_by(|a, b| a.constraint == b.constraint).map(|alike| &alike[0]) {
        let why =
            format!("every graph that it tried failed {}", schema.names_beside(&[failure.constraint], failure.shape));
        findings.push(of_obstacle(schema, failure.shape, &Obstacle::Other(why)));
    }
    findings
}

fn of_clash(schema: &Schema, Clashing { shape, lack, constraints }: &Clashing) -> String {
    let what = match lack {
        Lack::Node => "nothing".to_owned(),
        Lack::Focus(target) => format!("no focus by {}", schema.target_name(*target)),
        Lack::Value => "no value".to_owned(),
    };
    format!(
        "{what} can satisfy {}: these constraints clash: {}",
        place(schema, *shape),
        schema.names_beside(constraints, *shape)
    )
}

pub fn of_obstacle(schema: &Schema, shape: ShapeId, obstacle: &Obstacle) -> String {
    let why = match obstacle {
        Obstacle::Failure(constraint, _) => {
            format!("its nodes still failed {}", schema.names_beside(&[*constraint], shape))
        }
        Obstacle::Other(reason) => reason.clone(),
    };
    format!("the search gave up on {}: {why}", place(schema, shape))
}

pub fn of_company(schema: &Schema, shape: ShapeId, constraint: ConstraintId) -> String {
    let why = format!(
        "its nodes conform alone, but beside the others they fail {}",
        schema.names_beside(&[constraint], shape)
    );
    of_obstacle(schema, shape, &Obstacle::Other(why))
}
