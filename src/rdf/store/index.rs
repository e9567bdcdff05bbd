//! An immutable set of triples, sorted three ways.

use crate::{
    rdf::{Flow, GO, Id, Pattern, Triple, vocab::Vocab},
    support::Map,
};
use std::sync::OnceLock;

/// Longer lines of ancestors are not kept, or a deep hierarchy would cost the square of its size.
const ANCESTORS: usize = 48;

type Pair = (Id, Id);

/// Keys this many times further apart than there are pairs are searched for, so that a small graph stays cheap among
/// many terms.
const SPARSE: usize = if cfg!(test) { 4 } else { 32 };

/// A sorted run of pairs for each key.
#[derive(Default)]
struct Runs {
    /// The keys, if they are sparse. Otherwise they are all the numbers from `first` on.
    keys: Vec<u32>,
    first: u32,
    /// With one more, where the last run ends.
    starts: Vec<u32>,
    pairs: Vec<Pair>,
}

impl Runs {
    /// `entries` are sorted by key.
    fn new(entries: impl Iterator<Item = (u32, Pair)>) -> Self {
        let (mut keys, mut starts) = (Vec::new(), Vec::new());
        let mut pairs = Vec::with_capacity(entries.size_hint().1.unwrap_or(0));
        entries.for_each(|(key, pair)| {
            if keys.last() != Some(&key) {
                keys.push(key);
                starts.push(pairs.len() as u32);
            }
            pairs.push(pair);
        });
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return Self::default() };
        if (last - first) as usize / SPARSE <= pairs.len() {
            let mut dense = Vec::with_capacity((last - first) as usize + 2);
            keys.iter().zip(starts).for_each(|(key, start)| dense.resize((key - first) as usize + 1, start));
            (keys, starts) = (Vec::new(), dense);
        }
        starts.push(pairs.len() as u32);
        Self { keys, first, starts, pairs }
    }

    /// The same triples under another key, by a counting sort. Each run keeps the order that its pairs come in.
    fn regrouped(&self, key: impl Fn(Pair) -> u32, pair: impl Fn(Triple) -> Pair) -> Self {
        let keys = self.pairs.iter().map(|&own| key(own));
        let (Some(first), Some(last)) = (keys.clone().min(), keys.clone().max()) else { return Self::default() };
        if (last - first) as usize / SPARSE > self.pairs.len() {
            let mut entries: Vec<_> = self.triples().map(|triple| (key((triple.p, triple.o)), pair(triple))).collect();
            entries.sort_by_key(|entry| entry.0);
            return Self::new(entries.into_iter());
        }
        let mut starts = vec![0u32; (last - first) as usize + 3];
        keys.for_each(|key| starts[(key - first) as usize + 2] += 1);
        for position in 2..starts.len() {
            starts[position] += starts[position - 1];
        }
        let mut pairs = vec![Pair::default(); self.pairs.len()];
        self.triples().for_each(|triple| {
            let next = &mut starts[(key((triple.p, triple.o)) - first) as usize + 1];
            pairs[*next as usize] = pair(triple);
            *next += 1;
        });
        starts.pop();
        Self { keys: Vec::new(), first, starts, pairs }
    }

    /// The triples, of runs whose keys are subjects.
    fn triples(&self) -> impl Iterator<Item = Triple> + Clone + use<'_> {
        self.starts.windows(2).enumerate().flat_map(|(at, run)| {
            let s = self.keys.get(at).copied().unwrap_or(self.first + at as u32);
            self.pairs[run[0] as usize..run[1] as usize].iter().map(move |&(p, o)| Triple::new(Id(s), p, o))
        })
    }

    #[inline]
    fn get(&self, key: Id) -> &[Pair] {
        let at = match &self.keys[..] {
            [] => key.0.wrapping_sub(self.first) as usize,
            keys => keys.binary_search(&key.0).unwrap_or(keys.len()),
        };
        match self.starts.get(at..at + 2) {
            Some(&[start, end]) => &self.pairs[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// A run from its first pair whose predicate is not below `p`.
#[inline]
fn from(run: &[Pair], p: Id) -> &[Pair] {
    &run[run.partition_point(|pair| pair.0 < p)..]
}

#[derive(Default)]
pub struct Index {
    /// Predicates and objects.
    by_subject: Runs,
    /// Predicates and subjects.
    by_object: Runs,
    /// Subjects and objects, by position in `predicates`. Most validations never ask for it.
    by_predicate: OnceLock<Runs>,
    predicates: Vec<Id>,
    /// A bit for each of `predicates`. The data and the background share few, so many lookups end here.
    marks: Vec<u64>,
    ancestors: OnceLock<Map<Id, Box<[Id]>>>,
}

impl Index {
    /// `triples` are sorted, with no repeats.
    pub fn new(triples: impl Iterator<Item = Triple>) -> Self {
        let by_subject = Runs::new(triples.map(|Triple { s, p, o }| (s.0, (p, o))));
        let (mut predicates, mut marks) = (Vec::new(), Vec::<u64>::new());
        for &(p, _) in &by_subject.pairs {
            if !is_marked(&marks, p) {
                marks.resize(marks.len().max(p.index() / 64 + 1), 0);
                marks[p.index() / 64] |= 1 << (p.0 % 64);
                predicates.push(p);
            }
        }
        predicates.sort_unstable();
        let mut by_object = by_subject.regrouped(|(_, o)| o.0, |triple| (triple.p, triple.s));
        for run in by_object.starts.windows(2).filter(|run| run[1] - run[0] > 1) {
            by_object.pairs[run[0] as usize..run[1] as usize].sort_unstable_by_key(|&pair| packed(pair));
        }
        Self { by_subject, by_object, predicates, marks, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.by_subject.pairs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn predicates(&self) -> &[Id] {
        &self.predicates
    }

    #[inline]
    pub fn has_predicate(&self, p: Id) -> bool {
        is_marked(&self.marks, p)
    }

    /// The subjects and objects of a predicate.
    pub fn pairs(&self, p: Id) -> &[Pair] {
        let Ok(position) = self.predicates.binary_search(&p) else { return &[] };
        let regroup = || {
            let positions: Map<Id, u32> = self.predicates.iter().copied().zip(0..).collect();
            self.by_subject.regrouped(|(p, _)| positions[&p], |triple| (triple.s, triple.o))
        };
        self.by_predicate.get_or_init(regroup).get(Id(position as u32))
    }

    /// The predicates and objects of a subject.
    #[inline]
    pub fn properties(&self, s: Id) -> &[Pair] {
        self.by_subject.get(s)
    }

    /// The predicates and subjects of an object.
    #[inline]
    pub fn referrers(&self, o: Id) -> &[Pair] {
        self.by_object.get(o)
    }

    /// Whether a term is a subject or an object.
    pub fn has_node(&self, term: Id) -> bool {
        !self.properties(term).is_empty() || !self.referrers(term).is_empty()
    }

    /// In how many triples the term is a subject or an object.
    pub fn degree(&self, term: Id) -> usize {
        self.properties(term).len() + self.referrers(term).len()
    }

    #[inline]
    pub fn objects(&self, s: Id, p: Id) -> impl Iterator<Item = Id> + Clone + use<'_> {
        from(self.properties(s), p).iter().take_while(move |pair| pair.0 == p).map(|pair| pair.1)
    }

    #[inline]
    pub fn subjects(&self, p: Id, o: Id) -> impl Iterator<Item = Id> + Clone + use<'_> {
        from(self.referrers(o), p).iter().take_while(move |pair| pair.0 == p).map(|pair| pair.1)
    }

    /// The same as [`Index::subjects`], with the predicate beside each, for picking from by position.
    pub fn subject_pairs(&self, p: Id, o: Id) -> &[Pair] {
        let run = from(self.referrers(o), p);
        &run[..run.partition_point(|pair| pair.0 == p)]
    }

    /// A class that has a superclass, and then all its superclasses, nearest first. `None` if they are many.
    pub(in crate::rdf) fn ancestors(&self, vocab: &Vocab, class: Id) -> Option<&[Id]> {
        let line = |class: Id| {
            let (mut line, mut next) = (vec![class], 0);
            while let Some(&below) = line.get(next) {
                for above in self.objects(below, vocab.sub_class_of) {
                    if !line.contains(&above) {
                        line.push(above);
                    }
                    if line.len() > ANCESTORS {
                        return None;
                    }
                }
                next += 1;
            }
            Some((class, line.into()))
        };
        let all =
            || self.pairs(vocab.sub_class_of).chunk_by(|a, b| a.0 == b.0).filter_map(|run| line(run[0].0)).collect();
        self.ancestors.get_or_init(all).get(&class).map(|line| &**line)
    }

    #[inline(always)]
    pub fn contains(&self, Triple { s, p, o }: Triple) -> bool {
        self.has_predicate(p) && self.properties(s).binary_search_by_key(&packed((p, o)), |&pair| packed(pair)).is_ok()
    }

    /// Every triple, sorted.
    pub fn triples(&self) -> impl Iterator<Item = Triple> + Clone + use<'_> {
        self.by_subject.triples()
    }

    #[inline(always)]
    pub fn scan(&self, pattern: Pattern, visit: &mut impl FnMut(Triple) -> Flow) -> Flow {
        let mut visit = |s, p, o| visit(Triple { s, p, o });
        match (pattern.s, pattern.p, pattern.o) {
            (_, Some(p), _) if !self.has_predicate(p) => GO,
            (Some(s), Some(p), Some(o)) if self.contains(Triple { s, p, o }) => visit(s, p, o),
            (Some(_), Some(_), Some(_)) => GO,
            (Some(s), Some(p), None) => self.objects(s, p).try_for_each(|o| visit(s, p, o)),
            (None, Some(p), Some(o)) => self.subjects(p, o).try_for_each(|s| visit(s, p, o)),
            (Some(s), None, None) => self.properties(s).iter().try_for_each(|&(p, o)| visit(s, p, o)),
            (None, None, Some(o)) => self.referrers(o).iter().try_for_each(|&(p, s)| visit(s, p, o)),
            (Some(s), None, Some(o)) => {
                let (out, into) = (self.properties(s), self.referrers(o));
                let (run, other) = if out.len() <= into.len() { (out, o) } else { (into, s) };
                run.iter().filter(|pair| pair.1 == other).try_for_each(|&(p, _)| visit(s, p, o))
            }
            (None, Some(p), None) => self.pairs(p).iter().try_for_each(|&(s, o)| visit(s, p, o)),
            (None, None, None) => self.triples().try_for_each(|t| visit(t.s, t.p, t.o)),
        }
    }
}

/// A pair as one number, which compares with no branch.
fn packed((a, b): Pair) -> u64 {
    u64::from(a.0) << 32 | u64::from(b.0)
}

#[inline]
fn is_marked(marks: &[u64], id: Id) -> bool {
    marks.get(id.index() / 64).is_some_and(|word| word >> (id.0 % 64) & 1 == 1)
}
