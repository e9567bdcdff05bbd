//! The quads that an update edits. Its operations share one index, so each costs what it touches.

use super::{Library, lower::constant};
use crate::rdf::{Delta, Id, Overlay, Quad, Store, Terms, Triple, View};
use spargebra::algebra::QueryDataset;
use std::collections::BTreeMap;

/// A dataset, indexed for a `WHERE` clause.
pub struct Graphs {
    using: Option<QueryDataset>,
    /// The graphs whose union is the default graph.
    default_names: Vec<Id>,
    /// `None` if every named graph is seen.
    named: Option<Vec<Id>>,
    default: Store,
    default_edits: Overlay,
    pub(super) library: Library,
}

impl Graphs {
    pub fn new(terms: &Terms, quads: &[Quad], using: Option<&QueryDataset>) -> Self {
        let ids =
            |names: &[oxrdf::NamedNode]| names.iter().map(|name| constant(terms, name.into())).collect::<Vec<_>>();
        let default_names = using.map_or(vec![Id::NONE], |using| ids(&using.default));
        let named = using.and_then(|using| using.named.as_deref()).map(ids);
        let mut triples: Vec<Triple> =
            quads.iter().filter(|quad| default_names.contains(&quad.graph)).map(|quad| quad.triple).collect();
        triples.dedup();
        let mut graphs: BTreeMap<Id, Store> = BTreeMap::new();
        for quad in quads.iter().filter(|quad| is_named(named.as_deref(), quad.graph)) {
            // Hashed, not indexed: the quads are in the order of their triples, so each graph grows bit by bit.
            graphs.entry(quad.graph).or_default().inferred.insert(quad.triple, 0);
        }
        Self {
            using: using.cloned(),
            default_names,
            named,
            default: Store::new(Default::default(), triples.into_iter()),
            default_edits: Overlay::default(),
            library: Library { named_graphs: graphs.into_iter().collect(), ..Library::default() },
        }
    }

    pub(super) fn view<'a>(&'a self, terms: &'a Terms) -> View<'a> {
        View::new(terms, &self.default).with(&self.default_edits)
    }

    /// Deletes or adds a quad. False if that cannot be done cheaply, and then the index is of no more use.
    fn follow(&mut self, Quad { triple, graph }: Quad, is_added: bool) -> bool {
        let edit = |store: &Store, overlay: &mut Overlay| {
            let mut delta = Delta::default();
            if is_added { &mut delta.add } else { &mut delta.delete }.push(triple);
            // To forget what it has added, an overlay is built again.
            let is_cheap = is_added || overlay.added.stamp(triple).is_none();
            if is_cheap {
                overlay.apply(store, &delta);
            }
            is_cheap
        };
        // Another graph of a union may still hold a deleted triple.
        if self.default_names.contains(&graph)
            && (self.default_names.len() > 1 || !edit(&self.default, &mut self.default_edits))
        {
            return false;
        }
        if !is_named(self.named.as_deref(), graph) {
            return true;
        }
        let Library { named_graphs, named_edits, .. } = &mut self.library;
        let position = named_graphs.binary_search_by_key(&graph, |named| named.0);
        position.is_ok_and(|position| edit(&named_graphs[position].1, named_edits.entry(graph).or_default()))
    }
}

fn is_named(seen: Option<&[Id]>, graph: Id) -> bool {
    graph != Id::NONE && seen.is_none_or(|names| names.contains(&graph))
}

pub(super) struct Dataset {
    /// Sorted, with no repeats.
    quads: Vec<Quad>,
    /// Edits that `quads` does not show yet: each quad, and whether it is there.
    pending: BTreeMap<Quad, bool>,
    index: Option<Graphs>,
    /// How many times a quad has come or gone.
    pub changes: u64,
}

impl Dataset {
    pub fn new(quads: Vec<Quad>) -> Self {
        Self { quads, pending: BTreeMap::new(), index: None, changes: 0 }
    }

    /// No fewer than the quads that it holds.
    pub fn size(&self) -> u64 {
        (self.quads.len() + self.pending.len()) as u64
    }

    /// Deletes, and then adds.
    pub fn edit(&mut self, edits: &Delta<Quad>) {
        for (quads, is_added) in [(&edits.delete, false), (&edits.add, true)] {
            for &quad in quads {
                let was_there = self.pending.get(&quad).copied();
                if was_there.unwrap_or_else(|| self.quads.binary_search(&quad).is_ok()) != is_added {
                    self.pending.insert(quad, is_added);
                    self.changes += 1;
                    self.index.take_if(|index| !index.follow(quad, is_added));
                }
            }
        }
    }

    /// Sorted, with no repeats.
    pub fn quads(&mut self) -> &[Quad] {
        let mut edits = Delta::default();
        for (quad, is_added) in std::mem::take(&mut self.pending) {
            if is_added { &mut edits.add } else { &mut edits.delete }.push(quad);
        }
        if !edits.is_empty() {
            self.quads = edits.applied_to(&self.quads);
        }
        &self.quads
    }

    pub fn into_quads(mut self) -> Vec<Quad> {
        self.quads();
        self.quads
    }

    pub fn is_indexed(&self, using: Option<&QueryDataset>) -> bool {
        self.index.as_ref().is_some_and(|index| index.using.as_ref() == using)
    }

    pub fn index(&mut self, terms: &Terms, using: Option<&QueryDataset>) -> &mut Graphs {
        let kept = self.index.take().filter(|index| index.using.as_ref() == using);
        let index = kept.unwrap_or_else(|| Graphs::new(terms, self.quads(), using));
        self.index.insert(index)
    }
}
