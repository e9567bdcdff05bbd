//! Choosing among records, with no graph at hand.

pub use crate::record::Shard;
