//! The JSON Lines records, and their stream.
//!
//! A stage reads through a [`Reader`], which hands out [`Batch`]es of lines and keeps the books on headers and ends.

mod batch;
mod ledger;
mod line;
mod reader;
mod shard;
mod spool;
mod types;
mod write;

pub use batch::Batch;
pub use ledger::Upstream;
pub use line::{Line, Type};
pub use reader::{Input, Reader};
pub use shard::Shard;
pub use spool::Spool;
pub use types::*;
pub use write::{COMMENT, Record, step, write};
