//! What a change to the shapes means: which graphs get another verdict, with a witness or a proof.
//!
//! Each of the two questions is asked in the same way, of a version that accepts and one that rejects. `pairing` cancels
//! what both ask, and `direction` puts the rest to the finder. Its proofs take both versions to see one graph, so
//! `rules` and `vocabulary` look for the reasons why they might not.

mod changes;
mod data;
mod direction;
mod individuals;
mod pairing;
mod reach;
mod rules;
mod sentences;
mod skipped;
mod suspect;
mod version;
mod vocabulary;

pub use changes::{Affected, Diff, DiffAnswer, DiffEntry, DiffKind, DiffOptions};
pub use sentences::code;

use crate::{
    find::{Logic, Prover, Translation},
    support::error::{At, Result},
    world::{Schema, World},
};
use direction::Direction;
use std::sync::Arc;
use version::Version;

/// Compares two versions of the shapes. The graph of `data`, unless it is empty, is held to each stricter change.
pub fn compare(old: &Arc<Schema>, new: &Arc<Schema>, data: &World, options: &DiffOptions) -> Result<Diff> {
    let mut schemas = Schema::without_data(&[old, new])?;
    // Each version also uses the other's prefixes, where they do not get in the way of its own.
    for (schema, other) in schemas.iter_mut().zip([new, old]) {
        other.prefixes.iter().for_each(|(prefix, namespace)| schema.prefixes.declare(prefix, namespace));
    }
    let terms = &schemas[0].terms();
    let logic = Logic::new(terms);
    let models = [schemas[0].model(terms, []).at("OLD")?, schemas[1].model(terms, []).at("NEW")?];
    let translations = [0, 1].map(|at| Translation::new(&logic, &models[at]));
    let provers = [0, 1].map(|at| Prover::new(&translations[at], &schemas[at].shapes_graph));
    let before = Version::new("OLD", &schemas[0], &provers[0]);
    let after = Version::new("NEW", &schemas[1], &provers[1]);

    let least = options.min_severity;
    let mut stricter =
        Direction { kind: DiffKind::Stricter, accepting: &before, rejecting: &after, least }.entries()?;
    let looser = Direction { kind: DiffKind::Looser, accepting: &after, rejecting: &before, least }.entries()?;
    if !data.reference.quads().is_empty() {
        data::count(old, new, data, least, &mut stricter)?;
    }
    Ok(Diff::new([stricter, looser].concat()))
}
