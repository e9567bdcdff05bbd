//! Terms that validation sees, and that a file of data cannot name.

use super::{Model, Program};
use crate::{
    query::is_fresh_blank,
    rdf::{Id, Store, Terms, Triple},
    support::Set,
};

impl Program {
    /// Whether some query makes terms by chance, so that they differ from one validator to the next.
    pub fn is_random(&self) -> bool {
        self.library.plans.iter().any(|plan| plan.is_random)
    }

    /// The nodes that only the rules make, and their literals too if those may be random. The rules have just run on
    /// `store`, so what they made is new to `terms`.
    pub(super) fn made_terms(&self, terms: &Terms, store: &Store) -> Set<Id> {
        let is_random = self.is_random();
        let ends = store.inferred.triples().flat_map(|triple| [triple.s, triple.o]);
        ends.filter(|&term| terms.is_new(term) && (is_random || !terms.is_literal(term))).collect()
    }
}

impl Model {
    /// Whether an edit may name a term. It may not name a node that only a rule makes, or a blank node of the shapes or
    /// the ontology: in the graph as it is written, that would be another node.
    pub fn is_nameable(&self, terms: &Terms, term: Id) -> bool {
        let is_foreign_blank = || {
            is_fresh_blank(terms.text(term))
                || self.store.background.has_node(term)
                || self.program.library.named_graphs.iter().any(|(_, graph)| graph.background.has_node(term))
        };
        let is_foreign = self.made.contains(&term) || terms.is_blank(term) && is_foreign_blank();
        !is_foreign || self.store.own.has_node(term) || self.store.shared.has_node(term)
    }

    /// Whether a file can hold these triples, and mean by them what they mean here.
    pub fn is_writable(&self, terms: &Terms, mut triples: impl Iterator<Item = Triple>) -> bool {
        triples.all(|triple| self.is_nameable(terms, triple.s) && self.is_nameable(terms, triple.o))
    }
}
