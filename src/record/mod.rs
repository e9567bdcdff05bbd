//! The JSON Lines records, and their stream.

mod types;

pub use types::*;
