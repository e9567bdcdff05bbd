//! `misshape prompt`

use super::{Console, io};
use crate::{
    pipeline::prompt::{Written, hidden, prompt},
    suite::Benchmark,
    support::{
        error::{Error, Result},
        text::counted,
    },
    task::{GraphContext, PromptOptions, ShapesContext},
};
use std::path::PathBuf;

/// Write a task for a model for each case of a suite
///
/// Writes flat JSON Lines with no header: "id"; "input", the whole prompt; its parts "graph", "shapes" and "report";
/// "target", the repair as a SPARQL Update; and "metadata". What a task shows is computed from the broken graph and the
/// report alone. No model is called.
#[derive(clap::Args)]
pub struct Args {
    /// The suite's folder, or a folder of suites
    suite: PathBuf,
    /// How much of the shapes to show
    #[arg(long, value_name = "WHAT", default_value = "failing")]
    shapes_context: ShapesContext,
    /// How much of the graph to show
    #[arg(long, value_name = "WHAT", default_value = "example")]
    graph_context: GraphContext,
    /// Keep each input within N characters, by dropping the least needed parts first
    #[arg(long, value_name = "N", default_value_t = 16_000)]
    max_chars: usize,
    /// Leave out the target, and all metadata that hints at it
    #[arg(long)]
    blind: bool,
    /// Show no triple that a case of this other suite must restore, and leave out the tasks that need one; repeatable
    #[arg(long, value_name = "TEST_SUITE")]
    hide: Vec<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let suite = Benchmark::load(&args.suite, console.run())?;
    let hidden = hidden(&args.hide, console.run())?;
    let options =
        PromptOptions { graph: args.graph_context, shapes: args.shapes_context, max_chars: args.max_chars, hidden };
    let Written { tasks, cut, left_out } = io::stdout(|out| prompt(&suite, &options, args.blind, console.run(), out))?;
    let mut summary = counted(tasks, "task");
    summary.extend((cut > 0).then(|| format!(", {cut} cut to fit --max-chars {}", args.max_chars)));
    summary.extend(
        (!args.hide.is_empty())
            .then(|| format!("; {} left out for needing a hidden triple", counted(left_out, "case"))),
    );
    if tasks == 0 {
        return Err(Error::check(summary));
    }
    console.note(summary);
    Ok(())
}
