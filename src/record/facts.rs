//! The few fields of an injection or a case that filters, weights, samples and counts look at.

use super::{Clue, Family, Injection, Key, Kind, Shortfall, key::Text};
use crate::{
    rdf::Delta,
    support::error::{Error, Result},
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use smallvec::SmallVec;
use std::borrow::Cow;

/// A few fields of an injection, borrowed from its line or its record. Reading these costs far less than all of it.
#[derive(Deserialize)]
pub struct Facts<'a> {
    pub id: Key,
    #[serde(borrow)]
    pub focus: Cow<'a, str>,
    #[serde(borrow)]
    pub shape: Cow<'a, str>,
    pub constraint: Key,
    #[serde(borrow)]
    pub component: Cow<'a, str>,
    #[serde(borrow, default)]
    path: Option<Text<'a>>,
    #[serde(borrow)]
    pub severity: Cow<'a, str>,
    #[serde(borrow)]
    pub cause: CauseFacts<'a>,
    #[serde(borrow, default)]
    also: Vec<AlsoFacts<'a>>,
    delete: Vec<IgnoredAny>,
    add: Vec<IgnoredAny>,
    pub kinds: SmallVec<[Kind; 4]>,
    #[serde(borrow)]
    predicates: SmallVec<[Text<'a>; 2]>,
    pub clue: Option<Clue>,
    pub family: Option<Family>,
    #[serde(default)]
    pub new_predicate: bool,
    #[serde(default)]
    pub balanced: bool,
    pub side_effects: Option<u64>,
    /// As it stands in the line, so that another can be put in its place.
    #[serde(borrow)]
    weight: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct CauseFacts<'a> {
    pub constraint: Key,
    #[serde(borrow)]
    pub component: Cow<'a, str>,
}

impl<'a> From<&'a super::Cause> for CauseFacts<'a> {
    fn from(cause: &'a super::Cause) -> Self {
        Self { constraint: cause.constraint, component: Cow::Borrowed(&cause.component) }
    }
}

#[derive(Deserialize)]
struct AlsoFacts<'a> {
    #[serde(borrow)]
    cause: CauseFacts<'a>,
}

impl<'a> Facts<'a> {
    /// The weight in the line, and the part of the line that holds it.
    pub fn weight(&self) -> Result<(f64, &'a str)> {
        let text = self.weight.map_or("", RawValue::get);
        Ok((text.parse().map_err(|_| Error::input("bad injection: it needs a number as its `weight`"))?, text))
    }

    /// Its target and its causes.
    pub fn constraints(&self) -> impl Iterator<Item = Key> {
        [self.constraint, self.cause.constraint].into_iter().chain(self.also.iter().map(|also| also.cause.constraint))
    }

    pub fn path(&self) -> Option<&str> {
        self.path.as_ref().map(|text| &*text.0)
    }

    /// How many quads it deletes, and how many it adds.
    pub fn sides(&self) -> (usize, usize) {
        (self.delete.len(), self.add.len())
    }

    pub fn edits(&self) -> usize {
        self.delete.len() + self.add.len()
    }

    pub fn predicates(&self) -> impl Iterator<Item = &str> {
        self.predicates.iter().map(|text| &*text.0)
    }

    /// That of the target, and that of the cause if it is another.
    pub fn components(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.component).chain(Some(&*self.cause.component).filter(|&cause| cause != self.component))
    }
}

impl<'a> From<&'a Injection> for Facts<'a> {
    fn from(injection: &'a Injection) -> Self {
        Self {
            id: injection.id,
            focus: Cow::Borrowed(&injection.focus),
            shape: Cow::Borrowed(&injection.shape),
            constraint: injection.constraint,
            component: Cow::Borrowed(&injection.component),
            path: injection.path.as_deref().map(|path| Text(Cow::Borrowed(path))),
            severity: Cow::Borrowed(&injection.severity),
            cause: (&injection.cause).into(),
            also: injection.also.iter().map(|also| AlsoFacts { cause: (&also.cause).into() }).collect(),
            delete: vec![IgnoredAny; injection.delete.len()],
            add: vec![IgnoredAny; injection.add.len()],
            kinds: injection.kinds.iter().copied().collect(),
            predicates: injection.predicates.iter().map(|predicate| Text(Cow::Borrowed(predicate))).collect(),
            clue: injection.clue,
            family: injection.family,
            new_predicate: injection.new_predicate,
            balanced: injection.balanced,
            side_effects: injection.side_effects,
            weight: None,
        }
    }
}

/// The same of a case.
#[derive(Deserialize)]
pub struct CaseFacts<'a> {
    pub id: String,
    #[serde(borrow)]
    pub injections: Vec<Facts<'a>>,
    pub failures: Vec<FailureFacts>,
    // A filter does without these, so a case that another tool trimmed may lack them.
    #[serde(default)]
    pub k: u32,
    #[serde(default)]
    pub delta: Delta<IgnoredAny>,
    pub shortfall: Option<Shortfall>,
    pub isolated: Option<bool>,
}

#[derive(Deserialize)]
pub struct FailureFacts {
    pub constraint: Option<Key>,
    injections: Vec<IgnoredAny>,
}

impl CaseFacts<'_> {
    pub fn clue(&self) -> Option<Clue> {
        Clue::hardest(self.injections.iter().map(|injection| injection.clue))
    }

    pub fn side_effects(&self) -> u64 {
        self.failures.iter().filter(|failure| failure.injections.is_empty()).count() as u64
    }
}
