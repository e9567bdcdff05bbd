//! From injections to cases: trying them alone, sampling, combining and checking.

mod alike;
mod ceiling;
mod combine;
mod cover;
mod even;
mod options;
mod pool;
mod probe;
mod queue;
mod trial;
mod variety;

pub use ceiling::Ceiling;
pub use combine::Screen;
pub use cover::countable;
pub use options::DrawOptions;
pub use pool::{Helpers, Label, Pool};
pub use probe::{Probed, Prober};
pub use trial::{Candidate, Refusal};
