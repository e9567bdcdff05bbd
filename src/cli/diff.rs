//! `misshape diff`

use super::{Console, flags::SeverityFlag, inputs::GraphFlags, io};
use crate::{
    diff::{self, Diff, DiffAnswer, DiffOptions},
    rdf::{read::Format, vocab::OWL},
    support::{
        error::{At, Error, Result},
        run::Run,
        text::counted,
    },
    view,
    world::{self, World},
};
use std::{mem::take, path::PathBuf, sync::Mutex};

/// Say what a change to the shapes means, with a witness or a proof
///
/// NEW is stricter if it rejects a graph that OLD accepts, and looser if it accepts one that OLD rejects. Each answer is
/// yes with a witness, no with a proof, or unknown. With --data, each stricter change says how many of your own nodes it
/// would fail. The status is 0 only if it is proved that NEW is not stricter.
#[derive(clap::Args)]
#[command(mut_arg("shapes", |arg| arg.hide(true)), mut_arg("strict", |arg| arg.hide(true)))]
#[command(mut_arg("data", |arg| arg.help("Your own data, to hold to each stricter change; repeat it to merge files")))]
#[command(mut_arg("format", |arg| arg.help("The syntax of stdin, and of files whose extension does not tell [default: that of NEW or OLD, or else turtle]")))]
pub struct Args {
    /// The shapes before the change: a file, a folder, or - for stdin
    old: PathBuf,
    /// The shapes after it
    new: PathBuf,
    /// What makes the status 1; an answer of unknown counts as yes
    #[arg(long, value_name = "CHANGE", default_value = "stricter")]
    fail_on: FailOn,
    #[command(flatten)]
    severity: SeverityFlag,
    /// Write a comment for a pull request, or release notes, with the witnesses folded
    #[arg(long)]
    markdown: bool,
    /// Write the answers and the changes as one JSON object
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    #[command(flatten)]
    inputs: GraphFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// NEW may be stricter
    Stricter,
    /// NEW may be stricter or looser, or a severity has changed
    Any,
    /// Nothing does
    Never,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let mut given = args.inputs.graphs()?;
    if !given.shapes.is_empty() || given.strict {
        return Err(Error::input("the shapes are OLD and NEW, so --shapes and --strict have no use here"));
    }
    let formats = [&args.new, &args.old].map(|path| Format::of_path(path));
    given.options.format = given.options.format.or(formats[0]).or(formats[1]).or(Some(Format::Turtle));
    let mut ontology = Vec::new();
    for source in &given.ontology {
        let fault = || Error::input(format!("{}: both versions read --ontology, so it must be a file", source.name()));
        ontology.push(source.lasting_path().ok_or_else(fault)?.to_owned());
    }
    let (options, imports) = (given.options.clone(), take(&mut given.imports));
    // The data and the ontology are read first and alone, so that neither version is blamed for their faults.
    let data = World::load(world::Inputs { from_scratch: true, ..given }, console.run())?;
    let has_imports = |imports| data.reference.quads().iter().any(|quad| quad.triple.p == imports);
    if !imports.is_empty() && data.terms().find(&format!("<{OWL}imports>")).is_some_and(has_imports) {
        console.run().warn("the imports of --data are not followed; pass them with --ontology");
    }
    let version = |name, shapes| {
        let (options, imports, ontology) = (options.clone(), imports.clone(), io::sources(ontology.clone())?);
        load(name, shapes, world::Inputs { options, imports, ontology, ..Default::default() }, console.run())
    };
    let (old, mut new) = (version("OLD", args.old)?, version("NEW", args.new)?);
    data.prefixes.iter().for_each(|(prefix, namespace)| new.schema_mut().prefixes.declare(prefix, namespace));
    let options = DiffOptions { min_severity: args.severity.min_severity };
    let diff = diff::compare(&old.schema, &new.schema, &data, &options)?;
    let text = if args.json {
        serde_json::to_string(&diff).map_err(std::io::Error::from)? + "\n"
    } else if args.markdown {
        diff.markdown()
    } else {
        view::changes(&diff, io::style())
    };
    io::stdout_to_the_end(|out| Ok(out.write_all(text.as_bytes())?))?;
    verdict(&diff, args.fail_on)
}

/// Errors and warnings say which version they are about.
fn load(name: &str, shapes: PathBuf, inputs: world::Inputs, run: Run) -> Result<World> {
    let (shapes, warnings) = (vec![io::source(shapes)?], Mutex::new(Vec::new()));
    let inputs = world::Inputs { shapes, expects_failures: true, from_scratch: true, ..inputs };
    let world = World::load(inputs, Run { observer: &warnings, ..run });
    for warning in warnings.into_inner().unwrap_or_default() {
        run.warn(format!("{name}: {warning}"));
    }
    world.at(name)
}

fn verdict(diff: &Diff, fail_on: FailOn) -> Result<()> {
    match (fail_on, diff.stricter) {
        (FailOn::Never, _) => Ok(()),
        (_, DiffAnswer::Yes) => Err(Error::check("NEW is stricter than OLD")),
        (_, DiffAnswer::Unknown) => Err(Error::check("it is not known whether NEW is stricter than OLD")),
        (FailOn::Any, DiffAnswer::No) if !diff.changes.is_empty() => {
            Err(Error::check(format!("--fail-on any refuses {}", counted(diff.changes.len(), "change"))))
        }
        (_, DiffAnswer::No) => Ok(()),
    }
}
