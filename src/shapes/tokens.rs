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

    /// The text as spargebra takes it: that parser allows only one run of dots in a local name.
    pub fn parsable(&self) -> Cow<'t, str> {
        match self.text.split_once(':').filter(|(_, local)| self.prefix().is_some() && local.matches('.').count() > 1) {
            Some((prefix, local)) => format!("{prefix}:{}", local.replace("\\.", ".").replace('.', "\\.")).into(),
            None => self.text.into(),
        }
    }

    pub fn place(&self, query: &str) -> String {
        let (line, column) = text::position(query.as_bytes(), self.offset);
        format!("line {line}, column {column}")
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

fn string_length(rest: &str) -> usize {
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
    let (mut tokens, mut offset) = (Vec::new(), 0);
    while let Some(first) = query[offset..].chars().next() {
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
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], offset }));
        offset += length;
    }
    tokens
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
    let (mut depth, mut count, mut is_data) = (0usize, 0, false);
    for token in tokens {
        match token.text {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            ";" if depth == 0 => (count, is_data) = (0, false),
            _ => is_data |= depth == 0 && token.is("DATA"),
        }
        count += usize::from(!is_data || matches!(token.text, "<" | "!"));
        if depth > limits::QUERY_DEPTH {
            return Err(format!(
                "at {} it is nested deeper than the limit of {}",
                token.place(query),
                limits::QUERY_DEPTH
            ));
        }
        if count > limits::QUERY_TOKENS {
            return Err(format!(
                "at {} it is longer than the limit of {} tokens",
                token.place(query),
                limits::QUERY_TOKENS
            ));
        }
    }
    Ok(())
}

/// spargebra's message, which may list every character of a class, cut to the place and what was expected.
pub fn syntax_message(error: &spargebra::SparqlSyntaxError) -> String {
    let message = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = message.strip_prefix("error at ").and_then(|rest| rest.split_once(": "));
    match parts.and_then(|(place, cause)| Some((place.split_once(':')?, cause))) {
        Some(((line, column), cause)) => format!("at line {line}, column {column}: {}", text::shortened(cause, 160)),
        None => message,
    }
}
