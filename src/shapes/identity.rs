//! Constraint ids: a hash of the nearest named shape, the route from there, the component and the values.

use super::{Check, Component, ConstraintId, Expression, ShapeId, Shapes, Target};
use crate::{
    rdf::{Id, Index, Terms},
    support::{Map, Set, hash},
};

/// How far into unnamed shapes their content is told apart. Beyond it, ties are numbered.
const CONTENT_DEPTH: usize = 8;

struct Hasher<'a> {
    shapes: &'a Shapes,
    terms: &'a Terms<'a>,
    /// By shape: what it holds, to some depth.
    content: Vec<u64>,
}

pub fn assign_keys(shapes: &mut Shapes, terms: &Terms, index: &Index) {
    let mut hasher = Hasher { shapes, terms, content: vec![0; shapes.shapes.len()] };
    for _ in 0..CONTENT_DEPTH {
        hasher.content = shapes.shape_ids().map(|shape| hasher.content_of(shape)).collect();
    }
    let routes = hasher.routes();
    let notes_of = |shape: ShapeId| {
        let properties = index.properties(shapes[shape].node).iter();
        hash::unordered(properties.map(|&(p, o)| hash::pair(terms.hash(p), hasher.term(o))))
    };
    let notes: Vec<u64> = shapes.shape_ids().map(notes_of).collect();
    let mut keyed: Vec<(u64, u64, u64, ConstraintId)> = shapes
        .constraint_ids()
        .map(|id| {
            let shape = shapes[id].shape;
            (
                hash::pair(routes[shape.index()], hasher.check(&shapes[id].check)),
                hasher.content[shape.index()],
                notes[shape.index()],
                id,
            )
        })
        .collect();
    keyed.sort_unstable();
    let mut taken = Set::default();
    for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
        for &(key, content, _, id) in alike {
            let mut key = if alike.len() == 1 { key } else { hash::pair(key, content) };
            while !taken.insert(key) {
                key = hash::pair(key, 1);
            }
            shapes.constraints[id.index()].key = key;
        }
    }
}

impl Hasher<'_> {
    fn term(&self, term: Id) -> u64 {
        if self.terms.is_blank(term) { 0 } else { self.terms.hash(term) }
    }

    fn path(&self, shape: ShapeId) -> u64 {
        self.shapes.path_of(shape).map_or(0, |path| hash::text(&path.sparql(self.terms)))
    }

    fn content_of(&self, shape: ShapeId) -> u64 {
        let node = self.shapes[shape].node;
        if !self.terms.is_blank(node) {
            return self.terms.hash(node);
        }
        let checks =
            self.shapes[shape].constraints.iter().map(|&constraint| self.check(&self.shapes[constraint].check));
        hash::pair(self.path(shape), hash::unordered(checks))
    }

    fn component(&self, check: &Check) -> u64 {
        match check.component() {
            Component::Shacl(name) => hash::text(name),
            Component::Custom(iri) => self.term(iri),
        }
    }

    fn check(&self, check: &Check) -> u64 {
        let held = hash::unordered(check.shapes().iter().map(|shape| self.content[shape.index()]));
        let values = match check {
            Check::Class(term)
            | Check::Datatype(term)
            | Check::Range(_, term)
            | Check::Pair(_, term)
            | Check::HasValue(term) => self.term(*term),
            Check::NodeKind(kind) => hash::text(kind.name),
            Check::Count(bound) | Check::Length(bound) | Check::ListLength(bound) => bound.number(),
            Check::Qualified { shapes, bound, .. } => hash::pair(self.content[shapes[0].index()], bound.number()),
            Check::Pattern(regex) => hash::pair(hash::text(&regex.pattern), hash::text(&regex.flags)),
            Check::LanguageIn(ranges) => hash::unordered(ranges.iter().map(|range| hash::text(range))),
            Check::In(members) | Check::AnyClass(members) | Check::AnyDatatype(members) => {
                hash::unordered(members.iter().map(|&member| self.term(member)))
            }
            Check::Select(validator) | Check::Ask(validator) => self.shapes[validator.query].hash,
            Check::Expression { expression, .. } => self.expression(expression),
            Check::UniqueLang | Check::Closed(_) | Check::SingleLine | Check::UniqueMembers => 0,
            Check::ClosedByTypes { .. } => 1,
            Check::Members(_) => held,
            Check::Not(_) | Check::And(_) | Check::Or(_) | Check::Xone(_) | Check::Node(_) | Check::Property(_) => held,
        };
        hash::pair(self.component(check), values)
    }

    fn expression(&self, expression: &Expression) -> u64 {
        let mut words = Vec::new();
        expression.each(&mut |part| {
            words.push(match part {
                Expression::This => 1,
                Expression::Constant(term) => self.term(*term),
                Expression::Path(path, _) => hash::text(&self.shapes[*path].sparql(self.terms)),
                Expression::Filter(shape, _) => self.content[shape.index()],
                Expression::Intersection(parts) => hash::pair(2, parts.len() as u64),
                Expression::Union(parts) => hash::pair(3, parts.len() as u64),
                Expression::Call(function, _) => self.shapes[*function].hash,
            });
        });
        hash::words(&words)
    }

    /// By shape: its name, or its shortest route from a shape that has a name or that no shape holds.
    fn routes(&self) -> Vec<u64> {
        let shapes = self.shapes;
        let start = |shape: ShapeId| {
            let target = |target: &Target| match *target {
                Target::Node(term) => hash::pair(1, self.term(term)),
                Target::Class(term) => hash::pair(2, self.term(term)),
                Target::SubjectsOf(term) => hash::pair(3, self.term(term)),
                Target::ObjectsOf(term) => hash::pair(4, self.term(term)),
                Target::Query(query) => shapes[query].hash,
                Target::Where(selector) => hash::pair(5, self.content[selector.index()]),
                Target::Subjects => 6,
            };
            let own = &shapes[shape];
            match self.terms.is_blank(own.node) {
                false => Some(self.terms.hash(own.node)),
                true if own.users.is_empty() || !own.targets.is_empty() => {
                    Some(hash::pair(self.path(shape), hash::unordered(own.targets.iter().map(target))))
                }
                true => None,
            }
        };
        let mut routes: Vec<Option<u64>> = shapes.shape_ids().map(start).collect();
        let mut level: Vec<ShapeId> = shapes.shape_ids().filter(|shape| routes[shape.index()].is_some()).collect();
        while !level.is_empty() {
            let mut next: Map<ShapeId, u64> = Map::default();
            for &constraint in level.iter().flat_map(|&shape| &shapes[shape].constraints) {
                let (check, above) = (&shapes[constraint].check, routes[shapes[constraint].shape.index()].unwrap_or(0));
                // A qualified shape is the same shape under either count.
                let via = if matches!(check, Check::Qualified { .. }) { 0 } else { self.component(check) };
                for &inner in check.own_shapes().iter().filter(|inner| routes[inner.index()].is_none()) {
                    let route = hash::words(&[above, via, self.path(inner)]);
                    next.entry(inner).and_modify(|least| *least = route.min(*least)).or_insert(route);
                }
            }
            next.iter().for_each(|(shape, &route)| routes[shape.index()] = Some(route));
            level = next.into_keys().collect();
        }
        routes.into_iter().map(Option::unwrap_or_default).collect()
    }
}
