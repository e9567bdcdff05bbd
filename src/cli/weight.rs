//! `misshape weight`

use super::{Console, flags::WeightFlags, io, records::Records};
use crate::{pipeline, support::error::Result};

/// Change the odds that injections are drawn
///
/// Within one flag an injection gets the geometric mean over what it touches, with 1 for what is not listed. Flags,
/// and successive stages, multiply. A weight is finite and above 0, so nothing is excluded but a group that --mix gives a share of 0. No graph is loaded.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    weights: WeightFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let input = args.records.open("injections from `misshape expand`")?;
    io::stdout(|out| pipeline::weight::weight(input, &args.weights.into(), console.run(), out))
}
