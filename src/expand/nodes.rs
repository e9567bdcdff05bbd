//! Constraints on what a node is: its class, and the predicates that it may have.

use super::{
    alternative::Alternative,
    links::Opening,
    propose::Spot,
    rewrite::{Aim, Rewriter},
};
use crate::{
    edit::{Kind, Polarity::Satisfy},
    query::Step,
    rdf::{Delta, Id, Pattern, Triple},
};

impl Rewriter<'_> {
    pub(super) fn class(&self, aim: Aim, value: Id, class: Id) -> Vec<Alternative> {
        let (vocab, step) = (self.terms.vocab(), Step::forward(self.terms.vocab().rdf_type));
        if !self.is_editable(value) {
            return Vec::new();
        }
        if aim.polarity == Satisfy {
            let only = match self.view.store.own.objects(value, vocab.rdf_type).collect::<Vec<_>>()[..] {
                [only] => Some(only),
                _ => None,
            };
            let places = [None].into_iter().chain(only.map(Some)).map(|old| Opening::at(value, step, old));
            let detail = |opening: &Opening| {
                if opening.spot.old.is_some() { "another class for the node" } else { "one more class for the node" }
            };
            return places
                .filter(|_| !self.terms.is_blank(class))
                .map(|opening| self.put(aim, &opening, (class, detail(&opening))))
                .collect();
        }
        let typings = self.validator.typings(value, class);
        let mut alternatives = self.erase(aim, &typings, "remove the node's class");
        let (Some(erased), Some(own)) =
            (alternatives.first().cloned(), typings.iter().find(|&&typing| self.view.store.own.contains(typing)))
        else {
            return alternatives;
        };
        let near = if own.o == class { &[class][..] } else { &[own.o, class] };
        let mut offers: Vec<_> = near.iter().flat_map(|&near| self.proposer.sibling_classes(near, value)).collect();
        offers.retain(|offer| !self.validator.is_subclass(offer.0, class));
        for (other, detail) in self.shortlist(Spot { node: value, step, old: Some(own.o) }, offers) {
            let edits = Delta { add: vec![step.triple(value, other)], ..erased.edits() };
            alternatives.push(Alternative {
                lost: erased.lost.clone(),
                ..self.operation(aim, Kind::Substitute, edits, detail)
            });
        }
        alternatives
    }

    pub(super) fn closed(&self, aim: Aim, value: Id, allowed: &[Id]) -> Vec<Alternative> {
        let is_forbidden = |predicate: Id| allowed.binary_search(&predicate).is_err();
        if aim.polarity == Satisfy {
            let mut extra = self.view.triples(Pattern::subject(value));
            extra.retain(|triple| is_forbidden(triple.p));
            return if self.is_too_many(aim, extra.len() as u64) {
                Vec::new()
            } else {
                self.erase(aim, &extra, "remove what the closed shape forbids")
            };
        }
        if !self.is_editable(value) {
            return Vec::new();
        }
        let offers = self.proposer.strays(value).into_iter().filter(|offer| is_forbidden(offer.0.p));
        let add = |(triple, detail): (Triple, &'static str)| {
            self.operation(aim, Kind::AddForbidden, Delta { delete: Vec::new(), add: vec![triple] }, detail)
        };
        let mut alternatives: Vec<_> = offers.map(add).collect();
        self.ledger
            .cut(super::limits::Limit::Candidates, alternatives.len().saturating_sub(self.limits.max_candidates));
        alternatives.truncate(self.limits.max_candidates);
        alternatives
    }
}
