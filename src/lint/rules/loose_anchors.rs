//! In `^a|b|c$`, the `^` belongs to `a` alone, and `b` may be anywhere.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Check,
};

pub const RULE: Rule = Rule {
    name: "loose-anchors",
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "The anchors of a `sh:pattern` bind only some of its alternatives.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (constraint, check) in linter.checks() {
        let Check::Pattern(regex) = check else { continue };
        // To forbid a start or an end, `^\s|\s$` is just right.
        if regex.flags.contains('q') || linter.is_under_negation(linter.shapes[constraint].shape) {
            continue;
        }
        let branches = alternatives(&regex.pattern);
        let [first, .., last] = branches[..] else { continue };
        let starts = |branch: &str| branch.trim_start_matches(['(', '?', ':', ' ']).starts_with('^');
        let ends = |branch: &str| {
            branch.trim_end_matches([')', ' ']).strip_suffix('$').is_some_and(|rest| !rest.ends_with('\\'))
        };
        let is_split = starts(first) && !ends(first) && ends(last) && !starts(last);
        let is_free = |branch: &&str| !branch.is_empty() && !starts(branch) && !ends(branch);
        if is_split || (starts(first) || ends(last)) && branches.iter().any(is_free) {
            let statement = linter.world.name(constraint).statement();
            let flaw =
                Flaw::new(linter.site(constraint), format!("in {statement}, each anchor binds only one alternative"));
            flaws.push(flaw.help("group the alternatives, as in ^(a|b)$"));
        }
    }
    flaws
}

/// The parts between the bars that are in no group or class.
fn alternatives(pattern: &str) -> Vec<&str> {
    let (mut groups, mut classes, mut is_escaped) = (0, 0, false);
    let is_bar = |c: char| {
        let is_plain = !std::mem::take(&mut is_escaped);
        match c {
            '\\' if is_plain => is_escaped = true,
            '[' if is_plain => classes += 1,
            ']' if is_plain && classes > 0 => classes -= 1,
            '(' if is_plain && classes == 0 => groups += 1,
            ')' if is_plain && classes == 0 => groups -= 1,
            _ => {}
        }
        c == '|' && is_plain && groups == 0 && classes == 0
    };
    pattern.split(is_bar).collect()
}
