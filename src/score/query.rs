//! A model's query on a broken graph, and its results as text.
//!
//! The graph is read as an overlay on the reference. Nothing of that shows: the overlay hides what was lost, and
//! results come in the order of their text.

use super::{ScoreOptions, answer, answer::Answer, fences};
use crate::{
    query::question::{Question, Results},
    rdf::{
        Delta, Id, Pattern, Triple, View,
        turtle::{self, Blanks},
    },
    record::Case,
    support::{
        Set,
        error::Result,
        limits,
        text::{counted, shortened},
    },
    world::World,
};

/// Of the results in one reply.
const CHARACTERS: usize = 8_000;

/// `updates` are made first.
pub fn reply(world: &World, case: &Case, updates: &Answer, query: &str, options: &ScoreOptions) -> Result<String> {
    let terms = &world.terms();
    let parse = |text: &str| Question::parse(text, &world.prefixes, &|label| answer::is_label(world, terms, label));
    let question = parse(query).or_else(|error| fences::last_code_block(query).map_or(Err(error), parse))?;
    let reference = world.reference.quads();
    let broken = world.delta(terms, &case.delta.delete, &case.delta.add)?.applied_to(reference);
    let quads = updates.apply(world, terms, &broken, options)?.quads;
    let edited = world.edited(terms, &Delta::between(reference, &quads))?;
    let view = edited.view();
    let size = (broken.len() + view.store.background.len()) as u64;
    let steps = limits::ANSWER_STEPS + limits::ANSWER_STEPS_PER_QUAD * size;
    let writer = Writer { world, view };
    Ok(match question.ask(view, &quads, answer::now(world, terms), steps)? {
        Results::Truth(truth) => format!("{truth}\n"),
        Results::Rows { variables, rows } => writer.table(&variables, &rows),
        Results::Triples(triples) => writer.graph(triples),
        Results::Nodes(nodes) => writer.graph(writer.description(nodes)),
    })
}

struct Writer<'a> {
    world: &'a World,
    view: View<'a>,
}

impl Writer<'_> {
    /// Tabs stand between the columns.
    fn table(&self, variables: &[String], rows: &[Vec<Id>]) -> String {
        let head: Vec<String> = variables.iter().map(|name| format!("?{name}")).collect();
        let cell = |term: &Id| term.some().map(|term| self.world.term_name(self.view.terms, term)).unwrap_or_default();
        let line = |row: &Vec<Id>| row.iter().map(cell).collect::<Vec<_>>().join("\t") + "\n";
        within_limit(rows.len(), "row", |count| {
            head.join("\t") + "\n" + &rows[..count].iter().map(line).collect::<String>()
        })
    }

    /// What is said of some nodes and of the blank nodes that they lead to, and then the links to them.
    fn description(&self, mut nodes: Vec<Id>) -> Vec<Triple> {
        let (terms, mut seen) = (self.view.terms, Set::default());
        let sorted = |pattern: Pattern| {
            let mut triples = self.view.triples(pattern);
            triples.sort_by(|a, b| terms.order_all(&a.ids(), &b.ids()));
            triples
        };
        nodes.retain(|&node| !terms.is_literal(node) && seen.insert(node));
        let mut triples: Vec<Triple> = nodes.iter().flat_map(|&node| sorted(Pattern::subject(node))).collect();
        let mut next = 0;
        while let Some(&Triple { o, .. }) = triples.get(next) {
            if terms.is_blank(o) && seen.insert(o) {
                triples.extend(sorted(Pattern::subject(o)));
            }
            next += 1;
        }
        triples.extend(nodes.iter().flat_map(|&node| sorted(Pattern::object(node))));
        triples
    }

    /// Turtle without its prefixes. The triples that an update cannot delete stand apart, and are the first to be cut.
    fn graph(&self, mut triples: Vec<Triple>) -> String {
        let (view, mut seen) = (self.view, Set::default());
        let heading = |triple: &Triple| match view.stamp(*triple) {
            _ if view.store.background.contains(*triple) => (2, "# Background, which you cannot edit:\n"),
            Some(1..) => (1, "# Inferred by rules, so an update neither sees nor deletes these:\n"),
            _ => (0, ""),
        };
        triples.retain(|&triple| seen.insert(triple));
        triples.sort_by_cached_key(heading);
        within_limit(triples.len(), "triple", |count| {
            let section = |run: &[Triple]| {
                let text = turtle::tidy(view.terms, &self.world.prefixes, run, &[run[0].s], Blanks::Labelled);
                let statements: String =
                    text.split_inclusive('\n').filter(|line| !line.starts_with("@prefix ")).collect();
                format!("{}{}", heading(&run[0]).1, statements.trim_start())
            };
            triples[..count].chunk_by(|a, b| heading(a) == heading(b)).map(section).collect::<Vec<_>>().join("\n")
        })
    }
}

/// As many of `all` results as fit, and a line that counts them.
fn within_limit(all: usize, noun: &str, write: impl Fn(usize) -> String) -> String {
    let fits = |count: &usize| write(*count).chars().count() <= CHARACTERS;
    if all <= CHARACTERS && fits(&all) {
        return format!("{}({})\n", write(all), counted(all, noun));
    }
    let count = Vec::from_iter(1..=all.min(CHARACTERS)).partition_point(fits).max(1).min(all);
    let text = shortened(write(count).trim_end(), CHARACTERS).into_owned();
    format!(
        "{text}\n({count} of {}: the reply is cut at {CHARACTERS} characters, so ask for less)\n",
        counted(all, noun)
    )
}
