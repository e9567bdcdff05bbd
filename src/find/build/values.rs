//! Choosing the terms for a group of values.

use super::draft::Draft;
use crate::{
    find::{
        logic::Form,
        tableau::{Label, Plan, Stop, Tableau, Values},
        terms::{Hint, Rest, TermSet, Test, words},
    },
    query::Step,
    rdf::{Id, Kind},
};
use std::rc::Rc;

/// Terms that may be turned down for one group.
const REFUSALS: usize = 64;

/// Where values go. A focus has no such place.
#[derive(Default)]
pub struct Place {
    pub from: Option<(Id, Step)>,
    /// The values that are there already.
    pub present: Vec<Id>,
}

/// Terms to decide on, with the plan that they fit.
pub struct Candidates {
    pub plan: Rc<Plan>,
    pub candidates: Vec<Id>,
}

pub struct Chooser<'a> {
    tableau: Tableau<'a>,
    pub place: Place,
    hint: Hint,
    has_unique_languages: bool,
    label: Label,
    pub chosen: Vec<Id>,
    refused: Vec<Id>,
    /// Why the last set gave too few.
    obstacle: Option<String>,
}

impl<'a> Chooser<'a> {
    pub fn new(tableau: Tableau<'a>, place: Place, hint: Hint, has_unique_languages: bool, label: &Label) -> Self {
        let (chosen, refused, obstacle) = Default::default();
        Self { tableau, place, hint, has_unique_languages, label: label.clone(), chosen, refused, obstacle }
    }

    /// Whether the node has triples of its own.
    pub fn is_structured(plan: &Plan) -> bool {
        plan.steps.iter().any(|values| !values.step.is_inverse && !values.groups.is_empty())
    }

    /// Whether the term and the link to it are all that there is to the node.
    pub fn is_leaf(&self, plan: &Plan) -> bool {
        let is_met = |&fact| match self.tableau.logic.formulas.form(fact) {
            Form::Closed(_) | Form::Opaque(_) => fact.is_positive(),
            Form::Somewhere(_) => !fact.is_positive(),
            _ => true,
        };
        let arrival = self.place.from.map(|(_, step)| step.reversed());
        let is_linked =
            |values: &Values| if Some(values.step) == arrival { values.is_free } else { values.groups.is_empty() };
        plan.steps.iter().all(is_linked) && plan.facts.iter().all(is_met)
    }

    pub fn decide(&mut self, term: Id, fits: bool) {
        if fits { &mut self.chosen } else { &mut self.refused }.push(term);
    }

    pub fn finish(self, count: usize) -> Result<Vec<Id>, Stop> {
        if self.chosen.len() >= count {
            return Ok(self.chosen);
        }
        Err(Stop::Unknown(self.obstacle.unwrap_or_else(|| "it found too few values that fit together".into())))
    }

    /// None if there are no more.
    pub fn candidates(&mut self, draft: &mut Draft, count: usize) -> Result<Option<Candidates>, Stop> {
        let logic = self.tableau.logic;
        let mut used: Vec<Id> = [&self.place.present[..], &self.chosen, &self.refused].concat();
        used.sort_unstable();
        let mut label = self.label.clone();
        if self.has_unique_languages {
            let values = self.place.present.iter().chain(&self.chosen);
            let tags = values.filter_map(|&value| logic.terms.literal(value)?.language);
            label.extend(tags.map(|tag| !logic.formulas.test(Test::Tag(tag.into()))));
        }
        let wanted = if self.has_unique_languages { 1 } else { count - self.chosen.len() };
        // Ruling the used terms out in the label too lets the tableau take another branch.
        for label in [label.clone(), [label, vec![!logic.formulas.one_of(used.iter().copied())]].concat()] {
            let plan = match self.tableau.plan(label) {
                Err(Stop::Clash(_)) => break,
                outcome => outcome?,
            };
            let candidates = self.of_plan(draft, &plan, wanted, &used);
            if !candidates.is_empty() && self.refused.len() < REFUSALS {
                return Ok(Some(Candidates { plan, candidates }));
            }
        }
        Ok(None)
    }

    fn of_plan(&mut self, draft: &mut Draft, plan: &Plan, wanted: usize, used: &[Id]) -> Vec<Id> {
        let (logic, theory) = (self.tableau.logic, self.tableau.theory);
        let (terms, set) = (logic.terms, &plan.terms);
        let class = plan.classes.iter().copied().rev().max_by_key(|&class| theory.ancestors(class).len());
        let is_listed = set.passes.iter().any(|test| matches!(test, Test::OneOf(_)));
        let is_copied =
            |term: &Id| theory.background.has_node(*term) && set.contains(terms, *term) && !used.contains(term);
        if (Self::is_structured(plan) || self.place.from.is_none())
            && !is_listed
            && !self.hint.preferred.iter().any(is_copied)
        {
            let is_cell = plan.has(logic.formulas.has(Step::forward(terms.vocab().first)));
            let kinds = if is_cell { [Kind::Blank, Kind::Iri] } else { [Kind::Iri, Kind::Blank] };
            if let Some(kind) = kinds.into_iter().find(|&kind| self.allows_any(set, kind)) {
                return (0..wanted).map(|_| draft.new_node(terms, class.or(self.hint.property), kind)).collect();
            }
        }
        let hint = self.hint_for(plan, class);
        // A node of our own is a value only where it was asked for.
        let is_free = |term: &Id| used.binary_search(term).is_err() && (is_listed || !draft.made_up.contains(term));
        let mut asked = wanted + used.len();
        loop {
            let members = logic.sets.members(set, asked, &hint);
            let free: Vec<Id> = members.terms.into_iter().filter(is_free).take(wanted).collect();
            match members.rest {
                Rest::Enough if free.len() < wanted => asked *= 2,
                rest => {
                    if let Rest::Unknown(reason) = rest {
                        self.obstacle = Some(reason);
                    }
                    if Self::is_structured(plan) && !is_listed {
                        draft.made_up.extend(free.iter().filter(|&&term| terms.is_new(term)));
                    }
                    return free;
                }
            }
        }
    }

    /// An IRI is called after its own class, and a literal speaks of the class of the node that has it.
    fn hint_for(&self, plan: &Plan, class: Option<Id>) -> Hint {
        let (formulas, terms) = (&self.tableau.logic.formulas, self.tableau.logic.terms);
        let is_about_classes = plan.facts.iter().any(|&fact| matches!(formulas.form(fact), Form::Class(_)));
        let takes_nodes = |step: Step| step.is_inverse || step.predicate == terms.vocab().rdf_type;
        let wants_node = is_about_classes || self.place.from.is_none_or(|(_, step)| takes_nodes(step));
        let is_link =
            self.hint.property.and_then(|own| terms.iri(own)).is_some_and(|iri| words::is_link(&words::of_iri(iri)));
        let is_node =
            wants_node || is_link || plan.has(!formulas.is_literal()) || plan.has(formulas.test(Test::Kind(Kind::Iri)));
        Hint { class: if is_node { class } else { self.hint.class }, wants_node, ..self.hint.clone() }
    }

    /// Whether every new node of a kind is in a set, whatever its name.
    fn allows_any(&self, set: &TermSet, kind: Kind) -> bool {
        let is_blind = |test: &Test| !matches!(test, Test::Pattern(_) | Test::Length(_));
        let terms = self.tableau.logic.terms;
        let probe = if kind == Kind::Blank { terms.intern("_:probe") } else { terms.intern_iri("urn:misshape:probe") };
        set.passes.iter().chain(&set.fails).all(is_blind) && set.contains(terms, probe)
    }
}
