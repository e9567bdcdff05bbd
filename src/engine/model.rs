//! A graph with its rules run and its failures found, ready to say what fails after a delta.

use super::{
    Edited, Failure, Program, Validator,
    classes::{Classes, Descendants},
    dirty::Dirty,
    failure::Identity,
    readers::Readers,
    rules::{self, History},
    triggers::triggers_others,
    validator::Site,
};
use crate::{
    rdf::{Delta, Id, Reads, Store, Terms, Triple, View},
    shapes::{ConstraintId, QueryId, Target},
    support::{Map, Set, error::Result},
};
use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

/// Something whose reads are recorded, since no walk can tell what it depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Check(Id, ConstraintId),
    Target(QueryId),
}

#[derive(Default)]
pub struct Watch {
    pub reads: Reads,
    pub readers: RefCell<Readers<Reader>>,
}

/// What a delta does to the failures. Both lists are in the order of a report.
#[derive(Default, Debug, PartialEq)]
pub struct Change {
    /// The failures beyond the baseline.
    pub introduced: Vec<Failure>,
    /// The failures of the baseline that are gone.
    pub resolved: Vec<Failure>,
}

/// A graph with its inferred triples, and all its failures.
pub struct Judged {
    pub store: Store,
    pub failures: Vec<Failure>,
}

/// What the rules and the queries read and made in the reference.
struct Traces {
    history: History,
    readers: Readers<Reader>,
}

pub struct Model {
    pub program: Arc<Program>,
    /// With the inferred triples.
    pub store: Store,
    pub baseline: Vec<Failure>,
    known: Set<Identity>,
    /// What only the rules make.
    pub(super) made: Set<Id>,
    /// Absent if no delta is to be checked.
    traces: Option<Traces>,
    selections: Map<QueryId, Arc<Set<Id>>>,
    /// Of recursive shapes, and at hubs: any other is cheap to work out again.
    verdicts: Map<Site, bool>,
    descendants: Descendants,
}

impl Program {
    /// Runs the rules on a store and validates it, with no incremental state.
    pub fn judge(&self, terms: &Terms, mut store: Store) -> Result<Judged> {
        store.inferred = rules::infer(self, terms, &store, false)?.0;
        let descendants = Descendants::default();
        let failures = Validator::of_whole(self, View::new(terms, &store), &descendants, None).all_failures()?;
        Ok(Judged { store, failures })
    }
}

impl Model {
    /// Only a model that `is_incremental` can check a delta.
    pub fn new(program: Arc<Program>, mut store: Store, terms: &Terms, is_incremental: bool) -> Result<Self> {
        let history;
        (store.inferred, history) = rules::infer(&program, terms, &store, is_incremental)?;
        let made = program.made_terms(terms, &store);
        let (watch, descendants) = (Watch::default(), Descendants::default());
        let view = View::new(terms, &store);
        let validator = Validator::of_whole(&program, view, &descendants, is_incremental.then_some(&watch));
        let baseline = validator.all_failures()?;
        let is_costly = |&((node, shape), _): &(Site, bool)| {
            program.shapes[shape].cycle.is_some() || store.is_hub(node) && triggers_others(&program.shapes, shape)
        };
        let verdicts = validator.verdicts.take().into_iter().filter(is_costly).collect();
        let selections = validator.selections.take();
        let known = baseline.iter().map(Failure::identity).collect();
        drop(validator);
        let traces = is_incremental.then(|| Traces { history, readers: watch.readers.take() });
        Ok(Self { program, store, baseline, known, made, traces, selections, verdicts, descendants })
    }

    fn traces(&self) -> &Traces {
        self.traces.as_ref().expect("a model that checks deltas is incremental")
    }

    pub(super) fn history(&self) -> &History {
        &self.traces().history
    }

    pub fn view<'a>(&'a self, terms: &'a Terms) -> View<'a> {
        View::new(terms, &self.store)
    }

    /// A validator of the reference that starts from what is already known.
    pub fn validator<'a>(&'a self, terms: &'a Terms) -> Validator<'a> {
        static UNDOUBTED: std::sync::LazyLock<Set<Site>> = std::sync::LazyLock::new(Set::default);
        let mut validator = self.sketch(self.view(terms), &UNDOUBTED);
        (validator.selections, validator.trusts_hubs) = (self.selections.clone().into(), true);
        validator
    }

    /// A validator that takes the reference's word on recursive shapes, except at the `doubted` sites. It is
    /// exact only if those are all that an edit can reach.
    pub fn sketch<'a>(&'a self, view: View<'a>, doubted: &'a Set<Site>) -> Validator<'a> {
        let mut validator = Validator::new(&self.program, view);
        (validator.earlier, validator.descendants) = (Some((&self.verdicts, doubted)), self.classes(view).descendants);
        validator
    }

    fn classes<'a>(&'a self, view: View<'a>) -> Classes<'a> {
        let is_same = std::ptr::eq(view.store, &self.store) && !view.may_edit(view.terms.vocab().sub_class_of);
        Classes { view, descendants: is_same.then_some(&self.descendants) }
    }

    /// The failures beyond the baseline of a whole graph, found with nothing of this model but its shapes and background.
    pub fn validate(&self, terms: &Terms, triples: impl Iterator<Item = Triple>) -> Result<Judged> {
        let mut judged = self.program.judge(terms, Store::new(self.store.background.clone(), triples))?;
        judged.failures.retain(|failure| !self.is_in_baseline(failure));
        Ok(judged)
    }

    pub fn is_in_baseline(&self, failure: &Failure) -> bool {
        self.known.contains(&failure.identity())
    }

    /// The failures beyond the baseline after a delta, in time proportional to what it touches.
    pub fn check(&self, terms: &Terms, delta: &Delta<Triple>) -> Result<Vec<Failure>> {
        self.edited(terms, delta)?.introduced()
    }

    /// As [`Self::check`], with what the delta resolves. That costs a look at each failure of the baseline.
    pub fn change(&self, terms: &Terms, delta: &Delta<Triple>) -> Result<Change> {
        self.edited(terms, delta)?.change()
    }

    /// `watched` is the part of the baseline in which to look for resolved failures.
    pub(super) fn compare(&self, edited: &Edited, watched: &[Failure]) -> Result<Change> {
        let (delta, overlay, view) = (&edited.edits, &edited.overlay, edited.view());
        let lost = overlay.hidden.iter().copied().filter(|&triple| overlay.added.stamp(triple).is_none());
        let shared = delta.add.iter().copied().filter(|&triple| self.store.background.contains(triple));
        let gained = overlay.added.triples().filter(|&triple| self.store.stamp(triple).is_none()).chain(shared);

        let mut dirty = Dirty::new(&self.program, self.classes(view));
        // For each SPARQL target, the changed triples that it read.
        let mut stale = BTreeMap::<_, Vec<_>>::new();
        for (triple, is_added) in lost.map(|triple| (triple, false)).chain(gained.map(|triple| (triple, true))) {
            dirty.change(triple, is_added);
            for reader in self.traces().readers.of(triple) {
                match reader {
                    Reader::Check(node, constraint) => dirty.constraint(node, constraint),
                    Reader::Target(query) => stale.entry(query).or_default().push(triple),
                }
            }
        }
        dirty.spread(&|site| self.verdicts.get(&site) == Some(&true));
        let doubted = std::mem::take(&mut dirty.doubted);
        let mut validator = self.sketch(view, &doubted);
        validator.trusts_hubs = true;
        validator.selections = self.selections.clone().into();
        stale.keys().for_each(|query| _ = validator.selections.get_mut().remove(query));
        // Any other target only grows with the graph.
        let may_lose_foci =
            !stale.is_empty() || !overlay.hidden.is_empty() || !self.program.targets.selective.is_empty();
        for (query, changed) in stale {
            let is_new = |node: &Id| self.selections.get(&query).is_none_or(|before| !before.contains(node));
            for node in validator.newly_selected(query, &changed).into_iter().filter(is_new) {
                self.program.targets.with(Target::Query(query)).iter().for_each(|&shape| dirty.arrival(node, shape));
            }
        }

        let mut resolved = Vec::new();
        for alike in watched.chunk_by(|a, b| (a.focus, a.constraint) == (b.focus, b.constraint)) {
            let (focus, constraint) = (alike[0].focus, alike[0].constraint);
            let shape = self.program.shapes[constraint].shape;
            if may_lose_foci && validator.origin(focus, shape).is_none() {
                resolved.extend_from_slice(alike);
            } else if dirty.extents.contains_key(&(focus, shape)) {
                let left: Set<_> = validator.failures_of(focus, constraint).iter().map(Failure::identity).collect();
                resolved.extend(alike.iter().filter(|failure| !left.contains(&failure.identity())).cloned());
            }
        }

        let mut failures = Vec::new();
        for (site, extent) in dirty.extents {
            if validator.origin(site.0, site.1).is_some() {
                validator.recheck(site, &extent, &mut failures);
            }
        }
        failures.retain(|failure| !self.known.contains(&failure.identity()));
        Ok(Change { introduced: validator.conclude(failures)?, resolved })
    }
}
