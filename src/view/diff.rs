//! One record as text: its edits as a diff, and then what they break.

use super::page::{Ink, Page};
use crate::{
    rdf::Prefixes,
    record::{Case, Clue, Edit, Extra, Failure, Headline, Injection},
    support::text::{counted, name},
};

pub struct Diff<'a> {
    pub page: &'a mut Page,
    pub prefixes: &'a Prefixes,
}

fn difficulty(clue: Option<Clue>) -> Option<String> {
    clue.map(|clue| format!("clue {}", name(&clue)))
}

impl Diff<'_> {
    pub fn case(&mut self, case: &Case) {
        let (injections, failures) = (case.injections.len(), case.failures.len());
        let (injections, failures) = (counted(injections, "injection"), counted(failures, "failure"));
        let facts: Vec<String> = [injections, failures].into_iter().chain(difficulty(case.clue)).collect();
        let facts = format!("  {}", facts.join(", "));
        self.page.line(0, &[(Ink::Bold, "case "), (Ink::Bold, &case.id), (Ink::Plain, &facts)]);
        if let Some(shortfall) = case.shortfall {
            self.page.line(2, &[(Ink::Yellow, &format!("short of k = {}: the {} ran out", case.k, name(&shortfall)))]);
        }
        for problem in &case.problems {
            self.page.line(2, &[(Ink::Red, "not verified: "), (Ink::Plain, problem)]);
        }
        for (position, injection) in case.injections.iter().enumerate() {
            self.page.gap();
            self.page.line(
                2,
                &[(Ink::Cyan, &format!("injection {position}")), (Ink::Faint, &format!("  {}", injection.id))],
            );
            self.edits(4, injection);
        }
        self.failures(&case.failures, |failure| {
            let positions: Vec<_> = failure.injections.iter().map(usize::to_string).collect();
            format!("from injection{} {}", if positions.len() == 1 { "" } else { "s" }, positions.join(", "))
        });
    }

    pub fn injection(&mut self, injection: &Injection) {
        let weight = (injection.weight != 1.0).then(|| format!("weight {}", injection.weight));
        let facts = format!("  {}", Vec::from_iter(difficulty(injection.clue).into_iter().chain(weight)).join(", "));
        self.page.line(0, &[(Ink::Bold, &format!("injection {}", injection.id)), (Ink::Plain, facts.trim_end())]);
        self.edits(2, injection);
        self.failures(injection.failures.as_deref().unwrap_or_default(), |_| "its own".to_owned());
    }

    /// A `score` or a `summary`: the marks, less the answer's text and the summary's splits.
    pub fn marks(&mut self, kind: &str, fields: &Extra) {
        let text = |field: &str| fields.get(field).and_then(|value| value.as_str());
        self.page.line(0, &[(Ink::Bold, format!("{kind} {}", text("case").unwrap_or_default()).trim_end())]);
        let figures = fields.iter().filter_map(|(field, value)| match value.as_f64() {
            Some(number) => Some(format!("{field}={}", (number * 1000.0).round() / 1000.0)),
            None => value.as_bool().map(|truth| format!("{field}={truth}")),
        });
        self.page.line(2, &[(Ink::Plain, &figures.collect::<Vec<_>>().join(" "))]);
        if let Some(error) = text("error") {
            self.page.line(2, &[(Ink::Red, error)]);
        }
    }

    fn edits(&mut self, indent: usize, injection: &Injection) {
        let Injection { focus, shape, cause, .. } = injection;
        let target = self.fails(injection.headline(), "must fail");
        self.page.line(indent, &[(Ink::Plain, &format!("{target} in {}", self.prefixes.shorten(shape)))]);
        if cause.constraint != injection.constraint || cause.node != *focus {
            self.page.line(indent, &[(Ink::Plain, &format!("through {}", self.fails(cause.headline(), "and its")))]);
        }
        for operation in &injection.operations {
            self.page.line(indent, &[(Ink::Faint, &format!("# {}: {}", name(&operation.kind), operation.detail))]);
        }
        self.delta(indent, &injection.delete, &injection.add);
        if let Some(family) = injection.family {
            self.page.line(indent, &[(Ink::Faint, &format!("# family: {}", name(&family)))]);
        }
        for line in &injection.evidence {
            self.page.line(indent, &[(Ink::Faint, &format!("# evidence: {}", self.quad(line)))]);
        }
    }

    pub fn delta(&mut self, indent: usize, delete: &[Edit], add: &[Edit]) {
        for (sign, ink, lines) in [("- ", Ink::Red, delete), ("+ ", Ink::Green, add)] {
            for line in lines {
                self.page.line(indent, &[(ink, sign), (ink, &self.quad(line))]);
            }
        }
    }

    fn failures(&mut self, failures: &[Failure], owners: impl Fn(&Failure) -> String) {
        for failure in failures {
            let origin = if failure.injections.is_empty() { "a side effect".to_owned() } else { owners(failure) };
            let what = self.fails(failure.headline(), "fails");
            let value = failure.value.as_ref().map(|value| format!(" with {}", self.prefixes.shorten(value)));
            self.page.gap();
            let severity = self.prefixes.shorten(&failure.severity);
            self.page.line(2, &[(Ink::Yellow, &severity), (Ink::Plain, ", "), (Ink::Cyan, &origin)]);
            self.page.line(4, &[(Ink::Plain, &what), (Ink::Plain, &value.unwrap_or_default())]);
            for line in failure.message.lines().map(str::trim).filter(|line| !line.is_empty()) {
                self.page.line(4, &[(Ink::Plain, &self.prefixes.shorten_all(line))]);
            }
        }
    }

    fn fails(&self, failure: Headline, verb: &str) -> String {
        format!("{} {verb} {}", self.prefixes.shorten(failure.focus), failure.check(self.prefixes))
    }

    /// An N-Quads line with prefixed names. What is inside a literal stays as it is.
    fn quad(&self, line: &str) -> String {
        let (start, end) = line.find('"').zip(line.rfind('"')).unwrap_or_default();
        self.prefixes.shorten_all(&line[..start]) + &line[start..end] + &self.prefixes.shorten_all(&line[end..])
    }
}
