//! From suites to tasks for a model.

use crate::{
    record::Clue,
    suite::{Benchmark, Entry, sparql},
    support::{
        error::{At, Result},
        run::Run,
    },
    task::{GraphContext, Prompt, PromptOptions, ShapesContext, Task, Triples},
    world::World,
};
use serde::Serialize;
use std::{collections::BTreeSet, io::Write};

/// Which fields a task has.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Without the answer, or a hint at it.
    pub is_blind: bool,
    pub as_messages: bool,
}

/// Every line has the same fields, of the same types, so that a table can hold them.
#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    uid: &'a str,
    #[serde(flatten)]
    body: Body<'a>,
    metadata: Metadata<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Parts {
        input: &'a str,
        graph: &'a str,
        shapes: &'a str,
        report: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reply: Option<&'a str>,
    },
    Chat {
        messages: Vec<Message<'a>>,
    },
}

#[derive(Serialize)]
struct Message<'a> {
    role: &'static str,
    content: &'a str,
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
    components: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct Written {
    pub tasks: u64,
    pub cut: u64,
    /// The cases that cannot do without a hidden triple.
    pub left_out: u64,
    /// The cases that must restore an avoided triple, which some task shows all the same.
    pub given_away: usize,
}

/// Adds the triples that the cases must restore.
pub fn add_answers(triples: &mut Triples, benchmark: &Benchmark) {
    benchmark.entries.iter().flat_map(|entry| &entry.case.repair.add).for_each(|edit| triples.add(edit));
}

pub fn prompt(
    benchmark: &Benchmark,
    options: &PromptOptions,
    layout: Layout,
    run: Run,
    out: &mut dyn Write,
) -> Result<Written> {
    let (entries, mut written, mut leaked) = (&benchmark.entries, Written::default(), Triples::default());
    let work = |entry: &Entry| task(benchmark.world(entry), entry, options, layout).at(entry.folder.display());
    run.ordered(entries.iter().map(Ok), work, |task| {
        match task {
            Some((line, prompt)) => {
                written.tasks += 1;
                written.cut += u64::from(!prompt.cut.is_empty());
                leaked.add_common(&prompt.shown, &options.avoided);
                writeln!(out, "{line}")?;
            }
            None => written.left_out += 1,
        }
        run.observer.progress(written.tasks + written.left_out, Some(entries.len() as u64), "tasks");
        Ok(())
    })?;
    written.given_away =
        entries.iter().filter(|entry| entry.case.repair.add.iter().any(|lost| leaked.has(lost))).count();
    Ok(written)
}

/// A line of JSON, and the prompt in it.
fn task(world: &World, entry: &Entry, options: &PromptOptions, layout: Layout) -> Result<Option<(String, Prompt)>> {
    let (Entry { id, uid, suite, case, .. }, tells) = (entry, !layout.is_blind);
    if tells && case.repair.add.iter().any(|edit| options.hidden.has(edit)) {
        return Ok(None);
    }
    let task = Task::for_prompt(world, case)?;
    let Some(prompt) = task.prompt(options)? else { return Ok(None) };
    let Prompt { input, graph, shapes, report, cut, .. } = &prompt;
    let reply = tells.then(|| task.reply(&sparql::by_labels(&case.repair), &prompt));
    let body = if layout.as_messages {
        let mut messages = vec![Message { role: "user", content: input }];
        messages.extend(reply.as_deref().map(|content| Message { role: "assistant", content }));
        Body::Chat { messages }
    } else {
        let target = tells.then(|| target(world, entry, options)).transpose()?;
        Body::Parts { input, graph, shapes, report, target, reply: reply.as_deref() }
    };
    let hints = tells.then(|| Hints { k: case.k, clue: case.clue, components: case.components() });
    let (graph_context, shapes_context) = (options.graph, options.shapes);
    let metadata = Metadata { world: &world.digest, suite, uid, graph_context, shapes_context, cut, hints };
    let line = serde_json::to_string(&Line { id, uid, body, metadata }).map_err(std::io::Error::from)?;
    Ok(Some((line, prompt)))
}

fn target(world: &World, entry: &Entry, options: &PromptOptions) -> Result<String> {
    // The patterns that find blank nodes may spell out a hidden triple.
    let portable = options.hidden.is_empty().then(|| sparql::repair(world, &entry.case.delta)).transpose()?;
    Ok(portable.and_then(Result::ok).unwrap_or_else(|| sparql::by_labels(&entry.case.repair)))
}
