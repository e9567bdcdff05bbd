//! The lexical spaces of the XSD datatypes that RDF uses.

mod datetime;
pub mod open;
pub mod value;

pub use datetime::{is_temporal, period_at, period_start};

use crate::rdf::{Literal, vocab::LANG_STRING};
use datetime::Instant;
use regex::Regex;
use std::sync::LazyLock;
use value::Decimal;

/// XML's `NameStartChar` less the colon, and what `NameChar` adds to it, as the inside of a regex class.
pub const NAME_START: &str = r"A-Z_a-z\x{C0}-\x{D6}\x{D8}-\x{F6}\x{F8}-\x{2FF}\x{370}-\x{37D}\x{37F}-\x{1FFF}\x{200C}\x{200D}\x{2070}-\x{218F}\x{2C00}-\x{2FEF}\x{3001}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFFD}\x{10000}-\x{EFFFF}";
pub const NAME_REST: &str = r"\-.0-9\x{B7}\x{300}-\x{36F}\x{203F}\x{2040}";

/// The least and greatest value of `xsd:integer` or of a type derived from it.
pub fn integer_range(datatype: &str) -> Option<(Option<i128>, Option<i128>)> {
    let signed = |bits: u32| (Some(-(1i128 << (bits - 1))), Some((1i128 << (bits - 1)) - 1));
    let unsigned = |bits: u32| (Some(0), Some((1i128 << bits) - 1));
    Some(match datatype {
        "integer" => (None, None),
        "nonNegativeInteger" => (Some(0), None),
        "positiveInteger" => (Some(1), None),
        "nonPositiveInteger" => (None, Some(0)),
        "negativeInteger" => (None, Some(-1)),
        "long" => signed(64),
        "int" => signed(32),
        "short" => signed(16),
        "byte" => signed(8),
        "unsignedLong" => unsigned(64),
        "unsignedInt" => unsigned(32),
        "unsignedShort" => unsigned(16),
        "unsignedByte" => unsigned(8),
        _ => return None,
    })
}

pub fn is_integer(lexical: &str, (least, most): (Option<i128>, Option<i128>)) -> bool {
    let digits = lexical.strip_prefix(['+', '-']).unwrap_or(lexical);
    let value = || lexical.parse().unwrap_or(if lexical.starts_with('-') { i128::MIN } else { i128::MAX });
    !digits.is_empty()
        && digits.bytes().all(|b| b.is_ascii_digit())
        && least.is_none_or(|least| value() >= least)
        && most.is_none_or(|most| value() <= most)
}

pub fn is_floating(lexical: &str) -> bool {
    let (mantissa, exponent) = lexical.split_once(['e', 'E']).unwrap_or((lexical, "0"));
    matches!(lexical, "INF" | "+INF" | "-INF" | "NaN")
        || Decimal::parse(mantissa).is_some() && is_integer(exponent, (None, None))
}

macro_rules! fits {
    ($text:expr, $($pattern:tt)*) => {{
        static REGEX: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&format!("^(?:{})$", format_args!($($pattern)*))).expect("a fixed pattern"));
        REGEX.is_match($text)
    }};
}

fn is_duration(lexical: &str) -> bool {
    !lexical.ends_with(['P', 'T'])
        && fits!(lexical, r"-?P([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\.[0-9]+)?S)?)?")
}

fn is_base64(lexical: &str) -> bool {
    is_token(lexical)
        && fits!(
            &lexical.replace(' ', ""),
            "([A-Za-z0-9+/]{{4}})*([A-Za-z0-9+/]{{2}}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)?"
        )
}

fn is_token(lexical: &str) -> bool {
    !lexical.contains(['\t', '\n', '\r']) && !lexical.contains("  ") && lexical.trim_matches(' ') == lexical
}

pub fn is_language_tag(text: &str) -> bool {
    fits!(text, "[a-zA-Z]{{1,8}}(-[a-zA-Z0-9]{{1,8}})*")
}

/// Whether the lexical form belongs to the datatype. Any form belongs to a datatype that we don't know.
pub fn is_well_formed(literal: &Literal) -> bool {
    let lexical = &*literal.lexical;
    let Some(datatype) = literal.xsd() else { return literal.datatype != LANG_STRING || literal.language.is_some() };
    match datatype {
        "string" | "anyURI" => true,
        "integer" => is_integer(lexical, (None, None)),
        "boolean" => matches!(lexical, "true" | "false" | "1" | "0"),
        "decimal" => Decimal::parse(lexical).is_some(),
        "float" | "double" => is_floating(lexical),
        "duration" => is_duration(lexical),
        "yearMonthDuration" => is_duration(lexical) && !lexical.contains(['D', 'T']),
        "dayTimeDuration" => is_duration(lexical) && !lexical.split('T').next().is_some_and(|d| d.contains(['Y', 'M'])),
        "hexBinary" => lexical.len().is_multiple_of(2) && lexical.bytes().all(|b| b.is_ascii_hexdigit()),
        "base64Binary" => is_base64(lexical),
        "normalizedString" => !lexical.contains(['\t', '\n', '\r']),
        "token" => is_token(lexical),
        "language" => is_language_tag(lexical),
        "NMTOKEN" => fits!(lexical, "[:{NAME_START}{NAME_REST}]+"),
        "Name" => fits!(lexical, "[:{NAME_START}][:{NAME_START}{NAME_REST}]*"),
        "NCName" => fits!(lexical, "[{NAME_START}][{NAME_START}{NAME_REST}]*"),
        _ if is_temporal(datatype) => Instant::parse(lexical, datatype).is_some(),
        _ => integer_range(datatype).is_none_or(|range| is_integer(lexical, range)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rdf::literal;

    #[test]
    fn lexical_spaces_follow_xsd() {
        let table: &[(&str, &[&str], &[&str])] = &[
            ("integer", &["+0", "-007", "9223372036854775808000000000000000000000000"], &["", "1.0", " 1", "1e2", "+"]),
            ("unsignedLong", &["18446744073709551615", "-0"], &["18446744073709551616", "-1"]),
            ("decimal", &["1.", ".5", "-0.0"], &[".", "1e1", "1,5"]),
            ("double", &["1e5", "-.5E-2", "INF", "NaN"], &["inf", "nan", "1e", "Infinity", "1e1.5"]),
            ("boolean", &["1", "false"], &["True", "yes"]),
            (
                "date",
                &["2000-02-29", "12024-01-01Z", "2024-01-01-14:00"],
                &["1900-02-29", "2024-1-1", "2024-01-01+14:01"],
            ),
            ("time", &["24:00:00", "01:02:03.5Z"], &["24:00:01", "01:02", "01:02:03."]),
            ("dateTimeStamp", &["2024-01-01T00:00:00Z"], &["2024-01-01T00:00:00"]),
            ("gMonthDay", &["--02-29"], &["--02-30"]),
            ("duration", &["P1Y2M", "-PT1.5S"], &["P", "P1DT", "1D"]),
            ("dayTimeDuration", &["P1DT2M"], &["P2M"]),
            ("hexBinary", &["", "0aFF"], &["abc", "0g"]),
            ("base64Binary", &["YQ==", "YW Jj"], &["YR==", "YQ="]),
            ("NCName", &["é-1"], &["1a", "a:b"]),
        ];
        for (datatype, good, bad) in table {
            for (forms, expected) in [(good, true), (bad, false)] {
                for form in *forms {
                    let text = literal::xsd(form, datatype);
                    assert_eq!(is_well_formed(&Literal::parse(&text).unwrap()), expected, "{text}");
                }
            }
        }
    }
}
