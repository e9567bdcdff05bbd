//! Terms that may tell one constraint from those beside it.

use super::{Mistake, Offer, Proposer, Spot, literals};
use crate::{
    rdf::{Id, Kind},
    shapes::{Check, ConstraintId},
};

/// Terms from which variations are made.
const SEEDS: usize = 3;

impl Proposer<'_> {
    /// Many terms for the path of `carrier`, untested. They start from what passes everything around `constraint`,
    /// which is the carrier or judges its values, and vary that towards `verdict`.
    pub fn telling(&self, spot: Spot, carrier: ConstraintId, constraint: ConstraintId, verdict: bool) -> Vec<Offer> {
        let (shapes, step) = (&self.validator.program.shapes, spot.step);
        let mut sound = self.candidates_at(spot, shapes[constraint].key);
        spot.old.into_iter().for_each(|old| sound.term(old, Mistake::Peer));
        self.pool(carrier, step, true).iter().take(8).for_each(|entry| sound.pooled(entry));
        self.gather_sound(&mut sound, constraint, step);
        sound.offers.sort_by_cached_key(|offer| self.misfits(spot.node, constraint, offer.0));

        let mut candidates = self.candidates_at(spot, shapes[constraint].key);
        let seeds: Vec<Id> = sound.offers.iter().map(|offer| offer.0).take(SEEDS).collect();
        seeds.iter().for_each(|&seed| self.vary(&mut candidates, seed, step, constraint, verdict));
        if let Check::Range(_, bound) = shapes[constraint].check {
            literals::finely_around(&mut candidates, bound);
        }
        // What was varied for this constraint may have to be bent back for another.
        let varied: Vec<Id> = candidates.offers.iter().map(|offer| offer.0).take(SEEDS).collect();
        for &other in self.pools.siblings(constraint).iter().filter(|&&other| other != constraint) {
            varied.iter().chain(seeds.first()).for_each(|&seed| self.vary(&mut candidates, seed, step, other, true));
        }
        self.pool(carrier, step, false).iter().for_each(|entry| candidates.pooled(entry));
        sound.offers.iter().for_each(|offer| candidates.term(offer.0, offer.1));
        seeds.iter().take(1).for_each(|&seed| self.mistakes(&mut candidates, seed, step));
        for kind in [Kind::Iri, Kind::Blank] {
            candidates.term(self.fresh_node(spot, kind, 0), Mistake::NewNode);
        }
        self.stock(&mut candidates).into_iter().for_each(|term| candidates.term(term, Mistake::OtherProperty));
        candidates.offers
    }

    /// A few nodes that the data describes, chosen by `salt`.
    pub fn hosts(&self, salt: Id) -> Vec<Id> {
        let (terms, own) = (self.terms(), &self.validator.view.store.own);
        let salt = if terms.is_blank(salt) { 0 } else { terms.hash(salt) };
        self.candidates(&[salt]).some(own.pairs(terms.vocab().rdf_type), 2).map(|pair| pair.0).collect()
    }
}
