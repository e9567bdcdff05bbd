//! Shapes that are used and not defined. SHACL lets every node conform to one, but it may be in an import that was
//! not read.

use super::parse::Parser;
use crate::{
    rdf::{
        Id,
        vocab::{OWL, RDFS},
    },
    support::{closure, error::Error},
};

pub(super) const UNDEFINED: &str = "is not defined, and may be in an import that was not read";

/// The refusal of a verdict that rests on an undefined shape. `imports` were not read.
pub fn undefined_error(shape: &str, imports: &str) -> Error {
    Error::input(format!("the verdict rests on {shape}, which is not defined, and the shapes import {imports}"))
        .hint("pass a folder that has those files with --imports, or --on-unsupported skip to go on without")
}

fn host(iri: &str) -> Option<&str> {
    iri.split_once("://")?.1.split(['/', '#', '>']).next()
}

impl Parser<'_> {
    pub(super) fn may_be_imported(&self, shape: Id) -> bool {
        let graph = self.graph;
        let has_unmet = match self.settings.skipped_before {
            Some(_) => self.settings.was_skipped(UNDEFINED),
            None => !self.settings.unmet_imports.is_empty(),
        };
        // Published shapes write the empty list for a shape that allows anything.
        if !has_unmet || shape == graph.terms.vocab().nil || !self.is_hollow(shape) {
            return false;
        }
        let users: Vec<_> = graph.index.referrers(shape).iter().map(|&(_, user)| graph.nearest_named(user)).collect();
        let is_whole = |user: Option<Id>| user.is_some_and(|user| self.has_all_of_its_publisher(user, shape));
        !is_whole(Some(shape)) && (users.is_empty() || !users.into_iter().all(is_whole))
    }

    /// Whether a named shape has nothing to check, though it may have a type and a target. A class often is a shape
    /// only so that others can add to it.
    fn is_hollow(&self, shape: Id) -> bool {
        let graph = self.graph;
        let is_idle = |&(predicate, _): &(Id, Id)| match graph.sh_name(predicate) {
            Some(name) => name.starts_with("target") || ["name", "description", "message", "severity"].contains(&name),
            None => !self.components.iter().any(|component| component.has(predicate)),
        };
        graph.terms.iri(shape).is_some()
            && !self.class_shapes.contains(&shape)
            && graph.index.properties(shape).iter().all(is_idle)
    }

    /// Whether the ontology that defines `user` is on the host of `shape`, and all that it imports from there was
    /// read. Other publishers do not define terms of that host, so the shape is in none of its imports.
    fn has_all_of_its_publisher(&self, user: Id, shape: Id) -> bool {
        let (terms, index) = (self.graph.terms, self.graph.index);
        let Some(publisher) = terms.iri(shape).and_then(host) else { return false };
        let is_theirs = |ontology: &Id| terms.iri(*ontology).and_then(host) == Some(publisher);
        let [defined_by, imports] =
            [(RDFS, "isDefinedBy"), (OWL, "imports")].map(|(namespace, name)| terms.named(namespace, name));
        let own = index.objects(user, defined_by).filter(is_theirs);
        let needed = closure(own, |ontology| index.objects(ontology, imports));
        let is_read = |ontology: Id| index.properties(ontology).len() > 1;
        !needed.is_empty() && needed.into_iter().filter(is_theirs).all(is_read)
    }
}
