//! Cases as a test of edited shapes.
//!
//! An edit changes a constraint's id and the label of its shape, so failures are known by focus, path and component.

use super::{Given, Verdict};
use crate::{
    rdf::Terms,
    record::{Case, Failure, Headline, Injection, Key},
    support::{Map, Set, error::Result},
    world::{Name, World},
};

pub struct Recheck {
    /// The failures that the reference has under the edited shapes and did not have before.
    fresh: Vec<Failure>,
    /// Of the old shapes' constraints.
    names: Map<Key, Name>,
}

/// What is kept of the world with the old shapes. It is empty if they are not at hand.
#[derive(Default)]
pub struct Before {
    baseline: Vec<Failure>,
    names: Map<Key, Name>,
}

/// A failure under the edited shapes, with its constraint's name.
fn named(world: &World, failure: &Failure) -> String {
    let name = world.constraint(failure.constraint).map(|constraint| format!(" ({})", world.name(constraint)));
    failure.headline().words(&world.prefixes) + &name.unwrap_or_default()
}

fn baseline(world: &World) -> Vec<Failure> {
    let terms = world.terms();
    world.baseline().iter().map(|failure| world.describe(&terms, failure)).collect()
}

impl Before {
    pub fn new(world: &World) -> Self {
        let names = world.shapes().constraint_ids().map(|id| (world.key(id), world.name(id))).collect();
        Self { baseline: baseline(world), names }
    }
}

impl Recheck {
    /// `world` has the edited shapes.
    pub fn new(world: &World, before: Before) -> Self {
        let known: Set<_> = before.baseline.iter().map(|failure| (failure.headline(), &failure.value)).collect();
        let mut fresh = baseline(world);
        fresh.retain(|failure| !known.contains(&(failure.headline(), &failure.value)));
        Self { fresh, names: before.names }
    }

    /// What is new in the reference.
    pub fn problems(&self, world: &World) -> Vec<String> {
        let mut verdict = Verdict::default();
        let fresh = self.fresh.iter().map(|failure| named(world, failure));
        verdict.list("the reference has a new failure", fresh.collect::<Vec<_>>());
        verdict.problems
    }

    /// As [`check`](super::check), but asks only that each injection's target still fails, and as gravely.
    pub fn check(&self, world: &World, terms: &Terms, case: &Case, given: Option<Given>) -> Result<Verdict> {
        let mut verdict = match Verdict::of_graph(world, terms, case, given)? {
            Ok((verdict, _)) => verdict,
            Err(refuted) => return Ok(refuted),
        };
        let found: Vec<_> = verdict.failures.iter().map(|failure| world.describe(terms, failure)).collect();
        for (position, injection) in case.injections.iter().enumerate() {
            let own =
                case.failures.iter().filter(|failure| failure.injections.contains(&position)).map(Failure::headline);
            let aim = injection.headline();
            let targets: Set<Headline> = own.chain([aim]).collect();
            // What the reference now fails is left out of a graph's failures, and is still caught.
            let catching = found.iter().chain(&self.fresh).filter(|failure| targets.contains(&failure.headline()));
            let problem = match catching.min_by_key(|failure| failure.severity != injection.severity) {
                None => {
                    format!("no longer caught: {} ({})", aim.words(&world.prefixes), self.old_name(world, injection))
                }
                Some(failure) if failure.severity == injection.severity => continue,
                Some(failure) => {
                    let [was, is] = [&injection.severity, &failure.severity].map(|own| world.prefixes.shorten(own));
                    format!("the severity has changed from {was} to {is}: {}", named(world, failure))
                }
            };
            verdict.problems.push(problem);
        }
        Ok(verdict)
    }

    /// The innermost constraint that an injection attacks, or as much of it as the record tells.
    fn old_name(&self, world: &World, injection: &Injection) -> String {
        let Injection { cause, shape, .. } = injection;
        let edited = || Some(world.name(world.constraint(cause.constraint)?));
        if let Some(name) = self.names.get(&cause.constraint).cloned().or_else(edited) {
            return name.to_string();
        }
        let shape = if shape.starts_with("_:") { "a shape with no name".into() } else { world.prefixes.shorten(shape) };
        match cause.constraint == injection.constraint {
            true => shape.into_owned(),
            false => format!("{shape}, through {}", cause.headline().words(&world.prefixes)),
        }
    }
}
