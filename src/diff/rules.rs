//! Rules that only one version has.

use super::{
    sentences::code,
    suspect::{GOALS, Suspect},
    version::Version,
};
use crate::{
    find::{Formula, outline},
    query::Step,
    shapes::{Expression, Head, Rule},
    support::Set,
};

pub fn suspects<'a>(accepting: &Version<'a>, rejecting: &Version<'a>) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for (version, other, is_of_accepting) in [(rejecting, accepting, false), (accepting, rejecting, true)] {
        let others: Set<String> = other.shapes.rules.iter().map(|rule| meaning(other, rule)).collect();
        for (position, rule) in version.shapes.rules.iter().enumerate() {
            if others.contains(&meaning(version, rule)) {
                continue;
            }
            let subject = version.schema.shape_name(rule.shape);
            let summary = match version.term_name(rule.node) {
                _ if version.shapes.rdfs.is_some_and(|rdfs| rdfs.index() == position) => {
                    format!("Only {} asks for RDFS inference.", version.name)
                }
                name if name == "[]" => format!("{} has a rule that {} lacks.", version.name, other.name),
                name => format!("{} has the rule {} in a form that {} lacks.", version.name, code(&name), other.name),
            };
            suspects.push(Suspect { subject, summary, goals: firings(version, rule), is_of_accepting });
        }
    }
    suspects
}

/// The same for two rules only if they infer the same from the same graph, at the same stage.
fn meaning(version: &Version, rule: &Rule) -> String {
    let translation = version.translation;
    let formulas = &translation.logic.formulas;
    let targets = version.shapes[rule.shape].targets.iter().map(|&target| translation.selects(rule.shape, target));
    let applies = formulas.and([formulas.or(targets), conditions(version, rule)]);
    let head = match &rule.head {
        Head::Construct(query) => translation.query_name(*query),
        Head::Triple(parts) => parts.iter().map(|part| translation.expression_name(part)).collect::<Vec<_>>().join(" "),
    };
    format!("{applies:?} {:?} {head}", rule.order)
}

fn conditions(version: &Version, rule: &Rule) -> Formula {
    version.translation.logic.formulas.and(rule.conditions.iter().map(|&shape| version.translation.conforms(shape)))
}

/// Goals for a node at which the rule is likely to infer something.
fn firings(version: &Version, rule: &Rule) -> Vec<Formula> {
    let translation = version.translation;
    let (formulas, mut needs) = (&translation.logic.formulas, vec![conditions(version, rule)]);
    match &rule.head {
        Head::Construct(query) => needs.push(outline(translation.logic, translation.model, *query, "this").formula),
        Head::Triple(parts) => {
            for part in parts {
                if let Expression::Path(path, _) = part {
                    needs.extend(version.shapes[*path].predicate().map(|own| formulas.has(Step::forward(own))));
                }
            }
        }
    }
    let (fires, targets) = (formulas.and(needs), version.shapes[rule.shape].targets.iter().take(GOALS));
    targets.map(|&target| formulas.and([translation.selects(rule.shape, target), fires])).collect()
}
