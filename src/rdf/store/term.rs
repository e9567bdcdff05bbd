//! Terms as numbers. A term's text is its N-Triples form, so lexical forms are kept as they were written.

use crate::{
    rdf::{Literal, Quad, Triple, literal, odd, vocab::Vocab, xsd::open::Lookout},
    support::{error::Result, hash},
};
use elsa::FrozenVec;
use hashbrown::HashTable;
use oxrdf::{BlankNode, NamedNode, Term, TermRef};
use std::{borrow::Cow, cell::RefCell, cmp::Ordering, ops::Range};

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
    ends: Vec<usize>,
    hashes: Vec<u64>,
    table: HashTable<Id>,
    /// Ids below this are in the order of their text, whatever order the input had.
    sorted: u32,
    /// Among those, where the IRIs start and where the blank nodes do. The literals come first.
    kinds: [u32; 2],
    /// The ids that [`Dictionary::extended`] gave. These too are in the order of their text.
    extension: Range<u32>,
    vocab: Vocab,
}

impl Dictionary {
    /// With nothing but the vocabulary, which evaluating anything needs.
    pub fn new() -> Self {
        Self::default().sorted(std::iter::empty())
    }

    /// With these terms, which may repeat.
    pub fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut unsorted = Self::default();
        texts.for_each(|text| _ = unsorted.intern(text));
        let mut ids: Vec<Id> = (0..unsorted.len() as u32).map(Id).collect();
        ids.sort_unstable_by_key(|&id| unsorted.text(id));
        unsorted.sorted(ids.into_iter())
    }

    /// A copy that has these terms too. Their ids do not depend on the order that they come in.
    pub fn extended(&self, mut texts: Vec<&str>) -> Self {
        texts.sort_unstable();
        let mut copy = self.clone();
        texts.into_iter().for_each(|text| _ = copy.intern(text));
        copy.extension = self.len() as u32..copy.len() as u32;
        copy
    }

    /// A dictionary of some of these terms, which are distinct and in order.
    pub(in crate::rdf) fn sorted(&self, ids: impl ExactSizeIterator<Item = Id>) -> Self {
        let mut dictionary = Self { table: HashTable::with_capacity(ids.len() + 64), ..Self::default() };
        dictionary.text.reserve(self.text.len());
        for id in ids {
            let text = self.text(id);
            dictionary.push(text, self.hash(id));
            dictionary.kinds[0] += u32::from(Kind::of(text) == Kind::Literal);
            dictionary.kinds[1] += u32::from(Kind::of(text) != Kind::Blank);
        }
        dictionary.sorted = dictionary.len() as u32;
        dictionary.vocab = Vocab::new(|text| dictionary.intern(text));
        dictionary
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn text(&self, id: Id) -> &str {
        let start = id.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[id.index()]]
    }

    pub(in crate::rdf) fn hash(&self, id: Id) -> u64 {
        self.hashes[id.index()]
    }

    fn find(&self, text: &str, hash: u64) -> Option<Id> {
        self.table.find(hash, |&id| self.text(id) == text).copied()
    }

    pub fn intern(&mut self, text: &str) -> Id {
        self.intern_hashed(text, hash::text(text))
    }

    pub(in crate::rdf) fn intern_hashed(&mut self, text: &str, hash: u64) -> Id {
        self.find(text, hash).unwrap_or_else(|| self.push(text, hash))
    }

    /// Adds a term that cannot be looked up by its text.
    pub(in crate::rdf) fn push_unlisted(&mut self, text: &str, hash: u64) -> Id {
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.hashes.push(hash);
        Id(self.ends.len() as u32 - 1)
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
        for local in terms.local.into_vec() {
            self.push(&local.text, local.hash);
        }
        Ok(result)
    }
}

struct Local {
    text: Box<str>,
    hash: u64,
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
    local: FrozenVec<Box<Local>>,
    table: RefCell<HashTable<Id>>,
    pub(in crate::rdf) lookout: Lookout,
}

impl<'d> Terms<'d> {
    pub fn new(shared: &'d Dictionary) -> Self {
        Self { shared, local: FrozenVec::new(), table: RefCell::default(), lookout: Lookout::default() }
    }

    pub fn vocab(&self) -> &'d Vocab {
        &self.shared.vocab
    }

    #[inline]
    fn local(&self, id: Id) -> Option<&Local> {
        id.index().checked_sub(self.shared.len()).map(|index| &self.local[index])
    }

    /// Whether the term was made by this piece of work.
    pub fn is_new(&self, id: Id) -> bool {
        id.index() >= self.shared.len()
    }

    #[inline]
    pub fn text(&self, id: Id) -> &str {
        self.local(id).map_or_else(|| self.shared.text(id), |local| &local.text)
    }

    /// A hash of the text alone.
    #[inline]
    pub fn hash(&self, id: Id) -> u64 {
        match id {
            Id::NONE => 0,
            id => self.local(id).map_or_else(|| self.shared.hash(id), |local| local.hash),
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
            self.local.push(Box::new(Local { text: text.into(), hash }));
            self.table.borrow_mut().insert_unique(hash, id, |&id| self.hash(id));
            id
        })
    }

    pub fn portable(&self, id: Id) -> Portable {
        self.local(id).map_or(Portable::Shared(id), |own| Portable::New { text: own.text.clone(), hash: own.hash })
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
