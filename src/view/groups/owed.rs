//! The answers that are missing, and the rows that they count against.
//!
//! A model owes an answer to each case of the suites that it was scored on. It owes one under each of its settings: the
//! values of a field such as `temperature`, which tell its answers to one case apart or are the same for all of them.

use super::scored::{Label, Scored};
use crate::record::{About, Score};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The values of the fields that make a group.
type Values = Vec<Label>;

#[derive(Default)]
pub struct Owed {
    /// By model, and then by case.
    models: BTreeMap<Label, BTreeMap<String, Asked>>,
}

/// One case, as one model was asked it.
struct Asked {
    /// Those of a score that stands for no answer.
    unanswered: Values,
    failures: usize,
    answers: u64,
    given: BTreeSet<Values>,
}

pub struct Debt {
    pub model: Label,
    pub case: String,
    pub values: Values,
    pub marks: Score,
}

impl Owed {
    pub fn ask(&mut self, score: &Scored, fields: &[String]) {
        self.asked(score, fields);
    }

    pub fn answer(&mut self, score: &Scored, fields: &[String]) {
        let asked = self.asked(score, fields);
        asked.answers += 1;
        asked.given.insert(score.values(fields));
    }

    fn asked(&mut self, score: &Scored, fields: &[String]) -> &mut Asked {
        self.models.entry(score.model()).or_default().entry(score.case()).or_insert_with(|| {
            let blank = score.unanswered();
            Asked {
                unanswered: blank.values(fields),
                failures: blank.marks.remaining,
                answers: 0,
                given: BTreeSet::new(),
            }
        })
    }

    pub fn debts(&self, fields: &[String]) -> Vec<Debt> {
        let mut debts = Vec::new();
        for (model, cases) in &self.models {
            let is_setting = |position: &usize| is_answers_own(&fields[*position]) && is_setting(cases, *position);
            let settings: Vec<usize> = (0..fields.len()).filter(is_setting).collect();
            let setting = |values: &Values| -> Values { settings.iter().map(|&at| values[at].clone()).collect() };
            let all: BTreeSet<Values> = cases.values().flat_map(|asked| &asked.given).map(setting).collect();
            let most = cases.values().map(|asked| asked.answers).max().unwrap_or(0);
            // A case with as many answers as any other lacks none, whatever values they have.
            for (case, asked) in cases.iter().filter(|(_, asked)| asked.answers < most) {
                for lacking in all.difference(&asked.given.iter().map(setting).collect()) {
                    let mut values = asked.unanswered.clone();
                    settings.iter().zip(lacking).for_each(|(&at, value)| values[at] = value.clone());
                    let marks = Score::failed(asked.failures);
                    debts.push(Debt { model: model.clone(), case: case.clone(), values, marks });
                }
            }
        }
        debts
    }
}

/// Whether a field tells neither of the case, nor of its prompt, nor of the marks.
fn is_answers_own(field: &str) -> bool {
    let name = field.strip_prefix("metadata.").unwrap_or(field);
    let marks = Score::default().measures().map(|mark| mark.0);
    ![&About::FIELDS[..], &marks, &["case", "id", "cut", "error", "feedback"]].concat().contains(&name)
}

fn is_setting(cases: &BTreeMap<String, Asked>, position: usize) -> bool {
    let all = cases.values().flat_map(|asked| &asked.given).map(|values| &values[position].0);
    !varies(all) || cases.values().any(|asked| varies(asked.given.iter().map(|values| &values[position].0)))
}

fn varies<'v>(mut values: impl Iterator<Item = &'v Value>) -> bool {
    values.next().is_some_and(|first| values.any(|value| value != first))
}
