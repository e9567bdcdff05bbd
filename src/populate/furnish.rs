//! Giving a node the values that its property shapes ask for.

use super::{
    draft::Draft,
    needs::{Duty, Needs},
    wish::{Goal, Lead},
};
use crate::{
    query::Step,
    rdf::{Id, Triple},
    shapes::{Bound, Check, ConstraintId, Pair},
    support::limits,
};

/// The largest maximum that is filled up to. Above it, and where there is none, several means two.
const FILLED: u64 = 50;

fn several(least: u64, most: Option<u64>) -> u64 {
    most.filter(|&most| most <= FILLED).unwrap_or((least + 1).clamp(2, most.unwrap_or(u64::MAX).max(2)))
}

fn wants_several(leads: &[Lead]) -> bool {
    leads.iter().any(|lead| lead.route.is_empty() && lead.goal == Goal::Several)
}

impl<'a> Draft<'a> {
    /// One node's values can give an earlier node more to do.
    pub(super) fn furnish_all(&mut self) {
        let is_open = |draft: &Self, at: usize| {
            let needs = &draft.nodes[at].needs;
            needs.surround.is_some() || !needs.list.is_empty() || needs.duties.iter().any(|duty| !duty.is_done)
        };
        while (0..self.nodes.len()).any(|at| is_open(self, at)) && !self.is_too_large {
            (0..self.nodes.len()).for_each(|at| self.furnish(at));
        }
    }

    pub(super) fn furnish(&mut self, at: usize) {
        if std::mem::replace(&mut self.nodes[at].is_busy, true) {
            return;
        }
        if let Some((wish, constraint)) = self.nodes[at].needs.surround.take() {
            self.surround(at, constraint);
            self.is_granted[wish] = true;
        }
        self.make_list(at);
        while let Some(next) = self.next_duty(at).filter(|_| !self.is_too_large) {
            self.nodes[at].needs.duties[next].is_done = true;
            self.fulfil(at, next);
        }
        let (vocab, node) = (self.guide.terms.vocab(), self.nodes[at].id);
        if !self.ends(at, Step::forward(vocab.first)).is_empty() && self.ends(at, Step::forward(vocab.rest)).is_empty()
        {
            self.add(Triple::new(node, vocab.rest, vocab.nil));
        }
        self.nodes[at].is_busy = false;
    }

    /// Makes a node the head of a list, if its shapes ask for one.
    fn make_list(&mut self, head: usize) {
        let (shapes, vocab) = (self.guide.shapes, self.guide.terms.vocab());
        let (asked, first) = (std::mem::take(&mut self.nodes[head].needs.list), Step::forward(vocab.first));
        if asked.is_empty() || !self.ends(head, first).is_empty() {
            return;
        }
        let (mut least, mut most) = (1, None::<u64>);
        for (constraint, _) in &asked {
            match shapes[*constraint].check {
                Check::ListLength(Bound::Min(bound)) => least = least.max(bound),
                Check::ListLength(Bound::Max(bound)) => most = Some(bound.min(most.unwrap_or(bound))),
                _ => {}
            }
        }
        let length = if self.nodes[head].needs.edge.is_some() { several(least, most).max(least) } else { least };
        let mut cell = head;
        for position in 1..=length {
            let mut member = Needs::default();
            for (constraint, leads) in &asked {
                for &shape in shapes[*constraint].check.shapes() {
                    let leads = if position == 1 { Lead::through(leads, *constraint, shape) } else { Vec::new() };
                    self.judge_by(&mut member, shape, &leads);
                }
            }
            self.add_value(cell, first, member, &[]);
            let mut rest = Needs::default();
            rest.checks.push(asked[0].0);
            let next =
                if position < length { self.create(rest, Some((cell, Step::forward(vocab.rest)))) } else { None };
            self.add(Triple::new(self.nodes[cell].id, vocab.rest, next.map_or(vocab.nil, |next| self.nodes[next].id)));
            let Some(next) = next else { return };
            cell = next;
        }
    }

    /// The most particular first: its values may serve the others too.
    fn next_duty(&self, at: usize) -> Option<usize> {
        let rank = |duty: &Duty| {
            let demand = self.guide.demand(duty.shape);
            let is_plain = [demand.named.is_empty(), demand.qualified.is_empty(), duty.leads.is_empty()];
            (
                duty.way[0] != self.guide.typed(),
                is_plain,
                demand.pairs.is_empty(),
                demand.ways.len() > 1,
                duty.way.len(),
            )
        };
        let open = self.nodes[at].needs.duties.iter().enumerate().filter(|entry| !entry.1.is_done);
        open.min_by_key(|entry| rank(entry.1)).map(|entry| entry.0)
    }

    /// Makes the nodes of the draft that a step leads to heed the duties on that step.
    pub(super) fn pass_on(&mut self, at: usize, step: Step) {
        let ends: Vec<usize> = self.ends(at, step).into_iter().filter_map(|end| self.position(end)).collect();
        for other in ends {
            let is_news = |duty: &&Duty| duty.way[0] == step && !self.nodes[other].needs.has_heeded(duty);
            let duties: Vec<Duty> = self.nodes[at].needs.duties.iter().filter(is_news).cloned().collect();
            if !duties.is_empty() {
                self.change_needs(other, |draft, needs| duties.iter().for_each(|duty| draft.heed(needs, duty, &[])));
            }
        }
    }

    /// The values that a duty has so far.
    fn values(&self, at: usize, duty: &Duty) -> Vec<Id> {
        match (duty.is_whole, duty.way) {
            (true, _) => self.guide.model.program.values(self.view(), self.nodes[at].id, duty.shape).to_vec(),
            (false, [step]) => self.ends(at, *step),
            _ => Vec::new(),
        }
    }

    /// Whether one more value for a step would pass every maximum and every closed shape.
    pub(super) fn has_room(&self, at: usize, step: Step) -> bool {
        let needs = &self.nodes[at].needs;
        let is_full = |duty: &Duty| {
            let most = self.guide.demand(duty.shape).most.filter(|_| duty.way == [step]);
            most.is_some_and(|most| self.values(at, duty).len() as u64 >= most)
        };
        let forbids = |&own: &ConstraintId| matches!(&self.guide.shapes[own].check, Check::Closed(allowed) if !allowed.contains(&step.predicate));
        !needs.duties.iter().any(is_full) && (step.is_inverse || !needs.checks.iter().any(forbids))
    }

    fn fulfil(&mut self, at: usize, position: usize) {
        let duty = self.nodes[at].needs.duties[position].clone();
        let (demand, step) = (self.guide.demand(duty.shape), duty.way[0]);
        self.pass_on(at, step);
        if !duty.provides {
            return;
        }
        if duty.way.len() > 1 {
            return self.lead_on(at, &duty);
        }
        let equal = demand.pairs.iter().filter(|pair| matches!(pair.0, Pair::Equals | Pair::Subset) && duty.is_whole);
        let equal: Vec<Step> = equal.map(|pair| Step::forward(pair.1)).collect();
        let copies: Vec<Id> = equal.iter().flat_map(|&other| self.ends(at, other)).collect();
        for &value in demand.named.iter().chain(&copies) {
            if !self.values(at, &duty).contains(&value) {
                self.link(at, step, value);
            }
        }
        let (wished, others): (Vec<ConstraintId>, Vec<ConstraintId>) =
            demand.qualified.iter().partition(|&&own| duty.leads.iter().any(|lead| lead.passes(own)));
        wished.into_iter().chain(others).for_each(|constraint| self.qualify(at, &duty, constraint));

        // A second class would make the node another kind of thing.
        let is_several = wants_several(&duty.leads) && step != self.guide.typed();
        let wanted = if is_several { several(demand.least, demand.most).max(demand.least) } else { demand.least };
        let have = self.values(at, &duty).len() as u64;
        let waiting = self.value_leads(at, position, false);
        let is_wished = waiting
            .iter()
            .any(|lead| have <= u64::from(demand.is_reflexive) || !lead.route.is_empty() || lead.goal != Goal::Reach);
        self.is_too_large |= wanted > limits::EDITED_VALUES;
        for _ in 0..wanted.saturating_sub(have).max(is_wished.into()) {
            if self.is_too_large || self.add_furnished(at, step, Needs::default()).is_none() {
                break;
            }
        }
        // Where there was no room for a new value, one that is there has to do.
        let (left, ends) = (self.value_leads(at, position, true), self.ends(at, step));
        if let Some(other) = ends.iter().find_map(|&end| self.position(end)).filter(|_| !left.is_empty()) {
            self.change_needs(other, |draft, needs| draft.judge_by(needs, duty.shape, &left));
        } else if !ends.is_empty() {
            let reached = left.iter().filter(|lead| lead.route.is_empty() && lead.goal == Goal::Reach);
            reached.for_each(|lead| self.is_granted[lead.wish] = true);
        }
        for other in equal {
            self.values(at, &duty).into_iter().for_each(|value| self.link(at, other, value));
        }
    }

    /// The leads of a duty that any one of its values can follow. If `takes`, no other value will.
    pub(super) fn value_leads(&mut self, at: usize, position: usize, takes: bool) -> Vec<Lead<'a>> {
        let duty = &mut self.nodes[at].needs.duties[position];
        let qualified = &self.guide.demand(duty.shape).qualified;
        let is_for_value = |lead: &Lead| {
            !matches!((lead.route, lead.goal), ([], Goal::Surround(_)))
                && !qualified.iter().any(|&own| lead.passes(own))
        };
        let leads = duty.leads.iter().copied().filter(is_for_value).collect();
        duty.leads.retain(|lead| !takes || !is_for_value(lead));
        leads
    }

    fn add_furnished(&mut self, at: usize, step: Step, needs: Needs<'a>) -> Option<Id> {
        let value = self.add_value(at, step, needs, &[])?;
        self.position(value).into_iter().for_each(|other| self.furnish(other));
        Some(value)
    }

    /// Hands a duty on to a node in the middle of its path.
    fn lead_on(&mut self, at: usize, duty: &Duty<'a>) {
        let (demand, values) = (self.guide.demand(duty.shape), self.values(at, duty));
        let is_due = |&own: &ConstraintId| self.missing(at, own, &values, 0) > 0;
        let is_wished = duty.leads.iter().any(|lead| !matches!((lead.route, lead.goal), ([], Goal::Surround(_))));
        if !is_wished
            && demand.least <= values.len() as u64
            && demand.named.iter().all(|value| values.contains(value))
            && !demand.qualified.iter().any(is_due)
        {
            return;
        }
        let onward = duty.onward(true, duty.leads.clone());
        match self.ends(at, duty.way[0]).into_iter().find_map(|end| self.position(end)) {
            Some(middle) => {
                self.nodes[middle].needs.duties.push(onward);
                self.furnish(middle);
            }
            None => {
                let mut needs = Needs::default();
                needs.duties.push(onward);
                needs.is_wished = true;
                self.add_furnished(at, duty.way[0], needs);
            }
        }
    }

    /// How many values a qualified count lacks, if it is to have at least `wished`.
    fn missing(&self, at: usize, constraint: ConstraintId, values: &[Id], wished: u64) -> u64 {
        let Check::Qualified { shapes, bound, .. } = &self.guide.shapes[constraint].check else { return 0 };
        let wanted = if let Bound::Min(least) = *bound { least.max(wished) } else { wished };
        let validator = self.validator();
        let counts = |&&value: &&Id| {
            self.position(value).is_some_and(|other| self.nodes[other].needs.shapes.contains(&shapes[0]))
                || validator.passes(self.nodes[at].id, constraint, value)
        };
        wanted.saturating_sub(if wanted == 0 { 0 } else { values.iter().filter(counts).count() as u64 })
    }

    fn qualify(&mut self, at: usize, duty: &Duty<'a>, constraint: ConstraintId) {
        let shapes = self.guide.shapes;
        let Check::Qualified { shapes: held, .. } = &shapes[constraint].check else { return };
        let (shape, step) = (held[0], duty.way[0]);
        let mut leads = Lead::through(&duty.leads, constraint, shape);
        let most = self.guide.demand(duty.shape).qualified.iter().find_map(|&own| match shapes[own].check {
            Check::Qualified { bound: Bound::Max(most), .. } => Some(most),
            _ => None,
        });
        let wished = if wants_several(&leads) { several(0, most) } else { u64::from(!leads.is_empty()) };
        let values = self.values(at, duty);
        let missing = self.missing(at, constraint, &values, wished);
        self.is_too_large |= missing > limits::EDITED_VALUES;
        let mut spare: Vec<usize> = values.iter().filter_map(|&value| self.position(value)).collect();
        // A wish goes to a value that counts already, if there is no need for another.
        spare.sort_by_key(|&other| self.nodes[other].needs.shapes.contains(&shape) == (missing == 0));
        for _ in 0..missing.max(u64::from(!leads.is_empty())) {
            let leads = std::mem::take(&mut leads);
            let mut needs = Needs::default();
            self.enter(&mut needs, shape, &leads);
            let takes_spare = missing == 0 && !spare.is_empty();
            if self.is_too_large || !takes_spare && self.add_furnished(at, step, needs).is_some() {
                continue;
            }
            let Some(other) = spare.pop() else { return };
            self.change_needs(other, |draft, needs| draft.enter(needs, shape, &leads));
            self.furnish(other);
        }
    }
}
