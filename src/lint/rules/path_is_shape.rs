//! `sh:path ex:AddressShape`, where `sh:node` was meant.

use crate::lint::{Family, Flaw, Level, Linter, Rule, uses::Role};

pub const RULE: Rule = Rule {
    name: "path-is-shape",
    family: Family::Misspelt,
    level: Level::Error,
    about: "A path names a node shape.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for used in linter.uses.iter().filter(|used| used.role == Role::Path && linter.is_node_shape(used.term)) {
        // A shape for the subjects or the values of a property may go by that property's name.
        let mut targeted =
            ["targetSubjectsOf", "targetObjectsOf"].into_iter().flat_map(|name| linter.graph.all(used.term, name));
        if targeted.any(|predicate| predicate == used.term) {
            continue;
        }
        let name = linter.name(used.term);
        // Generators give a class and a property one name where their source does.
        let is_class = linter.graph.all(used.term, "targetClass").any(|class| class == used.term);
        let flaw = Flaw::new(used.site, format!("{name} is a node shape, and is used as a property")).mild(is_class);
        flaws.push(flaw.help(match used.site.predicate.and_then(|predicate| linter.graph.sh_name(predicate)) {
            Some("path") => format!("give the property as the path, and write sh:node {name}"),
            Some("disjoint") => {
                format!("sh:disjoint compares properties; for classes, write sh:not [ sh:class {name} ]")
            }
            _ => "this parameter compares the values of two properties".to_owned(),
        }));
    }
    flaws
}
