//! The small edits of each constraint. An example is a graph that tells the shapes from one of these.

use super::{
    logic::{Edit, Form, Formula, Translation},
    terms::{End, Pattern, Test, step},
};
use crate::{
    rdf::Id,
    shapes::{Bound, Check, Comparison, ConstraintId, Pair, Path, ShapeId},
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Looser,
    Stricter,
    /// It may do either, or both.
    Unsure,
}

/// What an edit does, for grouping its examples.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Change {
    /// A count, a length or a limit of a range is one step further out or further in.
    Moved,
    /// One member of a list is gone: a term, a class, a language, a kind of node or a branch.
    MemberDropped,
    /// A repeat, a class, an alternative or an anchor of a pattern is changed.
    Pattern,
    /// `sh:xone` has become `sh:or`.
    Inclusive,
    /// One more value is required.
    MinimumAdded,
    /// No value is allowed, or no more than are required.
    MaximumAdded,
    /// One alternative of the path is gone.
    PathNarrowed,
}

pub struct SmallEdit {
    pub edit: Edit,
    pub direction: Direction,
    pub change: Change,
}

/// The bound one step outwards and one step inwards.
fn moved(bound: Bound) -> [Option<Bound>; 2] {
    match bound {
        Bound::Min(least) => [least.checked_sub(1), least.checked_add(1)].map(|number| number.map(Bound::Min)),
        Bound::Max(most) => [most.checked_add(1), most.checked_sub(1)].map(|number| number.map(Bound::Max)),
    }
}

/// The range one step outwards and one step inwards.
fn moved_range(translation: &Translation, comparison: Comparison, limit: Id) -> [Option<Check>; 2] {
    let beyond = |end, own| step(translation.logic.terms, limit, end).map(|next| Check::Range(own, next));
    let at = |own| Some(Check::Range(own, limit));
    match comparison {
        Comparison::GreaterOrEqual => [beyond(End::Least, comparison), at(Comparison::Greater)],
        Comparison::LessOrEqual => [beyond(End::Greatest, comparison), at(Comparison::Less)],
        Comparison::Greater => [at(Comparison::GreaterOrEqual), beyond(End::Greatest, comparison)],
        Comparison::Less => [at(Comparison::LessOrEqual), beyond(End::Least, comparison)],
    }
}

/// The list without each of its members in turn, unless it has just one.
fn shortened<T: Clone>(members: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..members.len()).filter(|_| members.len() > 1).map(|gone| [&members[..gone], &members[gone + 1..]].concat())
}

/// All but its deletion. The loosenings that change the least come first.
pub fn of_constraint(translation: &Translation, constraint: ConstraintId) -> Vec<SmallEdit> {
    let (formulas, own) = (&translation.logic.formulas, &translation.shapes[constraint]);
    let replaced =
        |formula, direction, change| SmallEdit { edit: Edit::Replace(constraint, formula), direction, change };
    let by_check = |check: Check, direction, change| replaced(translation.check(constraint, &check), direction, change);
    let both_ways = |checks: [Option<Check>; 2]| {
        let directed = checks.into_iter().zip([Direction::Looser, Direction::Stricter]);
        directed.filter_map(|(check, direction)| Some(by_check(check?, direction, Change::Moved))).collect()
    };
    let dropped = |check: Check| by_check(check, Direction::Stricter, Change::MemberDropped);
    // The whole list with one exception, so that a long list does not cost its square.
    let banned = |member: Formula| {
        let formula = formulas.and([translation.constraint(constraint), translation.all(own.shape, !member)]);
        replaced(formula, Direction::Stricter, Change::MemberDropped)
    };
    match &own.check {
        Check::Count(bound) => both_ways(moved(*bound).map(|bound| bound.map(Check::Count))),
        Check::Length(bound) => both_ways(moved(*bound).map(|bound| bound.map(Check::Length))),
        Check::ListLength(bound) => both_ways(moved(*bound).map(|bound| bound.map(Check::ListLength))),
        Check::Qualified { shapes, bound, is_some_value } => both_ways(moved(*bound).map(|bound| {
            bound.map(|bound| Check::Qualified { shapes: shapes.clone(), bound, is_some_value: *is_some_value })
        })),
        Check::Range(comparison, limit) => both_ways(moved_range(translation, *comparison, *limit)),
        Check::Pair(Pair::Ordered(comparison), other) => {
            let ordered = |own| (own != *comparison).then_some(Check::Pair(Pair::Ordered(own), *other));
            both_ways([ordered(Comparison::LessOrEqual), ordered(Comparison::Less)])
        }
        Check::In(members) => members.iter().map(|&member| banned(formulas.is(member))).collect(),
        Check::NodeKind(allowed) if allowed.kinds.len() > 1 => {
            allowed.kinds.iter().map(|&kind| banned(formulas.test(Test::Kind(kind)))).collect()
        }
        Check::AnyClass(classes) => shortened(classes).map(Check::AnyClass).map(dropped).collect(),
        Check::AnyDatatype(datatypes) => shortened(datatypes).map(Check::AnyDatatype).map(dropped).collect(),
        Check::LanguageIn(ranges) => shortened(ranges).map(Check::LanguageIn).map(dropped).collect(),
        Check::Or(branches) => shortened(branches).map(Check::Or).map(dropped).collect(),
        Check::And(members) => {
            let looser = |members| by_check(Check::And(members), Direction::Looser, Change::MemberDropped);
            shortened(members).map(looser).collect()
        }
        Check::Xone(branches) => {
            let inclusive = by_check(Check::Or(branches.clone()), Direction::Looser, Change::Inclusive);
            shortened(branches).map(Check::Xone).map(dropped).chain([inclusive]).collect()
        }
        Check::UniqueMembers => {
            both_ways([Some(Check::ListLength(Bound::Min(0))), Some(Check::ListLength(Bound::Max(1)))])
        }
        Check::Members(_) => {
            both_ways([Some(Check::ListLength(Bound::Min(0))), Some(Check::ListLength(Bound::Max(0)))])
        }
        Check::Pattern(regex) => {
            let edit = |edited: &Pattern| {
                let formula = translation.all(own.shape, formulas.of(Form::Test(Test::Pattern(edited.clone()))));
                replaced(formula, Direction::Unsure, Change::Pattern)
            };
            translation.logic.pattern_edits(regex.into()).iter().map(edit).collect()
        }
        Check::Class(_)
        | Check::Datatype(_)
        | Check::NodeKind(_)
        | Check::SingleLine
        | Check::UniqueLang
        | Check::Pair(..)
        | Check::Not(_)
        | Check::Node(_)
        | Check::Property(_)
        | Check::Closed(_)
        | Check::ClosedByTypes { .. }
        | Check::HasValue(_)
        | Check::Select(_)
        | Check::Ask(_)
        | Check::Expression { .. } => Vec::new(),
    }
}

/// Those of a property shape that are of none of its constraints.
pub fn of_shape(translation: &Translation, shape: ShapeId) -> Vec<SmallEdit> {
    let shapes = translation.shapes;
    let Some(path) = shapes.path_of(shape) else { return Vec::new() };
    let (mut least, mut has_maximum) = (None, false);
    for &constraint in &shapes[shape].constraints {
        match shapes[constraint].check {
            Check::Count(Bound::Min(number)) => least = least.max(Some(number)),
            Check::Count(Bound::Max(_)) => has_maximum = true,
            _ => {}
        }
    }
    let added = |bound, change| SmallEdit {
        edit: Edit::Add(shape, translation.count(bound, shape, Formula::TRUE)),
        direction: Direction::Stricter,
        change,
    };
    let mut edits = Vec::new();
    if least.is_none() {
        edits.push(added(Bound::Min(1), Change::MinimumAdded));
    }
    if !has_maximum {
        edits.push(added(Bound::Max(least.unwrap_or(0).max(1)), Change::MaximumAdded));
    }
    edits.push(added(Bound::Max(0), Change::MaximumAdded));
    if let Path::Alternative(parts) = path {
        let narrowed = |parts| Edit::Path(shape, Path::Alternative(parts));
        let edit = |edit| SmallEdit { edit, direction: Direction::Stricter, change: Change::PathNarrowed };
        edits.extend(shortened(parts).map(narrowed).map(edit));
    }
    edits
}
