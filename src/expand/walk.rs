//! The usual universe: walks the targets, and asks the solver to break each constraint there.

use super::{Found, Limits, Tally, scope::Scope, site::Injector, survey};
use crate::{
    record::Reason,
    select::Narrowing,
    shapes::ShapeId,
    solve::{Setting, Solver},
    support::error::Result,
    world::World,
};
use std::ops::Range;

/// Focus nodes in one piece of work. It is fixed, so that the counts do not depend on the number of threads.
const BATCH_NODES: usize = 24;

pub struct Walk<'w> {
    world: &'w World,
    setting: Setting<'w>,
    survey: survey::Survey,
    scope: Scope,
    /// How many of this shard's foci `--sample-foci` leaves out, counted for each of their shapes.
    unsampled: u64,
    batches: Vec<Range<usize>>,
}

impl<'w> Walk<'w> {
    /// `keep` chooses this shard's focus nodes, by the hash of their text.
    pub fn new(world: &'w World, limits: &Limits, keep: &dyn Fn(u64) -> bool) -> Result<Self> {
        let terms = world.terms();
        let mut setting = Setting::new(&world.model, &terms, limits, world.options.keep_labels);
        let mut unsampled = 0;
        let mut leave = |node| unsampled += u64::from(keep(terms.hash(node)));
        let mut survey = survey::Survey::new(world, limits, &setting.outline, &mut leave)?;
        setting.foci = Some(std::mem::take(&mut survey.foci));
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
        Ok(Self { world, setting, survey, scope: Scope::default(), unsampled, batches })
    }

    /// Leaves out of the search what a filter would drop. What the limits would have cut there goes uncounted.
    pub fn narrow(&mut self, narrowing: &Narrowing) {
        self.scope = Scope::new(self.world, narrowing);
    }

    pub fn batches(&self) -> usize {
        self.batches.len()
    }

    /// Emits the injections of one batch.
    pub fn run(&self, number: usize, emit: &mut dyn FnMut(&Found)) -> Result<Tally> {
        let Self { world, setting, survey, .. } = self;
        let batch = &survey.sites[self.batches[number].clone()];
        let (terms, shapes) = (world.terms(), world.shapes());
        let validator = self.world.model.validator(&terms);
        let solver = Solver::new(setting, &validator);
        let injector = Injector {
            world,
            survey,
            scope: &self.scope,
            setting,
            solver: &solver,
            validator: &validator,
            shapes,
            terms: &terms,
            view: validator.view,
        };
        let mut injections = 0;
        for sites in batch.chunk_by(|a, b| a.0 == b.0) {
            let beside =
                |shape: ShapeId| shapes.properties(shape).filter(move |_| shapes[shape].path.is_none()).chain([shape]);
            let mut reporting: Vec<ShapeId> = sites.iter().flat_map(|site| beside(site.1)).collect();
            reporting.sort_unstable();
            reporting.dedup();
            for shape in reporting {
                injector.site(sites[0].0, shape, &mut |found| {
                    injections += 1;
                    emit(found);
                });
            }
        }
        validator.finish()?;
        let mut tally = Tally {
            injections,
            limits: solver.shortfall.cuts().map(|(limit, count)| (limit.name().to_owned(), count)).collect(),
            searched: solver.shortfall.reasons().map(|(constraint, reason)| (world.key(constraint), reason)).collect(),
        };
        // That a limit kept the search from a constraint says nothing if it could not have been attacked anyway.
        let surveyed = |key| self.world.constraint(key).and_then(|constraint| self.survey.reasons[constraint.index()]);
        tally.searched.retain(|&key, reason| *reason == Reason::Filtered || surveyed(key) == Some(Reason::NoRule));
        if number == 0 {
            let reasons =
                shapes.constraint_ids().filter_map(|id| Some((self.world.key(id), self.survey.reasons[id.index()]?)));
            tally.merge(Tally { searched: reasons.collect(), ..Tally::default() });
            tally.limits.extend((self.unsampled > 0).then(|| ("sample_foci".to_owned(), self.unsampled)));
        }
        Ok(tally)
    }
}
