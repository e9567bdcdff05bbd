//! Formulas about the values of a property path.

use super::formula::{Approximation, Count, Form, Formula, Formulas, Signed};
use crate::{
    query::{Automaton, Step},
    rdf::Terms,
    shapes::Path,
    support::Map,
};
use std::{cell::RefCell, rc::Rc};

/// Makes the formulas, and remembers the paths that they name.
pub struct Paths<'a> {
    terms: &'a Terms<'a>,
    automata: RefCell<Map<String, Rc<Automaton>>>,
}

/// The step that a path is, if it is one.
pub fn step_of(path: &Path) -> Option<Step> {
    match path {
        Path::Predicate(predicate) => Some(Step::forward(*predicate)),
        Path::Inverse(inner) => Some(step_of(inner)?.reversed()),
        _ => None,
    }
}

/// The same path, with the inverse moved one level inwards.
fn inverse(path: &Path) -> Path {
    let inner = |inner: &Path| Path::Inverse(Box::new(inner.clone()));
    match path {
        Path::Predicate(_) | Path::Except(_) => inner(path),
        Path::Inverse(path) => (**path).clone(),
        Path::Sequence(parts) => Path::Sequence(parts.iter().rev().map(inner).collect()),
        Path::Alternative(parts) => Path::Alternative(parts.iter().map(inner).collect()),
        Path::ZeroOrMore(path) => Path::ZeroOrMore(Box::new(inner(path))),
        Path::OneOrMore(path) => Path::OneOrMore(Box::new(inner(path))),
        Path::ZeroOrOne(path) => Path::ZeroOrOne(Box::new(inner(path))),
    }
}

impl<'a> Paths<'a> {
    pub fn new(terms: &'a Terms<'a>) -> Self {
        Self { terms, automata: RefCell::default() }
    }

    /// The same for paths that differ only in the order of their alternatives.
    pub fn name(&self, path: &Path) -> String {
        path.clone().unordered(self.terms).sparql(self.terms)
    }

    /// That of a [`Form::AtLeastAlong`].
    pub fn automaton(&self, name: &str) -> Rc<Automaton> {
        self.automata.borrow()[name].clone()
    }

    /// Some value satisfies the filler. This is exact for every path of SHACL.
    pub fn some(&self, formulas: &Formulas, path: &Path, filler: Formula) -> Formula {
        if let Some(step) = step_of(path) {
            return formulas.some(step, filler);
        }
        let repeated = |inner: &Path| {
            if matches!(filler, Formula::TRUE | Formula::FALSE) {
                return filler;
            }
            let name = format!("no ({})* is {filler:?}", self.name(inner));
            !formulas.recursive(name, |none| formulas.and([!filler, !self.some(formulas, inner, !none)]))
        };
        match path {
            Path::Inverse(inner) if !matches!(**inner, Path::Except(_)) => self.some(formulas, &inverse(inner), filler),
            Path::Sequence(parts) => parts.iter().rev().fold(filler, |rest, part| self.some(formulas, part, rest)),
            Path::Alternative(parts) => formulas.or(parts.iter().map(|part| self.some(formulas, part, filler))),
            Path::ZeroOrOne(inner) => formulas.or([filler, self.some(formulas, inner, filler)]),
            Path::ZeroOrMore(inner) => repeated(inner),
            Path::OneOrMore(inner) => self.some(formulas, inner, repeated(inner)),
            Path::Predicate(_) | Path::Inverse(_) | Path::Except(_) => self.atom(formulas, 1, path, filler),
        }
    }

    pub fn at_least(&self, formulas: &Formulas, least: u64, path: &Path, filler: Formula) -> Formula {
        match (step_of(path), path) {
            (Some(step), _) => formulas.at_least(least, step, filler),
            _ if least == 0 => Formula::TRUE,
            _ if least == 1 => self.some(formulas, path, filler),
            (_, Path::Inverse(inner)) if !matches!(**inner, Path::Except(_)) => {
                self.at_least(formulas, least, &inverse(inner), filler)
            }
            (_, Path::Sequence(parts) | Path::Alternative(parts)) if parts.len() == 1 => {
                self.at_least(formulas, least, &parts[0], filler)
            }
            _ => self.atom(formulas, least, path, filler),
        }
    }

    /// Two routes may end at one value, so a count along a path can only be approximated.
    fn atom(&self, formulas: &Formulas, least: u64, path: &Path, filler: Formula) -> Formula {
        let name = self.name(path);
        self.automata.borrow_mut().entry(name.clone()).or_insert_with(|| Rc::new(Automaton::new(path)));
        formulas.approximated(Form::AtLeastAlong(Count { least, path: name, filler }), |_| {
            let count = Count { least, path, filler };
            match path {
                Path::Sequence(parts) => self.of_sequence(formulas, count, parts),
                Path::Alternative(parts) => self.of_alternative(formulas, count, parts),
                Path::ZeroOrMore(inner) | Path::OneOrMore(inner) | Path::ZeroOrOne(inner) => {
                    self.of_repeat(formulas, count, inner)
                }
                Path::Predicate(_) | Path::Inverse(_) | Path::Except(_) => Approximation::NONE,
            }
        })
    }

    fn of_sequence(&self, formulas: &Formulas, count: Count<&Path>, parts: &[Path]) -> Approximation {
        let (first, rest) = (&parts[0], &Path::Sequence(parts[1..].to_vec()));
        let behind_one = |least| self.some(formulas, first, self.at_least(formulas, least, rest, count.filler));
        let routes = |least| self.at_least(formulas, least, first, self.some(formulas, rest, count.filler));
        let (least, together) = (count.least, behind_one(count.least));
        let few = formulas.or([!routes(2), formulas.and([!behind_one(2), !routes(least)])]);
        Approximation {
            necessary: Signed { holds: formulas.or([together, routes(2)]), fails: !together },
            guess: Signed { holds: formulas.or([together, routes(least)]), fails: formulas.and([!together, few]) },
        }
    }

    fn of_alternative(&self, formulas: &Formulas, count: Count<&Path>, parts: &[Path]) -> Approximation {
        let each = |least| Vec::from_iter(parts.iter().map(|part| self.at_least(formulas, least, part, count.filler)));
        let (used, together) = (each(1), formulas.or(each(count.least)));
        let several = formulas.and([formulas.or(used.iter().copied()), !formulas.exactly_one(&used)]);
        let spread = formulas.and([several, formulas.or(each(count.least - 1))]);
        let few =
            if count.least > parts.len() as u64 { formulas.or([!several, !formulas.or(each(2))]) } else { !several };
        Approximation {
            necessary: Signed { holds: formulas.or([together, several]), fails: !together },
            guess: Signed { holds: formulas.or([together, spread]), fails: formulas.and([!together, few]) },
        }
    }

    fn of_repeat(&self, formulas: &Formulas, count: Count<&Path>, inner: &Path) -> Approximation {
        let next = |least| self.at_least(formulas, least, inner, count.filler);
        let own = if matches!(count.path, Path::OneOrMore(_)) { Formula::FALSE } else { count.filler };
        let near = formulas.or([next(count.least), formulas.and([own, next(count.least - 1)])]);
        Approximation {
            necessary: Signed { holds: self.some(formulas, count.path, count.filler), fails: !next(count.least) },
            guess: Signed { holds: near, fails: !near },
        }
    }
}
