//! Telling the nodes that data is about from the shapes, classes, properties and ontologies.

use super::version::Version;
use crate::{
    query::Automaton,
    rdf::{
        Id, Terms,
        vocab::{OWL, RDF, RDFS, SH},
    },
    support::Set,
};

pub struct Individuals<'a> {
    pub terms: &'a Terms<'a>,
    vocabulary: Set<Id>,
}

impl<'a> Individuals<'a> {
    pub fn new(versions: [&Version<'a>; 2]) -> Self {
        let (terms, mut vocabulary) = (versions[0].terms, Set::default());
        let is_meta = |class: Id| is_built_in(terms, class) && !terms.text(class).ends_with("#NamedIndividual>");
        for version in versions {
            let background = &version.schema.background;
            vocabulary.extend(version.named.keys());
            vocabulary
                .extend(version.schema.program.automata.iter().flat_map(Automaton::steps).map(|it| it.1.predicate));
            for &predicate in background.predicates().iter().filter(|&&own| is_shacl(terms, own)) {
                vocabulary.extend(background.pairs(predicate).iter().map(|&(subject, _)| subject));
            }
            let typings = background.pairs(terms.vocab().rdf_type).iter();
            vocabulary.extend(typings.filter(|&&(_, class)| is_meta(class)).map(|&(subject, _)| subject));
        }
        Self { terms, vocabulary }
    }

    /// Whether either version declares or uses a node as a shape, a class, a property or an ontology.
    pub fn is_vocabulary(&self, node: Id) -> bool {
        self.vocabulary.contains(&node)
    }

    /// A blank node of the background is none, since no data can name it.
    pub fn contains(&self, node: Id) -> bool {
        !self.terms.is_blank(node) && !self.is_vocabulary(node) && !is_built_in(self.terms, node)
    }
}

pub fn is_shacl(terms: &Terms, term: Id) -> bool {
    terms.sh_name(term).is_some()
}

pub fn is_built_in(terms: &Terms, term: Id) -> bool {
    terms.iri(term).is_some_and(|iri| [RDF, RDFS, OWL, SH].iter().any(|namespace| iri.starts_with(namespace)))
}
