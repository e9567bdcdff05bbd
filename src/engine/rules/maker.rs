//! Which firing made an inferred triple, in any view. No history is needed: its stamp tells the step.

use crate::{
    engine::{Program, Validator},
    query::{Evaluator, Place},
    rdf::{GO, Id, STOP, Triple, View},
    shapes::{Expression, Head, RuleId},
};

impl Program {
    /// One of the `rules`, and a focus, that make the triple at the time of its stamp.
    pub fn maker(&self, view: View, triple: Triple, rules: &dyn Fn(RuleId) -> bool) -> Option<(RuleId, Id)> {
        let stamp = view.stamp(triple).filter(|&stamp| stamp > 0)?;
        let validator = Validator::new(self, view.before(stamp));
        let is_due = |&rule: &RuleId| self.schedule.next(rule, stamp - 1) == stamp && self.may_make(rule, triple);
        let due = (0..self.shapes.rules.len() as u32).map(RuleId).filter(is_due).filter(|&rule| rules(rule));
        let near = |rule: RuleId| {
            let is_maker = |&focus: &Id| {
                validator.is_focus(focus, self.shapes[rule].shape) && validator.makes(rule, focus, triple)
            };
            Some((rule, [triple.s, triple.o].into_iter().find(is_maker)?))
        };
        let far = |rule: RuleId| {
            let mut foci = validator.foci(self.shapes[rule].shape);
            foci.sort_by(|&a, &b| view.terms.order(a, b));
            let is_same_at_all = self.shapes[rule].conditions.is_empty()
                && matches!(self.shapes[rule].head, Head::Construct(query) if !self.library.plan(query).uses(0));
            foci.truncate(if is_same_at_all { 1 } else { usize::MAX });
            Some((rule, foci.into_iter().find(|&focus| validator.makes(rule, focus, triple))?))
        };
        due.clone().find_map(near).or_else(|| due.clone().find_map(far))
    }

    /// The rules whose head names a predicate.
    pub fn rules_for(&self, predicate: Id) -> impl Iterator<Item = RuleId> {
        (0..self.shapes.rules.len() as u32).map(RuleId).filter(move |&rule| match &self.shapes[rule].head {
            Head::Construct(query) => {
                self.library.plan(*query).template.iter().any(|places| places[1] == Place::Term(predicate))
            }
            Head::Triple(parts) => matches!(parts[1], Expression::Constant(constant) if constant == predicate),
        })
    }

    /// False if the constants of the rule's head rule the triple out.
    fn may_make(&self, rule: RuleId, triple: Triple) -> bool {
        match &self.shapes[rule].head {
            Head::Construct(query) => self.library.plan(*query).template.iter().any(|places| {
                places.iter().zip(triple.ids()).all(|(&place, id)| place.slot().is_some() || place == Place::Term(id))
            }),
            Head::Triple(parts) => parts
                .iter()
                .zip(triple.ids())
                .all(|(part, id)| !matches!(part, Expression::Constant(constant) if *constant != id)),
        }
    }

    /// The triples that one derivation matches, less those of its target. What it only tests for may be missing.
    pub fn matched(&self, view: View, rule: RuleId, focus: Id, triple: Triple) -> Vec<Triple> {
        let (mut validator, mut matched) = (Validator::new(self, view), Vec::new());
        validator.evaluator = Evaluator::new(&self.library).tracing();
        let _ = validator.fire_at(rule, focus, &mut |_, made| {
            if made != triple {
                return GO;
            }
            matched = validator.body_premises(&self.shapes[rule], focus, triple);
            STOP
        });
        matched
    }
}

impl Validator<'_> {
    /// Whether a rule makes the triple at a node, taking that to be a focus.
    pub fn makes(&self, rule: RuleId, focus: Id, triple: Triple) -> bool {
        self.fire_at(rule, focus, &mut |_, made| if made == triple { STOP } else { GO }).is_break()
    }
}
