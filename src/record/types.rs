//! Injections, failures and cases.

use super::{Edit, Key, Term};
pub use crate::edit::{Kind, Polarity};
use crate::rdf::Delta;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Fields that we don't know, kept so that other tools can annotate.
pub type Extra = BTreeMap<String, serde_json::Value>;

/// A record's unknown fields. `type` is not one: the writer supplies it.
pub fn untyped<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Extra, D::Error> {
    let mut extra = Extra::deserialize(deserializer)?;
    extra.remove("type");
    Ok(extra)
}

/// Where a solver could learn the exact repair, from easiest to hardest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clue {
    /// The report alone: delete what it names
    Report,
    /// The wrong value itself: a slip, another spelling or datatype
    Value,
    /// The shapes: they allow just one value
    Shapes,
    /// The rest of the graph: an inverse link, what similar nodes have, a single fitting candidate
    Graph,
    /// Nothing: it would be a guess
    None,
}

/// A sort of error that takes reasoning to undo.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Family {
    /// One mistake on many nodes, exactly alike
    Systematic,
    /// An edit that touches no failure's focus
    Distant,
    /// Several repairs conform, and the nearest look-alike suggests a wrong one
    Ambiguous,
    /// A reference copied from a similar node, or the values of two nodes exchanged
    Crossed,
}

impl Family {
    pub(crate) const ALL: [Self; 4] = [Self::Systematic, Self::Distant, Self::Ambiguous, Self::Crossed];
}

impl Clue {
    /// That of a case, from those of its injections. It is unknown if one of them is.
    pub(crate) fn hardest(clues: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        clues.into_iter().try_fold(Self::Report, |hardest, clue| Some(hardest.max(clue?)))
    }
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Cause {
    pub node: Term,
    pub constraint: Key,
    pub component: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Another cause of an injection, which has no injection of its own.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Also {
    pub cause: Cause,
    pub depth: u32,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Operation {
    pub kind: Kind,
    pub polarity: Polarity,
    pub node: Term,
    /// The constraint that the operation makes `node` fail, or pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub constraint: Option<Key>,
    pub delete: Vec<Edit>,
    pub add: Vec<Edit>,
    #[serde(default)]
    pub detail: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Edits that together make one focus node fail one constraint, its target. It is a candidate until a draw proves it.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Injection {
    pub(crate) id: Key,
    pub(crate) focus: Term,
    pub(crate) shape: Term,
    pub(crate) source: Term,
    pub(crate) constraint: Key,
    pub(crate) component: String,
    /// An IRI, or a path in SPARQL's syntax.
    pub(crate) path: Option<String>,
    pub(crate) severity: String,
    pub(crate) cause: Cause,
    pub(crate) depth: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) also: Vec<Also>,
    pub(crate) delete: Vec<Edit>,
    pub(crate) add: Vec<Edit>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) predicates: Vec<Term>,
    pub(crate) operations: Vec<Operation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) clue: Option<Clue>,
    /// The lines of the broken graph or the background that its repair follows from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) evidence: Vec<Edit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) family: Option<Family>,
    /// Whether it adds a triple whose predicate the reference never uses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) new_predicate: bool,
    pub(crate) weight: f64,
    /// Whether its weight is its part of a group's share, so that it counts apart from other records of its id.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) balanced: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) failures: Option<Vec<Failure>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) side_effects: Option<u64>,
    #[serde(flatten, deserialize_with = "untyped")]
    pub(crate) extra: Extra,
}

impl Injection {
    /// Its target and its causes.
    pub(crate) fn constraints(&self) -> impl Iterator<Item = Key> {
        [self.constraint, self.cause.constraint].into_iter().chain(self.also.iter().map(|also| also.cause.constraint))
    }

    /// Makes one of its other causes the `cause`, if `constraint` is one.
    pub(crate) fn lead_with(&mut self, constraint: Key) {
        let Some(also) = self.also.iter_mut().find(|also| also.cause.constraint == constraint) else { return };
        std::mem::swap(&mut also.cause, &mut self.cause);
        std::mem::swap(&mut also.depth, &mut self.depth);
    }
}

/// A validation result of any severity.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub(crate) focus: Term,
    pub(crate) shape: Term,
    pub(crate) source: Term,
    pub(crate) constraint: Key,
    pub(crate) component: String,
    pub(crate) path: Option<String>,
    pub(crate) value: Option<Term>,
    pub(crate) severity: String,
    pub(crate) message: String,
    /// The positions of the injections whose own failure it is.
    pub(crate) injections: Vec<usize>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Failure {
    /// What makes it one failure and not another.
    pub(crate) fn identity(&self) -> (&str, Key, Option<&str>, Option<&str>) {
        (&self.focus, self.constraint, self.path.as_deref(), self.value.as_deref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    Universe,
    Sample,
}

/// Some injections that stand together, with the failures of the broken graph and the repair.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Case {
    pub(crate) id: String,
    pub(crate) k: u32,
    pub(crate) seed: u64,
    pub(crate) injections: Vec<Injection>,
    pub(crate) delta: Delta<Edit>,
    pub(crate) repair: Delta<Edit>,
    pub(crate) failures: Vec<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) clue: Option<Clue>,
    pub(crate) shortfall: Option<Shortfall>,
    /// Whether each injection is claimed to be necessary.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) necessary: bool,
    /// In a cover: the constraint that the case is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) covers: Option<Key>,
    /// In a cover: whether the graph would pass without that constraint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) isolated: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) verified: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) problems: Vec<String>,
    /// In a suite: whether the case has a `repair.ru`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sparql_repair: Option<bool>,
    #[serde(flatten, deserialize_with = "untyped")]
    pub(crate) extra: Extra,
}

impl Case {
    pub(crate) fn families(&self) -> std::collections::BTreeSet<Family> {
        self.injections.iter().filter_map(|injection| injection.family).collect()
    }

    /// Those of its injections' targets.
    pub(crate) fn components(&self) -> std::collections::BTreeSet<&str> {
        self.injections.iter().map(|injection| &*injection.component).collect()
    }
}
