//! The property pairs: `sh:equals`, `sh:disjoint`, `sh:subsetOf`, `sh:lessThan` and `sh:lessThanOrEquals`.

use super::Validator;
use crate::{
    query::Nodes,
    rdf::{
        Flow, GO, Id, Terms,
        value::Value,
        xsd::open::{self, Question},
    },
    shapes::{Comparison, Pair},
};
use std::cmp::Ordering;

impl Validator<'_> {
    /// Gives `found` each value that breaks the relation, and how often its result repeats.
    pub(super) fn pair(
        &self,
        pair: Pair,
        values: &[Id],
        others: &[Id],
        found: &mut dyn FnMut(Id, u32) -> Flow,
    ) -> Flow {
        let mut those_that = |are_in: bool, these: &[Id], those: &[Id]| {
            let mut those = Nodes::from_slice(those);
            those.sort_unstable();
            let mut chosen = these.iter().filter(|value| those.binary_search(value).is_ok() == are_in);
            chosen.try_for_each(|&value| found(value, 0))
        };
        match pair {
            Pair::Equals => {
                those_that(false, values, others)?;
                those_that(false, others, values)
            }
            Pair::Subset => those_that(false, values, others),
            Pair::Disjoint => those_that(true, values, others),
            Pair::Ordered(comparison) => {
                let terms = self.view.terms;
                open::note(terms, Question::Order, values, others);
                let others = Ranking::new(terms, others);
                values.iter().try_for_each(|&value| {
                    let results = others.out_of_order(Value::of(terms, value).as_ref(), comparison) as u32;
                    results.checked_sub(1).map_or(GO, |repeats| found(value, repeats))
                })
            }
        }
    }
}

/// Values in sorted chains, so that one need not be compared with them all.
struct Ranking<'t> {
    chains: Vec<Vec<Value<'t>>>,
    /// Those that are in no chain. `None` has no order at all.
    loose: Vec<Option<Value<'t>>>,
}

impl<'t> Ranking<'t> {
    fn new(terms: &'t Terms, ids: &[Id]) -> Self {
        let mut ranking = Self { chains: Vec::new(), loose: Vec::new() };
        for value in ids.iter().map(|&id| Value::of(terms, id)) {
            match value {
                Some(value) if ids.len() > 1 && value.is_in_line_with(&value) => {
                    match ranking.chains.iter_mut().find(|chain| chain[0].is_in_line_with(&value)) {
                        Some(chain) => chain.push(value),
                        None => ranking.chains.push(vec![value]),
                    }
                }
                value => ranking.loose.push(value),
            }
        }
        ranking.chains.iter_mut().for_each(|chain| chain.sort_by(|a, b| a.compare(b).unwrap_or(Ordering::Equal)));
        ranking
    }

    /// To how many of them `own` does not stand in the relation, which is "less" or "less or equal".
    fn out_of_order(&self, own: Option<&Value>, comparison: Comparison) -> usize {
        let is_out = |other: Option<&Value>| {
            !own.zip(other).and_then(|(own, other)| own.compare(other)).is_some_and(|order| comparison.holds(order))
        };
        let chained = self.chains.iter().map(|chain| chain.partition_point(|other| is_out(Some(other))));
        chained.sum::<usize>() + self.loose.iter().filter(|other| is_out(other.as_ref())).count()
    }
}
