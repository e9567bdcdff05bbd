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
        text: Block { bytes: Vec::new(), line: 1 },
        fed: 0,
    };
    let mut is_windows = None;
    for block in source.blocks(BLOCK_BYTES)? {
        let bytes = block?.bytes;
        outlet.see(&bytes);
        reader.forget_fed_lines();
        // Turtle keeps the line breaks inside a long string. In a file saved with CRLF throughout they are the
        // editor's, not the author's, and would change every multi-line literal and query.
        if *is_windows.get_or_insert_with(|| bytes.find_iter("\n").all(|end| bytes[..end].ends_with(b"\r"))) {
            bytes.replace_into("\r\n", "\n", &mut reader.text.bytes);
        } else {
            reader.text.bytes.extend(bytes);
        }
        reader.advance(outlet)?;
    }
    if reader.fed < reader.text.bytes.len() {
        return Err(reader.error_at(reader.fed, "this long string has no closing quotes"));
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
    /// The last block, after the lines of a long string that had not ended before it.
    text: Block,
    /// How much of it the parser has had.
    fed: usize,
}

impl Reader {
    fn forget_fed_lines(&mut self) {
        let end = self.text.bytes[..self.fed].rfind_byte(b'\n').map_or(0, |last| last + 1);
        self.text.line += self.text.bytes[..end].find_iter("\n").count() as u64;
        self.text.bytes.drain(..end);
        self.fed -= end;
    }

    fn advance(&mut self, outlet: &mut Outlet) -> Result<()> {
        let sound = if self.format == Format::Turtle { &SOUND_TURTLE } else { &SOUND_TRIG };
        let end = self.fed + sound.find(&self.text.bytes[self.fed..]).map_or(0, |found| found.end());
        while self.fed < end {
            let rest = &self.text.bytes[self.fed..end];
            let piece = self.feeder.as_mut().map_or(rest, |feeder| feeder.next_piece(rest));
            self.parser.extend_from_slice(piece);
            self.fed += piece.len();
            self.drain(outlet)?;
        }
        match &self.text.bytes[end..] {
            [] => Ok(()),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
                if self.text.bytes.len() - end <= limits::TERM_BYTES {
                    return Ok(());
                }
                let line = self.text.line + text::position(&self.text.bytes, end).0 as u64 - 1;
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
            if let Some(feeder) = &mut self.feeder {
                outlet.notes.positions.push(feeder.position(quad.object.is_literal()));
            }
            outlet.put(quad)?.map_err(|unfit| Error::input(unfit.to_string()).at(&self.name))?;
        }
        Ok(())
    }

    fn error_at(&self, offset: usize, cause: &str) -> Error {
        let (line, column) = text::position(&self.text.bytes, offset);
        self.error(self.text.line + line as u64 - 1, column, cause)
    }

    fn error(&self, line: u64, column: usize, cause: &str) -> Error {
        let text = line.checked_sub(self.text.line).and_then(|at| ByteSlice::lines(&*self.text.bytes).nth(at as usize));
        syntax_error(&self.name, (line, column), cause, text.unwrap_or_default(), self.format)
    }
}
