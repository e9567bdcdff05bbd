//! An implicit class target needs `a sh:NodeShape`. pySHACL does without.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::Site,
};

pub const RULE: Rule = Rule {
    name: "class-not-a-shape",
    family: Family::Portability,
    level: Level::Warning,
    about: "A class has constraints and is not declared a shape. Some validators check its instances, and SHACL does not.",
    check,
};

const CONSTRAINING: [&str; 9] = ["property", "node", "not", "and", "or", "xone", "closed", "sparql", "nodeKind"];

fn check(linter: &Linter) -> Vec<Flaw> {
    let graph = &linter.graph;
    let declared = graph.instances(["NodeShape", "PropertyShape", "ShapeClass"].map(|name| graph.sh(name)));
    let mut flaws = Vec::new();
    for &class in linter.ontology.classes.difference(&declared) {
        if CONSTRAINING.iter().any(|name| graph.has(class, name))
            && !graph.all(class, "targetClass").any(|own| own == class)
        {
            let message = "this class has constraints and is no sh:NodeShape, so SHACL does not check its instances, though pySHACL does";
            flaws.push(Flaw::new(Site::node(class), message).help("add `a sh:NodeShape`"));
        }
    }
    flaws
}
