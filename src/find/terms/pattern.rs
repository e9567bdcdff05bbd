//! A pattern as its author wrote it, and the pieces of its text.

use super::automaton::Automaton;
use crate::{rdf::regex, shapes};
use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
    sync::Arc,
};

/// Equal by text and flags, and cheap to clone.
#[derive(Clone)]
pub struct Pattern {
    regex: regex::Regex,
    flags: Arc<str>,
}

/// Whether it is proved that an expression finds a match in every text.
pub fn matches_everything(regex: &regex::Regex) -> bool {
    let others = || Some(Automaton::searching(&regex.structure()?)?.complement());
    regex.is_regular()
        && ["", " ", "\n!"].iter().all(|text| regex.is_match(text).unwrap_or(false))
        && others().is_some_and(|others| others.distance(0).is_none())
}

impl From<&shapes::Regex> for Pattern {
    fn from(regex: &shapes::Regex) -> Self {
        Self { regex: regex.compiled.clone(), flags: regex.flags.as_str().into() }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (self.text(), self.flags()) == (other.text(), other.flags())
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.text(), self.flags()).hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "/{}/{}", self.text(), self.flags())
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Role {
    Anchor,
    /// The start of a group, with what says which kind of group it is.
    Open,
    Close,
    Bar,
    Repeat,
    Class,
    Literal,
    /// A back-reference, a quotation or a change of flags.
    Other,
}

pub(super) struct Piece {
    pub role: Role,
    pub span: Range<usize>,
    /// How many groups are around it. A group's own brackets are outside it.
    pub depth: usize,
}

impl Pattern {
    /// `None` if it does not compile.
    pub fn new(text: &str, flags: &str) -> Option<Self> {
        Some(Self { regex: regex::compile(text, flags).ok()?, flags: flags.into() })
    }

    pub fn text(&self) -> &str {
        self.regex.as_str()
    }

    pub fn flags(&self) -> &str {
        &self.flags
    }

    pub fn compiled(&self) -> &regex::Regex {
        &self.regex
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.regex.is_match(text).unwrap_or(false)
    }

    pub(super) fn pieces(&self) -> Vec<Piece> {
        let (text, mut pieces) = (self.text(), Vec::new());
        let (mut start, mut depth) = (0, 0usize);
        while let Some(first) = text[start..].chars().next() {
            let is_quoted = self.flags.contains('q');
            let (role, length) = if is_quoted { (Role::Literal, first.len_utf8()) } else { piece(&text[start..]) };
            depth = depth.saturating_sub(usize::from(role == Role::Close));
            pieces.push(Piece { role, span: start..start + length, depth });
            depth += usize::from(role == Role::Open);
            start += length;
        }
        pieces
    }

    /// `^(?=A)(?!B)C` as `^A`, `^B` and `^C`, each with whether a text must match it. `None` for any other form.
    pub(super) fn without_look_aheads(&self) -> Option<Vec<(Self, bool)>> {
        let (text, pieces) = (self.text(), self.pieces());
        let is_in_the_way = |piece: &Piece| piece.role == Role::Other || piece.role == Role::Bar && piece.depth == 0;
        if self.flags.contains(['m', 'x', 'q']) || pieces.iter().any(is_in_the_way) {
            return None;
        }
        let (mut parts, mut at, mut is_anchored) = (Vec::new(), 0, false);
        while let Some(piece) = pieces.get(at) {
            match &text[piece.span.clone()] {
                "^" => is_anchored = true,
                open @ ("(?=" | "(?!") => {
                    at += pieces[at..].iter().position(|other| other.role == Role::Close && other.depth == 0)?;
                    let inside = &text[piece.span.end..pieces[at].span.start];
                    parts.push((Self::new(&format!("^(?:{inside})"), &self.flags)?, open == "(?="));
                }
                _ => break,
            }
            at += 1;
        }
        let rest = pieces.get(at).map_or("", |piece| &text[piece.span.start..]);
        if parts.is_empty() || !is_anchored {
            return None;
        }
        // This does not compile if the rest starts with a repeat.
        parts.push((Self::new(&format!("^(?:{rest})"), &self.flags)?, true));
        Some(parts)
    }
}

/// The role and the length in bytes of the piece that `text` starts with.
fn piece(text: &str) -> (Role, usize) {
    let through = |ends: &[char]| text.find(ends).map_or(text.len(), |at| at + 1);
    let repeat = |length: usize| (Role::Repeat, length + usize::from(text[length..].starts_with(['?', '+'])));
    match text.chars().next().unwrap_or_default() {
        '^' | '$' => (Role::Anchor, 1),
        '|' => (Role::Bar, 1),
        ')' => (Role::Close, 1),
        '(' if text.starts_with("(?") => {
            let length = through(&[':', '=', '!', '>', ')']);
            (if text[..length].ends_with(')') { Role::Other } else { Role::Open }, length)
        }
        '(' => (Role::Open, 1),
        '*' | '+' | '?' => repeat(1),
        '{' => repeat(through(&['}'])),
        '.' => (Role::Class, 1),
        '[' => (Role::Class, class_length(text)),
        '\\' => escape(text),
        other => (Role::Literal, other.len_utf8()),
    }
}

/// As [`piece`], for a text that starts with a backslash.
pub(super) fn escape(text: &str) -> (Role, usize) {
    let through = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    let chars = |count: usize| text.chars().take(count).map(char::len_utf8).sum();
    let has_braces = text.get(2..).is_some_and(|rest| rest.starts_with('{'));
    match text.chars().nth(1).unwrap_or_default() {
        'p' | 'P' => (Role::Class, if has_braces { through("}") } else { chars(3) }),
        'x' => (Role::Literal, if has_braces { through("}") } else { chars(4) }),
        'u' => (Role::Literal, chars(6)),
        'Q' => (Role::Other, through(r"\E")),
        'k' => (Role::Other, through(">")),
        '1'..='9' => (Role::Other, 2),
        'b' | 'B' | 'A' | 'z' | 'Z' => (Role::Anchor, 2),
        letter if "sdwich".contains(letter.to_ascii_lowercase()) => (Role::Class, 2),
        _ => (Role::Literal, chars(2)),
    }
}

fn class_length(text: &str) -> usize {
    let (mut depth, mut is_escaped, mut follows_dash) = (1, false, false);
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '[' if follows_dash => depth += 1,
            ']' if !is_escaped => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return at + 1;
        }
        follows_dash = c == '-' && !is_escaped && !matches!(&text[..at], "[" | "[^");
        is_escaped = c == '\\' && !is_escaped;
    }
    text.len()
}
