//! Cutting, swapping and adding a value at the end of a path.

use super::{Aim, Alternative, Limit, Mistake, Offer, Solver, Spot};
use crate::{
    edit::{Kind, Operation, Polarity},
    query::{Automaton, Step},
    rdf::{Delta, Id, Kind as TermKind, Triple, value, vocab::RDF},
    record::Reason,
    support::hash,
};
use std::borrow::Cow;

/// Routes to one value that are worth cutting one by one.
const ROUTES: usize = 64;

/// Where a new value can hang: on `spot`, after `lead` has built the way there.
#[derive(Clone)]
pub struct Opening {
    pub spot: Spot,
    lead: Vec<Triple>,
}

impl Opening {
    pub fn at(node: Id, step: Step, old: Option<Id>) -> Self {
        Self { spot: Spot { node, step, old }, lead: Vec::new() }
    }
}

impl Solver<'_> {
    pub(super) fn path(&self, aim: Aim) -> Option<&Automaton> {
        self.program.path(self.shapes[aim.constraint].shape)
    }

    /// An alternative of one operation.
    pub(super) fn operation(
        &self,
        aim: Aim,
        kind: Kind,
        edits: Delta<Triple>,
        detail: impl Into<Cow<'static, str>>,
    ) -> Alternative {
        let operation = Operation {
            kind,
            polarity: aim.polarity,
            node: aim.node,
            constraint: Some(aim.constraint),
            edits,
            detail: detail.into(),
        };
        let is_sure = aim.polarity == Polarity::Violate && self.path(aim).is_none_or(|path| path.step().is_some());
        Alternative { is_sure, depth: aim.depth, ..Alternative::new([operation], (aim.node, aim.constraint)) }
    }

    /// Ways to make all of some triples vanish, inferred ones included.
    pub(super) fn erase(&self, aim: Aim, triples: &[Triple], detail: &'static str) -> Vec<Alternative> {
        let cuts: Vec<_> = triples.iter().map(|&triple| self.cutter.cuts(triple)).collect();
        if cuts.iter().any(Vec::is_empty) {
            if !triples.iter().any(|&triple| self.view.store.background.contains(triple)) {
                self.shortfall.note(aim.constraint, Reason::Undone);
            }
            return Vec::new();
        }
        let ways = cuts.iter().map(Vec::len).max().unwrap_or(0).min(self.limits.max_candidates);
        let way = |way: usize| {
            let edits = Delta::union([&Delta {
                delete: cuts.iter().flat_map(|cuts| &cuts[way % cuts.len()]).copied().collect(),
                add: Vec::new(),
            }]);
            let lost: Vec<Triple> =
                triples.iter().copied().filter(|triple| edits.delete.binary_search(triple).is_err()).collect();
            let detail = if lost.is_empty() && edits.len() == triples.len() {
                Cow::from(detail)
            } else {
                format!("{detail}, with what it is inferred from").into()
            };
            Alternative { lost, ..self.operation(aim, Kind::Remove, edits, detail) }
        };
        (0..ways).map(way).collect()
    }

    /// Ways to cut every route to each of some values.
    pub(super) fn cut(&self, aim: Aim, values: &[Id], detail: &'static str) -> Vec<Alternative> {
        let Some(path) = self.path(aim) else { return Vec::new() };
        if let Some(step) = path.step() {
            return self.erase(
                aim,
                &values.iter().map(|&value| step.triple(aim.node, value)).collect::<Vec<_>>(),
                detail,
            );
        }
        let mut choices: Vec<Vec<Triple>> =
            [true, false].into_iter().filter_map(|near_value| self.blockade(aim, path, values, near_value)).collect();
        choices.dedup();
        choices.iter().flat_map(|triples| self.erase(aim, triples, detail)).collect()
    }

    /// A triple from each route, at the end near the value or near the focus.
    fn blockade(&self, aim: Aim, path: &Automaton, values: &[Id], near_value: bool) -> Option<Vec<Triple>> {
        let (mut overlay, mut blocked) = (self.view.overlay_with(&Delta::default()), Vec::new());
        for &value in values {
            for count in 0.. {
                let Some(mut route) = path.route(self.view.with(&overlay), aim.node, value) else { break };
                if count == ROUTES {
                    self.shortfall.limited(Limit::Size, 1, aim.constraint);
                    return None;
                }
                if near_value {
                    route.reverse();
                }
                let triple = route.into_iter().find(|&triple| !self.cutter.cuts(triple).is_empty())?;
                overlay.hide(triple);
                blocked.push(triple);
            }
        }
        Some(blocked)
    }

    /// The last step to a value, if the data asserts it.
    pub(super) fn place_of(&self, aim: Aim, value: Id) -> Option<Opening> {
        let path = self.path(aim)?;
        let last = *path.route(self.view, aim.node, value)?.last()?;
        let step = path.step().unwrap_or(Step { predicate: last.p, is_inverse: last.o != value });
        self.view.owns(last).then(|| Opening::at(step.ends(last).0, step, Some(value)))
    }

    /// Where to hang a new value.
    pub(super) fn opening(&self, aim: Aim) -> Option<Opening> {
        let mut openings = self.nameable_openings(self.path(aim)?, aim.node);
        openings.retain(|(node, steps)| {
            steps[0].is_inverse
                || *node == aim.node && !self.terms.is_literal(*node)
                || self.is_editable(*node) && *node != self.terms.vocab().nil
        });
        let salt = hash::words(&[self.terms.hash(aim.node), self.shapes[aim.constraint].key, 0]);
        // Of equal ways, one with a predicate that the data uses.
        let rank = |(node, steps): &&(Id, Vec<Step>)| {
            (
                !self.view.store.own.has_predicate(steps[0].predicate),
                hash::words(&[salt, self.terms.hash(*node), self.terms.hash(steps[0].predicate)]),
            )
        };
        let (node, steps) = openings.iter().min_by_key(rank)?;
        let mut opening = Opening::at(*node, steps[0], None);
        for &step in &steps[1..] {
            let between = self.proposer.fresh_node(opening.spot, TermKind::Iri, opening.lead.len() as u64);
            opening.lead.push(opening.spot.step.triple(opening.spot.node, between));
            opening.spot = Spot { node: between, step, old: None };
        }
        Some(opening)
    }

    /// Where a path leads only to nodes that a file cannot name, a new way is built from its start.
    fn nameable_openings(&self, path: &Automaton, start: Id) -> Vec<(Id, Vec<Step>)> {
        let is_nameable = |node: Id| self.setting.model.is_nameable(self.terms, node);
        let (nameable, others): (Vec<_>, Vec<_>) =
            path.openings(self.view, start).into_iter().partition(|opening| is_nameable(opening.0));
        if !nameable.is_empty() || others.is_empty() || !is_nameable(start) {
            return nameable;
        }
        // A node with no triples has the whole way ahead of it.
        let spot = Spot { node: start, step: others[0].1[0], old: None };
        let bare = self.proposer.fresh_node(spot, TermKind::Blank, 0);
        path.openings(self.view, bare).into_iter().map(|(_, steps)| (start, steps)).collect()
    }

    /// Whether a term can be put at a spot: a file can say it, it is news, and no store would merge it with another.
    pub(super) fn fits(&self, spot: Spot, term: Id) -> bool {
        let (triple, terms) = (spot.step.triple(spot.node, term), self.terms);
        let is_rival = |other: Id| value::is_rival(terms, other, term, Some(other) == spot.old);
        let can_merge = terms.literal(term).is_some_and(|literal| !literal.is_text());
        terms.is_legal(triple)
            && self.setting.model.is_writable(terms, [triple].into_iter())
            && !self.view.has(triple)
            && !(can_merge && self.view.own_objects(triple.s, triple.p).into_iter().any(is_rival))
    }

    /// How many new terms to try. Nodes lack most of the properties that they may have, and with as many terms
    /// for each of those, errors in the values that they do have would be crowded out.
    pub(super) fn candidates(&self, spot: Spot) -> usize {
        let is_unused = spot.old.is_none() && !self.view.has(spot.step.pattern(spot.node));
        self.limits.max_candidates.div_ceil(if is_unused { 3 } else { 1 })
    }

    /// The best of the offers that fit.
    pub(super) fn shortlist(&self, spot: Spot, offers: Vec<Offer>) -> Vec<Offer> {
        let own = offers.iter().copied().find(|offer| offer.0 == spot.node);
        let mut offers = offers.into_iter();
        let fitting = offers.by_ref().filter(|offer| offer.0 != spot.node && self.fits(spot, offer.0));
        let mut kept: Vec<Offer> = fitting.take(self.candidates(spot)).collect();
        self.shortfall.cut(Limit::Candidates, offers.len());
        // A link from a node to itself is a rare mistake, and the last resort.
        kept.extend(own.filter(|own| kept.is_empty() && self.fits(spot, own.0)));
        kept
    }

    /// Puts a term at an opening, in place of its old value if it has one.
    pub(super) fn put(&self, aim: Aim, opening: &Opening, (term, detail): Offer) -> Alternative {
        let Spot { node, step, old } = opening.spot;
        let mut add: Vec<Triple> = opening.lead.iter().copied().chain([step.triple(node, term)]).collect();
        if detail == Mistake::Wrapped {
            let value = old.filter(|&old| self.terms.is_literal(old)).or_else(|| self.proposer.ordinary(opening.spot));
            add.extend(value.map(|value| Triple::new(term, self.terms.named(RDF, "value"), value)));
            add.sort_unstable();
        }
        let edits = Delta { delete: old.map(|old| step.triple(node, old)).into_iter().collect(), add };
        self.operation(aim, if old.is_some() { Kind::Substitute } else { Kind::AddValue }, edits, detail.words())
    }

    /// Like [`Self::put`], where the old value has to be gone: by every route, and however it is inferred.
    pub(super) fn replace(&self, aim: Aim, opening: &Opening, offer: Offer) -> Option<Alternative> {
        let mut swapped = self.put(aim, opening, offer);
        let cut = self.cut(aim, &[opening.spot.old?], "").into_iter().next()?;
        let edits = &mut swapped.operations[0].edits;
        *edits = Delta::union([&*edits, &cut.edits()]);
        Some(Alternative { lost: cut.lost, ..swapped })
    }
}
