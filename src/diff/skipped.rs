//! Parts that `--on-unsupported skip` left out. Nothing is known of them but whether they are written alike.

use super::{sentences::code, version::Version};
use crate::{
    rdf::{Id, Quad, Triple, iso, vocab::RDFS},
    shapes::Graph,
    support::{closure, error::Result},
};
use std::collections::BTreeSet;

/// A sentence for each way in which such a part may make the rejecting version stricter.
pub fn changes(accepting: &Version, rejecting: &Version) -> Result<Vec<String>> {
    let (name, terms) = (rejecting.name, rejecting.terms);
    let added = rejecting.shapes.skipped.difference(&accepting.shapes.skipped);
    let mut changes: Vec<String> =
        added.map(|part| format!("Only {name} has a part that was skipped: {}.", code(part))).collect();
    if changes.is_empty()
        && !rejecting.shapes.skipped.is_empty()
        && iso::fingerprint(terms, &written(accepting))? != iso::fingerprint(terms, &written(rejecting))?
    {
        changes.push("A shape with a part that was skipped has changed, or its targets have.".to_owned());
    }
    Ok(changes)
}

/// The triples of the shapes that lost a part, and the targets that lead to them.
fn written(version: &Version) -> Vec<Quad> {
    let (graph, terms) =
        (Graph::new(version.terms, version.prover.shapes_graph, &version.schema.prefixes), version.terms);
    let (index, shapes) = (graph.index, version.shapes.with_skipped_parts.iter().copied());
    let is_own = |predicate: Id| match graph.sh_name(predicate) {
        Some(name) => !["property", "message", "name", "description", "order", "group"].contains(&name),
        None => !terms.iri(predicate).is_some_and(|iri| iri.starts_with(RDFS)),
    };
    let own = |node: Id| index.properties(node).iter().filter(|link| is_own(link.0));
    let is_part = |link: &&(Id, Id)| terms.is_blank(link.1) || graph.sh_name(link.0).is_some();
    let below = closure(shapes.clone(), |node| own(node).filter(is_part).map(|link| link.1));
    let above = closure(shapes, |node| index.referrers(node).iter().map(|link| link.1));

    let mut triples = BTreeSet::new();
    for &node in &below {
        triples.extend(own(node).map(|&(predicate, value)| Triple::new(node, predicate, value)));
    }
    for &node in &above {
        let is_target = |predicate| graph.sh_name(predicate).is_some_and(|name| name.starts_with("target"));
        let leading = index.properties(node).iter().filter(|link| is_target(link.0) || above.contains(&link.1));
        triples.extend(leading.map(|&(predicate, value)| Triple::new(node, predicate, value)));
    }
    triples.into_iter().map(|triple| triple.in_graph(Id::NONE)).collect()
}
