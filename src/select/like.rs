//! The errors of a real validation report, counted by component and path.

use super::typed;
use crate::{
    rdf::{
        Id, Index, Prefixes, Triple,
        read::{self, Document, Format},
    },
    record::{Facts, no_world},
    shapes::Path,
    support::{
        error::{At, Error, Result},
        input::Source,
    },
};
use serde::Serialize;
use std::collections::BTreeMap;

/// The share of the injections that are like nothing in the report.
pub const REST: f64 = 0.05;

#[derive(Serialize)]
pub struct Group {
    component: String,
    path: Option<String>,
    pub count: u64,
}

/// Sorted.
#[derive(Serialize)]
pub struct Like(pub Vec<Group>);

/// Under `sh:closed` the path is whatever stray predicate the data had, so it does not set errors apart.
fn key<'t>(component: &'t str, path: Option<&'t str>) -> (&'t str, Option<&'t str>) {
    (component, path.filter(|_| component != "Closed"))
}

impl Like {
    pub fn read(file: &std::path::Path) -> Result<Self> {
        let (terms, source) = (no_world(), Source::File(file.to_owned()));
        let format = Format::of_path(file).unwrap_or(Format::Turtle);
        let quads =
            Document { base: read::default_base(&source), source, format }.quads(&terms, &Default::default())?;
        let mut triples: Vec<Triple> = quads.iter().map(|quad| quad.triple).collect();
        triples.sort_unstable();
        triples.dedup();
        let report = Index::new(triples.into_iter());
        let [component, path, detail] =
            ["sourceConstraintComponent", "resultPath", "detail"].map(|name| terms.sh(name));
        // What is nested under `sh:detail` explains a result, and is none of its own.
        let is_result = |node: Id| report.subjects(detail, node).next().is_none();
        let mut counts = BTreeMap::<_, u64>::new();
        for &(result, kind) in report.pairs(component).iter().filter(|pair| is_result(pair.0)) {
            let kind = typed::shacl_name(terms.text(kind), &mut |iri| Ok(iri.to_owned()))?;
            let path =
                report.objects(result, path).find_map(|node| Path::read(&terms, &report, &Prefixes::default(), node));
            let path = path.map(|path| path.sparql(&terms));
            let path = key(&kind, path.as_deref()).1.map(str::to_owned);
            *counts.entry((kind, path)).or_default() += 1;
        }
        if counts.is_empty() {
            let error = Error::input("this report has no results, so there is nothing to imitate");
            return Err(error.hint("give a SHACL report of data that fails")).at(file.display());
        }
        Ok(Self(counts.into_iter().map(|((component, path), count)| Group { component, path, count }).collect()))
    }

    /// The position of the group that an injection's target would be counted in.
    pub fn group(&self, injection: &Facts) -> Option<usize> {
        let wanted = key(&injection.component, injection.path());
        self.0.binary_search_by_key(&wanted, |group| (&group.component, group.path.as_deref())).ok()
    }
}

impl Group {
    pub fn words(&self, prefixes: &Prefixes) -> String {
        let path = self.path.as_ref().map(|path| format!(" on {path}")).unwrap_or_default();
        prefixes.shorten_all(&format!("{}{path} ({})", self.component, self.count))
    }
}
