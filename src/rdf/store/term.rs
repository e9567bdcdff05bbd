//! Terms as numbers. A term's text is its N-Triples form, so lexical forms are kept as they were written.

use crate::{
    rdf::{
        Literal, Quad, Triple, literal, odd,
        vocab::Vocab,
        xsd::{self, open::Lookout},
    },
    support::{error::Result, hash},
};
use elsa::FrozenVec;
use hashbrown::HashTable;
use oxrdf::{BlankNode, NamedNode, Term, TermRef};
use std::{
    borrow::Cow,
    cell::RefCell,
    cmp::Ordering,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Id(pub(in crate::rdf) u32);

impl Id {
    /// No term: the default graph, or the focus of a rule that has none.
    pub const NONE: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Kind {
    Blank,
    Iri,
    Literal,
}

impl Kind {
    pub fn of(text: &str) -> Self {
        match text.as_bytes().first() {
            Some(b'<') => Self::Iri,
            Some(b'_') => Self::Blank,
            _ => Self::Literal,
        }
    }
}

/// The terms that all threads share.
#[derive(Default, Clone)]
pub struct Dictionary {
    text: String,
    /// Where each term is in `text`.
    spans: Vec<Range<usize>>,
    hashes: Vec<u64>,
    table: HashTable<Id>,
    /// Ids below this are in the order of their text, whatever order the input had.
    sorted: u32,
    /// Among those, where the IRIs start and where the blank nodes do. The literals come first.
    kinds: [u32; 2],
    /// The ids that [`Dictionary::extended`] gave. These too are in the order of their text.
    extension: Range<u32>,
    /// For each of the sorted literals: its datatype, once it has been found well formed. That spares reading its text.
    datatypes: Arc<[AtomicU32]>,
    vocab: Vocab,
}

impl Dictionary {
    /// With nothing but the vocabulary, which evaluating anything needs.
    pub fn new() -> Self {
        Self::default().sorted(&[]).0
    }

    /// With these terms, which may repeat.
    pub fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut unsorted = Self::default();
        texts.for_each(|text| _ = unsorted.intern(text));
        let mut ids: Vec<Id> = (0..unsorted.len() as u32).map(Id).collect();
        ids.sort_unstable_by_key(|&id| unsorted.text(id));
        unsorted.sorted(&ids).0
    }

    /// Empty, with room for so many terms.
    pub(in crate::rdf) fn with_capacity(terms: usize) -> Self {
        let (spans, hashes) = (Vec::with_capacity(terms), Vec::with_capacity(terms));
        Self { spans, hashes, table: HashTable::with_capacity(terms), ..Self::default() }
    }

    /// A copy that has these terms too. Their ids do not depend on the order that they come in.
    pub fn extended(&self, mut texts: Vec<&str>) -> Self {
        texts.sort_unstable();
        let mut copy = self.clone();
        texts.into_iter().for_each(|text| _ = copy.intern(text));
        copy.extension = self.len() as u32..copy.len() as u32;
        copy
    }

    /// Numbers the terms anew, and gives each old id's new one. `order` has all the listed terms, in the order of
    /// their text.
    pub(in crate::rdf) fn sorted(mut self, order: &[Id]) -> (Self, Vec<Id>) {
        let mut ids = vec![Id::NONE; self.len()];
        (0..).zip(order).for_each(|(new, old)| ids[old.index()] = Id(new));
        self.kinds = [
            order.partition_point(|&id| Kind::of(self.text(id)) == Kind::Literal) as u32,
            order.partition_point(|&id| Kind::of(self.text(id)) != Kind::Blank) as u32,
        ];
        self.sorted = order.len() as u32;
        self.datatypes = (0..self.kinds[0]).map(|_| Id::NONE.0.into()).collect();
        self.spans = order.iter().map(|id| self.spans[id.index()].clone()).collect();
        self.hashes = order.iter().map(|&id| self.hash(id)).collect();
        self.table.iter_mut().for_each(|id| *id = ids[id.index()]);
        self.vocab = Vocab::new(|text| self.intern(text));
        (self, ids)
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn text(&self, id: Id) -> &str {
        &self.text[self.spans[id.index()].clone()]
    }

    pub(in crate::rdf) fn hash(&self, id: Id) -> u64 {
        self.hashes[id.index()]
    }

    fn find(&self, text: &str, hash: u64) -> Option<Id> {
        self.table.find(hash, |id| self.text.as_bytes()[self.spans[id.index()].clone()] == *text.as_bytes()).copied()
    }

    pub(in crate::rdf) fn id(&self, text: &str) -> Option<Id> {
        self.find(text, hash::text(text))
    }

    pub fn intern(&mut self, text: &str) -> Id {
        self.intern_hashed(text, hash::text(text))
    }

    pub(in crate::rdf) fn intern_hashed(&mut self, text: &str, hash: u64) -> Id {
        self.find(text, hash).unwrap_or_else(|| self.push(text, hash))
    }

    /// Adds a term that cannot be looked up by its text.
    pub(in crate::rdf) fn push_unlisted(&mut self, text: &str, hash: u64) -> Id {
        self.spans.push(self.text.len()..self.text.len() + text.len());
        self.text.push_str(text);
        self.hashes.push(hash);
        Id(self.len() as u32 - 1)
    }

    fn push(&mut self, text: &str, hash: u64) -> Id {
        let id = self.push_unlisted(text, hash);
        self.table.insert_unique(hash, id, |id| self.hashes[id.index()]);
        id
    }

    /// Runs `work`, and keeps the terms that it makes under the ids that it saw.
    pub fn growing<T>(&mut self, work: impl FnOnce(&Terms) -> Result<T>) -> Result<T> {
        let terms = Terms::new(self);
        let result = work(&terms)?;
        let (texts, hashes) = (terms.local.into_vec(), terms.hashes.into_inner());
        for (text, hash) in texts.iter().zip(hashes) {
            self.push(text, hash);
        }
        Ok(result)
    }
}

/// A term in a form that another piece of work can take up.
pub enum Portable {
    Shared(Id),
    New { text: Box<str>, hash: u64 },
}

/// A dictionary, and the terms that one piece of work has made on top of it.
///
/// The ids of those terms mean nothing elsewhere, and depend on what was made before: order by
/// [`Terms::order`] or [`Terms::hash`] wherever order can reach output.
pub struct Terms<'d> {
    shared: &'d Dictionary,
    local: FrozenVec<Box<str>>,
    hashes: RefCell<Vec<u64>>,
    table: RefCell<HashTable<Id>>,
    pub(in crate::rdf) lookout: Lookout,
}

impl<'d> Terms<'d> {
    pub fn new(shared: &'d Dictionary) -> Self {
        let (hashes, table, lookout) = Default::default();
        Self { shared, local: FrozenVec::new(), hashes, table, lookout }
    }

    pub fn vocab(&self) -> &'d Vocab {
        &self.shared.vocab
    }

    /// The position of a term among those of this piece of work.
    #[inline]
    fn position(&self, id: Id) -> Option<usize> {
        id.index().checked_sub(self.shared.len())
    }

    /// Whether the term was made by this piece of work.
    pub fn is_new(&self, id: Id) -> bool {
        id.index() >= self.shared.len()
    }

    #[inline]
    pub fn text(&self, id: Id) -> &str {
        self.position(id).map_or_else(|| self.shared.text(id), |at| &self.local[at])
    }

    /// A hash of the text alone.
    #[inline]
    pub fn hash(&self, id: Id) -> u64 {
        match id {
            Id::NONE => 0,
            id => self.position(id).map_or_else(|| self.shared.hash(id), |at| self.hashes.borrow()[at]),
        }
    }

    pub fn triple_hash(&self, triple: Triple) -> u64 {
        self.quad_hash(triple.in_graph(Id::NONE))
    }

    pub fn quad_hash(&self, quad: Quad) -> u64 {
        hash::words(&quad.ids().map(|id| self.hash(id)))
    }

    pub fn find(&self, text: &str) -> Option<Id> {
        let hash = hash::text(text);
        self.shared.find(text, hash).or_else(|| self.find_local(text, hash))
    }

    fn find_local(&self, text: &str, hash: u64) -> Option<Id> {
        self.table.borrow().find(hash, |&id| self.text(id) == text).copied()
    }

    pub fn intern(&self, text: &str) -> Id {
        let hash = hash::text(text);
        self.shared.find(text, hash).unwrap_or_else(|| self.intern_local(text, hash))
    }

    fn intern_local(&self, text: &str, hash: u64) -> Id {
        self.find_local(text, hash).unwrap_or_else(|| {
            let id = Id((self.shared.len() + self.local.len()) as u32);
            self.local.push(text.into());
            self.hashes.borrow_mut().push(hash);
            self.table.borrow_mut().insert_unique(hash, id, |&id| self.hash(id));
            id
        })
    }

    pub fn portable(&self, id: Id) -> Portable {
        if self.is_new(id) {
            Portable::New { text: self.text(id).into(), hash: self.hash(id) }
        } else {
            Portable::Shared(id)
        }
    }

    /// `term` comes from work on the same dictionary.
    pub fn adopt(&self, term: &Portable) -> Id {
        match term {
            Portable::Shared(id) => *id,
            Portable::New { text, hash } => self.intern_local(text, *hash),
        }
    }

    pub fn intern_iri(&self, iri: &str) -> Id {
        self.intern(&["<", iri, ">"].concat())
    }

    pub fn intern_term<'t>(&self, term: impl Into<TermRef<'t>>) -> Id {
        let mut text = String::new();
        write_term(&mut text, term.into());
        self.intern(&text)
    }

    pub fn boolean(&self, value: bool) -> Id {
        if value { self.vocab().true_ } else { self.vocab().false_ }
    }

    #[inline]
    pub fn kind(&self, id: Id) -> Kind {
        let [iris, blanks] = self.shared.kinds;
        match id.0 {
            id if id < iris => Kind::Literal,
            id if id < blanks => Kind::Iri,
            id if id < self.shared.sorted => Kind::Blank,
            _ => Kind::of(self.text(id)),
        }
    }

    #[inline]
    pub fn is_blank(&self, id: Id) -> bool {
        id != Id::NONE && self.kind(id) == Kind::Blank
    }

    #[inline]
    pub fn is_literal(&self, id: Id) -> bool {
        self.kind(id) == Kind::Literal
    }

    pub fn iri(&self, id: Id) -> Option<&str> {
        self.text(id).strip_prefix('<')?.strip_suffix('>')
    }

    pub fn literal(&self, id: Id) -> Option<Literal<'_>> {
        self.is_literal(id).then(|| Literal::parse(self.text(id)))?
    }

    /// Whether a term is a well-formed literal of a datatype.
    #[inline]
    pub fn has_datatype(&self, id: Id, datatype: Id) -> bool {
        let cell = self.shared.datatypes.get(id.index());
        if let Some(known) = cell.and_then(|cell| Id(cell.load(Relaxed)).some()) {
            return known == datatype;
        }
        let has_it =
            self.literal(id).is_some_and(|own| self.iri(datatype) == Some(own.datatype) && xsd::is_well_formed(&own));
        // Copies of the dictionary share the cells, and agree only on the sorted ids.
        if let Some(cell) = cell.filter(|_| has_it && datatype.0 < self.shared.sorted) {
            cell.store(datatype.0, Relaxed);
        }
        has_it
    }

    /// SPARQL's `STR`.
    pub fn string(&self, id: Id) -> Option<Cow<'_, str>> {
        self.iri(id).map(odd::unescaped).or_else(|| Some(self.literal(id)?.lexical))
    }

    pub fn to_term(&self, id: Id) -> Term {
        match (self.iri(id), self.literal(id)) {
            (Some(iri), _) => NamedNode::new_unchecked(iri).into(),
            (_, Some(literal)) => literal.to_oxrdf().into(),
            _ => BlankNode::new_unchecked(&self.text(id)[2..]).into(),
        }
    }

    /// Whether RDF allows these terms in these places.
    pub fn is_legal(&self, triple: Triple) -> bool {
        !self.is_literal(triple.s) && self.kind(triple.p) == Kind::Iri
    }

    /// The order of the terms' text, with no term first.
    #[inline]
    pub fn order(&self, a: Id, b: Id) -> Ordering {
        if a == b || a.max(b).0 < self.shared.sorted {
            return a.cmp(&b);
        }
        a.some().map(|id| self.text(id)).cmp(&b.some().map(|id| self.text(id)))
    }

    pub fn order_all(&self, a: &[Id], b: &[Id]) -> Ordering {
        a.iter().zip(b).map(|(&a, &b)| self.order(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Sorts quads as their N-Quads lines sort.
    pub fn sort_quads(&self, quads: &mut [Quad]) {
        quads.sort_by(|a, b| self.order_all(&a.ids(), &b.ids()));
    }

    /// The term `offset` places away in the order of text. For IRIs, these are the ones named most alike.
    pub fn neighbour(&self, id: Id, offset: i32) -> Option<Id> {
        let run = if id.0 < self.shared.sorted { 0..self.shared.sorted } else { self.shared.extension.clone() };
        id.0.checked_add_signed(offset).filter(|other| run.contains(other) && run.contains(&id.0)).map(Id)
    }

    /// Appends an N-Quads line, less its line break.
    pub fn write_quad(&self, out: &mut String, quad: Quad) {
        for id in quad.ids().into_iter().filter_map(Id::some) {
            out.push_str(self.text(id));
            out.push(' ');
        }
        out.push('.');
    }

    pub fn line(&self, quad: Quad) -> String {
        let mut line = String::with_capacity(192);
        self.write_quad(&mut line, quad);
        line
    }

    pub fn write_lines(
        &self,
        out: &mut dyn std::io::Write,
        quads: impl IntoIterator<Item = Quad>,
    ) -> std::io::Result<()> {
        let mut text = String::new();
        for quad in quads {
            self.write_quad(&mut text, quad);
            text.push('\n');
            if text.len() > 1 << 16 {
                out.write_all(text.as_bytes())?;
                text.clear();
            }
        }
        out.write_all(text.as_bytes())
    }
}

pub(in crate::rdf) fn write_term(out: &mut String, term: TermRef) {
    match term {
        TermRef::NamedNode(iri) => out.extend(["<", iri.as_str(), ">"]),
        TermRef::BlankNode(node) => out.extend(["_:", node.as_str()]),
        TermRef::Literal(value) => literal::write(out, value.value(), value.datatype().as_str(), value.language()),
        #[allow(unreachable_patterns, reason = "with `rdf-12` there are triple terms")]
        other => out.push_str(&other.to_string()),
    }
}
