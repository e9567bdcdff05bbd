//! The limits of the search, and the count of what they cut.

use crate::{
    record::{Counts, Key, Reason},
    shapes::ConstraintId,
    support::{
        Map,
        error::{Error, Result},
        limits::SHAPE_DEPTH,
    },
    world::World,
};
use clap::builder::RangedU64ValueParser;
use std::{cell::RefCell, collections::BTreeMap};

const MOST: usize = 1_000_000;

fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MOST as u64)
}

/// How far `expand` searches. A limit keeps a fair sample by stable hash, and what it cuts is counted.
#[derive(Clone, Debug, PartialEq, clap::Args, serde::Serialize)]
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
}

impl Limits {
    /// Holds the library's callers to the ranges of the flags.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { max_alternatives, max_values, max_candidates, max_combinations, max_per_target, .. } = *self;
        let sizes = [max_alternatives, max_values, max_candidates, max_combinations, max_per_target];
        let mut sizes = sizes.into_iter().chain([self.max_foci, self.max_steps]);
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
        }
    }
}

/// What can cut the search short.
#[derive(Clone, Copy)]
pub enum Limit {
    Alternatives,
    Values,
    Candidates,
    Combinations,
    Depth,
    PerTarget,
    Foci,
    Steps,
    /// A count or a length too large to pass with a reasonable edit.
    Size,
    /// A pattern for which no string could be built.
    Pattern,
}

/// Shapes that share parts multiply what is cut. A count stops here in each batch, so that sums of them fit.
const MOST_CUTS: u64 = 1 << 36;

const NAMES: [&str; 10] = [
    "max_alternatives",
    "max_values",
    "max_candidates",
    "max_combinations",
    "max_depth",
    "max_per_target",
    "max_foci",
    "max_steps",
    "huge_bound",
    "no_string",
];

/// What some part of the search came to.
#[derive(Default)]
pub struct Tally {
    pub injections: u64,
    pub limits: Counts,
    /// For each constraint that applies to some node: why no case would cover it, if none does.
    pub searched: BTreeMap<Key, Reason>,
}

impl Tally {
    pub fn merge(&mut self, other: Self) {
        self.injections += other.injections;
        other.limits.into_iter().for_each(|(name, count)| *self.limits.entry(name).or_default() += count);
        for (key, reason) in other.searched {
            self.searched.entry(key).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
        }
    }
}

/// By limit.
pub type Cuts = [u64; NAMES.len()];

/// A [`Tally`] that is being kept.
#[derive(Default)]
pub struct Ledger {
    cuts: RefCell<Cuts>,
    reasons: RefCell<Map<ConstraintId, Reason>>,
}

impl Ledger {
    pub fn cut(&self, limit: Limit, count: usize) {
        self.cuts.borrow_mut()[limit as usize] += count as u64;
    }

    /// What `work` cuts, which is not yet counted.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> (T, Cuts) {
        let before = self.cuts.take();
        (work(), self.cuts.replace(before))
    }

    pub fn add(&self, cuts: &Cuts) {
        self.cuts.borrow_mut().iter_mut().zip(cuts).for_each(|(total, &more)| *total = MOST_CUTS.min(*total + more));
    }

    /// A limit has kept a constraint from being attacked in some way.
    pub fn limited(&self, limit: Limit, count: usize, constraint: ConstraintId) {
        if count > 0 {
            self.cut(limit, count);
            self.note(constraint, Reason::Limit);
        }
    }

    pub fn note(&self, constraint: ConstraintId, reason: Reason) {
        self.reasons.borrow_mut().entry(constraint).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
    }

    pub fn close(self, world: &World, injections: u64) -> Tally {
        Tally {
            injections,
            limits: NAMES.into_iter().map(str::to_owned).zip(self.cuts.take()).collect(),
            searched: self
                .reasons
                .take()
                .into_iter()
                .map(|(constraint, reason)| (world.key(constraint), reason))
                .collect(),
        }
    }
}
