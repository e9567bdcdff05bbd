//! The graph that validation sees: a store and its overlay, read as one.

use crate::rdf::{Delta, Flow, GO, Id, Overlay, Pattern, Predicates, Reads, STOP, Stamp, Store, Terms, Triple};
use smallvec::SmallVec;
use std::{cell::RefCell, collections::BTreeSet};

/// The one way to read a graph, so that reads can be recorded.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub terms: &'a Terms<'a>,
    pub store: &'a Store,
    overlay: Option<&'a Overlay>,
    /// Triples stamped this or later are not there yet.
    before: Stamp,
    reads: Option<&'a Reads>,
}

impl<'a> View<'a> {
    pub fn new(terms: &'a Terms<'a>, store: &'a Store) -> Self {
        Self { terms, store, overlay: None, before: Stamp::MAX, reads: None }
    }

    pub fn with(self, overlay: &'a Overlay) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// The store as it is without the overlay.
    pub fn unedited(self) -> Self {
        Self { overlay: None, ..self }
    }

    pub fn before(self, stamp: Stamp) -> Self {
        Self { before: stamp, ..self }
    }

    /// Without inferred triples.
    pub fn asserted(self) -> Self {
        self.before(1)
    }

    pub fn recording(self, reads: &'a Reads) -> Self {
        Self { reads: Some(reads), ..self }
    }

    pub fn unrecorded(self) -> Self {
        Self { reads: None, ..self }
    }

    pub fn is_recording(&self) -> bool {
        self.reads.is_some()
    }

    /// At least the number of the data's triples.
    pub fn most_triples(&self) -> usize {
        self.store.len() + self.overlay.map_or(0, |overlay| overlay.added.len() + overlay.shared.len())
    }

    /// False only if no triple has the predicate. This read is not recorded.
    pub fn may_hold(&self, predicate: Id) -> bool {
        let Store { own, background, inferred, .. } = self.store;
        own.has_predicate(predicate)
            || background.has_predicate(predicate)
            || inferred.may_hold(predicate)
            || self.overlay.is_some_and(|overlay| overlay.added.may_hold(predicate))
    }

    /// At least the predicates that a subject has, from a look at no more than `most` triples. This read is not recorded.
    pub fn predicates_of(&self, subject: Id, most: usize) -> Predicates {
        let (mut predicates, mut left) = (Predicates::default(), 0..most);
        let flow = self.unrecorded().scan_layers(Pattern::subject(subject), |triple: Triple| {
            predicates.insert(triple.p);
            if left.next().is_some() { GO } else { STOP }
        });
        if flow.is_continue() { predicates } else { Predicates::ALL }
    }

    /// False only if the overlay leaves all triples of the predicate as they are.
    pub fn may_edit(&self, predicate: Id) -> bool {
        self.overlay.is_some_and(|overlay| {
            overlay.added.may_hold(predicate) || overlay.hidden.iter().any(|triple| triple.p == predicate)
        })
    }

    #[inline(always)]
    fn note(&self, pattern: Pattern) {
        if let Some(reads) = self.reads {
            reads.note(pattern);
        }
    }

    #[inline]
    fn seen(&self) -> Option<&'a RefCell<BTreeSet<Triple>>> {
        self.reads?.triples.as_ref()
    }

    /// Runs a scan, and keeps what it hands to `visit`.
    #[cold]
    fn scan_seeing(
        &self,
        scan: fn(&Self, Pattern, &mut dyn FnMut(Triple) -> Flow) -> Flow,
        pattern: Pattern,
        visit: &mut dyn FnMut(Triple) -> Flow,
    ) -> Flow {
        scan(&Self { reads: None, ..*self }, pattern, &mut |triple| {
            self.seen().map(|seen| seen.borrow_mut().insert(triple));
            visit(triple)
        })
    }

    #[inline]
    fn is_hidden(&self, triple: Triple) -> bool {
        self.overlay.is_some_and(|overlay| !overlay.hidden.is_empty() && overlay.hidden.contains(&triple))
    }

    #[inline]
    fn has_arrived(&self, stamp: Stamp) -> bool {
        if let (true, Some(reads)) = (stamp >= self.before, self.reads) {
            reads.horizon.set(reads.horizon.get().min(stamp));
        }
        stamp < self.before
    }

    #[inline(always)]
    fn scan_own(&self, pattern: Pattern, visit: &mut impl FnMut(Triple) -> Flow) -> Flow {
        self.store.own.scan(pattern, &mut |t| if self.is_hidden(t) { GO } else { visit(t) })?;
        if let Some(overlay) = self.overlay {
            overlay.added.scan(pattern, &mut |t, stamp| if self.has_arrived(stamp) { visit(t) } else { GO })?;
        }
        let inferred = &self.store.inferred;
        inferred
            .scan(pattern, &mut |t, stamp| if !self.is_hidden(t) && self.has_arrived(stamp) { visit(t) } else { GO })
    }

    fn scan_data_unrecorded(&self, pattern: Pattern, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        self.scan_own(pattern, &mut |t| visit(t))?;
        self.store.shared.scan(pattern, &mut |t| if self.is_hidden(t) { GO } else { visit(t) })?;
        self.overlay.map_or(GO, |overlay| overlay.shared.scan(pattern, &mut |t, _| visit(t)))
    }

    /// Visits each matching triple once: those of the data first, then those of the background.
    #[inline(always)]
    pub fn scan(&self, pattern: Pattern, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        // Each common form has a copy of the scan to itself, in which no layer need ask for the form.
        match pattern {
            Pattern { s: Some(s), p: Some(p), o: None } => self.scan_objects(s, p, visit),
            Pattern { s: None, p: Some(p), o: Some(o) } => self.scan_subjects(p, o, visit),
            Pattern { s: Some(s), p: Some(p), o: Some(o) } => self.scan_triple(s, p, o, visit),
            _ => self.scan_other(pattern, visit),
        }
    }

    fn scan_objects(&self, s: Id, p: Id, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        self.scan_layers(Pattern::objects(s, p), visit)
    }

    fn scan_subjects(&self, p: Id, o: Id, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        self.scan_layers(Pattern::subjects(p, o), visit)
    }

    fn scan_triple(&self, s: Id, p: Id, o: Id, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        self.scan_layers(Triple { s, p, o }.into(), visit)
    }

    fn scan_other(&self, pattern: Pattern, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        self.scan_layers(pattern, visit)
    }

    #[inline(always)]
    fn scan_layers(&self, pattern: Pattern, mut visit: impl FnMut(Triple) -> Flow) -> Flow {
        if self.seen().is_some() {
            return self.scan_seeing(Self::scan_other, pattern, &mut visit);
        }
        self.note(pattern);
        self.scan_own(pattern, &mut visit)?;
        self.store.background.scan(pattern, &mut visit)
    }

    /// Like [`View::scan`], over the asserted and inferred data alone.
    pub fn scan_data(&self, pattern: Pattern, visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        if self.seen().is_some() {
            return self.scan_seeing(Self::scan_data, pattern, visit);
        }
        self.note(pattern);
        self.scan_data_unrecorded(pattern, visit)
    }

    /// Visits a class and its superclasses, nearest first, if the background alone tells them. Most walks are these.
    #[inline]
    pub fn known_ancestors(&self, class: Id, mut visit: impl FnMut(Id) -> Flow) -> Option<Flow> {
        let (vocab, store) = (self.terms.vocab(), self.store);
        let p = vocab.sub_class_of;
        if store.inferred.may_hold(p)
            || self.overlay.is_some_and(|overlay| overlay.added.may_hold(p))
            || self.seen().is_some()
        {
            return None;
        }
        let line = store.background.ancestors(vocab, class)?;
        let is_untouched = |&class: &Id| store.own.objects(class, p).next().is_none();
        (!store.own.has_predicate(p) || line.iter().all(is_untouched)).then(|| {
            // With no record, nothing is noted either way.
            if self.reads.is_none_or(|reads| reads.is_coarse) {
                self.note(Pattern::predicate(p));
                return line.iter().copied().try_for_each(visit);
            }
            line.iter().try_for_each(|&class| {
                visit(class)?;
                self.note(Pattern::objects(class, p));
                GO
            })
        })
    }

    pub fn each(&self, pattern: Pattern, mut visit: impl FnMut(Triple)) {
        let _ = self.scan(pattern, &mut |triple| {
            visit(triple);
            GO
        });
    }

    pub fn triples(&self, pattern: Pattern) -> Vec<Triple> {
        let mut triples = Vec::new();
        self.each(pattern, |triple| triples.push(triple));
        triples
    }

    pub fn objects(&self, s: Id, p: Id) -> SmallVec<[Id; 8]> {
        let mut objects = SmallVec::new();
        let _ = self.scan_layers(Pattern::objects(s, p), |triple| {
            objects.push(triple.o);
            GO
        });
        objects
    }

    pub fn has(&self, pattern: impl Into<Pattern>) -> bool {
        self.scan(pattern.into(), &mut |_| STOP).is_break()
    }

    pub fn data_has(&self, pattern: impl Into<Pattern>) -> bool {
        self.scan_data(pattern.into(), &mut |_| STOP).is_break()
    }

    /// Whether the node is a subject or an object in the data. Only the triple that shows it counts as
    /// read, or every edit near the node would.
    pub fn occurs(&self, node: Id) -> bool {
        let patterns = [Pattern::subject(node), Pattern::object(node)];
        if self.reads.is_none() && self.overlay.is_none() && self.before == Stamp::MAX {
            let store = self.store;
            return store.own.has_node(node) || store.shared.has_node(node) || store.inferred.has_node(node);
        }
        if self.seen().is_some() {
            return patterns.into_iter().any(|pattern| self.data_has(pattern));
        }
        let mut witness = |triple: Triple| {
            self.note(triple.into());
            STOP
        };
        let found = patterns.iter().any(|&pattern| self.scan_data_unrecorded(pattern, &mut witness).is_break());
        if !found {
            patterns.into_iter().for_each(|pattern| self.note(pattern));
        }
        found
    }

    /// When the triple came to be, if it is there.
    pub fn stamp(&self, triple: Triple) -> Option<Stamp> {
        let kept = !self.is_hidden(triple) || self.store.background.contains(triple);
        let added = self.overlay.and_then(|overlay| overlay.added.stamp(triple));
        added.or_else(|| kept.then(|| self.store.stamp(triple))?).filter(|&stamp| stamp < self.before)
    }
}

/// What an editor of the data asks. These reads are not recorded.
impl View<'_> {
    pub fn is_edited(&self) -> bool {
        self.overlay.is_some()
    }

    /// Whether the data asserts a triple that the background lacks, so that it can be deleted.
    pub fn owns(&self, triple: Triple) -> bool {
        self.store.own.contains(triple) && !self.is_hidden(triple)
            || self.overlay.is_some_and(|overlay| overlay.added.stamp(triple) == Some(0))
    }

    /// Up to `most` of the matching triples that the view [owns](Self::owns).
    pub fn own_triples(&self, pattern: Pattern, most: usize) -> Vec<Triple> {
        let mut triples = Vec::new();
        let _ = Self { before: 1, reads: None, ..*self }.scan_own(pattern, &mut |triple| {
            triples.push(triple);
            if triples.len() < most { GO } else { STOP }
        });
        triples
    }

    pub fn own_objects(&self, s: Id, p: Id) -> Vec<Id> {
        self.own_triples(Pattern::objects(s, p), usize::MAX).into_iter().map(|triple| triple.o).collect()
    }

    /// Whether the node is the subject of an asserted triple.
    pub fn describes(&self, node: Id) -> bool {
        match self.overlay {
            None => self.store.describes(node),
            Some(_) => Self { before: 1, reads: None, ..*self }.data_has(Pattern::subject(node)),
        }
    }

    /// This view's overlay with more edits, less what the rules would make of those.
    pub fn overlay_with(&self, delta: &Delta<Triple>) -> Overlay {
        let mut overlay = self.overlay.cloned().unwrap_or_default();
        overlay.apply(self.store, delta);
        overlay
    }

    /// The edits of the store's asserted triples that make this view, and then make `delta`.
    pub fn delta_with(&self, delta: &Delta<Triple>) -> Delta<Triple> {
        if self.overlay.is_none() {
            return delta.clone();
        }
        let Overlay { hidden, added, shared } = self.overlay_with(delta);
        let asserted = added.triples().filter(|&triple| added.stamp(triple) == Some(0));
        let add = asserted.chain(shared.triples()).collect();
        Delta::union([&Delta { delete: hidden.into_iter().filter(|&it| self.store.is_asserted(it)).collect(), add }])
    }
}
