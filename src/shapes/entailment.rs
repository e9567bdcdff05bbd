//! Entailment regimes. RDFS is one more rule, so that it is replayed, traced and undone as any other is.

use super::{Head, Query, QueryId, Rule, RuleId, Site, Target, parse::Parser};
use crate::{
    rdf::{Id, vocab::RDFS},
    support::hash,
};

const RDFS_REGIME: &str = "http://www.w3.org/ns/entailment/RDFS";

/// The patterns rdfs2, 3, 5, 7, 9 and 11 of RDF Semantics. Each branch follows its hierarchies to the top, so that one
/// step does all, and the rules of the shapes never see half of it.
const RDFS_RULE: &str = "
CONSTRUCT {
    $this ?broader ?object .
    $this a ?class .
    ?object a ?range .
    $this rdfs:subClassOf ?superclass .
    $this rdfs:subPropertyOf ?superproperty .
} WHERE {
    { $this ?property ?object . ?property rdfs:subPropertyOf+ ?broader }
    UNION { $this ?property ?object . ?property rdfs:subPropertyOf*/rdfs:domain/rdfs:subClassOf* ?class }
    UNION { $this ?property ?object . ?property rdfs:subPropertyOf*/rdfs:range/rdfs:subClassOf* ?range }
    UNION { $this a/rdfs:subClassOf+ ?class }
    UNION { $this rdfs:subClassOf/rdfs:subClassOf+ ?superclass }
    UNION { $this rdfs:subPropertyOf/rdfs:subPropertyOf+ ?superproperty }
}";

impl Parser<'_> {
    fn regimes(&self) -> Vec<Id> {
        let graph = self.graph;
        graph.subjects_of("entailment").flat_map(|node| graph.all(node, "entailment")).collect()
    }

    pub(super) fn unknown_regimes(&self) -> Vec<Id> {
        let (graph, mut regimes) = (self.graph, self.regimes());
        regimes
            .retain(|&regime| graph.sh_name(regime) != Some("Rules") && graph.terms.iri(regime) != Some(RDFS_REGIME));
        regimes
    }

    /// Adds the rule, if the options or the shapes ask for it. It and its shape are named after the regime.
    pub(super) fn rdfs(&mut self) {
        let terms = self.graph.terms;
        if !self.settings.rdfs && !self.regimes().iter().any(|&regime| terms.iri(regime) == Some(RDFS_REGIME)) {
            return;
        }
        let node = terms.intern_iri(RDFS_REGIME);
        let shape = self.add_shape(node);
        self.shapes.shapes[shape.index()].targets.push(Target::Subjects);
        let text = format!("PREFIX rdfs: <{RDFS}>{RDFS_RULE}");
        let head = Head::Construct(QueryId(self.shapes.queries.len() as u32));
        self.shapes.queries.push(Query {
            algebra: spargebra::SparqlParser::new().parse_query(&text).expect("the query is well-formed"),
            site: Site::node(node),
            hash: hash::text(RDFS_REGIME),
            arguments: vec!["this".into()],
            optional: Vec::new(),
            constants: Vec::new(),
        });
        self.shapes.rdfs = Some(RuleId(self.shapes.rules.len() as u32));
        self.shapes.rules.push(Rule { shape, node, order: [f64::MIN; 2], conditions: Vec::new(), head });
    }
}
