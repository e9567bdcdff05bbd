//! Writing a suite.

use super::{
    graphs::{self, Original},
    layout::{Row, SuiteSummary, check_case_path, file},
    manifest, patch, replace, sparql,
};
use crate::{
    rdf::{Index, Terms, turtle},
    record::{self, Case, End, FORMAT, Header, Kind, Options, Stage},
    support::{
        error::{At, Error, Result},
        run::Run,
        staging::{Staging, check_settled},
        text::counted,
    },
    verify::Verdict,
    world::World,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    path::PathBuf,
    sync::{Mutex, OnceLock, PoisonError},
};

/// Where a suite goes, and what it holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Destination {
    /// It must be empty or absent, unless `force` is set and it holds a suite.
    pub folder: PathBuf,
    /// Whether to replace the suite in the folder.
    pub force: bool,
    /// Whether to leave out the broken graphs.
    pub no_graphs: bool,
}

impl Destination {
    /// A new suite, with its graphs, in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), force: false, no_graphs: false }
    }
}

/// A suite in the making. Threads may add cases in any order. Unless it is finished, it leaves nothing behind.
pub struct Writer {
    staging: Staging,
    force: bool,
    no_graphs: bool,
    /// The first case that has a graph writes it.
    original: OnceLock<Result<Original>>,
    listed: Mutex<Listed>,
}

#[derive(Default)]
struct Listed {
    rows: Vec<Row>,
    kinds: BTreeMap<Kind, u64>,
    without_update: BTreeMap<sparql::Obstacle, BTreeSet<String>>,
}

impl Writer {
    /// Call it before the long work: this is what refuses a folder.
    pub fn create(destination: &Destination) -> Result<Self> {
        let &Destination { ref folder, force, no_graphs } = destination;
        check_settled(folder)?;
        replace::check_free(folder, force).at(folder.display())?;
        Ok(Self {
            staging: Staging::new(folder)?,
            force,
            no_graphs,
            original: OnceLock::new(),
            listed: Mutex::default(),
        })
    }

    /// Writes the folder of a case that holds, and notes in the case whether it has a `repair.ru`.
    pub fn add(&self, world: &World, terms: &Terms, case: &mut Case, verdict: Verdict) -> Result<()> {
        check_case_path(&case.id)?;
        let repair = world.lines(terms, &verdict.delta).inverse();
        let update = sparql::repair(world, &repair.clone().inverse())?;
        case.sparql_repair = update.is_err().then_some(false);
        let obstacle = update.as_ref().err().copied();
        let path = |name: &str| format!("{}/{name}", case.id);
        self.staging.write(&path(file::CASE), |out| record::write(out, case))?;
        for (name, text) in [(file::PATCH, Some(patch::write(&repair))), (file::SPARQL, update.ok())] {
            if let Some(text) = text {
                self.staging.write(&path(name), |out| Ok(out.write_all(text.as_bytes())?))?;
            }
        }
        let report = world.report(terms, &verdict.failures).into_iter();
        self.staging.write(&path(file::REPORT), |out| Ok(turtle::write(out, terms, &world.prefixes, report)?))?;
        if !self.no_graphs {
            let original = self.original.get_or_init(|| Original::write(&self.staging, world));
            let graph = path(file::graph(world.reference.has_named_graphs()));
            original.as_ref().map_err(Error::clone)?.write_edited(&self.staging, &graph, terms, &verdict.delta)?;
        }
        let Listed { rows, kinds, without_update } = &mut *self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        rows.push(Row::of(case));
        obstacle
            .into_iter()
            .for_each(|obstacle| _ = without_update.entry(obstacle).or_default().insert(case.id.clone()));
        for operation in case.injections.iter().flat_map(|injection| &injection.operations) {
            *kinds.entry(operation.kind).or_default() += 1;
        }
        Ok(())
    }

    /// Writes the files that the cases share, and puts the suite in its place.
    pub fn finish(self, world: &World, header: &Header, end: &End, run: Run) -> Result<()> {
        let terms = &world.terms();
        match self.original.into_inner() {
            Some(written) => drop(written?),
            None => drop(graphs::write_reference(&self.staging, world)?),
        }
        let write_turtle = |name: &str, graph: &Index| {
            self.staging.write(name, |out| Ok(turtle::write(out, terms, &world.prefixes, graph.triples())?))
        };
        write_turtle(file::SHAPES, &world.shapes_graph)?;
        if !world.ontology.is_empty() {
            write_turtle(file::ONTOLOGY, &world.ontology)?;
        }
        let Listed { rows: mut cases, kinds: operation_kinds, without_update } =
            self.listed.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (obstacle, ids) in without_update {
            let (count, first) = (counted(ids.len(), "case"), ids.first().map_or("", String::as_str));
            run.warn(format!("{count}, such as {first}, got {} but no {}: {obstacle}", file::PATCH, file::SPARQL));
        }
        cases.sort_by(|a, b| a.place().cmp(&b.place()));
        // The same cases make the same suite, whether or not they came through these two.
        let changes_cases = |step: &&serde_json::Value| !Stage::Apply.wrote(step) && !Stage::Verify.wrote(step);
        let summary = SuiteSummary {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            world: world.digest.clone(),
            // These three told how to read the first files, and one of them holds paths.
            options: Options { format: None, base: None, contexts: BTreeMap::new(), ..world.options.clone() },
            skipped: header.skipped.clone(),
            prefixes: world.prefixes.clone(),
            recipe: header.recipe.iter().filter(changes_cases).cloned().collect(),
            baseline_failures: world.baseline().len(),
            operation_kinds,
            limits: end.limits.clone(),
            uncovered: end.uncovered.clone(),
            partial: end.partial,
            no_graphs: self.no_graphs,
            cases,
            extra: Default::default(),
        };
        self.staging.write(file::SUMMARY, |out| {
            serde_json::to_writer_pretty(&mut *out, &summary).map_err(io::Error::from)?;
            Ok(writeln!(out)?)
        })?;
        manifest::write(&self.staging, world, run)?;
        // The folder is looked at again, since the work may have taken hours.
        self.staging.commit(file::SUMMARY, |target| replace::replaced(target, self.force))
    }
}
