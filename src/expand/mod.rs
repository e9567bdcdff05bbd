//! The universe: the injections of a world, found in batches.

mod clue;
mod families;
mod found;
mod isolate;
mod scope;
mod site;
mod survey;
mod tally;
mod walk;

pub use crate::solve::Limits;
pub use found::Found;
pub use isolate::Isolator;
pub use tally::Tally;

use crate::{select::Narrowing, support::error::Result, world::World};
use families::Families;
use walk::Walk;

pub enum Expander<'w> {
    Usual(Box<Walk<'w>>),
    Families(Box<Families<'w>>),
}

impl<'w> Expander<'w> {
    /// `keep` chooses this shard's part of the work, by a hash.
    pub fn new(world: &'w World, limits: &Limits, keep: &dyn Fn(u64) -> bool) -> Result<Self> {
        Ok(match limits.families {
            false => Self::Usual(Walk::new(world, limits, keep)?.into()),
            true => Self::Families(Families::new(world, limits, keep).into()),
        })
    }

    /// May leave out of the search what a filter would drop.
    pub fn narrow(&mut self, narrowing: &Narrowing) {
        if let Self::Usual(walk) = self {
            walk.narrow(narrowing);
        }
    }

    pub fn batches(&self) -> usize {
        match self {
            Self::Usual(walk) => walk.batches(),
            Self::Families(families) => families.predicates.len(),
        }
    }

    /// Emits the injections of one batch.
    pub fn run(&self, batch: usize, emit: &mut dyn FnMut(&Found)) -> Result<Tally> {
        match self {
            Self::Usual(walk) => walk.run(batch, emit),
            Self::Families(families) => families.run(families.predicates[batch], emit),
        }
    }
}
