//! A rough cut of SPARQL text into tokens, for what must be done before the real parser sees it.

use crate::support::{limits, text};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Variable,
    /// A keyword, a number or a prefixed name.
    Word,
    /// A string or an IRI.
    Quoted,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub offset: usize,
}

impl<'t> Token<'t> {
    /// Whether it is this keyword or mark.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn variable(&self) -> Option<&'t str> {
        (self.kind == Kind::Variable).then(|| &self.text[1..])
    }

    pub fn prefix(&self) -> Option<&'t str> {
        self.text.split_once(':').map(|split| split.0).filter(|&prefix| self.kind == Kind::Word && prefix != "_")
    }

    pub fn place(&self, query: &str) -> String {
        let (line, column) = text::position(query.as_bytes(), self.offset);
        format!("line {line}, column {column}")
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

/// Of the string that starts `rest`, in any of the four kinds of quotes.
pub fn string_length(rest: &str) -> usize {
    let quote = if rest.starts_with("\"\"\"") || rest.starts_with("'''") { &rest[..3] } else { &rest[..1] };
    let mut at = quote.len();
    while at < rest.len() && !rest.as_bytes()[at..].starts_with(quote.as_bytes()) {
        at += if rest.as_bytes()[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(rest.len())
}

fn word_length(rest: &str) -> usize {
    // A number ends where a name would go on, as in `1-2`.
    let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
    let mut escaped = false;
    let is_end = |c: char| {
        let goes_on = escaped || is_name_char(c) || c == '.' || !is_number && matches!(c, '-' | ':' | '%' | '\\');
        escaped = c == '\\' && !escaped;
        !goes_on
    };
    let word = &rest[..rest.find(is_end).unwrap_or(rest.len())];
    let trimmed = word.trim_end_matches('.');
    (trimmed.len() + usize::from(trimmed.ends_with('\\'))).min(word.len())
}

pub fn split(query: &str) -> Vec<Token<'_>> {
    each(query).collect()
}

pub fn each(query: &str) -> impl Iterator<Item = Token<'_>> {
    let mut offset = 0;
    let next = move || {
        let first = query[offset..].chars().next()?;
        let rest = &query[offset..];
        let after_first = |is_end: fn(char) -> bool| rest[1..].find(is_end).map_or(rest.len(), |end| end + 1);
        let (kind, length) = match first {
            ' ' | '\t' | '\n' | '\r' => (None, 1),
            '#' => (None, after_first(|c| matches!(c, '\n' | '\r'))),
            '"' | '\'' => (Some(Kind::Quoted), string_length(rest)),
            '<' => match after_first(|c| c <= ' ' || "<>\"{}|^`".contains(c)) {
                end if rest[end..].starts_with('>') => (Some(Kind::Quoted), end + 1),
                _ => (Some(Kind::Mark), 1),
            },
            '?' | '$' if rest[1..].starts_with(is_name_char) => {
                (Some(Kind::Variable), after_first(|c| !is_name_char(c)))
            }
            c if is_name_char(c) || c == ':' => (Some(Kind::Word), word_length(rest)),
            _ => (Some(Kind::Mark), 1),
        };
        let token = kind.map(|kind| Token { kind, text: &rest[..length], offset });
        offset += length;
        Some(token)
    };
    std::iter::from_fn(next).flatten()
}

/// The text with each token replaced, and all else as it was.
pub fn rewrite<'t>(
    query: &str,
    tokens: &[Token<'t>],
    mut replace: impl FnMut(usize, &Token<'t>) -> Cow<'t, str>,
) -> String {
    let (mut text, mut end) = (String::with_capacity(query.len()), 0);
    for (position, token) in tokens.iter().enumerate() {
        text.extend([&query[end..token.offset], &replace(position, token)]);
        end = token.offset + token.text.len();
    }
    text + &query[end..]
}

/// Refuses what would take the parser, which recurses and backtracks, too deep or too long.
/// The blocks of `INSERT DATA` and `DELETE DATA` are flat, and may be of any length.
pub fn check_size(query: &str, tokens: &[Token]) -> Result<(), String> {
    // For each open bracket, how many times the parser may read what is inside it.
    let mut readings: Vec<u64> = Vec::new();
    let (mut count, mut reread, mut is_data) = (0, 0u64, false);
    for (position, token) in tokens.iter().enumerate() {
        let outer = readings.last().copied().unwrap_or(1);
        match token.text {
            "{" | "(" | "[" => readings.push(outer.saturating_mul(attempts(&tokens[..position], &tokens[position..]))),
            "}" | ")" | "]" => drop(readings.pop()),
            ";" if readings.is_empty() => (count, is_data) = (0, false),
            _ => is_data |= readings.is_empty() && token.is("DATA"),
        }
        count += usize::from(!is_data || matches!(token.text, "<" | "!"));
        // What looks like an IRI may be an expression with no spaces, as in `?a<f(f(?b))&&?c>1`.
        let hidden = if token.text.starts_with('<') { bracket_depth(token.text) } else { 0 };
        let again = outer.saturating_mul(4u64.saturating_pow(hidden)) - 1;
        reread = reread.saturating_add(again.saturating_mul(1 + token.text.len() as u64 / 32));
        let fault = if readings.len() > limits::QUERY_DEPTH {
            format!("is nested deeper than the limit of {}", limits::QUERY_DEPTH)
        } else if count > limits::QUERY_TOKENS {
            format!("is longer than the limit of {} tokens", limits::QUERY_TOKENS)
        } else if reread > limits::QUERY_REREAD_TOKENS {
            "nests negations or function calls too deeply to be parsed within the limit".to_owned()
        } else {
            continue;
        };
        return Err(format!("at {} it {fault}", token.place(query)));
    }
    Ok(())
}

/// How many of spargebra's grammar rules may each read the bracket that starts `rest`. They multiply with nesting.
fn attempts(before: &[Token], rest: &[Token]) -> u64 {
    let is_overloaded = before.last().is_some_and(|name| {
        let is_custom = name.prefix().is_some() || name.kind == Kind::Quoted;
        let is_named = |known: &&str| name.text.to_ascii_uppercase().ends_with(known);
        rest[0].is("(") && (is_custom || ["REGEX", "SUBSTR", "REPLACE", "GROUP_CONCAT"].iter().any(is_named))
    });
    // `NOT EXISTS` is the longest name that can stand between the two.
    let mark = before.iter().rev().take(3).find(|token| token.kind == Kind::Mark);
    let is_negated = mark.is_some_and(|mark| mark.is("!"));
    let is_annotation = rest.get(1).is_some_and(|next| next.is("|"));
    (1 + u64::from(is_overloaded || is_annotation)) * (1 + u64::from(is_negated))
}

fn bracket_depth(text: &str) -> u32 {
    let (mut depth, mut deepest) = (0u32, 0);
    for byte in text.bytes() {
        depth = (depth + u32::from(byte == b'(')).saturating_sub(u32::from(byte == b')'));
        deepest = deepest.max(depth);
    }
    deepest
}
