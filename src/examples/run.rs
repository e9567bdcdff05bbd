//! Holding examples to their verdicts, and to what a manifest recorded.

use super::{
    Coverage, Mismatch, Outcome, Outside, Paths, Status, Tested, Verdict,
    claims::{self, Reason, Recorded},
    coverage::Bearing,
    find::Example,
    graph::{Graph, read_example},
    listed::Listed,
    outcome::Kind,
    outside::Reply,
};
use crate::{
    engine::Failure,
    shapes::{ConstraintId, Severity},
    support::{
        error::{At, Error, Result},
        input::Source,
        run::Run,
        text::counted,
    },
    world::World,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

/// Failures that are spelt out for one example. The rest are counted.
const SHOWN: usize = 5;

/// Runs the examples under the world's shapes, which are parsed once for all. `inputs` are the world's own files.
pub fn test(
    world: &World,
    paths: &Paths,
    inputs: &[PathBuf],
    least: Severity,
    outside: Option<&Outside>,
    run: Run,
) -> Result<Tested> {
    let found = paths.find(world.options.format.is_some(), inputs)?;
    let Listed { examples, records, unrun } = Listed::new(world, found, run)?;
    let work = |example: &Example| {
        let warnings = Mutex::new(Vec::new());
        let (problems, bearings) =
            try_example(world, example, records.get(&example.place), least, Run { observer: &warnings, ..run })
                .unwrap_or_else(|error| (vec![unreadable(example.verdict, &error)], BTreeMap::new()));
        let outside = outside.filter(|_| problems.iter().all(|problem| problem.status() != Status::Error));
        let reply = outside.map(|outside| outside.ask(&example.file)).transpose()?;
        Ok(Tried { problems, bearings, reply, warnings: warnings.into_inner().unwrap_or_default() })
    };
    let mut tried = Vec::new();
    run.ordered(examples.iter().map(Ok), work, |own| {
        tried.push(own);
        run.observer.progress(tried.len() as u64, Some(examples.len() as u64), "examples");
        Ok(())
    })?;
    warn(&examples, &tried, run);

    let status_tells = Reply::status_tells(&Vec::from_iter(tried.iter().filter_map(|own| own.reply.as_ref())));
    let (mut results, mut bearings) = (Vec::new(), Vec::new());
    for (example, Tried { mut problems, bearings: own, reply, .. }) in examples.iter().zip(tried) {
        if let Some(problem) = reply.and_then(|reply| reply.mismatch(example.verdict, status_tells)) {
            let label = records.get(&example.place).and_then(|recorded| recorded.label.clone());
            problems.push(Mismatch { constraint: label, ..problem });
        }
        results.push(Outcome::new(example.file.display().to_string(), example.verdict, problems));
        bearings.push(own);
    }
    let all = results.iter().zip(&bearings).flat_map(|(outcome, own)| {
        own.iter().map(|(&constraint, &bearing)| (constraint, bearing, outcome.file.as_str()))
    });
    let coverage = Coverage::new(world, &all.collect::<Vec<_>>(), "example");
    results.extend(unrun);
    results.sort_by(|a, b| Path::new(&a.file).cmp(Path::new(&b.file)));
    Ok(Tested::new(results, coverage))
}

/// What came of one example.
struct Tried {
    problems: Vec<Mismatch>,
    bearings: Bearings,
    /// That of the other validator.
    reply: Option<Reply>,
    warnings: Vec<String>,
}

/// Gives each warning once, with the first file that it is about.
fn warn(examples: &[Example], tried: &[Tried], run: Run) {
    let mut files = BTreeMap::<&str, Vec<&Path>>::new();
    for (example, own) in examples.iter().zip(tried) {
        own.warnings.iter().for_each(|warning| files.entry(warning).or_default().push(&example.file));
    }
    for (warning, files) in files {
        let first = files[0].display().to_string();
        match files.len() - 1 {
            0 if warning.contains(&first) => run.warn(warning),
            0 => run.warn(format!("{first}: {warning}")),
            others => run.warn(format!("{first} and {}: {warning}", counted(others, "other example"))),
        }
    }
}

pub(super) fn unreadable(verdict: Verdict, error: &Error) -> Mismatch {
    Mismatch::new(Kind::Unreadable, verdict, format!("no verdict: {error}"))
}

type Bearings = BTreeMap<ConstraintId, Bearing>;

fn try_example(
    world: &World,
    example: &Example,
    recorded: Option<&Recorded>,
    min_severity: Severity,
    run: Run,
) -> Result<(Vec<Mismatch>, Bearings)> {
    let (terms, name) = (&world.terms(), example.file.display());
    let triples = read_example(world, terms, Source::File(example.file.clone()), run)?;
    let graph = Graph::new(world, terms, &triples).at(&name)?;
    world.require_defined(&graph.validator()).at(&name)?;
    let (nothing, causes) = (Recorded::default(), graph.causes());
    let recorded = recorded.unwrap_or(&nothing);
    let is_mild = graph.severity().is_some_and(|worst| worst < min_severity);
    let problems = match example.verdict {
        Verdict::Valid if is_mild => Vec::new(),
        // A file that was made to show a warning is still held to that warning.
        Verdict::Invalid if is_mild && recorded.results.is_empty() => {
            vec![Mismatch::new(Kind::Verdict, Verdict::Invalid, Verdict::Valid)]
        }
        verdict => problems(&graph, &causes, verdict, recorded),
    };
    let least = if problems.is_empty() { Bearing::Masked } else { Bearing::Broken };
    let mut bearings: Bearings = causes.iter().map(|cause| (cause.constraint, least)).collect();
    if problems.is_empty() {
        let guarded = graph.guarded().at(&name)?;
        bearings.extend(guarded.into_iter().map(|constraint| (constraint, Bearing::Verdict)));
    }
    Ok((problems, bearings))
}

/// The ways in which a graph, with its `causes`, is not as expected.
pub(super) fn problems(graph: &Graph, causes: &[Failure], verdict: Verdict, recorded: &Recorded) -> Vec<Mismatch> {
    let (world, terms, failures) = (graph.world, graph.terms, graph.failures());
    let failing = |kind, expected: String| Mismatch {
        details: details(graph),
        ..Mismatch::new(kind, expected, format!("invalid, with {}", counted(failures.len(), "failure")))
    };
    if verdict == Verdict::Valid {
        return Vec::from_iter((!failures.is_empty()).then(|| failing(Kind::Verdict, verdict.to_string())));
    }
    let expected = Reason::new(world, terms, &recorded.reason, causes).missing().map(|(claim, needed, found)| {
        let times = if found == 0 { String::new() } else { format!(" {needed} times, not {found}") };
        format!("invalid, failing {}{times}", claim.words(world))
    });
    let wrong = match expected {
        _ if failures.is_empty() => {
            Some(Mismatch::new(Kind::Verdict, expected.unwrap_or(verdict.to_string()), Verdict::Valid))
        }
        expected => expected.map(|expected| failing(Kind::Reason, expected)),
    };
    let mut regraded = claims::regraded(world, terms, &recorded.results, failures);
    regraded.dedup_by_key(|(failure, severity)| (failure.constraint, *severity));
    let severity = |severity: &str| format!("severity {}", world.prefixes.shorten(severity));
    let regraded = regraded.into_iter().map(|(failure, was)| Mismatch {
        constraint: Some(world.name(failure.constraint).to_string()),
        ..Mismatch::new(Kind::Severity, severity(was), severity(world.severity(failure.constraint)))
    });
    let regraded: Vec<Mismatch> = regraded.collect();
    let worst = recorded.results.iter().map(|(_, severity)| Severity::named(severity)).max();
    let wrong = wrong.or_else(|| {
        let (expected, found) = worst.zip(graph.severity()).filter(|(was, is)| is < was && regraded.is_empty())?;
        Some(Mismatch::new(Kind::Severity, format!("severity {expected:?}"), format!("severity {found:?} at worst")))
    });
    wrong.map(|wrong| Mismatch { constraint: recorded.label.clone(), ..wrong }).into_iter().chain(regraded).collect()
}

fn details(graph: &Graph) -> Vec<String> {
    let (world, validator, mut lines) = (graph.world, graph.validator(), Vec::new());
    for failure in graph.failures().iter().take(SHOWN) {
        let complaint = world.complaint(&validator, failure);
        lines.push(format!("{}: {}", complaint.severity, complaint.gist()));
        let reasons = world.reasons(&validator, failure).into_iter();
        lines.extend(reasons.map(|(depth, reason)| "  ".repeat(depth) + &reason));
    }
    let rest = graph.failures().len().saturating_sub(SHOWN);
    if rest > 0 {
        lines.push(format!("and {rest} more, which `misshape validate --text` lists"));
    }
    lines
}
