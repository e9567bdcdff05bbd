//! A validation result.

use crate::{
    rdf::{Id, Terms},
    shapes::{ConstraintId, ShapeId, Shapes},
};
use std::ops::Range;

pub type Identity = (Id, ConstraintId, Option<Id>, Option<Id>);

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Failure {
    pub focus: Id,
    pub constraint: ConstraintId,
    /// Set where the result's path is not its shape's: under `sh:closed`, or from a query's `?path`.
    pub path: Option<Id>,
    pub value: Option<Id>,
    /// The targeted shape that led here.
    pub shape: ShapeId,
    /// The messages that a query filled in.
    pub messages: Vec<Id>,
    /// How many more times a W3C report lists it. Only validation from scratch counts them.
    pub repeats: u32,
    /// The messages of the other solutions with this identity.
    pub other_messages: Vec<Vec<Id>>,
}

impl Failure {
    pub fn identity(&self) -> Identity {
        (self.focus, self.constraint, self.path, self.value)
    }

    /// Where those of one focus and constraint are, among failures in the order of a report.
    pub fn of_target(failures: &[Self], shapes: &Shapes, terms: &Terms, target: (Id, ConstraintId)) -> Range<usize> {
        let order = |failure: &Self| {
            terms.order(failure.focus, target.0).then(shapes[failure.constraint].key.cmp(&shapes[target.1].key))
        };
        failures.partition_point(|it| order(it).is_lt())..failures.partition_point(|it| order(it).is_le())
    }

    /// Sorts by text, and makes one failure of those with one identity.
    pub(super) fn settle(failures: &mut Vec<Self>, shapes: &Shapes, terms: &Terms) {
        let rest = |failure: &Self| [failure.path, failure.value].map(|term| term.unwrap_or(Id::NONE));
        failures.sort_by(|a, b| {
            let by_constraint = || shapes[a.constraint].key.cmp(&shapes[b.constraint].key);
            let by_rest =
                || terms.order_all(&rest(a), &rest(b)).then_with(|| terms.order_all(&a.messages, &b.messages));
            terms.order(a.focus, b.focus).then_with(by_constraint).then_with(by_rest)
        });
        failures.dedup_by(|later, first| {
            let is_same = later.identity() == first.identity();
            first.repeats = first.repeats.saturating_add(if is_same { later.repeats + 1 } else { 0 });
            if is_same && !later.messages.is_empty() {
                first.other_messages.push(std::mem::take(&mut later.messages));
                first.other_messages.append(&mut later.other_messages);
            }
            is_same
        });
    }
}
