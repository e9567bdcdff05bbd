//! Decides whether nodes meet constraints, in one unchanging view of the graph.

use super::{
    Failure, Program,
    classes::Descendants,
    lists,
    model::{Reader, Watch},
    unknown::Reading,
};
use crate::{
    query::{Evaluator, Nodes},
    rdf::{
        Flow, GO, Id, Pattern, STOP, View,
        literal::language_matches,
        value,
        xsd::open::{self, Question},
    },
    shapes::{Check, ConstraintId, LINE_BREAKS, QueryId, ShapeId},
    support::{Map, Set, error::Result},
};
use smallvec::SmallVec;
use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

/// A shape at a node.
pub type Site = (Id, ShapeId);

/// What a result says, besides its focus and constraint.
#[derive(Default)]
pub struct Finding {
    pub path: Option<Id>,
    pub value: Option<Id>,
    pub messages: Vec<Id>,
    /// How many more results say the same.
    pub repeats: u32,
}

/// The greatest fixed point of one cycle of shapes, while it is being found.
#[derive(Default)]
struct Fixpoint {
    cycle: u32,
    /// The verdict so far, and who has relied on it.
    assumed: Map<Site, (bool, Vec<Site>)>,
    queue: VecDeque<Site>,
    queued: Set<Site>,
    current: Option<Site>,
}

impl Fixpoint {
    fn enqueue(&mut self, site: Site) {
        if self.queued.insert(site) {
            self.queue.push_back(site);
        }
    }

    fn assume(&mut self, site: Site) -> bool {
        if !self.assumed.contains_key(&site) {
            self.enqueue(site);
        }
        let (verdict, reliers) = self.assumed.entry(site).or_insert((true, Vec::new()));
        reliers.extend(self.current.filter(|_| *verdict));
        *verdict
    }

    /// Takes the verdict on the current site, and moves to the next that may still fall.
    fn advance(&mut self, holds: bool) -> Option<Site> {
        if let Some(entry) = self.current.filter(|_| !holds).and_then(|site| self.assumed.get_mut(&site)) {
            std::mem::take(entry).1.into_iter().for_each(|relier| self.enqueue(relier));
        }
        self.current =
            std::iter::from_fn(|| self.queue.pop_front()).find(|site| self.queued.remove(site) && self.assumed[site].0);
        self.current
    }
}

pub struct Validator<'a> {
    pub program: &'a Program,
    pub view: View<'a>,
    pub(super) evaluator: Evaluator<'a>,
    /// Of the shapes that hold other shapes.
    pub(super) verdicts: RefCell<Map<Site, bool>>,
    /// Of the shapes that lead to a skipped constraint.
    pub(super) sure_verdicts: RefCell<Map<Site, bool>>,
    pub(super) descendants: Option<&'a Descendants>,
    pub(super) selections: RefCell<Map<QueryId, Arc<Set<Id>>>>,
    /// Where to record what queries read.
    pub(super) watch: Option<&'a Watch>,
    /// The reference's verdicts on recursive shapes and at hubs, and the sites where they may no longer hold.
    pub(super) earlier: Option<(&'a Map<Site, bool>, &'a Set<Site>)>,
    /// Whether those sites are all that the edits reach, so that the reference's verdicts at hubs hold elsewhere too.
    pub(super) trusts_hubs: bool,
    /// Constraints to take as deleted from the shapes.
    pub(super) without: SmallVec<[ConstraintId; 1]>,
    /// Where to record the constraints that nested shapes were found to fail.
    pub(super) refuted: Option<&'a RefCell<BTreeSet<ConstraintId>>>,
    fixpoints: RefCell<Vec<Fixpoint>>,
    /// The shape whose query passed a limit.
    culprit: Cell<Option<ShapeId>>,
}

impl<'a> Validator<'a> {
    pub fn new(program: &'a Program, view: View<'a>) -> Self {
        Self {
            program,
            view,
            evaluator: Evaluator::new(&program.library),
            verdicts: RefCell::default(),
            sure_verdicts: RefCell::default(),
            descendants: None,
            selections: RefCell::default(),
            watch: None,
            earlier: None,
            trusts_hubs: false,
            without: SmallVec::new(),
            refuted: None,
            fixpoints: RefCell::default(),
            culprit: Cell::new(None),
        }
    }

    /// Drops what it has worked out, so that the next question reads all that it depends on.
    pub(super) fn forget(&mut self) {
        for verdicts in [self.verdicts.get_mut(), self.sure_verdicts.get_mut()] {
            verdicts.clear();
            // Clearing takes time in proportion to the room.
            verdicts.shrink_to(16);
        }
        self.selections.get_mut().clear();
    }

    /// An error if a query passed a limit, in which case no answer given since is to be trusted.
    pub fn finish(&self) -> Result<()> {
        self.evaluator.finish().map_err(|error| match self.culprit.get() {
            Some(shape) => error.at(format_args!("shape {}", self.program.names[shape.index()])),
            None => error,
        })
    }

    /// Runs something that can read any part of the graph.
    pub(super) fn watched<T>(&self, reader: Reader, work: impl FnOnce(View) -> T) -> T {
        let result = work(self.watch.map_or(self.view, |watch| self.view.recording(&watch.reads)));
        if let Some(watch) = self.watch {
            watch.readers.borrow_mut().file(&watch.reads, reader);
        }
        if let (Reader::Check(_, constraint), None, true) = (reader, self.culprit.get(), self.evaluator.has_failed()) {
            self.culprit.set(Some(self.program.shapes[constraint].shape));
        }
        result
    }

    pub fn values(&self, node: Id, shape: ShapeId) -> Nodes {
        self.program.values(self.view, node, shape)
    }

    /// A node whose verdict rests on a skipped constraint conforms.
    pub fn conforms(&self, node: Id, shape: ShapeId) -> bool {
        let (shapes, site) = (&self.program.shapes, (node, shape));
        // Remembering these keeps shapes that share parts, and nodes that are shared, from multiplying the work.
        let is_costly = |&constraint: &ConstraintId| {
            !shapes[constraint].check.shapes().is_empty() || shapes[constraint].check.is_opaque()
        };
        if !shapes[shape].constraints.iter().any(is_costly) {
            return self.evaluate(site);
        }
        if let Some(&known) = self.verdicts.borrow().get(&site) {
            return known;
        }
        if let Some((verdicts, doubted)) = self.earlier.filter(|_| self.trusts_hubs || shapes[shape].cycle.is_some())
            && let Some(&kept) = verdicts.get(&site).filter(|_| !doubted.contains(&site))
        {
            return kept;
        }
        let Some(cycle) = shapes[shape].cycle else {
            let verdict = self.evaluate(site);
            self.verdicts.borrow_mut().insert(site, verdict);
            return verdict;
        };
        if let Some(open) = self.fixpoints.borrow_mut().last_mut().filter(|open| open.cycle == cycle) {
            return open.assume(site);
        }
        self.solve(cycle, site)
    }

    /// Assumes that all hold, and strikes out until nothing changes. A queue, not recursion: chains are long.
    fn solve(&self, cycle: u32, site: Site) -> bool {
        let mut fixpoint = Fixpoint { cycle, ..Fixpoint::default() };
        fixpoint.assume(site);
        self.fixpoints.borrow_mut().push(fixpoint);
        let advance = |holds| self.fixpoints.borrow_mut().last_mut()?.advance(holds);
        let mut holds = true;
        while let Some(next) = advance(holds) {
            holds = self.evaluate(next);
        }
        let settled = self.fixpoints.borrow_mut().pop().unwrap_or_default().assumed;
        let mut verdicts = self.verdicts.borrow_mut();
        verdicts.extend(settled.into_iter().map(|(site, (verdict, _))| (site, verdict)));
        verdicts[&site]
    }

    fn evaluate(&self, (node, shape): Site) -> bool {
        let values = self.values(node, shape);
        let shapes = &self.program.shapes;
        let mut constraints = shapes[shape].constraints.iter().filter(|&&own| !shapes[own].is_advice);
        let Some(&failing) = constraints.find(|&&own| !self.holds_of(node, own, &values)) else { return true };
        if let Some(refuted) = self.refuted {
            refuted.borrow_mut().insert(failing);
        }
        false
    }

    pub fn holds(&self, node: Id, constraint: ConstraintId) -> bool {
        self.holds_of(node, constraint, &self.values(node, self.program.shapes[constraint].shape))
    }

    pub fn holds_of(&self, node: Id, constraint: ConstraintId, values: &[Id]) -> bool {
        match &self.program.shapes[constraint].check {
            Check::Select(validator) if !self.without.contains(&constraint) => {
                let plan = self.program.library.plan(validator.query);
                !self.watched(Reader::Check(node, constraint), |view| self.evaluator.has_solution(plan, view, &[node]))
            }
            _ => self.find(node, constraint, values, &mut |_| STOP).is_continue(),
        }
    }

    pub fn failures_of(&self, node: Id, constraint: ConstraintId) -> Vec<Failure> {
        let mut failures = Vec::new();
        self.report(node, constraint, &self.values(node, self.program.shapes[constraint].shape), &mut failures);
        Failure::settle(&mut failures, &self.program.shapes, self.view.terms);
        failures
    }

    /// Appends failures whose `shape` is, for now, their source.
    pub(super) fn report(&self, focus: Id, constraint: ConstraintId, values: &[Id], failures: &mut Vec<Failure>) {
        let shape = self.program.shapes[constraint].shape;
        let _ = self.find(focus, constraint, values, &mut |Finding { path, value, messages, repeats }| {
            let path =
                path.filter(|&path| self.program.shapes.path_of(shape).and_then(|own| own.predicate()) != Some(path));
            failures.push(Failure {
                focus,
                constraint,
                path,
                value,
                shape,
                messages,
                repeats,
                other_messages: Vec::new(),
            });
            GO
        });
    }

    /// Whether one value passes a constraint that judges each value alone. For a qualified count, whether
    /// the value counts. Under any other constraint, every value passes.
    pub fn passes(&self, node: Id, constraint: ConstraintId, value: Id) -> bool {
        let terms = self.view.terms;
        match &self.program.shapes[constraint].check {
            Check::Class(class) => self.is_instance(value, *class),
            Check::AnyClass(classes) => classes.iter().any(|&class| self.is_instance(value, class)),
            check @ (Check::Datatype(_) | Check::AnyDatatype(_)) => {
                let passes = check.datatypes().iter().any(|&datatype| terms.has_datatype(value, datatype));
                if !passes {
                    open::note_mismatch(terms, value, check.datatypes());
                }
                passes
            }
            Check::SingleLine => !terms.literal(value).is_some_and(|literal| literal.lexical.contains(LINE_BREAKS)),
            Check::ListLength(bound) => lists::members(self.view, value).is_some_and(|all| bound.allows(all.len())),
            Check::UniqueMembers => lists::members(self.view, value).is_some_and(|all| lists::are_unique(&all)),
            Check::NodeKind(allowed) => allowed.kinds.contains(&terms.kind(value)),
            Check::Range(comparison, bound) => {
                open::note(terms, Question::Order, &[value], &[*bound]);
                value::compare(terms, value, *bound).is_some_and(|order| comparison.holds(order))
            }
            Check::Length(bound) => terms.string(value).is_some_and(|text| bound.allows(text.chars().count())),
            Check::Pattern(regex) => {
                terms.string(value).and_then(|text| self.evaluator.matches(&regex.compiled, &text)) == Some(true)
            }
            Check::LanguageIn(ranges) => terms
                .literal(value)
                .and_then(|literal| literal.language)
                .is_some_and(|tag| ranges.iter().any(|range| language_matches(tag, range))),
            Check::In(members) => members.binary_search(&value).is_ok(),
            check @ (Check::Not(_)
            | Check::Node(_)
            | Check::Property(_)
            | Check::And(_)
            | Check::Or(_)
            | Check::Xone(_)
            | Check::Members(_)
            | Check::Qualified { .. }) => self.combines(check, value, Reading::Possibly),
            Check::Closed(_) | Check::ClosedByTypes { .. } => {
                self.find(node, constraint, &[value], &mut |_| STOP).is_continue()
            }
            Check::Ask(validator) => {
                let plan = self.program.library.plan(validator.query);
                self.watched(Reader::Check(node, constraint), |view| {
                    self.evaluator.has_solution(plan, view, &[node, value])
                })
            }
            Check::Expression { expression, .. } => self.watched(Reader::Check(node, constraint), |view| {
                self.apart(view, |own| own.nodes(expression, value))[..] == [terms.boolean(true)]
            }),
            Check::Count(_) | Check::UniqueLang | Check::Pair(..) | Check::HasValue(_) | Check::Select(_) => true,
        }
    }

    /// What a closed shape allows of a value. Sorted.
    pub fn allowed_predicates<'c>(&self, check: &'c Check, value: Id) -> Cow<'c, [Id]> {
        match check {
            Check::Closed(allowed) => allowed.into(),
            Check::ClosedByTypes { ignored, by_type } => {
                let types = self.view.objects(value, self.view.terms.vocab().rdf_type);
                let listed = types.iter().filter_map(|class| by_type.get(class)).flatten();
                let allowed: BTreeSet<Id> = listed.chain(ignored).copied().collect();
                allowed.into_iter().collect()
            }
            _ => Cow::default(),
        }
    }

    /// Runs `work` with nothing remembered, so that all it depends on is read from `view`.
    fn apart<T>(&self, view: View, work: impl FnOnce(&Validator) -> T) -> T {
        let mut own = Validator::new(self.program, view);
        (own.without, own.refuted) = (self.without.clone(), self.refuted);
        if let Err(error) = self.evaluator.finish() {
            own.evaluator.fail(error);
        }
        let result = work(&own);
        if let Err(error) = own.evaluator.finish() {
            self.evaluator.fail(error);
        }
        result
    }

    fn find(&self, node: Id, constraint: ConstraintId, values: &[Id], found: &mut dyn FnMut(Finding) -> Flow) -> Flow {
        let check = &self.program.shapes[constraint].check;
        let holds = match check {
            _ if self.without.contains(&constraint) => true,
            Check::Count(bound) => bound.allows(values.len()),
            Check::HasValue(wanted) => values.contains(wanted),
            Check::Qualified { bound, .. } => {
                let enough = usize::try_from(bound.number()).unwrap_or(usize::MAX).saturating_add(1);
                bound.allows(values.iter().filter(|&&value| self.passes(node, constraint, value)).take(enough).count())
            }
            Check::UniqueLang => {
                let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
                values
                    .iter()
                    .filter_map(|&value| self.view.terms.literal(value)?.language)
                    .for_each(|tag| *counts.entry(tag).or_default() += 1);
                return counts.values().filter(|&&count| count > 1).try_for_each(|_| found(Finding::default()));
            }
            Check::Pair(pair, predicate) => {
                return self.pair(*pair, values, &self.view.objects(node, *predicate), &mut |value, repeats| {
                    found(Finding { value: Some(value), repeats, ..Finding::default() })
                });
            }
            Check::Closed(_) | Check::ClosedByTypes { .. } => {
                return values.iter().try_for_each(|&value| {
                    let allowed = self.allowed_predicates(check, value);
                    self.view.scan(Pattern::subject(value), &mut |triple| match allowed.binary_search(&triple.p) {
                        Ok(_) => GO,
                        Err(_) => found(Finding { path: Some(triple.p), value: Some(triple.o), ..Finding::default() }),
                    })
                });
            }
            Check::Select(validator) => {
                return self.select(node, constraint, validator).into_iter().try_for_each(found);
            }
            _ => {
                return values.iter().filter(|&&value| !self.passes(node, constraint, value)).try_for_each(|&value| {
                    let messages = if let Check::Ask(validator) = check {
                        self.ask_messages(node, constraint, validator, value)
                    } else {
                        Vec::new()
                    };
                    found(Finding { value: Some(value), messages, ..Finding::default() })
                });
            }
        };
        if holds { GO } else { found(Finding::default()) }
    }
}
