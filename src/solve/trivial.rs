//! Recognising constraints that hold of any graph.

use crate::{
    rdf::{Id, Kind},
    shapes::{Bound, Check, ConstraintId, Pair, Path, ShapeId, Shapes, Target},
};

/// By constraint.
pub fn all(shapes: &Shapes, rdf_type: Id) -> Vec<bool> {
    let mut trivial: Vec<bool> = shapes.constraint_ids().map(|id| is_plainly_trivial(shapes, id, rdf_type)).collect();
    loop {
        let always = |shape: &ShapeId| shapes[*shape].constraints.iter().all(|constraint| trivial[constraint.index()]);
        let follows = |&id: &ConstraintId| match &shapes[id].check {
            check if check.is_conjunction() => check.shapes().iter().all(always),
            Check::Or(members) => members.iter().any(always),
            _ => false,
        };
        let more: Vec<_> = shapes.constraint_ids().filter(|id| !trivial[id.index()]).filter(follows).collect();
        if more.is_empty() {
            return trivial;
        }
        more.into_iter().for_each(|id| trivial[id.index()] = true);
    }
}

/// The targets that alone decide where a shape applies, if nothing else does.
fn deciding_targets(shapes: &Shapes, shape: ShapeId) -> Option<Vec<Target>> {
    let mut targets = shapes[shape].targets.clone();
    for &user in &shapes[shape].users {
        let holder = shapes.source(user);
        let is_beside =
            matches!(shapes[user].check, Check::Property(_)) && holder.path.is_none() && holder.users.is_empty();
        targets.extend(is_beside.then_some(&holder.targets)?);
    }
    (!targets.is_empty()).then_some(targets)
}

fn is_plainly_trivial(shapes: &Shapes, id: ConstraintId, rdf_type: Id) -> bool {
    let (shape, check) = (shapes[id].shape, &shapes[id].check);
    let path = shapes.path_of(shape);
    let all_targets = |test: &dyn Fn(Target) -> bool| {
        deciding_targets(shapes, shape).is_some_and(|targets| targets.into_iter().all(test))
    };
    let is_step = |predicate: Id, inverse: bool| match path {
        Some(Path::Inverse(inner)) => inverse && inner.predicate() == Some(predicate),
        path => !inverse && path.and_then(Path::predicate) == Some(predicate),
    };
    let values_are_subjects = || match path {
        Some(Path::Inverse(inner)) => inner.predicate().is_some(),
        Some(_) => false,
        None => all_targets(&|target| matches!(target, Target::Class(_) | Target::SubjectsOf(_))),
    };
    // No edit changes what a named node is called.
    let judges_fixed_terms = || path.is_none() && all_targets(&|target| matches!(target, Target::Node(_)));
    match check {
        Check::Count(Bound::Min(0)) | Check::Qualified { bound: Bound::Min(0), .. } => true,
        Check::Count(Bound::Min(1)) => {
            matches!(path, Some(Path::ZeroOrMore(_) | Path::ZeroOrOne(_)))
                || all_targets(&|target| match target {
                    Target::Class(_) => is_step(rdf_type, false),
                    Target::SubjectsOf(predicate) => is_step(predicate, false),
                    Target::ObjectsOf(predicate) => is_step(predicate, true),
                    _ => false,
                })
        }
        Check::Class(class) => path.is_none() && all_targets(&|target| target == Target::Class(*class)),
        Check::Pair(Pair::Equals | Pair::Subset, other) => is_step(*other, false),
        Check::NodeKind(allowed) if allowed.kinds == [Kind::Blank, Kind::Iri] && values_are_subjects() => true,
        Check::NodeKind(allowed) if allowed.kinds.len() == 3 => true,
        Check::AnyDatatype(_) | Check::SingleLine => judges_fixed_terms(),
        Check::NodeKind(_) | Check::Datatype(_) | Check::Range(..) | Check::Length(_) => judges_fixed_terms(),
        Check::Pattern(_) | Check::LanguageIn(_) | Check::In(_) | Check::HasValue(_) => judges_fixed_terms(),
        _ => false,
    }
}
