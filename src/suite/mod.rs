//! Suite folders and repair formats.

mod benchmark;
mod check;
mod graphs;
mod intact;
mod layout;
mod manifest;
pub mod patch;
mod read;
mod replace;
pub mod sparql;
mod write;

pub use benchmark::{Benchmark, Entry, Member, is_uid};
pub use layout::Row;
pub use read::Suite;
pub use write::{Destination, Writer};
