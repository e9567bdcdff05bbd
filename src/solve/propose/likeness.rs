//! How much a term looks like the real values of a predicate, by its form, its length and its letter sequences.

use crate::support::Set;

/// What it costs a term that one before it is the same kind of error.
pub const REPEAT: u32 = 6;

/// Trigrams share this many counts. A collision only blurs a ranking.
const BUCKETS: usize = 1 << 13;

#[derive(Default)]
pub struct Likeness {
    forms: Set<Box<str>>,
    /// By bucket, in sixteenths of a bit.
    surprises: Vec<u8>,
    /// Of the real values, sorted.
    rarities: Vec<u32>,
    lengths: Vec<u32>,
}

/// A term's text, and what tells its kind and datatype.
fn parts(term: &str) -> (&[u8], &str) {
    let end = memchr::memrchr(if term.starts_with('"') { b'"' } else { b'>' }, term.as_bytes()).unwrap_or(term.len());
    let form = if term[end..].starts_with("\"@") { "@" } else { &term[end..] };
    (term.as_bytes().get(1..end).unwrap_or_default(), form)
}

fn buckets(text: &[u8]) -> impl Iterator<Item = usize> {
    // The start of a long text is enough to know it by.
    let trigrams = text.windows(3).take(256).map(|three| u32::from_le_bytes([three[0], three[1], three[2], 0]));
    trigrams.map(|trigram| (trigram.wrapping_mul(0x9e37_79b1) >> 16) as usize % BUCKETS)
}

/// How far above the middle of `sorted` a value lies, from 0 to 50, and then how far past its end.
fn excess(sorted: &[u32], value: u32) -> (u32, u32) {
    let rank = sorted.partition_point(|&real| real < value) + sorted.partition_point(|&real| real <= value);
    ((50 * rank / sorted.len()).saturating_sub(50) as u32, value.saturating_sub(sorted[sorted.len() - 1]))
}

impl Likeness {
    pub fn new(values: &[&str]) -> Self {
        let (texts, forms): (Vec<&[u8]>, Set<&str>) = values.iter().map(|value| parts(value)).unzip();
        let mut counts = vec![0; BUCKETS];
        texts.iter().flat_map(|text| buckets(text)).for_each(|bucket| counts[bucket] += 1);
        let surprise = |count: usize| (16.0 * libm::log2((texts.len() + 1) as f64 / (count + 1) as f64)) as u8;
        let unseen = surprise(0);
        let mut likeness = Self {
            forms: forms.into_iter().map(Box::from).collect(),
            surprises: counts.into_iter().map(|count| if count == 0 { unseen } else { surprise(count) }).collect(),
            rarities: Vec::new(),
            lengths: texts.iter().map(|text| text.len() as u32).collect(),
        };
        likeness.rarities = texts.iter().map(|text| likeness.rarity(text)).collect();
        likeness.rarities.sort_unstable();
        likeness.lengths.sort_unstable();
        likeness
    }

    /// The mean surprise of a text's trigrams.
    fn rarity(&self, text: &[u8]) -> u32 {
        let (count, sum) =
            buckets(text).fold((0, 0), |(count, sum), at| (count + 1, sum + u32::from(self.surprises[at])));
        16 * sum / count.max(1)
    }

    /// From 0, for a term that is as ordinary as most real values, to about 250.
    pub fn oddness(&self, term: &str) -> u32 {
        let ((text, form), Some(&shortest)) = (parts(term), self.lengths.first()) else { return 0 };
        let (rare, rarer_than_all) = excess(&self.rarities, self.rarity(text));
        let outside = excess(&self.lengths, text.len() as u32).1 + shortest.saturating_sub(text.len() as u32);
        rare + (rarer_than_all / 16).min(60) + outside.min(20) * 4 + if self.forms.contains(form) { 0 } else { 60 }
    }
}
