//! `manifest.ttl`: what each example should give, in the form of the W3C test suite.
//!
//! What that form has no place for is said of the test, outside its expected report, so that any runner can use it.

mod additions;
mod read;

pub use additions::Additions;

use super::{
    Verdict,
    claims::{Claim, Recorded},
    graph::Graph,
};
use crate::{
    engine::Failure,
    rdf::{
        Id, Terms, Triple, literal,
        turtle::{self, Blanks},
        vocab::{MF, RDFS, SH, SHT},
    },
    support::{hash, text::percent_encoded_path},
    world::World,
};
use bstr::ByteSlice;
use read::Reader;
use std::collections::{BTreeMap, BTreeSet};

pub const FILE: &str = "manifest.ttl";
const OWN: &str = "urn:misshape:";
const HEADING: &str = "# Written by `misshape examples`, which keeps it up to date. `misshape test` reads it.";

#[derive(Default)]
pub struct Manifest {
    /// Whether `examples` wrote it.
    pub is_ours: bool,
    /// Whether it is empty, or lists a test that it does not describe.
    pub is_cut_short: bool,
    /// By the path of the example from the manifest's folder.
    pub entries: BTreeMap<String, Entry>,
    pub additions: Additions,
}

pub struct Entry {
    pub recorded: Recorded,
    /// Of the file as it was written. One that has another, or none, is not ours to change.
    pub digest: Option<String>,
    /// None for a test that states no report.
    pub verdict: Option<Verdict>,
    /// Its expected report and its reason, with [`Id::NONE`] for the test.
    triples: Vec<Triple>,
}

/// It is the same for either kind of line ending, since git converts them.
pub fn digest(text: &[u8]) -> String {
    format!("{:016x}", hash::text(&text.replace("\r\n", "\n").to_str_lossy()))
}

impl Entry {
    /// Records what a graph gives now. `reason` are some of its failures, or failures inside those. With none, any
    /// failure will do.
    pub fn new(graph: &Graph, reason: &[Failure], label: Option<String>, digest: Option<String>) -> Self {
        let (world, terms) = (graph.world, graph.terms);
        let is = |triple: &Triple, names: &[&str]| names.iter().any(|name| triple.p == terms.named(SH, name));
        let claim = |failure| Claim::of(world, terms, failure);
        let results: Vec<_> =
            graph.failures().iter().map(|own| (claim(own), world.severity(own.constraint).to_owned())).collect();
        let mut claims: Vec<Claim> = reason.iter().map(claim).collect();
        claims.sort();

        // A runner compares the messages that a test lists, and each validator words its own.
        let mut triples = world.report(terms, graph.failures());
        triples.retain(|triple| !is(triple, &["resultMessage"]));
        triples.push(Triple::new(Id::NONE, terms.named(MF, "result"), triples[0].s));
        if claims.is_empty() && !results.is_empty() {
            triples.push(Triple::new(Id::NONE, terms.named(OWN, "reason"), terms.named(OWN, "any")));
        } else if claims != distinct(&results) {
            let once: Vec<Failure> = reason.iter().map(|own| Failure { repeats: 0, ..own.clone() }).collect();
            let rest = ["conforms", "value", "resultMessage", "resultSeverity", "sourceShape", "sourceConstraint"];
            for triple in apart(terms, "reason", &world.report(terms, &once)) {
                if is(&triple, &["result"]) {
                    triples.push(Triple::new(Id::NONE, terms.named(OWN, "reason"), triple.o));
                } else if !is(&triple, &rest) && triple.p != terms.vocab().rdf_type {
                    triples.push(triple);
                }
            }
        }
        let verdict = Some(Verdict::of(results.is_empty()));
        Self { recorded: Recorded { label, results, reason: claims }, digest, verdict, triples }
    }
}

/// The reason of a test that states none: all that its report lists.
fn distinct(results: &[(Claim, String)]) -> Vec<Claim> {
    Vec::from_iter(BTreeSet::from_iter(results.iter().map(|(claim, _)| claim.clone())))
}

/// The same triples with blank nodes of their own.
fn apart(terms: &Terms, tag: &str, triples: &[Triple]) -> Vec<Triple> {
    let own = |id: Id| if terms.is_blank(id) { terms.intern(&format!("{}_{tag}", terms.text(id))) } else { id };
    triples.iter().map(|triple| Triple::new(own(triple.s), triple.p, own(triple.o))).collect()
}

impl Manifest {
    /// `shapes` are paths from the manifest's folder.
    pub fn text(&self, world: &World, terms: &Terms, shapes: &[String]) -> String {
        let (vocab, root, mut triples) = (terms.vocab(), terms.intern("<>"), Vec::new());
        let file = |path: &str| terms.intern_iri(&percent_encoded_path(path));
        let mut say = |s, namespace, name, o| triples.push(Triple::new(s, terms.named(namespace, name), o));
        let (mut tests, mut kept) = (Vec::new(), Vec::new());
        let status = terms.named(MF, "status");
        // An entry with no digest is a person's, and is among the additions.
        for (number, (name, entry)) in self.entries.iter().filter(|(_, it)| it.digest.is_some()).enumerate() {
            let action = terms.intern(&format!("_:action{number}"));
            let test = file(name.strip_suffix(".ttl").unwrap_or(name));
            for (namespace, name, text) in [(RDFS, "label", &entry.recorded.label), (OWN, "digest", &entry.digest)] {
                text.iter().for_each(|text| say(test, namespace, name, terms.intern(&literal::string(text))));
            }
            say(test, MF, "action", action);
            if !self.additions.triples.iter().any(|added| (added.s, added.p) == (test, status)) {
                say(test, MF, "status", terms.named(SHT, "approved"));
            }
            say(action, SHT, "dataGraph", file(name));
            shapes.iter().for_each(|path| say(action, SHT, "shapesGraph", file(path)));
            let own = apart(terms, &number.to_string(), &entry.triples).into_iter();
            kept.extend(own.map(|triple| Triple { s: triple.s.some().unwrap_or(test), ..triple }));
            kept.push(Triple::new(test, vocab.rdf_type, terms.named(SHT, "Validate")));
            tests.push(test);
        }
        let theirs: Vec<Id> = self.additions.tests.iter().copied().filter(|test| !tests.contains(test)).collect();
        let mut list = vocab.nil;
        for (number, test) in [tests, theirs].concat().into_iter().enumerate().rev() {
            let cell = terms.intern(&format!("_:cell{number}"));
            kept.extend([Triple::new(cell, vocab.first, test), Triple::new(cell, vocab.rest, list)]);
            list = cell;
        }
        say(root, MF, "entries", list);
        say(root, OWN, "format", terms.intern(&literal::xsd("1", "integer")));
        triples.push(Triple::new(root, vocab.rdf_type, terms.named(MF, "Manifest")));
        triples.extend(kept);
        let added = self.additions.moved_to(&Reader::new(world, terms, triples.clone()));
        triples.extend(added);
        let mut prefixes = world.prefixes.clone();
        [("mf", MF), ("sht", SHT), ("misshape", OWN)].iter().for_each(|(prefix, iri)| prefixes.declare(prefix, iri));
        // Every test names the shapes, as a runner needs. With a prefix for each file, its path stands once.
        let mut free = (1..).map(|number| if number == 1 { "shapes".to_owned() } else { format!("shapes{number}") });
        for path in shapes {
            let prefix = free.find(|prefix| world.prefixes.iter().all(|known| known.0 != prefix)).unwrap_or_default();
            prefixes.keep(&prefix, &percent_encoded_path(path));
        }
        let turtle = turtle::tidy(terms, &prefixes, &triples, &[root], Blanks::Nested);
        format!("{HEADING}\n\n{}", self.additions.with_comments(&turtle))
    }
}
