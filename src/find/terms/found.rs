//! Collects the members of a set from among candidates.

use super::set::{TermSet, Test};
use crate::{
    rdf::{Id, Terms},
    support::Set,
};

/// Guesses in a row that may bring nothing before their source is dropped.
const GUESSES: usize = 24;
/// The same for a listing of all that might be members.
const LISTED: usize = 400;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Ending {
    /// As many members as were wanted have been found.
    Full,
    /// Every candidate was tried.
    Exhausted,
    GaveUp,
}

pub struct Found<'a> {
    terms: &'a Terms<'a>,
    set: &'a TermSet,
    wanted: usize,
    pub members: Vec<Id>,
    /// The members, and the terms that would be members but for a list that rules them out.
    fitting: Set<Id>,
}

#[derive(PartialEq)]
enum Fit {
    New,
    Again,
    Outside,
}

impl<'a> Found<'a> {
    pub fn new(terms: &'a Terms<'a>, set: &'a TermSet, wanted: usize) -> Self {
        Self { terms, set, wanted, members: Vec::new(), fitting: Set::default() }
    }

    fn is_full(&self) -> bool {
        self.members.len() >= self.wanted
    }

    fn offer(&mut self, term: Id) -> Fit {
        let mut is_ruled_out = false;
        for (test, passes) in self.set.tests() {
            if test.holds(self.terms, term) != passes {
                if passes || !matches!(test, Test::OneOf(_)) {
                    return Fit::Outside;
                }
                is_ruled_out = true;
            }
        }
        if !self.fitting.insert(term) {
            return Fit::Again;
        }
        if !is_ruled_out {
            self.members.push(term);
        }
        Fit::New
    }

    pub fn take_listed(&mut self, list: impl IntoIterator<Item = Id>) -> Ending {
        let mut list = list.into_iter();
        while !self.is_full() {
            let Some(term) = list.next() else { return Ending::Exhausted };
            self.offer(term);
        }
        Ending::Full
    }

    /// Takes from guesses, which may repeat for ever, while they bring something. Says whether that was enough.
    pub fn take_guesses(&mut self, mut guesses: impl Iterator<Item = Option<Id>>) -> bool {
        let mut misses = 0;
        while !self.is_full() && misses < GUESSES {
            let Some(guess) = guesses.next() else { break };
            let is_new = guess.is_some_and(|term| self.offer(term) == Fit::New);
            misses = if is_new { 0 } else { misses + 1 };
        }
        self.is_full()
    }

    /// Takes from distinct candidates. `None` stands for some that could not be made.
    pub fn take_all(&mut self, mut candidates: impl Iterator<Item = Option<Id>>) -> Ending {
        let (mut misses, mut ending) = (0, Ending::Exhausted);
        while !self.is_full() {
            if misses == LISTED {
                return Ending::GaveUp;
            }
            let Some(candidate) = candidates.next() else { return ending };
            if candidate.is_none() {
                ending = Ending::GaveUp;
            }
            let fits = candidate.is_some_and(|term| self.offer(term) != Fit::Outside);
            misses = if fits { 0 } else { misses + 1 };
        }
        Ending::Full
    }
}
