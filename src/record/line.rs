//! One line of a stream, and what sort of record it is.

use super::{Record, Shard, write};
use crate::support::error::{Error, Result};
use serde::Deserialize;
use std::{borrow::Cow, fmt, io::Write};

pub(super) const HEADER_START: &str = r#"{"type":"header""#;

/// The `type` of a line.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Type {
    Injection,
    Case,
    Header,
    Quads,
    End,
    Score,
    Summary,
    Reply,
    /// No record but a line of N-Quads, which only [`Reader::with_rdf`](super::Reader::with_rdf) lets through.
    Rdf,
}

impl Type {
    const RECORDS: [Self; 8] =
        [Self::Injection, Self::Case, Self::Header, Self::Quads, Self::End, Self::Score, Self::Summary, Self::Reply];

    pub fn name(self) -> &'static str {
        match self {
            Self::Injection => "injection",
            Self::Case => "case",
            Self::Header => "header",
            Self::Quads => "quads",
            Self::End => "end",
            Self::Score => "score",
            Self::Summary => "summary",
            Self::Reply => "reply",
            Self::Rdf => "RDF",
        }
    }
}

/// Where a line came from.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a str,
    pub number: u64,
    /// The shard whose header came last and whose `end` has not come.
    pub(super) shard: Option<Shard>,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub kind: Type,
    /// Trimmed, and without the `#misshape` of a comment.
    pub text: &'a str,
    pub place: Place<'a>,
}

impl<'a> Line<'a> {
    /// Finds the type of a record. The rest of it may go unread.
    pub(super) fn record(text: &'a str, place: Place<'a>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Typed<'t> {
            #[serde(borrow)]
            r#type: Option<Cow<'t, str>>,
        }
        let named = |name: &str| Type::RECORDS.into_iter().find(|kind| kind.name() == name);
        let first = text.strip_prefix(r#"{"type":"#).and_then(|rest| rest.trim_ascii_start().strip_prefix('"'));
        if let Some(kind) = first.and_then(|rest| named(rest.split_once('"')?.0)) {
            return Ok(Self { kind, text, place });
        }
        if let Some(why) = not_a_record(text) {
            return Err(Error::input(why).at(place));
        }
        let typed: Typed = serde_json::from_str(text).map_err(|error| json_error(&error, text, "record", place))?;
        let name = typed.r#type.ok_or_else(|| Error::input("this JSON has no `type`, so it is no record").at(place))?;
        let kind = named(&name).ok_or_else(|| Error::input(format!("{name:?} is not a type of record")).at(place))?;
        Ok(Self { kind, text, place })
    }

    /// Reads the record, or a struct of some of its fields.
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_str(self.text).map_err(|error| json_error(&error, self.text, self.kind.name(), self.place))
    }

    /// Whether it starts as the lines that we write do.
    pub fn is_ours(&self) -> bool {
        self.text.starts_with(r#"{"type":""#)
    }

    /// Writes it on: as it is, or again in our form if another tool changed that.
    pub fn pass<R: Record + Deserialize<'a>>(&self, out: &mut (impl Write + ?Sized)) -> Result<()> {
        if self.is_ours() { Ok(writeln!(out, "{}", self.text)?) } else { write(out, &self.parse::<R>()?) }
    }

    /// The error for a record that a command has no use for.
    pub fn unexpected(&self, command: &str, wanted: &str) -> Error {
        let found = self.kind.name();
        let error = Error::input(format!("{command} reads {wanted}, and this record's type is {found}")).at(self.place);
        if self.kind == Type::Injection { error.hint("`misshape draw` makes cases of injections") } else { error }
    }
}

fn not_a_record(text: &str) -> Option<&'static str> {
    const RDF_STARTS: [&str; 8] = ["<", "_:", "@prefix", "@base", "PREFIX", "prefix", "BASE", "#"];
    if text.starts_with(super::COMMENT) {
        Some("this is RDF from `misshape apply`, where records belong; `misshape verify` makes cases of it again")
    } else if RDF_STARTS.iter().any(|start| text.starts_with(start)) {
        Some("this is RDF, where records belong; `misshape expand` makes records of a graph")
    } else if text == "{" || text.starts_with('[') {
        Some("records are JSON Lines, one object a line; write them with `jq -c`, or `jq -c '.[]'` for an array")
    } else if !text.starts_with('{') {
        Some("expected a record: a JSON object on one line")
    } else {
        None
    }
}

fn json_error(error: &serde_json::Error, text: &str, what: &str, place: Place) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    // After `cat`, a cut line runs on into the next stream's header.
    let is_cut = error.is_eof() || !error.is_data() && text.rfind(HEADER_START).is_some_and(|at| at > 0);
    let message = match place.shard {
        Some(shard) if is_cut => format!("shard {shard} was cut in the middle of this line; run it again"),
        None if is_cut => "the stream was cut in the middle of this line".to_owned(),
        Some(shard) => format!("bad {what} in shard {shard}: {cause}"),
        None => format!("bad {what}: {cause}"),
    };
    Error::input(message).at(format_args!("{place}:{}", error.column().max(1)))
}
