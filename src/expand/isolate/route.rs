//! The ways from a targeted shape down to a constraint, and the nodes of the graph that lie along them.

use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    engine::Validator,
    rdf::Id,
    shapes::{Bound, Check, ConstraintId, ShapeId, Shapes},
    support::hash,
};
use std::collections::VecDeque;

/// Routes to one constraint that are tried, and the partial ones that are looked at to find them.
const ROUTES: usize = 12;
const PARTIAL_ROUTES: usize = 2048;
/// Values that are followed from one node, and the walks that are kept from one focus.
const BRANCHING: usize = 4;
const WALKS: usize = 16;

/// A constraint on a route, and the verdict that it needs for the route's focus to fail.
#[derive(Clone, Copy)]
pub struct Link {
    pub constraint: ConstraintId,
    pub shape: ShapeId,
    pub wanted: Polarity,
}

/// Constraints that each hold the shape of the next. The first is on a targeted shape.
pub struct Route {
    pub links: Vec<Link>,
    /// The link that gives the validation result: the first that is no `sh:property`, or else the last.
    pub reporter: usize,
}

impl Route {
    /// The shortest routes to a constraint, from those shapes that `is_start` accepts.
    pub fn all(shapes: &Shapes, constraint: ConstraintId, is_start: impl Fn(ShapeId) -> bool) -> Vec<Self> {
        let (mut routes, mut pending, mut room) = (Vec::new(), VecDeque::from([vec![constraint]]), PARTIAL_ROUTES);
        while let Some(below) = pending.pop_front().filter(|_| routes.len() < ROUTES) {
            let shape = shapes[below[0]].shape;
            if !shapes[shape].targets.is_empty() && is_start(shape) {
                routes.push(Self::new(shapes, &below));
            }
            // A qualified count also holds its siblings' shapes, which are not its own.
            let is_own = |user: ConstraintId| match &shapes[user].check {
                Check::Qualified { shapes, bound, .. } => shapes[0] == shape && *bound != Bound::Min(0),
                _ => true,
            };
            let mut users = shapes[shape].users.clone();
            // The last may come twice: a recursive shape can be met again below itself.
            users.retain(|&user| is_own(user) && !below[..below.len() - 1].contains(&user));
            users.sort_by_key(|&user| shapes[user].key);
            users.dedup();
            users.truncate(room);
            room -= users.len();
            pending.extend(users.into_iter().map(|user| [&[user], &below[..]].concat()));
        }
        routes
    }

    fn new(shapes: &Shapes, constraints: &[ConstraintId]) -> Self {
        let mut next = Violate;
        let link = |&constraint: &ConstraintId| {
            let wanted = next;
            if matches!(shapes[constraint].check, Check::Not(_) | Check::Qualified { bound: Bound::Max(_), .. }) {
                next = next.opposite();
            }
            Link { constraint, shape: shapes[constraint].shape, wanted }
        };
        let reporter = constraints.iter().position(|&own| !matches!(shapes[own].check, Check::Property(_)));
        Self { links: constraints.iter().map(link).collect(), reporter: reporter.unwrap_or(constraints.len() - 1) }
    }

    pub fn last(&self) -> Link {
        self.links[self.links.len() - 1]
    }

    /// Whether the focus fails where the constraint holds. Deleting the constraint cannot mend such a graph.
    pub fn is_negative(&self) -> bool {
        self.last().wanted == Satisfy
    }

    /// The last link with a path. The links below it all judge one of its values.
    pub fn carrier(&self, shapes: &Shapes) -> Option<usize> {
        self.links.iter().rposition(|link| shapes[link.shape].path.is_some())
    }

    /// How many nested shapes lie between the reporter and the constraint.
    pub fn depth(&self, shapes: &Shapes) -> u32 {
        let is_same_place = |link: &&Link| {
            matches!(shapes[link.constraint].check, Check::Property(_)) && shapes[link.shape].path.is_none()
        };
        self.links[self.reporter..self.links.len() - 1].iter().filter(|link| !is_same_place(link)).count() as u32
    }

    /// Adds the next link's node to a walk, and goes on as far as links have no path.
    pub fn advance(&self, shapes: &Shapes, walk: &[Id], node: Id) -> Vec<Id> {
        let mut walk = [walk, &[node]].concat();
        while walk.len() < self.links.len() && shapes[self.links[walk.len() - 1].shape].path.is_none() {
            walk.push(node);
        }
        walk
    }

    /// Walks from a focus: the node of each link, as far as the graph has one that `is_editable` accepts.
    pub fn walks(&self, validator: &Validator, focus: Id, is_editable: impl Fn(Id) -> bool) -> Vec<Vec<Id>> {
        let (shapes, terms) = (&validator.program.shapes, validator.view.terms);
        let (mut walks, mut pending) = (Vec::new(), vec![self.advance(shapes, &[], focus)]);
        while let Some(walk) = pending.pop().filter(|_| walks.len() < WALKS) {
            let at = walk.len() - 1;
            if walk.len() < self.links.len() {
                let mut values = validator.values(walk[at], self.links[at].shape).to_vec();
                values.retain(|&value| self.carrier(shapes) == Some(at) || is_editable(value));
                values.sort_by_cached_key(|&value| hash::pair(shapes[self.last().constraint].key, terms.hash(value)));
                pending.extend(values.iter().take(BRANCHING).map(|&value| self.advance(shapes, &walk, value)));
                if !values.is_empty() {
                    continue;
                }
            }
            walks.push(walk);
        }
        walks
    }
}
