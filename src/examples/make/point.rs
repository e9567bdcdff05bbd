//! What an invalid example is there to show.

use super::shrink::Flaws;
use crate::{
    engine::{Failure, Validator},
    examples::{
        claims::{Claim, Reason},
        graph::Graph,
        manifest::Entry,
    },
    rdf::Id,
    shapes::{Bound, Check, ConstraintId, ShapeId, Shapes},
    support::{Set, error::Result},
    world::World,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    /// The graph fails this constraint.
    Constraint(ConstraintId),
    /// It fails only through this `sh:property`, whose shape is also reached in another way.
    Link(ConstraintId),
    /// It fails at a node that only this one of a shape's targets selects, by position.
    Target(ShapeId, usize),
}

impl Point {
    pub fn shape(self, shapes: &Shapes) -> ShapeId {
        match self {
            Self::Constraint(constraint) | Self::Link(constraint) => shapes[constraint].shape,
            Self::Target(shape, _) => shape,
        }
    }

    /// Such as `ex:BookShape, ex:author, sh:minCount 1`.
    pub fn label(self, world: &World) -> String {
        match self {
            Self::Constraint(constraint) | Self::Link(constraint) => world.name(constraint).to_string(),
            Self::Target(shape, position) => {
                let target = world.target_name(world.shapes()[shape].targets[position]);
                format!("{}, {target}", world.shape_name(shape))
            }
        }
    }

    /// The count or bound. An example that lay just beyond an earlier one does not notice this one being widened.
    pub fn bound(self, world: &World) -> Option<String> {
        let Self::Constraint(constraint) = self else { return None };
        match world.shapes()[constraint].check {
            Check::Count(_) | Check::Length(_) | Check::Range(..) | Check::Qualified { .. } => {
                world.name(constraint).argument
            }
            _ => None,
        }
    }

    /// The failures that show it, which may be nested. There are none if the graph misses the point.
    pub fn failures(self, graph: &Graph) -> Vec<Failure> {
        let mut failures = match self {
            Self::Constraint(_) => graph.causes(),
            _ => graph.failures().to_vec(),
        };
        match self {
            Self::Constraint(constraint) => failures.retain(|failure| failure.constraint == constraint),
            Self::Link(link) if is_only_way(graph, &failing_foci(graph), link) => {}
            Self::Link(_) => failures.clear(),
            Self::Target(shape, _) => failures.retain(|failure| failure.shape == shape && self.selects(graph, failure)),
        }
        failures
    }

    fn selects(self, graph: &Graph, failure: &Failure) -> bool {
        let Self::Target(shape, position) = self else { return false };
        graph.validator().is_target(graph.world.shapes()[shape].targets[position], failure.focus)
    }

    /// What a manifest is to record: its failures, and any others that a manifest cannot tell from them.
    pub fn reason(self, graph: &Graph) -> Vec<Failure> {
        let claim = |failure: &Failure| Claim::of(graph.world, graph.terms, failure);
        let claims: Set<Claim> = self.failures(graph).iter().map(claim).collect();
        graph.causes().into_iter().filter(|cause| claims.contains(&claim(cause))).collect()
    }

    /// In order: whether it would fail without its point, its results, its distance from a minimum count, and the
    /// nested failures that are beside the point.
    pub fn flaws(self, graph: &Graph) -> Result<Option<Flaws>> {
        let (failures, results) = (self.failures(graph), graph.failures().len());
        if failures.is_empty() {
            return Ok(None);
        }
        Ok(Some(match self {
            Self::Constraint(constraint) => {
                let is_guarded = graph.guard().guards(constraint)?;
                let lack = failures.iter().map(|failure| lack(graph, failure)).min().unwrap_or(0);
                [usize::from(!is_guarded), results, lack, if is_guarded { 0 } else { strays(graph, constraint) }]
            }
            Self::Link(_) => [0, results, 0, 0],
            Self::Target(shape, _) => {
                let rivals = failures.iter().map(|failure| selecting(graph, shape, failure.focus).len() - 1);
                [rivals.min().unwrap_or(0), results, 0, 0]
            }
        }))
    }

    /// All that the test of an example would notice the loss of.
    pub fn shown(graph: &Graph, entry: &Entry) -> Vec<Self> {
        let (world, shapes, causes) = (graph.world, graph.world.shapes(), graph.causes());
        let reason = Reason::new(world, graph.terms, &entry.recorded.reason, &causes).rests_on();
        let mut points: Vec<Self> = reason.iter().map(|&constraint| Self::Constraint(constraint)).collect();
        points.retain(|point| point.bound(world).is_none_or(|bound| Some(bound) == entry.notes.bound));

        let foci = failing_foci(graph);
        let failing: Set<ShapeId> = causes.iter().map(|cause| shapes[cause.constraint].shape).collect();
        let (mut pending, mut seen) = (Vec::from_iter(failing), Set::default());
        while let Some(shape) = pending.pop() {
            let links = shapes[shape].users.iter().filter(|&&user| matches!(shapes[user].check, Check::Property(_)));
            for &link in links.filter(|&&link| seen.insert(link) && is_only_way(graph, &foci, link)) {
                points.push(Self::Link(link));
                pending.push(shapes[link].shape);
            }
        }
        for failure in graph.failures().iter().filter(|failure| reason.contains(&failure.constraint)) {
            if let [position] = selecting(graph, failure.shape, failure.focus)[..] {
                points.push(Self::Target(failure.shape, position));
            }
        }
        points
    }
}

/// The positions of the shape's targets that select a node.
fn selecting(graph: &Graph, shape: ShapeId, node: Id) -> Vec<usize> {
    let (targets, validator) = (&graph.world.shapes()[shape].targets, graph.validator());
    (0..targets.len()).filter(|&position| validator.is_target(targets[position], node)).collect()
}

fn failing_foci(graph: &Graph) -> Vec<(Id, ShapeId)> {
    let (validator, mut sites) = (graph.validator(), Vec::new());
    for &shape in validator.targeted_shapes().iter() {
        let failing = validator.foci(shape).into_iter().filter(|&focus| !validator.conforms(focus, shape));
        sites.extend(failing.map(|focus| (focus, shape)));
    }
    sites
}

fn is_only_way(graph: &Graph, failing: &[(Id, ShapeId)], link: ConstraintId) -> bool {
    let without = Validator::without(&graph.world.model.program, graph.view(), link);
    failing.iter().all(|&(focus, shape)| without.conforms(focus, shape))
}

/// How many values a failure of a minimum count lacks, beyond the one that makes it fail.
fn lack(graph: &Graph, failure: &Failure) -> usize {
    let constraint = &graph.world.shapes()[failure.constraint];
    let (Check::Count(Bound::Min(least)) | Check::Qualified { bound: Bound::Min(least), .. }) = constraint.check else {
        return 0;
    };
    let validator = graph.validator();
    let values = validator.values(failure.focus, constraint.shape);
    let count = values.iter().filter(|&&value| validator.passes(failure.focus, failure.constraint, value)).count();
    usize::try_from(least).unwrap_or(usize::MAX).saturating_sub(count + 1)
}

/// The failures, at any depth, that are neither of a constraint nor inside one that is.
fn strays(graph: &Graph, constraint: ConstraintId) -> usize {
    let (validator, mut count) = (graph.validator(), 0);
    for failure in graph.failures() {
        let mut inside = None;
        for (depth, cause) in validator.causes(failure) {
            inside = inside.filter(|&own| own < depth).or((cause.constraint == constraint).then_some(depth));
            count += usize::from(inside.is_none());
        }
    }
    count
}
