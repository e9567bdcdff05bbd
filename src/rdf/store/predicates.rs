//! A small set of predicates, for ending a lookup before it starts.

use crate::rdf::Id;

/// A bit for each predicate, shared by many.
#[derive(Default, Clone, Copy)]
pub struct Predicates([u64; 8]);

impl Predicates {
    pub const ALL: Self = Self([u64::MAX; 8]);

    #[inline]
    pub fn insert(&mut self, p: Id) {
        self.0[p.index() / 64 % 8] |= 1 << (p.0 % 64);
    }

    /// False only if it was never put in.
    #[inline]
    pub fn may_hold(&self, p: Id) -> bool {
        self.0[p.index() / 64 % 8] >> (p.0 % 64) & 1 == 1
    }
}
