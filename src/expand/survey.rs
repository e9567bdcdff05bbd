//! A first pass over the whole graph, the same in every shard: where each shape reports, which constraints
//! apply anywhere, and at which nodes the SPARQL constraints are searched.

use crate::{
    engine::Validator,
    rdf::Id,
    record::Reason,
    shapes::{Bound, Check, ConstraintId, ShapeId, Shapes},
    solve::{Limits, Outline, signature},
    support::{Map, Set, error::Result, hash},
    world::World,
};
use std::collections::BTreeSet;

/// Keeps the sample apart from the shards, which hash the same nodes.
const SAMPLE_SEED: u64 = u64::from_be_bytes(*b"--sample");

pub struct Survey {
    /// Where shapes report, sorted, leaving out the property shapes of a node shape that is listed.
    pub sites: Vec<(Id, ShapeId)>,
    /// The constraints that fail in the reference, and where.
    pub baseline: Set<(Id, ConstraintId)>,
    /// By constraint: the reason that it has before any is attacked. `None` if it applies to no node.
    pub reasons: Vec<Option<Reason>>,
    pub foci: Set<(Id, ConstraintId)>,
}

/// Which changes of a verdict would help to break the target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Use {
    violate: bool,
    satisfy: bool,
}

struct Surveyor<'a> {
    validator: Validator<'a>,
    shapes: &'a Shapes,
    limits: &'a Limits,
    outline: &'a Outline,
    survey: Survey,
    /// By shape: whether visiting it again could tell nothing new.
    is_settled: Vec<bool>,
    seen: Set<(Id, ShapeId, Use)>,
    /// For each SPARQL constraint and kind of focus, the nodes with the lowest hashes.
    candidates: Map<(ConstraintId, u64), BTreeSet<(u64, Id)>>,
}

impl Survey {
    /// `leave` is told of each focus that the sample of one of its shapes leaves out.
    pub fn new(world: &World, limits: &Limits, outline: &Outline, leave: &mut dyn FnMut(Id)) -> Result<Self> {
        let (terms, shapes) = (world.terms(), world.shapes());
        let survey = Self {
            sites: Vec::new(),
            baseline: world.baseline().iter().map(|failure| (failure.focus, failure.constraint)).collect(),
            reasons: vec![None; shapes.constraints.len()],
            foci: Set::default(),
        };
        let is_settled = vec![false; shapes.shapes.len()];
        let mut surveyor = Surveyor {
            validator: world.model.validator(&terms),
            shapes,
            limits,
            outline,
            survey,
            is_settled,
            seen: Set::default(),
            candidates: Map::default(),
        };
        let cut = surveyor.find_sites(leave);
        for (node, shape) in surveyor.survey.sites.clone() {
            surveyor.visit(node, shape);
        }
        surveyor.blame_sample(cut);
        surveyor.choose_foci();
        surveyor.validator.finish().map(|()| surveyor.survey)
    }
}

impl Surveyor<'_> {
    /// Returns the shapes whose foci were sampled.
    fn find_sites(&mut self, leave: &mut dyn FnMut(Id)) -> Vec<ShapeId> {
        let (shapes, mut cut) = (self.shapes, Vec::new());
        let mut sampled = |nodes: Vec<Id>, shape: ShapeId| {
            let (kept, left) = sample(&self.validator, self.limits, nodes, shape);
            if !left.is_empty() {
                cut.push(shape);
            }
            left.into_iter().for_each(&mut *leave);
            kept
        };
        let (mut sites, mut nested) = (Vec::new(), Set::default());
        for shape in shapes.shape_ids().filter(|&shape| !shapes[shape].constraints.is_empty()) {
            let has_depth = |shape: ShapeId| shapes.properties(shape).next().is_some();
            let starts: Vec<ShapeId> =
                if shapes[shape].path.is_some() { vec![shape] } else { shapes.properties(shape).collect() };
            let starts: Vec<ShapeId> = starts.into_iter().filter(|&start| has_depth(start)).collect();
            for focus in sampled(self.validator.foci(shape), shape) {
                sites.push((focus, shape));
                let mut pending: Vec<_> = starts.iter().map(|&start| (focus, start)).collect();
                while let Some((node, holder)) = pending.pop() {
                    for value in self.validator.values(node, holder) {
                        pending.extend(
                            shapes
                                .properties(holder)
                                .map(|property| (value, property))
                                .filter(|&site| nested.insert(site)),
                        );
                    }
                }
            }
        }
        let mut nested: Vec<(ShapeId, Id)> = nested.into_iter().map(|(node, shape)| (shape, node)).collect();
        nested.sort_unstable();
        for own in nested.chunk_by(|a, b| a.0 == b.0) {
            let shape = own[0].0;
            sites.extend(sampled(own.iter().map(|site| site.1).collect(), shape).into_iter().map(|node| (node, shape)));
        }
        sites.retain(|&(node, shape)| may_be_focus(&self.validator, self.limits, node, shape));
        sites.sort();
        sites.dedup();
        self.survey.sites = sites;
        cut
    }

    /// A constraint that no sampled node reaches may well be reached by another.
    fn blame_sample(&mut self, sampled: Vec<ShapeId>) {
        for constraint in self.shapes.constraints_of(self.shapes.below(sampled)) {
            let reason = &mut self.survey.reasons[constraint.index()];
            if *reason < Some(Reason::Trivial) {
                *reason = Some(Reason::Limit);
            }
        }
    }

    fn visit(&mut self, node: Id, shape: ShapeId) {
        let shapes = self.shapes;
        let mut pending = vec![(node, shape, Use { violate: true, satisfy: false }, true)];
        while let Some((node, shape, usage, reports)) = pending.pop() {
            let holds_shapes =
                || shapes[shape].constraints.iter().any(|&constraint| !shapes[constraint].check.shapes().is_empty());
            if self.is_settled[shape.index()] || !reports && holds_shapes() && !self.seen.insert((node, shape, usage)) {
                continue;
            }
            let (values, mut is_settled) = (self.validator.values(node, shape), true);
            for &constraint in &shapes[shape].constraints {
                let check = &shapes[constraint].check;
                let is_dead = reports && self.survey.baseline.contains(&(node, constraint));
                let usage = if is_dead { Use { violate: false, satisfy: false } } else { usage };
                let is_open = self.assess(node, constraint, &values, usage, reports);
                is_settled &= !check.is_opaque() && self.survey.reasons[constraint.index()] >= Some(Reason::Trivial);
                let held = check.own_shapes();
                if is_open {
                    let stays = reports && matches!(check, Check::Property(_));
                    is_settled &= held.iter().all(|inner| self.is_settled[inner.index()]);
                    // Below a property shape, those that report are sites of their own.
                    let are_sites = stays && shapes[shape].path.is_some();
                    for &inner in held.iter().filter(|inner| !are_sites && !self.is_settled[inner.index()]) {
                        pending.extend(values.iter().map(|&value| (value, inner, usage.inside(check), stays)));
                    }
                }
            }
            self.is_settled[shape.index()] = is_settled;
        }
    }

    /// Notes what a constraint at a node is good for, and tells whether the shapes that it holds matter.
    fn assess(&mut self, node: Id, constraint: ConstraintId, values: &[Id], usage: Use, reports: bool) -> bool {
        let (known, check) = (self.survey.reasons[constraint.index()], &self.shapes[constraint].check);
        if self.outline.is_trivial[constraint.index()] {
            self.survey.reasons[constraint.index()] = Some(Reason::Trivial);
            return false;
        }
        if known < Some(Reason::NoRule) || check.is_opaque() {
            let can_turn = if reports || self.validator.holds_of(node, constraint, values) {
                usage.violate
            } else {
                usage.satisfy
            };
            self.survey.reasons[constraint.index()] =
                known.max(Some(if can_turn { Reason::NoRule } else { Reason::Baseline }));
            if can_turn && check.is_opaque() {
                let (view, kind) =
                    (self.validator.view, signature(self.validator.program, self.validator.view, node, constraint));
                let lowest = self.candidates.entry((constraint, kind)).or_default();
                lowest.insert((hash::pair(self.shapes[constraint].key, view.terms.hash(node)), node));
                if lowest.len() > self.limits.max_foci {
                    lowest.pop_last();
                }
            }
        }
        true
    }

    /// One of each kind of focus in turn, since a query can often be broken at one kind only.
    fn choose_foci(&mut self) {
        let turns = self.candidates.iter().flat_map(|(&(constraint, _), lowest)| {
            (0..).zip(lowest).map(move |(turn, &(hash, node))| (constraint, turn, hash, node))
        });
        let mut turns: Vec<(ConstraintId, usize, u64, Id)> = turns.collect();
        turns.sort_unstable();
        let chosen = turns.chunk_by(|a, b| a.0 == b.0).flat_map(|all| all.iter().take(self.limits.max_foci));
        self.survey.foci = chosen.map(|turn| (turn.3, turn.0)).collect();
    }
}

/// The nodes that `--sample-foci` keeps, and those that it leaves out. The hash is the same for every shape, so shapes
/// with one target keep the same nodes.
pub(super) fn sample(validator: &Validator, limits: &Limits, nodes: Vec<Id>, shape: ShapeId) -> (Vec<Id>, Vec<Id>) {
    let Some(most) = limits.sample_foci.filter(|&most| nodes.len() > most) else { return (nodes, Vec::new()) };
    let (mut kept, mut fixed): (Vec<Id>, Vec<Id>) =
        nodes.iter().partition(|&&node| may_be_focus(validator, limits, node, shape));
    if kept.len() > most {
        kept.select_nth_unstable_by_key(most, |&node| (hash::pair(SAMPLE_SEED, validator.view.terms.hash(node)), node));
    }
    let left = kept.split_off(most.min(kept.len()));
    // These are not attacked, but may lead to nodes that are.
    kept.append(&mut fixed);
    (kept, left)
}

/// Whether a focus is the data's to break.
pub(super) fn may_be_focus(validator: &Validator, limits: &Limits, node: Id, shape: ShapeId) -> bool {
    let (view, targets) = (validator.view, validator.program.shapes[shape].targets_at(node));
    // An object that is a focus for being one can be swapped, even if nothing is said of it.
    let is_swappable = || targets.clone().any(|target| matches!(target, crate::shapes::Target::ObjectsOf(_)));
    limits.external_foci || view.store.describes(node) || view.terms.is_literal(node) && is_swappable()
}

impl Use {
    fn inside(self, check: &Check) -> Self {
        let either = self.violate || self.satisfy;
        match check {
            Check::Not(_) | Check::Qualified { bound: Bound::Max(_), .. } => {
                Self { violate: self.satisfy, satisfy: self.violate }
            }
            Check::Xone(_) => Self { violate: either, satisfy: either },
            _ => self,
        }
    }
}
