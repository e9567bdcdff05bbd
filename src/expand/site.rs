//! The injections for one focus node and one constraint.

use super::{Found, scope::Scope, survey::Survey};
use crate::{
    edit::{Kind, Operation, Polarity::Violate},
    engine::Validator,
    rdf::{Delta, Id, Overlay, Terms, Triple, View},
    record::Reason,
    shapes::{Check, ConstraintId, ShapeId, Shapes, Target},
    solve::{Alternative, Limit, Setting, Solver, share_out},
    support::Set,
    world::World,
};

/// Asks the solver to violate each constraint at a focus, and keeps the answers that give a validation result.
pub struct Injector<'a> {
    pub world: &'a World,
    pub survey: &'a Survey,
    pub scope: &'a Scope,
    pub setting: &'a Setting<'a>,
    pub solver: &'a Solver<'a>,
    pub validator: &'a Validator<'a>,
    pub shapes: &'a Shapes,
    pub terms: &'a Terms<'a>,
    pub view: View<'a>,
}

/// A focus node, and a constraint that it is to fail.
#[derive(Clone, Copy)]
struct Aim {
    node: Id,
    constraint: ConstraintId,
}

impl Injector<'_> {
    /// Emits the injections of each constraint that `shape` itself has at `node`.
    pub(super) fn site(&self, node: Id, shape: ShapeId, emit: &mut dyn FnMut(&Found)) {
        let is_open = |&&constraint: &&ConstraintId| {
            !matches!(self.shapes[constraint].check, Check::Property(_))
                && self.scope.has(self.shapes, node, constraint)
                && !self.survey.baseline.contains(&(node, constraint))
        };
        let mut open = self.shapes[shape].constraints.iter().filter(is_open).peekable();
        let Some(origin) = open.peek().and_then(|_| self.validator.origin(node, shape)) else { return };
        let values = self.validator.values(node, shape);
        let claim = self.claim(node, shape, origin);
        for &constraint in open {
            let aim = Aim { node, constraint };
            let mut alternatives = self.solver.solve(node, constraint, Violate, &values);
            if self.shapes[shape].path.is_none() && !self.setting.outline.is_trivial[constraint.index()] {
                alternatives.extend(self.solver.refocus(node, constraint));
            }
            let has_own_path = matches!(
                self.shapes[constraint].check,
                Check::Closed(_) | Check::ClosedByTypes { .. } | Check::Select(_)
            );
            alternatives.retain(|alternative| {
                let added = alternative.operations.iter().flat_map(|operation| &operation.edits.add);
                self.world.model.is_writable(self.terms, added.copied())
            });
            alternatives.retain_mut(|alternative| {
                let is_plain = !has_own_path && self.is_plain(alternative, aim, origin);
                alternative.result = if is_plain { Some((origin, None)) } else { self.judge(alternative, aim) };
                if alternative.result.is_none() && self.fights_rules(alternative) {
                    self.solver.shortfall.note(constraint, Reason::Undone);
                }
                alternative.result.is_some()
            });
            let mut alternatives =
                self.solver.sample(alternatives, self.setting.limits.max_per_target, Limit::PerTarget);
            share_out(&mut alternatives);
            for alternative in &mut alternatives {
                alternative.operations.extend(claim.clone().filter(|_| alternative.renamed.is_none()));
                let (focus, Some((shape, path))) = (alternative.renamed.unwrap_or(node), alternative.result) else {
                    continue;
                };
                let attacked = alternative.causes().map(|cause| cause.1).chain([constraint]);
                attacked.for_each(|attacked| self.solver.shortfall.note(attacked, Reason::Filtered));
                let (&Self { world, terms, validator, .. }, habits) = (self, &self.setting.habits);
                emit(&Found {
                    world,
                    terms,
                    validator,
                    habits,
                    focus,
                    shape,
                    constraint,
                    path,
                    alternative,
                    hard: None,
                });
            }
        }
    }

    /// A rule may give a node its class for conforming to that class's own shape. Any error would then cost it the
    /// class, and go unreported, unless the class is asserted too.
    fn claim(&self, node: Id, shape: ShapeId, origin: ShapeId) -> Option<Operation> {
        let ([Target::Class(class)], true) =
            (&self.shapes[origin].targets[..], self.setting.outline.is_condition[shape.index()])
        else {
            return None;
        };
        let claim = asserted_class(self.validator, node, *class)?;
        self.world.model.is_writable(self.terms, claim.edits.add.iter().copied()).then_some(claim)
    }

    /// Whether an alternative takes away something that the rules infer.
    fn fights_rules(&self, alternative: &Alternative) -> bool {
        let mut deleted = alternative.operations.iter().flat_map(|operation| &operation.edits.delete);
        !alternative.lost.is_empty() || deleted.any(|&triple| self.solver.is_derived(triple))
    }

    /// Whether an alternative needs no trial: it plainly works, and plainly leaves the focus in its target.
    fn is_plain(&self, alternative: &Alternative, aim: Aim, origin: ShapeId) -> bool {
        let (vocab, source) = (self.terms.vocab(), self.shapes[aim.constraint].shape);
        let is_direct = origin == source
            || self.shapes[origin].path.is_none()
                && self.shapes[source].users.iter().any(|&user| self.shapes[user].shape == origin);
        let may_untarget = |triple: &Triple| {
            self.shapes[origin].targets_at(aim.node).any(|target| match target {
                Target::Node(_) => false,
                Target::Class(_) => {
                    let is_typed_elsewhere = || self.view.store.own.objects(aim.node, vocab.rdf_type).next().is_none();
                    triple.p == vocab.sub_class_of
                        || triple.s == aim.node && triple.p == vocab.rdf_type
                        || is_typed_elsewhere()
                }
                Target::SubjectsOf(predicate) | Target::ObjectsOf(predicate) => triple.p == predicate,
                Target::Query(_) | Target::Where(_) | Target::Subjects => true,
            })
        };
        let mut gone =
            alternative.operations.iter().flat_map(|operation| &operation.edits.delete).chain(&alternative.lost);
        // Even an added triple can take a node out of a `sh:targetWhere`.
        let is_selected = self.shapes[origin].targets_at(aim.node).any(|target| target.shape().is_some());
        !is_selected
            && alternative.is_sure
            && alternative.trail.is_empty()
            && !gone.any(|triple| !is_direct || may_untarget(triple))
    }

    /// Tries an alternative on its one constraint. Gives the targeted shape and the result's own path if it works.
    fn judge(&self, alternative: &Alternative, aim: Aim) -> Option<(ShapeId, Option<Id>)> {
        let (model, focus) = (&self.world.model, alternative.renamed.unwrap_or(aim.node));
        let edits = alternative.edits();
        let store = self.view.store;
        if edits.is_empty()
            || edits.add.iter().any(|&triple| store.is_asserted(triple))
            || self.survey.baseline.contains(&(focus, aim.constraint))
        {
            return None;
        }
        // The search may rest on what the rules do, and so may a new name; the rest says what it loses.
        let needs_rules = alternative.renamed.is_some() || self.shapes[alternative.cause.1].check.is_opaque();
        let overlay = match needs_rules {
            true => self.solver.cutter.edited(&edits)?,
            false => {
                let delete = [&edits.delete[..], &alternative.lost].concat();
                Overlay::new(store, &Delta { delete, add: edits.add }).into()
            }
        };
        let doubted: Set<_> = alternative.trail.iter().copied().collect();
        let validator = model.sketch(self.view.with(&overlay), &doubted);
        let failure = validator.failures_of(focus, aim.constraint).into_iter().next()?;
        let origin = validator.origin(focus, failure.shape)?;
        validator.finish().ok().map(|()| (origin, failure.path))
    }
}

/// Asserts a class of a node, if only the rules give it.
pub(super) fn asserted_class(validator: &Validator, node: Id, class: Id) -> Option<Operation> {
    let (typings, view) = (validator.typings(node, class), validator.view);
    let is_earned = !typings.iter().any(|&typing| view.store.is_asserted(typing));
    let typing = typings
        .into_iter()
        .filter(|typing| is_earned && !view.terms.is_blank(typing.o))
        .min_by_key(|typing| (typing.o != class, typing.o))?;
    Some(Operation {
        kind: Kind::AddValue,
        polarity: Violate,
        node,
        constraint: None,
        edits: Delta { delete: Vec::new(), add: vec![typing] },
        detail: "assert a class that was inferred only while the node conformed".into(),
    })
}
