//! A change that makes the two versions see different graphs, so that no proof about their constraints covers it.

use crate::find::Formula;

/// Goals that are tried for one such change.
pub const GOALS: usize = 6;

pub struct Suspect {
    /// The shape or the term that it is about.
    pub subject: String,
    pub summary: String,
    /// Nodes at which the change may show.
    pub goals: Vec<Formula>,
    /// Whether the goals are to hold as the accepting version sees a graph, and not as the rejecting one does.
    pub is_of_accepting: bool,
}
