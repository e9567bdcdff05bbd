//! A misspelt target passes all data in silence.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule, spelling::Spellings, uses::Role},
    rdf::Id,
    shapes::{Site, Target},
    support::Set,
};

pub const RULE: Rule = Rule {
    name: "target-near-miss",
    family: Family::Data,
    level: Level::Warning,
    about: "A target selects nothing in the data, while a near spelling would.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (data, rdf_type) = (&linter.world.model.store.own, linter.terms.vocab().rdf_type);
    let types: Set<Id> = data.pairs(rdf_type).iter().map(|&(_, class)| class).collect();
    let populated: Set<Id> = types.iter().flat_map(|&class| linter.ontology.superclasses(class)).collect();
    let classes = Spellings::strange(linter, types.iter().copied());
    let properties = Spellings::strange(linter, data.predicates().iter().copied());
    let mut targets = Set::default();
    let mut flaws = Vec::new();
    let implicit = linter.shapes.shapes.iter().filter(|shape| shape.targets.contains(&Target::Class(shape.node)));
    let implicit = implicit.map(|shape| (shape.node, Role::TargetClass, Site::node(shape.node)));
    for (term, role, site) in linter.uses.iter().map(|used| (used.term, used.role, used.site)).chain(implicit) {
        let near = match role {
            Role::TargetClass if !populated.contains(&term) => classes.near(term),
            Role::TargetProperty if !data.has_predicate(term) => properties.near(term),
            _ => None,
        };
        if let Some(near) = near.filter(|_| targets.insert((term, site.node))) {
            let [term, near] = [term, near].map(|term| linter.name(term));
            flaws.push(
                Flaw::new(site, format!("the target {term} selects nothing, and the data has {near}"))
                    .meant(Some(near)),
            );
        }
    }
    flaws
}
