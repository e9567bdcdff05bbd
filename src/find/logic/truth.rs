//! Whether a formula is true of a node in a graph.

use super::{
    formula::{Form, Formula, Related, Relation},
    translation::{Meaning, Translation},
};
use crate::{
    engine::{Model, Validator},
    find::terms::Test,
    query::Step,
    rdf::{GO, Id, Pattern, STOP},
    support::{Map, Set},
};
use std::cell::RefCell;

pub struct Truth<'a> {
    translation: &'a Translation<'a>,
    pub validator: &'a Validator<'a>,
    /// Of fixed points. A true one may rest on one that is still open.
    verdicts: RefCell<Map<(Id, Formula), bool>>,
    open: RefCell<Set<(Id, Formula)>>,
}

impl<'a> Truth<'a> {
    /// The validator is one of the translation's shapes.
    pub fn new(translation: &'a Translation<'a>, validator: &'a Validator<'a>) -> Self {
        Self { translation, validator, verdicts: RefCell::default(), open: RefCell::default() }
    }

    pub fn model(&self) -> &'a Model {
        self.translation.model
    }

    pub fn holds(&self, node: Id, formula: Formula) -> bool {
        self.form_holds(node, formula.positive()) == formula.is_positive()
    }

    fn form_holds(&self, node: Id, formula: Formula) -> bool {
        let (logic, view) = (self.translation.logic, self.validator.view);
        let enough = |values: &[Id], least: u64, filler| {
            let least = usize::try_from(least).unwrap_or(usize::MAX);
            values.iter().filter(|&&value| self.holds(value, filler)).take(least).count() == least
        };
        match logic.formulas.form(formula) {
            Form::And(parts) => parts.iter().all(|&part| self.holds(node, part)),
            Form::Test(test) => test.holds(logic.terms, node),
            Form::Class(class) => self.validator.is_instance(node, *class),
            Form::AtLeast(count) => enough(&self.values(node, count.path), count.least, count.filler),
            Form::AtLeastAlong(count) => {
                enough(&logic.paths.automaton(&count.path).values(view, node), count.least, count.filler)
            }
            Form::Closed(allowed) => view
                .scan(Pattern::subject(node), &mut |triple| {
                    if allowed.binary_search(&triple.p).is_ok() { GO } else { STOP }
                })
                .is_continue(),
            Form::Related(related) => self.are_related(node, *related),
            Form::UniqueLang(step) => {
                let (values, mut tags) = (self.values(node, *step), Set::default());
                values.iter().filter_map(|&value| logic.terms.literal(value)?.language).all(|tag| tags.insert(tag))
            }
            Form::InData => view.occurs(node),
            Form::Somewhere(_) => false,
            Form::Recursive(_) => self.fixed_point(node, formula),
            Form::Opaque(_) => match self.translation.meaning(formula) {
                Some(Meaning::Holds(constraint)) => self.validator.holds(node, constraint),
                Some(Meaning::Passes(constraint)) => self.validator.passes(node, constraint, node),
                Some(Meaning::Selects(target)) => self.validator.is_target(target, node),
                None => true,
            },
        }
    }

    fn values(&self, node: Id, step: Step) -> Vec<Id> {
        self.validator.view.triples(step.pattern(node)).into_iter().map(|triple| step.ends(triple).1).collect()
    }

    fn are_related(&self, node: Id, Related { left, relation, right }: Related) -> bool {
        let (left, right, terms) = (self.values(node, left), self.values(node, right), self.validator.view.terms);
        left.iter().all(|&value| match relation {
            Relation::Subset => right.contains(&value),
            Relation::Disjoint => !right.contains(&value),
            Relation::Ordered(comparison) => {
                right.iter().all(|&other| Test::Range(comparison, other).holds(terms, value))
            }
        })
    }

    /// A cycle holds unless something on it fails.
    fn fixed_point(&self, node: Id, formula: Formula) -> bool {
        let site = (node, formula);
        if let Some(&known) = self.verdicts.borrow().get(&site) {
            return known;
        }
        if !self.open.borrow_mut().insert(site) {
            return true;
        }
        let verdict = self.holds(node, self.translation.logic.formulas.approximation(formula).necessary.holds);
        self.open.borrow_mut().remove(&site);
        let mut verdicts = self.verdicts.borrow_mut();
        if !verdict {
            verdicts.retain(|_, known| !*known);
        }
        verdicts.insert(site, verdict);
        verdict
    }
}
