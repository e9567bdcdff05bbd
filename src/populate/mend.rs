//! Checking a draft, and mending what building it did not foresee.

use super::{draft::Draft, needs::Needs, surround::absences};
use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    engine::{Failure, Validator},
    query::Step,
    rdf::{Delta, Id, Kind, Triple},
    shapes::{Check, ConstraintId},
    solve::Solver,
    support::{Map, error::Result},
};

/// Edits made to one draft.
const ROUNDS: usize = 12;
/// Ways tried to mend one failure.
const WAYS: usize = 5;
/// Edits in a row that may leave it no better.
const PATIENCE: usize = 2;
/// Searches in a row that may fail to mend one SPARQL constraint, over all drafts.
const MISSES: usize = 12;

/// What earlier drafts have shown about mending a constraint.
#[derive(Clone, Copy, Default)]
pub struct Lesson {
    /// Which of its query's absences was last worth supplying.
    absence: usize,
    misses: usize,
}

impl Draft<'_> {
    /// Those that the draft brings, and those of the baseline at a node that only the shapes name.
    fn failures(&self) -> Result<Vec<Failure>> {
        let (model, delta) = (self.guide.model, self.delta());
        let is_ours =
            |failure: &&Failure| self.position(failure.focus).is_some() && !model.store.describes(failure.focus);
        let mut inherited = model.baseline.iter().filter(is_ours).peekable();
        if inherited.peek().is_none() {
            return model.check(self.guide.terms, &delta);
        }
        let change = model.change(self.guide.terms, &delta)?;
        Ok(inherited.filter(|failure| !change.resolved.contains(failure)).cloned().chain(change.introduced).collect())
    }

    /// Returns the failures that are left.
    pub(super) fn mend(&mut self) -> Result<Vec<Failure>> {
        let mut failures = self.failures()?;
        let (mut fewest, mut patience) = (failures.len(), PATIENCE);
        for _ in 0..ROUNDS {
            let Some(failure) = failures.first().cloned() else { break };
            if self.heed_targets(&failures) {
                failures = self.failures()?;
                fewest = failures.len();
                continue;
            }
            let best = self.remedy(&failure, &failures)?;
            let Some(best) = best.filter(|best| patience > 0 || best.1.len() < fewest) else { break };
            (*self, failures) = best;
            (fewest, patience) =
                if failures.len() < fewest { (failures.len(), PATIENCE) } else { (fewest, patience - 1) };
        }
        Ok(failures)
    }

    /// The draft without one of its failures, and the failures that it then has. The same failure comes up in many
    /// drafts, so what helped is tried first the next time, and a search that never helps is given up.
    fn remedy(&self, failure: &Failure, failures: &[Failure]) -> Result<Option<(Self, Vec<Failure>)>> {
        let (guide, constraint) = (self.guide, failure.constraint);
        let mut best: Option<(Self, Vec<Failure>)> = None;
        let mut is_enough = |edited: Self| -> Result<bool> {
            let left = edited.failures()?;
            let is_mended = left.iter().all(|other| other.identity() != failure.identity()) && !edited.is_too_large;
            if is_mended && best.as_ref().is_none_or(|best| left.len() < best.1.len()) {
                best = Some((edited, left));
            }
            Ok(best.as_ref().is_some_and(|best| best.1.len() < failures.len()))
        };
        let mut lesson = guide.lessons.borrow().get(&constraint).copied().unwrap_or_default();
        let mut is_done = false;
        if let Check::Select(validator) = &guide.shapes[constraint].check {
            let plan = guide.model.program.library.plan(validator.query);
            let mut foci = Vec::from_iter(failures.iter().filter(|it| it.constraint == constraint).map(|it| it.focus));
            foci.dedup();
            let absences = absences(plan.body());
            for at in (0..absences.len()).map(|turn| (lesson.absence + turn) % absences.len()).take(WAYS) {
                let mut edited = self.clone();
                edited.supply(&foci, plan, absences[at])?;
                if edited.triples.len() > self.triples.len() && is_enough(edited)? {
                    (lesson.absence, is_done) = (at, true);
                    break;
                }
            }
        }
        if !is_done && lesson.misses < MISSES {
            for edits in self.edits(failure.focus, constraint, Satisfy)?.iter().take(WAYS) {
                let mut edited = self.clone();
                edited.apply(edits);
                is_done = is_enough(edited)?;
                if is_done {
                    break;
                }
            }
            lesson.misses = if is_done || !guide.shapes[constraint].check.is_opaque() { 0 } else { lesson.misses + 1 };
        }
        guide.lessons.borrow_mut().insert(constraint, lesson);
        Ok(best)
    }

    /// Furnishes nodes for the shapes that rules or SPARQL targets have brought on them. Tells whether there were any.
    fn heed_targets(&mut self, failures: &[Failure]) -> bool {
        let before = self.triples.len();
        for failure in failures {
            let shape = self.guide.shapes[failure.constraint].shape;
            if let Some(at) = self.position(failure.focus) {
                self.change_needs(at, |draft, needs| draft.enter(needs, shape, &[]));
            }
        }
        self.furnish_all();
        self.triples.len() > before
    }

    /// What the solver would do to give a node a verdict, within the draft's own triples. The least lossy first.
    fn edits(&self, node: Id, constraint: ConstraintId, polarity: Polarity) -> Result<Vec<Delta<Triple>>> {
        let (model, terms) = (self.guide.model, self.guide.terms);
        let overlay = model.edited(terms, &self.delta())?.overlay;
        let validator = Validator::new(&model.program, model.view(terms).with(&overlay));
        let values = validator.values(node, self.guide.shapes[constraint].shape);
        let alternatives = Solver::new(self.setting, &validator).solve(node, constraint, polarity, &values);
        let edits = alternatives.iter().filter(|one| one.renamed.is_none()).map(|one| one.edits());
        let is_ours = |edits: &Delta<Triple>| {
            edits.delete.iter().all(|triple| self.triples.contains(triple) && !self.kept.contains(triple))
                && edits.add.iter().all(|triple| terms.is_new(triple.s) || self.position(triple.s).is_some())
                // Specimens that each link to one node of the data may break it together.
                && edits.add.iter().all(|triple| triple.p == terms.vocab().rdf_type || !model.store.describes(triple.o))
        };
        let mut edits: Vec<_> = edits.filter(|edits| polarity == Violate || is_ours(edits)).collect();
        edits.sort_by_key(|edits| (edits.delete.len().saturating_sub(edits.add.len()), edits.len()));
        Ok(edits)
    }

    /// The fewest triples that the solver would edit to break the constraint that the draft has surrounded.
    pub(super) fn distance(&self) -> Result<Option<usize>> {
        let Some((node, constraint)) = self.surrounded else { return Ok(None) };
        let sizes = self.edits(node, constraint, Violate)?.into_iter().map(|it| it.delete.len().max(it.add.len()));
        Ok(sizes.min())
    }

    /// The solver's new nodes get names of ours, and all that their shapes ask.
    fn apply(&mut self, edits: &Delta<Triple>) {
        let terms = self.guide.terms;
        self.remove(&edits.delete);
        // A class that was taken away is not to come back.
        for gone in edits.delete.iter().filter(|triple| triple.p == terms.vocab().rdf_type) {
            if let Some(at) = self.position(gone.s) {
                self.nodes[at].needs.forget_class(gone.o);
            }
        }
        let mut names: Map<Id, Id> = Map::default();
        for &Triple { s, p, o } in &edits.add {
            let [s, o] = [s, o].map(|term| {
                if terms.kind(term) == Kind::Iri && terms.is_new(term) && self.position(term).is_none() {
                    let place = self.position(s).map(|at| (at, Step::forward(p)));
                    let create = || self.create(Needs::default(), place).map_or(term, |at| self.nodes[at].id);
                    return *names.entry(term).or_insert_with(create);
                }
                term
            });
            match self.position(s) {
                Some(at) => self.link(at, Step::forward(p), o),
                None => self.add(Triple::new(s, p, o)),
            }
        }
        self.furnish_all();
    }
}
