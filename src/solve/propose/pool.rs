//! What is worked out once for a constraint or a predicate, and shared by all threads. Each entry is a function
//! of its key alone.

use super::{Candidates, Mistake, Proposer, census::Census, likeness::Likeness};
use crate::{
    engine::Model,
    query::Step,
    rdf::{Id, Portable},
    shapes::{Check, ConstraintId},
    support::Map,
};
use std::sync::OnceLock;

type Pool = Vec<(Portable, Mistake)>;

const POOL_SIZE: usize = 16;

pub struct Pools<'w> {
    model: &'w Model,
    /// Whether the data's blank nodes have labels of their own, which new ones then imitate.
    pub(super) keeps_labels: bool,
    /// By constraint and by the last step of its path: the terms that fail, and those that pass.
    pools: Vec<Vec<(Step, [OnceLock<Pool>; 2])>>,
    siblings: Vec<OnceLock<Vec<ConstraintId>>>,
    likeness: Map<Step, OnceLock<Likeness>>,
    unknown: Likeness,
    census: OnceLock<Census>,
}

impl<'w> Pools<'w> {
    pub fn new(model: &'w Model, keeps_labels: bool) -> Self {
        let (shapes, program) = (&model.program.shapes, &model.program);
        let steps = |constraint: ConstraintId| {
            program.path(shapes[constraint].shape).into_iter().flat_map(|path| path.steps()).map(|step| step.1)
        };
        let predicates = model.store.own.predicates().iter();
        Self {
            model,
            keeps_labels,
            pools: shapes
                .constraint_ids()
                .map(|id| steps(id).map(|step| (step, Default::default())).collect())
                .collect(),
            siblings: shapes.constraint_ids().map(|_| OnceLock::new()).collect(),
            likeness: predicates
                .flat_map(|&predicate| {
                    [false, true].map(|is_inverse| (Step { predicate, is_inverse }, OnceLock::new()))
                })
                .collect(),
            unknown: Likeness::default(),
            census: OnceLock::new(),
        }
    }

    /// The constraints on single values that judge the same values as this one: on its own shape, and on the
    /// property shapes with the same path beside it.
    pub(super) fn siblings(&self, constraint: ConstraintId) -> &[ConstraintId] {
        self.siblings[constraint.index()].get_or_init(|| {
            let shapes = &self.model.program.shapes;
            let own = shapes[constraint].shape;
            let parents = shapes[own].users.iter().filter(|&&user| matches!(shapes[user].check, Check::Property(_)));
            let mut alike: Vec<_> =
                parents.take(1).flat_map(|&user| shapes.properties(shapes[user].shape)).chain([own]).collect();
            alike.retain(|&other| shapes.path_of(other) == shapes.path_of(own));
            alike.sort_unstable();
            alike.dedup();
            alike
                .into_iter()
                .flat_map(|shape| &shapes[shape].constraints)
                .copied()
                .filter(|&other| shapes[other].check.is_per_value())
                .collect()
        })
    }
}

impl<'a> Proposer<'a> {
    pub(super) fn census(&self) -> &'a Census {
        self.pools.census.get_or_init(|| Census::new(self.terms(), &self.pools.model.store))
    }

    pub(super) fn likeness(&self, step: Step) -> &'a Likeness {
        let learn = || {
            let pairs = self.pools.model.store.own.pairs(step.predicate);
            let values =
                self.candidates(&[]).some(pairs, 512).map(|pair| if step.is_inverse { pair.0 } else { pair.1 });
            Likeness::new(&values.map(|value| self.terms().text(value)).collect::<Vec<_>>())
        };
        self.pools.likeness.get(&step).map_or(&self.pools.unknown, |cell| cell.get_or_init(learn))
    }

    /// Terms that get `verdict` from the constraint wherever they are put in the unedited graph, best first.
    pub(super) fn pool(&self, constraint: ConstraintId, step: Step, verdict: bool) -> &'a [(Portable, Mistake)] {
        let cells = self.pools.pools[constraint.index()].iter().find(|entry| entry.0 == step);
        let fill = || match self.validator.view.is_edited() {
            true => {
                Proposer::new(self.pools, &self.pools.model.validator(self.terms())).fill(constraint, step, verdict)
            }
            false => self.fill(constraint, step, verdict),
        };
        cells.map_or(&[], |cells| cells.1[usize::from(verdict)].get_or_init(fill))
    }

    fn fill(&self, constraint: ConstraintId, step: Step, verdict: bool) -> Pool {
        let check = &self.validator.program.shapes[constraint].check;
        let mut candidates = self.candidates(&[self.validator.program.shapes[constraint].key]);
        self.peers(&mut candidates, step, 48);
        if verdict {
            self.gather_sound(&mut candidates, constraint, step);
        } else {
            let sound = self.pool(constraint, step, true).iter().take(4).map(|entry| self.terms().adopt(&entry.0));
            let seeds: Vec<Id> = sound.collect();
            for seed in if seeds.is_empty() { self.stock(&mut candidates) } else { seeds } {
                self.vary(&mut candidates, seed, step, constraint, false);
            }
        }
        // With no focus at hand, a query cannot judge yet.
        let fits = |candidates: &Candidates| -> Vec<_> {
            let is_judged = |term| check.is_opaque() || self.validator.passes(Id::NONE, constraint, term) == verdict;
            candidates
                .offers
                .iter()
                .copied()
                .filter(|offer| is_judged(offer.0) && !(step.is_inverse && self.terms().is_literal(offer.0)))
                .collect()
        };
        let mut offers = fits(&candidates);
        if offers.is_empty() {
            for seed in self.stock(&mut candidates) {
                candidates.term(seed, Mistake::OtherProperty);
                self.mistakes(&mut candidates, seed, step);
            }
            offers = fits(&candidates);
        }
        let mut offers = self.ranked(offers, Id::NONE, step, constraint);
        let misfits = |term| self.misfits(Id::NONE, constraint, term);
        let least = offers.first().map(|offer| misfits(offer.0));
        offers.retain(|offer| Some(misfits(offer.0)) == least);
        let size =
            if verdict || check.is_opaque() { 4 * POOL_SIZE } else { POOL_SIZE.min(offers.len().div_ceil(2).max(4)) };
        offers.into_iter().take(size).map(|(term, detail)| (self.terms().portable(term), detail)).collect()
    }

    /// Gathers terms that pass a constraint and its siblings. What one of them builds, the next can adapt.
    pub(super) fn gather_sound(&self, candidates: &mut Candidates, constraint: ConstraintId, step: Step) {
        let shapes = &self.validator.program.shapes;
        let is_sound = |term: Id| {
            self.validator.passes(Id::NONE, constraint, term) && self.misfits(Id::NONE, constraint, term) == 0
        };
        let siblings = self.pools.siblings(constraint).iter().copied().filter(|&other| other != constraint);
        let asked: Vec<ConstraintId> =
            siblings.chain(Some(constraint).filter(|&own| !matches!(shapes[own].check, Check::Count(_)))).collect();
        for &other in &shapes.source(constraint).constraints {
            if let Check::HasValue(value) = shapes[other].check {
                candidates.term(value, Mistake::Named);
            }
        }
        let mut seeds: Vec<Id> = candidates.offers.iter().map(|offer| offer.0).take(2).collect();
        for _ in 0..3 {
            if candidates.offers.iter().filter(|offer| is_sound(offer.0)).take(4).count() == 4 {
                return;
            }
            if seeds.is_empty() {
                seeds = self.stock(candidates);
                seeds.iter().for_each(|&seed| candidates.term(seed, Mistake::OtherProperty));
            }
            for (&seed, &other) in seeds.iter().flat_map(|seed| asked.iter().map(move |other| (seed, other))) {
                self.vary(candidates, seed, step, other, true);
            }
            let mut best: Vec<Id> = candidates.offers.iter().map(|offer| offer.0).collect();
            best.sort_by_cached_key(|&term| (self.misfits(Id::NONE, constraint, term), !is_sound(term)));
            seeds = best.into_iter().take(3).collect();
        }
    }
}
