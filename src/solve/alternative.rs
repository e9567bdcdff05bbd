//! One way to get a verdict.

use crate::{
    edit::{Operation, conflict},
    rdf::{Delta, Id, Terms, Triple},
    shapes::{ConstraintId, ShapeId},
    support::{Set, hash},
};
use smallvec::SmallVec;

/// A node, a constraint that is attacked there, and its depth.
pub type Blame = (Id, ConstraintId, u32);

#[derive(Clone)]
pub struct Alternative {
    pub operations: SmallVec<[Operation; 1]>,
    /// The innermost constraint attacked, and where.
    pub cause: (Id, ConstraintId),
    /// How many nested shapes lie between the target and the cause.
    pub depth: u32,
    /// Other causes that these edits have.
    pub also: Vec<Blame>,
    /// Whether it plainly works. Any other is tried on the graph before it is kept.
    pub is_sure: bool,
    /// The inferred triples that go with its deletes.
    pub lost: Vec<Triple>,
    /// The recursive shapes that it passes through.
    pub trail: Vec<(Id, ShapeId)>,
    /// The name that the focus has afterwards, if that is another.
    pub renamed: Option<Id>,
    /// Once it is known to fail its target: the targeted shape, and the result's own path.
    pub result: Option<(ShapeId, Option<Id>)>,
}

impl Alternative {
    pub fn new(operations: impl IntoIterator<Item = Operation>, cause: (Id, ConstraintId)) -> Self {
        Self {
            operations: operations.into_iter().collect(),
            cause,
            depth: 0,
            also: Vec::new(),
            is_sure: false,
            lost: Vec::new(),
            trail: Vec::new(),
            renamed: None,
            result: None,
        }
    }

    pub(super) fn each_term(&mut self, visit: &mut dyn FnMut(&mut Id)) {
        let Self { operations, cause, also, lost, trail, renamed, result, depth: _, is_sure: _ } = self;
        let mut triples: Vec<&mut Triple> = lost.iter_mut().collect();
        for Operation { node, edits, .. } in operations {
            visit(node);
            triples.extend(edits.delete.iter_mut().chain(&mut edits.add));
        }
        triples.into_iter().flat_map(|Triple { s, p, o }| [s, p, o]).for_each(&mut *visit);
        let nodes = also.iter_mut().map(|blame| &mut blame.0).chain(trail.iter_mut().map(|site| &mut site.0));
        nodes.chain([&mut cause.0]).chain(renamed).chain(result.iter_mut().flat_map(|it| &mut it.1)).for_each(visit);
    }

    pub fn causes(&self) -> impl Iterator<Item = Blame> {
        [(self.cause.0, self.cause.1, self.depth)].into_iter().chain(self.also.iter().copied())
    }

    pub fn edits(&self) -> Delta<Triple> {
        Delta::union(self.operations.iter().map(|operation| &operation.edits))
    }

    pub fn size(&self) -> usize {
        self.operations.iter().map(|operation| operation.edits.len()).sum()
    }

    /// Of the edits alone.
    pub fn hash(&self, terms: &Terms) -> u64 {
        let of = |edits: &Delta<Triple>| edits_hash(edits, |&triple| terms.triple_hash(triple));
        if let [only] = &self.operations[..] { of(&only.edits) } else { of(&self.edits()) }
    }

    /// Both at once, with this one's cause, unless they conflict.
    pub fn and(&self, other: &Self, terms: &Terms) -> Option<Self> {
        let mut both = Self { is_sure: false, ..self.clone() };
        for operation in &other.operations {
            if self.operations.iter().any(|own| conflict(terms, own, operation).is_some()) {
                return None;
            }
            if self.operations.iter().all(|own| own.edits != operation.edits) {
                both.operations.push(operation.clone());
            }
        }
        both.lost.extend(&other.lost);
        both.trail.extend(&other.trail);
        Some(both)
    }
}

/// Leaves each of the other causes with one alternative, and only if it leads none.
pub fn share_out(alternatives: &mut [Alternative]) {
    if alternatives.iter().any(|one| !one.also.is_empty()) {
        let mut seen: Set<ConstraintId> = alternatives.iter().map(|one| one.cause.1).collect();
        alternatives.iter_mut().for_each(|one| one.also.retain(|cause| seen.insert(cause.1)));
    }
}

pub fn edits_hash<T>(edits: &Delta<T>, of: impl Fn(&T) -> u64) -> u64 {
    hash::unordered(edits.delete.iter().map(|edit| !of(edit)).chain(edits.add.iter().map(&of)))
}

/// Marks alternatives as having to be tried on the graph.
pub fn unsure(mut alternatives: Vec<Alternative>) -> Vec<Alternative> {
    alternatives.iter_mut().for_each(|alternative| alternative.is_sure = false);
    alternatives
}
