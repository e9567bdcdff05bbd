//! One version of the shapes, ready for questions.

use crate::{
    engine::{Failure, Judged, Validator},
    find::{Finder, Prover, Translation},
    rdf::{Id, Terms, Triple, View},
    shapes::{Severity, ShapeId, Shapes},
    support::{
        Map,
        error::{At, Result, within_limits},
    },
    world::Schema,
};
use std::cell::OnceCell;

pub struct Version<'a> {
    /// `OLD` or `NEW`.
    pub name: &'static str,
    pub schema: &'a Schema,
    pub shapes: &'a Shapes,
    pub terms: &'a Terms<'a>,
    pub translation: &'a Translation<'a>,
    pub prover: &'a Prover<'a>,
    /// The shapes that have an IRI.
    pub named: Map<Id, ShapeId>,
    finder: OnceCell<Result<Finder<'a>>>,
}

impl<'a> Version<'a> {
    pub fn new(name: &'static str, schema: &'a Schema, prover: &'a Prover<'a>) -> Self {
        let (translation, shapes) = (prover.translation, schema.shapes());
        let terms = translation.logic.terms;
        let nodes = shapes.shape_ids().map(|shape| (shapes[shape].node, shape));
        let named = nodes.filter(|&(node, _)| !terms.is_blank(node)).collect();
        Self { name, schema, shapes, terms, translation, prover, named, finder: OnceCell::new() }
    }

    /// It is made when first asked for, since proofs do not need it.
    pub fn finder(&self) -> Result<&Finder<'a>> {
        self.finder.get_or_init(|| Finder::new(self.prover).at(self.name)).as_ref().map_err(Clone::clone)
    }

    /// Validates sorted triples from scratch, and keeps the failures that count. `None` if they get no verdict.
    pub fn judge(&self, triples: &[Triple], least: Severity) -> Result<Option<Judged>> {
        let counts = |failure: &Failure| self.shapes.severity(failure.constraint, self.terms) >= least;
        let judged = within_limits(self.schema.validate(self.terms, triples.iter().copied())).at(self.name)?;
        let Some(mut judged) = judged else { return Ok(None) };
        judged.failures.retain(counts);
        let view = View::new(self.terms, &judged.store);
        let has_verdict = self.schema.require_defined(&Validator::new(&self.schema.program, view)).is_ok();
        Ok(has_verdict.then_some(judged))
    }

    pub fn term_name(&self, term: Id) -> String {
        self.schema.constant(self.terms, term)
    }
}
