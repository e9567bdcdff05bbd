//! The result of a test run. `test --json` writes it as it is, and every other form is made from it.

use super::{Coverage, Verdict};
use crate::{
    lint::{Finding, Level},
    support::text::counted,
};
use serde::Serialize;

#[derive(Serialize)]
pub struct Tested {
    /// Whether every example passed, the shapes have no error, and the coverage is enough.
    pub ok: bool,
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
    /// In the order of the files' paths.
    pub results: Vec<Outcome>,
    pub coverage: Coverage,
    /// The percentage that the coverage has to reach.
    pub min_coverage: Option<f64>,
    /// The errors that `lint` finds in the shapes, less those that are accepted.
    pub findings: Vec<Finding>,
    /// Its warnings, which fail nothing.
    #[serde(skip)]
    pub mild_findings: Vec<Finding>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Outcome {
    /// As the user would type it.
    pub file: String,
    /// None for a file whose name does not tell.
    pub expected: Option<Verdict>,
    pub status: Status,
    /// What the shapes now make of it, if they are why it failed.
    pub change: Option<Change>,
    /// Empty if it passed.
    pub problems: Vec<Mismatch>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    /// There is no verdict.
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    NewlyRejected,
    NewlyAccepted,
    StillInvalid,
}

impl Change {
    pub fn words(self) -> &'static str {
        match self {
            Self::NewlyRejected => "newly rejected",
            Self::NewlyAccepted => "newly accepted",
            Self::StillInvalid => "still invalid, for another reason",
        }
    }
}

/// One way in which an example did not do as expected, in words with prefixed names.
#[derive(Serialize)]
pub struct Mismatch {
    pub kind: Kind,
    /// The constraint that it concerns, by name.
    pub constraint: Option<String>,
    pub expected: String,
    pub found: String,
    /// Failures, or the last words of another validator.
    pub details: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Verdict,
    /// It fails, but not for its recorded reason.
    Reason,
    Severity,
    /// The other validator's verdict is wrong.
    Disagreement,
    /// A manifest lists it, and it is gone.
    Missing,
    /// It looks like an example, and has no verdict or no syntax in its name.
    NotRun,
    /// Shapes that reject every graph would pass the examples of this manifest.
    NoValidExample,
    Unreadable,
    /// The other validator gave no verdict.
    Crash,
    Timeout,
}

impl Mismatch {
    pub fn new(kind: Kind, expected: impl ToString, found: impl ToString) -> Self {
        Self { kind, constraint: None, expected: expected.to_string(), found: found.to_string(), details: Vec::new() }
    }

    pub fn status(&self) -> Status {
        match self.kind {
            Kind::Verdict | Kind::Reason | Kind::Severity | Kind::Disagreement => Status::Failed,
            Kind::Missing | Kind::NotRun | Kind::NoValidExample => Status::Failed,
            Kind::Unreadable | Kind::Crash | Kind::Timeout => Status::Error,
        }
    }

    /// Each with how far in it goes.
    pub fn lines(&self) -> Vec<(usize, String)> {
        let (expected, found) = (format!("expected: {}", self.expected), format!("found:    {}", self.found));
        let head = self.constraint.iter().cloned().chain([expected, found]).map(|line| (0, line));
        head.chain(self.details.iter().map(|line| (2, line.clone()))).collect()
    }
}

impl Outcome {
    pub fn new(file: String, expected: impl Into<Option<Verdict>>, problems: Vec<Mismatch>) -> Self {
        let status = problems.iter().map(Mismatch::status).max().unwrap_or(Status::Passed);
        let expected = expected.into();
        let change = problems.iter().find_map(|problem| match (problem.kind, expected?) {
            (Kind::Verdict, Verdict::Valid) => Some(Change::NewlyRejected),
            (Kind::Verdict, Verdict::Invalid) => Some(Change::NewlyAccepted),
            (Kind::Reason | Kind::Severity, _) => Some(Change::StillInvalid),
            _ => None,
        });
        Self { file, expected, status, change, problems }
    }
}

impl Tested {
    pub fn new(results: Vec<Outcome>, coverage: Coverage) -> Self {
        let count = |status| results.iter().filter(|outcome| outcome.status == status).count();
        let [passed, failed, errors] = [Status::Passed, Status::Failed, Status::Error].map(count);
        let ok = failed + errors == 0;
        Self {
            ok,
            passed,
            failed,
            errors,
            results,
            coverage,
            min_coverage: None,
            findings: Vec::new(),
            mild_findings: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn add_findings(&mut self, findings: Vec<Finding>) {
        let (errors, warnings): (Vec<_>, _) = findings.into_iter().partition(|finding| finding.level == Level::Error);
        self.mild_findings = warnings;
        self.ok &= errors.is_empty();
        self.findings = errors;
    }

    /// A sentence, if the shapes have errors.
    pub fn flaws(&self) -> Option<String> {
        let errors = counted(self.findings.len(), "error");
        (!self.findings.is_empty())
            .then(|| format!("lint finds {errors} in the shapes; mend each, or accept it with --allow or --baseline"))
    }

    pub fn require_coverage(&mut self, percent: f64) {
        self.min_coverage = Some(percent);
        self.ok &= self.shortfall().is_none();
    }

    /// A sentence, if the coverage is not enough.
    pub fn shortfall(&self) -> Option<String> {
        let least = self.min_coverage.filter(|&least| self.coverage.percent < least)?;
        Some(format!("the coverage is {}, below --min-coverage {least}%", self.coverage.shown()))
    }
}
