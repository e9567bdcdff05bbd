//! Where the shapes after an edit differ from those before it, as goals for the finder.

use super::{
    logic::{Formula, Formulas, Translation},
    tableau::{Axiom, Theory},
};

/// One target of one shape.
#[derive(Clone, Copy)]
pub struct Difference {
    pub before: Axiom,
    pub after: Axiom,
    /// What only the shapes before the edit ask of a focus.
    pub lost: Formula,
    /// What only those after it ask.
    pub gained: Formula,
}

impl Difference {
    /// The shapes that the edit is in come first, and then those that hold them.
    pub fn all(theory: &Theory, edited: &Translation) -> Vec<Self> {
        let formulas = &edited.logic.formulas;
        let of_axiom = |(position, after): (usize, Axiom)| {
            let before = theory.axiom(position);
            let [lost, gained] = if before.selects == after.selects {
                formulas.cancel(&[before.body], &[after.body]).map(|parts| formulas.and(parts))
            } else {
                [before.body, after.body]
            };
            Self { before, after, lost, gained }
        };
        let mut all: Vec<Self> = theory.changed(edited).into_iter().map(of_axiom).collect();
        all.sort_by_key(|own| edited.distance(own.before.shape));
        all
    }

    /// A focus that fails before the edit. With the edited shapes as premises, it shows that they are looser.
    pub fn fails_before(&self, formulas: &Formulas) -> Formula {
        formulas.and([self.before.selects, !self.lost])
    }

    /// A focus that fails after the edit.
    pub fn fails_after(&self, formulas: &Formulas) -> Formula {
        formulas.and([self.after.selects, !self.gained])
    }
}
