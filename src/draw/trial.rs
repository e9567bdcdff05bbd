//! One injection, applied alone.

use crate::{
    engine::Failure,
    rdf::{Delta, Quad, Terms, xsd::open},
    record::{self, Injection},
    support::{
        Map,
        error::{At, Error, ErrorKind, Result},
    },
    world::World,
};
use std::{ops::Range, rc::Rc};

/// An injection that waits in a sample, in whatever form is cheapest to keep.
pub trait Candidate: Send + Sync {
    fn injection(&self) -> Result<Injection>;

    /// Says where it came from, in an error about it.
    fn locate(&self, error: Error) -> Error {
        error
    }
}

impl Candidate for Injection {
    fn injection(&self) -> Result<Injection> {
        Ok(self.clone())
    }
}

/// Why a candidate is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// Alone, it does not fail its target.
    Undone,
    /// Checking it passed a limit on rules or queries.
    Limit,
    /// Its failures rest on a question that the specs leave open, or on a node that its file could not name.
    Unportable,
    /// It has more side effects than were allowed.
    SideEffects,
    Conflict,
    Masked,
    Unnecessary,
    /// The prompt of its case lacks what its repair follows from.
    NotEvident,
    /// The `mend` baseline undoes it.
    Mended,
}

impl Refusal {
    pub fn count(self, counts: &mut record::Counts) {
        let name = match self {
            Self::Undone => "undone",
            Self::Limit => "past_limit",
            Self::Unportable => "unportable",
            Self::SideEffects => "side_effects",
            Self::Conflict => "conflicts",
            Self::Masked => "masked",
            Self::Unnecessary => "unnecessary",
            Self::NotEvident => "not_evident",
            Self::Mended => "mended",
        };
        *counts.entry(name.to_owned()).or_default() += 1;
    }
}

pub type Tried<T> = std::result::Result<T, Refusal>;

/// The failures of a graph beyond the baseline.
pub type Failures = Rc<[Failure]>;

/// An injection that fails its target.
pub struct Trial {
    pub delta: Delta<Quad>,
    pub failures: Failures,
    /// Where its own are among them.
    own: Range<usize>,
}

impl Trial {
    pub fn own(&self) -> impl Iterator<Item = &Failure> {
        self.failures[self.own.clone()].iter()
    }

    pub fn side_effects(&self) -> usize {
        self.failures.len() - self.own.len()
    }
}

/// Tries edits on one thread.
pub struct Bench<'w> {
    pub world: &'w World,
    pub terms: Terms<'w>,
    /// The records of one id come together and have the same edits.
    last: Option<(Delta<Quad>, Tried<Failures>)>,
}

impl<'w> Bench<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, terms: world.terms(), last: None }
    }

    pub fn failures(&self, delta: &Delta<Quad>) -> Result<Tried<Failures>> {
        if !self.world.model.is_writable(&self.terms, delta.add.iter().map(|quad| quad.triple)) {
            return Ok(Err(Refusal::Unportable));
        }
        let added = delta.add.iter().map(|quad| quad.triple.o);
        let (failures, is_open) = open::during(&self.terms, added, || self.world.check(&self.terms, delta));
        match failures {
            Ok(_) if is_open => Ok(Err(Refusal::Unportable)),
            Ok(failures) => Ok(Ok(failures.into())),
            Err(error) if error.kind() == ErrorKind::Limit => Ok(Err(Refusal::Limit)),
            Err(error) => Err(error),
        }
    }

    pub fn alone(&mut self, injection: &Injection) -> Result<Tried<Trial>> {
        let name = &format!("injection {}", injection.id);
        let delta = self.world.delta(&self.terms, &injection.delete, &injection.add).at(name)?;
        let constraint = self
            .world
            .constraint(injection.constraint)
            .ok_or_else(|| Error::input(format!("the shapes have no constraint {}", injection.constraint)).at(name))?;
        let failures = match self.last.take() {
            Some((last, failures)) if last == delta => failures,
            _ => self.failures(&delta)?,
        };
        self.last = Some((delta.clone(), failures.clone()));
        Ok(failures.and_then(|failures| {
            let focus = self.terms.find(&injection.focus).ok_or(Refusal::Undone)?;
            let own = Failure::of_target(&failures, self.world.shapes(), &self.terms, (focus, constraint));
            if own.is_empty() { Err(Refusal::Undone) } else { Ok(Trial { delta, failures, own }) }
        }))
    }

    /// The records of `failures`, each naming the trials whose own failure it is.
    pub fn describe<'t>(&self, failures: &[Failure], trials: impl Iterator<Item = &'t Trial>) -> Vec<record::Failure> {
        let mut owners = Map::<_, Vec<usize>>::new();
        for (position, trial) in trials.enumerate() {
            trial.own().for_each(|failure| owners.entry(failure.identity()).or_default().push(position));
        }
        let describe = |failure: &Failure| record::Failure {
            injections: owners.remove(&failure.identity()).unwrap_or_default(),
            ..self.world.describe(&self.terms, failure)
        };
        failures.iter().map(describe).collect()
    }
}
