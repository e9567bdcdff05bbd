//! Judging edits: on the one constraint first, and with the rules run only if that goes well.

use super::{Context, Outcome, nearby};
use crate::{
    edit::{Kind, Operation, Polarity},
    engine::Validator,
    rdf::{Delta, Id, Overlay, Triple, View, value},
    shapes::ConstraintId,
    support::{Set, hash, limits},
};

#[derive(Clone)]
pub struct Edit {
    /// The triple that is to vanish, and the asserted triples that go for it to do so.
    pub out: Option<(Triple, Vec<Triple>)>,
    pub add: Option<Triple>,
    pub detail: &'static str,
}

impl Edit {
    pub fn adding(triple: Triple, detail: &'static str) -> Self {
        Self { out: None, add: Some(triple), detail }
    }

    fn delta(&self) -> Delta<Triple> {
        Delta { delete: self.out.iter().flat_map(|out| out.1.clone()).collect(), add: self.add.into_iter().collect() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Works,
    /// The query gives the answer wanted, until the rules are run or the node is no longer checked.
    Undone,
    Fails,
}

/// The search for one node and one constraint.
pub struct Trial<'a> {
    pub context: &'a Context<'a>,
    pub node: Id,
    pub constraint: ConstraintId,
    pub polarity: Polarity,
    pub seed: u64,
    pub outcome: Outcome,
    steps: usize,
    tried: Set<u64>,
    /// Edits that each mend some failures, and are part of all that is tried after them.
    kept: Vec<Edit>,
    failures: usize,
}

impl<'a> Trial<'a> {
    pub fn new(context: &'a Context<'a>, node: Id, constraint: ConstraintId, polarity: Polarity) -> Self {
        let seed = hash::pair(context.model.program.shapes[constraint].key, context.view.terms.hash(node));
        let mut trial = Self {
            context,
            node,
            constraint,
            polarity,
            seed,
            outcome: Outcome::default(),
            steps: context.max_steps,
            tried: Set::default(),
            kept: Vec::new(),
            failures: 0,
        };
        if polarity == Polarity::Satisfy {
            trial.failures = trial.failures(context.view, node).unwrap_or(0);
        }
        trial
    }

    pub fn has_found(&self) -> bool {
        !self.outcome.found.is_empty() || !self.outcome.renamed.is_empty()
    }

    /// Whether to stop. Asked only when there is more to try, so that a lack of steps can be counted.
    pub fn is_over(&mut self) -> bool {
        let has_enough = self.outcome.found.len() + self.outcome.renamed.len() >= self.context.wanted;
        self.outcome.out_of_steps |= !has_enough && self.steps == 0;
        has_enough || self.steps == 0
    }

    /// The edit that makes a triple vanish, if there is one.
    pub fn cutting(&self, triple: Triple, detail: &'static str) -> Option<Edit> {
        let cut = self.context.cutter.cuts(triple).into_iter().next()?;
        Some(Edit { out: Some((triple, cut)), add: None, detail })
    }

    /// The graph after some edits, without what the rules would make of them.
    pub fn plain(&self, edits: &[Edit]) -> Overlay {
        let outs = edits.iter().flat_map(|edit| &edit.out);
        let delete = outs.flat_map(|(triple, cut)| cut.iter().chain([triple])).copied().collect();
        self.context.view.overlay_with(&Delta { delete, add: edits.iter().flat_map(|edit| edit.add).collect() })
    }

    pub fn attempt(&mut self, edits: &[Edit]) -> Verdict {
        self.attempt_as(self.node, edits)
    }

    /// `node` is what the node is called after the edits.
    pub fn attempt_as(&mut self, node: Id, edits: &[Edit]) -> Verdict {
        let Context { model, view, .. } = *self.context;
        let edits = [&self.kept, edits].concat();
        let delta = Delta::union(&edits.iter().map(Edit::delta).collect::<Vec<_>>());
        let name = hash::unordered(delta.iter().map(|&triple| view.terms.triple_hash(triple)));
        if delta.is_empty() || !is_sound(view, &delta) || self.is_over() || !self.tried.insert(name) {
            return Verdict::Fails;
        }
        self.steps -= 1;
        let failures = self.failures(view.with(&self.plain(&edits)), node);
        if !self.is_wanted(failures) {
            if let Some(fewer) = failures.filter(|&count| count < self.failures && edits.len() < limits::CUT_TRIPLES) {
                (self.failures, self.kept) = (fewer, edits);
            }
            return Verdict::Fails;
        }
        // Its graph is kept, and is validated again in years to come.
        if let Some(later) = model.program.library.now.and_then(|now| nearby::later(view.terms, now))
            && !self.is_wanted(self.failures_at(view.with(&self.plain(&edits)), node, Some(later)))
        {
            return Verdict::Fails;
        }
        let shape = model.program.shapes[self.constraint].shape;
        let is_checked = |view: View, node: Id| model.program.origin(view, node, shape).is_some();
        let lasts = self.context.cutter.edited(&delta).is_some_and(|overlay| {
            let edited = view.with(&overlay);
            self.is_wanted(self.failures(edited, node)) && (is_checked(edited, node) || !is_checked(view, self.node))
        });
        if !lasts {
            self.outcome.undone = true;
            return Verdict::Undone;
        }
        let operations = edits.iter().map(|edit| self.operation(node, edit)).collect();
        if node == self.node {
            self.outcome.found.push(operations);
        } else {
            self.outcome.renamed.push((node, operations));
        }
        Verdict::Works
    }

    /// `None` if the query passes a limit.
    fn failures(&self, view: View, node: Id) -> Option<usize> {
        self.failures_at(view, node, self.context.model.program.library.now)
    }

    fn failures_at(&self, view: View, node: Id, now: Option<Id>) -> Option<usize> {
        let validator = Validator::new(&self.context.model.program, view).at(now);
        let count = match self.polarity {
            Polarity::Violate => usize::from(!validator.holds(node, self.constraint)),
            Polarity::Satisfy => validator.failures_of(node, self.constraint).len(),
        };
        validator.finish().is_ok().then_some(count)
    }

    fn is_wanted(&self, failures: Option<usize>) -> bool {
        failures.is_some_and(|count| (count > 0) == (self.polarity == Polarity::Violate))
    }

    fn operation(&self, node: Id, edit: &Edit) -> Operation {
        let kind = match (&edit.out, edit.add) {
            (Some(_), Some(_)) => Kind::Substitute,
            (Some(_), None) => Kind::Remove,
            (None, _) => Kind::AddValue,
        };
        let (polarity, constraint) = (self.polarity, Some(self.constraint));
        Operation { kind, polarity, node, constraint, edits: edit.delta(), detail: edit.detail.into() }
    }
}

/// Whether each added triple is RDF, is new, and is not one that a store would take for another.
fn is_sound(view: View, delta: &Delta<Triple>) -> bool {
    let terms = view.terms;
    delta.add.iter().all(|&new| {
        let beside = delta.add.iter().filter(|other| (other.s, other.p) == (new.s, new.p) && other.o != new.o);
        let mut others = view.objects(new.s, new.p).into_iter().chain(beside.map(|other| other.o));
        let is_rival =
            |other: Id| value::is_rival(terms, other, new.o, delta.delete.contains(&Triple { o: other, ..new }));
        terms.is_legal(new) && !others.any(is_rival)
    })
}
