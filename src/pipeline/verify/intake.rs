//! Sorting a stream by case, on disk, so that its lines may come in any order and memory does not grow with it.
//!
//! A broken graph is mostly the reference. So it is kept as runs of the reference's positions, a line `START END`
//! for each, and a line of N-Quads for each other quad.

use crate::{
    pipeline::apply::case_of,
    rdf::{Id, Quad, Terms, read},
    record::{Batch, Case, Type},
    support::{
        Map,
        error::{At, Result},
    },
    world::World,
};
use std::{
    collections::BTreeMap,
    fmt::Write as _,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};
use tempfile::SpooledTempFile;

/// Past this, the stream goes to a temporary file.
const MEMORY_BYTES: usize = 1 << 20;
const NAME: &str = "a temporary file (see TMPDIR)";

/// The case that quads say they are of. Plain ones say none.
pub type Owner = Option<String>;

/// Where some text is kept.
#[derive(Default)]
pub struct Extents(Vec<Range<u64>>);

/// What one batch holds.
#[derive(Default)]
pub struct Sorted {
    /// The id and the text of each.
    cases: Vec<(String, String)>,
    graphs: BTreeMap<Owner, Packed>,
}

#[derive(Default)]
struct Packed {
    runs: Vec<Range<usize>>,
    others: String,
}

impl Sorted {
    /// With `quads_only`, records are passed over.
    pub fn new(world: &World, batch: &Batch, quads_only: bool) -> Result<Self> {
        let (terms, reference, mut sorted) = (&world.terms(), world.reference.quads(), Self::default());
        // What follows the triple on a line, and what that was found to mean.
        let mut tails: Map<String, (Owner, Id)> = Map::default();
        let mut next = 0;
        for line in batch.lines() {
            match line.kind {
                Type::Rdf => {}
                _ if quads_only => continue,
                Type::Case => {
                    sorted.cases.push((line.parse::<Case>()?.id, line.text.to_owned()));
                    continue;
                }
                _ => return Err(line.unexpected("verify", "cases, or N-Quads from `misshape apply`")),
            }
            // Nearly every line is the reference's next quad, and then it needs no parsing.
            let guess = reference.get(next).and_then(|quad| {
                let strip =
                    |rest: &'_ str, id| Some(rest.len() - rest.strip_prefix(terms.text(id))?.strip_prefix(' ')?.len());
                let end =
                    quad.triple.ids().into_iter().try_fold(0, |end, id| Some(end + strip(&line.text[end..], id)?))?;
                sorted.graphs.get_mut(&tails.get(&line.text[end..]).filter(|tail| tail.1 == quad.graph)?.0)
            });
            if let Some(packed) = guess {
                packed.keep(next);
                next += 1;
                continue;
            }
            let named = read::line(terms, line.text.as_bytes()).at(line.place)?;
            let tail = named.graph.some().map_or(".".to_owned(), |graph| [terms.text(graph), " ."].concat());
            let (owner, graph) = match tails.get(&tail) {
                Some(known) => known,
                None => tails.entry(tail).or_insert(case_of(terms, named.graph).at(line.place)?),
            };
            let (packed, quad) = (sorted.graphs.entry(owner.clone()).or_default(), named.triple.in_graph(*graph));
            match world.reference.position(quad) {
                Some(position) => {
                    packed.keep(position);
                    next = position + 1;
                }
                None => {
                    terms.write_quad(&mut packed.others, quad);
                    packed.others.push('\n');
                }
            }
        }
        Ok(sorted)
    }
}

impl Packed {
    fn keep(&mut self, position: usize) {
        match self.runs.last_mut() {
            Some(run) if run.end == position => run.end += 1,
            _ => self.runs.push(position..position + 1),
        }
    }

    fn text(mut self) -> String {
        for run in self.runs {
            let _ = writeln!(self.others, "{} {}", run.start, run.end);
        }
        self.others
    }
}

/// The quads of a graph as it was kept: sorted, with no repeats.
pub fn unpack(world: &World, terms: &Terms, text: &str) -> Result<Vec<Quad>> {
    let mut quads = Vec::with_capacity(world.reference.quads().len() + 64);
    for line in text.lines() {
        let run = line.split_once(' ').and_then(|(start, end)| Some(start.parse().ok()?..end.parse::<usize>().ok()?));
        match run.and_then(|run| world.reference.quads().get(run)) {
            Some(run) => quads.extend(run),
            None => quads.push(read::line(terms, line.as_bytes())?),
        }
    }
    // The stable sort is the quick one on quads that are nearly in order.
    quads.sort();
    quads.dedup();
    Ok(quads)
}

pub struct Shelf(SpooledTempFile);

impl Shelf {
    fn put(&mut self, text: &str, extents: &mut Extents) -> Result<()> {
        let start = self.0.seek(SeekFrom::End(0)).at(NAME)?;
        self.0.write_all(text.as_bytes()).at(NAME)?;
        let end = start + text.len() as u64;
        match extents.0.last_mut() {
            Some(last) if last.end == start => last.end = end,
            _ => extents.0.push(start..end),
        }
        Ok(())
    }

    pub fn get(&mut self, extents: &Extents) -> Result<String> {
        let mut text = String::new();
        let read = |extent: &Range<u64>| -> io::Result<()> {
            self.0.seek(SeekFrom::Start(extent.start))?;
            (&mut self.0).take(extent.end - extent.start).read_to_string(&mut text).map(drop)
        };
        extents.0.iter().try_for_each(read).at(NAME)?;
        Ok(text)
    }
}

/// The stream so far.
pub struct Intake {
    pub shelf: Shelf,
    /// In the order that they came.
    pub cases: Vec<(String, Extents)>,
    pub graphs: BTreeMap<Owner, Extents>,
}

impl Intake {
    pub fn new() -> Self {
        Self { shelf: Shelf(SpooledTempFile::new(MEMORY_BYTES)), cases: Vec::new(), graphs: BTreeMap::new() }
    }

    pub fn add(&mut self, sorted: Sorted) -> Result<()> {
        for (id, text) in sorted.cases {
            let mut extents = Extents::default();
            self.shelf.put(&text, &mut extents)?;
            self.cases.push((id, extents));
        }
        sorted
            .graphs
            .into_iter()
            .try_for_each(|(owner, packed)| self.shelf.put(&packed.text(), self.graphs.entry(owner).or_default()))
    }

    /// Gives plain quads to the case, if there is only one. Returns whether it did.
    pub fn adopt_plain(&mut self) -> bool {
        let [(id, _)] = &self.cases[..] else { return false };
        let Some(plain) = self.graphs.remove(&None) else { return false };
        self.graphs.entry(Some(id.clone())).or_default().0.extend(plain.0);
        true
    }
}
