//! Example files as tests of shapes: finding them, running them, and making them.

mod claims;
mod coverage;
mod find;
mod graph;
mod listed;
mod make;
mod manifest;
mod outcome;
mod outside;
mod run;

pub use coverage::{Coverage, Covered, State};
pub use find::{Paths, Verdict, is_rdf};
pub use make::{Destination, Made, Origin, make};
pub use outcome::{Change, Mismatch, Outcome, Status, Tested};
pub use outside::Outside;
pub use run::test;
