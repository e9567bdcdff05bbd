//! Entering a query in the middle, with some variables of its patterns already bound.
//!
//! The triple patterns that a query joins at its top may run in any order, so binding what one of them binds
//! selects among the solutions and changes none.

use super::{
    arrange,
    plan::{Expr, Op, Operator, Place, Plan, Slot, TableForm},
};
use crate::{rdf::Id, support::Set};

/// What a query reads.
#[derive(Default)]
pub struct Footprint {
    /// The patterns at its top. A triple that matches no other can only add solutions, and those go through it.
    pub patterns: Vec<[Place; 3]>,
    /// The predicates of all its other patterns and paths. [`Id::NONE`] stands for any.
    pub others: Set<Id>,
}

impl Plan {
    /// The body, unless `LIMIT` or `OFFSET` makes one solution depend on the others.
    fn unsliced(&self) -> Option<&Op> {
        match &self.root {
            Op::Table(table) => {
                matches!(table.form, TableForm::Select { skip: 0, take: None, .. }).then_some(&table.input)
            }
            root => Some(root),
        }
    }

    /// The first pattern that can match several triples, if the query begins with one.
    pub fn leading_pattern(&self) -> Option<[Place; 3]> {
        let pre_bound = self.pre_bound();
        let is_open = |op: &&Op| !matches!(op, Op::Triple(_) | Op::Path(..)) || !op.binds().is_subset(&pre_bound);
        match self.root.joined().iter().find(is_open)? {
            Op::Triple(places) => Some(*places),
            _ => None,
        }
    }

    /// Whether each solution gets the variable from a pattern at the top.
    pub fn is_anchored(&self, slot: Slot) -> bool {
        fn anchors(op: &Op, slot: Slot) -> bool {
            match op {
                Op::Triple(places) => places.contains(&Place::Variable(slot)),
                Op::All(ops) => ops.iter().any(|op| anchors(op, slot)),
                Op::Union(branches) => branches.iter().all(|branch| anchors(branch, slot)),
                _ => false,
            }
        }
        self.unsliced().is_some_and(|body| anchors(body, slot))
    }

    /// The body, in a good order for when these places are bound too.
    pub fn entered_at(&self, places: &[Place]) -> Op {
        let (mut body, mut bound) = (self.body().clone(), self.pre_bound());
        bound.extend(places.iter().filter_map(|place| place.slot()));
        arrange(&mut body, &bound);
        body
    }

    pub fn footprint(&self) -> Footprint {
        let (mut footprint, mut pending) = (Footprint::default(), vec![self.unsliced().unwrap_or(&self.root)]);
        while let Some(op) = pending.pop() {
            match op {
                Op::Triple(places) => footprint.patterns.push(*places),
                Op::All(ops) | Op::Union(ops) => pending.extend(ops),
                _ => op.each(&mut |op| footprint.add_other(op)),
            }
        }
        footprint
    }
}

impl Footprint {
    fn add_other(&mut self, op: &Op) {
        match op {
            Op::Triple([_, Place::Term(predicate), _]) => self.others.extend([*predicate]),
            // A path of no length between two variables matches every node of the graph.
            Op::Triple(_) | Op::Path([Place::Variable(_), Place::Variable(_)], _) => self.others.extend([Id::NONE]),
            Op::Path(_, path) => self.others.extend(path.steps().map(|(_, step)| step.predicate)),
            _ => {}
        }
        for expr in op.parts().1 {
            expr.each(&mut |expr| {
                self.others.extend(matches!(expr, Expr::Apply(Operator::Function(_), _)).then_some(Id::NONE));
            });
        }
    }
}
