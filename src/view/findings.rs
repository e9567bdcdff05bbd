//! The findings of `lint`, for a terminal and for GitHub, and its rules.

use super::page::{Ink, Page, Style};
use crate::{
    lint::{Finding, Level, RULES},
    support::text::printable,
};

pub fn text(findings: &[Finding], style: Style) -> String {
    let mut page = Page::new(style);
    findings.iter().for_each(|finding| add(&mut page, finding));
    page.text
}

pub(super) fn add(page: &mut Page, finding: &Finding) {
    let ink = if finding.level == Level::Error { Ink::Red } else { Ink::Yellow };
    let (place, label) = (finding.first.place() + ": ", format!("{}[{}]: ", finding.level, finding.rule));
    page.line(0, &[(Ink::Bold, &place), (ink, &label), (Ink::Plain, &finding.message)]);
    page.line(2, &[(Ink::Faint, &finding.whereabouts())]);
    if let Some(help) = &finding.help {
        page.line(2, &[(Ink::Cyan, "help: "), (Ink::Plain, help)]);
    }
}

/// As workflow commands, one to a line.
pub fn annotations(findings: &[Finding]) -> String {
    let message = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| message(text).replace(':', "%3A").replace(',', "%2C");
    let mut lines = String::new();
    for finding in findings {
        let (first, level, rule) = (&finding.first, finding.level, finding.rule);
        let position = first.line.zip(first.column).map(|(line, column)| format!(",line={line},col={column}"));
        let parts = [Some(&finding.message), Some(&finding.whereabouts()), finding.help.as_ref()]
            .map(|part| part.map(|text| message(text)));
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join("%0A");
        lines +=
            &format!("::{level} file={}{},title={rule}::{text}\n", property(&first.file), position.unwrap_or_default());
    }
    lines
}

/// All the rules, as a table in Markdown.
pub fn rules() -> String {
    let mut table = "| Rule | Family | Level | Finds |\n|---|---|---|---|\n".to_owned();
    for rule in RULES {
        table += &format!("| `{}` | {} | {} | {} |\n", rule.name, rule.family.name(), rule.level, rule.about);
    }
    table
}
