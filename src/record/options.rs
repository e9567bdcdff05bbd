//! The settings of a load, which a header and a suite record.

use crate::rdf::read::Format;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

/// What constraints and rules see.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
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
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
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
    /// Whether subclass, subproperty, domain and range inference runs in every check.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rdfs: bool,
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
    /// The base of relative IRIs in the shapes' queries, if they have any. By default that of the shapes file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query_base: Option<String>,
    /// The file that stands in for each remote JSON-LD context.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub contexts: BTreeMap<String, PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            infer: true,
            rdfs: false,
            graph_mode: GraphMode::default(),
            on_unsupported: OnUnsupported::default(),
            max_rounds: 1000,
            max_inferred: None,
            now: None,
            keep_labels: false,
            format: None,
            base: None,
            query_base: None,
            contexts: BTreeMap::new(),
        }
    }
}
