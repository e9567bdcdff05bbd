//! From a suite to tasks for a model.

use crate::{
    record::{Clue, Needs},
    suite::{Benchmark, Entry, sparql},
    support::{
        error::{At, Error, Result},
        run::Run,
    },
    task::{GraphContext, Hidden, Prompt, PromptOptions, ShapesContext, Task},
    world::World,
};
use serde::Serialize;
use std::{collections::BTreeSet, io::Write, path::PathBuf};

/// Every line has the same fields, of the same types, so that a table can hold them.
#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    uid: &'a str,
    input: &'a str,
    graph: &'a str,
    shapes: &'a str,
    report: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    metadata: Metadata<'a>,
}

#[derive(Serialize)]
struct Metadata<'a> {
    world: &'a str,
    suite: &'a str,
    /// Harnesses pass the metadata on, and with this `score` can tell an answer to another suite.
    uid: &'a str,
    graph_context: GraphContext,
    shapes_context: ShapesContext,
    cut: &'a str,
    #[serde(flatten)]
    hints: Option<Hints<'a>>,
}

#[derive(Serialize)]
struct Hints<'a> {
    k: u32,
    clue: Option<Clue>,
    needs: Needs,
    components: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct Written {
    pub tasks: u64,
    pub cut: u64,
    /// The cases that cannot do without a hidden triple.
    pub left_out: u64,
}

/// The triples that the cases of some suites must restore.
pub fn hidden(folders: &[PathBuf], run: Run) -> Result<Hidden> {
    let mut hidden = Hidden::default();
    for folder in folders {
        let Benchmark { entries, .. } = Benchmark::load(folder, run)?;
        entries.iter().flat_map(|entry| &entry.case.repair.add).for_each(|edit| hidden.add(edit));
    }
    Ok(hidden)
}

pub fn prompt(
    benchmark: &Benchmark,
    options: &PromptOptions,
    is_blind: bool,
    run: Run,
    out: &mut dyn Write,
) -> Result<Written> {
    let (cases, mut written) = (&benchmark.entries, Written::default());
    let work = |entry: &Entry| line(benchmark.world(entry), entry, options, is_blind).at(entry.folder.display());
    run.ordered(cases.iter().map(Ok), work, |line| {
        match line {
            Some((line, is_cut)) => {
                (written.tasks, written.cut) = (written.tasks + 1, written.cut + u64::from(is_cut));
                writeln!(out, "{line}")?;
            }
            None => written.left_out += 1,
        }
        run.observer.progress(written.tasks + written.left_out, Some(cases.len() as u64), "tasks");
        Ok(())
    })?;
    Ok(written)
}

/// With whether anything was cut.
fn line(world: &World, entry: &Entry, options: &PromptOptions, is_blind: bool) -> Result<Option<(String, bool)>> {
    let Entry { id, uid, suite, case, .. } = entry;
    if !is_blind && case.repair.add.iter().any(|edit| options.hidden.has(edit)) {
        return Ok(None);
    }
    let Some(Prompt { input, graph, shapes, report, cut }) = &Task::for_prompt(world, case)?.prompt(options)? else {
        return Ok(None);
    };
    // The patterns that find blank nodes may spell out a hidden triple.
    let target = || {
        let portable = options.hidden.is_empty().then(|| sparql::repair(world, &case.delta)).transpose()?;
        Ok::<_, Error>(portable.and_then(Result::ok).unwrap_or_else(|| sparql::by_labels(&case.repair)))
    };
    let hints =
        (!is_blind).then(|| Hints { k: case.k, clue: case.clue, needs: case.needs, components: case.components() });
    let metadata = Metadata {
        world: &world.digest,
        suite,
        uid,
        graph_context: options.graph,
        shapes_context: options.shapes,
        cut,
        hints,
    };
    let line = Line { id, uid, input, graph, shapes, report, target: (!is_blind).then(target).transpose()?, metadata };
    Ok(Some((serde_json::to_string(&line).map_err(std::io::Error::from)?, !cut.is_empty())))
}
