//! Where in a Turtle file each triple was written.
//!
//! oxttl does not say. So it is fed a word at a time, and a triple is placed at the words that completed it.

use super::terse::{COMMENT, IRI, LONG_STRING, STRING};
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::{
    collections::VecDeque,
    sync::{Arc, LazyLock},
};

/// Both count from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Position {
    pub line: u64,
    pub column: usize,
}

impl Default for Position {
    fn default() -> Self {
        Self { line: 1, column: 1 }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Place {
    pub file: Arc<str>,
    /// Known in Turtle, TriG, N-Triples and N-Quads.
    pub position: Option<Position>,
}

/// A word or a mark, with the space and comments after it. oxttl needs those to know that the word has ended.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let word = format!(r#"(?:{LONG_STRING}|{STRING}|""|''|{IRI}|\\.|[^\s"'<#\\;,\[\](){{}}])+"#);
    Regex::new(&format!(r"(?s-u)\A(?:{word}|[^#])?(?:\s|{COMMENT})*")).expect("a fixed pattern")
});

#[derive(Default)]
pub(super) struct Feeder {
    next: Position,
    /// Of the last word, if no mark has come since.
    word: Option<Position>,
    /// Of the last predicate and object, or of the object alone after a comma or in a list.
    pair: Position,
    /// Each open bracket, with the position of the pair whose object it starts.
    open: Vec<(u8, Position)>,
    /// Of the pairs whose object is a string that has not come out. oxttl waits to see whether a tag follows.
    strings: VecDeque<Position>,
}

impl Feeder {
    /// The start of `text`, to be fed next.
    pub fn next_piece<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let piece = &text[..PIECE.find(text).map_or(text.len(), |found| found.end())];
        let is_in_list = matches!(self.open.last(), Some((b'(', _)));
        let pair = self.word.take().filter(|_| !is_in_list).unwrap_or(self.next);
        match piece.first() {
            Some(&bracket @ (b'[' | b'(')) => {
                self.open.push((bracket, pair));
                self.pair = pair;
            }
            Some(b']' | b')') => self.pair = self.open.pop().map_or(self.pair, |(_, start)| start),
            Some(b';' | b',' | b'.' | b'{' | b'}' | b'#' | b' ' | b'\t' | b'\r' | b'\n') => {}
            _ => (self.pair, self.word) = (pair, Some(self.next)),
        }
        if matches!(piece.first(), Some(b'"' | b'\'')) {
            self.strings.push_back(pair);
        }
        for character in piece.chars() {
            self.next = match character {
                '\n' => Position { line: self.next.line + 1, column: 1 },
                _ => Position { column: self.next.column + 1, ..self.next },
            };
        }
        piece
    }

    /// Of a triple that the last piece completed.
    pub fn position(&mut self, has_literal: bool) -> Position {
        if has_literal { self.strings.pop_front().unwrap_or(self.pair) } else { self.pair }
    }
}
