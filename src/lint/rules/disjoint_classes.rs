//! Several values of `sh:class` mean all of them, and people write them to mean any.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::Id,
    shapes::{Check, ConstraintId, Severity, ShapeId, Shapes, Target},
    support::{Set, closure},
};
use std::collections::BTreeMap;

pub const RULE: Rule = Rule {
    name: "disjoint-classes",
    family: Family::Ontology,
    level: Level::Error,
    about: "A shape asks that one node is an instance of two disjoint classes.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (shapes, mut flaws, mut seen) = (linter.shapes, Vec::new(), Set::default());
    let is_advisory = |own| shapes.severity(own, linter.terms) < Severity::Violation;
    for shape in shapes.shape_ids() {
        let targeted = match (&shapes[shape].targets[..], shapes[shape].path) {
            ([Target::Class(class)], None) => Some(*class),
            _ => None,
        };
        // Each group is asked of one node: by the shape itself, or by its property shapes on one path.
        let mut on_paths = BTreeMap::<Id, Vec<ShapeId>>::new();
        for held in shapes.properties(shape) {
            if let Some(path) = linter.graph.all(shapes[held].node, "path").next() {
                on_paths.entry(path).or_default().push(held);
            }
        }
        let shared = on_paths.into_values().filter(|group| group.len() > 1).map(|group| (None, group));
        for (targeted, group) in [(targeted, vec![shape])].into_iter().chain(shared) {
            let asked = classes(shapes, group);
            for (position, &(constraint, class)) in asked.iter().enumerate() {
                let earlier = asked[..position].iter().map(|&(own, other)| (other, is_advisory(own)));
                for (other, is_mild) in earlier.chain(targeted.map(|other| (other, false))) {
                    // A shape that is forbidden may be just that pair.
                    if linter.ontology.disjoint(other, class).is_none()
                        || linter.is_under_negation(shape)
                        || !seen.insert((constraint, other))
                    {
                        continue;
                    }
                    let (other, class) = (linter.name(other), linter.name(class));
                    let message = format!("a node must be an instance of both {other} and {class}, which are disjoint");
                    let help = format!("for either, write sh:or ( [ sh:class {other} ] [ sh:class {class} ] )");
                    let flaw = Flaw::new(linter.site(constraint), message).help(help);
                    flaws.push(flaw.mild(is_mild || is_advisory(constraint)));
                }
            }
        }
    }
    flaws
}

/// The classes that some shapes ask of each value, by themselves or through `sh:and`.
fn classes(shapes: &Shapes, start: Vec<ShapeId>) -> Vec<(ConstraintId, Id)> {
    let members = |shape| {
        let checks = shapes.constraints_of([shape]).map(|own| &shapes[own].check);
        let members = checks.filter(|check| matches!(check, Check::And(_))).flat_map(Check::shapes);
        members.copied().filter(|&member| shapes[member].path.is_none())
    };
    let class = |own: ConstraintId| if let Check::Class(class) = shapes[own].check { Some((own, class)) } else { None };
    let mut found: Vec<_> = shapes.constraints_of(closure(start, members)).filter_map(class).collect();
    found.sort_unstable();
    found
}
