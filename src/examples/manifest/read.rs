//! Reading a manifest.

use super::{Additions, Entry, FILE, Manifest, OWN, distinct};
use crate::{
    examples::{
        Verdict,
        claims::{Claim, Recorded},
        graph::read_document,
    },
    rdf::{
        Id, Index, Terms, Triple,
        load::Document,
        read::Format,
        vocab::{MF, RDFS, SH, SHT},
    },
    shapes::Path,
    support::{Set, error::Result, input::Source, run::Run, text::percent_decoded},
    world::World,
};
use oxiri::Iri;
use std::{collections::BTreeMap, io::Cursor};

/// A parser makes each IRI absolute, and the manifest's have to stay relative. So it is read as if it lay
/// [`DEPTH`] folders called [`STEP`] below [`TOP`], and the steps that an IRI has lost tell how far up it leads.
const TOP: &str = "file:///misshape-manifest/";
const STEP: &str = "~/";
const DEPTH: usize = 64;

impl Manifest {
    /// `bytes` are those of `file`.
    pub fn parse(world: &World, terms: &Terms, file: &std::path::Path, bytes: &[u8], run: Run) -> Result<Self> {
        let source = Source::stream(file.display().to_string(), Cursor::new(bytes.to_owned()));
        let base = [TOP, &STEP.repeat(DEPTH), FILE].concat();
        let triples = read_document(world, terms, Document { source, format: Format::Turtle, base }, run)?;
        let relative = |Triple { s, p, o }| Triple::new(relative(terms, s), relative(terms, p), relative(terms, o));
        let reader = Reader::new(world, terms, triples.into_iter().map(relative).collect());
        let mut entries = BTreeMap::new();
        for (name, entry) in reader.tests().filter_map(|test| reader.entry(test)) {
            // A person may have added a test of their own for one of our files.
            if entry.digest.is_some() || !entries.contains_key(&name) {
                entries.insert(name, entry);
            }
        }
        let mut additions = Additions::find(&reader, &String::from_utf8_lossy(bytes));
        let listed = additions.tests.len();
        additions.tests.retain(|&test| !reader.index.properties(test).is_empty());
        Ok(Self {
            is_cut_short: reader.index.is_empty() || additions.tests.len() < listed,
            is_ours: !reader.index.pairs(terms.named(OWN, "format")).is_empty(),
            entries,
            additions,
        })
    }
}

/// A term as the manifest has it, relative to its folder.
fn relative(terms: &Terms, id: Id) -> Id {
    let iri = terms.text(id).strip_suffix('>').and_then(|text| text.rsplit_once('<'));
    let Some((before, below)) = iri.and_then(|(before, iri)| Some((before, iri.strip_prefix(TOP)?))) else { return id };
    let steps = ((below.len() - below.trim_start_matches(STEP).len()) / STEP.len()).min(DEPTH);
    let path = "../".repeat(DEPTH - steps) + &below[steps * STEP.len()..];
    terms.intern(&format!("{before}<{}>", if path == FILE { "" } else { &path }))
}

pub(super) struct Reader<'a> {
    world: &'a World,
    pub terms: &'a Terms<'a>,
    pub index: Index,
}

impl<'a> Reader<'a> {
    pub fn new(world: &'a World, terms: &'a Terms<'a>, mut triples: Vec<Triple>) -> Self {
        triples.sort_unstable();
        triples.dedup();
        Self { world, terms, index: Index::new(triples.into_iter()) }
    }

    pub fn all(&self, node: Id, namespace: &str, name: &str) -> impl Iterator<Item = Id> {
        self.index.objects(node, self.terms.named(namespace, name))
    }

    pub fn one(&self, node: Id, namespace: &str, name: &str) -> Option<Id> {
        self.all(node, namespace, name).next()
    }

    fn text(&self, node: Id, namespace: &str, name: &str) -> Option<String> {
        Some(self.terms.string(self.one(node, namespace, name)?)?.into_owned())
    }

    pub fn tests(&self) -> impl Iterator<Item = Id> {
        self.index.pairs(self.terms.named(MF, "action")).iter().map(|&(test, _)| test)
    }

    pub fn claim(&self, result: Id) -> Option<Claim> {
        let path = self.one(result, SH, "resultPath");
        let path = path.and_then(|path| Path::read(self.terms, &self.index, &self.world.prefixes, path));
        let component = self.terms.text(self.one(result, SH, "sourceConstraintComponent")?);
        Some(Claim::new(self.terms, self.one(result, SH, "focusNode")?, path, component))
    }

    /// The path of a test's example from the manifest's folder.
    pub fn file(&self, test: Id) -> Option<String> {
        let iri = self.terms.iri(self.one(self.one(test, MF, "action")?, SHT, "dataGraph")?)?;
        if iri.is_empty() || Iri::parse(iri).is_ok() { None } else { percent_decoded(iri) }
    }

    fn entry(&self, test: Id) -> Option<(String, Entry)> {
        let results: Vec<Id> = self.all(test, MF, "result").flat_map(|report| self.all(report, SH, "result")).collect();
        let graded = |&result: &Id| {
            let severity = self.one(result, SH, "resultSeverity")?;
            let own = self.terms.sh_name(severity);
            Some((self.claim(result)?, own.unwrap_or(self.terms.text(severity)).to_owned()))
        };
        let results: Vec<_> = results.iter().filter_map(graded).collect();
        let stated: Vec<Claim> = self.all(test, OWN, "reason").filter_map(|result| self.claim(result)).collect();
        let reason = if self.one(test, OWN, "reason").is_none() { distinct(&results) } else { stated };
        let recorded = Recorded { label: self.text(test, RDFS, "label"), results, reason };
        let digest = self.text(test, OWN, "digest");
        let conforms = self.one(test, MF, "result").and_then(|report| self.text(report, SH, "conforms"));
        let verdict = conforms.map(|conforms| Verdict::of(matches!(&*conforms, "true" | "1")));
        let own = |triple: Triple| Triple { s: if triple.s == test { Id::NONE } else { triple.s }, ..triple };
        let triples = self.expectations(test).into_iter().map(own).collect();
        Some((self.file(test)?, Entry { recorded, digest, verdict, triples }))
    }

    /// A test's expected report and its reason, as far as `examples` writes them.
    pub fn expectations(&self, test: Id) -> Vec<Triple> {
        let is_written = |predicate: Id| {
            let name = self.terms.sh_name(predicate);
            let vocab = self.terms.vocab();
            name.is_some_and(|name| REPORT_PROPERTIES.contains(&name))
                || [vocab.rdf_type, vocab.first, vocab.rest].contains(&predicate)
        };
        let links = [self.terms.named(MF, "result"), self.terms.named(OWN, "reason")];
        let own = self.index.properties(test).iter().filter(|(p, _)| links.contains(p));
        let mut pending: Vec<Triple> = own.map(|&(p, o)| Triple::new(test, p, o)).collect();
        let (mut triples, mut seen) = (Vec::new(), Set::default());
        while let Some(triple @ Triple { o: node, .. }) = pending.pop() {
            triples.push(triple);
            if self.terms.is_blank(node) && seen.insert(node) {
                let properties = self.index.properties(node).iter().filter(|(p, _)| is_written(*p));
                pending.extend(properties.map(|&(p, o)| Triple::new(node, p, o)));
            }
        }
        triples
    }
}

const REPORT_PROPERTIES: [&str; 14] = [
    "conforms",
    "result",
    "focusNode",
    "value",
    "resultPath",
    "resultSeverity",
    "sourceShape",
    "sourceConstraint",
    "sourceConstraintComponent",
    "inversePath",
    "alternativePath",
    "zeroOrMorePath",
    "oneOrMorePath",
    "zeroOrOnePath",
];
