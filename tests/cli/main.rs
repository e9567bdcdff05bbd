//! Tests through the real binary that need nothing but this repository. A module for each command or theme.

mod common;
mod filter;
mod help;
mod saved;
mod stream;
mod universe;
mod weight;
