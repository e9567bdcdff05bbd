//! What filters and weights look at in an injection.

use crate::record::{Injection, Key, Kind, Needs};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use smallvec::SmallVec;
use std::borrow::Cow;

/// A few fields of an injection, borrowed from its line or its record. Reading these costs far less than all of it.
#[derive(Deserialize)]
pub struct Facts<'a> {
    pub(super) id: Key,
    #[serde(borrow)]
    pub(super) focus: Cow<'a, str>,
    #[serde(borrow)]
    pub(super) shape: Cow<'a, str>,
    pub(super) constraint: Key,
    #[serde(borrow)]
    pub(super) component: Cow<'a, str>,
    #[serde(borrow)]
    pub(super) severity: Cow<'a, str>,
    #[serde(borrow)]
    pub(super) cause: Cause<'a>,
    delete: Vec<IgnoredAny>,
    add: Vec<IgnoredAny>,
    pub(super) kinds: SmallVec<[Kind; 4]>,
    #[serde(borrow)]
    predicates: SmallVec<[Text<'a>; 2]>,
    pub(super) needs: Needs,
    pub(super) side_effects: Option<u64>,
    /// As it stands in the line, so that another can be put in its place.
    #[serde(borrow)]
    pub weight: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct Cause<'a> {
    pub constraint: Key,
    #[serde(borrow)]
    pub component: Cow<'a, str>,
}

/// serde borrows a `Cow` only as a field.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Facts<'_> {
    pub(super) fn edits(&self) -> usize {
        self.delete.len() + self.add.len()
    }

    pub(super) fn predicates(&self) -> impl Iterator<Item = &str> {
        self.predicates.iter().map(|text| &*text.0)
    }

    /// That of the target, and that of the cause if it is another.
    pub(super) fn components(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.component).chain(Some(&*self.cause.component).filter(|&cause| cause != self.component))
    }
}

impl<'a> From<&'a Injection> for Facts<'a> {
    fn from(injection: &'a Injection) -> Self {
        let cause = &injection.cause;
        Self {
            id: injection.id,
            focus: Cow::Borrowed(&injection.focus),
            shape: Cow::Borrowed(&injection.shape),
            constraint: injection.constraint,
            component: Cow::Borrowed(&injection.component),
            severity: Cow::Borrowed(&injection.severity),
            cause: Cause { constraint: cause.constraint, component: Cow::Borrowed(&cause.component) },
            delete: vec![IgnoredAny; injection.delete.len()],
            add: vec![IgnoredAny; injection.add.len()],
            kinds: injection.kinds.iter().copied().collect(),
            predicates: injection.predicates.iter().map(|predicate| Text(predicate.into())).collect(),
            needs: injection.needs,
            side_effects: injection.side_effects,
            weight: None,
        }
    }
}

/// The same of a case.
#[derive(Deserialize)]
pub struct CaseFacts<'a> {
    pub(super) id: String,
    #[serde(borrow)]
    pub(super) injections: Vec<Facts<'a>>,
    failures: Vec<Blame>,
}

#[derive(Deserialize)]
struct Blame {
    injections: Vec<IgnoredAny>,
}

impl CaseFacts<'_> {
    pub(super) fn side_effects(&self) -> u64 {
        self.failures.iter().filter(|failure| failure.injections.is_empty()).count() as u64
    }
}
