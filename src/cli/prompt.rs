//! `misshape prompt`

use super::{Console, choices::one_of, io};
use crate::{
    pipeline::prompt::{Layout, Written, add_answers, prompt},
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
/// Writes flat JSON Lines with no header: "id" and a short "uid"; "input", the whole prompt; its parts "graph", "shapes" and "report";
/// "target", the repair as a SPARQL Update; "reply", the same as the prompt asks for it; and "metadata". What a task shows
/// is computed from the broken graph and the report alone. No model is called.
#[derive(clap::Args)]
pub struct Args {
    /// The suite's folder, or a folder of suites
    suite: PathBuf,
    /// How much of the shapes to show
    #[arg(long, value_name = "WHAT", default_value = "failing", value_parser = one_of::<ShapesContext>())]
    shapes_context: ShapesContext,
    /// How much of the graph to show
    #[arg(long, value_name = "WHAT", default_value = "example", value_parser = one_of::<GraphContext>())]
    graph_context: GraphContext,
    /// Keep each input within N characters, even if that cuts errors [default: limit only the helpful context]
    #[arg(long, value_name = "N")]
    max_chars: Option<usize>,
    /// Leave out the answer, the metadata that hints at it, and helpful context that holds the answer to another task
    #[arg(long)]
    blind: bool,
    /// Write the input and the reply as chat "messages", to train on
    #[arg(long)]
    messages: bool,
    /// Show no triple that a case of this other suite must restore, and leave out the tasks that need one; repeatable
    #[arg(long, value_name = "TEST_SUITE")]
    hide: Vec<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let Args { graph_context: graph, shapes_context: shapes, max_chars, .. } = args;
    let (run, mut options) = (console.run(), PromptOptions { graph, shapes, max_chars, ..PromptOptions::default() });
    let benchmark = Benchmark::load(&args.suite, run)?;
    for folder in &args.hide {
        add_answers(&mut options.hidden, &Benchmark::load(folder, run)?);
    }
    if args.blind {
        add_answers(&mut options.avoided, &benchmark);
    }
    let layout = Layout { is_blind: args.blind, as_messages: args.messages };
    let Written { tasks, cut, left_out, given_away } =
        io::stdout(|out| prompt(&benchmark, &options, layout, run, out))?;
    let mut summary = counted(tasks, "task");
    match max_chars {
        Some(most) if cut > 0 => summary += &format!(", {cut} cut to fit --max-chars {most}"),
        None if cut > 0 => summary += &format!(", {cut} with less helpful context than there is"),
        _ => {}
    }
    if !args.hide.is_empty() {
        summary += &format!("; {} left out for needing a hidden triple", counted(left_out, "case"));
    }
    if args.blind {
        summary +=
            &format!("; {} still shown by another task, whose failures rest on it", counted(given_away, "answer"));
    }
    if tasks == 0 {
        return Err(Error::check(summary));
    }
    console.note(summary);
    Ok(())
}
