//! The parts of the graph and of the shapes that a prompt may show, from the most needed to the least.

use super::{Link, Report, Task};
use crate::{
    engine::{Failure, Validator},
    explain::{Excerpt, Explainer},
    query::Step,
    rdf::{
        Id, Index, Pattern, Triple,
        vocab::{RDFS, SH},
    },
    shapes::{Bound, Check, RuleId, ShapeId},
    solve::{Guess, Guesser, Habits, Namesakes, are_namesakes, labels, successor},
    support::{Set, error::Result, hash},
};
use serde::Serialize;
use std::{cmp::Reverse, collections::BTreeSet};

/// Failures whose nodes are shown in more detail, at the top and nested under each of those.
const DETAILED: usize = 100;
const NESTED: usize = 4;
/// Values shown for one property of a node that is described, and nodes compared in search of a similar one.
const VALUES: usize = 3;
const COMPARED: usize = 400;
/// Where there is room: more values of a property, more similar nodes, and the nodes next to a failing one.
const MORE: usize = 16;
/// Terms of the graph that are shown as what may have been meant.
const CANDIDATES: usize = 4;
/// The nodes that are shown for being named like a failing one.
const NAMESAKES: usize = 8;
/// The rules that are shown for one missing value.
const RULES: usize = 2;
const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ShapesContext {
    All,
    Failing,
    Described,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GraphContext {
    All,
    Read,
    Example,
    None,
}

pub enum Part<'a> {
    /// What a failure rests on.
    Failure(&'a Failure),
    /// The same, for a failure that the report tells in brief or as a repeat.
    Repeat(&'a Failure),
    /// The other constraints of a failing shape, and what they read at the node.
    Shape(Id, ShapeId),
    /// A rule that could infer a value which a node lacks.
    Rule(RuleId),
    /// Triples of the data, and what they are, in words.
    Data(&'static str, Vec<Triple>),
    Shapes(&'static str, Vec<Triple>),
}

impl Part<'_> {
    /// What a task says it cut.
    pub fn words(&self) -> &'static str {
        match self {
            Self::Failure(_) => "triples and shapes that the failures rest on",
            Self::Repeat(_) => "triples of repeated failures",
            Self::Shape(..) => "other constraints of the failing shapes",
            Self::Rule(_) => "rules that could infer a missing value",
            Self::Data(words, _) | Self::Shapes(words, _) => words,
        }
    }
}

#[derive(Default)]
struct Examples<'a> {
    near: Vec<Part<'a>>,
    far: Vec<Part<'a>>,
}

pub struct Context<'a> {
    pub task: &'a Task,
    pub validator: &'a Validator<'a>,
}

impl<'a> Context<'a> {
    /// It starts with each [`Part::Failure`].
    pub fn parts(&self, report: &Report<'a>, graph: GraphContext, shapes: ShapesContext) -> Result<Vec<Part<'a>>> {
        let (world, validator) = (&self.task.world, self.validator);
        let (in_full, in_brief) = report.items.split_at(report.items.partition_point(|item| !item.is_brief));
        let mut parts: Vec<Part> = in_full.iter().map(|item| Part::Failure(item.first)).collect();
        let detailed = report.items.iter().take(DETAILED).map(|item| item.first);
        let causes: Vec<Failure> =
            detailed.flat_map(|failure| validator.causes(failure).take(NESTED)).map(|cause| cause.1).collect();
        let mut seen = Set::default();
        let sites = causes.iter().map(|cause| (cause.focus, world.shapes()[cause.constraint].shape));
        // A node shape reads much, and so does a property with many values. They would crowd out what is nearer.
        let is_small = |&(node, shape): &(Id, ShapeId)| {
            world.shapes()[shape].path.is_some() && validator.values(node, shape).len() <= MORE
        };
        let (small, large): (Vec<_>, Vec<_>) = sites.filter(|&site| seen.insert(site)).partition(is_small);
        let Examples { near, far } = match graph {
            GraphContext::Example | GraphContext::All => self.examples(&causes),
            GraphContext::Read | GraphContext::None => Examples::default(),
        };
        parts.extend(self.idle_rules(&causes).into_iter().map(Part::Rule));
        parts.extend(near);
        parts.extend(small.into_iter().map(|(node, shape)| Part::Shape(node, shape)));
        if graph != GraphContext::None {
            parts.extend(in_brief.iter().map(|item| Part::Repeat(item.first)));
            parts.extend(
                report.items.iter().flat_map(|item| item.repeats.iter().take(VALUES)).map(|it| Part::Repeat(it)),
            );
        }
        parts.extend(far);
        parts.extend(large.into_iter().map(|(node, shape)| Part::Shape(node, shape)));
        if shapes == ShapesContext::Described {
            parts.extend(self.descriptions(&self.excerpt(&parts)?));
        }
        if shapes == ShapesContext::All {
            let named = by_subject(&world.shapes_graph).into_iter().filter(|run| {
                !validator.view.terms.is_blank(run[0].s) || world.shapes_graph.referrers(run[0].s).is_empty()
            });
            parts.extend(named.map(|run| Part::Shapes("the rest of the shapes", self.with_blanks(run))));
        }
        if graph == GraphContext::All {
            let store = validator.view.store;
            let runs = [&store.own, &store.shared].into_iter().flat_map(by_subject);
            parts.extend(runs.map(|run| Part::Data("the rest of the graph", run)));
        }
        Ok(parts)
    }

    pub fn explainer(&self) -> Explainer<'a> {
        let world = &self.task.world;
        Explainer::new(&world.model.program, &world.shapes_graph, self.validator.view)
    }

    /// It gives the failures among the parts when it is validated alone.
    pub fn excerpt(&self, parts: &[Part]) -> Result<Excerpt> {
        self.extend(&mut self.explainer(), &mut Vec::new(), parts)
    }

    /// The excerpt of these parts and of earlier ones, which are in `explainer` and `shapes`.
    pub fn extend(&self, explainer: &mut Explainer, shapes: &mut Vec<Triple>, parts: &[Part]) -> Result<Excerpt> {
        for part in parts {
            match part {
                Part::Failure(failure) | Part::Repeat(failure) => {
                    explainer.failure(failure)?;
                    for (_, cause) in self.validator.causes(failure).skip(1) {
                        explainer.constraint(cause.focus, cause.constraint)?;
                    }
                }
                Part::Shape(node, shape) => _ = explainer.verdict(*node, *shape)?,
                Part::Rule(rule) => explainer.rule(*rule),
                Part::Data(_, triples) => explainer.keep(triples.iter().copied())?,
                Part::Shapes(_, triples) => shapes.extend(triples),
            }
        }
        let mut excerpt = explainer.excerpt()?;
        excerpt.shapes = excerpt.shapes.iter().chain(&*shapes).copied().collect::<BTreeSet<_>>().into_iter().collect();
        Ok(excerpt)
    }

    /// The rules that could give a node a value that it lacks. Without them, what an error has kept from being
    /// inferred would look like another error. Those that target the node come first.
    fn idle_rules(&self, causes: &[Failure]) -> BTreeSet<RuleId> {
        let (program, mut idle) = (self.validator.program, BTreeSet::new());
        for cause in causes {
            let constraint = &program.shapes[cause.constraint];
            let step = program.path(constraint.shape).and_then(|path| path.step());
            if let (Check::Count(Bound::Min(_)), Some(step)) = (&constraint.check, step) {
                let mut rules: Vec<RuleId> = program.rules_for(step.predicate).collect();
                rules.sort_by_cached_key(|&rule| !self.validator.is_focus(cause.focus, program.shapes[rule].shape));
                idle.extend(rules.into_iter().take(RULES));
            }
        }
        idle
    }

    /// The failing nodes, a similar node that conforms for each, and the terms that may have been meant. Further off
    /// are what more similar nodes have in that place, the failing nodes' other values, and their neighbours.
    fn examples(&self, causes: &[Failure]) -> Examples<'a> {
        let (view, habits) = (self.validator.view, Habits::new(&self.validator.view.store.own));
        let guesser = Guesser { validator: self.validator, habits: &habits };
        let (mut nodes, mut seen) = (Vec::new(), Set::default());
        let (mut similar, mut meant, mut usual) = (Vec::new(), Vec::new(), Vec::new());
        for cause in causes {
            let shape = self.validator.program.shapes[cause.constraint].shape;
            nodes.extend([cause.focus].into_iter().chain(cause.value).filter(|&node| seen.insert(node)));
            for (rank, node) in self.similar(&habits, cause).into_iter().enumerate() {
                if rank == 0 {
                    let triples = [self.description(node, VALUES), self.routes(node, shape)].concat();
                    similar.push(Part::Data("similar nodes", triples));
                } else {
                    usual.push((rank, Part::Data("more similar nodes", self.routes(node, shape))));
                }
            }
            let step = self.validator.program.path(shape).and_then(|path| path.step());
            meant.push(Part::Data("similar nodes", self.precedents(&habits, cause, step)));
            let links = super::named_links(self.validator, cause).into_iter().take(VALUES);
            let mut guesses: Vec<_> = links.flat_map(|link| guesser.meant(link, cause.constraint)).collect();
            if let Some(step) = step {
                let fits =
                    |guess: &Guess| guesser.fits(Link { node: cause.focus, step, value: guess.0 }, cause.constraint);
                guesses.extend(guesser.expected(cause.focus, step).into_iter().filter(fits));
            }
            for (term, _) in guesses.into_iter().filter(|guess| !view.terms.is_literal(guess.0)).take(CANDIDATES) {
                meant.push(Part::Data(
                    "nodes that might fit",
                    [self.types(term), view.own_triples(Pattern::object(term), 1)].concat(),
                ));
            }
        }
        let namesakes = Namesakes::new(view.terms, &view.store.own);
        let mut named_alike = Vec::new();
        for &node in nodes.iter().take(DETAILED).filter(|&&node| !view.terms.is_literal(node)) {
            let others = namesakes.ranked(view.terms, node, namesakes.nodes()).into_iter().take(NAMESAKES);
            named_alike
                .extend(others.map(|(other, _)| Part::Data("nodes with similar names", self.name(other))).enumerate());
        }
        let own = nodes
            .iter()
            .map(|&node| Part::Data("the other triples of the failing nodes", self.description(node, VALUES)));
        let mut neighbours = Vec::new();
        for &node in &nodes {
            let ends = self.description(node, VALUES).into_iter().flat_map(|triple| [triple.s, triple.o]);
            let ends = ends.filter(|&end| view.describes(end) && seen.insert(end)).take(MORE);
            neighbours.extend(ends.map(|end| Part::Data("neighbours", self.description(end, 1))).enumerate());
        }
        let more =
            nodes.iter().map(|&node| Part::Data("more values of the failing nodes", self.description(node, MORE)));
        // Each failure gets its first before any gets its second.
        let mut ranked: Vec<_> = more.map(|part| (0, part)).chain(named_alike).chain(neighbours).chain(usual).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        Examples {
            near: own.chain(meant).chain(similar).collect(),
            far: ranked.into_iter().map(|(_, part)| part).collect(),
        }
    }

    /// What tells of a failure's terms: the usual values in its place, and what the background has replaced them with.
    fn precedents(&self, habits: &Habits, failure: &Failure, step: Option<Step>) -> Vec<Triple> {
        let (view, terms) = (self.validator.view, self.validator.view.terms);
        let nodes = [failure.focus].into_iter().chain(failure.value).filter(|&node| !terms.is_literal(node));
        let typings = nodes.clone().map(|node| (node, Step::forward(terms.vocab().rdf_type)));
        let mut triples = Vec::new();
        for (node, step) in step.map(|step| (failure.focus, step)).into_iter().chain(typings) {
            let usual = habits.usual(terms, node, step).filter(|&value| !view.has(step.triple(node, value)));
            for witness in usual.take(VALUES).filter_map(|value| habits.witness(terms, node, step, value)) {
                triples.push(witness);
                triples.extend(self.types(step.ends(witness).0));
            }
        }
        let used = nodes.flat_map(|node| self.description(node, VALUES)).flat_map(|triple| [triple.p, triple.o]);
        triples.extend(used.filter_map(|term| successor(terms, &view.store.background, term)));
        triples
    }

    /// A node's classes and labels.
    fn name(&self, node: Id) -> Vec<Triple> {
        let view = self.validator.view;
        let labels = labels(view.terms, &view.store.own, node).take(2).map(|(p, o)| Triple::new(node, p, o));
        self.types(node).into_iter().chain(labels).collect()
    }

    fn types(&self, node: Id) -> Vec<Triple> {
        let view = self.validator.view;
        view.own_triples(Pattern::objects(node, view.terms.vocab().rdf_type), VALUES)
    }

    /// The way from a node to a few of its values for a shape, with the classes of both ends.
    fn routes(&self, node: Id, shape: ShapeId) -> Vec<Triple> {
        let (view, mut triples) = (self.validator.view, self.types(node));
        for value in self.validator.values(node, shape).into_iter().take(VALUES) {
            let route = self.validator.program.path(shape).and_then(|path| path.route(view, node, value));
            triples.extend(route.into_iter().flatten().filter(|&triple| view.owns(triple)));
            triples.extend(self.types(value));
        }
        triples
    }

    /// Up to `most` values for each property of a node, and as many links to it for each property that leads there.
    fn description(&self, node: Id, most: usize) -> Vec<Triple> {
        let (own, terms) = (&self.validator.view.store.own, self.validator.view.terms);
        let some =
            |pairs: &'a [(Id, Id)]| pairs.chunk_by(|a, b| a.0 == b.0).flat_map(move |same| same.iter().take(most));
        let links =
            some(if terms.is_literal(node) { &[] } else { own.referrers(node) }).map(|&(p, s)| Triple::new(s, p, node));
        some(own.properties(node)).map(|&(p, o)| Triple::new(node, p, o)).chain(links).collect()
    }

    /// Nodes that fail nothing and meet the failure's constraint. Those with the most in common with its focus come first.
    fn similar(&self, habits: &Habits, failure: &Failure) -> Vec<Id> {
        let (validator, focus, shapes) = (self.validator, failure.focus, &self.validator.program.shapes);
        let (own, terms, shape) = (&validator.view.store.own, validator.view.terms, shapes[failure.constraint].shape);
        let failing: Set<Id> = self.task.world.baseline().iter().map(|failure| failure.focus).collect();
        let predicates = |node: Id| own.properties(node).iter().map(|pair| pair.0).collect::<Set<_>>();
        let (pairs, wanted) = (own.properties(focus), predicates(focus));
        let merit = |&node: &Id| {
            let shared =
                own.properties(node).iter().take(COMPARED).filter(|pair| pairs.binary_search(pair).is_ok()).count();
            let apart = predicates(node).symmetric_difference(&wanted).count();
            let likeness = (2 * shared + usize::from(are_namesakes(terms, node, focus))) as i64 - apart as i64;
            (!validator.values(node, shape).is_empty(), likeness, hash::pair(terms.hash(focus), terms.hash(node)))
        };
        let best = |nodes: &[Id]| {
            let some = nodes.iter().copied().step_by(nodes.len().div_ceil(COMPARED).max(1));
            let is_sound = |node: &Id| *node != focus && !failing.contains(node) && !own.properties(*node).is_empty();
            let mut sound: Vec<Id> = some.filter(is_sound).filter(|&node| validator.conforms(node, shape)).collect();
            sound.sort_by_cached_key(|node| Reverse(merit(node)));
            sound.truncate(MORE);
            sound
        };
        let has_class = own.objects(focus, terms.vocab().rdf_type).next().is_some();
        let kin = if has_class { best(habits.kin(terms, focus)) } else { Vec::new() };
        if kin.is_empty() { best(&validator.foci(failure.shape)) } else { kin }
    }

    /// The labels and comments of each term of the shapes.
    fn descriptions(&self, excerpt: &Excerpt) -> Vec<Part<'a>> {
        let (world, terms) = (&self.task.world, self.validator.view.terms);
        let names = [
            (RDFS, "label"),
            (RDFS, "comment"),
            (SH, "name"),
            (SH, "description"),
            (SKOS, "prefLabel"),
            (SKOS, "definition"),
        ];
        let predicates = names.map(|(namespace, name)| terms.named(namespace, name));
        let mentioned: BTreeSet<Id> = excerpt.shapes.iter().flat_map(|triple| [triple.s, triple.o]).collect();
        let of = |term: Id| {
            let pairs = [&world.shapes_graph, &world.ontology].into_iter().flat_map(|graph| graph.properties(term));
            pairs.filter(|pair| predicates.contains(&pair.0)).map(|&(p, o)| Triple::new(term, p, o)).collect::<Vec<_>>()
        };
        mentioned
            .into_iter()
            .map(of)
            .filter(|own| !own.is_empty())
            .map(|own| Part::Shapes("labels and comments", own))
            .collect()
    }

    /// Triples of the shapes, and those of the blank nodes that they lead to.
    fn with_blanks(&self, mut triples: Vec<Triple>) -> Vec<Triple> {
        let (mut seen, mut next) = (Set::default(), 0);
        while let Some(&Triple { o, .. }) = triples.get(next) {
            if self.validator.view.terms.is_blank(o) && seen.insert(o) {
                triples.extend(
                    self.task.world.shapes_graph.properties(o).iter().map(|&(p, value)| Triple::new(o, p, value)),
                );
            }
            next += 1;
        }
        triples
    }
}

fn by_subject(graph: &Index) -> Vec<Vec<Triple>> {
    graph.triples().collect::<Vec<_>>().chunk_by(|a, b| a.s == b.s).map(<[_]>::to_vec).collect()
}
