//! How much the names of two nodes have in common, by their words.

use crate::{
    rdf::{Id, Index, Terms, vocab::split},
    support::{Map, hash},
};
use std::borrow::Cow;

/// A longer text describes a node, and does not name it.
const LABEL_BYTES: usize = 80;
/// Labels read for one node.
const LABELS: usize = 8;
/// A word that more terms of a directory have than this singles out none of them.
const COMMON: usize = 128;

/// The words of a name, sorted, each with its weight. The squares of the weights add up to 1.
type Words = Vec<(u64, f64)>;

/// The names of a graph's nodes: their IRIs and their short texts. A rare word weighs more than a common one.
pub struct Namesakes {
    names: Map<Id, Words>,
    /// How many nodes have each word.
    counts: Map<u64, u32>,
}

impl Namesakes {
    pub fn new(terms: &Terms, graph: &Index) -> Self {
        let mut nodes: Vec<Id> = graph.triples().map(|triple| triple.s).collect();
        nodes.dedup();
        let mut counts: Map<u64, u32> = Map::default();
        let mut plain = Vec::new();
        for node in nodes {
            let labels = labels(terms, graph, node).filter_map(|(_, label)| terms.string(label));
            let mut own: Vec<u64> = terms.string(node).into_iter().chain(labels).flat_map(|it| words(&it)).collect();
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|&word| *counts.entry(word).or_default() += 1);
            plain.push((node, own));
        }
        let names = plain.iter().map(|(node, own)| (*node, weighed(own, &counts, plain.len()))).collect();
        Self { names, counts }
    }

    /// A term that the graph does not describe, such as a class, goes by its local name.
    fn name(&self, terms: &Terms, term: Id) -> Cow<'_, Words> {
        let local = || self.of_text(terms.iri(term).map_or("", |iri| split(iri).1));
        self.names.get(&term).map_or_else(|| Cow::Owned(local()), Cow::Borrowed)
    }

    fn of_text(&self, text: &str) -> Words {
        let mut own = words(text);
        own.sort_unstable();
        own.dedup();
        weighed(&own, &self.counts, self.names.len())
    }

    /// From 0 to 1. A term is no namesake of itself.
    pub fn likeness(&self, terms: &Terms, node: Id, other: Id) -> f64 {
        if node == other { 0.0 } else { cosine(&self.name(terms, node), &self.name(terms, other)) }
    }

    /// Those of `others` whose names share a word with the node's, the most alike first. Likeness is from 0 to 1.
    pub fn ranked(&self, terms: &Terms, node: Id, others: impl Iterator<Item = Id>) -> Vec<(Id, f64)> {
        let own = self.name(terms, node);
        let others = others.filter(|&other| other != node);
        let mut ranked: Vec<(Id, f64)> = others.map(|other| (other, cosine(&own, &self.name(terms, other)))).collect();
        ranked.retain(|(_, likeness)| *likeness > 0.0);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| terms.order(a.0, b.0)));
        ranked
    }

    /// The nodes that the graph describes, in no order.
    pub fn nodes(&self) -> impl Iterator<Item = Id> {
        self.names.keys().copied()
    }

    /// The predicate and the label that make a node most like another, if its IRI alone does not.
    pub fn telling_label(&self, terms: &Terms, graph: &Index, node: Id, other: Id) -> Option<(Id, Id)> {
        let theirs = self.name(terms, other);
        let likeness = |term: Id| terms.string(term).map_or(0.0, |text| cosine(&self.of_text(&text), &theirs));
        let best = labels(terms, graph, node).max_by(|a, b| likeness(a.1).total_cmp(&likeness(b.1)))?;
        (likeness(best.1) > 2.0 * likeness(node)).then_some(best)
    }
}

/// Some terms by the words of their names, so that a search need not compare them all.
#[derive(Default)]
pub struct Directory {
    names: Map<Id, Words>,
    entries: Map<u64, Entry>,
}

/// The terms that have one word.
#[derive(Default)]
struct Entry {
    terms: Vec<Id>,
    greatest_weight: f64,
}

/// The term that is named most like a node.
pub struct Closest {
    pub term: Id,
    pub likeness: f64,
    /// No other term is more alike than this.
    pub next: f64,
}

impl Directory {
    pub fn new(namesakes: &Namesakes, terms: &Terms, members: &[Id]) -> Self {
        let mut directory = Self::default();
        for &member in members {
            let name = namesakes.name(terms, member).into_owned();
            for &(word, weight) in &name {
                let entry = directory.entries.entry(word).or_default();
                entry.terms.push(member);
                entry.greatest_weight = entry.greatest_weight.max(weight);
            }
            directory.names.insert(member, name);
        }
        directory
    }

    /// Of the terms that are open, and share a word with the node that is not a common one.
    pub fn closest(
        &self,
        namesakes: &Namesakes,
        terms: &Terms,
        node: Id,
        is_open: impl Fn(Id) -> bool,
    ) -> Option<Closest> {
        let own = namesakes.name(terms, node);
        let (mut sharers, mut by_common_words) = (Vec::new(), 0.0);
        for (word, weight) in own.iter() {
            match self.entries.get(word) {
                Some(entry) if entry.terms.len() > COMMON => by_common_words += weight * entry.greatest_weight,
                Some(entry) => sharers.extend(entry.terms.iter().filter(|&&term| term != node && is_open(term))),
                None => {}
            }
        }
        sharers.sort_unstable();
        sharers.dedup();
        let mut ranked: Vec<(Id, f64)> = sharers.into_iter().map(|it| (it, cosine(&own, &self.names[&it]))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| terms.order(a.0, b.0)));
        let &(term, likeness) = ranked.first()?;
        Some(Closest { term, likeness, next: ranked.get(1).map_or(0.0, |next| next.1).max(by_common_words) })
    }
}

/// The short texts of a node, each beside its predicate.
pub fn labels(terms: &Terms, graph: &Index, node: Id) -> impl Iterator<Item = (Id, Id)> {
    let is_label = |value: Id| terms.literal(value).is_some_and(|it| it.is_text() && it.lexical.len() <= LABEL_BYTES);
    graph.properties(node).iter().copied().filter(move |&(_, value)| is_label(value)).take(LABELS)
}

fn weighed(words: &[u64], counts: &Map<u64, u32>, nodes: usize) -> Words {
    let rarity = |word: &u64| libm::log((nodes + 1) as f64 / f64::from(counts.get(word).copied().unwrap_or(1)));
    let length = words.iter().map(|word| rarity(word) * rarity(word)).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    words.iter().map(|word| (*word, rarity(word) / length)).collect()
}

fn cosine(these: &Words, those: &Words) -> f64 {
    let weight = |word: u64| those.binary_search_by_key(&word, |entry| entry.0).map_or(0.0, |at| those[at].1);
    these.iter().map(|&(word, own)| own * weight(word)).sum()
}

/// Hashes of the words of a text, and of each two in a row, so that `Pump4Inlet` has more of `pump-4` than of `Pump5`.
fn words(text: &str) -> Vec<u64> {
    let parts: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let (mut rest, mut words) = (&parts[..], Vec::new());
    while let [part, later @ ..] = rest {
        if rest.iter().take(5).map(|part| part.len()).eq([8, 4, 4, 4, 12]) {
            // A UUID says nothing.
            rest = &rest[5..];
            continue;
        }
        words.extend(humps(part).map(|word| hash::text(&word.to_lowercase())));
        rest = later;
    }
    let pairs: Vec<u64> = words.windows(2).map(|two| hash::pair(two[0], two[1])).collect();
    words.extend(pairs);
    words
}

/// `HVACSpace6temp` gives `HVAC`, `Space`, `6` and `temp`.
fn humps(part: &str) -> impl Iterator<Item = &str> {
    let letters: Vec<(usize, char)> = part.char_indices().collect();
    let starts_word = |at: usize| {
        let (before, own) = (letters[at - 1].1, letters[at].1);
        let is_lower_next = letters.get(at + 1).is_some_and(|next| next.1.is_lowercase());
        before.is_numeric() != own.is_numeric() || own.is_uppercase() && (before.is_lowercase() || is_lower_next)
    };
    let cuts = (1..letters.len()).filter(|&at| starts_word(at)).map(|at| letters[at].0);
    let bounds: Vec<usize> = [0].into_iter().chain(cuts).chain([part.len()]).collect();
    (1..bounds.len()).map(move |at| &part[bounds[at - 1]..bounds[at]])
}
