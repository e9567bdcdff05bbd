//! What people added to a manifest, which stays when `examples` writes it again.

use super::{HEADING, OWN, read::Reader};
use crate::{
    examples::claims::Claim,
    rdf::{
        Id, Triple,
        vocab::{MF, RDFS, SH, SHT},
    },
    support::{Map, Set},
};
use regex::Regex;
use std::sync::LazyLock;

/// The tokens of Turtle that may hold a `#`. Parsers do not tell of comments.
static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    let strings =
        r#""""(?:"{0,2}(?:[^"\\]|\\.))*"""|'''(?:'{0,2}(?:[^'\\]|\\.))*'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
    Regex::new(&format!(r"{strings}|<[^>]*>|\\.|#[^\r\n]*")).expect("a fixed pattern")
});

#[derive(Default)]
pub struct Additions {
    /// The members of `mf:entries` that `examples` did not write.
    pub(super) tests: Vec<Id>,
    /// Every triple that `examples` did not write.
    pub(super) triples: Vec<Triple>,
    /// The blank nodes of our own tests, which some of those triples may be about.
    places: Map<Id, Place>,
    comments: Vec<Comment>,
}

/// Where a blank node stands in a manifest. That outlasts its label.
#[derive(PartialEq, Eq, Hash)]
enum Place {
    Action { file: String },
    Report { file: String },
    Result { file: String, claim: Option<Claim>, value: Option<Id> },
}

struct Comment {
    /// The first word of the statement that it stands in or above.
    subject: Option<String>,
    text: String,
}

impl Additions {
    pub(super) fn find(reader: &Reader, text: &str) -> Self {
        let (terms, vocab, root) = (reader.terms, reader.terms.vocab(), reader.terms.intern("<>"));
        let our_tests: Set<Id> = our_tests(reader).collect();
        let mut ours: Set<Triple> = our_tests.iter().flat_map(|&test| written(reader, test)).collect();
        ours.insert(Triple::new(root, vocab.rdf_type, terms.named(MF, "Manifest")));
        ours.extend(said(reader, root, OWN, "format"));
        let (mut tests, mut cells) = (Vec::new(), Set::default());
        for link in said(reader, root, MF, "entries") {
            ours.insert(link);
            let mut cell = link.o;
            while cells.insert(cell)
                && let Some(first) = reader.index.objects(cell, vocab.first).next()
                && let Some(rest) = reader.index.objects(cell, vocab.rest).next()
            {
                ours.extend([Triple::new(cell, vocab.first, first), Triple::new(cell, vocab.rest, rest)]);
                if !our_tests.contains(&first) {
                    tests.push(first);
                }
                cell = rest;
            }
        }
        let triples = reader.index.triples().filter(|triple| !ours.contains(triple)).collect();
        Self { tests, triples, places: places(reader).collect(), comments: comments(text) }
    }

    /// The triples, each about the node that has the place of its subject in a new manifest.
    pub(super) fn moved_to(&self, new: &Reader) -> Vec<Triple> {
        let nodes: Map<Place, Id> = places(new).map(|(node, place)| (place, node)).collect();
        let moved = |node: Id| self.places.get(&node).and_then(|place| nodes.get(place)).copied().unwrap_or(node);
        self.triples.iter().map(|triple| Triple::new(moved(triple.s), triple.p, moved(triple.o))).collect()
    }

    /// Puts each comment above the statement that it belonged to, or at the end if that is gone.
    pub(super) fn with_comments(&self, turtle: &str) -> String {
        let mut waiting: Vec<&Comment> = self.comments.iter().collect();
        let mut text = String::new();
        for line in turtle.lines() {
            if let Some(subject) = subject_of(line) {
                for comment in waiting.extract_if(.., |comment| comment.subject.as_deref() == Some(subject)) {
                    text.extend([&comment.text, "\n"]);
                }
            }
            text.extend([line, "\n"]);
        }
        text.extend(waiting.iter().flat_map(|comment| [&comment.text, "\n"]));
        text
    }
}

fn our_tests(reader: &Reader) -> impl Iterator<Item = Id> {
    reader.tests().filter(|&test| reader.one(test, OWN, "digest").is_some() && reader.file(test).is_some())
}

fn said(reader: &Reader, node: Id, namespace: &str, name: &str) -> Vec<Triple> {
    let predicate = reader.terms.named(namespace, name);
    reader.index.objects(node, predicate).map(|object| Triple::new(node, predicate, object)).collect()
}

/// The triples that `examples` writes for one of its tests.
fn written(reader: &Reader, test: Id) -> Vec<Triple> {
    let terms = reader.terms;
    let mut triples = reader.expectations(test);
    triples.push(Triple::new(test, terms.vocab().rdf_type, terms.named(SHT, "Validate")));
    triples.push(Triple::new(test, terms.named(MF, "status"), terms.named(SHT, "approved")));
    for (namespace, name) in [(RDFS, "label"), (OWN, "digest"), (OWN, "bound"), (MF, "action")] {
        triples.extend(said(reader, test, namespace, name).first());
    }
    if let Some(action) = reader.one(test, MF, "action") {
        triples.extend(["dataGraph", "shapesGraph"].iter().flat_map(|name| said(reader, action, SHT, name)));
    }
    triples
}

fn places(reader: &Reader) -> impl Iterator<Item = (Id, Place)> {
    let mut places = Vec::new();
    for test in our_tests(reader) {
        let file = reader.file(test).unwrap_or_default();
        places.extend(reader.all(test, MF, "action").map(|action| (action, Place::Action { file: file.clone() })));
        for report in reader.all(test, MF, "result") {
            places.push((report, Place::Report { file: file.clone() }));
            for result in reader.all(report, SH, "result") {
                let value = reader.one(result, SH, "value").filter(|&value| !reader.terms.is_blank(value));
                places.push((result, Place::Result { file: file.clone(), claim: reader.claim(result), value }));
            }
        }
    }
    places.into_iter()
}

/// The first word of a line that opens a statement.
fn subject_of(line: &str) -> Option<&str> {
    line.split([' ', '\t']).next().filter(|word| !word.is_empty() && !word.starts_with('#'))
}

fn comments(text: &str) -> Vec<Comment> {
    let found = TOKENS.find_iter(text).filter(|token| token.as_str().starts_with('#') && token.as_str() != HEADING);
    let comment = |token: regex::Match| {
        let (before, after) = text.split_at(token.start());
        let subject = match before.is_empty() || before.ends_with('\n') {
            true => after.lines().find_map(subject_of),
            false => before.lines().rev().find_map(subject_of),
        };
        Comment { subject: subject.map(str::to_owned), text: token.as_str().to_owned() }
    };
    found.map(comment).collect()
}
