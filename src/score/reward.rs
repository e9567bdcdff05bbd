//! One mark from 0 to 1, to rank answers and to train on. `docs/scoring.md` states the formula.

use crate::{
    rdf::{Delta, Id, Index, Quad, matching::Matcher},
    record::{Case, Score},
    support::{Map, Set, closure},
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
    pub background: &'a Index,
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
    From {
        subject: Id,
        predicate: Id,
    },
    To {
        predicate: Id,
        object: Id,
    },
    /// Any triple with this subject or object.
    At(Id),
}

fn places(quad: &Quad) -> [Place; 2] {
    let (subject, predicate, object) = (quad.triple.s, quad.triple.p, quad.triple.o);
    [Place::From { subject, predicate }, Place::To { predicate, object }]
}

fn ends(quad: &Quad) -> [Place; 2] {
    [Place::At(quad.triple.s), Place::At(quad.triple.o)]
}

/// Where a guess belongs: where a wrong quad took the place of a lost one, or else at either end of what was lost.
fn open_places(lost: &[Quad], stray: &[Quad]) -> Set<Place> {
    let [lost, stray]: [Set<Place>; 2] = [lost, stray].map(|quads| quads.iter().flat_map(places).collect());
    if lost.is_disjoint(&stray) { lost } else { &lost & &stray }
}

fn has(quads: &[Quad], quad: &Quad) -> bool {
    quads.binary_search(quad).is_ok()
}

/// In any graph.
fn has_triple(quads: &[Quad], quad: &Quad) -> bool {
    quads.binary_search_by_key(&quad.triple, |quad| quad.triple).is_ok()
}

fn about(quads: &[Quad], subject: Id) -> &[Quad] {
    let rest = &quads[quads.partition_point(|quad| quad.triple.s < subject)..];
    &rest[..rest.partition_point(|quad| quad.triple.s == subject)]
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
        let lost: Set<Place> = delta.delete.iter().flat_map(places).collect();
        for quad in self.edits.add.iter().filter(|quad| !self.is_copy(quad)) {
            places(quad).into_iter().for_each(|place| added.entry(place).or_default().push(*quad));
            // What is no guess at a lost quad may be a wrong one under another predicate, or turned round.
            if !places(quad).iter().any(|place| lost.contains(place)) {
                ends(quad).into_iter().for_each(|place| added.entry(place).or_default().push(*quad));
            }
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
        let is_moved = |quad: &Quad| has_triple(&self.edits.add, quad) && !has_triple(&self.graphs.delta.delete, quad);
        let gone: Vec<&Quad> = stray.iter().filter(|quad| has(&self.edits.delete, quad) && !is_moved(quad)).collect();
        let focus = injection.focus.id(terms);
        // To put one wrong quad in the place of another is not to remove it.
        let is_swapped = |quad: &Quad| {
            let mut stand_ins =
                [places(quad), ends(quad)].into_iter().flatten().filter_map(|place| added.get(&place)).flatten();
            stand_ins.any(|other| {
                let is_failing =
                    [focus, other.triple.s, other.triple.o].iter().any(|it| self.newly_failing.contains(it));
                self.is_wrong(other) && (still_fails || is_failing)
            })
        };
        let (removed, is_trimmed) = (gone.iter().filter(|quad| !is_swapped(quad)).count(), !gone.is_empty());
        if restored == lost.len() && removed == stray.len() {
            return Progress { credit: 1.0, is_settled: true, is_trimmed };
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
            (_, 0) => self.edits.add.iter().any(|quad| !is_others(quad) && !self.is_copy(quad)),
            _ => removed > 0 && !guesses.is_empty(),
        };
        let guessed = guesses.iter().flat_map(|quad| [quad.triple.s, quad.triple.o]);
        let fails_anew = guessed.chain([focus]).any(|node| self.newly_failing.contains(&node));
        let is_settled = is_answered && !still_fails && !fails_anew;
        Progress { credit: if is_settled { (1.0 + exact) / 2.0 } else { exact }, is_settled, is_trimmed }
    }

    fn is_wrong(&self, added: &Quad) -> bool {
        !has(&self.graphs.delta.delete, added)
    }

    /// Shapes see the union of the graphs, so to put a triple in one more of them says nothing.
    fn is_copy(&self, added: &Quad) -> bool {
        self.is_wrong(added) && has_triple(self.graphs.broken, added)
    }

    /// The added quads that are not the repair's, less one guess for each quad that is still lost.
    fn surplus(&self) -> usize {
        let lost: Vec<&Quad> = self.graphs.delta.delete.iter().filter(|quad| !has(&self.edits.add, quad)).collect();
        let (copies, wrong): (Vec<&Quad>, Vec<&Quad>) =
            self.edits.add.iter().filter(|quad| self.is_wrong(quad)).partition(|quad| self.is_copy(quad));
        let brought = if wrong.len() > lost.len() { self.brought_nodes(&lost) } else { Set::default() };
        let on_new_nodes = wrong.iter().filter(|quad| brought.contains(&quad.triple.s)).count();
        copies.len() + wrong.len().saturating_sub(lost.len() + on_new_nodes.min(PER_GUESS * lost.len()))
    }

    /// The new nodes that added quads link to a focus, or to the place of a lost quad.
    fn brought_nodes(&self, lost: &[&Quad]) -> Set<Id> {
        let Matcher { terms, broken, .. } = *self.graphs;
        let foci: Set<Id> = self.case.injections.iter().map(|injection| injection.focus.id(terms)).collect();
        let open: Set<Place> = lost.iter().flat_map(|quad| places(quad)).collect();
        let bereft: Set<Id> = lost.iter().map(|quad| quad.triple.s).collect();
        let mentioned: Set<Id> = broken.iter().map(|quad| quad.triple.o).collect();
        // A class or a unit is no new node, though the data may say nothing about it.
        let is_new = |node: &Id| {
            about(broken, *node).is_empty()
                && (bereft.contains(node) || !mentioned.contains(node) && !self.background.has_node(*node))
        };
        let is_link =
            |quad: &&Quad| foci.contains(&quad.triple.o) || places(quad).iter().any(|place| open.contains(place));
        let linked = self.edits.add.iter().filter(is_link).flat_map(|quad| [quad.triple.s, quad.triple.o]);
        let start = linked.filter(is_new).chain(foci.iter().chain(&bereft).copied());
        let reached =
            closure(start, |node| about(&self.edits.add, node).iter().map(|quad| quad.triple.o).filter(is_new));
        reached.into_iter().filter(is_new).collect()
    }
}
