//! Choosing among records, with no graph at hand.

mod balance;
mod facts;
mod filter;
pub mod sample;
mod typed;
mod weight;

pub use crate::record::Shard;
pub use balance::{Balance, Totals};
pub use facts::{CaseFacts, Facts};
pub use filter::{Filter, Matcher, ShareBy};
pub use typed::Resolve;
pub use weight::{Weigher, WeightTables, Weights};
