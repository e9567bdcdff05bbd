//! Terms such as `sh:mincount` and `xsd:datetime`.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::{
        Id,
        vocab::{SH, split},
    },
    shapes::{
        Site,
        vocabulary::{SHACL, VOCABULARIES},
    },
    support::Map,
};

pub const RULE: Rule = Rule {
    name: "unknown-term",
    family: Family::Misspelt,
    level: Level::Error,
    about: "A term that SHACL, XSD, RDF or RDFS lacks. It is a warning where it is only a note.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (terms, mut flaws) = (linter.terms, Vec::new());
    let node_kind = linter.graph.sh("nodeKind");
    let mut known = Map::<&str, Option<Unknown>>::default();
    let mut report = |iri, site: Site, is_note: bool| {
        if let Some(Unknown { message, meant }) = known.entry(iri).or_insert_with(|| unknown(iri)) {
            let is_skippable = site.predicate == Some(node_kind);
            flaws.push(Flaw { is_skippable, ..Flaw::new(site, &*message).meant(meant.clone()).mild(is_note) });
        }
    };
    let is_parameter = |predicate: Id| linter.graph.sh_name(predicate).is_some() || predicate == terms.vocab().first;
    for triple in linter.graph.index.triples() {
        if let Some(iri) = terms.iri(triple.p) {
            // A term with no likely meaning and some text is somebody's own annotation.
            let is_note = match iri.strip_prefix(SH) {
                Some(name) => {
                    terms.literal(triple.o).is_some_and(|text| text.is_text())
                        && !SHACL.has(name)
                        && SHACL.meant(name).is_none_or(|meant| is_annotation(&meant))
                }
                None => !split(iri).1.eq_ignore_ascii_case("subClassOf") && !split(iri).1.eq_ignore_ascii_case("type"),
            };
            report(iri, triple.into(), is_note);
        }
        if let Some(iri) = terms.iri(triple.o).or_else(|| Some(terms.literal(triple.o)?.datatype)) {
            let is_shape_type =
                triple.p == terms.vocab().rdf_type && (iri.starts_with(SH) || linter.graph.has_shacl(triple.s));
            report(iri, triple.into(), !is_parameter(triple.p) && !is_shape_type);
        }
    }
    for used in linter.uses.iter().filter(|used| used.role.is_queried()) {
        report(terms.iri(used.term).unwrap_or_default(), used.site, false);
    }
    flaws
}

fn is_annotation(term: &str) -> bool {
    ["sh:name", "sh:description", "sh:message", "sh:example"].contains(&term) || term.starts_with("rdf")
}

struct Unknown {
    message: String,
    meant: Option<String>,
}

fn unknown(iri: &str) -> Option<Unknown> {
    let (vocabulary, name) = VOCABULARIES.iter().find_map(|own| Some((own, iri.strip_prefix(own.namespace)?)))?;
    (!name.is_empty() && !name.starts_with(['#', '/']) && !vocabulary.has(name)).then(|| Unknown {
        message: format!("{}:{name} is not a term of {}", vocabulary.prefix, vocabulary.name),
        meant: vocabulary.meant(name),
    })
}
