//! The words by which a stream names its stages and their counts.

use super::Counts;
use serde_json::{Value, json};

/// A stage that signs the recipe or the `end` of a stream.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    Expand,
    Filter,
    Weight,
    Probe,
    Draw,
    Apply,
    Verify,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Expand => "expand",
            Self::Filter => "filter",
            Self::Weight => "weight",
            Self::Probe => "probe",
            Self::Draw => "draw",
            Self::Apply => "apply",
            Self::Verify => "verify",
        }
    }

    /// Its entry in the recipe, if it has no settings.
    pub fn step(self) -> Value {
        json!({"stage": self.name()})
    }

    /// Whether an entry of a recipe is this stage's. Other tools may add entries of their own.
    pub fn wrote(self, step: &Value) -> bool {
        step["stage"] == self.name()
    }
}

/// What the `end` of a stage counts.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    Injections,
    Cases,
    Kept,
    Dropped,
    Shortfalls,
    /// Cases with the edits of an earlier one.
    EqualDeltas,
}

impl Count {
    pub fn name(self) -> &'static str {
        match self {
            Self::Injections => "injections",
            Self::Cases => "cases",
            Self::Kept => "kept",
            Self::Dropped => "dropped",
            Self::Shortfalls => "shortfalls",
            Self::EqualDeltas => "equal_deltas",
        }
    }
}

pub fn counts(counts: impl IntoIterator<Item = (Count, u64)>) -> Counts {
    counts.into_iter().map(|(count, number)| (count.name().to_owned(), number)).collect()
}

/// Counts that were read from a stream may be of any size, so a sum stops at the largest number.
pub fn add_counts(sums: &mut Counts, counts: Counts) {
    for (name, count) in counts {
        let sum = sums.entry(name).or_default();
        *sum = sum.saturating_add(count);
    }
}
