//! `sh:path ex:Author` for `ex:author`, and the reverse.

use crate::lint::{Family, Flaw, Level, Linter, Rule, uses::Role};

pub const RULE: Rule = Rule {
    name: "wrong-kind-of-term",
    family: Family::Ontology,
    level: Level::Warning,
    about: "A class is used as a property, or a property as a class.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (ontology, mut flaws) = (&linter.ontology, Vec::new());
    for used in &linter.uses {
        let has_superclass = ontology.objects(used.term, linter.terms.vocab().sub_class_of).next().is_some();
        let (is, taken_for) =
            match (ontology.classes.contains(&used.term) || has_superclass, ontology.is_property(used.term)) {
                // That has a rule of its own.
                _ if used.role == Role::Path && linter.is_node_shape(used.term) => continue,
                (true, false) if used.role.is_property() => ("class", "property"),
                (false, true) if used.role.is_class() => ("property", "class"),
                _ => continue,
            };
        flaws.push(Flaw::new(used.site, format!("{} is a {is}, and is used as a {taken_for}", linter.name(used.term))));
    }
    flaws
}
