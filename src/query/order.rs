//! Join order: greedily, the pattern with the most that is already bound goes next.

use super::plan::{Expr, Op, Place, Slots, TableForm};
use crate::support::Set;

/// How far down a group the next pattern is sought, so that ordering a huge one is not quadratic.
const LOOKAHEAD: usize = 500;

/// Puts the joins in `op` in a good order, given the variables that are bound when it starts.
pub fn arrange(op: &mut Op, bound: &Slots) {
    match op {
        Op::Triple(_) | Op::Path(..) | Op::Values(..) => {}
        Op::All(ops) => *ops = sequence(std::mem::take(ops), bound),
        Op::Union(branches) => branches.iter_mut().for_each(|branch| arrange(branch, bound)),
        Op::Optional(inner) | Op::Graph(_, inner) => arrange(inner, bound),
        Op::Minus { right: inner, unsure: hidden, .. } | Op::Scoped(hidden, inner) => arrange(inner, &(bound - hidden)),
        Op::Filter(expr) | Op::Bind(_, expr) => arrange_inside(expr, bound),
        Op::Table(table) => {
            arrange(&mut table.input, &table.fixed);
            let bound = &table.input.binds() | &table.fixed;
            match &mut table.form {
                TableForm::Group(aggregates) => {
                    aggregates.iter_mut().for_each(|aggregate| arrange_inside(&mut aggregate.operand, &bound))
                }
                TableForm::Select { order, .. } => order.iter_mut().for_each(|key| arrange_inside(&mut key.0, &bound)),
            }
        }
    }
}

fn arrange_inside(expr: &mut Expr, bound: &Slots) {
    match expr {
        Expr::Exists(op, _) => arrange(op, bound),
        Expr::Apply(_, operands) => operands.iter_mut().for_each(|operand| arrange_inside(operand, bound)),
        _ => {}
    }
}

struct Pending {
    op: Op,
    binds: Slots,
    /// For an operator whose result depends on what is bound: the variables that it looks at.
    needs: Slots,
}

fn sequence(ops: Vec<Op>, bound: &Slots) -> Vec<Op> {
    let pending =
        |op: Op| Pending { binds: op.binds(), needs: if op.is_dependent() { op.mentions() } else { Slots::new() }, op };
    let mut pending: Vec<Pending> = ops.into_iter().map(pending).collect();
    let (mut bound, mut certain, mut ordered) = (bound.clone(), Slots::new(), Vec::new());
    while !pending.is_empty() {
        let mut earlier = Set::default();
        let ready = pending.iter().enumerate().take(LOOKAHEAD).filter(|(_, candidate)| {
            let is_ready = candidate.needs.iter().all(|slot| certain.contains(slot) || !earlier.contains(slot));
            earlier.extend(candidate.binds.iter().copied());
            is_ready
        });
        let next = ready.min_by_key(|(_, candidate)| cost(&candidate.op, &bound)).map_or(0, |(at, _)| at);
        let Pending { mut op, binds, .. } = pending.remove(next);
        arrange(&mut op, &bound);
        bound.extend(binds);
        certain.extend(op.certain());
        ordered.push(op);
    }
    ordered
}

/// A rank, not a count. A constant object is taken for a class or another hub, and so for a poor start.
fn cost(op: &Op, bound: &Slots) -> u32 {
    let known = |place: Place| place.slot().is_none_or(|slot| bound.contains(&slot));
    let joined = |place: Place| place.slot().is_some_and(|slot| bound.contains(&slot));
    match op {
        Op::Triple([s, p, o]) => match (known(*s), known(*p), known(*o)) {
            (true, true, true) => 2,
            (true, true, false) => 10,
            (true, false, true) => 12,
            (false, true, true) if joined(*o) => 20,
            (true, false, false) => 30,
            (false, false, true) if joined(*o) => 35,
            (false, true, true) => 50,
            (false, false, true) => 60,
            (false, true, false) => 70,
            (false, false, false) => 90,
        },
        Op::Path([from, to], _) => match (known(*from), known(*to)) {
            (true, true) => 4,
            (true, false) => 15,
            (false, true) if joined(*to) => 40,
            (false, true) => 55,
            (false, false) => 95,
        },
        Op::Filter(expr) if expr.existence().is_none() => 1,
        Op::Filter(_) | Op::Minus { .. } => 6,
        Op::Bind(..) => 18,
        Op::Optional(_) => 45,
        Op::Values(..) => 8,
        // It sees nothing that is bound, so first is the only place where it runs once.
        Op::Table(_) => 0,
        Op::Union(branches) => branches.iter().map(|branch| cost(branch, bound) + 1).max().unwrap_or(0),
        Op::All(ops) => ops.iter().filter(|op| !op.certain().is_empty()).map(|op| cost(op, bound)).min().unwrap_or(1),
        Op::Scoped(hidden, inner) => cost(inner, &(bound - hidden)),
        Op::Graph(_, inner) => cost(inner, bound),
    }
}
