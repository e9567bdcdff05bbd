//! `misshape verify`

use super::{Console, choices::one_of, inputs::GraphFlags, io, out::Out, records::Records};
use crate::{
    pipeline::{
        open,
        verify::{Emit, Request, verify},
    },
    rdf::value::Literals,
    record::Input,
    suite::Suite,
    support::{error::Result, text::counted},
};
use std::path::PathBuf;

/// Validate each broken graph from scratch, and hold it to its case
///
/// Reads N-Quads from `apply`, case records, or a suite, whose own files are then what is checked. A graph must have
/// just the failures that its case lists, each injection must have one, and the repair must give back the reference.
/// If a case is false, the difference is shown, no suite is written, and the status is 1.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    out: Out,
    /// What to write to stdout [default: cases, or nothing with --out]
    #[arg(long, value_name = "WHAT", value_parser = one_of::<Emit>())]
    emit: Option<Emit>,
    /// Take the records from this file or suite, where another tool dropped the comments
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// How the literals of a graph compare with those of its case
    #[arg(long, value_name = "HOW", default_value = "exact", value_parser = one_of::<Literals>())]
    literals: Literals,
    /// Test the edited --shapes: the reference must have no new failure, and each case's targets must still fail
    #[arg(long, requires = "shapes", conflicts_with = "out")]
    recheck: bool,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    inputs: GraphFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let folders = args.records.files.iter().filter(|path| path.is_dir());
    let suites = folders.map(|folder| Suite::open(folder)).collect::<Result<_>>()?;
    let mut input = args.records.open("N-Quads from `misshape apply`, or cases")?;
    let cases = args.cases.map(|path| open::records(io::source(path)?)).transpose()?;
    let apart =
        cases.map(|cases| Input { sources: std::mem::replace(&mut input.sources, vec![cases]), ..Input::default() });
    let (destination, graphs) = (args.out.destination(&args.inputs.paths())?, args.inputs.graphs()?);
    let place = destination.as_ref().map(|destination| format!(", and written to {}", destination.folder.display()));
    let emit = args.emit.or(destination.is_none().then_some(Emit::Cases));
    let request =
        Request { input, apart, suites, graphs, literals: args.literals, recheck: args.recheck, emit, destination };
    let count = io::stdout_to_the_end(|out| verify(request, console.run(), out))?;
    let outcome = if args.recheck { "still caught" } else { "verified" };
    console.note(format!("{} {outcome}{}", counted(count, "case"), place.unwrap_or_default()));
    Ok(())
}
