//! The facts that are known of one node on one branch of the search, and what each rests on.

use super::plan::Clash;
use crate::{
    find::logic::{Formula, Formulas},
    support::{Map, Set},
};
use smallvec::SmallVec;
use std::collections::BTreeSet;

pub struct Fact {
    pub formula: Formula,
    /// The positions of the facts that it follows from. There are none if it was given or chosen.
    premises: SmallVec<[usize; 2]>,
    axiom: Option<usize>,
}

/// Facts that cannot all be true.
#[derive(Default)]
pub struct Conflict {
    pub facts: BTreeSet<usize>,
    /// What else went into finding that out.
    pub proof: Clash,
}

impl Conflict {
    pub fn of(facts: impl IntoIterator<Item = usize>) -> Self {
        Self { facts: facts.into_iter().collect(), proof: Clash::default() }
    }

    pub fn include(&mut self, other: Self) {
        self.facts.extend(other.facts);
        self.proof.include(&other.proof);
    }
}

#[derive(Default)]
pub struct Branch {
    pub facts: Vec<Fact>,
    positions: Map<Formula, usize>,
    /// The facts that were wanted for their own sake, and not as a superclass.
    pub asked: Set<Formula>,
    /// Whether a fact that defers has come from one that does not.
    pub is_tangled: bool,
}

impl Branch {
    pub fn position(&self, formula: Formula) -> Option<usize> {
        self.positions.get(&formula).copied()
    }

    pub fn has(&self, formula: Formula) -> bool {
        self.positions.contains_key(&formula)
    }

    /// The first of the premises is the one that it is a part or a consequence of.
    pub fn add(
        &mut self,
        formulas: &Formulas,
        formula: Formula,
        premises: &[usize],
        axiom: Option<usize>,
    ) -> Result<(), Conflict> {
        if formula == Formula::TRUE || self.has(formula) {
            return Ok(());
        }
        if let Some(&source) = premises.first().filter(|_| formulas.defers(formula)) {
            self.is_tangled |= axiom.is_some() || !formulas.defers(self.facts[source].formula);
        }
        let position = self.facts.len();
        self.facts.push(Fact { formula, premises: premises.into(), axiom });
        self.positions.insert(formula, position);
        match self.position(!formula) {
            Some(other) => Err(Conflict::of([position, other])),
            None if formula == Formula::FALSE => Err(Conflict::of([position])),
            None => Ok(()),
        }
    }

    pub fn truncate(&mut self, length: usize) {
        for fact in self.facts.drain(length..) {
            self.positions.remove(&fact.formula);
        }
    }

    /// The same conflict, with each fact from `start` on put back to those that were given or chosen, or came before.
    pub fn trace(&self, mut conflict: Conflict, start: usize) -> Conflict {
        let mut kept = BTreeSet::new();
        while let Some(position) = conflict.facts.pop_last() {
            let fact = &self.facts[position];
            conflict.proof.formulas.push(fact.formula);
            if position < start || fact.premises.is_empty() {
                kept.insert(position);
            } else {
                conflict.facts.extend(&fact.premises);
                conflict.proof.axioms.extend(fact.axiom);
            }
        }
        conflict.proof.tidy();
        Conflict { facts: kept, proof: conflict.proof }
    }
}
