//! Terms of the data that are nearly those of the shapes.

use super::Linter;
use crate::{
    rdf::{Id, vocab::split},
    support::{Map, Set, text::is_slip},
};
use std::cell::RefCell;

pub(super) struct Spellings<'a> {
    linter: &'a Linter<'a>,
    /// Sorted.
    strangers: Vec<Id>,
    known: RefCell<Map<Id, Option<Id>>>,
}

impl<'a> Spellings<'a> {
    /// Of those terms of the data that the shapes do not use.
    pub fn strange(linter: &'a Linter<'a>, terms: impl Iterator<Item = Id>) -> Self {
        let used: Set<Id> = linter.uses.iter().map(|used| used.term).collect();
        let mut strangers: Vec<Id> =
            terms.filter(|&term| !used.contains(&term) && !linter.graph.has_shacl(term)).collect();
        strangers.sort_unstable();
        Self { linter, strangers, known: RefCell::default() }
    }

    /// One that differs from `term` by a slip in its name, or in its namespace. Two terms that are both declared are
    /// two terms.
    pub fn near(&self, term: Id) -> Option<Id> {
        let (terms, ontology) = (self.linter.terms, &self.linter.ontology);
        let (namespace, local) = split(terms.iri(term)?);
        let is_near = |&other: &Id| {
            let is_alike = |(theirs, name)| match theirs == namespace {
                true => is_slip(local, name),
                false => name == local && is_same_place(namespace, theirs),
            };
            terms.iri(other).map(split).is_some_and(is_alike)
                && !(ontology.is_described(term) && ontology.is_described(other))
        };
        *self.known.borrow_mut().entry(term).or_insert_with(|| self.strangers.iter().copied().find(is_near))
    }
}

/// Whether two namespaces differ only in their scheme, their last mark, their version or a slip.
pub(super) fn is_same_place(a: &str, b: &str) -> bool {
    let plain = |namespace: &str| {
        let rest = namespace.split_once("://").map_or(namespace, |parts| parts.1).trim_start_matches("www.");
        rest.replace(|c: char| !c.is_alphabetic(), "").to_lowercase()
    };
    plain(a) == plain(b) || is_slip(&plain(a), &plain(b))
}
