//! Operations, and the ways in which two cannot stand together.

use crate::{
    rdf::{Delta, Id, Terms, Triple, value},
    shapes::ConstraintId,
};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// What an operation does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Delete a value
    Remove,
    /// Put one value in the place of another
    Substitute,
    /// Add a value
    AddValue,
    /// Add a predicate that a closed shape forbids
    AddForbidden,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Polarity {
    Violate,
    Satisfy,
}

impl Polarity {
    pub fn opposite(self) -> Self {
        if self == Self::Violate { Self::Satisfy } else { Self::Violate }
    }

    /// The verdict that it is after.
    pub fn verdict(self) -> bool {
        self == Self::Satisfy
    }
}

/// One edit with a purpose.
#[derive(Clone, Debug)]
pub struct Operation {
    pub kind: Kind,
    pub polarity: Polarity,
    pub node: Id,
    /// The constraint that it makes `node` fail, or pass.
    pub constraint: Option<ConstraintId>,
    pub edits: Delta<Triple>,
    pub detail: Cow<'static, str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Conflict {
    /// One adds what the other deletes.
    Undoes,
    /// They replace one value in two ways.
    Replaces,
    /// They need opposite outcomes of one constraint on one node.
    Opposes,
    /// They add two spellings of one value, which a store might merge.
    Merges,
}

pub fn conflict(terms: &Terms, a: &Operation, b: &Operation) -> Option<Conflict> {
    let share = |these: &[Triple], those: &[Triple]| these.iter().any(|triple| those.contains(triple));
    let differ =
        || a.edits.add.len() != b.edits.add.len() || !a.edits.add.iter().all(|triple| b.edits.add.contains(triple));
    let merge = |x: &Triple, y: &Triple| (x.s, x.p) == (y.s, y.p) && x.o != y.o && value::might_merge(terms, x.o, y.o);
    if share(&a.edits.add, &b.edits.delete) || share(&a.edits.delete, &b.edits.add) {
        Some(Conflict::Undoes)
    } else if (a.kind, b.kind) == (Kind::Substitute, Kind::Substitute)
        && share(&a.edits.delete, &b.edits.delete)
        && differ()
    {
        Some(Conflict::Replaces)
    } else if a.constraint.is_some() && (a.node, a.constraint) == (b.node, b.constraint) && a.polarity != b.polarity {
        Some(Conflict::Opposes)
    } else {
        a.edits.add.iter().any(|x| b.edits.add.iter().any(|y| merge(x, y))).then_some(Conflict::Merges)
    }
}
