//! XPath regular expressions, translated for the `regex` crate.
//!
//! Beyond XPath's grammar, forms that published shapes use are accepted with Java's meaning: `\xHH`, `\uHHHH`,
//! `\b`, any escaped punctuation, `(?:`, inline flags, and a `-` in the middle of a class.

use super::xsd::{NAME_REST, NAME_START};
use crate::support::limits;
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};
use std::{fmt::Write, iter::Peekable, str::Chars};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Invalid(String),
    /// Legal, but beyond a finite automaton or our tables.
    #[error("{0}")]
    Unsupported(String),
}

fn invalid<T>(why: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::Invalid(why.into()))
}

pub fn compile(pattern: &str, flags: &str) -> Result<Regex, Fault> {
    if pattern.len() > limits::REGEX_BYTES {
        return invalid(format!("it is longer than the limit of {} bytes", limits::REGEX_BYTES));
    }
    let mut builder = RegexBuilder::new(&translate(pattern, flags)?);
    builder.size_limit(limits::REGEX_COMPILED_BYTES).nest_limit(NEST_LIMIT);
    builder.build().or_else(|error| match error {
        regex::Error::CompiledTooBig(_) => {
            invalid(format!("it compiles to more than the limit of {} MiB", limits::REGEX_COMPILED_BYTES >> 20))
        }
        error => invalid(error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ")),
    })
}

/// The structure of a compiled expression, for building strings that match it.
pub fn structure(regex: &Regex) -> Option<Hir> {
    parse(regex.as_str())
}

/// About how many steps of a query it costs to compile an expression.
pub fn effort(pattern: &str, flags: &str) -> u64 {
    fn states(hir: &Hir) -> u64 {
        let own = match hir.kind() {
            HirKind::Literal(bytes) => bytes.0.len(),
            HirKind::Class(Class::Unicode(class)) => class.ranges().len(),
            HirKind::Repetition(it) => return states(&it.sub).saturating_mul(it.max.unwrap_or(it.min).max(1).into()),
            _ => 1,
        };
        hir.kind().subs().iter().map(states).fold(own as u64, u64::saturating_add)
    }
    let translated = translate(pattern, flags).ok().filter(|_| pattern.len() <= limits::REGEX_BYTES);
    translated.and_then(|text| parse(&text)).map_or(0, |hir| states(&hir).min(1 << 20) * 8)
}

fn parse(translated: &str) -> Option<Hir> {
    regex_syntax::ParserBuilder::new().nest_limit(NEST_LIMIT).build().parse(translated).ok()
}

/// The crate counts a repetition, an alternation and a sequence as levels too.
const NEST_LIMIT: u32 = 5 * limits::EXPRESSION_DEPTH as u32;

fn translate(pattern: &str, flags: &str) -> Result<String, Fault> {
    if let Some(flag) = flags.chars().find(|flag| !"smixq".contains(*flag)) {
        return invalid(format!("{flag:?} is not a flag"));
    }
    let out = [('i', "(?i)"), ('m', "(?m)")].iter().filter(|(flag, _)| flags.contains(*flag)).map(|f| f.1).collect();
    if flags.contains('q') {
        return Ok(out + &*regex::escape(pattern));
    }
    let packed = if flags.contains('x') { without_space(pattern) } else { pattern.to_owned() };
    let mut translator = Translator { chars: packed.chars().peekable(), out, dot_all: flags.contains('s'), depth: 0 };
    while let Some(c) = translator.chars.next() {
        translator.atom(c)?;
    }
    Ok(translator.out)
}

/// The `x` flag: white space goes, except inside a class.
fn without_space(pattern: &str) -> String {
    let (mut classes, mut escaped) = (0usize, false);
    let keep = |&c: &char| {
        if classes == 0 && matches!(c, ' ' | '\t' | '\n' | '\r') {
            return false;
        }
        match c {
            '[' if !escaped => classes += 1,
            ']' if !escaped => classes = classes.saturating_sub(1),
            _ => {}
        }
        escaped = c == '\\' && !escaped;
        true
    };
    pattern.chars().filter(keep).collect()
}

enum Escape {
    Char(char),
    Class(String),
}

struct Translator<'p> {
    chars: Peekable<Chars<'p>>,
    out: String,
    dot_all: bool,
    depth: usize,
}

impl Translator<'_> {
    fn literal(&mut self, c: char) {
        if c.is_ascii_alphanumeric() {
            self.out.push(c);
        } else {
            let _ = write!(self.out, "\\x{{{:X}}}", u32::from(c));
        }
    }

    fn nest(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > limits::EXPRESSION_DEPTH {
            return invalid(format!("it is nested deeper than the limit of {}", limits::EXPRESSION_DEPTH));
        }
        Ok(())
    }

    fn until(&mut self, end: char) -> Result<String, Fault> {
        let text = std::iter::from_fn(|| self.chars.next_if(|&c| c != end)).collect();
        self.chars.next().map_or_else(|| invalid(format!("a {end} is missing")), |_| Ok(text))
    }

    fn atom(&mut self, c: char) -> Result<(), Fault> {
        match c {
            '.' => self.out.push_str(if self.dot_all { "(?s:.)" } else { r"[^\n\r]" }),
            '[' => self.class()?,
            '(' => self.group()?,
            ')' => {
                self.depth = self.depth.saturating_sub(1);
                self.out.push(c);
            }
            '{' => {
                let counts = self.until('}')?;
                self.out.extend(["{", &counts, "}"]);
                self.refuse_possessive()?;
            }
            '*' | '+' | '?' => {
                self.out.push(c);
                self.refuse_possessive()?;
            }
            '^' | '$' | '|' => self.out.push(c),
            '\\' => match self.chars.next_if(|c| "bBAz".contains(*c)) {
                Some(anchor) => self.out.extend(['\\', anchor]),
                None => match self.escape()? {
                    Escape::Char(c) => self.literal(c),
                    // XPath's `i` flag leaves these classes alone.
                    Escape::Class(class) => self.out.extend(["(?-i:", &class, ")"]),
                },
            },
            c => self.literal(c),
        }
        Ok(())
    }

    fn refuse_possessive(&mut self) -> Result<(), Fault> {
        match self.chars.peek() {
            Some('+') => Err(Fault::Unsupported("a possessive quantifier".into())),
            _ => Ok(()),
        }
    }

    fn group(&mut self) -> Result<(), Fault> {
        self.nest()?;
        self.out.push('(');
        if self.chars.next_if_eq(&'?').is_none() {
            return Ok(());
        }
        let flags: String = std::iter::from_fn(|| self.chars.next_if(|c| "ims".contains(*c))).collect();
        match self.chars.next() {
            Some(':') if !flags.contains('s') => self.out.extend(["?", &flags, ":"]),
            Some(')') if self.depth == 1 => {
                self.depth = 0;
                self.dot_all |= flags.contains('s');
                self.out.extend(["?", &flags, ")"]);
            }
            _ => return Err(Fault::Unsupported("a look-around or another special group".into())),
        }
        Ok(())
    }

    fn escape(&mut self) -> Result<Escape, Fault> {
        let Some(c) = self.chars.next() else { return invalid("it ends with a backslash") };
        let members = match c.to_ascii_lowercase() {
            's' => r" \t\n\r".to_owned(),
            'd' => r"\p{Nd}".to_owned(),
            'w' => r"\p{L}\p{M}\p{N}\p{S}".to_owned(),
            'i' => format!(":{NAME_START}"),
            'c' => format!(":{NAME_START}{NAME_REST}"),
            'p' => self.property()?,
            _ => return self.escaped_char(c).map(Escape::Char),
        };
        Ok(Escape::Class(format!("[{}{members}]", if c.is_ascii_uppercase() { "^" } else { "" })))
    }

    fn escaped_char(&mut self, c: char) -> Result<char, Fault> {
        let digits: String = match c {
            'n' => return Ok('\n'),
            'r' => return Ok('\r'),
            't' => return Ok('\t'),
            'f' => return Ok('\u{c}'),
            'x' if self.chars.next_if_eq(&'{').is_some() => self.until('}')?,
            'x' => self.chars.by_ref().take(2).collect(),
            'u' => self.chars.by_ref().take(4).collect(),
            '1'..='9' => return Err(Fault::Unsupported("a back-reference".into())),
            c if c.is_ascii_alphanumeric() => return invalid(format!("\\{c} is not an escape")),
            c => return Ok(c),
        };
        let code = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
        code.map_or_else(|| invalid(format!("\\{c}{digits} is not a character")), Ok)
    }

    fn property(&mut self) -> Result<String, Fault> {
        let name = match self.chars.next() {
            Some('{') => self.until('}')?,
            letter => letter.into_iter().collect(),
        };
        let Some(block) = name.strip_prefix("Is") else {
            let is_category = matches!(name.len(), 1 | 2) && name.bytes().all(|b| b.is_ascii_alphabetic());
            return if is_category {
                Ok(format!(r"\p{{gc={name}}}"))
            } else {
                invalid(format!("{name} is not a category"))
            };
        };
        let range = BLOCKS.iter().find(|known| known.0 == block);
        let (_, first, last) = range.ok_or_else(|| Fault::Unsupported(format!("the Unicode block {block}")))?;
        Ok(format!(r"\x{{{first:X}}}-\x{{{last:X}}}"))
    }

    fn class(&mut self) -> Result<(), Fault> {
        self.nest()?;
        self.out.push_str(if self.chars.next_if_eq(&'^').is_some() { "[[^" } else { "[[" });
        let mut is_empty = true;
        loop {
            match (self.chars.next(), self.chars.peek()) {
                (None, _) => return invalid("a ] is missing"),
                (Some(']'), _) if is_empty => return invalid("a class is empty"),
                (Some(']'), _) => {
                    self.out.push(']');
                    break;
                }
                (Some('-'), Some('[')) if !is_empty => {
                    self.chars.next();
                    self.out.push_str("]--");
                    self.class()?;
                    if self.chars.next() != Some(']') {
                        return invalid("a subtraction must end its class");
                    }
                    break;
                }
                (Some(c), _) => self.member(c)?,
            }
            is_empty = false;
        }
        self.out.push(']');
        self.depth -= 1;
        Ok(())
    }

    fn member(&mut self, c: char) -> Result<(), Fault> {
        match if c == '\\' { self.escape()? } else { Escape::Char(c) } {
            Escape::Class(class) => self.out.push_str(&class),
            Escape::Char(first) => {
                self.literal(first);
                let mut ahead = self.chars.clone();
                if let (Some('-'), Some(c)) = (ahead.next(), ahead.next().filter(|c| !matches!(c, '[' | ']'))) {
                    self.chars = ahead;
                    let Escape::Char(last) = (if c == '\\' { self.escape()? } else { Escape::Char(c) }) else {
                        return invalid("a range ends with a class");
                    };
                    self.out.push('-');
                    self.literal(last);
                }
            }
        }
        Ok(())
    }
}

const BLOCKS: &[(&str, u32, u32)] = &[
    ("BasicLatin", 0, 0x7f),
    ("Latin-1Supplement", 0x80, 0xff),
    ("LatinExtended-A", 0x100, 0x17f),
    ("LatinExtended-B", 0x180, 0x24f),
    ("IPAExtensions", 0x250, 0x2af),
    ("CombiningDiacriticalMarks", 0x300, 0x36f),
    ("Greek", 0x370, 0x3ff),
    ("GreekandCoptic", 0x370, 0x3ff),
    ("Cyrillic", 0x400, 0x4ff),
    ("Armenian", 0x530, 0x58f),
    ("Hebrew", 0x590, 0x5ff),
    ("Arabic", 0x600, 0x6ff),
    ("Devanagari", 0x900, 0x97f),
    ("Thai", 0xe00, 0xe7f),
    ("LatinExtendedAdditional", 0x1e00, 0x1eff),
    ("GreekExtended", 0x1f00, 0x1fff),
    ("GeneralPunctuation", 0x2000, 0x206f),
    ("CurrencySymbols", 0x20a0, 0x20cf),
    ("Hiragana", 0x3040, 0x309f),
    ("Katakana", 0x30a0, 0x30ff),
    ("CJKUnifiedIdeographs", 0x4e00, 0x9fff),
    ("HangulSyllables", 0xac00, 0xd7af),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_xpath_says() {
        let table = [
            (r"^\w$", "", "+", "_"),
            (r"^\s$", "", "\t", "\u{a0}"),
            (r"^.$", "", "é", "\r"),
            (r"^.$", "s", "\n", ""),
            (r"^[^a-z-[0-4]]$", "", "5", "4"),
            (r"^[a-c&&b]$", "", "&", "d"),
            (r"^[\w-.]$", "", "-", ","),
            (r"^[a-c-e]$", "", "-", "d"),
            (r"^a b[ ]#$", "x", "ab #", "a b #"),
            (r"a.c", "qi", "A.C", "abc"),
            (r"^\p{Lu}$", "i", "A", "a"),
            (r"^\i\c*$", "", "a:b-1", "1a"),
            (r"^\x41\/(?:\<)$", "", "A/<", "A/"),
            (r"^\P{IsBasicLatin}$", "", "é", "e"),
            (r"^b$", "m", "a\nb", "ab"),
        ];
        for (pattern, flags, matching, other) in table {
            let regex = compile(pattern, flags).unwrap();
            assert!(regex.is_match(matching) && !regex.is_match(other), "{pattern} /{flags}");
        }
    }

    #[test]
    fn faults_are_told_apart() {
        for pattern in ["(", "[a", "[]", "a{2", r"\q", "*a", "[z-a]"] {
            assert!(matches!(compile(pattern, ""), Err(Fault::Invalid(_))), "{pattern}");
        }
        for pattern in [r"(a)\1", "(?=a)", "a++"] {
            assert!(matches!(compile(pattern, ""), Err(Fault::Unsupported(_))), "{pattern}");
        }
    }
}
