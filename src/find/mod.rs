//! The model finder. Given what must hold and what must fail, it gives a small graph, the constraints that make that
//! impossible, or the reason why it does not know.
//!
//! Each file imports only those listed before it here: `terms`, `logic`, `tableau`, `build`, `prover`, `difference`,
//! `standing`, `clashes`, `edits`, `mend`, `finder`, `loosening`.

mod build;
mod clashes;
mod difference;
pub mod edits;
mod finder;
mod logic;
mod loosening;
mod mend;
mod prover;
mod standing;
mod tableau;
pub mod terms;

pub use build::Draft;
pub use clashes::{Clashing, Lack};
pub use difference::Difference;
pub use finder::{Answer, Finder, Obstacle, Question};
pub use logic::{Edit, Formula, Logic, Translation, Truth, outline};
pub use prover::{Decision, Premises, Prover};
pub use standing::{Standing, Standings};
pub use tableau::{Axiom, Reading, Stop};
