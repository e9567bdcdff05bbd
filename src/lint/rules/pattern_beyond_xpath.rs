//! SHACL's patterns are XPath's. Validators that use the engine of their own language accept more, and the others stop.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Check,
};
use regex::Regex;
use std::sync::LazyLock;

pub const RULE: Rule = Rule {
    name: "pattern-beyond-xpath",
    family: Family::Portability,
    level: Level::Warning,
    about: "A `sh:pattern` uses look-around or another form that XPath lacks.",
    check,
};

/// Each escape, class, special group and possessive quantifier. Escaped punctuation and `(?:` work nearly everywhere.
static FORMS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\\[pP]\{[^}]*\}|\\.|\[(?:\\.|[^\]])*\]|\(\?<?.|[*+?}]\+").expect("a fixed pattern")
});

const POSIX_CLASSES: &str = "Alpha Alnum ASCII Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit";

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (constraint, check) in linter.checks() {
        let Check::Pattern(regex) = check else { continue };
        let mut forms = FORMS.find_iter(&regex.pattern).filter_map(|form| extension(form.as_str()));
        if let Some(what) = forms.next().filter(|_| !regex.flags.contains('q')) {
            let message = format!("this sh:pattern uses {what}, which XPath lacks, so validators differ on it");
            flaws.push(Flaw::new(linter.site(constraint), message));
        }
    }
    flaws
}

fn extension(form: &str) -> Option<&'static str> {
    let property = form.get(3..).and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    Some(match form {
        "(?:" => return None,
        "(?=" | "(?!" | "(?<=" | "(?<!" => "look-around",
        r"\b" | r"\B" => "a word boundary",
        r"\A" | r"\z" | r"\Z" | r"\Q" | r"\h" | r"\k" => "an escape of Java's",
        "*+" | "++" | "?+" | "}+" => "a possessive quantifier",
        _ if form.starts_with("(?") => "an inline flag or a special group",
        _ if form.starts_with('\\') && POSIX_CLASSES.split(' ').any(|name| name == property) => "a POSIX class",
        _ => return None,
    })
}
