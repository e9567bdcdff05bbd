//! `misshape apply`

use super::{Console, inputs::GraphFlags, io, records::Records};
use crate::{
    pipeline::apply::{ApplyOptions, apply},
    support::error::Result,
};

/// Write the broken graphs as N-Quads
///
/// Each case goes in the graph <urn:misshape:case:ID>. Other validators read such a stream as one union, so give them a
/// case at a time, with --case or --plain, which write the graph alone. Otherwise the records travel on as comment
/// lines, which RDF tools ignore.
#[derive(clap::Args)]
pub struct Args {
    /// Write only this case, as a plain replacement for the reference
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// Write the only case of the stream as a plain replacement for the reference
    #[arg(long)]
    plain: bool,
    /// Leave out the records, which hold the answers
    #[arg(long)]
    bare: bool,
    /// Keep the records with --case or --plain too, for `verify` to read
    #[arg(long, conflicts_with = "bare")]
    with_records: bool,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    inputs: GraphFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (input, graphs) = (args.records.open("cases from `misshape draw`")?, args.inputs.graphs()?);
    // A single graph is what a repair tool is given, and the records hold the repair.
    let is_single = args.plain || args.case.is_some();
    let bare = args.bare || is_single && !args.with_records;
    let options = ApplyOptions { case: args.case, plain: args.plain, bare };
    io::stdout(|out| apply(input, graphs, &options, console.run(), out))
}
