//! Edits as whoever reads the broken graph's file gets them.

use crate::{
    query::is_fresh_blank,
    rdf::{Delta, Id, Quad, Terms, read},
    support::error::{At, Result},
    world::World,
};

/// Each added line is read back. A label means nothing outside its file, so a blank node that the reference lacks is
/// neither one of the shapes nor one that a rule makes, whatever it is called.
pub(super) fn as_written(world: &World, terms: &Terms, delta: &Delta<Quad>) -> Result<Delta<Quad>> {
    let store = &world.model.store;
    let apart = |term: Id| {
        let is_taken = terms.is_blank(term) && (!terms.is_new(term) || is_fresh_blank(terms.text(term)));
        if is_taken && !store.own.has_node(term) && !store.shared.has_node(term) {
            return terms.intern(&format!("{}-written", terms.text(term)));
        }
        term
    };
    let mut written = Delta { delete: delta.delete.clone(), add: Vec::new() };
    for line in delta.add.iter().map(|&quad| terms.line(quad)) {
        let quad = read::line(terms, line.as_bytes()).at(&line)?;
        written.add.push(Quad { graph: quad.graph, ..quad.map(apart) });
    }
    Ok(Delta::union([&written]))
}

/// The added terms that are ours alone: another validator's rules would draw others.
pub(super) fn random_terms<'t>(world: &World, terms: &'t Terms, delta: &Delta<Quad>) -> Vec<&'t str> {
    if !world.program.is_random() {
        return Vec::new();
    }
    let ends = delta.add.iter().flat_map(|quad| [quad.triple.s, quad.triple.o]);
    let made = ends.filter(|&term| !terms.is_blank(term) && !world.model.is_nameable(terms, term));
    made.map(|term| terms.text(term)).collect()
}
