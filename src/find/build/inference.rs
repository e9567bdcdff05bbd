//! The links that rules add beside a link, as for an inverse or a more general property.

use crate::{
    engine::Model,
    query::Step,
    rdf::{Delta, Id, Pattern, Terms, Triple},
    support::Map,
};
use std::{cell::RefCell, rc::Rc};

/// A link, with the classes of its two ends.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Situation {
    pub from: Vec<Id>,
    pub step: Step,
    pub to: Vec<Id>,
}

#[derive(Default)]
pub struct Inference(RefCell<Map<Situation, Rc<[Step]>>>);

impl Inference {
    /// The other steps that lead between the two ends once the rules have run on just that much.
    pub fn steps(&self, model: &Model, terms: &Terms, situation: Situation) -> Rc<[Step]> {
        if model.program.shapes.rules.is_empty() || situation.step.predicate == terms.vocab().rdf_type {
            return Rc::new([]);
        }
        self.0.borrow_mut().entry(situation).or_insert_with_key(|own| try_out(model, terms, own).into()).clone()
    }
}

fn try_out(model: &Model, terms: &Terms, situation: &Situation) -> Vec<Step> {
    let [from, to] = ["urn:misshape:from", "urn:misshape:to"].map(|iri| terms.intern_iri(iri));
    let mut triples = vec![situation.step.triple(from, to)];
    for (node, classes) in [(from, &situation.from), (to, &situation.to)] {
        triples.extend(classes.iter().map(|&class| Triple::new(node, terms.vocab().rdf_type, class)));
    }
    triples.sort_unstable();
    triples.dedup();
    // Rules that pass a limit do so again when the graph is checked, which reports it.
    let Ok(graph) = model.edited(terms, &Delta { delete: Vec::new(), add: triples }) else { return Vec::new() };
    let between = |s, o| graph.view().triples(Pattern { s: Some(s), p: None, o: Some(o) }).into_iter();
    let backwards = between(to, from).map(|triple| Step::forward(triple.p).reversed());
    let mut steps: Vec<Step> = between(from, to).map(|triple| Step::forward(triple.p)).chain(backwards).collect();
    steps.retain(|&step| step != situation.step);
    steps.sort_by_key(|step| (step.predicate, step.is_inverse));
    steps
}
