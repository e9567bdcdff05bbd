//! What an invalid example is there to show: an edit after which its verdict would be better.

use crate::{
    engine::{Failure, is_negated},
    examples::graph::Graph,
    find::{
        Edit, Translation, Truth,
        edits::{self, Change, Direction},
    },
    rdf::Id,
    shapes::{Check, ConstraintId, ShapeId, Shapes},
    support::{Set, error::Result},
    world::World,
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Point {
    /// This constraint is deleted.
    Constraint(ConstraintId),
    /// These are all deleted. They imply each other, so deleting one changes nothing.
    Group(Vec<ConstraintId>),
    /// The constraint gets this one of its small edits, by position.
    Loosened(ConstraintId, usize, Change),
    /// This `sh:property` is deleted, whose shape is also reached in another way.
    Link(ConstraintId),
    /// This one of a shape's targets is deleted, by position.
    Target(ShapeId, usize),
}

impl Point {
    pub fn constraint(&self) -> Option<ConstraintId> {
        match self {
            Self::Constraint(constraint) | Self::Loosened(constraint, ..) | Self::Link(constraint) => Some(*constraint),
            Self::Group(constraints) => constraints.first().copied(),
            Self::Target(..) => None,
        }
    }

    pub fn shape(&self, shapes: &Shapes) -> ShapeId {
        match self {
            Self::Constraint(constraint) | Self::Loosened(constraint, ..) | Self::Link(constraint) => {
                shapes[*constraint].shape
            }
            Self::Group(constraints) => shapes[constraints[0]].shape,
            Self::Target(shape, _) => *shape,
        }
    }

    /// Such as `ex:BookShape, ex:author, sh:minCount 1`.
    pub fn label(&self, world: &World) -> String {
        match self {
            Self::Target(shape, position) => {
                let target = world.target_name(world.shapes()[*shape].targets[*position]);
                format!("{}, {target}", world.shape_name(*shape))
            }
            _ => self.constraint().map(|constraint| world.name(constraint).to_string()).unwrap_or_default(),
        }
    }

    /// The small edits of a constraint that may make the shapes looser.
    pub fn loosenings(translation: &Translation, constraint: ConstraintId) -> Vec<(Self, Edit)> {
        let is_negated = is_negated(translation.shapes, constraint);
        let all = edits::of_constraint(translation, constraint).into_iter().enumerate();
        let looser = all.filter(|(_, own)| is_negated || own.direction != Direction::Stricter);
        looser.map(|(position, own)| (Self::Loosened(constraint, position, own.change), own.edit)).collect()
    }

    /// Whether the constraint is an `sh:property` whose shape would still be reached without it.
    pub fn is_link(shapes: &Shapes, constraint: ConstraintId) -> bool {
        let Check::Property(held) = shapes[constraint].check else { return false };
        shapes[held].users.len() > 1 || !shapes[held].targets.is_empty()
    }

    /// The failures that show it, which may be nested. There are none if the graph misses the point.
    pub fn failures(&self, graph: &Graph) -> Vec<Failure> {
        let is_own = |failure: &Failure| match self {
            Self::Group(constraints) => constraints.contains(&failure.constraint),
            _ => Some(failure.constraint) == self.constraint(),
        };
        let own: Vec<Failure> = graph.causes().into_iter().filter(is_own).collect();
        match self {
            Self::Link(_) | Self::Target(..) => graph.worst_failures(),
            // One that decides who is validated, or that is negated, does its work without failing.
            Self::Constraint(constraint) | Self::Loosened(constraint, ..)
                if own.is_empty() && is_negated(graph.world.shapes(), *constraint) =>
            {
                graph.worst_failures()
            }
            _ => own,
        }
    }

    /// All that an invalid graph shows, apart from groups.
    pub fn shown(translation: &Translation, graph: &Graph) -> Result<Vec<Self>> {
        let (shapes, mut edits) = (translation.shapes, Vec::new());
        let mut points: Vec<Self> = graph.guarded()?.into_iter().map(Self::Constraint).collect();
        let causes = graph.causes();
        let mut seen = Set::default();
        let failing = causes.iter().map(|cause| cause.constraint).filter(|&own| seen.insert(own));
        for constraint in failing.filter(|&own| points.contains(&Self::Constraint(own))) {
            edits.extend(Self::loosenings(translation, constraint));
        }
        for negation in causes.iter().filter(|cause| {
            matches!(shapes[cause.constraint].check, Check::Not(_) | Check::Xone(_) | Check::Qualified { .. })
        }) {
            let held = shapes.below(shapes[negation.constraint].check.shapes().iter().copied());
            let inside = shapes.constraints_of(held).filter(|&own| is_negated(shapes, own));
            edits.extend(inside.flat_map(|own| Self::loosenings(translation, own)));
        }
        let sites = failing_sites(translation, graph);
        let is_in_play = |&link: &ConstraintId| {
            let holder = &shapes.source(link);
            holder.targets.is_empty()
                || !holder.users.is_empty()
                || sites.iter().any(|site| site.1 == shapes[link].shape)
        };
        let mut pending: Vec<ShapeId> = causes.iter().map(|cause| shapes[cause.constraint].shape).collect();
        let mut seen = Set::default();
        while let Some(shape) = pending.pop() {
            let links = shapes[shape].users.iter().filter(|&&user| matches!(shapes[user].check, Check::Property(_)));
            for link in links.copied().filter(is_in_play).filter(|&link| seen.insert(link)) {
                pending.push(shapes[link].shape);
                if Self::is_link(shapes, link) {
                    edits.push((Self::Link(link), Edit::Delete(vec![link])));
                }
            }
        }
        if let Some(&(focus, shape)) = sites.first().filter(|site| shapes[site.1].targets.len() > 1) {
            let validator = graph.validator();
            for target in shapes[shape].targets_at(focus).filter(|&target| validator.is_target(target, focus)) {
                let position = shapes[shape].targets.iter().position(|&own| own == target).unwrap_or(0);
                edits.push((Self::Target(shape, position), Edit::Untarget(shape, target)));
            }
        }
        let passing = edits.into_iter().filter(|(point, edit)| {
            let passing = passing_after(translation, graph, &sites, edit);
            // The manifest has each near miss as a reason of its own.
            passing == sites.len() || passing > 0 && matches!(point, Self::Loosened(_, _, Change::Pattern))
        });
        points.extend(passing.map(|(point, _)| point));
        Ok(points)
    }
}

/// Each focus with a targeted shape that gives it a result of the graph's worst severity.
fn failing_sites(translation: &Translation, graph: &Graph) -> Vec<(Id, ShapeId)> {
    let (validator, mut sites) = (graph.validator(), Vec::new());
    let Some(worst) = graph.severity() else { return sites };
    let truth = Truth::new(translation, &validator);
    let failing: Set<Id> = graph.failures().iter().map(|failure| failure.focus).collect();
    for &shape in validator.targeted_shapes().iter() {
        // The result of a nested property shape has another focus than the shape's own.
        let is_origin = graph.failures().iter().any(|failure| failure.shape == shape);
        let foci = validator.foci(shape).into_iter().filter(|focus| is_origin || failing.contains(focus));
        sites.extend(
            foci.filter(|&focus| !truth.holds(focus, translation.reports_nothing(shape, worst)))
                .map(|focus| (focus, shape)),
        );
    }
    sites
}

/// How many of the sites pass after an edit.
fn passing_after(translation: &Translation, graph: &Graph, sites: &[(Id, ShapeId)], edit: &Edit) -> usize {
    let Some(worst) = graph.severity() else { return 0 };
    let (edited, validator) = (translation.edited(edit), graph.validator());
    let truth = Truth::new(&edited, &validator);
    let passes = |&&(focus, shape): &&(Id, ShapeId)| {
        let is_focus =
            translation.shapes[shape].targets_at(focus).any(|own| truth.holds(focus, edited.selects(shape, own)));
        !is_focus || truth.holds(focus, edited.reports_nothing(shape, worst))
    };
    sites.iter().filter(passes).count()
}
