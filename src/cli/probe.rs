//! `misshape probe`

use super::{Console, inputs::GraphFlags, io, records::Records};
use crate::{
    pipeline,
    support::{error::Result, text::counted},
};

/// Try each injection alone, and record what it breaks
///
/// An injection is applied to the reference, with rules run, and dropped if it does not fail its target. The others
/// gain `failures` and `side_effects`.
#[derive(clap::Args)]
pub struct Args {
    /// Drop those with more than N side effects, as `filter` would, without listing their failures first
    #[arg(long, value_name = "N")]
    max_side_effects: Option<u64>,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    inputs: GraphFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (input, graphs) = (args.records.open("injections from `misshape expand`")?, args.inputs.graphs()?);
    let probed = io::stdout(|out| pipeline::probe::probe(input, graphs, args.max_side_effects, console.run(), out))?;
    console.note(format!("kept {} of {}", probed.kept, counted(probed.tried(), "injection")));
    Ok(())
}
