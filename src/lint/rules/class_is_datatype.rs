//! A literal is no instance of its datatype, as SHACL sees it: that would take an `rdf:type` triple.

use crate::lint::{Family, Flaw, Level, Linter, Rule, uses::Role};

pub const RULE: Rule = Rule {
    name: "class-is-datatype",
    family: Family::Misspelt,
    level: Level::Error,
    about: "`sh:class` or `sh:targetClass` names a datatype or a node kind.",
    check,
};

const NODE_KINDS: [&str; 6] = ["IRI", "BlankNode", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral"];

fn check(linter: &Linter) -> Vec<Flaw> {
    let (ontology, mut flaws) = (&linter.ontology, Vec::new());
    let any_literal = ontology.rdfs("Literal");
    for used in linter.uses.iter().filter(|used| matches!(used.role, Role::Class | Role::TargetClass)) {
        if linter.graph.sh_name(used.term).is_some_and(|name| NODE_KINDS.contains(&name)) {
            let name = linter.name(used.term);
            let flaw = Flaw::new(used.site, format!("{name} is a node kind, and is used as a class"));
            flaws.push(flaw.meant((used.role == Role::Class).then(|| format!("sh:nodeKind {name}"))));
            continue;
        }
        if used.term != any_literal && !ontology.is_datatype(used.term) {
            continue;
        }
        let name = linter.name(used.term);
        let flaw = Flaw::new(used.site, format!("{name} is used as a class, and no literal is an instance of one"));
        let meant =
            if used.term == any_literal { "sh:nodeKind sh:Literal".into() } else { format!("sh:datatype {name}") };
        // Some ontologies declare a datatype, and give it named instances too.
        let is_own = used.term != any_literal && !ontology.is_standard_datatype(used.term);
        if !(is_own && ontology.classes.contains(&used.term)) {
            flaws.push(flaw.meant((used.role == Role::Class).then_some(meant)).mild(is_own));
        }
    }
    flaws
}
