//! The edges of what the shapes allow. A graph has an edge if it is valid, and would not be after one small edit.

use crate::{
    engine::is_negated,
    find::{
        Difference, Edit, Formula, Premises, Prover, Reading, Truth,
        edits::{self, Change, Direction, SmallEdit},
    },
    rdf::{GO, Id, Pattern},
    shapes::{Bound, Check, ConstraintId, ShapeId},
    support::Map,
    world::Schema,
};
use std::collections::BTreeMap;

/// The edges that go together. Those of an earlier kind have many of the later ones on the way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// A shape's node with only what is required.
    Minimal(ShapeId),
    /// Its optional properties, with as many values as are allowed.
    Full(ShapeId),
    /// The kinds of node that it allows.
    Kinds(ShapeId),
    /// The alternatives of a path.
    Ways(ShapeId),
    Constraint(ConstraintId),
}

struct Edge {
    /// The shape that the edit is in.
    shape: ShapeId,
    constraint: Option<ConstraintId>,
    change: Option<Change>,
    differences: Vec<Difference>,
    is_shown: bool,
}

/// What one focus has to satisfy in order to have an edge.
#[derive(Clone, Copy)]
pub struct Goal {
    /// The position of the edge.
    pub edge: usize,
    /// The targeted shape, and the formula of its target.
    pub root: ShapeId,
    pub selects: Formula,
    pub rest: Formula,
}

pub struct Edges {
    all: Vec<Edge>,
    /// The positions of the edges that a targeted shape leads to.
    by_root: Map<ShapeId, Vec<usize>>,
}

/// The shape under which a reader would look for another. A property shape that several share goes with `root`.
pub fn home(schema: &Schema, shape: ShapeId, root: ShapeId) -> ShapeId {
    let owner = schema.owner(shape);
    if schema.shapes()[owner].path.is_some() { schema.owner(root) } else { owner }
}

impl Edges {
    pub fn new(prover: &Prover) -> Self {
        let (translation, premises) = (prover.translation, prover.all_premises());
        let (shapes, mut edges) = (translation.shapes, Self { all: Vec::new(), by_root: Map::default() });
        let mut add = |shape, constraint, change, edit: &Edit| {
            let mut differences = Difference::all(premises.theory, &translation.edited(edit));
            differences.retain(|own| own.gained != Formula::TRUE);
            if !differences.is_empty() {
                edges.all.push(Edge { shape, constraint, change, differences, is_shown: false });
            }
        };
        for shape in shapes.shape_ids() {
            for SmallEdit { edit, change, .. } in edits::of_shape(translation, shape) {
                add(shape, None, Some(change), &edit);
            }
            for &constraint in &shapes[shape].constraints {
                // Under a negation, a looser constraint makes stricter shapes.
                let is_negated = is_negated(shapes, constraint);
                for SmallEdit { edit, direction, change } in edits::of_constraint(translation, constraint) {
                    if is_negated || direction != Direction::Looser {
                        add(shape, Some(constraint), Some(change), &edit);
                    }
                }
                if is_negated && !matches!(shapes[constraint].check, Check::Property(_)) {
                    add(shape, Some(constraint), None, &Edit::Delete(vec![constraint]));
                }
            }
        }
        for (position, edge) in edges.all.iter().enumerate() {
            for difference in &edge.differences {
                let own = edges.by_root.entry(difference.after.shape).or_default();
                if own.last() != Some(&position) {
                    own.push(position);
                }
            }
        }
        edges
    }

    pub fn is_shown(&self, goal: &Goal) -> bool {
        self.all[goal.edge].is_shown
    }

    /// The shape that a goal's edit is in.
    pub fn shape(&self, goal: &Goal) -> ShapeId {
        self.all[goal.edge].shape
    }

    /// The positions of the edges that a valid graph has, and that were not shown before.
    pub fn new_in(&self, truth: &Truth) -> Vec<usize> {
        let (validator, mut found) = (truth.validator, Vec::new());
        let every_node = || {
            let mut nodes: Vec<Id> = Vec::new();
            let _ = validator.view.scan_data(Pattern::ANY, &mut |triple| {
                nodes.extend([triple.s, triple.o]);
                GO
            });
            nodes
        };
        for &root in validator.targeted_shapes().iter() {
            let positions = self.by_root.get(&root).into_iter().flatten();
            let open: Vec<usize> = positions.copied().filter(|&position| !self.all[position].is_shown).collect();
            let foci = if open.is_empty() { Vec::new() } else { validator.foci(root) };
            let has = |own: &Difference| {
                let fails = |&node: &Id| truth.holds(node, own.after.selects) && !truth.holds(node, own.gained);
                own.after.shape == root
                    && if own.after.selects == own.before.selects {
                        foci.iter().any(fails)
                    } else {
                        every_node().iter().any(fails)
                    }
            };
            found.extend(open.into_iter().filter(|&position| self.all[position].differences.iter().any(has)));
        }
        found
    }

    pub fn mark_shown(&mut self, positions: &[usize]) {
        positions.iter().for_each(|&position| self.all[position].is_shown = true);
    }

    /// A goal for each edge that a graph may have, at the nearest target that allows it.
    pub fn goals(&self, schema: &Schema, premises: &Premises) -> BTreeMap<Topic, Vec<Goal>> {
        let mut goals = BTreeMap::<Topic, Vec<Goal>>::new();
        for (position, edge) in self.all.iter().enumerate() {
            let is_open =
                |own: &&Difference| premises.tableau(Reading::Guess).plan(vec![own.after.selects, !own.gained]).is_ok();
            let Some(Difference { after, gained, .. }) = edge.differences.iter().find(is_open) else { continue };
            let goal = Goal { edge: position, root: after.shape, selects: after.selects, rest: !*gained };
            goals.entry(topic(schema, edge, after.shape)).or_default().push(goal);
        }
        goals
    }
}

fn topic(schema: &Schema, edge: &Edge, root: ShapeId) -> Topic {
    let (shapes, home) = (schema.shapes(), home(schema, edge.shape, root));
    let Some(constraint) = edge.constraint else {
        return match edge.change {
            Some(Change::MinimumAdded) => Topic::Minimal(home),
            Some(Change::PathNarrowed) => Topic::Ways(edge.shape),
            _ => Topic::Full(home),
        };
    };
    match &shapes[constraint].check {
        _ if is_negated(shapes, constraint) => Topic::Constraint(constraint),
        Check::Count(Bound::Min(_)) => Topic::Minimal(home),
        Check::Count(Bound::Max(_)) => Topic::Full(home),
        Check::NodeKind(_) => Topic::Kinds(home),
        _ => Topic::Constraint(constraint),
    }
}
