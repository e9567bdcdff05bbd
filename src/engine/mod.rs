//! Validation and rules: from scratch, and after a delta.

mod agenda;
mod causes;
mod classes;
mod dirty;
mod edited;
mod expression;
mod failure;
mod full;
mod guard;
pub mod lists;
mod made;
mod model;
mod pairs;
mod program;
mod readers;
mod recheck;
mod rules;
mod selection;
mod sparql;
mod targets;
mod triggers;
mod unknown;
mod validator;

pub use edited::Edited;
pub use failure::{Failure, Identity};
pub use guard::{Guard, is_negated};
pub use model::{Change, Judged, Model};
pub use program::{Program, RuleLimits};
pub use validator::Validator;
