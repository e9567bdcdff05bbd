//! Constraints into edits.

mod alternative;
mod branches;
mod counts;
mod focus;
mod found;
mod limits;
mod links;
mod nodes;
mod opaque;
mod pairs;
mod propose;
mod rewrite;
mod search;
mod support;
mod survey;
mod target;
mod trivial;
mod values;

pub use found::Found;
pub use limits::{Limits, Tally};

use crate::{rdf::Id, record::Reason, shapes::ShapeId, support::error::Result, world::World};
use limits::Ledger;
use rewrite::Rewriter;
use std::ops::Range;

/// Focus nodes in one piece of work. It is fixed, so that the counts do not depend on the number of threads.
const BATCH_NODES: usize = 24;

pub struct Expander<'w> {
    world: &'w World,
    limits: Limits,
    survey: survey::Survey,
    pools: propose::Pools<'w>,
    memo: search::Memo,
    batches: Vec<Range<usize>>,
}

impl<'w> Expander<'w> {
    /// `keep` chooses this shard's focus nodes, by the hash of their text.
    pub fn new(world: &'w World, limits: &Limits, keep: &dyn Fn(u64) -> bool) -> Result<Self> {
        let (mut survey, terms) = (survey::Survey::new(world, limits)?, world.terms());
        survey.sites.retain(|site| keep(terms.hash(site.0)));
        let sizes: Vec<usize> = survey.sites.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
        let mut end = 0;
        let batches = sizes.chunks(BATCH_NODES).map(|sizes| {
            let start = end;
            end += sizes.iter().sum::<usize>();
            start..end
        });
        // An empty share has one batch too, to report the survey with.
        let batches = if sizes.is_empty() { vec![Range::default()] } else { batches.collect() };
        Ok(Self {
            world,
            limits: limits.clone(),
            survey,
            pools: propose::Pools::new(world),
            memo: Default::default(),
            batches,
        })
    }

    pub fn batches(&self) -> impl ExactSizeIterator<Item = &[(Id, ShapeId)]> {
        self.batches.iter().map(|range| &self.survey.sites[range.clone()])
    }

    /// Emits the injections of one batch.
    pub fn run(&self, batch: &[(Id, ShapeId)], emit: &mut dyn FnMut(&Found)) -> Result<Tally> {
        let (terms, shapes, ledger) = (self.world.terms(), self.world.shapes(), Ledger::default());
        let validator = self.world.model.validator(&terms);
        let rewriter = Rewriter::new(self, &validator, &ledger);
        let mut injections = 0;
        for sites in batch.chunk_by(|a, b| a.0 == b.0) {
            let beside =
                |shape: ShapeId| shapes.properties(shape).filter(move |_| shapes[shape].path.is_none()).chain([shape]);
            let mut reporting: Vec<ShapeId> = sites.iter().flat_map(|site| beside(site.1)).collect();
            reporting.sort_unstable();
            reporting.dedup();
            for shape in reporting {
                rewriter.site(sites[0].0, shape, &mut |found| {
                    injections += 1;
                    emit(found);
                });
            }
        }
        validator.finish()?;
        drop(rewriter);
        let mut tally = ledger.close(self.world, injections);
        // That a limit kept the search from a constraint says nothing if it could not have been attacked anyway.
        let surveyed = |key| self.world.constraint(key).and_then(|constraint| self.survey.reasons[constraint.index()]);
        tally.searched.retain(|&key, reason| *reason == Reason::Filtered || surveyed(key) == Some(Reason::NoRule));
        if batch.first() == self.survey.sites.first() {
            let reasons =
                shapes.constraint_ids().filter_map(|id| Some((self.world.key(id), self.survey.reasons[id.index()]?)));
            tally.merge(Tally { searched: reasons.collect(), ..Tally::default() });
        }
        Ok(tally)
    }
}
