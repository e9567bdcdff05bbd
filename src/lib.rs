#![allow(dead_code, missing_docs, unused_imports)]
pub mod cli;
mod draw;
mod edit;
mod engine;
mod expand;
mod pipeline;
mod query;
mod rdf;
mod record;
mod score;
mod select;
mod shapes;
mod suite;
mod support;
mod verify;
mod view;
mod world;
