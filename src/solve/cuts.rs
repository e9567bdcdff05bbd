//! From a triple back to the asserted triples that must go for it to vanish.

use crate::{
    engine::Model,
    rdf::{Delta, Overlay, Triple, View},
    support::{Map, hash, limits},
};
use std::{cell::RefCell, rc::Rc};

const OVERLAYS: usize = 32;

/// Asserted triples, in the order of their text.
pub type Cut = Vec<Triple>;

pub struct Cutter<'a> {
    model: &'a Model,
    view: View<'a>,
    cuts: RefCell<Map<Triple, Vec<Cut>>>,
    derivations: RefCell<Map<Triple, Rc<[Vec<Triple>]>>>,
    overlays: RefCell<Map<Delta<Triple>, Rc<Overlay>>>,
}

impl<'a> Cutter<'a> {
    pub fn new(model: &'a Model, view: View<'a>) -> Self {
        Self { model, view, cuts: RefCell::default(), derivations: RefCell::default(), overlays: RefCell::default() }
    }

    /// The view after more edits, with the rules run. `None` past a limit. What the search has tried is judged next,
    /// so the last few are kept.
    pub fn edited(&self, edits: &Delta<Triple>) -> Option<Rc<Overlay>> {
        let mut known = self.overlays.borrow_mut();
        if let Some(overlay) = known.get(edits) {
            return Some(overlay.clone());
        }
        if known.len() == OVERLAYS {
            known.clear();
        }
        let overlay = Rc::new(self.model.edited(self.view.terms, &self.view.delta_with(edits)).ok()?.overlay);
        known.insert(edits.clone(), overlay.clone());
        Some(overlay)
    }

    /// A few ways to make `triple` vanish with the rules run, the least drastic first. None if it cannot be done.
    pub fn cuts(&self, triple: Triple) -> Vec<Cut> {
        if self.view.store.background.contains(triple) {
            return Vec::new();
        }
        if let Some(known) = self.cuts.borrow().get(&triple) {
            return known.clone();
        }
        let mut cuts = self.cuts_of_derivations(triple);
        cuts = cuts.into_iter().filter_map(|cut| self.lasting(triple, cut)).collect();
        self.rank(&mut cuts);
        self.cuts.borrow_mut().insert(triple, cuts.clone());
        cuts
    }

    /// Tells whether a triple still follows once some asserted ones are deleted.
    pub fn survival(&self, triple: Triple) -> impl Fn(&[Triple]) -> bool {
        let ancestry = Ancestry::new(self, triple);
        move |deleted| {
            let position = |&gone: &Triple| ancestry.facts.iter().position(|fact| fact.triple == gone);
            let cut: Vec<usize> = deleted.iter().filter_map(position).collect();
            cut.is_empty() || ancestry.proof(&cut).is_some()
        }
    }

    pub fn derivations(&self, triple: Triple) -> Rc<[Vec<Triple>]> {
        let mut known = self.derivations.borrow_mut();
        known.entry(triple).or_insert_with(|| self.model.derivations(self.view, triple).into()).clone()
    }

    fn cuts_of_derivations(&self, triple: Triple) -> Vec<Cut> {
        if self.view.owns(triple) && self.derivations(triple).is_empty() {
            return vec![vec![triple]];
        }
        let ancestry = Ancestry::new(self, triple);
        let starts = ancestry.proof(&[]).unwrap_or_default();
        let cuts = starts.into_iter().take(2 * limits::CUTS).filter_map(|start| ancestry.cut_from(start));
        let mut cuts = cuts.map(|cut| cut.into_iter().map(|at| ancestry.facts[at].triple).collect()).collect();
        self.rank(&mut cuts);
        cuts
    }

    /// `cut`, grown until no rule with negation brings the triple back.
    fn lasting(&self, triple: Triple, cut: Cut) -> Option<Cut> {
        let plain = || self.view.overlay_with(&Delta { delete: [&cut[..], &[triple]].concat(), add: Vec::new() });
        if self.model.program.shapes.rules.is_empty() || !self.model.would_return(self.view.with(&plain()), triple) {
            return Some(cut);
        }
        let mut delta = Delta { delete: cut, add: Vec::new() };
        for _ in 0..limits::CUTS {
            let overlay = self.edited(&delta)?;
            let view = self.view.with(&overlay);
            if !view.has(triple) {
                return Some(delta.delete);
            }
            delta.delete.extend(Cutter::new(self.model, view).cuts_of_derivations(triple).into_iter().next()?);
        }
        None
    }

    /// Taking a node's class away breaks far more than was meant, so it counts as several links.
    fn harm(&self, triple: Triple) -> usize {
        if triple.p == self.view.terms.vocab().rdf_type { 4 } else { 1 }
    }

    fn rank(&self, cuts: &mut Vec<Cut>) {
        let terms = self.view.terms;
        for cut in cuts.iter_mut() {
            cut.sort_by(|a, b| terms.order_all(&a.ids(), &b.ids()));
            cut.dedup();
        }
        cuts.sort_by_cached_key(|cut| {
            let harm: usize = cut.iter().map(|&triple| self.harm(triple)).sum();
            (harm, hash::unordered(cut.iter().map(|&triple| terms.triple_hash(triple))))
        });
        cuts.dedup();
        cuts.truncate(limits::CUTS);
    }
}

struct Fact {
    triple: Triple,
    /// Set if it is asserted: the lower, the sooner it is deleted.
    rank: Option<(usize, u64)>,
    /// The premises of each derivation, by position. Those of the background always hold, and are left out.
    ways: Vec<Vec<usize>>,
}

/// A triple, first, and all that it is derived from. Derivations can be circular.
struct Ancestry {
    facts: Vec<Fact>,
}

impl Ancestry {
    fn new(cutter: &Cutter, goal: Triple) -> Self {
        let View { terms, store, .. } = cutter.view;
        let (mut triples, mut positions) = (vec![goal], Map::from_iter([(goal, 0)]));
        let mut facts = Vec::new();
        while let Some(&triple) = triples.get(facts.len()) {
            let is_asserted = cutter.view.owns(triple) && cutter.view.stamp(triple) == Some(0);
            // What lies too far back is taken to hold whatever is deleted.
            let ways =
                if facts.len() < limits::ANCESTORS { cutter.derivations(triple) } else { Rc::from([Vec::new()]) };
            let mut position = |premise: Triple| {
                *positions.entry(premise).or_insert_with(|| {
                    triples.push(premise);
                    triples.len() - 1
                })
            };
            let ways = ways
                .iter()
                .map(|way| {
                    way.iter().copied().filter(|&it| !store.background.contains(it)).map(&mut position).collect()
                })
                .collect();
            let other_nodes = [triple.s, triple.o].iter().filter(|&&node| node != goal.s && node != goal.o).count();
            let rank = is_asserted.then(|| (cutter.harm(triple) + other_nodes, terms.triple_hash(triple)));
            facts.push(Fact { triple, rank, ways });
        }
        Self { facts }
    }

    /// The asserted triples, best to delete first, under one proof of the goal that does without `cut`.
    fn proof(&self, cut: &[usize]) -> Option<Vec<usize>> {
        let stands = |at: usize| self.facts[at].rank.is_some() && !cut.contains(&at);
        let mut reasons: Vec<Option<&[usize]>> =
            (0..self.facts.len()).map(|at| stands(at).then_some(&[][..])).collect();
        let mut grew = true;
        while reasons[0].is_none() && std::mem::take(&mut grew) {
            for (at, fact) in self.facts.iter().enumerate().rev() {
                if reasons[at].is_none() {
                    let way = fact.ways.iter().find(|way| way.iter().all(|&premise| reasons[premise].is_some()));
                    reasons[at] = way.map(Vec::as_slice);
                    grew |= way.is_some();
                }
            }
        }
        reasons[0]?;
        let (mut leaves, mut open) = (Vec::new(), vec![0]);
        while let Some(at) = open.pop() {
            if let Some(premises) = reasons[at].take() {
                if stands(at) {
                    leaves.push(at);
                }
                open.extend(premises);
            }
        }
        leaves.sort_by_key(|&at| self.facts[at].rank);
        Some(leaves)
    }

    /// Cuts `start`, then a leaf of each proof that is left, and puts back what turns out not to matter.
    fn cut_from(&self, start: usize) -> Option<Vec<usize>> {
        let mut cut = vec![start];
        while let Some(leaves) = self.proof(&cut) {
            cut.push(*leaves.first().filter(|_| cut.len() < limits::CUT_TRIPLES)?);
        }
        for at in (0..cut.len() - 1).rev() {
            let spared = cut.remove(at);
            if self.proof(&cut).is_some() {
                cut.insert(at, spared);
            }
        }
        Some(cut)
    }
}
