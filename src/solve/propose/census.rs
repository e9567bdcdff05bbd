//! A sample of what the graphs hold, for predicates that have no values of their own to go by.

use crate::rdf::{Id, Index, Kind, Store, Terms, vocab::SH};
use std::collections::{BTreeMap, BTreeSet};

const PER_PREDICATE: usize = 32;
/// Longer text would make a poor value for most properties.
const LONGEST: usize = 120;

/// Tags to fall back on where the graphs use few languages.
const COMMON_LANGUAGES: [&str; 6] = ["en", "de", "fr", "es", "it", "nl"];

#[derive(Default)]
pub struct Census {
    /// By datatype: the data's, or else the background's.
    pub literals: BTreeMap<String, Vec<Id>>,
    /// Named nodes that the data describes.
    pub nodes: Vec<Id>,
    pub blanks: Vec<Id>,
    /// Those that the graphs use, then common ones.
    pub languages: Vec<String>,
}

impl Census {
    pub fn new(terms: &Terms, store: &Store) -> Self {
        let mut census = Self::of(terms, &store.own);
        let background = [&store.shared, &store.background].map(|graph| Self::of(terms, graph));
        for other in background {
            for (datatype, literals) in other.literals {
                census.literals.entry(datatype).or_insert(literals);
            }
            if census.nodes.is_empty() {
                census.nodes = other.nodes;
            }
        }
        let missing: Vec<_> =
            COMMON_LANGUAGES.into_iter().filter(|tag| !census.languages.iter().any(|known| known == tag)).collect();
        census.languages.extend(missing.into_iter().map(str::to_owned));
        census
    }

    fn of(terms: &Terms, graph: &Index) -> Self {
        let mut sample = BTreeSet::new();
        let queries = ["select", "ask", "construct"].map(|name| terms.find(&format!("<{SH}{name}>")));
        let predicates = graph.predicates().iter().filter(|&&predicate| !queries.contains(&Some(predicate)));
        for pairs in predicates.map(|&predicate| graph.pairs(predicate)) {
            sample.extend(pairs.iter().step_by(pairs.len().div_ceil(PER_PREDICATE)).flat_map(|&(s, o)| [s, o]));
        }
        let (mut census, mut languages) = (Self::default(), BTreeSet::new());
        for term in sample {
            match (terms.kind(term), terms.literal(term)) {
                (_, Some(literal)) if (1..=LONGEST).contains(&literal.lexical.len()) => {
                    languages.extend(literal.language.map(str::to_owned));
                    census.literals.entry(literal.datatype.to_owned()).or_default().push(term);
                }
                (Kind::Iri, _) if !graph.properties(term).is_empty() => census.nodes.push(term),
                (Kind::Blank, _) => census.blanks.push(term),
                _ => {}
            }
        }
        Self { languages: languages.into_iter().collect(), ..census }
    }

    pub fn of_type(&self, datatype: &str) -> &[Id] {
        self.literals.get(datatype).map_or(&[], Vec::as_slice)
    }
}
