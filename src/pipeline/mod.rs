//! The stages, as functions from streams to streams.

pub mod apply;
pub mod draw;
pub mod examples;
pub mod expand;
pub mod filter;
pub mod generate;
pub mod open;
mod pass;
pub mod probe;
pub mod prompt;
mod recipe;
mod screen;
pub mod verify;
pub mod weight;
