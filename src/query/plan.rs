//! A query in the form that the interpreter runs.
//!
//! Each operator extends the solution that it is given, so that running them one inside another is their join.

use super::{Automaton, scalar::Scalar};
use crate::{rdf::Id, shapes::Comparison};
use spargebra::algebra::{AggregateFunction, Function};
use std::{collections::BTreeSet, sync::Arc};

/// A variable's position in a solution.
pub type Slot = usize;
pub type Slots = BTreeSet<Slot>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Term(Id),
    Variable(Slot),
}

impl Place {
    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::Variable(slot) => Some(slot),
            Self::Term(_) => None,
        }
    }
}

#[derive(Clone)]
pub enum Op {
    Triple([Place; 3]),
    Path([Place; 2], Arc<Automaton>),
    /// In order.
    All(Vec<Op>),
    Union(Vec<Op>),
    Optional(Box<Op>),
    Filter(Expr),
    Bind(Slot, Expr),
    /// `shared` are the variables that both sides can bind; `unsure`, those of them that `right` may leave unbound.
    Minus {
        right: Box<Op>,
        shared: Slots,
        unsure: Slots,
    },
    /// [`Id::NONE`] is `UNDEF`.
    Values(Vec<Slot>, Vec<Vec<Id>>),
    Graph(Place, Box<Op>),
    /// Runs without these variables, and joins on them afterwards: SPARQL says that it cannot see them.
    Scoped(Slots, Box<Op>),
    Table(Box<Table>),
}

/// An operator that needs all its input at once: a grouping, or a `SELECT` with its modifiers.
#[derive(Clone)]
pub struct Table {
    pub input: Op,
    /// The only variables that it sees from outside.
    pub fixed: Slots,
    /// What it groups by, or selects.
    pub columns: Vec<Slot>,
    pub form: TableForm,
}

#[derive(Clone)]
pub enum TableForm {
    Group(Vec<Aggregate>),
    /// `order` pairs each key with whether it descends.
    Select {
        order: Vec<(Expr, bool)>,
        distinct: bool,
        skip: usize,
        take: Option<usize>,
    },
}

#[derive(Clone)]
pub struct Aggregate {
    pub slot: Slot,
    pub function: AggregateFunction,
    pub operand: Expr,
    pub distinct: bool,
}

#[derive(Clone)]
pub enum Expr {
    Term(Id),
    Variable(Slot),
    Bound(Slot),
    /// With the variables that the pattern mentions.
    Exists(Box<Op>, Vec<Slot>),
    /// A term that stands for the values of these variables: the seed of a fresh term, or the `*` of `COUNT(*)`.
    Solution(u64, Slots),
    Apply(Operator, Vec<Expr>),
}

#[derive(Clone)]
pub enum Operator {
    Or,
    And,
    Not,
    Equal,
    SameTerm,
    Compare(Comparison),
    In,
    If,
    Coalesce,
    Now,
    /// A SPARQL function of the shapes graph.
    Function(Id),
    /// A function that SPARQL makes random. Its operands are the seed.
    Fresh(Function),
    Scalar(Scalar),
}

pub struct Plan {
    pub root: Op,
    /// By slot. Those of blank nodes start with `_:`.
    pub names: Vec<String>,
    /// The first slots are the arguments, and the next are these.
    pub arguments: usize,
    pub constants: Vec<Id>,
    pub template: Vec<[Place; 3]>,
    /// The slots of the template's blank nodes, and what makes each.
    pub fresh: Vec<(Slot, Expr)>,
    pub is_ask: bool,
    /// Whether it calls `RAND`, `UUID` or `STRUUID`.
    pub is_random: bool,
}

impl Plan {
    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.names.iter().position(|known| known == name)
    }

    pub fn pre_bound(&self) -> Slots {
        (0..self.arguments + self.constants.len()).collect()
    }

    /// The term in a place, or the value of the parameter that is there.
    pub fn constant(&self, place: Place) -> Option<Id> {
        match place {
            Place::Term(term) => Some(term),
            Place::Variable(slot) => self.constants.get(slot.checked_sub(self.arguments)?).copied(),
        }
    }

    /// The variables that a `SELECT` returns.
    pub fn columns(&self) -> &[Slot] {
        match &self.root {
            Op::Table(table) => &table.columns,
            _ => &[],
        }
    }

    /// What has a solution exactly when the query has one.
    pub fn body(&self) -> &Op {
        match &self.root {
            Op::Table(table) if matches!(table.form, TableForm::Select { skip: 0, take: None | Some(1..), .. }) => {
                &table.input
            }
            root => root,
        }
    }

    /// Predicates without which it has no solution.
    pub fn required(&self) -> impl Iterator<Item = Id> {
        self.body()
            .joined()
            .iter()
            .filter_map(|op| if let Op::Triple([_, Place::Term(p), _]) = op { Some(*p) } else { None })
    }

    /// Whether a term is in one of the query's patterns, or is the value of one of its parameters.
    pub fn names(&self, term: Id) -> bool {
        let mut found = self.constants.contains(&term);
        self.root.each(&mut |op| {
            found |= op.places().contains(&Place::Term(term));
            found |= matches!(op, Op::Path(_, path) if path.steps().any(|(_, step)| step.predicate == term));
        });
        found
    }

    /// Whether the result can depend on an argument.
    pub fn uses(&self, slot: Slot) -> bool {
        !self.fresh.is_empty()
            || self.root.mentions().contains(&slot)
            || self.template.iter().flatten().any(|place| place.slot() == Some(slot))
    }
}

impl Op {
    /// The operators that it joins, or else itself.
    pub fn joined(&self) -> &[Self] {
        match self {
            Self::All(ops) => ops,
            op => std::slice::from_ref(op),
        }
    }

    /// Whether its result depends on which variables are bound before it, so that it must wait for those.
    pub fn is_dependent(&self) -> bool {
        matches!(self, Self::Filter(_) | Self::Bind(..) | Self::Optional(_) | Self::Minus { .. })
    }

    /// The operators directly inside this one, and its expressions.
    pub fn parts(&self) -> (&[Self], Vec<&Expr>) {
        use std::slice::from_ref;
        match self {
            Self::Triple(_) | Self::Path(..) | Self::Values(..) => (&[], Vec::new()),
            Self::All(ops) | Self::Union(ops) => (ops, Vec::new()),
            Self::Optional(op) | Self::Minus { right: op, .. } | Self::Graph(_, op) | Self::Scoped(_, op) => {
                (from_ref(op), Vec::new())
            }
            Self::Filter(expr) | Self::Bind(_, expr) => (&[], vec![expr]),
            Self::Table(table) => match &table.form {
                TableForm::Group(aggregates) => {
                    (from_ref(&table.input), aggregates.iter().map(|aggregate| &aggregate.operand).collect())
                }
                TableForm::Select { order, .. } => (from_ref(&table.input), order.iter().map(|key| &key.0).collect()),
            },
        }
    }

    /// Visits this operator and each one inside it, those in `EXISTS` too.
    pub fn each(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        let (ops, exprs) = self.parts();
        ops.iter().for_each(|op| op.each(visit));
        for expr in exprs {
            expr.each(&mut |expr| {
                if let Expr::Exists(op, _) = expr {
                    op.each(visit);
                }
            });
        }
    }

    pub fn places(&self) -> &[Place] {
        match self {
            Self::Triple(places) => places,
            Self::Path(places, _) => places,
            Self::Graph(name, _) => std::slice::from_ref(name),
            _ => &[],
        }
    }

    fn own_slots(&self) -> Slots {
        match self {
            Self::Bind(slot, _) => Slots::from([*slot]),
            Self::Values(slots, _) => slots.iter().copied().collect(),
            Self::Table(table) => match &table.form {
                TableForm::Group(aggregates) => {
                    table.columns.iter().copied().chain(aggregates.iter().map(|aggregate| aggregate.slot)).collect()
                }
                TableForm::Select { .. } => table.columns.iter().copied().collect(),
            },
            op => op.places().iter().filter_map(|place| place.slot()).collect(),
        }
    }

    /// The variables that it may bind.
    pub fn binds(&self) -> Slots {
        let (mut slots, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            slots.extend(op.own_slots());
            if !matches!(op, Self::Minus { .. } | Self::Table(_)) {
                pending.extend(op.parts().0);
            }
        }
        slots.into_iter().collect()
    }

    /// The variables that it always binds.
    pub fn certain(&self) -> Slots {
        match self {
            Self::Optional(_) | Self::Minus { .. } | Self::Bind(..) => Slots::new(),
            Self::Values(slots, rows) => {
                (0..slots.len()).filter(|&at| rows.iter().all(|row| row[at] != Id::NONE)).map(|at| slots[at]).collect()
            }
            Self::Union(ops) => ops.iter().map(Self::certain).reduce(|a, b| &a & &b).unwrap_or_default(),
            Self::Table(table) => &table.input.certain() & &self.own_slots(),
            op => op.parts().0.iter().flat_map(Self::certain).chain(op.own_slots()).collect(),
        }
    }

    pub fn mentions(&self) -> Slots {
        let (ops, exprs) = self.parts();
        ops.iter()
            .flat_map(Self::mentions)
            .chain(exprs.into_iter().flat_map(Expr::mentions))
            .chain(self.own_slots())
            .collect()
    }

    /// Whether a new triple can take a solution away.
    pub fn has_negation(&self) -> bool {
        let mut found = false;
        self.each(&mut |op| {
            found |= matches!(op, Self::Optional(_) | Self::Minus { .. } | Self::Table(_));
            op.parts().1.into_iter().for_each(|expr| expr.each(&mut |expr| found |= matches!(expr, Expr::Exists(..))));
        });
        found
    }
}

impl Expr {
    pub fn exists(op: Op) -> Self {
        let mentioned = op.mentions().into_iter().collect();
        Self::Exists(Box::new(op), mentioned)
    }

    /// Visits this expression and its operands, but not the inside of an `EXISTS`.
    pub fn each(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        if let Self::Apply(_, operands) = self {
            operands.iter().for_each(|operand| operand.each(visit));
        }
    }

    pub fn mentions(&self) -> Slots {
        let mut slots = Slots::new();
        self.each(&mut |expr| match expr {
            Self::Variable(slot) | Self::Bound(slot) => slots.extend([*slot]),
            Self::Exists(_, mentioned) => slots.extend(mentioned),
            Self::Solution(_, all) => slots.extend(all),
            Self::Term(_) | Self::Apply(..) => {}
        });
        slots
    }

    pub fn reads_graph(&self) -> bool {
        let mut reads = false;
        self.each(&mut |part| reads |= matches!(part, Self::Exists(..) | Self::Apply(Operator::Function(_), _)));
        reads
    }

    /// The pattern, if this is `EXISTS`, and whether it must match.
    pub fn existence(&self) -> Option<(&Op, bool)> {
        match self {
            Self::Exists(op, _) => Some((op, true)),
            Self::Apply(Operator::Not, operands) => operands[0].existence().map(|(op, wanted)| (op, !wanted)),
            _ => None,
        }
    }
}
