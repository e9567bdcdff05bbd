//! SHACL ignores a component that lacks a mandatory parameter.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Topic,
};

pub const RULE: Rule = Rule {
    name: Topic::Incomplete.rule(),
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "A parameter lacks the one that it works with, such as a qualified shape with no count.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws: Vec<Flaw> = linter.remarks(Topic::Incomplete).collect();
    for (name, needed) in [("flags", "pattern"), ("ignoredProperties", "closed")] {
        for triple in linter.triples(name).filter(|triple| !linter.graph.has(triple.s, needed)) {
            flaws.push(Flaw::new(triple, format!("sh:{name} does nothing without sh:{needed}")));
        }
    }
    flaws
}
