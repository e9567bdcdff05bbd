//! What the parser has to say of the shapes, with the place of each remark. Loading warns of them, and `lint` lists them.

use crate::rdf::{Id, Triple};

/// Some triples of the shapes graph: those of a node, or only those with a predicate and a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Site {
    pub node: Id,
    pub predicate: Option<Id>,
    pub value: Option<Id>,
}

impl Site {
    pub fn node(node: Id) -> Self {
        Self { node, predicate: None, value: None }
    }

    pub fn property(node: Id, predicate: Id) -> Self {
        Self { predicate: Some(predicate), ..Self::node(node) }
    }
}

impl From<Triple> for Site {
    fn from(Triple { s, p, o }: Triple) -> Self {
        Self { node: s, predicate: Some(p), value: Some(o) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Topic {
    /// A syntax rule is broken, so that the part cannot be evaluated.
    Fault,
    /// A syntax rule is broken, and the meaning is plain.
    Lapse,
    Unsupported,
    Incomplete,
    UndeclaredPrefix,
}

impl Topic {
    /// The rule of `lint` that reports it.
    pub const fn rule(self) -> &'static str {
        match self {
            Self::Fault | Self::Lapse => "ill-formed",
            Self::Unsupported => "unsupported",
            Self::Incomplete => "incomplete-constraint",
            Self::UndeclaredPrefix => "undeclared-prefix",
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Remark {
    pub topic: Topic,
    pub site: Site,
    pub message: String,
}
