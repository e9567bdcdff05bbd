//! Models side by side, and each of their answers.

use super::Report;
use crate::{
    record::Score,
    support::error::{Error, Result},
    view::groups::{self, Estimate, Groups, Label, Scored, Summary},
};
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const MARKS: [&str; 5] = ["reward", "isomorphic", "relaxed", "conforms", "parses"];
/// The fields that split the table of models.
const SPLITS: [&str; 5] = ["suite", "k", "clue", "components", "cut"];

#[derive(Serialize)]
pub struct Row {
    model: String,
    group: String,
    cases: usize,
    marks: BTreeMap<&'static str, Estimate>,
}

#[derive(Serialize)]
pub struct Answer {
    case: String,
    model: String,
    outcome: &'static str,
    marks: String,
    text: String,
}

pub struct Scores {
    overall: Groups,
    splits: [Groups; SPLITS.len()],
    answers: Vec<Answer>,
    worlds: BTreeSet<String>,
}

impl Scores {
    pub fn new() -> Self {
        let splits = SPLITS.map(|field| Groups::new([field, "model"]));
        Self { overall: Groups::new(["model"]), splits, answers: Vec::new(), worlds: BTreeSet::new() }
    }

    pub fn add_summary(&mut self, summary: &Summary) {
        self.splits.iter_mut().chain([&mut self.overall]).for_each(|groups| groups.add_summary(summary));
    }

    pub fn add(&mut self, score: &Scored) {
        self.splits.iter_mut().chain([&mut self.overall]).for_each(|groups| groups.add(score));
        let Score { tier, reward, f1, remaining, introduced, collateral, error, .. } = &score.marks;
        let field = |name: &str| score.fields.get(name).filter(|value| !value.is_null());
        let label = |name: &str| Label(field(name).cloned().unwrap_or_default()).to_string();
        let given = ["sparql", "patch", "completion", "graph"].into_iter().find_map(field);
        let steps = given.map_or(&[][..], |given| given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice));
        let texts = steps.iter().filter_map(Value::as_str).map(str::to_owned);
        self.worlds.extend(field("world").and_then(Value::as_str).map(str::to_owned));
        let reward = if reward.is_nan() { String::new() } else { format!("reward {reward:.2}; ") };
        self.answers.push(Answer {
            case: label("case"),
            model: label("model"),
            outcome: ["does not parse", "still fails", "conforms", "right but for literals", "restored"]
                [usize::from(*tier)],
            marks: format!(
                "{reward}f1 {f1:.2}; failures left {remaining}, new {introduced}; good triples deleted {collateral}"
            ),
            text: texts.chain(error.iter().map(|error| format!("Error: {error}"))).collect::<Vec<_>>().join("\n\n"),
        });
    }

    /// `worlds` are the digests of the cases on the page.
    pub fn finish(mut self, report: &mut Report, worlds: &BTreeSet<String>) -> Result<()> {
        if self.answers.is_empty() {
            return Ok(());
        }
        if !worlds.is_empty() && !self.worlds.is_subset(worlds) {
            return Err(Error::input("these scores are of another world than these cases")
                .hint("give the suite that was scored"));
        }
        let unanswered = self.overall.count_unanswered();
        for groups in &mut self.splits {
            groups.count_unanswered();
        }
        let row = |row: groups::Row| Row {
            model: row.labels.last().map(Label::to_string).unwrap_or_default(),
            group: row.labels[0].to_string(),
            cases: row.cases,
            marks: row.marks.into_iter().filter(|mark| MARKS.contains(&mark.0)).collect(),
        };
        let tables = [("model", &self.overall)].into_iter().chain(SPLITS.into_iter().zip(&self.splits));
        report.tables = tables.map(|(field, groups)| (field, groups.rows().into_iter().map(row).collect())).collect();
        let is_telling = |rows: &[Row]| rows.iter().any(|row| row.group != rows[0].group);
        report.tables.retain(|(field, rows)| !["suite", "cut"].contains(field) || is_telling(rows));
        if unanswered > 0 {
            report.figures.insert(0, ("unanswered, and counted as failed", unanswered.to_string()));
        }
        let figures = [("models", report.tables[0].1.len().to_string()), ("answers", self.answers.len().to_string())];
        report.figures.splice(0..0, figures);
        report.warnings.extend(self.overall.warnings());
        self.answers.sort_by(|a, b| (&a.case, &a.model).cmp(&(&b.case, &b.model)));
        (report.title, report.marks, report.answers) = ("misshape scores".to_owned(), MARKS.into(), self.answers);
        Ok(())
    }
}
