//! Formulas about SHACL lists.

use super::formula::{Formula, Formulas};
use crate::{
    query::Step,
    rdf::{Id, vocab::Vocab},
    shapes::Bound,
};

pub struct Lists<'a> {
    formulas: &'a Formulas,
    first: Step,
    rest: Step,
    /// The empty list.
    end: Formula,
    /// It has one member and one rest.
    cell: Formula,
}

impl<'a> Lists<'a> {
    pub fn new(formulas: &'a Formulas, vocab: &Vocab) -> Self {
        let (first, rest, nil) = (Step::forward(vocab.first), Step::forward(vocab.rest), formulas.is(vocab.nil));
        let one = |step| formulas.and([formulas.has(step), !formulas.at_least(2, step, Formula::TRUE)]);
        let end = formulas.and([nil, !formulas.has(first), !formulas.has(rest)]);
        Self { formulas, first, rest, end, cell: formulas.and([!nil, one(first), one(rest)]) }
    }

    fn before(&self, rest: Formula) -> Formula {
        self.formulas.and([self.cell, self.formulas.some(self.rest, rest)])
    }

    /// A list must end, so this is the negation of a greatest fixed point.
    pub fn any(&self) -> Formula {
        !self.formulas.recursive("no list".into(), |none| !self.formulas.or([self.end, self.before(!none)]))
    }

    pub fn starting_twice(&self, member: Id) -> Formula {
        let with_member =
            |rest| self.formulas.and([self.formulas.some(self.first, self.formulas.is(member)), self.before(rest)]);
        with_member(with_member(self.any()))
    }

    pub fn of_length(&self, bound: Bound) -> Formula {
        match bound {
            Bound::Min(least) => (0..least).fold(self.any(), |rest, _| self.before(rest)),
            Bound::Max(most) => (0..most).fold(self.end, |rest, _| self.formulas.or([self.end, self.before(rest)])),
        }
    }
}
