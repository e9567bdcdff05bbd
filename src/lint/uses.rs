//! The terms that the shapes expect to find in the data.

use crate::{
    rdf::{Id, Kind, Triple},
    shapes::{Graph, Shapes, Site, walk::Part},
    support::{Set, closure},
};
use oxrdf::NamedNode;
use spargebra::{
    algebra::{GraphPattern, PropertyPathExpression},
    term::{NamedNodePattern, TermPattern},
};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Path,
    Class,
    Datatype,
    TargetClass,
    TargetProperty,
    QueriedProperty,
    QueriedClass,
}

impl Role {
    pub fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::TargetClass | Self::QueriedClass)
    }

    pub fn is_property(self) -> bool {
        matches!(self, Self::Path | Self::TargetProperty | Self::QueriedProperty)
    }

    pub fn is_queried(self) -> bool {
        matches!(self, Self::QueriedProperty | Self::QueriedClass)
    }
}

/// An IRI, and what the shapes take it for.
pub(super) struct Use {
    pub term: Id,
    pub role: Role,
    pub site: Site,
}

const PARAMETERS: [(&str, Role); 11] = [
    ("path", Role::Path),
    ("equals", Role::Path),
    ("disjoint", Role::Path),
    ("subsetOf", Role::Path),
    ("lessThan", Role::Path),
    ("lessThanOrEquals", Role::Path),
    ("class", Role::Class),
    ("datatype", Role::Datatype),
    ("targetClass", Role::TargetClass),
    ("targetSubjectsOf", Role::TargetProperty),
    ("targetObjectsOf", Role::TargetProperty),
];

pub(super) fn all(graph: &Graph, shapes: &Shapes) -> Vec<Use> {
    let (mut uses, vocab) = (Vec::new(), graph.terms.vocab());
    // The path of a parameter is a name for a variable.
    let is_parameter = |node| graph.index.subjects(graph.sh("parameter"), node).next().is_some();
    let off = deactivated(graph);
    for (name, role) in PARAMETERS {
        let predicate = graph.sh(name);
        for &(node, value) in
            graph.index.pairs(predicate).iter().filter(|pair| !is_parameter(pair.0) && !off.contains(&pair.0))
        {
            let site = Triple::new(node, predicate, value).into();
            uses.extend(iris_in(graph, value).into_iter().map(|term| Use { term, role, site }));
        }
    }
    let mut seen = Set::default();
    for query in shapes.queries.iter().filter(|query| seen.insert(query.site)) {
        let mut add = |iri: &NamedNode, role| {
            uses.push(Use { term: graph.terms.intern_iri(iri.as_str()), role, site: query.site });
        };
        for part in Part::of(&query.algebra).all() {
            match part {
                Part::Pattern(GraphPattern::Bgp { patterns }) => {
                    for pattern in patterns {
                        let NamedNodePattern::NamedNode(predicate) = &pattern.predicate else { continue };
                        add(predicate, Role::QueriedProperty);
                        match &pattern.object {
                            TermPattern::NamedNode(class)
                                if graph.terms.iri(vocab.rdf_type) == Some(predicate.as_str()) =>
                            {
                                add(class, Role::QueriedClass)
                            }
                            _ => {}
                        }
                    }
                }
                Part::Pattern(GraphPattern::Path { path, object, .. }) => {
                    let predicates = predicates_of(path);
                    predicates.iter().for_each(|predicate| add(predicate, Role::QueriedProperty));
                    let ends_in_class =
                        predicates.last().map(|last| last.as_str()) == graph.terms.iri(vocab.sub_class_of);
                    if let (TermPattern::NamedNode(class), true) = (object, ends_in_class) {
                        add(class, Role::QueriedClass);
                    }
                }
                _ => {}
            }
        }
    }
    uses
}

/// The shapes that are turned off, and the blank nodes that only they hold. These expect nothing of the data.
fn deactivated(graph: &Graph) -> BTreeSet<Id> {
    let is_off = |&node: &Id| graph.flag(node, "deactivated").unwrap_or(false);
    let is_private = |&node: &Id| graph.terms.is_blank(node) && graph.index.referrers(node).len() == 1;
    let inside = |node| graph.index.properties(node).iter().map(|pair| pair.1).filter(is_private);
    closure(graph.subjects_of("deactivated").filter(is_off), inside)
}

/// The value itself, or the IRIs in the path or the list that it starts.
fn iris_in(graph: &Graph, value: Id) -> Vec<Id> {
    let vocab = graph.terms.vocab();
    let is_link = |predicate| {
        [vocab.first, vocab.rest].contains(&predicate)
            || graph.sh_name(predicate).is_some_and(|it| it.ends_with("Path"))
    };
    let inside = |node| {
        let links = if graph.terms.is_blank(node) { graph.index.properties(node) } else { &[] };
        links.iter().filter(move |link| is_link(link.0)).map(|link| link.1)
    };
    let all = closure([value], inside).into_iter();
    all.filter(|&term| graph.terms.kind(term) == Kind::Iri && term != vocab.nil).collect()
}

fn predicates_of(path: &PropertyPathExpression) -> Vec<&NamedNode> {
    use PropertyPathExpression::*;
    match path {
        NamedNode(predicate) => vec![predicate],
        NegatedPropertySet(predicates) => predicates.iter().collect(),
        Reverse(inner) | ZeroOrMore(inner) | OneOrMore(inner) | ZeroOrOne(inner) => predicates_of(inner),
        Sequence(a, b) | Alternative(a, b) => [predicates_of(a), predicates_of(b)].concat(),
    }
}
