//! Who read which pattern.

use crate::{
    rdf::{Pattern, Reads, Stamp, Triple},
    support::Map,
};

/// For each pattern's key, a list of readers, threaded through one vector.
pub struct Readers<R> {
    heads: Map<u32, u32>,
    entries: Vec<(R, u32)>,
}

impl<R> Default for Readers<R> {
    fn default() -> Self {
        Self { heads: Map::default(), entries: Vec::new() }
    }
}

impl<R: Copy + PartialEq> Readers<R> {
    /// Files all that was just read under `reader`, and returns the horizon of [`Reads::drain`].
    pub fn file(&mut self, reads: &Reads, reader: R) -> Option<Stamp> {
        reads.drain(|key| {
            let head = self.heads.entry(key).or_insert(u32::MAX);
            if self.entries.get(*head as usize).is_none_or(|last| last.0 != reader) {
                let next = std::mem::replace(head, self.entries.len() as u32);
                self.entries.push((reader, next));
            }
        })
    }

    /// Those who would have seen the triple. One may come more than once.
    pub fn of(&self, triple: Triple) -> impl Iterator<Item = R> {
        triple.patterns().filter(|_| !self.entries.is_empty()).flat_map(|pattern| self.of_pattern(pattern))
    }

    pub fn of_pattern(&self, pattern: Pattern) -> impl Iterator<Item = R> {
        let first = self.heads.get(&pattern.key()).map(|&head| &self.entries[head as usize]);
        std::iter::successors(first, |entry| self.entries.get(entry.1 as usize)).map(|entry| entry.0)
    }
}
