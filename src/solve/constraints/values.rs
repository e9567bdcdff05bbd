//! Constraints that every value must pass.

use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    query::Step,
    rdf::{Id, Kind},
    shapes::{Bound, Check, ConstraintId},
    solve::{Aim, Alternative, Limit, Mistake, Opening, Solver, unsure},
    support::limits,
};

impl Solver<'_> {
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
                self.opening(aim).into_iter().flat_map(|opening| self.offers_at(aim, &opening, Violate, false)),
            );
        }
        alternatives.extend(chosen.iter().flat_map(|&value| self.in_place(aim, value)));
        if !self.outline.branches[aim.constraint.index()].is_empty() {
            let place = chosen.first().and_then(|&value| self.place_of(aim, value));
            alternatives.extend(place.into_iter().flat_map(|place| self.near_miss_nodes(aim, &place)));
        }
        if alternatives.is_empty() {
            alternatives
                .extend(self.opening(aim).into_iter().flat_map(|opening| self.built(aim, &opening, Violate, 0)));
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
            self.shortfall.limited(limit, 1, leaf);
        }
    }

    pub(super) fn is_too_many(&self, aim: Aim, values: u64) -> bool {
        self.shortfall.limited(Limit::Size, usize::from(values > limits::EDITED_VALUES), aim.constraint);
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
            .for_each(|entry| self.shortfall.limited(Limit::Candidates, 1, entry.2.1));
        let alternatives = blamed.into_iter().take(self.limits.max_candidates).filter_map(
            |(_, offer, (node, constraint, depth), also)| {
                let alternative =
                    if must_go { self.replace(aim, opening, offer)? } else { self.put(aim, opening, offer) };
                Some(Alternative { cause: (node, constraint), depth, also, ..alternative })
            },
        );
        alternatives.collect()
    }

    /// Adds a node that no graph has, with the properties that give it the verdict.
    pub(super) fn built(&self, aim: Aim, opening: &Opening, turn: Polarity, number: u64) -> Vec<Alternative> {
        let (mut alternatives, shape) = (Vec::new(), self.shapes[aim.constraint].shape);
        if self.open.borrow().contains(&(Id::NONE, shape)) || self.open.borrow().len() > self.limits.max_depth {
            return alternatives;
        }
        self.open.borrow_mut().push((Id::NONE, shape));
        for kind in [Kind::Iri, Kind::Blank] {
            let node = self.proposer.fresh_node(opening.spot, kind, number + 16);
            let link = self.put(aim, opening, (node, Mistake::NewNode));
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
}
