//! The shapes graph, parsed into an arena.

mod advanced;
mod beyond;
mod closed;
mod components;
mod core;
mod entailment;
mod faults;
mod graph;
mod identity;
mod missing;
mod model;
mod parse;
mod path;
mod recursion;
mod remark;
mod severity;
mod sparql;
pub mod syntax;
mod targets;
pub mod tokens;
mod undefined;
mod unknown;
mod unread;
pub mod vocabulary;
pub mod walk;

pub use beyond::LIST_MEMBER;
pub use graph::Graph;
pub use model::*;
pub use parse::{Settings, parse};
pub use path::Path;
pub use remark::{Remark, Site, Topic};
pub use severity::Severity;
pub use undefined::undefined_error;
