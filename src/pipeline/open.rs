//! Finding the graphs that a stream was made from.

use crate::{
    rdf::read::Format,
    record::{GraphMode, Header, OnUnsupported, Options, Reader, Role},
    suite::Suite,
    support::{
        error::{Error, Result},
        input::Source,
        run::{Observer, Run},
    },
    world::{Inputs, World},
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
    /// For a stage that has no header to go by.
    pub fn inputs(self) -> Inputs {
        let options = self.options(Options::default());
        let Self { data, shapes, ontology, strict, .. } = self;
        Inputs { data, shapes, ontology, options, strict, ..Inputs::default() }
    }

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

/// The world of a stream.
pub struct Opened {
    pub world: World,
    /// The header to write on: where the graphs are now, the recipe so far, and no shard.
    /// `world.quads_records()` go with it.
    pub header: Header,
}

/// Loads the graphs that a stream was made from. Call it before taking any batch.
pub fn world(reader: &mut Reader, graphs: Graphs, run: Run) -> Result<Opened> {
    let inputs = inputs(reader, graphs)?;
    let upstream = reader.header()?.cloned();
    let quiet = Unwarned(run.observer);
    let world = World::load(inputs, if upstream.is_some() { Run { observer: &quiet, ..run } } else { run })?;
    reader.require_world(&world.digest)?;
    let header = match upstream {
        Some(Header { prefixes, recipe, extra, .. }) => Header { prefixes, recipe, extra, ..world.header() },
        None => world.header(),
    };
    Ok(Opened { world, header })
}

/// What [`world`] would load, with no check that it is the stream's world.
pub fn inputs(reader: &mut Reader, mut graphs: Graphs) -> Result<Inputs> {
    let Some(header) = reader.header()?.cloned() else {
        if graphs.data.is_empty() {
            let error = Error::input("this stream has no header to say where its graphs are; grep and jq may drop it");
            return Err(error.hint("give --data and --shapes, or --header FILE to take it from another stream"));
        }
        return Ok(graphs.inputs());
    };
    let mut wanted = header.embedded;
    for (role, flag, given, paths) in [
        (Role::Data, "--data", &mut graphs.data, header.data),
        (Role::Shapes, "--shapes", &mut graphs.shapes, header.shapes),
        (Role::Ontology, "--ontology", &mut graphs.ontology, header.ontology),
    ] {
        if given.is_empty() {
            *given = paths.into_iter().map(|path| named_by_header(path, flag)).collect::<Result<_>>()?;
        } else {
            wanted.remove(&role);
        }
    }
    let options = graphs.options(header.options);
    Ok(Inputs { options, embedded: reader.embedded(&wanted)?, prefixes: header.prefixes, ..graphs.inputs() })
}

fn named_by_header(path: String, flag: &str) -> Result<Source> {
    match std::fs::metadata(&path) {
        Ok(_) => Ok(Source::File(path.into())),
        Err(error) => Err(Error::from(error)
            .at(format_args!("{path}, which the stream's header names"))
            .hint(format_args!("run this where the first stage ran, or say where the file is now with {flag}"))),
    }
}

/// The first stage has already given the warnings about the graphs.
struct Unwarned<'a>(&'a dyn Observer);

impl Observer for Unwarned<'_> {
    fn warn(&self, _: &str) {}

    fn progress(&self, done: u64, total: Option<u64>, unit: &'static str) {
        self.0.progress(done, total, unit);
    }
}

/// A source of records. A suite folder becomes a stream of its header, its cases and an `end`.
pub fn records(source: Source) -> Result<Source> {
    Ok(match source.path().filter(|path| path.is_dir()) {
        Some(folder) => Suite::open(folder)?.records(),
        None => source,
    })
}
