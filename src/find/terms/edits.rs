//! The small edits of a pattern.

use super::pattern::{Pattern, Piece, Role, escape};
use crate::support::Set;
use std::ops::Range;

/// What a class may be widened by, each with one of its characters.
const ADDITIONS: [(&str, &str); 5] = [("0-9", "5"), ("a-z", "m"), ("A-Z", "M"), (r"\-", "-"), (" ", " ")];

/// A repeat, class, alternative, literal or anchor changed, in both directions. Each compiles.
pub fn pattern_edits(pattern: &Pattern) -> Vec<Pattern> {
    let mut editor = Editor { pattern, pieces: pattern.pieces(), edits: Vec::new(), texts: Set::default() };
    editor.texts.insert(pattern.text().to_owned());
    for at in 0..editor.pieces.len() {
        match editor.pieces[at].role {
            Role::Anchor => editor.replace(editor.span(at), ""),
            Role::Repeat => editor.repeat(at),
            Role::Class => editor.class(at),
            Role::Literal => editor.literal(at),
            Role::Open => editor.group(at),
            Role::Close | Role::Bar | Role::Other => {}
        }
    }
    editor.alternatives(0..editor.pieces.len(), 0);
    editor.anchors();
    editor.case();
    editor.edits
}

struct Editor<'p> {
    pattern: &'p Pattern,
    pieces: Vec<Piece>,
    edits: Vec<Pattern>,
    texts: Set<String>,
}

impl<'p> Editor<'p> {
    fn span(&self, at: usize) -> Range<usize> {
        self.pieces[at].span.clone()
    }

    fn text(&self, at: usize) -> &'p str {
        &self.pattern.text()[self.span(at)]
    }

    fn role(&self, at: usize) -> Option<Role> {
        self.pieces.get(at).map(|piece| piece.role)
    }

    fn replace(&mut self, span: Range<usize>, new: &str) {
        let text = self.pattern.text();
        let edited = [&text[..span.start], new, &text[span.end..]].concat();
        if self.texts.insert(edited.clone())
            && let Some(pattern) = Pattern::new(&edited, self.pattern.flags())
        {
            self.edits.push(pattern);
        }
    }

    fn repeat(&mut self, at: usize) {
        let Some((least, most)) = counts(self.text(at)) else { return };
        let mut others = vec![(least.saturating_add(1), most)];
        if let Some(fewer) = least.checked_sub(1) {
            others.push((fewer, most));
        }
        match most {
            Some(most) => others.extend([(least, Some(most.saturating_add(1))), (least, Some(most.saturating_sub(1)))]),
            None => others.push((least, Some(least.max(1)))),
        }
        for other in others {
            let written = match other {
                (least, Some(most)) if least > most => continue,
                (0, None) => "*".to_owned(),
                (1, None) => "+".to_owned(),
                (0, Some(1)) => "?".to_owned(),
                (1, Some(1)) => String::new(),
                (least, None) => format!("{{{least},}}"),
                (least, Some(most)) if least == most => format!("{{{least}}}"),
                (least, Some(most)) => format!("{{{least},{most}}}"),
            };
            self.replace(self.span(at), &written);
        }
    }

    fn class(&mut self, at: usize) {
        let text = self.text(at);
        if text == "." {
            return self.replace(self.span(at), r"\w");
        }
        let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let (negation, inside) = inside.strip_prefix('^').map_or(("", inside), |rest| ("^", rest));
        // Escaped, a first dash stays a dash whatever is put before it.
        let inside = inside.strip_prefix('-').map_or(inside.to_owned(), |rest| format!(r"\-{rest}"));
        let Some(listed) = Pattern::new(&format!("[{inside}]"), self.pattern.flags()) else { return };
        for (addition, sample) in ADDITIONS {
            if !listed.matches(sample) {
                self.replace(self.span(at), &format!("[{negation}{addition}{inside}]"));
            }
        }
        if inside.contains("-[") {
            return;
        }
        for member in members(&inside) {
            for smaller in narrowed(&inside[member.clone()]) {
                let rest = [&inside[..member.start], &smaller, &inside[member.end..]].concat();
                let escape = if rest.starts_with('^') { "\\" } else { "" };
                match (negation, rest.as_str()) {
                    ("^", "") => self.replace(self.span(at), "."),
                    _ => self.replace(self.span(at), &format!("[{negation}{escape}{rest}]")),
                }
            }
        }
    }

    /// Edits the last character of each run of them, and every escaped dot.
    fn literal(&mut self, at: usize) {
        let is_last = self.role(at + 1) != Some(Role::Literal);
        let is_quoted = self.pattern.flags().contains('q');
        if (is_last || self.text(at) == r"\.") && !is_quoted {
            self.replace(self.span(at), ".");
        }
        if is_last && self.role(at + 1) != Some(Role::Repeat) {
            self.replace(self.span(at), &if is_quoted { String::new() } else { format!("{}?", self.text(at)) });
        }
    }

    fn group(&mut self, open: usize) {
        let depth = self.pieces[open].depth;
        let Some(close) = (open + 1..self.pieces.len()).find(|&at| self.pieces[at].depth == depth) else { return };
        if self.text(open).ends_with(['=', '!']) {
            self.replace(self.span(open).start..self.span(close).end, "");
        }
        self.alternatives(open + 1..close, depth + 1);
    }

    /// Drops each of the alternatives that these pieces make up.
    fn alternatives(&mut self, pieces: Range<usize>, depth: usize) {
        let is_bar = |&at: &usize| self.pieces[at].role == Role::Bar && self.pieces[at].depth == depth;
        let bars: Vec<usize> = pieces.clone().filter(is_bar).collect();
        let Some(&first) = bars.first() else { return };
        self.replace(self.span(pieces.start).start..self.span(first).end, "");
        for (position, &bar) in bars.iter().enumerate() {
            let next = bars.get(position + 1).copied().unwrap_or(pieces.end);
            self.replace(self.span(bar).start..self.span(next - 1).end, "");
        }
    }

    fn anchors(&mut self) {
        let (end, last) = (self.pattern.text().len(), self.pieces.len().saturating_sub(1));
        if self.pattern.flags().contains('q') {
            return;
        }
        if self.role(0) != Some(Role::Anchor) {
            self.replace(0..0, "^");
        }
        if self.role(last) != Some(Role::Anchor) {
            self.replace(end..end, "$");
        }
    }

    fn case(&mut self) {
        let own = self.pattern.flags();
        let flags = if own.contains('i') { own.replace('i', "") } else { format!("{own}i") };
        if let Some(pattern) = Pattern::new(self.pattern.text(), &flags) {
            self.edits.push(pattern);
        }
    }
}

/// The least and the most that a repeat allows.
fn counts(repeat: &str) -> Option<(u32, Option<u32>)> {
    match repeat.chars().next()? {
        '*' => Some((0, None)),
        '+' => Some((1, None)),
        '?' => Some((0, Some(1))),
        _ => {
            let inside = repeat[1..].split('}').next()?;
            let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
            Some((least.trim().parse().ok()?, most.trim().parse().ok()))
        }
    }
}

/// Where each character, range and escape is in the inside of a class.
fn members(inside: &str) -> Vec<Range<usize>> {
    let single = |at: usize| match inside[at..].chars().next() {
        Some('\\') => escape(&inside[at..]),
        other => (Role::Literal, other.map_or(0, char::len_utf8)),
    };
    let (mut members, mut start) = (Vec::new(), 0);
    while start < inside.len() {
        let (role, length) = single(start);
        let mut end = start + length;
        if role == Role::Literal && inside[end..].starts_with('-') && end + 1 < inside.len() {
            end += 1 + single(end + 1).1;
        }
        members.push(start..end);
        start = end;
    }
    members
}

/// A member of a class dropped, and a range of letters or digits without one of its ends.
fn narrowed(member: &str) -> Vec<String> {
    let mut smaller = vec![String::new()];
    let range = if member == r"\d" { "0-9" } else { member };
    if let &[first, b'-', last] = range.as_bytes()
        && first.is_ascii_alphanumeric()
        && last.is_ascii_alphanumeric()
        && first < last
    {
        for (first, last) in [(first + 1, last), (first, last - 1)] {
            smaller.push(format!("{}-{}", char::from(first), char::from(last)));
        }
    }
    smaller
}
