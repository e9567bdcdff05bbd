//! SHACL gives a query only the prefixes of `sh:prefixes`. Some validators add those of the file.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Topic,
};

pub const RULE: Rule = Rule {
    name: Topic::UndeclaredPrefix.rule(),
    family: Family::Portability,
    level: Level::Warning,
    about: "A query relies on the file's `@prefix`, which is no part of the graph.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let help = "other validators may refuse the query; add a PREFIX line to it";
    linter.remarks(Topic::UndeclaredPrefix).map(|flaw| flaw.help(help)).collect()
}
