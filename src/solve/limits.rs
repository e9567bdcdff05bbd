//! The limits of the search.

use crate::support::{
    error::{Error, Result},
    limits::SHAPE_DEPTH,
};

/// How far `expand` searches. A limit keeps a fair sample by stable hash, and what it cuts is counted.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Alternatives kept at one choice
    pub max_alternatives: usize,
    /// Values attacked for each constraint at a node
    pub max_values: usize,
    /// New terms tried for each value
    pub max_candidates: usize,
    /// Combinations kept where several edits are needed at once
    pub max_combinations: usize,
    /// Nested shapes entered, one inside another
    pub max_depth: usize,
    /// Injections kept for one focus node and constraint
    pub max_per_target: usize,
    /// Focus nodes searched for each SPARQL constraint, chosen before sharding
    pub max_foci: usize,
    /// Edits tried for each focus node of a SPARQL constraint
    pub max_steps: usize,
    /// Also break nodes that have no triples of their own in the reference
    pub external_foci: bool,
    /// Attack at most N focus nodes for each shape, chosen by stable hash before sharding [default: all]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_foci: Option<usize>,
    /// Find the errors of the hard families, in place of the usual ones
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub families: bool,
}

impl Limits {
    /// The greatest value of any limit.
    pub(crate) const MOST: usize = 1_000_000;

    /// Holds the library's callers to the ranges of the flags.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { max_alternatives, max_values, max_candidates, max_combinations, max_per_target, .. } = *self;
        let sizes = [max_alternatives, max_values, max_candidates, max_combinations, max_per_target];
        let mut sizes = sizes.into_iter().chain([self.max_foci, self.max_steps]).chain(self.sample_foci);
        if self.max_depth <= SHAPE_DEPTH && sizes.all(|size| (1..=Self::MOST).contains(&size)) {
            return Ok(());
        }
        Err(Error::input(format!(
            "max_depth may be {SHAPE_DEPTH} at most, and the other limits from 1 to {}",
            Self::MOST
        )))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_alternatives: 24,
            max_values: 6,
            max_candidates: 3,
            max_combinations: 12,
            max_depth: 12,
            max_per_target: 64,
            max_foci: 8,
            max_steps: 200,
            external_foci: false,
            sample_foci: None,
            families: false,
        }
    }
}
