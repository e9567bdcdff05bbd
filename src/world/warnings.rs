//! Signs that the inputs are not what the user meant.

use super::World;
use crate::{
    record::{GraphMode, Role},
    support::{run::Run, text::counted},
};
use std::path::PathBuf;

pub(super) fn give(world: &World, run: Run) {
    let terms = world.terms();
    let (store, validator) = (&world.model.store, world.model.validator(&terms));
    let has_data = !world.paths.get(&Role::Data).is_some_and(Vec::is_empty);
    let rdfs = world.shapes().rdfs.map(|rule| world.shapes()[rule].shape);
    if has_data && !world.shapes().shape_ids().any(|shape| Some(shape) != rdfs && validator.has_focus(shape)) {
        run.warn("the shapes target no node of the data; were the data and the shapes swapped?");
    }

    // Each input has blank nodes of its own, so triples with those are never shared.
    let ground = store.own.triples().filter(|triple| !terms.is_blank(triple.s) && !terms.is_blank(triple.o));
    if world.options.graph_mode == GraphMode::Union && ground.take(store.shared.len()).count() < store.shared.len() {
        let shared = counted(store.shared.len(), "triple");
        run.warn(format!("the shapes repeat {shared} of the data, so deleting those changes nothing; if one file holds both, pass --graph-mode data"));
    }
}

/// `folders` were searched for the ontologies that are `missing`.
pub(super) fn name_missing_imports(missing: &[String], folders: &[PathBuf], run: Run) {
    let names = missing.join(", ");
    match folders {
        _ if names.is_empty() => {}
        [] => run.warn(format!(
            "owl:imports is never fetched; if validation needs {names}, pass a folder that has the files with --imports"
        )),
        _ => run.warn(format!("no file under --imports declares the imported {names}, so validation goes without")),
    }
}
