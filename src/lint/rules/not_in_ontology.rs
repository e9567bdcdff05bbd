//! Misspelt, renamed and removed terms. A namespace is judged only if the graphs seem to have all of it.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::{
        Id,
        vocab::{OWL, split},
    },
    shapes::vocabulary::VOCABULARIES,
    support::{Map, Set, text::nearest},
};
use std::collections::BTreeSet;

pub const RULE: Rule = Rule {
    name: "not-in-ontology",
    family: Family::Ontology,
    level: Level::Warning,
    about: "A class or property that the ontology of its own namespace does not have.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let ontology = &linter.ontology;
    let mut flaws = of_kind(linter, "class", &ontology.classes);
    flaws.extend(of_kind(linter, "property", &ontology.properties));
    flaws
}

/// The classes, or else the properties, of one namespace.
#[derive(Default)]
struct Namespace<'a> {
    declared: Vec<&'a str>,
    /// Whether `--ontology` gave any of those.
    is_given: bool,
    used: Set<Id>,
    is_whole: bool,
}

fn of_kind(linter: &Linter, kind: &str, declared: &BTreeSet<Id>) -> Vec<Flaw> {
    let (terms, ontology) = (linter.terms, &linter.ontology);
    let parts = |term: Id| terms.iri(term).map(split);
    let mut namespaces = Map::<&str, Namespace>::default();
    for (term, (namespace, local)) in declared.iter().filter_map(|&term| Some((term, parts(term)?))) {
        let own = namespaces.entry(namespace).or_default();
        own.declared.push(local);
        own.is_given |= !linter.world.ontology.properties(term).is_empty();
    }
    namespaces.retain(|&namespace, _| namespace != OWL && VOCABULARIES.iter().all(|own| own.namespace != namespace));
    let uses =
        linter.uses.iter().filter(|used| if kind == "class" { used.role.is_class() } else { used.role.is_property() });
    for used in uses.clone() {
        if let Some(own) = parts(used.term).and_then(|(namespace, _)| namespaces.get_mut(namespace)) {
            own.used.insert(used.term);
        }
    }
    let headers = ontology.instances([ontology.owl("Ontology")]);
    let owned: Set<&str> = headers.iter().filter_map(|&header| terms.iri(header)).map(bare).collect();
    // Shapes files often declare a few terms of a namespace, and use many more.
    for (namespace, own) in &mut namespaces {
        let missing = own.used.iter().filter(|&&term| !ontology.is_described(term)).count();
        let has_nearly_all = missing * 10 <= own.used.len() && own.declared.len() >= FEW;
        own.is_whole = has_nearly_all || own.is_given && owned.contains(bare(namespace));
    }
    let (mut flaws, mut likely) = (Vec::new(), Map::default());
    for used in uses.filter(|used| !ontology.is_described(used.term)) {
        let Some((namespace, local)) = parts(used.term) else { continue };
        let Some(own) = namespaces.get(namespace) else { continue };
        let near = *likely.entry(used.term).or_insert_with(|| nearest(local, own.declared.iter().copied()));
        if own.is_whole || near.is_some() && own.is_given {
            let meant = near.map(|near| linter.name(terms.named(namespace, near)));
            let message = format!("the ontology of <{namespace}> has no {kind} {}", linter.name(used.term));
            flaws.push(Flaw::new(used.site, message).meant(meant));
        }
    }
    flaws
}

/// So few terms are no ontology.
const FEW: usize = 10;

/// An ontology goes by its namespace, with or without the last mark.
fn bare(iri: &str) -> &str {
    iri.trim_end_matches(['#', '/'])
}
