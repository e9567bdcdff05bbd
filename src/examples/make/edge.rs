//! What a valid example is there to show: an edge of what the shapes allow.
//!
//! A graph has an edge only where it would fail if the shapes were stricter there. So nothing counts inside a branch
//! that another branch could stand in for.

use crate::{
    engine::Validator,
    rdf::{Id, Terms, literal::language_matches, value},
    shapes::{Bound, Check, Comparison, ConstraintId, Path, ShapeId, Shapes},
    support::{Map, Set},
};
use std::collections::VecDeque;

const VALUES: usize = 2;

/// A shape at a node.
pub type Site = (Id, ShapeId);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Edge {
    /// Some node has to conform to the shape.
    Reached(ShapeId),
    /// The property shape has no more values than it requires.
    Fewest(ShapeId),
    /// It has a value.
    Used(ShapeId),
    /// It has two or more, and more than it requires.
    Several(ShapeId),
    /// All its values come by this one of its path's alternatives.
    Way(ShapeId, usize),
    /// A count, a length or a value is on the constraint's bound.
    Bound(ConstraintId),
    /// A value needs this member of the constraint's list: a term, a language, a kind of node or a branch.
    Member(ConstraintId, usize),
    /// The constraint is all that keeps a value from conforming to a negated shape.
    Negated(ConstraintId),
}

impl Edge {
    pub fn shape(self, shapes: &Shapes) -> ShapeId {
        match self {
            Self::Reached(shape) | Self::Fewest(shape) | Self::Used(shape) | Self::Several(shape) => shape,
            Self::Way(shape, _) => shape,
            Self::Bound(own) | Self::Member(own, _) | Self::Negated(own) => shapes[own].shape,
        }
    }
}

/// Finds edges in graphs of one world.
pub struct Gauge {
    /// For each range, the world's value that is nearest to it. No value can be on an exclusive bound.
    nearest: Map<ConstraintId, Id>,
    /// For each shape, the first few of its value nodes in the world.
    values: Map<ShapeId, Vec<Id>>,
}

impl Gauge {
    /// `validator` is of the world's own graph.
    pub fn new(validator: &Validator) -> Self {
        let (shapes, terms, mut nearest) = (&validator.program.shapes, validator.view.terms, Map::default());
        let mut firsts = Map::<_, Vec<Id>>::default();
        walk(validator, &mut |_, (_, shape), values| {
            let first = firsts.entry(shape).or_default();
            first.extend(values.iter().take(VALUES - first.len()));
            for &constraint in &shapes[shape].constraints {
                let Check::Range(comparison, _) = shapes[constraint].check else { continue };
                for &value in values {
                    let best = nearest.entry(constraint).or_insert(value);
                    if is_as_near(terms, comparison, value, *best) {
                        *best = value;
                    }
                }
            }
        });
        Self { nearest, values: firsts }
    }

    pub fn values(&self, shape: ShapeId) -> &[Id] {
        self.values.get(&shape).map_or(&[], Vec::as_slice)
    }

    pub fn edges(&self, validator: &Validator) -> Set<Edge> {
        let mut edges = Set::default();
        self.each(validator, &mut |_, edge| _ = edges.insert(edge));
        edges
    }

    /// Visits the edges, each with a focus and its targeted shape from which it is reached.
    pub fn each(&self, validator: &Validator, visit: &mut dyn FnMut(Site, Edge)) {
        let shapes = &validator.program.shapes;
        walk(validator, &mut |root, site @ (node, shape), values| {
            let mut found = |edge| visit(root, edge);
            found(Edge::Reached(shape));
            of_counts(validator, site, values.len(), &mut found);
            for &constraint in &shapes[shape].constraints {
                if self.is_on_bound(validator, node, constraint, values) {
                    found(Edge::Bound(constraint));
                }
                values.iter().filter_map(|&value| of_value(validator, constraint, value)).for_each(&mut found);
            }
        });
    }

    fn is_on_bound(&self, validator: &Validator, node: Id, constraint: ConstraintId, values: &[Id]) -> bool {
        let terms = validator.view.terms;
        let is_on = |bound: &Bound, count: usize| count > 0 && bound.number() == count as u64;
        match &validator.program.shapes[constraint].check {
            Check::Count(bound @ Bound::Max(2..)) => is_on(bound, values.len()),
            Check::Qualified { bound, .. } => is_on(bound, counted(validator, node, constraint, values).len()),
            Check::Length(bound) => {
                values.iter().filter_map(|&value| terms.string(value)).any(|text| is_on(bound, text.chars().count()))
            }
            Check::Range(comparison, _) => self
                .nearest
                .get(&constraint)
                .is_some_and(|&nearest| values.iter().any(|&value| is_as_near(terms, *comparison, value, nearest))),
            _ => false,
        }
    }
}

fn is_as_near(terms: &Terms, comparison: Comparison, value: Id, other: Id) -> bool {
    value::compare(terms, value, other).is_some_and(|order| order.is_eq() || !comparison.holds(order))
}

fn of_counts(validator: &Validator, (node, shape): Site, count: usize, found: &mut dyn FnMut(Edge)) {
    let shapes = &validator.program.shapes;
    let Some(path) = shapes.path_of(shape) else { return };
    let required = shapes[shape].constraints.iter().map(|&own| match shapes[own].check {
        Check::Count(Bound::Min(least)) | Check::Qualified { bound: Bound::Min(least), .. } => least,
        Check::HasValue(_) => 1,
        _ => 0,
    });
    let is_fewest = count as u64 <= required.max().unwrap_or(0);
    let counts = [(is_fewest, Edge::Fewest(shape)), (count > 0, Edge::Used(shape))];
    let several = (count > 1 && !is_fewest, Edge::Several(shape));
    counts.into_iter().chain([several]).filter(|(is_met, _)| *is_met).for_each(|(_, edge)| found(edge));
    if let Path::Alternative(ways) = path {
        let gives_all = |way: &Path| way.predicate().is_some_and(|p| validator.view.objects(node, p).len() == count);
        (0..ways.len()).filter(|&at| count > 0 && gives_all(&ways[at])).for_each(|at| found(Edge::Way(shape, at)));
    }
}

/// The position of the one item that passes.
fn only<T>(items: &[T], passes: impl Fn(&T) -> bool) -> Option<usize> {
    let mut passing = (0..items.len()).filter(|&position| passes(&items[position]));
    passing.next().filter(|_| passing.next().is_none())
}

fn of_value(validator: &Validator, constraint: ConstraintId, value: Id) -> Option<Edge> {
    let terms = validator.view.terms;
    let position = match &validator.program.shapes[constraint].check {
        Check::In(members) => members.binary_search(&value).ok(),
        Check::LanguageIn(ranges) => {
            let tag = terms.literal(value)?.language?;
            only(ranges, |range| language_matches(tag, range))
        }
        Check::NodeKind(allowed) if allowed.kinds.len() > 1 => only(allowed.kinds, |&kind| kind == terms.kind(value)),
        Check::Or(branches) | Check::Xone(branches) => only(branches, |&branch| validator.conforms(value, branch)),
        Check::Not(inner) => {
            let failures = validator.failures_in(vec![(value, *inner)], &mut Set::default());
            let first = failures.first()?.constraint;
            return failures.iter().all(|failure| failure.constraint == first).then_some(Edge::Negated(first));
        }
        _ => None,
    };
    position.map(|position| Edge::Member(constraint, position))
}

/// The values that count towards a qualified count.
fn counted(validator: &Validator, node: Id, constraint: ConstraintId, values: &[Id]) -> Vec<Id> {
    values.iter().copied().filter(|&value| validator.passes(node, constraint, value)).collect()
}

/// Visits each site that has to conform for some conforming focus to do so: with the nearest such focus, and with its
/// value nodes.
fn walk(validator: &Validator, visit: &mut dyn FnMut(Site, Site, &[Id])) {
    let (shapes, mut queue, mut seen) = (&validator.program.shapes, VecDeque::new(), Set::default());
    for &shape in validator.targeted_shapes().iter().filter(|&&shape| !shapes[shape].constraints.is_empty()) {
        let foci = validator.foci(shape).into_iter().filter(|&focus| validator.conforms(focus, shape));
        queue.extend(foci.map(|focus| ((focus, shape), (focus, shape))));
    }
    while let Some((root, site @ (node, shape))) = queue.pop_front() {
        if !seen.insert(site) {
            continue;
        }
        let values = validator.values(node, shape);
        visit(root, site, &values);
        for &constraint in &shapes[shape].constraints {
            match &shapes[constraint].check {
                check @ (Check::Property(_) | Check::Node(_) | Check::And(_)) => {
                    for &held in check.shapes() {
                        queue.extend(values.iter().map(|&value| (root, (value, held))));
                    }
                }
                Check::Or(branches) | Check::Xone(branches) => {
                    for &value in &values {
                        let taken = only(branches, |&branch| validator.conforms(value, branch));
                        queue.extend(taken.map(|position| (root, (value, branches[position]))));
                    }
                }
                Check::Qualified { shapes: held, bound: Bound::Min(least), .. } => {
                    let counted = counted(validator, node, constraint, &values);
                    if counted.len() as u64 == *least {
                        queue.extend(counted.into_iter().map(|value| (root, (value, held[0]))));
                    }
                }
                _ => {}
            }
        }
    }
}
