//! The interpreter: nested loops over the indexes, with one solution that is bound and unbound in place.

use super::{
    Automaton,
    memo::{Last, Memo},
    plan::{Op, Place, Plan, Slot, Slots},
};
use crate::{
    rdf::{Flow, GO, Id, Pattern, STOP, Store, Triple, View},
    shapes::QueryId,
    support::{
        Map,
        error::{Error, Result},
        limits,
    },
};
use smallvec::SmallVec;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

/// What queries can refer to besides the default graph.
#[derive(Default)]
pub struct Library {
    /// By [`QueryId`].
    pub plans: Vec<Plan>,
    pub functions: Map<Id, QueryId>,
    pub now: Option<Id>,
    /// Sorted by name.
    pub named_graphs: Vec<(Id, Store)>,
    /// What an update has done to them so far.
    pub named_edits: Map<Id, crate::rdf::Overlay>,
}

impl Library {
    pub fn plan(&self, query: QueryId) -> &Plan {
        &self.plans[query.index()]
    }
}

/// The graph that is being read, and the solution so far, with [`Id::NONE`] for an unbound variable.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub view: View<'a>,
    pub row: &'a [Cell<Id>],
    /// The last pattern that matched nothing in this view. After `?s ?p ?o`, a test of `?p` comes many times over.
    miss: Option<&'a Cell<Triple>>,
}

impl<'a> Frame<'a> {
    /// The same solution, in another view.
    pub fn on(self, view: View<'a>) -> Self {
        Self { view, row: self.row, miss: None }
    }

    #[inline]
    pub fn get(&self, place: Place) -> Option<Id> {
        match place {
            Place::Term(term) => Some(term),
            Place::Variable(slot) => self.row[slot].get().some(),
        }
    }

    /// The triple that a template gives, if all its places are bound and RDF allows it.
    pub fn triple(&self, [s, p, o]: [Place; 3]) -> Option<Triple> {
        Some(Triple::new(self.get(s)?, self.get(p)?, self.get(o)?)).filter(|&triple| self.view.terms.is_legal(triple))
    }

    /// Runs `then` with these values bound, unless one is already bound to something else.
    #[inline]
    pub fn joined(&self, values: impl IntoIterator<Item = (Place, Id)>, then: &mut dyn FnMut() -> Flow) -> Flow {
        let mut bound = SmallVec::<[Slot; 4]>::new();
        let agrees = values.into_iter().all(|(place, value)| match (self.get(place), place) {
            (None, Place::Variable(slot)) => {
                self.row[slot].set(value);
                bound.push(slot);
                true
            }
            (known, _) => known == Some(value) || value == Id::NONE,
        });
        let flow = if agrees { then() } else { GO };
        bound.into_iter().for_each(|slot| self.row[slot].set(Id::NONE));
        flow
    }

    /// Runs `work` with some variables unbound, giving it the values that they had.
    pub fn without<T>(&self, slots: impl Iterator<Item = Slot>, work: impl FnOnce(&[(Place, Id)]) -> T) -> T {
        let unbind = |slot: Slot| Some((Place::Variable(slot), self.row[slot].replace(Id::NONE).some()?));
        let saved: SmallVec<[(Place, Id); 4]> = slots.filter_map(unbind).collect();
        let result = work(&saved);
        saved
            .iter()
            .filter_map(|&(place, value)| Some((place.slot()?, value)))
            .for_each(|(slot, value)| self.row[slot].set(value));
        result
    }
}

/// Runs queries. Once one passes a limit, all later ones stop at once and [`Evaluator::finish`] tells why.
pub struct Evaluator<'a> {
    pub library: &'a Library,
    /// The value of `NOW()`: the library's, unless another time is being tried.
    pub now: Option<Id>,
    steps: Cell<u64>,
    /// Whether each query gets a new allowance of steps, or all share one.
    renews: bool,
    pub(super) text_bytes: Cell<usize>,
    pub(super) depth: Cell<usize>,
    fault: RefCell<Option<Error>>,
    /// The triples that the current solution rests on, if they are wanted.
    trail: Option<RefCell<Vec<Triple>>>,
    pub(super) lasts: RefCell<Vec<Last>>,
    pub(super) memo: Option<Box<RefCell<Memo>>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { renews: true, ..Self::with_steps(library, limits::QUERY_STEPS) }
    }

    pub fn with_steps(library: &'a Library, steps: u64) -> Self {
        Self {
            library,
            now: library.now,
            steps: steps.into(),
            renews: false,
            text_bytes: 0.into(),
            depth: 0.into(),
            fault: None.into(),
            trail: None,
            lasts: RefCell::default(),
            memo: None,
        }
    }

    pub fn tracing(self) -> Self {
        Self { trail: Some(RefCell::default()), ..self }
    }

    /// For queries that all run on one view, whose reads are not recorded.
    pub fn remembering(self) -> Self {
        Self { memo: Some(Box::default()), ..self }
    }

    pub fn trail(&self) -> Vec<Triple> {
        self.trail.as_ref().map(|trail| trail.borrow().clone()).unwrap_or_default()
    }

    pub fn steps_left(&self) -> u64 {
        self.steps.get()
    }

    pub fn fail(&self, error: Error) {
        self.fault.borrow_mut().get_or_insert(error);
        self.steps.set(0);
    }

    pub fn has_failed(&self) -> bool {
        self.fault.borrow().is_some()
    }

    pub fn finish(&self) -> Result<()> {
        self.fault.borrow().clone().map_or(Ok(()), Err)
    }

    #[inline]
    pub fn spend(&self, steps: u64) -> Flow {
        match self.steps.get().checked_sub(steps) {
            Some(left) => self.steps.set(left),
            None => return self.out_of_steps(),
        }
        GO
    }

    #[cold]
    fn out_of_steps(&self) -> Flow {
        if !self.has_failed() {
            self.fail(Error::limit("the query needs more steps than the work limit allows"));
        }
        STOP
    }

    /// Starts a query: gives `work` a solution in which only the pre-bound variables are bound.
    pub fn start<T>(&self, plan: &Plan, view: View, arguments: &[Id], work: impl FnOnce(Frame) -> T) -> T {
        if self.renews && self.depth.get() == 0 && !self.has_failed() {
            self.steps.set(limits::QUERY_STEPS);
            self.text_bytes.set(0);
        }
        self.lasts.borrow_mut().clear();
        let (mut short, mut long) = ([Id::NONE; 32], Vec::new());
        let row = short.get_mut(..plan.names.len()).unwrap_or_else(|| {
            long.resize(plan.names.len(), Id::NONE);
            &mut long
        });
        let given = arguments.len().min(plan.arguments);
        row.iter_mut().zip(&arguments[..given]).for_each(|(cell, &argument)| *cell = argument);
        row[plan.arguments..].iter_mut().zip(&plan.constants).for_each(|(cell, &constant)| *cell = constant);
        work(Frame {
            view,
            row: Cell::from_mut(row).as_slice_of_cells(),
            miss: Some(&Cell::new(Triple::new(Id::NONE, Id::NONE, Id::NONE))),
        })
    }

    pub fn has_solution(&self, plan: &Plan, view: View, arguments: &[Id]) -> bool {
        self.start(plan, view, arguments, |frame| self.exists(plan.body(), frame))
    }

    pub fn exists(&self, op: &Op, frame: Frame) -> bool {
        self.run(op, frame, &mut || STOP).is_break()
    }

    /// Visits each solution. The blank nodes of the plan's template are bound in it too.
    pub fn solutions(&self, plan: &Plan, view: View, arguments: &[Id], visit: &mut dyn FnMut(Frame) -> Flow) {
        let _ = self.start(plan, view, arguments, |frame| self.extend(plan, frame, visit));
    }

    /// As [`Self::solutions`], from a frame that [`Self::start`] gave.
    pub fn extend(&self, plan: &Plan, frame: Frame, visit: &mut dyn FnMut(Frame) -> Flow) -> Flow {
        self.run(&plan.root, frame, &mut || {
            if plan.fresh.is_empty() {
                return visit(frame);
            }
            let fresh =
                plan.fresh.iter().filter_map(|(slot, seed)| Some((Place::Variable(*slot), self.value(seed, frame)?)));
            frame.joined(fresh, &mut || visit(frame))
        })
    }

    /// Calls `emit` for each way that `op` extends the frame's solution.
    pub fn run(&self, op: &Op, frame: Frame, emit: &mut dyn FnMut() -> Flow) -> Flow {
        self.spend(1)?;
        match op {
            Op::Triple(places) => self.triple(places, &frame, emit),
            Op::Path(ends, path) => self.path(*ends, path, frame, emit),
            Op::All(ops) => self.all(ops, &frame, emit),
            Op::Union(branches) => branches.iter().try_for_each(|branch| self.run(branch, frame, emit)),
            Op::Optional(inner) => {
                let mut matched = false;
                self.run(inner, frame, &mut || {
                    matched = true;
                    emit()
                })?;
                if matched { GO } else { emit() }
            }
            Op::Filter(expr) if self.passes(expr, frame) => emit(),
            Op::Minus { right, shared, unsure } if !self.is_subtracted(right, shared, unsure, frame) => emit(),
            Op::Filter(_) | Op::Minus { .. } => GO,
            Op::Bind(slot, expr) => {
                frame.joined(self.value(expr, frame).map(|value| (Place::Variable(*slot), value)), emit)
            }
            Op::Values(slots, rows) => self.join_rows(slots, rows, frame, emit),
            Op::Graph(name, inner) => {
                let graphs = &self.library.named_graphs;
                let graphs = match frame.get(*name) {
                    Some(name) => {
                        graphs.binary_search_by_key(&name, |graph| graph.0).map_or(&[][..], |at| &graphs[at..=at])
                    }
                    None => graphs,
                };
                graphs.iter().try_for_each(|(graph, store)| {
                    let view = View::new(frame.view.terms, store);
                    let view = self.library.named_edits.get(graph).map_or(view, |edits| view.with(edits));
                    let inside = frame.on(view);
                    frame.joined([(*name, *graph)], &mut || self.run(inner, inside, emit))
                })
            }
            Op::Scoped(hidden, inner) => frame.without(hidden.iter().copied(), |saved| {
                self.run(inner, frame, &mut || frame.joined(saved.iter().copied(), emit))
            }),
            Op::Table(table) => {
                let hidden = (0..frame.row.len())
                    .filter(|slot| frame.row[*slot].get() != Id::NONE && !table.fixed.contains(slot));
                let (slots, rows) = frame.without(hidden, |_| self.table(table, frame));
                self.join_rows(&slots, &rows, frame, emit)
            }
        }
    }

    /// The hottest loop, so it binds and unbinds by hand.
    fn triple(&self, places: &[Place; 3], frame: &Frame, emit: &mut dyn FnMut() -> Flow) -> Flow {
        let value = |place: Place| match place {
            Place::Term(term) => term,
            Place::Variable(slot) => frame.row[slot].get(),
        };
        let known @ Triple { s, p, o } = Triple::new(value(places[0]), value(places[1]), value(places[2]));
        let open = match (s, p, o) {
            (_, Id::NONE, _) | (Id::NONE, _, Id::NONE) => return self.wide_triple(places, frame, emit),
            _ if frame.miss.is_some_and(|miss| miss.get() == known) => return GO,
            (Id::NONE, ..) => places[0].slot(),
            (.., Id::NONE) => places[2].slot(),
            _ => None,
        };
        let (spare, mut has_matched) = (Cell::new(Id::NONE), false);
        let cell = open.map_or(&spare, |slot| &frame.row[slot]);
        let flow = frame.view.scan(Pattern { s: s.some(), p: Some(p), o: o.some() }, &mut |triple| {
            has_matched = true;
            self.spend(1)?;
            cell.set(if s == Id::NONE { triple.s } else { triple.o });
            self.resting_on(|| vec![triple], &mut *emit)
        });
        match frame.miss {
            Some(miss) if !has_matched => miss.set(known),
            _ => cell.set(Id::NONE),
        }
        flow
    }

    /// A pattern that lacks its predicate, or both its ends.
    #[inline(never)]
    fn wide_triple(&self, places: &[Place; 3], frame: &Frame, emit: &mut dyn FnMut() -> Flow) -> Flow {
        let (s, p, o) = (frame.get(places[0]), frame.get(places[1]), frame.get(places[2]));
        // A place that is not open writes to a spare cell, which spares the loop its branches.
        let spare = [const { Cell::new(Id::NONE) }; 3];
        let cell = |at: usize, known: Option<Id>| match (places[at], known) {
            (Place::Variable(slot), None) => &frame.row[slot],
            _ => &spare[at],
        };
        let cells = [cell(0, s), cell(1, p), cell(2, o)];
        let flow = frame.view.scan(Pattern { s, p, o }, &mut |triple| {
            self.spend(1)?;
            cells[0].set(triple.s);
            cells[1].set(triple.p);
            cells[2].set(triple.o);
            // A variable that stands in two places has kept the value of the later one.
            let agrees = cells[0].get() == triple.s && cells[1].get() == triple.p;
            if agrees { self.resting_on(|| vec![triple], &mut *emit) } else { GO }
        });
        cells.iter().for_each(|cell| cell.set(Id::NONE));
        flow
    }

    pub(super) fn all(&self, ops: &[Op], frame: &Frame, emit: &mut dyn FnMut() -> Flow) -> Flow {
        match ops {
            [] => emit(),
            [Op::Triple(places)] => {
                self.spend(1)?;
                self.triple(places, frame, emit)
            }
            [Op::Triple(places), rest @ ..] => {
                self.spend(1)?;
                self.triple(places, frame, &mut || self.all(rest, frame, emit))
            }
            [last] => self.run(last, *frame, emit),
            [first, rest @ ..] => self.run(first, *frame, &mut || self.all(rest, frame, emit)),
        }
    }

    fn join_rows(&self, slots: &[Slot], rows: &[Vec<Id>], frame: Frame, emit: &mut dyn FnMut() -> Flow) -> Flow {
        rows.iter().try_for_each(|row| {
            self.spend(1)?;
            frame.joined(slots.iter().map(|&slot| Place::Variable(slot)).zip(row.iter().copied()), emit)
        })
    }

    #[inline]
    fn resting_on(&self, triples: impl FnOnce() -> Vec<Triple>, then: impl FnOnce() -> Flow) -> Flow {
        let Some(trail) = &self.trail else { return then() };
        let length = trail.borrow().len();
        trail.borrow_mut().extend(triples());
        let flow = then();
        trail.borrow_mut().truncate(length);
        flow
    }

    fn path(&self, [from, to]: [Place; 2], path: &Automaton, frame: Frame, emit: &mut dyn FnMut() -> Flow) -> Flow {
        let view = frame.view;
        let mut found = |start: Id, end: Id| {
            self.spend(1)?;
            self.resting_on(
                || path.route(view, start, end).unwrap_or_default(),
                || frame.joined([(from, start), (to, end)], emit),
            )
        };
        match (frame.get(from), frame.get(to)) {
            (Some(start), Some(end)) => {
                let reached = path.walk(view, start, false, &mut |node| if node == end { STOP } else { self.spend(1) });
                if reached.is_break() { found(start, end) } else { GO }
            }
            (Some(start), None) => path.walk(view, start, false, &mut |end| found(start, end)),
            (None, Some(end)) => path.walk(view, end, true, &mut |start| found(start, end)),
            (None, None) => {
                let mut nodes = BTreeSet::new();
                view.scan(Pattern::ANY, &mut |triple| {
                    nodes.extend([triple.s, triple.o]);
                    self.spend(1)
                })?;
                nodes.into_iter().try_for_each(|start| path.walk(view, start, false, &mut |end| found(start, end)))
            }
        }
    }

    fn is_subtracted(&self, right: &Op, shared: &Slots, unsure: &Slots, frame: Frame) -> bool {
        let surely_shares = shared.difference(unsure).any(|&slot| frame.row[slot].get() != Id::NONE);
        frame.without(unsure.iter().copied(), |saved| {
            let mut removes = || {
                let shares = surely_shares || saved.iter().any(|&(place, _)| frame.get(place).is_some());
                if shares { frame.joined(saved.iter().copied(), &mut || STOP) } else { GO }
            };
            self.run(right, frame, &mut removes).is_break()
        })
    }
}
