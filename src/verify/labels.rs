//! Giving blank nodes back the labels that another tool changed.

use crate::{
    rdf::{Delta, Quad, Terms, iso::Alignment},
    support::error::Result,
};

/// `given`, labelled so that it differs from `expected` as little as can be found, and not at all if they are
/// isomorphic. All three are sorted, with no repeats.
pub(super) fn matched(terms: &Terms, given: Vec<Quad>, expected: &[Quad]) -> Result<Vec<Quad>> {
    let difference = Delta::between(expected, &given);
    if !difference.add.iter().any(|quad| quad.ids().into_iter().any(|id| terms.is_blank(id))) {
        return Ok(given);
    }
    let mut alignment = Alignment::new(terms, &given);
    alignment.match_copies(expected)?;
    alignment.match_similar(expected);
    let renamed = alignment.finish();
    Ok(if Delta::between(expected, &renamed).len() < difference.len() { renamed } else { given })
}
