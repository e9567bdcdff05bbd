//! A repair as SPARQL 1.1 Update.
//!
//! An update cannot name a blank node, so each group of them is found by a pattern in a `LIMIT 1` subselect. An
//! engine may pick any solution, so a pattern is tightened until every one of them gives back the reference.

mod blanks;
mod pattern;
mod proof;
#[cfg(test)]
mod tests;
mod text;

use crate::{
    query::update::Update,
    rdf::{Delta, Id, Prefixes, Quad, Terms, iso},
    record::{Edit, no_world},
    support::{
        Map,
        error::{Error, ErrorKind, Result},
        limits,
    },
    world::World,
};
use blanks::Blanks;
use std::borrow::Cow;

/// Groups of blank nodes that one operation finds.
const GROUPS: usize = 100;

/// Why a case has no update, in words that follow a colon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("an update cannot name a blank node, and no pattern within the limits singles out those that are edited")]
    BlankNodes,
    #[error("SPARQL cannot write one of the IRIs or language tags that are edited")]
    Syntax,
}

/// The update that undoes a case's `delta`.
pub fn repair(world: &World, delta: &Delta<Edit>) -> Result<Result<String, Obstacle>> {
    // A scope of its own, so that the text does not depend on what the caller did before.
    let terms = &world.terms();
    undo(terms, world.reference.quads(), world.delta(terms, &delta.delete, &delta.add)?)
}

fn undo(terms: &Terms, reference: &[Quad], delta: Delta<Quad>) -> Result<Result<String, Obstacle>> {
    let has_blank = |quad: &Quad| quad.ids().into_iter().any(|id| terms.is_blank(id));
    // Each triple of a pattern holds a blank node, so no other quad can matter.
    let scanned = if delta.iter().any(has_blank) { reference } else { &[] };
    let near: Vec<Quad> = scanned.iter().copied().filter(has_blank).collect();
    let near = Delta { delete: Vec::new(), add: delta.delete.clone() }.applied_to(&near);
    let proved = || -> Result<Option<String>> {
        let broken = delta.applied_to(&near);
        let blanks = Blanks::new(terms, &broken);
        let (parts, mut operations) = (parts(&blanks, delta.clone().inverse()), Vec::new());
        let mut graph = Cow::Borrowed(&broken[..]);
        for (done, part) in parts.iter().enumerate() {
            let later = (done > 0).then(|| Blanks::new(terms, &graph));
            let Some(patterns) = proof::patterns(later.as_ref().unwrap_or(&blanks), part)? else { return Ok(None) };
            drop(later);
            operations.push(text::update(terms, part, &patterns));
            graph = part.applied_to(&graph).into();
        }
        drop(graph);
        drop(blanks);
        let update = operations.join(";\n");
        Ok(restores(terms, &update, broken, &near)?.then_some(update))
    };
    match proved() {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(Err(Obstacle::BlankNodes)),
        Err(_) if delta.iter().any(|quad| terms.is_blank(quad.ids()[3])) => Ok(Err(Obstacle::BlankNodes)),
        Err(error) if error.kind() == ErrorKind::Input => Ok(Err(Obstacle::Syntax)),
        other => Ok(other?.ok_or(Obstacle::BlankNodes)),
    }
}

/// A repair as operations to run in turn, since parsers limit the size of one. Connected blank nodes stay together.
fn parts(blanks: &Blanks, repair: Delta<Quad>) -> Vec<Delta<Quad>> {
    let links: Vec<Quad> = repair.iter().copied().collect();
    let (mut places, mut groups) = (Map::default(), 0);
    for node in links.iter().flat_map(|&quad| blanks.of(quad)) {
        if !places.contains_key(&node) {
            places.extend(blanks.connected([node], &links).into_iter().map(|own| (own, groups / GROUPS)));
            groups += 1;
        }
    }
    let mut parts = vec![Delta::default(); groups.div_ceil(GROUPS).max(1)];
    let place = |quad: Quad| blanks.of(quad).next().map_or(0, |node| places[&node]);
    repair.delete.into_iter().for_each(|quad| parts[place(quad)].delete.push(quad));
    repair.add.into_iter().for_each(|quad| parts[place(quad)].add.push(quad));
    parts
}

/// As [`repair`], for a delta that names no blank node.
pub fn repair_without_graph(delta: &Delta<Edit>) -> Result<String> {
    let terms = &no_world();
    let repair = delta.map(|edit| edit.quad(terms)).inverse();
    if repair.iter().flat_map(|quad| quad.ids()).any(|id| terms.is_blank(id)) {
        let error = Error::input("an update that edits blank nodes is built from the graph, and no header names one");
        return Err(error.hint("give --data and --shapes, or --header FILE"));
    }
    Ok(text::update(terms, &repair, &[]))
}

/// Edits as an update that names blank nodes as `<_:label>`. Jena and `score` read that, and the standard does not.
pub fn by_labels(edits: &Delta<Edit>) -> String {
    let terms = &no_world();
    let named = |id: Id| if terms.is_blank(id) { terms.intern_iri(terms.text(id)) } else { id };
    text::update(terms, &edits.map(|edit| edit.quad(terms).map(named)), &[])
}

/// Whether `update`, run on `broken`, gives `reference` up to the labels of blank nodes.
pub fn restores(terms: &Terms, update: &str, broken: Vec<Quad>, reference: &[Quad]) -> Result<bool> {
    let steps = limits::REPAIR_STEPS + limits::ANSWER_STEPS_PER_QUAD * broken.len() as u64;
    let repaired = Update::parse(update, &Prefixes::default())?.apply(terms, broken, steps)?;
    Ok(repaired == reference || iso::fingerprint(terms, &repaired)? == iso::fingerprint(terms, reference)?)
}
