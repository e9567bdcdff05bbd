//! Whether deleting a constraint is proved to change no verdict.

use super::{
    difference::Difference,
    logic::{Edit, Formula, Translation},
    prover::{Decision, Prover},
    tableau::{Reading, Stop},
};
use crate::{
    shapes::{Bound, Check, ConstraintId, ShapeId, Shapes},
    support::Set,
};
use std::collections::{BTreeSet, VecDeque};

#[derive(Clone, PartialEq, Debug)]
pub enum Standing {
    /// Nothing can fail it, for the reason in this sentence.
    Dead(&'static str),
    /// Wherever it fails, one of these fails as badly.
    Redundant(Vec<ConstraintId>),
    /// Nothing is proved.
    Open,
}

pub struct Standings<'a> {
    prover: &'a Prover<'a>,
    /// The shapes that a target leads to.
    targeted: BTreeSet<ShapeId>,
    /// Those that a `sh:targetWhere` leads to.
    selecting: BTreeSet<ShapeId>,
    /// Those that can act without failing: through a rule, an expression or something that was skipped.
    consulted: BTreeSet<ShapeId>,
}

impl<'a> Standings<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        let shapes = prover.translation.shapes;
        let selectors = shapes.shapes.iter().flat_map(|shape| &shape.targets).filter_map(|target| target.shape());
        let targeted = shapes.shape_ids().filter(|&shape| !shapes[shape].targets.is_empty());
        let lost = shapes.shape_ids().filter(|&shape| may_be_lost(prover, shape));
        let consulted = shapes.below(consulted(shapes).into_iter().chain(lost));
        Self { prover, targeted: shapes.below(targeted), selecting: shapes.below(selectors), consulted }
    }

    /// Whether a result can lie in the shape.
    pub fn can_report(&self, shape: ShapeId) -> bool {
        self.targeted.contains(&shape)
    }

    fn is_consulted(&self, shape: ShapeId) -> bool {
        self.consulted.contains(&shape)
    }

    pub fn of(&self, constraint: ConstraintId) -> Standing {
        let shapes = self.prover.translation.shapes;
        let (shape, check) = (shapes[constraint].shape, &shapes[constraint].check);
        if !self.can_report(shape) && !self.selecting.contains(&shape) && !self.is_consulted(shape) {
            let is_plain = shapes[shape].users.iter().all(|&user| matches!(shapes[user].check, Check::Property(_)));
            return Standing::Dead(if is_plain {
                "No target leads to its shape, so give the shape a target, refer to it, or remove it."
            } else {
                "Only shapes that no target leads to refer to its shape, so give one of them a target."
            });
        }
        if self.always_holds(self.prover.translation.constraint(constraint)) {
            return Standing::Dead(match check {
                Check::Count(Bound::Min(0)) | Check::Qualified { bound: Bound::Min(0), .. } => {
                    "A minimum of 0 holds of any graph, so raise it or remove it."
                }
                Check::Or(_) => "Every node passes one of its branches, so tighten them.",
                _ if check.is_holder() => {
                    "The shapes that it holds have no constraint that can fail, so give them one."
                }
                _ => "Every node passes it, so tighten it or remove it.",
            });
        }
        match self.implying(&[constraint]) {
            None => Standing::Open,
            Some(others) if !others.is_empty() => Standing::Redundant(others),
            Some(_) if shapes[shape].users.iter().all(|&user| matches!(shapes[user].check, Check::Property(_))) => {
                Standing::Dead("The shape's targets and path make it true of every focus node, so it can be removed.")
            }
            Some(_) => Standing::Dead(
                "The constraint that holds its shape passes whatever this one says, so look at that one.",
            ),
        }
    }

    fn always_holds(&self, formula: Formula) -> bool {
        let premises = self.prover.all_premises();
        let outcome = premises.tableau(Reading::Sound).plan(vec![!formula]);
        matches!(outcome, Err(Stop::Clash(clash)) if clash.axioms.is_empty())
    }

    /// If it is proved that deleting all these changes no verdict, the constraints that the proof rests on.
    pub fn implying(&self, constraints: &[ConstraintId]) -> Option<Vec<ConstraintId>> {
        let translation = self.prover.translation;
        if constraints.iter().any(|&own| self.is_consulted(translation.shapes[own].shape)) {
            return None;
        }
        let (edit, formulas) = (Edit::Delete(constraints.to_vec()), &translation.logic.formulas);
        let (edited, mut others) = (translation.edited(&edit), Vec::new());
        for &least in self.prover.severities.iter().rev() {
            let (before, after) = (self.prover.premises(least), self.prover.premises_after(&edited, least));
            for difference in Difference::all(before.theory, &edited) {
                let mut questions = vec![(&after, difference.fails_before(formulas))];
                if !after.is_weaker() {
                    questions.push((&before, difference.fails_after(formulas)));
                }
                for (premises, goal) in questions {
                    let Decision::Impossible(blamed) = premises.decide(goal, &[]) else { return None };
                    // The first proof is the one nearest to the constraint, and so the plainest.
                    if others.is_empty() {
                        others = blamed.into_iter().filter(|own| !constraints.contains(own)).collect();
                    }
                }
            }
        }
        if others.is_empty() {
            for &constraint in constraints {
                others.extend(self.twins(&edited, constraint)?);
            }
            others.retain(|own| !constraints.contains(own));
        }
        Some(others)
    }

    /// Where another constraint says just the same, deleting this one changes no formula, and no proof is needed. To
    /// name the other, this asks for a graph that fails this one, on the shortest way from each target. There is
    /// none to name if it cannot fail even alone.
    fn twins(&self, edited: &Translation, constraint: ConstraintId) -> Option<Vec<ConstraintId>> {
        let (translation, shapes) = (self.prover.translation, self.prover.translation.shapes);
        let (formulas, premises) =
            (&translation.logic.formulas, self.prover.premises_after(edited, self.prover.severities[0]));
        let mut pending = VecDeque::from([(shapes[constraint].shape, !translation.constraint(constraint))]);
        let mut seen = Set::default();
        while let Some((shape, failing)) = pending.pop_front() {
            for position in premises.theory.of_shape(shape) {
                let goal = formulas.and([premises.theory.axiom(position).selects, failing]);
                match premises.decide(goal, &[]) {
                    Decision::Impossible(blamed) if blamed.is_empty() => {}
                    Decision::Impossible(blamed) => return Some(blamed),
                    Decision::Open => return None,
                }
            }
            for &user in shapes[shape].users.iter().filter(|&&user| seen.insert(user)) {
                let inside = translation.at_least(1, shapes[user].shape, failing);
                let is_conjunction = shapes[user].check.is_conjunction();
                let holder = if is_conjunction { Formula::TRUE } else { !translation.constraint(user) };
                pending.push_back((shapes[user].shape, formulas.and([inside, holder])));
            }
        }
        Some(Vec::new())
    }
}

/// Whether something that was skipped may have led to the shape.
fn may_be_lost(prover: &Prover, shape: ShapeId) -> bool {
    let (shapes, terms, graph) = (prover.translation.shapes, prover.translation.logic.terms, prover.shapes_graph);
    if shapes.skipped.is_empty() {
        return false;
    }
    let (own, deactivated) = (&shapes[shape], terms.sh("deactivated"));
    let is_active =
        |&&(_, referrer): &&(_, _)| !graph.objects(referrer, deactivated).any(|on| on == terms.boolean(true));
    let is_target = |predicate| terms.sh_name(predicate).is_some_and(|name| name.starts_with("target"));
    let is_holding = |predicate| match terms.sh_name(predicate) {
        Some(name) => !["class", "targetClass", "path", "hasValue"].contains(&name),
        None => predicate == terms.vocab().first,
    };
    let holders = graph.referrers(own.node).iter().filter(is_active).filter(|link| is_holding(link.0));
    let targets = graph.properties(own.node).iter().filter(|link| is_target(link.0));
    holders.count() > own.users.len() || targets.count() > own.targets.len()
}

/// The shapes that rules and expressions ask about.
fn consulted(shapes: &Shapes) -> Vec<ShapeId> {
    let mut consulted = Vec::new();
    for rule in &shapes.rules {
        consulted.extend(rule.asked_shapes());
        consulted.extend(shapes[rule.shape].targets.iter().filter_map(|target| target.shape()));
    }
    for constraint in &shapes.constraints {
        if let Check::Expression { expression, .. } = &constraint.check {
            consulted.extend(expression.filter_shapes());
        }
    }
    consulted
}
