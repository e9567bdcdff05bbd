//! Finding the graphs that a stream was made from.

use crate::{
    record::{Header, Reader, Role},
    suite::Suite,
    support::{
        error::{Error, Result},
        input::Source,
        run::{Observer, Run},
    },
    world::{Inputs, World},
};

/// The world of a stream.
pub struct Opened {
    pub world: World,
    /// The header to write on: where the graphs are now, the recipe so far, and no shard.
    /// `world.quads_records()` go with it.
    pub header: Header,
}

/// Loads the graphs that a stream was made from. Call it before taking any batch.
pub fn world(reader: &mut Reader, graphs: Inputs, run: Run) -> Result<Opened> {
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
pub fn inputs(reader: &mut Reader, mut graphs: Inputs) -> Result<Inputs> {
    let Some(header) = reader.header()?.cloned() else {
        if graphs.data.is_empty() {
            let error = Error::input("this stream has no header to say where its graphs are; grep and jq may drop it");
            return Err(error.hint("give --data and --shapes, or --header FILE to take it from another stream"));
        }
        return Ok(graphs);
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
    let mut options = header.options;
    graphs.overrides.iter().for_each(|overrides| overrides(&mut options));
    Ok(Inputs {
        options,
        embedded: reader.embedded(&wanted)?,
        prefixes: header.prefixes,
        skipped_before: Some(header.skipped),
        ..graphs
    })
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
