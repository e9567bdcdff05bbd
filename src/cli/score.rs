//! `misshape score`

use super::{choices::one_of, console::Console, inputs, io};
use crate::{
    rdf::{read::Format, value::Literals},
    score::{self, Answers, Builtin, ScoreOptions},
    support::{error::Result, text::counted},
};
use std::{io::IsTerminal, path::PathBuf};

/// Grade a repair tool's answers to a suite
///
/// An answer is a line such as {"id":"k03/case-000","completion":"…"}, with a model's whole reply: its last update
/// or patch outside its thinking is the repair. In place of "completion" it may have "sparql", an update; "patch", an RDF Patch; or "graph", the
/// path of the repaired graph from the answers file's folder. Writes each score as soon as its line has come, and then
/// a summary. An answer that cannot be applied gets "parses":false and an "error", and the run goes on.
///
/// A line with "query" is not scored. It gets a reply with the results of that SPARQL query on the broken graph, after
/// any updates in the line, as text for a model.
#[derive(clap::Args)]
pub struct Args {
    /// The suite's folder, or a folder of suites
    suite: PathBuf,
    /// Files of answers [default: stdin]
    answers: Vec<PathBuf>,
    /// Score a built-in answer to each case, and read none
    #[arg(long, value_name = "NAME", conflicts_with = "answers", value_parser = one_of::<Builtin>())]
    builtin: Option<Builtin>,
    /// Add to each score the failures that are left, or the error, as text for a model's next turn
    #[arg(long)]
    feedback: bool,
    /// How literals compare
    #[arg(long, value_name = "HOW", default_value = "value", value_parser = one_of::<Literals>())]
    literals: Literals,
    /// The syntax of graph answers whose extension does not tell [default: nquads]
    #[arg(long, ignore_case = true, help_heading = "Graph answers", value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// The base of relative IRIs [default: file:/// and the file's name]
    #[arg(long, value_name = "IRI", value_parser = inputs::iri, help_heading = "Graph answers")]
    base: Option<String>,
    /// A file that stands in for a remote JSON-LD context; nothing is ever fetched
    #[arg(long, value_name = "IRI=FILE", value_parser = inputs::context, help_heading = "Graph answers")]
    context: Vec<(String, PathBuf)>,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let answers = match args.builtin {
        Some(builtin) => Answers::Builtin(builtin),
        None if args.answers.is_empty() => {
            Answers::Lines(vec![io::stdin("answers, through a pipe or in files named after the suite, or --builtin")?])
        }
        None => Answers::Lines(io::sources(args.answers)?),
    };
    let contexts = args.context.into_iter().collect();
    let Args { literals, feedback, format, base, .. } = args;
    let options = ScoreOptions { literals, feedback, format, base, contexts };
    let summary = io::stdout(|out| score::score(&args.suite, answers, &options, console.run(), out))?;
    if summary.unanswered() > 0 {
        console.run().warn(format!("{} with no answer counted as failed", counted(summary.unanswered(), "case")));
    }
    if std::io::stderr().is_terminal() {
        console.show(&summary.table());
    }
    Ok(())
}
