//! Turtle and TriG, cut into parts that can be parsed side by side.
//!
//! oxttl's own split guesses, and can cut inside a long string. Here every string, IRI and comment is followed from
//! the start of the file, and a part ends only at a line that ends a statement. Each part is read after the prefixes,
//! the base and the graph name that hold where it starts.

use super::{
    odd, plain,
    read::{Format, Outlet, syntax_error},
};
use crate::support::{
    error::{Error, Result},
    input::{Blocks, Source},
    limits, text,
};
use bstr::ByteSlice;
use memchr::{memchr2, memchr3};
use oxttl::{TriGParser, trig::LowLevelTriGParser};
use std::{ops::Range, sync::Arc};

const PART_BYTES: usize = 1 << 18;

pub(super) struct Part {
    pub name: String,
    format: Format,
    /// The directives that hold at its start and at its end.
    prologues: [Arc<str>; 2],
    /// What opened the graph that it starts in.
    opener: Vec<u8>,
    pub text: Vec<u8>,
    /// The first place after its directives that is between statements and outside a graph.
    body: Option<usize>,
    line: u64,
    end: End,
}

enum End {
    Cut {
        in_graph: bool,
    },
    File,
    /// Nothing can be read from this offset on.
    Fault(usize, &'static str),
}

/// The directives that a parser has seen, on one line.
fn prologue(parser: &LowLevelTriGParser) -> String {
    let prefix = |(prefix, iri)| format!("@prefix {prefix}: <{}> . ", odd::escaped(iri));
    let mut directives: Vec<String> = parser.prefixes().map(prefix).collect();
    directives.sort_unstable();
    directives.extend(parser.base_iri().map(|base| format!("@base <{}> . ", odd::escaped(base))));
    directives.concat()
}

impl Part {
    pub fn read(&self, outlet: &mut Outlet) -> Result<()> {
        let (text, closer): (&[u8], &[u8]) = match self.end {
            End::Cut { in_graph: true } => (&self.text, b"}"),
            End::Fault(offset, _) => (&self.text[..offset], b""),
            _ => (&self.text, b""),
        };
        let mut parser = TriGParser::new().lenient().low_level();
        let error_at = |offset: usize, cause: &dyn std::fmt::Display| {
            let (line, column) = text::position(&self.text, offset);
            let text = self.text.lines().nth(line - 1).unwrap_or_default();
            syntax_error(&self.name, (self.line + line as u64 - 1, column), cause, text, self.format)
        };
        let head = [self.prologues[0].as_bytes(), &self.opener, b"\n"].concat();
        // A parser that has failed may go on failing for ever, so the first error ends it.
        let drain = |parser: &mut LowLevelTriGParser, outlet: &mut Outlet, unseen: usize| -> Result<()> {
            while let Some(quad) = parser.parse_next() {
                let offset = |error: &oxttl::TurtleSyntaxError| error.location().start.offset as usize + unseen;
                let quad =
                    quad.map_err(|error| error_at(offset(&error).saturating_sub(head.len()), &error.message()))?;
                outlet.put(quad)?.map_err(|unfit| Error::input(unfit.to_string()).at(&self.name))?;
            }
            Ok(())
        };
        let (start, body) = text.split_at(self.body.unwrap_or(text.len()));
        parser.extend_from_slice(&[&head, start].concat());
        drain(&mut parser, outlet, 0)?;
        let plain = plain::read(body, &parser, outlet.sink)?;
        parser.extend_from_slice(&[&body[plain..], closer].concat());
        if !matches!(self.end, End::Fault(..)) {
            parser.end();
        }
        drain(&mut parser, outlet, plain)?;
        match self.end {
            End::Fault(offset, cause) => return Err(error_at(offset, &cause)),
            End::Cut { .. } if *prologue(&parser) != *self.prologues[1] => {
                return Err(error_at(0, &"a PREFIX or BASE after this line needs white space before it"));
            }
            End::Cut { .. } => {}
            End::File => {
                outlet.notes.prefixes = parser.prefixes().map(|(prefix, iri)| (prefix.into(), iri.into())).collect();
                outlet.notes.base = parser.base_iri().map(str::to_owned);
            }
        }
        Ok(())
    }
}

pub(super) struct Parts {
    name: String,
    format: Format,
    blocks: Option<Blocks>,
    is_windows: Option<bool>,
    /// Has been given the directives, and nothing else.
    directives: LowLevelTriGParser,
    prologue: Arc<str>,
    opener: Vec<u8>,
    /// Whole lines, from the start of the next part.
    text: Vec<u8>,
    line: u64,
    scan: Scan,
}

/// How far the text has been followed.
#[derive(Default)]
struct Scan {
    at: usize,
    /// Where the statement began, if one has.
    statement: Option<usize>,
    is_directive: bool,
    /// Where an unfinished long string began.
    long_string: Option<usize>,
    /// What opened the graph that `at` is in.
    opener: Vec<u8>,
    directives: Vec<Range<usize>>,
    body: Option<usize>,
}

impl Parts {
    pub fn new(source: Source, format: Format, base: &str) -> Result<Self> {
        let parser = TriGParser::new().lenient().with_base_iri(base).map_err(|error| Error::input(error.to_string()));
        let directives = parser?.low_level();
        Ok(Self {
            name: source.name(),
            format,
            blocks: Some(source.blocks(PART_BYTES)?),
            is_windows: None,
            prologue: prologue(&directives).into(),
            directives,
            opener: Vec::new(),
            text: Vec::new(),
            line: 1,
            scan: Scan { body: Some(0), ..Scan::default() },
        })
    }

    fn part(&mut self) -> Result<Part> {
        loop {
            // With very many prefixes, reading them again for each part must not outweigh the part.
            let least = PART_BYTES.max(8 * self.prologue.len());
            if let Some(end) = self.scan.follow(&self.text, least, self.format) {
                return Ok(self.take(end));
            }
            if self.scan.long_string.is_some_and(|start| self.text.len() - start > limits::TERM_BYTES) {
                let line = self.line + text::position(&self.text, self.scan.long_string.unwrap_or(0)).0 as u64 - 1;
                let (name, limit) = (&self.name, limits::TERM_BYTES >> 20);
                return Err(Error::limit(format!(
                    "{name}:{line}: this string is longer than the limit of {limit} MiB"
                )));
            }
            let Some(block) = self.blocks.as_mut().and_then(Iterator::next) else { return Ok(self.take(End::File)) };
            // Turtle keeps the line breaks inside a long string. In a file saved with CRLF throughout they are the
            // editor's, not the author's, and would change every multi-line literal and query.
            let bytes = block?.bytes;
            let all_crlf = || memchr::memchr_iter(b'\n', &bytes).all(|end| bytes[..end].ends_with(b"\r"));
            if *self.is_windows.get_or_insert_with(all_crlf) {
                bytes.replace_into("\r\n", "\n", &mut self.text);
            } else {
                self.text.extend_from_slice(&bytes);
            }
        }
    }

    fn take(&mut self, end: End) -> Part {
        let rest = if let End::Cut { .. } = end { self.text.split_off(self.scan.at) } else { Vec::new() };
        let text = std::mem::replace(&mut self.text, rest);
        let before = self.prologue.clone();
        if !matches!(end, End::Cut { .. }) {
            self.blocks = None;
        } else if !self.scan.directives.is_empty() {
            for directive in self.scan.directives.drain(..).map(|range| &text[range]) {
                self.directives.extend_from_slice(directive);
                self.directives.extend_from_slice(if directive.starts_with(b"@") { b" .\n\n" } else { b"\n\n" });
                // The part itself reports what is wrong with one.
                while self.directives.parse_next().is_some() {}
            }
            self.prologue = prologue(&self.directives).into();
        }
        let line = self.line;
        self.line += memchr::memchr_iter(b'\n', &text).count() as u64;
        self.scan.at = 0;
        Part {
            name: self.name.clone(),
            format: self.format,
            prologues: [before, self.prologue.clone()],
            opener: std::mem::replace(&mut self.opener, self.scan.opener.clone()),
            text,
            body: std::mem::replace(&mut self.scan.body, self.scan.opener.is_empty().then_some(0)),
            line,
            end,
        }
    }
}

impl Iterator for Parts {
    type Item = Result<Part>;

    fn next(&mut self) -> Option<Self::Item> {
        self.blocks.as_ref()?;
        Some(self.part().inspect_err(|_| self.blocks = None))
    }
}

/// The bytes that end a name, a number or a keyword.
const ENDS_WORD: [bool; 256] = {
    let (mut table, marks, mut at) = ([false; 256], b" \t\r\n<\"'#\\{}[](),;@", 0);
    while at < marks.len() {
        table[marks[at] as usize] = true;
        at += 1;
    }
    table
};

impl Scan {
    /// Goes on to the end of a part of at least `least` bytes, or else to the end of the text.
    fn follow(&mut self, text: &[u8], least: usize, format: Format) -> Option<End> {
        if let Some(start) = self.long_string {
            self.finish_long_string(text, start)?;
        }
        while let Some(&byte) = text.get(self.at) {
            let start = self.at;
            self.at += 1;
            let rest = &text[self.at..];
            match byte {
                b' ' | b'\t' | b'\r' => {}
                // A graph that is named `[]` cannot be opened again.
                b'\n' if self.at >= least && self.statement.is_none() && !self.opener.contains(&b'[') => {
                    return Some(End::Cut { in_graph: !self.opener.is_empty() });
                }
                b'\n' if self.statement.is_none() && self.opener.is_empty() => _ = self.body.get_or_insert(self.at),
                b'\n' => {}
                b'#' => self.at += memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                b'{' if format == Format::Turtle => {
                    return Some(End::Fault(start, "Turtle has no { }; a file with named graphs is TriG, *.trig"));
                }
                b'{' => self.opener = text[self.statement.take().unwrap_or(start)..self.at].to_vec(),
                b'}' => (self.statement, self.opener) = (None, Vec::new()),
                b'<' => {
                    let Some(end) = memchr3(b'>', b'<', b'\n', rest).filter(|&end| rest[end] == b'>') else {
                        return Some(End::Fault(start, "this < starts no IRI, or one with no closing >"));
                    };
                    self.at += end + 1;
                    let statement = *self.statement.get_or_insert(start);
                    if std::mem::take(&mut self.is_directive) {
                        self.directives.push(statement..self.at);
                        self.body = None;
                        // `@prefix` goes on to a dot.
                        self.statement.take_if(|_| text[statement] != b'@');
                    }
                }
                b'"' | b'\'' => {
                    self.statement.get_or_insert(start);
                    if rest.starts_with(&[byte, byte]) {
                        (self.long_string, self.at) = (Some(start), start + 3);
                        self.finish_long_string(text, start)?;
                    } else if self.finish_string(text, byte).is_none() {
                        return Some(End::Fault(start, "this string has no closing quote on its line"));
                    }
                }
                b'[' | b']' | b'(' | b')' | b',' | b';' => drop(self.statement.get_or_insert(start)),
                _ => self.word(text, start),
            }
        }
        None
    }

    fn word(&mut self, text: &[u8], start: usize) {
        loop {
            self.at += text[self.at..].iter().take_while(|&&byte| !ENDS_WORD[byte as usize]).count();
            if text.get(self.at) != Some(&b'\\') {
                break;
            }
            self.at = text.len().min(self.at + 2);
        }
        let mut word = &text[start..self.at];
        if word.len() > 1 && word[0] == b'.' && !word[1].is_ascii_digit() {
            (self.statement, word) = (None, &word[1..]);
        }
        if self.statement.is_none() {
            self.statement = Some(self.at - word.len());
            let keyword = word.strip_prefix(b"@").and_then(|word| word.split_str(":").next()).unwrap_or(word);
            self.is_directive = keyword.eq_ignore_ascii_case(b"prefix") || keyword.eq_ignore_ascii_case(b"base");
        }
        if word.ends_with(b".") && !word.ends_with(b"\\.") {
            (self.statement, self.is_directive) = (None, false);
        }
    }

    fn finish_string(&mut self, text: &[u8], quote: u8) -> Option<()> {
        loop {
            self.at += memchr3(quote, b'\\', b'\n', text.get(self.at..)?)? + 1;
            match text[self.at - 1] {
                b'\n' => return None,
                b'\\' => self.at += 1,
                _ => return Some(()),
            }
        }
    }

    fn finish_long_string(&mut self, text: &[u8], start: usize) -> Option<()> {
        let quote = text[start];
        while let Some(found) = memchr2(quote, b'\\', &text[self.at..]) {
            self.at += found;
            if text[self.at..].starts_with(&[quote; 3]) {
                (self.long_string, self.at) = (None, self.at + 3);
                return Some(());
            }
            self.at = text.len().min(self.at + if text[self.at] == quote { 1 } else { 2 });
        }
        self.at = text.len();
        None
    }
}
