//! A case as its solver gets it, the baselines that solve it, and the prompt that hands it to a model.

mod advice;
mod context;
mod mend;
mod prompt;
mod reply;
mod report;
mod wording;

pub use context::{GraphContext, ShapesContext};
pub use prompt::{Prompt, PromptOptions, Triples};
pub use report::Report;

use crate::{
    engine::{Failure, Validator},
    query::{Link, Step},
    rdf::{Delta, Id},
    record::{Case, Edit},
    support::{Set, error::Result},
    world::World,
};
use std::collections::BTreeSet;

/// The broken graph, the shapes and the report. It is built on the bare schema, so that not even the dictionary of
/// terms tells of the reference. Whatever is given only a task cannot see the answer.
pub struct Task {
    world: World,
    /// The case's failures. Any other failure of the world is of the baseline.
    report: Vec<Failure>,
    /// Whether the graph had failures before it was broken. That is the same for all the cases of a suite.
    has_baseline: bool,
}

impl Task {
    pub fn new(reference: &World, case: &Case) -> Result<Self> {
        Self::build(reference, case, true)
    }

    /// Cheaper than [`Task::new`], but it cannot try edits, so it cannot mend.
    pub fn for_prompt(reference: &World, case: &Case) -> Result<Self> {
        Self::build(reference, case, false)
    }

    fn build(reference: &World, case: &Case, is_incremental: bool) -> Result<Self> {
        let terms = reference.terms();
        let broken =
            reference.delta(&terms, &case.delta.delete, &case.delta.add)?.applied_to(reference.reference.quads());
        let world = World::new(&reference.bare_schema()?, &terms, &broken, is_incremental)?;
        let (terms, listed) =
            (world.terms(), case.failures.iter().map(|failure| failure.identity()).collect::<Set<_>>());
        let is_listed = |failure: &&Failure| listed.contains(&world.describe(&terms, failure).identity());
        let report = world.baseline().iter().filter(is_listed).cloned().collect();
        drop(terms);
        Ok(Self { world, report, has_baseline: !reference.baseline().is_empty() })
    }

    /// The `drop` baseline: deletes the triples that the report names. A result with a value names the link to it,
    /// and one with only a path names all the links along that, unless another result there has a value.
    pub fn drop_named(&self) -> Delta<Edit> {
        let terms = self.world.terms();
        let validator = self.world.model.validator(&terms);
        let place = |failure: &Failure| (failure.focus, self.world.shapes()[failure.constraint].shape, failure.path);
        let valued: Set<_> = self.report.iter().filter(|failure| failure.value.is_some()).map(place).collect();
        let telling = self.report.iter().filter(|failure| failure.value.is_some() || !valued.contains(&place(failure)));
        let links = telling.flat_map(|failure| named_links(&validator, failure));
        let delete = links.map(Link::triple).filter(|&triple| validator.view.owns(triple)).collect::<BTreeSet<_>>();
        let edits = Delta { delete: delete.into_iter().collect(), add: Vec::new() };
        self.world.lines(&terms, &self.world.reference.place(&edits, Id::NONE))
    }
}

/// The last link to a failure's value, or to each value of its path if it names none.
fn named_links(validator: &Validator, failure: &Failure) -> Vec<Link> {
    let (view, focus) = (validator.view, failure.focus);
    let is_named = |value: &Id| failure.value.is_none_or(|own| own == *value);
    if let Some(predicate) = failure.path {
        let values = view.objects(focus, predicate).into_iter().filter(is_named);
        return values.map(|value| Link { node: focus, step: Step::forward(predicate), value }).collect();
    }
    let Some(path) = validator.program.path(validator.program.shapes[failure.constraint].shape) else {
        return Vec::new();
    };
    let link = |value: Id| {
        let last = *path.route(view, focus, value)?.last()?;
        let step = path.step().unwrap_or(Step { predicate: last.p, is_inverse: last.o != value });
        Some(Link { node: step.ends(last).0, step, value })
    };
    path.values(view, focus).into_iter().filter(is_named).filter_map(link).collect()
}
