//! Several values of `sh:class` mean all of them, and people write them to mean any.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::Id,
    shapes::{Check, Target},
};

pub const RULE: Rule = Rule {
    name: "disjoint-classes",
    family: Family::Ontology,
    level: Level::Error,
    about: "A shape asks that one node is an instance of two disjoint classes.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (shapes, mut flaws) = (linter.shapes, Vec::new());
    for (constraint, check) in linter.checks() {
        let (&Check::Class(class), shape) = (check, shapes.source(constraint)) else { continue };
        let earlier = shape.constraints.iter().take_while(|&&own| own != constraint);
        let mut others: Vec<Id> = earlier
            .filter_map(|&own| if let Check::Class(other) = shapes[own].check { Some(other) } else { None })
            .collect();
        if let ([Target::Class(targeted)], None) = (&shape.targets[..], shape.path) {
            others.push(*targeted);
        }
        for other in others {
            // A shape that is forbidden may be just that pair.
            if linter.ontology.disjoint(other, class).is_some() && !linter.is_under_negation(shapes[constraint].shape) {
                let (other, class) = (linter.name(other), linter.name(class));
                let message = format!("a node must be an instance of both {other} and {class}, which are disjoint");
                let help = format!("for either, write sh:or ( [ sh:class {other} ] [ sh:class {class} ] )");
                flaws.push(Flaw::new(linter.site(constraint), message).help(help));
            }
        }
    }
    flaws
}
