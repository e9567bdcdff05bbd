//! Grouping, ordering and slicing. Solutions are sorted by their text first, since the order in which they
//! are found differs between an overlay and a fresh load.

use super::{
    Evaluator, Frame,
    plan::{Aggregate, Expr, Slot, Table, TableForm},
    scalar::Scalar,
};
use crate::{
    rdf::{
        Id, Kind, STOP, Terms, literal,
        value::{self, Value},
        xsd::open::{self, Question},
    },
    support::{Set, error::Error, limits},
};
use smallvec::SmallVec;
use spargebra::algebra::AggregateFunction;
use std::cmp::Ordering;

impl Evaluator<'_> {
    pub(super) fn table(&self, table: &Table, frame: Frame) -> (SmallVec<[Slot; 8]>, Vec<Vec<Id>>) {
        let (terms, width) = (frame.view.terms, table.columns.len());
        let mut slots = SmallVec::from_slice(&table.columns);
        match &table.form {
            TableForm::Group(aggregates) => {
                let rows = self.rows(table, frame, aggregates.iter().map(|aggregate| &aggregate.operand));
                let mut groups: Vec<&[Vec<Id>]> = rows.chunk_by(|a, b| a[..width] == b[..width]).collect();
                if groups.is_empty() && width == 0 {
                    groups.push(&[]);
                }
                let summarise = |group: &[Vec<Id>]| {
                    let values = (width..).zip(aggregates).map(|(column, aggregate)| {
                        self.aggregate(aggregate, group.iter().map(|row| row[column]).collect(), terms)
                            .unwrap_or(Id::NONE)
                    });
                    group.first().map_or(&[][..], |row| &row[..width]).iter().copied().chain(values).collect()
                };
                slots.extend(aggregates.iter().map(|aggregate| aggregate.slot));
                (slots, groups.into_iter().map(summarise).collect())
            }
            TableForm::Select { order, distinct, skip, take } => {
                let mut rows = self.rows(table, frame, order.iter().map(|key| &key.0));
                rows.sort_by(|a, b| {
                    let mut by_key = (width..).zip(order).map(|(column, (_, descends))| {
                        let order = sort_order(terms, a[column], b[column]);
                        if *descends { order.reverse() } else { order }
                    });
                    by_key.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
                });
                rows.iter_mut().for_each(|row| row.truncate(width));
                if *distinct && rows.len() > 1 {
                    let mut seen = Set::default();
                    rows.retain(|row| seen.insert(row.clone()));
                }
                rows.drain(..rows.len().min(*skip));
                rows.truncate(take.unwrap_or(usize::MAX));
                (slots, rows)
            }
        }
    }

    /// For each solution of the input: the table's columns, then the values of `extra`.
    fn rows<'e>(&self, table: &Table, frame: Frame, extra: impl Iterator<Item = &'e Expr> + Clone) -> Vec<Vec<Id>> {
        let mut rows: Vec<Vec<Id>> = Vec::new();
        let _ = self.run(&table.input, frame, &mut || {
            let computed = extra.clone().map(|expr| self.value(expr, frame).unwrap_or(Id::NONE));
            rows.push(table.columns.iter().map(|&slot| frame.row[slot].get()).chain(computed).collect());
            if rows.len() > limits::QUERY_ROWS {
                self.fail(Error::limit(format!(
                    "the query has more solutions than the limit of {}",
                    limits::QUERY_ROWS
                )));
                return STOP;
            }
            self.spend(4 + table.columns.len() as u64)
        });
        if self.has_failed() {
            rows.clear();
        }
        rows.sort_unstable_by(|a, b| frame.view.terms.order_all(a, b));
        rows
    }

    fn aggregate(&self, aggregate: &Aggregate, mut values: Vec<Id>, terms: &Terms) -> Option<Id> {
        values.sort_unstable_by(|&a, &b| terms.order(a, b));
        if aggregate.distinct {
            values.dedup();
        }
        let integer = |number: usize| terms.intern(&literal::xsd(&number.to_string(), "integer"));
        let bound = values.iter().filter_map(|value| value.some());
        let sum =
            || values.iter().try_fold(integer(0), |sum, value| self.scalar(&Scalar::Add, &[sum, value.some()?], terms));
        match &aggregate.function {
            AggregateFunction::Count => Some(integer(bound.count())),
            AggregateFunction::Sum => sum(),
            AggregateFunction::Avg if values.is_empty() => sum(),
            AggregateFunction::Avg => self.scalar(&Scalar::Divide, &[sum()?, integer(values.len())], terms),
            AggregateFunction::Min => bound.min_by(|&a, &b| sort_order(terms, a, b)),
            AggregateFunction::Max => bound.max_by(|&a, &b| sort_order(terms, a, b)),
            AggregateFunction::Sample => bound.into_iter().next(),
            AggregateFunction::GroupConcat { separator } => {
                let separator = separator.as_deref().unwrap_or(" ");
                let parts: Vec<_> = values.iter().map(|value| terms.string(value.some()?)).collect::<Option<_>>()?;
                self.allow_text(parts.iter().map(|part| part.len() + separator.len()).sum())?;
                Some(terms.intern(&literal::string(&parts.join(separator))))
            }
            AggregateFunction::Custom(_) => None,
        }
    }
}

/// The order of `ORDER BY`, made total.
fn sort_order(terms: &Terms, a: Id, b: Id) -> Ordering {
    let key = |id: Id| {
        let rank =
            id.some().map(|id| [Kind::Blank, Kind::Iri, Kind::Literal].iter().position(|&kind| kind == terms.kind(id)));
        let value = id.some().and_then(|id| Value::of(terms, id));
        let number = match &value {
            Some(Value::Boolean(truth)) => Some((0, f64::from(u8::from(*truth)))),
            Some(Value::Duration(duration)) => Some((2, value::mean_seconds(*duration))),
            value => value.as_ref().and_then(Value::number).map(|number| (1, number)),
        };
        let instant = if let Some(Value::Instant(instant)) = &value { Some(instant.sort_key()) } else { None };
        let exact = if let Some(Value::Decimal(exact)) = value { Some(exact) } else { None };
        (rank, number, exact, instant, id.some().and_then(|id| terms.string(id)))
    };
    if a != Id::NONE && b != Id::NONE {
        open::note(terms, Question::Order, &[a], &[b]);
    }
    let (a, b) = (key(a), key(b));
    let by_number = match (a.1, b.1) {
        (Some(a), Some(b)) => a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)),
        (a, b) => a.is_some().cmp(&b.is_some()),
    };
    // Long numbers differ where their doubles do not.
    let by_digits = || match (&a.2, &b.2) {
        (Some(a), Some(b)) => a.compare(b),
        (a, b) => a.is_some().cmp(&b.is_some()),
    };
    a.0.cmp(&b.0).then(by_number).then_with(by_digits).then_with(|| (&a.3, &a.4).cmp(&(&b.3, &b.4)))
}
