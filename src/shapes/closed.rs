//! The predicates that a closed shape allows.

use super::{
    Check, Topic,
    graph::{Graph, Parsed, ill},
    parse::Parser,
};
use crate::{
    rdf::{Id, Kind},
    support::{Map, closure},
};
use std::{collections::BTreeSet, sync::Arc};

impl Parser<'_> {
    /// For `sh:closed true`.
    pub(super) fn allowed_predicates(&self, node: Id) -> Parsed<Vec<Id>> {
        let mut allowed = listed(self.graph, node)?;
        allowed.extend(ignored(self.graph, node)?);
        Ok(allowed.into_iter().collect())
    }

    pub(super) fn closed_by_types(&mut self, node: Id) -> Parsed<Check> {
        let graph = self.graph;
        graph.one(node, "closed")?;
        let by_type = self.allowed_by_type.get_or_insert_with(|| allowed_by_type(graph).map(Arc::new)).clone()?;
        for class in graph.all(node, "targetClass").filter(|class| !self.classes.contains(class)) {
            graph.complain(Topic::Incomplete, format!(
                "shape {} is closed by types, but the shapes do not declare {} an rdfs:Class, so the properties of the \
                 shapes that target it are not allowed",
                graph.describe(node),
                graph.name(class)
            ));
        }
        let mut ignored = ignored(graph, node)?;
        ignored.insert(graph.terms.vocab().rdf_type);
        Ok(Check::ClosedByTypes { ignored: ignored.into_iter().collect(), by_type })
    }
}

/// The predicates that are the paths of a shape's property shapes.
fn listed(graph: &Graph, node: Id) -> Parsed<BTreeSet<Id>> {
    let is_unreadable = |&property: &Id| match graph.all(property, "path").next() {
        Some(path) => graph.terms.is_literal(path),
        None => graph.terms.is_literal(property) || graph.has_shacl(property) && !graph.has(property, "deactivated"),
    };
    if let Some(property) = graph.all(node, "property").find(is_unreadable) {
        return ill(format!("sh:closed needs the path of its property shape {}", graph.outline(property)));
    }
    let paths = graph.all(node, "property").flat_map(|property| graph.all(property, "path"));
    Ok(paths.filter(|&path| graph.terms.kind(path) == Kind::Iri).collect())
}

fn ignored(graph: &Graph, node: Id) -> Parsed<BTreeSet<Id>> {
    let mut ignored = BTreeSet::new();
    for list in graph.all(node, "ignoredProperties") {
        ignored.extend(graph.list(list).map_err(|fault| fault.within("sh:ignoredProperties"))?);
    }
    ignored.retain(|&predicate| graph.terms.kind(predicate) == Kind::Iri);
    Ok(ignored)
}

/// The `collectProperties` of SHACL 1.2, for each node that could be a type.
fn allowed_by_type(graph: &Graph) -> Parsed<Map<Id, Vec<Id>>> {
    let (classes, node_shapes) = (graph.classes(), graph.instances([graph.sh("NodeShape"), graph.sh("ShapeClass")]));
    let (sub_class_of, target_class) = (graph.terms.vocab().sub_class_of, graph.sh("targetClass"));
    let related = |node: Id| {
        let mut related = Vec::new();
        if classes.contains(&node) {
            related.extend(graph.index.objects(node, sub_class_of));
            related.extend(graph.index.subjects(target_class, node));
        }
        if node_shapes.contains(&node) {
            related.extend(graph.all(node, "node"));
        }
        related.into_iter()
    };
    let types: BTreeSet<Id> = classes.union(&node_shapes).copied().chain(graph.subjects_of("property")).collect();
    let mut by_type = Map::default();
    for class in types {
        let mut allowed = BTreeSet::new();
        for shape in closure([class], related) {
            allowed.extend(listed(graph, shape)?);
        }
        by_type.insert(class, allowed.into_iter().collect());
    }
    Ok(by_type)
}
