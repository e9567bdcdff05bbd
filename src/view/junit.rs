//! A test run as JUnit's XML, for a CI server.

use crate::{
    examples::{Mismatch, Outcome, Status, Tested, Verdict},
    support::{error::Error, text::printable},
};
use quick_xml::{Writer, events::BytesText};
use std::io::{self, Write};

struct TestCase {
    class: &'static str,
    name: String,
    status: Status,
    message: String,
    lines: Vec<String>,
}

impl TestCase {
    fn of_example(outcome: &Outcome) -> Self {
        let first = outcome.problems.first();
        let change = outcome.change.map(|change| format!("{}: ", change.words())).unwrap_or_default();
        let lines = outcome.problems.iter().flat_map(Mismatch::lines);
        Self {
            class: outcome.expected.map_or("misshape", Verdict::word),
            name: outcome.file.clone(),
            status: outcome.status,
            message: first
                .map(|it| format!("{change}expected {}; found {}", it.expected, it.found))
                .unwrap_or_default(),
            lines: lines.map(|(indent, line)| " ".repeat(indent) + &line).collect(),
        }
    }

    fn write(&self, writer: &mut Writer<&mut dyn Write>) -> io::Result<()> {
        let names = [("classname", self.class), ("name", &safe(&self.name))];
        let element = writer.create_element("testcase").with_attributes(names);
        let tag = match self.status {
            Status::Passed => return element.write_empty().map(drop),
            Status::Failed => "failure",
            Status::Error => "error",
        };
        element.write_inner_content(|writer| {
            let problem = writer.create_element(tag).with_attribute(("message", &*safe(&self.message)));
            problem.write_text_content(BytesText::new(&text(&self.lines))).map(drop)
        })?;
        Ok(())
    }
}

/// A test case for each example and each error of the shapes, and one for the least coverage if that was asked for.
pub fn of_test(tested: &Tested, out: &mut dyn Write) -> io::Result<()> {
    let mut cases: Vec<TestCase> = tested.results.iter().map(TestCase::of_example).collect();
    cases.extend(tested.findings.iter().map(|finding| TestCase {
        class: "lint",
        name: format!("{} in {}", finding.rule, finding.first.shape),
        status: Status::Failed,
        message: finding.message.clone(),
        lines: vec![finding.to_string()],
    }));
    if tested.min_coverage.is_some() {
        let shortfall = tested.shortfall();
        cases.push(TestCase {
            class: "misshape",
            name: "coverage".to_owned(),
            status: if shortfall.is_some() { Status::Failed } else { Status::Passed },
            message: shortfall.clone().unwrap_or_default(),
            lines: Vec::from_iter(shortfall),
        });
    }
    write(&cases, &tested.warnings, out)
}

/// For a run that could not start or end.
pub fn of_error(error: &Error, warnings: &[String], out: &mut dyn Write) -> io::Result<()> {
    let lines: Vec<String> = error.lines().map(str::to_owned).collect();
    let (name, message) = ("run".to_owned(), lines[0].clone());
    write(&[TestCase { class: "misshape", name, status: Status::Error, message, lines }], warnings, out)
}

fn write(cases: &[TestCase], warnings: &[String], out: &mut dyn Write) -> io::Result<()> {
    let count = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    let (tests, failures, errors) = (cases.len().to_string(), count(Status::Failed), count(Status::Error));
    let totals = [("name", "misshape"), ("tests", &tests), ("failures", &failures), ("errors", &errors)];
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let mut writer = Writer::new_with_indent(&mut *out as &mut dyn Write, b' ', 2);
    writer.create_element("testsuites").with_attributes(totals).write_inner_content(|writer| {
        writer.create_element("testsuite").with_attributes(totals).write_inner_content(|writer| {
            cases.iter().try_for_each(|case| case.write(writer))?;
            if !warnings.is_empty() {
                writer.create_element("system-err").write_text_content(BytesText::new(&text(warnings)))?;
            }
            Ok(())
        })?;
        Ok(())
    })?;
    writeln!(out)
}

/// XML cannot hold some characters, even escaped.
fn safe(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn text(lines: &[String]) -> String {
    lines.iter().map(|line| safe(line) + "\n").collect()
}
