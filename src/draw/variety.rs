//! Turning down a case for what the earlier ones are, and finding another in its place.

use super::DrawOptions;
use crate::{
    record::{Case, Clue, Counts},
    select::sample::Sampled,
    support::{
        Set,
        error::{Error, Result},
        hash,
        text::counted,
    },
};
use std::collections::BTreeMap;

/// Combinations in a row that may be turned down before the search for one case ends.
const TRIES: usize = 2_000;

/// A line is deleted or added according to whether the reference has it, so the lines alone tell a delta.
pub fn fingerprint(case: &Case) -> u64 {
    hash::unordered(case.delta.iter().map(|line| hash::text(line)))
}

/// Sees the cases of a draw in order.
pub struct Variety<'o, T> {
    options: &'o DrawOptions,
    /// One weighted sample, for all the cases that have to be made anew.
    reserve: Sampled<T>,
    seen: Set<u64>,
    by_k: BTreeMap<u32, Progress>,
}

#[derive(Default)]
struct Progress {
    cases: u32,
    easy: u32,
    /// How far along the reserve it is.
    turn: usize,
}

impl<'o, T> Variety<'o, T> {
    pub fn new(options: &'o DrawOptions, reserve: Sampled<T>) -> Self {
        Self { options, reserve, seen: Set::default(), by_k: BTreeMap::new() }
    }

    /// The case itself, or else the first acceptable one that `make` makes from the reserve.
    pub fn settle(
        &mut self,
        mut made: (Case, Counts),
        make: impl Fn(Sampled<T>) -> Result<(Case, Counts)>,
    ) -> Result<(Case, Counts)> {
        let Self { options, reserve, seen, by_k } = self;
        let (k, held) = (made.0.k, made.0.injections.len());
        let progress = by_k.entry(k).or_default();
        let most_easy = options.max_easy.map_or(u32::MAX, |share| (share * f64::from(options.count()) + 1e-9) as u32);
        let is_easy = |case: &Case| case.clue == Some(Clue::Report);
        let mut was_easy = false;
        for tries in 0.. {
            let case = &made.0;
            let is_new = case.injections.len() >= held && !(options.distinct && seen.contains(&fingerprint(case)));
            if held == 0 || is_new && !(is_easy(case) && progress.easy >= most_easy) {
                break;
            }
            was_easy |= is_new;
            let seed = hash::words(&[reserve.seed, k.into(), progress.turn as u64]);
            let next = match reserve.ids.get(progress.turn % reserve.ids.len().max(1)) {
                // One that was turned down would be again, so each is tried once.
                Some(id)
                    if k == 1
                        && !options.alike
                        && (progress.turn < reserve.ids.len() || !options.distinct && tries < reserve.ids.len()) =>
                {
                    Sampled { seed, ids: vec![id.clone()], is_cut: true }
                }
                Some(_) if (k > 1 || options.alike) && tries < TRIES => reserve.thinned(seed, options.sample_size(k)),
                _ => return Err(ran_out(options, k, progress.cases, was_easy, reserve.is_cut)),
            };
            progress.turn += 1;
            made = make(next)?;
        }
        seen.insert(fingerprint(&made.0));
        progress.cases += 1;
        progress.easy += u32::from(is_easy(&made.0));
        Ok(made)
    }
}

fn ran_out(options: &DrawOptions, k: u32, found: u32, was_easy: bool, is_cut: bool) -> Error {
    let (wanted, found) = (options.count(), counted(found, if options.distinct { "distinct case" } else { "case" }));
    let bound = if was_easy { " within --max-easy, the share that the report alone may solve" } else { "" };
    let error = Error::input(format!("-n asks for {wanted} with k = {k}, but the injections make only {found}{bound}"));
    error.hint(if is_cut { "lower -n, or raise --sample" } else { "lower -n, or loosen the filter" })
}
