//! Counts, plain and qualified.

use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    rdf::{Id, Kind, value},
    shapes::{Bound, Check},
    solve::{Aim, Alternative, Limit, Mistake, Offer, Solver},
};

/// Beyond this many values at once, each is treated alike: choosing a way for each would tell nothing new.
const MIXED: usize = 4;

impl Solver<'_> {
    pub(super) fn count(&self, aim: Aim, bound: Bound, values: &[Id]) -> Vec<Alternative> {
        let (counted, others): (Vec<Id>, Vec<Id>) =
            values.iter().partition(|&&value| self.validator.passes(aim.node, aim.constraint, value));
        let now = counted.len() as u64;
        let (change, gains) = match (bound, aim.polarity) {
            (Bound::Min(least), Violate) => ((now + 1).saturating_sub(least), false),
            (Bound::Max(most), Satisfy) => (now.saturating_sub(most), false),
            (Bound::Max(most), Violate) => (most.saturating_sub(now).saturating_add(1), true),
            (Bound::Min(least), Satisfy) => (least.saturating_sub(now), true),
        };
        match (change as usize, gains) {
            _ if change == 0 || self.is_too_many(aim, change) => Vec::new(),
            (change, true) => self.gain(aim, change, values, &others),
            (change, false) if change <= counted.len() => self.lose(aim, change, &counted),
            _ => Vec::new(),
        }
    }

    fn is_qualified(&self, aim: Aim) -> bool {
        matches!(self.shapes[aim.constraint].check, Check::Qualified { .. })
    }

    /// Ways to change whether one value counts, short of cutting it.
    fn turn(&self, aim: Aim, value: Id, turn: Polarity) -> impl Iterator<Item = Alternative> {
        let ways = self.is_qualified(aim).then(|| {
            [self.swaps(aim, value, turn, turn == Violate), self.in_place(Aim { polarity: turn, ..aim }, value)]
        });
        ways.into_iter().flatten().flatten().map(move |mut way| {
            way.operations
                .iter_mut()
                .filter(|own| (own.node, own.constraint) == (aim.node, Some(aim.constraint)))
                .for_each(|own| own.polarity = aim.polarity);
            way
        })
    }

    /// Knocks out `change` of the values that count.
    fn lose(&self, aim: Aim, change: usize, counted: &[Id]) -> Vec<Alternative> {
        let detail = match (counted.len(), change) {
            (1, _) => "remove the only value",
            (all, change) if all == change => "remove every value",
            (_, 1) => "remove a value",
            _ => "remove several values",
        };
        let knock_out = |&value: &Id| {
            self.any_of(self.cut(aim, &[value], detail).into_iter().chain(self.turn(aim, value, Violate)))
        };
        if change == 1 {
            return self.some_values(counted, aim.node, aim.constraint).iter().flat_map(knock_out).collect();
        }
        // Each choice spares the next few of a shuffled round.
        let round = self.shuffled(counted, aim.node, aim.constraint);
        let choices = if change == round.len() { 1 } else { round.len().min(self.limits.max_combinations) };
        self.shortfall.cut(Limit::Combinations, if change == round.len() { 0 } else { round.len() - choices });
        let mut alternatives = Vec::new();
        for start in 0..choices {
            let chosen: Vec<Id> = round.iter().copied().cycle().skip(start).take(change).collect();
            alternatives.extend(self.cut(aim, &chosen, detail));
            if self.is_qualified(aim) && start < 2 {
                let (mixed, rest) = chosen.split_at(chosen.len().min(MIXED));
                let rest = (!rest.is_empty()).then(|| self.cut(aim, rest, detail));
                alternatives.extend(self.all_of(mixed.iter().map(knock_out).chain(rest)));
            }
        }
        self.sample(alternatives, self.limits.max_combinations, Limit::Combinations)
    }

    /// Makes `change` more values count.
    fn gain(&self, aim: Aim, change: usize, values: &[Id], others: &[Id]) -> Vec<Alternative> {
        let mut alternatives = self.additions(aim, change, values);
        if aim.polarity == Satisfy && change == 1 && !self.is_qualified(aim) {
            alternatives.extend(self.first_instance(aim));
        }
        // A nested count is no injection's target, so only as a cause does it get a case of its own.
        if self.is_qualified(aim) && aim.depth > 0 {
            let own =
                |one: &Alternative| Alternative { cause: (aim.node, aim.constraint), depth: aim.depth, ..one.clone() };
            alternatives.extend(alternatives.iter().map(own).collect::<Vec<_>>());
        }
        let others = self.some_values(others, aim.node, aim.constraint);
        let turn = |&value: &Id| {
            self.turn(aim, value, Satisfy).map(|one| Alternative { is_sure: false, ..one }).collect::<Vec<_>>()
        };
        if change == 1 {
            alternatives.extend(others.iter().flat_map(turn));
        } else if change <= others.len().min(MIXED) {
            alternatives.extend(self.all_of(others[..change].iter().map(turn)));
        }
        if alternatives.is_empty() {
            self.explain_no_term(aim, Satisfy);
        }
        alternatives
    }

    /// Adds a new node that passes the rest of the shape, where the graph has no term that does.
    fn first_instance(&self, aim: Aim) -> Option<Alternative> {
        let opening = self.opening(aim)?;
        let own = self.shapes.source(aim.constraint).constraints.iter().copied();
        let is_about_nodes = |check: &Check| !check.classes().is_empty() || matches!(check, Check::Node(_));
        let asked: Vec<_> = own.filter(|&own| is_about_nodes(&self.shapes[own].check)).collect();
        let passes = |term: Id, own| self.validator.passes(aim.node, own, term);
        let is_sound = |offer: &Offer| asked.iter().all(|&own| passes(offer.0, own));
        if asked.is_empty() || self.proposer.more(opening.spot, aim.constraint, &[], 1).iter().any(is_sound) {
            return None;
        }
        let node = self.proposer.fresh_node(opening.spot, Kind::Iri, 0);
        let link = self.put(aim, &opening, (node, Mistake::NewNode));
        let whole = asked.into_iter().filter(|&own| !passes(node, own)).try_fold(link, |so_far, constraint| {
            so_far.and(self.in_place(Aim { constraint, ..aim }, node).first()?, self.terms)
        });
        whole.map(|whole| Alternative { is_sure: false, ..whole })
    }

    /// Adds `change` values that count: terms that exist, and new nodes where there are too few of those.
    fn additions(&self, aim: Aim, change: usize, values: &[Id]) -> Vec<Alternative> {
        let Some(opening) = self.opening(aim) else { return Vec::new() };
        // Under a qualified count, each choice of terms can give another inner constraint its turn.
        let choices = if self.is_qualified(aim) { self.limits.max_candidates } else { self.candidates(opening.spot) };
        let wanted = change + choices - 1;
        let mut offers: Vec<Offer> = Vec::new();
        let mut proposed = self.proposer.more(opening.spot, aim.constraint, values, wanted).into_iter();
        while let Some(offer @ (term, _)) = proposed.next().filter(|_| offers.len() < wanted) {
            let can_merge = self.terms.literal(term).is_some_and(|literal| !literal.is_text());
            let is_repeat = offers
                .iter()
                .any(|other| other.0 == term || can_merge && value::might_merge(self.terms, other.0, term));
            if term != aim.node && !is_repeat && !values.contains(&term) && self.fits(opening.spot, term) {
                offers.push(offer);
            }
        }
        self.shortfall.cut(Limit::Candidates, proposed.len());
        let together = |offers: &[Offer]| {
            let mut all = self.put(aim, &opening, offers[0]);
            all.operations[0]
                .edits
                .add
                .extend(offers[1..].iter().map(|offer| opening.spot.step.triple(opening.spot.node, offer.0)));
            all
        };
        if offers.len() >= change {
            let mut used = Vec::new();
            let blamed = |offers: &[Offer]| {
                let (node, constraint, depth) = self.causes(aim, offers[0].0, Satisfy, &used).0;
                used.push(constraint);
                Alternative { cause: (node, constraint), depth, ..together(offers) }
            };
            return offers.windows(change).map(blamed).collect();
        }
        if change - offers.len() > 4 * MIXED {
            self.shortfall.limited(Limit::Size, 1, aim.constraint);
            return Vec::new();
        }
        let built = (offers.len()..change).map(|number| self.built(aim, &opening, Satisfy, number as u64));
        self.all_of(built.chain((!offers.is_empty()).then(|| vec![together(&offers)])))
    }
}
