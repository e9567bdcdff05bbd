//! Formulas about one node. Equal formulas are stored once, so comparing two is comparing two numbers.

use crate::{
    find::terms::Test,
    query::Step,
    rdf::{Id, Kind},
    shapes::Comparison,
    support::Map,
};
use elsa::FrozenVec;
use std::{
    cell::{Cell, RefCell},
    ops::Not,
};

/// A [`Form`] or its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn positive(self) -> Self {
        if self.is_positive() { self } else { !self }
    }

    fn index(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// "Or", "at most" and "all" are the negations of `And` and `AtLeast`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Form {
    /// Sorted. With no parts it is true.
    And(Vec<Formula>),
    Test(Test),
    /// The node is a SHACL instance of the class.
    Class(Id),
    /// So many values of one step satisfy the filler.
    AtLeast(Count<Step>),
    /// The same of any other path, in SPARQL's syntax. It has an [`Approximation`].
    AtLeastAlong(Count<String>),
    /// The node has no predicate but these, which are sorted.
    Closed(Vec<Id>),
    Related(Related),
    UniqueLang(Step),
    /// The node occurs in the data, and not only in the background.
    InData,
    /// Some node of the graph satisfies this. Only guesses have it.
    Somewhere(Formula),
    /// The greatest fixed point of a definition, by its name.
    Recursive(String),
    /// What only the validator can decide, by a name that equal things share. It has an [`Approximation`].
    Opaque(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Count<P> {
    pub least: u64,
    pub path: P,
    pub filler: Formula,
}

/// How the values of two steps stand to each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Related {
    pub left: Step,
    pub relation: Relation,
    pub right: Step,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Relation {
    Subset,
    Disjoint,
    Ordered(Comparison),
}

/// One thing for a formula and one for its negation.
#[derive(Clone, Copy)]
pub struct Signed<T> {
    pub holds: T,
    pub fails: T,
}

impl<T> Signed<T> {
    pub fn of(self, formula: Formula) -> T {
        if formula.is_positive() { self.holds } else { self.fails }
    }
}

/// What stands in for a formula that the tableau cannot take apart.
#[derive(Clone, Copy)]
pub struct Approximation {
    /// What follows from it. Only this may go into a proof.
    pub necessary: Signed<Formula>,
    /// What is likely to bring it about.
    pub guess: Signed<Formula>,
}

impl Approximation {
    pub const NONE: Self = Self::exact(Formula::TRUE, Formula::TRUE);

    const fn exact(holds: Formula, fails: Formula) -> Self {
        Self { necessary: Signed { holds, fails }, guess: Signed { holds, fails } }
    }
}

struct Entry {
    form: Form,
    /// About how many triples it takes.
    cost: Signed<u32>,
    /// Whether it has a negated fixed point, which may put its witness off, but not for ever.
    defers: Signed<bool>,
    approximation: Cell<Approximation>,
}

/// The cost of what a search has to bring about, so that any other branch is tried first.
const SEARCHED: u32 = 1_000;

pub struct Formulas {
    entries: FrozenVec<Box<Entry>>,
    known: RefCell<Map<Form, Formula>>,
}

impl Formulas {
    pub fn new() -> Self {
        let formulas = Self { entries: FrozenVec::new(), known: RefCell::default() };
        formulas.of(Form::And(Vec::new()));
        formulas
    }

    /// The form, whether the formula is that or its negation.
    pub fn form(&self, formula: Formula) -> &Form {
        &self.entries[formula.index()].form
    }

    pub fn cost(&self, formula: Formula) -> u32 {
        self.entries[formula.index()].cost.of(formula)
    }

    pub fn defers(&self, formula: Formula) -> bool {
        self.entries[formula.index()].defers.of(formula)
    }

    /// That of a fixed point is its definition.
    pub fn approximation(&self, formula: Formula) -> Approximation {
        self.entries[formula.index()].approximation.get()
    }

    pub fn of(&self, form: Form) -> Formula {
        if let Some(&known) = self.known.borrow().get(&form) {
            return known;
        }
        let formula = Formula(2 * self.entries.len() as u32);
        let (cost, defers) = (self.cost_of(&form), self.defers_of(&form));
        let approximation = Cell::new(Approximation::NONE);
        self.entries.push(Box::new(Entry { form: form.clone(), cost, defers, approximation }));
        self.known.borrow_mut().insert(form, formula);
        formula
    }

    fn cost_of(&self, form: &Form) -> Signed<u32> {
        let of_count = |least: u64, filler: Formula| {
            let each = self.cost(filler).saturating_add(1);
            Signed { holds: each.saturating_mul(u32::try_from(least).unwrap_or(u32::MAX)), fails: 0 }
        };
        match form {
            Form::And(parts) => Signed {
                holds: parts.iter().map(|&part| self.cost(part)).fold(0, u32::saturating_add),
                fails: parts.iter().map(|&part| self.cost(!part)).min().unwrap_or(u32::MAX),
            },
            Form::AtLeast(count) => of_count(count.least, count.filler),
            Form::AtLeastAlong(count) => of_count(count.least, count.filler),
            Form::Test(_) | Form::InData => Signed { holds: 0, fails: 0 },
            Form::Somewhere(filler) => of_count(1, *filler),
            Form::Class(_) => Signed { holds: 1, fails: 0 },
            Form::Closed(_) | Form::Related(_) | Form::UniqueLang(_) => Signed { holds: 0, fails: 2 },
            Form::Recursive(_) => Signed { holds: 4, fails: 4 },
            Form::Opaque(_) => Signed { holds: 1, fails: SEARCHED },
        }
    }

    fn defers_of(&self, form: &Form) -> Signed<bool> {
        let of_parts = |parts: &[Formula]| Signed {
            holds: parts.iter().any(|&part| self.defers(part)),
            fails: parts.iter().any(|&part| self.defers(!part)),
        };
        match form {
            Form::And(parts) => of_parts(parts),
            Form::AtLeast(count) => of_parts(&[count.filler]),
            Form::Recursive(_) => Signed { holds: false, fails: true },
            _ => of_parts(&[]),
        }
    }

    pub fn and(&self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut parts: Vec<Formula> = parts.into_iter().filter(|&part| part != Formula::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [Formula::FALSE, ..] => Formula::FALSE,
            [only] => only,
            _ => self.of(Form::And(parts)),
        }
    }

    pub fn or(&self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.and(parts.into_iter().map(Not::not))
    }

    pub fn exactly_one(&self, parts: &[Formula]) -> Formula {
        let none = |parts: &[Formula]| !self.or(parts.iter().copied());
        if parts.len() < 2 {
            return !none(parts);
        }
        // By halves, so that the formula is not quadratic.
        let (left, right) = parts.split_at(parts.len() / 2);
        self.or([self.and([self.exactly_one(left), none(right)]), self.and([none(left), self.exactly_one(right)])])
    }

    pub fn at_least(&self, least: u64, step: Step, filler: Formula) -> Formula {
        match (least, filler) {
            (0, _) => Formula::TRUE,
            (_, Formula::FALSE) => Formula::FALSE,
            _ => self.of(Form::AtLeast(Count { least, path: step, filler })),
        }
    }

    pub fn some(&self, step: Step, filler: Formula) -> Formula {
        self.at_least(1, step, filler)
    }

    pub fn all(&self, step: Step, filler: Formula) -> Formula {
        !self.some(step, !filler)
    }

    /// The step has a value.
    pub fn has(&self, step: Step) -> Formula {
        self.some(step, Formula::TRUE)
    }

    pub fn test(&self, test: Test) -> Formula {
        self.of(Form::Test(test))
    }

    pub fn one_of(&self, terms: impl IntoIterator<Item = Id>) -> Formula {
        let mut terms: Vec<Id> = terms.into_iter().collect();
        terms.sort_unstable();
        terms.dedup();
        if terms.is_empty() { Formula::FALSE } else { self.test(Test::OneOf(terms.into())) }
    }

    pub fn is(&self, term: Id) -> Formula {
        self.one_of([term])
    }

    pub fn is_literal(&self) -> Formula {
        self.test(Test::Kind(Kind::Literal))
    }

    /// `define` is given the formula itself. It is called once for each name.
    pub fn recursive(&self, name: String, define: impl FnOnce(Formula) -> Formula) -> Formula {
        self.approximated(Form::Recursive(name), |own| {
            let definition = define(own);
            Approximation::exact(definition, !definition)
        })
    }

    /// `approximate` is called only if the form is new.
    pub fn approximated(&self, form: Form, approximate: impl FnOnce(Formula) -> Approximation) -> Formula {
        let count = self.entries.len();
        let formula = self.of(form);
        if formula.index() == count {
            self.entries[count].approximation.set(approximate(formula));
        }
        formula
    }

    /// The parts of a conjunction, if it is one. "All values are A and B" is one too.
    fn conjuncts(&self, formula: Formula) -> Option<Vec<Formula>> {
        match self.form(formula) {
            Form::And(parts) if formula.is_positive() => Some(parts.clone()),
            &Form::AtLeast(Count { least: 1, path, filler }) if !formula.is_positive() => {
                Some(self.conjuncts(!filler)?.into_iter().map(|part| self.all(path, part)).collect())
            }
            _ => None,
        }
    }

    /// Takes two conjunctions apart, and gives the parts that only the first has, and those that only the second has.
    pub fn cancel(&self, first: &[Formula], second: &[Formula]) -> [Vec<Formula>; 2] {
        let (mut first, mut second) = (first.to_vec(), second.to_vec());
        loop {
            for side in [&mut first, &mut second] {
                side.sort_unstable();
                side.dedup();
            }
            let only = |own: &[Formula], other: &[Formula]| -> Vec<Formula> {
                own.iter().copied().filter(|part| other.binary_search(part).is_err()).collect()
            };
            let left = [only(&first, &second), only(&second, &first)];
            if left.iter().flatten().all(|&part| self.conjuncts(part).is_none()) {
                return left;
            }
            let apart = |part: Formula| self.conjuncts(part).unwrap_or_else(|| vec![part]);
            [first, second] = left.map(|side| side.into_iter().flat_map(apart).collect());
        }
    }
}
