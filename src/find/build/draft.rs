//! A graph that is being built.

use crate::{
    find::{
        logic::Formula,
        tableau::Label,
        terms::{NAMESPACE, words},
    },
    rdf::{Delta, Id, Kind, Terms, Triple},
    support::{Map, Set},
};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Draft {
    /// In the order in which they were added.
    pub triples: Vec<Triple>,
    /// The node that each goal is about.
    pub foci: Vec<Id>,
    /// The nodes that were given names of our own.
    pub made_up: Set<Id>,
    pub serials: Serials,
    pub(super) required: Map<Id, Label>,
    /// The opaque formulas that are to be false, which is left to a search.
    pub refuted: Vec<(Id, Formula)>,
}

/// The last number that was given with each noun.
#[derive(Clone, Default)]
pub struct Serials {
    /// Copies share these, so that a copy costs no more for all the drafts that came before.
    settled: Arc<Map<String, u32>>,
    recent: Map<String, u32>,
}

impl Serials {
    fn next(&mut self, noun: &str) -> u32 {
        let serial = self.recent.entry_ref(noun).or_insert_with(|| self.settled.get(noun).copied().unwrap_or(0));
        *serial += 1;
        *serial
    }

    /// Goes on from where a copy has stopped.
    pub fn follow(&mut self, copy: Self) {
        *self = copy;
        Arc::make_mut(&mut self.settled).extend(std::mem::take(&mut self.recent));
    }
}

impl Draft {
    /// With no repeats.
    pub fn sorted(&self) -> Vec<Triple> {
        let mut triples = self.triples.clone();
        triples.sort_unstable();
        triples.dedup();
        triples
    }

    /// For a draft that was started from another.
    pub fn with_foci_of(self, start: &Self) -> Self {
        Self { foci: [&start.foci[..], &self.foci].concat(), ..self }
    }

    pub fn delta(&self) -> Delta<Triple> {
        Delta { delete: Vec::new(), add: self.sorted() }
    }

    /// A node that no graph has, called after a class or a property: `ex:agent`, then `ex:agent-2`.
    pub fn new_node(&mut self, terms: &Terms, after: Option<Id>, kind: Kind) -> Id {
        let noun = words::slug(&words::of_iri(after.and_then(|term| terms.iri(term)).unwrap_or_default()));
        self.numbered(terms, &noun, kind)
    }

    /// The noun of a node that [`Self::new_node`] has named, and how many had that noun before it.
    pub fn noun_of<'t>(terms: &'t Terms, node: Id) -> Option<(&'t str, u64)> {
        let name = terms.iri(node).map_or(terms.text(node).strip_prefix("_:"), |iri| iri.strip_prefix(NAMESPACE))?;
        let numbered =
            name.rsplit_once('-').and_then(|(noun, serial)| Some((noun, serial.parse::<u32>().ok()?.checked_sub(1)?)));
        Some(numbered.map_or((name, 0), |(noun, before)| (noun, before.into())))
    }

    pub fn numbered(&mut self, terms: &Terms, noun: &str, kind: Kind) -> Id {
        loop {
            let serial = self.serials.next(noun);
            let name = if serial == 1 { noun.to_owned() } else { format!("{noun}-{serial}") };
            let node = match kind {
                Kind::Blank => terms.intern(&format!("_:{name}")),
                _ => terms.named(NAMESPACE, &name),
            };
            if terms.is_new(node) && !self.required.contains_key(&node) && self.made_up.insert(node) {
                return node;
            }
        }
    }
}
