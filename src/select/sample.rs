//! Weighted samples of ids, filled in one pass, from any thread and in any order.
//!
//! A record scores `-ln(h)/weight`, and an id scores as its best record does. A sample holds the records that
//! score below the first id that does not fit. That bound only falls, so what is held in the end is the same
//! whatever came first.

use crate::{
    record::Key,
    support::{Map, Set, error::Result, hash},
};
use std::{
    cmp::Ordering,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

#[derive(Clone, Copy)]
struct Rank {
    score: f64,
    id: Key,
}

impl Rank {
    fn order(self, other: Self) -> Ordering {
        self.score.total_cmp(&other.score).then(self.id.cmp(&other.id))
    }
}

/// A record on its way past the samples. It is built when the first one wants it, and shared by the rest.
pub struct Offer<T, F> {
    id: Key,
    /// What its luck is drawn from. The records of an id share it, and so count once, unless they are set apart.
    lot: u64,
    weight: f64,
    build: F,
    built: Option<Arc<T>>,
}

impl<T, F: FnMut() -> Result<T>> Offer<T, F> {
    pub fn new(id: Key, weight: f64, build: F) -> Self {
        Self { id, lot: id.0, weight, build, built: None }
    }

    /// Gives it odds of its own, beside those of the other records of its id.
    pub fn apart(self, target: u64) -> Self {
        Self { lot: hash::pair(self.id.0, target), ..self }
    }

    fn record(&mut self) -> Result<Arc<T>> {
        Ok(match &self.built {
            Some(record) => record.clone(),
            None => self.built.insert(Arc::new((self.build)()?)).clone(),
        })
    }
}

pub struct Sample<T> {
    seed: u64,
    pairing: hash::Pairing,
    /// The bits of the bound's score, for turning records away without a lock.
    ceiling: AtomicU64,
    held: Mutex<Held<T>>,
}

struct Held<T> {
    size: usize,
    records: Vec<(Rank, Arc<T>)>,
    /// The first id that did not fit.
    bound: Option<Rank>,
    /// The length at which to trim again. Trimming in bulk keeps the cost of a record constant.
    room: usize,
}

/// What a sample came to hold.
pub struct Sampled<T> {
    pub seed: u64,
    /// The records of each id, lowest score first. Those with equal scores are in no order.
    pub ids: Vec<Vec<Arc<T>>>,
    /// Whether the universe had more ids.
    pub is_cut: bool,
}

impl<T> Sampled<T> {
    /// A sample of `size` of its ids, chosen evenly by `seed`.
    pub fn thinned(&self, seed: u64, size: usize) -> Self {
        let mut positions: Vec<usize> = (0..self.ids.len()).collect();
        positions.sort_by_cached_key(|&position| hash::pair(seed, position as u64));
        let ids = positions.into_iter().take(size).map(|position| self.ids[position].clone()).collect();
        Self { seed, ids, is_cut: self.is_cut || self.ids.len() > size }
    }
}

impl<T> Sample<T> {
    pub fn new(seed: u64, size: usize) -> Self {
        let held = Held { size, records: Vec::new(), bound: None, room: size + size / 4 + 1 };
        Self {
            seed,
            pairing: hash::Pairing::of(seed),
            ceiling: AtomicU64::new(f64::INFINITY.to_bits()),
            held: Mutex::new(held),
        }
    }

    #[inline]
    pub fn offer(&self, offer: &mut Offer<T, impl FnMut() -> Result<T>>) -> Result<()> {
        let h = ((self.pairing.with(offer.lot) >> 11) + 1) as f64 / (1u64 << 53) as f64;
        let ceiling = f64::from_bits(self.ceiling.load(Relaxed));
        // -ln(h) is at least 1 - h, which turns nearly all away with no logarithm. The factor allows for rounding.
        if (1.0 - h) * 0.999_999 / offer.weight > ceiling {
            return Ok(());
        }
        let score = libm::log(h).abs() / offer.weight;
        if score <= ceiling {
            self.hold(Rank { score, id: offer.id }, offer.record()?);
        }
        Ok(())
    }

    fn hold(&self, rank: Rank, record: Arc<T>) {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if held.bound.is_some_and(|bound| rank.order(bound).is_ge()) {
            return;
        }
        held.records.push((rank, record));
        if held.records.len() >= held.room {
            held.trim();
            if let Some(bound) = held.bound {
                self.ceiling.store(bound.score.to_bits(), Relaxed);
            }
        }
    }

    pub fn finish(self) -> Sampled<T> {
        let mut held = self.held.into_inner().unwrap_or_else(PoisonError::into_inner);
        held.trim();
        let (mut ids, mut positions) = (Vec::new(), Map::new());
        for (rank, record) in held.records {
            let position = *positions.entry(rank.id).or_insert_with(|| {
                ids.push(Vec::new());
                ids.len() - 1
            });
            ids[position].push(record);
        }
        Sampled { seed: self.seed, ids, is_cut: held.bound.is_some() }
    }
}

impl<T> Held<T> {
    fn trim(&mut self) {
        // The stable sort finds the run that the last trim left.
        self.records.sort_by(|a, b| a.0.order(b.0));
        let mut ids = Set::with_capacity(self.records.len());
        let excess = self.records.iter().position(|(rank, _)| ids.insert(rank.id) && ids.len() > self.size);
        if let Some(excess) = excess {
            self.bound = Some(self.records[excess].0);
            self.records.truncate(excess);
        }
        self.room = self.room.max(self.records.len() + self.records.len() / 4 + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::for_telling_seeds;

    type Record = (u64, f64);

    fn sampled(seed: u64, size: usize, records: &[Record]) -> (Vec<Vec<Record>>, bool) {
        let sample = Sample::new(seed, size);
        for &record in records {
            sample.offer(&mut Offer::new(Key(record.0), record.1, || Ok(record))).unwrap();
        }
        let sampled = sample.finish();
        (sampled.ids.iter().map(|id| id.iter().map(|record| **record).collect()).collect(), sampled.is_cut)
    }

    #[test]
    fn holds_the_lowest_ids_in_any_order() {
        for_telling_seeds(250, 2, |dice| {
            let (seed, size) = (dice.below(usize::MAX) as u64, 1 + dice.below(11));
            let record = |_| (dice.below(40) as u64, dice.pick(&[1e-3, 0.5, 1.0, 7.0]));
            let records: Vec<Record> = (0..dice.below(120)).map(record).collect();
            let score =
                |(id, weight): Record| -(((hash::pair(seed, id) >> 11) + 1) as f64 / 2f64.powi(53)).ln() / weight;
            let mut by_score = records.clone();
            by_score.sort_by(|&a, &b| score(a).total_cmp(&score(b)));
            let mut seen = Set::new();
            let ids: Vec<u64> = by_score.iter().map(|record| record.0).filter(|&id| seen.insert(id)).collect();

            let (held, is_cut) = sampled(seed, size, &records);
            assert_eq!(held.iter().map(|id| id[0].0).collect::<Vec<_>>(), &ids[..size.min(ids.len())]);
            assert_eq!(is_cut, ids.len() > size);
            assert_eq!(&held, &sampled(seed, size, &by_score).0);
            by_score.reverse();
            assert_eq!(&held, &sampled(seed, size, &by_score).0);
            is_cut
        });
    }

    #[test]
    fn builds_few_of_the_records() {
        let (sample, mut built) = (Sample::new(1, 64), 0);
        for id in 0..100_000 {
            let build = || {
                built += 1;
                Ok(())
            };
            sample.offer(&mut Offer::new(Key(id), 1.0, build)).unwrap();
        }
        // A reservoir of 64 takes about 64 (1 + ln(100000/64)) = 535.
        assert!(built < 800, "{built}");
    }
}
