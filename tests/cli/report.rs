//! Reads RDF and W3C reports with oxttl, apart from the product's own code.
// Two test binaries share this file, and each uses a part.
#![allow(dead_code)]

use oxrdf::{Term, Triple};
use std::collections::HashMap;

pub const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
pub const SH: &str = "http://www.w3.org/ns/shacl#";

/// Triples by subject, each term as N-Triples text. `oxrdf::Graph` has the same content, less handily.
pub struct Graph(HashMap<String, Vec<(String, String)>>);

impl Graph {
    /// Turtle, or N-Triples.
    pub fn parse(text: &str, base: &str) -> Self {
        let mut subjects = HashMap::<_, Vec<_>>::new();
        for triple in oxttl::TurtleParser::new().with_base_iri(base).unwrap().for_slice(text) {
            let Triple { subject, predicate, object } = triple.unwrap();
            subjects.entry(subject.to_string()).or_default().push((predicate.into_string(), object.to_string()));
        }
        Self(subjects)
    }

    pub fn all(&self, subject: &str, namespace: &str, name: &str) -> Vec<&str> {
        let named = |pair: &&(String, String)| pair.0.strip_prefix(namespace) == Some(name);
        self.0.get(subject).into_iter().flatten().filter(named).map(|pair| pair.1.as_str()).collect()
    }

    #[track_caller]
    pub fn one(&self, subject: &str, namespace: &str, name: &str) -> &str {
        let found = self.all(subject, namespace, name);
        assert_eq!(found.len(), 1, "{name} of {subject}");
        found[0]
    }

    pub fn instances(&self, namespace: &str, name: &str) -> Vec<&str> {
        let class = format!("<{namespace}{name}>");
        let mut found: Vec<&str> = self.0.keys().map(String::as_str).collect();
        found.retain(|subject| self.all(subject, RDF, "type").contains(&class.as_str()));
        found.sort_unstable();
        found
    }

    pub fn list<'g>(&'g self, mut node: &'g str) -> Vec<&'g str> {
        let mut members = Vec::new();
        while node != format!("<{RDF}nil>") {
            members.push(self.one(node, RDF, "first"));
            node = self.one(node, RDF, "rest");
        }
        members
    }

    /// A path, spelled out without blank-node labels.
    fn structure(&self, node: &str) -> String {
        let Some(properties) = self.0.get(node).filter(|_| node.starts_with("_:")) else { return node.to_owned() };
        let mut parts: Vec<_> = properties.iter().map(|(p, o)| format!("{p} {}", self.structure(o))).collect();
        parts.sort();
        format!("[{}]", parts.join("; "))
    }

    /// The report's results, sorted: the named properties of each, with tabs between and `_:` for a blank node.
    pub fn results(&self, report: &str, properties: &[&str]) -> Vec<String> {
        let field = |result: &str, name: &str| {
            let show = |term: &str| match term {
                _ if name == "resultPath" => self.structure(term),
                _ if term.starts_with("_:") => "_:".to_owned(),
                _ => term.strip_prefix(&format!("<{SH}")).map_or(term, |name| name.trim_end_matches('>')).to_owned(),
            };
            let mut values: Vec<_> = self.all(result, SH, name).into_iter().map(show).collect();
            values.sort();
            values.join(" ")
        };
        let row = |result: &&str| properties.iter().map(|name| field(result, name)).collect::<Vec<_>>().join("\t");
        let mut rows: Vec<_> = self.all(report, SH, "result").iter().map(row).collect();
        rows.sort();
        rows
    }
}

/// The results in what `validate` wrote. Its verdict must agree with them.
#[track_caller]
pub fn results(output: &str, properties: &[&str]) -> Vec<String> {
    let graph = Graph::parse(output, "file:///");
    let reports = graph.instances(SH, "ValidationReport");
    assert_eq!(reports.len(), 1, "reports in {output}");
    let rows = graph.results(reports[0], properties);
    assert_eq!(lexical(graph.one(reports[0], SH, "conforms")), rows.is_empty().to_string());
    rows
}

pub fn lexical(literal: &str) -> String {
    let Ok(Term::Literal(literal)) = literal.parse() else { panic!("{literal} is no literal") };
    literal.value().to_owned()
}

pub fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}
