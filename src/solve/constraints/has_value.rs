//! `sh:hasValue`.

use crate::{
    edit::Polarity::Satisfy,
    rdf::Id,
    solve::{Aim, Alternative, Mistake, Solver},
};

impl Solver<'_> {
    pub(super) fn has_value(&self, aim: Aim, wanted: Id) -> Vec<Alternative> {
        if aim.polarity == Satisfy {
            let values = self.validator.values(aim.node, self.shapes[aim.constraint].shape);
            let places = self
                .some_values(&values, aim.node, aim.constraint)
                .into_iter()
                .filter_map(|value| self.place_of(aim, value));
            let places = places.chain(self.opening(aim)).filter(|opening| self.fits(opening.spot, wanted));
            return places.map(|opening| self.put(aim, &opening, (wanted, Mistake::Named))).collect();
        }
        let mut alternatives = self.cut(aim, &[wanted], "remove the required value");
        if let Some(opening) = self.place_of(aim, wanted) {
            let offers = self.shortlist(opening.spot, self.proposer.others(opening.spot, aim.constraint));
            alternatives.extend(offers.into_iter().filter_map(|offer| self.replace(aim, &opening, offer)));
        }
        alternatives
    }
}
