//! The terms and links that are easily taken for one another.

use super::Spoiler;
use crate::{
    query::Link,
    rdf::{Id, Store, Triple},
    solve::{Mistake, Spot},
    support::{Set, hash},
};

/// Nodes that are compared in search of a look-alike.
const COMPARED: usize = 400;

impl Spoiler<'_> {
    /// Whether two terms are of one kind: literals of one datatype, or terms that meet within two steps up the
    /// hierarchy of classes.
    pub(super) fn are_akin(&self, term: Id, other: Id) -> bool {
        if self.terms.is_literal(term) || self.terms.is_literal(other) {
            return self.sort(term) == self.sort(other);
        }
        let theirs = self.lineage(other);
        self.lineage(term).iter().any(|kind| theirs.contains(kind))
    }

    /// A term, and what is one or two steps above it.
    fn lineage(&self, term: Id) -> Set<Id> {
        let (store, vocab) = (self.validator.view.store, self.terms.vocab());
        // Rules may give a node every class above its own, so only what is asserted counts.
        let asserted = |term: Id, predicate: Id| -> Vec<Id> {
            [&store.own, &store.background].into_iter().flat_map(|graph| graph.objects(term, predicate)).collect()
        };
        let parents = |class: Id| asserted(class, vocab.sub_class_of);
        let mut above = parents(term);
        if above.is_empty() {
            above = asserted(term, vocab.rdf_type);
        }
        above.iter().flat_map(|&class| parents(class)).chain(above.iter().copied()).chain([term]).collect()
    }

    /// Terms of the graph that might be put for a link's value: a few of its own kind, and then a few of others.
    pub(super) fn wrong_values(&self, Link { node, step, value }: Link) -> Vec<(Id, Mistake)> {
        let mut offers = match step.predicate == self.terms.vocab().rdf_type {
            true => self.proposer.sibling_classes(value, node),
            false => self.proposer.any(Spot { node, step, old: Some(value) }),
        };
        let is_known = |term: Id| !self.terms.is_new(term) && !self.terms.is_literal(term) && term != node;
        offers.retain(|&(term, _)| is_known(term));
        // Each kind of mistake once, before any twice.
        let turns: Vec<usize> =
            (0..offers.len()).map(|at| offers[..at].iter().filter(|other| other.1 == offers[at].1).count()).collect();
        let mut ranked: Vec<_> = turns.into_iter().zip(offers).collect();
        ranked.sort_by_key(|&(turn, _)| turn);
        let offers = ranked.into_iter().map(|(_, offer)| offer);
        let (akin, foreign): (Vec<_>, Vec<_>) = offers.partition(|&(term, _)| self.are_akin(value, term));
        let most = self.families.setting.limits.max_candidates;
        akin.into_iter().take(most).chain(foreign.into_iter().take(most)).collect()
    }

    /// Whether a link can be copied from a node next to its own by name, with the same change to the value's name as
    /// there is between theirs: `Pump4` has `Inlet4`, so `Pump5` has `Inlet5`.
    pub(super) fn is_copyable(&self, link: Link) -> bool {
        let (terms, habits) = (self.terms, &self.families.setting.habits);
        let kin = habits.kin(terms, link.node);
        let place = kin.partition_point(|&other| other < link.node);
        let mut neighbours = [place.wrapping_sub(1), place + 1].into_iter().filter_map(|at| kin.get(at));
        neighbours.any(|&other| {
            let Some((old, new)) = sole_change(terms.text(other), terms.text(link.node)) else { return false };
            let mut values = habits.values(other, link.step).iter().map(|&(_, value)| terms.text(value));
            values.any(|value| value.contains(old) && value.replace(old, new) == terms.text(link.value))
        })
    }

    /// What the node that is most like a link's node has in its place, unless that is the link's own value.
    pub(super) fn suggestion(&self, lost: Link) -> Option<Id> {
        let (terms, habits, own) = (self.terms, &self.families.setting.habits, &self.validator.view.store.own);
        let kin = habits.kin(terms, lost.node);
        let others = kin.iter().copied().step_by(kin.len().div_ceil(COMPARED).max(1));
        let others: Vec<Id> =
            others.filter(|&it| it != lost.node && !habits.values(it, lost.step).is_empty()).collect();
        let by_name = self.families.namesakes.ranked(terms, lost.node, others.iter().copied());
        let likeness = |other: &Id| {
            let pairs = own.properties(lost.node).iter().take(COMPARED).filter(|pair| pair.0 != lost.step.predicate);
            let shared = pairs.filter(|&&(p, o)| own.contains(Triple::new(*other, p, o))).count();
            let rank = by_name.iter().position(|entry| entry.0 == *other).unwrap_or(usize::MAX);
            (shared, std::cmp::Reverse(rank), terms.hash(*other))
        };
        let values = habits.values(others.iter().copied().max_by_key(likeness)?, lost.step);
        let is_lacking = |&value: &Id| value != lost.node && !own.contains(lost.step.triple(lost.node, value));
        let agrees = values.iter().any(|pair| pair.1 == lost.value);
        values.iter().map(|pair| pair.1).filter(|_| !agrees).find(is_lacking)
    }

    /// Triples with the same predicate and another object, at nodes one or two links away. Objects of its own kind
    /// come first.
    pub(super) fn partners(&self, triple: Triple) -> Vec<Triple> {
        let (own, typed) = (&self.validator.view.store.own, self.terms.vocab().rdf_type);
        let around = |node: Id| {
            let links = own.properties(node).iter().chain(own.referrers(node)).take(Store::HUB);
            links.filter(move |pair| pair.0 != typed && !self.terms.is_literal(pair.1)).map(|pair| pair.1)
        };
        let further = around(triple.s).filter(|&node| own.degree(node) < Store::HUB).flat_map(around);
        let nodes: Set<Id> = around(triple.s).chain(further).filter(|&node| node != triple.s).collect();
        let of = |node: Id| own.objects(node, triple.p).next().map(|o| Triple::new(node, triple.p, o));
        let mut partners: Vec<Triple> = nodes.into_iter().filter_map(of).filter(|it| it.o != triple.o).collect();
        let is_named_alike = |other: &Triple| self.families.namesakes.likeness(self.terms, triple.o, other.o) > 0.0;
        partners.retain(|other| triple.p != typed || self.are_akin(triple.o, other.o) || is_named_alike(other));
        partners.sort_by_cached_key(|&other| {
            (!self.are_akin(triple.o, other.o), hash::pair(self.terms.hash(triple.s), self.terms.triple_hash(other)))
        });
        partners.truncate(4 * self.families.setting.limits.max_candidates);
        partners
    }
}

/// The one number, or the one run of other characters, in which two names differ.
fn sole_change<'t>(from: &'t str, to: &'t str) -> Option<(&'t str, &'t str)> {
    let runs = |name: &'t str| {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.filter_map(|run| str::from_utf8(run).ok()).collect::<Vec<_>>()
    };
    let (from, to) = (runs(from), runs(to));
    let mut changes = from.iter().zip(&to).filter(|(old, new)| old != new);
    let (&old, &new) = changes.next()?;
    (from.len() == to.len() && changes.next().is_none()).then_some((old, new))
}
