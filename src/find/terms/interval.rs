//! The part of a line that ranges leave.

use super::{
    conditions::Condition,
    line::{End, Line, exact, floor, infinity, shortest},
};
use crate::{
    rdf::{
        value::{Instant, Value},
        xsd,
    },
    shapes::Comparison,
};
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use std::{cmp::Ordering, iter::successors};

/// How far a time zone can be from UTC, in seconds.
const ZONES: i64 = 14 * 3600;

/// A range that members pass, or one that they fail.
pub struct Range<'a> {
    pub comparison: Comparison,
    /// `None` if nothing can be compared with it.
    pub bound: Option<Value<'a>>,
    pub passes: bool,
}

impl Range<'_> {
    /// Whether the values that pass are above the bound.
    pub fn looks_up(&self) -> bool {
        self.comparison.holds(Ordering::Greater)
    }

    /// Whether it divides the values just after its bound, as `>` and `<=` do.
    pub fn cuts_after(&self) -> bool {
        matches!(self.comparison, Comparison::Greater | Comparison::LessOrEqual)
    }

    /// Whether members are above the bound.
    pub fn is_lower(&self) -> bool {
        self.looks_up() == self.passes
    }
}

/// The place just before a point, or just after it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    at: BigDecimal,
    is_after: bool,
}

impl Cut {
    fn before(at: impl Into<BigDecimal>) -> Self {
        Self { at: at.into(), is_after: false }
    }

    fn after(at: impl Into<BigDecimal>) -> Self {
        Self { at: at.into(), is_after: true }
    }

    fn is_below(&self, point: &BigDecimal) -> bool {
        if self.is_after { self.at < *point } else { self.at <= *point }
    }

    /// The greatest whole number below it.
    fn last_whole(&self) -> BigDecimal {
        let whole = floor(&self.at);
        if self.is_below(&whole) { whole - 1 } else { whole }
    }
}

/// What a range says about a line.
enum Effect {
    Cut(Cut),
    /// No value of the line can be compared with the bound.
    Apart,
    Unknown,
}

#[derive(Clone)]
pub struct Interval<'a> {
    pub line: Line<'a>,
    low: Option<Cut>,
    high: Option<Cut>,
    /// An end that comes from a range that members fail. A near miss is there.
    missed: Option<End>,
}

impl<'a> Interval<'a> {
    /// `None` if it is proved that no value of the datatype is left.
    pub fn new(line: Line<'a>, datatype: &str, ranges: &[Range]) -> Option<Self> {
        let (least, most) = xsd::integer_range(datatype).unwrap_or_default();
        let mut interval = Self { line, low: least.map(Cut::before), high: most.map(Cut::after), missed: None };
        let (mut misses_low, mut misses_high) = (false, false);
        for range in ranges {
            match effect(line, range) {
                Effect::Apart if range.passes => return None,
                Effect::Cut(cut) if range.is_lower() && interval.low.as_ref().is_none_or(|low| cut > *low) => {
                    (interval.low, misses_low) = (Some(cut), !range.passes);
                }
                Effect::Cut(cut) if !range.is_lower() && interval.high.as_ref().is_none_or(|high| cut < *high) => {
                    (interval.high, misses_high) = (Some(cut), !range.passes);
                }
                _ => {}
            }
        }
        interval.missed = if misses_low { Some(End::Least) } else { misses_high.then_some(End::Greatest) };
        let is_empty = match line {
            Line::Duration { .. } => ranges.iter().any(|a| ranges.iter().any(|b| durations_clash(a, b))),
            Line::Float | Line::Double => {
                let (low, high) = (interval.low.clone(), interval.high.clone());
                low.unwrap_or(Cut::before(-infinity())) >= high.unwrap_or(Cut::after(infinity()))
            }
            // A day in another zone starts up to 14 hours before or after that day in UTC.
            Line::Calendar { has_zone: true, .. } => interval.has_no_room() || interval.in_points(ZONES).has_no_room(),
            _ => interval.in_points(0).has_no_room(),
        };
        (!is_empty).then(|| interval.in_points(0))
    }

    fn has_no_room(&self) -> bool {
        matches!((&self.low, &self.high), (Some(low), Some(high)) if low >= high)
    }

    /// On a line of whole points, the interval from the first that is inside to the last, after widening it.
    fn in_points(&self, widening: i64) -> Self {
        let last_below = |cut: &Cut, shift: i64| match self.line {
            Line::Calendar { datatype, .. } => {
                let second = cut.last_whole().to_i128().unwrap_or_default() + i128::from(shift);
                xsd::period_at(datatype, second).into()
            }
            _ => cut.last_whole(),
        };
        if !matches!(self.line, Line::Integer | Line::Calendar { .. }) {
            return self.clone();
        }
        let low = self.low.as_ref().map(|low| Cut::before(last_below(low, -widening) + 1));
        let high = self.high.as_ref().map(|high| Cut::after(last_below(high, widening)));
        Self { low, high, ..*self }
    }

    fn contains(&self, point: &BigDecimal) -> bool {
        self.low.as_ref().is_none_or(|low| low.is_below(point))
            && self.high.as_ref().is_none_or(|high| !high.is_below(point))
    }

    /// Whether a point is inside or at an end.
    fn touches(&self, point: &BigDecimal) -> bool {
        self.low.as_ref().is_none_or(|low| low.at <= *point) && self.high.as_ref().is_none_or(|high| *point <= high.at)
    }

    pub fn end(&self, end: End) -> Option<BigDecimal> {
        let at = &if end == End::Least { &self.low } else { &self.high }.as_ref()?.at;
        // An end that is next to a floating-point bound has a long tail of digits.
        let rounded = at.with_scale_round(5, RoundingMode::HalfEven);
        let is_tail = at.normalized().fractional_digit_count() > 6 && self.line == Line::Decimal;
        Some(if is_tail && self.touches(&rounded) { rounded } else { at.clone() })
    }

    /// Whether [`Interval::around`] lists every spelling of every value. The year 0 has two.
    pub fn is_listable(&self) -> bool {
        let Line::Calendar { datatype, has_zone: false } = self.line else { return false };
        let year_one = BigDecimal::from(xsd::period_at(datatype, -62_135_596_800));
        self.high.is_some() && self.low.as_ref().is_some_and(|low| low.at >= year_one)
    }

    fn units(&self, from: &BigDecimal) -> Vec<BigDecimal> {
        let places = self.low.iter().chain(&self.high).map(|cut| cut.at.fractional_digit_count().max(0) as usize);
        self.line.units(from, places.max().unwrap_or(0) + 8)
    }

    /// Where to look first: at a near miss, or else at an ordinary value, or else a little way inside.
    pub fn start(&self, ordinary: BigDecimal, serial: u64) -> BigDecimal {
        if let Some(end) = self.missed.and_then(|end| self.end(end)) {
            return end;
        }
        let is_low = self.low.as_ref().is_some_and(|low| !low.is_below(&ordinary));
        let near = self.end(if is_low { End::Least } else { End::Greatest });
        let Some(near) = near.filter(|_| !self.contains(&ordinary)) else { return ordinary };
        for unit in self.units(&near) {
            let inside = |steps: u64| &near + &unit * BigDecimal::from(if is_low { 1 } else { -1 } * steps as i64);
            let room = (1..100).take_while(|&steps| self.contains(&inside(steps))).count() as u64;
            if room > 1 {
                return inside(1 + serial.wrapping_add(1) % room);
            }
        }
        // Too narrow for anything but its ends.
        self.end(if serial.is_multiple_of(2) { End::Least } else { End::Greatest }).unwrap_or(near)
    }

    /// The lexical forms of points inside, from `start` outwards, and then in ever smaller steps.
    pub fn around(&self, start: BigDecimal) -> impl Iterator<Item = String> {
        let points = self.units(&start).into_iter().flat_map(move |unit| {
            let run = |first: BigDecimal, step: BigDecimal| {
                successors(Some(first), move |point| Some(point + &step)).take_while(|point| self.touches(point)).fuse()
            };
            let (mut turn, mut other) = (run(&start + &unit, unit.clone()), run(start.clone(), -unit));
            std::iter::from_fn(move || {
                std::mem::swap(&mut turn, &mut other);
                turn.next().or_else(|| other.next())
            })
        });
        points.filter(|point| self.contains(point)).map_while(|point| self.line.lexical(&point))
    }

    /// Conditions that every spelling of a value inside meets.
    pub fn conditions(&self) -> Vec<Condition> {
        if matches!(self.line, Line::Integer | Line::Decimal) { self.usual_conditions() } else { Vec::new() }
    }

    /// Conditions that the usual spellings meet.
    pub fn usual_conditions(&self) -> Vec<Condition> {
        let above = |cut: &Cut| match self.line {
            Line::Duration { .. } => None,
            Line::Clock { .. } | Line::Calendar { .. } => {
                let text = self.line.lexical(&cut.at)?;
                // No fraction and no zone comes after a tilde.
                Condition::text_above(&[text.trim_end_matches('Z'), if cut.is_after { "~" } else { "" }].concat(), true)
            }
            _ => Condition::number_above(&cut.at, !cut.is_after),
        };
        let below = self.high.as_ref().and_then(above).map(|above| above.when(false));
        self.low.as_ref().and_then(above).into_iter().chain(below).collect()
    }
}

/// Durations are ordered only in part, so all that follows from two ranges is what transitivity gives.
fn durations_clash(passed: &Range, other: &Range) -> bool {
    let (Some(a), Some(b), true) = (&passed.bound, &other.bound, passed.passes) else { return false };
    let Some(order) = a.compare(b) else { return false };
    let order = order.then(passed.cuts_after().cmp(&other.cuts_after()));
    passed.is_lower() != other.is_lower() && if passed.is_lower() { order.is_ge() } else { order.is_le() }
}

fn effect(line: Line, range: &Range) -> Effect {
    let Some((bound, at)) = range.bound.as_ref().and_then(|bound| Some((bound, exact(bound)?))) else {
        return Effect::Apart;
    };
    let is_after = range.cuts_after();
    let cut = |at: Option<BigDecimal>, is_after| at.map_or(Effect::Unknown, |at| Effect::Cut(Cut { at, is_after }));
    // A decimal is rounded before it is compared, so all that is sure is that it is on this side of a neighbour.
    let rounded = |below: Option<BigDecimal>, above: Option<BigDecimal>| {
        let sure = match (range.is_lower(), is_after) {
            (true, false) => below,
            (false, true) => above,
            _ => Some(at.clone()),
        };
        cut(sure.filter(|sure| sure.abs() < infinity() && at.abs() < infinity()), range.is_lower())
    };
    match (line, bound) {
        (Line::Integer | Line::Decimal, Value::Decimal(_))
        | (Line::Float, Value::Float(_))
        | (Line::Duration { .. }, Value::Duration(_)) => cut(Some(at), is_after),
        (Line::Integer | Line::Decimal, Value::Float(it)) => rounded(shortest(it.next_down()), shortest(it.next_up())),
        (Line::Integer | Line::Decimal, Value::Double(it)) => rounded(shortest(it.next_down()), shortest(it.next_up())),
        (Line::Float, Value::Decimal(it)) => cut(it.text().parse::<f32>().ok().and_then(shortest), is_after),
        (Line::Float, Value::Double(it)) => {
            let nearest = *it as f32;
            cut(shortest(nearest), if f64::from(nearest) == *it { is_after } else { f64::from(nearest) < *it })
        }
        (Line::Double, Value::Decimal(_) | Value::Float(_) | Value::Double(_)) => {
            cut(bound.number().and_then(shortest), is_after)
        }
        (Line::Clock { datatype, has_zone } | Line::Calendar { datatype, has_zone }, Value::Instant(instant))
            if Instant::at(datatype, 0, "", has_zone).is_some_and(|own| own.is_like(instant)) =>
        {
            Effect::Cut(match (has_zone == instant.has_zone(), range.looks_up()) {
                (true, _) => Cut { at, is_after },
                (false, true) => Cut::after(at + ZONES),
                (false, false) => Cut::before(at - ZONES),
            })
        }
        _ => Effect::Apart,
    }
}
