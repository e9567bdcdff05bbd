//! `misshape show`

use super::{choices::one_of, console::Console, inputs::GraphFlags, io, records::Records};
use crate::{
    pipeline::open,
    record::Reader,
    support::error::Result,
    view::{self, RepairFormat},
};

/// Show injections or cases as diffs, with the failures that they cause
///
/// Names are shortened with the header's prefixes. Only a terminal gets colour and wrapped lines; NO_COLOR turns
/// colour off. The graphs are read only for --repair sparql.
#[derive(clap::Args)]
pub struct Args {
    /// Show only this case; repeat it for more
    #[arg(long, value_name = "ID")]
    case: Vec<String>,
    /// Write the repair in place of the diff
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<RepairFormat>())]
    repair: Option<RepairFormat>,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    inputs: GraphFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let mut reader = Reader::new(args.records.open("injections or cases")?);
    let Some(format) = args.repair else {
        return io::stdout(|out| view::show(reader, &args.case, io::style(), out));
    };
    let graphs = args.inputs.graphs()?;
    let world = match format {
        RepairFormat::Sparql if !graphs.data.is_empty() || reader.header()?.is_some() => {
            Some(open::world(&mut reader, graphs, console.run())?.world)
        }
        _ => None,
    };
    io::stdout(|out| view::repairs(reader, &args.case, format, world.as_ref(), console.run(), out))
}
