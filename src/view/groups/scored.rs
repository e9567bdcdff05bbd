//! A `score` record, and the values that it is grouped by.

use crate::{
    record::{About, Line, Missing, Score},
    suite::is_uid,
    support::error::Result,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::{cmp::Ordering, collections::BTreeSet, fmt};

/// A field's value in one group: `null` for the scores that lack it. Numbers sort as numbers, and `null` comes last.
#[derive(Clone, Debug, Serialize)]
pub struct Label(pub Value);

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.0.as_f64(), other.0.as_f64()) {
            // Whole numbers, such as seeds, can differ where their floats do not.
            (Some(a), Some(b)) => match (self.0.as_u64(), other.0.as_u64()) {
                (Some(a), Some(b)) => a.cmp(&b),
                _ => a.total_cmp(&b),
            },
            _ => {
                let key = |it: &Self| (it.0.is_null(), !it.0.is_number(), it.0.is_string(), it.to_string());
                key(self).cmp(&key(other))
            }
        }
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Label {}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Value::Null => f.write_str("(none)"),
            Value::String(text) if text.is_empty() => f.write_str("(empty)"),
            Value::String(text) => f.write_str(text),
            other => other.fmt(f),
        }
    }
}

/// A `score` record.
pub struct Scored {
    pub marks: Score,
    /// Every field, the marks among them.
    pub fields: Map<String, Value>,
}

impl Scored {
    pub fn read(line: &Line) -> Result<Self> {
        let (marks, mut fields): (_, Map<_, _>) = (line.parse::<Score>()?.tiered(), line.parse()?);
        fields.insert("tier".to_owned(), marks.tier.into());
        fields.insert("relaxed".to_owned(), marks.relaxed.into());
        fields.insert("isomorphic".to_owned(), marks.isomorphic.into());
        // A baseline gets a row beside the models.
        if let Some(builtin) = fields.get("builtin").cloned() {
            fields.entry("model").or_insert(builtin);
        }
        Ok(Self { marks, fields })
    }

    /// The score that stands for no answer.
    pub fn of_missing(missing: &Missing, model: &Value) -> Self {
        let mut about = json!(missing.about).as_object().cloned().unwrap_or_default();
        about.extend([("case".to_owned(), missing.case.as_str().into()), ("model".to_owned(), model.clone())]);
        Self::failed(about, missing.failures)
    }

    /// As it would be with no answer.
    pub fn unanswered(&self) -> Self {
        let names = About::FIELDS.into_iter().chain(["case", "model", "builtin"]);
        let about = names.map(|name| (name.to_owned(), self.field(name).clone())).collect();
        Self::failed(about, self.marks.fixed.saturating_add(self.marks.remaining))
    }

    fn failed(about: Map<String, Value>, failures: usize) -> Self {
        let marks = Score::failed(failures);
        let mut fields = json!(marks).as_object().cloned().unwrap_or_default();
        fields.insert("metadata".to_owned(), about.clone().into());
        fields.insert("id".to_owned(), about["case"].clone());
        fields.extend(about);
        Self { marks, fields }
    }

    /// What tells its case from all others. Scores of the first releases have no uid.
    pub fn case(&self) -> String {
        match self.field("uid") {
            Value::String(uid) if is_uid(uid) => uid.clone(),
            _ => format!("{} {}", self.field("world"), self.field("case")),
        }
    }

    pub fn model(&self) -> Label {
        Label(self.field("model").clone())
    }

    /// A field by its name, or by a path such as `metadata.epoch`.
    pub fn field(&self, name: &str) -> &Value {
        let nested = || {
            let (first, rest) = name.split_once('.')?;
            rest.split('.').try_fold(self.fields.get(first)?, |value, step| value.get(step))
        };
        self.fields.get(name).or_else(nested).unwrap_or(&Value::Null)
    }

    pub fn values(&self, names: &[String]) -> Vec<Label> {
        names.iter().map(|name| Label(self.field(name).clone())).collect()
    }
}

impl Label {
    /// A list counts under each of its members.
    pub fn members(&self) -> BTreeSet<Label> {
        match &self.0 {
            Value::Array(members) if !members.is_empty() => members.iter().cloned().map(Label).collect(),
            Value::Array(_) => [Label(Value::Null)].into(),
            _ => [self.clone()].into(),
        }
    }
}

/// What tables need of a `summary` record.
#[derive(Deserialize)]
pub struct Summary {
    #[serde(default)]
    pub unanswered: u64,
    #[serde(default)]
    pub missing: Vec<Missing>,
}
