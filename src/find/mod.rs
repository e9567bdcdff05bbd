//! The model finder. Given what must hold and what must fail, it gives a small graph, the constraints that make that
//! impossible, or the reason why it does not know.
//!
//! With S for the whole shapes graph, an invalid example is a graph of "S with one small loosening, and not S", and a
//! valid one is a graph of "S, and not S with one small tightening". A constraint is dead or redundant if "S without it,
//! and not S" is impossible. `populate` and `lint` ask for S with a focus or a value somewhere, and `diff` for one
//! version and not the other.
//!
//! What the tableau cannot decide, it reads in two ways. For a proof it uses only what must follow, so a query is an
//! unknown fact unless a formula says exactly the same. To build a graph it also uses guesses, such as the outline of a
//! query, since the validator has the last word.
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
