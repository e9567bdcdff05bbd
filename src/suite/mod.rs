//! Suite folders and repair formats.

pub mod patch;
