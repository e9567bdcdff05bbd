//! The stage that validates each graph from scratch and holds it to its case.

mod intake;
mod judge;

pub use judge::into_suite;

use super::{apply, open, pass::write_preamble, recipe::Bounds};
use crate::{
    rdf::value::Literals,
    record::{self, Batch, Count, Header, Input, Options, Reader, Stage, counts},
    suite::{Destination, Suite, Writer},
    support::{
        Map,
        error::{Error, Result},
        input::Source,
        run::Run,
        text::counted,
    },
    verify::{Before, Recheck},
    world::{Inputs, World},
};
use intake::{Intake, Sorted};
use judge::{Graph, Judge, Verdicts};
use serde_json::{Value, json};
use std::{collections::BTreeMap, io::Write, sync::Arc};

/// What `verify` writes to stdout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emit {
    Cases,
    Graph,
}

pub struct Request {
    /// The records, and the graphs too unless those are `apart`.
    pub input: Input,
    /// N-Quads whose own records, if any, are passed over.
    pub apart: Option<Input>,
    /// Those of `input`'s sources that are suites: their files are checked.
    pub suites: Vec<Suite>,
    pub graphs: Inputs,
    pub literals: Literals,
    pub recheck: bool,
    pub emit: Option<Emit>,
    pub destination: Option<Destination>,
}

/// Checks every case, and returns how many there were.
pub fn verify(request: Request, run: Run, out: &mut dyn Write) -> Result<u64> {
    let Request { input, apart, suites, graphs, literals, recheck, emit, destination } = request;
    let graphs = Inputs { from_scratch: true, ..graphs };
    let writer = destination.as_ref().map(Writer::create).transpose()?;
    let mut reader = Reader::with_rdf(input);
    if apart.is_none() && reader.header()?.is_none() && graphs.data.is_empty() {
        let error = Error::input(
            "this stream has no header: RDF tools and `apply` with --bare, --case or --plain drop all records, and grep or jq may drop it",
        );
        return Err(
            error.hint("give the records with --cases FILE, or the header with --header FILE, or --data and --shapes")
        );
    }
    let (world, recheck) = match recheck {
        true => edited_world(&mut reader, graphs, run)?,
        false => (open::world(&mut reader, graphs, run)?.world, None),
    };
    let (world, step, emits_cases) = (&world, Stage::Verify.step(), emit == Some(Emit::Cases));
    if emits_cases && reader.header()?.is_none() {
        write_preamble(world, &Header { recipe: vec![step.clone()], ..world.header() }, out)?;
    }

    let (mut intake, mut recipes) = (Intake::new(), BTreeMap::new());
    let sort = |batch: Batch| Ok((Sorted::new(world, &batch, false)?, batch));
    run.ordered(&mut reader, sort, |(sorted, batch)| {
        recipes.extend(batch.headers().iter().map(|header| (json!(header.recipe).to_string(), header.recipe.clone())));
        if emits_cases {
            batch.pass_preamble(Some(&step), out)?;
        }
        intake.add(sorted)
    })?;
    // A suite that lacked a shard would look whole.
    let upstream = if writer.is_some() { reader.finish_set()? } else { reader.finish()? };
    let was_applied = |recipe: &Vec<Value>| recipe.last().is_some_and(|step| Stage::Apply.wrote(step));
    let expects_graphs = apart.is_some() || !intake.graphs.is_empty() || recipes.values().any(was_applied);
    if let Some(apart) = apart {
        intake.graphs.clear();
        run.ordered(Reader::with_rdf(apart), |batch| Sorted::new(world, &batch, true), |sorted| intake.add(sorted))?;
    }

    let is_plain = intake.adopt_plain();
    let Intake { mut shelf, cases, mut graphs } = intake;
    let rows: Map<_, _> =
        suites.iter().flat_map(|suite| suite.summary.cases.iter().map(move |row| (&row.path, (suite, row)))).collect();
    let turns = cases.iter().map(|(id, record)| {
        let graph = match (graphs.remove(&Some(id.clone())), rows.get(id)) {
            (Some(extents), _) => Graph::Packed(Some(shelf.get(&extents)?)),
            (None, Some(&(suite, row))) => Graph::InSuite(suite, row),
            (None, None) if expects_graphs => Graph::Packed(None),
            (None, None) => Graph::Rebuilt,
        };
        Ok((shelf.get(record)?, graph))
    });
    let judge = Judge { world, literals, recheck: recheck.as_ref(), writer: writer.as_ref() };
    let work = |(record, graph): (String, Graph)| {
        let case: record::Case = serde_json::from_str(&record).map_err(std::io::Error::from)?;
        judge.judge(case, graph)
    };
    let mut verdicts = Verdicts::default();
    judge::within_memory(run, world).ordered(turns, work, |case| {
        verdicts.note(&case, cases.len(), run);
        match emit {
            Some(Emit::Cases) => record::write(out, &case),
            Some(Emit::Graph) if case.problems.is_empty() => {
                let terms = &world.terms();
                let delta = world.delta(terms, &case.delta.delete, &case.delta.add)?;
                apply::write_graph(world, terms, &delta, (!is_plain).then_some(&case.id), out)
            }
            _ => Ok(()),
        }
    })?;
    verdicts.faults.extend(recheck.iter().flat_map(|recheck| recheck.problems(world)));
    let baseline = world.baseline().len();
    for suite in suites.iter().filter(|suite| recheck.is_none() && suite.summary.baseline_failures != baseline) {
        let (folder, claimed) = (suite.folder.display(), suite.summary.baseline_failures);
        verdicts.faults.push(format!("{folder}: its baseline_failures is {baseline}, not {claimed}"));
    }
    for suite in &suites {
        if let unlisted @ [first, ..] = &suite.unlisted()?[..] {
            let (folder, count) = (suite.folder.display(), counted(unlisted.len(), "folder"));
            verdicts
                .faults
                .push(format!("{folder}: its suite.json leaves out {count} with a case's files, such as {first}"));
        }
    }
    verdicts.faults.extend(unpaired(graphs.into_keys().collect()));
    let count = verdicts.close(if recheck.is_some() { "no longer caught" } else { judge::FAILED })?;

    out.flush()?;
    if let Some(writer) = writer {
        if count == 0 {
            return Err(Error::check("the stream holds no case, so there is no suite to write"));
        }
        let (recipe, mut end) = (joined(recipes), upstream.end());
        // The suite is the one that `generate` writes.
        if end.uncovered.is_none() && Bounds::of(&recipe).is_some_and(|bounds| bounds.is_narrow()) {
            end.limits.clear();
        }
        writer.finish(world, &Header { recipe, ..world.header() }, &end, run)?;
    }
    if emits_cases {
        upstream.pass_ends(Stage::Verify, counts([(Count::Cases, count)]), out)?;
    }
    Ok(count)
}

/// Words for the graphs that no case claimed.
fn unpaired(owners: Vec<intake::Owner>) -> Vec<String> {
    let ids: Vec<&str> = owners.iter().flatten().map(String::as_str).collect();
    let plain = owners
        .contains(&None)
        .then(|| "some quads are in no case's graph, which only a stream of one case allows".into());
    plain
        .into_iter()
        .chain((!ids.is_empty()).then(|| format!("no record came for the graph of {}", ids.join(", "))))
        .collect()
}

/// The recipe of streams that were joined: that of the first in the order of text, and what the others add to it.
fn joined(recipes: BTreeMap<String, Vec<Value>>) -> Vec<Value> {
    recipes.into_values().fold(Vec::new(), |mut steps, mut recipe| {
        recipe.retain(|step| !steps.contains(step));
        steps.append(&mut recipe);
        steps
    })
}

/// The stream's world with other shapes, and what is new in its baseline.
fn edited_world(reader: &mut Reader, graphs: Inputs, run: Run) -> Result<(World, Option<Recheck>)> {
    let files =
        |sources: &[Source]| sources.iter().filter_map(|source| Some(Source::File(source.path()?.into()))).collect();
    let contexts = graphs.options.contexts.clone();
    let old = Inputs {
        data: files(&graphs.data),
        ontology: files(&graphs.ontology),
        options: Options { contexts: contexts.clone(), ..Options::default() },
        from_scratch: true,
        overrides: Some(Arc::new(move |options| options.contexts.extend(contexts.clone()))),
        ..Inputs::default()
    };
    let before = open::world(reader, old, run.quietly());
    let before = before.map(|opened| Before::new(&opened.world));
    let world =
        World::load(Inputs { expects_failures: true, skipped_before: None, ..open::inputs(reader, graphs)? }, run)?;
    let before = before.unwrap_or_else(|error| {
        if !world.baseline().is_empty() {
            run.warn(format!(
                "the old shapes are not at hand, so each failure of the reference counts as new: {error}"
            ));
        }
        Before::default()
    });
    let recheck = Recheck::new(&world, before);
    Ok((world, Some(recheck)))
}
