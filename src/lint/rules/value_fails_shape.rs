//! Values that a shape offers, and then rejects.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::{Id, Triple},
    shapes::{Check, ConstraintId, Severity, ShapeId},
};

pub const RULE: Rule = Rule {
    name: "value-fails-shape",
    family: Family::Impossible,
    level: Level::Error,
    about: "A shape's own `sh:defaultValue` fails it. For a `sh:example` or a member of `sh:in`, it is a warning.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (shapes, graph, mut flaws) = (linter.shapes, &linter.graph, Vec::new());
    for shape in shapes.shape_ids() {
        let node = shapes[shape].node;
        let given = |name| graph.all(node, name).map(move |value| Triple::new(node, graph.sh(name), value));
        let members = graph.all(node, "in").flat_map(|list| linter.cells(list));
        // A default is a node expression, in which sh:this stands for the focus.
        let defaults = given("defaultValue").filter(|triple| triple.o != graph.sh("this"));
        let offered = (defaults.map(|triple| ("sh:defaultValue", triple)))
            .chain(given("example").map(|triple| ("sh:example", triple)))
            .chain(members.map(|triple| ("member of sh:in", triple)));
        for (what, triple) in offered {
            let Some(failed) = failed(linter, shape, triple.o) else { continue };
            let (value, constraint) = (linter.name(triple.o), linter.world.name(failed).statement());
            let flaw = Flaw::new(triple, format!("the {what} {value} fails its own shape's {constraint}"));
            let is_advisory = shapes.severity(failed, linter.terms) < Severity::Violation;
            flaws.push(flaw.mild(is_advisory || what != "sh:defaultValue"));
        }
    }
    flaws
}

/// A constraint that the value fails whatever the data says of it.
fn failed(linter: &Linter, shape: ShapeId, value: Id) -> Option<ConstraintId> {
    let mut constraints = linter.shapes[shape].constraints.iter().copied().filter(|_| !linter.terms.is_blank(value));
    constraints.find(|&own| is_fixed(linter, own, value, 0) && !linter.validator.passes(value, own, value))
}

/// Shapes inside shapes are followed this far.
const DEPTH: usize = 3;

/// Whether the value alone decides the verdict.
fn is_fixed(linter: &Linter, constraint: ConstraintId, value: Id, depth: usize) -> bool {
    let shapes = linter.shapes;
    match &shapes[constraint].check {
        Check::Datatype(_) | Check::AnyDatatype(_) | Check::NodeKind(_) | Check::In(_) | Check::Range(..) => true,
        Check::Length(_) | Check::Pattern(_) | Check::LanguageIn(_) | Check::SingleLine => true,
        Check::Class(_) | Check::AnyClass(_) => linter.terms.is_literal(value),
        Check::HasValue(_) => depth > 0,
        check @ (Check::Node(_) | Check::Not(_) | Check::And(_) | Check::Or(_) | Check::Xone(_)) => {
            let is_plain = |&held: &ShapeId| {
                shapes[held].path.is_none()
                    && shapes[held].constraints.iter().all(|&own| is_fixed(linter, own, value, depth + 1))
            };
            depth < DEPTH && check.shapes().iter().all(is_plain)
        }
        _ => false,
    }
}
