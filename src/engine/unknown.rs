//! Verdicts where a constraint was skipped, in the logic of three values.
//!
//! [`Validator::conforms`] takes every unknown in the node's favour, so that each failure is certain. Under a negation
//! that needs the opposite reading, which is [`Validator::surely_conforms`].

use super::{Validator, lists, validator::Site};
use crate::{
    rdf::Id,
    shapes::{Bound, Check, ConstraintId, ShapeId},
    support::Set,
};

/// What an unknown verdict counts as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Possibly,
    Surely,
}

impl Reading {
    fn opposite(self) -> Self {
        if self == Self::Possibly { Self::Surely } else { Self::Possibly }
    }
}

impl Validator<'_> {
    /// Whether a node conforms whatever the skipped constraints would say. If none was, this is [`Self::conforms`].
    pub fn surely_conforms(&self, node: Id, shape: ShapeId) -> bool {
        let own = &self.program.shapes[shape];
        if !own.is_uncertain {
            return self.conforms(node, shape);
        }
        // Saying no is always safe, and spares a second fixed point.
        if own.is_partial || own.cycle.is_some() {
            return false;
        }
        if let Some(&known) = self.sure_verdicts.borrow().get(&(node, shape)) {
            return known;
        }
        let values = self.values(node, shape);
        let verdict = own.constraints.iter().all(|&constraint| self.surely_holds(node, constraint, &values));
        self.sure_verdicts.borrow_mut().insert((node, shape), verdict);
        verdict
    }

    /// An undefined shape that validation of the whole graph comes to, if there is one.
    pub fn undefined_shape(&self) -> Option<ShapeId> {
        let shapes = &self.program.shapes;
        let roots = shapes.shape_ids().filter(|&root| shapes[root].is_uncertain);
        let mut pending: Vec<Site> =
            roots.flat_map(|root| self.foci(root).into_iter().map(move |focus| (focus, root))).collect();
        let mut seen = Set::default();
        while let Some(site @ (node, shape)) = pending.pop() {
            if shapes[shape].is_undefined {
                return Some(shape);
            }
            if !shapes[shape].is_uncertain || !seen.insert(site) {
                continue;
            }
            for value in self.values(node, shape) {
                for check in shapes[shape].constraints.iter().map(|&own| &shapes[own].check) {
                    let is_settled = matches!(check, Check::Or(_)) && self.combines(check, value, Reading::Surely);
                    if !is_settled {
                        pending.extend(check.shapes().iter().map(|&held| (value, held)));
                    }
                }
            }
        }
        None
    }

    fn surely_holds(&self, node: Id, constraint: ConstraintId, values: &[Id]) -> bool {
        let check = &self.program.shapes[constraint].check;
        let passes = |value: &&Id| self.combines(check, **value, Reading::Surely);
        match check {
            _ if self.program.shapes[constraint].is_advice => true,
            _ if check.shapes().is_empty() || self.without.contains(&constraint) => {
                self.holds_of(node, constraint, values)
            }
            Check::Qualified { bound, .. } => bound.allows(values.iter().filter(passes).count()),
            _ => values.iter().all(|value| passes(&value)),
        }
    }

    /// Whether a value passes a check that holds shapes or, for a qualified count, whether it counts.
    #[inline]
    pub(super) fn combines(&self, check: &Check, value: Id, reading: Reading) -> bool {
        let reading =
            if matches!(check, Check::Qualified { bound: Bound::Max(_), .. }) { reading.opposite() } else { reading };
        let conforms = |shape: ShapeId, reading| match reading {
            Reading::Possibly => self.conforms(value, shape),
            Reading::Surely => self.surely_conforms(value, shape),
        };
        let yes = |shape: &ShapeId| conforms(*shape, reading);
        let no = |shape: &ShapeId| !conforms(*shape, reading.opposite());
        match check {
            Check::Not(shape) => no(shape),
            Check::Members(shape) => lists::members(self.view, value).is_some() && yes(shape),
            Check::Or(shapes) => shapes.iter().any(yes),
            Check::Xone(shapes) => {
                let is_uncertain = |shape: &ShapeId| self.program.shapes[*shape].is_uncertain;
                let mut left = shapes.iter().filter(|shape| !no(shape));
                match left.next() {
                    Some(one) => left.next().is_none() && (!is_uncertain(one) || yes(one)),
                    None => shapes.iter().any(|shape| is_uncertain(shape) && yes(shape)),
                }
            }
            Check::Qualified { shapes, .. } => yes(&shapes[0]) && shapes[1..].iter().all(no),
            check => check.shapes().iter().all(yes),
        }
    }
}
