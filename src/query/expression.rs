//! Evaluating expressions. `None` is SPARQL's error.

use super::{
    Evaluator, Frame, Nodes,
    plan::{Expr, Op, Operator, Place, Plan},
    scalar::fresh,
};
use crate::{
    rdf::{
        Id, STOP, Terms, View, literal,
        value::Value,
        xsd::{
            self,
            open::{self, Question},
        },
    },
    support::{error::Error, hash, limits},
};
use std::cmp::Ordering;

impl Evaluator<'_> {
    pub fn value(&self, expr: &Expr, frame: Frame) -> Option<Id> {
        let terms = frame.view.terms;
        let all =
            |operands: &[Expr]| operands.iter().map(|operand| self.value(operand, frame)).collect::<Option<Nodes>>();
        match expr {
            Expr::Term(term) => Some(*term),
            Expr::Variable(slot) => frame.row[*slot].get().some(),
            Expr::Solution(..) => Some(terms.intern(&literal::string(&format!("{:x}", self.seed(expr, frame)?)))),
            Expr::Apply(Operator::Fresh(function), operands) => {
                let seed = operands.iter().try_fold(0, |seed, next| Some(hash::pair(seed, self.seed(next, frame)?)))?;
                let text = fresh(function, seed);
                self.allow_text(text.len()).map(|()| terms.intern(&text))
            }
            Expr::Apply(Operator::If, operands) => {
                self.value(&operands[if self.truth(&operands[0], frame)? { 1 } else { 2 }], frame)
            }
            Expr::Apply(Operator::Coalesce, operands) => operands.iter().find_map(|operand| self.value(operand, frame)),
            Expr::Apply(Operator::Now, _) => self.now,
            Expr::Apply(Operator::Scalar(scalar), operands) => self.scalar(scalar, &all(operands)?, terms),
            Expr::Apply(Operator::Function(iri), operands) => {
                let arguments: Nodes =
                    operands.iter().map(|operand| self.value(operand, frame).unwrap_or(Id::NONE)).collect();
                self.call(self.library.plan(*self.library.functions.get(iri)?), frame.view, &arguments)
            }
            Expr::Bound(_) | Expr::Exists(..) | Expr::Apply(..) => {
                self.truth(expr, frame).map(|truth| terms.boolean(truth))
            }
        }
    }

    /// A hash of an expression's value. A solution gets one without being made a term.
    fn seed(&self, expr: &Expr, frame: Frame) -> Option<u64> {
        let terms = frame.view.terms;
        let Expr::Solution(salt, slots) = expr else { return Some(terms.hash(self.value(expr, frame)?)) };
        Some(slots.iter().fold(*salt, |hash, &slot| hash::pair(hash, terms.hash(frame.row[slot].get()))))
    }

    /// The effective boolean value.
    pub fn truth(&self, expr: &Expr, frame: Frame) -> Option<bool> {
        let terms = frame.view.terms;
        let value = |operand| self.value(operand, frame);
        match expr {
            Expr::Bound(slot) => Some(frame.row[*slot].get() != Id::NONE),
            Expr::Exists(op, _) if matches!(**op, Op::Triple(_)) => Some(self.exists(op, frame)),
            Expr::Exists(op, mentioned) => Some(self.still_exists(op, mentioned, frame)),
            Expr::Apply(Operator::Not, operands) => self.truth(&operands[0], frame).map(|truth| !truth),
            Expr::Apply(Operator::Or, operands) => {
                any_is(true, operands.iter().map(|operand| self.truth(operand, frame)))
            }
            Expr::Apply(Operator::And, operands) => {
                any_is(false, operands.iter().map(|operand| self.truth(operand, frame)))
            }
            Expr::Apply(Operator::SameTerm, operands) => Some(value(&operands[0])? == value(&operands[1])?),
            Expr::Apply(Operator::Equal | Operator::In, operands) => {
                let first = value(&operands[0]);
                any_is(true, operands[1..].iter().map(|other| equal(terms, first?, value(other)?)))
            }
            Expr::Apply(Operator::Compare(comparison), operands) => {
                let (a, b) = (value(&operands[0])?, value(&operands[1])?);
                open::note(terms, Question::Order, &[a], &[b]);
                let (a, b) = (Value::of(terms, a)?, Value::of(terms, b)?);
                // NaN is comparable with any number, and the answer is always no.
                a.compare(&b).map(|order| comparison.holds(order)).or_else(|| a.number().and(b.number()).map(|_| false))
            }
            expr => effective_boolean(terms, value(expr)?),
        }
    }

    /// Calls a SPARQL function of the shapes graph.
    pub fn call(&self, function: &Plan, view: View, arguments: &[Id]) -> Option<Id> {
        if self.depth.get() >= limits::CALL_DEPTH {
            self.fail(Error::limit(format!(
                "SPARQL functions call each other deeper than the limit of {}",
                limits::CALL_DEPTH
            )));
        }
        // A call costs far more than a lookup, and functions that call themselves twice must end soon too.
        self.spend(50).continue_value()?;
        self.depth.set(self.depth.get() + 1);
        let mut result = function.is_ask.then(|| view.terms.boolean(self.has_solution(function, view, arguments)));
        if !function.is_ask {
            self.solutions(function, view, arguments, &mut |frame| {
                result = function.columns().first().and_then(|&slot| frame.get(Place::Variable(slot)));
                STOP
            });
        }
        self.depth.set(self.depth.get() - 1);
        result
    }
}

/// `||` for `true` and `&&` for `false`: one deciding operand outweighs any error.
fn any_is(deciding: bool, operands: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!deciding);
    for operand in operands {
        match operand {
            Some(truth) if truth == deciding => return operand,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn equal(terms: &Terms, a: Id, b: Id) -> Option<bool> {
    let (Some(left), Some(right)) = (terms.literal(a), terms.literal(b)) else { return Some(a == b) };
    if left.language.is_some() || right.language.is_some() {
        return Some(a == b);
    }
    open::note(terms, Question::Equality, &[a], &[b]);
    match (Value::of_literal(left), Value::of_literal(right)) {
        (Some(Value::Instant(left)), Some(Value::Instant(right))) if left.is_like(&right) => {
            left.compare(&right).map(Ordering::is_eq)
        }
        (Some(left), Some(right)) => Some(left.compare(&right) == Some(Ordering::Equal)),
        // Two spellings of a datatype that we don't know may yet be one value.
        _ => (a == b).then_some(true),
    }
}

fn effective_boolean(terms: &Terms, term: Id) -> Option<bool> {
    if term == terms.vocab().true_ || term == terms.vocab().false_ {
        return Some(term == terms.vocab().true_);
    }
    let literal = terms.literal(term)?;
    if literal.is_text() {
        return Some(!literal.lexical.is_empty());
    }
    let datatype = literal.xsd()?;
    let has_truth =
        matches!(datatype, "boolean" | "decimal" | "float" | "double") || xsd::integer_range(datatype).is_some();
    has_truth.then(|| match Value::of_literal(literal) {
        Some(Value::Boolean(truth)) => truth,
        value => value.and_then(|value| value.number()).is_some_and(|number| number != 0.0 && !number.is_nan()),
    })
}
