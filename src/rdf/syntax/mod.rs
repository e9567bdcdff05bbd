//! Reading and writing RDF text.

mod draft;
mod format;
mod jsonld;
mod lines;
pub mod load;
mod nesting;
pub mod odd;
mod places;
pub mod prefixes;
pub mod read;
mod terse;
pub mod turtle;
mod xml;
