//! The nodes of a draft, and the work of making each one satisfy its label.

use super::{
    classes::{self, Typing},
    draft::Draft,
    pairs::Pinner,
    values::{Chooser, Place},
};
use crate::{
    find::{
        logic::{Form, Formula, Formulas, Truth},
        tableau::{Label, Plan, Stop, Tableau, Values},
        terms::{Hint, NAMESPACE},
    },
    query::Step,
    rdf::{GO, Id, Kind, Pattern, Triple, literal},
    support::{Map, Set, limits},
};
use std::{cell::RefCell, collections::VecDeque, rc::Rc};

/// What to prefer where the shapes leave a choice.
#[derive(Clone, Copy)]
pub struct Taste<'a> {
    pub variant: u64,
    /// The shapes' own examples and defaults, by property.
    pub examples: &'a Map<Id, Vec<Id>>,
    /// Classes whose direct instances have been seen to fail.
    pub avoided: &'a RefCell<Set<Id>>,
}

#[derive(Default)]
struct Node {
    plan: Option<Rc<Plan>>,
    /// Those that this builder has added.
    links: Vec<(Step, Id)>,
    is_queued: bool,
}

/// A node's plan, given what it has already.
struct Described {
    label: Label,
    plan: Rc<Plan>,
    /// The values that it has, by the formulas that describe them.
    values: Map<Formula, Id>,
}

pub struct Builder<'a> {
    tableau: Tableau<'a>,
    formulas: &'a Formulas,
    /// Of the graph so far, with its rules run.
    truth: &'a Truth<'a>,
    taste: Taste<'a>,
    draft: Draft,
    nodes: Map<Id, Node>,
    /// The nodes that another may share, in the order of their making.
    shareable: Vec<Id>,
    added: Set<Triple>,
    queue: VecDeque<Id>,
}

impl<'a> Builder<'a> {
    pub fn new(tableau: Tableau<'a>, truth: &'a Truth<'a>, taste: Taste<'a>, draft: Draft) -> Self {
        let (nodes, shareable, added, queue) = Default::default();
        Self { tableau, formulas: &tableau.logic.formulas, truth, taste, draft, nodes, shareable, added, queue }
    }

    /// Makes a node for a goal, unless the goal names one.
    pub fn add_focus(&mut self, goal: Formula) -> Result<(), Stop> {
        let focus = self.add_root(goal)?;
        self.draft.foci.push(focus);
        Ok(())
    }

    fn add_root(&mut self, formula: Formula) -> Result<Id, Stop> {
        let label = vec![formula, self.formulas.of(Form::InData)];
        let root = self.choose(Place::default(), &label, 1)?[0];
        self.require(root, &label);
        Ok(root)
    }

    pub fn require(&mut self, node: Id, label: &[Formula]) {
        let (required, own) = (self.draft.required.entry(node).or_default(), self.nodes.entry(node).or_default());
        required.extend(label.iter().filter(|formula| !required.contains(formula)).collect::<Vec<_>>());
        if own.plan.as_ref().is_none_or(|plan| !label.iter().all(|&formula| plan.has(formula))) {
            self.enqueue(node);
        }
    }

    fn enqueue(&mut self, node: Id) {
        if !std::mem::replace(&mut self.nodes.entry(node).or_default().is_queued, true) {
            self.queue.push_back(node);
        }
    }

    pub fn finish(mut self) -> Result<Draft, Stop> {
        self.work().map(|()| self.draft)
    }

    /// Passes over the nodes that have no plan.
    pub fn finish_what_can_be(mut self) -> Draft {
        while matches!(self.work(), Err(Stop::Clash(_))) {}
        self.draft
    }

    fn work(&mut self) -> Result<(), Stop> {
        while let Some(node) = self.queue.pop_front() {
            self.nodes.entry(node).or_default().is_queued = false;
            self.furnish(node)?;
            if self.shareable.len() > limits::SPECIMEN_NODES {
                return Err(Stop::Unknown(format!("it needs more than the limit of {} nodes", limits::SPECIMEN_NODES)));
            }
        }
        Ok(())
    }

    /// The node's steps in the data, each with its value.
    fn links(&self, node: Id) -> Vec<(Step, Id)> {
        let (view, mut links) = (self.truth.validator.view, Vec::new());
        let _ = view.scan_data(Pattern::subject(node), &mut |triple| {
            links.push((Step::forward(triple.p), triple.o));
            GO
        });
        let _ = view.scan_data(Pattern::object(node), &mut |triple| {
            links.push((Step::forward(triple.p).reversed(), triple.s));
            GO
        });
        links.sort_by_key(|&(step, value)| (step.predicate, step.is_inverse, value));
        links.extend(self.nodes.get(&node).into_iter().flat_map(|own| &own.links));
        links
    }

    fn values(&self, node: Id, step: Step) -> Vec<Id> {
        let mut values = Vec::new();
        let _ = self.truth.validator.view.scan_data(step.pattern(node), &mut |triple| {
            values.push(step.ends(triple).1);
            GO
        });
        values.sort_unstable();
        let added = self.nodes.get(&node).into_iter().flat_map(|own| &own.links);
        values.extend(added.filter(|link| link.0 == step).map(|link| link.1));
        values
    }

    fn typed(&self) -> Step {
        Step::forward(self.tableau.logic.terms.vocab().rdf_type)
    }

    /// What is known of a term, apart from its values.
    fn known(&self, node: Id) -> Label {
        let mut label = self.draft.required.get(&node).cloned().unwrap_or_default();
        label.push(self.formulas.is(node));
        label.extend(self.values(node, self.typed()).into_iter().map(|class| self.formulas.of(Form::Class(class))));
        label
    }

    fn describe(&self, node: Id) -> Result<Described, Stop> {
        let (mut label, links) = (self.known(node), self.links(node));
        let steps: Set<Step> = links.iter().map(|link| link.0).collect();
        label.push(self.formulas.of(Form::InData));
        label.extend(links.iter().map(|link| self.formulas.has(link.0)));
        let (mut values, mut described) = (Map::default(), Set::default());
        loop {
            let plan = self.tableau.plan(label.clone())?;
            let related = Pinner::steps(self.formulas, &plan);
            let is_constrained = |own: &&Values| !own.is_free || related.contains(&own.step);
            let mut open = plan.steps.iter().filter(|own| steps.contains(&own.step)).filter(is_constrained);
            let Some(open) = open.find(|own| described.insert(own.step)) else {
                return Ok(Described { label, plan, values });
            };
            for &(_, value) in links.iter().filter(|link| link.0 == open.step) {
                let is_old = self.truth.validator.view.occurs(value);
                let seen = open.fillers.iter().copied().filter(|&filler| is_old && self.truth.holds(value, filler));
                let description = self.formulas.and(self.known(value).into_iter().chain(seen));
                values.insert(description, value);
                label.push(self.formulas.some(open.step, description));
            }
        }
    }

    fn furnish(&mut self, node: Id) -> Result<(), Stop> {
        let (mut described, mut unstated) = (self.describe(node)?, Vec::new());
        loop {
            let types = self.values(node, self.typed());
            let avoided = self.taste.avoided.borrow();
            let typing = Typing { tableau: self.tableau, avoided: &avoided, node, types: &types };
            let Some(class) = typing.missing(&described.plan, &unstated) else { break };
            match typing.choose(class, &described.label)? {
                Some(own) => {
                    self.nodes.entry(node).or_default().plan = None;
                    self.link(node, self.typed(), own);
                    described = self.describe(node)?;
                }
                None => unstated.push(class),
            }
        }
        let pinner = Pinner { tableau: self.tableau, hint: &|step| self.hint(node, step) };
        let plan = pinner.pin(described.label, described.plan)?;
        self.nodes.entry(node).or_default().plan = Some(plan.clone());
        for values in &plan.steps {
            self.supply(node, values, &described.values)?;
        }
        let types = self.values(node, self.typed());
        for &class in &plan.classes {
            for triple in classes::route(self.tableau, &types, class, unstated.contains(&class)) {
                self.link(triple.s, Step::forward(triple.p), triple.o);
            }
        }
        plan.facts.iter().try_for_each(|&fact| self.bring_about(node, &plan, fact))
    }

    /// For the facts that no value of a planned step makes true.
    fn bring_about(&mut self, node: Id, plan: &Plan, fact: Formula) -> Result<(), Stop> {
        let terms = self.tableau.logic.terms;
        match (self.formulas.form(fact), fact.is_positive()) {
            (Form::Closed(allowed), false) => {
                let is_beyond = |link: &(Step, Id)| !link.0.is_inverse && !allowed.contains(&link.0.predicate);
                if !self.links(node).iter().any(is_beyond) {
                    let names =
                        (1..).map(|number| terms.intern_iri(&format!("{NAMESPACE}remark{}", "s".repeat(number - 1))));
                    let predicate = names.into_iter().find(|&name| terms.is_new(name)).unwrap_or_default();
                    self.link(node, Step::forward(predicate), terms.intern(&literal::string("Checked by hand")));
                }
            }
            (&Form::Somewhere(wanted), true) => {
                let has_it = |own: &Label| own.contains(&wanted);
                if !plan.has(wanted) && !self.draft.required.values().any(has_it) {
                    self.add_root(wanted)?;
                }
            }
            (Form::Opaque(_), false) if !self.draft.refuted.contains(&(node, !fact)) => {
                self.draft.refuted.push((node, !fact));
            }
            _ => {}
        }
        Ok(())
    }

    fn supply(&mut self, node: Id, values: &Values, described: &Map<Formula, Id>) -> Result<(), Stop> {
        let step = values.step;
        if values.is_free && !self.values(node, step).is_empty() {
            return Ok(());
        }
        for group in &values.groups {
            let (descriptions, label): (Label, Label) =
                group.label.iter().partition(|own| described.contains_key(*own));
            if let Some(description) = descriptions.first() {
                self.require(described[description], &label);
                self.link(node, step, described[description]);
                continue;
            }
            if group.count > limits::EDITED_VALUES {
                let limit = limits::EDITED_VALUES;
                return Err(Stop::Unknown(format!("it needs more than the limit of {limit} values for one property")));
            }
            let mut left = group.count as usize;
            for shared in self.shared(node, step, &label, left)? {
                self.require(shared, &label);
                self.link(node, step, shared);
                left -= 1;
            }
            let place = Place { from: Some((node, step)), present: self.values(node, step) };
            for value in self.choose(place, &label, left)? {
                self.require(value, &label);
                self.link(node, step, value);
            }
        }
        Ok(())
    }

    /// Nodes that are there and would do as they are, neighbours first. They keep the graph small, and end cycles.
    fn shared(&self, node: Id, step: Step, label: &[Formula], wanted: usize) -> Result<Vec<Id>, Stop> {
        if !Chooser::is_structured(&*self.tableau.plan(label.to_vec())?) {
            return Ok(Vec::new());
        }
        let (back, present) = (step.reversed(), self.values(node, step));
        let arrival = self.formulas.has(back);
        let is_harmless = self.tableau.theory.triggered(arrival, self.tableau.reading).next().is_none();
        let fits = |&other: &Id| {
            let Some(plan) = self.nodes.get(&other).and_then(|own| own.plan.as_ref()) else { return false };
            let has_room = |own: &Values| (self.values(other, back).len() as u64) < own.most;
            label.iter().all(|&formula| plan.has(formula) || formula == arrival && is_harmless)
                && other != node
                && !present.contains(&other)
                && !plan.has(!arrival)
                && plan.values(back).is_none_or(has_room)
        };
        let mut found: Vec<Id> = self.shareable.iter().copied().filter(fits).collect();
        let neighbours = self.nodes.get(&node).map_or(&[][..], |own| &own.links);
        found.sort_by_key(|other| !neighbours.iter().any(|link| link.1 == *other));
        found.truncate(wanted);
        Ok(found)
    }

    fn hint(&self, node: Id, step: Step) -> Hint {
        let mut preferred = Vec::new();
        // The data must say again what the background says of the node, for a validator that reads only the data.
        let _ = self.tableau.theory.background.scan(step.pattern(node), &mut |triple| {
            preferred.push(step.ends(triple).1);
            GO
        });
        preferred.extend(self.taste.examples.get(&step.predicate).into_iter().flatten().filter(|_| !step.is_inverse));
        let class = self.values(node, self.typed()).first().copied();
        let rank = Draft::noun_of(self.tableau.logic.terms, node).map_or(0, |(_, before)| before);
        Hint { property: Some(step.predicate), class, preferred, variant: self.taste.variant + rank, wants_node: false }
    }

    fn choose(&mut self, place: Place, label: &Label, count: usize) -> Result<Vec<Id>, Stop> {
        let terms = self.tableau.logic.terms;
        let (hint, has_unique_languages) = match place.from {
            Some((node, step)) => {
                let unique = self.formulas.of(Form::UniqueLang(step));
                (self.hint(node, step), self.nodes[&node].plan.as_ref().is_some_and(|plan| plan.has(unique)))
            }
            None => (Hint { variant: self.taste.variant, ..Hint::default() }, false),
        };
        let mut chooser = Chooser::new(self.tableau, place, hint, has_unique_languages, label);
        while chooser.chosen.len() < count {
            let Some((plan, candidates)) = chooser.candidates(&mut self.draft, count)? else { break };
            for term in candidates {
                let is_plain = terms.is_new(term) && !self.nodes.contains_key(&term);
                let fits = is_plain || self.admits(term, label)?;
                chooser.decide(term, fits);
                if fits && is_plain && Chooser::is_structured(&plan) {
                    self.nodes.entry(term).or_default().plan = Some(plan.clone());
                    self.enqueue(term);
                    if terms.kind(term) == Kind::Iri || !plan.has(self.formulas.has(Step::forward(terms.vocab().first)))
                    {
                        self.shareable.push(term);
                    }
                } else if fits && is_plain && chooser.is_leaf(&plan) {
                    self.nodes.entry(term).or_default().plan = Some(plan.clone());
                }
            }
        }
        // Two groups may need the same term, which then serves both.
        for present in chooser.place.present.clone() {
            if chooser.chosen.len() < count && self.admits(present, label)? {
                chooser.chosen.push(present);
            }
        }
        chooser.finish(count)
    }

    /// Whether a term that has a part in the graph, or in the shapes, can take on a label.
    fn admits(&self, term: Id, label: &[Formula]) -> Result<bool, Stop> {
        match self.tableau.plan([&self.known(term), label].concat()) {
            Err(Stop::Clash(_)) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    fn link(&mut self, node: Id, step: Step, value: Id) {
        let triple: Triple = step.triple(node, value);
        if self.truth.validator.view.data_has(triple) || !self.added.insert(triple) {
            return;
        }
        self.draft.triples.push(triple);
        for (end, own, other, is_planned) in [(node, step, value, true), (value, step.reversed(), node, false)] {
            if self.is_disturbed(end, own, other, is_planned) {
                self.enqueue(end);
            }
            self.nodes.entry(end).or_default().links.push((own, other));
        }
    }

    /// Whether a new link gives a node something that its plan does not allow for.
    fn is_disturbed(&self, node: Id, step: Step, value: Id, is_planned: bool) -> bool {
        let (theory, has) = (self.tableau.theory, self.formulas.has(step));
        let is_trigger = |fact| theory.triggered(fact, self.tableau.reading).next().is_some();
        let Some(plan) = self.nodes.get(&node).and_then(|own| own.plan.as_ref()) else {
            return is_trigger(has) || theory.named.binary_search(&node).is_ok();
        };
        step == self.typed() && !plan.has(self.formulas.of(Form::Class(value)))
            || !plan.has(has) && is_trigger(has)
            || !is_planned && plan.values(step).is_some_and(|values| !values.is_free)
    }
}
