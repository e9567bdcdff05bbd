//! The values of an ordered datatype as points on a line of exact numbers.

use crate::rdf::{
    Id, Literal, Terms, literal,
    value::{self, Instant, Value},
    xsd,
};
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;

const DAY: i64 = 86_400;
/// The mean month of [`value::mean_seconds`].
const MONTH: i64 = 2_629_746;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum End {
    Least,
    Greatest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Line<'a> {
    Integer,
    Decimal,
    Float,
    Double,
    /// The types with a time of day. A point is a second.
    Clock {
        datatype: &'a str,
        has_zone: bool,
    },
    /// The other date types. A point is the number of a day, a month or a year, whichever the type counts.
    Calendar {
        datatype: &'a str,
        has_zone: bool,
    },
    /// A point is a second, with months of the mean length. XSD orders only some of what that orders.
    Duration {
        datatype: &'a str,
    },
}

/// Where the infinite floating-point numbers are put.
pub fn infinity() -> BigDecimal {
    BigDecimal::new(1.into(), -400)
}

/// The shortest decimal that is read as a floating-point number. `None` for NaN.
pub fn shortest<F: Copy + Into<f64> + ToString>(number: F) -> Option<BigDecimal> {
    match number.into() {
        f64::INFINITY => Some(infinity()),
        f64::NEG_INFINITY => Some(-infinity()),
        _ => number.to_string().parse().ok(),
    }
}

pub fn floor(number: &BigDecimal) -> BigDecimal {
    number.with_scale_round(0, RoundingMode::Floor)
}

/// The exact place of a number, or of an instant or a duration in seconds.
pub fn exact(value: &Value) -> Option<BigDecimal> {
    match value {
        Value::Decimal(number) => number.text().parse().ok(),
        Value::Float(number) => shortest(*number),
        Value::Double(number) => shortest(*number),
        Value::Instant(instant) => {
            let (seconds, fraction) = instant.since_1970();
            Some(BigDecimal::from(seconds) + format!("0.{fraction}0").parse::<BigDecimal>().ok()?)
        }
        Value::Duration(duration) => shortest(value::mean_seconds(*duration)),
        Value::Boolean(_) | Value::String(_) => None,
    }
}

impl<'a> Line<'a> {
    /// `datatype` is a name in XSD's namespace.
    pub fn of(datatype: &'a str, has_zone: bool) -> Option<Self> {
        Some(match datatype {
            "decimal" => Self::Decimal,
            "float" => Self::Float,
            "double" => Self::Double,
            "dateTime" | "dateTimeStamp" | "time" => Self::Clock { datatype, has_zone },
            "duration" | "dayTimeDuration" | "yearMonthDuration" => Self::Duration { datatype },
            _ if xsd::is_temporal(datatype) => Self::Calendar { datatype, has_zone },
            _ => xsd::integer_range(datatype).map(|_| Self::Integer)?,
        })
    }

    /// The point of a value of the line's own datatype.
    pub fn point(self, value: &Value) -> Option<BigDecimal> {
        let exact = exact(value)?;
        match self {
            Self::Calendar { datatype, .. } => Some(xsd::period_at(datatype, floor(&exact).to_i128()?).into()),
            _ => Some(exact),
        }
    }

    /// The distances by which to move from a point: the one that a person would take first, then ever smaller ones.
    pub fn units(self, from: &BigDecimal, places: usize) -> Vec<BigDecimal> {
        let (whole, is_dense): (&[i64], bool) = match self {
            Self::Integer | Self::Calendar { .. } => (&[1], false),
            Self::Decimal | Self::Float | Self::Double => (&[1], true),
            Self::Clock { datatype: "time", .. } => (&[3600, 60, 1], true),
            Self::Clock { .. } => (&[DAY, 3600, 60, 1], true),
            Self::Duration { datatype: "yearMonthDuration" } => (&[MONTH], false),
            Self::Duration { datatype: "duration" }
                if !from.is_zero() && (from % BigDecimal::from(MONTH)).is_zero() =>
            {
                (&[MONTH, DAY, 3600, 60, 1], true)
            }
            Self::Duration { .. } => (&[DAY, 3600, 60, 1], true),
        };
        let mut units: Vec<BigDecimal> = whole.iter().map(|&unit| unit.into()).collect();
        if is_dense {
            units.extend((1..=places as i64).map(|place| BigDecimal::new(1.into(), place)));
        }
        // A step of 1 does not move a large floating-point number.
        let digits = floor(from).digits() as i64;
        if matches!(self, Self::Float | Self::Double) && digits > 7 {
            return (1..18).map(|place| BigDecimal::new(1.into(), place - digits)).collect();
        }
        if !matches!(self, Self::Clock { .. }) {
            let first = units.iter().position(|unit| (from % unit).is_zero()).unwrap_or(0);
            units.drain(..first);
        }
        units
    }

    /// The usual lexical form of a point.
    pub fn lexical(self, point: &BigDecimal) -> Option<String> {
        let point = point.normalized();
        match self {
            Self::Float | Self::Double if point.abs() >= infinity() => {
                Some(if point.is_negative() { "-INF" } else { "INF" }.to_owned())
            }
            Self::Float | Self::Double if point.fractional_digit_count().abs() > 20 => {
                Some(point.to_scientific_notation())
            }
            Self::Integer => Some(floor(&point).to_plain_string()),
            Self::Decimal | Self::Float | Self::Double => {
                Some(point.with_scale(point.fractional_digit_count().max(1)).to_plain_string())
            }
            Self::Clock { datatype, has_zone } => {
                let fraction = (&point - floor(&point)).normalized().to_plain_string();
                let fraction = fraction.strip_prefix("0.").unwrap_or_default();
                Some(Instant::at(datatype, floor(&point).to_i128()?, fraction, has_zone)?.lexical())
            }
            Self::Calendar { datatype, has_zone } => {
                Some(Instant::at(datatype, xsd::period_start(datatype, point.to_i128()?), "", has_zone)?.lexical())
            }
            Self::Duration { datatype } => {
                let is_months = (&point % BigDecimal::from(MONTH)).is_zero() && !point.is_zero();
                let size = match datatype == "yearMonthDuration" || datatype == "duration" && is_months {
                    true => format!("P{}M", floor(&(point.abs() / BigDecimal::from(MONTH))).to_plain_string()),
                    false => format!("PT{}S", point.abs().to_plain_string()),
                };
                let text = [if point.is_negative() { "-" } else { "" }, &size].concat();
                let canonical = text.parse::<oxsdatatypes::Duration>().ok()?.to_string();
                Some(if size == "P0M" { size } else { canonical })
            }
        }
    }
}

/// The next value of a bound's own datatype, one natural step up or down: 1, a day, the last decimal place. Past the
/// end of a type such as `xsd:byte`, it is an `xsd:integer`.
pub fn step(terms: &Terms, bound: Id, towards: End) -> Option<Id> {
    let own = terms.literal(bound)?;
    let (value, is_up) = (Value::of_literal(own.clone())?, towards == End::Greatest);
    let lexical = match &value {
        Value::Boolean(_) => is_up.to_string(),
        Value::String(text) if is_up => format!("{text}a"),
        Value::String(text) => text[..text.char_indices().last()?.0].to_owned(),
        _ => {
            let has_zone = matches!(&value, Value::Instant(instant) if instant.has_zone());
            let line = Line::of(own.xsd()?, has_zone)?;
            let point = line.point(&value)?;
            let places = own.lexical.split_once('.').map_or(0, |parts| parts.1.len());
            let unit = match line {
                Line::Decimal => BigDecimal::new(1.into(), places as i64),
                _ => line.units(&point, point.fractional_digit_count().max(0) as usize).into_iter().next()?,
            };
            line.lexical(&if is_up { point + unit } else { point - unit })?
        }
    };
    let next = Literal { lexical: lexical.as_str().into(), ..own.clone() };
    let text = if xsd::is_well_formed(&next) { own.with_lexical(&lexical) } else { literal::xsd(&lexical, "integer") };
    let further = if is_up { Ordering::Greater } else { Ordering::Less };
    Some(terms.intern(&text)).filter(|&next| value::compare(terms, next, bound) == Some(further))
}
