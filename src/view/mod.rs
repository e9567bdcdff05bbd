//! Records for people to read.

mod changes;
mod diff;
mod figures;
pub mod findings;
pub mod groups;
pub mod html;
pub mod junit;
mod page;
mod show;
mod stats;
mod table;
mod tested;
mod validation;

pub use changes::changes;
pub use page::Style;
pub use show::{RepairFormat, repairs, show};
pub use stats::Stats;
pub use tested::{made, tested};
pub use validation::validation;
