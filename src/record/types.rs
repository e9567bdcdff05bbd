//! The records. Terms are N-Triples strings, and an edit is one N-Quads line.

pub use crate::edit::{Kind, Polarity};
use crate::rdf::{Delta, Prefixes, read::Format};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

/// The version of the record and suite formats.
pub const FORMAT: u32 = 1;

/// Fields that we don't know, kept so that other tools can annotate.
pub type Extra = BTreeMap<String, serde_json::Value>;

/// A record's unknown fields. `type` is not one: the writer supplies it.
pub fn untyped<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Extra, D::Error> {
    let mut extra = Extra::deserialize(deserializer)?;
    extra.remove("type");
    Ok(extra)
}

/// A 64-bit id, written as 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Key(pub u64);

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl std::str::FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_hex = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(text, 16)
            .ok()
            .filter(|_| is_hex)
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not an id of 16 hex digits"))
    }
}

impl Serialize for Key {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Text<'t>(#[serde(borrow)] std::borrow::Cow<'t, str>);
        Text::deserialize(deserializer)?.0.parse().map_err(serde::de::Error::custom)
    }
}

/// Where the terms that a repair must put back can be found, from nearest to furthest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Needs {
    /// The repair only deletes
    Nothing,
    /// The broken constraint names them
    Shapes,
    /// They still occur in the broken graph or the background
    Graph,
    /// Some occur nowhere
    Outside,
}

/// What constraints and rules see.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GraphMode {
    /// The data and the shapes graph
    #[default]
    Union,
    /// The data alone, as the W3C reads it
    Data,
}

/// What to do with a constraint or rule that cannot be evaluated.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnUnsupported {
    /// Name it and stop
    #[default]
    Error,
    /// Warn, record it in the header and go on without it
    Skip,
}

/// How graphs are read and validated.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Whether SHACL-AF rules run in every check.
    pub infer: bool,
    /// What constraints and rules see.
    pub graph_mode: GraphMode,
    /// What to do with a constraint or rule that cannot be evaluated.
    pub on_unsupported: OnUnsupported,
    /// The rounds of rules that may infer something.
    pub max_rounds: u32,
    /// The triples that rules may infer. By default a million, or 20 times the data if that is more.
    pub max_inferred: Option<u64>,
    /// The value of `NOW()`, as an `xsd:dateTime`.
    pub now: Option<String>,
    /// Whether the data's blank nodes keep their labels.
    pub keep_labels: bool,
    /// The syntax of streams, and of files whose extension does not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// The base IRI. By default `file:///` and the file's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The file that stands in for each remote JSON-LD context.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub contexts: BTreeMap<String, PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            infer: true,
            graph_mode: GraphMode::default(),
            on_unsupported: OnUnsupported::default(),
            max_rounds: 1000,
            max_inferred: None,
            now: None,
            keep_labels: false,
            format: None,
            base: None,
            contexts: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Data,
    Shapes,
    Ontology,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub version: String,
    pub world: String,
    /// The paths as typed. None for a graph that is embedded.
    #[serde(default)]
    pub data: Vec<String>,
    #[serde(default)]
    pub shapes: Vec<String>,
    #[serde(default)]
    pub ontology: Vec<String>,
    /// How many `quads` records hold each embedded graph.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub embedded: BTreeMap<Role, u32>,
    #[serde(default)]
    pub options: Options,
    /// What `--on-unsupported skip` left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    #[serde(default)]
    pub prefixes: Prefixes,
    /// The settings of each stage so far, each with its `stage`.
    #[serde(default)]
    pub recipe: Vec<serde_json::Value>,
    /// `i/n`, if the stream is one share of a set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    #[serde(flatten, deserialize_with = "untyped")]
    pub extra: Extra,
}

/// Up to 1 MiB of an input graph, as N-Quads.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Quads {
    pub role: Role,
    /// From 0.
    pub part: u32,
    pub text: String,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Cause {
    pub node: String,
    pub constraint: Key,
    pub component: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Another cause of an injection, which has no injection of its own.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Also {
    pub cause: Cause,
    pub depth: u32,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Operation {
    pub kind: Kind,
    pub polarity: Polarity,
    pub node: String,
    /// The constraint that the operation makes `node` fail, or pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub constraint: Option<Key>,
    pub delete: Vec<String>,
    pub add: Vec<String>,
    #[serde(default)]
    pub detail: String,
    #[serde(flatten)]
    pub extra: Extra,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Injection {
    pub id: Key,
    pub focus: String,
    pub shape: String,
    pub source: String,
    pub constraint: Key,
    pub component: String,
    /// An IRI, or a path in SPARQL's syntax.
    pub path: Option<String>,
    pub severity: String,
    pub cause: Cause,
    pub depth: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Also>,
    pub delete: Vec<String>,
    pub add: Vec<String>,
    pub kinds: Vec<Kind>,
    pub predicates: Vec<String>,
    pub operations: Vec<Operation>,
    pub needs: Needs,
    pub weight: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures: Option<Vec<Failure>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side_effects: Option<u64>,
    #[serde(flatten, deserialize_with = "untyped")]
    pub extra: Extra,
}

impl Injection {
    /// Its target and its causes.
    pub fn constraints(&self) -> impl Iterator<Item = Key> {
        [self.constraint, self.cause.constraint].into_iter().chain(self.also.iter().map(|also| also.cause.constraint))
    }

    /// Makes one of its other causes the `cause`, if `constraint` is one.
    pub fn lead_with(&mut self, constraint: Key) -> bool {
        let Some(also) = self.also.iter_mut().find(|also| also.cause.constraint == constraint) else { return false };
        std::mem::swap(&mut also.cause, &mut self.cause);
        std::mem::swap(&mut also.depth, &mut self.depth);
        true
    }
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub focus: String,
    pub shape: String,
    pub source: String,
    pub constraint: Key,
    pub component: String,
    pub path: Option<String>,
    pub value: Option<String>,
    pub severity: String,
    pub message: String,
    /// The positions of the injections whose own failure it is.
    pub injections: Vec<usize>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Failure {
    /// What makes it one failure and not another.
    pub fn identity(&self) -> (&str, Key, Option<&str>, Option<&str>) {
        (&self.focus, self.constraint, self.path.as_deref(), self.value.as_deref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    Universe,
    Sample,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Case {
    pub id: String,
    pub k: u32,
    pub seed: u64,
    pub injections: Vec<Injection>,
    pub delta: Delta<String>,
    pub repair: Delta<String>,
    pub failures: Vec<Failure>,
    pub needs: Needs,
    pub shortfall: Option<Shortfall>,
    /// Whether each injection is claimed to be necessary.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub necessary: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verified: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// In a suite: whether the case has a `repair.ru`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sparql_repair: Option<bool>,
    #[serde(flatten, deserialize_with = "untyped")]
    pub extra: Extra,
}

/// Why no case covers a constraint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NoFocus,
    Baseline,
    Trivial,
    NoRule,
    Limit,
    Undone,
    Filtered,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Uncovered {
    pub constraint: Key,
    pub source: String,
    pub component: String,
    pub reason: Reason,
}

/// Counts by name.
pub type Counts = BTreeMap<String, u64>;

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct End {
    pub stage: String,
    pub world: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// Of this stage.
    pub counts: Counts,
    /// How many candidates each limit of `expand` cut.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: Counts,
    /// For each constraint that `expand` came to: the reason to give if no injection for it reaches
    /// `draw --cover`. Where shards differ, the greatest holds.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub searched: BTreeMap<Key, Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncovered: Option<Vec<Uncovered>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    #[serde(flatten, deserialize_with = "untyped")]
    pub extra: Extra,
}

impl End {
    /// One of its `counts`, which is 0 if absent.
    pub fn count(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or(0)
    }
}
