//! The stages, as functions from streams to streams.

pub mod open;
