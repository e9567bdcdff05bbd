//! The W3C validation report.

use super::Schema;
use crate::{
    engine::Failure,
    rdf::{Id, Terms, Triple, literal},
    shapes::{Check, Component, Path},
};

struct Report<'a> {
    terms: &'a Terms<'a>,
    triples: Vec<Triple>,
    nodes: usize,
}

impl Schema {
    /// Grouped by subject. The first subject is the report.
    pub fn report(&self, terms: &Terms, failures: &[Failure]) -> Vec<Triple> {
        let mut report = Report { terms, triples: Vec::new(), nodes: 0 };
        let (root, rdf_type, shapes) = (report.node(), terms.vocab().rdf_type, self.shapes());
        let repeated = failures.iter().flat_map(|failure| {
            let others = failure.other_messages.iter().map(Vec::as_slice);
            let messages = [self.messages(failure)].into_iter().chain(others).cycle();
            messages.take(failure.repeats as usize + 1).map(move |messages| (failure, messages))
        });
        let results: Vec<_> = repeated.map(|result| (report.node(), result)).collect();
        report.triples.push(Triple::new(root, rdf_type, terms.sh("ValidationReport")));
        report.add(
            root,
            "conforms",
            [terms.boolean(failures.iter().all(|failure| shapes[failure.constraint].is_advice))],
        );
        report.add(root, "result", results.iter().map(|result| result.0));
        for (node, (failure, messages)) in results {
            let (check, source) = (&shapes[failure.constraint].check, shapes.source(failure.constraint));
            let path = failure.path.or_else(|| Some(report.path(&shapes[source.path?])));
            let component = match check.component() {
                Component::Shacl(name) => terms.sh(&[name, "ConstraintComponent"].concat()),
                Component::Custom(iri) => iri,
            };
            let constraint = match check {
                Check::Select(validator) => validator.node,
                Check::Expression { node, .. } => Some(*node),
                _ => None,
            };
            report.triples.push(Triple::new(node, rdf_type, terms.sh("ValidationResult")));
            report.add(node, "focusNode", [failure.focus]);
            report.add(node, "resultPath", path);
            report.add(node, "value", failure.value);
            report.add(node, "sourceShape", [source.node]);
            report.add(node, "sourceConstraintComponent", [component]);
            report.add(node, "sourceConstraint", constraint);
            report.add(node, "resultSeverity", [shapes.severity_term(failure.constraint)]);
            match messages {
                [] => report.add(
                    node,
                    "resultMessage",
                    [terms.intern(&literal::string(&self.default_message(terms, failure.constraint)))],
                ),
                messages => report.add(node, "resultMessage", messages.iter().copied()),
            }
        }
        report.triples
    }
}

impl Report<'_> {
    /// A blank node whose label no input has.
    fn node(&mut self) -> Id {
        loop {
            let node = self.terms.intern(&format!("_:result{}", self.nodes));
            self.nodes += 1;
            if self.terms.is_new(node) {
                return node;
            }
        }
    }

    fn add(&mut self, subject: Id, name: &str, objects: impl IntoIterator<Item = Id>) {
        let predicate = self.terms.sh(name);
        self.triples.extend(objects.into_iter().map(|object| Triple::new(subject, predicate, object)));
    }

    fn list(&mut self, members: &[Path]) -> Id {
        let vocab = self.terms.vocab();
        members.iter().rev().fold(vocab.nil, |rest, member| {
            let (first, cell) = (self.path(member), self.node());
            self.triples.extend([Triple::new(cell, vocab.first, first), Triple::new(cell, vocab.rest, rest)]);
            cell
        })
    }

    fn path(&mut self, path: &Path) -> Id {
        let (name, inner) = match path {
            Path::Predicate(predicate) => return *predicate,
            Path::Except(_) => unreachable!("no shape has such a path"),
            Path::Sequence(parts) => return self.list(parts),
            Path::Alternative(parts) => ("alternativePath", self.list(parts)),
            Path::Inverse(inner) => ("inversePath", self.path(inner)),
            Path::ZeroOrMore(inner) => ("zeroOrMorePath", self.path(inner)),
            Path::OneOrMore(inner) => ("oneOrMorePath", self.path(inner)),
            Path::ZeroOrOne(inner) => ("zeroOrOnePath", self.path(inner)),
        };
        let node = self.node();
        self.add(node, name, [inner]);
        node
    }
}
