//! Giving a graph back the labels, and perhaps the spellings, that another tool changed.

use crate::{
    rdf::{
        Delta, Quad, Terms,
        matching::{Labels, Matcher, has_blank_node},
        value::Literals,
    },
    support::error::Result,
};

/// The quads to check, sorted, with no repeats, and how their literals compare.
pub struct Given {
    pub quads: Vec<Quad>,
    pub literals: Literals,
}

impl Given {
    /// The quads, written so that they differ from `expected` as little as can be found, and not at all if the
    /// two are isomorphic.
    pub(super) fn matched(self, terms: &Terms, expected: &[Quad]) -> Result<Vec<Quad>> {
        let Self { quads, literals } = self;
        let difference = Delta::between(expected, &quads);
        if literals == Literals::Exact && !difference.add.iter().any(|quad| has_blank_node(terms, quad)) {
            return Ok(quads);
        }
        let matcher = Matcher { terms, reference: expected, broken: expected, delta: &Delta::default(), literals };
        let renamed = matcher.in_known_terms(quads.clone(), Labels::Arbitrary)?;
        Ok(if Delta::between(expected, &renamed).len() < difference.len() { renamed } else { quads })
    }
}
