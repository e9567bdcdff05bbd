//! Whichever side has the slip, the values of that property are never checked.

use crate::lint::{Family, Flaw, Level, Linter, Rule, spelling::Spellings, uses::Role};

pub const RULE: Rule = Rule {
    name: "path-near-miss",
    family: Family::Data,
    level: Level::Warning,
    about: "The data has a property that no shape knows, and that is one slip from a path.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let strangers = Spellings::strange(linter, linter.world.model.store.own.predicates().iter().copied());
    let mut flaws = Vec::new();
    for used in linter.uses.iter().filter(|used| used.role == Role::Path) {
        if let Some(near) = strangers.near(used.term) {
            let [path, near] = [used.term, near].map(|term| linter.name(term));
            let flaw =
                Flaw::new(used.site, format!("the data has {near}, which no shape checks, and this path is {path}"));
            flaws.push(flaw.help("mend the one that is misspelt"));
        }
    }
    flaws
}
