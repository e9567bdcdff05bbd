//! The page of cases, of scores, or of both.

use super::{Block, Entry, Report, diff_text, scores::Scores};
use crate::{
    examples::Coverage,
    rdf::Prefixes,
    record::{Case, Reader, Type},
    select::mix::Effect,
    support::{
        error::{Error, Result},
        run::Run,
        text::name,
    },
    view::groups::Scored,
    world::World,
};
use std::collections::{BTreeMap, BTreeSet};

/// Cases and scores, gathered from one stream or from each suite of a benchmark.
pub struct Gathered {
    report: Report,
    scores: Scores,
    coverage: Option<Coverage>,
    /// The prefixes of the cases, by the digest of their world.
    worlds: BTreeMap<String, Prefixes>,
}

impl Gathered {
    pub fn new() -> Self {
        let report = Report { title: "misshape suite".to_owned(), noun: "Cases", ..Report::default() };
        Self { report, scores: Scores::new(), coverage: None, worlds: BTreeMap::new() }
    }

    /// `prefix` goes before the ids of the cases. Coverage needs their `world`.
    pub fn read(&mut self, mut reader: Reader, prefix: &str, world: Option<&World>, run: Run) -> Result<()> {
        let mut cases = Vec::<Case>::new();
        for batch in reader.by_ref() {
            for line in batch?.lines() {
                match line.kind {
                    Type::Case => cases.push(line.parse()?),
                    Type::Score => self.scores.add(&Scored::read(&line)?),
                    Type::Summary => self.scores.add_summary(&line.parse()?),
                    Type::Reply => {}
                    _ => return Err(line.unexpected("with --html, stats", "a suite, cases or scores")),
                }
            }
        }
        cases.iter_mut().for_each(|case| case.id.insert_str(0, prefix));
        let (upstream, report) = (reader.finish()?, &mut self.report);
        let end = upstream.end();
        let digest = upstream.header.as_ref().map(|header| header.world.clone());
        let prefixes = upstream.header.map(|header| header.prefixes).unwrap_or_default().with_defaults();
        self.worlds.extend(digest.clone().map(|digest| (digest, prefixes.clone())));
        report.warnings.extend(end.partial.then(|| "the stream is partial".to_owned()));
        cases.iter().for_each(|case| self.scores.expect(case, prefix, digest.as_deref().unwrap_or_default()));
        report.entries.extend(cases.iter().map(|case| entry(case, &prefixes)));
        if let Some(world) = world.filter(|_| !cases.is_empty()) {
            self.coverage = Some(Coverage::of_cases(world, &cases, end.uncovered.as_deref().unwrap_or_default(), run)?);
        }
        Ok(())
    }

    pub fn report(self) -> Result<Report> {
        let Self { mut report, scores, coverage, worlds } = self;
        if !report.entries.is_empty() {
            report.figures.push(("cases", report.entries.len().to_string()));
            report.charts = vec!["family", "error", "clue", "component"];
        }
        scores.finish(&mut report, &worlds)?;
        // Beside scores, a share of the constraints would read as one more mark of the models.
        if let Some(coverage) = coverage.filter(|_| report.answers.is_empty()) {
            report.add_coverage(&coverage);
        }
        if report.figures.is_empty() {
            return Err(Error::input("the input holds no case and no score"));
        }
        Ok(report)
    }
}

fn entry(case: &Case, prefixes: &Prefixes) -> Entry {
    let mut gist = case.injections.first().map_or_else(String::new, |first| {
        let path = first.path.as_ref().map(|path| format!(" on {path}")).unwrap_or_default();
        prefixes.shorten_all(&format!("{} fails {}{path}", first.focus, first.component))
    });
    gist.extend((case.injections.len() > 1).then(|| format!(", and {} more", case.injections.len() - 1)));
    let effects: BTreeSet<Effect> = case.injections.iter().map(|injection| Effect::of(&injection.into())).collect();
    let facets = [
        ("k", vec![case.k.to_string()]),
        ("error", effects.iter().map(name).collect()),
        ("family", case.families().iter().map(name).collect()),
        ("clue", case.clue.iter().map(name).collect()),
        ("component", case.components().into_iter().map(|own| prefixes.shorten(own).into()).collect()),
    ];
    let blocks = vec![Block { title: "Edits and failures", text: diff_text(prefixes, |diff| diff.case(case)) }];
    let repair = Some(diff_text(prefixes, |diff| diff.delta(0, &case.repair.delete, &case.repair.add)));
    Entry { id: case.id.clone(), gist, facets: facets.into(), blocks, repair }
}
