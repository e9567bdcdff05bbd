//! The shares of errors that only remove, that replace, and that only add.

use super::typed;
use crate::{
    record::Facts,
    support::{
        error::{Error, Result},
        text::name,
    },
};
use serde::Serialize;
use std::collections::BTreeMap;

/// The name of [`Mix::FAIR`].
pub const FAIR: &str = "fair";

/// What an injection does to the graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Missing,
    Wrong,
    Extra,
}

impl Effect {
    pub const ALL: [Self; 3] = [Self::Missing, Self::Wrong, Self::Extra];

    pub fn of(injection: &Facts) -> Self {
        match injection.sides() {
            (_, 0) => Self::Missing,
            (0, _) => Self::Extra,
            _ => Self::Wrong,
        }
    }
}

/// The groups that are not listed have between them what the others leave of 1.
#[derive(Clone, Serialize)]
pub struct Mix(BTreeMap<Effect, f64>);

impl Mix {
    const FAIR: [(Effect, f64); 3] = [(Effect::Missing, 0.35), (Effect::Wrong, 0.45), (Effect::Extra, 0.2)];

    pub fn parse(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case(FAIR) {
            return Ok(Self(Self::FAIR.into()));
        }
        let mut shares = BTreeMap::new();
        for item in text.split(',').map(str::trim) {
            let expected =
                || Error::input(format!("expected fair, or GROUP=SHARE such as missing=0.35, but found {item:?}"));
            let (group, share) = item.split_once('=').ok_or_else(expected)?;
            let effect = typed::choice(&Effect::ALL, group.trim()).map_err(|error| error.at("unknown group"))?;
            let share: f64 = share.trim().parse().map_err(|_| expected())?;
            if !(share >= 0.0 && share.is_finite()) {
                return Err(Error::input(format!(
                    "a share must be finite and not negative, and that of {group} is {share}"
                )));
            }
            if shares.insert(effect, share).is_some() {
                return Err(Error::input(format!("{} has two shares", name(&effect))));
            }
        }
        let mix = Self(shares);
        match Effect::ALL.iter().any(|&effect| mix.allows(effect)) {
            true => Ok(mix),
            false => Err(Error::input("every share is 0, which leaves nothing to draw")),
        }
    }

    /// The group that an effect is scaled with, and its share. `None` is the group of those that are not listed.
    pub fn group(&self, effect: Effect) -> (Option<Effect>, f64) {
        let left = || Some(1.0 - self.0.values().sum::<f64>()).filter(|&left| left > 1e-9).unwrap_or(0.0);
        self.0.get(&effect).map_or_else(|| (None, left()), |&share| (Some(effect), share))
    }

    pub fn allows(&self, effect: Effect) -> bool {
        self.group(effect).1 > 0.0
    }

    /// The listed groups, each with its share out of 1.
    pub fn shares(&self) -> impl Iterator<Item = (Effect, f64)> {
        let sum: f64 = self.0.values().sum();
        let whole = if self.0.len() == Effect::ALL.len() { sum } else { sum.max(1.0) };
        self.0.iter().map(move |(&effect, share)| (effect, share / whole))
    }
}

/// Such as `35% missing, 45% wrong`.
pub fn in_words(shares: impl IntoIterator<Item = (Effect, f64)>) -> String {
    let words = shares.into_iter().map(|(effect, share)| format!("{:.0}% {}", 100.0 * share, name(&effect)));
    words.collect::<Vec<_>>().join(", ")
}
