//! Terms, graphs, and their syntaxes.

pub mod iso;
pub mod regex;
mod store;
mod syntax;
pub mod xsd;

pub use iso::{canon, matching};
pub use store::{
    index::Index,
    layers::{Overlay, Store},
    literal::{self, Literal},
    predicates::Predicates,
    reads::Reads,
    reference::Reference,
    stamped::{Stamp, Stamped},
    term::{Dictionary, Id, Kind, Portable, Terms},
    triple::{Delta, Flow, GO, Pattern, Quad, STOP, Triple},
    view::View,
    vocab,
};
pub use syntax::{load, odd, prefixes::Prefixes, read, turtle};
pub use xsd::value;
