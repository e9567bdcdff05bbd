//! Giving each group of injections the same total weight.

use super::{Facts, weight::in_range};
use crate::support::{
    Map,
    error::{Error, Result},
    hash,
};
use std::collections::BTreeMap;

/// The groups that get the same total weight.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize, clap::ValueEnum)]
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

/// The weight of each group: [`add`](Self::add) every injection, then ask for each one's [`share`](Self::share).
pub struct Totals {
    by: Balance,
    /// The sum of the mantissas for each exponent. That is exact, so the order of the input cannot change it.
    groups: Map<u64, BTreeMap<i32, u128>>,
}

const MANTISSA_BITS: i32 = f64::MANTISSA_DIGITS as i32;

impl Totals {
    pub fn new(by: Balance) -> Self {
        Self { by, groups: Map::default() }
    }

    pub fn add(&mut self, injection: &Facts, weight: f64) {
        let (fraction, exponent) = libm::frexp(weight);
        let sum = self.groups.entry(self.by.group(injection)).or_default().entry(exponent).or_default();
        *sum += libm::ldexp(fraction, MANTISSA_BITS) as u128;
    }

    pub fn merge(&mut self, other: Self) {
        for (group, sums) in other.groups {
            let ours = self.groups.entry(group).or_default();
            sums.into_iter().for_each(|(exponent, sum)| *ours.entry(exponent).or_default() += sum);
        }
    }

    /// The weight that makes the total of the injection's group 1.
    pub fn share(&self, injection: &Facts, weight: f64) -> Result<f64> {
        let sums = self.groups.get(&self.by.group(injection));
        let sums = sums.ok_or_else(|| Error::input("the injections changed while they were being balanced"))?;
        // Scaled by the greatest exponent, so that the total cannot overflow.
        let scale = sums.keys().next_back().copied().unwrap_or(0);
        let parts = sums.iter().map(|(exponent, &sum)| libm::ldexp(sum as f64, exponent - scale - MANTISSA_BITS));
        in_range(libm::ldexp(weight, -scale) / parts.sum::<f64>())
    }
}
