//! Findings: flaws with their places, one for each cause, less those that a baseline accepts.

use super::{Flaw, Rule, linter::Linter};
use crate::support::{
    Map, Set,
    error::{Error, Result},
    input::Source,
    text::counted,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// The shapes cannot mean this.
    Error,
    Warning,
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// `lint --json` writes it as it is.
#[derive(Serialize)]
pub struct Report {
    pub errors: usize,
    pub warnings: usize,
    /// Occurrences that the baseline has.
    pub accepted: usize,
    /// In the order of their first places.
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    pub message: String,
    /// The likely mend.
    pub help: Option<String>,
    #[serde(flatten)]
    pub first: Occurrence,
    pub count: usize,
    pub others: Vec<Occurrence>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Occurrence {
    pub file: String,
    pub line: Option<u64>,
    pub column: Option<usize>,
    /// The nearest named node, and the innermost path below it.
    pub shape: String,
    /// The predicate and its value, as far as the finding is about those.
    pub statement: String,
}

impl Occurrence {
    /// Such as `shapes.ttl:12:5`.
    pub fn place(&self) -> String {
        match self.line.zip(self.column) {
            Some((line, column)) => format!("{}:{line}:{column}", self.file),
            None => self.file.clone(),
        }
    }
}

impl Finding {
    /// Where it is, in the words of the shapes.
    pub fn whereabouts(&self) -> String {
        match self.others.len() {
            0 => format!("in {}", self.first.shape),
            1 => format!("in {}, and in 1 more place", self.first.shape),
            more => format!("in {}, and in {more} more places", self.first.shape),
        }
    }
}

/// On one line.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rule, level, message, .. } = self;
        write!(out, "{}: {level}[{rule}]: {message} ({})", self.first.place(), self.whereabouts())?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

/// What tells an occurrence from the others, wherever its lines have moved.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fingerprint {
    rule: String,
    shape: String,
    statement: String,
}

impl Fingerprint {
    fn new(rule: &str, occurrence: &Occurrence) -> Self {
        Self { rule: rule.to_owned(), shape: occurrence.shape.clone(), statement: occurrence.statement.clone() }
    }
}

/// The occurrences that are accepted, and how many of each.
#[derive(Default)]
pub struct Baseline(Map<Fingerprint, usize>);

impl Baseline {
    /// From what `lint --json` wrote.
    pub fn read(source: Source) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            findings: Vec<StoredFinding>,
        }
        #[derive(Deserialize)]
        struct StoredFinding {
            rule: String,
            #[serde(flatten)]
            first: Occurrence,
            #[serde(default)]
            others: Vec<Occurrence>,
        }
        let name = source.name();
        let parse =
            |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|error| Error::input(error.to_string()).at(&name));
        let stored: Stored = source
            .bytes()
            .and_then(parse)
            .map_err(|error| error.hint("a baseline is what `misshape lint --json` writes when it is given none"))?;
        let mut baseline = Self::default();
        for StoredFinding { rule, first, others } in &stored.findings {
            for occurrence in others.iter().chain([first]) {
                *baseline.0.entry(Fingerprint::new(rule, occurrence)).or_default() += 1;
            }
        }
        Ok(baseline)
    }
}

impl Report {
    pub fn summary(&self) -> String {
        let found = match self.findings.len() {
            0 => "no findings".to_owned(),
            _ => format!("{} and {}", counted(self.errors, "error"), counted(self.warnings, "warning")),
        };
        if self.accepted == 0 { found } else { format!("{found}, and {} that the baseline accepts", self.accepted) }
    }

    pub(super) fn new(linter: &Linter, found: Vec<(&'static Rule, Vec<Flaw>)>, baseline: &Baseline) -> Self {
        let (mut unspent, mut accepted, mut findings) = (baseline.0.clone(), 0, Vec::new());
        for (rule, flaws) in found {
            let mut seen = Set::default();
            let flaws = flaws.iter().filter(|flaw| seen.insert((flaw.site, &flaw.message)));
            // A flaw with no place is in an imported file.
            let mut placed: Vec<_> = flaws.filter_map(|flaw| Some((linter.occurrence(flaw.site)?, flaw))).collect();
            placed.sort_by(|a, b| (&a.0, &a.1.message).cmp(&(&b.0, &b.1.message)));
            let mut causes = BTreeMap::<_, Finding>::new();
            for (occurrence, flaw) in placed {
                if let Some(left @ 1..) = unspent.get_mut(&Fingerprint::new(rule.name, &occurrence)) {
                    *left -= 1;
                    accepted += 1;
                    continue;
                }
                let level = if flaw.is_mild { Level::Warning } else { rule.level };
                if let Some(finding) = causes.get_mut(&(&flaw.message, level)) {
                    finding.count += 1;
                    finding.others.push(occurrence);
                    continue;
                }
                let (message, help) = (flaw.message.clone(), flaw.help.clone());
                let finding =
                    Finding { rule: rule.name, level, message, help, first: occurrence, count: 1, others: Vec::new() };
                causes.insert((&flaw.message, level), finding);
            }
            findings.extend(causes.into_values());
        }
        findings.sort_by(|a, b| a.first.cmp(&b.first));
        let errors = findings.iter().filter(|finding| finding.level == Level::Error).count();
        Self { errors, warnings: findings.len() - errors, accepted, findings }
    }
}
