//! Shapes in a namespace that is nearly SHACL's. They would check nothing, and all data would conform.

use crate::{
    rdf::{Id, Index, Terms, vocab::SH},
    shapes::vocabulary,
    support::{
        error::{Error, Result},
        run::Run,
    },
};
use std::collections::BTreeSet;

pub(super) fn check(terms: &Terms, shapes: &Index, prefixes: &[(String, String)], skips: bool, run: Run) -> Result<()> {
    let classes = shapes.pairs(terms.vocab().rdf_type).iter().map(|&(_, class)| class);
    let used: BTreeSet<Id> = shapes.predicates().iter().copied().chain(classes).collect();
    let iris = used.into_iter().filter_map(|term| terms.iri(term));
    let wrong: BTreeSet<&str> = iris.filter_map(|iri| vocabulary::SHACL.near_miss(iri, prefixes)).collect();
    for namespace in wrong {
        let fault =
            format!("the shapes use the namespace <{namespace}>, and SHACL's is <{SH}>, so those check nothing");
        if !skips {
            return Err(
                Error::input(fault).hint("mend the namespace, or pass --on-unsupported skip to go on without them")
            );
        }
        run.warn(fault);
    }
    Ok(())
}
