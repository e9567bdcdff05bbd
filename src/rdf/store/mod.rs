//! Interned terms, and the indexes and overlays that hold triples of them.

pub mod index;
pub mod layers;
pub mod literal;
pub mod predicates;
pub mod reads;
pub mod reference;
pub mod stamped;
pub mod term;
pub mod triple;
pub mod view;
pub mod vocab;
