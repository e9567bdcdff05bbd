//! The loaded graphs, with their digest and baseline.

mod complaint;
mod describe;
mod files;
mod graphs;
mod imports;
mod load;
mod names;
mod needs;
mod records;
mod reload;
mod report;
mod spelling;
mod warnings;

pub use load::Inputs;
pub use names::Name;

use crate::{
    engine::{Change, Failure, Judged, Model},
    rdf::{Delta, Dictionary, Index, Prefixes, Quad, Reference, Terms},
    record::{Key, Options, Role},
    shapes::{ConstraintId, Shapes},
    support::{Map, error::Result},
};
use std::{collections::BTreeMap, sync::Arc};

pub struct World {
    /// Of the graphs, and of the options that change validation.
    pub digest: String,
    pub options: Options,
    pub prefixes: Prefixes,
    pub reference: Reference,
    pub shapes_graph: Arc<Index>,
    pub ontology: Arc<Index>,
    pub model: Model,
    dictionary: Dictionary,
    /// As typed. A graph that is not listed has no path to give, and travels in the stream.
    paths: BTreeMap<Role, Vec<String>>,
    constraints: Map<Key, ConstraintId>,
    labels: describe::Labels,
}

impl World {
    /// A scope for the terms that one piece of work makes.
    pub fn terms(&self) -> Terms<'_> {
        Terms::new(&self.dictionary)
    }

    pub fn shapes(&self) -> &Shapes {
        &self.model.program.shapes
    }

    pub fn baseline(&self) -> &[Failure] {
        &self.model.baseline
    }

    pub fn constraint(&self, key: Key) -> Option<ConstraintId> {
        self.constraints.get(&key).copied()
    }

    pub fn key(&self, constraint: ConstraintId) -> Key {
        Key(self.shapes()[constraint].key)
    }

    /// The failures beyond the baseline after a sorted delta, found incrementally.
    pub fn check(&self, terms: &Terms, delta: &Delta<Quad>) -> Result<Vec<Failure>> {
        self.model.check(terms, &self.reference.effect(delta))
    }

    /// As [`Self::check`], with the failures of the baseline that the delta resolves.
    pub fn change(&self, terms: &Terms, delta: &Delta<Quad>) -> Result<Change> {
        self.model.change(terms, &self.reference.effect(delta))
    }

    /// A graph with its rules run, and its failures beyond the baseline, all from scratch. Joined, `pieces` are
    /// its sorted quads.
    pub fn judge(&self, terms: &Terms, pieces: &[&[Quad]]) -> Result<Judged> {
        self.model.validate(terms, Reference::triples(pieces.iter().copied().flatten()))
    }
}
