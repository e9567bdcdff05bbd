//! Literals such as `"2030"^^xsd:date`, which compare with nothing and which no well-formed data has.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::xsd,
};

pub const RULE: Rule = Rule {
    name: "ill-typed-literal",
    family: Family::IllFormed,
    level: Level::Error,
    about: "A bound or a listed value is no value of its own datatype.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let names = ["minInclusive", "minExclusive", "maxInclusive", "maxExclusive", "hasValue"];
    let values = names.into_iter().flat_map(|name| linter.triples(name));
    let members = linter.triples("in").flat_map(|list| linter.cells(list.o));
    let mut flaws = Vec::new();
    for triple in values.chain(members) {
        if linter.terms.literal(triple.o).is_some_and(|literal| !xsd::is_well_formed(&literal)) {
            flaws.push(Flaw::new(triple, format!("{} is not a value of its datatype", linter.name(triple.o))));
        }
    }
    flaws
}
