//! An answer, and the graph that it makes of the broken one.

use super::{ScoreOptions, fences, line::Fields, reply};
use crate::{
    query::update::{Editor, Update},
    rdf::{
        Delta, Id, Quad, Terms, literal,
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
        text::name,
    },
    world::World,
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// What `NOW()` gives an update where the suite fixes no time: the same answer must always get the same score.
const DEFAULT_NOW: &str = "1970-01-01T00:00:00Z";

/// The fields that can hold an answer.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Sparql,
    Patch,
    Graph,
    Completion,
}

pub enum Answer {
    Sparql(String),
    Patch(String),
    /// A model's whole reply.
    Completion(String),
    /// Edits to make in order.
    Steps(Vec<Answer>),
    Graph(PathBuf),
}

pub struct Applied {
    /// The repaired graph, sorted.
    pub quads: Vec<Quad>,
    /// Whether the last update or patch changed nothing.
    pub ends_idle: bool,
}

/// One update or patch, parsed.
enum Step {
    Update(Update),
    Patch(Delta<Quad>),
}

#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Answer {
    /// `folder` is that of the answers file.
    pub fn new(fields: &Fields, folder: &Path) -> Result<Self> {
        let (form, json) = form(fields)?;
        let one = |text: String| {
            let text = text.trim_start_matches('\u{feff}').to_owned();
            match form {
                Form::Sparql => Self::Sparql(text),
                Form::Patch => Self::Patch(text),
                Form::Completion => Self::Completion(text),
                Form::Graph => Self::Graph(folder.join(text)),
            }
        };
        match (serde_json::from_str(json), form) {
            (Ok(Texts::One(text)), _) => Ok(one(text)),
            (_, Form::Graph) => Err(Error::input(r#""graph" is not a string of Unicode text"#)),
            (Ok(Texts::Many(texts)), _) => Ok(Self::Steps(texts.into_iter().map(one).collect())),
            _ => Err(Error::input(format!("{:?} is not a string of Unicode text, or a list of them", name(&form)))),
        }
    }

    /// What a line with a query gives to be applied first, which may be nothing.
    pub fn before_query(fields: &Fields, folder: &Path) -> Result<Self> {
        if forms(fields).is_empty() { Ok(Self::Steps(Vec::new())) } else { Self::new(fields, folder) }
    }

    pub fn apply(&self, world: &World, terms: &Terms, broken: &[Quad], options: &ScoreOptions) -> Result<Applied> {
        let answers = match self {
            Self::Graph(path) => {
                let quads = read_graph(terms, path, world.options.keep_labels, options)?;
                return Ok(Applied { quads, ends_idle: false });
            }
            Self::Steps(answers) => answers,
            one => std::slice::from_ref(one),
        };
        let at =
            |number: usize, error: Error| if answers.len() > 1 { error.at(format!("step {number}")) } else { error };
        let allowance = limits::ANSWER_STEPS + limits::ANSWER_STEPS_PER_QUAD * broken.len() as u64;
        let mut editor = Editor::new(terms, broken.to_vec(), allowance, Some(now(world, terms)));
        let mut steps = Vec::new();
        for (number, answer) in (1..).zip(answers) {
            steps.push(answer.parse(world, terms).map_err(|error| at(number, error))?);
        }
        let mut before_last = None;
        for (number, step) in (1..).zip(steps) {
            before_last = Some(editor.changes());
            match step {
                Step::Update(update) => editor.run(&update).map_err(|error| at(number, error))?,
                Step::Patch(edits) => editor.edit(&edits),
            }
        }
        Ok(Applied { ends_idle: before_last == Some(editor.changes()), quads: editor.finish() })
    }

    fn parse(&self, world: &World, terms: &Terms) -> Result<Step> {
        match self {
            Self::Sparql(text) => {
                Update::parse(text, &world.prefixes).map(Step::Update).map_err(|error| blame_fence(text, error))
            }
            Self::Patch(text) => read_patch(terms, text).map_err(|error| blame_fence(text, error)),
            Self::Completion(reply) => reply::read(reply, |code| read_code(world, terms, code)),
            Self::Steps(_) | Self::Graph(_) => Err(Error::input("a step is an update or a patch")),
        }
    }
}

/// The forms that a line has, each with its JSON. A form that is `null` is absent, as in a row of a table.
fn forms(fields: &Fields) -> Vec<(Form, &str)> {
    let forms = [Form::Sparql, Form::Patch, Form::Graph, Form::Completion].into_iter();
    let mut given: Vec<_> = forms.filter_map(|form| Some((form, fields.get(&name(&form))?.get()))).collect();
    given.retain(|&(_, json)| json != "null");
    given
}

/// The form that an answer is in.
fn form(fields: &Fields) -> Result<(Form, &str)> {
    let mut given = forms(fields);
    // A task that comes back with its answer added still holds the text of its own `graph`.
    let is_text = |json| serde_json::from_str::<String>(json).is_ok_and(|text| text.contains('\n'));
    if given.len() > 1 {
        given.retain(|&(form, json)| form != Form::Graph || !is_text(json));
    }
    match given[..] {
        // A harness that cuts the code out of a reply may pass the reply along as well.
        [only] | [only, (Form::Completion, _)] => Ok(only),
        _ => Err(Error::input(r#"an answer has exactly one of "completion", "sparql", "patch" and "graph""#)),
    }
}

pub fn now(world: &World, terms: &Terms) -> Id {
    terms.intern(&literal::xsd(world.options.now.as_deref().unwrap_or(DEFAULT_NOW), "dateTime"))
}

/// Our own labels are hashes, so a model that writes one has copied it from its task. A kept `_:b1` may be chance.
pub fn is_label(world: &World, terms: &Terms, label: &str) -> bool {
    !world.options.keep_labels && terms.find(label).is_some()
}

fn read_patch(terms: &Terms, text: &str) -> Result<Step> {
    patch::read(terms, text).map(Step::Patch).at("not an RDF Patch")
}

fn read_code(world: &World, terms: &Terms, code: &str) -> Result<Step> {
    if patch::is_patch(code) {
        return read_patch(terms, code);
    }
    match Update::parse_naming(code, &world.prefixes, &|label| is_label(world, terms, label))? {
        update if update.is_empty() => Err(Error::input("there is no update or patch in it")),
        update => Ok(Step::Update(update)),
    }
}

/// Only text that has failed to parse is searched, since a literal may hold a fence.
fn blame_fence(text: &str, error: Error) -> Error {
    match fences::last_code_block(text) {
        Some(_) => Error::input("the answer is in a Markdown code fence (```)")
            .hint(r#"give only the text inside it, or give the whole reply as "completion""#),
        None => error,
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
    let run = Run::QUIET;
    let (dictionary, [graph]) = load::load([merge], &options.contexts, run)?;
    let mut ids = vec![None; dictionary.len()];
    let mut intern =
        |quad: &Quad| quad.map(|id| *ids[id.index()].get_or_insert_with(|| terms.intern(dictionary.text(id))));
    Ok(sorted(graph.quads.iter().map(&mut intern).collect()))
}
