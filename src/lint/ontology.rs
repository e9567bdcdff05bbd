//! What the shapes graph and the ontology together say of classes, properties and datatypes.

use crate::{
    rdf::{
        Id, Index, Terms,
        vocab::{OWL, RDF, RDFS, XSD},
    },
    support::closure,
};
use std::collections::BTreeSet;

const RDF_DATATYPES: [&str; 6] = ["langString", "dirLangString", "HTML", "XMLLiteral", "JSON", "PlainLiteral"];

const OWL_PROPERTIES: [&str; 9] = [
    "ObjectProperty",
    "DatatypeProperty",
    "AnnotationProperty",
    "FunctionalProperty",
    "InverseFunctionalProperty",
    "SymmetricProperty",
    "TransitiveProperty",
    "OntologyProperty",
    "DeprecatedProperty",
];

pub(super) struct Ontology<'a> {
    terms: &'a Terms<'a>,
    graphs: [&'a Index; 2],
    pub classes: BTreeSet<Id>,
    pub properties: BTreeSet<Id>,
    datatypes: BTreeSet<Id>,
}

impl<'a> Ontology<'a> {
    pub fn new(terms: &'a Terms<'a>, shapes: &'a Index, ontology: &'a Index) -> Self {
        let [classes, properties, datatypes] = Default::default();
        let mut own = Self { terms, graphs: [shapes, ontology], classes, properties, datatypes };
        own.classes = own.instances([own.rdfs("Class"), own.owl("Class"), terms.sh("ShapeClass")]);
        own.properties =
            own.instances(OWL_PROPERTIES.map(|name| own.owl(name)).into_iter().chain([terms.named(RDF, "Property")]));
        own.datatypes = own.instances([own.rdfs("Datatype")]);
        own
    }

    pub fn owl(&self, name: &str) -> Id {
        self.terms.named(OWL, name)
    }

    pub fn rdfs(&self, name: &str) -> Id {
        self.terms.named(RDFS, name)
    }

    pub fn objects(&self, subject: Id, predicate: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.graphs.into_iter().flat_map(move |graph| graph.objects(subject, predicate))
    }

    pub fn subjects(&self, predicate: Id, object: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.graphs.into_iter().flat_map(move |graph| graph.subjects(predicate, object))
    }

    pub fn instances(&self, classes: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        let classes = classes.into_iter().flat_map(|class| self.subclasses(class));
        classes.flat_map(|class| self.subjects(self.terms.vocab().rdf_type, class)).collect()
    }

    /// With the class itself.
    pub fn superclasses(&self, class: Id) -> BTreeSet<Id> {
        closure([class], |class| self.objects(class, self.terms.vocab().sub_class_of))
    }

    /// With the class itself.
    pub fn subclasses(&self, class: Id) -> BTreeSet<Id> {
        closure([class], |class| self.subjects(self.terms.vocab().sub_class_of, class))
    }

    pub fn is_a(&self, term: Id, class: Id) -> bool {
        self.objects(term, self.terms.vocab().rdf_type).any(|own| own == class)
    }

    pub fn is_described(&self, term: Id) -> bool {
        self.graphs.iter().any(|graph| !graph.properties(term).is_empty())
    }

    pub fn is_property(&self, term: Id) -> bool {
        self.properties.contains(&term)
    }

    /// Whether it is one of XSD's or RDF's.
    pub fn is_standard_datatype(&self, term: Id) -> bool {
        self.terms.iri(term).is_some_and(|iri| {
            iri.starts_with(XSD) || iri.strip_prefix(RDF).is_some_and(|name| RDF_DATATYPES.contains(&name))
        })
    }

    pub fn is_datatype(&self, term: Id) -> bool {
        self.is_standard_datatype(term) || self.datatypes.contains(&term)
    }

    /// Whether it is declared a class, and its instances are no literals.
    pub fn is_class(&self, term: Id) -> bool {
        let is_of_literals = |class| class == self.rdfs("Literal") || self.is_datatype(class);
        self.classes.contains(&term) && !self.superclasses(term).into_iter().any(is_of_literals)
    }

    /// Two classes, at or above these, that are declared disjoint.
    pub fn disjoint(&self, a: Id, b: Id) -> Option<(Id, Id)> {
        let (above_b, with) = (self.superclasses(b), self.owl("disjointWith"));
        self.superclasses(a).into_iter().find_map(|own| {
            let mut others = self.objects(own, with).chain(self.subjects(with, own)).chain(self.listed_with(own));
            others.find(|other| *other != own && above_b.contains(other)).map(|other| (own, other))
        })
    }

    /// The members of each `owl:AllDisjointClasses` and disjoint union that has a class.
    fn listed_with(&self, class: Id) -> Vec<Id> {
        let (vocab, mut members) = (self.terms.vocab(), Vec::new());
        let is_disjoint = |&list: &Id| {
            self.subjects(self.owl("disjointUnionOf"), list).next().is_some()
                || self
                    .subjects(self.owl("members"), list)
                    .any(|axiom| self.is_a(axiom, self.owl("AllDisjointClasses")))
        };
        let cells = self.subjects(vocab.first, class).filter(|_| self.has_disjoint_lists());
        for list in closure(cells, |cell| self.subjects(vocab.rest, cell)).into_iter().filter(is_disjoint) {
            let cells = closure([list], |cell| self.objects(cell, vocab.rest));
            members.extend(cells.into_iter().flat_map(|cell| self.objects(cell, vocab.first)));
        }
        members
    }

    fn has_disjoint_lists(&self) -> bool {
        let predicates = ["members", "disjointUnionOf"].map(|name| self.owl(name));
        self.graphs.iter().any(|graph| predicates.iter().any(|&predicate| graph.has_predicate(predicate)))
    }
}
