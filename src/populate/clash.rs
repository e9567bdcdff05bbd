//! Finding constraints that nothing can satisfy together. What is found is certain; not all is found.

use super::{guide::Guide, value::is_about_term};
use crate::{
    rdf::{Id, Kind, value},
    shapes::{Bound, Check, Comparison, ConstraintId, ShapeId},
};
use std::cell::Cell;

/// Nodes looked at for one question.
const STEPS: usize = 500;

type Clash = Option<Vec<ConstraintId>>;

fn kinds(check: &Check) -> &[Kind] {
    match check {
        Check::NodeKind(allowed) => allowed.kinds,
        Check::Datatype(_) | Check::AnyDatatype(_) | Check::Range(..) | Check::LanguageIn(_) => &[Kind::Literal],
        Check::Class(_) | Check::AnyClass(_) => &[Kind::Iri, Kind::Blank],
        Check::Pattern(_) | Check::Length(_) => &[Kind::Iri, Kind::Literal],
        _ => &[Kind::Iri, Kind::Blank, Kind::Literal],
    }
}

fn excludes(guide: &Guide, first: &Check, second: &Check) -> bool {
    match (first, second) {
        (Check::Datatype(a), Check::Datatype(b)) => a != b,
        (Check::Datatype(datatype), Check::LanguageIn(_)) => {
            guide.terms.iri(*datatype) != Some(crate::rdf::vocab::LANG_STRING)
        }
        (Check::Length(Bound::Min(least)), Check::Length(Bound::Max(most))) => least > most,
        (
            Check::Range(lower @ (Comparison::Greater | Comparison::GreaterOrEqual), low),
            Check::Range(upper @ (Comparison::Less | Comparison::LessOrEqual), high),
        ) => value::compare(guide.terms, *low, *high)
            .is_some_and(|order| order.is_gt() || order.is_eq() && !(lower.holds(order) && upper.holds(order))),
        _ => !kinds(first).iter().any(|kind| kinds(second).contains(kind)),
    }
}

/// Among constraints that all judge one term.
pub fn of_term(guide: &Guide, checks: &[ConstraintId]) -> Clash {
    let shapes = guide.shapes;
    let mut pairs = checks.iter().flat_map(|&first| checks.iter().map(move |&second| (first, second)));
    if let Some((first, second)) = pairs.find(|pair| excludes(guide, &shapes[pair.0].check, &shapes[pair.1].check)) {
        return Some(vec![first, second]);
    }
    checks.iter().find_map(|&own| match &shapes[own].check {
        Check::In(members) => of_members(guide, own, members, checks),
        Check::HasValue(value) if shapes.source(own).path.is_none() => of_members(guide, own, &[*value], checks),
        _ => None,
    })
}

/// If each of the terms that `list` names fails one of `checks`.
fn of_members(guide: &Guide, list: ConstraintId, members: &[Id], checks: &[ConstraintId]) -> Clash {
    let refuses = |own: ConstraintId, member: Id| match &guide.shapes[own].check {
        Check::HasValue(value) => *value != member && guide.shapes.source(own).path.is_none(),
        check => is_about_term(check) && !guide.validator.passes(Id::NONE, own, member),
    };
    let refusals = members.iter().map(|&member| checks.iter().copied().find(|&own| refuses(own, member)));
    [Some(list)].into_iter().chain(refusals).collect()
}

/// What one term cannot avoid.
#[derive(Clone, Default)]
struct Burden {
    shapes: Vec<ShapeId>,
    checks: Vec<ConstraintId>,
}

impl Burden {
    fn conform(&mut self, guide: &Guide, shape: ShapeId) {
        if !self.shapes.contains(&shape) {
            self.shapes.push(shape);
            if guide.shapes[shape].path.is_none() {
                self.be_value(guide, shape);
            }
        }
    }

    fn be_value(&mut self, guide: &Guide, shape: ShapeId) {
        for &constraint in &guide.shapes[shape].constraints {
            self.checks.push(constraint);
            match &guide.shapes[constraint].check {
                Check::Class(class) => guide.implied(*class).iter().for_each(|&other| self.conform(guide, other)),
                check @ (Check::Node(_) | Check::Property(_) | Check::And(_)) => {
                    check.shapes().iter().for_each(|&inner| self.conform(guide, inner));
                }
                _ => {}
            }
        }
    }

    fn clash(&self, guide: &Guide, steps: &Cell<usize>) -> Clash {
        steps.set(steps.get().checked_sub(1)?);
        let of_holder = |(at, &own): (usize, &ConstraintId)| match &guide.shapes[own].check {
            Check::Not(shape) if self.shapes.contains(shape) => Some(vec![own]),
            Check::Or(branches) | Check::Xone(branches) => {
                let of_branch = |&branch: &ShapeId| {
                    let mut taken = self.clone();
                    taken.checks.remove(at);
                    taken.conform(guide, branch);
                    taken.clash(guide, steps)
                };
                let all: Option<Vec<_>> = branches.iter().map(of_branch).collect();
                all.map(|all| [vec![own], all.concat()].concat())
            }
            _ => None,
        };
        of_term(guide, &self.checks)
            .or_else(|| self.shapes.iter().find_map(|&shape| self.of_counts(guide, shape)))
            .or_else(|| self.shapes.iter().find_map(|&shape| self.of_required(guide, shape, steps)))
            .or_else(|| self.checks.iter().enumerate().find_map(of_holder))
    }

    /// What a value of a property shape of this term cannot avoid.
    fn of_values(&self, guide: &Guide, property: ShapeId) -> Self {
        let mut values = Self::default();
        let path = guide.shapes.path_of(property);
        let alike = self.shapes.iter().filter(|&&other| path.is_some() && guide.shapes.path_of(other) == path);
        alike.for_each(|&other| values.be_value(guide, other));
        values
    }

    /// The constraints of a property shape that ask for values, each with how many.
    fn minima<'g>(guide: &'g Guide, property: ShapeId) -> impl Iterator<Item = (ConstraintId, u64)> + use<'g> {
        let shapes = guide.shapes;
        let own = shapes[property].constraints.iter().filter(move |_| shapes[property].path.is_some());
        own.filter_map(|&own| match shapes[own].check {
            Check::Count(Bound::Min(least @ 1..)) | Check::Qualified { bound: Bound::Min(least @ 1..), .. } => {
                Some((own, least))
            }
            Check::HasValue(_) => Some((own, 1)),
            _ => None,
        })
    }

    fn of_counts(&self, guide: &Guide, property: ShapeId) -> Clash {
        let (shapes, path) = (guide.shapes, guide.shapes.path_of(property));
        Self::minima(guide, property).find_map(|(minimum, least)| {
            let alike = self.shapes.iter().filter(|&&other| shapes.path_of(other) == path);
            let is_fewer = |&&own: &&ConstraintId| match (&shapes[own].check, &shapes[minimum].check) {
                (Check::Count(Bound::Max(most)), _) => *most < least,
                (Check::In(members), _) => (members.len() as u64) < least,
                (
                    Check::Qualified { shapes: own, bound: Bound::Max(most), .. },
                    Check::Qualified { shapes: other, .. },
                ) => own == other && *most < least,
                _ => false,
            };
            let predicate = path.and_then(|path| path.predicate());
            let forbids = |&&own: &&ConstraintId| match &shapes[own].check {
                Check::Closed(allowed) => predicate.is_some_and(|predicate| !allowed.contains(&predicate)),
                Check::Datatype(_) => predicate.is_some(),
                _ => false,
            };
            let maximum = alike.flat_map(|&other| &shapes[other].constraints).find(is_fewer);
            maximum.or_else(|| self.checks.iter().find(forbids)).map(|&other| vec![minimum, other])
        })
    }

    fn of_required(&self, guide: &Guide, property: ShapeId, steps: &Cell<usize>) -> Clash {
        Self::minima(guide, property).find_map(|(minimum, _)| {
            let mut values = self.of_values(guide, property);
            match &guide.shapes[minimum].check {
                Check::HasValue(value) => return of_members(guide, minimum, &[*value], &values.checks),
                Check::Qualified { shapes, .. } => values.conform(guide, shapes[0]),
                _ => {}
            }
            // Half of what is left, so that a cycle leaves steps for the other properties.
            let (spared, own) = (steps.get() / 2, Cell::new(steps.get() - steps.get() / 2));
            let clash = values.clash(guide, &own);
            steps.set(spared + own.get());
            clash.map(|clash| [vec![minimum], clash].concat())
        })
    }
}

/// For the value at the end of a chain of shapes, each of which holds the next. The first is that of a focus node,
/// which is an instance of `class` if there is one. Unless `has_value`, the question is about that node alone.
pub fn along(guide: &Guide, class: Option<Id>, chain: &[ShapeId], has_value: bool) -> Clash {
    let mut burden = Burden::default();
    class.into_iter().for_each(|class| guide.implied(class).iter().for_each(|&shape| burden.conform(guide, shape)));
    let mut clash = None;
    for &shape in chain {
        burden.conform(guide, shape);
        if has_value && guide.shapes[shape].path.is_some() {
            clash = clash.or_else(|| burden.of_counts(guide, shape));
            burden = burden.of_values(guide, shape);
        }
    }
    let mut clash = clash.or_else(|| burden.clash(guide, &Cell::new(STEPS)))?;
    let mut seen = crate::support::Set::default();
    clash.retain(|&constraint| seen.insert(constraint));
    Some(clash)
}
