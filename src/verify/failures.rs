//! The claims about failures: which there are, whose each is, and that each injection is necessary.

use super::Verdict;
use crate::{
    engine::{Failure, Identity, Validator},
    rdf::{Delta, Overlay, Quad, Reference, Store, Terms, View},
    record::{self, Case, Injection},
    shapes::ConstraintId,
    support::{Map, Set, error::Result},
    world::World,
};
use std::cell::OnceCell;

fn named(world: &World, failure: &record::Failure) -> String {
    let value = failure.value.as_ref().map(|value| format!(", with {}", world.prefixes.shorten(value)));
    failure.headline().words(&world.prefixes) + &value.unwrap_or_default()
}

/// Compares the failures that validation found with those that the case lists, field by field.
pub(super) fn compare(world: &World, terms: &Terms, case: &Case, verdict: &mut Verdict) {
    let found: Vec<_> = verdict.failures.iter().map(|failure| world.describe(terms, failure)).collect();
    let mut unlisted: Map<_, _> = found.iter().map(|failure| (failure.identity(), failure)).collect();
    let (mut absent, mut wrong) = (Vec::new(), Vec::new());
    for claimed in &case.failures {
        let Some(real) = unlisted.remove(&claimed.identity()) else {
            absent.push(named(world, claimed));
            continue;
        };
        let fields = [
            ("shape", &*real.shape, &*claimed.shape),
            ("source", &real.source, &claimed.source),
            ("component", &real.component, &claimed.component),
            ("severity", &real.severity, &claimed.severity),
            ("message", &real.message, &claimed.message),
        ];
        let differing = fields.into_iter().filter(|(_, is, says)| is != says);
        wrong.extend(
            differing.map(|(field, is, says)| format!("{}: its {field} is {is}, not {says}", named(world, real))),
        );
    }
    let unlisted = found.iter().filter(|failure| unlisted.contains_key(&failure.identity()));
    let unlisted: Vec<_> = unlisted.map(|failure| named(world, failure)).collect();
    verdict.list("the case lists a failure that the graph does not have", absent);
    verdict.list("the graph has a failure that the case does not list", unlisted);
    verdict.list("a failure is misdescribed", wrong);
}

/// A case whose edits and failures are proved.
pub(super) struct Owners<'a> {
    world: &'a World,
    terms: &'a Terms<'a>,
    case: &'a Case,
    /// Of each injection.
    deltas: &'a [Delta<Quad>],
    /// How many injections make each edit.
    makers: Map<Quad, usize>,
    broken: &'a Store,
    reference: OnceCell<Store>,
}

impl<'a> Owners<'a> {
    pub fn new(
        world: &'a World,
        terms: &'a Terms,
        case: &'a Case,
        deltas: &'a [Delta<Quad>],
        broken: &'a Store,
    ) -> Self {
        let mut makers = Map::default();
        deltas.iter().flat_map(Delta::iter).for_each(|&quad| *makers.entry(quad).or_default() += 1);
        Self { world, terms, case, deltas, makers, broken, reference: OnceCell::new() }
    }

    /// What is wrong with the `injections` of the case's failures, and with its claim of necessity.
    pub fn check(&self, failures: &[Failure]) -> Result<Vec<String>> {
        let Self { world, terms, case, .. } = *self;
        let listed: Map<_, _> = case.failures.iter().map(|failure| (failure.identity(), failure)).collect();
        let record = |failure: &Failure| listed.get(&world.describe(terms, failure).identity()).copied();
        let mut by_target = Map::<_, Vec<_>>::default();
        for (failure, claimed) in failures.iter().filter_map(|failure| Some((failure, record(failure)?))) {
            by_target.entry((&claimed.focus, claimed.constraint)).or_default().push((failure, claimed));
        }
        let mut problems = Vec::new();
        for claimed in &case.failures {
            let is_misplaced =
                |&&position: &&usize| case.injections.get(position).is_none_or(|own| !is_aimed_at(own, claimed));
            let blame = |position| format!("{} is not at the target of injection {position}", named(world, claimed));
            problems.extend(claimed.injections.iter().filter(is_misplaced).map(blame));
        }
        for (position, injection) in case.injections.iter().enumerate() {
            let at_target: Vec<_> =
                by_target.get(&(&injection.focus, injection.constraint)).into_iter().flatten().collect();
            let own: Vec<_> = at_target.iter().filter(|(_, claimed)| claimed.injections.contains(&position)).collect();
            if !own.iter().any(|(failure, claimed)| describes(injection, failure, claimed)) {
                let target = injection.headline().words(&world.prefixes);
                problems.push(format!("injection {position} has no failure: {target}"));
                continue;
            }
            let mut identities: Set<Identity> = own.iter().map(|(failure, _)| failure.identity()).collect();
            // A lone failure at the target can only be the injection's. Among several, its edits alone must tell.
            if at_target.len() > 1 {
                identities = self.own(position)?;
                let is_wrong = |(failure, claimed): &&&(&Failure, &record::Failure)| {
                    identities.contains(&failure.identity()) != claimed.injections.contains(&position)
                };
                let blame = |(_, claimed): &&(_, &record::Failure)| {
                    format!("{}: the case is wrong on whether injection {position} causes it", named(world, claimed))
                };
                problems.extend(at_target.iter().filter(is_wrong).map(blame));
            }
            if case.necessary {
                let remaining = self.without(position)?;
                if identities.is_subset(&remaining) && self.own(position)?.is_subset(&remaining) {
                    problems.push(format!("injection {position} is not necessary: the others cause all its failures"));
                }
            }
        }
        Ok(problems)
    }

    /// Whether an edit can be laid over an index. Rules would have to run anew, and a triple may be in several graphs.
    fn is_plain(&self) -> bool {
        self.world.shapes().rules.is_empty() && !self.world.reference.has_named_graphs()
    }

    /// The failures at an injection's target when it is applied alone.
    fn own(&self, position: usize) -> Result<Set<Identity>> {
        let (world, delta) = (self.world, &self.deltas[position]);
        if !self.is_plain() {
            return self.anew(position, delta);
        }
        let index = || Store::new(self.broken.background.clone(), Reference::triples(world.reference.quads()));
        self.at_target(position, self.reference.get_or_init(index), delta)
    }

    /// The failures at an injection's target when all the others are applied.
    fn without(&self, position: usize) -> Result<Set<Identity>> {
        if !self.is_plain() {
            let others = self.deltas.iter().enumerate().filter(|other| other.0 != position).map(|other| other.1);
            return self.anew(position, &Delta::union(others));
        }
        let mut undone = self.deltas[position].clone().inverse();
        [&mut undone.delete, &mut undone.add].into_iter().for_each(|side| side.retain(|quad| self.makers[quad] == 1));
        self.at_target(position, self.broken, &undone)
    }

    fn anew(&self, position: usize, delta: &Delta<Quad>) -> Result<Set<Identity>> {
        let judged = self.world.judge(self.terms, &delta.pieces(self.world.reference.quads()))?;
        self.at_target(position, &judged.store, &Delta::default())
    }

    fn at_target(&self, position: usize, store: &Store, edits: &Delta<Quad>) -> Result<Set<Identity>> {
        let (world, injection) = (self.world, &self.case.injections[position]);
        let overlay = Overlay::new(store, &edits.map(|quad| quad.triple));
        let validator = Validator::new(&world.model.program, View::new(self.terms, store).with(&overlay));
        let focus = injection.focus.id(self.terms);
        let is_checked = |&own: &ConstraintId| validator.origin(focus, world.shapes()[own].shape).is_some();
        let constraint = world.constraint(injection.constraint).filter(is_checked);
        let failures = constraint.map(|own| validator.failures_of(focus, own)).unwrap_or_default();
        let found = failures.iter().filter(|failure| !world.model.is_in_baseline(failure)).map(Failure::identity);
        validator.finish().map(|()| found.collect())
    }
}

fn is_aimed_at(injection: &Injection, failure: &record::Failure) -> bool {
    (&injection.focus, injection.constraint) == (&failure.focus, failure.constraint)
}

/// A result that brings a path of its own may bring another in the combined graph.
fn describes(injection: &Injection, failure: &Failure, record: &record::Failure) -> bool {
    (&injection.source, &injection.component, &injection.severity)
        == (&record.source, &record.component, &record.severity)
        && (injection.path == record.path || failure.path.is_some())
}
