//! How far the search goes.

use crate::{expand::Limits, support::limits::SHAPE_DEPTH};
use clap::builder::RangedU64ValueParser;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits of the search")]
pub struct LimitFlags {
    /// Alternatives kept at one choice
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_alternatives, value_parser = at_least_one())]
    max_alternatives: usize,
    /// Values attacked for each constraint at a node
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_values, value_parser = at_least_one())]
    max_values: usize,
    /// New terms tried for each value
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_candidates, value_parser = at_least_one())]
    max_candidates: usize,
    /// Combinations kept where several edits are needed at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_combinations, value_parser = at_least_one())]
    max_combinations: usize,
    /// Nested shapes entered, one inside another
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_depth)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=SHAPE_DEPTH as u64))]
    max_depth: usize,
    /// Injections kept for one focus node and constraint
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_per_target, value_parser = at_least_one())]
    max_per_target: usize,
    /// Focus nodes searched for each SPARQL constraint, chosen before sharding; it also bounds --families
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_foci, value_parser = at_least_one())]
    max_foci: usize,
    /// Edits tried for each focus node of a SPARQL constraint
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_steps, value_parser = at_least_one())]
    max_steps: usize,
    /// Also break nodes that have no triples of their own in the reference
    #[arg(long)]
    external_foci: bool,
    /// Attack at most N focus nodes for each shape, chosen by stable hash before sharding [default: all]
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    sample_foci: Option<usize>,
    /// Find the errors of the hard families, in place of the usual ones
    #[arg(long)]
    families: bool,
}

impl From<LimitFlags> for Limits {
    fn from(flags: LimitFlags) -> Self {
        Self {
            max_alternatives: flags.max_alternatives,
            max_values: flags.max_values,
            max_candidates: flags.max_candidates,
            max_combinations: flags.max_combinations,
            max_depth: flags.max_depth,
            max_per_target: flags.max_per_target,
            max_foci: flags.max_foci,
            max_steps: flags.max_steps,
            external_foci: flags.external_foci,
            sample_foci: flags.sample_foci,
            families: flags.families,
        }
    }
}

fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Limits::MOST as u64)
}
