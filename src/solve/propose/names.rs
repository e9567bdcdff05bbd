//! Names for nodes that have to be new, and misspelt names of real ones.

use super::{Candidates, Mistake, Proposer, Spot, literals};
use crate::{
    rdf::{Id, Kind, load::blank_label, vocab::split},
    support::text::percent_encoded,
};

/// The byte ranges of the longest runs of characters that pass a test.
fn runs(text: &str, test: impl Fn(&u8) -> bool) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let ranges = text.as_bytes().chunk_by(|a, b| test(a) == test(b)).map(|run| {
        end += run.len();
        (test(&run[0]), end - run.len()..end)
    });
    ranges.filter(|run| run.0).map(|run| run.1).collect()
}

/// Where a name holds a hash or a UUID: the same with other digits. A UUID keeps its version and variant.
fn rehashed(candidates: &mut Candidates, name: &str) -> Option<String> {
    let is_hash = |run: &std::ops::Range<usize>| {
        let text = &name[run.clone()];
        text.split('-').any(|part| part.len() >= 8)
            && text.contains(|c: char| c.is_ascii_digit())
            && text.contains(char::is_alphabetic)
    };
    let run = runs(name, |byte| byte.is_ascii_hexdigit() || *byte == b'-').into_iter().rfind(is_hash)?;
    let is_uuid = run.len() >= 36 && name.as_bytes()[run.end - 13] == b'-';
    let start = if is_uuid { run.end - 36 } else { run.start + usize::from(run.start == 0) };
    let digits =
        if name[start..run.end].contains(char::is_uppercase) { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
    let mut bytes = name.as_bytes().to_vec();
    for at in (start..run.end).filter(|&at| name.as_bytes()[at] != b'-' && !(is_uuid && matches!(at - start, 14 | 19)))
    {
        bytes[at] = digits[candidates.roll(16)];
    }
    String::from_utf8(bytes).ok()
}

/// The text with its last number moved by `steps`, as wide as it was.
pub fn renumbered(text: &str, steps: i64) -> Option<String> {
    let run =
        runs(text, u8::is_ascii_digit).into_iter().rfind(|run| run.len() < 18 && !text[..run.start].ends_with('%'))?;
    let number = (text[run.clone()].parse::<i64>().ok()? + steps).abs();
    let width = if text[run.start..].starts_with('0') { run.len() } else { 0 };
    Some(format!("{}{number:0width$}{}", &text[..run.start], &text[run.end..]))
}

/// The start of one name and the end of another, cut between words.
fn spliced(candidates: &mut Candidates, name: &str, other: &str) -> Option<String> {
    let mut cut = |name: &str| {
        let is_start = |&at: &usize| {
            let (before, own) = (name.as_bytes()[at - 1], name.as_bytes()[at]);
            matches!(own, b'-' | b'_') || own.is_ascii_uppercase() && before.is_ascii_lowercase()
        };
        let starts: Vec<usize> = (1..name.len()).filter(is_start).collect();
        starts.get(candidates.roll(starts.len())).copied()
    };
    Some([&name[..cut(name)?], &other[cut(other)?..]].concat())
}

fn other_scheme(iri: &str) -> Option<String> {
    let plain = iri.strip_prefix("https:").map(|rest| format!("http:{rest}"));
    plain.or_else(|| Some(format!("https:{}", iri.strip_prefix("http:")?)))
}

impl Proposer<'_> {
    /// A node that no graph has, named like the values of a step.
    pub fn fresh_node(&self, spot: Spot, kind: Kind, number: u64) -> Id {
        let mut candidates = self.candidates_at(spot, number);
        self.peers(&mut candidates, spot.step, 4);
        let known = spot.old.into_iter().chain(candidates.offers.iter().map(|offer| offer.0)).chain([spot.node]);
        let like = known.into_iter().find(|&node| self.terms().kind(node) == kind);
        self.new_node(&mut candidates, like, kind)
    }

    pub(super) fn new_node(&self, candidates: &mut Candidates, like: Option<Id>, kind: Kind) -> Id {
        let (terms, census) = (self.terms(), self.census());
        let has_own_labels = self.pools.keeps_labels;
        let like = like.or_else(|| {
            candidates.some(if kind == Kind::Iri { &census.nodes } else { &census.blanks }, 1).next().copied()
        });
        let text = match like {
            Some(like) if kind == Kind::Iri || has_own_labels => terms.text(like),
            _ if kind == Kind::Iri => "<http://example.org/item1>",
            _ => "",
        };
        let (stem, name) = split(text.trim_end_matches('>'));
        for attempt in 0i64.. {
            let step = 1 + candidates.roll(3 << (attempt / 2).min(30)) as i64;
            let neighbour = like
                .and_then(|like| terms.neighbour(like, candidates.roll(9) as i32 - 4))
                .and_then(|other| terms.iri(other));
            let name = rehashed(candidates, name)
                .or_else(|| renumbered(name, step))
                .or_else(|| spliced(candidates, name, split(neighbour.filter(|_| attempt < 4)?).1))
                .unwrap_or_else(|| format!("{}{}", name.trim_end_matches(['/', '#']), step + 1));
            let node = match kind {
                Kind::Iri if oxiri::Iri::parse([&stem[1..], &name].concat()).is_ok() => {
                    terms.intern(&[stem, &name, ">"].concat())
                }
                Kind::Iri => terms.intern_iri(&format!("http://example.org/item{step}")),
                _ if text.is_empty() => terms.intern(&blank_label('b', candidates.salt)),
                _ => terms.intern(&[stem, &name].concat()),
            };
            if terms.is_new(node) && candidates.offers.iter().all(|offer| offer.0 != node) {
                return node;
            }
        }
        unreachable!("the names to try never run out")
    }

    /// An IRI made of some text, in the namespace of the data's nodes.
    pub(super) fn iri_from(&self, candidates: &mut Candidates, text: &str) -> Option<Id> {
        let namespace = split(self.terms().iri(*candidates.some(&self.census().nodes, 1).next()?)?).0;
        let name = percent_encoded(
            &text.split_whitespace().take(5).collect::<Vec<_>>().join("_").chars().take(60).collect::<String>(),
        );
        let iri = [namespace, &name].concat();
        (!name.is_empty() && oxiri::Iri::parse(&*iri).is_ok()).then(|| self.terms().intern_iri(&iri))
    }

    /// The same name under a prefix that is declared wrongly.
    pub(super) fn other_namespaces(&self, candidates: &mut Candidates, seed: Id) {
        let Some(iri) = self.terms().iri(seed) else { return };
        let (namespace, name) = split(iri);
        let unclosed = [namespace.trim_end_matches(['/', '#']), name].concat();
        for iri in other_scheme(iri).into_iter().chain([unclosed]).filter(|iri| oxiri::Iri::parse(&**iri).is_ok()) {
            candidates.term(self.terms().intern_iri(&iri), Mistake::MisspeltNamespace);
        }
    }

    /// A name or a text with one slip in it.
    pub(super) fn misspellings(&self, candidates: &mut Candidates, seed: Id) {
        let Some(iri) = self.terms().iri(seed) else { return literals::slips(candidates, seed) };
        let (namespace, name) = split(iri);
        let slipped = literals::slipped(candidates, name).into_iter().map(|name| [namespace, &name].concat());
        // People get the scheme of a vocabulary wrong, not that of their own nodes.
        let other_scheme = other_scheme(iri).filter(|_| !self.validator.view.describes(seed));
        let offers: Vec<_> = slipped
            .map(|iri| (iri, Mistake::MisspeltName))
            .chain(other_scheme.map(|iri| (iri, Mistake::OtherScheme)))
            .collect();
        for (iri, detail) in
            offers.into_iter().filter(|offer| offer.0 != iri && oxiri::Iri::parse(offer.0.as_str()).is_ok())
        {
            candidates.term(self.terms().intern_iri(&iri), detail);
        }
    }
}
