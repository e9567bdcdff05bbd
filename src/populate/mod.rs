//! Making up nodes that conform, so that every constraint has a focus to attack.
//!
//! The graph is made of specimens. Each is a graph from the finder that shows something that the shapes allow.

mod collection;
mod edges;
mod explore;
pub mod finding;
mod specimens;

pub use edges::{Edges, Topic, home};
pub use specimens::Maker;

use crate::{
    find::{Finder, Logic, Prover, Translation},
    rdf::{Id, Terms, Triple},
    support::{
        Map,
        error::{Error, Result},
        run::Run,
        text::counted,
    },
    world::{Inputs, World},
};
use collection::Collection;
use explore::Explorer;
use std::io::Write;

#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    /// The fewest focus nodes to make for each targeted shape.
    pub nodes: u64,
}

/// What was made up for a world. Its ids are those of the terms that [`make`] was given.
pub struct Population {
    /// Those of all specimens, sorted. With the data they have no failure beyond its baseline.
    pub triples: Vec<Triple>,
    /// Shapes that got no node. Each has had a warning.
    missed: usize,
}

/// Loads graphs that may have no data. Without any, it is no fault that a node which the shapes name is missing.
pub fn load(inputs: Inputs, run: Run) -> Result<World> {
    let has_data = !inputs.data.is_empty();
    let (strict, expects_failures) = (inputs.strict && has_data, inputs.expects_failures || !has_data);
    World::load(Inputs { strict, expects_failures, ..inputs }, run)
}

/// The world of the data and the made-up nodes: the one that a pipe from `populate` would load.
pub fn world(inputs: Inputs, seed: u64, is_exact: bool, run: Run) -> Result<World> {
    let before = load(inputs, run)?;
    let (terms, mut quads) = (before.terms(), Vec::new());
    let population = make(&before, &terms, &Options { seed, nodes: 0 }, run)?;
    if is_exact {
        population.require_all()?;
    }
    population.write(&before, &terms, &mut quads)?;
    before.with_data(quads, run)
}

/// Variants end up in names, so they are kept small.
pub fn first_variant(seed: u64) -> u64 {
    seed % 999_983 * 1_000
}

pub fn make(world: &World, terms: &Terms, options: &Options, run: Run) -> Result<Population> {
    let logic = Logic::new(terms);
    let translation = Translation::new(&logic, &world.model);
    let prover = Prover::new(&translation, &world.shapes_graph);
    let (finder, premises) = (Finder::new(&prover)?, prover.all_premises());
    if premises.theory.axioms().is_empty() {
        run.warn("no shape has both a target and a constraint, so there is nothing to make up");
    }
    let mut explorer = Explorer {
        world,
        finder: &finder,
        premises: &premises,
        first_variant: first_variant(options.seed),
        run,
        edges: Edges::new(&prover),
        collection: Collection::new(terms, &finder.ground),
        instances: Map::default(),
        findings: finding::of_shapes(world, &finder),
    };
    explorer.explore(options.nodes)?;

    let (merged, mut findings) = (explorer.collection.merge(world)?, explorer.findings);
    findings.extend(merged.lost.iter().map(|(shape, failure)| finding::of_company(world, *shape, failure.constraint)));
    findings.iter().for_each(|finding| run.warn(finding));
    Ok(Population { triples: merged.triples, missed: findings.len() })
}

impl Population {
    /// For `--exact`.
    pub fn require_all(&self) -> Result<()> {
        match self.missed {
            0 => Ok(()),
            missed => Err(Error::check(format!("{} got no node, which --exact refuses", counted(missed, "shape")))),
        }
    }

    /// Writes the data and the made-up nodes as sorted N-Quads.
    pub fn write(&self, world: &World, terms: &Terms, out: &mut dyn Write) -> Result<()> {
        let made = self.triples.iter().map(|triple| triple.in_graph(Id::NONE));
        let mut quads: Vec<_> = world.reference.quads().iter().copied().chain(made).collect();
        terms.sort_quads(&mut quads);
        Ok(terms.write_lines(out, quads)?)
    }
}
