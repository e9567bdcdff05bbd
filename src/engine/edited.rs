//! A graph after some edits.

use super::{Change, Failure, Guard, Model, Validator, rules};
use crate::{
    rdf::{Delta, Overlay, Terms, Triple, View},
    support::error::Result,
};

/// A model's graph after some edits, with the rules run again.
#[derive(Clone)]
pub struct Edited<'a> {
    pub model: &'a Model,
    pub terms: &'a Terms<'a>,
    /// Of the model's asserted triples.
    pub edits: Delta<Triple>,
    pub overlay: Overlay,
}

impl Model {
    pub fn edited<'a>(&'a self, terms: &'a Terms, edits: &Delta<Triple>) -> Result<Edited<'a>> {
        Ok(Edited { model: self, terms, edits: edits.clone(), overlay: rules::replay(self, terms, edits)? })
    }
}

impl Edited<'_> {
    pub fn view(&self) -> View<'_> {
        self.model.view(self.terms).with(&self.overlay)
    }

    pub fn validator(&self) -> Validator<'_> {
        Validator::new(&self.model.program, self.view())
    }

    /// The failures beyond the baseline, in time proportional to what the edits touch.
    pub fn introduced(&self) -> Result<Vec<Failure>> {
        Ok(self.model.compare(self, &[])?.introduced)
    }

    /// As [`Self::introduced`], with what the edits resolve. That costs a look at each failure of the baseline.
    pub fn change(&self) -> Result<Change> {
        self.model.compare(self, &self.model.baseline)
    }

    /// `failures` are those that it has beyond the baseline.
    pub fn guard<'g>(&'g self, failures: &'g [Failure]) -> Guard<'g> {
        Guard { program: &self.model.program, view: self.view(), failures, baseline: &self.model.baseline }
    }
}
