//! From an inferred triple back to the triples that it rests on.

use super::fire::Firing;
use crate::{
    engine::{Model, Validator},
    query::Evaluator,
    rdf::{GO, Id, Pattern, STOP, Triple, View},
    shapes::{Check, Expression, Head, Rule, ShapeId, Target},
};

impl Model {
    /// The premises of each way that the rules derive `triple` in `view`, each sorted.
    ///
    /// A rule with negation may fire only before its own result is there, so each is also tried at the
    /// time of the triple. Premises that only make a condition or a filter true are found in part.
    pub fn derivations(&self, view: View, triple: Triple) -> Vec<Vec<Triple>> {
        let (schedule, history) = (&self.program.schedule, self.history());
        let mut runs: Vec<(Firing, Option<u32>)> = Vec::new();
        for output in history.producers(triple) {
            let firing = history.firings.all[output.firing as usize];
            runs.push((firing, None));
            runs.extend(
                schedule.negating(triple.p).any(|rule| rule == firing.rule).then_some((firing, Some(output.time))),
            );
        }
        if let Some(stamp) = view.stamp(triple).filter(|&stamp| stamp > 0 && Some(stamp) != self.store.stamp(triple)) {
            runs.extend(self.negating_firings(triple).map(|firing| (firing, Some(stamp))));
        }
        let mut derivations: Vec<Vec<Triple>> = Vec::new();
        for (firing, time) in runs {
            let mut validator = Validator::new(&self.program, time.map_or(view, |time| view.before(time)));
            validator.evaluator = Evaluator::new(&self.program.library).tracing();
            let _ = validator.fire(firing, &mut |focus, made| {
                if made == triple {
                    derivations.extend(validator.premises(&self.program.shapes[firing.rule], focus, triple));
                }
                GO
            });
        }
        derivations.iter_mut().for_each(|premises| {
            premises.sort_unstable();
            premises.dedup();
        });
        derivations.sort_unstable();
        derivations.dedup();
        derivations
    }

    /// Whether a rule with negation makes `triple` in `view`, which lacks it. This is far cheaper than a replay.
    pub fn would_return(&self, view: View, triple: Triple) -> bool {
        let validator = Validator::new(&self.program, view);
        self.negating_firings(triple)
            .any(|firing| validator.fire(firing, &mut |_, made| if made == triple { STOP } else { GO }).is_break())
    }

    /// The firings, at the triple's own nodes, that its absence could set off.
    fn negating_firings(&self, triple: Triple) -> impl Iterator<Item = Firing> {
        let schedule = &self.program.schedule;
        schedule.negating(triple.p).flat_map(move |rule| {
            let foci =
                if schedule.whole.contains(&rule) { [Some(Id::NONE), None] } else { [triple.s, triple.o].map(Some) };
            foci.into_iter().flatten().map(move |focus| Firing::at(rule, focus))
        })
    }
}

impl Validator<'_> {
    /// The premises of the solution at hand, less those of its target.
    pub(super) fn body_premises(&self, rule: &Rule, focus: Id, made: Triple) -> Vec<Triple> {
        let mut premises = self.evaluator.trail();
        if let Head::Triple(parts) = &rule.head {
            parts
                .iter()
                .zip(made.ids())
                .for_each(|(part, node)| self.expression_premises(part, focus, Some(node), &mut premises));
        }
        rule.conditions.iter().for_each(|&condition| self.shape_premises(focus, condition, &mut premises, 4));
        premises
    }

    /// The premises of the solution at hand, once for each reason why its focus is one.
    fn premises(&self, rule: &Rule, focus: Id, made: Triple) -> Vec<Vec<Triple>> {
        let premises = self.body_premises(rule, focus, made);
        let (view, mut reasons) = (self.view, Vec::new());
        let shape = &self.program.shapes[rule.shape];
        if focus == Id::NONE && !shape.targets.is_empty() {
            return vec![premises];
        }
        for target in shape.targets_at(focus) {
            match target {
                Target::Class(class) => reasons.extend(self.typings(focus, class)),
                Target::SubjectsOf(predicate) => reasons.extend(view.triples(Pattern::objects(focus, predicate))),
                Target::ObjectsOf(predicate) => reasons.extend(view.triples(Pattern::subjects(predicate, focus))),
                Target::Node(_) | Target::Query(_) | Target::Where(_) | Target::Subjects => return vec![premises],
            }
        }
        if reasons.iter().any(|reason| premises.contains(reason)) {
            return vec![premises];
        }
        reasons.into_iter().map(|reason| [&premises[..], &[reason]].concat()).collect()
    }

    /// The `rdf:type` triples that make a node an instance of a class.
    pub fn typings(&self, node: Id, class: Id) -> Vec<Triple> {
        let mut typings = self.view.triples(Pattern::objects(node, self.view.terms.vocab().rdf_type));
        typings.retain(|typing| self.is_subclass(typing.o, class));
        typings
    }

    /// Why an expression gives `result`, or any node if that is `None`.
    fn expression_premises(&self, expression: &Expression, focus: Id, result: Option<Id>, premises: &mut Vec<Triple>) {
        let Some(result) = result.or_else(|| self.nodes(expression, focus).first().copied()) else { return };
        match expression {
            Expression::This | Expression::Constant(_) => {}
            Expression::Path(path, input) => {
                let route = |start| Some((start, self.program.automata[path.index()].route(self.view, start, result)?));
                if let Some((start, route)) = self.nodes(input, focus).into_iter().find_map(route) {
                    premises.extend(route);
                    self.expression_premises(input, focus, Some(start), premises);
                }
            }
            Expression::Filter(_, input) => self.expression_premises(input, focus, Some(result), premises),
            Expression::Intersection(parts) => {
                parts.iter().for_each(|part| self.expression_premises(part, focus, Some(result), premises))
            }
            Expression::Union(parts) => {
                let giver = parts.iter().find(|part| self.nodes(part, focus).contains(&result));
                giver.into_iter().for_each(|part| self.expression_premises(part, focus, Some(result), premises));
            }
            Expression::Call(_, arguments) => {
                arguments.iter().for_each(|argument| self.expression_premises(argument, focus, None, premises))
            }
        }
    }

    /// Triples without which a node would plainly not conform to a shape.
    fn shape_premises(&self, node: Id, shape: ShapeId, premises: &mut Vec<Triple>, depth: u32) {
        let values = self.values(node, shape);
        let route =
            |value| self.program.path(shape).and_then(|path| path.route(self.view, node, value)).unwrap_or_default();
        for &constraint in &self.program.shapes[shape].constraints {
            match self.program.shapes[constraint].check {
                Check::HasValue(value) => premises.extend(route(value)),
                Check::Count(bound) if !bound.allows(values.len().saturating_sub(1)) => {
                    premises.extend(values.iter().flat_map(|&value| route(value)))
                }
                Check::Class(class) => premises.extend(
                    values.iter().map(|&value| self.typings(value, class)).filter(|only| only.len() == 1).flatten(),
                ),
                Check::Node(inner) | Check::Property(inner) if depth > 0 => {
                    values.iter().for_each(|&value| self.shape_premises(value, inner, premises, depth - 1));
                }
                _ => {}
            }
        }
    }
}
