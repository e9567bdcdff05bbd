//! The stages, as functions from streams to streams.

pub mod filter;
pub mod open;
mod pass;
pub mod weight;
