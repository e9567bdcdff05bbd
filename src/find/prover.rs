//! Proofs about one shapes graph, as it is or after an edit.

use super::{
    logic::{Form, Formula, Translation, Truth},
    tableau::{Axiom, Clash, Memory, Reading, Stop, Tableau, Theory, Variation},
};
use crate::{
    engine::is_negated,
    rdf::Index,
    shapes::{Bound, Check, ConstraintId, Severity, ShapeId},
    support::{Map, Set, limits},
};
use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

#[derive(Default)]
struct Memories {
    sound: Memory,
    guess: Memory,
}

impl Memories {
    fn of(&self, reading: Reading) -> &Memory {
        match reading {
            Reading::Sound => &self.sound,
            Reading::Guess => &self.guess,
        }
    }
}

/// The shapes, less the constraints below one severity.
struct Level {
    theory: Theory,
    memories: Memories,
}

/// It remembers what it has worked out, so many questions cost far less each than the first.
pub struct Prover<'a> {
    pub translation: &'a Translation<'a>,
    pub shapes_graph: &'a Index,
    /// Those that the constraints have, from the least.
    pub severities: Vec<Severity>,
    levels: Vec<OnceCell<Level>>,
}

impl<'a> Prover<'a> {
    pub fn new(translation: &'a Translation<'a>, shapes_graph: &'a Index) -> Self {
        let (shapes, terms) = (translation.shapes, translation.logic.terms);
        let reporting = shapes.constraint_ids().filter(|&own| !matches!(shapes[own].check, Check::Property(_)));
        let mut severities: Vec<Severity> = reporting.map(|own| shapes.severity(own, terms)).collect();
        severities.push(Severity::Violation);
        severities.sort_unstable();
        severities.dedup();
        Self { translation, shapes_graph, levels: severities.iter().map(|_| OnceCell::new()).collect(), severities }
    }

    /// That no node gets any result.
    pub fn all_premises(&self) -> Premises<'_> {
        self.premises(self.severities[0])
    }

    /// That no node gets a result of this severity or a worse one.
    pub fn premises(&self, least: Severity) -> Premises<'_> {
        let position = self.severities.partition_point(|&own| own < least);
        let level = self.levels[position].get_or_init(|| Level {
            theory: Theory::new(self.translation, self.shapes_graph, self.severities[position]),
            memories: Memories::default(),
        });
        Premises { translation: self.translation, theory: &level.theory, level, edited: None, steps: Cell::new(0) }
    }

    /// The same under the shapes of a translation that is this prover's after an edit.
    pub fn premises_after<'p>(&'p self, translation: &'p Translation<'p>, least: Severity) -> Premises<'p> {
        let premises = self.premises(least);
        let removed = translation.edit().map_or(&[][..], |edit| edit.removed());
        let edited = Edited {
            changed: premises.theory.changed(translation).into_iter().collect(),
            memories: Memories::default(),
            is_weaker: !removed.iter().any(|&own| is_negated(translation.shapes, own)),
        };
        Premises { translation, edited: Some(edited), ..premises }
    }
}

struct Edited {
    changed: Map<usize, Axiom>,
    memories: Memories,
    is_weaker: bool,
}

/// What must hold of every node of a graph.
pub struct Premises<'a> {
    pub translation: &'a Translation<'a>,
    /// Before any edit.
    pub theory: &'a Theory,
    level: &'a Level,
    edited: Option<Edited>,
    steps: Cell<usize>,
}

/// What can be proved of a goal.
pub enum Decision {
    /// These constraints rule it out. There are none if it rules itself out.
    Impossible(Vec<ConstraintId>),
    /// The tableau has a plan, which proves nothing, or it has run out of steps.
    Open,
}

impl Premises<'_> {
    /// Whether the edit is known to make no graph fail.
    pub fn is_weaker(&self) -> bool {
        self.edited.as_ref().is_none_or(|edited| edited.is_weaker)
    }

    /// Whether a targeted shape that fails in some graph may still fail there after the edit.
    pub fn may_still_fail(&self, truth: &Truth, shape: ShapeId) -> bool {
        let Some(Edited { changed, .. }) = &self.edited else { return true };
        let positions = self.theory.of_shape(shape);
        if !positions.clone().any(|position| changed.contains_key(&position)) {
            return true;
        }
        let axioms = positions.map(|position| changed.get(&position).copied().unwrap_or(self.theory.axiom(position)));
        let (axioms, foci): (Vec<Axiom>, _) = (axioms.collect(), truth.validator.foci(shape));
        let fails = |focus, axiom: &Axiom| truth.holds(focus, axiom.selects) && !truth.holds(focus, axiom.body);
        foci.into_iter().any(|focus| axioms.iter().any(|axiom| fails(focus, axiom)))
    }

    /// With a full allowance of steps.
    pub fn tableau(&self, reading: Reading) -> Tableau<'_> {
        self.steps.set(limits::FINDER_STEPS);
        let original = self.level.memories.of(reading);
        let edited = self.edited.as_ref().filter(|edited| !edited.changed.is_empty());
        Tableau {
            logic: self.translation.logic,
            theory: self.theory,
            reading,
            memory: edited.map_or(original, |edited| edited.memories.of(reading)),
            variation: edited.map(|edited| Variation {
                changed: &edited.changed,
                original,
                is_weaker: edited.is_weaker,
            }),
            steps: &self.steps,
        }
    }

    /// Whether some node can satisfy a goal. Constraints of the `named` shapes can be blamed, as can those of the
    /// shapes that target a node.
    pub fn decide(&self, goal: Formula, named: &[ShapeId]) -> Decision {
        self.refute(goal).map_or(Decision::Open, |clash| Decision::Impossible(self.blame(&clash, named)))
    }

    /// A proof that no node satisfies a goal. The tableau does not look back along a step, so a node that must be the
    /// object of a predicate is also tried as a value of its subject.
    pub fn refute(&self, goal: Formula) -> Option<Rc<Clash>> {
        let formulas = &self.translation.logic.formulas;
        let parts = match formulas.form(goal) {
            Form::And(parts) if goal.is_positive() => parts.as_slice(),
            _ => &[],
        };
        let subject = |&part: &Formula| match formulas.form(part) {
            Form::AtLeast(count) if part.is_positive() && count.path.is_inverse => {
                Some(formulas.some(count.path.reversed(), goal))
            }
            _ => None,
        };
        let mut goals = std::iter::once(goal).chain(parts.iter().filter_map(subject));
        goals.find_map(|own| match self.tableau(Reading::Sound).plan(vec![own]) {
            Err(Stop::Clash(clash)) => Some(clash),
            Ok(_) | Err(Stop::Unknown(_)) => None,
        })
    }

    /// The innermost constraints that a proof uses. Those that ask for a value come first.
    fn blame(&self, clash: &Clash, named: &[ShapeId]) -> Vec<ConstraintId> {
        let (mut blamed, mut seen) = (Vec::new(), Set::default());
        let targeted: Vec<ShapeId> = clash.axioms.iter().map(|&axiom| self.theory.axiom(axiom).shape).collect();
        for &shape in targeted.iter().chain(named) {
            self.blame_in(shape, &|formula| clash.uses(formula), &mut seen, &mut blamed);
        }
        // A shape can clash as a whole, before it is taken apart.
        if blamed.is_empty() {
            seen.clear();
            targeted.iter().for_each(|&shape| self.blame_in(shape, &|_| true, &mut seen, &mut blamed));
        }
        let (shapes, is_minimum) =
            (self.translation.shapes, |check: &Check| matches!(check, Check::Count(Bound::Min(_))));
        blamed.sort_by_key(|&own| (!is_minimum(&shapes[own].check), own));
        blamed
    }

    fn blame_in(
        &self,
        shape: ShapeId,
        is_used: &dyn Fn(Formula) -> bool,
        seen: &mut Set<ShapeId>,
        blamed: &mut Vec<ConstraintId>,
    ) {
        let shapes = self.translation.shapes;
        if !seen.insert(shape) {
            return;
        }
        for &constraint in &shapes[shape].constraints {
            let (check, before) = (&shapes[constraint].check, blamed.len());
            if let Check::Property(held) = check {
                self.blame_in(*held, is_used, seen, blamed);
                continue;
            }
            let formula = self.translation.constraint(constraint);
            if formula == Formula::TRUE || !is_used(formula) {
                continue;
            }
            if matches!(check, Check::Node(_) | Check::And(_)) {
                check.shapes().iter().for_each(|&held| self.blame_in(held, is_used, seen, blamed));
            }
            if blamed.len() == before {
                blamed.push(constraint);
            }
        }
    }
}
