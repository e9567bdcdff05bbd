//! Which inner constraints give a new value its verdict.

use crate::{
    edit::Polarity,
    rdf::Id,
    shapes::{Check, ConstraintId},
    solve::{Aim, Blame, Solver},
    support::hash,
};

impl Solver<'_> {
    /// The innermost constraints that give a new value its verdict: the one that is least `used`, and the others.
    pub(super) fn causes(&self, aim: Aim, value: Id, turn: Polarity, used: &[ConstraintId]) -> (Blame, Vec<Blame>) {
        let mut causes = Vec::new();
        self.blame(aim, value, turn.verdict(), &mut causes);
        let salt = hash::pair(self.terms.hash(aim.node), self.terms.hash(value));
        let rank = |&at: &usize| {
            let constraint = causes[at].1;
            (used.iter().filter(|&&other| other == constraint).count(), hash::pair(salt, self.shapes[constraint].key))
        };
        let first = (0..causes.len()).min_by_key(rank).map(|at| causes.remove(at));
        (first.unwrap_or((aim.node, aim.constraint, aim.depth)), causes)
    }

    fn blame(&self, aim: Aim, value: Id, verdict: bool, causes: &mut Vec<Blame>) {
        const MOST: usize = 32;
        let check = &self.shapes[aim.constraint].check;
        let held = check.own_shapes();
        let depth = self.depth_inside(aim);
        let verdict = match check {
            Check::Not(_) => !verdict,
            Check::Xone(shapes) => verdict || shapes.iter().any(|&shape| self.validator.conforms(value, shape)),
            _ => verdict,
        };
        for &shape in held.iter().filter(|&&shape| {
            depth as usize <= self.limits.max_depth && self.validator.conforms(value, shape) == verdict
        }) {
            let values = self.validator.values(value, shape);
            for &constraint in &self.shapes[shape].constraints {
                if causes.len() >= MOST
                    || self.validator.holds_of(value, constraint, &values) != verdict
                    || self.outline.is_trivial[constraint.index()]
                {
                    continue;
                }
                let (before, inner) = (causes.len(), Aim { node: value, constraint, depth, ..aim });
                if self.shapes[constraint].check.is_holder() && self.shapes[shape].cycle.is_none() {
                    let judged = values.iter().find(|&&next| self.validator.passes(value, constraint, next) == verdict);
                    judged.into_iter().for_each(|&next| self.blame(inner, next, verdict, causes));
                }
                if causes.len() == before {
                    causes.push((value, constraint, depth));
                }
            }
        }
    }
}
