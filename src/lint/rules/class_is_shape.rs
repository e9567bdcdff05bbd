//! `sh:class ex:PersonShape`, which asks for instances of the shape.

use crate::lint::{Family, Flaw, Level, Linter, Rule, uses::Role};

pub const RULE: Rule = Rule {
    name: "class-is-shape",
    family: Family::Misspelt,
    level: Level::Warning,
    about: "`sh:class` or `sh:targetClass` names a shape that is no class.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (graph, mut flaws) = (&linter.graph, Vec::new());
    for used in linter.uses.iter().filter(|used| matches!(used.role, Role::Class | Role::TargetClass)) {
        let (term, is_named_so) = (used.term, linter.terms.text(used.term).ends_with("Shape>"));
        if !linter.is_node_shape(term) || linter.ontology.classes.contains(&term) {
            continue;
        }
        let targets: Vec<_> = graph.all(term, "targetClass").collect();
        if targets.contains(&term) || targets.is_empty() && !is_named_so {
            continue;
        }
        let name = linter.name(term);
        let meant =
            targets.first().map_or(format!("sh:node {name}"), |&class| format!("{}, or sh:node", linter.name(class)));
        flaws.push(Flaw::new(used.site, format!("{name} is a shape, and is used as a class")).meant(Some(meant)));
    }
    flaws
}
