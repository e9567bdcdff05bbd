//! One mark from 0 to 1, to rank answers and to train on. `docs/scoring.md` states the formula.

use crate::{
    rdf::{Delta, Id, Quad, matching::Matcher},
    record::{Case, Score},
    support::{Map, Set},
};

/// What is left of the reward for each good quad that is deleted, and for each needless one that is added.
const PER_DAMAGE: f64 = 0.25;
const PER_SURPLUS: f64 = 0.8;
/// The quads about new nodes that one guess may bring with it.
const PER_GUESS: usize = 10;

/// What an answer did to a case, in the suite's terms.
pub struct Outcome<'a> {
    pub case: &'a Case,
    pub graphs: &'a Matcher<'a>,
    /// What turns the broken graph into the repaired one.
    pub edits: &'a Delta<Quad>,
    /// For each failure of the case, whether it is still there.
    pub remains: &'a [bool],
    /// The focus nodes of the failures that the case did not have.
    pub newly_failing: &'a Set<Id>,
}

/// What became of one injection.
struct Progress {
    /// From 0 to 1.
    credit: f64,
    /// Whether it was undone, or replaced by a guess that fails nothing.
    is_settled: bool,
    /// Whether something that it added is gone.
    is_trimmed: bool,
}

/// A triple with one end left open. A guess at a lost triple has one of its two places.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    From { subject: Id, predicate: Id },
    To { predicate: Id, object: Id },
}

fn places(quad: &Quad) -> [Place; 2] {
    let (subject, predicate, object) = (quad.triple.s, quad.triple.p, quad.triple.o);
    [Place::From { subject, predicate }, Place::To { predicate, object }]
}

/// Where a guess belongs: where a wrong quad took the place of a lost one, or else at either end of what was lost.
fn open_places(lost: &[Quad], stray: &[Quad]) -> Set<Place> {
    let [lost, stray]: [Set<Place>; 2] = [lost, stray].map(|quads| quads.iter().flat_map(places).collect());
    if lost.is_disjoint(&stray) { lost } else { &lost & &stray }
}

fn has(quads: &[Quad], quad: &Quad) -> bool {
    quads.binary_search(quad).is_ok()
}

impl Outcome<'_> {
    /// `marks` are all the others.
    pub fn reward(&self, marks: &Score) -> f64 {
        if marks.isomorphic {
            return 1.0;
        }
        let Matcher { broken, delta, .. } = self.graphs;
        let good = broken.len() - delta.add.len();
        let is_wiped = marks.collateral == good && (good > 0 || self.edits.add.is_empty());
        if is_wiped {
            return 0.0;
        }
        let mut added: Map<Place, Vec<Quad>> = Map::default();
        for quad in &self.edits.add {
            places(quad).into_iter().for_each(|place| added.entry(place).or_default().push(*quad));
        }
        let mut still_fails = vec![false; self.case.injections.len()];
        for (failure, _) in self.case.failures.iter().zip(self.remains).filter(|(_, remains)| **remains) {
            for &position in &failure.injections {
                still_fails.get_mut(position).into_iter().for_each(|fails| *fails = true);
            }
        }
        let errors: Vec<Progress> =
            still_fails.iter().enumerate().map(|(position, &fails)| self.progress(position, fails, &added)).collect();
        let mean = |of: fn(&Progress) -> f64| errors.iter().map(of).sum::<f64>() / errors.len().max(1) as f64;
        let base = match mean(|error| error.credit) {
            credit if marks.conforms && errors.iter().all(|error| error.is_settled) => 0.3 + 0.6 * credit,
            credit if credit > 0.0 => 0.2 + 0.3 * credit,
            _ => 0.1 * mean(|error| error.is_trimmed.into()),
        };
        let kept = libm::pow(PER_DAMAGE, marks.collateral as f64) * libm::pow(PER_SURPLUS, self.surplus() as f64);
        (base * kept * 1e6).round() / 1e6
    }

    fn progress(&self, position: usize, still_fails: bool, added: &Map<Place, Vec<Quad>>) -> Progress {
        let (terms, injection) = (self.graphs.terms, &self.case.injections[position]);
        let lost: Vec<Quad> = injection.delete.iter().map(|edit| edit.quad(terms)).collect();
        let stray: Vec<Quad> = injection.add.iter().map(|edit| edit.quad(terms)).collect();
        let restored = lost.iter().filter(|quad| has(&self.edits.add, quad)).count();
        let removed = stray.iter().filter(|quad| has(&self.edits.delete, quad)).count();
        if restored == lost.len() && removed == stray.len() {
            return Progress { credit: 1.0, is_settled: true, is_trimmed: removed > 0 };
        }
        let exact = match lost.len() {
            0 => removed as f64 / stray.len() as f64,
            _ if removed < stray.len() => restored as f64 / lost.len() as f64 / 2.0,
            _ => restored as f64 / lost.len() as f64,
        };
        let is_others = |quad: &Quad| has(&self.graphs.delta.delete, quad) && !lost.contains(quad);
        let guesses = open_places(&lost, &stray).into_iter().filter_map(|place| added.get(&place));
        let guesses: Vec<&Quad> = guesses.flatten().filter(|quad| !is_others(quad)).collect();
        let is_answered = match (lost.len(), stray.len()) {
            (0, _) => removed > 0,
            // Another branch of an `sh:or` is a guess too. If the failure is gone, something that was added did that.
            (_, 0) => self.edits.add.iter().any(|quad| !is_others(quad)),
            _ => removed > 0 && !guesses.is_empty(),
        };
        let ends = guesses.iter().flat_map(|quad| [quad.triple.s, quad.triple.o]);
        let fails_anew = ends.chain([injection.focus.id(terms)]).any(|node| self.newly_failing.contains(&node));
        let is_settled = is_answered && !still_fails && !fails_anew;
        Progress { credit: if is_settled { (1.0 + exact) / 2.0 } else { exact }, is_settled, is_trimmed: removed > 0 }
    }

    /// The added quads that are not the repair's, less one guess for each quad that is still lost.
    fn surplus(&self) -> usize {
        let Matcher { broken, delta, .. } = self.graphs;
        let guesses = delta.delete.iter().filter(|quad| !has(&self.edits.add, quad)).count();
        let wrong = self.edits.add.iter().filter(|quad| !has(&delta.delete, quad));
        let is_new = |node: Id| broken.binary_search_by_key(&node, |quad| quad.triple.s).is_err();
        let (all, on_new_nodes) = (wrong.clone().count(), wrong.filter(|quad| is_new(quad.triple.s)).count());
        all.saturating_sub(guesses + on_new_nodes.min(PER_GUESS * guesses))
    }
}
