//! The page of a test run.

use super::{Block, Entry, Finding, Report};
use crate::{
    examples::{Mismatch, Outcome, Status, Tested},
    lint,
    support::{
        error::Error,
        input::Source,
        text::{counted, name},
    },
};
use std::cmp::Reverse;

pub fn of_test(tested: &Tested) -> Report {
    let Tested { passed, failed, errors, results, coverage, .. } = tested;
    let mut results = Vec::from_iter(results);
    results.sort_by_key(|outcome| Reverse(outcome.status));
    let verdict = match tested.warnings.len() {
        _ if !tested.ok => "FAILED".to_owned(),
        0 => "ok".to_owned(),
        count => format!("ok, with {}", counted(count, "warning")),
    };
    let failures = [(failed, "failed"), (errors, "could not be run")].into_iter().filter(|&(&count, _)| count > 0);
    let failures = failures.map(|(&count, what)| format!("{} {what}", counted(count, "example")));
    let mut report = Report {
        title: format!("misshape test: {verdict}"),
        figures: [("passed", passed), ("failed", failed), ("errors", errors)]
            .map(|(label, count)| (label, count.to_string()))
            .into(),
        errors: failures.chain(tested.flaws()).chain(tested.shortfall()).collect(),
        findings: tested.findings.iter().chain(&tested.mild_findings).map(finding).collect(),
        warnings: tested.warnings.clone(),
        noun: "Examples",
        entries: results.into_iter().map(entry).collect(),
        ..Report::default()
    };
    report.add_coverage(coverage);
    report
}

/// For a run that could not start or end.
pub fn of_error(error: &Error, warnings: &[String]) -> Report {
    let (title, errors) = ("misshape test: FAILED".to_owned(), error.lines().map(str::to_owned).collect());
    Report { title, errors, warnings: warnings.to_owned(), ..Report::default() }
}

fn finding(finding: &lint::Finding) -> Finding {
    Finding {
        level: finding.level.to_string(),
        rule: finding.rule.to_owned(),
        place: finding.first.place(),
        message: finding.message.clone(),
        notes: [finding.whereabouts()].into_iter().chain(finding.help.clone()).collect(),
    }
}

fn entry(outcome: &Outcome) -> Entry {
    let bytes = Source::File(outcome.file.clone().into()).bytes();
    let text =
        bytes.map_or_else(|error| error.to_string(), |bytes| String::from_utf8_lossy(&bytes).trim_end().to_owned());
    let gist = match outcome.problems.first() {
        Some(first) => format!("Expected {}; found {}", first.expected, first.found),
        None => text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim().to_owned(),
    };
    let lines = outcome.problems.iter().flat_map(Mismatch::lines).map(|(indent, line)| " ".repeat(indent) + &line);
    let problems = (outcome.status != Status::Passed)
        .then(|| Block { title: "What went wrong", text: lines.collect::<Vec<_>>().join("\n") });
    Entry {
        id: outcome.file.clone(),
        gist,
        facets: [
            ("status", vec![name(&outcome.status)]),
            ("expected", outcome.expected.iter().map(name).collect()),
            ("change", outcome.change.iter().map(|change| change.words().to_owned()).collect()),
        ]
        .into(),
        blocks: problems.into_iter().chain([Block { title: "The file", text }]).collect(),
        repair: None,
    }
}
