//! Constraints into edits.

mod search;
mod support;
