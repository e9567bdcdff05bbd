//! Turtle and SPARQL read `\b` as a backspace, before the pattern is read.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::{Check, walk::Part},
};
use regex::Regex;
use spargebra::algebra::{Expression, Function};
use std::sync::LazyLock;

pub const RULE: Rule = Rule {
    name: "backspace-in-pattern",
    family: Family::Misspelt,
    level: Level::Warning,
    about: "A pattern has a backspace, which is what `\\b` means in a string of Turtle or SPARQL.",
    check,
};

/// Escapes and classes. A backspace in a class is one of the control characters that it is about.
static MEANT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\\.|\[(?:\\.|[^\]])*\]").expect("a fixed pattern"));

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut patterns = Vec::new();
    for (constraint, check) in linter.checks() {
        if let Check::Pattern(regex) = check {
            patterns.push((linter.site(constraint), regex.pattern.as_str()));
        }
    }
    for query in &linter.shapes.queries {
        for part in Part::of(&query.algebra).all() {
            if let Part::Expression(Expression::FunctionCall(Function::Regex | Function::Replace, arguments)) = part
                && let Some(Expression::Literal(pattern)) = arguments.get(1)
            {
                patterns.push((query.site, pattern.value()));
            }
        }
    }
    patterns.retain(|(_, pattern)| MEANT.replace_all(pattern, "").contains('\u{8}'));
    let help = r"XPath has no word boundary; write (^|\W) before a word, and (\W|$) after it";
    let flaw = |(site, _)| Flaw::new(site, r"\b in a string is a backspace, so this pattern asks for one").help(help);
    patterns.into_iter().map(flaw).collect()
}
