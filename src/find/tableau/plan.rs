//! What the tableau says of a node.

use crate::{
    find::{logic::Formula, terms::TermSet},
    query::Step,
    rdf::Id,
};
use std::rc::Rc;

/// The formulas that a node has to satisfy.
pub type Label = Vec<Formula>;

pub type Outcome = Result<Rc<Plan>, Stop>;

#[derive(Clone)]
pub enum Stop {
    Clash(Rc<Clash>),
    /// Nothing is known, for this reason.
    Unknown(String),
}

/// A proof that no node satisfies a label.
#[derive(Clone, Default)]
pub struct Clash {
    /// The part of the label that it rests on.
    pub core: Vec<Formula>,
    /// Every formula in it, at any node. Sorted.
    pub formulas: Vec<Formula>,
    /// The positions of its axioms in the theory. Sorted.
    pub axioms: Vec<usize>,
}

impl Clash {
    /// Adds what another proof uses.
    pub fn include(&mut self, other: &Self) {
        self.formulas.extend(&other.formulas);
        self.axioms.extend(&other.axioms);
        self.tidy();
    }

    pub fn tidy(&mut self) {
        self.formulas.sort_unstable();
        self.formulas.dedup();
        self.axioms.sort_unstable();
        self.axioms.dedup();
    }

    /// An option of a disjunction is there only as the fact that rules it out.
    pub fn uses(&self, formula: Formula) -> bool {
        [formula, !formula].iter().any(|own| self.formulas.binary_search(own).is_ok())
    }
}

/// One way for a node to satisfy a label.
#[derive(Default)]
pub struct Plan {
    /// All that is to be true of it. Sorted.
    pub facts: Vec<Formula>,
    /// What the node itself may be.
    pub terms: TermSet,
    /// The classes that something asks for. Those that only follow from them are not here.
    pub classes: Vec<Id>,
    pub steps: Vec<Values>,
}

impl Plan {
    pub fn has(&self, formula: Formula) -> bool {
        formula == Formula::TRUE || self.facts.binary_search(&formula).is_ok()
    }

    /// Whether it gives the node more classes than another does, or as many and more values.
    pub fn is_larger_than(&self, other: &Self) -> bool {
        let size = |plan: &Self| (plan.classes.len(), plan.steps.iter().map(|own| own.groups.len()).sum::<usize>());
        size(self) > size(other)
    }

    pub fn values(&self, step: Step) -> Option<&Values> {
        self.steps.iter().find(|values| values.step == step)
    }
}

/// The values of one step.
#[derive(Clone)]
pub struct Values {
    pub step: Step,
    pub groups: Vec<Group>,
    /// What every value has to satisfy.
    pub universal: Label,
    /// Those that its bounds count.
    pub fillers: Vec<Formula>,
    /// The least of the upper bounds on some or all of the values.
    pub most: u64,
    /// Whether any one value will do, and any number more.
    pub is_free: bool,
}

/// Values that are all alike.
#[derive(Clone)]
pub struct Group {
    pub count: u64,
    pub label: Label,
}

/// Plans the values of a node.
pub trait Planner {
    fn plan(&self, label: Label) -> Outcome;
    /// Counts some work against the bound on steps.
    fn spend(&self, steps: usize) -> Result<(), Stop>;
}
