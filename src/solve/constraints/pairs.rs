//! The property pairs: `sh:equals`, `sh:disjoint`, `sh:subsetOf`, `sh:lessThan` and `sh:lessThanOrEquals`.

use crate::{
    edit::Polarity::{Satisfy, Violate},
    query::Step,
    rdf::{Id, Triple, value},
    shapes::{Comparison, Pair},
    solve::{Aim, Alternative, Mistake, Offer, Opening, Solver, unsure},
};

/// One side of a pair: the shape's own path, or the predicate that it is compared with.
#[derive(Clone, Copy)]
struct Side<'v> {
    values: &'v [Id],
    other: Option<Id>,
}

impl Solver<'_> {
    /// Each value's place, then a place for one more.
    fn places(&self, aim: Aim, side: Side) -> Vec<Opening> {
        let values = self.some_values(side.values, aim.node, aim.constraint).into_iter();
        match side.other.map(Step::forward) {
            None => values.filter_map(|value| self.place_of(aim, value)).chain(self.opening(aim)).collect(),
            Some(step) => {
                let asserted = values.filter(|&value| self.view.owns(step.triple(aim.node, value)));
                asserted.map(Some).chain([None]).map(|old| Opening::at(aim.node, step, old)).collect()
            }
        }
    }

    fn remove(&self, aim: Aim, side: Side, values: &[Id], detail: &'static str) -> Vec<Alternative> {
        match side.other {
            None => self.cut(aim, values, detail),
            Some(other) => self.erase(
                aim,
                &values.iter().map(|&value| Triple::new(aim.node, other, value)).collect::<Vec<_>>(),
                detail,
            ),
        }
    }

    /// Puts terms at the places of a side: as swaps, or as an addition if there is nothing to swap.
    fn rewrite_side(&self, aim: Aim, side: Side, offers: &dyn Fn(&Opening) -> Vec<Offer>) -> Vec<Alternative> {
        let mut alternatives = Vec::new();
        for opening in self.places(aim, side) {
            if opening.spot.old.is_some() || alternatives.is_empty() {
                alternatives.extend(
                    self.shortlist(opening.spot, offers(&opening))
                        .into_iter()
                        .map(|offer| self.put(aim, &opening, offer)),
                );
            }
        }
        alternatives
    }

    pub(super) fn pair(&self, aim: Aim, pair: Pair, other: Id, values: &[Id]) -> Vec<Alternative> {
        let others = self.view.objects(aim.node, other);
        let sides = [Side { values, other: None }, Side { values: &others, other: Some(other) }];
        let both_ways = [(sides[0], sides[1]), (sides[1], sides[0])];
        unsure(match aim.polarity {
            Satisfy => self.mend_pair(aim, pair, sides),
            Violate if pair == Pair::Subset => self.break_subset(aim, sides),
            Violate if values.is_empty() && others.is_empty() && pair != Pair::Equals => {
                self.start_pair(aim, pair, sides)
            }
            Violate => both_ways
                .into_iter()
                .flat_map(|(side, facing)| self.break_side(aim, pair, side, facing.values))
                .collect(),
        })
    }

    /// Terms that clash with some of `facing` when put on `side`.
    fn clashing(&self, aim: Aim, pair: Pair, side: Side, facing: &[Id]) -> Vec<Offer> {
        let facing = self.shuffled(facing, aim.node, aim.constraint).into_iter().take(self.limits.max_values);
        let Pair::Ordered(comparison) = pair else {
            return facing.map(|value| (value, Mistake::Repeated)).collect();
        };
        let out_of_order = |bound: Id| {
            let is_out = move |offer: &Offer| {
                let (low, high) = if side.other.is_none() { (offer.0, bound) } else { (bound, offer.0) };
                value::compare(self.terms, low, high).is_some() && !self.is_ordered(comparison, low, high)
            };
            let mut offers: Vec<Offer> = self
                .proposer
                .around(bound)
                .into_iter()
                .filter(is_out)
                .map(|offer| (offer.0, Mistake::OutOfOrder))
                .collect();
            offers.extend(
                (offers.is_empty() && !self.is_ordered(comparison, bound, bound)).then_some((bound, Mistake::Repeated)),
            );
            offers
        };
        facing.flat_map(out_of_order).collect()
    }

    fn is_ordered(&self, comparison: Comparison, low: Id, high: Id) -> bool {
        value::compare(self.terms, low, high).is_some_and(|order| comparison.holds(order))
    }

    fn break_side(&self, aim: Aim, pair: Pair, side: Side, facing: &[Id]) -> Vec<Alternative> {
        if pair != Pair::Equals {
            return self.rewrite_side(aim, side, &|_| self.clashing(aim, pair, side, facing));
        }
        let mut alternatives =
            self.rewrite_side(aim, side, &|opening| self.proposer.others(opening.spot, aim.constraint));
        let some = self.some_values(side.values, aim.node, aim.constraint);
        alternatives.extend(
            some.into_iter()
                .flat_map(|value| self.remove(aim, side, &[value], "remove a value from one of two equal properties")),
        );
        alternatives
    }

    /// Gives the shape's path a value that the other property lacks, or takes a shared one from the other property.
    fn break_subset(&self, aim: Aim, [own, other]: [Side; 2]) -> Vec<Alternative> {
        let outsiders = |opening: &Opening| {
            let mut offers = self.proposer.others(opening.spot, aim.constraint);
            offers.retain(|offer| !other.values.contains(&offer.0));
            offers
        };
        let mut alternatives = self.rewrite_side(aim, own, &outsiders);
        for value in self.some_values(own.values, aim.node, aim.constraint) {
            alternatives.extend(self.remove(
                aim,
                other,
                &[value],
                "remove a value from the property that must have it",
            ));
        }
        alternatives
    }

    /// With no value on either side, gives one side a plausible value and the other one that clashes with it.
    fn start_pair(&self, aim: Aim, pair: Pair, [own, other]: [Side; 2]) -> Vec<Alternative> {
        let (Some(first), Some(second)) = (self.places(aim, own).pop(), self.places(aim, other).pop()) else {
            return Vec::new();
        };
        let mut alternatives = Vec::new();
        for offer in
            self.shortlist(first.spot, self.proposer.more(first.spot, aim.constraint, &[], self.limits.max_candidates))
        {
            let clash =
                self.clashing(aim, pair, other, &[offer.0]).into_iter().find(|clash| self.fits(second.spot, clash.0));
            alternatives.extend(
                clash.and_then(|clash| self.put(aim, &first, offer).and(&self.put(aim, &second, clash), self.terms)),
            );
        }
        alternatives
    }

    fn mend_pair(&self, aim: Aim, pair: Pair, sides: [Side; 2]) -> Vec<Alternative> {
        if self.is_too_many(aim, (sides[0].values.len() + sides[1].values.len()) as u64) {
            return Vec::new();
        }
        let faulty = |at: usize| -> Vec<Id> {
            let facing = sides[1 - at].values;
            let is_faulty = |&own: &Id| match pair {
                Pair::Equals => !facing.contains(&own),
                Pair::Subset => at == 0 && !facing.contains(&own),
                Pair::Disjoint => facing.contains(&own),
                Pair::Ordered(order) => facing.iter().any(|&other| {
                    if at == 0 { !self.is_ordered(order, own, other) } else { !self.is_ordered(order, other, own) }
                }),
            };
            sides[at].values.iter().copied().filter(is_faulty).collect()
        };
        let removals = |at: usize| self.remove(aim, sides[at], &faulty(at), "remove what breaks the relation");
        let (Pair::Equals | Pair::Subset) = pair else {
            let mut alternatives: Vec<_> = (0..2).flat_map(removals).collect();
            if let (Pair::Ordered(order), [low], [high]) = (pair, sides[0].values, sides[1].values) {
                let below = |_: &Opening| {
                    self.proposer
                        .around(*high)
                        .into_iter()
                        .filter(|offer| self.is_ordered(order, offer.0, *high) && offer.0 != *low)
                        .collect()
                };
                alternatives.extend(self.rewrite_side(aim, sides[0], &below));
            }
            return alternatives;
        };
        let copy = |at: usize, value: Id| {
            let opening = self
                .places(aim, sides[1 - at])
                .pop()
                .filter(|opening| opening.spot.old.is_none() && self.fits(opening.spot, value));
            opening.map(|opening| self.put(aim, &opening, (value, Mistake::Repeated)))
        };
        let mend = |at: usize| {
            let copies = self.all_of(faulty(at).into_iter().map(|value| copy(at, value).into_iter().collect()));
            removals(at).into_iter().chain(copies).collect()
        };
        self.all_of((0..2).filter(|&at| !faulty(at).is_empty()).map(mend))
    }
}
