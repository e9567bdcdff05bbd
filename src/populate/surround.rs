//! Giving a node the triples that a query looks for, so that one edit can decide its answer.

use super::{draft::Draft, guide::reversed, needs::Needs};
use crate::{
    query::{Automaton, Evaluator, Expr, Op, Operator, Place, Plan, Slot, Step, TableForm},
    rdf::{Id, STOP},
    shapes::{Check, ConstraintId, QueryId},
    support::{Map, error::Result},
};

/// Patterns of one query that are given a match.
const LINKS: usize = 200;

#[derive(Clone)]
struct Link<'p> {
    from: Place,
    to: Place,
    way: Vec<Step>,
    /// Set if it is more than one triple pattern.
    path: Option<&'p Automaton>,
}

/// One way to read a query as links.
struct Reading<'p> {
    plan: &'p Plan,
    /// Whether the query is to have a solution. If not, what it wants absent is there too.
    is_target: bool,
    links: Vec<Link<'p>>,
    bound: Map<Slot, Id>,
    /// Terms that filters compare variables with.
    hints: Vec<(Slot, Id)>,
}

impl Reading<'_> {
    fn get(&self, place: Place) -> Option<Id> {
        match place {
            Place::Term(term) => Some(term),
            Place::Variable(slot) => self.bound.get(&slot).copied(),
        }
    }
}

/// The patterns whose lack may give a query a solution.
pub fn absences(op: &Op) -> Vec<&Op> {
    match op {
        Op::Optional(inner) | Op::Minus { right: inner, .. } => vec![inner],
        Op::Filter(expr) => Vec::from_iter(expr.existence().filter(|found| !found.1).map(|found| found.0)),
        op => op.parts().0.iter().flat_map(absences).collect(),
    }
}

impl<'a> Draft<'a> {
    /// For a SPARQL constraint. Whether the node then passes it is left to mending.
    pub(super) fn surround(&mut self, at: usize, constraint: ConstraintId) {
        let Check::Select(validator) = &self.guide.shapes[constraint].check else { return };
        self.surrounded = Some((self.nodes[at].id, constraint));
        self.match_query(at, self.guide.model.program.library.plan(validator.query), 0, false);
    }

    /// For a SPARQL target.
    pub(super) fn select(&mut self, at: usize, query: QueryId) {
        let plan = self.guide.model.program.library.plan(query);
        let this = plan.slot("this").or(plan.columns().first().copied());
        this.into_iter().for_each(|this| self.match_query(at, plan, this, true));
    }

    /// Supplies one of the [`absences`] of a query, for each of these nodes that has a solution.
    pub(super) fn supply(&mut self, nodes: &[Id], plan: &Plan, absence: &Op) -> Result<()> {
        let (model, terms) = (self.guide.model, self.guide.terms);
        let (overlay, evaluator) =
            (model.edited(terms, &self.delta())?.overlay, Evaluator::new(&model.program.library));
        for &node in nodes {
            let mut bound = Map::default();
            let _ = evaluator.start(plan, model.view(terms).with(&overlay), &[node], |frame| {
                evaluator.run(plan.body(), frame, &mut || {
                    let slots = 0..plan.names.len();
                    bound.extend(slots.filter_map(|slot| Some((slot, frame.get(Place::Variable(slot))?))));
                    STOP
                })
            });
            if !bound.is_empty() {
                self.match_op(absence, Reading { plan, is_target: true, links: Vec::new(), bound, hints: Vec::new() });
            }
        }
        self.furnish_all();
        Ok(())
    }

    fn match_query(&mut self, at: usize, plan: &Plan, this: Slot, is_target: bool) {
        let constants = (plan.arguments..).zip(plan.constants.iter().copied());
        let bound = constants.chain([(this, self.nodes[at].id)]).collect();
        self.match_op(&plan.root, Reading { plan, is_target, links: Vec::new(), bound, hints: Vec::new() });
    }

    fn match_op<'p>(&mut self, op: &'p Op, mut reading: Reading<'p>) {
        self.read(op, &mut reading);
        reading.links.truncate(LINKS);
        while !reading.links.is_empty() {
            let is_ours = |place: Place| reading.get(place).is_some_and(|term| self.position(term).is_some());
            let is_bound = |place: Place| place.slot().is_some() && reading.get(place).is_some();
            let rank = |link: &Link| {
                let is_closed = reading.get(link.from).and(reading.get(link.to)).is_some();
                (!is_closed, !is_ours(link.from) && !is_ours(link.to), !is_bound(link.from) && !is_bound(link.to))
            };
            let next = (0..reading.links.len()).min_by_key(|&at| rank(&reading.links[at])).unwrap_or(0);
            let link = reading.links.remove(next);
            self.match_link(&link, &mut reading);
        }
    }

    fn read<'p>(&mut self, op: &'p Op, reading: &mut Reading<'p>) {
        match op {
            Op::Triple([from, predicate, to]) => {
                let way = reading.get(*predicate).map(|predicate| vec![Step::forward(predicate)]);
                reading.links.extend(way.map(|way| Link { from: *from, to: *to, way, path: None }));
            }
            Op::Path([from, to], path) => {
                let mut openings = path.openings(self.guide.view(), self.guide.probe);
                if !openings.is_empty() {
                    let way = openings.swap_remove(if self.is_first { 0 } else { self.below(openings.len()) }).1;
                    reading.links.push(Link { from: *from, to: *to, way, path: Some(path) });
                }
            }
            Op::All(ops) => ops.iter().for_each(|op| self.read(op, reading)),
            Op::Union(ops) => {
                let branch = ops.get(self.below(ops.len()));
                branch.into_iter().for_each(|op| self.read(op, reading));
            }
            Op::Optional(inner) | Op::Minus { right: inner, .. } => {
                if !reading.is_target && !self.varies(3) {
                    self.read(inner, reading);
                }
            }
            Op::Scoped(_, inner) => self.read(inner, reading),
            Op::Filter(expr) | Op::Bind(_, expr) => self.read_expression(expr, true, reading),
            Op::Values(slots, rows) => {
                let row = rows.get(self.below(rows.len())).into_iter().flatten();
                for (&slot, &term) in slots.iter().zip(row).filter(|pair| *pair.1 != Id::NONE) {
                    reading.bound.entry(slot).or_insert(term);
                }
            }
            Op::Table(table) => {
                let start = reading.links.len();
                self.read(&table.input, reading);
                // A group of two rows or more, which differ in all but what they are grouped by.
                let end = reading.links.len();
                while matches!(table.form, TableForm::Group(_)) && reading.links.len() < LINKS && self.varies(2) {
                    let offset = reading.links.len() * reading.plan.names.len();
                    let copy = |place: Place| match place {
                        Place::Variable(slot) if !table.columns.contains(&slot) && reading.get(place).is_none() => {
                            Place::Variable(slot + offset)
                        }
                        place => place,
                    };
                    let copies = reading.links[start..end].iter();
                    let copies: Vec<_> =
                        copies.map(|link| Link { from: copy(link.from), to: copy(link.to), ..link.clone() }).collect();
                    reading.links.extend(copies);
                }
            }
            Op::Graph(..) => {}
        }
    }

    fn read_expression<'p>(&mut self, expr: &'p Expr, is_positive: bool, reading: &mut Reading<'p>) {
        match expr {
            Expr::Exists(inner, _) => {
                let is_wanted = if reading.is_target { is_positive } else { !self.varies(3) };
                if is_wanted {
                    self.read(inner, reading);
                }
            }
            Expr::Apply(operator, operands) => {
                if let (Operator::Equal | Operator::In | Operator::SameTerm, [Expr::Variable(slot), others @ ..]) =
                    (operator, &operands[..])
                    && let Some(Expr::Term(term)) = others.get(self.below(others.len()))
                    && (if reading.is_target { is_positive } else { !self.varies(2) })
                {
                    reading.hints.push((*slot, *term));
                }
                let is_positive = is_positive != matches!(operator, Operator::Not);
                operands.iter().for_each(|operand| self.read_expression(operand, is_positive, reading));
            }
            _ => {}
        }
    }

    fn match_link(&mut self, link: &Link, reading: &mut Reading) {
        let is_ours = |place: Place| reading.get(place).is_some_and(|term| self.position(term).is_some());
        let is_backward = !is_ours(link.from)
            && (is_ours(link.to)
                || reading.get(link.from).is_none() && link.to.slot().and(reading.get(link.to)).is_some());
        let (from, to, way) = if is_backward {
            (link.to, link.from, reversed(&link.way))
        } else {
            (link.from, link.to, link.way.clone())
        };
        let start = reading.get(from).or_else(|| {
            let at = self.create(self.wanted_of(from, reading).0, None)?;
            reading.bound.insert(from.slot()?, self.nodes[at].id);
            Some(self.nodes[at].id)
        });
        let Some(mut node) = start else { return };
        let end = reading.get(to);
        if let (Some(path), Some(from), Some(to)) = (link.path, reading.get(link.from), reading.get(link.to))
            && path.route(self.view(), from, to).is_some()
        {
            return;
        }
        if let (Some(class), Some(at)) =
            (self.class_in(link, reading).filter(|_| link.path.is_some()), self.position(node))
        {
            return self.change_needs(at, |_, needs| needs.add_class(class));
        }
        for (number, &step) in way.iter().enumerate() {
            let next = match (way.get(number + 1), end) {
                (None, Some(end)) => return self.close(node, step, end),
                (None, None) => self.step_on(node, step, self.wanted_of(to, reading)),
                (Some(&next), _) => {
                    let mut needs = Needs::default();
                    let class = end.filter(|_| next == self.guide.typed() && number + 2 == way.len());
                    class.into_iter().for_each(|class| needs.add_class(class));
                    self.step_on(node, step, (needs, vec![next]))
                }
            };
            let Some(next) = next else { return };
            node = next;
        }
        reading.bound.extend(to.slot().map(|slot| (slot, node)));
    }

    /// The class that a link asks its subject to have.
    fn class_in(&self, link: &Link, reading: &Reading) -> Option<Id> {
        reading.get(link.to).filter(|_| link.way == [self.guide.typed()])
    }

    /// What the links that are left ask of a variable, and the steps that they take from it.
    fn wanted_of(&self, place: Place, reading: &Reading) -> (Needs<'a>, Vec<Step>) {
        let (mut needs, mut onward) = (Needs::default(), Vec::new());
        for link in reading.links.iter().filter(|link| link.from == place) {
            self.class_in(link, reading).into_iter().for_each(|class| needs.add_class(class));
            let may_stay = link.path.is_some_and(|path| !path.values(self.guide.view(), self.guide.probe).is_empty());
            onward.extend(link.way.first().filter(|_| !may_stay));
        }
        needs.examples.extend(reading.hints.iter().filter(|hint| Some(hint.0) == place.slot()).map(|hint| hint.1));
        (needs, onward)
    }

    fn close(&mut self, node: Id, step: Step, end: Id) {
        let back = step.reversed();
        let ends = [(node, step, end), (end, back, node)];
        let subject = ends.into_iter().find(|it| !it.1.is_inverse).and_then(|it| Some((self.position(it.0)?, it)));
        if let Some((at, (_, step, value))) = subject.filter(|&(at, it)| self.has_room(at, it.1)) {
            self.link(at, step, value);
        }
    }

    /// A value for a step: a new one where the node is ours and has room, or else one that is there.
    fn step_on(&mut self, node: Id, step: Step, (needs, onward): (Needs<'a>, Vec<Step>)) -> Option<Id> {
        let there: Vec<Id> = self.view().triples(step.pattern(node)).into_iter().map(|it| step.ends(it).1).collect();
        let old = there.get(self.below(there.len())).copied();
        let keeps = old.is_some() && (step == self.guide.typed() || self.varies(4));
        let kept = self.kept.len();
        let new = self.position(node).filter(|_| !keeps).and_then(|at| self.add_value(at, step, needs, &onward));
        self.kept.truncate(kept);
        new.or(old)
    }
}
