//! Shapes that validation never comes to.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::Id,
    shapes::Site,
};

pub const RULE: Rule = Rule {
    name: "unreached-shape",
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "A shape has constraints, and no target, and nothing refers to it.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let graph = &linter.graph;
    let is_link = |predicate: Id| {
        let is_note =
            ["seeAlso", "isDefinedBy", "subClassOf", "range", "domain"].map(|name| linter.ontology.rdfs(name));
        !is_note.contains(&predicate) && !matches!(graph.sh_name(predicate), Some("class" | "path"))
    };
    let mut flaws = Vec::new();
    for shape in linter.shapes.shapes.iter().filter(|shape| !shape.constraints.is_empty() && shape.targets.is_empty()) {
        let has_target = graph
            .index
            .properties(shape.node)
            .iter()
            .any(|&(predicate, _)| graph.sh_name(predicate).is_some_and(|name| name.starts_with("target")));
        let is_held =
            graph.index.referrers(shape.node).iter().any(|&(predicate, user)| user != shape.node && is_link(predicate));
        // A class that is no shape has a rule of its own.
        if has_target || is_held || linter.ontology.classes.contains(&shape.node) {
            continue;
        }
        let kind = if shape.path.is_some() { "property shape" } else { "node shape" };
        let flaw = Flaw::new(
            Site::node(shape.node),
            format!("this {kind} has no target and nothing refers to it, so it checks nothing"),
        );
        flaws.push(flaw.help("give it a target, or refer to it; if other files do, pass those too"));
    }
    flaws
}
