//! Scores in groups, with the mean of each mark, its interval and pass@k.
//!
//! The unit is the case: its answers are averaged first, since they are not independent.

mod owed;
mod scored;
mod statistics;

pub use scored::{Label, Scored, Summary};

use crate::{
    record::{Input, MEASURES, Reader, Score, Type},
    support::{
        error::{Error, Result},
        run::Run,
        text::{counted, shortened},
    },
};
use owed::{Debt, Owed};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// The marks that lie between 0 and 1. They have intervals.
pub const SHARES: [&str; 8] = ["parses", "conforms", "relaxed", "isomorphic", "precision", "recall", "f1", "reward"];
/// The marks that have a pass@k.
pub const PASSES: [&str; 3] = ["isomorphic", "relaxed", "conforms"];

/// The answers to one case in one group.
#[derive(Default)]
struct Answers {
    count: u64,
    /// How many of them stand for no answer.
    missing: u64,
    sums: [f64; MEASURES],
}

impl Answers {
    fn mean(&self, position: usize) -> f64 {
        self.sums[position] / self.count as f64
    }
}

#[derive(Default)]
struct Group {
    /// By [`Scored::case`].
    cases: BTreeMap<String, Answers>,
    models: BTreeSet<Label>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// The 95% interval, for a mark that lies between 0 and 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

pub struct Row {
    /// One for each field.
    pub labels: Vec<Label>,
    pub cases: usize,
    pub answers: u64,
    /// In the order of [`Score::measures`]. A mark that some stored score lacks is left out.
    pub marks: Vec<(&'static str, Estimate)>,
    /// For each k, the figure for each of [`PASSES`]. It is empty unless some case has several answers.
    pub pass_at: BTreeMap<u64, [f64; PASSES.len()]>,
    pub difference: Option<Difference>,
}

/// A model's marks less those of the model that it is compared with.
pub struct Difference {
    /// Those that both have.
    pub cases: usize,
    pub marks: Vec<(&'static str, Estimate)>,
}

pub fn mark(marks: &[(&str, Estimate)], name: &str) -> Option<Estimate> {
    marks.iter().find(|mark| mark.0 == name).map(|mark| mark.1)
}

pub struct Groups {
    /// The fields whose values make a group. With none, all scores are one group.
    pub fields: Vec<String>,
    /// The model that the others are compared with.
    pub against: Option<Label>,
    /// Only a summary tells of the cases that have no answer.
    pub has_summary: bool,
    groups: BTreeMap<Vec<Label>, Group>,
    owed: Owed,
    /// The unanswered cases of summaries that do not say which they are.
    unlisted: u64,
}

impl Groups {
    pub fn new(fields: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut seen = BTreeSet::new();
        let fields = fields.into_iter().map(Into::into).filter(|field: &String| seen.insert(field.clone())).collect();
        Self { fields, against: None, has_summary: false, groups: BTreeMap::new(), owed: Owed::default(), unlisted: 0 }
    }

    /// Groups a stream of scores, and warns of what would make its rows mislead.
    pub fn read(input: Input, fields: Vec<String>, run: Run) -> Result<Self> {
        let (mut groups, mut reader, mut names) = (Self::new(fields), Reader::new(input), BTreeSet::new());
        for batch in reader.by_ref() {
            for line in batch?.lines() {
                match line.kind {
                    Type::Score => {
                        let score = Scored::read(&line)?;
                        groups.add(&score);
                        names.extend(score.fields.into_iter().filter(|field| !field.1.is_null()).map(|field| field.0));
                    }
                    Type::Summary => groups.add_summary(&line.parse()?),
                    Type::Reply => {}
                    _ => return Err(line.unexpected("with --by or --csv, stats", "scores")),
                }
            }
        }
        reader.finish()?;
        groups.check_fields(names)?;
        groups.count_unanswered();
        groups.warnings().into_iter().for_each(|warning| run.warn(warning));
        Ok(groups)
    }

    pub fn add(&mut self, score: &Scored) {
        self.owed.answer(score, &self.fields);
        self.count(&score.model(), &score.case(), &score.values(&self.fields), &score.marks, false);
    }

    pub fn add_summary(&mut self, summary: &Summary) {
        self.has_summary = true;
        if summary.missing.is_empty() {
            self.unlisted = self.unlisted.saturating_add(summary.unanswered);
        }
        for missing in &summary.missing {
            missing.models.iter().for_each(|model| self.owed.ask(&Scored::of_missing(missing, model), &self.fields));
        }
    }

    /// Counts each missing answer as a failed one, and says how many there are. Call it after the last record.
    pub fn count_unanswered(&mut self) -> usize {
        let debts = std::mem::take(&mut self.owed).debts(&self.fields);
        for Debt { model, case, values, marks } in &debts {
            self.count(model, case, values, marks, true);
        }
        debts.len()
    }

    fn count(&mut self, model: &Label, case: &str, values: &[Label], marks: &Score, is_missing: bool) {
        let mut keys = vec![Vec::new()];
        for labels in values.iter().map(Label::members) {
            let longer =
                |key: Vec<Label>| labels.iter().map(move |label| [&key[..], std::slice::from_ref(label)].concat());
            keys = keys.into_iter().flat_map(longer).collect();
        }
        for key in keys {
            let group = self.groups.entry(key).or_default();
            group.models.insert(model.clone());
            let answers = group.cases.entry(case.to_owned()).or_default();
            answers.count += 1;
            answers.missing += u64::from(is_missing);
            answers.sums.iter_mut().zip(marks.measures()).for_each(|(sum, (_, value))| *sum += value);
        }
    }

    fn model_position(&self) -> Option<usize> {
        self.fields.iter().position(|field| field == "model")
    }

    /// Gives the row of each other model its [`Difference`] from the one with this name.
    pub fn compare_with(&mut self, name: &str) -> Result<()> {
        let position = self.model_position().ok_or_else(|| Error::input("--against needs --by model"))?;
        let models: BTreeSet<&Label> = self.groups.keys().map(|key| &key[position]).collect();
        let Some(&model) = models.iter().find(|model| model.to_string() == name) else {
            let known = models.iter().map(|model| model.to_string()).collect::<Vec<_>>().join(", ");
            let error = Error::input(format!("--against {name}: no score is of this model"));
            return Err(error.hint(format_args!("they are of {}", shortened(&known, 400))));
        };
        self.against = Some(model.clone());
        Ok(())
    }

    /// The group that one is compared with: that of the other model, with the same other labels.
    fn counterpart(&self, labels: &[Label]) -> Option<&Group> {
        let mut key = labels.to_vec();
        key[self.model_position()?] = self.against.clone()?;
        self.groups.get(&key).filter(|_| key != labels)
    }

    /// In the order of their labels.
    pub fn rows(&self) -> Vec<Row> {
        let tops: BTreeSet<u64> = self.groups.values().map(Group::most_answers).collect();
        let most = tops.last().copied().unwrap_or(0);
        let ks: BTreeSet<u64> = (1..=10).chain([20, 50, 100]).chain(tops).filter(|_| most > 1).collect();
        self.groups.iter().map(|(labels, group)| group.row(labels, &ks, self.counterpart(labels))).collect()
    }

    fn check_fields(&self, known: BTreeSet<String>) -> Result<()> {
        if self.groups.is_empty() {
            return Err(Error::input("the input holds no score"));
        }
        let is_absent = |&position: &usize| self.groups.keys().all(|key| key[position].0.is_null());
        let Some(position) = (0..self.fields.len()).find(is_absent) else { return Ok(()) };
        let is_mark = |name: &str| name == "type" || Score::default().measures().iter().any(|mark| mark.0 == name);
        let known: Vec<String> = known.into_iter().filter(|name| !is_mark(name)).collect();
        let error = Error::input(format!("--by {}: no score has this field", self.fields[position]));
        if self.fields[position] == "cut" {
            return Err(error.hint("an answer gets it from its task's `metadata`, so keep that with the reply"));
        }
        Err(error.hint(format_args!("besides their marks they have {}", shortened(&known.join(", "), 400))))
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.unlisted > 0 {
            let cause =
                format!("{} had no answer, and an earlier release did not say which", counted(self.unlisted, "case"));
            warnings.push(format!("{cause}; score the answers again, so that the rows count them"));
        }
        if self.groups.values().any(|group| group.models.len() > 1) {
            warnings.push("a row averages different values of `model`; add --by model".to_owned());
        }
        let is_uneven = |group: &Group| {
            let most = group.most_answers();
            group.cases.values().any(|answers| answers.count < most && answers.missing < answers.count)
        };
        if self.groups.values().any(is_uneven) {
            let cause = "the cases of a row differ in their number of answers";
            warnings.push(format!("{cause}; pass@k is too low for those with fewer than k"));
        }
        let mut by_model: BTreeMap<&Label, BTreeSet<_>> = BTreeMap::new();
        if let Some(position) = self.model_position() {
            for (key, group) in &self.groups {
                by_model.entry(&key[position]).or_default().extend(group.cases.keys());
            }
        }
        let all = by_model.values().flatten().collect::<BTreeSet<_>>().len();
        if let Some((model, cases)) = by_model.iter().find(|(_, cases)| cases.len() < all) {
            let count = cases.len();
            warnings.push(format!("the models were not scored on the same cases: {model} answered {count} of {all}"));
        }
        warnings
    }
}

impl Group {
    fn most_answers(&self) -> u64 {
        self.cases.values().map(|answers| answers.count).max().unwrap_or(0)
    }

    fn mean(&self, of_case: impl Fn(&Answers) -> f64) -> f64 {
        self.cases.values().map(of_case).sum::<f64>() / self.cases.len() as f64
    }

    fn row(&self, labels: &[Label], ks: &BTreeSet<u64>, counterpart: Option<&Self>) -> Row {
        let names = Score::default().measures().map(|measure| measure.0);
        let estimate = |(position, name): (usize, &'static str)| {
            let mean = Some(self.mean(|answers| answers.mean(position))).filter(|mean| !mean.is_nan())?;
            let interval = SHARES.contains(&name).then(|| statistics::wilson(mean, self.cases.len()));
            Some((name, Estimate { mean, interval }))
        };
        let passing = |mark: &str, k: u64| {
            let position = names.iter().position(|&name| name == mark).unwrap_or(0);
            self.mean(|answers| statistics::pass_at(k, answers.count, answers.sums[position] as u64))
        };
        Row {
            labels: labels.to_vec(),
            cases: self.cases.len(),
            answers: self.cases.values().map(|answers| answers.count - answers.missing).sum(),
            marks: names.into_iter().enumerate().filter_map(estimate).collect(),
            pass_at: ks.range(..=self.most_answers()).map(|&k| (k, PASSES.map(|mark| passing(mark, k)))).collect(),
            difference: counterpart.map(|other| self.less(other)),
        }
    }

    fn less(&self, other: &Self) -> Difference {
        let pairs: Vec<_> = self.cases.iter().filter_map(|(case, own)| Some((own, other.cases.get(case)?))).collect();
        let estimate = |(position, (name, _)): (usize, (&'static str, f64))| {
            let differences: Vec<f64> =
                pairs.iter().map(|(own, other)| own.mean(position) - other.mean(position)).collect();
            let mean = differences.iter().sum::<f64>() / differences.len() as f64;
            let is_shown = SHARES.contains(&name) && !mean.is_nan();
            is_shown.then(|| (name, Estimate { mean, interval: statistics::paired(&differences) }))
        };
        let marks = Score::default().measures().into_iter().enumerate().filter_map(estimate).collect();
        Difference { cases: pairs.len(), marks }
    }
}
