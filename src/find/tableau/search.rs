//! The search for one node's plan: draw what follows, choose among branches, and jump back to what a clash rests on.

use super::{
    branch::{Branch, Conflict},
    memory::Memory,
    plan::{Label, Outcome, Plan, Planner, Stop, Values},
    rules::Rules,
    theory::{Axiom, Reading, Theory},
    values::{Counter, Unmet},
};
use crate::{
    find::{
        logic::{Form, Formula, Logic},
        terms::{TermSet, Test},
    },
    query::Step,
    rdf::{Id, Triple},
    support::{Map, limits},
};
use std::{cell::Cell, rc::Rc};

/// The most triples of one predicate in the background whose ends a proof goes through.
const BACKGROUND_LINKS: usize = 200;

#[derive(Clone, Copy)]
pub struct Tableau<'a> {
    pub logic: &'a Logic<'a>,
    pub theory: &'a Theory,
    pub reading: Reading,
    /// It belongs to this theory, reading and variation.
    pub memory: &'a Memory,
    pub variation: Option<Variation<'a>>,
    /// What the current question may still spend.
    pub steps: &'a Cell<usize>,
}

/// Some axioms of the theory are replaced.
#[derive(Clone, Copy)]
pub struct Variation<'a> {
    pub changed: &'a Map<usize, Axiom>,
    /// That of the theory as it is. Its plans are preferred, and its proofs hold if they use no changed axiom.
    pub original: &'a Memory,
    /// Whether every plan for the theory as it is will still do.
    pub is_weaker: bool,
}

impl Planner for Tableau<'_> {
    fn plan(&self, label: Label) -> Outcome {
        Tableau::plan(self, label)
    }

    fn spend(&self, steps: usize) -> Result<(), Stop> {
        let left = self.steps.get().checked_sub(steps);
        self.steps.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| Stop::Unknown("it passed its limit of steps".into()))
    }
}

impl Tableau<'_> {
    pub fn plan(&self, mut label: Label) -> Outcome {
        label.retain(|&formula| formula != Formula::TRUE);
        label.sort_unstable();
        label.dedup();
        self.spend(1 + label.len())?;
        let deferring = label.iter().filter(|&&formula| self.logic.formulas.defers(formula)).count();
        // A guess need not be sure that a cycle puts a witness off for ever, in order to keep away from it.
        let is_pure = deferring == 1 || deferring > 1 && self.reading == Reading::Guess;
        if let Some(known) = self.memory.recall(&label, is_pure) {
            return known;
        }
        if self.memory.depth() >= limits::SPECIMEN_NODES {
            return Err(Stop::Unknown(format!("it needs a chain of more than {} nodes", limits::SPECIMEN_NODES)));
        }
        self.memory.open(label.clone(), is_pure);
        let outcome = self.original_outcome(&label).unwrap_or_else(|| Search::new(*self).run(&label));
        self.memory.close(&outcome);
        outcome
    }

    fn original_outcome(&self, label: &Label) -> Option<Outcome> {
        let variation = self.variation?;
        let outcome = Tableau { memory: variation.original, variation: None, ..*self }.plan(label.clone());
        let holds = match &outcome {
            Ok(_) => variation.is_weaker,
            Err(Stop::Clash(clash)) => !clash.axioms.iter().any(|axiom| variation.changed.contains_key(axiom)),
            Err(Stop::Unknown(_)) => false,
        };
        holds.then_some(outcome)
    }

    /// What is true of any value of a step.
    pub fn arrival(&self, step: Step) -> Label {
        let (formulas, links) = (&self.logic.formulas, self.theory.background.pairs(step.predicate));
        let (arrival, in_data) = (formulas.has(step.reversed()), formulas.of(Form::InData));
        match self.reading {
            Reading::Guess => vec![arrival, in_data],
            Reading::Sound if links.len() > BACKGROUND_LINKS => vec![arrival],
            // A value that is not in the data is at the end of one of the background's own triples.
            Reading::Sound => {
                let ends = links.iter().map(|&(s, o)| step.ends(Triple::new(s, step.predicate, o)).1);
                vec![arrival, formulas.or([in_data, formulas.one_of(ends)])]
            }
        }
    }
}

enum Failed {
    Conflict(Conflict),
    Unknown(String),
}

impl From<Conflict> for Failed {
    fn from(conflict: Conflict) -> Self {
        Self::Conflict(conflict)
    }
}

struct Search<'a> {
    tableau: Tableau<'a>,
    rules: Rules<'a>,
    branch: Branch,
    /// The values that were found for steps on this branch. Of two for one step, the later counts.
    solved: Vec<Values>,
}

impl<'a> Search<'a> {
    fn new(tableau: Tableau<'a>) -> Self {
        let Tableau { logic, theory, reading, variation, .. } = tableau;
        let rules = Rules { logic, theory, reading, changed: variation.map(|variation| variation.changed) };
        Self { tableau, rules, branch: Branch::default(), solved: Vec::new() }
    }

    fn run(mut self, label: &Label) -> Outcome {
        let given = label.iter().try_for_each(|&formula| self.rules.ask(&mut self.branch, formula, &[]));
        match given.map_err(Failed::from).and_then(|()| self.extend(0)) {
            Ok(()) => Ok(Rc::new(self.into_plan())),
            Err(Failed::Unknown(reason)) => Err(Stop::Unknown(reason)),
            Err(Failed::Conflict(conflict)) => {
                let Conflict { facts, mut proof } = self.branch.trace(conflict, 0);
                proof.core = facts.into_iter().map(|position| self.branch.facts[position].formula).collect();
                Err(Stop::Clash(Rc::new(proof)))
            }
        }
    }

    /// Completes a branch whose facts from `start` on are new.
    fn extend(&mut self, start: usize) -> Result<(), Failed> {
        let choice = self.rules.saturate(&mut self.branch, start)?;
        if let Err(Stop::Unknown(reason)) = self.tableau.spend(self.branch.facts.len()) {
            return Err(Failed::Unknown(reason));
        }
        if self.branch.is_tangled && self.tableau.reading == Reading::Sound {
            self.tableau.memory.tangle();
        }
        self.check_term(start)?;
        self.check_steps(start)?;
        let Some(choice) = choice else { return Ok(()) };

        let (length, solved) = (self.branch.facts.len(), self.solved.len());
        let mut all = Conflict::of(choice.premises);
        for option in choice.options {
            let chosen = self.rules.ask(&mut self.branch, option, &[]);
            let mut conflict = match chosen.map_err(Failed::from).and_then(|()| self.extend(length)) {
                Err(Failed::Conflict(conflict)) => self.branch.trace(conflict, length),
                done => return done,
            };
            self.branch.truncate(length);
            self.solved.truncate(solved);
            if !conflict.facts.remove(&length) {
                return Err(conflict.into());
            }
            all.include(conflict);
        }
        Err(all.into())
    }

    fn tests(&self) -> Vec<Tested> {
        let formulas = &self.tableau.logic.formulas;
        let mut tests = Vec::new();
        for (position, fact) in self.branch.facts.iter().enumerate() {
            if let Form::Test(test) = formulas.form(fact.formula) {
                tests.push(Tested { position, test: test.clone(), passes: fact.formula.is_positive() });
            }
        }
        tests
    }

    fn check_term(&self, start: usize) -> Result<(), Conflict> {
        let mut tests = self.tests();
        let is_empty = |tests: &[Tested]| self.tableau.logic.sets.is_empty(&set_of(tests));
        if tests.last().is_none_or(|last| last.position < start) || !is_empty(&tests) {
            return Ok(());
        }
        for position in (0..tests.len()).rev() {
            let test = tests.remove(position);
            if !is_empty(&tests) {
                tests.insert(position, test);
            }
        }
        Err(Conflict::of(tests.iter().map(|own| own.position)))
    }

    fn check_steps(&mut self, start: usize) -> Result<(), Failed> {
        let (logic, facts) = (self.tableau.logic, &self.branch.facts);
        let count = |position: usize| match logic.formulas.form(facts[position].formula) {
            Form::AtLeast(count) => Some(*count),
            _ => None,
        };
        let (mut steps, mut counters) = (Vec::new(), Map::default());
        for step in (start..facts.len()).filter_map(count).map(|count| count.path) {
            counters.entry(step).or_insert_with(|| {
                steps.push(step);
                Counter::new(logic, &self.tableau, self.tableau.arrival(step))
            });
        }
        for (position, fact) in facts.iter().enumerate() {
            if let Some(count) = count(position)
                && let Some(counter) = counters.get_mut(&count.path)
            {
                counter.add(position, count, fact.formula.is_positive());
            }
        }
        for step in steps {
            match counters.remove(&step).map(|counter| counter.solve(step)) {
                Some(Err(Unmet::Clash(facts, proof))) => return Err(Conflict { facts, proof }.into()),
                Some(Err(Unmet::Unknown(reason))) => return Err(Failed::Unknown(reason)),
                solved => self.solved.extend(solved.and_then(Result::ok)),
            }
        }
        Ok(())
    }

    fn into_plan(self) -> Plan {
        let (formulas, terms) = (&self.tableau.logic.formulas, set_of(&self.tests()));
        let mut facts: Vec<Formula> = self.branch.facts.iter().map(|fact| fact.formula).collect();
        let class = |&fact: &Formula| match formulas.form(fact) {
            Form::Class(class) if fact.is_positive() && self.branch.asked.contains(&fact) => Some(*class),
            _ => None,
        };
        let classes: Vec<Id> = facts.iter().filter_map(class).collect();
        facts.sort_unstable();
        let mut steps = self.solved;
        steps.reverse();
        steps.sort_by_key(|values| (values.step.predicate, values.step.is_inverse));
        steps.dedup_by_key(|values| values.step);
        Plan { facts, terms, classes, steps }
    }
}

/// A fact that tests the node itself.
struct Tested {
    /// Among the facts of the branch.
    position: usize,
    test: Test,
    passes: bool,
}

fn set_of(tests: &[Tested]) -> TermSet {
    let those = |passes: bool| tests.iter().filter(|own| own.passes == passes).map(|own| own.test.clone()).collect();
    TermSet { passes: those(true), fails: those(false) }
}
