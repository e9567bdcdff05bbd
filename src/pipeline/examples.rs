//! From shapes, or from a suite, to a folder of examples.

use super::generate::{Drawn, GenerateOptions};
use crate::{
    draw::DrawOptions,
    examples::{Destination, Made, Origin, make},
    find::terms::NAMESPACE,
    lint, populate,
    suite::Suite,
    support::{
        error::{ErrorKind, Result},
        run::Run,
    },
    world::Inputs,
};

pub fn of_shapes(inputs: Inputs, seed: u64, to: Destination, run: Run) -> Result<Made> {
    let mut world = populate::load(Inputs { keeps_places: true, ..inputs }, run)?;
    lint::warn_of_errors(&world, run)?;
    ["ex", "example"].into_iter().for_each(|prefix| world.schema_mut().prefixes.declare(prefix, NAMESPACE));
    let draw = DrawOptions { cover: true, seed, ..DrawOptions::default() };
    let options = GenerateOptions { draw, ..GenerateOptions::default() };
    let cases = || match Drawn::new(&world, &options, run) {
        // Data that nothing breaks adds no example.
        Err(error) if error.kind() == ErrorKind::Check => Ok(Vec::new()),
        drawn => Ok(drawn?.cases),
    };
    make(&world, Origin::Shapes { seed, cases: &cases }, to, run)
}

pub fn of_suite(suite: &Suite, to: Destination, run: Run) -> Result<Made> {
    let world = suite.world(run)?;
    make(&world, Origin::Cases(&suite.intact_cases(&world, run)?), to, run)
}
