//! Plain Turtle statements, spelt straight as our terms.
//!
//! Reading is most of a `validate` on real shapes, and oxttl spends most of that on allocating each term. This reader
//! reports no errors: it stops before the first statement that it is not sure of, and oxttl goes on from there.

use super::{odd, read::Sink};
use crate::{
    rdf::{
        literal,
        vocab::{RDF, XSD, XSD_STRING},
    },
    support::{Map, error::Result},
};
use memchr::memchr2;
use oxiri::Iri;
use oxttl::trig::LowLevelTriGParser;
use std::fmt::Write;

/// The reader recurses, and oxttl does not.
const DEPTH: usize = 64;

/// Where a term starts and ends in [`Reader::terms`].
type Span = (usize, usize);

/// Reads statements under the directives that `parser` has seen, and returns how many bytes they took.
pub(super) fn read(text: &[u8], parser: &LowLevelTriGParser, sink: Sink) -> Result<usize> {
    let Ok(text) = str::from_utf8(text) else { return Ok(0) };
    let mut reader = Reader {
        text,
        at: 0,
        prefixes: parser.prefixes().filter(|(_, iri)| odd::has_scheme(iri) && odd::is_writable(iri)).collect(),
        base: parser.base_iri().map(Iri::parse_unchecked),
        terms: String::new(),
        triples: Vec::new(),
        lexical: String::new(),
    };
    let mut done = 0;
    while reader.statement().is_some() {
        for triple in reader.triples.drain(..) {
            let [s, p, o] = triple.map(|(start, end)| &reader.terms[start..end]);
            sink([s, p, o, ""])?;
        }
        reader.terms.clear();
        done = reader.at;
    }
    Ok(done)
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
    prefixes: Map<&'t str, &'t str>,
    base: Option<Iri<&'t str>>,
    /// The text of the statement's terms.
    terms: String,
    triples: Vec<[Span; 3]>,
    /// The string that was read last, unescaped.
    lexical: String,
}

/// The bytes of a name that is all ASCII, besides `:` and `%`.
const IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
        byte += 1;
    }
    table
};

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Passes white space and comments.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.at += self.rest().iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))?;
            match self.rest() {
                rest @ [b'#', ..] => self.at += memchr2(b'\n', b'\r', rest)?,
                rest => return rest.first().copied(),
            }
        }
    }

    fn takes(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn spell(&mut self, pieces: &[&str]) -> Span {
        let start = self.terms.len();
        pieces.iter().for_each(|piece| self.terms.push_str(piece));
        (start, self.terms.len())
    }

    fn statement(&mut self) -> Option<()> {
        let first = self.peek()?;
        let subject = self.node(0)?;
        if first != b'[' || self.triples.is_empty() || self.peek()? != b'.' {
            self.properties(subject, 0)?;
        }
        (self.takes(b'.') && self.rest().first().is_none_or(u8::is_ascii_whitespace)).then_some(())
    }

    fn properties(&mut self, subject: Span, depth: usize) -> Option<()> {
        loop {
            let predicate = match (self.peek()?, self.rest().get(1)?) {
                (b'a', b' ' | b'\t' | b'\r' | b'\n') => {
                    self.at += 1;
                    self.spell(&["<", RDF, "type>"])
                }
                _ => self.iri()?,
            };
            loop {
                let object = self.object(depth)?;
                self.triples.push([subject, predicate, object]);
                if !self.takes(b',') {
                    break;
                }
            }
            if !self.takes(b';') || matches!(self.peek()?, b'.' | b']') {
                return Some(());
            }
        }
    }

    fn object(&mut self, depth: usize) -> Option<Span> {
        match self.peek()? {
            quote @ (b'"' | b'\'') => self.literal(quote),
            b'0'..=b'9' | b'+' | b'-' => self.number(),
            b't' | b'f' => {
                let start = self.at;
                match self.word(false) {
                    Some(word @ ("true" | "false")) => Some(self.spell(&["\"", word, "\"^^<", XSD, "boolean>"])),
                    _ => {
                        self.at = start;
                        self.iri()
                    }
                }
            }
            _ => self.node(depth),
        }
    }

    fn node(&mut self, depth: usize) -> Option<Span> {
        match self.rest() {
            [b'[' | b'(', ..] if depth == DEPTH => None,
            [b'[', ..] => {
                self.at += 1;
                let node = self.new_blank();
                if self.peek()? != b']' {
                    self.properties(node, depth + 1)?;
                }
                self.takes(b']').then_some(node)
            }
            [b'(', ..] => {
                self.at += 1;
                self.list(depth + 1)
            }
            [b'_', b':', first, ..] if first.is_ascii_alphanumeric() || *first == b'_' => {
                self.at += 2;
                let label = self.word(false)?;
                Some(self.spell(&["_:", label]))
            }
            _ => self.iri(),
        }
    }

    fn list(&mut self, depth: usize) -> Option<Span> {
        let [first, rest, nil] = ["first>", "rest>", "nil>"].map(|name| self.spell(&["<", RDF, name]));
        let next = |reader: &mut Self| if reader.takes(b')') { nil } else { reader.new_blank() };
        let head = next(self);
        let mut cell = head;
        while cell != nil {
            let member = self.object(depth)?;
            let after = next(self);
            self.triples.extend([[cell, first, member], [cell, rest, after]]);
            cell = after;
        }
        Some(head)
    }

    fn new_blank(&mut self) -> Span {
        let start = self.terms.len();
        let _ = write!(self.terms, "{}", oxrdf::BlankNode::default());
        (start, self.terms.len())
    }

    /// A name, less the dots after it, if what follows could be no part of one.
    fn word(&mut self, is_local: bool) -> Option<&'t str> {
        let (rest, mut length) = (self.rest(), 0);
        loop {
            length += rest[length..].iter().position(|&byte| !IN_NAME[byte as usize])?;
            match rest[length..] {
                [b':', ..] if is_local => length += 1,
                [b'%', high, low, ..] if is_local && high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => length += 3,
                [b' ' | b'\t' | b'\r' | b'\n' | b',' | b';' | b')' | b']', ..] => break,
                _ => return None,
            }
        }
        let word = self.text[self.at..self.at + length].trim_end_matches('.');
        self.at += word.len();
        Some(word)
    }

    fn iri(&mut self) -> Option<Span> {
        let rest = self.text.get(self.at..)?;
        if let Some(rest) = rest.strip_prefix('<') {
            let written = Some(&rest[..rest.find('>')?]).filter(|written| odd::is_writable(written))?;
            self.at += written.len() + 2;
            if odd::has_scheme(written) && !written.contains("/.") && !written.contains(":.") {
                return Some(self.spell(&["<", written, ">"]));
            }
            let iri = self.base?.resolve_unchecked(written);
            return (odd::has_scheme(&iri) && odd::is_writable(&iri)).then(|| self.spell(&["<", &iri, ">"]));
        }
        let prefix = &rest[..rest.bytes().position(|byte| !IN_NAME[byte as usize])?];
        let local = rest[prefix.len()..].strip_prefix(':').filter(|local| !local.starts_with(['-', '.']))?;
        let namespace = *self.prefixes.get(prefix)?;
        self.at = self.text.len() - local.len();
        let local = self.word(true)?;
        Some(self.spell(&["<", namespace, local, ">"]))
    }

    fn number(&mut self) -> Option<Span> {
        let (rest, is_part) =
            (&self.text[self.at..], |byte: u8| matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-' | b'e' | b'E'));
        let word = rest[..rest.bytes().position(|byte| !is_part(byte))?].trim_end_matches('.');
        self.at += word.len();
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_integer = |text: &str| is_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let is_decimal =
            |text: &str| text.split_once('.').is_some_and(|(whole, part)| is_integer(whole) && is_digits(part));
        let datatype = match word.split_once(['e', 'E']) {
            None if is_integer(word) => "integer>",
            None if is_decimal(word) => "decimal>",
            Some((digits, power)) if (is_integer(digits) || is_decimal(digits)) && is_integer(power) => "double>",
            _ => return None,
        };
        Some(self.spell(&["\"", word, "\"^^<", XSD, datatype]))
    }

    fn literal(&mut self, quote: u8) -> Option<Span> {
        self.string(quote)?;
        let start = self.terms.len();
        literal::write(&mut self.terms, &self.lexical, XSD_STRING, None);
        if self.rest().starts_with(b"@") {
            self.at += 1;
            let tag = self.word(false).filter(|tag| odd::is_tag(tag))?;
            let (from, _) = self.spell(&["@", tag]);
            self.terms[from..].make_ascii_lowercase();
        } else if self.rest().starts_with(b"^^") {
            self.at += 2;
            let (plain, _) = self.spell(&["^^"]);
            let (from, to) = self.iri()?;
            if self.terms[from + 1..to - 1] == *XSD_STRING {
                self.terms.truncate(plain);
            }
        }
        Some((start, self.terms.len()))
    }

    /// [`Parts`](super::parts::Parts) has refused a short string that runs over a line.
    fn string(&mut self, quote: u8) -> Option<()> {
        let long = [quote; 3];
        let quotes = if self.rest().starts_with(&long) { &long[..] } else { &long[..1] };
        self.at += quotes.len();
        self.lexical.clear();
        loop {
            let end = self.at + memchr2(quote, b'\\', self.rest())?;
            self.lexical.push_str(&self.text[self.at..end]);
            self.at = end;
            let (c, length) = match self.rest() {
                rest if rest.starts_with(quotes) => break,
                [b'\\', b'u', ..] => {
                    let digits = self.text.get(end + 2..end + 6).filter(|digits| !digits.starts_with('+'))?;
                    (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, 6)
                }
                [b'\\', b'\'', ..] => ('\'', 2),
                [b'\\', rest @ ..] => (literal::unescaped(char::from(*rest.first()?))?, 2),
                _ => (char::from(quote), 1),
            };
            self.lexical.push(c);
            self.at += length;
        }
        self.at += quotes.len();
        Some(())
    }
}
