//! Comparisons and datatypes that the specs leave open, so that validators differ on them. Validation gives each an answer, but no
//! case may rest on one.

use super::{integer_range, is_well_formed, value::Value};
use crate::rdf::{Id, Literal, Terms};
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Order,
    Equality,
}

/// Looks out for an open comparison of a term that an edit brings.
#[derive(Default)]
pub struct Lookout {
    /// Sorted. Empty when nobody is looking.
    brought: RefCell<Vec<Id>>,
    has_seen: Cell<bool>,
}

/// Runs `work`, and says whether it made an open comparison of one of `brought`, or of a term that it computed.
pub fn during<T>(terms: &Terms, brought: impl Iterator<Item = Id>, work: impl FnOnce() -> T) -> (T, bool) {
    let mut brought: Vec<Id> = brought.collect();
    brought.sort_unstable();
    terms.lookout.brought.replace(brought);
    let result = work();
    terms.lookout.brought.take();
    (result, terms.lookout.has_seen.take())
}

/// Tells the lookout that each of `these` is compared with each of `those`.
pub fn note(terms: &Terms, question: Question, these: &[Id], those: &[Id]) {
    let brought = terms.lookout.brought.borrow();
    let meets = |ours: &[Id], others: &[Id]| {
        let new = ours.iter().filter(|&&term| terms.is_new(term) || brought.binary_search(&term).is_ok());
        new.filter_map(|&term| terms.literal(term))
            .any(|a| others.iter().filter_map(|&other| terms.literal(other)).any(|b| is_open(question, &a, &b)))
    };
    if !brought.is_empty() && (meets(these, those) || meets(those, these)) {
        terms.lookout.has_seen.set(true);
    }
}

/// Tells the lookout that a term has failed a test for one of these datatypes.
pub fn note_mismatch(terms: &Terms, term: Id, datatypes: &[Id]) {
    let brought = terms.lookout.brought.borrow();
    if brought.is_empty() || !terms.is_new(term) && brought.binary_search(&term).is_err() {
        return;
    }
    let is_asked = |literal: &Literal| datatypes.iter().any(|&datatype| terms.iri(datatype) == Some(literal.datatype));
    if terms.literal(term).filter(is_asked).and_then(|literal| literal.xsd()).is_some_and(|it| !is_checked_by_all(it)) {
        terms.lookout.has_seen.set(true);
    }
}

/// SHACL rejects an ill-typed literal only "for the datatypes supported by SPARQL 1.1". Dates, times and durations
/// count as settled too, since validators agree on them.
fn is_checked_by_all(datatype: &str) -> bool {
    matches!(datatype, "boolean" | "decimal" | "float" | "double" | "dateTime" | "date" | "time")
        || matches!(datatype, "duration" | "dayTimeDuration" | "yearMonthDuration")
        || integer_range(datatype).is_some()
}

/// SPARQL 1.1 compares numbers, strings, booleans and `xsd:dateTime`s, makes an error of the rest, and lets an engine
/// replace that error. Two values of one date, time or duration type count as settled: shapes that compare those
/// need an engine that orders them as XSD does.
fn is_open(question: Question, a: &Literal, b: &Literal) -> bool {
    let is_derived = |it: &Literal| {
        matches!(it.xsd(), Some("normalizedString" | "token" | "language" | "Name" | "NCName" | "NMTOKEN"))
    };
    let is_wordy = |it: &Literal| it.is_text() || is_derived(it) || it.xsd() == Some("anyURI");
    match (Value::of_literal(a.clone()), Value::of_literal(b.clone())) {
        (Some(x @ Value::Instant(_)), Some(y @ Value::Instant(_))) => {
            a.datatype != b.datatype || x.compare(&y).is_none()
        }
        (Some(x @ Value::Duration(_)), Some(y @ Value::Duration(_))) => {
            a.datatype != b.datatype || question == Question::Order && x.compare(&y).is_none()
        }
        (Some(_), Some(_)) => false,
        _ if !is_well_formed(a) || !is_well_formed(b) => false,
        _ if question == Question::Order => a.datatype == b.datatype || is_wordy(a) && is_wordy(b),
        _ => a != b && [a, b].iter().all(|it| it.is_string() || is_derived(it)),
    }
}
