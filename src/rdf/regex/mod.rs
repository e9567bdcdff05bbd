//! XPath regular expressions. The `regex` crate runs those that it can, in linear time. `fancy-regex` runs those with
//! back-references or look-around, within a limit on steps.

mod classes;
mod translate;

pub use classes::{holds, plainest};

use crate::support::{
    error::{Error, Result},
    limits,
    text::shortened,
};
use regex_syntax::hir::{Class, Hir, HirKind};
use std::{ops::Range, sync::Arc};
use translate::translate;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Invalid(String),
    /// Legal somewhere, but not understood.
    #[error("{0}")]
    Unsupported(String),
}

fn invalid<T>(why: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::Invalid(why.into()))
}

#[derive(Clone)]
pub struct Regex(Arc<Compiled>);

struct Compiled {
    /// As the user wrote it.
    pattern: String,
    /// The translation, less what a finite automaton cannot do.
    outline: String,
    engine: Engine,
}

enum Engine {
    Linear(regex::Regex),
    Backtracking(fancy_regex::Regex),
}

pub fn compile(pattern: &str, flags: &str) -> Result<Regex, Fault> {
    if pattern.len() > limits::REGEX_BYTES {
        return invalid(format!("it is longer than the limit of {} bytes", limits::REGEX_BYTES));
    }
    let translation = translate(pattern, flags)?;
    let engine = if translation.backtracks {
        let mut builder = fancy_regex::RegexBuilder::new(&translation.text);
        builder.backtrack_limit(limits::REGEX_STEPS).delegate_size_limit(limits::REGEX_COMPILED_BYTES);
        Engine::Backtracking(builder.build().or_else(|error| match error {
            fancy_regex::Error::ParseError(_, why) => invalid(why.to_string()),
            error => invalid(error.to_string().trim_start_matches("Error compiling regex: ")),
        })?)
    } else {
        let mut builder = regex::RegexBuilder::new(&translation.text);
        builder.size_limit(limits::REGEX_COMPILED_BYTES).nest_limit(NEST_LIMIT);
        Engine::Linear(builder.build().or_else(|error| match error {
            regex::Error::CompiledTooBig(_) => {
                invalid(format!("it compiles to more than the limit of {} MiB", limits::REGEX_COMPILED_BYTES >> 20))
            }
            error => invalid(error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ")),
        })?)
    };
    Ok(Regex(Arc::new(Compiled { pattern: pattern.to_owned(), outline: translation.outline, engine })))
}

/// Where each group matched. The first is the whole match.
pub type Groups = Vec<Option<Range<usize>>>;

impl Regex {
    /// As the user wrote it.
    pub fn as_str(&self) -> &str {
        &self.0.pattern
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match &self.0.engine {
            Engine::Linear(regex) => Ok(regex.is_match(text)),
            Engine::Backtracking(regex) => regex.is_match(text).map_err(|_| self.too_hard(text)),
        }
    }

    /// The matches that do not overlap, from the left.
    pub fn matches<'a>(&'a self, text: &'a str) -> Box<dyn Iterator<Item = Result<Groups>> + 'a> {
        match &self.0.engine {
            Engine::Linear(regex) => {
                Box::new(regex.captures_iter(text).map(|all| Ok(all.iter().map(|it| Some(it?.range())).collect())))
            }
            Engine::Backtracking(regex) => Box::new(
                regex
                    .captures_iter(text)
                    .map(|all| Ok(all.map_err(|_| self.too_hard(text))?.iter().map(|it| Some(it?.range())).collect())),
            ),
        }
    }

    /// Whether [`Regex::structure`] says exactly what it matches.
    pub fn is_regular(&self) -> bool {
        matches!(self.0.engine, Engine::Linear(_))
    }

    /// The structure of the expression, for building strings that match it. With a back-reference or a look-around,
    /// only some of those strings will.
    pub fn structure(&self) -> Option<Hir> {
        parse(&self.0.outline)
    }

    fn too_hard(&self, text: &str) -> Error {
        let (pattern, text, limit) = (shortened(&self.0.pattern, 80), shortened(text, 40), limits::REGEX_STEPS);
        Error::limit(format!("the pattern \"{pattern}\" needs more than the limit of {limit} steps on \"{text}\""))
    }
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
    translated.and_then(|it| parse(&it.outline)).map_or(0, |hir| states(&hir).min(1 << 20) * 8)
}

fn parse(translated: &str) -> Option<Hir> {
    regex_syntax::ParserBuilder::new().nest_limit(NEST_LIMIT).build().parse(translated).ok()
}

/// The crate counts a repetition, an alternation and a sequence as levels too.
const NEST_LIMIT: u32 = 5 * limits::EXPRESSION_DEPTH as u32;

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
            (r"^[\p{Lu}0-9]$", "i", "A", "a"),
            (r"^[^a\P{Lu}]$", "i", "B", "A"),
            (r"^[a-z-[b]]$", "i", "A", "B"),
            (r"^(?i:a)[b]$", "", "Ab", "AB"),
            (r"^(?s:.).$", "", "\na", "a\n"),
            (r"^(.)\1$", "", "éé", "ab"),
            (r"^(a)\1$", "i", "aA", "ab"),
            (r"^(a)?b\1$", "", "b", "ab"),
            (r"^(a)\12$", "", "aa2", "aa"),
            (r"^(?<q>['x]).\k<q>$", "", "'a'", "'ax"),
            (r"^(?!\s*$).+", "", " a", "  "),
            (r"^(?=[\w-[a-z]])..$", "", "Ab", "ab"),
            (r"(?<!a)b(?<=b)", "", "cb", "ab"),
            (r"^a++b|^c*+c", "", "aab", "cc"),
            (r"^\Qa.\E+\Z", "", "a..\n", "ab"),
            (r"^\p{Alpha}\p{IsLatin}\p{IsTamil}\p{InGreek}$", "", "aé\u{b95}λ", "ééé\u{3bb}"),
        ];
        for (pattern, flags, matching, other) in table {
            let regex = compile(pattern, flags).unwrap();
            assert!(regex.is_match(matching).unwrap() && !regex.is_match(other).unwrap(), "{pattern} /{flags}");
        }
    }

    #[test]
    fn faults_are_told_apart() {
        for pattern in ["(", "[a", "[]", "a{2", r"\q", "*a", "[z-a]", r"\1(a)", r"(a\1)", ")"] {
            assert!(matches!(compile(pattern, ""), Err(Fault::Invalid(_))), "{pattern}");
        }
        for pattern in ["(?|a)", "(?(1)a)"] {
            assert!(matches!(compile(pattern, ""), Err(Fault::Unsupported(_))), "{pattern}");
        }
    }
}
