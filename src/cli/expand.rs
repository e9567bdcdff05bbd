//! `misshape expand`

use super::{Console, flags::LimitFlags, inputs::Rdf, io};
use crate::{
    pipeline,
    record::{Count, Shard},
    support::{error::Result, text::counted},
    world::{self, World},
};

/// Find the edits that would make a graph fail its shapes
///
/// Writes a header, a record for each injection as it is found, and an `end` that counts what each limit cut. The
/// injections are candidates: probe and draw prove them.
#[derive(clap::Args)]
pub struct Args {
    /// Take share I of N of the focus nodes; cat joins the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Send the graphs along in the stream, so that later stages need no files
    #[arg(long)]
    embed: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    inputs: Rdf,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let world = World::load(world::Inputs { embed: args.embed, ..args.inputs.with_shapes()? }, console.run())?;
    let limits = args.limits.into();
    let end = io::stdout(|out| pipeline::expand::expand(&world, &limits, args.shard, console.run(), out))?;
    let cut = end.limits.iter().filter(|(_, count)| **count > 0).map(|(limit, count)| format!("{limit} cut {count}"));
    let found = counted(end.count(Count::Injections), "injection");
    console.note([found].into_iter().chain(cut).collect::<Vec<_>>().join(", "));
    Ok(())
}
