//! Changing the odds of injections.

use super::{
    Balance, Resolve,
    like::Like,
    mix::Mix,
    typed::{self, Listed},
};
use crate::{
    record::{Facts, Kind, Stage},
    support::{
        error::{At, Error, Result},
        input::Source,
        run::Run,
    },
};
use serde::Serialize;
use smallvec::SmallVec;
use std::{collections::BTreeMap, path::PathBuf};

/// How to weigh injections. Each list holds `NAME=WEIGHT` items, as on the command line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Weights {
    /// Weigh by the predicates edited
    pub predicate: Vec<String>,
    /// Weigh by the kinds of operation: remove, substitute, add_value, add_forbidden
    pub kind: Vec<String>,
    /// Weigh by the components of the target and the cause
    pub component: Vec<String>,
    /// Weigh by the targeted shape
    pub shape: Vec<String>,
    /// Weights from files, and balancing.
    pub tables: WeightTables,
}

/// Weights from files, and the shares that groups of injections should get.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WeightTables {
    /// Weigh by a JSON map from predicates to weights
    pub weights: Option<PathBuf>,
    /// Weigh by a JSON map from kinds to weights
    pub kind_weights: Option<PathBuf>,
    /// Then give each group the same total weight
    pub balance: Option<Balance>,
    /// Then follow the counts by component and path in this SHACL report, and leave 5% for all the rest
    pub like: Option<PathBuf>,
    /// Then set the shares of errors that only remove, replace and only add; fair is missing=0.35,wrong=0.45,extra=0.2
    pub mix: Option<String>,
}

impl From<WeightTables> for Weights {
    fn from(tables: WeightTables) -> Self {
        Self { tables, ..Self::default() }
    }
}

/// [`Weights`] with their files read and their names resolved. Threads can share it.
#[derive(Serialize)]
pub struct Weigher {
    predicate: Listed<String, f64>,
    kind: Listed<Kind, f64>,
    component: Listed<String, f64>,
    shape: Listed<String, f64>,
    weights: Listed<String, f64>,
    kind_weights: Listed<Kind, f64>,
    pub(super) balance: Option<Balance>,
    pub(super) like: Option<Like>,
    pub mix: Option<Mix>,
}

impl Weigher {
    pub fn new(weights: &Weights, resolve: Resolve) -> Result<Self> {
        Ok(Self {
            predicate: from_flag("--predicate", &weights.predicate, &mut *resolve)?,
            kind: from_flag("--kind", &weights.kind, typed::kind)?,
            component: from_flag("--component", &weights.component, |name| typed::shacl_name(name, resolve))?,
            shape: from_flag("--shape", &weights.shape, &mut *resolve)?,
            weights: from_file("--weights", weights.tables.weights.as_ref(), &mut *resolve)?,
            kind_weights: from_file("--kind-weights", weights.tables.kind_weights.as_ref(), typed::kind)?,
            balance: weights.tables.balance,
            like: weights.tables.like.as_deref().map(Like::read).transpose()?,
            mix: weights.tables.mix.as_deref().map(Mix::parse).transpose().at("--mix")?,
        })
    }

    /// Whether the caller must finish the weights with [`Totals`](super::Totals).
    pub fn needs_totals(&self) -> bool {
        self.balance.is_some() || self.like.is_some() || self.mix.is_some()
    }

    /// Its entry in the recipe. With no settings it has none.
    pub fn step(&self) -> Result<Option<serde_json::Value>> {
        typed::step(Stage::Weight, self)
    }

    /// The new weight of an injection that had `weight`, before any balancing.
    pub fn weigh(&self, injection: &Facts, weight: f64) -> Result<f64> {
        let by_predicate = |table: &Listed<String, f64>| mean(injection.predicates().map(|name| table.get(name)));
        let by_kind = |table: &Listed<Kind, f64>| mean(injection.kinds.iter().map(|kind| table.get(kind)));
        in_range(
            checked(weight)?
                * by_predicate(&self.predicate)
                * by_kind(&self.kind)
                * mean(injection.components().map(|name| self.component.get(name)))
                * self.shape.get(&*injection.shape).unwrap_or(1.0)
                * by_predicate(&self.weights)
                * by_kind(&self.kind_weights),
        )
    }

    /// Call it after the last record.
    pub fn warn_unmatched(&self, run: Run) {
        [&self.predicate, &self.component, &self.shape, &self.weights].iter().for_each(|by| by.warn_unmatched(run));
        [&self.kind, &self.kind_weights].iter().for_each(|by| by.warn_unmatched(run));
    }
}

/// The geometric mean, with 1 for a missing weight.
fn mean(weights: impl Iterator<Item = Option<f64>>) -> f64 {
    let weights: SmallVec<[f64; 4]> = weights.map(|weight| weight.unwrap_or(1.0)).collect();
    if weights.windows(2).all(|pair| pair[0] == pair[1]) {
        return weights.first().copied().unwrap_or(1.0);
    }
    let root = |weight| libm::pow(weight, 1.0 / weights.len() as f64);
    let product: f64 = weights.iter().product();
    if product.is_normal() { root(product) } else { weights.iter().copied().map(root).product() }
}

fn checked(weight: f64) -> Result<f64> {
    if weight.is_finite() && weight > 0.0 {
        return Ok(weight);
    }
    Err(Error::input(format!("a weight must be finite and above 0, not {weight}")).hint("to exclude, use a filter"))
}

pub(super) fn in_range(weight: f64) -> Result<f64> {
    checked(weight).map_err(|_| Error::input("these weights multiply to more, or less, than a number can hold"))
}

fn from_flag<K: Ord + Serialize>(
    flag: &'static str,
    values: &[String],
    key: impl FnMut(&str) -> Result<K>,
) -> Result<Listed<K, f64>> {
    let entries = typed::items(values).map(|item| {
        let entry = item.rsplit_once('=').and_then(|(name, weight)| Some((name.trim(), weight.trim().parse().ok()?)));
        entry.ok_or_else(|| Error::input(format!("expected NAME=WEIGHT, such as …=0.5, but found {item:?}")))
    });
    table(flag, entries.collect::<Result<Vec<_>>>().at(flag)?, key).at(flag)
}

fn from_file<K: Ord + Serialize>(
    flag: &'static str,
    path: Option<&PathBuf>,
    key: impl FnMut(&str) -> Result<K>,
) -> Result<Listed<K, f64>> {
    let Some(path) = path else { return Ok(Listed::new(flag, [])) };
    let entries: BTreeMap<String, f64> = serde_json::from_slice(&Source::File(path.clone()).bytes()?)
        .map_err(|error| Error::input(format!("{flag} reads a JSON map from names to numbers: {error}")))
        .at(path.display())?;
    table(flag, entries.iter().map(|(name, weight)| (name.trim(), *weight)), key).at(path.display())
}

fn table<'n, K: Ord + Serialize>(
    flag: &'static str,
    entries: impl IntoIterator<Item = (&'n str, f64)>,
    mut key: impl FnMut(&str) -> Result<K>,
) -> Result<Listed<K, f64>> {
    let mut table = BTreeMap::new();
    for (name, weight) in entries {
        checked(weight).at(name)?;
        if let Some(other) = table.insert(key(name)?, weight).filter(|&other| other != weight) {
            return Err(Error::input(format!("{name} has two weights, {other} and {weight}")));
        }
    }
    Ok(Listed::new(flag, table))
}
