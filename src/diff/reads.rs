//! Which triples of a graph a version's shapes can come to read.

use super::version::Version;
use crate::{
    rdf::Id,
    shapes::{
        Check, ConstraintId, Path, ShapeId, Target,
        walk::{self, Part},
    },
    support::{Map, Set},
};
use spargebra::{
    algebra::GraphPattern,
    term::{NamedNodePattern, TermPattern, TriplePattern},
};
use std::collections::BTreeSet;

/// What the shapes look at in a graph.
#[derive(Default)]
pub struct Reads {
    /// The shapes whose paths or pairs have each predicate. Those of rules and expressions have no shape.
    pub predicates: Map<Id, Vec<ShapeId>>,
    /// The predicates that are followed backwards, or from a node that need not be in the data.
    pub far: Set<Id>,
    /// The constraints that ask for each class, and the shapes that target it.
    pub classes: Map<Id, Vec<ConstraintId>>,
    pub targets: Map<Id, Vec<ShapeId>>,
    /// The IRIs in queries.
    pub queried: Set<Id>,
    /// Those of them whose values a query may look at, and not only ask whether there are any.
    pub tested: Set<Id>,
    /// Whether something may look at every triple of a value.
    pub reads_all: bool,
    /// Whether a query may look at every triple of a node that is neither its focus nor its value.
    pub reads_anywhere: bool,
    /// The predicates that a path follows backwards.
    pub backward: Set<Id>,
}

impl Reads {
    pub fn new(version: &Version) -> Self {
        let (shapes, terms, mut reads) = (version.shapes, version.terms, Self::default());
        for path in &shapes.paths {
            reads.backward.extend(inverted(path));
            predicates(path).into_iter().for_each(|predicate| _ = reads.predicates.entry(predicate).or_default());
        }
        let mut near = Set::default();
        for shape in shapes.shape_ids() {
            for &target in &shapes[shape].targets {
                if let Target::Class(class) = target {
                    reads.targets.entry(class).or_default().push(shape);
                }
            }
            let mut own = shapes.path_of(shape).map(predicates).unwrap_or_default();
            for &constraint in &shapes[shape].constraints {
                let check = &shapes[constraint].check;
                check.classes().iter().for_each(|&class| reads.classes.entry(class).or_default().push(constraint));
                reads.reads_all |= check.is_closed() && meets_values(version, shape, &mut Set::default());
                if let Check::Pair(_, other) = check {
                    own.push(*other);
                }
            }
            let is_simple = shapes.path_of(shape).is_none_or(|path| path.predicate().is_some());
            let is_far = !is_simple || !own.is_empty() && meets_values(version, shape, &mut Set::default());
            if is_far { &mut reads.far } else { &mut near }.extend(own.iter().copied());
            own.into_iter().for_each(|predicate| reads.predicates.entry(predicate).or_default().push(shape));
        }
        // Rules and expressions have paths too.
        let has_expressions = !shapes.rules.is_empty() || shapes.constraints.iter().any(|own| own.check.is_opaque());
        reads.far.extend(reads.predicates.keys().filter(|&own| has_expressions || !near.contains(own)));
        for query in &shapes.queries {
            let text = query.algebra.to_string();
            for (iri, after) in text.split('<').filter_map(|rest| rest.split_once('>')) {
                let Some(term) = terms.find(&format!("<{iri}>")) else { continue };
                reads.queried.insert(term);
                let next = after.split_whitespace().next().unwrap_or_default();
                let is_unused = next.starts_with('?') && text.matches(next).count() == 1;
                let is_listed = next == "," || text.contains(&format!(", <{iri}>{after}"));
                if !is_unused && !is_listed {
                    reads.tested.insert(term);
                }
            }
            for &(_, constant) in &query.constants {
                reads.queried.insert(constant);
                reads.tested.insert(constant);
            }
            reads.reads_all = true;
            reads.reads_anywhere |= Part::Pattern(walk::pattern_of(&query.algebra)).all().into_iter().any(
                |part| matches!(part, Part::Pattern(GraphPattern::Bgp { patterns }) if patterns.iter().any(is_open)),
            );
        }
        reads
    }

    /// The nodes that validation comes to with no data at all: those of `sh:targetNode`, and what paths lead to.
    pub fn anchored(&self, version: &Version) -> BTreeSet<Id> {
        let background = &version.schema.background;
        let targets = version.shapes.shapes.iter().flat_map(|shape| &shape.targets);
        let named = targets.filter_map(|target| if let Target::Node(node) = *target { Some(node) } else { None });
        closure(named, |node| {
            let out = background.properties(node).iter().filter(|link| self.predicates.contains_key(&link.0));
            let back = background.referrers(node).iter().filter(|link| self.backward.contains(&link.0));
            out.chain(back).map(|link| link.1).collect()
        })
    }
}

fn is_open(pattern: &TriplePattern) -> bool {
    let is_given = matches!(&pattern.subject, TermPattern::Variable(own) if ["this", "value"].contains(&own.as_str()));
    matches!(pattern.predicate, NamedNodePattern::Variable(_)) && !is_given
}

/// The predicates under an inverse path.
fn inverted(path: &Path) -> Vec<Id> {
    match path {
        Path::Predicate(_) | Path::Except(_) => Vec::new(),
        Path::Inverse(inner) => predicates(inner),
        Path::Sequence(parts) | Path::Alternative(parts) => parts.iter().flat_map(inverted).collect(),
        Path::ZeroOrMore(inner) | Path::OneOrMore(inner) | Path::ZeroOrOne(inner) => inverted(inner),
    }
}

fn predicates(path: &Path) -> Vec<Id> {
    match path {
        Path::Predicate(predicate) => vec![*predicate],
        Path::Except(_) => Vec::new(),
        Path::Sequence(parts) | Path::Alternative(parts) => parts.iter().flat_map(predicates).collect(),
        Path::Inverse(inner) | Path::ZeroOrMore(inner) | Path::OneOrMore(inner) | Path::ZeroOrOne(inner) => {
            predicates(inner)
        }
    }
}

/// Whether a shape can apply to a node of which the data says nothing.
fn meets_values(version: &Version, shape: ShapeId, seen: &mut Set<ShapeId>) -> bool {
    let own = &version.shapes[shape];
    let may_select = |target: &Target| match *target {
        Target::SubjectsOf(_) | Target::Subjects => false,
        Target::Class(class) => has_instances(version, class),
        _ => true,
    };
    let mut users = own.users.iter().map(|&user| version.shapes[user].shape);
    seen.insert(shape)
        && (own.targets.iter().any(may_select)
            || !own.selects_for.is_empty()
            || users.any(|user| version.shapes[user].path.is_some() || meets_values(version, user, seen)))
}

/// Whether the background has an instance of a class.
fn has_instances(version: &Version, class: Id) -> bool {
    let (background, vocab) = (&version.schema.background, version.terms.vocab());
    let below = closure([class], |own| background.subjects(vocab.sub_class_of, own).collect());
    below.into_iter().any(|own| background.subjects(vocab.rdf_type, own).next().is_some())
}

pub fn closure(start: impl IntoIterator<Item = Id>, next: impl Fn(Id) -> Vec<Id>) -> BTreeSet<Id> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(class) = pending.pop() {
        if reached.insert(class) {
            pending.extend(next(class));
        }
    }
    reached
}
