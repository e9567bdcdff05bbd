//! Constraints that every value must pass, and `sh:hasValue`.

use super::{
    alternative::{Alternative, Cause},
    limits::Limit,
    links::Opening,
    rewrite::{Aim, Rewriter, unsure},
};
use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    query::Step,
    rdf::{Id, Kind},
    shapes::{Bound, Check, ConstraintId},
    support::{hash, limits},
};

impl Rewriter<'_> {
    pub(super) fn each_value(&self, aim: Aim, values: &[Id]) -> Vec<Alternative> {
        if aim.polarity == Satisfy {
            let failing: Vec<Id> = values
                .iter()
                .copied()
                .filter(|&value| !self.validator.passes(aim.node, aim.constraint, value))
                .collect();
            if self.is_too_many(aim, failing.len() as u64) {
                return Vec::new();
            }
            let cut = |values: &[Id]| self.cut(aim, values, "remove a value that fails");
            if failing.len() > self.limits.max_values {
                return cut(&failing);
            }
            let mend = |&value: &Id| {
                self.any_of(
                    [self.swaps(aim, value, aim.polarity, true), self.in_place(aim, value), cut(&[value])]
                        .into_iter()
                        .flatten(),
                )
            };
            return self.all_of(failing.iter().map(mend));
        }
        let chosen = self.some_values(values, aim.node, aim.constraint);
        let mut alternatives: Vec<_> =
            chosen.iter().flat_map(|&value| self.swaps(aim, value, Violate, false)).collect();
        // One more value would break a maximum too, and blur the error.
        let is_full = |&other: &ConstraintId| matches!(self.shapes[other].check, Check::Count(bound @ Bound::Max(_)) if !bound.allows(values.len() + 1));
        let has_room = !self.shapes.source(aim.constraint).constraints.iter().any(is_full);
        // To swap the focus's class may take it out of its target.
        let typed = Step::forward(self.terms.vocab().rdf_type);
        if alternatives.is_empty() || has_room || self.path(aim).and_then(|path| path.step()) == Some(typed) {
            alternatives.extend(
                self.opening(aim, 0).into_iter().flat_map(|opening| self.offers_at(aim, &opening, Violate, false)),
            );
        }
        alternatives.extend(chosen.iter().flat_map(|&value| self.in_place(aim, value)));
        if !self.expander.survey.branches[aim.constraint.index()].is_empty() {
            let place = chosen.first().and_then(|&value| self.place_of(aim, value));
            alternatives.extend(place.into_iter().flat_map(|place| self.strangers(aim, &place)));
        }
        if alternatives.is_empty() {
            alternatives
                .extend(self.opening(aim, 0).into_iter().flat_map(|opening| self.built(aim, &opening, Violate, 0)));
        }
        if alternatives.is_empty() {
            self.explain_no_term(aim, Violate);
        }
        alternatives
    }

    /// Counts a bound that no reasonable term could pass, or a pattern for which none could be built.
    pub(super) fn explain_no_term(&self, aim: Aim, turn: Polarity) {
        for (leaf, verdict) in self.proposer.leaves(aim.constraint, turn.verdict()) {
            let limit = match self.shapes[leaf].check {
                Check::Length(bound) if bound.number() >= limits::BUILT_CHARACTERS => Limit::Size,
                Check::Pattern(_) if verdict => Limit::Pattern,
                _ => continue,
            };
            self.ledger.limited(limit, 1, leaf);
        }
    }

    pub(super) fn is_too_many(&self, aim: Aim, values: u64) -> bool {
        self.ledger.limited(Limit::Size, usize::from(values > limits::EDITED_VALUES), aim.constraint);
        values > limits::EDITED_VALUES
    }

    /// Puts a term that the constraint judges the other way in the place of a value.
    pub(super) fn swaps(&self, aim: Aim, value: Id, turn: Polarity, must_go: bool) -> Vec<Alternative> {
        self.place_of(aim, value).map(|opening| self.offers_at(aim, &opening, turn, must_go)).unwrap_or_default()
    }

    fn offers_at(&self, aim: Aim, opening: &Opening, turn: Polarity, must_go: bool) -> Vec<Alternative> {
        let mut offers = self.proposer.judged(opening.spot, aim.constraint, turn.verdict());
        if self.shapes[aim.constraint].check.shapes().is_empty() {
            let offers = self.shortlist(opening.spot, offers).into_iter();
            return offers
                .filter_map(|offer| {
                    if must_go { self.replace(aim, opening, offer) } else { Some(self.put(aim, opening, offer)) }
                })
                .collect();
        }
        // Terms that are wrong in different ways come first, so that each inner constraint has its turn.
        offers.truncate(4 * self.limits.max_candidates + 4);
        let mut used: Vec<ConstraintId> = Vec::new();
        let mut blamed: Vec<_> = offers
            .into_iter()
            .filter(|offer| offer.0 != opening.spot.node && self.fits(opening.spot, offer.0))
            .map(|offer| {
                let (cause, also) = self.causes(aim, offer.0, turn, &used);
                let repeats = used.iter().filter(|&&other| other == cause.1).count();
                used.push(cause.1);
                (repeats, offer, cause, also)
            })
            .collect();
        blamed.sort_by_key(|entry| entry.0);
        blamed
            .iter()
            .skip(self.limits.max_candidates)
            .for_each(|entry| self.ledger.limited(Limit::Candidates, 1, entry.2.1));
        let alternatives = blamed.into_iter().take(self.limits.max_candidates).filter_map(
            |(_, offer, (node, constraint, depth), also)| {
                let alternative =
                    if must_go { self.replace(aim, opening, offer)? } else { self.put(aim, opening, offer) };
                Some(Alternative { cause: (node, constraint), depth, also, ..alternative })
            },
        );
        alternatives.collect()
    }

    /// The innermost constraints that give a new value its verdict: the one that is least `used`, and the others.
    pub(super) fn causes(&self, aim: Aim, value: Id, turn: Polarity, used: &[ConstraintId]) -> (Cause, Vec<Cause>) {
        let mut causes = Vec::new();
        self.blame(aim, value, turn.verdict(), &mut causes);
        let salt = hash::pair(self.terms.hash(aim.node), self.terms.hash(value));
        let rank = |&at: &usize| {
            let constraint = causes[at].1;
            (used.iter().filter(|&&other| other == constraint).count(), hash::pair(salt, self.shapes[constraint].key))
        };
        let first = (0..causes.len()).min_by_key(rank).map(|at| causes.remove(at));
        (first.unwrap_or((aim.node, aim.constraint, aim.depth)), causes)
    }

    fn blame(&self, aim: Aim, value: Id, verdict: bool, causes: &mut Vec<Cause>) {
        const MOST: usize = 32;
        let check = &self.shapes[aim.constraint].check;
        let held = if matches!(check, Check::Qualified { .. }) { &check.shapes()[..1] } else { check.shapes() };
        let is_same_place = matches!(check, Check::Property(_)) && self.shapes.source(aim.constraint).path.is_none();
        let depth = aim.depth + u32::from(!is_same_place);
        let verdict = match check {
            Check::Not(_) => !verdict,
            Check::Xone(shapes) => verdict || shapes.iter().any(|&shape| self.validator.conforms(value, shape)),
            _ => verdict,
        };
        for &shape in held.iter().filter(|&&shape| {
            depth as usize <= self.limits.max_depth && self.validator.conforms(value, shape) == verdict
        }) {
            let values = self.validator.values(value, shape);
            for &constraint in &self.shapes[shape].constraints {
                if causes.len() >= MOST
                    || self.validator.holds_of(value, constraint, &values) != verdict
                    || self.expander.survey.is_trivial[constraint.index()]
                {
                    continue;
                }
                let (before, inner) = (causes.len(), Aim { node: value, constraint, depth, ..aim });
                if self.shapes[constraint].check.is_holder() && self.shapes[shape].cycle.is_none() {
                    let judged = values.iter().find(|&&next| self.validator.passes(value, constraint, next) == verdict);
                    judged.into_iter().for_each(|&next| self.blame(inner, next, verdict, causes));
                }
                if causes.len() == before {
                    causes.push((value, constraint, depth));
                }
            }
        }
    }

    /// Adds a node that no graph has, with the properties that give it the verdict.
    pub(super) fn built(&self, aim: Aim, opening: &Opening, turn: Polarity, number: u64) -> Vec<Alternative> {
        let (mut alternatives, shape) = (Vec::new(), self.shapes[aim.constraint].shape);
        if self.open.borrow().contains(&(Id::NONE, shape)) || self.open.borrow().len() > self.limits.max_depth {
            return alternatives;
        }
        self.open.borrow_mut().push((Id::NONE, shape));
        for kind in [Kind::Iri, Kind::Blank] {
            let node = self.proposer.newcomer(opening.spot, kind, number + 16);
            let link = self.put(aim, opening, (node, "a new node, named like its neighbours"));
            if self.validator.passes(aim.node, aim.constraint, node) == turn.verdict() {
                alternatives.push(link);
            } else {
                let furnished =
                    self.in_place(Aim { polarity: turn, ..aim }, node).into_iter().take(self.limits.max_candidates);
                // The new node's own operations are not about the focus's verdict, whichever that is.
                let furnished = furnished.map(|mut one| {
                    one.operations
                        .iter_mut()
                        .filter(|operation| operation.node == aim.node)
                        .for_each(|operation| operation.polarity = aim.polarity);
                    one
                });
                alternatives.extend(furnished.filter_map(|one| one.and(&link, self.terms)));
            }
            if !alternatives.is_empty() {
                break;
            }
        }
        self.open.borrow_mut().pop();
        unsure(alternatives)
    }

    pub(super) fn has_value(&self, aim: Aim, wanted: Id) -> Vec<Alternative> {
        if aim.polarity == Satisfy {
            let values = self.validator.values(aim.node, self.shapes[aim.constraint].shape);
            let places = self
                .some_values(&values, aim.node, aim.constraint)
                .into_iter()
                .filter_map(|value| self.place_of(aim, value));
            let places = places.chain(self.opening(aim, 0)).filter(|opening| self.fits(opening.spot, wanted));
            return places.map(|opening| self.put(aim, &opening, (wanted, "the value that the shape names"))).collect();
        }
        let mut alternatives = self.cut(aim, &[wanted], "remove the required value");
        if let Some(opening) = self.place_of(aim, wanted) {
            let offers = self.shortlist(opening.spot, self.proposer.others(opening.spot, aim.constraint));
            alternatives.extend(offers.into_iter().filter_map(|offer| self.replace(aim, &opening, offer)));
        }
        alternatives
    }
}
