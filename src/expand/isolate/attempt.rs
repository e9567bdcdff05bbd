//! A best-first search along one route: reach the constraint, turn it, turn what holds it, and mend the rest.

use super::{
    Isolator,
    draft::{Assessed, Draft, faults},
    route::Route,
};
use crate::{
    edit::Polarity::{Satisfy, Violate},
    engine::{Edited, Failure, Validator},
    expand::{Found, site::asserted_class},
    rdf::{Delta, Id, Terms, Triple},
    record::Injection,
    shapes::{Check, Shapes, Target},
    solve::{Alternative, Refinement, Solver},
    support::{Set, error::Result},
};

/// Drafts that one attempt judges, and the edits of each sort that it tries on one.
const DRAFTS: usize = 48;
const MOVES: usize = 5;

pub struct Attempt<'a> {
    isolator: &'a Isolator<'a>,
    terms: &'a Terms<'a>,
    route: &'a Route,
    /// No graph isolates the constraint, so the first that fails it will do.
    is_hopeless: bool,
    /// The edits of the drafts so far, each with whether it had turned the constraint.
    seen: Set<(Delta<Triple>, bool)>,
    best: Option<Outcome>,
}

pub struct Outcome {
    pub injection: Injection,
    /// How much would still fail without the constraint.
    pub harm: usize,
}

/// An edit, and the walk after it.
type Move = (Alternative, Vec<Id>);

impl<'a> Refinement for Attempt<'a> {
    type Draft = Draft;
    type Checked = Assessed<'a>;

    const WIDTH: usize = DRAFTS;

    fn check(&mut self, draft: Draft) -> Result<Option<Assessed<'a>>> {
        if self.seen.len() >= DRAFTS || !self.seen.insert((draft.edits(), draft.is_turned)) {
            return Ok(None);
        }
        let Some(assessed) = self.assess(draft) else { return Ok(None) };
        if self.best.as_ref().is_none_or(|best| assessed.faults.len() < best.harm) {
            self.best = self.outcome(&assessed)?.or(self.best.take());
        }
        Ok(Some(assessed))
    }

    fn is_done(&self, _: &Assessed) -> bool {
        self.best.as_ref().is_some_and(|best| best.harm == 0 || self.is_hopeless)
    }

    fn distance(&self, Assessed { draft, unturned, faults, .. }: &Assessed<'a>) -> impl Ord {
        let left = (!draft.is_turned, self.route.links.len() - draft.walk.len(), unturned.len() + faults.len());
        // Of equals the latest, since a mend often takes a few steps before it shows.
        (left, std::cmp::Reverse(draft.operations.len()))
    }

    fn successors(&self, assessed: &Assessed) -> Vec<Draft> {
        if self.seen.len() < DRAFTS { self.next_drafts(assessed) } else { Vec::new() }
    }
}

impl<'a> Attempt<'a> {
    pub fn new(isolator: &'a Isolator<'a>, terms: &'a Terms<'a>, route: &'a Route, is_hopeless: bool) -> Self {
        Self { isolator, terms, route, is_hopeless, seen: Set::default(), best: None }
    }

    pub fn run(mut self, walk: Vec<Id>, recruit: Option<Alternative>) -> Result<Option<Outcome>> {
        let operations = recruit.into_iter().flat_map(|recruit| recruit.operations).collect();
        self.refine(Draft { operations, walk, is_turned: false })?;
        Ok(self.best)
    }

    fn shapes(&self) -> &Shapes {
        self.isolator.world.shapes()
    }

    /// A validator of the shapes as they are, and one of the shapes without the constraint.
    fn validators<'v>(&self, edited: &'v Edited) -> [Validator<'v>; 2] {
        [edited.validator(), Validator::without(&edited.model.program, edited.view(), self.route.last().constraint)]
    }

    /// Whether a link has the verdict that the route needs, for the walk's own value if it judges each alone.
    fn is_turned(&self, validator: &Validator, walk: &[Id], at: usize) -> bool {
        let link = self.route.links[at];
        link.wanted.verdict()
            == match walk.get(at + 1) {
                Some(&value) if link.wanted == Violate && self.shapes()[link.constraint].check.is_per_value() => {
                    validator.passes(walk[at], link.constraint, value)
                }
                _ => validator.holds(walk[at], link.constraint),
            }
    }

    /// None if the edits have left the route, have undone the constraint's verdict, or pass a limit.
    fn assess(&self, mut draft: Draft) -> Option<Assessed<'a>> {
        let (model, links) = (&self.isolator.world.model, &self.route.links);
        let is_focus = |edited: &Edited, focus| edited.validator().is_focus(focus, links[0].shape);
        let mut edited = model.edited(self.terms, &draft.edits()).ok()?;
        if !is_focus(&edited, draft.walk[0]) {
            let reference = model.validator(self.terms);
            draft.operations.push(self.shapes()[links[0].shape].targets.iter().find_map(|target| match target {
                Target::Class(class) => asserted_class(&reference, draft.walk[0], *class),
                _ => None,
            })?);
            edited = model.edited(self.terms, &draft.edits()).ok().filter(|new| is_focus(new, draft.walk[0]))?;
        }
        let (walk, [with, without]) = (&draft.walk, self.validators(&edited));
        let is_on_route =
            walk.windows(2).zip(links).all(|(two, link)| with.values(two[0], link.shape).contains(&two[1]));
        if !is_on_route || draft.is_turned && !self.is_turned(&with, walk, links.len() - 1) {
            return None;
        }
        let (mut unturned, mut found, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        if draft.is_turned {
            unturned
                .extend((self.route.reporter..links.len() - 1).rev().filter(|&at| !self.is_turned(&with, walk, at)));
            for at in (self.route.reporter + 1..links.len()).rev().filter(|_| !self.route.is_negative()) {
                let own = faults(&without, walk[at], links[at].shape).into_iter().map(|fault| (walk[at], fault));
                found.extend(own.filter(|_| links[at].wanted == Violate));
            }
        }
        if draft.is_turned && unturned.is_empty() {
            failures = edited.introduced().ok()?;
            let guard = edited.guard(&failures);
            let left = guard.remaining(self.route.last().constraint).ok()?;
            // A fault on the way is no matter if another branch makes up for it.
            if left.is_empty() {
                found.clear();
            }
            found.extend(left.iter().map(|failure| (failure.focus, failure.constraint)));
        }
        with.finish().and(without.finish()).ok()?;
        drop((with, without));
        let mut seen = Set::default();
        found.retain(|&fault| seen.insert(fault));
        Some(Assessed { draft, edited, unturned, faults: found, failures })
    }

    /// The injection of a draft that fails its target.
    fn outcome(&self, Assessed { draft, faults, failures, .. }: &Assessed) -> Result<Option<Outcome>> {
        let (route, shapes) = (self.route, self.shapes());
        let Some(&node) = draft.walk.get(route.reporter) else { return Ok(None) };
        let reporter = route.links[route.reporter].constraint;
        let is_target = |failure: &&Failure| (failure.focus, failure.constraint) == (node, reporter);
        let Some(target) = failures.iter().find(is_target) else { return Ok(None) };
        let cause = (draft.walk[draft.walk.len() - 1], route.last().constraint);
        let alternative =
            &Alternative { depth: route.depth(shapes), ..Alternative::new(draft.operations.clone(), cause) };
        let &Failure { focus, shape, constraint, path, .. } = target;
        let (Isolator { world, setting, .. }, terms) = (self.isolator, self.terms);
        let (validator, habits) = (&world.model.validator(terms), &setting.habits);
        let found = Found { world, terms, validator, habits, focus, shape, constraint, path, alternative, hard: None };
        let side_effects =
            failures.iter().filter(|other| (other.focus, other.constraint) != (focus, constraint)).count();
        let probed = Injection { side_effects: Some(side_effects as u64), ..found.record() };
        let is_kept = (self.isolator.sieve)(&probed)?;
        Ok(is_kept.then_some(Outcome { injection: Injection { side_effects: None, ..probed }, harm: faults.len() }))
    }

    fn next_drafts(&self, assessed: &Assessed) -> Vec<Draft> {
        let (draft, [with, without]) = (&assessed.draft, self.validators(&assessed.edited));
        let [solver, mender] = [&with, &without].map(|validator| Solver::new(&self.isolator.setting, validator));
        let (walk, links) = (&draft.walk, &self.route.links);
        let (model, store) = (&self.isolator.world.model, &self.isolator.world.model.store);
        let mut drafts = Vec::new();
        let mut follow = |moves: Vec<Move>, is_turned: bool| {
            let is_progress = |(edit, _): &Move| {
                let edits = edit.edits();
                edits.add.iter().all(|&triple| !store.is_asserted(triple))
                    && model.is_writable(self.terms, edits.add.iter().copied())
                    && edits.delete.iter().all(|&triple| store.is_asserted(triple))
            };
            drafts.extend(moves.into_iter().filter(is_progress).take(MOVES).map(|(edit, walk)| Draft {
                operations: draft.operations.iter().cloned().chain(edit.operations).collect(),
                walk,
                is_turned,
            }));
        };
        let at = walk.len() - 1;
        if !draft.is_turned {
            if self.route.carrier(self.shapes()).is_some_and(|carrier| carrier <= at) {
                follow(self.exchanges(&with, &mender, walk), true);
            }
            if walk.len() < links.len() {
                let entries = solver.entries(walk[at], links[at].constraint, links[at].wanted).into_iter();
                follow(
                    entries.map(|(node, edit)| (edit, self.route.advance(self.shapes(), walk, node))).collect(),
                    false,
                );
                return drafts;
            }
            if self.is_turned(&with, walk, at) {
                follow(vec![(Alternative::new([], (walk[at], links[at].constraint)), walk.clone())], true);
            } else {
                let values = with.values(walk[at], links[at].shape);
                follow(self.moves(solver.solve(walk[at], links[at].constraint, links[at].wanted, &values), walk), true);
            }
            if self.route.carrier(self.shapes()).is_none() {
                follow(self.moves(solver.refocus(walk[0], links[0].constraint), walk), true);
            }
            return drafts;
        }
        if let Some(&(node, fault)) = assessed.faults.first().filter(|_| !self.is_hopeless) {
            // All of a shape at once is the short way, where it does not cut the route.
            let whole =
                (self.route.reporter + 1..links.len()).rev().find(|&at| !without.conforms(walk[at], links[at].shape));
            if let Some(at) = whole.filter(|_| assessed.faults.len() > 2) {
                follow(self.moves(mender.solve_shape(walk[at], links[at].shape, Satisfy), walk), true);
            }
            let values = without.values(node, self.shapes()[fault].shape);
            follow(self.moves(mender.solve(node, fault, Satisfy, &values), walk), true);
        }
        if let Some(&at) = assessed.unturned.first() {
            let link = links[at];
            let edits = match link.wanted == Violate && self.shapes()[link.constraint].check.is_per_value() {
                true => solver.solve_in_place(walk[at], link.constraint, Violate, walk[at + 1]),
                false => solver.solve(walk[at], link.constraint, link.wanted, &with.values(walk[at], link.shape)),
            };
            follow(self.moves(edits, walk), true);
        }
        drafts
    }

    /// Edits that keep the walk, but for a new name of its last node. The smallest come first.
    fn moves(&self, mut edits: Vec<Alternative>, walk: &[Id]) -> Vec<Move> {
        let cuts_walk = |edit: &Alternative| {
            let cuts = |triple: &Triple| walk.windows(2).any(|two| two[0] != two[1] && two == [triple.s, triple.o]);
            edit.renamed.is_none() && edit.edits().delete.iter().any(cuts)
        };
        edits.sort_by_cached_key(|edit| (cuts_walk(edit), edit.size()));
        let walk_after = |edit: &Alternative| {
            let renamed = |&node: &Id| edit.renamed.filter(|_| Some(&node) == walk.last()).unwrap_or(node);
            walk.iter().map(renamed).collect::<Vec<_>>()
        };
        edits.into_iter().map(|edit| (edit.clone(), walk_after(&edit))).collect()
    }

    /// Gives the carrier a value that turns the constraint, and as little else as can be.
    fn exchanges(&self, with: &Validator, mender: &Solver, walk: &[Id]) -> Vec<Move> {
        let (shapes, links, last) = (self.shapes(), &self.route.links, self.route.last());
        let Some(at) = self.route.carrier(shapes) else { return Vec::new() };
        let (node, carrier, is_own) = (walk[at], links[at], at + 1 == links.len());
        if is_own && (last.wanted == Satisfy || !shapes[last.constraint].check.is_per_value()) {
            return Vec::new();
        }
        let old = walk
            .get(at + 1)
            .copied()
            .or_else(|| with.values(node, carrier.shape).iter().copied().min_by_key(|&value| self.terms.hash(value)));
        // Under a qualified count, it is the shape inside that the value has to pass or fail.
        let is_count = matches!(shapes[carrier.constraint].check, Check::Qualified { .. });
        let wanted = links[at + usize::from(is_count)].wanted;
        let merit = |term: Id| {
            let verdict =
                if is_own { with.passes(node, last.constraint, term) } else { with.holds(term, last.constraint) };
            (verdict == last.wanted.verdict()).then(|| with.passes(node, carrier.constraint, term) == wanted.verdict())
        };
        let exchanges = mender.exchanges(node, carrier.constraint, old, (last.constraint, last.wanted), &merit);
        let walk_to = |term| if is_own { walk.to_vec() } else { self.route.advance(shapes, &walk[..=at], term) };
        exchanges.into_iter().map(|(term, edit)| (edit, walk_to(term))).collect()
    }
}
