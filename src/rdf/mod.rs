//! Terms, graphs, and their syntaxes.

pub mod canon;
mod datetime;
mod index;
pub mod iso;
pub mod literal;
pub mod load;
pub mod matching;
mod nesting;
mod partition;
mod prefixes;
pub mod read;
mod reference;
pub mod regex;
mod stamped;
mod store;
mod term;
mod triple;
pub mod turtle;
pub mod value;
pub mod vocab;
pub mod xsd;

pub use index::Index;
pub use literal::Literal;
pub use prefixes::Prefixes;
pub use reference::Reference;
pub use stamped::{Stamp, Stamped};
pub use store::{Overlay, Reads, Store, View};
pub use term::{Dictionary, Id, Kind, Terms};
pub use triple::{Delta, Flow, GO, Pattern, Quad, STOP, Triple};
