//! The limits of the search.

use crate::support::{
    error::{Error, Result},
    limits::SHAPE_DEPTH,
};
use clap::builder::RangedU64ValueParser;

const MOST: usize = 1_000_000;

fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MOST as u64)
}

/// How far `expand` searches. A limit keeps a fair sample by stable hash, and what it cuts is counted.
#[derive(Clone, Debug, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Limits of the search", about = None, long_about = None)]
#[non_exhaustive]
pub struct Limits {
    /// Alternatives kept at one choice
    #[arg(long, value_name = "N", default_value_t = Self::default().max_alternatives, value_parser = at_least_one())]
    pub max_alternatives: usize,
    /// Values attacked for each constraint at a node
    #[arg(long, value_name = "N", default_value_t = Self::default().max_values, value_parser = at_least_one())]
    pub max_values: usize,
    /// New terms tried for each value
    #[arg(long, value_name = "N", default_value_t = Self::default().max_candidates, value_parser = at_least_one())]
    pub max_candidates: usize,
    /// Combinations kept where several edits are needed at once
    #[arg(long, value_name = "N", default_value_t = Self::default().max_combinations, value_parser = at_least_one())]
    pub max_combinations: usize,
    /// Nested shapes entered, one inside another
    #[arg(long, value_name = "N", default_value_t = Self::default().max_depth)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=SHAPE_DEPTH as u64))]
    pub max_depth: usize,
    /// Injections kept for one focus node and constraint
    #[arg(long, value_name = "N", default_value_t = Self::default().max_per_target, value_parser = at_least_one())]
    pub max_per_target: usize,
    /// Focus nodes searched for each SPARQL constraint, chosen before sharding
    #[arg(long, value_name = "N", default_value_t = Self::default().max_foci, value_parser = at_least_one())]
    pub max_foci: usize,
    /// Edits tried for each focus node of a SPARQL constraint
    #[arg(long, value_name = "N", default_value_t = Self::default().max_steps, value_parser = at_least_one())]
    pub max_steps: usize,
    /// Also break nodes that have no triples of their own in the reference
    #[arg(long)]
    pub external_foci: bool,
    /// Attack at most N focus nodes for each shape, chosen by stable hash before sharding [default: all]
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_foci: Option<usize>,
}

impl Limits {
    /// Holds the library's callers to the ranges of the flags.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { max_alternatives, max_values, max_candidates, max_combinations, max_per_target, .. } = *self;
        let sizes = [max_alternatives, max_values, max_candidates, max_combinations, max_per_target];
        let mut sizes = sizes.into_iter().chain([self.max_foci, self.max_steps]).chain(self.sample_foci);
        if self.max_depth <= SHAPE_DEPTH && sizes.all(|size| (1..=MOST).contains(&size)) {
            return Ok(());
        }
        Err(Error::input(format!("max_depth may be {SHAPE_DEPTH} at most, and the other limits from 1 to {MOST}")))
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
        }
    }
}
