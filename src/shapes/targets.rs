//! Target declarations.

use super::{
    ShapeId, Target,
    components::Parameter,
    faults::Loss,
    graph::{Graph, Parsed, unsupported},
    parse::Parser,
    sparql::{Role, Use},
};
use crate::rdf::{Id, Triple};

impl Parser<'_> {
    pub(super) fn targets(&mut self, shape: ShapeId) {
        let (graph, node) = (self.graph, self.shapes[shape].node);
        let mut targets = Vec::from_iter(self.class_shapes.contains(&node).then_some(Target::Class(node)));
        for &(predicate, value) in graph.index.properties(node) {
            graph.site.set(Triple::new(node, predicate, value).into());
            self.attempt(shape, Loss::Target, |parser| {
                match graph.sh_name(predicate) {
                    Some("targetNode") if is_expression(graph, value) => {
                        return unsupported("a node expression as its sh:targetNode");
                    }
                    Some(name @ "targetWhere") => {
                        let selector = parser.shape_at(name, value)?;
                        parser.shapes.shapes[selector.index()].selects_for.push(shape);
                        targets.push(Target::Where(selector));
                    }
                    Some("targetNode") => targets.push(Target::Node(value)),
                    Some(name @ "targetClass") if value != node || !parser.class_shapes.contains(&node) => {
                        targets.push(Target::Class(graph.iri(name, value)?));
                    }
                    Some(name @ "targetSubjectsOf") => targets.push(Target::SubjectsOf(graph.iri(name, value)?)),
                    Some(name @ "targetObjectsOf") => targets.push(Target::ObjectsOf(graph.iri(name, value)?)),
                    Some("target") => targets
                        .extend(parser.custom_target(shape, value).map_err(|fault| fault.within("its sh:target"))?),
                    _ => {}
                }
                Ok(())
            });
        }
        targets.sort_by_key(|target| target.rank());
        self.shapes.shapes[shape.index()].targets = targets;
    }

    /// A SPARQL target, or an instance of a SPARQL target type.
    fn custom_target(&mut self, shape: ShapeId, node: Id) -> Parsed<Vec<Target>> {
        let graph = self.graph;
        let Some(holder) = [node].into_iter().chain(graph.types(node)).find(|&holder| graph.has(holder, "select"))
        else {
            let types = graph.types(node);
            return match [node].iter().chain(&types).find_map(|&term| graph.undefined_dash(term)) {
                Some("AllSubjects" | "AllSubjectsTarget") => Ok(vec![Target::Subjects]),
                Some(name) => unsupported(format!("dash:{name}")),
                None => unsupported(format!("a target with no SPARQL query, {},", graph.outline(node))),
            };
        };
        let parameters = if holder == node { Vec::new() } else { Parameter::all(graph, holder)? };
        let query = |constants| {
            let role = Use { role: Role::Target, shape: Some(shape), arguments: Vec::new(), constants };
            self.query(holder, "select", role).map(Target::Query)
        };
        Parameter::bindings(graph, &parameters, node)?.into_iter().map(query).collect()
    }
}

/// Whether a value is a node expression of SHACL 1.2. Any other blank node, a shape too, stands for itself.
fn is_expression(graph: &Graph, node: Id) -> bool {
    const NODE_EXPRESSIONS: &str = "http://www.w3.org/ns/shacl-node-expr#";
    let is_function = |&(predicate, _): &(Id, Id)| {
        matches!(graph.sh_name(predicate), Some("select" | "sparqlExpr"))
            || graph.terms.iri(predicate).is_some_and(|iri| iri.starts_with(NODE_EXPRESSIONS))
    };
    graph.terms.is_blank(node) && graph.index.properties(node).iter().any(is_function)
}
