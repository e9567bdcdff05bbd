//! The work of making each node of a draft satisfy its label.

use super::{
    classes::{self, Typing},
    draft::Draft,
    inference::{Inference, Situation},
    nodes::Nodes,
    pairs::Pinner,
    values::{Candidates, Chooser, Place},
};
use crate::{
    find::{
        logic::{Form, Formula, Formulas, Truth},
        tableau::{Label, Plan, Stop, Tableau, Values},
        terms::{Hint, NAMESPACE},
    },
    query::Step,
    rdf::{GO, Id, literal},
    support::{Map, Set, limits},
};
use std::{cell::RefCell, collections::VecDeque, rc::Rc};

/// Nodes with one plan that may lie below each other.
const REPEATS: usize = 6;

/// What the finder knows beyond the formulas, for where they leave a choice.
#[derive(Clone, Copy)]
pub struct Taste<'a> {
    pub variant: u64,
    /// The shapes' own examples and defaults, by property.
    pub examples: &'a Map<Id, Vec<Id>>,
    /// Classes whose direct instances have been seen to fail.
    pub avoided: &'a RefCell<Set<Id>>,
    pub inference: &'a Inference,
}

/// A node's plan, given what it has already.
struct Described {
    label: Label,
    plan: Rc<Plan>,
    /// The values that it has, by the formulas that describe them.
    values: Map<Formula, Id>,
    /// The steps that only rules give it, and that nothing asks for.
    inferred: Set<Step>,
}

pub struct Builder<'a> {
    tableau: Tableau<'a>,
    formulas: &'a Formulas,
    /// Of the graph so far, with its rules run.
    truth: &'a Truth<'a>,
    taste: Taste<'a>,
    draft: Draft,
    nodes: Nodes<'a>,
    /// The new nodes that have triples of their own, in the order of their making.
    structured: Vec<Id>,
    /// For each of them, the node that it was made for, and its first plan.
    origins: Map<Id, (Option<Id>, Rc<Plan>)>,
    queue: VecDeque<Id>,
    queued: Set<Id>,
}

impl<'a> Builder<'a> {
    pub fn new(tableau: Tableau<'a>, truth: &'a Truth<'a>, taste: Taste<'a>, draft: Draft) -> Self {
        let (formulas, nodes) = (&tableau.logic.formulas, Nodes::new(truth.validator.view));
        let (structured, origins, queue, queued) = Default::default();
        Self { tableau, formulas, truth, taste, draft, nodes, structured, origins, queue, queued }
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
        let required = self.draft.required.entry(node).or_default();
        required.extend(label.iter().filter(|formula| !required.contains(formula)).collect::<Vec<_>>());
        if self.nodes.plan(node).is_none_or(|plan| !label.iter().all(|&formula| plan.has(formula))) {
            self.enqueue(node);
        }
    }

    fn enqueue(&mut self, node: Id) {
        if self.queued.insert(node) {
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
            self.queued.remove(&node);
            self.furnish(node)?;
            if self.structured.len() > limits::SPECIMEN_NODES {
                return Err(Stop::Unknown(format!("it needs more than the limit of {} nodes", limits::SPECIMEN_NODES)));
            }
        }
        Ok(())
    }

    fn typed(&self) -> Step {
        Step::forward(self.tableau.logic.terms.vocab().rdf_type)
    }

    /// What is known of a term, apart from its values.
    fn known(&self, node: Id) -> Label {
        let mut label = self.draft.required.get(&node).cloned().unwrap_or_default();
        label.push(self.formulas.is(node));
        label.extend(
            self.nodes.values(node, self.typed()).into_iter().map(|class| self.formulas.of(Form::Class(class))),
        );
        label
    }

    fn describe(&self, node: Id) -> Result<Described, Stop> {
        let (mut label, links) = (self.known(node), self.nodes.links(node));
        let is_trigger =
            |step| self.tableau.theory.triggered(self.formulas.has(step), self.tableau.reading).next().is_some();
        let counts = |&&(step, value): &&(Step, Id)| self.nodes.is_stated(step.triple(node, value)) || is_trigger(step);
        label.push(self.formulas.of(Form::InData));
        label.extend(links.iter().filter(counts).map(|link| self.formulas.has(link.0)));
        let (mut values, mut inferred, mut open) = (Map::default(), Set::default(), Set::<Step>::default());
        open.extend(links.iter().map(|link| link.0));
        loop {
            let plan = self.tableau.plan(label.clone())?;
            let related = Pinner::steps(self.formulas, &plan);
            let is_constrained = |own: &&Values| !own.is_free || related.contains(&own.step);
            let before = label.len();
            for own in plan.steps.iter().filter(is_constrained).filter(|own| open.remove(&own.step)) {
                if own.groups.is_empty() {
                    inferred.insert(own.step);
                }
                for &(_, value) in links.iter().filter(|link| link.0 == own.step) {
                    let is_old = self.truth.validator.view.occurs(value);
                    let seen = own.fillers.iter().copied().filter(|&filler| is_old && self.truth.holds(value, filler));
                    let description = self.formulas.and(self.known(value).into_iter().chain(seen));
                    values.insert(description, value);
                    label.push(self.formulas.some(own.step, description));
                }
            }
            if label.len() == before {
                return Ok(Described { label, plan, values, inferred });
            }
        }
    }

    fn furnish(&mut self, node: Id) -> Result<(), Stop> {
        let (mut described, mut unstated) = (self.describe(node)?, Vec::new());
        loop {
            let (types, avoided) = (self.nodes.values(node, self.typed()), self.taste.avoided.borrow());
            let typing = Typing { tableau: self.tableau, avoided: &avoided, node, types: &types };
            let Some(class) = typing.missing(&described.plan, &unstated) else { break };
            match typing.choose(class, &described.label)? {
                Some(own) => {
                    self.nodes.set_plan(node, None);
                    self.link(node, self.typed(), own);
                    described = self.describe(node)?;
                }
                None => unstated.push(class),
            }
        }
        let pinner = Pinner { tableau: self.tableau, hint: &|step| self.hint(node, step) };
        let plan = pinner.pin(described.label.clone(), described.plan.clone())?;
        self.nodes.set_plan(node, Some(plan.clone()));
        // A step from which the rules infer others comes first, since its values may do for those too.
        let mut steps: Vec<&Values> = plan.steps.iter().filter(|values| !values.groups.is_empty()).collect();
        steps.sort_by_cached_key(|values| std::cmp::Reverse(self.inferred_steps(node, values.step, Vec::new()).len()));
        for values in steps {
            let before = self.nodes.new_links(node).len();
            self.supply(node, &plan, values, &described)?;
            let is_affected = |link: &(Step, Id)| {
                link.0 != values.step && plan.values(link.0).is_some_and(|own| !own.groups.is_empty())
            };
            if self.nodes.new_links(node)[before..].iter().any(is_affected) {
                self.enqueue(node);
                return Ok(());
            }
        }
        let types = self.nodes.values(node, self.typed());
        let stated = types.iter().copied().filter(|&own| self.nodes.is_stated(self.typed().triple(node, own)));
        let types: Vec<Id> = stated.collect();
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
                if !self.nodes.links(node).iter().any(is_beyond) {
                    let mut name = format!("{NAMESPACE}remark");
                    while !terms.is_new(terms.intern_iri(&name)) {
                        name.push('_');
                    }
                    self.link(
                        node,
                        Step::forward(terms.intern_iri(&name)),
                        terms.intern(&literal::string("To be checked")),
                    );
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

    fn supply(&mut self, node: Id, plan: &Plan, values: &Values, described: &Described) -> Result<(), Stop> {
        let step = values.step;
        // Where it is needed, an inferred link is stated too, for a validator that lacks what the rule reads.
        if let Some(&present) = self.nodes.values(node, step).first().filter(|_| values.is_free) {
            if !self.nodes.values(node, step).iter().any(|&value| self.nodes.is_stated(step.triple(node, value))) {
                self.link(node, step, present);
            }
            return Ok(());
        }
        for group in &values.groups {
            let (descriptions, mut label): (Label, Label) =
                group.label.iter().partition(|own| described.values.contains_key(*own));
            if let Some(description) = descriptions.first() {
                self.require(described.values[description], &label);
                if !described.inferred.contains(&step) && step != self.typed() {
                    self.link(node, step, described.values[description]);
                }
                continue;
            }
            if group.count > limits::EDITED_VALUES {
                let limit = limits::EDITED_VALUES;
                return Err(Stop::Unknown(format!("it needs more than the limit of {limit} values for one property")));
            }
            let classes = self.tableau.plan(label.clone())?.classes.clone();
            let inferred = self.inferred_steps(node, step, classes);
            for other in inferred.iter().filter_map(|&other| plan.values(other)) {
                let both = [&label[..], &other.universal].concat();
                if self.tableau.plan(both.clone()).is_ok() {
                    label = both;
                }
            }
            let mut chosen = self.shared(node, &[&[step], &inferred[..]].concat(), &label, group.count as usize)?;
            let present = [self.nodes.values(node, step), chosen.clone()].concat();
            chosen.extend(self.choose(
                Place { from: Some((node, step)), present },
                &label,
                group.count as usize - chosen.len(),
            )?);
            for value in chosen {
                self.require(value, &label);
                self.link(node, step, value);
                inferred.iter().for_each(|&other| self.expect(node, other, value, false));
            }
        }
        Ok(())
    }

    fn inferred_steps(&self, node: Id, step: Step, to: Vec<Id>) -> Rc<[Step]> {
        let situation = Situation { from: self.nodes.values(node, self.typed()), step, to };
        self.taste.inference.steps(self.truth.model(), self.tableau.logic.terms, situation)
    }

    /// Nodes that are there and would do as they are, neighbours first. They keep the graph small, and end cycles.
    /// The first of the `steps` leads to them, and the rules add the others.
    fn shared(&self, node: Id, steps: &[Step], label: &[Formula], wanted: usize) -> Result<Vec<Id>, Stop> {
        let (own, terms) = (self.tableau.plan(label.to_vec())?, self.tableau.logic.terms);
        if !Chooser::is_structured(&own) || own.has(self.formulas.has(Step::forward(terms.vocab().first))) {
            return Ok(Vec::new());
        }
        let arrivals: Vec<Formula> = steps.iter().map(|step| self.formulas.has(step.reversed())).collect();
        let is_harmless = |formula| {
            arrivals.contains(&formula) && self.tableau.theory.triggered(formula, self.tableau.reading).next().is_none()
        };
        let present = self.nodes.values(node, steps[0]);
        let fits = |&other: &Id| {
            let Some(plan) = self.nodes.plan(other) else { return false };
            let has_room = |step: &Step| {
                let (back, values) = (step.reversed(), self.nodes.values(other, step.reversed()));
                !plan.has(!self.formulas.has(back))
                    && plan.values(back).is_none_or(|own| values.contains(&node) || (values.len() as u64) < own.most)
            };
            label.iter().all(|&formula| plan.has(formula) || is_harmless(formula))
                && other != node
                && !present.contains(&other)
                && steps.iter().all(has_room)
        };
        let mut found: Vec<Id> = self.structured.iter().copied().filter(fits).collect();
        found.sort_by_key(|other| !self.nodes.new_links(node).iter().any(|link| link.1 == *other));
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
        let class = self.nodes.values(node, self.typed()).first().copied();
        let rank = Draft::noun_of(self.tableau.logic.terms, node).map_or(0, |(_, before)| before);
        Hint { property: Some(step.predicate), class, preferred, variant: self.taste.variant + rank, wants_node: false }
    }

    fn choose(&mut self, place: Place, label: &Label, count: usize) -> Result<Vec<Id>, Stop> {
        let terms = self.tableau.logic.terms;
        let (hint, has_unique_languages) = match place.from {
            Some((node, step)) => {
                let unique = self.formulas.of(Form::UniqueLang(step));
                (self.hint(node, step), self.nodes.plan(node).is_some_and(|plan| plan.has(unique)))
            }
            None => (Hint { variant: self.taste.variant, ..Hint::default() }, false),
        };
        let mut chooser = Chooser::new(self.tableau, place, hint, has_unique_languages, label);
        while chooser.chosen.len() < count {
            let Some(Candidates { plan, candidates }) = chooser.candidates(&mut self.draft, count)? else { break };
            for term in candidates {
                let is_new = terms.is_new(term) && !self.nodes.contains(term);
                chooser.decide(term, is_new || self.admits(term, label)?);
                if is_new && Chooser::is_structured(&plan) {
                    self.nodes.set_plan(term, Some(plan.clone()));
                    self.note_origin(term, chooser.place.from.map(|from| from.0), &plan)?;
                    self.enqueue(term);
                } else if is_new && chooser.is_leaf(&plan) {
                    self.nodes.set_plan(term, Some(plan.clone()));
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

    /// Some shapes have only infinite graphs, in which no node can be shared.
    fn note_origin(&mut self, node: Id, parent: Option<Id>, plan: &Rc<Plan>) -> Result<(), Stop> {
        let above =
            std::iter::successors(parent.and_then(|own| self.origins.get(&own)), |own| self.origins.get(&own.0?));
        if above.filter(|origin| Rc::ptr_eq(&origin.1, plan)).count() >= REPEATS {
            return Err(Stop::Unknown("each node that it made needed another like it".into()));
        }
        self.origins.insert(node, (parent, plan.clone()));
        self.structured.push(node);
        Ok(())
    }

    /// Whether a term that has a part in the graph, or in the shapes, can take on a label.
    fn admits(&self, term: Id, label: &[Formula]) -> Result<bool, Stop> {
        match self.tableau.plan([&self.known(term), label].concat()) {
            Err(Stop::Clash(_)) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    fn link(&mut self, node: Id, step: Step, value: Id) {
        self.expect(node, step, value, true);
        if self.nodes.state(step.triple(node, value)) {
            self.draft.triples.push(step.triple(node, value));
        }
    }

    /// Takes a link as there. Each end whose plan does not allow for it is planned again.
    fn expect(&mut self, node: Id, step: Step, value: Id, is_planned: bool) {
        if !self.tableau.logic.terms.is_legal(step.triple(node, value)) || !self.nodes.link(node, step, value) {
            return;
        }
        for (end, own, other, is_planned) in [(node, step, value, is_planned), (value, step.reversed(), node, false)] {
            if self.is_disturbed(end, own, other, is_planned) {
                self.enqueue(end);
            }
        }
    }

    fn is_disturbed(&self, node: Id, step: Step, value: Id, is_planned: bool) -> bool {
        let (theory, has) = (self.tableau.theory, self.formulas.has(step));
        let is_trigger = theory.triggered(has, self.tableau.reading).next().is_some();
        let Some(plan) = self.nodes.plan(node) else {
            return is_trigger || theory.named.binary_search(&node).is_ok();
        };
        step == self.typed() && !plan.has(self.formulas.of(Form::Class(value)))
            || !plan.has(has) && is_trigger
            || !is_planned && plan.values(step).is_some_and(|values| !values.is_free)
    }
}
