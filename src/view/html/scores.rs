//! Models side by side, and each of their answers.

use super::{Report, diff_text};
use crate::{
    rdf::Prefixes,
    record::{About, Case, Missing, NetEdits, Score},
    support::error::{Error, Result},
    view::groups::{self, Estimate, Groups, Label, Scored, Summary},
};
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const MARKS: [&str; 5] = ["reward", "isomorphic", "relaxed", "conforms", "parses"];
/// By tier.
const OUTCOMES: [&str; 5] =
    ["does not parse", "still fails", "conforms, but not restored", "restored but for literals", "restored"];
/// The fields that split the table of models.
const SPLITS: [&str; 6] = ["suite", "family", "k", "clue", "components", "cut"];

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
    suite: String,
    model: String,
    outcome: &'static str,
    marks: String,
    text: String,
    /// What it deleted and added, as a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    edits: Option<String>,
    #[serde(skip)]
    net_edits: Option<NetEdits>,
    #[serde(skip)]
    world: String,
    /// What tells its case from all others.
    #[serde(skip)]
    uid: String,
    #[serde(skip)]
    components: Value,
}

impl Answer {
    fn new(score: &Scored) -> Self {
        let Score { tier, reward, f1, remaining, introduced, collateral, error, net_edits, .. } = &score.marks;
        let label = |name: &str| Label(score.field(name).clone()).to_string();
        let mut given = ["sparql", "patch", "completion", "graph"].into_iter().map(|name| score.field(name));
        let given = given.find(|value| !value.is_null());
        let steps = given.map_or(&[][..], |given| given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice));
        let texts = steps.iter().filter_map(Value::as_str).map(str::to_owned);
        let reward = if reward.is_nan() { String::new() } else { format!("reward {reward:.2}; ") };
        Self {
            case: label("case"),
            suite: label("suite"),
            model: label("model"),
            outcome: OUTCOMES[usize::from(*tier)],
            marks: format!(
                "{reward}f1 {f1:.2}; failures left {remaining}, new {introduced}; good triples deleted {collateral}"
            ),
            text: texts.chain(error.iter().map(|error| format!("Error: {error}"))).collect::<Vec<_>>().join("\n\n"),
            edits: None,
            net_edits: net_edits.clone(),
            world: label("world"),
            uid: score.case(),
            components: score.field("components").clone(),
        }
    }

    fn spell_edits(&mut self, prefixes: &Prefixes) {
        let Some(NetEdits { delete, add, more }) = self.net_edits.take() else { return };
        let rest = if more == 0 { String::new() } else { format!("\nand {more} more") };
        self.edits = Some(diff_text(prefixes, |diff| diff.delta(0, &delete, &add)) + &rest);
    }
}

pub struct Scores {
    overall: Groups,
    splits: [Groups; SPLITS.len()],
    answers: Vec<Answer>,
    /// Those that some summary lacks. Another run may have them.
    missing: Vec<Answer>,
    worlds: BTreeSet<String>,
    /// The cases on the page, by id, as a summary would list them.
    cases: BTreeMap<String, Missing>,
    /// The ids of the cases that each model has answered.
    answered: BTreeMap<Label, BTreeSet<String>>,
}

impl Scores {
    pub fn new() -> Self {
        let splits = SPLITS.map(|field| Groups::new([field, "model"]));
        Self {
            overall: Groups::new(["model"]),
            splits,
            answers: Vec::new(),
            missing: Vec::new(),
            worlds: BTreeSet::new(),
            cases: BTreeMap::new(),
            answered: BTreeMap::new(),
        }
    }

    /// Takes note of a case that is on the page.
    pub fn expect(&mut self, case: &Case, prefix: &str, world: &str) {
        let about = About { suite: prefix.trim_end_matches('/').to_owned(), ..About::of(case, world) };
        let missing = Missing { case: case.id.clone(), models: Vec::new(), failures: case.failures.len(), about };
        self.cases.insert(case.id.clone(), missing);
    }

    /// Where the scores come with no summary, the cases on the page tell which have no answer.
    fn summary_of_cases(&mut self) -> Summary {
        let mut missing: Vec<Missing> = std::mem::take(&mut self.cases).into_values().collect();
        for own in &mut missing {
            let silent = self.answered.iter().filter(|(_, answered)| !answered.contains(&own.case));
            own.models = silent.map(|(model, _)| model.0.clone()).collect();
            if own.about.suite.is_empty() {
                own.about.suite.clone_from(&self.answers[0].suite);
            }
        }
        Summary { unanswered: 0, missing }
    }

    pub fn add_summary(&mut self, summary: &Summary) {
        self.splits.iter_mut().chain([&mut self.overall]).for_each(|groups| groups.add_summary(summary));
        for missing in &summary.missing {
            let unanswered =
                |model| Answer { outcome: "unanswered", ..Answer::new(&Scored::of_missing(missing, model)) };
            self.missing.extend(missing.models.iter().map(unanswered));
        }
    }

    pub fn add(&mut self, score: &Scored) {
        self.splits.iter_mut().chain([&mut self.overall]).for_each(|groups| groups.add(score));
        self.worlds.extend(score.field("world").as_str().map(str::to_owned));
        let answer = Answer::new(score);
        self.answered.entry(score.model()).or_default().insert(answer.case.clone());
        self.answers.push(answer);
    }

    /// `worlds` are those of the cases on the page, by digest.
    pub fn finish(mut self, report: &mut Report, worlds: &BTreeMap<String, Prefixes>) -> Result<()> {
        if self.answers.is_empty() {
            return Ok(());
        }
        if !worlds.is_empty() && !self.worlds.iter().all(|world| worlds.contains_key(world)) {
            return Err(Error::input("these scores are of another world than these cases")
                .hint("give the suite that was scored"));
        }
        // Suites of one world have the same ids, and an answer must not stand beside the repair of another case.
        let is_stranger = |answer: &&Answer| {
            !answer.components.is_null()
                && self
                    .cases
                    .get(&answer.case)
                    .is_some_and(|it| serde_json::json!(it.about.components) != answer.components)
        };
        if let Some(Answer { case, .. }) = self.answers.iter().find(is_stranger) {
            return Err(Error::input(format!("a score of {case} is of another suite than this one"))
                .hint("give the suite that was scored"));
        }
        if !self.overall.has_summary {
            if self.answers.iter().all(|answer| self.cases.contains_key(&answer.case)) {
                let summary = self.summary_of_cases();
                self.add_summary(&summary);
            } else {
                report
                    .warnings
                    .push("the scores have no summary, so only the cases with an answer are counted".to_owned());
            }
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
        report.tables.retain(|(field, rows)| *field == "model" || is_telling(rows));
        if unanswered > 0 {
            report.figures.insert(0, ("unanswered, and counted as failed", unanswered.to_string()));
        }
        let figures = [("models", report.tables[0].1.len().to_string()), ("answers", self.answers.len().to_string())];
        report.figures.splice(0..0, figures);
        report.warnings.extend(self.overall.warnings());
        let mut listed: BTreeSet<_> = self.answers.iter().map(|it| (it.uid.clone(), it.model.clone())).collect();
        self.answers.extend(self.missing.into_iter().filter(|it| listed.insert((it.uid.clone(), it.model.clone()))));
        let usual = Prefixes::default().with_defaults();
        for answer in &mut self.answers {
            answer.spell_edits(worlds.get(&answer.world).unwrap_or(&usual));
        }
        self.answers.sort_by(|a, b| (&a.case, &a.model).cmp(&(&b.case, &b.model)));
        (report.title, report.marks, report.answers) = ("misshape scores".to_owned(), MARKS.into(), self.answers);
        Ok(())
    }
}
