//! Tests through the real binary that need nothing but this repository. A module for each command or theme.

mod common;
mod draw;
mod filter;
mod generate;
mod help;
mod library;
mod saved;
mod score;
mod show;
mod stats;
mod stream;
mod universe;
mod weight;
