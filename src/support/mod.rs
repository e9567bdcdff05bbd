//! Plumbing with no knowledge of RDF.

pub mod error;
pub mod hash;
pub mod input;
pub mod limits;
pub mod run;
pub mod staging;
pub mod text;

/// A map for lookups only: its order differs from run to run, so it must never reach output.
pub type Map<K, V> = hashbrown::HashMap<K, V>;
/// A set for lookups only; see [`Map`].
pub type Set<K> = hashbrown::HashSet<K>;
