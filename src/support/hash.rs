//! Hashes that are the same on every machine. Ids, labels, samples and scores all come from here.

use smallvec::SmallVec;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

pub fn text(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

#[inline]
pub fn pair(seed: u64, word: u64) -> u64 {
    Pairing::of(seed).with(word)
}

/// The first half of [`pair`], for a seed that meets many words.
#[derive(Clone, Copy)]
pub struct Pairing(u64);

impl Pairing {
    #[inline]
    pub fn of(seed: u64) -> Self {
        Self(xxh3_64(&seed.to_le_bytes()))
    }

    #[inline]
    pub fn with(self, word: u64) -> u64 {
        xxh3_64_with_seed(&word.to_le_bytes(), self.0)
    }
}

#[inline]
pub fn words(words: &[u64]) -> u64 {
    let mut few = [[0; 8]; 8];
    match few.get_mut(..words.len()) {
        Some(bytes) => {
            bytes.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
            xxh3_64(bytes.as_flattened())
        }
        None => xxh3_64(words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened()),
    }
}

/// The hash of a multiset.
pub fn unordered(items: impl IntoIterator<Item = u64>) -> u64 {
    let mut items: SmallVec<[u64; 8]> = items.into_iter().collect();
    items.sort_unstable();
    words(&items)
}

/// A wide hash of a long sequence.
#[derive(Default)]
pub struct Digest(Xxh3);

impl Digest {
    pub fn word(&mut self, word: u64) {
        self.0.update(&word.to_le_bytes());
    }

    pub fn finish(&self) -> u128 {
        self.0.digest128()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_xxh3() {
        // The empty-input vector of the xxHash specification.
        assert_eq!(text(""), 0x2d06_8005_38d3_94c2);
    }

    #[test]
    fn unordered_ignores_order_but_not_repeats() {
        assert_eq!(unordered([1, 2, 3]), unordered([3, 1, 2]));
        assert_ne!(unordered([1, 2]), unordered([1, 2, 2]));
    }
}
