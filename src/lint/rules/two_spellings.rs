//! Misspelt classes and properties, where there is no ontology to look them up in.

use crate::{
    lint::{
        Family, Flaw, Level, Linter, Rule,
        spelling::is_same_place,
        uses::{Role, Use},
    },
    rdf::{Id, vocab::split},
    shapes::vocabulary::VOCABULARIES,
    support::{Map, text::is_slip},
};
use std::collections::BTreeMap;

pub const RULE: Rule = Rule {
    name: "two-spellings",
    family: Family::Misspelt,
    level: Level::Warning,
    about: "The shapes use an undeclared term, and another that is nearly the same.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = among(linter, Role::is_class);
    flaws.extend(among(linter, Role::is_property));
    flaws
}

fn among(linter: &Linter, has_role: fn(Role) -> bool) -> Vec<Flaw> {
    let uses = || linter.uses.iter().filter(move |used| has_role(used.role));
    // The spelling that a target has, or else the commoner one, is taken for the right one.
    let mut weights = BTreeMap::<Id, usize>::new();
    for used in uses() {
        *weights.entry(used.term).or_default() += if used.role == Role::TargetClass { 2 } else { 1 };
    }
    // Two names that are one slip apart have the same letters once one is taken from either, or from both.
    let mut alike = Map::<String, Vec<Id>>::default();
    for &term in weights.keys() {
        keys(linter, term).into_iter().for_each(|key| alike.entry(key).or_default().push(term));
    }
    let mut meant = Map::default();
    for (&term, weight) in weights.iter().filter(|&(&term, _)| !is_known(linter, term)) {
        let mut others = keys(linter, term).into_iter().flat_map(|key| alike[&key].iter().copied());
        let is_better = |&other: &Id| {
            (weights[&other], term) > (*weight, other) && is_near(linter, term, other, has_role(Role::Class))
        };
        meant.extend(others.find(is_better).map(|other| (term, other)));
    }
    let flaw = |used: &Use| {
        let [own, other] = [used.term, *meant.get(&used.term)?].map(|term| linter.name(term));
        Some(Flaw::new(used.site, format!("the shapes use both {own} and {other}")).meant(Some(other)))
    };
    uses().filter_map(flaw).collect()
}

/// Declared, or of an ontology that another rule looks it up in.
fn is_known(linter: &Linter, term: Id) -> bool {
    let is_standard = |iri: &str| VOCABULARIES.iter().any(|own| iri.starts_with(own.namespace));
    linter.ontology.is_described(term) || linter.terms.iri(term).is_some_and(is_standard)
}

fn keys(linter: &Linter, term: Id) -> Vec<String> {
    let name = split(linter.terms.iri(term).unwrap_or_default()).1.to_lowercase();
    let without = |(at, letter): (usize, char)| [&name[..at], &name[at + letter.len_utf8()..]].concat();
    name.char_indices().filter(|(_, letter)| letter.is_alphabetic()).map(without).chain([name.clone()]).collect()
}

/// Properties such as `ex:xOffset` and `ex:yOffset`, or `ex:part` and `ex:parts`, are often meant to be two.
fn is_near(linter: &Linter, a: Id, b: Id, are_classes: bool) -> bool {
    let [(own_namespace, own), (namespace, other)] =
        [a, b].map(|term| split(linter.terms.iri(term).unwrap_or_default()));
    if own_namespace != namespace {
        return own == other && is_same_place(own_namespace, namespace);
    }
    let sorted = |name: &str| {
        let mut letters: Vec<char> = name.to_lowercase().chars().collect();
        letters.sort_unstable();
        letters
    };
    let lacks_inner_letter = own.len() != other.len()
        && own.chars().next() == other.chars().next()
        && own.chars().last() == other.chars().last();
    let is_long = own.len().min(other.len()) >= if are_classes { 5 } else { 8 };
    is_slip(own, other)
        && (sorted(own) == sorted(other) || lacks_inner_letter && is_long && strsim::osa_distance(own, other) == 1)
}
