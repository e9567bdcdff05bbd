//! Finds values for one step that meet its lower and upper bounds together.

use super::plan::{Clash, Group, Label, Plan, Planner, Stop, Values};
use crate::{
    find::{
        logic::{Count, Formula, Logic},
        terms::{Hint, Rest, Test},
    },
    query::Step,
    support::{Set, limits},
};
use std::{cmp::Reverse, collections::BTreeSet, rc::Rc};

/// A bound on how many values satisfy a filler.
#[derive(Clone, Copy)]
struct Quota {
    /// The position of the fact that states it.
    fact: usize,
    filler: Formula,
    /// For a lower bound, how many are still needed. For an upper one, how many more there may be.
    left: u64,
}

pub enum Unmet {
    /// The facts at these positions clash.
    Clash(BTreeSet<usize>, Clash),
    Unknown(String),
}

/// A value that is being decided on.
#[derive(Clone)]
struct Candidate {
    label: Label,
    plan: Rc<Plan>,
}

pub struct Counter<'a> {
    logic: &'a Logic<'a>,
    planner: &'a dyn Planner,
    lower: Vec<Quota>,
    upper: Vec<Quota>,
    /// Upper bounds of zero, each with what it asks of every value.
    universal: Vec<Quota>,
    /// What every value has to satisfy.
    base: Label,
    groups: Vec<Group>,
    /// The bounds that have stood in the way, and the proofs about single values.
    blamed: BTreeSet<usize>,
    proof: Clash,
    /// What was left of the bounds, each time that no way on was found.
    dead_ends: Set<Vec<u64>>,
}

impl<'a> Counter<'a> {
    /// `arrival` is true of any value of the step.
    pub fn new(logic: &'a Logic<'a>, planner: &'a dyn Planner, arrival: Label) -> Self {
        let (lower, upper, universal, groups, blamed, proof, dead_ends) = Default::default();
        Self { logic, planner, lower, upper, universal, base: arrival, groups, blamed, proof, dead_ends }
    }

    pub fn add(&mut self, fact: usize, count: Count<Step>, holds: bool) {
        match (holds, count.least) {
            (true, left) => self.lower.push(Quota { fact, filler: count.filler, left }),
            (false, 1) => {
                self.universal.push(Quota { fact, filler: !count.filler, left: 0 });
                self.base.push(!count.filler);
            }
            (false, least) => self.upper.push(Quota { fact, filler: count.filler, left: least - 1 }),
        }
    }

    pub fn solve(mut self, step: Step) -> Result<Values, Unmet> {
        let is_any = |quota: &Quota| quota.filler == Formula::TRUE && quota.left == 1;
        let is_free = self.upper.is_empty() && self.universal.is_empty() && self.lower.iter().all(is_any);
        let fillers = self.lower.iter().chain(&self.upper).map(|quota| quota.filler).collect();
        let most = self.upper.iter().map(|quota| quota.left).min().unwrap_or(u64::MAX);
        match self.prepare().and_then(|is_possible| Ok(is_possible && self.fill()?)) {
            Ok(true) => Ok(Values { step, groups: self.groups, universal: self.base, fillers, most, is_free }),
            Ok(false) => Err(Unmet::Clash(self.blamed, self.proof)),
            Err(reason) => Err(Unmet::Unknown(reason)),
        }
    }

    /// None if no value satisfies the label.
    fn attempt(&mut self, label: Label) -> Result<Option<Candidate>, String> {
        match self.planner.plan(label.clone()) {
            Ok(plan) => Ok(Some(Candidate { label, plan })),
            Err(Stop::Unknown(reason)) => Err(reason),
            Err(Stop::Clash(clash)) => {
                let involved = self.universal.iter().filter(|quota| clash.core.contains(&quota.filler));
                self.blamed.extend(involved.map(|quota| quota.fact));
                self.proof.include(&clash);
                Ok(None)
            }
        }
    }

    fn extended(&mut self, label: &[Formula], formula: Formula) -> Result<Option<Candidate>, String> {
        self.attempt([label, &[formula]].concat())
    }

    /// Looks for the clashes that one lower bound has alone or with one upper bound. Then it puts the most particular
    /// lower bounds first, since their values may serve the others too.
    fn prepare(&mut self) -> Result<bool, String> {
        let (base, mut order) = (self.base.clone(), Vec::new());
        for quota in self.lower.clone() {
            let Some(candidate) = self.extended(&base, quota.filler)? else { return Ok(self.blame(&[quota])) };
            for upper in self.upper.clone().into_iter().filter(|upper| upper.left < quota.left) {
                if self.extended(&candidate.label, !upper.filler)?.is_none() {
                    return Ok(self.blame(&[quota, upper]));
                }
            }
            if quota.left > 1 && self.is_scarce(&candidate, quota.left)? {
                self.blamed.extend(self.universal.iter().map(|universal| universal.fact));
                self.proof.formulas.extend(&candidate.plan.facts);
                return Ok(self.blame(&[quota]));
            }
            let is_named = |test: &Test| matches!(test, Test::OneOf(terms) if terms.len() == 1);
            order.push((!candidate.plan.terms.passes.iter().any(is_named), Reverse(candidate.plan.facts.len()), quota));
        }
        order.sort_by_key(|&(is_unnamed, size, _)| (is_unnamed, size));
        self.lower = order.into_iter().map(|(_, _, quota)| quota).collect();
        (self.blamed, self.proof) = Default::default();
        Ok(true)
    }

    fn blame(&mut self, quotas: &[Quota]) -> bool {
        self.blamed.extend(quotas.iter().map(|quota| quota.fact));
        false
    }

    /// Whether it is proved that fewer terms than are needed can satisfy a label.
    fn is_scarce(&mut self, candidate: &Candidate, needed: u64) -> Result<bool, String> {
        let needed = needed.min(limits::EDITED_VALUES) as usize;
        let (mut found, mut next) = (Vec::new(), Some(candidate.clone()));
        while let Some(Candidate { plan, .. }) = next {
            let members = self.logic.sets.members(&plan.terms, needed - found.len(), &Hint::default());
            if !matches!(members.rest, Rest::None) || members.terms.is_empty() {
                return Ok(false);
            }
            found.extend(members.terms);
            if found.len() >= needed {
                return Ok(false);
            }
            next = self.extended(&candidate.label, !self.logic.formulas.one_of(found.iter().copied()))?;
        }
        Ok(true)
    }

    /// Adds groups until no lower bound is left. If it fails, the bounds are as they were.
    fn fill(&mut self) -> Result<bool, String> {
        let Some(first) = self.lower.iter().position(|quota| quota.left > 0) else { return Ok(true) };
        if let Err(Stop::Unknown(reason)) = self.planner.spend(self.lower.len() + self.upper.len()) {
            return Err(reason);
        }
        let left: Vec<u64> = self.lower.iter().chain(&self.upper).map(|quota| quota.left).collect();
        if self.dead_ends.contains(&left) {
            return Ok(false);
        }
        let quota = self.lower[first];
        if let Some(candidate) = self.extended(&self.base.clone(), quota.filler)?
            && self.serve(&candidate, first + 1)?
        {
            return Ok(true);
        }
        self.dead_ends.insert(left);
        Ok(self.blame(&[quota]))
    }

    /// Tries the value as it is, and then as one that also serves a lower bound from `start` on.
    fn serve(&mut self, candidate: &Candidate, start: usize) -> Result<bool, String> {
        if self.avoid(candidate, 0)? {
            return Ok(true);
        }
        for position in start..self.lower.len() {
            let quota = self.lower[position];
            if quota.left > 0
                && !candidate.label.contains(&quota.filler)
                && quota.filler != Formula::TRUE
                && let Some(both) = self.extended(&candidate.label, quota.filler)?
                && self.serve(&both, position + 1)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Decides for each upper bound from `position` on whether the value keeps out of it, or counts towards it.
    fn avoid(&mut self, candidate: &Candidate, position: usize) -> Result<bool, String> {
        let Some(&quota) = self.upper.get(position) else { return self.take(candidate) };
        let outside = self.extended(&candidate.label, !quota.filler)?;
        // Keeping out comes second where it takes more triples, as a further class does.
        let is_dear = outside.as_ref().is_some_and(|outside| outside.plan.is_larger_than(&candidate.plan));
        if is_dear && quota.left > 0 && self.avoid(candidate, position + 1)? {
            return Ok(true);
        }
        if let Some(outside) = outside
            && self.avoid(&outside, position + 1)?
        {
            return Ok(true);
        }
        if quota.left == 0 {
            return Ok(self.blame(&[quota]));
        }
        Ok(!is_dear && self.avoid(candidate, position + 1)?)
    }

    /// Takes as many such values as are of use, or else one.
    fn take(&mut self, candidate: &Candidate) -> Result<bool, String> {
        let (lower, upper, mut label) = (self.lower.clone(), self.upper.clone(), candidate.label.clone());
        let is_served = |quota: &Quota| quota.left > 0 && (candidate.plan.has(quota.filler));
        let is_counted = |quota: &Quota| !candidate.label.contains(&!quota.filler);
        let bounds =
            lower.iter().filter(|quota| is_served(quota)).chain(upper.iter().filter(|quota| is_counted(quota)));
        let most = bounds.map(|quota| quota.left).min().unwrap_or(1);
        label.extend(lower.iter().filter(|quota| is_served(quota)).map(|quota| quota.filler));
        for count in if most > 1 { vec![most, 1] } else { vec![1] } {
            self.lower.iter_mut().filter(|quota| is_served(quota)).for_each(|quota| quota.left -= count);
            self.upper.iter_mut().filter(|quota| is_counted(quota)).for_each(|quota| quota.left -= count);
            self.groups.push(Group { count, label: label.clone() });
            if self.fill()? {
                return Ok(true);
            }
            self.groups.pop();
            (self.lower, self.upper) = (lower.clone(), upper.clone());
        }
        Ok(false)
    }
}
