//! `sh:uniqueLang`.

use crate::{
    edit::Polarity::Satisfy,
    rdf::{Id, literal},
    solve::{Aim, Alternative, Mistake, Offer, Solver},
};
use std::collections::BTreeMap;

impl Solver<'_> {
    pub(super) fn unique_lang(&self, aim: Aim, values: &[Id]) -> Vec<Alternative> {
        let mut by_tag: BTreeMap<&str, Vec<Id>> = BTreeMap::new();
        for &value in &self.shuffled(values, aim.node, aim.constraint) {
            self.terms
                .literal(value)
                .and_then(|literal| literal.language)
                .into_iter()
                .for_each(|tag| by_tag.entry(tag).or_default().push(value));
        }
        if aim.polarity == Satisfy {
            let repeats: Vec<Id> = by_tag.values().flat_map(|same| &same[1..]).copied().collect();
            return if self.is_too_many(aim, repeats.len() as u64) {
                Vec::new()
            } else {
                self.cut(aim, &repeats, "remove a second text in one language")
            };
        }
        let Some(opening) = self.opening(aim) else { return Vec::new() };
        let tagged =
            |text: Id, tag: &str| Some(self.terms.intern(&literal::tagged(&self.terms.literal(text)?.lexical, tag)));
        let texts = |tag: &str, like: Option<Id>| {
            let offers =
                self.proposer.texts(opening.spot, like, tag).into_iter().map(|text| (text, Mistake::SecondText));
            offers.filter(|offer| self.fits(opening.spot, offer.0)).collect::<Vec<Offer>>()
        };
        let firsts: Vec<Id> = by_tag.values().map(|same| same[0]).collect();
        let mut alternatives = Vec::new();
        for first in self.some_values(&firsts, aim.node, aim.constraint) {
            let tag = self.terms.literal(first).and_then(|literal| literal.language).unwrap_or_default();
            alternatives.extend(
                self.shortlist(opening.spot, texts(tag, Some(first)))
                    .into_iter()
                    .map(|offer| self.put(aim, &opening, offer)),
            );
            let retag = |&value: &Id| {
                let (place, term) = (self.place_of(aim, value)?, tagged(value, tag)?);
                self.fits(place.spot, term).then(|| self.put(aim, &place, (term, Mistake::RepeatedLanguage)))
            };
            alternatives.extend(self.shuffled(values, aim.node, aim.constraint).iter().filter_map(retag).take(1));
        }
        if firsts.is_empty() {
            let offers = texts(self.proposer.language(aim.constraint), None);
            let pairs = offers.windows(2).take(self.limits.max_candidates);
            alternatives.extend(
                pairs.filter_map(|two| {
                    self.put(aim, &opening, two[0]).and(&self.put(aim, &opening, two[1]), self.terms)
                }),
            );
        }
        alternatives
    }
}
