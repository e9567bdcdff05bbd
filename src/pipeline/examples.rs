//! From shapes, or from a suite, to a folder of examples.

use super::generate::{Drawn, GenerateOptions};
use crate::{
    draw::DrawOptions,
    examples::{Destination, Made, make},
    populate,
    suite::Suite,
    support::{
        error::{ErrorKind, Result},
        run::Run,
    },
    world::Inputs,
};

/// Populates, covers and shrinks.
pub fn of_shapes(inputs: Inputs, seed: u64, to: Destination, run: Run) -> Result<Made> {
    let draw = DrawOptions { cover: true, seed, ..DrawOptions::default() };
    draw.check()?;
    let mut world = populate::world(inputs, seed, false, run)?;
    ["ex", "example"].into_iter().for_each(|prefix| world.schema_mut().prefixes.declare(prefix, populate::NAMESPACE));
    let cases = match Drawn::new(&world, &GenerateOptions { draw, ..GenerateOptions::default() }, run) {
        // Shapes that nothing breaks may still have valid examples, or old ones to report.
        Err(error) if error.kind() == ErrorKind::Check || world.reference.quads().is_empty() => Vec::new(),
        drawn => drawn?.cases,
    };
    make(&world, &cases, Some(populate::NAMESPACE), to, run)
}

pub fn of_suite(suite: &Suite, to: Destination, run: Run) -> Result<Made> {
    let world = suite.world(run)?;
    make(&world, &suite.intact_cases(&world, run)?, None, to, run)
}
