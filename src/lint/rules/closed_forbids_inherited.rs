//! `sh:closed` allows only the paths of its own property shapes, and knows nothing of other shapes for the same nodes.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::Id,
    shapes::{Bound, Check, ShapeId, Shapes, Target},
    support::{Map, Set},
};
use std::collections::BTreeSet;

pub const RULE: Rule = Rule {
    name: "closed-forbids-inherited",
    family: Family::Impossible,
    level: Level::Warning,
    about: "A closed shape forbids a property that the shape of a subclass or superclass has.",
    check,
};

/// Properties that are named in one finding.
const SHOWN: usize = 6;

fn check(linter: &Linter) -> Vec<Flaw> {
    let (shapes, mut flaws) = (linter.shapes, Vec::new());
    let mut targeting = Map::<Id, Vec<ShapeId>>::default();
    for shape in shapes.shape_ids().filter(|&shape| shapes[shape].path.is_none()) {
        classes(shapes, shape).for_each(|class| targeting.entry(class).or_default().push(shape));
    }
    for (constraint, check) in linter.checks() {
        let (Check::Closed(allowed), closed) = (check, shapes[constraint].shape) else { continue };
        let relatives =
            |class| linter.ontology.superclasses(class).into_iter().chain(linter.ontology.subclasses(class));
        let others = classes(shapes, closed).flat_map(relatives).filter_map(|class| targeting.get(&class)).flatten();
        let mut forbidden = BTreeSet::new();
        let mut first = None;
        for other in conjoined(shapes, others.copied().chain([closed]).collect()) {
            for predicate in offered(shapes, other).filter(|predicate| allowed.binary_search(predicate).is_err()) {
                first.get_or_insert(other);
                forbidden.insert(linter.name(predicate));
            }
        }
        let Some(other) = first.filter(|_| shapes[closed].path.is_none()) else { continue };
        let mut names: Vec<String> = forbidden.iter().take(SHOWN).cloned().collect();
        if forbidden.len() > SHOWN {
            names.push(format!("and {} more", forbidden.len() - SHOWN));
        }
        let [closed, other] = [closed, other].map(|shape| linter.world.shape_name(shape));
        let message =
            format!("{closed} is closed, and forbids what {other} declares for the same nodes: {}", names.join(", "));
        flaws.push(Flaw::new(linter.site(constraint), message).help("add each to its sh:ignoredProperties"));
    }
    flaws
}

fn classes(shapes: &Shapes, shape: ShapeId) -> impl Iterator<Item = Id> {
    shapes[shape]
        .targets
        .iter()
        .filter_map(|target| if let Target::Class(class) = target { Some(*class) } else { None })
}

/// These shapes, and the node shapes that they apply to the same node.
fn conjoined(shapes: &Shapes, mut pending: Vec<ShapeId>) -> Vec<ShapeId> {
    let (mut found, mut seen) = (Vec::new(), Set::default());
    while let Some(shape) = pending.pop() {
        if shapes[shape].path.is_none() && seen.insert(shape) {
            found.push(shape);
            let checks = shapes[shape].constraints.iter().map(|&own| &shapes[own].check);
            pending
                .extend(checks.filter(|check| matches!(check, Check::Node(_) | Check::And(_))).flat_map(Check::shapes));
        }
    }
    found
}

/// The predicates of a shape's property shapes, less those that it forbids.
fn offered(shapes: &Shapes, shape: ShapeId) -> impl Iterator<Item = Id> {
    let is_ban = |property: ShapeId| {
        shapes[property].constraints.iter().any(|&own| matches!(shapes[own].check, Check::Count(Bound::Max(0))))
    };
    shapes
        .properties(shape)
        .filter(move |&property| !is_ban(property))
        .filter_map(|own| shapes.path_of(own)?.predicate())
}
