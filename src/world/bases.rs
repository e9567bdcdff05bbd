//! The bases of relative IRIs.
//!
//! The default one has a file's name and not its folder, so that it is the same in any checkout. That can make one
//! IRI of relative IRIs that name two things.

use super::imports::IMPORTS;
use crate::{
    rdf::{
        load::{Loader, Origin},
        vocab::SH,
    },
    support::{
        Map,
        error::{Error, Result},
    },
};
use std::path::{Path, PathBuf};

/// Refuses an IRI that comes of relative IRIs in two folders: in files of one name, or in two of one graph among
/// the first `named`. Those after them were imported, and a relative import names a file in any folder.
pub(super) fn check<const N: usize>(loader: &Loader<N>, named: usize) -> Result<()> {
    let mut users: Map<&str, Vec<(&Origin, PathBuf)>> = Map::default();
    let origins = loader.origins.iter().enumerate();
    for (position, origin) in origins.filter(|(_, origin)| origin.base.is_some() && !origin.has_file_iris) {
        let Ok(file) = Path::new(&*origin.name).canonicalize() else { continue };
        let terms = loader.statements_of(origin).flat_map(|[s, p, o]| [s, p, if p == IMPORTS { p } else { o }]);
        for iri in terms.filter(|term| term.starts_with("<file:///")) {
            let earlier = users.entry(iri).or_default();
            if earlier.last().is_some_and(|(_, last)| *last == file) {
                continue;
            }
            let is_confused = |(other, path): &&(&Origin, PathBuf)| {
                let are_alike = other.base == origin.base || other.graph == origin.graph && position < named;
                are_alike && path.parent() != file.parent()
            };
            if let Some((other, _)) = earlier.iter().find(is_confused) {
                let error = format!("relative IRIs in {} and {} would both be read as {iri}", other.name, origin.name);
                return Err(Error::input(error).hint("give each file an @base, or pass --base if they are one node"));
            }
            earlier.push((origin, file.clone()));
        }
    }
    Ok(())
}

/// The bases that a relative IRI in a query of `graph` may have been written under, the likeliest first.
pub(super) fn of_queries<const N: usize>(loader: &Loader<N>, graph: usize) -> Vec<String> {
    let predicates = ["select", "ask", "construct", "namespace"].map(|name| format!("<{SH}{name}>"));
    let predicates = predicates.each_ref().map(String::as_str);
    let has_queries =
        |origin: &&Origin| origin.graph == graph && loader.statements_with(origin, &predicates).next().is_some();
    let mut bases: Vec<String> = loader.origins.iter().filter(has_queries).filter_map(|it| it.base.clone()).collect();
    bases.sort_by_cached_key(|base| (base.starts_with("file:"), base.clone()));
    bases.dedup();
    bases
}
