//! The stages, as functions from streams to streams.

pub mod apply;
mod cover;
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
pub mod verify;
pub mod weight;
