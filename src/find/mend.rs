//! Holding a draft to the validator, and mending what the tableau cannot foresee: queries, rules and their targets.

use super::{
    build::{Builder, Draft, Taste},
    logic::{Formula, Meaning, Translation, Truth},
    prover::Premises,
    tableau::Reading,
};
use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    engine::{Edited, Failure, Validator},
    rdf::{Delta, Id, Kind, Triple},
    shapes::{ConstraintId, Target},
    solve::{Refinement, Setting, Solver},
    support::{
        Map, Set,
        error::{Result, within_limits},
    },
};
use std::cell::RefCell;

/// Edits that are made to one draft.
const ROUNDS: usize = 16;
/// Edits that are checked for one failure.
const WAYS: usize = 6;
/// Times that the builder may add to a draft before the solver has its turn.
const COMPLETIONS: usize = 4;
/// Failures up to which what the builder adds may bring more of them. Past it they multiply from round to round.
const SPREAD: usize = 16;
/// Searches to break one constraint, and searches in a row that may fail to mend it, over all drafts.
const MISSES: usize = 6;

/// A version of the shapes, with what the solver needs for it.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub translation: &'a Translation<'a>,
    pub setting: &'a Setting<'a>,
}

/// A constraint at a node, and the verdict that it is to get.
#[derive(Clone, Copy)]
struct Aim {
    node: Id,
    constraint: ConstraintId,
    polarity: Polarity,
}

pub struct Attempt {
    draft: Draft,
    aim: Option<Aim>,
    round: usize,
}

pub struct Checked<'a> {
    pub draft: Draft,
    pub graph: Edited<'a>,
    /// Those that the premises forbid.
    pub failures: Vec<Failure>,
    /// How many of the goals do not hold.
    pub missed: usize,
    round: usize,
}

impl Checked<'_> {
    pub fn is_proved(&self) -> bool {
        self.missed == 0 && self.failures.is_empty()
    }
}

pub struct Mender<'a> {
    pub premises: &'a Premises<'a>,
    pub accepting: Version<'a>,
    /// The goals are formulas of this version.
    pub rejecting: Version<'a>,
    pub goals: &'a [Formula],
    pub reading: Reading,
    pub taste: Taste<'a>,
    /// Failures that every graph has, since nothing could mend them.
    pub tolerated: &'a Set<(Id, ConstraintId)>,
    pub misses: &'a RefCell<Map<(ConstraintId, Polarity), usize>>,
}

impl<'a> Mender<'a> {
    pub fn mend(&mut self, draft: Draft) -> Result<Option<Checked<'a>>> {
        self.refine(Attempt { draft, aim: None, round: 0 })
    }

    /// With all that the builder can add. None if the rules or a query pass a limit.
    pub fn completed(&self, draft: Draft, round: usize) -> Result<Option<Checked<'a>>> {
        let mut best = self.judged(draft, round)?;
        for _ in 0..COMPLETIONS {
            let Some(draft) = best.as_ref().and_then(|best| self.furnished(best)) else { break };
            let Some(next) = self.judged(draft, round)? else { break };
            let is_worse =
                |best: &Checked| next.missed > best.missed || next.failures.len() > best.failures.len().max(SPREAD);
            if best.as_ref().is_some_and(is_worse) {
                break;
            }
            best = Some(next);
        }
        Ok(best)
    }

    fn judged(&self, draft: Draft, round: usize) -> Result<Option<Checked<'a>>> {
        let judge = || {
            let graph = edited(self.accepting, &draft)?;
            let (failures, missed) = (self.failures(&graph)?, self.missed(&draft, &graph)?);
            Ok(Checked { draft, graph, failures, missed, round })
        };
        within_limits(judge())
    }

    /// Those that the draft brings, and those of the baseline at a node that only the shapes name.
    fn failures(&self, graph: &Edited) -> Result<Vec<Failure>> {
        let (model, terms) = (graph.model, graph.terms);
        let mut inherited: Vec<Failure> =
            model.baseline.iter().filter(|failure| !model.store.describes(failure.focus)).cloned().collect();
        let mut failures = if inherited.is_empty() {
            graph.introduced()?
        } else {
            let change = graph.change()?;
            let resolved: Set<_> = change.resolved.iter().map(Failure::identity).collect();
            inherited.retain(|failure| !resolved.contains(&failure.identity()));
            [inherited, change.introduced].concat()
        };
        failures.retain(|failure| {
            model.program.shapes.severity(failure.constraint, terms) >= self.premises.theory.least
                && !self.tolerated.contains(&(failure.focus, failure.constraint))
        });
        let (validator, edit) = (graph.validator(), self.premises.translation.edit());
        if let Some(edit) = edit {
            let without = Validator::without_all(&model.program, graph.view(), edit.removed());
            let truth = Truth::new(self.premises.translation, &validator);
            failures
                .retain(|failure| without.still_has(failure) && self.premises.may_still_fail(&truth, failure.shape));
        }
        Ok(failures)
    }

    fn missed(&self, draft: &Draft, graph: &Edited) -> Result<usize> {
        let other;
        let graph = if std::ptr::eq(self.rejecting.translation.model, graph.model) {
            graph
        } else {
            other = edited(self.rejecting, draft)?;
            &other
        };
        let validator = graph.validator();
        let truth = Truth::new(self.rejecting.translation, &validator);
        let missed = self.goals.iter().zip(&draft.foci).filter(|(goal, focus)| !truth.holds(**focus, **goal)).count();
        validator.finish().map(|()| missed)
    }

    /// The draft with what its failing nodes lack, if the builder can add anything.
    fn furnished(&self, checked: &Checked) -> Option<Draft> {
        if checked.failures.is_empty() {
            return None;
        }
        let (translation, validator) = (self.premises.translation, checked.graph.validator());
        let truth = Truth::new(translation, &validator);
        let mut builder = Builder::new(self.premises.tableau(self.reading), &truth, self.taste, checked.draft.clone());
        for failure in &checked.failures {
            let shape = translation.shapes[failure.constraint].shape;
            builder.require(failure.focus, &[translation.reports_nothing(shape, self.premises.theory.least)]);
        }
        Some(builder.finish_what_can_be()).filter(|draft| draft.triples.len() > checked.draft.triples.len())
    }

    fn version(&self, aim: Aim) -> Version<'a> {
        if aim.polarity == Violate { self.rejecting } else { self.accepting }
    }

    fn is_reached(&self, aim: Aim, draft: &Draft) -> bool {
        let holds = edited(self.version(aim), draft).map(|graph| graph.validator().holds(aim.node, aim.constraint));
        holds.is_ok_and(|holds| holds == (aim.polarity == Satisfy))
    }

    /// What the goals still lack comes before what the premises forbid.
    fn next_aim(&self, checked: &Checked) -> Option<Aim> {
        if checked.missed == 0 {
            let failure = checked.failures.first()?;
            return Some(Aim { node: failure.focus, constraint: failure.constraint, polarity: Satisfy });
        }
        let aim = |&(node, formula): &(Id, Formula)| match self.rejecting.translation.meaning(formula)? {
            Meaning::Holds(constraint) => Some(Aim { node, constraint, polarity: Violate }),
            Meaning::Passes(_) | Meaning::Selects(_) => None,
        };
        checked.draft.refuted.iter().filter_map(aim).find(|&aim| !self.is_reached(aim, &checked.draft))
    }

    /// The solver's edits that keep to the draft's own triples, the least lossy first.
    fn ideas(&self, aim: Aim, draft: &Draft) -> Vec<Delta<Triple>> {
        let version = self.version(aim);
        let Ok(graph) = edited(version, draft) else { return Vec::new() };
        let (validator, terms, store) = (graph.validator(), graph.terms, &graph.model.store);
        let values = validator.values(aim.node, version.translation.shapes[aim.constraint].shape);
        let found = Solver::new(version.setting, &validator).solve(aim.node, aim.constraint, aim.polarity, &values);
        let mut ideas: Vec<Delta<Triple>> =
            found.iter().filter(|one| one.renamed.is_none()).map(|one| one.edits()).collect();
        let is_typing = |triple: &Triple| triple.p == terms.vocab().rdf_type;
        ideas.retain(|edits| {
            edits.delete.iter().all(|triple| draft.triples.contains(triple))
                && edits
                    .add
                    .iter()
                    .all(|triple| !store.describes(triple.s) && (is_typing(triple) || !store.describes(triple.o)))
        });
        let shapes = &version.translation.shapes.shapes;
        let is_plain_shape = |node| {
            !terms.is_new(node)
                && shapes.iter().any(|own| own.node == node && !own.targets.contains(&Target::Class(node)))
        };
        ideas.retain(|edits| !edits.add.iter().any(|triple| is_plain_shape(triple.s) || is_plain_shape(triple.o)));
        // A validator that reads only the data knows nothing of the background's nodes.
        let borrowed = |edits: &Delta<Triple>| {
            let is_described = |node| !store.background.properties(node).is_empty();
            edits
                .add
                .iter()
                .filter(|triple| is_described(triple.s) || !is_typing(triple) && is_described(triple.o))
                .count()
        };
        ideas.sort_by_key(|edits| (borrowed(edits), edits.delete.len().saturating_sub(edits.add.len()), edits.len()));
        ideas
    }

    /// The solver's new nodes get names of our own.
    fn applied(&self, draft: &Draft, edits: &Delta<Triple>) -> Draft {
        let (terms, mut draft) = (self.premises.translation.logic.terms, draft.clone());
        let mut names: Map<Id, Id> =
            draft.triples.iter().flat_map(|own| [own.s, own.o]).map(|node| (node, node)).collect();
        names.extend(draft.foci.iter().map(|&focus| (focus, focus)));
        draft.triples.retain(|triple| !edits.delete.contains(triple));
        for triple in &edits.add {
            let class_of = |node: Id| edits.add.iter().find(|own| own.s == node && own.p == terms.vocab().rdf_type);
            let [s, o] = [triple.s, triple.o].map(|node| {
                if terms.kind(node) != Kind::Iri || !terms.is_new(node) {
                    return node;
                }
                let after = class_of(node).map(|typing| typing.o).or(Some(triple.p).filter(|_| node == triple.o));
                *names.entry(node).or_insert_with(|| draft.new_node(terms, after, Kind::Iri))
            });
            draft.triples.push(Triple::new(s, triple.p, o));
        }
        draft
    }
}

fn edited<'a>(version: Version<'a>, draft: &Draft) -> Result<Edited<'a>> {
    version.translation.model.edited(version.translation.logic.terms, &draft.delta())
}

impl<'a> Refinement for Mender<'a> {
    type Draft = Attempt;
    type Checked = Checked<'a>;

    const WIDTH: usize = 1;

    fn check(&mut self, Attempt { draft, aim, round }: Attempt) -> Result<Option<Checked<'a>>> {
        let checked = self.completed(draft, round)?;
        let Some(aim) = aim else { return Ok(checked) };
        let is_progress = |checked: &Checked| match aim.polarity {
            Violate => self.is_reached(aim, &checked.draft),
            Satisfy => {
                let is_left = |failure: &Failure| (failure.focus, failure.constraint) == (aim.node, aim.constraint);
                checked.missed == 0 && !checked.failures.iter().any(is_left)
            }
        };
        let checked = checked.filter(is_progress);
        if checked.is_some() && aim.polarity == Satisfy {
            self.misses.borrow_mut().remove(&(aim.constraint, Satisfy));
        }
        Ok(checked)
    }

    fn is_done(&self, checked: &Checked) -> bool {
        checked.is_proved()
    }

    fn distance(&self, checked: &Checked<'a>) -> impl Ord {
        (checked.missed, checked.failures.len())
    }

    fn successors(&self, checked: &Checked<'a>) -> Vec<Attempt> {
        let Some(aim) = self.next_aim(checked).filter(|_| checked.round < ROUNDS) else { return Vec::new() };
        let misses = *self
            .misses
            .borrow_mut()
            .entry((aim.constraint, aim.polarity))
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if misses > MISSES {
            return Vec::new();
        }
        let attempt =
            |edits| Attempt { draft: self.applied(&checked.draft, edits), aim: Some(aim), round: checked.round + 1 };
        self.ideas(aim, &checked.draft).iter().take(WAYS).map(attempt).collect()
    }
}
