//! Parsing RDF text.

pub use super::format::{Format, foreign_syntax, not_read};
pub use super::places::{Place, Position};
use super::{format, jsonld, lines, odd, terse, xml};
use crate::{
    rdf::{Id, Quad, Terms, Triple, store::term::write_term},
    support::{
        Set,
        error::{Error, Result},
        input::{Block, Source},
        text,
    },
};
use bstr::ByteSlice;
use oxrdf::{GraphName, TermRef};
use std::{collections::BTreeMap, fmt::Display, iter, path::PathBuf};

/// A block and its dictionary stay in the cache of one core.
const BLOCK_BYTES: usize = 1 << 18;

/// The base IRI of a source: the same in any checkout.
pub fn default_base(source: &Source) -> String {
    let name = source.path().and_then(format::plain_name).unwrap_or_default();
    format!("file:///{}", text::percent_encoded(&name.to_string_lossy()))
}

/// The text of each term of a quad, with `""` for the default graph.
pub type Statement<'t> = [&'t str; 4];
pub type Sink<'s> = &'s mut dyn FnMut(Statement) -> Result<()>;

/// The terms of a parsed quad, with `None` for the default graph.
pub fn terms_of(quad: &oxrdf::Quad) -> [Option<TermRef<'_>>; 4] {
    let graph = match &quad.graph_name {
        GraphName::NamedNode(name) => Some(name.into()),
        GraphName::BlankNode(name) => Some(name.into()),
        GraphName::DefaultGraph => None,
    };
    [Some(quad.subject.as_ref().into()), Some(quad.predicate.as_ref().into()), Some(quad.object.as_ref()), graph]
}

fn intern_statement(terms: &Terms, statement: Statement) -> Quad {
    let [s, p, o, graph] = statement.map(|text| if text.is_empty() { Id::NONE } else { terms.intern(text) });
    Triple::new(s, p, o).in_graph(graph)
}

/// Takes the quads of a parser to a sink.
pub(super) struct Outlet<'s> {
    pub sink: Sink<'s>,
    texts: [String; 4],
    pub wanted: Wanted,
    pub notes: Notes,
}

/// The notes that cost time to take.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub labels: bool,
    pub places: bool,
}

/// What a document says besides its quads.
#[derive(Default)]
pub struct Notes {
    pub prefixes: Vec<(String, String)>,
    /// The base IRI that it ends with.
    pub base: Option<String>,
    pub warnings: Vec<String>,
    /// Language tags that had to be written another way.
    pub mended_tags: usize,
    /// Of each quad, if places are wanted and the syntax tells them.
    pub positions: Vec<Position>,
    /// If labels are wanted: what in the text [looks like](looks_made_up) a label that a parser made up.
    pub long_numbers: Set<Vec<u8>>,
    /// Whether the text spells out an IRI under the default base.
    pub has_file_iris: bool,
}

/// The parsers name a blank node that has no label with 128 random bits.
pub(super) fn looks_made_up(label: &[u8]) -> bool {
    label.len() > 20 && label.iter().all(u8::is_ascii_hexdigit)
}

impl<'s> Outlet<'s> {
    fn new(sink: Sink<'s>, wanted: Wanted) -> Self {
        Self { sink, texts: Default::default(), wanted, notes: Notes::default() }
    }

    /// Takes the notes that only the text can give.
    pub fn see(&mut self, text: &[u8]) {
        self.notes.has_file_iris |= text.contains_str("file:///");
        self.see_labels(text);
    }

    /// As [`Self::see`], for a syntax that has no relative IRIs.
    pub fn see_labels(&mut self, text: &[u8]) {
        if self.wanted.labels {
            let numbers = text.split(|byte| !byte.is_ascii_hexdigit());
            self.notes.long_numbers.extend(numbers.filter(|digits| looks_made_up(digits)).map(Vec::from));
        }
    }

    /// The inner error is the quad's fault, and has no place yet.
    pub fn put(&mut self, mut quad: oxrdf::Quad) -> Result<Result<(), odd::Unfit>> {
        match odd::admit(&mut quad) {
            Ok(is_mended) => self.notes.mended_tags += usize::from(is_mended),
            Err(unfit) => return Ok(Err(unfit)),
        }
        for (text, term) in self.texts.iter_mut().zip(terms_of(&quad)) {
            text.clear();
            term.into_iter().for_each(|term| write_term(text, term));
        }
        (self.sink)(self.texts.each_ref().map(String::as_str)).map(Ok)
    }
}

/// Reads one N-Quads statement, keeping its blank-node labels.
pub fn line(terms: &Terms, line: &[u8]) -> Result<Quad> {
    let (mut quad, mut count) = (None, 0);
    let mut sink = |statement: Statement| {
        (quad, count) = (Some(intern_statement(terms, statement)), count + 1);
        Ok(())
    };
    lines::line(line, Format::NQuads, &mut Outlet::new(&mut sink, Wanted::default()))?
        .map_err(|(_, cause)| Error::input(cause))?;
    quad.filter(|_| count == 1).ok_or_else(|| Error::input("expected one N-Quads statement"))
}

/// An error at a line and column of a file, with what the text of that line may be instead.
pub(super) fn syntax_error(name: &str, place: (u64, usize), cause: impl Display, line: &[u8], format: Format) -> Error {
    let cause = cause.to_string();
    // The parsers put their own wording of the position before the cause.
    let cause = cause.strip_prefix("Parser error ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |it| it.1);
    let error = Error::input(format!("{name}:{}:{}: {}", place.0, place.1, text::shortened(cause, 300)));
    match format::hint(line, format) {
        Some(hint) => error.hint(hint),
        None => error,
    }
}

/// As [`syntax_error`], at an offset in a whole document.
pub(super) fn error_at(name: &str, document: &[u8], offset: usize, cause: impl Display, format: Format) -> Error {
    let (line, column) = text::position(document, offset);
    let text = document.split(|&byte| byte == b'\n').nth(line - 1).unwrap_or_default();
    syntax_error(name, (line as u64, column), cause, text, format)
}

pub struct Document {
    pub source: Source,
    pub format: Format,
    pub base: String,
}

/// Some of a document, which can be read without the rest.
pub(super) enum Part {
    Lines { name: String, format: Format, block: Block },
    Whole(Document),
}

impl Document {
    /// Its quads are those of its parts. Only N-Triples and N-Quads can be cut.
    pub(super) fn parts(self) -> Box<dyn Iterator<Item = Result<Part>>> {
        let (name, format) = (self.source.name(), self.format);
        if !matches!(format, Format::NQuads | Format::NTriples) {
            return Box::new(iter::once(Ok(Part::Whole(self))));
        }
        match self.source.blocks(BLOCK_BYTES) {
            Ok(blocks) => {
                Box::new(blocks.map(move |block| Ok(Part::Lines { name: name.clone(), format, block: block? })))
            }
            Err(error) => Box::new(iter::once(Err(error))),
        }
    }

    fn read_whole(self, contexts: &Contexts, outlet: &mut Outlet) -> Result<()> {
        let Self { source, format, base } = self;
        oxiri::Iri::parse(&*base).map_err(|error| Error::input(format!("--base {base}: {error}")))?;
        let name = source.name();
        match format {
            Format::RdfXml => xml::read(&name, &source.raw_bytes()?, &base, outlet),
            Format::JsonLd => jsonld::read(&name, &source.bytes()?, &base, contexts, outlet),
            _ => terse::read(source, format, &base, outlet),
        }
    }

    /// Its quads in the order of the file, with their blank-node labels kept.
    pub fn quads(self, terms: &Terms, contexts: &Contexts) -> Result<Vec<Quad>> {
        let mut quads = Vec::new();
        self.read(contexts, &mut |statement| {
            quads.push(intern_statement(terms, statement));
            Ok(())
        })?;
        Ok(quads)
    }

    pub fn read(self, contexts: &Contexts, sink: Sink) -> Result<()> {
        self.parts().try_for_each(|part| part?.read(contexts, Wanted::default(), sink).map(drop))
    }
}

/// The files that stand in for remote JSON-LD contexts.
pub type Contexts = BTreeMap<String, PathBuf>;

impl Part {
    pub fn name(&self) -> String {
        match self {
            Self::Lines { name, .. } => name.clone(),
            Self::Whole(document) => document.source.name(),
        }
    }

    /// About how many quads it has, or 0 if it has yet to be opened.
    pub fn size_hint(&self) -> usize {
        match self {
            Self::Lines { block, .. } => block.bytes.len() / 100,
            Self::Whole(_) => 0,
        }
    }

    pub fn read(self, contexts: &Contexts, wanted: Wanted, sink: Sink) -> Result<Notes> {
        let mut outlet = Outlet::new(sink, wanted);
        match self {
            Self::Lines { name, format, block } => lines::read(&name, format, &block, &mut outlet)?,
            Self::Whole(document) => document.read_whole(contexts, &mut outlet)?,
        }
        outlet.notes.prefixes.sort();
        Ok(outlet.notes)
    }
}
