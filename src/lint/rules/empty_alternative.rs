//! `sh:or ( [ sh:path ex:a ] [ sh:path ex:b ] )`, where each branch lacks its `sh:minCount`.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::{Bound, Check, ShapeId},
};

pub const RULE: Rule = Rule {
    name: "empty-alternative",
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "An alternative of `sh:or` has no constraint, so the others check nothing.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (constraint, check) in linter.checks() {
        let Check::Or(members) = check else { continue };
        if members.iter().any(|&member| linter.shapes.below([member]).into_iter().all(|own| is_empty(linter, own))) {
            let flaw = Flaw::new(
                linter.site(constraint),
                "an alternative of this sh:or has no constraint, so every node passes",
            );
            flaws.push(flaw.help("a path alone asks for nothing; to ask for a value, add sh:minCount 1"));
        }
    }
    flaws
}

/// Whether it asks nothing but what the shapes inside it ask. An undefined shape is left to its own rule, and one that
/// is turned off is meant.
fn is_empty(linter: &Linter, shape: ShapeId) -> bool {
    let (shapes, own) = (linter.shapes, &linter.shapes[shape]);
    let is_idle = |check: &Check| check.is_conjunction() || matches!(check, Check::Count(Bound::Min(0)));
    !own.is_partial
        && !linter.graph.is_undefined_shape(own.node)
        && !linter.graph.has(own.node, "deactivated")
        && own.constraints.iter().all(|&constraint| is_idle(&shapes[constraint].check))
}
