//! Another validator, run as a program on each example.

use super::{Mismatch, Verdict, outcome::Kind};
use crate::{
    rdf::turtle,
    support::{
        error::{At, Error, Result},
        input::is_gzip,
        text::shortened,
    },
    world::{World, files_of},
};
use regex::bytes::Regex;
use std::{
    ffi::OsString,
    fs::File,
    io::{BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    sync::LazyLock,
    time::Duration,
};
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

const DATA: &str = "{data}";
const SHAPES: &str = "{shapes}";
/// Bytes of each of its outputs that are read.
const OUTPUT_BYTES: u64 = 16 << 20;
const QUOTED_LINES: usize = 8;

/// `sh:conforms` in any RDF syntax, or a line such as `Conforms: True`.
static STATED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?ims-u)(?:[#:"]conforms\b.{0,160}?|^\W*conforms\W*)\b(true|false)\b"#).expect("a fixed pattern")
});
/// The same in words.
static AFFIRMED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?im-u)^\W*(the )?(data )?(graph )?conforms\W*$").expect("a fixed pattern"));
static DENIED: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(not|n't) conform|^\W*(the )?(data )?(graph )?(is )?(not valid|invalid|non-?conform\w*)\W*$";
    Regex::new(&format!("(?im-u){words}")).expect("a fixed pattern")
});
static COMPLAINED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?im-u)^\W*(error|fatal)\b").expect("a fixed pattern"));
/// Python, Java and Node.js die with status 1, which is also the status of invalid data.
static DIED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^Traceback \(|^Exception in thread|^\s+at .+:\d+\)?$|Validation Failure")
        .expect("a fixed pattern")
});

pub struct Outside {
    words: Vec<String>,
    shapes: PathBuf,
    limit: Duration,
    /// Holds `shapes`, if they were not one file.
    _merged: Option<NamedTempFile>,
}

impl Outside {
    /// `line` is split into words as a shell would, and nothing in it is expanded.
    pub fn new(line: &str, limit: Duration, world: &World) -> Result<Self> {
        let words = shlex::split(line).ok_or_else(|| Error::input("--validator: a quote is not closed"))?;
        if !words.iter().skip(1).any(|word| word.contains(DATA)) {
            return Err(Error::input("--validator: expected a command with {data} where the example's path goes"));
        }
        let (shapes, merged) = match &*files_of(world.shapes_files())? {
            [file] if !is_gzip(file) => (file.clone(), None),
            _ => {
                let file = tempfile::Builder::new().prefix("shapes").suffix(".ttl").tempfile()?;
                let mut out = BufWriter::new(file.as_file());
                turtle::write(&mut out, &world.terms(), &world.prefixes, world.shapes_graph.triples())?;
                out.flush()?;
                drop(out);
                (file.path().to_owned(), Some(file))
            }
        };
        Ok(Self { words, shapes, limit, _merged: merged })
    }

    /// A program that cannot be started is an error.
    pub(super) fn ask(&self, example: &Path) -> Result<Reply> {
        // Files, since a full pipe would stall it, and a child of its own could hold one open past the limit.
        let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let program = &self.words[0];
        let mut command = Command::new(program);
        command.args(self.words[1..].iter().map(|word| self.filled(word, example)));
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = command.spawn().at(format_args!("--validator: {program} could not be started"))?;
        let status = child.wait_timeout(self.limit)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        let (stdout, stderr) = (contents(&mut stdout)?, contents(&mut stderr)?);
        let answer = status.map_or(Answer::TimedOut(self.limit), |status| answer(status, &stdout, &stderr));
        let has_ended_well = matches!(answer, Answer::Stated(_) | Answer::Status(_)) && !stdout.is_empty();
        let said = if has_ended_well || stderr.is_empty() { &stdout } else { &stderr };
        let said = String::from_utf8_lossy(said);
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let quoted = lines[lines.len().saturating_sub(QUOTED_LINES)..].iter();
        let last_words = quoted.map(|line| format!("| {}", shortened(line, 300))).collect();
        let has_failed = status.is_some_and(|status| !status.success());
        Ok(Reply { program: program.clone(), answer, has_failed, last_words })
    }

    /// A path is put in once and as it is, so that nothing in a file's name is taken for a placeholder or a flag.
    fn filled(&self, word: &str, data: &Path) -> OsString {
        let mut filled = OsString::new();
        for piece in word.split_inclusive('}') {
            let known = [(DATA, data), (SHAPES, &*self.shapes)];
            match known.iter().find_map(|(name, path)| Some((piece.strip_suffix(name)?, path))) {
                Some((before, path)) => filled.extend([before.as_ref(), Path::new(".").join(path).as_os_str()]),
                None => filled.push(piece),
            }
        }
        filled
    }
}

fn contents(file: &mut File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What another validator made of one example.
pub(super) struct Reply {
    program: String,
    answer: Answer,
    /// Whether its status was not 0.
    has_failed: bool,
    last_words: Vec<String>,
}

enum Answer {
    Stated(Verdict),
    /// It printed no verdict, and its status was 0 or 1.
    Status(Verdict),
    /// It printed both verdicts, or an error and status 0.
    Unclear,
    Crashed(ExitStatus),
    TimedOut(Duration),
}

impl Reply {
    /// Whether a validator gives its verdicts by status, so that its silence with status 0 means valid. It must have
    /// exited with 1 on some invalid data, with 0 on none, and must never have said that data is valid.
    pub fn status_tells(replies: &[&Self]) -> bool {
        let is_invalid = |reply: &&&Self| {
            matches!(reply.answer, Answer::Stated(Verdict::Invalid) | Answer::Status(Verdict::Invalid))
        };
        replies.iter().any(|reply| is_invalid(&reply))
            && replies.iter().filter(is_invalid).all(|reply| reply.has_failed)
            && !replies.iter().any(|reply| matches!(reply.answer, Answer::Stated(Verdict::Valid)))
    }

    /// What is wrong with it, if anything. Some validators exit with 0 whatever they find, so that status is a verdict
    /// only where other replies have shown that the `status_tells`.
    pub fn mismatch(self, expected: Verdict, status_tells: bool) -> Option<Mismatch> {
        let program = self.program;
        let (kind, found) = match self.answer {
            Answer::Status(Verdict::Valid) if !status_tells => {
                let why = "printed neither sh:conforms nor Conforms:, and its status alone does not tell";
                (Kind::Crash, format!("no verdict: {program} {why}"))
            }
            Answer::Stated(verdict) | Answer::Status(verdict) if verdict == expected => return None,
            Answer::Stated(verdict) | Answer::Status(verdict) => {
                (Kind::Disagreement, format!("{verdict}, says {program}"))
            }
            Answer::Unclear => (Kind::Crash, format!("no verdict: what {program} printed is unclear")),
            Answer::Crashed(status) => (Kind::Crash, format!("no verdict: {program} crashed ({status})")),
            Answer::TimedOut(limit) => {
                (Kind::Timeout, format!("no verdict: {program} timed out after {limit:?}; see --timeout"))
            }
        };
        Some(Mismatch { details: self.last_words, ..Mismatch::new(kind, expected, found) })
    }
}

/// What its report says, or else its words, or else its status.
fn answer(status: ExitStatus, stdout: &[u8], stderr: &[u8]) -> Answer {
    let is_said = |pattern: &Regex| pattern.is_match(stdout) || pattern.is_match(stderr);
    let reported = [stdout, stderr].into_iter().flat_map(|output| STATED.captures_iter(output));
    let reported: Vec<bool> = reported.map(|found| found[1].eq_ignore_ascii_case(b"true")).collect();
    if reported.is_empty() && is_said(&DIED) {
        return Answer::Crashed(status);
    }
    let says_yes = reported.contains(&true) || is_said(&AFFIRMED);
    let says_no = reported.contains(&false) || is_said(&DENIED);
    let conforms = match (says_yes, says_no) {
        (true, true) => return Answer::Unclear,
        (false, false) if status.success() && is_said(&COMPLAINED) => return Answer::Unclear,
        (false, false) => None,
        _ => Some(says_yes),
    };
    match (status.code(), conforms) {
        (Some(0), Some(true)) => Answer::Stated(Verdict::Valid),
        (Some(0 | 1), Some(false)) => Answer::Stated(Verdict::Invalid),
        (Some(0), None) => Answer::Status(Verdict::Valid),
        (Some(1), None) if stderr.is_empty() || !stdout.is_empty() => Answer::Status(Verdict::Invalid),
        _ => Answer::Crashed(status),
    }
}
