//! A line of an answers file, and the graph that it makes of the broken one.

use super::ScoreOptions;
use crate::{
    query::update::Update,
    rdf::{
        Quad, Terms, literal,
        load::{self, Document, Merge},
        matching::sorted,
        read::{self, Format},
    },
    suite::patch,
    support::{
        error::{At, Error, Result},
        input::Source,
        limits,
        run::Run,
    },
    world::World,
};
use serde_json::value::RawValue;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// What `NOW()` gives an update where the suite fixes no time: the same answer must always get the same score.
const DEFAULT_NOW: &str = "1970-01-01T00:00:00Z";
const FORMS: [&str; 3] = ["sparql", "patch", "graph"];

/// Fields as they were written, so that no number is rounded on its way through.
pub type Fields = BTreeMap<String, Box<RawValue>>;

/// The case that a line names, and its other fields.
pub fn read_line(line: &[u8]) -> Result<(String, Fields)> {
    let mut fields: Fields = serde_json::from_slice(line).map_err(|error| {
        if line == b"{" || line.starts_with(b"[") {
            return Error::input("answers are JSON Lines, one object a line")
                .hint("write them with `jq -c`, or `jq -c '.[]'` for an array");
        }
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Error::input(format!("not a JSON object: {cause}, at column {}", error.column()))
    })?;
    let case = fields.remove("case").and_then(|case| serde_json::from_str(case.get()).ok());
    let case = case.ok_or_else(|| Error::input(r#"an answer names its case, as in "case":"k03/case-000""#))?;
    Ok((case, fields))
}

pub enum Answer {
    Sparql(String),
    Patch(String),
    Graph(PathBuf),
}

impl Answer {
    /// `folder` is that of the answers file. A form that is `null` is absent, as in a row of a table.
    pub fn new(fields: &Fields, folder: &Path) -> Result<Self> {
        let mut given =
            FORMS.iter().filter_map(|&form| Some((form, fields.get(form)?.get()))).filter(|f| f.1 != "null");
        let (Some((form, json)), None) = (given.next(), given.next()) else {
            return Err(Error::input(r#"an answer has exactly one of "sparql", "patch" and "graph""#));
        };
        let text: String = serde_json::from_str(json)
            .map_err(|_| Error::input(format!("{form:?} is not a string of Unicode text")))?;
        let text = text.trim_start_matches('\u{feff}');
        Ok(match form {
            "sparql" => Self::Sparql(text.to_owned()),
            "patch" => Self::Patch(text.to_owned()),
            _ => Self::Graph(folder.join(text)),
        })
    }

    /// The repaired graph, sorted.
    pub fn apply(&self, world: &World, terms: &Terms, broken: &[Quad], options: &ScoreOptions) -> Result<Vec<Quad>> {
        match self {
            Self::Sparql(text) => {
                let prefixes = world.prefixes.clone().with_defaults();
                let update = Update::parse(text, &prefixes).map_err(|error| blame_fence(text, error))?;
                let now = literal::xsd(world.options.now.as_deref().unwrap_or(DEFAULT_NOW), "dateTime");
                let steps = limits::ANSWER_STEPS + limits::ANSWER_STEPS_PER_QUAD * broken.len() as u64;
                update.at_time(terms.intern(&now)).apply(terms, broken.to_vec(), steps)
            }
            Self::Patch(text) => {
                let edits =
                    patch::read(terms, text).map_err(|error| blame_fence(text, error.at("not an RDF Patch")))?;
                Ok(edits.applied_to(broken))
            }
            Self::Graph(path) => read_graph(terms, path, world.options.keep_labels, options),
        }
    }
}

/// Only text that has failed to parse is searched, since a literal may hold a fence.
fn blame_fence(text: &str, error: Error) -> Error {
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    match text.lines().any(is_fence) {
        true => Error::input("the answer is in a Markdown code fence (```); give only the text inside it"),
        false => error,
    }
}

fn read_graph(terms: &Terms, path: &Path, keeps_labels: bool, options: &ScoreOptions) -> Result<Vec<Quad>> {
    if path.as_os_str().as_encoded_bytes().contains(&b'\n') {
        return Err(Error::input(r#""graph" is the path of a file, not its text"#));
    }
    // A pipe or a device might never end.
    if !fs::metadata(path).at(path.display())?.is_file() {
        return Err(Error::input("not a regular file").at(path.display()));
    }
    let source = Source::File(path.to_owned());
    let format = Format::of_path(path).or(options.format).unwrap_or(Format::NQuads);
    let base = options.base.clone().unwrap_or_else(|| read::default_base(&source));
    let documents = vec![Document { source, format, base }];
    let merge = Merge { documents, letter: 'a', keeps_labels, keeps_graph_names: true };
    // Answers are already spread over the threads, and reading one has no progress worth showing.
    let run = Run { jobs: 1, observer: &std::sync::Mutex::new(Vec::new()) };
    let (dictionary, [graph]) = load::load([merge], &options.contexts, run)?;
    let mut ids = vec![None; dictionary.len()];
    let mut intern =
        |quad: &Quad| quad.map(|id| *ids[id.index()].get_or_insert_with(|| terms.intern(dictionary.text(id))));
    Ok(sorted(graph.quads.iter().map(&mut intern).collect()))
}
