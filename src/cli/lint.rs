//! `misshape lint`

use super::{Console, inputs::GraphFlags, io};
use crate::{
    lint::{self, Baseline, Options},
    record::OnUnsupported,
    support::{
        error::{Error, Result},
        input::Source,
    },
    view,
    world::{self, World},
};
use std::path::PathBuf;

/// Find the bugs in the shapes themselves
///
/// It finds what is ill-formed, misspelt or impossible, what checks nothing, and what validators differ on. With
/// --ontology it holds the shapes to that too, and with --data it looks there for near spellings. An error is something
/// that the shapes cannot mean. The status is 1 if there is an error or a warning.
#[derive(clap::Args)]
pub struct Args {
    /// Also run this rule or family, such as style, which is off by default; repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    select: Vec<String>,
    #[command(flatten)]
    accepted: Accepted,
    /// Write the findings as one JSON object, in place of text
    #[arg(long)]
    json: bool,
    /// Write the findings as annotations for GitHub Actions, in place of text
    #[arg(long, conflicts_with = "json")]
    github: bool,
    /// List the rules, and stop
    #[arg(long, exclusive = true)]
    rules: bool,
    #[command(flatten)]
    inputs: GraphFlags,
}

// The flags that accept findings.
#[derive(clap::Args)]
pub struct Accepted {
    /// Accept the findings of this rule or family of `lint`; repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    allow: Vec<String>,
    /// Accept the findings in this file, which `lint --json` wrote, wherever their lines have moved
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
}

fn rule(name: &str) -> Result<String> {
    lint::check_name(name).map(|()| name.to_owned())
}

impl Accepted {
    pub fn options(self) -> Result<Options> {
        let baseline = self.baseline.map(|file| Baseline::read(Source::File(file))).transpose()?;
        Ok(Options { allow: self.allow, baseline: baseline.unwrap_or_default(), ..Options::default() })
    }
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    if args.rules {
        return io::stdout(|out| Ok(out.write_all(view::findings::rules().as_bytes())?));
    }
    let options = Options { select: args.select, ..args.accepted.options()? };
    let mut inputs = args.inputs.graphs()?;
    if inputs.shapes.is_empty() {
        return Err(Error::input("there are no shapes; pass --shapes"));
    }
    // It goes on past each fault, to list them all.
    inputs.options.on_unsupported = OnUnsupported::Skip;
    let inputs =
        world::Inputs { expects_failures: true, from_scratch: true, keeps_places: true, lists_faults: true, ..inputs };
    let world = World::load(inputs, console.run())?;
    let report = lint::lint(&world, &options)?;
    io::stdout_to_the_end(|out| {
        let text = match (args.json, args.github) {
            (true, _) => serde_json::to_string_pretty(&report).map_err(std::io::Error::from)? + "\n",
            (_, true) => view::findings::annotations(&report.findings),
            _ => view::findings::text(&report.findings, io::style()),
        };
        Ok(out.write_all(text.as_bytes())?)
    })?;
    if !report.findings.is_empty() {
        return Err(Error::check(report.summary()));
    }
    console.note(report.summary());
    Ok(())
}
