//! Plumbing with no knowledge of RDF.

pub mod error;
pub mod hash;
pub mod input;
pub mod limits;
pub mod run;
pub mod staging;
pub mod text;

use std::collections::BTreeSet;

/// A map for lookups only: its order differs from run to run, so it must never reach output.
pub type Map<K, V> = hashbrown::HashMap<K, V>;
/// A set for lookups only; see [`Map`].
pub type Set<K> = hashbrown::HashSet<K>;

/// `start`, and all that `next` leads to from there in any number of steps.
pub fn closure<T: Copy + Ord, Next: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> Next,
) -> BTreeSet<T> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(item) = pending.pop() {
        if found.insert(item) {
            pending.extend(next(item));
        }
    }
    found
}
