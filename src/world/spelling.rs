//! Shapes in a namespace that is nearly SHACL's. They would check nothing, and all data would conform.

use crate::{
    rdf::{Id, Index, Prefixes, Terms, vocab::SH},
    shapes::vocabulary,
    support::{
        error::{Error, Result},
        run::Run,
    },
};
use std::collections::BTreeSet;

pub(super) fn check(terms: &Terms, shapes: &Index, prefixes: &Prefixes, skips: bool, run: Run) -> Result<()> {
    let classes = shapes.pairs(terms.vocab().rdf_type).iter().map(|&(_, class)| class);
    let used: BTreeSet<Id> = shapes.predicates().iter().copied().chain(classes).collect();
    let is_near = |namespace: &str| {
        let plain = namespace.trim_end_matches(['#', '/']).to_ascii_lowercase();
        let is_like = plain.ends_with("/shacl") || plain.ends_with("/shacl.ttl");
        is_like && plain.contains("w3") || prefixes.iter().any(|known| known == ("sh", namespace))
    };
    let iris = used.into_iter().filter_map(|term| terms.iri(term)).filter(|iri| !iri.starts_with(SH));
    let namespaces = iris.flat_map(|iri| vocabulary::SHACL.names().filter_map(move |name| iri.strip_suffix(name)));
    let wrong: BTreeSet<&str> = namespaces.filter(|&namespace| is_near(namespace)).collect();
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
