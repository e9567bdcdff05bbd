//! An injection as it is found, and as it is written.

use super::clue::{Grounds, Scene};
use crate::{
    edit::Kind,
    engine::Validator,
    rdf::{Delta, Id, Quad, Terms, Triple},
    record::{self, Also, Cause, Edit, Family, Injection, Key},
    shapes::{ConstraintId, ShapeId},
    solve::{Alternative, Habits, edits_hash},
    world::World,
};
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// Its record is costly, and most are never asked for it.
pub struct Found<'a> {
    pub(super) world: &'a World,
    pub(super) terms: &'a Terms<'a>,
    pub(super) validator: &'a Validator<'a>,
    pub(super) habits: &'a Habits<'a>,
    pub(super) focus: Id,
    pub(super) shape: ShapeId,
    pub(super) constraint: ConstraintId,
    /// The result's path, where that is not its shape's.
    pub(super) path: Option<Id>,
    pub(super) alternative: &'a Alternative,
    pub(super) hard: Option<Hard<'a>>,
}

/// What the search of a family knows of its find.
#[derive(Clone, Copy)]
pub(super) struct Hard<'a> {
    pub family: Family,
    pub grounds: &'a Grounds,
    pub weight: f64,
}

impl Found<'_> {
    fn placed(&self, edits: &Delta<Triple>) -> Delta<Quad> {
        self.world.reference.place(edits, self.alternative.cause.0)
    }

    pub fn id(&self) -> Key {
        Key(match self.world.reference.has_named_graphs() {
            true => edits_hash(&self.placed(&self.alternative.edits()), |&quad| self.terms.quad_hash(quad)),
            false => self.alternative.hash(self.terms),
        })
    }

    /// Its target and its causes.
    pub fn constraints(&self) -> impl Iterator<Item = Key> {
        let causes = self.alternative.causes().map(|cause| cause.1);
        [self.constraint].into_iter().chain(causes).map(|constraint| self.world.key(constraint))
    }

    /// Sorted, each once.
    pub fn kinds(&self) -> SmallVec<[Kind; 4]> {
        let mut kinds: SmallVec<_> = self.alternative.operations.iter().map(|operation| operation.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    pub fn family(&self) -> Option<Family> {
        self.hard.map(|hard| hard.family)
    }

    pub fn weight(&self) -> f64 {
        self.hard.map_or(1.0, |hard| hard.weight)
    }

    /// Triples of the broken graph or the background, each in a graph that holds it. Sorted, each once.
    fn lines_of(&self, triples: &[Triple], added: &[Quad]) -> Vec<Edit> {
        let quad = |&triple: &Triple| {
            let mut holding = self.world.reference.holding(triple).iter().chain(added);
            holding.find(|quad| quad.triple == triple).copied().unwrap_or(triple.in_graph(Id::NONE))
        };
        Vec::from_iter(triples.iter().map(|triple| Edit::new(self.terms, quad(triple))).collect::<BTreeSet<_>>())
    }

    pub fn record(&self) -> Injection {
        let Self { world, terms, alternative, constraint, .. } = *self;
        let (shapes, text) = (world.shapes(), |term: Id| record::Term::new(terms, term));
        let edits = alternative.edits();
        let placed = self.placed(&edits);
        let operation = |operation: &crate::edit::Operation| {
            let own = |all: &[Quad], own: &[Triple]| {
                all.iter()
                    .copied()
                    .filter(|quad| alternative.operations.len() == 1 || own.contains(&quad.triple))
                    .collect()
            };
            let Delta { delete, add } = world.lines(
                terms,
                &Delta {
                    delete: own(&placed.delete, &operation.edits.delete),
                    add: own(&placed.add, &operation.edits.add),
                },
            );
            let (kind, polarity, node, detail) =
                (operation.kind, operation.polarity, text(operation.node), operation.detail.to_string());
            record::Operation {
                kind,
                polarity,
                node,
                constraint: operation.constraint.map(|own| world.key(own)),
                delete,
                add,
                detail,
                extra: Default::default(),
            }
        };
        let describe = |node: Id, cause: ConstraintId| Cause {
            node: text(node),
            constraint: world.key(cause),
            component: world.component(cause).to_owned(),
            extra: Default::default(),
        };
        let (node, cause) = alternative.cause;
        let Delta { delete, add } = world.lines(terms, &placed);
        let Self { validator, habits, focus, path, .. } = *self;
        let scene = Scene { validator, habits, focus, target: constraint, path, edits: &edits };
        let found;
        let grounds = match self.hard {
            Some(hard) => hard.grounds,
            None => {
                found = scene.grounds(&alternative.operations);
                &found
            }
        };
        let store = &world.model.store;
        let is_used = |predicate| store.own.has_predicate(predicate) || store.shared.has_predicate(predicate);
        Injection {
            id: self.id(),
            focus: text(self.focus),
            shape: text(shapes[self.shape].node),
            source: text(shapes.source(constraint).node),
            constraint: world.key(constraint),
            component: world.component(constraint).to_owned(),
            path: world.result_path(terms, constraint, self.path),
            severity: world.severity(constraint).to_owned(),
            cause: describe(node, cause),
            depth: alternative.depth,
            also: alternative
                .also
                .iter()
                .map(|&(node, cause, depth)| Also { cause: describe(node, cause), depth })
                .collect(),
            delete,
            add,
            kinds: self.kinds().to_vec(),
            predicates: edits.iter().map(|triple| text(triple.p)).collect::<BTreeSet<_>>().into_iter().collect(),
            operations: alternative.operations.iter().map(operation).collect(),
            clue: Some(grounds.clue),
            evidence: self.lines_of(&grounds.evidence, &placed.add),
            family: self.family(),
            new_predicate: edits.add.iter().any(|triple| !is_used(triple.p)),
            weight: self.weight(),
            balanced: false,
            failures: None,
            side_effects: None,
            extra: Default::default(),
        }
    }
}
