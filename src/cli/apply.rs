//! `misshape apply`

use super::{Console, inputs::Inputs, io, records::Records};
use crate::{
    pipeline::apply::{ApplyOptions, apply},
    support::error::Result,
};

/// Write the broken graphs as N-Quads
///
/// Each case goes in the graph <urn:misshape:case:ID>. Other validators read such a stream as one union, so give them a
/// case at a time, with --case or --plain. The records travel on as comment lines, which RDF tools ignore.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: ApplyOptions,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (input, graphs) = (args.records.open("cases from `misshape draw`")?, args.inputs.graphs()?);
    io::stdout(|out| apply(input, graphs, &args.options, console.run(), out))
}
