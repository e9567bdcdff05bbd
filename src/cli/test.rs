//! `misshape test`

use super::{Console, flags::SeverityFlag, inputs::GraphFlags, io, lint::Accepted, reports::Reports};
use crate::{
    examples::{self, Outside, Paths, Tested},
    lint,
    record::OnUnsupported,
    support::{
        error::{Error, Result},
        text::counted,
    },
    view,
    world::{self, World},
};
use std::{path::PathBuf, time::Duration};

/// Run example files as tests of shapes, and say which constraints they guard
///
/// A file with .valid. in its name must conform, and one with .invalid. must not; by default any severity counts.
/// Where `examples` left a manifest, an invalid file must also fail for its recorded reason, with its recorded
/// severity. The status is 1 if a test fails, a listed example is gone, an RDF file in a folder was not run, or
/// `lint` finds an error. It is 2 if an example cannot be read; the others still run.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of examples, read at every depth, or single files
    #[arg(value_name = "DIR", required_unless_present_any = ["valid", "invalid"])]
    folders: Vec<PathBuf>,
    /// A file, or a folder of files, that must conform whatever its name; repeatable
    #[arg(long, value_name = "PATH")]
    valid: Vec<PathBuf>,
    /// A file, or a folder of files, that must not conform whatever its name; repeatable
    #[arg(long, value_name = "PATH")]
    invalid: Vec<PathBuf>,
    /// Fail if less than this share of the constraints is guarded, written as 90, 90% or 0.9
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_coverage: Option<f64>,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the results and the coverage to this file, as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the results and the coverage as one JSON object, in place of text
    #[arg(long)]
    json: bool,
    /// Hold another validator to the same examples, such as 'pyshacl -s {shapes} {data}'; no shell is started
    #[arg(long, value_name = "COMMAND")]
    validator: Option<String>,
    /// Stop the other validator after this long on one example
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "validator")]
    timeout: Duration,
    #[command(flatten)]
    severity: SeverityFlag,
    #[command(flatten)]
    accepted: Accepted,
    #[command(flatten)]
    inputs: GraphFlags,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    let number = number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a percentage from 0 to 100")?;
    if number == 1.0 && !text.ends_with('%') && !text.starts_with("1.0") {
        return Err("this may be a percentage or a fraction; write 1% or 100%");
    }
    let is_fraction = number <= 1.0 && text.contains('.') && !text.ends_with('%');
    Ok(if is_fraction { (number * 1e8).round() / 1e6 } else { number })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 86400")
}

pub fn run(mut args: Args, console: &Console) -> Result<()> {
    let examples = [&args.folders[..], &args.valid, &args.invalid].concat();
    let subject = format!("examples in {}; shapes in {}", io::names(&examples), io::names(&args.inputs.graph_paths()));
    let (reports, is_json) = (Reports { junit: args.junit.take(), html: args.html.take(), subject }, args.json);
    let mut inputs = [args.inputs.paths(), examples].concat();
    inputs.extend(args.accepted.baseline.clone());
    // Any word of the other validator's command may name its script.
    inputs.extend(args.validator.iter().filter_map(|line| shlex::split(line)).flatten().map(PathBuf::from));
    reports.check(&inputs)?;
    let tested = test(args, reports.html.is_some(), console);
    if let Ok(tested) = &tested {
        io::stdout_to_the_end(|out| match is_json {
            true => Ok(writeln!(out, "{}", serde_json::to_string(tested).map_err(std::io::Error::from)?)?),
            false => Ok(out.write_all(view::tested(tested, io::style()).as_bytes())?),
        })?;
    }
    // A run that ends in an error writes its reports too, so that those of an earlier run are not taken for its own.
    let written = reports.write(&tested, &console.warnings());
    let tested = tested?;
    written?;
    verdict(&tested)
}

/// Only a page has room for the warnings of `lint`.
fn test(args: Args, has_page: bool, console: &Console) -> Result<Tested> {
    let mut files = args.inputs.paths();
    files.extend(world::files_of(args.inputs.graph_paths().iter())?);
    let inputs = args.inputs.graphs()?;
    if inputs.shapes.is_empty() {
        return Err(Error::input("there are no shapes; pass --shapes"));
    }
    if !inputs.data.is_empty() {
        let error = Error::input("each example is a data graph of its own, so --data has no use here");
        return Err(error.hint("pass an example with --valid, or what all examples share with --ontology"));
    }
    let accepts_skipped = inputs.options.on_unsupported == OnUnsupported::Skip;
    let options = lint::Options { errors_only: !has_page, accepts_skipped, ..args.accepted.options()? };
    let world = World::load(world::Inputs { expects_failures: true, keeps_places: true, ..inputs }, console.run())?;
    files.extend(world.shapes_files().map(PathBuf::from));
    let outside = args.validator.map(|line| Outside::new(&line, args.timeout, &world)).transpose()?;
    let paths = Paths { named: args.folders, valid: args.valid, invalid: args.invalid };
    let mut tested =
        examples::test(&world, &paths, &files, args.severity.min_severity, outside.as_ref(), console.run())?;
    tested.add_findings(lint::lint(&world, &options)?.findings);
    if let Some(percent) = args.min_coverage {
        tested.require_coverage(percent);
    }
    tested.warnings = console.warnings();
    Ok(tested)
}

fn verdict(tested: &Tested) -> Result<()> {
    let mut problems = tested.results.iter().flat_map(|outcome| outcome.problems.iter().map(move |own| (outcome, own)));
    if let Some((outcome, first)) = problems.find(|(_, problem)| problem.status() == examples::Status::Error) {
        let count = counted(tested.errors, "example");
        let cause = first.found.trim_start_matches("no verdict: ");
        let place = if cause.starts_with(&outcome.file) { String::new() } else { format!("{}: ", outcome.file) };
        return Err(Error::input(format!("{count} got no verdict; the first is {place}{cause}")));
    }
    if tested.failed > 0 {
        return Err(Error::check(format!("{} failed", counted(tested.failed, "example"))));
    }
    tested.flaws().or(tested.shortfall()).map_or(Ok(()), |reason| Err(Error::check(reason)))
}
