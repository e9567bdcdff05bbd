//! How much a term looks like the real values of a predicate, by its length and its letter sequences.

use crate::support::Set;

/// What it costs a term that one before it is the same kind of error.
pub const REPEAT: u32 = 4;

#[derive(Default)]
pub struct Likeness {
    trigrams: Set<[u8; 3]>,
    /// Sorted.
    lengths: Vec<usize>,
}

/// Without the marks of its kind and its datatype: those are what a shape is needed to judge.
fn body(term: &str) -> &[u8] {
    let end = if term.starts_with('"') { term.rfind('"') } else { term.rfind('>') };
    term.get(1..end.unwrap_or(term.len())).unwrap_or_default().as_bytes()
}

fn trigrams(body: &[u8]) -> impl Iterator<Item = [u8; 3]> {
    // The start of a long text is enough to know it by.
    body.windows(3).take(256).map(|three| [three[0], three[1], three[2]])
}

impl Likeness {
    pub fn new<'t>(values: impl Iterator<Item = &'t str>) -> Self {
        let mut likeness = Self::default();
        for body in values.map(body) {
            likeness.trigrams.extend(trigrams(body));
            likeness.lengths.push(body.len());
        }
        likeness.lengths.sort_unstable();
        likeness
    }

    /// From 0, for a term that could be a real value, to about 200.
    pub fn oddness(&self, term: &str) -> u32 {
        let (body, Some(&least), Some(&most)) = (body(term), self.lengths.first(), self.lengths.last()) else {
            return 0;
        };
        let (all, unseen) = trigrams(body)
            .fold((1, 0), |(all, unseen), three| (all + 1, unseen + u32::from(!self.trigrams.contains(&three))));
        let outside = least.saturating_sub(body.len()).max(body.len().saturating_sub(most));
        100 * unseen / all + if unseen > 0 { 10 } else { 0 } + (4 * outside).min(80) as u32
    }
}
