//! Finds the cycles among shapes, and refuses those that have no clear meaning or nest too deeply.

use super::{Bound, Check, ShapeId, Shapes, graph::Fault};
use crate::support::limits;

fn held(check: &Check) -> Vec<ShapeId> {
    match check {
        Check::Expression { expression, .. } => expression.filter_shapes(),
        check => check.shapes().to_vec(),
    }
}

pub fn successors(shapes: &Shapes, shape: ShapeId) -> Vec<ShapeId> {
    shapes[shape].constraints.iter().flat_map(|&constraint| held(&shapes[constraint].check)).collect()
}

/// The shapes whose passing can make a check fail.
fn negated(check: &Check) -> Vec<ShapeId> {
    match check {
        Check::Qualified { shapes, bound: Bound::Min(_), .. } => shapes[1..].to_vec(),
        Check::Not(_) | Check::Xone(_) | Check::Qualified { .. } | Check::Expression { .. } => held(check),
        _ => Vec::new(),
    }
}

/// Drops the constraints that close a cycle through negation or nest too deeply, and fills in each shape's `cycle` and `users`.
pub fn analyse(shapes: &mut Shapes) -> Vec<(ShapeId, Fault)> {
    let mut faults = Vec::new();
    let (group, _) = groups(shapes);
    for id in shapes.constraint_ids() {
        let (shape, check) = (shapes[id].shape, &shapes[id].check);
        if negated(check).iter().any(|inner| group[inner.index()] == group[shape.index()]) {
            let what = "recursion through negation (sh:not, sh:xone, a qualified maximum, a disjoint sibling or an expression)";
            faults.push((shape, Fault::Unsupported(what.into())));
            shapes.shapes[shape.index()].constraints.retain(|&kept| kept != id);
        }
    }
    let (group, finished) = groups(shapes);
    let mut depth = vec![0; shapes.shapes.len()];
    for shape in finished {
        let own = group[shape.index()];
        let is_too_deep = |inner: &ShapeId| {
            group[inner.index()] != own && depth[group[inner.index()] as usize] >= limits::SHAPE_DEPTH
        };
        let mut kept = shapes[shape].constraints.clone();
        kept.retain(|&constraint| !held(&shapes[constraint].check).iter().any(is_too_deep));
        if kept.len() < shapes[shape].constraints.len() {
            let why = format!("it nests shapes deeper than the limit of {}", limits::SHAPE_DEPTH);
            faults.push((shape, Fault::IllFormed(why)));
            shapes.shapes[shape.index()].constraints = kept;
        }
        for inner in successors(shapes, shape) {
            if group[inner.index()] == own {
                shapes.shapes[shape.index()].cycle = Some(own);
            } else {
                depth[own as usize] = depth[own as usize].max(depth[group[inner.index()] as usize] + 1);
            }
        }
        for constraint in shapes[shape].constraints.clone() {
            for inner in shapes[constraint].check.shapes().to_vec() {
                shapes.shapes[inner.index()].users.push(constraint);
            }
        }
    }
    faults
}

/// Tarjan's strongly connected components, without recursion. Returns each shape's group, and the shapes
/// in an order where a group comes after all that it reaches.
fn groups(shapes: &Shapes) -> (Vec<u32>, Vec<ShapeId>) {
    const NONE: u32 = u32::MAX;
    let count = shapes.shapes.len();
    let (mut number, mut low, mut group) = (vec![NONE; count], vec![NONE; count], vec![NONE; count]);
    let (mut open, mut finished, mut next) = (Vec::new(), Vec::new(), 0);
    for root in shapes.shape_ids() {
        let mut walk = Vec::from_iter((number[root.index()] == NONE).then(|| (root, successors(shapes, root))));
        while let Some((shape, rest)) = walk.last_mut() {
            let (shape, at) = (*shape, shape.index());
            if number[at] == NONE {
                (number[at], low[at]) = (next, next);
                next += 1;
                open.push(shape);
            }
            match rest.last().copied() {
                Some(inner) if number[inner.index()] == NONE => walk.push((inner, successors(shapes, inner))),
                Some(inner) => {
                    rest.pop();
                    if group[inner.index()] == NONE {
                        low[at] = low[at].min(low[inner.index()]);
                    }
                }
                None => {
                    walk.pop();
                    while low[at] == number[at] && group[at] == NONE {
                        let member = open.pop().unwrap_or(shape);
                        group[member.index()] = shape.0;
                        finished.push(member);
                    }
                }
            }
        }
    }
    (group, finished)
}
