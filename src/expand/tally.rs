//! What the search came to.

use crate::record::{Counts, Key, Reason, add_counts};
use std::collections::BTreeMap;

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
        add_counts(&mut self.limits, other.limits);
        for (key, reason) in other.searched {
            self.searched.entry(key).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
        }
    }
}
