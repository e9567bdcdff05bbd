//! What the rules did on the reference.

use super::fire::Firing;
use crate::{
    engine::readers::Readers,
    rdf::{Stamp, Triple},
    support::Map,
};

/// The first time that a firing made a triple, whether or not the triple was already there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    pub firing: u32,
    pub triple: Triple,
    pub time: Stamp,
}

/// Firings, numbered, with what they read.
#[derive(Default)]
pub struct Firings {
    pub all: Vec<Firing>,
    /// When each first ran; 0 if it has not.
    pub first: Vec<Stamp>,
    pub numbers: Map<Firing, u32>,
    pub readers: Readers<u32>,
}

#[derive(Default)]
pub struct History {
    pub(super) firings: Firings,
    /// Sorted.
    outputs: Vec<Output>,
    /// Positions in `outputs`, by triple and then time.
    by_triple: Vec<u32>,
}

impl History {
    pub(super) fn new(firings: Firings, mut outputs: Vec<Output>) -> Self {
        Self::compact(&mut outputs);
        let mut keyed: Vec<_> =
            (0..).zip(&outputs).map(|(position, output)| (output.triple, output.time, position)).collect();
        keyed.sort_unstable();
        Self { firings, outputs, by_triple: keyed.into_iter().map(|entry| entry.2).collect() }
    }

    pub(super) fn compact(outputs: &mut Vec<Output>) {
        outputs.sort();
        outputs.dedup_by_key(|output| (output.firing, output.triple));
    }

    pub(super) fn outputs(&self, firing: u32) -> impl Iterator<Item = &Output> {
        self.outputs[self.outputs.partition_point(|output| output.firing < firing)..]
            .iter()
            .take_while(move |output| output.firing == firing)
    }

    /// Earliest first.
    pub(super) fn producers(&self, triple: Triple) -> impl Iterator<Item = &Output> {
        let start = self.by_triple.partition_point(|&position| self.outputs[position as usize].triple < triple);
        self.by_triple[start..]
            .iter()
            .map(|&position| &self.outputs[position as usize])
            .take_while(move |output| output.triple == triple)
    }
}
