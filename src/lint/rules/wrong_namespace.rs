//! `https:` for `http:`, or a lost `#`, in a namespace that validators know by its exact text.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::vocab::{SH, split},
    shapes::vocabulary::{VOCABULARIES, Vocabulary, plain},
    support::Map,
};

pub const RULE: Rule = Rule {
    name: "wrong-namespace",
    family: Family::Misspelt,
    level: Level::Error,
    about: "A namespace that is nearly that of SHACL, XSD, RDF or RDFS. For another well-known one, it is a warning.",
    check,
};

const WELL_KNOWN: [&str; 12] = [
    "http://purl.org/dc/elements/1.1/",
    "http://purl.org/dc/terms/",
    "http://www.opengis.net/ont/geosparql#",
    "http://www.w3.org/2002/07/owl#",
    "http://www.w3.org/2004/02/skos/core#",
    "http://www.w3.org/2006/time#",
    "http://www.w3.org/2006/vcard/ns#",
    "http://www.w3.org/ns/adms#",
    "http://www.w3.org/ns/dcat#",
    "http://www.w3.org/ns/org#",
    "http://www.w3.org/ns/prov#",
    "http://xmlns.com/foaf/0.1/",
];

fn check(linter: &Linter) -> Vec<Flaw> {
    let (terms, mut flaws, mut known) = (linter.terms, Vec::new(), Map::default());
    for triple in linter.graph.index.triples() {
        let object = terms.iri(triple.o).or_else(|| Some(terms.literal(triple.o)?.datatype));
        // Links to the specifications are no terms.
        let is_meant = linter.graph.sh_name(triple.p).is_some() || triple.p == terms.vocab().rdf_type;
        for iri in terms.iri(triple.p).into_iter().chain(object.filter(|_| is_meant)) {
            let Some((wrong, right)) = *known.entry(iri).or_insert_with(|| near_miss(linter, iri)) else { continue };
            let flaw = Flaw::new(triple, format!("<{wrong}> is not the namespace of {}", right.name));
            let is_skippable = right.namespace == SH;
            flaws.push(Flaw { is_skippable, ..flaw.meant(Some(format!("<{}>", right.namespace))) });
        }
    }
    let well_known: Map<String, &str> = WELL_KNOWN.into_iter().map(|namespace| (plain(namespace), namespace)).collect();
    for used in &linter.uses {
        let (namespace, _) = split(terms.iri(used.term).unwrap_or_default());
        if let Some(right) = well_known.get(&plain(namespace)).filter(|right| **right != namespace) {
            let flaw = Flaw::new(used.site, format!("<{namespace}> is nearly a well-known namespace"));
            flaws.push(flaw.meant(Some(format!("<{right}>"))).mild(true));
        }
    }
    flaws
}

/// The namespace that an IRI has, and the vocabulary that it seems to be of.
fn near_miss<'i>(linter: &Linter, iri: &'i str) -> Option<(&'i str, &'static Vocabulary)> {
    let prefixes = linter.world.declared_prefixes();
    VOCABULARIES.iter().find_map(|vocabulary| Some((vocabulary.near_miss(iri, prefixes)?, vocabulary)))
}
