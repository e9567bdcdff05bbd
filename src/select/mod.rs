//! Choosing among records, with no graph at hand.

mod balance;
mod filter;
mod like;
pub mod mix;
pub mod sample;
mod typed;
mod weight;

pub use balance::{Balance, Totals};
pub use filter::{Filter, Matcher, Narrowing, ShareBy};
pub use typed::Resolve;
pub use weight::{Weigher, WeightTables, Weights};
