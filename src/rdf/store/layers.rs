//! The shared, immutable layers of a graph, and an edit as an overlay on top.

use crate::{
    rdf::{Delta, Id, Index, Stamp, Stamped, Triple},
    support::Set,
};
use std::sync::Arc;

#[derive(Default)]
pub struct Store {
    /// Seen, but never edited and never a source of focus nodes.
    pub background: Arc<Index>,
    /// The asserted triples that the background lacks.
    pub own: Index,
    /// The asserted triples that the background has too, kept apart so that no scan gives a triple twice.
    pub shared: Index,
    pub inferred: Stamped,
}

impl Store {
    /// The fewest triples of a hub. The property tests have small graphs, and must meet hubs too.
    pub const HUB: usize = if cfg!(test) { 4 } else { 64 };

    /// `triples` are sorted, with no repeats.
    pub fn new(background: Arc<Index>, triples: impl Iterator<Item = Triple>) -> Self {
        let mut shared = Vec::new();
        let own = Index::new(triples.filter(|&triple| {
            let is_shared = background.contains(triple);
            shared.extend(is_shared.then_some(triple));
            !is_shared
        }));
        Self { own, shared: Index::new(shared.into_iter()), background, inferred: Stamped::default() }
    }

    /// The triples of the data, asserted or inferred.
    pub fn len(&self) -> usize {
        self.own.len() + self.shared.len() + self.inferred.len()
    }

    pub fn is_asserted(&self, triple: Triple) -> bool {
        self.own.contains(triple) || self.shared.contains(triple)
    }

    /// Whether the node is the subject of an asserted triple.
    pub fn describes(&self, node: Id) -> bool {
        !self.own.properties(node).is_empty() || !self.shared.properties(node).is_empty()
    }

    /// Whether so many asserted triples have the node that an edit of one should not look at the others.
    pub fn is_hub(&self, node: Id) -> bool {
        self.own.degree(node) >= Self::HUB
    }

    /// When the triple came to be, if it is in any layer.
    pub fn stamp(&self, triple: Triple) -> Option<Stamp> {
        (self.own.contains(triple) || self.background.contains(triple))
            .then_some(0)
            .or_else(|| self.inferred.stamp(triple))
    }
}

/// Changes to a [`Store`].
#[derive(Default, Clone)]
pub struct Overlay {
    /// Asserted or inferred triples of the store that are gone, or that have a new stamp in `added`.
    pub hidden: Set<Triple>,
    pub added: Stamped,
    /// Newly asserted triples that the background has too.
    pub(super) shared: Stamped,
}

impl Overlay {
    /// The store's inferred triples stay as they are, unless the delta names them.
    pub fn new(store: &Store, delta: &Delta<Triple>) -> Self {
        let mut overlay = Self::default();
        overlay.apply(store, delta);
        overlay
    }

    /// Makes more edits, as [`Overlay::new`] does.
    pub fn apply(&mut self, store: &Store, delta: &Delta<Triple>) {
        delta.delete.iter().for_each(|&triple| self.hide(triple));
        for &triple in &delta.add {
            if self.added.stamp(triple) > Some(0) {
                self.hide(triple);
            }
            if store.is_asserted(triple) {
                self.hidden.remove(&triple);
            } else if store.background.contains(triple) {
                self.shared.insert(triple, 0);
            } else {
                self.put(store, triple, 0);
            }
        }
    }

    /// Takes a triple away, whether the store or this overlay has it.
    pub fn hide(&mut self, triple: Triple) {
        self.hidden.insert(triple);
        if self.added.stamp(triple).is_some() {
            let all = std::mem::take(&mut self.added);
            let kept = all.triples().filter(|&other| other != triple);
            kept.for_each(|other| self.added.insert(other, all.stamp(other).unwrap_or(0)));
        }
    }

    /// Makes a triple present from `stamp` on.
    pub fn put(&mut self, store: &Store, triple: Triple, stamp: Stamp) {
        if store.inferred.stamp(triple).is_some() {
            self.hidden.insert(triple);
        }
        self.added.insert(triple, stamp);
    }
}
