//! What loading refuses though it may be well-formed.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Topic,
};

pub const RULE: Rule = Rule {
    name: Topic::Unsupported.rule(),
    family: Family::IllFormed,
    level: Level::Warning,
    about: "A part of the shapes that misshape cannot evaluate, and so does not check.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let help = "the other commands refuse it, unless they are given --on-unsupported skip";
    linter.remarks(Topic::Unsupported).map(|flaw| Flaw { is_skippable: true, ..flaw.help(help) }).collect()
}
