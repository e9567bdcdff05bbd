//! Where the search fell short: what its limits cut, and why a constraint may have got no edit.

use crate::{record::Reason, shapes::ConstraintId, support::Map};
use std::cell::RefCell;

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

impl Limit {
    const ALL: [Self; 10] = [
        Self::Alternatives,
        Self::Values,
        Self::Candidates,
        Self::Combinations,
        Self::Depth,
        Self::PerTarget,
        Self::Foci,
        Self::Steps,
        Self::Size,
        Self::Pattern,
    ];

    /// What an `end` record calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Alternatives => "max_alternatives",
            Self::Values => "max_values",
            Self::Candidates => "max_candidates",
            Self::Combinations => "max_combinations",
            Self::Depth => "max_depth",
            Self::PerTarget => "max_per_target",
            Self::Foci => "max_foci",
            Self::Steps => "max_steps",
            Self::Size => "huge_bound",
            Self::Pattern => "no_string",
        }
    }
}

/// Shapes that share parts multiply what is cut. A count stops here in each batch, so that sums of them fit.
const MOST_CUTS: u64 = 1 << 36;

/// By limit.
pub type CutCounts = [u64; Limit::ALL.len()];

#[derive(Default)]
pub struct Shortfall {
    cuts: RefCell<CutCounts>,
    reasons: RefCell<Map<ConstraintId, Reason>>,
}

impl Shortfall {
    pub(super) fn cut(&self, limit: Limit, count: usize) {
        self.cuts.borrow_mut()[limit as usize] += count as u64;
    }

    /// What `work` cuts, which is not yet counted.
    pub(super) fn apart<T>(&self, work: impl FnOnce() -> T) -> (T, CutCounts) {
        let before = self.cuts.take();
        (work(), self.cuts.replace(before))
    }

    /// Runs `work`, and returns the reasons that it finds in place of noting them.
    pub(super) fn reasons_of<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<(ConstraintId, Reason)>) {
        let before = self.reasons.take();
        (work(), self.reasons.replace(before).into_iter().collect())
    }

    pub(super) fn add(&self, cuts: &CutCounts) {
        self.cuts.borrow_mut().iter_mut().zip(cuts).for_each(|(total, &more)| *total = MOST_CUTS.min(*total + more));
    }

    /// A limit has kept a constraint from being attacked in some way.
    pub(super) fn limited(&self, limit: Limit, count: usize, constraint: ConstraintId) {
        if count > 0 {
            self.cut(limit, count);
            self.note(constraint, Reason::Limit);
        }
    }

    /// Of several reasons for one constraint, the greatest is kept.
    pub fn note(&self, constraint: ConstraintId, reason: Reason) {
        self.reasons.borrow_mut().entry(constraint).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
    }

    /// How much each limit has cut.
    pub fn cuts(&self) -> impl Iterator<Item = (Limit, u64)> {
        Limit::ALL.into_iter().zip(*self.cuts.borrow())
    }

    /// In no order.
    pub fn reasons(&self) -> impl Iterator<Item = (ConstraintId, Reason)> {
        self.reasons.borrow().clone().into_iter()
    }
}
