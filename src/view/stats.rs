//! Counts of any records, as bar charts or as JSON.

use super::{
    figures::{Cases, Figures, Injections, Item, Scores, Sizes},
    page::{Ink, Page, Style},
};
use crate::{
    rdf::Prefixes,
    record::{Batch, Counts, Gap, Input, Reader, add_counts},
    support::{
        error::Result,
        run::Run,
        text::{counted, name, printable},
    },
};
use serde::Serialize;
use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::Write,
    sync::{Mutex, PoisonError},
};

// With the indent and the gaps, a row is 80 columns.
const LABEL_COLUMNS: usize = 42;
const COUNT_COLUMNS: usize = 10;
const BAR_COLUMNS: usize = 24;
/// The rows of a chart, unless all are asked for.
const ROWS: usize = 20;

#[derive(Default)]
pub struct Stats {
    figures: Figures,
    gaps: Vec<Gap>,
    prefixes: Prefixes,
}

impl Stats {
    /// Adds one stream to the figures.
    pub fn read(&mut self, input: Input, run: Run) -> Result<()> {
        let (mut reader, figures) = (Reader::new(input), Mutex::new(&mut self.figures));
        // No figure depends on the order of the records.
        let add = |batch: Batch| {
            let items = batch.lines().map(Item::read).collect::<Result<Vec<_>>>()?;
            let mut figures = figures.lock().unwrap_or_else(PoisonError::into_inner);
            items.into_iter().flatten().for_each(|item| figures.add(item));
            Ok(())
        };
        run.ordered(reader.by_ref(), add, Ok)?;
        let upstream = reader.finish()?;
        let end = upstream.end();
        end.uncovered.iter().for_each(|uncovered| self.figures.add_uncovered(uncovered));
        add_counts(&mut self.figures.limits, end.limits);
        self.figures.partial |= end.partial;
        self.gaps.extend(end.uncovered.into_iter().flatten().filter_map(|uncovered| uncovered.gap));
        for (prefix, namespace) in upstream.header.iter().flat_map(|header| header.prefixes.iter()) {
            self.prefixes.declare(prefix, namespace);
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        serde_json::to_writer(&mut *out, &self.figures).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    pub fn write_text(&self, style: Style, all_rows: bool, out: &mut dyn Write) -> Result<()> {
        let Figures { injections, cases, scores, limits, uncovered, dead, partial } = &self.figures;
        let rows = if all_rows { usize::MAX } else { ROWS };
        let mut charts = Charts { page: Page::new(style), prefixes: &self.prefixes.clone().with_defaults(), rows };
        if *partial {
            charts.page.line(0, &[(Ink::Yellow, "The stream is partial.")]);
        }
        if let Some(scores) = scores {
            charts.scores(scores);
        }
        if let Some(cases) = cases {
            charts.cases(cases, injections);
        }
        if let (Some(cases), Some(uncovered), Some(dead)) = (cases, uncovered, *dead) {
            let left = uncovered.values().sum::<u64>();
            let isolated = cases.isolated.map(|count| ("with a case that would pass without them", count));
            let rows = [("all", cases.cases + left), ("with a case", cases.cases)].into_iter().chain(isolated);
            let rows = rows.chain([("uncovered", left - dead), ("dead: no graph can fail them", dead)]);
            charts.bars("Constraints", rows.map(|(label, count)| (label.to_owned(), count)).collect());
        }
        charts.bars("Uncovered constraints by reason", named(uncovered.as_ref().unwrap_or(&BTreeMap::new())));
        charts.gaps(&self.gaps);
        if injections.injections > 0 || charts.page.text.is_empty() {
            charts.injections(injections);
        }
        charts.ranked("Candidates cut by each limit", limits);
        Ok(out.write_all(charts.page.text.as_bytes())?)
    }
}

struct Charts<'a> {
    page: Page,
    prefixes: &'a Prefixes,
    rows: usize,
}

impl Charts<'_> {
    fn scores(&mut self, scores: &Scores) {
        let unanswered = scores.unanswered.count();
        let rows = [
            ("all", scores.scores.saturating_add(unanswered)),
            ("isomorphic", scores.isomorphic),
            ("relaxed", scores.relaxed),
            ("conforms", scores.conforms),
            ("parses", scores.parses),
            ("no answer", unanswered),
        ];
        self.bars("Scores", rows.map(|(label, count)| (label.to_owned(), count)).into());
    }

    fn cases(&mut self, cases: &Cases, injections: &Injections) {
        self.heading(&format!("{}, {} with side effects", counted(cases.cases, "case"), cases.cases_with_side_effects));
        self.sizes("Size of a case", &cases.case_sizes);
        self.bars("Cases by k", cases.by_k.iter().map(|(k, &count)| (format!("k = {k}"), count)).collect());
        self.bars("Cases by clue", named(&cases.cases_by_clue));
        self.ranked("Cases short of k, by what ran out", &cases.shortfalls);
        let coverage = [
            ("constraints that are a target or a cause", injections.constraints.count()),
            ("constraints that fail in some case", cases.failing_constraints.count()),
        ];
        self.bars("Coverage", coverage.map(|(label, count)| (label.to_owned(), count)).into());
    }

    /// Those that could be broken come first.
    fn gaps(&mut self, gaps: &[Gap]) {
        let mut gaps = Vec::from_iter(gaps);
        gaps.sort_by_key(|gap| (gap.dead, &gap.name));
        if !gaps.is_empty() {
            self.heading("Uncovered constraints");
        }
        for gap in gaps.iter().take(self.rows) {
            self.page.line(2, &[(Ink::Plain, &gap.name), (Ink::Yellow, if gap.dead { " (dead)" } else { "" })]);
            self.page.line(4, &[(Ink::Faint, &gap.why)]);
        }
        self.rest(gaps.len());
    }

    fn rest(&mut self, rows: usize) {
        if rows > self.rows {
            self.page.line(2, &[(Ink::Faint, &format!("and {} more; --all lists them", rows - self.rows))]);
        }
    }

    fn injections(&mut self, all: &Injections) {
        self.heading(&format!(
            "{} ({} distinct) on {} and {}",
            counted(all.injections, "injection"),
            all.distinct_edits.count(),
            counted(all.focus_nodes.count(), "focus node"),
            counted(all.constraints.count(), "constraint"),
        ));
        self.sizes("Size of an injection", &all.injection_sizes);
        self.ranked("Injections by shape", &all.by_shape);
        self.ranked("Injections by component", &all.by_component);
        self.bars("Injections by kind", named(&all.by_kind));
        self.ranked("Injections by predicate", &all.by_predicate);
        self.bars("Injections by clue", named(&all.by_clue));
        self.bars("Injections by family", named(&all.by_family));
        self.bars("Injections by group of the mix", named(&all.by_mix));
    }

    fn heading(&mut self, title: &str) {
        if !self.page.text.is_empty() {
            self.page.gap();
        }
        self.page.line(0, &[(Ink::Bold, title)]);
    }

    fn sizes(&mut self, title: &str, sizes: &Sizes) {
        if !sizes.0.is_empty() {
            self.heading(&format!("{title:24} {:>10} {:>10} {:>10} {:>12}", "min", "mean", "max", "total"));
        }
        for (name, size) in &sizes.0 {
            let name = name.replace('_', " ");
            let row = format!("{name:22} {:>10} {:>10.2} {:>10} {:>12}", size.min, size.mean, size.max, size.total);
            self.page.line(2, &[(Ink::Plain, &row)]);
        }
    }

    /// The largest first.
    fn ranked(&mut self, title: &str, counts: &Counts) {
        let mut rows: Vec<_> =
            counts.iter().map(|(term, &count)| (self.prefixes.shorten(term).into(), count)).collect();
        rows.sort_by_key(|&(_, count)| Reverse(count));
        self.bars(title, rows);
    }

    fn bars(&mut self, title: &str, rows: Vec<(String, u64)>) {
        let Some(most) = rows.iter().map(|row| row.1).max() else { return };
        self.heading(title);
        for (label, count) in rows.iter().take(self.rows) {
            let row = format!("{:LABEL_COLUMNS$} {count:>COUNT_COLUMNS$}", tail(&printable(label)));
            let length = (*count as f64 / most.max(1) as f64 * BAR_COLUMNS as f64).ceil() as usize;
            self.page.line(2, &[(Ink::Plain, &row), (Ink::Cyan, format!(" {}", "█".repeat(length)).trim_end())]);
        }
        self.rest(rows.len());
    }
}

fn named<K: Serialize>(counts: &BTreeMap<K, u64>) -> Vec<(String, u64)> {
    counts.iter().map(|(key, &count)| (name(key), count)).collect()
}

/// As much as fits. IRIs differ at their ends, so it is the start that goes.
fn tail(label: &str) -> String {
    match label.chars().count().checked_sub(LABEL_COLUMNS) {
        Some(excess @ 1..) => "…".chars().chain(label.chars().skip(excess + 1)).collect(),
        _ => label.to_owned(),
    }
}
