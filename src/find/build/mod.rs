//! Turns the tableau's plans into triples.
//!
//! The builder only adds. A node that already has values is planned again with a description of them, so the same
//! code closes cycles, heeds inverse paths and completes a graph that a search has edited.

mod builder;
mod classes;
mod draft;
mod inference;
mod nodes;
mod pairs;
mod values;

pub use builder::{Builder, Taste};
pub use draft::Draft;
pub use inference::Inference;
