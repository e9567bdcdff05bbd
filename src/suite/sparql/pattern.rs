//! A pattern that finds some blank nodes, and how it is tightened against a wrong match.

use super::blanks::Blanks;
use crate::{
    rdf::{Id, Quad},
    support::Map,
};

/// What is true of the nodes in the broken graph. Each blank node stands for a variable.
#[derive(Default)]
pub struct Pattern {
    /// The nodes that the repair edits come first.
    pub nodes: Vec<Id>,
    /// How many those are.
    pub edited: usize,
    pub quads: Vec<Quad>,
    pub distinct: Vec<(Id, Id)>,
    pub absent: Vec<Absent>,
}

/// A `FILTER NOT EXISTS`.
pub struct Absent {
    /// May hold the term [`ANY`].
    pub quad: Quad,
    /// If set, [`ANY`] matches only blank nodes, and not these.
    pub besides: Option<Vec<Id>>,
}

/// The variable of an [`Absent`].
pub const ANY: &str = "?any";

/// The node that a solution gives in the place of each of a pattern's.
pub type Match = Map<Id, Id>;

pub fn renamed(quad: Quad, names: &Match) -> Quad {
    quad.map(|id| names.get(&id).copied().unwrap_or(id))
}

impl Pattern {
    /// The quads that the repair deletes, and the most telling one for each of `nodes`.
    pub fn new(blanks: &Blanks, nodes: Vec<Id>, deleted: &[Quad]) -> Self {
        let mut pattern = Self { edited: nodes.len(), nodes: nodes.clone(), ..Self::default() };
        for node in nodes {
            let anchor = blanks.most_telling(blanks.around(node).iter().copied());
            anchor.into_iter().for_each(|quad| pattern.require(blanks, quad));
        }
        deleted.iter().for_each(|&quad| pattern.require(blanks, quad));
        pattern
    }

    pub fn len(&self) -> usize {
        self.quads.len() + self.distinct.len() + self.absent.len()
    }

    fn require(&mut self, blanks: &Blanks, quad: Quad) {
        if !self.quads.contains(&quad) {
            self.quads.push(quad);
        }
        for node in blanks.of(quad) {
            if !self.nodes.contains(&node) {
                self.nodes.push(node);
            }
        }
    }

    /// Adds the plainest condition that rules out `wrong`, or else looks a hop further. False if nothing is left.
    pub fn tighten(&mut self, blanks: &Blanks, wrong: &Match) -> bool {
        let mut back = Match::default();
        for &node in &self.nodes {
            if let Some(other) = back.insert(wrong[&node], node) {
                self.distinct.push((other, node));
                return true;
            }
        }
        let moved: Vec<Id> = self.nodes.iter().copied().filter(|node| wrong[node] != *node).collect();
        let is_inside = |quad: Quad| blanks.of(quad).all(|node| wrong.contains_key(&node));
        let pick = |wanted: &dyn Fn(Id, Quad) -> bool| {
            let around = |node: Id| blanks.around(node).iter().copied().filter(move |&quad| wanted(node, quad));
            moved.iter().find_map(|&node| blanks.most_telling(around(node)))
        };
        // Blank nodes mostly hang from named ones, so the way up is the short way to a name.
        let mut quad = pick(&|_, quad| is_inside(quad) && !blanks.contains(renamed(quad, wrong)))
            .or_else(|| pick(&|node, quad| !is_inside(quad) && quad.triple.o == node));
        if quad.is_none() {
            let surplus = |&node: &Id| {
                blanks
                    .around(wrong[&node])
                    .iter()
                    .find_map(|&quad| Absent::ruling_out(blanks, node, quad, wrong, &back))
            };
            if let Some(absent) = moved.iter().find_map(surplus) {
                self.absent.push(absent);
                return true;
            }
            quad = pick(&|_, quad| !is_inside(quad));
        }
        quad.inspect(|&quad| self.require(blanks, quad)).is_some()
    }
}

impl Absent {
    /// The condition that `node` has nothing like `theirs`, a quad of its wrong match, if that is so.
    fn ruling_out(blanks: &Blanks, node: Id, theirs: Quad, wrong: &Match, back: &Match) -> Option<Self> {
        let any = blanks.terms.intern(ANY);
        let values = |open: Quad| -> Vec<Id> {
            let value = |quad: &Quad| {
                let pairs = || open.ids().into_iter().zip(quad.ids());
                let fits = pairs().all(|(wanted, id)| wanted == any || wanted == id);
                pairs().find(|pair| fits && pair.0 == any).map(|pair| pair.1)
            };
            blanks.around(node).iter().filter_map(value).collect()
        };
        let is_unmatched = |id: Id| blanks.terms.is_blank(id) && !back.contains_key(&id);
        let quad = theirs.map(|id| if is_unmatched(id) { any } else { back.get(&id).copied().unwrap_or(id) });
        match theirs.ids().into_iter().filter(|&id| is_unmatched(id)).count() {
            0 if !blanks.contains(quad) => {
                // Having no value at all rules out many wrong matches at once.
                let mut open = quad;
                if quad.triple.s == node {
                    open.triple.o = any;
                } else {
                    open.triple.s = any;
                }
                Some(Self { quad: if values(open).is_empty() { open } else { quad }, besides: None })
            }
            1 => {
                let all = values(quad);
                let known: Vec<Id> = all.iter().copied().filter(|&id| blanks.terms.is_blank(id)).collect();
                let is_sayable = known.iter().all(|id| wrong.contains_key(id));
                is_sayable.then(|| Self { quad, besides: (!all.is_empty()).then_some(known) })
            }
            _ => None,
        }
    }
}
