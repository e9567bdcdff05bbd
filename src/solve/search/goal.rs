//! A query as lists of conditions, such that meeting all of one list gives the verdict that is wanted.
//!
//! The lists only guide the search, so they may ignore fine points of scope: the real query judges each edit.

use super::memo::Cache;
use crate::{
    query::{Expr, Op, Operator, Plan, Slot, Slots, TableForm},
    rdf::Id,
    support::limits,
};

/// A set of variables, by slot.
pub type Variables = u128;
/// A set of one goal's conditions, by position.
pub type Conditions = u64;

pub fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let rests = std::iter::successors(Some(set.into()), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

fn variables(slots: &Slots) -> Variables {
    slots.iter().fold(0, |set, slot| set | 1 << slot)
}

#[derive(Clone)]
pub enum Role {
    /// A triple or a path, which can be added.
    Link,
    /// Holds if this has no match. Matches can be cut.
    Absence(Op),
    /// A filter or a binding, which reads nothing but its variables.
    Test,
    /// Reads the graph in some other way.
    Opaque,
}

#[derive(Clone)]
pub struct Condition {
    pub op: Op,
    pub role: Role,
    pub binds: Variables,
    pub mentions: Variables,
    /// For a link: the values that other conditions allow to one of its variables.
    pub pools: Cache<(Slot, Conditions), [Vec<Id>; 2]>,
}

impl Condition {
    fn new(op: Op, role: Role) -> Self {
        Self { binds: variables(&op.binds()), mentions: variables(&op.mentions()), op, role, pools: Cache::default() }
    }
}

pub type Goal = Vec<Condition>;

/// The ways for the query to have a solution, or to have none. Empty if it is too large to take apart.
pub fn goals(plan: &Plan, has_solution: bool) -> Vec<Goal> {
    if plan.names.len() > Variables::BITS as usize {
        return Vec::new();
    }
    let mut goals = if has_solution { matching(plan.body()) } else { failing(plan.body()) };
    goals.retain(|goal| goal.len() <= Conditions::BITS as usize);
    goals
}

fn only(op: &Op, role: Role) -> Vec<Goal> {
    vec![vec![Condition::new(op.clone(), role)]]
}

fn negated(expr: Expr) -> Expr {
    Expr::Apply(Operator::Not, vec![expr])
}

/// Rewrites `OPTIONAL { … } FILTER (!BOUND(?x))` as the `NOT EXISTS` that it stands for.
fn with_absences(ops: &[Op]) -> Vec<Op> {
    let unbound = |op: &Op| match op {
        Op::Filter(Expr::Apply(Operator::Not, operands)) => match operands[0] {
            Expr::Bound(slot) => Some(slot),
            _ => None,
        },
        _ => None,
    };
    let mut ops = ops.to_vec();
    for slot in ops.iter().filter_map(unbound).collect::<Vec<_>>() {
        let mut binders = ops.iter_mut().filter(|op| op.binds().contains(&slot));
        if let (Some(op), None) = (binders.next(), binders.next())
            && let Op::Optional(inner) = op
        {
            *op = Op::Filter(negated(Expr::exists((**inner).clone())));
            ops.retain(|op| unbound(op) != Some(slot));
        }
    }
    ops
}

fn matching(op: &Op) -> Vec<Goal> {
    match op {
        Op::Triple(_) | Op::Path(..) => only(op, Role::Link),
        Op::All(ops) => with_absences(ops).iter().fold(vec![Vec::new()], |goals, op| {
            let mut ways = matching(op);
            if goals.len() * ways.len() > limits::GOALS {
                ways = only(op, Role::Opaque);
            }
            goals.iter().flat_map(|goal| ways.iter().map(move |way| [&goal[..], way].concat())).collect()
        }),
        Op::Union(branches) => branches.iter().flat_map(matching).collect(),
        Op::Scoped(_, inner) => matching(inner),
        Op::Table(table) if matches!(table.form, TableForm::Select { skip: 0, take: None, .. }) => {
            matching(&table.input)
        }
        Op::Filter(expr) => passing(expr, true),
        Op::Minus { right, .. } => only(op, Role::Absence((**right).clone())),
        Op::Bind(_, expr) if !expr.reads_graph() => only(op, Role::Test),
        Op::Values(..) => only(op, Role::Test),
        Op::Optional(inner) => [only(op, Role::Opaque), matching(inner)].concat(),
        _ => only(op, Role::Opaque),
    }
}

fn passing(expr: &Expr, wanted: bool) -> Vec<Goal> {
    let filter = |expr: &Expr| Op::Filter(if wanted { expr.clone() } else { negated(expr.clone()) });
    match (expr, wanted) {
        _ if !expr.reads_graph() => only(&filter(expr), Role::Test),
        (Expr::Exists(inner, _), true) => matching(inner),
        (Expr::Exists(inner, _), false) => only(&filter(expr), Role::Absence((**inner).clone())),
        (Expr::Apply(Operator::Not, operands), _) => passing(&operands[0], !wanted),
        (Expr::Apply(Operator::Or, operands), true) | (Expr::Apply(Operator::And, operands), false) => {
            operands.iter().flat_map(|operand| passing(operand, wanted)).collect()
        }
        (Expr::Apply(Operator::Or | Operator::And, operands), _) => {
            matching(&Op::All(operands.iter().map(filter).collect()))
        }
        _ => only(&filter(expr), Role::Opaque),
    }
}

/// Cut every solution, or turn one of the filters round.
fn failing(op: &Op) -> Vec<Goal> {
    let mut goals = passing(&Expr::exists(op.clone()), false);
    let parts = op.joined();
    for (at, part) in parts.iter().enumerate() {
        if let Op::Filter(expr) = part {
            let mut turned = parts.to_vec();
            turned[at] = Op::Filter(negated(expr.clone()));
            goals.extend(matching(&Op::All(turned)));
        }
    }
    goals
}
