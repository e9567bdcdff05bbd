//! The marks of one answer, and what scores say of their cases.

use super::{Case, Clue, Edit, Family};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How well one answer repairs its case.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// Whether the answer could be read and applied.
    pub parses: bool,
    /// Whether the repaired graph has no failure beyond the baseline.
    pub conforms: bool,
    /// Whether it conforms, and is the reference but for its literals.
    pub relaxed: bool,
    /// Whether it conforms, and is the reference up to the labels of blank nodes.
    pub isomorphic: bool,
    /// From 0, for no change or for ruin, to 1, for the reference alone. It is NaN in a score that was stored without one.
    #[serde(default = "unknown")]
    pub reward: f64,
    /// How many of `parses`, `conforms`, `relaxed` and `isomorphic` hold in that order, each only with those before it.
    #[serde(default)]
    pub tier: u8,
    /// The share of the answer's edits that the repair has.
    #[serde(default)]
    pub precision: f64,
    /// The share of the repair's edits that the answer has.
    #[serde(default)]
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    #[serde(default)]
    pub f1: f64,
    /// The failures of the case that are gone.
    #[serde(default)]
    pub fixed: usize,
    /// The failures of the case that are still there.
    #[serde(default)]
    pub remaining: usize,
    /// The failures that the case did not have.
    #[serde(default)]
    pub introduced: usize,
    /// The quads of the reference that the answer deletes.
    #[serde(default)]
    pub collateral: usize,
    /// Why the answer could not be applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// If it was asked for: the failures that are left, or the error, as text for a model's next turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) net_edits: Option<NetEdits>,
}

/// What an answer deleted from the broken graph and added to it, in the suite's terms.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct NetEdits {
    pub delete: Vec<Edit>,
    pub add: Vec<Edit>,
    /// How many are not listed.
    pub more: usize,
}

/// How many marks [`Score::measures`] gives.
pub const MEASURES: usize = 13;

fn unknown() -> f64 {
    f64::NAN
}

impl Score {
    /// Those of no answer to a case with this many failures.
    pub(crate) fn failed(failures: usize) -> Self {
        Self { remaining: failures, ..Self::default() }
    }

    /// With the tier that its marks give. A stored score may have none, or a mark that lacks the one before it.
    pub(crate) fn tiered(mut self) -> Self {
        self.relaxed &= self.conforms;
        self.isomorphic &= self.conforms;
        let ladder = [self.parses, self.conforms, self.relaxed, self.isomorphic];
        Self { tier: ladder.into_iter().take_while(|&holds| holds).count() as u8, ..self }
    }

    /// Each mark as a number that can be averaged.
    pub(crate) fn measures(&self) -> [(&'static str, f64); MEASURES] {
        [
            ("parses", self.parses.into()),
            ("conforms", self.conforms.into()),
            ("relaxed", self.relaxed.into()),
            ("isomorphic", self.isomorphic.into()),
            ("precision", self.precision),
            ("recall", self.recall),
            ("f1", self.f1),
            ("tier", self.tier.into()),
            ("fixed", self.fixed as f64),
            ("remaining", self.remaining as f64),
            ("introduced", self.introduced as f64),
            ("collateral", self.collateral as f64),
            ("reward", self.reward),
        ]
    }
}

/// What a score says of its case.
#[derive(Serialize, Deserialize)]
pub struct About {
    pub uid: String,
    pub suite: String,
    pub k: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clue: Option<Clue>,
    /// Those of its injections.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub family: BTreeSet<Family>,
    /// Of its injections' targets.
    pub components: BTreeSet<String>,
    pub world: String,
}

impl About {
    pub const FIELDS: [&str; 7] = ["uid", "suite", "k", "clue", "family", "components", "world"];

    /// With no uid and no suite, which a case does not know.
    pub fn of(case: &Case, world: &str) -> Self {
        Self {
            uid: String::new(),
            suite: String::new(),
            k: case.k,
            clue: case.clue,
            family: case.families(),
            components: case.components().into_iter().map(str::to_owned).collect(),
            world: world.to_owned(),
        }
    }
}

/// In a summary: a case that some models left without an answer.
#[derive(Serialize, Deserialize)]
pub struct Missing {
    pub case: String,
    /// Values of `model`, with `null` for answers that have none.
    pub models: Vec<serde_json::Value>,
    pub failures: usize,
    #[serde(flatten)]
    pub about: About,
}
