//! Groups of scores as a table: for people, for spreadsheets and for programs.

use super::{
    groups::{Estimate, Groups, Label, PASSES, Row, SHARES, mark},
    page::{Ink, Page, Style},
};
use crate::{
    record::Score,
    support::{
        error::Result,
        text::{printable, shortened},
    },
};
use serde_json::{Map, Value, json};
use std::{
    collections::BTreeSet,
    io::{self, Write},
};

const LABEL_CHARACTERS: usize = 60;
/// The marks that people are shown with their intervals, and those that they are shown without.
const ESTIMATES: [&str; 4] = ["reward", "isomorphic", "relaxed", "conforms"];
const MEANS: [&str; 3] = ["parses", "f1", "collateral"];

impl Groups {
    pub fn write_text(&self, style: Style, out: &mut dyn Write) -> Result<()> {
        let rows = self.rows();
        // A wrapped table is no table.
        let mut page = Page::new(Style { columns: None, ..style });
        let heads = ["n", "answers"].iter().chain(&ESTIMATES).chain(&MEANS).map(|&head| head.to_owned());
        self.lay_out(&mut page, &rows, heads.collect(), |row| {
            let estimates = ESTIMATES.map(|name| shown(&row.marks, name, estimated));
            let means = MEANS.map(|name| shown(&row.marks, name, mean));
            [row.cases.to_string(), row.answers.to_string()].into_iter().chain(estimates).chain(means).collect()
        });
        let counts = if self.has_summary {
            "n counts cases, and one with no answer fails"
        } else {
            "With no summary, n counts only answered cases"
        };
        page.line(0, &[(Ink::Faint, &format!("{counts}. In brackets are 95% intervals."))]);
        if let Some(model) = &self.against {
            page.gap();
            page.line(0, &[(Ink::Plain, &format!("Less the marks of {model}, case by case:"))]);
            let heads = ["n"].iter().chain(&ESTIMATES).map(|&head| head.to_owned());
            self.lay_out(&mut page, rows.iter().filter(|row| row.difference.is_some()), heads.collect(), |row| {
                let Some(difference) = &row.difference else { return Vec::new() };
                let marks = ESTIMATES.map(|name| shown(&difference.marks, name, signed));
                [difference.cases.to_string()].into_iter().chain(marks).collect()
            });
        }
        let ks = ks(&rows);
        for (position, mark) in PASSES.iter().enumerate().filter(|_| !ks.is_empty()) {
            page.gap();
            page.line(0, &[(Ink::Plain, &format!("At least one of k answers is marked `{mark}`:"))]);
            self.lay_out(&mut page, &rows, ks.iter().map(|k| format!("pass@{k}")).collect(), |row| {
                let cell = |k| row.pass_at.get(k).map(|all| format!("{:.1}%", 100.0 * all[position]));
                ks.iter().map(|k| cell(k).unwrap_or("-".to_owned())).collect()
            });
        }
        Ok(out.write_all(page.text.as_bytes())?)
    }

    /// Labels to the left, and figures to the right.
    fn lay_out<'r>(
        &self,
        page: &mut Page,
        rows: impl IntoIterator<Item = &'r Row>,
        heads: Vec<String>,
        figures: impl Fn(&Row) -> Vec<String>,
    ) {
        let safe = |text: String| shortened(&printable(&text), LABEL_CHARACTERS).into_owned();
        let mut lines: Vec<Vec<String>> = vec![self.fields.iter().cloned().map(safe).chain(heads).collect()];
        for row in rows {
            lines.push(row.labels.iter().map(Label::to_string).map(safe).chain(figures(row)).collect());
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
        for (number, line) in lines.iter().enumerate() {
            let pad = |(column, cell): (usize, &String)| match column < self.fields.len() {
                true => format!("{cell:<0$}", widths[column]),
                false => format!("{cell:>0$}", widths[column]),
            };
            let cells: Vec<String> = line.iter().enumerate().map(pad).collect();
            page.line(0, &[(if number == 0 { Ink::Bold } else { Ink::Plain }, &cells.join("  "))]);
        }
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let (rows, mut writer) = (self.rows(), csv::Writer::from_writer(Vec::new()));
        let ks = ks(&rows);
        for (number, row) in rows.iter().enumerate() {
            let (heads, figures): (Vec<String>, Vec<Value>) = self.columns(row, &ks).into_iter().unzip();
            if number == 0 {
                let taken: BTreeSet<&String> = heads.iter().collect();
                let name = |field: &String| if taken.contains(field) { format!("by_{field}") } else { field.clone() };
                let heads = self.fields.iter().map(name).chain(heads.iter().cloned());
                writer.write_record(heads.map(|head| cell(&head.into()))).map_err(io::Error::from)?;
            }
            let cells = row.labels.iter().map(|label| &label.0).chain(&figures).map(cell);
            writer.write_record(cells).map_err(io::Error::from)?;
        }
        Ok(out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)?)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let rows = self.rows();
        let ks = ks(&rows);
        let group = |row: &Row| {
            let by = self.fields.iter().cloned().zip(row.labels.iter().map(|label| label.0.clone()));
            let mut group: Map<_, _> = self.columns(row, &ks).into_iter().collect();
            group.insert("by".to_owned(), by.collect::<Map<_, _>>().into());
            group
        };
        Ok(writeln!(out, "{}", json!({"groups": rows.iter().map(group).collect::<Vec<_>>()}))?)
    }

    /// Every figure of a row, with the name of its column. All rows have the same columns.
    fn columns(&self, row: &Row, ks: &BTreeSet<u64>) -> Vec<(String, Value)> {
        let mut columns = vec![("n".to_owned(), row.cases.into()), ("answers".to_owned(), row.answers.into())];
        for (name, _) in Score::default().measures() {
            let count = if SHARES.contains(&name) { 3 } else { 1 };
            columns.extend(with_interval(name, mark(&row.marks, name)).into_iter().take(count));
        }
        for (position, mark) in PASSES.iter().enumerate() {
            for k in ks {
                let name = if position == 0 { format!("pass@{k}") } else { format!("{mark}_pass@{k}") };
                columns.push((name, rounded(row.pass_at.get(k).map(|all| all[position]))));
            }
        }
        if self.against.is_some() {
            let difference = row.difference.as_ref();
            columns.push(("paired".to_owned(), difference.map(|difference| difference.cases).into()));
            for name in SHARES {
                let estimate = difference.and_then(|difference| mark(&difference.marks, name));
                columns.extend(with_interval(&format!("{name}_diff"), estimate));
            }
        }
        columns
    }
}

fn ks(rows: &[Row]) -> BTreeSet<u64> {
    rows.iter().flat_map(|row| row.pass_at.keys().copied()).collect()
}

fn rounded(figure: Option<f64>) -> Value {
    figure.map(|figure| (figure * 1e6).round() / 1e6 + 0.0).into()
}

fn with_interval(name: &str, estimate: Option<Estimate>) -> [(String, Value); 3] {
    let end = |side: usize| rounded(estimate.and_then(|estimate| estimate.interval).map(|ends| ends[side]));
    let mean = rounded(estimate.map(|estimate| estimate.mean));
    [(name.to_owned(), mean), (format!("{name}_low"), end(0)), (format!("{name}_high"), end(1))]
}

fn shown(marks: &[(&str, Estimate)], name: &str, write: fn(Estimate, bool) -> String) -> String {
    let is_share_of_cases = !["reward", "f1", "collateral"].contains(&name);
    mark(marks, name).map_or("-".to_owned(), |estimate| write(estimate, is_share_of_cases))
}

fn mean(Estimate { mean, .. }: Estimate, in_percent: bool) -> String {
    if in_percent { format!("{:.1}%", 100.0 * mean) } else { format!("{mean:.2}") }
}

fn estimated(estimate: Estimate, in_percent: bool) -> String {
    let [low, high] = estimate.interval.unwrap_or([estimate.mean; 2]);
    let interval = if in_percent {
        format!("[{:.0}, {:.0}]", 100.0 * low, 100.0 * high)
    } else {
        format!("[{low:.2}, {high:.2}]")
    };
    format!("{} {interval:>9}", mean(estimate, in_percent))
}

fn signed(Estimate { mean, interval }: Estimate, in_percent: bool) -> String {
    let figure = |figure: f64| if in_percent { format!("{:+.1}", 100.0 * figure) } else { format!("{figure:+.2}") };
    let interval = interval.map(|[low, high]| format!(" [{}, {}]", figure(low), figure(high)));
    format!("{}{}{}", figure(mean), if in_percent { "%" } else { "" }, interval.unwrap_or_default())
}

/// A spreadsheet takes text that starts with one of some signs for a formula, quoted or not. An apostrophe stops that.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{}", printable(text)),
        Value::String(text) => printable(text).into_owned(),
        other => other.to_string(),
    }
}
