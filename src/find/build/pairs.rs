//! Choosing values that depend on each other, as under `sh:lessThan`.
//!
//! Each value is pinned to a term before anything is built. What that term asks of the others joins the label, and
//! the tableau says whether a plan is left.

use crate::{
    find::{
        logic::{Form, Formula, Formulas, Related, Relation},
        tableau::{Label, Plan, Stop, Tableau},
        terms::{End, Hint, TermSet, Test},
    },
    query::Step,
    rdf::{Id, vocab::XSD},
    shapes::Comparison,
};
use std::rc::Rc;

/// Ordinary terms that are tried for one value, besides the ends of its range.
const TRIES: usize = 4;

pub struct Pinner<'a> {
    pub tableau: Tableau<'a>,
    pub hint: &'a dyn Fn(Step) -> Hint,
}

/// What has been decided on one branch.
#[derive(Clone, Default)]
struct Pins {
    label: Label,
    values: Vec<(Step, Id)>,
    /// The negated facts that have their witnesses.
    witnessed: Vec<Formula>,
}

fn converse(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
    }
}

fn relations(formulas: &Formulas, plan: &Plan) -> Vec<(Formula, Related)> {
    let related =
        |&fact: &Formula| if let Form::Related(own) = formulas.form(fact) { Some((fact, *own)) } else { None };
    plan.facts.iter().filter_map(related).collect()
}

impl Pinner<'_> {
    /// Those whose values the plan relates to others.
    pub fn steps(formulas: &Formulas, plan: &Plan) -> Vec<Step> {
        relations(formulas, plan).into_iter().flat_map(|(_, own)| [own.left, own.right]).collect()
    }

    /// A plan for the label in which every related value is one term.
    pub fn pin(&self, label: Label, plan: Rc<Plan>) -> Result<Rc<Plan>, Stop> {
        let pinned = self.extend(Pins { label, ..Pins::default() }, plan)?;
        pinned.ok_or_else(|| Stop::Unknown("it found no values that stand to each other as they have to".into()))
    }

    fn attempt(&self, pins: Pins) -> Result<Option<Rc<Plan>>, Stop> {
        match self.tableau.plan(pins.label.clone()) {
            Err(Stop::Clash(_)) => Ok(None),
            outcome => self.extend(pins, outcome?),
        }
    }

    fn extend(&self, pins: Pins, plan: Rc<Plan>) -> Result<Option<Rc<Plan>>, Stop> {
        let options = match self.witnesses(&pins, &plan)? {
            Some(options) => options,
            None => match self.next_value(&pins, &plan)? {
                Some(options) => options,
                None => return Ok(Some(plan)),
            },
        };
        options.into_iter().find_map(|pins| self.attempt(pins).transpose()).transpose()
    }

    fn universal(&self, plan: &Plan, step: Step) -> Label {
        plan.values(step).map_or_else(|| self.tableau.arrival(step), |values| values.universal.clone())
    }

    /// The ways to witness the first negated fact that has no witness yet.
    fn witnesses(&self, pins: &Pins, plan: &Plan) -> Result<Option<Vec<Pins>>, Stop> {
        let (formulas, terms) = (&self.tableau.logic.formulas, self.tableau.logic.terms);
        for &fact in plan.facts.iter().filter(|fact| !fact.is_positive() && !pins.witnessed.contains(fact)) {
            let mut ways = Vec::new();
            match *formulas.form(fact) {
                Form::UniqueLang(step) => {
                    let tagged = [self.universal(plan, step), vec![formulas.test(Test::Language("*".into()))]].concat();
                    let found = self.candidates(step, &[tagged], 0)?;
                    let tags = found.iter().filter_map(|&term| terms.literal(term)?.language);
                    ways.extend(tags.map(|tag| formulas.at_least(2, step, formulas.test(Test::Tag(tag.into())))));
                }
                Form::Related(related @ Related { left, right, .. }) => {
                    let own = self.universal(plan, left);
                    let both = [own.clone(), self.universal(plan, right)].concat();
                    for term in self.candidates(left, &[self.comparable(related, &both), both, own], 0)? {
                        let (here, there) = (formulas.some(left, formulas.is(term)), self.of_right(related, term));
                        // The same term on both sides is the nearest miss.
                        let same = formulas.some(right, formulas.is(term));
                        if related.relation == Relation::Ordered(Comparison::Less) {
                            ways.push(formulas.and([here, same]));
                        }
                        if related.relation == Relation::Ordered(Comparison::LessOrEqual) {
                            let below = formulas.test(Test::Range(Comparison::Less, term));
                            ways.push(formulas.and([here, formulas.some(right, below)]));
                        }
                        ways.push(formulas.and([here, !there]));
                    }
                }
                _ => continue,
            }
            let witnessed = [&pins.witnessed[..], &[fact]].concat();
            let with =
                |way| Pins { label: [&pins.label[..], &[way]].concat(), witnessed: witnessed.clone(), ..pins.clone() };
            return Ok(Some(ways.into_iter().map(with).collect()));
        }
        Ok(None)
    }

    /// What a value on the left asks of the right.
    fn of_right(&self, related: Related, term: Id) -> Formula {
        let formulas = &self.tableau.logic.formulas;
        match related.relation {
            Relation::Subset => formulas.some(related.right, formulas.is(term)),
            Relation::Disjoint => !formulas.some(related.right, formulas.is(term)),
            Relation::Ordered(order) => formulas.all(related.right, formulas.test(Test::Range(converse(order), term))),
        }
    }

    /// Where values are ordered and may be anything, numbers read best.
    fn comparable(&self, related: Related, label: &[Formula]) -> Label {
        let logic = self.tableau.logic;
        let of_type = |name| logic.formulas.test(Test::Datatype(logic.terms.named(XSD, name)));
        let number = logic.formulas.or(["integer", "decimal"].map(of_type));
        [label, &[if matches!(related.relation, Relation::Ordered(_)) { number } else { Formula::TRUE }]].concat()
    }

    /// The ways to pin the first value on the left of a relation that is not pinned yet.
    fn next_value(&self, pins: &Pins, plan: &Plan) -> Result<Option<Vec<Pins>>, Stop> {
        let formulas = &self.tableau.logic.formulas;
        let has_values = |step| plan.has(formulas.has(step));
        let mut holding: Vec<Related> = Vec::new();
        for (fact, related) in relations(formulas, plan) {
            if fact.is_positive() && (related.relation == Relation::Subset || has_values(related.right)) {
                holding.push(related);
            }
        }
        // A chain is pinned from its lower end.
        let rights: Vec<Step> = holding.iter().map(|related| related.right).collect();
        holding.sort_by_key(|related| rights.contains(&related.left));
        for &related in &holding {
            let step = related.left;
            let pinned: Vec<Id> = pins.values.iter().filter(|pin| pin.0 == step).map(|pin| pin.1).collect();
            for group in plan.values(step).into_iter().flat_map(|values| &values.groups) {
                let set = &self.tableau.plan(group.label.clone())?.terms;
                if pinned.iter().any(|&term| set.passes.contains(&Test::OneOf([term].into()))) {
                    continue;
                }
                let own = [group.label.clone(), vec![!formulas.one_of(pinned)]].concat();
                let both = [own.clone(), self.universal(plan, related.right)].concat();
                let chain = [both.clone(), self.above(plan, &holding, related.right)].concat();
                let pin = |term: Id| {
                    let mut pins = pins.clone();
                    pins.values.push((step, term));
                    pins.label.push(
                        formulas.some(step, formulas.and(group.label.iter().copied().chain([formulas.is(term)]))),
                    );
                    pins.label
                        .extend(holding.iter().filter(|own| own.left == step).map(|&own| self.of_right(own, term)));
                    pins
                };
                let labels = [self.comparable(related, &chain), chain, self.comparable(related, &both), both, own];
                let candidates = self.candidates(step, &labels, holding.len())?;
                return Ok(Some(candidates.into_iter().map(pin).collect()));
            }
        }
        Ok(None)
    }

    /// What is asked of the values that lie further along a chain of relations.
    fn above(&self, plan: &Plan, holding: &[Related], start: Step) -> Label {
        let mut steps = vec![start];
        while let Some(next) = holding.iter().find(|own| steps.contains(&own.left) && !steps.contains(&own.right)) {
            steps.push(next.right);
        }
        let values = steps[1..].iter().filter_map(|&step| plan.values(step));
        values
            .flat_map(|own| {
                own.universal
                    .iter()
                    .copied()
                    .filter(|&formula| matches!(self.tableau.logic.formulas.form(formula), Form::Test(_)))
            })
            .collect()
    }

    /// Some terms for each label that has a plan, and `more` where others have to fit beside them.
    fn candidates(&self, step: Step, labels: &[Label], more: usize) -> Result<Vec<Id>, Stop> {
        let (sets, mut found) = (&self.tableau.logic.sets, Vec::new());
        for label in labels {
            let set: TermSet = match self.tableau.plan(label.clone()) {
                Err(Stop::Clash(_)) => continue,
                outcome => outcome?.terms.clone(),
            };
            let ordinary = sets.members(&set, TRIES + 2 * more, &(self.hint)(step)).terms;
            let ends = [End::Least, End::Greatest].into_iter().filter_map(|end| sets.border(&set, end));
            for term in ordinary.iter().copied().take(1).chain(ends).chain(ordinary.iter().copied()) {
                if !found.contains(&term) {
                    found.push(term);
                }
            }
        }
        Ok(found)
    }
}
