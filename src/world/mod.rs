//! The compiled shapes, and a data graph under them with its digest and baseline.

mod bases;
mod complaint;
mod describe;
mod files;
mod graphs;
mod imports;
mod load;
mod names;
mod records;
mod reload;
mod report;
mod schema;
mod spelling;
mod warnings;

pub use files::files_of;
pub use load::Inputs;
pub use names::Name;
pub use schema::Schema;

use crate::{
    engine::{Change, Edited, Failure, Judged, Model},
    rdf::{Delta, Dictionary, Id, Quad, Reference, Terms},
    record::Role,
    support::{Set, error::Result},
};
use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{Arc, Mutex, PoisonError},
};

/// A data graph under a [`Schema`], whose fields and methods it shares.
pub struct World {
    pub schema: Arc<Schema>,
    /// Of the graphs, and of the options that change validation. Only a world that was loaded has one.
    pub digest: String,
    pub reference: Reference,
    pub model: Model,
    /// The schema's terms and those of the data, where the schema was not loaded with this data.
    extended: Option<Dictionary>,
    /// As typed. A graph that is not listed has no path to give, and travels in the stream.
    paths: BTreeMap<Role, Vec<String>>,
    bare: Mutex<Option<Arc<Schema>>>,
}

impl Deref for World {
    type Target = Schema;

    fn deref(&self) -> &Schema {
        &self.schema
    }
}

impl World {
    /// Another graph under compiled shapes. `terms` only spells `quads`, and may be of any dictionary. Blank nodes
    /// keep their labels. Only a world that `is_incremental` can be edited.
    pub fn new(schema: &Arc<Schema>, terms: &Terms, quads: &[Quad], is_incremental: bool) -> Result<Self> {
        let used: Set<Id> = quads.iter().flat_map(|quad| quad.ids()).filter_map(Id::some).collect();
        let mut dictionary = schema.dictionary.extended(used.into_iter().map(|id| terms.text(id)).collect());
        let (quads, model) = dictionary.growing(|own| {
            let mut quads: Vec<Quad> = quads.iter().map(|quad| quad.map(|id| own.intern(terms.text(id)))).collect();
            quads.sort_unstable();
            quads.dedup();
            let store = schema.store(Reference::triples(&quads));
            Ok((quads, Model::new(schema.program.clone(), store, own, is_incremental)?))
        })?;
        Ok(Self {
            schema: schema.clone(),
            digest: String::new(),
            reference: Reference::new(quads),
            model,
            extended: Some(dictionary),
            paths: BTreeMap::new(),
            bare: Mutex::default(),
        })
    }

    /// For a world that has just been loaded.
    pub fn schema_mut(&mut self) -> &mut Schema {
        Arc::get_mut(&mut self.schema).expect("nothing shares the schema yet")
    }

    /// Its schema, knowing no term that only the data has. It is made when first asked for.
    pub fn bare_schema(&self) -> Result<Arc<Schema>> {
        let mut bare = self.bare.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(schema) = &*bare {
            return Ok(schema.clone());
        }
        let schema = Schema::without_data(&[&self.schema])?.remove(0);
        Ok(bare.insert(Arc::new(schema)).clone())
    }

    /// A scope for the terms that one piece of work makes.
    pub fn terms(&self) -> Terms<'_> {
        Terms::new(self.extended.as_ref().unwrap_or(&self.schema.dictionary))
    }

    pub fn baseline(&self) -> &[Failure] {
        &self.model.baseline
    }

    /// The reference after a sorted delta.
    pub fn edited<'a>(&'a self, terms: &'a Terms, delta: &Delta<Quad>) -> Result<Edited<'a>> {
        self.model.edited(terms, &self.reference.effect(delta))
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
