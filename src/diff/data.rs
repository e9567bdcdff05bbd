//! Which of a user's own nodes each stricter change would fail.

use super::changes::{Affected, DiffEntry, DiffKind};
use crate::{
    engine::Failure,
    rdf::Id,
    record::Key,
    shapes::Severity,
    support::{
        Map, Set,
        error::{At, Result},
    },
    world::{Schema, World},
};
use std::sync::Arc;

/// Nodes that are named for one change.
const EXAMPLES: usize = 3;

pub fn count(
    old: &Arc<Schema>,
    new: &Arc<Schema>,
    data: &World,
    least: Severity,
    entries: &mut [DiffEntry],
) -> Result<()> {
    let under = |schema| World::new(schema, &data.terms(), data.reference.quads(), false);
    let (before, new) = (under(old).at("the data under OLD")?, &under(new).at("the data under NEW")?);
    let terms = &new.terms();
    let old_terms = &before.terms();
    let failed_before: Set<&str> = failures(&before, least).map(|failure| old_terms.text(failure.focus)).collect();

    let (validator, mut failing) = (new.model.validator(terms), Map::<Key, Vec<Id>>::default());
    for failure in failures(new, least) {
        for (_, cause) in validator.causes(failure) {
            failing.entry(new.key(cause.constraint)).or_default().push(failure.focus);
        }
    }
    let was_valid = |node: Id| !failed_before.contains(terms.text(node));
    for entry in entries.iter_mut().filter(|entry| entry.kind == DiffKind::Stricter) {
        let mut nodes: Vec<Id> =
            entry.blame.constraints.iter().filter_map(|key| failing.get(key)).flatten().copied().collect();
        nodes.retain(|&node| !entry.blame.is_indirect || was_valid(node));
        nodes.sort_by(|&a, &b| was_valid(b).cmp(&was_valid(a)).then(terms.order(a, b)));
        nodes.dedup();
        entry.data = Some(Affected {
            nodes: nodes.len(),
            valid_before: nodes.iter().filter(|&&node| was_valid(node)).count(),
            examples: nodes.iter().take(EXAMPLES).map(|&node| new.focus_name(validator.view, node)).collect(),
        });
    }
    validator.finish()
}

fn failures(world: &World, least: Severity) -> impl Iterator<Item = &Failure> {
    let terms = world.terms();
    world.baseline().iter().filter(move |failure| world.shapes().severity(failure.constraint, &terms) >= least)
}
