//! `misshape stats`

use super::{console::Console, io, records::Records};
use crate::{support::error::Result, view::Stats};

/// Count injections, cases or scores
///
/// For a universe: counts by shape, component, kind, predicate and needs, and what the limits cut. For cases or a
/// suite: also sizes, side effects and coverage. Loads no graph.
#[derive(clap::Args)]
pub struct Args {
    /// Write the figures as one JSON object, with whole IRIs
    #[arg(long)]
    json: bool,
    /// List every row of a chart, not only the 20 largest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    records: Records,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let stats = Stats::read(args.records.open("injections, cases or scores")?, console.run())?;
    io::stdout(|out| if args.json { stats.write_json(out) } else { stats.write_text(io::style(), args.all, out) })
}
