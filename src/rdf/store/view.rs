//! The graph that validation sees: shared, immutable layers, with an edit as an overlay on top.

use crate::{
    rdf::{Delta, Flow, GO, Id, Index, Pattern, STOP, Stamp, Stamped, Terms, Triple},
    support::Set,
};
use smallvec::SmallVec;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    sync::Arc,
};

#[derive(Default)]
pub struct Store {
    /// Seen, but never edited and never a source of focus nodes.
    pub background: Arc<Index>,
    /// The asserted triples that the background lacks.
    pub own: Index,
    /// The asserted triples that the background has too, kept apart so that no scan gives a triple twice.
    pub shared: Index,
    pub inferred: Stamped,
}

impl Store {
    /// The fewest triples of a hub. The property tests have small graphs, and must meet hubs too.
    pub const HUB: usize = if cfg!(test) { 4 } else { 64 };

    /// `triples` are sorted, with no repeats.
    pub fn new(background: Arc<Index>, triples: impl Iterator<Item = Triple>) -> Self {
        let mut shared = Vec::new();
        let own = Index::new(triples.filter(|&triple| {
            let is_shared = background.contains(triple);
            shared.extend(is_shared.then_some(triple));
            !is_shared
        }));
        Self { own, shared: Index::new(shared.into_iter()), background, inferred: Stamped::default() }
    }

    /// The triples of the data, asserted or inferred.
    pub fn len(&self) -> usize {
        self.own.len() + self.shared.len() + self.inferred.len()
    }

    pub fn is_asserted(&self, triple: Triple) -> bool {
        self.own.contains(triple) || self.shared.contains(triple)
    }

    /// Whether the node is the subject of an asserted triple.
    pub fn describes(&self, node: Id) -> bool {
        !self.own.properties(node).is_empty() || !self.shared.properties(node).is_empty()
    }

    /// Whether so many asserted triples have the node that an edit of one should not look at the others.
    pub fn is_hub(&self, node: Id) -> bool {
        self.own.degree(node) >= Self::HUB
    }

    /// When the triple came to be, if it is in any layer.
    pub fn stamp(&self, triple: Triple) -> Option<Stamp> {
        (self.own.contains(triple) || self.background.contains(triple))
            .then_some(0)
            .or_else(|| self.inferred.stamp(triple))
    }
}

/// Changes to a [`Store`].
#[derive(Default, Clone)]
pub struct Overlay {
    /// Asserted or inferred triples of the store that are gone, or that have a new stamp in `added`.
    pub hidden: Set<Triple>,
    pub added: Stamped,
    /// Newly asserted triples that the background has too.
    shared: Stamped,
}

impl Overlay {
    /// The store's inferred triples stay as they are, unless the delta names them.
    pub fn new(store: &Store, delta: &Delta<Triple>) -> Self {
        let mut overlay = Self::default();
        overlay.apply(store, delta);
        overlay
    }

    /// Makes more edits, as [`Overlay::new`] does.
    pub fn apply(&mut self, store: &Store, delta: &Delta<Triple>) {
        delta.delete.iter().for_each(|&triple| self.hide(triple));
        for &triple in &delta.add {
            if self.added.stamp(triple) > Some(0) {
                self.hide(triple);
            }
            if store.is_asserted(triple) {
                self.hidden.remove(&triple);
            } else if store.background.contains(triple) {
                self.shared.insert(triple, 0);
            } else {
                self.put(store, triple, 0);
            }
        }
    }

    /// Takes a triple away, whether the store or this overlay has it.
    pub fn hide(&mut self, triple: Triple) {
        self.hidden.insert(triple);
        if self.added.stamp(triple).is_some() {
            let all = std::mem::take(&mut self.added);
            let kept = all.triples().filter(|&other| other != triple);
            kept.for_each(|other| self.added.insert(other, all.stamp(other).unwrap_or(0)));
        }
    }

    /// Makes a triple present from `stamp` on.
    pub fn put(&mut self, store: &Store, triple: Triple, stamp: Stamp) {
        if store.inferred.stamp(triple).is_some() {
            self.hidden.insert(triple);
        }
        self.added.insert(triple, stamp);
    }
}

/// What a computation read, lookups that found nothing included.
pub struct Reads {
    keys: RefCell<Vec<u32>>,
    horizon: Cell<Stamp>,
    /// The triples that were seen, if those are wanted in place of the patterns.
    triples: Option<RefCell<BTreeSet<Triple>>>,
    is_coarse: bool,
}

impl Default for Reads {
    fn default() -> Self {
        Self { keys: RefCell::default(), horizon: Cell::new(Stamp::MAX), triples: None, is_coarse: false }
    }
}

impl Reads {
    /// Keeps each triple that a scan hands out.
    pub fn of_triples() -> Self {
        Self { triples: Some(RefCell::default()), ..Self::default() }
    }

    /// A walk up the background's classes counts as one read of the whole hierarchy. That suits readers who meet
    /// few changes.
    pub fn coarse() -> Self {
        Self { is_coarse: true, ..Self::default() }
    }

    /// Sorted.
    pub fn into_triples(self) -> Vec<Triple> {
        self.triples.into_iter().flat_map(RefCell::into_inner).collect()
    }

    /// Gives each [`Pattern::key`] read since the last call, some more than once. Returns the earliest stamp of a
    /// triple that matched but was too late to be seen.
    pub fn drain(&self, each: impl FnMut(u32)) -> Option<Stamp> {
        self.keys.borrow_mut().drain(..).for_each(each);
        Some(self.horizon.replace(Stamp::MAX)).filter(|&stamp| stamp != Stamp::MAX)
    }

    #[inline(always)]
    fn note(&self, pattern: Pattern) {
        let mut keys = self.keys.borrow_mut();
        if keys.len() == keys.capacity() {
            Self::make_room(&mut keys);
        }
        keys.push(pattern.key());
    }

    /// A long query repeats its reads; without this they would pile up.
    #[cold]
    fn make_room(keys: &mut Vec<u32>) {
        if keys.len() > 1 << 16 {
            keys.sort_unstable();
            keys.dedup();
        }
        keys.reserve(keys.len());
    }
}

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

    /// False only if no triple has the predicate. This read is not recorded.
    pub fn may_hold(&self, predicate: Id) -> bool {
        let Store { own, background, inferred, .. } = self.store;
        own.has_predicate(predicate)
            || background.has_predicate(predicate)
            || inferred.may_hold(predicate)
            || self.overlay.is_some_and(|overlay| overlay.added.may_hold(predicate))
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
    fn scan_layers(&self, pattern: Pattern, mut visit: &mut dyn FnMut(Triple) -> Flow) -> Flow {
        if self.seen().is_some() {
            return self.scan_seeing(Self::scan_other, pattern, visit);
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
    pub fn known_ancestors(&self, class: Id, visit: &mut dyn FnMut(Id) -> Flow) -> Option<Flow> {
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

    pub fn objects(&self, s: Id, p: Id) -> SmallVec<[Id; 6]> {
        let mut objects = SmallVec::new();
        self.each(Pattern::objects(s, p), |triple| objects.push(triple.o));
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
