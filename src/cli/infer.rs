//! `misshape infer`

use super::{Console, inputs::Rdf, io};
use crate::{
    rdf::Id,
    support::error::Result,
    world::{self, World},
};

/// Write the triples that SHACL-AF rules infer, as sorted N-Quads
///
/// A triple that the data or the background already has is not written.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Rdf,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let inputs =
        world::Inputs { expects_failures: true, from_scratch: true, ..args.inputs.with_shapes()?.at_present() };
    let world = World::load(inputs, console.run())?;
    let terms = world.terms();
    let mut quads: Vec<_> = world.model.store.inferred.triples().map(|triple| triple.in_graph(Id::NONE)).collect();
    terms.sort_quads(&mut quads);
    io::stdout(|out| Ok(terms.write_lines(out, quads)?))
}
