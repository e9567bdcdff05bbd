//! Shapes that ask for values which the ontology says that a property does not have.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::{Id, vocab::XSD, xsd},
    shapes::Check,
};

pub const RULE: Rule = Rule {
    name: "against-range",
    family: Family::Ontology,
    level: Level::Warning,
    about: "A `sh:datatype` or `sh:class` does not fit the `rdfs:range` or the kind of its property.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (ontology, mut flaws) = (&linter.ontology, Vec::new());
    let [range, of_nodes, of_literals] =
        [ontology.rdfs("range"), ontology.owl("ObjectProperty"), ontology.owl("DatatypeProperty")];
    for (constraint, check) in linter.checks() {
        let shape = linter.shapes[constraint].shape;
        let Some(property) = linter.shapes.path_of(shape).and_then(|path| path.predicate()) else { continue };
        let (fits, other_kind): (&dyn Fn(Id) -> bool, Id) = match check {
            Check::Datatype(datatype) => (&|range| datatype_fits(linter, *datatype, range), of_nodes),
            // A datatype there has a rule of its own.
            Check::Class(class) if !ontology.is_datatype(*class) => {
                (&|range| class_fits(linter, *class, range), of_literals)
            }
            _ => continue,
        };
        let ranges: Vec<Id> = ontology.objects(property, range).collect();
        // People write several ranges to mean any of them.
        let conflict = match ranges.first() {
            Some(&first) if !ranges.iter().any(|&range| fits(range)) => format!("has the range {}", linter.name(first)),
            None if ontology.is_a(property, other_kind) => format!("is an {}", linter.name(other_kind)),
            _ => continue,
        };
        if !linter.is_under_negation(shape) {
            let (property, statement) = (linter.name(property), linter.world.name(constraint).statement());
            flaws.push(Flaw::new(
                linter.site(constraint),
                format!("{property} {conflict}, and the shape asks for {statement}"),
            ));
        }
    }
    flaws
}

fn datatype_fits(linter: &Linter, datatype: Id, range: Id) -> bool {
    let ontology = &linter.ontology;
    if ontology.is_standard_datatype(datatype) && ontology.is_standard_datatype(range) {
        let [own, wanted] = [datatype, range].map(|term| primitive(linter.terms.iri(term).unwrap_or_default()));
        return own == wanted || wanted.starts_with("any");
    }
    datatype == range || !ontology.is_class(range) || is_universal(linter, range)
}

/// The type that a datatype narrows. Text with a language counts as a string, as most ontologies mean it to.
fn primitive(datatype: &str) -> &str {
    match datatype.strip_prefix(XSD) {
        Some(name) if xsd::integer_range(name).is_some() => "decimal",
        Some("normalizedString" | "token" | "language" | "Name" | "NCName" | "NMTOKEN") | None => "string",
        Some("dateTimeStamp") => "dateTime",
        Some("dayTimeDuration" | "yearMonthDuration") => "duration",
        Some(name) => name,
    }
}

fn class_fits(linter: &Linter, class: Id, range: Id) -> bool {
    let ontology = &linter.ontology;
    if ontology.is_standard_datatype(range) || range == ontology.rdfs("Literal") {
        return false;
    }
    if class == range || !ontology.is_class(class) || !ontology.is_class(range) || linter.terms.is_blank(range) {
        return true;
    }
    let above = ontology.superclasses(class);
    // OWL's axioms, and superclasses that are not at hand, may relate the two.
    let is_unclear = |&own: &Id| {
        ontology.objects(own, ontology.owl("equivalentClass")).next().is_some()
            || !ontology.is_described(own) && !is_universal(linter, own)
    };
    above.contains(&range)
        || is_universal(linter, range)
        || is_universal(linter, class)
        || ontology.disjoint(class, range).is_none()
            && (above.iter().chain([&range]).any(is_unclear)
                || !ontology.subclasses(class).is_disjoint(&ontology.subclasses(range)))
}

fn is_universal(linter: &Linter, class: Id) -> bool {
    class == linter.ontology.rdfs("Resource") || class == linter.ontology.owl("Thing")
}
