//! Follows what was skipped to all that rests on it, so that each failure that is left is one of the whole shapes too.
//!
//! A skipped constraint makes its shape *partial*: a node can still fail it, but is never sure to conform. A rule that
//! is skipped, or that may fire less than it should, leaves triples missing. A constraint that those could satisfy is
//! left out in its turn, and so is a rule or a target that they could stop.

use super::{
    Bound, Check, ConstraintId, Expression, Head, Pair, Rule, RuleId, Shape, ShapeId, Shapes, Target,
    faults::Loss,
    graph::Graph,
    missing::{Effect, Missing},
    parse::Parser,
    recursion,
    undefined::undefined_error,
};
use crate::{
    rdf::Terms,
    support::{Set, error::Result, text::counted},
};

struct Doubts<'a> {
    shapes: &'a mut Shapes,
    terms: &'a Terms<'a>,
    graph: &'a Graph<'a>,
    missing: Missing,
    /// The shapes that lack a target.
    untargeted: Set<ShapeId>,
}

impl Parser<'_> {
    pub(super) fn spread_unknowns(&mut self) -> Result<()> {
        let (graph, mut missing, mut untargeted) = (self.graph, Missing::default(), Set::default());
        if !self.unknown_regimes().is_empty() {
            missing.add_all();
        }
        self.global_rules().into_iter().for_each(|rule| missing.add_unparsed(graph, rule));
        for &(shape, loss, _) in &self.faults {
            let own = &mut self.shapes.shapes[shape.index()];
            match loss {
                Loss::Constraint | Loss::Path => own.is_partial = true,
                Loss::Target => drop(untargeted.insert(shape)),
                Loss::Rule(rule) => missing.add_unparsed(graph, rule),
                Loss::Severity => {}
                Loss::Whole => {
                    own.is_partial = true;
                    let rules = graph.all(own.node, "rule").filter(|_| self.settings.infer);
                    rules.for_each(|rule| missing.add_unparsed(graph, rule));
                }
            }
        }
        if self.faults.is_empty() && missing.is_empty() {
            return Ok(());
        }
        let size = |shapes: &Shapes| {
            let parts = shapes.shapes.iter().map(|shape| (shape.constraints.len(), shape.targets.len()));
            parts.fold([0, 0, shapes.rules.len()], |sum, own| [sum[0] + own.0, sum[1] + own.1, sum[2]])
        };
        let before = size(&self.shapes);
        let mut doubts = Doubts { shapes: &mut self.shapes, terms: graph.terms, graph, missing, untargeted };
        while doubts.spread() {}
        let lost = before.into_iter().zip(size(doubts.shapes)).zip(["constraint", "target", "rule"]);
        let lost = lost
            .filter(|((before, after), _)| after < before)
            .map(|((before, after), noun)| counted(before - after, noun));
        let lost = lost.collect::<Vec<_>>().join(", ");
        // Which nodes a rule or a target would bring to an undefined shape cannot be told.
        let selects = |shape: &Shape| shape.is_uncertain && !shape.selects_for.is_empty();
        let spreads = !lost.is_empty() || !doubts.missing.is_empty() || doubts.shapes.shapes.iter().any(selects);
        if let Some(imports) = doubts.shapes.unmet.as_ref().filter(|_| spreads) {
            let undefined = self.faults.iter().map(|fault| graph.name(doubts.shapes[fault.0].node));
            return Err(undefined_error(&undefined.collect::<Vec<_>>().join(" or "), imports));
        }
        if !lost.is_empty() {
            let what = format!(
                "{lost} that would need the triples of {} that skipped inference might give",
                doubts.missing.words(graph)
            );
            graph.warn(format!("also skipped: {what}"));
            self.shapes.skipped.insert(what);
        }
        self.shapes.forget_loose_constraints();
        Ok(())
    }
}

impl Doubts<'_> {
    /// One round. Returns whether another may find more.
    fn spread(&mut self) -> bool {
        let before = self.missing.clone();
        for shape in self.shapes.shape_ids().filter(|_| !before.is_empty()) {
            self.prune(shape);
        }
        while self.mark_uncertain() {}
        let mut rules = std::mem::take(&mut self.shapes.rules);
        rules.retain(|rule| {
            let effect = self.on_rule(rule);
            if effect > Effect::None {
                self.missing.add_head(self.shapes, self.terms, &rule.head);
            }
            effect < Effect::Changes
        });
        // That rule is the last, and more triples never stop it.
        self.shapes.rdfs = self.shapes.rdfs.map(|_| RuleId(rules.len() as u32 - 1));
        self.shapes.rules = rules;
        self.missing != before
    }

    /// Takes from a shape what the missing triples could turn.
    fn prune(&mut self, shape: ShapeId) {
        let (mut own, mut worst) = (self.shapes[shape].constraints.clone(), Effect::None);
        own.retain(|&constraint| {
            let effect = self.on_failures(constraint);
            worst = worst.max(effect);
            effect < Effect::Changes
        });
        let mut targets = self.shapes[shape].targets.clone();
        targets.retain(|&target| {
            let effect = self.on_foci(target);
            if effect > Effect::None {
                self.untargeted.insert(shape);
            }
            effect < Effect::Changes
        });
        let shape = &mut self.shapes.shapes[shape.index()];
        (shape.constraints, shape.targets) = (own, targets);
        shape.is_partial |= worst > Effect::None;
    }

    /// Marks the shapes that lead to a partial one. An expression cannot carry an unknown, so one that filters by
    /// such a shape is left out. Returns whether any was.
    fn mark_uncertain(&mut self) -> bool {
        let shapes = &mut *self.shapes;
        let mut holders = vec![Vec::new(); shapes.shapes.len()];
        for shape in shapes.shape_ids() {
            recursion::successors(shapes, shape).into_iter().for_each(|inner| holders[inner.index()].push(shape));
        }
        let mut pending: Vec<ShapeId> = shapes.shape_ids().filter(|&shape| shapes[shape].is_partial).collect();
        while let Some(shape) = pending.pop() {
            shapes.shapes[shape.index()].is_uncertain = true;
            pending.append(&mut holders[shape.index()]);
        }
        let mut has_changed = false;
        for id in shapes.constraint_ids() {
            if matches!(&shapes[id].check, Check::Expression { expression, .. } if expression.filter_shapes().iter().any(|&inner| shapes[inner].is_uncertain))
                && shapes.source(id).constraints.contains(&id)
            {
                let shape = &mut shapes.shapes[shapes.constraints[id.index()].shape.index()];
                shape.constraints.retain(|&kept| kept != id);
                (shape.is_partial, has_changed) = (true, true);
            }
        }
        has_changed
    }

    fn on_types(&self) -> Effect {
        let vocab = self.terms.vocab();
        Effect::adds_if([vocab.rdf_type, vocab.sub_class_of].iter().any(|&p| self.missing.has(self.terms, p)))
    }

    /// What the missing triples could do to the failures of a constraint, apart from the shapes that it holds.
    fn on_failures(&self, constraint: ConstraintId) -> Effect {
        let (shapes, terms, missing) = (&*self.shapes, self.terms, &self.missing);
        let path = shapes.path_of(shapes[constraint].shape);
        let values = Effect::adds_if(path.is_some_and(|path| missing.touches(terms, path)));
        values.max(match &shapes[constraint].check {
            Check::Count(Bound::Min(_)) | Check::Qualified { bound: Bound::Min(_), .. } | Check::HasValue(_) => {
                values.at_worst()
            }
            Check::Pair(pair, other) => match values.max(Effect::adds_if(missing.has(terms, *other))) {
                either if matches!(pair, Pair::Equals | Pair::Subset) => either.at_worst(),
                either => either,
            },
            Check::Class(_) | Check::AnyClass(_) => self.on_types().at_worst(),
            Check::Closed(_) => Effect::Adds,
            Check::ClosedByTypes { .. } => self.on_types().at_worst().max(Effect::Adds),
            Check::Members(_) | Check::ListLength(_) | Check::UniqueMembers => {
                let vocab = terms.vocab();
                Effect::adds_if(missing.has(terms, vocab.first) || missing.has(terms, vocab.rest)).at_worst()
            }
            Check::Select(validator) => missing.effect(shapes, terms, validator.query),
            Check::Ask(validator) => missing.effect(shapes, terms, validator.query).at_worst(),
            Check::Expression { expression, .. } => self.on_nodes(expression).at_worst(),
            Check::Count(Bound::Max(_))
            | Check::Qualified { bound: Bound::Max(_), .. }
            | Check::Datatype(_)
            | Check::AnyDatatype(_)
            | Check::SingleLine
            | Check::NodeKind(_)
            | Check::Range(..)
            | Check::Length(_)
            | Check::Pattern(_)
            | Check::LanguageIn(_)
            | Check::UniqueLang
            | Check::In(_)
            | Check::Not(_)
            | Check::And(_)
            | Check::Or(_)
            | Check::Xone(_)
            | Check::Node(_)
            | Check::Property(_) => Effect::None,
        })
    }

    fn on_foci(&self, target: Target) -> Effect {
        match target {
            Target::Node(_) => Effect::None,
            // A node of the background is a focus once any triple of the data mentions it.
            Target::Class(class) => self.on_types().max(Effect::adds_if(!self.graph.instances([class]).is_empty())),
            Target::SubjectsOf(predicate) | Target::ObjectsOf(predicate) => {
                Effect::adds_if(self.missing.has(self.terms, predicate))
            }
            Target::Query(query) => self.missing.effect(self.shapes, self.terms, query).max(Effect::Adds),
            // No node surely conforms to a shape that the missing triples could make it fail.
            Target::Where(_) | Target::Subjects => Effect::Adds,
        }
    }

    fn on_nodes(&self, expression: &Expression) -> Effect {
        let (shapes, terms) = (&*self.shapes, self.terms);
        let of_all = |parts: &[Expression]| parts.iter().map(|part| self.on_nodes(part)).max().unwrap_or(Effect::None);
        match expression {
            Expression::This | Expression::Constant(_) => Effect::None,
            Expression::Path(path, input) => {
                self.on_nodes(input).max(Effect::adds_if(self.missing.touches(terms, &shapes[*path])))
            }
            Expression::Filter(shape, input) => self.on_nodes(input).max(Effect::adds_if(shapes[*shape].is_uncertain)),
            Expression::Intersection(parts) | Expression::Union(parts) => of_all(parts),
            Expression::Call(function, arguments) => {
                of_all(arguments).max(self.missing.effect(shapes, terms, *function)).at_worst()
            }
        }
    }

    fn on_rule(&self, rule: &Rule) -> Effect {
        let is_untargeted = self.untargeted.contains(&rule.shape);
        if self.shapes[rule.shape].targets.is_empty() && !is_untargeted {
            return Effect::None;
        }
        let selectors = self.shapes[rule.shape].targets.iter().copied().filter_map(Target::shape);
        let mut conditions = rule.conditions.iter().copied().chain(selectors);
        let is_held_back = is_untargeted || conditions.any(|shape| self.shapes[shape].is_uncertain);
        Effect::adds_if(is_held_back).max(match &rule.head {
            Head::Construct(query) => self.missing.effect(self.shapes, self.terms, *query),
            Head::Triple(parts) => parts.iter().map(|part| self.on_nodes(part)).max().unwrap_or(Effect::None),
        })
    }
}

impl Shapes {
    /// Takes the constraints that no shape has any longer out of the arena.
    fn forget_loose_constraints(&mut self) {
        let kept: Set<ConstraintId> = self.shapes.iter().flat_map(|shape| shape.constraints.iter().copied()).collect();
        let mut renumbered = Vec::new();
        for (id, constraint) in (0..).map(ConstraintId).zip(std::mem::take(&mut self.constraints)) {
            renumbered.push(kept.contains(&id).then_some(ConstraintId(self.constraints.len() as u32)));
            self.constraints.extend(kept.contains(&id).then_some(constraint));
        }
        for list in self.shapes.iter_mut().flat_map(|shape| [&mut shape.constraints, &mut shape.users]) {
            *list = list.iter().filter_map(|old| renumbered[old.index()]).collect();
        }
    }
}
