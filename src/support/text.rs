//! Small helpers for text that people read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::{borrow::Cow, fmt::Write};

/// Whether a terminal would obey or hide a character.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200e}' | '\u{200f}')
}

/// Escapes what a terminal would obey or hide.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '\n' => safe.push_str("\\n"),
            '\t' => safe.push_str("\\t"),
            c if is_unprintable(c) => drop(write!(safe, "\\u{:04X}", u32::from(c))),
            c => safe.push(c),
        }
    }
    safe.into()
}

/// At most `most` characters, with an ellipsis where some were cut.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some(_) => (text.chars().take(most.saturating_sub(1)).collect::<String>() + "…").into(),
        None => text.into(),
    }
}

/// "1 case", "2 cases".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What records call a variant of an enum.
pub fn name(variant: &impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| Some(name.as_str()?.to_owned())).unwrap_or_default()
}

/// The line and column, from 1, of a byte offset.
pub fn position(text: &[u8], offset: usize) -> (usize, usize) {
    use bstr::ByteSlice;
    let before = &text[..offset.min(text.len())];
    let line_start = before.rfind_byte(b'\n').map_or(0, |end| end + 1);
    (before.find_iter("\n").count() + 1, before[line_start..].chars().count() + 1)
}

/// All but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// As [`percent_encoded`], keeping the slashes.
pub fn percent_encoded_path(path: &str) -> String {
    const IN_PATH: &AsciiSet = &RESERVED.remove(b'/');
    utf8_percent_encode(path, IN_PATH).to_string()
}

pub fn percent_decoded(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(String::from)
}

/// Whether one name could be a slip for another: in case alone, by a character, or by two in a long name. Names that
/// differ only in their numbers are different names.
pub fn is_slip(a: &str, b: &str) -> bool {
    let most = match a.len().min(b.len()) {
        0..4 => 0,
        4..12 => 1,
        _ => 2,
    };
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    a.len().abs_diff(b.len()) <= most
        && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= most
        && letters(a) != letters(b)
}

/// The likeliest of the names that `name` could be a [slip](is_slip) for.
pub fn nearest<'n>(name: &str, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let slips = names.into_iter().filter(|other| is_slip(name, other));
    slips.min_by_key(|other| (!name.eq_ignore_ascii_case(other), strsim::osa_distance(name, other), *other))
}
