//! Turtle and TriG, read by oxttl.
//!
//! Only its lenient mode keeps [odd](super::odd) IRIs. That mode also lets a string or an IRI run on past its line, and
//! takes any `\` in a name for an escape, so it is fed only the text that has none of those faults.

use super::{
    places::Feeder,
    read::{Format, Outlet, syntax_error},
};
use crate::support::{
    error::{Error, Result},
    input::{Block, Source},
    limits, text,
};
use bstr::ByteSlice;
use oxttl::{TriGParser, trig::LowLevelTriGParser};
use regex::bytes::Regex;
use std::sync::LazyLock;

const BLOCK_BYTES: usize = 1 << 20;

pub(super) const LONG_STRING: &str = r#""""(?:"{0,2}(?:[^"\\]|\\.))*"""|'''(?:'{0,2}(?:[^'\\]|\\.))*'''"#;
pub(super) const STRING: &str = r#""(?:[^"\\\n]|\\.)+"|'(?:[^'\\\n]|\\.)+'"#;
pub(super) const IRI: &str = r"<[^<>\n]*>";
pub(super) const COMMENT: &str = r"#[^\n\r]*";

/// Matches a text up to its first fault. `forbidden` has the marks that the syntax lacks.
fn sound_text(forbidden: &str) -> Regex {
    let unquoted = format!(r#"[^"'<#\\{forbidden}]|{IRI}|{COMMENT}|\\[_~.!$&'()*+,;=/?#@%-]"#);
    // Two quotes are an empty string only if no third follows.
    Regex::new(&format!(r#"(?s-u)\A(?:{LONG_STRING}|{STRING}|(?:""|'')?(?:{unquoted}))*"#)).expect("a fixed pattern")
}

static SOUND_TURTLE: LazyLock<Regex> = LazyLock::new(|| sound_text("{"));
static SOUND_TRIG: LazyLock<Regex> = LazyLock::new(|| sound_text(""));

pub(super) fn read(source: Source, format: Format, base: &str, outlet: &mut Outlet) -> Result<()> {
    let parser = TriGParser::new().lenient().with_base_iri(base).map_err(|error| Error::input(error.to_string()))?;
    let mut reader = Reader {
        name: source.name(),
        format,
        parser: parser.low_level(),
        feeder: outlet.wanted.places.then(Feeder::default),
        unread: Block { bytes: Vec::new(), line: 1 },
    };
    let mut is_windows = None;
    for block in source.blocks(BLOCK_BYTES)? {
        let bytes = block?.bytes;
        outlet.see(&bytes);
        // Turtle keeps the line breaks inside a long string. In a file saved with CRLF throughout they are the
        // editor's, not the author's, and would change every multi-line literal and query.
        if *is_windows.get_or_insert_with(|| bytes.find_iter("\n").all(|end| bytes[..end].ends_with(b"\r"))) {
            bytes.replace_into("\r\n", "\n", &mut reader.unread.bytes);
        } else {
            reader.unread.bytes.extend(bytes);
        }
        reader.advance(outlet)?;
    }
    if !reader.unread.bytes.is_empty() {
        return Err(reader.error_at(0, "this long string has no closing quotes"));
    }
    reader.parser.end();
    reader.drain(outlet)?;
    outlet.notes.prefixes = reader.parser.prefixes().map(|(prefix, iri)| (prefix.into(), iri.into())).collect();
    outlet.notes.base = reader.parser.base_iri().map(str::to_owned);
    Ok(())
}

struct Reader {
    name: String,
    format: Format,
    parser: LowLevelTriGParser,
    feeder: Option<Feeder>,
    /// Between blocks, it holds a long string that has not ended yet, or nothing.
    unread: Block,
}

impl Reader {
    fn advance(&mut self, outlet: &mut Outlet) -> Result<()> {
        let sound = if self.format == Format::Turtle { &SOUND_TURTLE } else { &SOUND_TRIG };
        let end = sound.find(&self.unread.bytes).map_or(0, |found| found.end());
        let mut fed = 0;
        while fed < end {
            let rest = &self.unread.bytes[fed..end];
            let piece = self.feeder.as_mut().map_or(rest, |feeder| feeder.next_piece(rest));
            self.parser.extend_from_slice(piece);
            fed += piece.len();
            self.drain(outlet)?;
        }
        match &self.unread.bytes[end..] {
            rest @ ([] | [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) if rest.len() <= limits::TERM_BYTES => {
                self.unread.line += self.unread.bytes.drain(..end).filter(|&byte| byte == b'\n').count() as u64;
                Ok(())
            }
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
                let line = self.unread.line + text::position(&self.unread.bytes, end).0 as u64 - 1;
                let (name, limit) = (&self.name, limits::TERM_BYTES >> 20);
                Err(Error::limit(format!("{name}:{line}: this string is longer than the limit of {limit} MiB")))
            }
            [b'{', ..] => Err(self.error_at(end, "Turtle has no { }; a file with named graphs is TriG, *.trig")),
            [b'<', ..] => Err(self.error_at(end, "this < starts no IRI, or one with no closing >")),
            [b'\\', ..] => Err(self.error_at(end, r"in a prefixed name, \ escapes only punctuation")),
            _ => Err(self.error_at(end, "this string has no closing quote on its line")),
        }
    }

    /// A parser that has failed may go on failing for ever, so the first error ends it.
    fn drain(&mut self, outlet: &mut Outlet) -> Result<()> {
        while let Some(quad) = self.parser.parse_next() {
            let quad = quad.map_err(|error| {
                let start = error.location().start;
                self.error(start.line + 1, start.column as usize + 1, error.message())
            })?;
            if let Some(feeder) = &self.feeder {
                outlet.notes.positions.push(feeder.position());
            }
            outlet.put(quad)?.map_err(|unfit| Error::input(unfit.to_string()).at(&self.name))?;
        }
        Ok(())
    }

    fn error_at(&self, offset: usize, cause: &str) -> Error {
        let (line, column) = text::position(&self.unread.bytes, offset);
        self.error(self.unread.line + line as u64 - 1, column, cause)
    }

    fn error(&self, line: u64, column: usize, cause: &str) -> Error {
        let text =
            line.checked_sub(self.unread.line).and_then(|at| ByteSlice::lines(&*self.unread.bytes).nth(at as usize));
        syntax_error(&self.name, (line, column), cause, text.unwrap_or_default(), self.format)
    }
}
