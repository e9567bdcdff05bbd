//! A report as one web page that loads nothing.

mod cases;
mod scores;
mod tested;

pub use cases::Gathered;
pub use tested::{of_error, of_test};

use super::{
    diff::Diff,
    page::{Page, Style},
};
use crate::{
    examples::{Coverage, Covered, State},
    rdf::Prefixes,
    support::error::Result,
};
use askama::Template;
use serde::Serialize;
use std::{collections::BTreeMap, io::Write};

#[derive(Template)]
#[template(path = "page.html")]
struct Document<'a> {
    report: &'a Report,
    style: &'static str,
    script: &'static str,
}

/// All that `page.js` shows. The comment at its top has the same types.
#[derive(Default, Serialize)]
pub struct Report {
    #[serde(skip)]
    title: String,
    /// The files that it is about, as they were typed.
    #[serde(skip)]
    pub subject: String,
    #[serde(skip)]
    figures: Vec<(&'static str, String)>,
    #[serde(skip)]
    errors: Vec<String>,
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// What the entries are.
    noun: &'static str,
    entries: Vec<Entry>,
    /// The facets of the entries that get a chart.
    charts: Vec<&'static str>,
    coverage: Vec<Constraint>,
    findings: Vec<Finding>,
    marks: Vec<&'static str>,
    /// By model, and then by model and each other field.
    tables: Vec<(&'static str, Vec<scores::Row>)>,
    answers: Vec<scores::Answer>,
}

/// A case or an example.
#[derive(Serialize)]
struct Entry {
    id: String,
    gist: String,
    facets: BTreeMap<&'static str, Vec<String>>,
    blocks: Vec<Block>,
    /// Of a case, as a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<String>,
}

#[derive(Serialize)]
struct Block {
    title: &'static str,
    text: String,
}

/// Of `lint`.
#[derive(Serialize)]
struct Finding {
    level: String,
    rule: String,
    place: String,
    message: String,
    /// The shape that it is in, and any help.
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Constraint {
    shape: String,
    rest: String,
    state: &'static str,
    why: String,
    entries: Vec<String>,
}

/// What `write` makes of records, as plain text.
fn diff_text(prefixes: &Prefixes, write: impl FnOnce(&mut Diff)) -> String {
    let mut page = Page::new(Style { colour: false, columns: None });
    write(&mut Diff { page: &mut page, prefixes });
    page.text.trim_end().to_owned()
}

impl Report {
    fn add_coverage(&mut self, coverage: &Coverage) {
        let Coverage { guarded, unguarded, redundant, dead, skipped, constraints, .. } = coverage;
        let share = format!("{guarded} of {} ({})", guarded + unguarded, coverage.shown());
        self.figures.push(("constraints guarded", share));
        let beside = [("redundant", redundant), ("dead", dead), ("parts not evaluated", skipped)];
        for (label, count) in beside.into_iter().filter(|&(_, &count)| count > 0) {
            self.figures.push((label, count.to_string()));
        }
        let row = |Covered { name, state, why, examples, .. }: &Covered| Constraint {
            shape: name.shape.clone(),
            rest: name.rest(),
            state: match state {
                State::Guarded => "guarded",
                State::Unguarded => "not guarded",
                State::Redundant => "redundant",
                State::Dead => "dead",
            },
            why: why.clone(),
            entries: examples.clone(),
        };
        self.coverage = constraints.iter().map(row).collect();
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        Document { report: self, style: include_str!("page.css"), script: include_str!("page.js") }.write_into(out)?;
        Ok(writeln!(out)?)
    }
}
