//! The stages, as functions from streams to streams.

pub mod apply;
pub mod draw;
pub mod filter;
pub mod open;
mod pass;
pub mod probe;
pub mod verify;
pub mod weight;
