//! A formula that says, roughly or exactly, that a query has a solution at a node.

use super::{
    conditions::{Alternatives, Condition, Reader},
    context::Logic,
    formula::{Form, Formula},
};
use crate::{
    engine::Model,
    query::{Expr, Op, Operator, Place, Scalar, Slot, Slots, Step},
    rdf::Terms,
    shapes::QueryId,
};
use spargebra::algebra::Function;
use std::{cell::Cell, collections::BTreeSet};

pub struct Outline {
    pub formula: Formula,
    /// Those of its alternatives that leave nothing out. A node that is to have no solution should keep from them.
    pub whole: Formula,
    /// Whether it is true just where the query has a solution. Only then may a proof use it.
    pub is_exact: bool,
}

/// The formula is about the value of one variable.
pub fn outline(logic: &Logic, model: &Model, query: QueryId, variable: &str) -> Outline {
    let plan = model.program.library.plan(query);
    let reader =
        Reader { logic, view: model.view(logic.terms), plan, is_whole: Cell::new(true), is_literal: Cell::new(true) };
    let Some(slot) = plan.slot(variable).or(plan.columns().first().copied()) else {
        return Outline { formula: Formula::TRUE, whole: Formula::FALSE, is_exact: false };
    };
    let (mut all, mut whole) = (Vec::new(), Vec::new());
    for conditions in &reader.op(plan.body()) {
        reader.is_whole.set(true);
        all.push(Tree::new(&reader, conditions).whole(slot));
        if reader.is_whole.get() {
            whole.extend(all.last());
        }
    }
    let is_exact = whole.len() == all.len()
        && reader.is_literal.get()
        && is_plain(logic.terms, plan.body())
        && !leaks(plan.body(), &plan.pre_bound());
    Outline { formula: logic.formulas.or(all), whole: logic.formulas.or(whole), is_exact }
}

/// Whether it has only what conditions say to the letter: links, absences, and tests that can raise no error.
fn is_plain(terms: &Terms, op: &Op) -> bool {
    match op {
        Op::Triple(_) => true,
        Op::Path(_, path) => path.starred_step().is_some(),
        Op::All(ops) | Op::Union(ops) => ops.iter().all(|op| is_plain(terms, op)),
        Op::Filter(expr) => is_plain_test(terms, expr),
        _ => false,
    }
}

/// Whether a variable that no link binds is in two tests. Conditions would take the two for one variable.
fn leaks(op: &Op, outer: &Slots) -> bool {
    fn tests<'e>(expr: &'e Expr, found: &mut Vec<&'e Expr>) {
        match expr {
            Expr::Apply(Operator::Not | Operator::And | Operator::Or, operands) => {
                operands.iter().for_each(|own| tests(own, found))
            }
            test => found.push(test),
        }
    }
    let (mut bound, mut free, mut all) = (outer.clone(), Slots::new(), Vec::new());
    bound.extend(op.joined().iter().flat_map(Op::places).filter_map(|place| place.slot()));
    let mut is_repeated = |slots: Slots| slots.difference(&bound).any(|&slot| !free.insert(slot));
    for part in op.joined() {
        match part {
            Op::Filter(expr) => tests(expr, &mut all),
            Op::Union(ops) | Op::All(ops)
                if is_repeated(part.mentions()) || ops.iter().any(|own| leaks(own, &bound)) =>
            {
                return true;
            }
            _ => {}
        }
    }
    all.into_iter().any(|test| {
        is_repeated(Op::Filter(test.clone()).mentions())
            || matches!(test, Expr::Exists(inner, _) if leaks(inner, &bound))
    })
}

fn is_plain_test(terms: &Terms, expr: &Expr) -> bool {
    let is_iri = |operand: &Expr| matches!(operand, Expr::Term(term) if terms.iri(*term).is_some());
    match expr {
        Expr::Exists(op, _) => is_plain(terms, op),
        Expr::Apply(Operator::Not | Operator::And | Operator::Or, operands) => {
            operands.iter().all(|own| is_plain_test(terms, own))
        }
        Expr::Apply(Operator::Equal | Operator::In | Operator::SameTerm, operands) => {
            matches!(&operands[..], [Expr::Variable(_), others @ ..] if others.iter().all(is_iri))
        }
        Expr::Apply(
            Operator::Scalar(Scalar::Call(Function::IsIri | Function::IsBlank | Function::IsLiteral)),
            operands,
        ) => {
            matches!(operands[..], [Expr::Variable(_)])
        }
        _ => false,
    }
}

fn around(reader: &Reader, alternatives: &Alternatives, slot: Slot) -> Formula {
    let of_one = |conditions: &Vec<Condition>| Tree::new(reader, conditions).whole(slot);
    reader.logic.formulas.or(alternatives.iter().map(of_one))
}

fn mentioned(conditions: &[Condition], slots: &mut BTreeSet<Slot>) {
    for condition in conditions {
        match condition {
            Condition::Link { from, to, .. } | Condition::Repeat { from, to, .. } => {
                slots.extend([from, to].into_iter().filter_map(|place| place.slot()));
            }
            Condition::Is(slot, _) => _ = slots.insert(*slot),
            Condition::LeftOut => {}
            Condition::Absent(inner) => inner.iter().for_each(|conditions| mentioned(conditions, slots)),
        }
    }
}

/// A link, seen from one of its ends.
struct Branch {
    step: Step,
    end: Place,
    /// For a repeat: whether it may take no step.
    may_stay: Option<bool>,
}

/// Conditions that are being folded into a tree.
struct Tree<'a> {
    reader: &'a Reader<'a>,
    left: Vec<&'a Condition>,
    /// The variables that the links bind.
    bound: BTreeSet<Slot>,
    visited: BTreeSet<Slot>,
}

impl<'a> Tree<'a> {
    fn new(reader: &'a Reader<'a>, conditions: &'a [Condition]) -> Self {
        let mut bound = BTreeSet::new();
        for condition in
            conditions.iter().filter(|own| matches!(own, Condition::Link { .. } | Condition::Repeat { .. }))
        {
            mentioned(std::slice::from_ref(condition), &mut bound);
        }
        Self { reader, left: conditions.iter().collect(), bound, visited: BTreeSet::new() }
    }

    fn whole(mut self, root: Slot) -> Formula {
        let formulas = &self.reader.logic.formulas;
        self.bound.insert(root);
        let mut parts = vec![self.at(root)];
        while let Some(&apart) = self.bound.difference(&self.visited).next() {
            self.reader.is_literal.set(false);
            parts.push(formulas.of(Form::Somewhere(self.at(apart))));
        }
        for condition in &self.left {
            match condition {
                Condition::Absent(inner) => {
                    self.reader.is_literal.set(false);
                    parts.push(!around(self.reader, inner, root));
                }
                _ => self.reader.is_whole.set(false),
            }
        }
        formulas.and(parts)
    }

    fn take_branch(&mut self, slot: Slot) -> Option<Branch> {
        let own = Place::Variable(slot);
        let branch = |condition: &&Condition| {
            let (from, step, to, may_stay) = match **condition {
                Condition::Link { from, step, to } => (from, step, to, None),
                Condition::Repeat { from, step, to, may_stay } => (from, step, to, Some(may_stay)),
                _ => return None,
            };
            match () {
                () if from == own => Some(Branch { step, end: to, may_stay }),
                () if to == own => Some(Branch { step: step.reversed(), end: from, may_stay }),
                () => None,
            }
        };
        let position = self.left.iter().position(|condition| branch(condition).is_some())?;
        branch(&self.left.remove(position))
    }

    fn at(&mut self, slot: Slot) -> Formula {
        let formulas = &self.reader.logic.formulas;
        self.visited.insert(slot);
        let mut parts = Vec::new();
        while let Some(branch) = self.take_branch(slot) {
            parts.push(self.along(branch));
        }
        for condition in std::mem::take(&mut self.left) {
            let mut slots = BTreeSet::new();
            mentioned(std::slice::from_ref(condition), &mut slots);
            let shared: Vec<&Slot> = slots.intersection(&self.bound).collect();
            match condition {
                Condition::Is(own, formula) if *own == slot => parts.push(*formula),
                Condition::Absent(inner) if shared == [&slot] => parts.push(!around(self.reader, inner, slot)),
                // A graph that is built to be small lacks most things anyway.
                Condition::Absent(_) if shared.len() > 1 => self.reader.is_whole.set(false),
                _ => self.left.push(condition),
            }
        }
        formulas.and(parts)
    }

    fn along(&mut self, Branch { step, end, may_stay }: Branch) -> Formula {
        let formulas = &self.reader.logic.formulas;
        if let Some(class) = self.take_class(step, end) {
            return class;
        }
        let filler = match end {
            Place::Term(term) => formulas.is(term),
            Place::Variable(slot) if self.visited.contains(&slot) => {
                self.reader.is_whole.set(false);
                Formula::TRUE
            }
            Place::Variable(slot) => self.at(slot),
        };
        if may_stay.is_some() {
            self.reader.is_whole.set(false);
        }
        formulas.or([formulas.some(step, filler), if may_stay == Some(true) { filler } else { Formula::FALSE }])
    }

    /// Reads `rdf:type/rdfs:subClassOf*` as a class.
    fn take_class(&mut self, step: Step, middle: Place) -> Option<Formula> {
        let vocab = self.reader.logic.terms.vocab();
        let slot = middle.slot().filter(|_| step == Step::forward(vocab.rdf_type))?;
        let class = |condition: &&Condition| match **condition {
            Condition::Repeat { from, step, to: Place::Term(class), may_stay: true } => {
                (from == middle && step == Step::forward(vocab.sub_class_of)).then_some(class)
            }
            _ => None,
        };
        let position = self.left.iter().position(|condition| class(condition).is_some())?;
        let class = class(&self.left.remove(position))?;
        // The type itself may be used elsewhere, which a class does not say.
        let mut others = BTreeSet::new();
        self.left.iter().for_each(|&condition| mentioned(std::slice::from_ref(condition), &mut others));
        if others.contains(&slot) || self.visited.contains(&slot) {
            self.reader.is_whole.set(false);
        }
        self.bound.remove(&slot);
        Some(self.reader.logic.formulas.of(Form::Class(class)))
    }
}
