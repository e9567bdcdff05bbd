//! Groups of flags that several commands share, each with the library's options that it becomes.

mod cases;
mod filter;
mod limits;
mod severity;
mod weights;

pub use cases::CaseFlags;
pub use filter::FilterFlags;
pub use limits::LimitFlags;
pub use severity::SeverityFlag;
pub use weights::{TableFlags, WeightFlags};
