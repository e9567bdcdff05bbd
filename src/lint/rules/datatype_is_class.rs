//! `sh:datatype` compares the datatype's IRI alone, and knows no hierarchy.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule, uses::Role},
    rdf::{Id, vocab::XSD},
    support::Set,
};

pub const RULE: Rule = Rule {
    name: "datatype-is-class",
    family: Family::Misspelt,
    level: Level::Error,
    about: "`sh:datatype` names a class, or a type such as `rdfs:Literal` that no literal has.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let ontology = &linter.ontology;
    let of_literals = ["anyType", "anySimpleType", "anyAtomicType"].map(|name| linter.terms.named(XSD, name));
    let of_nodes = [ontology.rdfs("Resource"), ontology.rdfs("Class"), ontology.owl("Thing"), linter.graph.sh("IRI")];
    let targeted: Set<Id> = linter.triples("targetClass").map(|triple| triple.o).collect();
    let mut flaws = Vec::new();
    for used in linter.uses.iter().filter(|used| used.role == Role::Datatype) {
        let (term, name) = (used.term, linter.name(used.term));
        let flaw = |what: &str| {
            Flaw::new(used.site, format!("{name} is {what}, so no ordinary literal has it as its datatype"))
        };
        if term == ontology.rdfs("Literal") || term == linter.graph.sh("Literal") || of_literals.contains(&term) {
            flaws.push(flaw("the class of all literals").meant(Some("sh:nodeKind sh:Literal".into())));
        } else if of_nodes.contains(&term) {
            flaws.push(flaw("no datatype").meant(Some("sh:nodeKind sh:IRI".into())));
        } else if !ontology.is_datatype(term) && (ontology.is_class(term) || targeted.contains(&term)) {
            // A datatype of one's own is sometimes declared a class.
            flaws.push(flaw("a class").meant(Some(format!("sh:class {name}"))).mild(true));
        }
    }
    flaws
}
