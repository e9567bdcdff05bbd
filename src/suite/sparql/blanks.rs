//! The blank nodes of a broken graph, and what is around each.

use crate::{
    rdf::{Id, Quad, Terms},
    support::{Map, Set},
};

pub struct Blanks<'a> {
    pub terms: &'a Terms<'a>,
    /// Sorted. Every quad with a blank node is here.
    pub quads: &'a [Quad],
    around: Map<Id, Vec<Quad>>,
    /// How many quads look alike once their blank nodes are hidden.
    alike: Map<Quad, usize>,
}

impl<'a> Blanks<'a> {
    pub fn new(terms: &'a Terms<'a>, quads: &'a [Quad]) -> Self {
        let mut blanks = Self { terms, quads, around: Map::default(), alike: Map::default() };
        for &quad in quads {
            for node in blanks.of(quad) {
                blanks.around.entry(node).or_default().push(quad);
            }
            let hidden = blanks.hidden(quad);
            *blanks.alike.entry(hidden).or_default() += 1;
        }
        blanks
    }

    /// The blank nodes of a quad.
    pub fn of(&self, quad: Quad) -> impl Iterator<Item = Id> + use<'a> {
        let terms = self.terms;
        quad.ids().into_iter().filter(move |&id| terms.is_blank(id))
    }

    fn hidden(&self, quad: Quad) -> Quad {
        quad.map(|id| if self.terms.is_blank(id) { Id::NONE } else { id })
    }

    pub fn around(&self, node: Id) -> &[Quad] {
        self.around.get(&node).map_or(&[], Vec::as_slice)
    }

    pub fn contains(&self, quad: Quad) -> bool {
        self.quads.binary_search(&quad).is_ok()
    }

    /// The quad that matches the fewest others. Engines agree on IRIs more than on literals, so those win a tie.
    pub fn most_telling(&self, quads: impl Iterator<Item = Quad>) -> Option<Quad> {
        quads.min_by_key(|&quad| (self.alike.get(&self.hidden(quad)), self.terms.is_literal(quad.triple.o)))
    }

    /// The blank nodes that `starts` lead to through other blank nodes, in the graph or in `links`.
    pub fn connected(&self, starts: impl IntoIterator<Item = Id>, links: &[Quad]) -> Vec<Id> {
        let mut seen = Set::default();
        let mut nodes: Vec<Id> = starts.into_iter().filter(|&node| seen.insert(node)).collect();
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            let quads = self.around(node).iter().chain(links.iter().filter(|quad| quad.ids().contains(&node)));
            nodes.extend(quads.flat_map(|&quad| self.of(quad)).filter(|&other| seen.insert(other)));
            next += 1;
        }
        nodes
    }
}
