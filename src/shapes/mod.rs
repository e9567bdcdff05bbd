//! The shapes graph, parsed into an arena.

mod advanced;
mod components;
mod core;
mod graph;
mod identity;
mod model;
mod parse;
mod path;
mod recursion;
mod sparql;
mod targets;
pub mod tokens;
pub mod walk;

pub use model::*;
pub use parse::{Settings, parse};
pub use path::Path;
