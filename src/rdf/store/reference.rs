//! The data graph as it was given, named graphs included.

use crate::rdf::{Delta, Id, Quad, Triple};

pub struct Reference {
    quads: Vec<Quad>,
    has_named_graphs: bool,
}

impl Reference {
    /// `quads` are sorted, with no repeats.
    pub fn new(quads: Vec<Quad>) -> Self {
        Self { has_named_graphs: quads.iter().any(|quad| quad.graph != Id::NONE), quads }
    }

    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    pub fn has_named_graphs(&self) -> bool {
        self.has_named_graphs
    }

    pub fn position(&self, quad: Quad) -> Option<usize> {
        self.quads.binary_search(&quad).ok()
    }

    /// The union of the graphs in `quads`, which are sorted.
    pub fn triples<'q>(quads: impl IntoIterator<Item = &'q Quad>) -> impl Iterator<Item = Triple> {
        let mut last = None;
        quads.into_iter().map(|quad| quad.triple).filter(move |&triple| last.replace(triple) != Some(triple))
    }

    /// The quads of one triple.
    pub fn holding(&self, triple: Triple) -> &[Quad] {
        let from = &self.quads[self.quads.partition_point(|quad| quad.triple < triple)..];
        &from[..from.iter().take_while(|quad| quad.triple == triple).count()]
    }

    /// The first graph, with the default graph before all, that describes a node.
    fn home(&self, node: Id) -> Option<Id> {
        let from = &self.quads[self.quads.partition_point(|quad| quad.triple.s < node)..];
        from.iter().take_while(|quad| quad.triple.s == node).map(|quad| quad.graph).min_by_key(|graph| graph.some())
    }

    /// Decides which graphs an edit near `node` touches. A delete takes the triple from every graph. An
    /// add goes beside the triple that it replaces, or else where its subject, or failing that `node`, is.
    pub fn place(&self, edits: &Delta<Triple>, node: Id) -> Delta<Quad> {
        if !self.has_named_graphs {
            return edits.map(|triple| triple.in_graph(Id::NONE));
        }
        let delete: Vec<_> = edits.delete.iter().flat_map(|&triple| self.holding(triple)).copied().collect();
        let graph_for = |new: Triple| {
            let replaced = |old: &&Quad| old.triple.p == new.p && (old.triple.s == new.s || old.triple.o == new.o);
            let beside = delete.iter().filter(replaced).map(|old| old.graph).min_by_key(|graph| graph.some());
            beside.or_else(|| [new.s, node, new.o].into_iter().find_map(|node| self.home(node))).unwrap_or(Id::NONE)
        };
        Delta { add: edits.add.iter().map(|&new| new.in_graph(graph_for(new))).collect(), delete }
    }

    /// What a delta, sorted, does to the union of the graphs.
    pub fn effect(&self, delta: &Delta<Quad>) -> Delta<Triple> {
        let is_gone = |triple: &Triple| {
            self.holding(*triple).iter().all(|quad| delta.delete.binary_search(quad).is_ok())
                && delta.add.binary_search_by_key(triple, |quad| quad.triple).is_err()
        };
        Delta {
            delete: Self::triples(&delta.delete).filter(is_gone).collect(),
            add: Self::triples(&delta.add).filter(|&triple| self.holding(triple).is_empty()).collect(),
        }
    }
}
