//! Where new terms come from, but for those beside a query's constants, which `search/nearby.rs` makes.
//!
//! They come from the graph and the shapes first: the value of a similar node, a neighbouring term, a real
//! value with one slip in it. Each is tested against its constraint before use, and those that look most
//! like the predicate's real values, and break least else, are preferred.

mod census;
mod guess;
mod habits;
mod likeness;
mod lists;
mod literals;
mod mistake;
mod names;
mod namesakes;
mod nodes;
mod patterns;
mod pool;
mod readings;
mod resemblance;
mod retired;
mod telling;

pub use guess::{Guess, Guesser};
pub use habits::Habits;
pub use mistake::Mistake;
pub use namesakes::{Directory, Namesakes, labels};
pub use pool::Pools;
pub use resemblance::{Resemblance, are_namesakes, has_twin, resemblance};
pub use retired::{predecessors, successor};

use crate::{
    engine::Validator,
    query::Step,
    rdf::{Id, Kind, Portable, Terms},
    shapes::{Check, ConstraintId, ShapeId},
    support::hash,
};

/// A term, and the kind of error that it would be.
pub type Offer = (Id, Mistake);

/// Where a term is wanted.
#[derive(Clone, Copy)]
pub struct Spot {
    pub node: Id,
    pub step: Step,
    /// The value that it would replace.
    pub old: Option<Id>,
}

pub struct Proposer<'a> {
    pools: &'a Pools<'a>,
    validator: &'a Validator<'a>,
}

/// Offers that are being gathered, with what makes their choice differ from place to place.
struct Candidates<'a> {
    terms: &'a Terms<'a>,
    salt: u64,
    offers: Vec<Offer>,
}

impl Candidates<'_> {
    fn term(&mut self, term: Id, detail: Mistake) {
        if self.offers.iter().all(|offer| offer.0 != term) {
            self.offers.push((term, detail));
        }
    }

    fn text(&mut self, text: &str, detail: Mistake) {
        self.term(self.terms.intern(text), detail);
    }

    fn pooled(&mut self, (term, detail): &(Portable, Mistake)) {
        self.term(self.terms.adopt(term), *detail);
    }

    /// A number below `count`, and another each time.
    fn roll(&mut self, count: usize) -> usize {
        self.salt = hash::pair(self.salt, 1);
        (self.salt % count.max(1) as u64) as usize
    }

    /// Up to `most` of `items`, spread evenly from a start that the salt decides.
    fn some<'i, T>(&mut self, items: &'i [T], most: usize) -> impl Iterator<Item = &'i T> + use<'i, T> {
        let (start, count) = (self.roll(items.len()), items.len().min(most));
        (0..count).map(move |at| &items[(start + at * items.len() / count) % items.len()])
    }
}

impl<'a> Proposer<'a> {
    pub(super) fn new(pools: &'a Pools<'a>, validator: &'a Validator<'a>) -> Self {
        Self { pools, validator }
    }

    fn terms(&self) -> &'a Terms<'a> {
        self.validator.view.terms
    }

    fn candidates(&self, salt: &[u64]) -> Candidates<'a> {
        Candidates { terms: self.terms(), salt: hash::words(salt), offers: Vec::new() }
    }

    fn candidates_at(&self, spot: Spot, salt: u64) -> Candidates<'a> {
        let [node, predicate, old] =
            [spot.node, spot.step.predicate, spot.old.unwrap_or(Id::NONE)].map(|id| self.terms().hash(id));
        self.candidates(&[node, predicate, old, salt])
    }

    /// Terms that get `verdict` from a constraint on values, best first. Under a qualified count, `true` is to count.
    pub fn judged(&self, spot: Spot, constraint: ConstraintId, verdict: bool) -> Vec<Offer> {
        let mut candidates = self.candidates_at(spot, self.validator.program.shapes[constraint].key);
        let is_judged = |offer: &Offer| self.validator.passes(spot.node, constraint, offer.0) == verdict;
        if let Some(old) = spot.old {
            self.vary(&mut candidates, old, spot.step, constraint, verdict);
            candidates.offers.retain(is_judged);
        }
        // To put a slip of some other value in the place of this one would be two errors at once.
        let (pool, has_own) = (self.pool(constraint, spot.step, verdict), !candidates.offers.is_empty());
        let pooled =
            candidates.some(pool, pool.len()).filter(|entry| !has_own || matches!(entry.0, Portable::Shared(_)));
        pooled.take(8).for_each(|entry| candidates.pooled(entry));
        // The pool is tested already, unless the verdict depends on the focus or on edits.
        let is_opaque = self.validator.program.shapes[constraint].check.is_opaque();
        if is_opaque || self.validator.view.is_edited() {
            candidates.offers.retain(is_judged);
        }
        if is_opaque || has_own {
            self.ranked(candidates.offers, spot.node, spot.step, constraint)
        } else {
            candidates.offers
        }
    }

    /// Terms for one more value of a constraint's shape, which pass all else that it asks if any can. There is
    /// no end to them, as long as the values are of a kind that can be varied.
    pub fn more(&self, spot: Spot, constraint: ConstraintId, present: &[Id], wanted: usize) -> Vec<Offer> {
        let mut candidates = self.candidates_at(spot, self.validator.program.shapes[constraint].key);
        let pool = self.pool(constraint, spot.step, true);
        candidates.some(pool, pool.len()).take(wanted + 4).for_each(|entry| candidates.pooled(entry));
        let is_plain_count = matches!(self.validator.program.shapes[constraint].check, Check::Count(_));
        let is_sound = |term: Id| self.misfits(spot.node, constraint, term) == 0;
        let fresh =
            |candidates: &Candidates| candidates.offers.iter().filter(|offer| !present.contains(&offer.0)).count();
        if fresh(&candidates) < wanted {
            let seeds: Vec<Id> =
                present.iter().copied().take(4).chain(candidates.offers.iter().map(|offer| offer.0).take(4)).collect();
            for (round, &seed) in (0..4 * wanted + 8).zip(seeds.iter().cycle()) {
                self.another(&mut candidates, seed, 1 + (round / seeds.len()) as i64);
            }
        }
        let mut offers = candidates.offers;
        offers.retain(|offer| self.validator.passes(spot.node, constraint, offer.0));
        if is_plain_count && offers.iter().filter(|offer| !present.contains(&offer.0)).count() < wanted {
            // Where too few terms are allowed, as with a boolean, the count can only be passed with a wrong one.
            offers.extend(
                self.any(Spot { old: present.first().copied().or(offers.first().map(|offer| offer.0)), ..spot }),
            );
        }
        if offers.len() > pool.len().min(wanted + 4) {
            offers.sort_by_cached_key(|offer| !is_sound(offer.0));
        }
        offers
    }

    /// Plausible terms for a spot, with no constraint in mind.
    pub fn any(&self, spot: Spot) -> Vec<Offer> {
        let mut candidates = self.candidates_at(spot, 0);
        self.peers(&mut candidates, spot.step, 6);
        let seed = spot.old.or(candidates.offers.first().map(|offer| offer.0));
        for seed in seed.map_or_else(|| self.stock(&mut candidates), |seed| vec![seed]) {
            candidates.term(seed, Mistake::OtherProperty);
            self.mistakes(&mut candidates, seed, spot.step);
        }
        candidates.offers.retain(|offer| Some(offer.0) != spot.old);
        candidates.offers
    }

    /// Other values for a spot, best first, for a constraint that any other value would break.
    pub fn others(&self, spot: Spot, constraint: ConstraintId) -> Vec<Offer> {
        self.ranked(self.any(spot), spot.node, spot.step, constraint)
    }

    /// Texts in one language: those of similar nodes, and slips of `like`.
    pub fn texts(&self, spot: Spot, like: Option<Id>, tag: &str) -> Vec<Id> {
        let mut candidates = self.candidates_at(spot, 0);
        self.peers(&mut candidates, spot.step, 8);
        like.into_iter().for_each(|like| literals::slips(&mut candidates, like));
        let stock = self.stock(&mut candidates);
        stock.iter().for_each(|&seed| candidates.term(seed, Mistake::OtherProperty));
        literals::slips(&mut candidates, stock[0]);
        let mut texts: Vec<_> = candidates
            .offers
            .iter()
            .filter_map(|offer| self.terms().literal(offer.0))
            .filter(|text| text.is_text())
            .collect();
        texts.sort_by_key(|text| text.language != Some(tag));
        let mut retagged = self.candidates(&[]);
        texts
            .iter()
            .for_each(|text| retagged.text(&crate::rdf::literal::tagged(&text.lexical, tag), Mistake::SecondText));
        retagged.offers.into_iter().map(|offer| offer.0).collect()
    }

    /// A language that the constraint's shape allows.
    pub fn language(&self, constraint: ConstraintId) -> &'a str {
        let shapes = &self.validator.program.shapes;
        let listed = self.pools.siblings(constraint).iter().find_map(|&other| match &shapes[other].check {
            Check::LanguageIn(ranges) => {
                ranges.iter().find(|range| oxrdf::Literal::new_language_tagged_literal("", *range).is_ok())
            }
            _ => None,
        });
        listed.unwrap_or(&self.census().languages[0])
    }

    /// Values near a literal, on both sides of it and equal to it.
    pub fn around(&self, bound: Id) -> Vec<Offer> {
        let mut candidates = self.candidates(&[self.terms().hash(bound)]);
        literals::around(&mut candidates, bound, None);
        candidates.offers
    }

    /// Texts that match a pattern, in the datatype of `like`.
    pub fn examples(&self, pattern: &crate::rdf::regex::Regex, like: Option<Id>) -> Vec<Offer> {
        let mut candidates = self.candidates(&[hash::text(pattern.as_str())]);
        let like = like.unwrap_or_else(|| self.stock(&mut candidates)[0]);
        patterns::matches(&mut candidates, pattern, like);
        candidates.offers
    }

    /// Other ways to write a term, from which it can be read back.
    pub fn rewritings(&self, seed: Id) -> Vec<Offer> {
        let mut candidates = self.candidates(&[self.terms().hash(seed)]);
        literals::respellings(&mut candidates, seed);
        literals::retypings(&mut candidates, seed, self.census());
        self.other_kinds(&mut candidates, seed);
        // A day and a month that have changed places may make another date, and a name made of a text hides its spaces.
        let is_legible = |&(term, how): &Offer| {
            !matches!(how, Mistake::DayMonthSwapped | Mistake::LinkForText)
                && resemblance(self.terms(), term, seed) == Some(Resemblance::Rewritten)
        };
        candidates.offers.retain(is_legible);
        candidates.offers
    }

    /// Other things that a node might have been called.
    pub fn names(&self, node: Id) -> Vec<Offer> {
        let mut candidates = self.candidates(&[self.terms().hash(node)]);
        self.other_kinds(&mut candidates, node);
        self.misspellings(&mut candidates, node);
        self.other_namespaces(&mut candidates, node);
        candidates.offers.retain(|offer| self.terms().is_new(offer.0));
        candidates.offers
    }

    /// Ways to get a real value wrong, with no constraint in mind.
    fn mistakes(&self, candidates: &mut Candidates, seed: Id, step: Step) {
        match self.terms().kind(seed) {
            Kind::Literal => {
                [1, -1].into_iter().for_each(|steps| self.another(candidates, seed, steps));
                literals::slips(candidates, seed);
                literals::retypings(candidates, seed, self.census());
            }
            _ => {
                self.lookalikes(candidates, seed, step);
                self.misspellings(candidates, seed);
            }
        }
        self.other_kinds(candidates, seed);
    }

    /// Variations of a real value that may get `verdict` from a constraint.
    fn vary(&self, candidates: &mut Candidates, seed: Id, step: Step, constraint: ConstraintId, verdict: bool) {
        let (shapes, is_literal) = (&self.validator.program.shapes, self.terms().is_literal(seed));
        for (leaf, verdict) in self.leaves(constraint, verdict) {
            match (&shapes[leaf].check, verdict) {
                (check @ (Check::Datatype(_) | Check::AnyDatatype(_)), true) => {
                    for &datatype in check.datatypes() {
                        literals::as_type(candidates, seed, datatype, self.census());
                    }
                }
                (Check::SingleLine, _) => {
                    let text = if is_literal { seed } else { self.stock(candidates)[0] };
                    literals::rewrapped(candidates, text);
                }
                (check, _) if check.is_on_lists() => self.in_place_of_a_list(candidates, seed),
                (Check::Datatype(_) | Check::AnyDatatype(_), false) if is_literal => {
                    literals::retypings(candidates, seed, self.census());
                    literals::respellings(candidates, seed);
                }
                (Check::NodeKind(_), _) => self.other_kinds(candidates, seed),
                (Check::Range(_, bound), false) => literals::around(candidates, *bound, Some(seed)),
                (Check::Range(_, bound), true) => {
                    literals::around(candidates, *bound, Some(seed));
                    literals::finely_around(candidates, *bound);
                }
                (Check::Length(bound), _) => literals::resized(candidates, seed, *bound, verdict, &self.words(step)),
                (Check::Pattern(regex), true) => patterns::matches(candidates, &regex.compiled, seed),
                (Check::Pattern(_), false) => {
                    self.misspellings(candidates, seed);
                    literals::reformattings(candidates, seed);
                }
                (Check::LanguageIn(ranges), _) => literals::retaggings(candidates, seed, ranges, self.census()),
                (Check::In(members), true) => {
                    candidates.some(members, 12).for_each(|&member| candidates.term(member, Mistake::Listed))
                }
                (Check::HasValue(value), true) => candidates.term(*value, Mistake::Named),
                (check @ (Check::Class(_) | Check::AnyClass(_)), true) => check
                    .classes()
                    .iter()
                    .for_each(|&class| self.instances(candidates, class, 12, Mistake::OtherInstance)),
                (check @ (Check::Class(_) | Check::AnyClass(_)), false) if !is_literal => {
                    check.classes().iter().for_each(|&class| self.sibling_instances(candidates, class));
                    self.lookalikes(candidates, seed, step);
                    self.misspellings(candidates, seed);
                }
                (check, _) => {
                    if let Check::Ask(validator) | Check::Select(validator) = check {
                        shapes[validator.query]
                            .constants
                            .iter()
                            .for_each(|constant| literals::around(candidates, constant.1, Some(seed)));
                    }
                    self.mistakes(candidates, seed, step);
                }
            }
        }
    }

    /// The constraints that judge the same value as `constraint` does, with the verdict wanted of each.
    pub fn leaves(&self, constraint: ConstraintId, verdict: bool) -> Vec<(ConstraintId, bool)> {
        let shapes = &self.validator.program.shapes;
        let (mut leaves, mut pending, mut seen) = (Vec::new(), vec![(constraint, verdict)], Vec::<ShapeId>::new());
        while let Some((id, verdict)) = pending.pop() {
            let check = &shapes[id].check;
            let held = check.own_shapes();
            if held.is_empty() || held.iter().any(|&shape| shapes[shape].path.is_some()) {
                leaves.push((id, verdict));
            }
            for &shape in held.iter().filter(|&&shape| shapes[shape].path.is_none()) {
                if !seen.contains(&shape) {
                    seen.push(shape);
                    pending.extend(
                        shapes[shape]
                            .constraints
                            .iter()
                            .map(|&inner| (inner, verdict != matches!(check, Check::Not(_)))),
                    );
                }
            }
        }
        leaves
    }

    /// How many other constraints on the same values a term would fail.
    pub(super) fn misfits(&self, node: Id, constraint: ConstraintId, term: Id) -> usize {
        let others = self.pools.siblings(constraint).iter().filter(|&&other| other != constraint);
        others.filter(|&&other| !self.validator.passes(node, other, term)).count()
    }

    /// The least other damage first, then the most like real values, then each kind of error in turn.
    fn ranked(&self, offers: Vec<Offer>, node: Id, step: Step, constraint: ConstraintId) -> Vec<Offer> {
        let likeness = self.likeness(step);
        let mut scored: Vec<_> = offers
            .into_iter()
            .map(|offer| (self.misfits(node, constraint, offer.0), likeness.oddness(self.terms().text(offer.0)), offer))
            .collect();
        scored.sort_by_key(|entry| (entry.0, entry.1));
        let details: Vec<Mistake> = scored.iter().map(|entry| entry.2.1).collect();
        for (at, entry) in scored.iter_mut().enumerate() {
            entry.1 += likeness::REPEAT * details[..at].iter().filter(|&&detail| detail == entry.2.1).count() as u32;
        }
        scored.sort_by_key(|entry| (entry.0, entry.1));
        scored.into_iter().map(|entry| entry.2).collect()
    }
}
