//! Reading files into graphs over one dictionary, with blank nodes labelled and everything sorted.

pub use super::read::Document;
use super::{
    draft::Draft,
    odd,
    read::{Contexts, Notes, Part, Place, Statement, Wanted, looks_made_up},
};
use crate::{
    rdf::{Dictionary, Id, Kind, Quad, Triple},
    support::{
        Map, Set,
        error::{Error, Result},
        limits,
        run::Run,
        text::{counted, shortened},
    },
};

use std::{ops::Range, sync::Arc};

/// Documents to merge into one graph.
pub struct Merge {
    pub documents: Vec<Document>,
    /// Starts each label that is made, so that those of different graphs never collide.
    pub letter: char,
    pub keeps_labels: bool,
    pub keeps_graph_names: bool,
}

#[derive(Default)]
pub struct Loaded {
    /// Sorted, with no repeats.
    pub quads: Vec<Quad>,
    /// In the order of the documents.
    pub prefixes: Vec<(String, String)>,
    /// Where each triple was written, if that was asked for. Sorted.
    pub places: Vec<(Triple, Place)>,
}

/// A document that has been read.
pub struct Origin {
    pub name: Arc<str>,
    pub graph: usize,
    /// The base IRI that it ends with, if its syntax has one.
    pub base: Option<String>,
    /// Whether it spells out an IRI under the default base.
    pub has_file_iris: bool,
    quads: Range<usize>,
}

/// The label of a blank node that we name.
pub fn blank_label(letter: char, hash: u64) -> String {
    format!("_:{letter}{:012x}", hash >> 16)
}

/// What one thread read, over a dictionary of its own.
struct Piece {
    name: Arc<str>,
    dictionary: Dictionary,
    quads: Vec<Quad>,
    /// The blank nodes whose labels are to stay.
    kept: Set<Id>,
    notes: Notes,
}

impl Piece {
    fn read(part: Part, contexts: &Contexts, wanted: Wanted) -> Result<Self> {
        let (name, size) = (part.name(), part.size_hint());
        let (mut dictionary, mut quads) = (Dictionary::with_capacity(size / 3), Vec::<Quad>::with_capacity(size));
        let notes = part.read(contexts, wanted, &mut |statement: Statement| {
            if statement.iter().any(|text| text.len() > limits::TERM_BYTES) {
                let (limit, predicate) = (limits::TERM_BYTES >> 20, shortened(statement[1], 200));
                return Err(Error::limit(format!(
                    "{name}: a term used with {predicate} is longer than the limit of {limit} MiB"
                )));
            }
            let last = quads.last().map(|quad| quad.triple.s).filter(|&s| dictionary.text(s) == statement[0]);
            let mut intern = |text: &str| if text.is_empty() { Id::NONE } else { dictionary.intern(text) };
            let s = last.unwrap_or_else(|| intern(statement[0]));
            quads.push(Triple::new(s, intern(statement[1]), intern(statement[2])).in_graph(intern(statement[3])));
            Ok(())
        })?;
        let is_written = |&id: &Id| {
            let label = dictionary.text(id).as_bytes().strip_prefix(b"_:");
            label.is_some_and(|label| !looks_made_up(label) || notes.long_numbers.contains(label))
        };
        let ids = 0..if wanted.labels { dictionary.len() as u32 } else { 0 };
        let kept = ids.map(Id).filter(is_written).collect();
        Ok(Self { name: name.into(), dictionary, quads, kept, notes })
    }
}

pub fn load<const N: usize>(merges: [Merge; N], contexts: &Contexts, run: Run) -> Result<(Dictionary, [Loaded; N])> {
    let mut loader = Loader::new(contexts, run);
    loader.read(merges)?;
    loader.finish()
}

/// Reads `N` graphs. What has been read can be looked at before more is.
pub struct Loader<'a, const N: usize> {
    contexts: &'a Contexts,
    run: Run<'a>,
    draft: Draft,
    graphs: [Loaded; N],
    letters: [char; N],
    mended_tags: usize,
    /// The graph whose [`Loaded::places`] are wanted.
    pub placed: Option<usize>,
    pub origins: Vec<Origin>,
}

impl<'a, const N: usize> Loader<'a, N> {
    pub fn new(contexts: &'a Contexts, run: Run<'a>) -> Self {
        let graphs = [(); N].map(|()| Loaded::default());
        Self {
            contexts,
            run,
            draft: Draft::default(),
            graphs,
            letters: ['b'; N],
            mended_tags: 0,
            placed: None,
            origins: Vec::new(),
        }
    }

    /// Adds documents to each graph.
    pub fn read(&mut self, merges: [Merge; N]) -> Result<()> {
        self.letters = merges.each_ref().map(|merge| merge.letter);
        let settings = merges.each_ref().map(|merge| (merge.keeps_labels, merge.keeps_graph_names));
        let documents =
            merges.into_iter().enumerate().flat_map(|(graph, it)| it.documents.into_iter().map(move |it| (graph, it)));
        let parts = documents.flat_map(|(graph, document)| {
            document.parts().enumerate().map(move |(position, part)| Ok((graph, position == 0, part?)))
        });
        let (run, contexts, placed) = (self.run, self.contexts, self.placed);
        let wanted = |graph: usize| Wanted { labels: settings[graph].0, places: placed == Some(graph) };
        run.ordered(
            parts,
            |(graph, is_first, part)| Ok((graph, is_first, Piece::read(part, contexts, wanted(graph))?)),
            |(graph, is_first, piece)| {
                if is_first {
                    self.draft.end_document();
                    let start = self.graphs[graph].quads.len();
                    let (base, has_file_iris) = (piece.notes.base.clone(), piece.notes.has_file_iris);
                    self.origins.push(Origin {
                        name: piece.name.clone(),
                        graph,
                        base,
                        has_file_iris,
                        quads: start..start,
                    });
                }
                self.take(graph, piece, settings[graph].1);
                Ok(())
            },
        )?;
        self.draft.end_document();
        Ok(())
    }

    fn take(&mut self, graph: usize, piece: Piece, keeps_graph_names: bool) {
        let ids = self.draft.take_terms(&piece.dictionary, &piece.kept);
        let (is_placed, graph) = (self.placed == Some(graph), &mut self.graphs[graph]);
        if is_placed {
            for (at, quad) in piece.quads.iter().enumerate() {
                let place = Place { file: piece.name.clone(), position: piece.notes.positions.get(at).copied() };
                graph.places.push((quad.map(|id| ids[id.index()]).triple, place));
            }
        }
        let quads = piece.quads.into_iter().map(|quad| quad.map(|id| ids[id.index()]));
        graph.quads.extend(quads.map(|quad| if keeps_graph_names { quad } else { quad.triple.in_graph(Id::NONE) }));
        if let Some(origin) = self.origins.last_mut() {
            origin.quads.end = graph.quads.len();
        }
        graph.prefixes.extend(piece.notes.prefixes);
        piece.notes.warnings.iter().for_each(|warning| self.run.warn(warning));
        self.mended_tags += piece.notes.mended_tags;
        self.run.observer.progress(self.graphs.iter().map(|it| it.quads.len() as u64).sum(), None, "triples read");
    }

    /// The triples of a graph so far, as text. A blank node may have none yet.
    pub fn statements(&self, graph: usize) -> impl Iterator<Item = [&str; 3]> {
        self.graphs[graph].quads.iter().map(|quad| quad.triple.ids().map(|id| self.draft.dictionary.text(id)))
    }

    /// As [`Self::statements`], for one document.
    pub fn statements_of(&self, origin: &Origin) -> impl Iterator<Item = [&str; 3]> + Clone {
        let quads = &self.graphs[origin.graph].quads[origin.quads.clone()];
        quads.iter().map(|quad| quad.triple.ids().map(|id| self.draft.dictionary.text(id)))
    }

    /// As [`Self::statements_of`], for some predicates.
    pub fn statements_with(&self, origin: &Origin, predicates: &[&str]) -> impl Iterator<Item = [&str; 3]> {
        let dictionary = &self.draft.dictionary;
        let ids: Vec<Id> = predicates.iter().filter_map(|text| dictionary.id(text)).collect();
        let triples = self.graphs[origin.graph].quads[origin.quads.clone()].iter().map(|quad| quad.triple);
        triples.filter(move |triple| ids.contains(&triple.p)).map(|triple| triple.ids().map(|id| dictionary.text(id)))
    }

    /// Copies the triples of the subjects that `is_seed` picks, and of the blank nodes that those lead to, into another
    /// graph.
    pub fn copy(&mut self, from: usize, to: usize, is_seed: impl Fn([&str; 3]) -> bool) {
        let mut triples: Vec<Triple> = self.graphs[from].quads.iter().map(|quad| quad.triple).collect();
        let mut pending: Vec<Id> =
            triples.iter().zip(self.statements(from)).filter(|it| is_seed(it.1)).map(|it| it.0.s).collect();
        triples.sort_unstable();
        let mut copies = Map::default();
        let mut copy = |id: Id, draft: &mut Draft| {
            let text = draft.dictionary.text(id);
            let is_blank = text.is_empty() || Kind::of(text) == Kind::Blank;
            if is_blank { *copies.entry(id).or_insert_with(|| draft.new_blank()) } else { id }
        };
        let mut seen = Set::default();
        while let Some(subject) = pending.pop() {
            let rest =
                if seen.insert(subject) { &triples[triples.partition_point(|it| it.s < subject)..] } else { &[] };
            for triple in rest.iter().take_while(|triple| triple.s == subject) {
                let quad = triple.in_graph(Id::NONE).map(|id| copy(id, &mut self.draft));
                if quad.triple.o != triple.o {
                    pending.push(triple.o);
                }
                self.graphs[to].quads.push(quad);
            }
        }
        let prefixes = self.graphs[from].prefixes.clone();
        self.graphs[to].prefixes.extend(prefixes);
    }

    pub fn finish(self) -> Result<(Dictionary, [Loaded; N])> {
        let Self { mut draft, mut graphs, letters, run, mended_tags, .. } = self;
        for (graph, letter) in graphs.iter().zip(letters) {
            draft.label(&graph.quads, letter)?;
        }
        warn_of_odd_terms(&draft.dictionary, mended_tags, run);
        let (dictionary, ids) = draft.sort();
        for graph in &mut graphs {
            graph.quads.iter_mut().for_each(|quad| *quad = quad.map(|id| ids[id.index()]));
            sort(&mut graph.quads, dictionary.len());
            for (triple, _) in &mut graph.places {
                *triple = triple.in_graph(Id::NONE).map(|id| ids[id.index()]).triple;
            }
            graph.places.sort();
        }
        Ok((dictionary, graphs))
    }
}

fn warn_of_odd_terms(dictionary: &Dictionary, mended_tags: usize, run: Run) {
    let texts = (0..dictionary.len() as u32).map(|id| dictionary.text(Id(id)));
    let odd: Vec<&str> = texts.filter(|text| odd::is_odd(text)).collect();
    let kept = odd.iter().min().map(|first| {
        let (count, first) = (counted(odd.len(), "term"), shortened(first, 120));
        format!("{count} with an ill-formed IRI or language tag, such as {first}, kept as written")
    });
    let mended = (mended_tags > 0).then(|| format!("{} with - in place of _", counted(mended_tags, "language tag")));
    if kept.is_some() || mended.is_some() {
        let both: Vec<_> = kept.into_iter().chain(mended).collect();
        run.warn(format!("read {}; stricter tools will refuse the files", both.join(", and ")));
    }
}

/// Sorts by subject with a counting sort, so that the cost grows no faster than the graph.
fn sort(quads: &mut Vec<Quad>, terms: usize) {
    let mut next = vec![0u32; terms + 1];
    quads.iter().for_each(|quad| next[quad.triple.s.index() + 1] += 1);
    (1..next.len()).for_each(|subject| next[subject] += next[subject - 1]);
    let mut sorted = quads.clone();
    for quad in std::mem::take(quads) {
        sorted[next[quad.triple.s.index()] as usize] = quad;
        next[quad.triple.s.index()] += 1;
    }
    sorted.chunk_by_mut(|a, b| a.triple.s == b.triple.s).for_each(<[Quad]>::sort_unstable);
    sorted.dedup();
    *quads = sorted;
}
