//! The shapes, compiled and indexed for running.

use super::{Validator, rules::Schedule, selection::Shortcuts, targets::Targets, triggers::Triggers};
use crate::{
    query::{Automaton, Library, Nodes, Plan},
    rdf::{Id, Index, Store, Terms, Triple, View},
    shapes::{QueryId, SHAPES_GRAPH, ShapeId, Shapes, Target},
    support::{Map, error::Result},
};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct RuleLimits {
    pub rounds: u32,
    pub inferred: u64,
}

pub struct Program {
    pub shapes: Shapes,
    /// By [`crate::shapes::PathId`].
    pub automata: Vec<Automaton>,
    pub library: Library,
    /// For messages: what each shape that has rules or queries is called.
    pub(super) names: Vec<String>,
    pub(super) targets: Targets,
    pub(super) has_advice: bool,
    /// Of the SPARQL targets that have any.
    pub(super) shortcuts: Map<QueryId, Shortcuts>,
    pub(super) triggers: Triggers,
    pub(super) schedule: Schedule,
}

impl Program {
    pub fn new(shapes: Shapes, shapes_graph: Arc<Index>, terms: &Terms, now: Option<Id>, limits: RuleLimits) -> Self {
        let automata: Vec<Automaton> = shapes.paths.iter().map(Automaton::new).collect();
        let library = Library {
            plans: shapes.queries.iter().map(|query| Plan::new(query, terms)).collect(),
            functions: shapes.functions.clone(),
            now,
            named_graphs: vec![(
                terms.intern_iri(SHAPES_GRAPH),
                Store { background: shapes_graph, ..Store::default() },
            )],
            ..Library::default()
        };
        let shortcuts =
            shapes.shape_ids().flat_map(|shape| &shapes[shape].targets).filter_map(|&target| match target {
                Target::Query(query) => Some((query, Shortcuts::new(library.plan(query))?)),
                _ => None,
            });
        Self {
            shortcuts: shortcuts.collect(),
            names: shapes.shape_ids().map(|shape| name(&shapes, shape, terms)).collect(),
            targets: Targets::new(&shapes, shapes.shape_ids().filter(|&shape| !shapes[shape].constraints.is_empty())),
            has_advice: shapes.constraints.iter().any(|constraint| constraint.is_advice),
            triggers: Triggers::new(&shapes, &automata),
            schedule: Schedule::new(&shapes, &library, &automata, limits),
            shapes,
            automata,
            library,
        }
    }

    /// The background with what RDFS infers from it alone, if RDFS is asked for. Were that left to the rules, which
    /// add to the data, it would make focus nodes of the background's.
    pub fn rdfs_closure(&self, terms: &Terms, background: &Index) -> Result<Option<Index>> {
        let Some(rdfs) = self.shapes.rdfs else { return Ok(None) };
        let mut triples: Vec<Triple> = background.triples().collect();
        let alone = Store::new(Arc::default(), triples.iter().copied());
        triples.extend(self.infer(terms, &alone, &|rule| rule == rdfs)?.triples());
        triples.sort_unstable();
        Ok(Some(Index::new(triples.into_iter())))
    }

    pub fn path(&self, shape: ShapeId) -> Option<&Automaton> {
        self.shapes[shape].path.map(|path| &self.automata[path.index()])
    }

    /// The value nodes of a shape at a node.
    #[inline]
    pub fn values(&self, view: View, node: Id, shape: ShapeId) -> Nodes {
        self.path(shape).map_or_else(|| Nodes::from_slice(&[node]), |path| path.values(view, node))
    }

    /// The nodes at which `value` is a value node of the shape.
    pub fn sources(&self, view: View, value: Id, shape: ShapeId) -> Nodes {
        self.path(shape).map_or_else(|| Nodes::from_slice(&[value]), |path| path.sources(view, value))
    }

    /// The targeted shape through which `shape` reports on `node`, if it does.
    pub fn origin(&self, view: View, node: Id, shape: ShapeId) -> Option<ShapeId> {
        Validator::new(self, view).origin(node, shape)
    }
}

/// A shape's IRI, or that of the nearest named shape that holds it.
fn name(shapes: &Shapes, shape: ShapeId, terms: &Terms) -> String {
    let holders = std::iter::successors(Some(shape), |&shape| Some(shapes[*shapes[shape].users.first()?].shape));
    let named = holders.take(16).map(|holder| shapes[holder].node).find(|&node| !terms.is_blank(node));
    terms.text(named.unwrap_or(shapes[shape].node)).to_owned()
}
