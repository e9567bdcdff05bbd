//! `misshape validate`

use super::{Console, flags::SeverityFlag, inputs::Rdf, io};
use crate::{
    rdf::Id,
    shapes::ConstraintId,
    support::{
        error::{Error, Result},
        text::counted,
    },
    view,
    world::{self, World},
};

/// Validate a graph, and write the W3C report as N-Quads
///
/// Rules run first, unless --no-infer is given. The status is 1 if there is a result of any severity but
/// sh:Debug and sh:Trace. Results below --min-severity stay in the report, and do not change the status.
#[derive(clap::Args)]
pub struct Args {
    /// Write a report for a person: grouped by constraint, with prefixed names
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    severity: SeverityFlag,
    #[command(flatten)]
    inputs: Rdf,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let inputs = world::Inputs {
        expects_failures: true,
        from_scratch: true,
        keeps_advice: true,
        ..args.inputs.with_shapes()?.at_present()
    };
    let world = World::load(inputs, console.run())?;
    io::stdout_to_the_end(|out| {
        if args.text {
            return view::validation(&world, io::style(), out);
        }
        let terms = world.terms();
        let report = world.report(&terms, world.baseline());
        Ok(terms.write_lines(out, report.iter().map(|triple| triple.in_graph(Id::NONE)))?)
    })?;
    let (shapes, terms, least) = (world.shapes(), &world.terms(), args.severity.min_severity);
    let counts =
        |constraint: ConstraintId| shapes.severity(constraint, terms) >= least && !shapes[constraint].is_advice;
    match world.baseline().iter().filter(|failure| counts(failure.constraint)).count() {
        0 => Ok(()),
        count => Err(Error::check(format!("the data does not conform: {}", counted(count, "failure")))),
    }
}
