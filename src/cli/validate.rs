//! `misshape validate`

use super::{Console, inputs::Rdf, io};
use crate::{
    rdf::Id,
    support::{
        error::{Error, Result},
        text::counted,
    },
    world::{self, World},
};

/// Validate a graph, and write the W3C report as N-Quads
///
/// Rules run first, unless --no-infer is given. The status is 1 if there is a result of any severity.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Rdf,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let world = World::load(world::Inputs { expects_failures: true, ..args.inputs.with_shapes()? }, console.run())?;
    let terms = world.terms();
    let report = world.report(&terms, world.baseline());
    io::stdout(|out| Ok(terms.write_lines(out, report.iter().map(|triple| triple.in_graph(Id::NONE)))?))?;
    match world.baseline().len() {
        0 => Ok(()),
        count => Err(Error::check(format!("the data does not conform: {}", counted(count, "failure")))),
    }
}
