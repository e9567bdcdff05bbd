//! Examples from the cases of real data. Each starts as an excerpt, and is shrunk for as long as it shows the same.

use super::{
    names::Names,
    point::Point,
    shrink::{Flaws, Shrinker, standing_alone},
    stock::Stock,
    text::{Example, Maker},
};
use crate::{
    engine::{Failure, is_negated},
    examples::graph::Graph,
    explain::Explainer,
    populate::Topic,
    rdf::{Id, Terms},
    record::Case,
    shapes::{Bound, Check, ConstraintId, ShapeId},
    support::{Map, error::Result, text::counted},
};

/// Cases, or foci, that are tried for one example.
const TRIES: usize = 4;

impl Maker<'_> {
    /// An invalid example for each constraint that has a case and no example, and a valid one for each shape.
    pub fn add_cases(&self, stock: &mut Stock, cases: &[Case], is_wanted: &dyn Fn(ConstraintId) -> bool) -> Result<()> {
        let (world, mut by_constraint) = (self.world, Map::<ConstraintId, Vec<&Case>>::default());
        for case in cases {
            let causes = case.injections.iter().map(|injection| injection.cause.constraint);
            let keys = case.covers.map_or_else(|| causes.collect(), |covered| vec![covered]);
            for constraint in keys.into_iter().filter_map(|key| world.constraint(key)) {
                by_constraint.entry(constraint).or_default().push(case);
            }
        }
        let mut wanted: Vec<ConstraintId> = by_constraint.keys().copied().filter(|&own| is_wanted(own)).collect();
        wanted.retain(|own| !stock.explained.contains(own));
        wanted.sort_by_key(|&constraint| world.key(constraint));
        self.offer_all(stock, &wanted, "invalid examples", |constraint| {
            let cases = by_constraint[constraint].iter().take(TRIES);
            cases.filter_map(|case| self.of_case(*constraint, &world.terms(), case).transpose()).next().transpose()
        })?;
        // A constraint that a case breaks by making it hold, as under `sh:not`, is for valid examples to guard.
        wanted.retain(|&own| !stock.explained.contains(&own) && !is_negated(world.shapes(), own));
        if let Some(first) = wanted.iter().map(|&own| world.name(own).to_string()).min() {
            let count = counted(wanted.len(), "constraint");
            self.run.warn(format!("no file that stands alone was found for the case of {count}; the first is {first}"));
        }

        let is_missing = |&shape: &ShapeId| stock.lacks(&Names::of_topic(world, Topic::Minimal(shape), shape, shape));
        let roots = world
            .model
            .validator(&world.terms())
            .targeted_shapes()
            .iter()
            .copied()
            .filter(is_missing)
            .collect::<Vec<_>>();
        self.offer_all(stock, &roots, "valid examples", |&shape| {
            let terms = &world.terms();
            let foci = world.model.validator(terms).foci(shape).into_iter().take(TRIES);
            foci.filter_map(|focus| self.of_focus(shape, terms, focus).transpose()).next().transpose()
        })
    }

    /// Makes an example for each item, on several threads, and offers them in order.
    fn offer_all<T: Sync>(
        &self,
        stock: &mut Stock,
        items: &[T],
        unit: &'static str,
        work: impl Fn(&T) -> Result<Option<Example>> + Sync,
    ) -> Result<()> {
        let mut done = 0;
        self.run.ordered(items.iter().map(Ok), work, |example| {
            done += 1;
            self.run.observer.progress(done, Some(items.len() as u64), unit);
            example.map_or(Ok(()), |example| stock.offer(example).map(drop))
        })
    }

    /// None if the case does not fail the constraint in a file that stands alone.
    fn of_case(&self, constraint: ConstraintId, terms: &Terms, case: &Case) -> Result<Option<Example>> {
        let world = self.world;
        let edited = world.edited(terms, &case.delta.map(|edit| edit.quad(terms)))?;
        let (failures, validator) = (edited.introduced()?, edited.validator());
        // The result in which the constraint lies nearest to the top.
        let depth =
            |failure: &Failure| validator.causes(failure).find(|cause| cause.1.constraint == constraint).map(|it| it.0);
        let results = failures.iter().filter_map(|failure| Some((depth(failure)?, failure)));
        let Some((_, result)) = results.min_by_key(|(depth, _)| *depth) else { return Ok(None) };

        let mut explainer = Explainer::new(&world.program, &world.shapes_graph, edited.view());
        explainer.failure(result)?;
        for (_, cause) in validator.causes(result).skip(1) {
            explainer.constraint(cause.focus, cause.constraint)?;
        }
        let (triples, judge) =
            (standing_alone(world, terms, &mut explainer)?, |graph: &Graph| flaws(graph, constraint));
        let Some(mut shrinker) = Shrinker::new(world, terms, &judge, triples)? else { return Ok(None) };
        shrinker.shrink()?;
        self.invalid(&Point::Constraint(constraint), terms, &shrinker.triples)
    }

    fn of_focus(&self, shape: ShapeId, terms: &Terms, focus: Id) -> Result<Option<Example>> {
        let world = self.world;
        let mut explainer = Explainer::new(&world.program, &world.shapes_graph, world.model.view(terms));
        explainer.target(focus, shape)?;
        explainer.verdict(focus, shape)?;
        let triples = standing_alone(world, terms, &mut explainer)?;
        let judge = |graph: &Graph| {
            let flaws = Flaws { results: graph.failures().len(), ..Flaws::default() };
            Ok(graph.validator().is_focus(focus, shape).then_some(flaws))
        };
        let Some(mut shrinker) = Shrinker::new(world, terms, &judge, triples)? else { return Ok(None) };
        shrinker.shrink()?;
        let (topic, names) = (Topic::Minimal(shape), Names::of_topic(world, Topic::Minimal(shape), shape, shape));
        Ok(Some(self.valid(topic, names, terms, &shrinker.triples, &[focus])))
    }
}

fn flaws(graph: &Graph, constraint: ConstraintId) -> Result<Option<Flaws>> {
    let causes = graph.causes();
    let own = causes.iter().filter(|cause| cause.constraint == constraint);
    let Some(lack) = own.map(|failure| lack(graph, failure)).min() else { return Ok(None) };
    let is_guarded = graph.guards(constraint)?;
    let strays = if is_guarded { 0 } else { strays(graph, constraint) };
    Ok(Some(Flaws { is_masked: !is_guarded, results: graph.failures().len(), lack, strays }))
}

/// How many values a failure of a minimum count lacks, beyond the one that makes it fail.
fn lack(graph: &Graph, failure: &Failure) -> usize {
    let constraint = &graph.world.shapes()[failure.constraint];
    let (Check::Count(Bound::Min(least)) | Check::Qualified { bound: Bound::Min(least), .. }) = constraint.check else {
        return 0;
    };
    let validator = graph.validator();
    let values = validator.values(failure.focus, constraint.shape);
    let count = values.iter().filter(|&&value| validator.passes(failure.focus, failure.constraint, value)).count();
    usize::try_from(least).unwrap_or(usize::MAX).saturating_sub(count + 1)
}

/// The failures, at any depth, that are neither of a constraint nor inside one that is.
fn strays(graph: &Graph, constraint: ConstraintId) -> usize {
    let (validator, mut count) = (graph.validator(), 0);
    for failure in graph.failures() {
        let mut inside = None;
        for (depth, cause) in validator.causes(failure) {
            inside = inside.filter(|&own| own < depth).or((cause.constraint == constraint).then_some(depth));
            count += usize::from(inside.is_none());
        }
    }
    count
}
