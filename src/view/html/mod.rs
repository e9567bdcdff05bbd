//! A report as one web page that loads nothing.

mod cases;
mod scores;
mod tested;

pub use cases::Gathered;
pub use tested::{of_error, of_test};

use crate::{
    examples::{Coverage, Covered, State},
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
    #[serde(skip)]
    figures: Vec<(&'static str, String)>,
    #[serde(skip)]
    errors: Vec<String>,
    #[serde(skip)]
    warnings: Vec<String>,
    /// What the entries are.
    noun: &'static str,
    entries: Vec<Entry>,
    /// The facets of the entries that get a chart.
    charts: Vec<&'static str>,
    coverage: Vec<Constraint>,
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
    /// Each with its title.
    blocks: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Constraint {
    shape: String,
    rest: String,
    state: &'static str,
    why: String,
    entries: Vec<String>,
}

impl Report {
    fn add_coverage(&mut self, coverage: &Coverage) {
        let Coverage { guarded, unguarded, dead, constraints, .. } = coverage;
        let share = format!("{guarded} of {} ({})", guarded + unguarded, coverage.shown());
        self.figures.extend([("constraints guarded", share), ("dead constraints", dead.to_string())]);
        if coverage.skipped > 0 {
            self.figures.push(("parts of the shapes not evaluated", coverage.skipped.to_string()));
        }
        let row = |Covered { name, state, why, examples, .. }: &Covered| Constraint {
            shape: name.shape.clone(),
            rest: name.rest(),
            state: match state {
                State::Guarded => "guarded",
                State::Unguarded => "not guarded",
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
