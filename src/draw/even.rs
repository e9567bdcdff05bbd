//! Even shares of the families, counted after what a case may be turned down for.

use super::{
    combine::{Screen, combine},
    queue::Order,
    trial::Candidate,
};
use crate::{
    record::{Counts, Family, add_counts},
    select::sample::Sampled,
    support::{
        error::Result,
        run::Run,
        text::{self, counted},
    },
    world::World,
};
use std::sync::Arc;

/// A family is given up once so many of its candidates have been tried for each that has passed, and for one more.
/// It is taken up again only if the others run out too.
const PATIENCE: usize = 24;

/// The records of one id.
type Records<T> = Vec<Arc<T>>;

/// One family's sample, as far as it has been tried.
struct Supply<T> {
    family: Family,
    untried: std::vec::IntoIter<Records<T>>,
    is_cut: bool,
    tried: usize,
    passed: Vec<Records<T>>,
}

impl<T> Supply<T> {
    fn is_spent(&self) -> bool {
        self.untried.len() == 0 || self.tried >= PATIENCE * (1 + self.passed.len())
    }
}

/// Injections that each make a case alone, of each family in turn.
pub struct Even<T> {
    pub sampled: Sampled<T>,
    /// Of those turned down, by cause.
    pub refused: Counts,
}

impl<T: Candidate> Even<T> {
    /// Tries the samples until `wanted` have passed. The families that have more make up for those that run out.
    pub fn new(
        world: &World,
        order: &Order,
        mut sample_of: impl FnMut(Family) -> Option<Sampled<T>>,
        wanted: usize,
        screen: Option<Screen>,
        run: Run,
    ) -> Result<Self> {
        let supply = |family| {
            let (ids, is_cut) = sample_of(family).map_or((Vec::new(), false), |sampled| (sampled.ids, sampled.is_cut));
            Supply { family, untried: ids.into_iter(), is_cut, tried: 0, passed: Vec::new() }
        };
        let (mut supplies, mut refused) = (Family::ALL.map(supply), Counts::new());
        loop {
            let batch = next_batch(&mut supplies, wanted);
            if batch.is_empty() {
                break;
            }
            let work = |(position, records): (usize, Records<T>)| {
                let alone = Sampled { seed: order.seed, ids: vec![records.clone()], is_cut: false };
                Ok((position, records, combine(world, Order { k: 1, ..order.clone() }, alone, screen)?))
            };
            run.ordered(batch.into_iter().map(Ok), work, |(position, records, (case, counts))| {
                add_counts(&mut refused, counts);
                if case.shortfall.is_none() {
                    supplies[position].passed.push(records);
                }
                let passed: usize = supplies.iter().map(|supply| supply.passed.len()).sum();
                run.observer.progress(passed as u64, Some(wanted as u64), "injections that pass");
                Ok(())
            })?;
        }
        say_what_is_short(&supplies, wanted, run);
        let turns = 0..supplies.iter().map(|supply| supply.passed.len()).max().unwrap_or(0);
        let ids = turns.flat_map(|turn| supplies.iter().filter_map(move |supply| supply.passed.get(turn))).cloned();
        let is_cut = supplies.iter().any(|supply| supply.is_cut);
        Ok(Self { sampled: Sampled { seed: order.seed, ids: ids.collect(), is_cut }, refused })
    }

    /// The candidates of a case: all of them, from where the earlier cases of its k left off.
    pub fn of_case(&self, k: u32, position: u32) -> Sampled<T> {
        let Sampled { seed, ids, is_cut } = &self.sampled;
        let mut ids = ids.clone();
        let start = k as usize * position as usize % ids.len().max(1);
        ids.rotate_left(start);
        Sampled { seed: *seed, ids, is_cut: *is_cut }
    }
}

/// As many candidates as are still wanted, each from the family that would have the fewest if all passed.
fn next_batch<T>(supplies: &mut [Supply<T>], wanted: usize) -> Vec<(usize, Records<T>)> {
    let (mut counts, mut batch) = (Vec::from_iter(supplies.iter().map(|supply| supply.passed.len())), Vec::new());
    while counts.iter().sum::<usize>() < wanted {
        let open = (0..supplies.len()).filter(|&position| supplies[position].untried.len() > 0);
        let rank = |&position: &usize| (supplies[position].is_spent(), counts[position]);
        let Some(position) = open.min_by_key(rank) else { break };
        counts[position] += 1;
        supplies[position].tried += 1;
        batch.extend(supplies[position].untried.next().map(|records| (position, records)));
    }
    batch
}

fn say_what_is_short<T>(supplies: &[Supply<T>], wanted: usize, run: Run) {
    let share = (wanted / supplies.len()).max(1);
    let short: Vec<_> = supplies.iter().filter(|it| it.passed.len() < share && it.is_spent()).collect();
    let words = |supply: &&Supply<T>| match supply.passed.len() {
        0 => format!("no {} injection", text::name(&supply.family)),
        count => format!("only {}", counted(count, &format!("{} injection", text::name(&supply.family)))),
    };
    if !short.is_empty() {
        let lacks = short.iter().map(words).collect::<Vec<_>>().join(" and ");
        let has_more = short.iter().any(|supply| supply.is_cut || supply.untried.len() > 0);
        let hint = if has_more { "; not all were tried, so another --seed may find more" } else { "" };
        run.warn(format!("this graph and filter supply {lacks}, where an even share is {share}{hint}"));
    }
}
