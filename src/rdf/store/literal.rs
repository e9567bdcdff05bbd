//! Literals to and from their N-Triples text.

use crate::rdf::vocab::{LANG_STRING, XSD, XSD_STRING};
use std::{borrow::Cow, fmt::Write};

#[derive(Clone, Debug, PartialEq)]
pub struct Literal<'t> {
    pub lexical: Cow<'t, str>,
    pub datatype: &'t str,
    pub language: Option<&'t str>,
}

impl<'t> Literal<'t> {
    /// Reads text that [`write`] wrote. `None` for any other kind of term.
    pub fn parse(text: &'t str) -> Option<Self> {
        let text = text.strip_prefix('"')?;
        let end = if text.ends_with('"') { text.len() - 1 } else { memchr::memrchr(b'"', text.as_bytes())? };
        let (quoted, suffix) = (&text[..end], &text[end + 1..]);
        let language = suffix.strip_prefix('@');
        let plain = if language.is_some() { LANG_STRING } else { XSD_STRING };
        let datatype = suffix.strip_prefix("^^<").and_then(|rest| rest.strip_suffix('>')).unwrap_or(plain);
        Some(Self { lexical: unescape(quoted), datatype, language })
    }

    /// The datatype's name, if it is one of XSD's.
    pub fn xsd(&self) -> Option<&'t str> {
        self.datatype.strip_prefix(XSD)
    }

    pub fn is_string(&self) -> bool {
        self.datatype == XSD_STRING
    }

    /// A string, with or without a language.
    pub fn is_text(&self) -> bool {
        self.is_string() || self.language.is_some()
    }

    /// The text of a literal like this one, with another lexical form.
    pub fn with_lexical(&self, lexical: &str) -> String {
        text(lexical, self.datatype, self.language)
    }

    pub fn to_oxrdf(&self) -> oxrdf::Literal {
        match self.language {
            Some(language) => oxrdf::Literal::new_language_tagged_literal_unchecked(&*self.lexical, language),
            None => oxrdf::Literal::new_typed_literal(&*self.lexical, oxrdf::NamedNode::new_unchecked(self.datatype)),
        }
    }
}

fn text(lexical: &str, datatype: &str, language: Option<&str>) -> String {
    let mut text = String::with_capacity(lexical.len() + datatype.len() + 8);
    write(&mut text, lexical, datatype, language);
    text
}

pub fn string(lexical: &str) -> String {
    text(lexical, XSD_STRING, None)
}

pub fn typed(lexical: &str, datatype: &str) -> String {
    text(lexical, datatype, None)
}

pub fn xsd(lexical: &str, name: &str) -> String {
    text(lexical, &[XSD, name].concat(), None)
}

pub fn tagged(lexical: &str, language: &str) -> String {
    text(lexical, LANG_STRING, Some(&language.to_ascii_lowercase()))
}

/// Appends the canonical N-Triples form.
pub(in crate::rdf) fn write(out: &mut String, lexical: &str, datatype: &str, language: Option<&str>) {
    out.push('"');
    // 0xef starts U+FFFE and U+FFFF.
    let is_special = |b: u8| (b < 0x20) | matches!(b, b'"' | b'\\' | 0x7f | 0xef);
    let mut done = 0;
    for (start, block) in (0..).step_by(32).zip(lexical.as_bytes().chunks(32)) {
        if block.iter().fold(false, |found, &b| found | is_special(b)) {
            for (at, _) in (start..).zip(block).filter(|(_, b)| is_special(**b)) {
                out.push_str(&lexical[done..at]);
                done = at + lexical[at..].chars().next().map_or(0, |c| escape(out, c));
            }
        }
    }
    out.push_str(&lexical[done..]);
    out.push('"');
    match language {
        Some(language) => out.extend(["@", language]),
        None if datatype != XSD_STRING => out.extend(["^^<", datatype, ">"]),
        None => {}
    }
}

const ESCAPES: [(char, char); 7] =
    [('\u{8}', 'b'), ('\t', 't'), ('\n', 'n'), ('\u{c}', 'f'), ('\r', 'r'), ('"', '"'), ('\\', '\\')];

/// Returns the length of `c`.
fn escape(out: &mut String, c: char) -> usize {
    match ESCAPES.iter().find(|(raw, _)| *raw == c) {
        Some(&(_, letter)) => out.extend(['\\', letter]),
        None if matches!(c, '\0'..='\u{1f}' | '\u{7f}' | '\u{fffe}' | '\u{ffff}') => {
            _ = write!(out, "\\u{:04X}", u32::from(c))
        }
        None => out.push(c),
    }
    c.len_utf8()
}

/// What a backslash and a letter stand for.
pub(in crate::rdf) fn unescaped(letter: char) -> Option<char> {
    ESCAPES.iter().find(|(_, known)| *known == letter).map(|&(raw, _)| raw)
}

fn unescape(quoted: &str) -> Cow<'_, str> {
    if !quoted.bytes().fold(false, |found, b| found | (b == b'\\')) {
        return quoted.into();
    }
    let (mut lexical, mut rest) = (String::with_capacity(quoted.len()), quoted);
    while let Some((plain, escape)) = rest.split_once('\\') {
        lexical.push_str(plain);
        let mut chars = escape.chars();
        lexical.extend(match chars.next() {
            None => Some('\\'),
            Some('u') => {
                u32::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).ok().and_then(char::from_u32)
            }
            Some(letter) => unescaped(letter),
        });
        rest = chars.as_str();
    }
    (lexical + rest).into()
}

/// SPARQL's `langMatches`: basic filtering of RFC 4647.
pub fn language_matches(tag: &str, range: &str) -> bool {
    if range == "*" {
        return !tag.is_empty();
    }
    tag.split_at_checked(range.len())
        .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(range) && (rest.is_empty() || rest.starts_with('-')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_what_oxrdf_writes_and_reads_back() {
        for lexical in ["", "plain", "a\"b\\c\\u0041", "\n\r\t\u{8}\u{c}\0\u{1b}\u{7f}", "é\u{ffff}\u{fb01}😀"] {
            let text = string(lexical);
            assert_eq!(text, oxrdf::Literal::new_simple_literal(lexical).to_string());
            assert_eq!(Literal::parse(&text).unwrap().lexical, lexical);
        }
    }
}
