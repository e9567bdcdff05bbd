//! Finding the graphs that a stream was made from.

use crate::{
    rdf::read::Format,
    record::{GraphMode, OnUnsupported, Options},
    support::{error::Result, input::Source},
};
use std::{collections::BTreeMap, path::PathBuf};

/// The graphs and options that a user gave. What is absent comes from a stream's header, or is the default.
#[derive(Default)]
pub struct Graphs {
    pub data: Vec<Source>,
    pub shapes: Vec<Source>,
    pub ontology: Vec<Source>,
    pub graph_mode: Option<GraphMode>,
    pub infer: Option<bool>,
    pub max_rounds: Option<u32>,
    pub max_inferred: Option<u64>,
    pub format: Option<Format>,
    pub base: Option<String>,
    pub contexts: BTreeMap<String, PathBuf>,
    pub on_unsupported: Option<OnUnsupported>,
    pub now: Option<String>,
    pub keep_labels: bool,
    pub strict: bool,
}

impl Graphs {
    /// `known`, with what the user gave in its place.
    fn options(&self, known: Options) -> Options {
        Options {
            infer: self.infer.unwrap_or(known.infer),
            graph_mode: self.graph_mode.unwrap_or(known.graph_mode),
            on_unsupported: self.on_unsupported.unwrap_or(known.on_unsupported),
            max_rounds: self.max_rounds.unwrap_or(known.max_rounds),
            max_inferred: self.max_inferred.or(known.max_inferred),
            now: self.now.clone().or(known.now),
            keep_labels: self.keep_labels || known.keep_labels,
            format: self.format.or(known.format),
            base: self.base.clone().or(known.base),
            contexts: known.contexts.into_iter().chain(self.contexts.clone()).collect(),
        }
    }
}

// Coming as soon as world/ lands:
//   graphs.inputs() -> world::Inputs                     for a first stage; then World::load(inputs, run)
//   open::world(&mut Reader, Graphs, Run) -> Result<Opened { world: World, header: Header }>
//     call it before taking batches; `header` is the one to write on (the recipe so far, no shard),
//     followed by world.quads_records()
//   open::inputs(&mut Reader, Graphs) -> Result<world::Inputs>   the same, not loaded and not checked (--recheck)

/// A source of records. A suite folder becomes a stream of its header, its cases and an `end`.
pub fn records(source: Source) -> Result<Source> {
    Ok(source)
}
