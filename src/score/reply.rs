//! Finding the answer in a model's reply: the last update or patch outside its thinking.

use super::{
    fences::{self, Block, Piece},
    thinking,
};
use crate::{
    shapes::tokens::{self, Kind, Token},
    support::{
        Set,
        error::{At, Error, Result},
    },
};
use regex::Regex;
use std::sync::LazyLock;

/// How an update or its prologue begins.
static UPDATE: LazyLock<Regex> = LazyLock::new(|| {
    let edit = r"(?:INSERT|DELETE)(?:\s+(?:DATA|WHERE))?\s*\{";
    pattern(&format!(r"(?i)\b(?:PREFIX\s+[\w.-]*:\s*<|BASE\s*<|(?:WITH\s+\S+\s+)?{edit})"))
});
/// The rows of a patch, on lines that follow each other.
static PATCH: LazyLock<Regex> = LazyLock::new(|| {
    let row =
        r#"(?:[AD][ \t]+(?:<[^\s>]*>|_:\S+)[ \t]*<|T[XBCA][ \t]*\.|P[AD][ \t]+\S+[ \t]*[<".]|H[ \t]+\w+[ \t]+[<"]).*"#;
    pattern(&format!(r"(?m)^[ \t]*{row}(?:(?:\s*#.*)*\s*\n[ \t]*{row})*"))
});

/// The words that may stand outside the braces of an update.
const KEYWORDS: [&str; 18] = [
    "PREFIX", "BASE", "WITH", "USING", "NAMED", "INSERT", "DELETE", "DATA", "WHERE", "CLEAR", "DROP", "LOAD", "SILENT",
    "GRAPH", "DEFAULT", "ALL", "INTO", ";",
];
/// The operations on whole graphs.
const GRAPH_OPERATIONS: [&str; 7] = ["CLEAR", "DROP", "LOAD", "CREATE", "COPY", "MOVE", "ADD"];
const QUERIES: [&str; 4] = ["SELECT", "ASK", "CONSTRUCT", "DESCRIBE"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// What looks like an update or a patch, whether or not it parses.
struct Candidate<'r> {
    code: &'r str,
    setting: Setting,
}

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Block,
    OwnLines,
    /// After a colon, and to the end of its line.
    Announced,
    /// Often a piece of the answer that is being explained.
    Sentence,
}

/// Gives the answer to `read`. If the last update is broken, that is the error: an earlier one does not stand in for it.
pub fn read<T>(reply: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    // A literal may hold anything, so a reply that is all code is not taken apart.
    let whole = match read(reply) {
        Ok(answer) => return Ok(answer),
        Err(error) => error,
    };
    let spoken = thinking::spoken(reply);
    let pieces = spoken.passages.iter().flat_map(|passage| fences::pieces(passage));
    let candidates: Vec<Candidate> = pieces.flat_map(candidates).collect();
    match last(&candidates) {
        Some(Candidate { code, .. }) if code.trim() == reply.trim() => Err(whole),
        Some(Candidate { code, setting: Setting::Block }) => read(code).at("the reply's last code block"),
        Some(Candidate { code, .. }) => read(code).at("the reply's last update or patch"),
        None if spoken.ends_in_thought => Err(Error::input("the reply ends inside its thinking, with no answer")),
        None => {
            let last = spoken.passages.last().copied().unwrap_or_default();
            match fences::last_code_block(last) {
                Some(code) if !is_edit(code) => read(code).at("the reply's last code block"),
                Some(_) => Err(Error::input("the reply has no answer outside its thinking")),
                None => read(last).at("the reply has no code block"),
            }
        }
    }
}

/// The last one that is not an explanation of an earlier one.
fn last<'c>(candidates: &'c [Candidate<'c>]) -> Option<&'c Candidate<'c>> {
    let set_apart = candidates.iter().rposition(|it| matches!(it.setting, Setting::Block | Setting::OwnLines));
    let Some(position) = set_apart else { return candidates.last() };
    let known: Set<&str> = tokens::each(candidates[position].code).map(|token| token.text).collect();
    let is_news = |token: Token| !known.contains(token.text) && ![".", ";", "…"].contains(&token.text);
    let corrects = |it: &&Candidate| it.setting == Setting::Announced && tokens::each(it.code).any(is_news);
    candidates[position..].iter().rfind(corrects).or(candidates.get(position))
}

fn candidates(piece: Piece) -> Vec<Candidate> {
    match piece {
        Piece::Code(Block { language, .. }) if ["think", "thinking", "reasoning"].contains(&language) => Vec::new(),
        Piece::Code(block) if is_edit(block.code) || is_cut_short(block) => {
            vec![Candidate { code: block.code, setting: Setting::Block }]
        }
        Piece::Code(_) => Vec::new(),
        Piece::Prose(prose) => in_prose(prose),
    }
}

fn is_any(token: &Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.is(word))
}

/// Whether a block is meant as an update or a patch, and not as a query, as Turtle or as words.
fn is_edit(code: &str) -> bool {
    let tokens = tokens::split(code);
    let edits = |pair: &[Token]| is_any(&pair[0], &["INSERT", "DELETE"]) && is_any(&pair[1], &["DATA", "WHERE", "{"]);
    let mut body = tokens.iter().skip_while(|token| is_any(token, &["PREFIX", "BASE"]) || is_name(token));
    let edits_graph = body.next().is_some_and(|token| is_any(token, &GRAPH_OPERATIONS))
        && body.next().is_some_and(|token| is_name(token) || is_any(token, &KEYWORDS));
    tokens.windows(2).any(edits) || edits_graph || PATCH.is_match(code)
}

/// Whether a reply ends in a block that may be the start of an update.
fn is_cut_short(Block { code, language, is_closed }: Block) -> bool {
    let opens = |token: Token| ["PREFIX", "BASE", "INSERT", "DELETE"].contains(&token.text);
    let is_sparql =
        language.eq_ignore_ascii_case("sparql") || language.is_empty() && tokens::each(code).next().is_some_and(opens);
    !is_closed && is_sparql && !tokens::each(code).any(|token| is_any(&token, &QUERIES))
}

fn is_name(token: &Token) -> bool {
    token.prefix().is_some()
        || token.kind == Kind::Quoted && token.text.starts_with('<') && !token.text.starts_with("</")
}

fn in_prose(prose: &str) -> Vec<Candidate<'_>> {
    let mut spans: Vec<_> = PATCH.find_iter(prose).map(|rows| rows.range()).collect();
    let mut from = 0;
    while let Some(opening) = UPDATE.find_at(prose, from) {
        let (start, extent) = (opening.start(), extent(&prose[opening.start()..]));
        if is_edit(&prose[start..start + extent]) {
            // What follows a misspelt operation is not an update of its own.
            let is_rest = prose[from..start].trim_end_matches([' ', '\t', '\r', '\n', ';']).ends_with('}');
            spans.push(if is_rest { from } else { start }..start + extent);
        }
        from = opening.end().max(start + extent);
    }
    spans.sort_by_key(|span| span.end);
    let candidate = |span: std::ops::Range<usize>| {
        let before = prose[..span.start].trim_end_matches([' ', '\t']);
        let after = prose[span.end..].trim_start_matches([' ', '\t', '\r', ';']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '>']);
        let ends_line = after.is_empty() || after.starts_with(['\n', '<', '#']);
        let is_announced = before.trim_end_matches(['`', '*', ' ']).ends_with(':')
            && after.trim_start_matches(['`', '*', '.', '\r']).chars().next().is_none_or(|next| next == '\n');
        let setting = match (starts_line && ends_line, is_announced) {
            (true, _) => Setting::OwnLines,
            (_, true) => Setting::Announced,
            _ => Setting::Sentence,
        };
        Candidate { code: &prose[span], setting }
    };
    spans.into_iter().map(candidate).collect()
}

/// The length of the update that starts a text. It ends where the prose goes on, or with the text if a brace stays open.
fn extent(text: &str) -> usize {
    let (mut depth, mut end, mut is_whole) = (0usize, 0, false);
    for token in tokens::each(text) {
        // Between operations only a semicolon or a capital keyword goes on, since "Delete" may as well open a sentence.
        let goes_on = match is_whole {
            true => KEYWORDS.contains(&token.text) || ["insert", "where", "using"].contains(&token.text),
            false => depth > 0 || token.is("{") || is_name(&token) || KEYWORDS.iter().any(|word| token.is(word)),
        };
        if !goes_on {
            // Braces there tell of an operation that is misspelt. To leave it out would score half an answer.
            let line = text[token.offset..].lines().next().unwrap_or_default();
            let is_broken =
                line.contains(['{', '}']) && !line.contains('`') && !QUERIES.iter().any(|word| token.is(word));
            if is_broken && end > 0 {
                return token.offset + line.len();
            }
            break;
        }
        depth = (depth + usize::from(token.is("{"))).saturating_sub(usize::from(token.is("}")));
        is_whole = depth == 0 && (token.is("}") || token.is("ALL") || token.is("DEFAULT"));
        if is_whole || is_name(&token) {
            end = token.offset + token.text.len();
        }
    }
    if depth > 0 { text.len() } else { end }
}
