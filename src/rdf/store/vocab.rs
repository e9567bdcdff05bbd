//! Namespaces, and the few terms that the engine needs by id.

use crate::rdf::{Id, Terms};

pub const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
pub const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
pub const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
pub const OWL: &str = "http://www.w3.org/2002/07/owl#";
pub const SH: &str = "http://www.w3.org/ns/shacl#";
/// The two namespaces of the W3C test suite's manifests.
pub const MF: &str = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";
pub const SHT: &str = "http://www.w3.org/ns/shacl-test#";

pub const XSD_STRING: &str = "http://www.w3.org/2001/XMLSchema#string";
pub const LANG_STRING: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";

/// Terms that every dictionary holds.
#[derive(Clone, Copy, Default)]
pub struct Vocab {
    pub rdf_type: Id,
    pub first: Id,
    pub rest: Id,
    pub nil: Id,
    pub sub_class_of: Id,
    pub true_: Id,
    pub false_: Id,
}

impl Vocab {
    pub(in crate::rdf) fn new(mut intern: impl FnMut(&str) -> Id) -> Self {
        Self {
            rdf_type: intern(&format!("<{RDF}type>")),
            first: intern(&format!("<{RDF}first>")),
            rest: intern(&format!("<{RDF}rest>")),
            nil: intern(&format!("<{RDF}nil>")),
            sub_class_of: intern(&format!("<{RDFS}subClassOf>")),
            true_: intern(&format!("\"true\"^^<{XSD}boolean>")),
            false_: intern(&format!("\"false\"^^<{XSD}boolean>")),
        }
    }
}

impl Terms<'_> {
    /// The IRI that a name has in a namespace.
    pub fn named(&self, namespace: &str, name: &str) -> Id {
        self.intern_iri(&[namespace, name].concat())
    }

    pub fn sh(&self, name: &str) -> Id {
        self.named(SH, name)
    }

    /// The name of a term of SHACL's own.
    pub fn sh_name(&self, term: Id) -> Option<&str> {
        self.iri(term)?.strip_prefix(SH)
    }
}

/// An IRI's namespace and its local name. A final `/` or `#` belongs to the name.
pub fn split(iri: &str) -> (&str, &str) {
    let stem = iri.trim_end_matches(['/', '#']);
    iri.split_at(stem.rfind(['/', '#', ':']).map_or(0, |end| end + 1))
}
