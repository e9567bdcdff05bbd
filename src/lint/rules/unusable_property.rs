//! Properties that pass only by being absent. The model finder proves each.

use super::closed_forbids_inherited;
use crate::{
    find::{Clashing, Lack},
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Site,
    support::Set,
};

pub const RULE: Rule = Rule {
    name: Clashing::OF_VALUES,
    family: Family::Impossible,
    level: Level::Error,
    about: "A property is optional, and no value can satisfy its constraints.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let closed: Set<Site> = (closed_forbids_inherited::RULE.check)(linter).iter().map(|flaw| flaw.site).collect();
    let is_new = |clash: &&Clashing| !clash.constraints.iter().any(|&own| closed.contains(&linter.site(own)));
    let of_values = linter.clashes().iter().filter(|clash| clash.lack == Lack::Value);
    of_values.filter(is_new).map(|clash| linter.flaw_of(clash)).collect()
}
