//! Comparing graphs whatever their blank nodes are called.

pub mod canon;
pub mod matching;
mod partition;

use crate::{
    rdf::{Id, Quad, Terms},
    support::{Map, Set, error::Result, hash},
};
use std::collections::BinaryHeap;

fn labels(terms: &Terms, quads: &[Quad]) -> Result<Vec<(Id, u64)>> {
    canon::labels(quads, |id| (!terms.is_blank(id)).then(|| terms.hash(id)))
}

/// Equal for isomorphic graphs. `quads` has no repeats.
pub fn fingerprint(terms: &Terms, quads: &[Quad]) -> Result<u128> {
    let labels: Map<Id, u64> = labels(terms, quads)?.into_iter().collect();
    Ok(quads.iter().fold(0u128, |sum, quad| {
        let words = quad.ids().map(|id| labels.get(&id).copied().unwrap_or_else(|| terms.hash(id)));
        sum.wrapping_add(
            u128::from(hash::words(&words)) << 64
                | u128::from(hash::words(&[words[3], words[2], words[1], words[0], 0])),
        )
    }))
}

/// A one-to-one renaming of blank nodes, built up from the surest matches to the least sure.
pub struct Alignment<'a> {
    terms: &'a Terms<'a>,
    from: &'a [Quad],
    renamed: Map<Id, Id>,
    taken: Set<Id>,
}

impl<'a> Alignment<'a> {
    pub fn new(terms: &'a Terms<'a>, from: &'a [Quad]) -> Self {
        Self { terms, from, renamed: Map::default(), taken: Set::default() }
    }

    /// Matches a node, unless it or its partner is spoken for.
    pub fn pair(&mut self, node: Id, partner: Id) -> bool {
        let is_free = !self.renamed.contains_key(&node) && self.taken.insert(partner);
        if is_free {
            self.renamed.insert(node, partner);
        }
        is_free
    }

    /// Matches the connected groups of blank nodes that `to` has an exact copy of.
    pub fn match_copies(&mut self, to: &[Quad]) -> Result<()> {
        let partners: Map<u64, Id> = labels(self.terms, to)?.into_iter().map(|(node, label)| (label, node)).collect();
        for (node, label) in labels(self.terms, self.from)? {
            if let Some(&partner) = partners.get(&label) {
                self.pair(node, partner);
            }
        }
        Ok(())
    }

    /// Matches what is left greedily: first the pairs that share the rarest quads, counting those with a
    /// neighbour that is matched already.
    pub fn match_similar(&mut self, to: &[Quad]) {
        /// More partners than this for one quad are as good as no clue, so only the first are scored.
        const PARTNERS: usize = 64;
        let terms = self.terms;
        let around = |quads: &[Quad]| {
            let mut around: Map<Id, Vec<Quad>> = Map::default();
            for &quad in quads {
                quad.ids()
                    .into_iter()
                    .filter(|&id| terms.is_blank(id))
                    .for_each(|id| around.entry(id).or_default().push(quad));
            }
            around
        };
        let (ours, theirs) = (around(self.from), around(to));
        let clue = |quad: Quad, node: Id, name: &dyn Fn(Id) -> Option<Id>| {
            let word = |id| if terms.is_blank(id) { name(id).map_or(1, |id| terms.hash(id)) } else { terms.hash(id) };
            hash::words(&quad.ids().map(|id| if id == node { 2 } else { word(id) }))
        };
        let mut holders: Map<u64, Vec<Id>> = Map::default();
        for &quad in to {
            for node in quad.ids().into_iter().filter(|id| theirs.contains_key(id) && !self.taken.contains(id)) {
                let (vague, exact) = (clue(quad, node, &|_| None), clue(quad, node, &Some));
                holders.entry(vague).or_default().push(node);
                holders.entry(exact).or_default().extend((exact != vague).then_some(node));
            }
        }
        let best = |this: &Self, node: Id| {
            let mut scores: Map<Id, u64> = Map::default();
            for &quad in &ours[&node] {
                let all =
                    holders.get(&clue(quad, node, &|id| this.renamed.get(&id).copied())).map_or(&[][..], Vec::as_slice);
                for &partner in all.iter().filter(|&partner| !this.taken.contains(partner)).take(PARTNERS) {
                    *scores.entry(partner).or_default() += 1024 + 1024 / all.len() as u64;
                }
            }
            let misfit = |partner: Id| theirs[&partner].len().abs_diff(ours[&node].len()) as u64;
            let rank = |(partner, score): (Id, u64)| {
                ((score * 64).saturating_sub(misfit(partner)), terms.hash(node), terms.hash(partner), node, partner)
            };
            scores.into_iter().map(rank).max()
        };
        let mut queue: BinaryHeap<_> =
            ours.keys().filter(|&node| !self.renamed.contains_key(node)).filter_map(|&node| best(self, node)).collect();
        while let Some((.., node, partner)) = queue.pop() {
            let again: Vec<Id> = match self.pair(node, partner) {
                true => ours[&node]
                    .iter()
                    .flat_map(|quad| quad.ids())
                    .filter(|id| ours.get(id).is_some_and(|quads| quads.len() <= PARTNERS))
                    .collect(),
                false => vec![node],
            };
            queue.extend(
                again.into_iter().filter(|node| !self.renamed.contains_key(node)).filter_map(|node| best(self, node)),
            );
        }
    }

    /// Quads with the same blank nodes, renamed and sorted. A node with no partner gets a label that no graph has.
    pub fn rename(&self, quads: &[Quad]) -> Vec<Quad> {
        let rename = |id: Id| match self.renamed.get(&id) {
            Some(&partner) => partner,
            None if self.terms.is_blank(id) => self.terms.intern(&format!("_:x{:016x}", self.terms.hash(id))),
            None => id,
        };
        let mut quads: Vec<Quad> = quads.iter().map(|quad| quad.map(rename)).collect();
        quads.sort_unstable();
        quads
    }
}
