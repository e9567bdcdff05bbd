//! Sets of terms: their members, or a proof that they have none.
//!
//! All terms are divided into sorts, such as the IRIs or the dates with no time zone. Within one sort, a set's tests
//! come down to an interval of values and a regular language of texts. Both may hold too much and never too little,
//! so an empty one is a proof. Each candidate that they give is put to the tests themselves.

mod automaton;
mod conditions;
mod edits;
mod found;
mod interval;
mod language;
mod line;
mod ordinary;
mod pattern;
mod set;
mod slice;
mod sort;
mod spell;
pub mod words;

pub use edits::pattern_edits;
pub use line::{End, step};
pub use ordinary::Hint;
pub use pattern::{Pattern, matches_everything};
pub use set::{TermSet, Test};
pub use sort::NAMESPACE;

use crate::{
    rdf::{Id, Terms, value},
    support::Map,
};
use conditions::Automata;
use found::{Ending, Found};
use ordinary::Ordinary;
use slice::Slice;
use sort::Sort;
use std::{cell::RefCell, cmp::Ordering};

/// Members that are compared, where a set has no interval to take a border from.
const COMPARED: usize = 32;

pub struct Members {
    pub terms: Vec<Id>,
    pub rest: Rest,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rest {
    /// There are as many as were asked for.
    Enough,
    /// It is proved that there is no other member, in any spelling.
    None,
    /// Why no more were found, though there may be more.
    Unknown(String),
}

/// Answers questions about sets, and remembers its automata and proofs. Each thread needs its own.
pub struct TermSets<'a> {
    terms: &'a Terms<'a>,
    automata: Automata,
    emptiness: RefCell<Map<TermSet, bool>>,
}

impl<'a> TermSets<'a> {
    pub fn new(terms: &'a Terms<'a>) -> Self {
        Self { terms, automata: Automata::default(), emptiness: RefCell::default() }
    }

    /// Up to `wanted` distinct members, the most ordinary first. They depend on the set and the hint alone.
    pub fn members(&self, set: &TermSet, wanted: usize, hint: &Hint) -> Members {
        let mut found = Found::new(self.terms, set, wanted);
        let rest = self.gather(&mut found, set, hint);
        Members { terms: found.members, rest }
    }

    fn gather(&self, found: &mut Found, set: &TermSet, hint: &Hint) -> Rest {
        if found.take_listed(hint.preferred.iter().copied()) == Ending::Full {
            return Rest::Enough;
        }
        if let Some(list) = set.shortest_list() {
            let mut list = list.to_vec();
            list.sort_by(|&a, &b| self.terms.order(a, b));
            let start = hint.variant % list.len().max(1) as u64;
            list.rotate_left(start as usize);
            return if found.take_listed(list) == Ending::Full { Rest::Enough } else { Rest::None };
        }
        if set.contradicts_itself() {
            return Rest::None;
        }
        let ordinary = Ordinary::new(self.terms, hint);
        let mut slices = Vec::new();
        for slice in self.slices(set, ordinary.wants_node(set)) {
            if slice.sort != Sort::Blank && slice.offer_usual(found, &ordinary) == Ending::Full {
                return Rest::Enough;
            }
            slices.push(slice);
        }
        if slices.iter().any(|slice| slice.offer_edited(found, &ordinary)) {
            return Rest::Enough;
        }
        let mut rest = Rest::None;
        for slice in slices {
            match slice.offer_all(found, &ordinary) {
                Ending::Full => return Rest::Enough,
                Ending::Exhausted => {}
                Ending::GaveUp => rest = Rest::Unknown(self.obstacle(set)),
            }
        }
        rest
    }

    /// True only with a proof.
    pub fn is_empty(&self, set: &TermSet) -> bool {
        if let Some(list) = set.shortest_list() {
            return !list.iter().any(|&term| set.contains(self.terms, term));
        }
        if let Some(&known) = self.emptiness.borrow().get(set) {
            return known;
        }
        let is_empty = set.contradicts_itself() || self.slices(set, false).all(|slice| slice.is_empty());
        self.emptiness.borrow_mut().insert(set.clone(), is_empty);
        is_empty
    }

    /// A member at or near one end of an ordered set. Where the set has no such end, any member.
    pub fn border(&self, set: &TermSet, end: End) -> Option<Id> {
        let listed = set.shortest_list().map(<[Id]>::len);
        if listed.is_none()
            && let Some(term) = self.slices(set, false).next().and_then(|slice| slice.border(end))
        {
            return Some(term);
        }
        let mut members = self.members(set, listed.unwrap_or(COMPARED), &Hint::default()).terms;
        members.sort_by_key(|&term| value::Value::of(self.terms, term).is_none());
        let further = if end == End::Least { Ordering::Less } else { Ordering::Greater };
        let is_further = |term, best| value::compare(self.terms, term, best) == Some(further);
        members.into_iter().reduce(|best, term| if is_further(term, best) { term } else { best })
    }

    /// The parts of a set that are not plainly empty, the most fitting first.
    fn slices<'s>(&'s self, set: &'s TermSet, wants_node: bool) -> impl Iterator<Item = Slice<'s>> {
        let sorts = sort::candidates(self.terms, set, wants_node);
        sorts.into_iter().filter_map(move |sort| Slice::new(self.terms, &self.automata, set, sort))
    }

    fn obstacle(&self, set: &TermSet) -> String {
        let mut patterns = set.patterns(true).chain(set.patterns(false));
        let obstacle = patterns.find_map(|pattern| self.automata.obstacle(pattern));
        obstacle.unwrap_or_else(|| "no value that was tried fits, and not all could be tried".to_owned())
    }
}
