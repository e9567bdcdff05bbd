//! Making examples, and keeping a folder of them up to date.
//!
//! An example tells the shapes from one small edit of them. What the examples in a folder show is worked out from
//! their triples, so a later run knows what is missing however the shapes were edited.

mod cases;
mod folder;
mod invalid;
mod names;
mod point;
mod shrink;
mod source;
mod stock;
mod text;
mod valid;

pub use stock::Made;

use super::manifest::Manifest;
use crate::{
    find::{Finder, Logic, Prover, Standings, Translation},
    populate::{self, Edges, finding},
    record::Case,
    support::{
        error::{Error, Result},
        run::Run,
    },
    world::World,
};
use folder::Folder;
use source::Source;
use std::path::Path;
use stock::Stock;
use text::Maker;

/// A folder that examples may be written to.
pub struct Destination {
    folder: Folder,
    /// Whether to rewrite or remove the examples that no longer hold.
    updates: bool,
}

impl Destination {
    pub fn open(folder: &Path, updates: bool) -> Result<Self> {
        Ok(Self { folder: Folder::open(folder)?, updates })
    }
}

/// Where examples come from.
pub enum Origin<'a> {
    /// The finder. For a constraint that it finds no graph for, it asks for cases of the world's data.
    Shapes { seed: u64, cases: &'a dyn Fn() -> Result<Vec<Case>> },
    /// Only these cases, with nothing made up.
    Cases(&'a [Case]),
}

/// Brings a folder up to date with a world's shapes.
pub fn make(world: &World, origin: Origin, to: Destination, run: Run) -> Result<Made> {
    let (maker, terms) = (Maker { world, updates: to.updates, run }, world.terms());
    let Manifest { entries, additions, .. } = to.folder.manifest(world, &terms, run)?;
    let (model, logic) = (world.schema.model(&terms, [])?, Logic::new(&terms));
    let translation = Translation::new(&logic, &model);
    let prover = Prover::new(&translation, &world.shapes_graph);
    let (standings, premises) = (Standings::new(&prover), prover.all_premises());
    let mut stock = Stock::new(&maker, &translation, Edges::new(&prover), to.folder);
    entries.into_iter().try_for_each(|(name, entry)| stock.review(name, entry, &standings))?;

    match origin {
        Origin::Cases(cases) => maker.add_cases(&mut stock, cases, &|_| true)?,
        Origin::Shapes { seed, cases } => {
            let (finder, variant) = (Finder::new(&prover)?, populate::first_variant(seed));
            finding::of_shapes(world, &finder).iter().for_each(|finding| run.warn(finding));
            let (premises, standings) = (&premises, &standings);
            let mut source = Source {
                maker: &maker,
                terms: &terms,
                finder: &finder,
                premises,
                standings,
                variant,
                stock: &mut stock,
            };
            let missed = source.add_invalid()?;
            source.add_valid()?;
            if !missed.is_empty() && !world.reference.quads().is_empty() {
                maker.add_cases(&mut stock, &cases()?, &|constraint| missed.contains(&constraint))?;
            }
        }
    }
    if stock.len() > 0 {
        return stock.write(additions);
    }
    if !premises.theory.axioms().is_empty() {
        return Err(Error::check("there is no example to write: no graph was found for any shape"));
    }
    let error = Error::check("there is no example to write: no shape has both a target and a constraint");
    let has_targets = world.shapes().shapes.iter().any(|shape| !shape.targets.is_empty());
    Err(if has_targets { error } else { error.hint("give the shapes targets") })
}
