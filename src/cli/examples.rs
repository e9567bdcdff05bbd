//! `misshape examples`

use super::{Console, inputs::GraphFlags, io};
use crate::{
    examples::{Destination, Made},
    pipeline::examples::{of_shapes, of_suite},
    suite::Suite,
    support::{
        error::{Error, Result},
        staging::clean_up_on_signals,
        text::counted,
    },
    view,
    world::Inputs,
};
use std::path::PathBuf;

/// Write small valid and invalid files that test the shapes
///
/// It needs no data. Each constraint gets an invalid file that fails just that one, where that can be. Valid files hold
/// the edges of what is allowed. Run again, it keeps each example that still holds, and adds those for new constraints.
/// If one no longer holds, the status is 1. It never changes a file that it did not write.
#[derive(clap::Args)]
pub struct Args {
    /// Shrink the cases of this suite, in place of making up nodes
    #[arg(conflicts_with_all = ["GraphFlags", "seed"])]
    suite: Option<PathBuf>,
    /// The folder of examples; it may hold other files too
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Rewrite or remove the examples that no longer hold
    #[arg(long)]
    update: bool,
    /// The same input and seed give the same bytes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    inputs: GraphFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    clean_up_on_signals()?;
    let (to, inputs) = (Destination::open(&args.out, args.update)?, args.inputs.graphs()?);
    let made = match args.suite {
        Some(folder) => of_suite(&Suite::open(&folder)?, to, console.run())?,
        None if inputs.shapes.is_empty() && inputs.data.is_empty() => {
            return Err(Error::input("there are no shapes; pass --shapes, or name a suite"));
        }
        None => of_shapes(Inputs { needs_shapes: true, ..inputs }, args.seed, to, console.run())?,
    };
    io::stdout_to_the_end(|out| Ok(out.write_all(view::made(&made, io::style()).as_bytes())?))?;
    let Made { kept, added, rewritten, removed, stale, edited } = &made;
    let counts = [(added.len(), "added"), (rewritten.len(), "rewritten"), (removed.len(), "removed"), (*kept, "kept")];
    let counts = counts.iter().filter(|count| count.0 > 0).map(|(count, what)| format!("{count} {what}"));
    let total = counted(kept + added.len() + rewritten.len() + stale.len(), "example");
    console
        .note([format!("{total} in {}", args.out.display())].into_iter().chain(counts).collect::<Vec<_>>().join(", "));
    let cure = match *edited {
        _ if stale.is_empty() => return Ok(()),
        0 if !args.update => "if the shapes are right, pass --update",
        _ if !args.update => "if the shapes are right, pass --update, and mend by hand those that were edited",
        _ => "they were edited or cannot be read, so mend or delete them by hand",
    };
    Err(Error::check(format!("the shapes no longer agree with {}", counted(stale.len(), "example"))).hint(cure))
}
