//! The date and time types of XSD 1.1, with years of any size that fits 64 bits.

use std::cmp::Ordering;

/// Which fields each type writes, in order: `Y`ear, `M`onth, `D`ay, `T`ime; the rest stands for itself.
fn layout(datatype: &str) -> Option<&'static str> {
    Some(match datatype {
        "dateTime" | "dateTimeStamp" => "Y-M-DtT",
        "date" => "Y-M-D",
        "time" => "T",
        "gYearMonth" => "Y-M",
        "gYear" => "Y",
        "gMonthDay" => "--M-D",
        "gMonth" => "--M",
        "gDay" => "---D",
        _ => return None,
    })
}

pub fn is_temporal(datatype: &str) -> bool {
    layout(datatype).is_some()
}

/// A point on the time line.
#[derive(Clone, Debug, PartialEq)]
pub struct Instant {
    layout: &'static str,
    /// Since 1970, in UTC if there is a zone.
    seconds: i128,
    /// The digits after the point, with no trailing zero.
    fraction: String,
    has_zone: bool,
}

struct Cursor<'t>(&'t str);

impl<'t> Cursor<'t> {
    fn eat(&mut self, c: char) -> Option<()> {
        self.0.strip_prefix(c).map(|rest| self.0 = rest)
    }

    fn digits(&mut self) -> &'t str {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits
    }

    fn two(&mut self, least: i128, most: i128) -> Option<i128> {
        Some(self.digits()).filter(|digits| digits.len() == 2)?.parse().ok().filter(|n| (least..=most).contains(n))
    }

    fn year(&mut self) -> Option<i128> {
        let sign = self.eat('-').map_or(1, |()| -1);
        let digits = Some(self.digits()).filter(|d| d.len() == 4 || d.len() > 4 && !d.starts_with('0'))?;
        Some(sign * i128::from(digits.parse::<u64>().ok()?))
    }

    /// Seconds into the day, and their fraction.
    fn time(&mut self) -> Option<(i128, &'t str)> {
        let hour = self.two(0, 24)?;
        let minute = self.eat(':').and_then(|()| self.two(0, 59))?;
        let second = self.eat(':').and_then(|()| self.two(0, 59))?;
        let fraction = match self.eat('.') {
            Some(()) => Some(self.digits()).filter(|digits| !digits.is_empty())?.trim_end_matches('0'),
            None => "",
        };
        (hour < 24 || minute + second == 0 && fraction.is_empty())
            .then_some((hour * 3600 + minute * 60 + second, fraction))
    }

    /// Seconds east of UTC.
    fn zone(&mut self) -> Option<i128> {
        if self.eat('Z').is_some() {
            return Some(0);
        }
        let sign = self.eat('+').map(|()| 1).or_else(|| self.eat('-').map(|()| -1))?;
        let minutes = self.two(0, 14)? * 60 + self.eat(':').and_then(|()| self.two(0, 59))?;
        (minutes <= 14 * 60).then_some(sign * minutes * 60)
    }
}

fn days_in(year: i128, month: i128) -> i128 {
    match month {
        2 => 28 + i128::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn days_since_1970(year: i128, month: i128, day: i128) -> i128 {
    let leap_days = |year: i128| year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let months: i128 = (1..month).map(|month| days_in(year, month)).sum();
    365 * (year - 1970) + leap_days(year - 1) - leap_days(1969) + months + day - 1
}

/// The year, month and day that is `days` after 1970-01-01.
fn civil(days: i128) -> (i128, i128, i128) {
    let mut year = 1971 + (days * 400).div_euclid(146_097);
    while days_since_1970(year, 1, 1) > days {
        year -= 1;
    }
    let month = (1..=12).rfind(|&month| days_since_1970(year, month, 1) <= days).unwrap_or(1);
    (year, month, days - days_since_1970(year, month, 1) + 1)
}

/// How many months lie between the values of a date type. `None` if it counts days.
fn months_apart(datatype: &str) -> Option<i128> {
    match datatype {
        "gYear" => Some(12),
        "gYearMonth" | "gMonth" => Some(1),
        _ => None,
    }
}

/// The number of the day, month or year that a second since 1970 is in, whichever a date type counts.
pub fn period_at(datatype: &str, second: i128) -> i128 {
    let day = second.div_euclid(86_400);
    months_apart(datatype).map_or(day, |months| {
        let (year, month, _) = civil(day);
        (year * 12 + month - 1).div_euclid(months)
    })
}

/// The first second of a period that [`period_at`] numbers.
pub fn period_start(datatype: &str, period: i128) -> i128 {
    let first_day = |month: i128| days_since_1970(month.div_euclid(12), month.rem_euclid(12) + 1, 1);
    months_apart(datatype).map_or(period, |months| first_day(period * months)) * 86_400
}

impl Instant {
    /// The opposite of [`Instant::since_1970`].
    pub fn at(datatype: &str, seconds: i128, fraction: &str, has_zone: bool) -> Option<Self> {
        Some(Self { layout: layout(datatype)?, seconds, fraction: fraction.to_owned(), has_zone })
    }

    /// Whole seconds, and the digits after the point.
    pub fn since_1970(&self) -> (i128, &str) {
        (self.seconds, &self.fraction)
    }

    pub fn has_zone(&self) -> bool {
        self.has_zone
    }

    pub fn parse(lexical: &str, datatype: &str) -> Option<Self> {
        let layout = layout(datatype)?;
        let mut cursor = Cursor(lexical);
        // A leap year and a long month, so that `--02-29` and `---31` exist.
        let (mut year, mut month, mut day, mut time) = (1972, 1, 1, (0, ""));
        for field in layout.chars() {
            match field {
                'Y' => year = cursor.year()?,
                'M' => month = cursor.two(1, 12)?,
                'D' => day = cursor.two(1, days_in(year, month))?,
                'T' => time = cursor.time()?,
                mark => cursor.eat(mark.to_ascii_uppercase())?,
            }
        }
        let zone = if cursor.0.is_empty() { None } else { Some(cursor.zone()?) };
        let into_day = if layout == "T" { time.0 % 86_400 } else { time.0 };
        (cursor.0.is_empty() && (zone.is_some() || datatype != "dateTimeStamp")).then(|| Self {
            layout,
            seconds: days_since_1970(year, month, day) * 86_400 + into_day - zone.unwrap_or(0),
            fraction: time.1.to_owned(),
            has_zone: zone.is_some(),
        })
    }

    /// Midnight UTC on the day of a Unix time.
    pub fn midnight(unix_seconds: u64) -> Self {
        let seconds = i128::from(unix_seconds - unix_seconds % 86_400);
        Self { layout: "Y-M-DtT", seconds, fraction: String::new(), has_zone: true }
    }

    /// Whether the two have the same fields.
    pub fn is_like(&self, other: &Self) -> bool {
        self.layout == other.layout
    }

    /// XSD's partial order: a time with no zone may be anywhere within 14 hours.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let shifted = |by: i128| (self.seconds + by, &self.fraction).cmp(&(other.seconds, &other.fraction));
        let doubt = if self.has_zone == other.has_zone { 0 } else { 14 * 3600 };
        Some(shifted(doubt)).filter(|&order| self.layout == other.layout && order == shifted(-doubt))
    }

    /// Whether any two like these can be compared.
    pub fn is_in_line_with(&self, other: &Self) -> bool {
        (self.layout, self.has_zone) == (other.layout, other.has_zone)
    }

    /// A total order that agrees with [`Instant::compare`].
    pub fn sort_key(&self) -> impl Ord + use<> {
        (self.layout, self.seconds, self.fraction.clone())
    }

    /// `steps` later, in the unit that a person would get wrong: hours for a time, years for a year, else days.
    pub fn shifted(&self, steps: i128) -> Self {
        let unit = match self.layout {
            "T" => 3600,
            "Y" if steps > 0 => 367 * 86_400,
            "Y" => 364 * 86_400,
            "Y-M" | "--M" if steps > 0 => 32 * 86_400,
            "Y-M" | "--M" => 27 * 86_400,
            _ => 86_400,
        };
        Self { seconds: self.seconds + steps * unit, ..self.clone() }
    }

    /// A lexical form in UTC. For the types without a time, a zone other than UTC is not kept.
    pub fn lexical(&self) -> String {
        let (year, month, day) = civil(self.seconds.div_euclid(86_400));
        let time = self.seconds.rem_euclid(86_400);
        let point = if self.fraction.is_empty() { "" } else { "." };
        let field = |field: char| match field {
            'Y' => format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs()),
            'M' => format!("{month:02}"),
            'D' => format!("{day:02}"),
            'T' => format!("{:02}:{:02}:{:02}{point}{}", time / 3600, time / 60 % 60, time % 60, self.fraction),
            mark => mark.to_ascii_uppercase().into(),
        };
        self.layout.chars().map(field).collect::<String>() + if self.has_zone { "Z" } else { "" }
    }

    /// The same text for equal values, and only for them.
    pub fn key(&self) -> String {
        format!("{} {} {} {}", self.layout, self.seconds, self.fraction, self.has_zone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn date_time(lexical: &str) -> Instant {
        Instant::parse(lexical, "dateTime").unwrap()
    }

    #[test]
    fn the_time_line_is_unix_time() {
        assert_eq!(date_time("2001-09-09T01:46:40Z").seconds, 1_000_000_000);
        assert_eq!(Instant::midnight(1_000_000_000).lexical(), "2001-09-09T00:00:00Z");
        assert_eq!(date_time("2024-02-28T24:00:00").lexical(), "2024-02-29T00:00:00");
        assert_eq!(date_time("-0001-12-31T23:00:00-02:00").lexical(), "0000-01-01T01:00:00Z");
    }

    #[test]
    fn a_missing_zone_leaves_near_times_unordered() {
        let zoned = date_time("2000-01-16T12:00:00Z");
        assert_eq!(date_time("2000-01-16T00:00:00").compare(&zoned), None);
        assert_eq!(date_time("2000-01-15T12:00:00").compare(&zoned), Some(Ordering::Less));
    }
}
