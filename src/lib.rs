#![allow(dead_code, missing_docs, unused_imports)]
mod query;
mod rdf;
mod record;
mod shapes;
mod suite;
mod support;
