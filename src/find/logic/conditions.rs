//! A query read as alternatives, each a list of plain conditions on its variables. What is not understood is left out.

use super::{context::Logic, formula::Formula};
use crate::{
    find::terms::{Pattern, Test},
    query::{Expr, Op, Operator, Place, Plan, Scalar, Slot, Step, TableForm},
    rdf::{Id, Kind, View, literal, value},
    shapes::Comparison,
};
use spargebra::algebra::Function;
use std::cell::Cell;

/// Alternatives that are kept of one query.
const ALTERNATIVES: usize = 48;

#[derive(Clone)]
pub enum Condition {
    Link {
        from: Place,
        step: Step,
        to: Place,
    },
    /// Any number of steps, or at least one.
    Repeat {
        from: Place,
        step: Step,
        to: Place,
        may_stay: bool,
    },
    Is(Slot, Formula),
    /// None of these holds.
    Absent(Alternatives),
    /// Something that was not understood.
    LeftOut,
}

pub type Alternatives = Vec<Vec<Condition>>;

pub struct Reader<'a> {
    pub logic: &'a Logic<'a>,
    pub view: View<'a>,
    pub plan: &'a Plan,
    /// Whether nothing has been left out of the alternative that is being folded.
    pub is_whole: Cell<bool>,
    /// Whether nothing has been cut short, or read loosely.
    pub is_literal: Cell<bool>,
}

fn only(condition: Condition) -> Alternatives {
    vec![vec![condition]]
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
    }
}

impl<'a> Reader<'a> {
    fn left_out(&self) -> Alternatives {
        only(Condition::LeftOut)
    }

    fn any(&self, parts: impl Iterator<Item = Alternatives>) -> Alternatives {
        let mut all: Alternatives = parts.flatten().collect();
        if all.len() > ALTERNATIVES {
            self.is_literal.set(false);
            all.truncate(ALTERNATIVES);
        }
        all
    }

    fn all(&self, parts: impl Iterator<Item = Alternatives>) -> Alternatives {
        parts.fold(vec![Vec::new()], |before, part| {
            self.any(before.iter().map(|first| part.iter().map(|second| [&first[..], second].concat()).collect()))
        })
    }

    /// With a parameter's value for its variable.
    fn place(&self, place: Place) -> Place {
        self.plan.constant(place).map_or(place, Place::Term)
    }

    pub fn op(&self, op: &Op) -> Alternatives {
        match op {
            Op::Triple(places) => match places.map(|place| self.place(place)) {
                [from, Place::Term(predicate), to] => {
                    only(Condition::Link { from, step: Step::forward(predicate), to })
                }
                _ => self.left_out(),
            },
            Op::Path(ends, path) => {
                let ([from, to], steps) = (ends.map(|place| self.place(place)), Vec::from_iter(path.steps()));
                let Some(&(_, step)) = steps.first().filter(|first| first.1.predicate != Id::NONE) else {
                    return self.left_out();
                };
                let may_stay = !path.values(self.view, self.logic.terms.boolean(true)).is_empty();
                only(Condition::Repeat { from, step, to, may_stay })
            }
            Op::All(ops) => self.all(ops.iter().map(|op| self.op(op))),
            Op::Union(ops) => self.any(ops.iter().map(|op| self.op(op))),
            Op::Optional(_) | Op::Bind(..) => vec![Vec::new()],
            Op::Filter(expr) => self.expression(expr, true),
            Op::Minus { right, .. } => only(Condition::Absent(self.op(right))),
            Op::Scoped(_, inner) => self.op(inner),
            Op::Values(slots, rows) => self.any(rows.iter().map(|row| {
                let bound = slots.iter().zip(row).filter(|(_, term)| **term != Id::NONE);
                vec![bound.map(|(&slot, &term)| Condition::Is(slot, self.logic.formulas.is(term))).collect()]
            })),
            Op::Table(table) if matches!(table.form, TableForm::Select { skip: 0, .. }) => self.op(&table.input),
            Op::Table(table) => self.all([self.op(&table.input), self.left_out()].into_iter()),
            Op::Graph(..) => self.left_out(),
        }
    }

    fn definition(&self, slot: Slot) -> Option<Expr> {
        let mut found = None;
        self.plan.root.each(&mut |op| match op {
            Op::Bind(own, expr) if *own == slot && !matches!(expr, Expr::Variable(_)) => found = Some(expr.clone()),
            _ => {}
        });
        found
    }

    /// The `OPTIONAL` part that alone can bind a variable.
    fn optional(&self, slot: Slot) -> Option<Op> {
        fn binds(op: &Op, slot: Slot) -> bool {
            let inside = !matches!(op, Op::Optional(_) | Op::Minus { .. });
            op.places().contains(&Place::Variable(slot)) || inside && op.parts().0.iter().any(|part| binds(part, slot))
        }
        let mut found = None;
        self.plan.root.each(&mut |op| match op {
            Op::Optional(inner) if found.is_none() && binds(inner, slot) => found = Some((**inner).clone()),
            _ => {}
        });
        found.filter(|_| slot >= self.plan.arguments && !binds(&self.plan.root, slot))
    }

    /// What it takes for a variable to have a value.
    fn bound(&self, slot: Slot) -> Alternatives {
        let Some(optional) = self.optional(slot) else { return vec![Vec::new()] };
        let links = optional.joined().iter().filter(|op| !matches!(op, Op::Filter(_)));
        self.all(links.map(|op| self.op(op)))
    }

    fn expression(&self, expr: &Expr, wanted: bool) -> Alternatives {
        let terms = self.logic.terms;
        match expr {
            Expr::Exists(op, _) if wanted => self.op(op),
            Expr::Exists(op, _) => only(Condition::Absent(self.op(op))),
            Expr::Bound(slot) if wanted => self.bound(*slot),
            Expr::Bound(slot) => only(Condition::Absent(self.bound(*slot))),
            Expr::Variable(slot) => match self.definition(*slot) {
                Some(definition @ Expr::Exists(..)) => self.expression(&definition, wanted),
                _ => self.is(*slot, self.logic.formulas.is(terms.boolean(wanted))),
            },
            Expr::Apply(Operator::Not, operands) => self.expression(&operands[0], !wanted),
            Expr::Apply(operator @ (Operator::And | Operator::Or), operands) => {
                let parts = operands.iter().map(|operand| self.expression(operand, wanted));
                if matches!(operator, Operator::And) == wanted { self.all(parts) } else { self.any(parts) }
            }
            Expr::Apply(operator, operands) => {
                if let (Operator::Equal, [own @ Expr::Variable(_), Expr::Term(term)]) = (operator, &operands[..])
                    && [true, false].map(|value| terms.boolean(value)).contains(term)
                {
                    return self.expression(own, (*term == terms.boolean(true)) == wanted);
                }
                match self.test(operator, operands, wanted) {
                    Some((slot, formula)) => self.is(slot, formula),
                    None => self.all(variables(expr).into_iter().map(|slot| self.bound(slot)).chain([self.left_out()])),
                }
            }
            Expr::Term(_) | Expr::Solution(..) => self.left_out(),
        }
    }

    fn is(&self, slot: Slot, formula: Formula) -> Alternatives {
        self.all([self.bound(slot), only(Condition::Is(slot, formula))].into_iter())
    }

    fn constant(&self, expr: &Expr) -> Option<Id> {
        match expr {
            Expr::Term(term) => Some(*term),
            Expr::Variable(slot) => self.plan.constant(Place::Variable(*slot)),
            // The parser reads a negative number so.
            Expr::Apply(Operator::Scalar(Scalar::Minus), operands) => {
                let number = self.logic.terms.literal(self.constant(&operands[0])?)?;
                Some(self.logic.terms.intern(&number.with_lexical(&format!("-{}", number.lexical))))
            }
            _ => None,
        }
    }

    /// What an operator asks of its first operand, if that is a variable and the others are constants.
    fn test(&self, operator: &Operator, operands: &[Expr], wanted: bool) -> Option<(Slot, Formula)> {
        let (formulas, terms) = (&self.logic.formulas, self.logic.terms);
        let (first, others) = operands.split_first()?;
        let others = others.iter().map(|other| self.constant(other)).collect::<Option<Vec<Id>>>()?;
        let (slot, is_text) = match first {
            Expr::Variable(slot) => (*slot, false),
            Expr::Apply(Operator::Scalar(Scalar::Call(Function::Str)), inner) => match inner[..] {
                [Expr::Variable(slot)] => (slot, true),
                _ => return None,
            },
            _ => return None,
        };
        let signed = |formula: Formula| if wanted { formula } else { !formula };
        let range = |comparison, bound| formulas.test(Test::Range(comparison, bound));
        let equals = |&term: &Id| {
            let is_number = value::compare(terms, term, terms.intern(&literal::xsd("0", "integer"))).is_some();
            match (is_number, wanted) {
                (true, true) => {
                    formulas.and([range(Comparison::GreaterOrEqual, term), range(Comparison::LessOrEqual, term)])
                }
                (true, false) => !formulas.or([range(Comparison::Greater, term), range(Comparison::Less, term)]),
                (false, _) => formulas.is(term),
            }
        };
        let text = |position: usize| others.get(position).and_then(|&term| terms.string(term));
        let matches =
            |pattern: &str, flags: &str| Some(signed(formulas.test(Test::Pattern(Pattern::new(pattern, flags)?))));
        let formula = match operator {
            Operator::Equal | Operator::In if !is_text => signed(formulas.or(others.iter().map(equals))),
            Operator::SameTerm if !is_text => signed(formulas.one_of(others.iter().copied())),
            Operator::Compare(comparison) if !is_text => {
                range(if wanted { *comparison } else { opposite(*comparison) }, *others.first()?)
            }
            Operator::Scalar(Scalar::Regex(_)) => matches(&text(0)?, &text(1).unwrap_or_default())?,
            Operator::Scalar(Scalar::Call(function)) => match function {
                Function::IsIri => signed(formulas.test(Test::Kind(Kind::Iri))),
                Function::IsBlank => signed(formulas.test(Test::Kind(Kind::Blank))),
                Function::IsLiteral => signed(formulas.is_literal()),
                Function::Contains => matches(&escaped(&text(0)?), "")?,
                Function::StrStarts => matches(&format!("^{}", escaped(&text(0)?)), "")?,
                Function::StrEnds => matches(&format!("{}$", escaped(&text(0)?)), "")?,
                _ => return None,
            },
            _ => return None,
        };
        Some((slot, formula))
    }
}

/// As an XPath pattern.
fn escaped(text: &str) -> String {
    text.chars().map(|own| if r"\|.-^?*+{}()[]$".contains(own) { format!("\\{own}") } else { own.into() }).collect()
}

fn variables(expr: &Expr) -> Vec<Slot> {
    match expr {
        Expr::Variable(slot) => vec![*slot],
        Expr::Apply(_, operands) => operands.iter().flat_map(variables).collect(),
        _ => Vec::new(),
    }
}
