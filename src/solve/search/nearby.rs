//! Values on and just beside the terms that a query tests for.

use super::values::Proposal;
use crate::{
    rdf::{Id, Literal, Terms, literal, value::Value, xsd},
    support::limits,
};

const PAST: &str = "use a value just past the limit";
/// For how many days an edit must keep its verdict, where that depends on `NOW()`.
const LASTING_DAYS: i128 = 20 * 365;
/// How many years from `NOW()` a value is put.
const FAR_YEARS: f64 = 80.0;

/// Terms that may get a value across a test that involves `known`, written like `model` where there is one.
pub fn values(terms: &Terms, known: &[Id], model: Option<Id>) -> Vec<Proposal> {
    let model = model.and_then(|model| terms.literal(model));
    let mut found = Vec::new();
    for &term in known {
        let texts = beside(terms, term, model.as_ref());
        found.extend(texts.into_iter().map(|(text, detail)| (terms.intern(&text), Some(detail))));
        found.push((term, None));
    }
    let mut bounds: Vec<f64> = known.iter().filter_map(|&term| number(&terms.literal(term)?)).collect();
    bounds.sort_by(f64::total_cmp);
    bounds.dedup();
    let between = bounds.windows(2).filter_map(|pair| spelled(pair[0].midpoint(pair[1]), model.as_ref()?));
    found.extend(between.map(|text| (terms.intern(&text), Some(PAST))));
    let scaled = model.iter().flat_map(|model| {
        let number = number(model).into_iter().flat_map(|it| [it * 10.0, it / 10.0, -it, it * 1000.0, 0.0]);
        number.filter_map(|it| spelled(it, model))
    });
    found.extend(scaled.map(|text| (terms.intern(&text), Some("use a number of the wrong size or sign"))));
    found
}

/// The last value of `NOW()` at which an edit must still work.
pub fn later(terms: &Terms, now: Id) -> Option<Id> {
    let now = terms.literal(now)?;
    let Value::Instant(instant) = Value::of_literal(now.clone())? else { return None };
    Some(terms.intern(&now.with_lexical(&instant.shifted(LASTING_DAYS).lexical())))
}

/// Dates and years far ahead of `now` and far behind it. One just beside it would be on the other side tomorrow.
pub fn far_from(terms: &Terms, now: Id, model: Option<Id>) -> Vec<Proposal> {
    let Some(now) = terms.literal(now) else { return Vec::new() };
    let Some(year) = now.lexical.get(..4).and_then(|year| year.parse::<f64>().ok()) else { return Vec::new() };
    let like = model.and_then(|model| terms.literal(model)).unwrap_or(now);
    let in_far_year = |year: f64| match Value::of_literal(like.clone())? {
        Value::Instant(_) => in_year(&like, year).or_else(|| in_year(&like, year - year % 4.0)),
        _ => spelled(year, &like),
    };
    let texts = [year + FAR_YEARS, year - FAR_YEARS].into_iter().filter_map(in_far_year);
    texts.map(|text| (terms.intern(&text), Some("use a date in the wrong century"))).collect()
}

/// The counts that a query's constants may stand for.
pub fn count(terms: &Terms, term: Id) -> Option<usize> {
    number(&terms.literal(term)?).filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as usize)
}

fn number(literal: &Literal) -> Option<f64> {
    Value::of_literal(literal.clone())?.number().filter(|number| number.is_finite())
}

/// A number in the datatype of `like`, if that can hold it.
fn spelled(number: f64, like: &Literal) -> Option<String> {
    // Rounding takes off what binary arithmetic adds, as in 1.1 - 1.
    let rounded: f64 = format!("{number:.9}").parse().ok()?;
    let point = if like.lexical.contains('.') && rounded.fract() == 0.0 { ".0" } else { "" };
    well_formed(like, &format!("{}{point}", rounded + 0.0))
}

fn in_year(date: &Literal, year: f64) -> Option<String> {
    well_formed(date, &format!("{year}{}", date.lexical.get(4..)?))
}

fn well_formed(like: &Literal, lexical: &str) -> Option<String> {
    let text = like.with_lexical(lexical);
    Literal::parse(&text).is_some_and(|it| xsd::is_well_formed(&it)).then_some(text)
}

fn beside(terms: &Terms, term: Id, model: Option<&Literal>) -> Vec<(String, &'static str)> {
    let Some(known) = terms.literal(term) else {
        let datatype = terms.iri(term).filter(|iri| iri.starts_with(crate::rdf::vocab::XSD));
        let retyped = model.zip(datatype).map(|(model, datatype)| literal::typed(&model.lexical, datatype));
        return retyped.map(|text| (text, "use the wrong datatype")).into_iter().collect();
    };
    let text = model.filter(|model| model.is_text());
    let mut found = Vec::new();
    if let Some(bound) = number(&known) {
        let lengths = count(terms, term).filter(|&length| length as u64 <= limits::BUILT_CHARACTERS);
        let like = model.filter(|model| model.lexical.parse::<f64>().is_ok()).unwrap_or(&known);
        // Past 2^53, one more is the same number.
        let step = if bound + 1.0 == bound { bound.abs() / 10.0 } else { 1.0 };
        let near = [bound, bound.floor() + step, bound.ceil() - step, bound + step / 2.0, bound - step / 2.0];
        let date = model.filter(|&model| matches!(Value::of_literal(model.clone()), Some(Value::Instant(_))));
        let dated = date.into_iter().flat_map(|date| near[..3].iter().filter_map(|&year| in_year(date, year)));
        found.extend(dated.chain(near.into_iter().filter_map(|it| spelled(it, like))).map(|text| (text, PAST)));
        let resized = text.zip(lengths).into_iter().flat_map(|(text, at)| {
            [at + 1, at, at.saturating_sub(1)].map(|length| {
                let resized: String = text.lexical.chars().chain([' ']).cycle().take(length).collect();
                (text.with_lexical(&resized), "use a text of the wrong length")
            })
        });
        // Unless the text is a number, a number that it is tested with is most likely a length.
        let at = if like.is_text() { found.len() } else { 0 };
        found.splice(at..at, resized);
    } else if let Some(Value::Instant(instant)) = Value::of_literal(known.clone()) {
        found.extend([1, -1].map(|steps| (known.with_lexical(&instant.shifted(steps).lexical()), PAST)));
    } else if let Some(Value::Boolean(truth)) = Value::of_literal(known.clone()) {
        found.push((terms.text(terms.boolean(!truth)).to_owned(), "use the opposite truth value"));
    } else if let Some(text) = text.filter(|_| known.is_text()) {
        if text.language.is_some() && xsd::is_language_tag(&known.lexical) {
            found.push((literal::tagged(&text.lexical, &known.lexical.to_lowercase()), "use the wrong language"));
        }
        let (old, part) = (&text.lexical, &known.lexical);
        let mixed = [old.replace(&**part, ""), format!("{old}{part}"), format!("{part}{old}")];
        found.extend(mixed.map(|mixed| (text.with_lexical(&mixed), "leave out or add part of a text")));
    }
    found
}
