//! Writing a graph that another tool made in a case's own terms: its blank-node labels, and its spellings of
//! literals. After that, graphs compare as plain sets.

use crate::{
    rdf::{
        Delta, Id, Quad, Terms, Triple,
        iso::{self, Alignment},
        value::{self, Literals},
    },
    support::{Map, Set, error::Result},
};

/// Whether a blank node that has a label of the broken graph is that node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    Kept,
    Arbitrary,
}

/// The two graphs of a case. Like all quads here, theirs are sorted, with no repeats.
pub struct Matcher<'a> {
    pub terms: &'a Terms<'a>,
    pub reference: &'a [Quad],
    pub broken: &'a [Quad],
    /// What turns the reference into the broken graph.
    pub delta: &'a Delta<Quad>,
    pub literals: Literals,
}

/// A graph with the case's blank-node labels.
pub struct Matched {
    /// With the case's spellings too.
    pub quads: Vec<Quad>,
    /// With its own spellings, if they differ.
    pub as_spelled: Option<Vec<Quad>>,
}

impl Matcher<'_> {
    /// A graph that is isomorphic to the reference comes back as the reference.
    pub fn in_known_terms(&self, answer: Vec<Quad>, labels: Labels) -> Result<Vec<Quad>> {
        Ok(self.matched(answer, labels)?.quads)
    }

    pub fn matched(&self, answer: Vec<Quad>, labels: Labels) -> Result<Matched> {
        if answer == self.reference || answer == self.broken {
            return Ok(Matched { quads: answer, as_spelled: None });
        }
        let nearest = self.respelled(self.relabelled(&answer, labels)?);
        // Matching is greedy, and may have missed that the graphs are the same.
        for known in [self.reference, self.broken] {
            if differ_at_blank_nodes_only(self.terms, known, &nearest.quads) {
                let outline = self.outline(&answer);
                let mut alignment = Alignment::new(self.terms, &outline);
                alignment.match_copies(&self.outline(known))?;
                let exact = self.respelled(alignment.rename(&answer));
                if exact.quads == known {
                    return Ok(exact);
                }
            }
        }
        Ok(nearest)
    }

    fn relabelled(&self, answer: &[Quad], labels: Labels) -> Result<Vec<Quad>> {
        let known = match labels {
            Labels::Kept => {
                let added = blank_nodes(self.terms, &Delta::between(self.broken, answer).add);
                if added.is_empty() {
                    return Ok(answer.to_vec());
                }
                &blank_nodes(self.terms, self.reference) | &blank_nodes(self.terms, &self.delta.add)
            }
            Labels::Arbitrary => Set::default(),
        };
        let nodes = blank_nodes(self.terms, answer);
        if nodes.is_subset(&known) {
            return Ok(answer.to_vec());
        }
        let outline = self.outline(answer);
        let mut alignment = Alignment::new(self.terms, &outline);
        for &node in nodes.intersection(&known) {
            alignment.pair(node, node);
        }
        alignment.match_copies(&self.outline(self.reference))?;
        if labels == Labels::Arbitrary {
            alignment.match_copies(&self.outline(self.broken))?;
        }
        alignment.match_similar(&self.outline(&[self.reference, &self.delta.add].concat()));
        Ok(alignment.rename(answer))
    }

    /// What blank nodes are matched by: their quads, with literals that compare equal made the same.
    fn outline(&self, quads: &[Quad]) -> Vec<Quad> {
        let with_blanks = quads.iter().filter(|quad| has_blank_node(self.terms, quad));
        sorted(with_blanks.map(|&quad| self.by_value(quad)).collect())
    }

    fn by_value(&self, quad: Quad) -> Quad {
        match self.literals {
            Literals::Exact => quad,
            Literals::Value => with_object(quad, value::canonical(self.terms, quad.triple.o)),
        }
    }

    /// Gives each value the spellings that the reference, or else the broken graph, has for it in that place.
    fn respelled(&self, answer: Vec<Quad>) -> Matched {
        if self.literals == Literals::Exact {
            return Matched { quads: answer, as_spelled: None };
        }
        let difference = Delta::between(self.reference, &answer);
        let places: Set<_> = difference.iter().map(|quad| (quad.triple.s, quad.triple.p)).collect();
        let spellings = |quads: &[Quad]| {
            let mut spellings: Map<Quad, Vec<Quad>> = Map::default();
            for &place in &places {
                let from = &quads[quads.partition_point(|quad| (quad.triple.s, quad.triple.p) < place)..];
                for &quad in from.iter().take_while(|quad| (quad.triple.s, quad.triple.p) == place) {
                    spellings.entry(self.by_value(quad)).or_default().push(quad);
                }
            }
            spellings
        };
        let (right, injected) = (spellings(self.reference), spellings(&self.delta.add));
        let mut edits = Delta::default();
        for (value, given) in spellings(&answer) {
            let (right, injected) = (right.get(&value), injected.get(&value));
            // Where the spelling is itself the injected error, leaving it is no repair.
            let is_left = |quad: &&Quad| injected.is_some_and(|injected| injected.contains(quad));
            let others: Vec<_> = given.iter().filter(|quad| !is_left(quad)).collect();
            // A second spelling beside the first is one more value to a validator, so the two are not merged.
            if let Some(known) = right.or(injected).filter(|known| (1..=known.len()).contains(&others.len())) {
                let is_missing = |quad: &&Quad| self.delta.delete.binary_search(quad).is_ok() && !given.contains(quad);
                let is_untouched = others.iter().all(|quad| known.contains(quad));
                edits.delete.extend(others);
                edits.add.extend(known.iter().filter(|quad| !(is_untouched && is_missing(quad))));
            }
        }
        let quads = edits.applied_to(&answer);
        Matched { as_spelled: (quads != answer).then_some(answer), quads }
    }
}

/// Whether two graphs are isomorphic once every literal is one placeholder.
pub fn are_alike_but_for_literals(terms: &Terms, a: &[Quad], b: &[Quad]) -> Result<bool> {
    let placeholder = terms.intern("\"\"");
    let masked = |quads: &[Quad]| {
        let mask = |&quad: &Quad| if terms.is_literal(quad.triple.o) { with_object(quad, placeholder) } else { quad };
        sorted(quads.iter().map(mask).collect())
    };
    let (a, b) = (masked(a), masked(b));
    let is_possible = a.len() == b.len() && differ_at_blank_nodes_only(terms, &a, &b);
    Ok(a == b || is_possible && iso::fingerprint(terms, &a)? == iso::fingerprint(terms, &b)?)
}

/// Whether two graphs differ, and other labels might make them one.
fn differ_at_blank_nodes_only(terms: &Terms, a: &[Quad], b: &[Quad]) -> bool {
    let difference = Delta::between(a, b);
    !difference.delete.is_empty()
        && !difference.add.is_empty()
        && difference.iter().all(|quad| has_blank_node(terms, quad))
}

pub fn has_blank_node(terms: &Terms, quad: &Quad) -> bool {
    quad.ids().into_iter().any(|id| terms.is_blank(id))
}

fn blank_nodes(terms: &Terms, quads: &[Quad]) -> Set<Id> {
    quads.iter().flat_map(|quad| quad.ids()).filter(|&id| terms.is_blank(id)).collect()
}

fn with_object(quad: Quad, o: Id) -> Quad {
    Triple { o, ..quad.triple }.in_graph(quad.graph)
}

pub fn sorted(mut quads: Vec<Quad>) -> Vec<Quad> {
    // The stable sort is the quick one on quads that are nearly in order.
    quads.sort();
    quads.dedup();
    quads
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rdf::{Dictionary, read},
        tests::for_seeds,
    };

    /// The lines of `answer` in known terms. Each graph is the values of one subject and predicate.
    fn decimals(reference: &[&str], broken: &[&str], answer: &[&str]) -> Vec<String> {
        let dictionary = Dictionary::new();
        let terms = &Terms::new(&dictionary);
        let quad = |value| format!("<x:s> <x:p> \"{value}\"^^<http://www.w3.org/2001/XMLSchema#decimal> .");
        let [reference, broken, answer] = [reference, broken, answer].map(|values| {
            sorted(values.iter().map(|value| read::line(terms, quad(value).as_bytes()).unwrap()).collect())
        });
        let delta = &Delta::between(&reference, &broken);
        let matcher = Matcher { terms, reference: &reference, broken: &broken, delta, literals: Literals::Value };
        let known = matcher.in_known_terms(answer, Labels::Arbitrary).unwrap();
        known.iter().map(|quad| terms.string(quad.triple.o).unwrap().into_owned()).collect()
    }

    #[test]
    fn spellings_that_a_store_merged_come_back() {
        assert_eq!(decimals(&["1.0", "1.00", "2"], &["1.0", "1.00"], &["1.0", "2.0"]), ["1.0", "1.00", "2"]);
    }

    #[test]
    fn an_injected_value_keeps_its_spelling() {
        assert_eq!(decimals(&["1"], &["1", "02"], &["1", "2"]), ["1", "02"]);
    }

    #[test]
    fn an_injected_spelling_is_not_mended_for_free() {
        assert_eq!(decimals(&["1"], &["01"], &["01", "7"]), ["01", "7"]);
        assert_eq!(decimals(&["1", "01"], &["1"], &["1", "7"]), ["1", "7"]);
    }

    /// Few predicates and no other terms, so that the graphs have cycles and symmetries.
    #[test]
    fn other_labels_are_never_an_edit() {
        for_seeds(250, |dice| {
            let edge = |_| (dice.below(7), dice.below(2), dice.below(7));
            let (edges, mut labels) = (Vec::from_iter((0..2 + dice.below(10)).map(edge)), Vec::from_iter(0..7));
            dice.shuffle(&mut labels);
            let dictionary = Dictionary::new();
            let terms = &Terms::new(&dictionary);
            let graph = |edges: &[(usize, usize, usize)], label: &dyn Fn(usize) -> usize| {
                let line = |&(s, p, o)| format!("_:b{} <x:{p}> _:b{} .", label(s), label(o));
                sorted(edges.iter().map(|edge| read::line(terms, line(edge).as_bytes()).unwrap()).collect())
            };
            let (reference, broken) = (&graph(&edges, &|node| node), &graph(&edges[1..], &|node| node));
            let delta = &Delta::between(reference, broken);
            let matcher = Matcher { terms, reference, broken, delta, literals: Literals::Value };
            for trust in [Labels::Kept, Labels::Arbitrary] {
                for (edges, known) in [(&edges[..], reference), (&edges[1..], broken)] {
                    assert_eq!(&matcher.in_known_terms(graph(edges, &|node| labels[node]), trust).unwrap(), known);
                }
            }
        });
    }
}
