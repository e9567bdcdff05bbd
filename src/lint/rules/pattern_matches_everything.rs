//! A pattern need only be found somewhere in the text, so one that can match nothing at all often matches all.

use crate::{
    find::terms::matches_everything,
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Check,
};

pub const RULE: Rule = Rule {
    name: "pattern-matches-everything",
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "A `sh:pattern` matches every string.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (constraint, check) in linter.checks() {
        if matches!(check, Check::Pattern(regex) if matches_everything(&regex.compiled)) {
            let message = format!("{} matches every string", linter.world.name(constraint).statement());
            let help = "a match may be anywhere, and empty; anchor it as ^(…)$, and look for an empty alternative";
            flaws.push(Flaw::new(linter.site(constraint), message).help(help));
        }
    }
    flaws
}
