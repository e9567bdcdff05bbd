//! Terms that the background has retired in favour of others.

use crate::rdf::{Id, Index, Kind, Terms, Triple, vocab::split};

/// Vocabularies each have a predicate of their own for it: `dcterms:isReplacedBy`, `schema:supersededBy`.
fn is_replacement(terms: &Terms, predicate: Id) -> bool {
    let name = terms.iri(predicate).map(|iri| split(iri).1.to_ascii_lowercase()).unwrap_or_default();
    name.ends_with("replacedby") || name.ends_with("supersededby")
}

/// The triple that names the one term which takes the place of this one.
pub fn successor(terms: &Terms, background: &Index, old: Id) -> Option<Triple> {
    let mut pointers = background.properties(old).iter().filter(|&&(predicate, _)| is_replacement(terms, predicate));
    let &(predicate, new) = pointers.next()?;
    pointers.all(|other| other.1 == new).then_some(Triple::new(old, predicate, new))
}

/// The triples by which older terms give way to this one alone.
pub fn predecessors(terms: &Terms, background: &Index, new: Id) -> Vec<Triple> {
    let older = background.referrers(new).iter().filter(|&&(predicate, _)| is_replacement(terms, predicate));
    let named = older.filter(|&&(_, old)| terms.kind(old) == Kind::Iri);
    named.filter_map(|&(_, old)| successor(terms, background, old)).collect()
}
