//! The fields of the records, as `oxrdf` terms.

use crate::{
    rdf::{Delta, Quad, Terms, vocab::SH},
    record::{Case, Clue, Edit, Failure, Family, Injection, Key, Kind, Term, no_world},
};
use oxrdf::{BlankNode, GraphName, NamedNode, NamedOrBlankNode};

impl Injection {
    /// A hash of its edits. Injections that make the same edits for different targets share it.
    pub fn id(&self) -> Key {
        self.id
    }

    /// The focus node.
    pub fn focus(&self) -> oxrdf::Term {
        term(&self.focus)
    }

    /// The targeted shape that leads to the constraint.
    pub fn shape(&self) -> oxrdf::Term {
        term(&self.shape)
    }

    /// The shape that has the constraint: `sh:sourceShape`.
    pub fn source(&self) -> oxrdf::Term {
        term(&self.source)
    }

    /// The id of the constraint.
    pub fn constraint(&self) -> Key {
        self.constraint
    }

    /// Its component, such as `sh:MinCountConstraintComponent`.
    pub fn component(&self) -> oxrdf::Term {
        named(&self.component, "ConstraintComponent")
    }

    /// The path, as SPARQL writes it, with whole IRIs in `<…>`.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The severity, such as `sh:Violation`.
    pub fn severity(&self) -> oxrdf::Term {
        named(&self.severity, "")
    }

    /// Its edits of the reference.
    pub fn delta(&self) -> Delta<oxrdf::Quad> {
        quads(&self.delete, &self.add)
    }

    /// The quads of the broken graph or the background that its repair follows from. It has none unless its clue is
    /// [`Clue::Graph`], or it has a family.
    pub fn evidence(&self) -> Vec<oxrdf::Quad> {
        quads(&[], &self.evidence).add
    }

    /// Its family, if it is one of the hard ones.
    pub fn family(&self) -> Option<Family> {
        self.family
    }

    /// The kinds of its operations, each once.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// Where a solver could learn the exact repair. Records of the first release do not say.
    pub fn clue(&self) -> Option<Clue> {
        self.clue
    }

    /// Its odds of being drawn, against the weights of the others.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// With other odds. A draw refuses a weight that is not finite and above 0.
    #[must_use]
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }
}

impl Failure {
    /// The focus node.
    pub fn focus(&self) -> oxrdf::Term {
        term(&self.focus)
    }

    /// The targeted shape that leads to the constraint.
    pub fn shape(&self) -> oxrdf::Term {
        term(&self.shape)
    }

    /// The shape that has the constraint: `sh:sourceShape`.
    pub fn source(&self) -> oxrdf::Term {
        term(&self.source)
    }

    /// The id of the constraint.
    pub fn constraint(&self) -> Key {
        self.constraint
    }

    /// Its component, such as `sh:MinCountConstraintComponent`.
    pub fn component(&self) -> oxrdf::Term {
        named(&self.component, "ConstraintComponent")
    }

    /// The path, as SPARQL writes it, with whole IRIs in `<…>`.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The severity, such as `sh:Violation`.
    pub fn severity(&self) -> oxrdf::Term {
        named(&self.severity, "")
    }

    /// The value at fault, if the constraint names one.
    pub fn value(&self) -> Option<oxrdf::Term> {
        self.value.as_ref().map(term)
    }

    /// The message of the shapes, or else one that says what was expected.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// In a case: the positions of the injections whose own failure it is. A side effect has none.
    pub fn injections(&self) -> &[usize] {
        &self.injections
    }
}

impl Case {
    /// Its name, such as `k03/case-000`, which is its folder in a suite.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How many injections were asked for. It holds fewer if they ran out.
    pub fn k(&self) -> u32 {
        self.k
    }

    /// The errors in it.
    pub fn injections(&self) -> &[Injection] {
        &self.injections
    }

    /// The failures of the broken graph, beyond the baseline.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// What turns the reference into the broken graph.
    pub fn delta(&self) -> Delta<oxrdf::Quad> {
        quads(&self.delta.delete, &self.delta.add)
    }

    /// What turns the broken graph back.
    pub fn repair(&self) -> Delta<oxrdf::Quad> {
        quads(&self.repair.delete, &self.repair.add)
    }

    /// Where a solver could learn the exact repair. Records of the first release do not say.
    pub fn clue(&self) -> Option<Clue> {
        self.clue
    }
}

fn term(term: &Term) -> oxrdf::Term {
    let terms = no_world();
    terms.to_term(term.id(&terms))
}

/// Records give SHACL's own components and severities by a short name, and any other in full.
fn named(name: &str, suffix: &str) -> oxrdf::Term {
    name.parse().map_or_else(|_| NamedNode::new_unchecked([SH, name, suffix].concat()).into(), |full| term(&full))
}

fn quads(delete: &[Edit], add: &[Edit]) -> Delta<oxrdf::Quad> {
    let terms = no_world();
    let side = |edits: &[Edit]| edits.iter().map(|edit| quad(&terms, edit.quad(&terms))).collect();
    Delta { delete: side(delete), add: side(add) }
}

pub(super) fn quad(terms: &Terms, quad: Quad) -> oxrdf::Quad {
    let iri = |id| terms.iri(id).map(NamedNode::new_unchecked);
    let node =
        |id| iri(id).map_or_else(|| BlankNode::new_unchecked(&terms.text(id)[2..]).into(), NamedOrBlankNode::from);
    let predicate = NamedNode::new_unchecked(terms.iri(quad.triple.p).unwrap_or_default());
    let graph = quad.graph.some().map_or(GraphName::DefaultGraph, |graph| node(graph).into());
    oxrdf::Quad::new(node(quad.triple.s), predicate, terms.to_term(quad.triple.o), graph)
}
