//! `misshape generate`

use super::{
    Console, draw,
    flags::{CaseFlags, FilterFlags, LimitFlags, TableFlags},
    inputs::Rdf,
    out::Out,
};
use crate::{
    pipeline::generate::{GenerateOptions, Generator},
    populate,
    select::WeightTables,
    support::error::{Error, Result},
    world::World,
};

/// Make a verified suite of broken graphs
///
/// Runs expand, filter, weight, draw, apply and verify in one process, and writes the suite that they would. It probes
/// where --max-side-effects needs that. It never holds the universe, so --balance, --like and --mix find it twice.
#[derive(clap::Args)]
#[command(mut_arg("out", |out| out.required(true)))]
pub struct Args {
    #[command(flatten)]
    out: Out,
    /// First make up nodes that conform, as `populate` does with the same --seed; the data is then optional
    #[arg(long)]
    populate: bool,
    /// Make a benchmark that rewards repairing: each case can be solved from its prompt, and few by deleting
    #[arg(long)]
    fair: bool,
    /// Make a benchmark beyond simple repairers: systematic, distant, ambiguous and crossed errors that mend cannot undo
    #[arg(long)]
    hard: bool,
    #[command(flatten)]
    inputs: Rdf,
    #[command(flatten)]
    draw: CaseFlags,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    weights: TableFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let Args { out, populate, fair, hard, inputs, draw, filter, weights, limits } = args;
    let destination = out.destination(&inputs.paths())?.ok_or_else(|| Error::input("generate needs --out DIR"))?;
    let options = GenerateOptions {
        limits: limits.into(),
        filter: filter.into(),
        weights: WeightTables::from(weights).into(),
        draw: draw.into(),
        fair,
        hard,
    };
    let generator = Generator::new(&options, &destination)?;
    let world = match populate {
        true => populate::world(inputs.with_optional_data()?, options.draw.seed, options.draw.exact, console.run())?,
        false => World::load(inputs.with_shapes()?, console.run())?,
    };
    let end = generator.run(&world, console.run())?;
    console.note(format!("{}; verified, and written to {}", draw::summary(&end), destination.folder.display()));
    Ok(())
}
