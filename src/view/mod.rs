//! Records for people to read.

mod diff;
mod figures;
mod page;
mod show;
mod stats;

pub use page::Style;
pub use show::{RepairFormat, repairs, show};
pub use stats::Stats;
