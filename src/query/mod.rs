//! Paths, SPARQL queries and updates, evaluated on our own store.
//!
//! Graph patterns run in our interpreter, in our join order. spareval computes the scalar functions that
//! have nothing to do with the graph.

mod automaton;
mod dataset;
mod delegate;
mod entry;
mod eval;
mod expression;
mod lower;
mod memo;
mod number;
mod order;
mod plan;
pub mod question;
mod scalar;
mod table;
pub mod update;

pub use automaton::{Automaton, Link, Nodes, Step};
pub use eval::{Evaluator, Frame, Library};
pub use order::arrange;
pub use plan::{Expr, Op, Operator, Place, Plan, Slot, Slots, TableForm};
pub use scalar::{Scalar, is_fresh_blank};
