//! `@prefix ex: <http://example.org/ns>`, which makes `ex:name` into `<http://example.org/nsname>`.

use crate::lint::{Family, Flaw, Level, Linter, Rule};

pub const RULE: Rule = Rule {
    name: "prefix-without-separator",
    family: Family::Misspelt,
    level: Level::Warning,
    about: "A prefix lacks its final `/` or `#`, so names run into it.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (declared, mut flaws) = (linter.world.declared_prefixes(), Vec::new());
    for (prefix, namespace) in declared.iter().filter(|(_, namespace)| namespace.ends_with(char::is_alphanumeric)) {
        let is_glued = |iri: &str| {
            let is_name = |local: &str| local.starts_with(char::is_alphabetic) && !local.contains(['/', '#']);
            let is_of_longer =
                declared.iter().any(|(_, other)| other.len() > namespace.len() && iri.starts_with(other));
            iri.strip_prefix(namespace).is_some_and(is_name) && !is_of_longer
        };
        for used in linter.uses.iter().filter(|used| linter.terms.iri(used.term).is_some_and(is_glued)) {
            let message =
                format!("the prefix {prefix}: is <{namespace}>, with no / or # at its end, so names run into it");
            flaws.push(Flaw::new(used.site, message).meant(Some(format!("<{namespace}/> or <{namespace}#>"))));
        }
    }
    flaws
}
