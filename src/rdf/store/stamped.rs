//! A set of triples that grows, and knows when each arrived.

use crate::rdf::{Flow, GO, Id, Pattern, Predicates, Triple};
use hashbrown::HashTable;

/// When a triple was first made: 0 if it is asserted, or else the number of the rule step, counting through rounds.
pub type Stamp = u32;

const END: u32 = u32::MAX;
/// So many triples are looked through, and need no tables. Most overlays have no more.
const FEW: usize = if cfg!(test) { 2 } else { 8 };

/// The ways to look entries up. Each threads its own lists through them.
#[derive(Clone, Copy)]
enum List {
    SubjectPredicate,
    PredicateObject,
    Subject,
    Object,
    Predicate,
}

impl List {
    const ALL: [Self; 5] =
        [Self::SubjectPredicate, Self::PredicateObject, Self::Subject, Self::Object, Self::Predicate];

    #[inline]
    fn key(self, Triple { s, p, o }: Triple) -> u64 {
        let join = |a: Id, b: Id| u64::from(a.0) << 32 | u64::from(b.0);
        match self {
            Self::SubjectPredicate => join(s, p),
            Self::PredicateObject => join(p, o),
            Self::Subject => s.0.into(),
            Self::Object => o.0.into(),
            Self::Predicate => p.0.into(),
        }
    }
}

#[inline]
fn mixed(key: u64) -> u64 {
    let wide = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as u64 ^ wide as u64
}

#[inline]
fn hash(triple: Triple) -> u64 {
    mixed(mixed(List::SubjectPredicate.key(triple)) ^ u64::from(triple.o.0))
}

#[derive(Clone)]
struct Entry {
    triple: Triple,
    stamp: Stamp,
    next: [u32; 5],
}

#[derive(Default, Clone)]
pub struct Stamped {
    entries: Vec<Entry>,
    /// These tables hold only positions in `entries`, which have the keys.
    positions: HashTable<u32>,
    heads: [HashTable<u32>; 5],
    /// Most lookups end here.
    predicates: Predicates,
}

impl Stamped {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(in crate::rdf) fn may_hold(&self, p: Id) -> bool {
        self.predicates.may_hold(p)
    }

    #[inline]
    pub fn stamp(&self, triple: Triple) -> Option<Stamp> {
        if !self.may_hold(triple.p) {
            return None;
        }
        let is_it = |&at: &u32| self.entries[at as usize].triple == triple;
        let position = match self.entries.len() {
            few @ ..=FEW => (0..few as u32).find(is_it),
            _ => self.positions.find(hash(triple), is_it).copied(),
        };
        Some(self.entries[position? as usize].stamp)
    }

    /// Whether the term is a subject or an object.
    pub fn has_node(&self, node: Id) -> bool {
        let like = Triple::new(node, Id::NONE, node);
        self.head(List::Subject, like) != END || self.head(List::Object, like) != END
    }

    /// The newest entry of the list that a triple would be in.
    #[inline(always)]
    fn head(&self, list: List, like: Triple) -> u32 {
        let key = list.key(like);
        let is_in = |&at: &u32| list.key(self.entries[at as usize].triple) == key;
        match self.entries.len() {
            few @ ..=FEW => (0..few as u32).rev().find(is_in),
            _ => self.heads[list as usize].find(mixed(key), is_in).copied(),
        }
        .unwrap_or(END)
    }

    /// Adds a triple, unless it is there already.
    pub fn insert(&mut self, triple: Triple, stamp: Stamp) {
        if self.stamp(triple).is_some() {
            return;
        }
        let position = self.entries.len();
        let next = if position < FEW { List::ALL.map(|list| self.head(list, triple)) } else { [END; 5] };
        self.entries.push(Entry { triple, stamp, next });
        self.predicates.insert(triple.p);
        match position {
            ..FEW => {}
            FEW => (0..=FEW).for_each(|position| self.enter(position)),
            _ => self.enter(position),
        }
    }

    /// Puts an entry in the tables, at the head of its lists.
    fn enter(&mut self, position: usize) {
        let (triple, at) = (self.entries[position].triple, |&at: &u32| self.entries[at as usize].triple);
        self.positions.insert_unique(hash(triple), position as u32, |other| hash(at(other)));
        self.entries[position].next = List::ALL.map(|list| {
            let (key, key_at) = (list.key(triple), |other: &u32| list.key(at(other)));
            let head =
                self.heads[list as usize].entry(mixed(key), |other| key_at(other) == key, |other| mixed(key_at(other)));
            std::mem::replace(head.or_insert(END).into_mut(), position as u32)
        });
    }

    /// In the order that they arrived.
    pub fn triples(&self) -> impl Iterator<Item = Triple> + use<'_> {
        self.entries.iter().map(|entry| entry.triple)
    }

    #[inline(always)]
    pub fn scan(&self, pattern: Pattern, visit: &mut impl FnMut(Triple, Stamp) -> Flow) -> Flow {
        if self.entries.is_empty() || pattern.p.is_some_and(|p| !self.may_hold(p)) {
            return GO;
        }
        let known =
            Triple::new(pattern.s.unwrap_or_default(), pattern.p.unwrap_or_default(), pattern.o.unwrap_or_default());
        let list = match (pattern.s, pattern.p, pattern.o) {
            (Some(_), Some(_), Some(_)) => return self.stamp(known).map_or(GO, |stamp| visit(known, stamp)),
            (None, None, None) => return self.entries.iter().try_for_each(|entry| visit(entry.triple, entry.stamp)),
            (Some(_), Some(_), None) => List::SubjectPredicate,
            (None, Some(_), Some(_)) => List::PredicateObject,
            (Some(_), None, _) => List::Subject,
            (None, None, Some(_)) => List::Object,
            (None, Some(_), None) => List::Predicate,
        };
        let mut position = self.head(list, known);
        while let Some(entry) = self.entries.get(position as usize) {
            if pattern.o.is_none_or(|o| o == entry.triple.o) {
                visit(entry.triple, entry.stamp)?;
            }
            position = entry.next[list as usize];
        }
        GO
    }
}
