//! The record of what a computation read.

use crate::rdf::{Pattern, Stamp, Triple};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

/// Lookups that found nothing are in it too.
pub struct Reads {
    keys: RefCell<Vec<u32>>,
    pub(super) horizon: Cell<Stamp>,
    /// The triples that were seen, if those are wanted in place of the patterns.
    pub(super) triples: Option<RefCell<BTreeSet<Triple>>>,
    pub(super) is_coarse: bool,
}

impl Default for Reads {
    fn default() -> Self {
        Self { keys: RefCell::default(), horizon: Cell::new(Stamp::MAX), triples: None, is_coarse: false }
    }
}

impl Reads {
    /// Keeps each triple that a scan hands out.
    pub fn of_triples() -> Self {
        Self { triples: Some(RefCell::default()), ..Self::default() }
    }

    /// A walk up the background's classes counts as one read of the whole hierarchy. That suits readers who meet
    /// few changes.
    pub fn coarse() -> Self {
        Self { is_coarse: true, ..Self::default() }
    }

    /// Sorted.
    pub fn into_triples(self) -> Vec<Triple> {
        self.triples.into_iter().flat_map(RefCell::into_inner).collect()
    }

    /// Gives each [`Pattern::key`] read since the last call, some more than once. Returns the earliest stamp of a
    /// triple that matched but was too late to be seen.
    pub fn drain(&self, each: impl FnMut(u32)) -> Option<Stamp> {
        self.keys.borrow_mut().drain(..).for_each(each);
        Some(self.horizon.replace(Stamp::MAX)).filter(|&stamp| stamp != Stamp::MAX)
    }

    #[inline(always)]
    pub(super) fn note(&self, pattern: Pattern) {
        let mut keys = self.keys.borrow_mut();
        if keys.len() == keys.capacity() {
            Self::make_room(&mut keys);
        }
        keys.push(pattern.key());
    }

    /// A long query repeats its reads; without this they would pile up.
    #[cold]
    fn make_room(keys: &mut Vec<u32>) {
        if keys.len() > 1 << 16 {
            keys.sort_unstable();
            keys.dedup();
        }
        keys.reserve(keys.len());
    }
}
