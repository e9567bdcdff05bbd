//! Harmless, and often written to show that a property is optional.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::{Bound, Check},
};

pub const RULE: Rule = Rule {
    name: "zero-minimum",
    family: Family::Style,
    level: Level::Warning,
    about: "`sh:minCount 0`, or another minimum that every node meets.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let is_zero = |check: &Check| check.count() == Some(Bound::Min(0));
    let flaw = |constraint| {
        let message = format!("{} holds of every node", linter.world.name(constraint).statement());
        Flaw::new(linter.site(constraint), message).help("remove it")
    };
    linter.checks().filter(|(_, check)| is_zero(check)).map(|(constraint, _)| flaw(constraint)).collect()
}
