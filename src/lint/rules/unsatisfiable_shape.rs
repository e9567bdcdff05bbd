//! Shapes that reject everything. The model finder proves each.

use crate::{
    find::{Clashing, Lack},
    lint::{Family, Flaw, Level, Linter, Rule},
};

pub const RULE: Rule = Rule {
    name: Clashing::OF_NODES,
    family: Family::Impossible,
    level: Level::Error,
    about: "No node can conform to a shape, or none that one of its targets selects.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    linter.clashes().iter().filter(|clash| clash.lack != Lack::Value).map(|clash| linter.flaw_of(clash)).collect()
}
