//! `misshape filter`

use super::{Console, flags::FilterFlags, io, records::Records};
use crate::{pipeline, support::error::Result};

/// Keep the injections or cases that match
///
/// Different flags must all hold; within one flag, commas or repeats list the values. A case is kept if all its
/// injections are. An IRI is `<iri>`, a bare IRI or a prefixed name. No graph is loaded.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    filter: FilterFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let input = args.records.open("injections or cases")?;
    io::stdout(|out| pipeline::filter::filter(input, &args.filter.into(), console.run(), out))
}
