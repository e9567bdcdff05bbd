//! Counting records. Only the fields that are counted are read.

use super::groups::{Scored, Summary};
use crate::{
    record::{CaseFacts, Clue, Counts, Facts, Family, Kind, Line, Reason, Type, Uncovered},
    select::mix::Effect,
    support::{Set, error::Result, hash},
};
use serde::Serialize;
use std::collections::BTreeMap;

pub enum Item<'a> {
    Injection(Box<Facts<'a>>),
    Case(CaseFacts<'a>),
    Score(Scored),
    Summary(Summary),
}

impl<'a> Item<'a> {
    pub fn read(line: Line<'a>) -> Result<Option<Self>> {
        Ok(match line.kind {
            Type::Injection => Some(Self::Injection(line.parse()?)),
            Type::Case => Some(Self::Case(line.parse()?)),
            Type::Score => Some(Self::Score(Scored::read(&line)?)),
            Type::Summary => Some(Self::Summary(line.parse()?)),
            _ => None,
        })
    }
}

/// A set of which only the size is written.
#[derive(Default)]
pub struct Distinct(Set<u64>);

impl Distinct {
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }
}

impl Serialize for Distinct {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.count().serialize(serializer)
    }
}

/// Some sizes, in brief.
#[derive(Serialize)]
pub struct Spread {
    pub min: u64,
    pub mean: f64,
    pub max: u64,
    pub total: u64,
    #[serde(skip)]
    count: u64,
}

#[derive(Default, Serialize)]
pub struct Sizes(pub BTreeMap<&'static str, Spread>);

impl Sizes {
    fn add(&mut self, name: &'static str, size: u64) {
        let spread = self.0.entry(name).or_insert(Spread { min: size, mean: 0.0, max: size, total: 0, count: 0 });
        let (total, count) = (spread.total.saturating_add(size), spread.count + 1);
        let (min, max) = (spread.min.min(size), spread.max.max(size));
        *spread = Spread { min, mean: total as f64 / count as f64, max, total, count };
    }
}

/// The injections of a universe, or of all the cases.
#[derive(Default, Serialize)]
pub struct Injections {
    pub injections: u64,
    pub distinct_edits: Distinct,
    pub focus_nodes: Distinct,
    /// Those that are a target or a cause.
    pub constraints: Distinct,
    pub by_shape: Counts,
    pub by_component: Counts,
    pub by_kind: BTreeMap<Kind, u64>,
    pub by_predicate: Counts,
    pub by_clue: BTreeMap<Clue, u64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by_family: BTreeMap<Family, u64>,
    /// The groups of `weight --mix`.
    pub by_mix: BTreeMap<Effect, u64>,
    pub injection_sizes: Sizes,
}

#[derive(Default, Serialize)]
pub struct Cases {
    pub cases: u64,
    pub cases_with_side_effects: u64,
    /// Those that fail in some case, side effects included.
    pub failing_constraints: Distinct,
    pub by_k: BTreeMap<u32, u64>,
    pub cases_by_clue: BTreeMap<Clue, u64>,
    /// Of a cover: those that would pass without their constraint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolated: Option<u64>,
    pub shortfalls: Counts,
    pub case_sizes: Sizes,
}

#[derive(Default, Serialize)]
pub struct Scores {
    pub scores: u64,
    pub parses: u64,
    pub conforms: u64,
    pub relaxed: u64,
    pub isomorphic: u64,
    pub unanswered: Unanswered,
}

/// Pairs of a model and a case, of which only the number that lack an answer is written.
#[derive(Default)]
pub struct Unanswered {
    missing: Set<u64>,
    /// Another run may have the answer that one summary misses.
    answered: Set<u64>,
    /// Of summaries that do not say which they are.
    unlisted: u64,
}

impl Unanswered {
    fn pair(score: &Scored) -> u64 {
        hash::pair(hash::text(&score.model().to_string()), hash::text(&score.case()))
    }

    pub fn count(&self) -> u64 {
        self.unlisted.saturating_add(self.missing.difference(&self.answered).count() as u64)
    }
}

impl Serialize for Unanswered {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.count().serialize(serializer)
    }
}

#[derive(Default, Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub injections: Injections,
    #[serde(flatten)]
    pub cases: Option<Cases>,
    #[serde(flatten)]
    pub scores: Option<Scores>,
    /// How many candidates each limit of `expand` cut.
    pub limits: Counts,
    /// After `draw --cover`: how many constraints have no case, for each reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncovered: Option<BTreeMap<Reason, u64>>,
    /// How many of those no graph can fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead: Option<u64>,
    pub partial: bool,
}

impl Figures {
    pub fn add(&mut self, item: Item) {
        match item {
            Item::Injection(injection) => self.injections.add(&injection),
            Item::Case(case) => {
                self.cases.get_or_insert_default().add(&case);
                case.injections.iter().for_each(|injection| self.injections.add(injection));
            }
            Item::Score(score) => {
                let all = self.scores.get_or_insert_default();
                all.unanswered.answered.insert(Unanswered::pair(&score));
                let score = score.marks;
                all.scores += 1;
                all.parses += u64::from(score.parses);
                all.conforms += u64::from(score.conforms);
                all.relaxed += u64::from(score.relaxed);
                all.isomorphic += u64::from(score.isomorphic);
            }
            Item::Summary(summary) => {
                let all = &mut self.scores.get_or_insert_default().unanswered;
                if summary.missing.is_empty() {
                    all.unlisted = all.unlisted.saturating_add(summary.unanswered);
                }
                for missing in &summary.missing {
                    let scores = missing.models.iter().map(|model| Scored::of_missing(missing, model));
                    all.missing.extend(scores.map(|score| Unanswered::pair(&score)));
                }
            }
        }
    }

    pub fn add_uncovered(&mut self, uncovered: &[Uncovered]) {
        count(self.uncovered.get_or_insert_default(), uncovered.iter().map(|constraint| constraint.reason));
        let dead = uncovered.iter().filter(|constraint| constraint.gap.as_ref().is_some_and(|gap| gap.dead));
        *self.dead.get_or_insert(0) += dead.count() as u64;
    }
}

impl Injections {
    fn add(&mut self, injection: &Facts) {
        self.injections += 1;
        self.distinct_edits.0.insert(injection.id.0);
        self.focus_nodes.0.insert(hash::text(&injection.focus));
        self.constraints.0.extend([injection.constraint.0, injection.cause.constraint.0]);
        count(&mut self.by_shape, [injection.shape.to_string()]);
        count(&mut self.by_component, [injection.component.to_string()]);
        count(&mut self.by_kind, injection.kinds.iter().copied());
        count(&mut self.by_predicate, injection.predicates().map(str::to_owned));
        count(&mut self.by_clue, injection.clue);
        count(&mut self.by_family, injection.family);
        count(&mut self.by_mix, [Effect::of(injection)]);
        self.injection_sizes.add("edits", injection.edits() as u64);
        if let Some(side_effects) = injection.side_effects {
            self.injection_sizes.add("side_effects", side_effects);
        }
    }
}

impl Cases {
    fn add(&mut self, case: &CaseFacts) {
        let side_effects = case.side_effects();
        self.cases += 1;
        self.cases_with_side_effects += u64::from(side_effects > 0);
        self.failing_constraints.0.extend(case.failures.iter().filter_map(|failure| Some(failure.constraint?.0)));
        count(&mut self.by_k, [case.k]);
        count(&mut self.cases_by_clue, case.clue());
        case.isolated.into_iter().for_each(|is_isolated| *self.isolated.get_or_insert(0) += u64::from(is_isolated));
        count(&mut self.shortfalls, case.shortfall.as_ref().map(crate::support::text::name));
        self.case_sizes.add("injections", case.injections.len() as u64);
        self.case_sizes.add("edits", case.delta.len() as u64);
        self.case_sizes.add("failures", case.failures.len() as u64);
        self.case_sizes.add("side_effects", side_effects);
    }
}

fn count<K: Ord>(counts: &mut BTreeMap<K, u64>, keys: impl IntoIterator<Item = K>) {
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
}
