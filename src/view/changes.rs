//! A comparison of two versions of some shapes, for a terminal and for a pull request.

use super::page::{Ink, Page, Style};
use crate::{
    diff::{Affected, Diff, DiffAnswer, DiffEntry, DiffKind, code},
    support::text::{counted, printable},
};

const SECTIONS: [(DiffKind, &str, Ink); 4] = [
    (DiffKind::Stricter, "Stricter", Ink::Red),
    (DiffKind::Looser, "Looser", Ink::Green),
    (DiffKind::Severity, "Severity", Ink::Cyan),
    (DiffKind::Unknown, "Unknown", Ink::Yellow),
];

impl Diff {
    /// The changes of one kind, by shape.
    fn by_shape(&self, kind: DiffKind) -> impl Iterator<Item = &[DiffEntry]> {
        self.changes.chunk_by(|a, b| (a.kind, &a.shape) == (b.kind, &b.shape)).filter(move |run| run[0].kind == kind)
    }

    fn count(&self, kind: DiffKind) -> usize {
        self.changes.iter().filter(|change| change.kind == kind).count()
    }

    /// The two questions, each with its answer and what that means.
    fn answers(&self) -> [(&'static str, &'static str, String); 2] {
        let answer = |question, answer, kind, verb: &str, before: &str| match answer {
            DiffAnswer::Yes => {
                let changes = counted(self.count(kind), "change");
                (question, "yes", format!("NEW {verb} some data that OLD {before}, through {changes}."))
            }
            DiffAnswer::No => (question, "no", format!("It is proved that NEW {verb} no data that OLD {before}.")),
            DiffAnswer::Unknown => (question, "unknown", "There is neither a witness nor a proof.".to_owned()),
        };
        [
            answer("Stricter", self.stricter, DiffKind::Stricter, "rejects", "accepts"),
            answer("Looser", self.looser, DiffKind::Looser, "accepts", "rejects"),
        ]
    }

    /// A comment for a pull request, or release notes, with the witnesses folded: what `misshape diff --markdown` writes.
    pub fn markdown(&self) -> String {
        let mut text = "## Changes to the shapes\n\n".to_owned();
        for (question, answer, meaning) in self.answers() {
            text += &format!("- **{question}: {answer}.** {meaning}\n");
        }
        for (kind, heading, _) in SECTIONS.into_iter().filter(|section| self.count(section.0) > 0) {
            text += &format!("\n### {heading} ({})\n", self.count(kind));
            for changes in self.by_shape(kind) {
                text += &format!("\n#### {}\n\n", code(&changes[0].shape));
                for change in changes {
                    let data = change.data.as_ref().map_or(String::new(), |data| format!(" {}", affected(data)));
                    text += &format!("- {}{data}\n", change.summary);
                    text += &change.witness.as_deref().map(folded).unwrap_or_default();
                }
            }
        }
        text
    }
}

fn affected(data: &Affected) -> String {
    if data.nodes == 0 {
        return "No node of the data fails it.".to_owned();
    }
    let names: Vec<String> = data.examples.iter().map(|name| code(name)).collect();
    let more = if data.nodes > names.len() { ", …" } else { "" };
    let nodes = counted(data.nodes, "node");
    format!("In the data it fails {nodes} ({} valid before): {}{more}.", data.valid_before, names.join(", "))
}

/// A witness inside an item of a list.
fn folded(witness: &str) -> String {
    let longest = witness.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let lines: String =
        witness.lines().map(|line| format!("  {}", printable(line)).trim_end().to_owned() + "\n").collect();
    format!("  <details><summary>Witness</summary>\n\n  {fence}turtle\n{lines}  {fence}\n  </details>\n")
}

/// The answers come last, where a terminal shows them. A witness goes without its prefixes and comments.
pub fn changes(diff: &Diff, style: Style) -> String {
    let mut page = Page::new(style);
    for (kind, heading, ink) in SECTIONS {
        for changes in diff.by_shape(kind) {
            page.line(0, &[(ink, heading), (Ink::Plain, ": "), (Ink::Bold, &changes[0].shape)]);
            for change in changes {
                page.line(2, &[(Ink::Plain, &change.summary)]);
                if let Some(data) = &change.data {
                    page.line(2, &[(Ink::Plain, &affected(data))]);
                }
                let lines = change.witness.iter().flat_map(|witness| witness.lines());
                for line in lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '@'])) {
                    page.line(6, &[(Ink::Faint, line)]);
                }
            }
            page.gap();
        }
    }
    for (question, answer, meaning) in diff.answers() {
        page.line(0, &[(Ink::Bold, &format!("{question}: {answer}. ")), (Ink::Plain, &meaning)]);
    }
    page.text
}
