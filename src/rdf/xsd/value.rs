//! The values of literals, and their order.

pub use super::datetime::Instant;
use super::datetime::is_temporal;
use crate::rdf::{Id, Literal, Terms, xsd};
use oxsdatatypes::Duration;
use std::{borrow::Cow, cmp::Ordering};

/// How literals compare.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Literals {
    /// By value within a datatype, so that 1.5 is 1.50
    Value,
    /// As they are spelled
    Exact,
}

/// An exact number of any size.
#[derive(Clone, Debug, PartialEq)]
pub struct Decimal<'t> {
    negative: bool,
    /// With no leading zero.
    whole: &'t str,
    /// With no trailing zero.
    fraction: &'t str,
}

impl<'t> Decimal<'t> {
    pub fn parse(lexical: &'t str) -> Option<Self> {
        let digits = if let [b'+' | b'-', ..] = lexical.as_bytes() { &lexical[1..] } else { lexical };
        let (whole, rest) = digits.split_at(digits.bytes().take_while(u8::is_ascii_digit).count());
        let fraction = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
        if whole.len() + fraction.len() == 0 || !fraction.bytes().all(|b| b.is_ascii_digit()) {
            return None;
        }
        let is_zero = |&b: &u8| b == b'0';
        let whole = &whole[whole.bytes().take_while(is_zero).count()..];
        let fraction = &fraction[..fraction.len() - fraction.bytes().rev().take_while(is_zero).count()];
        Some(Self { negative: lexical.starts_with('-') && whole.len() + fraction.len() > 0, whole, fraction })
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let size = |n: &Self| (n.whole.len(), n.whole, n.fraction);
        let by_size = size(self).cmp(&size(other));
        other.negative.cmp(&self.negative).then(if self.negative { by_size.reverse() } else { by_size })
    }

    pub fn text(&self) -> String {
        [if self.negative { "-0" } else { "0" }, self.whole, ".", self.fraction, "0"].concat()
    }
}

#[derive(Clone, Debug)]
pub enum Value<'t> {
    Decimal(Decimal<'t>),
    Float(f32),
    Double(f64),
    Boolean(bool),
    String(Cow<'t, str>),
    Instant(Instant),
    Duration(Duration),
}

impl<'t> Value<'t> {
    /// `None` for a term that is not a well-formed literal of an ordered type.
    pub fn of(terms: &'t Terms, id: Id) -> Option<Self> {
        Self::of_literal(terms.literal(id)?)
    }

    pub fn of_literal(literal: Literal<'t>) -> Option<Self> {
        let datatype = literal.xsd()?;
        if datatype == "string" {
            return Some(Self::String(literal.lexical));
        }
        // No form of the other types needs an escape.
        let Cow::Borrowed(lexical) = literal.lexical else { return None };
        match datatype {
            "decimal" => Decimal::parse(lexical).map(Self::Decimal),
            "integer" => Decimal::parse(lexical).filter(|_| !lexical.as_bytes().contains(&b'.')).map(Self::Decimal),
            _ if is_temporal(datatype) => Instant::parse(lexical, datatype).map(Self::Instant),
            _ if !xsd::is_well_formed(&literal) => None,
            "boolean" => Some(Self::Boolean(matches!(lexical, "true" | "1"))),
            "float" => lexical.parse().ok().map(Self::Float),
            "double" => lexical.parse().ok().map(Self::Double),
            "duration" | "yearMonthDuration" | "dayTimeDuration" => lexical.parse().ok().map(Self::Duration),
            _ if xsd::integer_range(datatype).is_some() => Decimal::parse(lexical).map(Self::Decimal),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Decimal(number) => number.text().parse().ok(),
            Self::Float(number) => Some((*number).into()),
            Self::Double(number) => Some(*number),
            _ => None,
        }
    }

    /// Whether both are of one kind whose values are totally ordered. Durations and NaN are of none.
    pub fn is_in_line_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Instant(a), Self::Instant(b)) => a.is_in_line_with(b),
            (Self::Duration(_), _) => false,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.compare(other).is_some(),
        }
    }

    /// SPARQL's `<` and `>`, extended to every date, time and duration type. `None` where they give an error or
    /// the values are unordered.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Decimal(a), Self::Decimal(b)) => Some(a.compare(b)),
            (Self::Decimal(a), Self::Float(b)) => a.text().parse::<f32>().ok()?.partial_cmp(b),
            (Self::Float(_), Self::Decimal(_)) => other.compare(self).map(Ordering::reverse),
            (Self::Boolean(a), Self::Boolean(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Instant(a), Self::Instant(b)) => a.compare(b),
            (Self::Duration(a), Self::Duration(b)) => a.partial_cmp(b),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }
}

pub fn compare(terms: &Terms, a: Id, b: Id) -> Option<Ordering> {
    Value::of(terms, a)?.compare(&Value::of(terms, b)?)
}

/// About how many seconds a duration lasts, with months of the mean length. It orders all that XSD orders.
pub fn mean_seconds(duration: Duration) -> f64 {
    let minutes = (duration.days() as f64 * 24.0 + duration.hours() as f64) * 60.0 + duration.minutes() as f64;
    let months = duration.years() as f64 * 12.0 + duration.months() as f64;
    months * 2_629_746.0 + minutes * 60.0 + f64::from(oxsdatatypes::Double::from(duration.seconds()))
}

/// Whether a store that keeps values, not spellings, might take two terms for one.
pub fn might_merge(terms: &Terms, a: Id, b: Id) -> bool {
    is_respelling(terms, a, b) || compare(terms, a, b) == Some(Ordering::Equal)
}

/// Whether `new` must not be put beside `other`, or in its place. A tool that compares values would take a
/// respelling for no change at all.
pub fn is_rival(terms: &Terms, other: Id, new: Id, is_replaced: bool) -> bool {
    if is_replaced { is_respelling(terms, other, new) } else { might_merge(terms, other, new) }
}

/// Whether two terms have one [stand-in](canonical).
fn is_respelling(terms: &Terms, a: Id, b: Id) -> bool {
    let are_alike =
        |(a, b): (Literal, Literal)| a.datatype == b.datatype && key(&a).is_some_and(|own| Some(own) == key(&b));
    a == b || terms.literal(a).zip(terms.literal(b)).is_some_and(are_alike)
}

/// A stand-in that is the same for all spellings of one value of one datatype.
pub fn canonical(terms: &Terms, id: Id) -> Id {
    // No language tag holds a space, so a stand-in is never a term of some graph.
    let stand_in = |literal: Literal| Some(format!("\"{}\"@ {}", key(&literal)?, literal.datatype));
    terms.literal(id).and_then(stand_in).map_or(id, |text| terms.intern(&text))
}

/// One spelling for each value of a datatype that has several.
fn key(literal: &Literal) -> Option<String> {
    if literal.is_text() {
        return None;
    }
    Some(match Value::of_literal(literal.clone()) {
        Some(Value::Decimal(number)) => number.text(),
        Some(Value::Float(number)) => format!("{:e}", number + 0.0),
        Some(Value::Double(number)) => format!("{:e}", number + 0.0),
        Some(Value::Boolean(value)) => value.to_string(),
        Some(Value::Instant(instant)) => instant.key(),
        Some(Value::Duration(duration)) => duration.to_string(),
        _ if literal.xsd() == Some("hexBinary") => literal.lexical.to_ascii_lowercase(),
        _ => return None,
    })
}
