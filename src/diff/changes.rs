//! The result of comparing two versions of some shapes.

use crate::{record::Key, shapes::Severity};
use serde::Serialize;

/// How two versions of some shapes are compared.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Results of a lower severity do not make a graph fail.
    pub min_severity: Severity,
}

/// What a change to the shapes means. It serializes to the object of `misshape diff --json`.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether the new shapes reject a graph that the old ones accept.
    pub stricter: DiffAnswer,
    /// Whether the new shapes accept a graph that the old ones reject.
    pub looser: DiffAnswer,
    /// In the order of their kinds, shapes and paths.
    pub changes: Vec<DiffEntry>,
}

/// The answer to one question of a [`Diff`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffAnswer {
    /// There is a witness.
    Yes,
    /// It is proved that there is none.
    No,
    /// There is neither a witness nor a proof.
    Unknown,
}

/// What sort of change a [`DiffEntry`] is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DiffKind {
    /// The old shapes accept its witness, and the new ones reject it.
    Stricter,
    /// The old shapes reject its witness, and the new ones accept it.
    Looser,
    /// The same thing is asked, with another severity.
    Severity,
    /// It was not decided whether it changes a verdict.
    Unknown,
}

/// One change to the shapes.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct DiffEntry {
    /// What sort of change it is.
    pub kind: DiffKind,
    /// The shape, with a prefix where one fits. For a change to the vocabulary, the term that it is about.
    pub shape: String,
    /// The path from that shape to the values that the change is about, in SPARQL's syntax.
    pub path: Option<String>,
    /// A sentence, in which all text from the shapes stands in Markdown's code spans.
    pub summary: String,
    /// A Turtle document that the validator has judged under both versions.
    pub witness: Option<String>,
    /// For an unknown change, which of the two questions it leaves open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<DiffKind>,
    /// For a stricter change, the nodes of the data that fail it, if there is any data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Affected>,
    #[serde(skip)]
    pub(super) blame: Blame,
}

/// The failures that a stricter change is about.
#[derive(Clone, PartialEq, Debug, Default)]
pub(super) struct Blame {
    /// Those of these constraints, or with one of them among their causes.
    pub constraints: Vec<Key>,
    /// Whether the constraints are as they were, so that a node that failed before says nothing of the change.
    pub is_indirect: bool,
}

/// The focus nodes of the data that fail a stricter change.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Affected {
    /// How many there are.
    pub nodes: usize,
    /// How many of them have no failure under the old shapes.
    pub valid_before: usize,
    /// The names of the first few.
    pub examples: Vec<String>,
}

impl DiffEntry {
    pub(super) fn new(kind: DiffKind, shape: String, path: Option<String>, summary: String) -> Self {
        Self { kind, shape, path, summary, witness: None, question: None, data: None, blame: Blame::default() }
    }
}

impl Diff {
    pub(super) fn new(mut changes: Vec<DiffEntry>) -> Self {
        changes.sort_by_cached_key(|own| (own.kind, own.shape.clone(), own.path.clone(), own.summary.clone()));
        changes.dedup_by(|a, b| (a.kind, &a.shape, &a.path, &a.summary) == (b.kind, &b.shape, &b.path, &b.summary));
        let answer = |question: DiffKind| {
            if changes.iter().any(|change| change.kind == question) {
                DiffAnswer::Yes
            } else if changes.iter().any(|change| change.question == Some(question)) {
                DiffAnswer::Unknown
            } else {
                DiffAnswer::No
            }
        };
        Self { stricter: answer(DiffKind::Stricter), looser: answer(DiffKind::Looser), changes }
    }
}
