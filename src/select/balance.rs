//! The weights that depend on all the injections: equal groups, the likeness to a report, and the mix.

use super::{
    Weigher,
    like::REST,
    mix::{Effect, in_words},
    weight::in_range,
};
use crate::{
    rdf::Prefixes,
    record::Facts,
    support::{
        Map,
        error::{Error, Result},
        hash,
        run::Run,
        text::{counted, name},
    },
};
use std::collections::BTreeMap;

/// Groups of a report that a warning names.
const NAMED: usize = 20;

/// The groups that get the same total weight.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Balance {
    /// Each set of kinds of operation
    Kind,
    /// Each component of a target
    Component,
    /// Each target constraint
    Constraint,
    /// Each targeted shape
    Shape,
}

impl Balance {
    fn group(self, injection: &Facts) -> u64 {
        match self {
            Self::Kind => injection.kinds.iter().fold(0, |set, &kind| set | 1 << kind as u8),
            Self::Component => hash::text(&injection.component),
            Self::Constraint => injection.constraint.0,
            Self::Shape => hash::text(&injection.shape),
        }
    }
}

const MANTISSA_BITS: i32 = f64::MANTISSA_DIGITS as i32;

/// The sum of the mantissas for each exponent. That is exact, so the order of the input cannot change it.
#[derive(Default)]
struct Sum(BTreeMap<i32, u128>);

impl Sum {
    fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&exponent, sum)| *self.0.entry(exponent).or_default() += sum);
    }

    fn scale(&self) -> i32 {
        self.0.keys().next_back().copied().unwrap_or(0)
    }

    /// Divided by 2 to the `scale`, so that it cannot overflow.
    fn scaled(&self, scale: i32) -> f64 {
        self.0.iter().map(|(exponent, &sum)| libm::ldexp(sum as f64, exponent - scale - MANTISSA_BITS)).sum()
    }
}

/// Injections whose weights all change by one factor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cell {
    balanced: u64,
    like: Option<usize>,
    effect: Effect,
}

impl Cell {
    fn of(weigher: &Weigher, injection: &Facts) -> Self {
        Self {
            balanced: weigher.balance.map_or(0, |by| by.group(injection)),
            like: weigher.like.as_ref().and_then(|like| like.group(injection)),
            effect: Effect::of(injection),
        }
    }
}

/// The first of two passes: [`add`](Self::add) every injection, and then take the [`shares`](Self::shares).
#[derive(Default)]
pub struct Totals(Map<Cell, Sum>);

pub struct Shares<'w> {
    weigher: &'w Weigher,
    /// The scale and the scaled total of the cell's balanced group, and the cell's own factor.
    cells: Map<Cell, (i32, f64, f64)>,
}

impl Totals {
    pub fn add(&mut self, weigher: &Weigher, injection: &Facts, weight: f64) {
        let (fraction, exponent) = libm::frexp(weight);
        let sum = self.0.entry(Cell::of(weigher, injection)).or_default().0.entry(exponent).or_default();
        *sum += libm::ldexp(fraction, MANTISSA_BITS) as u128;
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(cell, sum)| self.0.entry(cell).or_default().merge(&sum));
    }

    /// Balances, then follows the report, then sets the mix. It warns of groups that have no injection.
    pub fn shares<'w>(self, weigher: &'w Weigher, prefixes: &Prefixes, run: Run) -> Result<Shares<'w>> {
        let mut sums = BTreeMap::from_iter(self.0);
        sums.retain(|cell, _| weigher.mix.as_ref().is_none_or(|mix| mix.allows(cell.effect)));
        let mut groups = Map::<u64, Sum>::default();
        sums.iter().for_each(|(cell, sum)| groups.entry(cell.balanced).or_default().merge(sum));
        let group = |cell: &Cell| {
            let (sum, scale) = (&groups[&cell.balanced], groups[&cell.balanced].scale());
            (scale, sum.scaled(scale))
        };
        let part = |(cell, sum): (&Cell, &Sum)| Part {
            cell: *cell,
            mass: sum.scaled(group(cell).0) / group(cell).1,
            factor: 1.0,
        };
        let mut parts: Vec<Part> = sums.iter().map(part).collect();
        if let Some(like) = weigher.like.as_ref().filter(|_| !parts.is_empty()) {
            let (met, mut unmet): (Vec<_>, Vec<_>) =
                like.0.iter().enumerate().partition(|group| parts.iter().any(|part| part.cell.like == Some(group.0)));
            unmet.sort_by_key(|group| std::cmp::Reverse(group.1.count));
            let mut names: Vec<String> = unmet.iter().take(NAMED).map(|group| group.1.words(prefixes)).collect();
            if unmet.len() > NAMED {
                names.push(format!("and {} more", unmet.len() - NAMED));
            }
            let lack =
                format!("--like cannot imitate {} of the report: {}", counted(unmet.len(), "group"), names.join(", "));
            match (met.is_empty(), unmet.is_empty()) {
                (true, _) => {
                    return Err(Error::input(lack).hint("that is all of them, so is it a report for these shapes?"));
                }
                (_, false) => run.warn(lack),
                _ => {}
            }
            let whole = met.iter().map(|group| group.1.count).sum::<u64>() as f64;
            rescale(&mut parts, |cell| {
                (cell.like, cell.like.map_or(REST, |at| (1.0 - REST) * like.0[at].count as f64 / whole))
            });
        }
        if let Some(mix) = weigher.mix.as_ref().filter(|_| !parts.is_empty()) {
            rescale(&mut parts, |cell| mix.group(cell.effect));
            let mass =
                |effect| parts.iter().filter(|part| part.cell.effect == effect).fold(0.0, |sum, part| sum + part.mass);
            let absent: Vec<_> = mix
                .shares()
                .filter(|share| share.1 > 0.0 && mass(share.0) == 0.0)
                .map(|share| name(&share.0))
                .collect();
            if !absent.is_empty() {
                let whole: f64 = Effect::ALL.into_iter().map(mass).sum();
                let reached = in_words(Effect::ALL.map(|effect| (effect, mass(effect) / whole)));
                run.warn(format!("no injection is of the group {}, so the odds are {reached}", absent.join(" or ")));
            }
        }
        let cells = parts.iter().map(|Part { cell, factor, .. }| (*cell, (group(cell).0, group(cell).1, *factor)));
        Ok(Shares { weigher, cells: cells.collect() })
    }
}

struct Part {
    cell: Cell,
    mass: f64,
    factor: f64,
}

/// Gives each group its share, and keeps the proportions inside it.
fn rescale<G: Ord>(parts: &mut [Part], group: impl Fn(Cell) -> (G, f64)) {
    let mut masses = BTreeMap::<G, f64>::new();
    parts.iter().for_each(|part| *masses.entry(group(part.cell).0).or_default() += part.mass);
    for part in parts {
        let (own, share) = group(part.cell);
        let factor = share / masses[&own];
        (part.mass, part.factor) = (part.mass * factor, part.factor * factor);
    }
}

impl Shares<'_> {
    /// The final weight of an injection. It has none if the mix gives its group no share.
    pub fn of(&self, injection: &Facts, weight: f64) -> Result<Option<f64>> {
        let cell = Cell::of(self.weigher, injection);
        match self.cells.get(&cell) {
            Some(&(scale, total, factor)) => in_range(libm::ldexp(weight, -scale) / total * factor).map(Some),
            None if self.weigher.mix.as_ref().is_some_and(|mix| !mix.allows(cell.effect)) => Ok(None),
            None => Err(Error::input("the injections changed while they were being balanced")),
        }
    }
}
