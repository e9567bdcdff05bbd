//! Decides whether a node can satisfy some formulas, in a graph whose every node obeys the shapes that target it.
//!
//! Each node is planned apart from the others. So a clash is a proof, and a plan is only a promise that the builder
//! may fail to keep.

mod branch;
mod memory;
mod plan;
mod rules;
mod search;
mod theory;
mod values;

pub use memory::Memory;
pub use plan::{Clash, Label, Plan, Stop, Values};
pub use search::{Tableau, Variation};
pub use theory::{Axiom, Reading, Theory};
