//! What a query may ask that SPARQL's grammar allows, and that would find nothing here where other engines find
//! something. Each is refused by name.

use super::{
    SHAPES_GRAPH,
    graph::{Parsed, unsupported},
    parse::Parser,
    walk::Part,
};
use oxrdf::NamedNode;
use spargebra::{
    algebra::{GraphPattern, PropertyPathExpression},
    term::NamedNodePattern,
};

/// Jena's property function for the members of a list, under both its names. It is evaluated as a path.
pub const LIST_MEMBER: [&str; 2] = ["http://jena.apache.org/ARQ/list#member", "http://jena.hpl.hp.com/ARQ/list#member"];

/// Where engines keep the predicates that they compute instead of looking up.
const COMPUTED: [&str; 17] = [
    "http://jena.apache.org/ARQ/",
    "http://jena.hpl.hp.com/ARQ/",
    "http://jena.apache.org/text#",
    "http://jena.apache.org/spatial#",
    "java:",
    "http://spinrdf.org/spif#",
    "http://www.topbraid.org/tops#",
    "http://www.ontotext.com/owlim/",
    "http://www.ontotext.com/connectors/",
    "http://www.ontotext.com/fts",
    "http://www.ontotext.com/path#",
    "http://www.openrdf.org/contrib/lucenesail#",
    "http://www.bigdata.com/rdf/",
    "http://franz.com/ns/allegrograph/",
    "http://www.openlinksw.com/schemas/bif#",
    "bif:",
    "tag:stardog:api:",
];

/// The classes of the property functions that a shapes graph declares.
const DECLARED: [&str; 2] = ["http://spinrdf.org/spin#MagicProperty", "http://datashapes.org/dash#MultiFunction"];

impl Parser<'_> {
    pub(super) fn check_patterns(&self, query: &spargebra::Query) -> Parsed<()> {
        for part in Part::of(query).all() {
            match part {
                Part::Pattern(GraphPattern::Bgp { patterns }) => {
                    for pattern in patterns {
                        if let NamedNodePattern::NamedNode(predicate) = &pattern.predicate {
                            self.check_predicate(predicate)?;
                        }
                    }
                }
                Part::Pattern(GraphPattern::Path { path, .. }) => self.check_path(path)?,
                Part::Pattern(GraphPattern::Graph { name, .. }) if self.settings.has_named_graphs => {
                    let is_shapes = match name {
                        NamedNodePattern::NamedNode(iri) => iri.as_str() == SHAPES_GRAPH,
                        NamedNodePattern::Variable(variable) => variable.as_str() == "shapesGraph",
                    };
                    if !is_shapes {
                        return unsupported(format!(
                            "GRAPH {name} on the data's named graphs (queries see their union)"
                        ));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_path(&self, path: &PropertyPathExpression) -> Parsed<()> {
        use PropertyPathExpression::*;
        match path {
            NamedNode(predicate) => self.check_predicate(predicate),
            Reverse(inner) | ZeroOrMore(inner) | OneOrMore(inner) | ZeroOrOne(inner) => self.check_path(inner),
            Sequence(a, b) | Alternative(a, b) => self.check_path(a).and_then(|()| self.check_path(b)),
            NegatedPropertySet(_) => Ok(()),
        }
    }

    fn check_predicate(&self, predicate: &NamedNode) -> Parsed<()> {
        let (terms, iri) = (self.graph.terms, predicate.as_str());
        let classes = terms.find(&predicate.to_string()).map(|id| self.graph.index.objects(id, terms.vocab().rdf_type));
        let is_declared = classes.into_iter().flatten().filter_map(|id| terms.iri(id)).any(|it| DECLARED.contains(&it));
        if is_declared || COMPUTED.iter().any(|start| iri.starts_with(start)) && !LIST_MEMBER.contains(&iri) {
            return unsupported(format!("the property function {predicate}"));
        }
        Ok(())
    }
}
