//! Breaks RDF graphs on purpose, and proves which SHACL constraints each break violates.
//!
//! [`Runner::load`] reads a reference and its shapes, from files or from quads, and gives a [`World`]. A world checks
//! edits, finds [`Injection`]s, draws [`Case`]s and gives each answer a [`Score`]. A [`Suite`] is a folder of cases.
//! Terms and quads are those of [`oxrdf`].
//!
//! ```
//! use misshape::{Answer, DrawOptions, LoadOptions, Runner};
//!
//! let mut graphs = LoadOptions::default();
//! graphs.data.push("fixtures/building/model.ttl".into());
//! graphs.shapes.push("fixtures/building/shapes.ttl".into());
//! let world = Runner::new(|warning| eprintln!("warning: {warning}")).load(&graphs)?;
//!
//! let injections = world.injections(&Default::default())?.collect::<Result<Vec<_>, _>>()?;
//! let mut options = DrawOptions::default();
//! options.k = vec![2];
//! for case in world.draw(injections, &options)? {
//!     for failure in case.failures() {
//!         println!("{}: {}", failure.focus(), failure.message());
//!     }
//!     let score = world.score(&case, &Answer::Delta(case.repair()), &Default::default())?;
//!     assert!(score.isomorphic);
//! }
//! # Ok::<(), misshape::Error>(())
//! ```
//!
//! A [`Runner`] also has a method for each main stage of the `misshape` command, and gives the same bytes. Stages pass
//! records as JSON Lines, so a stream can go from the library to the command and back.
//!
//! ```
//! use misshape::{Destination, GenerateOptions, LoadOptions, Runner};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let runner = Runner::new(|warning| eprintln!("warning: {warning}"));
//! let mut graphs = LoadOptions::default();
//! graphs.data.push("fixtures/building/model.ttl".into());
//! graphs.shapes.push("fixtures/building/shapes.ttl".into());
//! let world = runner.load(&graphs)?;
//!
//! // Two cases, each with three errors.
//! let mut options = GenerateOptions::default();
//! options.draw.k = vec![3];
//! options.draw.cases = Some(2);
//! let suite = tempfile::tempdir()?;
//! runner.generate(&world, &options, &Destination::new(suite.path()))?;
//!
//! // Grade a repair. This one is the right answer.
//! let patch = std::fs::read_to_string(suite.path().join("k03/case-000/repair.rdfp"))?;
//! let answer = serde_json::json!({"case": "k03/case-000", "patch": patch}).to_string();
//! let mut scores = Vec::new();
//! runner.score(suite.path(), std::io::Cursor::new(answer), &Default::default(), &mut scores)?;
//! assert!(String::from_utf8(scores)?.contains(r#""isomorphic":true"#));
//! # Ok(())
//! # }
//! ```

mod api;
// For the binary alone; it is no part of the library's promise.
#[doc(hidden)]
pub mod cli;
mod diff;
mod draw;
mod edit;
mod engine;
mod examples;
mod expand;
mod explain;
mod find;
// cargo-fuzz sets `fuzzing`. No other build of the library has this.
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod lint;
mod pipeline;
mod populate;
mod query;
mod rdf;
mod record;
mod score;
mod select;
mod shapes;
mod solve;
mod suite;
mod support;
mod task;
#[cfg(test)]
mod tests;
mod verify;
mod view;
mod world;

pub use api::{Answer, Change, LoadOptions, Runner, Suite, World};
pub use diff::{Affected, Diff, DiffAnswer, DiffEntry, DiffKind, DiffOptions};
pub use draw::DrawOptions;
pub use expand::Limits;
pub use oxrdf;
pub use pipeline::generate::GenerateOptions;
pub use rdf::{Delta, read::Format, value::Literals};
pub use record::{Case, Clue, Failure, Family, GraphMode, Injection, Key, Kind, OnUnsupported, Options, Score, Shard};
pub use score::ScoreOptions;
pub use select::{Balance, Filter, ShareBy, WeightTables, Weights};
pub use shapes::Severity;
pub use suite::Destination;
pub use support::error::{Error, ErrorKind, Result};
