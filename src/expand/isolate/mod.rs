//! A search aimed at one constraint, for a graph that fails and would pass without it.
//!
//! The universe asks each focus for a few errors, and keeps a sample. This follows one route to one constraint, turns
//! that, and mends whatever else the edit broke. Only a cover asks for it, so the universe does not grow.

mod attempt;
mod draft;
mod route;

use super::Limits;
use crate::{
    engine::Validator,
    rdf::Id,
    record::Injection,
    shapes::{Check, ConstraintId, ShapeId, Target},
    solve::{Alternative, Setting, Solver, signature},
    support::{Map, Set, error::Result, hash},
    world::World,
};
use attempt::{Attempt, Outcome};
use route::Route;
use std::sync::OnceLock;

/// Focus nodes of one shape among which to look for a start.
const FOCI: usize = 96;
/// The starts that are tried for a constraint. One that has a case already gets half.
const STARTS: usize = 8;
/// How many times the usual steps a query gets, since only a few constraints come this far.
const PATIENCE: usize = 5;

/// Whether an injection may be used.
pub type Sieve<'a> = Box<dyn Fn(&Injection) -> Result<bool> + Sync + 'a>;

pub struct Isolator<'w> {
    world: &'w World,
    setting: Setting<'w>,
    sieve: Sieve<'w>,
    /// The constraints that fail in the reference, and where.
    baseline: Set<(Id, ConstraintId)>,
    /// By shape.
    foci: Vec<OnceLock<Vec<Id>>>,
    is_ban: Vec<OnceLock<bool>>,
}

/// Where an attempt sets out.
struct Start<'r> {
    route: &'r Route,
    walk: Vec<Id>,
    /// For a ban: what makes the first node a focus.
    recruit: Option<Alternative>,
}

/// The least is the likeliest to work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Promise {
    is_negative: bool,
    /// Links of the route for which the graph has no node.
    unwalked: usize,
    astray: usize,
}

struct Ranked<'r> {
    promise: Promise,
    is_bare: bool,
    /// Settles ties.
    lot: u64,
    route: usize,
    /// Starts of one kind are likely to end alike.
    kind: u64,
    /// How many like it come first.
    turn: usize,
    start: Start<'r>,
}

impl<'w> Isolator<'w> {
    pub fn new(world: &'w World, limits: &Limits, sieve: Sieve<'w>) -> Self {
        let shapes = &world.shapes().shapes;
        let limits = &Limits { max_steps: limits.max_steps.saturating_mul(PATIENCE), ..limits.clone() };
        Self {
            world,
            setting: Setting::new(&world.model, &world.terms(), limits, world.options.keep_labels),
            sieve,
            baseline: world.baseline().iter().map(|failure| (failure.focus, failure.constraint)).collect(),
            foci: shapes.iter().map(|_| OnceLock::new()).collect(),
            is_ban: shapes.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// The best injection for a constraint. If it `has_case`, only one that isolates it is worth the search, and none
    /// does if it `is_redundant`.
    pub fn search(&self, constraint: ConstraintId, is_redundant: bool, has_case: bool) -> Result<Option<Injection>> {
        let (terms, shapes) = (self.world.terms(), self.world.shapes());
        let validator = self.world.model.validator(&terms);
        if self.setting.outline.is_trivial[constraint.index()] || has_case && is_redundant {
            return Ok(None);
        }
        let mut routes = Route::all(shapes, constraint, |shape| !self.foci(shape).is_empty() || self.is_ban(shape));
        routes.retain(|route| {
            route.depth(shapes) as usize <= self.setting.limits.max_depth && !(has_case && route.is_negative())
        });
        let mut best: Option<Outcome> = None;
        for start in self.starts(&validator, &routes).into_iter().take(if has_case { STARTS / 2 } else { STARTS }) {
            let is_hopeless = is_redundant || start.route.is_negative();
            let attempt = Attempt::new(self, &terms, start.route, is_hopeless);
            best = best.into_iter().chain(attempt.run(start.walk, start.recruit)?).min_by_key(|found| found.harm);
            if best.as_ref().is_some_and(|best| best.harm == 0 || is_hopeless) {
                break;
            }
        }
        Ok(best.map(|best| best.injection))
    }

    /// The most promising first, and of equal ones each kind in turn.
    fn starts<'r>(&self, validator: &Validator, routes: &'r [Route]) -> Vec<Start<'r>> {
        let (shapes, terms) = (self.world.shapes(), validator.view.terms);
        let solver = Solver::new(&self.setting, validator);
        let mut ranked = Vec::new();
        for (number, route) in routes.iter().enumerate() {
            let (top, last) = (route.links[0].shape, route.last());
            let foci = self.foci(top).iter().map(|&focus| (focus, None));
            let recruits = if self.foci(top).is_empty() { solver.recruits(top) } else { Vec::new() };
            for (focus, recruit) in foci.chain(recruits.into_iter().map(|(focus, edit)| (focus, Some(edit)))) {
                for walk in route.walks(validator, focus, |node| solver.is_editable(node)) {
                    let reporter = route.links[route.reporter].constraint;
                    if walk.get(route.reporter).is_some_and(|&node| self.baseline.contains(&(node, reporter))) {
                        continue;
                    }
                    // Each is a branch that the node does not take, and has to be led into.
                    let astray = route.links.iter().zip(&walk).skip(route.reporter + 1);
                    let astray = astray.filter(|&(link, &node)| !validator.conforms(node, link.shape)).count();
                    let node = walk[walk.len() - 1];
                    let is_bare = validator.values(node, last.shape).is_empty();
                    let kind = match shapes[last.constraint].check.is_opaque() {
                        true => signature(validator.program, validator.view, node, last.constraint),
                        false => hash::unordered(
                            validator
                                .view
                                .objects(focus, terms.vocab().rdf_type)
                                .iter()
                                .map(|&class| terms.hash(class)),
                        ),
                    };
                    let promise =
                        Promise { is_negative: route.is_negative(), unwalked: route.links.len() - walk.len(), astray };
                    let lot =
                        walk.iter().fold(shapes[last.constraint].key, |lot, &node| hash::pair(lot, terms.hash(node)));
                    let start = Start { route, walk, recruit: recruit.clone() };
                    ranked.push(Ranked { promise, is_bare, lot, route: number, kind, turn: 0, start });
                }
            }
        }
        ranked.sort_by_key(|own| (own.promise, own.is_bare, own.lot, own.route));
        let mut turns = Map::<_, usize>::default();
        for own in &mut ranked {
            let count = turns.entry((own.promise, own.is_bare, own.route, own.kind)).or_default();
            own.turn = *count;
            *count += 1;
        }
        // A third start of one kind seldom does what two did not.
        ranked.sort_by_key(|own| (own.promise.is_negative, own.turn > 1, own.promise, own.turn));
        ranked.into_iter().map(|own| own.start).collect()
    }

    /// A sample of the nodes that a shape targets and that may be edited.
    fn foci(&self, shape: ShapeId) -> &[Id] {
        self.foci[shape.index()].get_or_init(|| {
            let terms = self.world.terms();
            let validator = self.world.model.validator(&terms);
            let mut foci = super::survey::sample(&validator, &self.setting.limits, validator.foci(shape), shape).0;
            foci.retain(|&node| super::survey::may_be_focus(&validator, &self.setting.limits, node, shape));
            foci.sort_by_cached_key(|&node| terms.hash(node));
            foci.truncate(FOCI);
            foci
        })
    }

    /// Whether being a focus of a shape is itself the error, so that no conforming data could supply one.
    fn is_ban(&self, shape: ShapeId) -> bool {
        *self.is_ban[shape.index()].get_or_init(|| {
            let (terms, shapes, model) = (self.world.terms(), self.world.shapes(), &self.world.model);
            // What a node lacks can be supplied, even where the solver does not see how.
            let forbids = |constraint: &ConstraintId| match &shapes[*constraint].check {
                Check::Count(bound) | Check::Qualified { bound, .. } => bound.allows(0),
                Check::HasValue(_) => shapes.source(*constraint).path.is_none(),
                Check::Class(_) | Check::Node(_) | Check::Or(_) | Check::Xone(_) => false,
                _ => true,
            };
            let recruits = Solver::new(&self.setting, &model.validator(&terms)).recruits(shape);
            let Some((focus, recruit)) = recruits.first() else { return false };
            let Ok(edited) = model.edited(&terms, &recruit.edits()) else { return false };
            let (view, validator) = (edited.view(), edited.validator());
            let solver = Solver::new(&self.setting, &validator);
            let is_beyond_mending = |constraint: ConstraintId| {
                let values = validator.values(*focus, shapes[constraint].shape);
                solver.solve(*focus, constraint, crate::edit::Polarity::Satisfy, &values).iter().all(|mend| {
                    let overlay = view.overlay_with(&mend.edits());
                    let mended = Validator::new(&model.program, view.with(&overlay));
                    !(mended.is_focus(*focus, shape) && mended.holds(*focus, constraint))
                })
            };
            let is_objects = shapes[shape].targets.iter().any(|target| matches!(target, Target::ObjectsOf(_)));
            // Another object might pass what this one fails.
            let is_swappable = |constraint: ConstraintId| is_objects && !solver.admits_none(*focus, constraint);
            let mut faults = draft::faults(&validator, *focus, shape).into_iter().filter(forbids);
            faults.any(|constraint| !is_swappable(constraint) && is_beyond_mending(constraint))
        })
    }
}
