//! Failures as a numbered list for a model. Repeats are grouped, and no other failure is left out.

use crate::{
    engine::{Failure, Identity, Validator},
    rdf::Id,
    shapes::{Check, ConstraintId},
    support::Map,
    world::Schema,
};

/// The failures of one constraint that are told in full. The others get a line each.
const IN_FULL: usize = 10;
/// The repeats whose focus nodes are named.
const NAMED: usize = 20;
/// A failure with more causes than this repeats no other.
const CAUSES: usize = 64;

/// A failure, and the others that come down to the same thing.
pub struct Item<'f> {
    pub first: &'f Failure,
    pub repeats: Vec<&'f Failure>,
    /// Whether it gets only a line, since enough of its constraint were told before.
    pub is_brief: bool,
}

/// What a failure comes down to, however many nodes it is reported at.
#[derive(PartialEq, Eq, Hash)]
enum Root {
    /// A node that lacks a class, whatever links to it.
    Untyped(ConstraintId, Id),
    Own(Identity),
}

fn roots(validator: &Validator, failure: &Failure) -> Vec<Root> {
    let causes: Vec<(usize, Failure)> = validator.causes(failure).take(CAUSES + 1).collect();
    // A qualified count may fail for a value that this node alone has lost, whatever is wrong with those that it has.
    let is_count = |(_, cause): &(usize, Failure)| {
        matches!(validator.program.shapes[cause.constraint].check, Check::Qualified { .. })
    };
    if causes.len() > CAUSES || causes.iter().any(is_count) {
        return vec![Root::Own(failure.identity())];
    }
    let mut roots = Vec::new();
    for (position, (depth, cause)) in causes.iter().enumerate() {
        if causes.get(position + 1).is_some_and(|next| next.0 > *depth) {
            continue;
        }
        let node = cause.value.filter(|&value| !validator.view.terms.is_literal(value));
        roots.push(match (&validator.program.shapes[cause.constraint].check, node) {
            (Check::Class(_), Some(node)) => Root::Untyped(cause.constraint, node),
            _ => Root::Own(cause.identity()),
        });
    }
    roots
}

pub struct Report<'a> {
    schema: &'a Schema,
    validator: &'a Validator<'a>,
    pub items: Vec<Item<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(
        schema: &'a Schema,
        validator: &'a Validator<'a>,
        failures: impl IntoIterator<Item = &'a Failure>,
    ) -> Self {
        let (mut items, mut positions) = (Vec::<Item>::new(), Map::default());
        let mut counts: Map<ConstraintId, usize> = Map::default();
        for failure in failures {
            let position = *positions.entry((failure.constraint, roots(validator, failure))).or_insert(items.len());
            if let Some(item) = items.get_mut(position) {
                item.repeats.push(failure);
                continue;
            }
            let count = counts.entry(failure.constraint).or_default();
            *count += 1;
            items.push(Item { first: failure, repeats: Vec::new(), is_brief: *count > IN_FULL });
        }
        items.sort_by_key(|item| item.is_brief);
        Self { schema, validator, items }
    }

    /// The first `count` items, numbered from `first`, and how many failures come after them.
    pub fn text(&self, first: usize, count: usize, is_brief: bool) -> String {
        let (told, rest) = self.items.split_at(count.min(self.items.len()));
        let mut text = String::new();
        for (item, number) in told.iter().zip(first..) {
            text += &match is_brief || item.is_brief {
                true => format!("{number}. {}\n", self.schema.gist(self.validator, item.first)),
                false => self.schema.account(self.validator, item.first, number),
            };
            if !item.repeats.is_empty() {
                let names = if is_brief { String::new() } else { self.names(item) };
                text += &format!("   and {} more like it{names}\n", item.repeats.len());
            }
        }
        if !rest.is_empty() {
            text += &format!("and {} more\n", rest.iter().map(|item| 1 + item.repeats.len()).sum::<usize>());
        }
        text
    }

    fn names(&self, item: &Item) -> String {
        let name = |failure: &&Failure| self.schema.term_name(self.validator.view.terms, failure.focus);
        let names: Vec<String> = item.repeats.iter().take(NAMED).map(name).collect();
        format!(", at {}{}", names.join(", "), if item.repeats.len() > NAMED { ", …" } else { "" })
    }
}
