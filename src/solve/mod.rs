//! Which edits give a node a verdict on a shape or a constraint, in any view of a graph.
//!
//! The graph may conform, be broken or be empty, and the view may have an overlay. What the solver gives are
//! candidates: only validation says what they do.
//!
//! Violating and satisfying call each other. Each gives alternatives, which are lists of operations that do not conflict.
//!
//! | Shape | To violate | To satisfy |
//! |---|---|---|
//! | `and`, `node`, `property` | any one part | every failing part |
//! | `or` | every part that holds | any one part |
//! | `not` | satisfy the inner shape | violate it |
//! | `xone` | the part that holds, or satisfy a second | leave exactly one holding |
//! | at least n, with m counting | cut, swap or break m-n+1 values | add values, or mend some that don't count |
//! | at most n, with m counting | add, swap or mend n-m+1 more | cut, swap or break the excess |
//! | every value passes a test | swap or break one, or add a failing one | swap, mend or cut each failing one |
//!
//! An alternative that joins several edits, satisfies a shape or follows a complex path is first tried on its one
//! constraint.

mod alternative;
mod choice;
mod constraints;
mod cuts;
mod hubs;
mod limits;
mod links;
mod outline;
mod propose;
mod refine;
mod search;
mod shape;
mod shortfall;
mod steps;
mod trivial;

pub use alternative::{Alternative, edits_hash, share_out};
pub use limits::Limits;
pub use outline::Outline;
pub use propose::{
    Directory, Guess, Guesser, Habits, Mistake, Namesakes, Offer, Proposer, Resemblance, Spot, are_namesakes, has_twin,
    labels, predecessors, resemblance, successor,
};
pub use refine::Refinement;
pub use search::signature;
pub use shortfall::{Limit, Shortfall};

use crate::{
    edit::Polarity,
    engine::{Model, Program, Validator},
    rdf::{Id, Terms, Triple, View},
    shapes::{ConstraintId, ShapeId, Shapes},
    support::{Map, Set},
};
use alternative::{Blame, unsure};
use cuts::Cutter;
use links::Opening;
use shortfall::CutCounts;
use std::cell::{Cell, RefCell};

/// What all solvers of one graph share, across threads.
pub struct Setting<'m> {
    model: &'m Model,
    pub limits: Limits,
    pub outline: Outline,
    /// If set, SPARQL constraints are searched only at these nodes, and at new ones.
    pub foci: Option<Set<(Id, ConstraintId)>>,
    pub habits: Habits<'m>,
    pools: propose::Pools<'m>,
    memo: search::Memo,
    hubs: hubs::Hubs,
}

impl<'m> Setting<'m> {
    /// `keeps_labels` says that the data's blank nodes have labels of their own, for new ones to imitate.
    pub fn new(model: &'m Model, terms: &Terms, limits: &Limits, keeps_labels: bool) -> Self {
        Self {
            model,
            limits: limits.clone(),
            outline: Outline::new(&model.program.shapes, terms.vocab().rdf_type),
            foci: None,
            habits: Habits::new(&model.store.own),
            pools: propose::Pools::new(model, keeps_labels),
            memo: search::Memo::default(),
            hubs: hubs::Hubs::default(),
        }
    }

    /// For terms that are wanted outside any solving.
    pub fn proposer<'a>(&'a self, validator: &'a Validator<'a>) -> Proposer<'a> {
        Proposer::new(&self.pools, validator)
    }
}

/// A constraint at a node, and the verdict that it is to get.
#[derive(Clone, Copy)]
struct Aim {
    node: Id,
    constraint: ConstraintId,
    polarity: Polarity,
    /// Nested shapes entered so far.
    depth: u32,
}

/// A node, a shape, the verdict wanted, and the depth.
type Task = (Id, ShapeId, Polarity, u32);

/// Finds edits of one unchanging view.
pub struct Solver<'a> {
    setting: &'a Setting<'a>,
    limits: &'a Limits,
    outline: &'a Outline,
    program: &'a Program,
    shapes: &'a Shapes,
    terms: &'a Terms<'a>,
    view: View<'a>,
    validator: &'a Validator<'a>,
    pub proposer: Proposer<'a>,
    pub shortfall: Shortfall,
    pub cutter: Cutter<'a>,
    /// Of shapes that are not recursive. The cuts count at each use, or their sum would depend on the sharding.
    known: RefCell<Map<Task, (Vec<Alternative>, CutCounts)>>,
    /// The recursive shapes that are being solved, and the new nodes that are being built.
    open: RefCell<Vec<(Id, ShapeId)>>,
    /// How many more times the current question may enter a recursive shape.
    descents: Cell<usize>,
}

impl<'a> Solver<'a> {
    /// The validator's view is of the setting's model, with or without an overlay.
    pub fn new(setting: &'a Setting<'a>, validator: &'a Validator<'a>) -> Self {
        let (program, view) = (validator.program, validator.view);
        Self {
            setting,
            limits: &setting.limits,
            outline: &setting.outline,
            program,
            shapes: &program.shapes,
            terms: view.terms,
            view,
            validator,
            proposer: Proposer::new(&setting.pools, validator),
            shortfall: Shortfall::default(),
            cutter: Cutter::new(setting.model, view),
            known: RefCell::default(),
            open: RefCell::default(),
            descents: Cell::new(0),
        }
    }

    /// Ways to give a node a verdict on a shape. It is taken to have the other one.
    pub fn solve_shape(&self, node: Id, shape: ShapeId, polarity: Polarity) -> Vec<Alternative> {
        self.descents.set(2 * self.limits.max_depth);
        self.shape(node, shape, polarity, 0)
    }

    /// Ways to give a node a verdict on one constraint, whose value nodes there are `values`.
    pub fn solve(&self, node: Id, constraint: ConstraintId, polarity: Polarity, values: &[Id]) -> Vec<Alternative> {
        self.descents.set(2 * self.limits.max_depth);
        self.constraint(Aim { node, constraint, polarity, depth: 0 }, values)
    }

    /// Whether the rules derive a triple, asserted or not.
    pub fn is_derived(&self, triple: Triple) -> bool {
        !self.cutter.derivations(triple).is_empty()
    }

    /// Whether to say things about a node. One that only the background describes is not the data's to change.
    pub fn is_editable(&self, node: Id) -> bool {
        !self.terms.is_literal(node)
            && self.setting.model.is_nameable(self.terms, node)
            && (self.view.describes(node)
                || self.view.store.background.properties(node).is_empty()
                || self.limits.external_foci && !self.terms.is_blank(node))
    }
}
