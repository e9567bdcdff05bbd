//! Constraints that can be deleted with no change to any verdict. The model finder proves each.

use crate::{
    find::{Standing, Standings},
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::{Bound, Check},
};

pub const RULE: Rule = Rule {
    name: "redundant-constraint",
    family: Family::Style,
    level: Level::Warning,
    about: "A constraint can never fail, or fails only where others do.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    linter.with_prover(|prover| {
        let (standings, mut flaws) = (Standings::new(prover), Vec::new());
        for (constraint, check) in linter.checks() {
            let shape = linter.shapes[constraint].shape;
            // A minimum of 0, and a shape that nothing reaches, have rules of their own.
            if matches!(check, Check::Property(_) | Check::Count(Bound::Min(0))) || !standings.can_report(shape) {
                continue;
            }
            let (site, statement) = (linter.site(constraint), linter.world.name(constraint).statement());
            flaws.push(match standings.of(constraint) {
                Standing::Open => continue,
                Standing::Dead(why) => Flaw::new(site, format!("{statement} can never fail")).help(why),
                Standing::Redundant(others) => {
                    Flaw::new(site, format!("{statement} is implied by {}", linter.world.names_beside(&others, shape)))
                }
            });
        }
        flaws
    })
}
