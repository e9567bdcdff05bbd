//! The JSON Lines records, and their stream.
//!
//! A stage reads through a [`Reader`], which hands out [`Batch`]es of lines and keeps the books on headers and ends.

mod batch;
mod facts;
mod frame;
mod headline;
mod key;
mod ledger;
mod line;
mod names;
mod options;
mod reader;
mod score;
mod shard;
mod spool;
mod term;
mod types;
mod write;

pub use batch::Batch;
pub use facts::{CaseFacts, Facts};
pub use frame::*;
pub use headline::Headline;
pub use key::Key;
pub use ledger::Upstream;
pub use line::{Line, Type};
pub use names::{Count, Stage, add_counts, counts};
pub use options::*;
pub use reader::{Input, Reader};
pub use score::{About, MEASURES, Missing, NetEdits, Score};
pub use shard::Shard;
pub use spool::Spool;
pub use term::{Edit, Term, no_world};
pub use types::*;
pub use write::{COMMENT, Record, step, write};
