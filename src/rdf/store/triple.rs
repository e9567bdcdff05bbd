//! Triples, quads, patterns and deltas over term ids.

use crate::rdf::Id;
use std::{cmp::Ordering, ops::ControlFlow};

/// What a visitor tells a scan.
pub type Flow = ControlFlow<()>;
pub const GO: Flow = ControlFlow::Continue(());
pub const STOP: Flow = ControlFlow::Break(());

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Triple {
    pub s: Id,
    pub p: Id,
    pub o: Id,
}

impl std::hash::Hash for Triple {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u128(self.packed());
    }
}

impl Ord for Triple {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.packed().cmp(&other.packed())
    }
}

impl PartialOrd for Triple {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Triple {
    /// As one number, which compares with no branch.
    #[inline]
    fn packed(self) -> u128 {
        u128::from(self.s.0) << 64 | u128::from(self.p.0) << 32 | u128::from(self.o.0)
    }

    pub fn new(s: Id, p: Id, o: Id) -> Self {
        Self { s, p, o }
    }

    pub fn in_graph(self, graph: Id) -> Quad {
        Quad { triple: self, graph }
    }

    pub fn ids(self) -> [Id; 3] {
        [self.s, self.p, self.o]
    }

    /// The eight patterns that match it.
    pub fn patterns(self) -> impl Iterator<Item = Pattern> {
        (0..8).map(move |mask| {
            let keep = |bit: u8, id| (mask & bit == 0).then_some(id);
            Pattern { s: keep(1, self.s), p: keep(2, self.p), o: keep(4, self.o) }
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Quad {
    pub triple: Triple,
    /// [`Id::NONE`] for the default graph.
    pub graph: Id,
}

impl Quad {
    pub fn ids(self) -> [Id; 4] {
        [self.triple.s, self.triple.p, self.triple.o, self.graph]
    }

    pub fn map(self, mut rename: impl FnMut(Id) -> Id) -> Self {
        let [s, p, o, graph] = self.ids().map(|id| id.some().map_or(id, &mut rename));
        Triple { s, p, o }.in_graph(graph)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Pattern {
    pub s: Option<Id>,
    pub p: Option<Id>,
    pub o: Option<Id>,
}

impl Pattern {
    pub const ANY: Self = Self { s: None, p: None, o: None };

    pub fn subject(s: Id) -> Self {
        Self { s: Some(s), ..Self::ANY }
    }

    pub fn predicate(p: Id) -> Self {
        Self { p: Some(p), ..Self::ANY }
    }

    pub fn object(o: Id) -> Self {
        Self { o: Some(o), ..Self::ANY }
    }

    pub fn objects(s: Id, p: Id) -> Self {
        Self { s: Some(s), p: Some(p), o: None }
    }

    pub fn subjects(p: Id, o: Id) -> Self {
        Self { s: None, p: Some(p), o: Some(o) }
    }

    #[inline]
    pub fn matches(self, Triple { s, p, o }: Triple) -> bool {
        self.s.is_none_or(|own| own == s) && self.p.is_none_or(|own| own == p) && self.o.is_none_or(|own| own == o)
    }

    /// A short key for finding who read a pattern. A collision costs a needless check and nothing else.
    #[inline]
    pub fn key(self) -> u32 {
        let [s, p, o] = [self.s, self.p, self.o].map(|id| u64::from(id.unwrap_or(Id::NONE).0));
        let wide = u128::from((s << 32 | o) ^ 0x243f_6a88_85a3_08d3) * u128::from(p << 16 ^ 0x9e37_79b9_7f4a_7c15);
        (((wide >> 64) as u64 ^ wide as u64) >> 24) as u32
    }
}

impl From<Triple> for Pattern {
    fn from(triple: Triple) -> Self {
        Self { s: Some(triple.s), p: Some(triple.p), o: Some(triple.o) }
    }
}

/// What to delete and what to add.
#[derive(Clone, PartialEq, Eq, Debug, Hash, serde::Serialize, serde::Deserialize)]
pub struct Delta<T> {
    /// These go first.
    pub delete: Vec<T>,
    /// Then these come.
    pub add: Vec<T>,
}

impl<T> Default for Delta<T> {
    fn default() -> Self {
        Self { delete: Vec::new(), add: Vec::new() }
    }
}

impl<T> Delta<T> {
    pub(crate) fn len(&self) -> usize {
        self.delete.len() + self.add.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.delete.iter().chain(&self.add)
    }

    pub(crate) fn inverse(self) -> Self {
        Self { delete: self.add, add: self.delete }
    }

    pub(crate) fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Delta<U> {
        Delta { delete: self.delete.iter().map(&mut convert).collect(), add: self.add.iter().map(convert).collect() }
    }
}

impl<T: Ord + Copy> Delta<T> {
    /// All the edits of `deltas`, sorted, each once.
    pub(crate) fn union<'d>(deltas: impl IntoIterator<Item = &'d Self>) -> Self
    where
        T: 'd,
    {
        let mut union = Self::default();
        for delta in deltas {
            union.delete.extend(&delta.delete);
            union.add.extend(&delta.add);
        }
        for side in [&mut union.delete, &mut union.add] {
            side.sort_unstable();
            side.dedup();
        }
        union
    }

    /// What turns `from` into `to`. Both are sorted, with no repeats.
    pub(crate) fn between(from: &[T], to: &[T]) -> Self {
        let (mut delta, mut from, mut to) = (Self::default(), from, to);
        while let ([old, later @ ..], [new, rest @ ..]) = (from, to) {
            if old == new {
                (from, to) = (later, rest);
            } else if old < new {
                delta.delete.push(*old);
                from = later;
            } else {
                delta.add.push(*new);
                to = rest;
            }
        }
        delta.delete.extend(from);
        delta.add.extend(to);
        delta
    }

    /// `items` after these edits. `items` and the result are sorted, with no repeats.
    pub(crate) fn applied_to(&self, items: &[T]) -> Vec<T> {
        self.pieces(items).concat()
    }

    /// [`Self::applied_to`] in pieces, with no copy made.
    pub(crate) fn pieces<'a>(&'a self, items: &'a [T]) -> Vec<&'a [T]> {
        // An item that is both deleted and added stays.
        let mut edits: Vec<_> =
            self.delete.iter().map(|old| (old, false)).chain(self.add.iter().map(|new| (new, true))).collect();
        edits.sort_unstable();
        let (mut pieces, mut rest) = (Vec::new(), items);
        for same in edits.chunk_by(|a, b| a.0 == b.0) {
            let (item, stays) = same[same.len() - 1];
            let (before, after) = rest.split_at(rest.partition_point(|other| other < item));
            pieces.push(before);
            pieces.extend(stays.then_some(std::slice::from_ref(item)));
            rest = after.strip_prefix(&[*item]).unwrap_or(after);
        }
        pieces.push(rest);
        pieces
    }
}
