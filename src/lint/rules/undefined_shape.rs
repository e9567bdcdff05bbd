//! SHACL lets every node conform to a shape that has no triples.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::{Id, vocab::split},
    support::{Map, text::nearest},
};

pub const RULE: Rule = Rule {
    name: "undefined-shape",
    family: Family::Misspelt,
    level: Level::Error,
    about: "A shape is used and not defined. It is a warning if another file may well define it.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (graph, terms) = (&linter.graph, linter.terms);
    let holding =
        ["node", "property", "not", "qualifiedValueShape", "someValue", "memberShape", "condition", "targetWhere"];
    let single = holding.into_iter().flat_map(|name| linter.triples(name));
    let listed =
        ["and", "or", "xone"].into_iter().flat_map(|name| linter.triples(name)).flat_map(|list| linter.cells(list.o));
    let (mut flaws, mut likely) = (Vec::new(), Map::default());
    for triple in single.chain(listed).filter(|triple| graph.is_undefined_shape(triple.o)) {
        let (shape, name) = (triple.o, linter.name(triple.o));
        let flaw = Flaw::new(triple, format!("the shape {name} is not defined, so every node conforms to it"));
        let near = *likely.entry(shape).or_insert_with(|| meant(linter, shape));
        // A shape often extends its namesake in another namespace, and seldom means itself.
        let other = near.filter(|&near| Some(near) != graph.nearest_named(triple.s));
        let is_slip = other.is_some() || near.is_some_and(|near| namespace(linter, near) == namespace(linter, shape));
        flaws.push(match () {
            () if graph.undefined_dash(shape).is_some() => continue,
            () if shape == terms.vocab().nil => flaw.help("to ask for the empty list, write sh:hasValue ()"),
            () if linter.ontology.is_datatype(shape) => {
                flaw.help(format!("it is a datatype; write [ sh:datatype {name} ]"))
            }
            () if linter.ontology.classes.contains(&shape) => {
                flaw.help(format!("it is a class; write [ sh:class {name} ]"))
            }
            () if !is_slip && linter.world.has_unmet_imports() => {
                flaw.help("if an import defines it, pass --imports").mild(true)
            }
            () => {
                flaw.help("define it, or pass the file that does").mild(!is_slip).meant(other.map(|it| linter.name(it)))
            }
        });
    }
    flaws
}

fn namespace<'a>(linter: &Linter<'a>, shape: Id) -> Option<&'a str> {
    linter.terms.iri(shape).map(|iri| split(iri).0)
}

/// A shape whose name is a slip away, or the same in another namespace. An import that was not read explains another
/// namespace better than a slip does.
fn meant(linter: &Linter, undefined: Id) -> Option<Id> {
    let is_candidate = |&node: &Id| {
        linter.graph.has_shacl(node)
            && (!linter.world.has_unmet_imports() || namespace(linter, node) == namespace(linter, undefined))
    };
    let local = |shape: Id| linter.terms.iri(shape).map(|iri| split(iri).1);
    let defined = linter.shapes.shapes.iter().map(|shape| shape.node).filter(is_candidate);
    let named: Vec<(Id, &str)> = defined.filter_map(|node| Some((node, local(node)?))).collect();
    let own = local(undefined)?;
    let near = nearest(own, named.iter().map(|shape| shape.1));
    let same = named.iter().find(|shape| shape.1 == own).or_else(|| named.iter().find(|shape| Some(shape.1) == near));
    same.map(|shape| shape.0)
}
