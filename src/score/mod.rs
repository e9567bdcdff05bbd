//! Grading a repair tool's answers to a suite.

mod answer;
mod feedback;
mod fences;
mod line;
mod marks;
mod query;
mod reply;
mod reward;
mod summary;
mod thinking;

pub use answer::Answer;
pub use marks::{Attempt, mark};
pub use summary::Summary;

use crate::{
    rdf::{read::Format, value::Literals},
    record::{self, About, Record, Score, Type},
    suite::Benchmark,
    support::{
        error::{At, Error, Result},
        input::Source,
        run::Run,
    },
};
use line::{Fields, Line};
use std::{
    collections::BTreeMap,
    io::Write,
    path::{Path, PathBuf},
};
use summary::Tally;

const BLOCK_BYTES: usize = 1 << 20;

/// How answers are read and compared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoreOptions {
    /// How literals compare.
    pub literals: Literals,
    /// Whether each score gets its `feedback`.
    pub feedback: bool,
    /// The syntax of graph answers whose extension does not tell. By default N-Quads.
    pub format: Option<Format>,
    /// The base IRI of graph answers. By default `file:///` and the file's name.
    pub base: Option<String>,
    /// The file that stands in for each remote JSON-LD context.
    pub contexts: BTreeMap<String, PathBuf>,
}

impl Default for ScoreOptions {
    fn default() -> Self {
        Self { literals: Literals::Value, feedback: false, format: None, base: None, contexts: BTreeMap::new() }
    }
}

/// An answer that needs no tool, to compare a tool with.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Builtin {
    /// Change nothing
    Noop,
    /// Delete every triple whose subject or object is a failing node
    Delete,
    /// Delete the triples that the report names
    Drop,
    /// Make the smallest plausible edit for each failure
    Mend,
    /// Apply the recorded repair
    Oracle,
}

/// What to score.
pub enum Answers {
    /// JSON Lines, an answer a line.
    Lines(Vec<Source>),
    /// One built-in answer to each case.
    Builtin(Builtin),
}

#[derive(serde::Serialize)]
struct ScoreLine<'a> {
    case: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    builtin: Option<Builtin>,
    #[serde(flatten)]
    marks: Score,
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    fields: Fields,
}

impl Record for ScoreLine<'_> {
    const TYPE: Type = Type::Score;
}

/// To a line with a query.
#[derive(serde::Serialize)]
struct ReplyLine<'a> {
    case: &'a str,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Record for ReplyLine<'_> {
    const TYPE: Type = Type::Reply;
}

enum Response<'a> {
    /// With the position of its case.
    Score(usize, Box<ScoreLine<'a>>),
    Reply(ReplyLine<'a>),
}

/// Writes a `score` record for each answer to the suite or suites in `folder`, in the answers' order, and then the `summary`.
/// A line with a query gets a `reply`. Before it waits for more answers, it flushes the scores of those that have come.
pub fn score(
    folder: &Path,
    answers: Answers,
    options: &ScoreOptions,
    run: Run,
    out: &mut dyn Write,
) -> Result<Summary> {
    let benchmark = Benchmark::load(folder, run)?;
    let grade = |position: usize, attempt, fields| {
        let entry = &benchmark.entries[position];
        let builtin = if let Attempt::Builtin(builtin) = attempt { Some(builtin) } else { None };
        let marks = mark(benchmark.world(entry), &entry.case, attempt, options).at(entry.folder.display())?;
        let fields = line::set_apart(fields, &marks);
        let score = ScoreLine { case: &entry.id, builtin, marks, about: benchmark.about(entry), fields };
        Ok(Response::Score(position, score.into()))
    };
    let mut tally = Tally::new(&benchmark);
    let mut write = |response: Response, out: &mut dyn Write| match response {
        Response::Reply(reply) => record::write(out, &reply),
        Response::Score(position, score) => {
            tally.add(position, line::model(&score.fields), &score.marks);
            run.observer.progress(tally.answers, None, "answers");
            record::write(out, &*score)
        }
    };
    match answers {
        Answers::Builtin(builtin) => {
            let work = |position| grade(position, Attempt::Builtin(builtin), Fields::new());
            run.ordered((0..benchmark.entries.len()).map(Ok), work, |scored| write(scored, out))?;
        }
        Answers::Lines(sources) => {
            let mut is_empty = true;
            for source in sources {
                let name = source.name();
                let home = source.lasting_path().and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
                let work = |(number, line): (u64, &[u8])| {
                    let Line { position, fields } = Line::read(line, &benchmark).at(format_args!("{name}:{number}"))?;
                    let Some(query) = line::query(&fields) else {
                        return grade(position, Attempt::Given(Answer::new(&fields, &home)), fields);
                    };
                    let entry = &benchmark.entries[position];
                    let text = query.and_then(|query| {
                        let updates = Answer::before_query(&fields, &home)?;
                        query::reply(benchmark.world(entry), &entry.case, &updates, &query, options)
                    });
                    let error = text.as_ref().err().map(Error::to_string);
                    let text = text.unwrap_or_else(|error| format!("The query could not be run: {error}\n"));
                    Ok(Response::Reply(ReplyLine { case: &entry.id, text, error }))
                };
                for block in source.arrivals(BLOCK_BYTES)? {
                    let block = block?;
                    let lines: Vec<_> = block.lines().collect();
                    is_empty &= lines.is_empty();
                    let run = Run { jobs: run.jobs.min(lines.len()), ..run };
                    run.ordered(lines.into_iter().map(Ok), work, |scored| write(scored, out))?;
                    out.flush()?;
                }
            }
            if is_empty {
                return Err(Error::input("there are no answers: the input is empty; did the repair tool fail?"));
            }
        }
    }
    let summary = tally.summary(run);
    record::write(out, &summary)?;
    Ok(summary)
}
