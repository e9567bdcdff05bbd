//! Tests of one term, and the sets that they describe.

use super::pattern::Pattern;
use crate::{
    rdf::{Id, Kind, Terms, literal::language_matches, value, xsd},
    shapes::{Bound, Comparison, LINE_BREAKS},
};
use std::sync::Arc;

/// A question that one term answers alone, exactly as the validator does.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Test {
    Kind(Kind),
    /// It has the datatype, and is well-formed.
    Datatype(Id),
    /// Fails on what it cannot compare.
    Range(Comparison, Id),
    /// Fails on a blank node, and reads an IRI's text.
    Length(Bound),
    /// Fails on a blank node, and reads an IRI's text.
    Pattern(Pattern),
    SingleLine,
    /// It has a tag that matches this range, as in `sh:languageIn`. `*` is any tag.
    Language(String),
    /// It has exactly this tag.
    Tag(String),
    /// Sorted.
    OneOf(Arc<[Id]>),
}

impl Test {
    pub fn holds(&self, terms: &Terms, term: Id) -> bool {
        let tag = || terms.literal(term).and_then(|literal| literal.language);
        match self {
            Self::Kind(kind) => terms.kind(term) == *kind,
            Self::Datatype(datatype) => terms
                .literal(term)
                .is_some_and(|literal| terms.iri(*datatype) == Some(literal.datatype) && xsd::is_well_formed(&literal)),
            Self::Range(comparison, bound) => {
                value::compare(terms, term, *bound).is_some_and(|order| comparison.holds(order))
            }
            Self::Length(bound) => terms.string(term).is_some_and(|text| bound.allows(text.chars().count())),
            Self::Pattern(pattern) => terms.string(term).is_some_and(|text| pattern.matches(&text)),
            Self::SingleLine => !terms.literal(term).is_some_and(|literal| literal.lexical.contains(LINE_BREAKS)),
            Self::Language(range) => tag().is_some_and(|tag| language_matches(tag, range)),
            Self::Tag(wanted) => tag() == Some(wanted),
            Self::OneOf(members) => members.binary_search(&term).is_ok(),
        }
    }
}

/// The terms that pass all of one list and fail all of the other.
#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub struct TermSet {
    pub passes: Vec<Test>,
    pub fails: Vec<Test>,
}

impl TermSet {
    pub fn contains(&self, terms: &Terms, term: Id) -> bool {
        self.tests().all(|(test, passes)| test.holds(terms, term) == passes)
    }

    /// Each test, and whether members pass it.
    pub(super) fn tests(&self) -> impl Iterator<Item = (&Test, bool)> + Clone {
        self.passes.iter().map(|test| (test, true)).chain(self.fails.iter().map(|test| (test, false)))
    }

    /// The patterns that members match, or those that they do not.
    pub(super) fn patterns(&self, passes: bool) -> impl Iterator<Item = &Pattern> + Clone {
        let tests = if passes { &self.passes } else { &self.fails };
        tests.iter().filter_map(|test| if let Test::Pattern(pattern) = test { Some(pattern) } else { None })
    }

    /// The shortest list that holds all members.
    pub(super) fn shortest_list(&self) -> Option<&[Id]> {
        let lists =
            self.passes.iter().filter_map(|test| if let Test::OneOf(list) = test { Some(&**list) } else { None });
        lists.min_by_key(|list| list.len())
    }

    /// Whether a member would have to pass and fail one test.
    pub(super) fn contradicts_itself(&self) -> bool {
        self.passes.iter().any(|test| self.fails.contains(test))
    }
}
