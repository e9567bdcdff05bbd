//! Keeping the injections and cases that match.

use super::{
    Resolve,
    typed::{self, Listed},
};
use crate::{
    record::{CaseFacts, Clue, Facts, Family, Key, Kind, Shard, Stage},
    support::{
        error::{At, Error, Result},
        hash,
        run::Run,
    },
};
use serde::{Deserialize, Serialize};
use std::{
    borrow::Borrow,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// Keeps shares apart from the shards of `expand`, which hash the same focus nodes.
const SHARE_SEED: u64 = u64::from_be_bytes(*b"--share.");

/// Which injections to keep. All that is given must hold. Lists may hold commas, as on the command line.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// Keep the injections, or the cases, with these ids
    pub id: Vec<String>,
    /// Keep those found through these targeted shapes
    pub shape: Vec<String>,
    /// Keep those aimed at these focus nodes
    pub focus: Vec<String>,
    /// Keep these severities: Violation, Warning, Info or an IRI
    pub severity: Vec<String>,
    /// Keep by where a solver could learn the exact repair
    pub clue: Vec<Clue>,
    /// Drop those with one of these clues
    pub not_clue: Vec<Clue>,
    /// Keep those of these hard families, which expand --families finds
    pub family: Vec<Family>,
    /// Drop those that add a predicate which the reference never uses
    pub used_predicates: bool,
    /// Keep those whose target or cause is one of these constraints
    pub constraint: Vec<Key>,
    /// Keep those whose target or cause has one of these components, such as MinCount
    pub component: Vec<String>,
    /// Keep those whose operations are all of these kinds
    pub kind: Vec<Kind>,
    /// Drop those with an operation of one of these kinds
    pub not_kind: Vec<Kind>,
    /// Keep those that edit only these predicates
    pub predicate: Vec<String>,
    /// Drop those that edit one of these predicates
    pub not_predicate: Vec<String>,
    /// Keep those that delete and add at most N quads in all
    pub max_edits: Option<usize>,
    /// Keep those with at most N side effects, as found by probe
    pub max_side_effects: Option<u64>,
    /// Keep share I of N, by stable hash: for train and test splits
    pub share: Option<Shard>,
    /// What --share keeps together [default: id]
    pub by: Option<ShareBy>,
    /// Keep the rest instead
    pub invert: bool,
}

/// What a share never splits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShareBy {
    /// The injections with the same edits
    #[default]
    Id,
    /// The injections aimed at one focus node
    Focus,
    /// The injections found through one shape
    Shape,
}

/// What every injection that is kept has one of, for each list that is not empty.
#[derive(Default, PartialEq)]
pub struct Narrowing<'m> {
    pub shapes: Vec<&'m str>,
    pub foci: Vec<&'m str>,
    pub components: Vec<&'m str>,
    pub constraints: Vec<Key>,
}

/// A [`Filter`] with its names resolved. Threads can share it.
#[derive(Serialize)]
pub struct Matcher {
    id: Listed<String>,
    shape: Listed<String>,
    focus: Listed<String>,
    severity: Listed<String>,
    clue: Listed<Clue>,
    not_clue: Listed<Clue>,
    family: Listed<Family>,
    used_predicates: bool,
    constraint: Listed<Key>,
    component: Listed<String>,
    kind: Listed<Kind>,
    not_kind: Listed<Kind>,
    predicate: Listed<String>,
    not_predicate: Listed<String>,
    max_edits: Option<usize>,
    max_side_effects: Option<u64>,
    share: Option<Shard>,
    by: Option<ShareBy>,
    invert: bool,
    /// Whether a record had no `clue` to select by.
    #[serde(skip)]
    lacked_clue: AtomicBool,
}

impl Matcher {
    pub fn new(filter: &Filter, resolve: Resolve) -> Result<Self> {
        fn listed<K: Ord + Serialize + Copy>(flag: &'static str, values: &[K]) -> Listed<K> {
            Listed::new(flag, values.iter().map(|&value| (value, ())))
        }
        let mut read = |flag, values, read: fn(&str, Resolve) -> Result<String>| -> Result<_> {
            let values = typed::items(values).map(|item| Ok((read(item, resolve)?, ())));
            Ok(Listed::new(flag, values.collect::<Result<Vec<_>>>().at(flag)?))
        };
        let term = |typed: &str, resolve: Resolve| resolve(typed);
        Ok(Self {
            id: read("--id", &filter.id, |id, _| Ok(id.parse::<Key>().map_or(id.to_owned(), |key| key.to_string())))?,
            shape: read("--shape", &filter.shape, term)?,
            focus: read("--focus", &filter.focus, term)?,
            severity: read("--severity", &filter.severity, typed::shacl_name)?,
            clue: listed("--clue", &filter.clue),
            not_clue: listed("--not-clue", &filter.not_clue),
            family: listed("--family", &filter.family),
            used_predicates: filter.used_predicates,
            constraint: listed("--constraint", &filter.constraint),
            component: read("--component", &filter.component, typed::shacl_name)?,
            kind: listed("--kind", &filter.kind),
            not_kind: listed("--not-kind", &filter.not_kind),
            predicate: read("--predicate", &filter.predicate, term)?,
            not_predicate: read("--not-predicate", &filter.not_predicate, term)?,
            max_edits: filter.max_edits,
            max_side_effects: filter.max_side_effects,
            share: filter.share,
            by: filter.share.map(|_| filter.by.unwrap_or_default()),
            invert: filter.invert,
            lacked_clue: AtomicBool::new(false),
        })
    }

    /// Its entry in the recipe. A filter with no settings has none.
    pub fn step(&self) -> Result<Option<serde_json::Value>> {
        typed::step(Stage::Filter, self)
    }

    /// The part of the filter that can be told before the search, if it has one.
    pub fn narrowing(&self) -> Option<Narrowing<'_>> {
        let narrowing = Narrowing {
            shapes: self.shape.keys().map(String::as_str).collect(),
            foci: self.focus.keys().map(String::as_str).collect(),
            components: self.component.keys().map(String::as_str).collect(),
            constraints: self.constraint.keys().copied().collect(),
        };
        (!self.invert && narrowing != Narrowing::default()).then_some(narrowing)
    }

    pub fn keeps(&self, injection: &Facts) -> Result<bool> {
        let Some(side_effects) = injection.side_effects.or(self.max_side_effects.is_none().then_some(0)) else {
            let error = Error::input("--max-side-effects needs probed injections, and this one is not");
            return Err(error.hint("put `misshape probe` before this stage"));
        };
        Ok((self.has_id(injection) & self.has_clue(injection.clue) & self.matches(injection, side_effects))
            != self.invert)
    }

    /// An injection that was never probed is charged with all the side effects of its case.
    pub fn keeps_case(&self, case: &CaseFacts) -> bool {
        let is_named = self.id.get(&case.id).is_some();
        let matching = case.injections.iter().filter(|injection| {
            let side_effects = injection.side_effects.unwrap_or_else(|| case.side_effects());
            (is_named | self.has_id(injection)) & self.matches(injection, side_effects)
        });
        ((matching.count() == case.injections.len()) & self.has_clue(case.clue())) != self.invert
    }

    fn has_id(&self, injection: &Facts) -> bool {
        self.id.is_empty() || self.id.get(&injection.id.to_string()).is_some()
    }

    fn has_clue(&self, clue: Option<Clue>) -> bool {
        if clue.is_none() && !(self.clue.is_empty() && self.not_clue.is_empty()) {
            self.lacked_clue.store(true, Relaxed);
        }
        self.clue.has_any(&clue) & (self.not_clue.count(&clue) == 0)
    }

    /// Nothing is cut short here, so that each value learns whether it occurs.
    fn matches(&self, injection: &Facts, side_effects: u64) -> bool {
        self.shape.has_any([&*injection.shape])
            & self.focus.has_any([&*injection.focus])
            & self.severity.has_any([&*injection.severity])
            & self.family.has_any(&injection.family)
            & !(self.used_predicates && injection.new_predicate)
            & self.constraint.has_any([&injection.constraint, &injection.cause.constraint])
            & self.component.has_any(injection.components())
            & (self.kind.is_empty() || self.kind.count(&injection.kinds) == injection.kinds.len())
            & (self.not_kind.count(&injection.kinds) == 0)
            & (self.predicate.is_empty()
                || self.predicate.count(injection.predicates()) == injection.predicates().count())
            & (self.not_predicate.count(injection.predicates()) == 0)
            & self.max_edits.is_none_or(|most| injection.edits() <= most)
            & self.max_side_effects.is_none_or(|most| side_effects <= most)
            & self.share.is_none_or(|share| share.holds(hash::pair(SHARE_SEED, self.share_key(injection))))
    }

    fn share_key(&self, injection: &Facts) -> u64 {
        match self.by.unwrap_or_default() {
            ShareBy::Id => injection.id.0,
            ShareBy::Focus => hash::text(&injection.focus),
            ShareBy::Shape => hash::text(&injection.shape),
        }
    }

    /// Call it after the last record.
    pub fn warn_unmatched(&self, run: Run) {
        let texts = [&self.id, &self.shape, &self.focus, &self.severity, &self.component];
        texts.into_iter().chain([&self.predicate, &self.not_predicate]).for_each(|listed| listed.warn_unmatched(run));
        self.clue.warn_unmatched(run);
        if self.lacked_clue.load(Relaxed) {
            run.warn(
                "some records have no `clue`, so --clue drops them and --not-clue keeps them; `expand` gives each one",
            );
        }
        self.family.warn_unmatched(run);
        self.constraint.warn_unmatched(run);
        self.kind.warn_unmatched(run);
        self.not_kind.warn_unmatched(run);
    }
}

impl<K: Ord + Serialize> Listed<K> {
    fn count<'q, Q: Ord + ?Sized + 'q>(&self, keys: impl IntoIterator<Item = &'q Q>) -> usize
    where
        K: Borrow<Q>,
    {
        keys.into_iter().filter_map(|key| self.get(key)).count()
    }

    /// A flag that was not given lets everything through.
    fn has_any<'q, Q: Ord + ?Sized + 'q>(&self, keys: impl IntoIterator<Item = &'q Q>) -> bool
    where
        K: Borrow<Q>,
    {
        self.is_empty() || self.count(keys) > 0
    }
}
