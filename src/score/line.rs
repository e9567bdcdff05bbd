//! A line of an answers file: the case that it is for, and the fields that its score passes on.

use crate::{
    record::{About, Score},
    suite::{Benchmark, is_uid},
    support::error::{Error, Result},
};
use serde_json::{Value, value::RawValue};
use std::collections::BTreeMap;

/// Fields as they were written, so that no number is rounded on its way through.
pub type Fields = BTreeMap<String, Box<RawValue>>;

pub struct Line {
    /// Of its case, in the benchmark.
    pub position: usize,
    pub fields: Fields,
}

impl Line {
    pub fn read(line: &[u8], benchmark: &Benchmark) -> Result<Self> {
        let mut fields = parse(line)?;
        let case = fields.remove("case").filter(|case| case.get() != "null");
        // An `id` stays among the fields: beside a `case` it is the answer's own.
        let names = [case.as_ref(), fields.get("id"), fields.get("uid")];
        let name = names.into_iter().flatten().find_map(|name| text(name)).ok_or_else(|| {
            Error::input(r#"an answer names its case, as in "case":"k03/case-000" or "id":"k03/case-000""#)
        })?;
        let position = benchmark.position(&name)?;
        let metadata: Fields =
            fields.get("metadata").and_then(|it| serde_json::from_str(it.get()).ok()).unwrap_or_default();
        for carried in [&fields, &metadata] {
            check_origin(carried, benchmark, position)?;
        }
        fields.retain(|name, value| name != "uid" || !text(value).is_some_and(|uid| is_uid(&uid)));
        if let Some(cut) = metadata.get("cut") {
            fields.entry("cut".to_owned()).or_insert_with(|| cut.clone());
        }
        Ok(Self { position, fields })
    }
}

fn parse(line: &[u8]) -> Result<Fields> {
    serde_json::from_slice(line).map_err(|error| {
        if line == b"{" || line.starts_with(b"[") {
            return Error::input("answers are JSON Lines, one object a line")
                .hint("write them with `jq -c`, or `jq -c '.[]'` for an array");
        }
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
        let error = Error::input(format!("not a JSON object: {cause}, at column {}", error.column()));
        let starts = |words: &[&str]| words.iter().any(|word| rest.starts_with(word.as_bytes()));
        if starts(&["NaN", "Infinity"]) {
            error.hint("JSON has no NaN or Infinity, so write null")
        } else if starts(&["```", "#", "//"]) {
            error.hint("JSON Lines have no code fences or comments, so delete them")
        } else if starts(&["{"]) && cause == "trailing characters" {
            error.hint("each answer needs a line of its own, which ends in a line feed")
        } else {
            error
        }
    })
}

fn text(json: &RawValue) -> Option<String> {
    serde_json::from_str(json.get()).ok()
}

/// Ids repeat from suite to suite, so an answer may well name a case that it was not written for.
fn check_origin(carried: &Fields, benchmark: &Benchmark, position: usize) -> Result<()> {
    let entry = &benchmark.entries[position];
    let (digest, field) = (&benchmark.world(entry).digest, |name: &str| text(carried.get(name)?));
    // A field of that name may also be the user's own label.
    let is_digest = |world: &String| world.len() == digest.len() && world.bytes().all(|byte| byte.is_ascii_hexdigit());
    let why = match (field("world").filter(is_digest), field("uid").filter(|uid| is_uid(uid))) {
        (Some(world), _) if world != *digest => format!("is of the world {world}, and {} is of {digest}", entry.id),
        (_, Some(uid)) if uid != entry.uid => format!("has the uid {uid}, and {} has {}", entry.id, entry.uid),
        _ => return Ok(()),
    };
    Err(Error::input(format!("this answer {why}")).hint("was its task made from another suite?"))
}

/// The text of a line's query, if it has one.
pub fn query(fields: &Fields) -> Option<Result<String>> {
    let json = fields.get("query").filter(|json| json.get() != "null")?;
    Some(text(json).ok_or_else(|| Error::input(r#""query" is not a string of Unicode text"#)))
}

/// The value of `model`, or `null`.
pub fn model(fields: &Fields) -> Value {
    fields.get("model").and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
}

/// Puts `answer_` before each of an answer's fields that has the name of one of the score's.
pub fn set_apart(mut fields: Fields, marks: &Score) -> Fields {
    let own = ["type", "error", "net_edits"]
        .into_iter()
        .chain(About::FIELDS)
        .chain(marks.feedback.as_ref().map(|_| "feedback"));
    for name in own.chain(marks.measures().map(|measure| measure.0)) {
        let mut name = name.to_owned();
        let mut moving = fields.remove(&name);
        while let Some(value) = moving {
            name.insert_str(0, "answer_");
            moving = fields.insert(name.clone(), value);
        }
    }
    fields
}
