//! The rewrite table: from a shape and a wanted verdict to the edits that give it.

use super::{
    Expander,
    alternative::Alternative,
    limits::{Cuts, Ledger, Limit, Limits},
    propose::Proposer,
    support::Support,
};
use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    engine::{Program, Validator},
    rdf::{Id, Terms, View},
    record::Reason,
    shapes::{Check, ConstraintId, ShapeId, Shapes},
    support::Map,
};
use std::cell::{Cell, RefCell};

/// A constraint at a node, and the verdict that it is to get.
#[derive(Clone, Copy)]
pub struct Aim {
    pub node: Id,
    pub constraint: ConstraintId,
    pub polarity: Polarity,
    /// Nested shapes entered so far.
    pub depth: u32,
}

/// A node, a shape, the verdict wanted, and the depth.
type Task = (Id, ShapeId, Polarity, u32);

pub struct Rewriter<'a> {
    pub expander: &'a Expander<'a>,
    pub limits: &'a Limits,
    pub program: &'a Program,
    pub shapes: &'a Shapes,
    pub terms: &'a Terms<'a>,
    pub view: View<'a>,
    pub validator: &'a Validator<'a>,
    pub proposer: Proposer<'a>,
    pub support: Support<'a>,
    pub ledger: &'a Ledger,
    /// Of shapes that are not recursive. The cuts count at each use, or their sum would depend on the sharding.
    known: RefCell<Map<Task, (Vec<Alternative>, Cuts)>>,
    /// The recursive shapes that are being rewritten, and the new nodes that are being built.
    pub open: RefCell<Vec<(Id, ShapeId)>>,
    /// How many more times the current target may enter a recursive shape.
    pub descents: Cell<usize>,
}

impl<'a> Rewriter<'a> {
    pub fn new(expander: &'a Expander<'a>, validator: &'a Validator<'a>, ledger: &'a Ledger) -> Self {
        let (program, view) = (validator.program, validator.view);
        Self {
            expander,
            limits: &expander.limits,
            program,
            shapes: &program.shapes,
            terms: view.terms,
            view,
            validator,
            proposer: Proposer { pools: &expander.pools, validator },
            support: Support::new(&expander.world.model, view),
            ledger,
            known: RefCell::default(),
            open: RefCell::default(),
            descents: Cell::new(0),
        }
    }

    /// Whether to say things about a node. One that only the background describes is not the data's to change.
    pub fn is_editable(&self, node: Id) -> bool {
        let store = self.view.store;
        !self.terms.is_literal(node)
            && (store.describes(node)
                || store.background.properties(node).is_empty()
                || self.limits.external_foci && !self.terms.is_blank(node))
    }

    /// Ways to change whether a node conforms to a shape.
    pub fn shape(&self, node: Id, shape: ShapeId, polarity: Polarity, depth: u32) -> Vec<Alternative> {
        let is_recursive = self.shapes[shape].cycle.is_some();
        if self.open.borrow().contains(&(node, shape)) {
            return Vec::new();
        }
        if depth as usize > self.limits.max_depth || is_recursive && self.descents.get() == 0 {
            self.ledger.cut(Limit::Depth, 1);
            self.note_below(shape, Reason::Limit);
            return Vec::new();
        }
        // What is built while something else is open may depend on that.
        if !self.open.borrow().is_empty() || self.expander.survey.reaches_cycle[shape.index()] {
            return self.rewrite_shape(node, shape, polarity, depth);
        }
        let task = (node, shape, polarity, depth);
        if !self.known.borrow().contains_key(&task) {
            let result = self.ledger.apart(|| self.rewrite_shape(node, shape, polarity, depth));
            self.known.borrow_mut().insert(task, result);
        }
        let (alternatives, cuts) = self.known.borrow()[&task].clone();
        self.ledger.add(&cuts);
        alternatives
    }

    fn rewrite_shape(&self, node: Id, shape: ShapeId, polarity: Polarity, depth: u32) -> Vec<Alternative> {
        let (constraints, is_recursive) = (&self.shapes[shape].constraints, self.shapes[shape].cycle.is_some());
        if is_recursive {
            self.descents.set(self.descents.get() - 1);
            self.open.borrow_mut().push((node, shape));
        }
        let values = self.validator.values(node, shape);
        let rewrite = |&constraint: &ConstraintId| self.constraint(Aim { node, constraint, polarity, depth }, &values);
        let mut alternatives = match polarity {
            Violate => self.any_of(
                constraints
                    .iter()
                    .filter(|&&constraint| self.validator.holds_of(node, constraint, &values))
                    .flat_map(rewrite),
            ),
            Satisfy => self.all_of(
                constraints
                    .iter()
                    .filter(|&&constraint| !self.validator.holds_of(node, constraint, &values))
                    .map(rewrite),
            ),
        };
        if is_recursive {
            self.open.borrow_mut().pop();
            alternatives.iter_mut().for_each(|alternative| alternative.trail.push((node, shape)));
        }
        alternatives
    }

    /// Notes a reason for each constraint in a shape, and in those that it holds.
    pub fn note_below(&self, shape: ShapeId, reason: Reason) {
        let (mut pending, mut seen) = (vec![shape], crate::support::Set::default());
        while let Some(shape) = pending.pop() {
            for &constraint in self.shapes[shape].constraints.iter().filter(|&&constraint| seen.insert(constraint)) {
                self.ledger.note(constraint, reason);
                pending.extend(self.shapes[constraint].check.shapes());
            }
        }
    }

    /// Ways to change the verdict of one constraint. `values` are its value nodes.
    pub fn constraint(&self, aim: Aim, values: &[Id]) -> Vec<Alternative> {
        if aim.polarity == Violate && self.expander.survey.is_trivial[aim.constraint.index()] {
            return Vec::new();
        }
        let has_path = self.shapes.source(aim.constraint).path.is_some();
        match &self.shapes[aim.constraint].check {
            Check::Count(bound) | Check::Qualified { bound, .. } => self.count(aim, *bound, values),
            Check::HasValue(value) if has_path => self.has_value(aim, *value),
            Check::HasValue(_) => Vec::new(),
            Check::UniqueLang => self.unique_lang(aim, values),
            Check::Pair(pair, other) => self.pair(aim, *pair, *other, values),
            check if check.is_opaque() => self.opaque(aim, values),
            _ if has_path => self.each_value(aim, values),
            _ => self.in_place(aim, aim.node),
        }
    }

    /// Ways to change a constraint's verdict on a value by editing the value's own properties.
    /// Under a qualified count, to satisfy is to make the value count.
    pub fn in_place(&self, aim: Aim, value: Id) -> Vec<Alternative> {
        let mut alternatives = self.rewrite_value(aim, value);
        // A link that is inferred from the value's class, say, would go with it.
        let link = self.path(aim).and_then(|path| path.step()).map(|step| step.triple(aim.node, value));
        if let Some(link) = link.filter(|&link| !alternatives.is_empty() && self.view.stamp(link) > Some(0)) {
            let survives = self.support.survival(link);
            alternatives.retain(|one| survives(&one.edits().delete));
        }
        alternatives
    }

    fn rewrite_value(&self, aim: Aim, value: Id) -> Vec<Alternative> {
        let check = &self.shapes[aim.constraint].check;
        let is_same_place = matches!(check, Check::Property(_)) && self.shapes.source(aim.constraint).path.is_none();
        let depth = aim.depth + u32::from(!is_same_place);
        let conforms = |shape: &&ShapeId| self.validator.conforms(value, **shape);
        let turn = |shape: &ShapeId, polarity| self.shape(value, *shape, polarity, depth);
        let turn_all = |shapes: &mut dyn Iterator<Item = &ShapeId>, polarity| {
            self.all_of(shapes.map(|shape| turn(shape, polarity)))
        };
        match (check, aim.polarity) {
            _ if value != aim.node && !self.is_editable(value) => Vec::new(),
            (Check::Class(class), _) => self.class(aim, value, *class),
            (Check::Closed(allowed), _) => self.closed(aim, value, allowed),
            (Check::Node(shape) | Check::Property(shape), polarity) => turn(shape, polarity),
            (Check::Not(shape), polarity) => unsure(turn(shape, polarity.opposite())),
            (Check::And(shapes), Violate) | (Check::Or(shapes), Satisfy) => {
                self.any_of(shapes.iter().flat_map(|shape| turn(shape, aim.polarity)))
            }
            (Check::And(shapes), Satisfy) => turn_all(&mut shapes.iter().filter(|shape| !conforms(shape)), Satisfy),
            (Check::Or(shapes), Violate) => {
                let (holding, failing): (Vec<&ShapeId>, Vec<&ShapeId>) = shapes.iter().partition(conforms);
                let broken = unsure(turn_all(&mut holding.into_iter(), Violate));
                let switched = self.wrong_branches(value, &broken, &failing, depth);
                self.any_of(broken.into_iter().chain(switched))
            }
            (Check::Xone(shapes), polarity) => {
                let (holding, failing): (Vec<&ShapeId>, Vec<&ShapeId>) = shapes.iter().partition(conforms);
                let second = || failing.iter().flat_map(|shape| turn(shape, Satisfy));
                unsure(match (polarity, &holding[..]) {
                    (Violate, [only, ..]) => {
                        let broken = turn(only, Violate);
                        let switched = self.wrong_branches(value, &broken, &failing, depth);
                        self.any_of(broken.into_iter().chain(second()).chain(switched))
                    }
                    (_, []) => self.any_of(second()),
                    (Satisfy, _) => self.any_of((0..holding.len()).flat_map(|kept| {
                        turn_all(
                            &mut holding.iter().enumerate().filter(|other| other.0 != kept).map(|other| *other.1),
                            Violate,
                        )
                    })),
                })
            }
            (Check::Qualified { shapes, .. }, Violate) => {
                let rivals = unsure(shapes[1..].iter().flat_map(|sibling| turn(sibling, Satisfy)).collect());
                // The sibling's constraints are its own to cover.
                let rivals = rivals.into_iter().map(|rival| Alternative {
                    cause: (aim.node, aim.constraint),
                    depth: aim.depth,
                    ..rival
                });
                self.any_of(turn(&shapes[0], Violate).into_iter().chain(rivals))
            }
            (Check::Qualified { shapes, .. }, Satisfy) => {
                let own = shapes[..1].iter().filter(|shape| !conforms(shape)).map(|shape| turn(shape, Satisfy));
                unsure(
                    self.all_of(own.chain(shapes[1..].iter().filter(conforms).map(|sibling| turn(sibling, Violate)))),
                )
            }
            _ => Vec::new(),
        }
    }
}

pub fn unsure(mut alternatives: Vec<Alternative>) -> Vec<Alternative> {
    alternatives.iter_mut().for_each(|alternative| alternative.is_sure = false);
    alternatives
}
