//! A property path as a finite automaton, which can be walked from either end or from the middle.

use crate::{
    rdf::{Flow, GO, Id, Pattern, STOP, Triple, View},
    shapes::Path,
    support::{Map, Set, closure},
};
use smallvec::SmallVec;
use std::collections::{BTreeSet, VecDeque};

pub type Nodes = SmallVec<[Id; 8]>;

type State = u32;
type Position = (Id, State);
const START: State = 0;
const END: State = 1;

/// One triple's worth of a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Step {
    pub predicate: Id,
    pub is_inverse: bool,
}

impl Step {
    pub fn forward(predicate: Id) -> Self {
        Self { predicate, is_inverse: false }
    }

    pub fn triple(self, from: Id, to: Id) -> Triple {
        if self.is_inverse { Triple::new(to, self.predicate, from) } else { Triple::new(from, self.predicate, to) }
    }

    /// Where a triple takes this step from, and to.
    pub fn ends(self, triple: Triple) -> (Id, Id) {
        if self.is_inverse { (triple.o, triple.s) } else { (triple.s, triple.o) }
    }

    /// The step that leads back.
    pub fn reversed(self) -> Self {
        self.turned(true)
    }

    fn turned(self, backwards: bool) -> Self {
        Self { is_inverse: self.is_inverse != backwards, ..self }
    }

    /// A predicate of [`Id::NONE`] stands for any.
    pub fn pattern(self, from: Id) -> Pattern {
        let p = self.predicate.some();
        if self.is_inverse { Pattern { s: None, p, o: Some(from) } } else { Pattern { s: Some(from), p, o: None } }
    }
}

/// A triple, seen from the node whose value it gives.
#[derive(Clone, Copy)]
pub struct Link {
    pub node: Id,
    pub step: Step,
    pub value: Id,
}

impl Link {
    pub fn new(triple: Triple, is_inverse: bool) -> Self {
        let step = Step { predicate: triple.p, is_inverse };
        let (node, value) = step.ends(triple);
        Self { node, step, value }
    }

    pub fn triple(self) -> Triple {
        self.step.triple(self.node, self.value)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Edge {
    to: State,
    /// `None` moves for free.
    step: Option<Step>,
    /// For a step with any predicate: those that it may not use.
    except: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Step(Step),
    Repeat { step: Step, at_least_once: bool },
    General,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Automaton {
    form: Form,
    /// By state: the edges forwards, and the same edges backwards.
    edges: Vec<[Vec<Edge>; 2]>,
}

fn single_step(path: &Path) -> Option<Step> {
    match path {
        Path::Predicate(predicate) => Some(Step::forward(*predicate)),
        Path::Inverse(inner) => Some(single_step(inner)?.turned(true)),
        _ => None,
    }
}

impl Automaton {
    pub fn new(path: &Path) -> Self {
        let form = match path {
            Path::ZeroOrMore(inner) | Path::OneOrMore(inner) => {
                single_step(inner).map(|step| Form::Repeat { step, at_least_once: matches!(path, Path::OneOrMore(_)) })
            }
            path => single_step(path).map(Form::Step),
        };
        let mut automaton = Self { form: form.unwrap_or(Form::General), edges: vec![Default::default(); 2] };
        automaton.build(path, START, END, false);
        automaton
    }

    fn state(&mut self) -> State {
        self.edges.push(Default::default());
        self.edges.len() as State - 1
    }

    fn join(&mut self, from: State, to: State, step: Option<Step>, except: &[Id]) {
        self.edges[from as usize][0].push(Edge { to, step, except: except.to_vec() });
        self.edges[to as usize][1].push(Edge {
            to: from,
            step: step.map(|step| step.turned(true)),
            except: except.to_vec(),
        });
    }

    fn build(&mut self, path: &Path, from: State, to: State, is_inverse: bool) {
        match path {
            Path::Predicate(predicate) => self.join(from, to, Some(Step { predicate: *predicate, is_inverse }), &[]),
            Path::Except(except) => self.join(from, to, Some(Step { predicate: Id::NONE, is_inverse }), except),
            Path::Inverse(inner) => self.build(inner, from, to, !is_inverse),
            Path::Alternative(parts) => parts.iter().for_each(|part| self.build(part, from, to, is_inverse)),
            Path::Sequence(parts) => {
                let mut at = from;
                for position in 0..parts.len() {
                    let next = if position + 1 == parts.len() { to } else { self.state() };
                    self.build(
                        &parts[if is_inverse { parts.len() - 1 - position } else { position }],
                        at,
                        next,
                        is_inverse,
                    );
                    at = next;
                }
            }
            Path::ZeroOrOne(inner) => self.build(inner, from, to, is_inverse),
            Path::ZeroOrMore(inner) | Path::OneOrMore(inner) => {
                let (enter, leave) = (self.state(), self.state());
                self.build(inner, enter, leave, is_inverse);
                [(from, enter), (leave, enter), (leave, to)]
                    .into_iter()
                    .for_each(|(from, to)| self.join(from, to, None, &[]));
            }
        }
        if matches!(path, Path::ZeroOrOne(_) | Path::ZeroOrMore(_)) {
            self.join(from, to, None, &[]);
        }
    }

    /// The step, if the path is just one.
    pub fn step(&self) -> Option<Step> {
        match self.form {
            Form::Step(step) => Some(step),
            _ => None,
        }
    }

    /// The step that it repeats, if it is `step*`.
    pub fn starred_step(&self) -> Option<Step> {
        match self.form {
            Form::Repeat { step, at_least_once: false } => Some(step),
            _ => None,
        }
    }

    /// Each step, with the state that it is taken from.
    pub fn steps(&self) -> impl Iterator<Item = (u32, Step)> {
        (0..)
            .zip(&self.edges)
            .flat_map(|(state, edges)| edges[0].iter().filter_map(move |edge| Some((state, edge.step?))))
    }

    /// Visits each pair of node and state once, nearest first, with the pair and the triple that led to it.
    fn search(
        &self,
        view: View,
        start: Position,
        backwards: bool,
        visit: &mut dyn FnMut(Position, Position, Option<Triple>) -> Flow,
    ) -> Flow {
        let (mut seen, mut queue) = (Set::from_iter([start]), VecDeque::from([start]));
        visit(start, start, None)?;
        while let Some(at @ (node, state)) = queue.pop_front() {
            for edge in &self.edges[state as usize][usize::from(backwards)] {
                let mut reach = |next: Id, by: Option<Triple>| {
                    if !seen.insert((next, edge.to)) {
                        return GO;
                    }
                    queue.push_back((next, edge.to));
                    visit((next, edge.to), at, by)
                };
                match edge.step {
                    None => reach(node, None)?,
                    Some(step) => view.scan(step.pattern(node), &mut |triple| {
                        if edge.except.contains(&triple.p) { GO } else { reach(step.ends(triple).1, Some(triple)) }
                    })?,
                }
            }
        }
        GO
    }

    /// Where the path leads in a graph that only `next` knows. That is asked for any predicate where some are excepted.
    pub fn explore<N: Copy + Ord, Next: IntoIterator<Item = N>>(
        &self,
        starts: impl IntoIterator<Item = N>,
        backwards: bool,
        mut next: impl FnMut(N, Step) -> Next,
    ) -> BTreeSet<N> {
        let (from, to) = if backwards { (END, START) } else { (START, END) };
        let reached = closure(starts.into_iter().map(|start| (start, from)), |(node, state)| {
            let mut further = Vec::new();
            for edge in &self.edges[state as usize][usize::from(backwards)] {
                match edge.step {
                    Some(step) => further.extend(next(node, step).into_iter().map(|end| (end, edge.to))),
                    None => further.push((node, edge.to)),
                }
            }
            further
        });
        reached.into_iter().filter(|&(_, state)| state == to).map(|(node, _)| node).collect()
    }

    /// Visits each node at the other end of the path, once.
    pub fn walk(&self, view: View, node: Id, backwards: bool, visit: &mut dyn FnMut(Id) -> Flow) -> Flow {
        match self.form {
            Form::Step(step) => {
                let step = step.turned(backwards);
                view.scan(step.pattern(node), &mut |triple| visit(step.ends(triple).1))
            }
            Form::Repeat { step, at_least_once } => step.turned(backwards).repeat(view, node, at_least_once, visit),
            Form::General => {
                let (from, to) = if backwards { (END, START) } else { (START, END) };
                self.search(view, (node, from), backwards, &mut |(node, state), _, _| {
                    if state == to { visit(node) } else { GO }
                })
            }
        }
    }

    fn collect(&self, view: View, node: Id, backwards: bool) -> Nodes {
        let mut nodes = Nodes::new();
        let _ = self.walk(view, node, backwards, &mut |node| {
            nodes.push(node);
            GO
        });
        nodes
    }

    #[inline]
    pub fn values(&self, view: View, node: Id) -> Nodes {
        match self.form {
            Form::Step(Step { predicate, is_inverse: false }) => view.objects(node, predicate),
            _ => self.collect(view, node, false),
        }
    }

    /// The nodes that have `value` among their values.
    pub fn sources(&self, view: View, value: Id) -> Nodes {
        self.collect(view, value, true)
    }

    /// The nodes from which a walk comes to `node` in `state`.
    pub fn origins(&self, view: View, node: Id, state: u32) -> Nodes {
        let mut origins = Nodes::new();
        let _ = self.search(view, (node, state), true, &mut |(node, state), _, _| {
            origins.extend((state == START).then_some(node));
            GO
        });
        origins
    }

    /// The triples of a short route, in order. Empty if the path gets there by standing still.
    pub fn route(&self, view: View, from: Id, to: Id) -> Option<Vec<Triple>> {
        if let Form::Step(step) = self.form {
            return view.has(step.triple(from, to)).then(|| vec![step.triple(from, to)]);
        }
        let mut came_from = Map::default();
        let found = self.search(view, (from, START), false, &mut |at, before, by| {
            came_from.insert(at, (before, by));
            if at == (to, END) { STOP } else { GO }
        });
        let back = std::iter::successors(Some((to, END)), |at| {
            came_from.get(at).map(|link| link.0).filter(|before| before != at)
        });
        let mut route: Vec<Triple> = back.filter_map(|at| came_from.get(&at)?.1).collect();
        route.reverse();
        found.is_break().then_some(route)
    }

    /// The shortest ways to give `node` a new value: a node that it reaches, and the steps to add from there.
    pub fn openings(&self, view: View, node: Id) -> Vec<(Id, Vec<Step>)> {
        if let Form::Step(step) = self.form {
            return vec![(node, vec![step])];
        }
        let rest = self.shortest_words();
        let mut openings: Vec<(Id, Vec<Step>)> = Vec::new();
        let _ = self.search(view, (node, START), false, &mut |(node, state), _, _| {
            for edge in &self.edges[state as usize][0] {
                let step = edge
                    .step
                    .filter(|step| step.predicate != Id::NONE && (step.is_inverse || !view.terms.is_literal(node)));
                openings.extend(step.map(|step| (node, [&[step], &rest[edge.to as usize][..]].concat())));
            }
            GO
        });
        let least = openings.iter().map(|opening| opening.1.len()).min();
        openings.retain(|opening| Some(opening.1.len()) == least);
        openings
    }

    /// By state: the fewest steps from there to the end.
    fn shortest_words(&self) -> Vec<Vec<Step>> {
        let mut words: Vec<Option<Vec<Step>>> = vec![None; self.edges.len()];
        let mut queue = VecDeque::from([(END, Vec::new())]);
        while let Some((state, word)) = queue.pop_front() {
            if words[state as usize].is_some() {
                continue;
            }
            for edge in &self.edges[state as usize][1] {
                match edge.step {
                    None => queue.push_front((edge.to, word.clone())),
                    Some(step) => queue.push_back((edge.to, [&[step.turned(true)], &word[..]].concat())),
                }
            }
            words[state as usize] = Some(word);
        }
        words.into_iter().map(Option::unwrap_or_default).collect()
    }
}

impl Step {
    /// Visits what taking this step again and again leads to. Class hierarchies make this the hottest
    /// walk, and most are so short that a list is the best set.
    pub fn repeat(self, view: View, start: Id, at_least_once: bool, visit: &mut dyn FnMut(Id) -> Flow) -> Flow {
        if !at_least_once
            && self == Self::forward(view.terms.vocab().sub_class_of)
            && let Some(flow) = view.known_ancestors(start, &mut *visit)
        {
            return flow;
        }
        let mut found = SmallVec::<[Id; 16]>::from_slice(&[start]);
        let mut many: Option<Set<Id>> = None;
        let mut owes_start = at_least_once;
        if !at_least_once {
            visit(start)?;
        }
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            next += 1;
            view.scan(self.pattern(node), &mut |triple| {
                let node = self.ends(triple).1;
                let is_new = match found.len() {
                    ..32 => !found.contains(&node),
                    _ => many.get_or_insert_with(|| found.iter().copied().collect()).insert(node),
                };
                if is_new {
                    found.push(node);
                }
                if is_new || node == start && std::mem::take(&mut owes_start) { visit(node) } else { GO }
            })?;
        }
        GO
    }

    /// `start` and all that this step leads to from it.
    pub fn closure(self, view: View, start: Id) -> Nodes {
        let mut nodes = Nodes::new();
        let _ = self.repeat(view, start, false, &mut |node| {
            nodes.push(node);
            GO
        });
        nodes
    }
}
