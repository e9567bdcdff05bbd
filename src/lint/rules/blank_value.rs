//! `sh:hasValue ( a b )` asks for the list's own blank node, which no data can name.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::Triple,
};

pub const RULE: Rule = Rule {
    name: "blank-value",
    family: Family::Impossible,
    level: Level::Error,
    about: "`sh:hasValue` or a member of `sh:in` is a list, which equals no value. For another blank node, it is a warning.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (graph, mut flaws) = (&linter.graph, Vec::new());
    // A path may lead to a blank node that something else links to.
    let is_private = |triple: &Triple| linter.terms.is_blank(triple.o) && graph.index.referrers(triple.o).len() == 1;
    let values =
        linter.triples("hasValue").map(|triple| (triple, "sh:hasValue", "for one of several values, use sh:in"));
    let members = linter.triples("in").flat_map(|list| linter.cells(list.o));
    let members = members.map(|triple| (triple, "a member of sh:in", "write the values in one flat list"));
    for (triple, what, help) in values.chain(members).filter(|(triple, ..)| is_private(triple)) {
        flaws.push(match graph.is_list(triple.o) {
            true => Flaw::new(triple, format!("{what} is a list, and no value of the data equals it")).help(help),
            false => {
                Flaw::new(triple, format!("{what} is a blank node, and no value of the data equals it")).mild(true)
            }
        });
    }
    flaws
}
