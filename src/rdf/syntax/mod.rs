//! Reading and writing RDF text.

mod draft;
mod format;
mod jsonld;
mod lines;
pub mod load;
mod nesting;
pub mod odd;
mod parts;
mod plain;
pub mod prefixes;
pub mod read;
pub mod turtle;
mod xml;
