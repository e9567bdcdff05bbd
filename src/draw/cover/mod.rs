//! One case for each constraint, and the reason for each that has none.

mod choice;
mod gaps;
mod total;

pub use choice::{Choice, Search};
pub use gaps::{demand_complete, inherited, uncovered};
pub use total::{Counted, constraints, countable};
