//! `"en_US"` is a locale's name. As a language range it matches no tag.

use crate::lint::{Family, Flaw, Level, Linter, Rule};

pub const RULE: Rule = Rule {
    name: "ill-formed-language",
    family: Family::IllFormed,
    level: Level::Error,
    about: "A member of `sh:languageIn`, such as `en_US`, is no language range.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for triple in linter.triples("languageIn").flat_map(|list| linter.cells(list.o)) {
        let Some(literal) = linter.terms.literal(triple.o).filter(|it| it.xsd() == Some("string")) else { continue };
        if !is_range(&literal.lexical) {
            let mended = literal.lexical.trim().trim_start_matches('@').trim_end_matches("-*").replace('_', "-");
            let flaw =
                Flaw::new(triple, format!("{} is no language range, so no tag matches it", linter.name(triple.o)));
            // Some validators take the empty range for text with no tag.
            flaws.push(flaw.meant(is_range(&mended).then(|| format!("\"{mended}\""))).mild(literal.lexical.is_empty()));
        }
    }
    flaws
}

/// A basic language range of RFC 4647, with subtags of any length, as Turtle allows.
fn is_range(text: &str) -> bool {
    let is_subtag = |(position, subtag): (usize, &str)| {
        !subtag.is_empty() && subtag.chars().all(|c| c.is_ascii_alphabetic() || position > 0 && c.is_ascii_digit())
    };
    text == "*" || text.split('-').enumerate().all(is_subtag)
}
