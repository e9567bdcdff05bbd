//! Shapes that lead the data to what the ontology has retired. To forbid it, or to warn of it, is no flaw.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::Id,
    shapes::{Bound, Check, Site},
};

pub const RULE: Rule = Rule {
    name: "deprecated-term",
    family: Family::Ontology,
    level: Level::Warning,
    about: "A shape describes a deprecated property, or asks for a deprecated class.",
    check,
};

const REPLACED_BY: &str = "http://purl.org/dc/terms/isReplacedBy";

fn check(linter: &Linter) -> Vec<Flaw> {
    let (shapes, ontology, mut flaws) = (linter.shapes, &linter.ontology, Vec::new());
    let [deprecated, class, property] =
        ["deprecated", "DeprecatedClass", "DeprecatedProperty"].map(|name| ontology.owl(name));
    let is_deprecated = |term: Id| {
        ontology.objects(term, deprecated).any(|value| linter.terms.string(value).is_some_and(|text| text == "true"))
            || ontology.is_a(term, class)
            || ontology.is_a(term, property)
    };
    for shape in shapes.shape_ids() {
        let own = &shapes[shape];
        let checks = || own.constraints.iter().map(|&constraint| (constraint, &shapes[constraint].check));
        let is_ban = checks().any(|(_, check)| matches!(check, Check::Count(Bound::Max(0))));
        let path = shapes.path_of(shape).and_then(|path| path.predicate()).filter(|_| !is_ban);
        let path = path.map(|path| (path, Site::property(own.node, linter.graph.sh("path"))));
        let classes =
            checks().flat_map(|(id, check)| check.classes().iter().map(move |&class| (class, linter.site(id))));
        for (term, site) in path.into_iter().chain(classes).filter(|&(term, _)| is_deprecated(term)) {
            let is_retired = is_deprecated(shapes[linter.world.owner(shape)].node) || is_deprecated(own.node);
            // One alternative among others keeps old data valid.
            let is_choice = own.users.iter().any(|&user| matches!(shapes[user].check, Check::Or(_) | Check::Xone(_)));
            if is_retired
                || is_choice
                || linter.is_under_negation(shape)
                || own.severity != linter.graph.sh("Violation")
            {
                continue;
            }
            let successor = ontology.objects(term, linter.terms.intern_iri(REPLACED_BY)).next();
            let flaw = Flaw::new(site, format!("{} is deprecated", linter.name(term)));
            flaws.push(flaw.meant(successor.map(|successor| linter.name(successor))));
        }
    }
    flaws
}
