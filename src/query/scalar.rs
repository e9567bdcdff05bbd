//! Functions from terms to a term.
//!
//! Ours are those that must keep a lexical form, read XPath's regular expressions or give the same result in
//! every run. spareval computes the rest.

use super::{Evaluator, plan::Expr};
use crate::{
    rdf::{
        Id, Kind, Literal, Terms, literal,
        load::blank_label,
        odd,
        regex::{self, Regex},
        value::Value,
    },
    support::{error::Error, hash, limits},
};
use oxiri::Iri;
use spargebra::algebra::Function;
use std::borrow::Cow;

#[derive(Clone)]
pub enum Scalar {
    Add,
    Subtract,
    Multiply,
    Divide,
    Plus,
    Minus,
    /// With the query's base.
    Iri(Option<Iri<String>>),
    /// `REGEX` and `REPLACE`, compiled if the pattern is a constant.
    Regex(Option<Regex>),
    Replace(Option<Regex>),
    Call(Function),
}

impl Scalar {
    pub(super) fn call(function: &Function, operands: &[Expr], terms: &Terms) -> Self {
        let constant = |at: usize| match operands.get(at) {
            Some(Expr::Term(term)) => Some(Some(*term)),
            operand => operand.is_none().then_some(None),
        };
        let compiled = |flags_at| {
            let (pattern, flags) = regex_text(terms, constant(1)??, constant(flags_at)?)?;
            regex::compile(&pattern, &flags).ok()
        };
        match function {
            Function::Regex => Self::Regex(compiled(2)),
            Function::Replace => Self::Replace(compiled(3)),
            function => Self::Call(function.clone()),
        }
    }
}

fn regex_text<'t>(terms: &'t Terms, pattern: Id, flags: Option<Id>) -> Option<(Cow<'t, str>, Cow<'t, str>)> {
    let string = |term| Some(terms.literal(term).filter(Literal::is_string)?.lexical);
    Some((string(pattern)?, flags.map_or(Some("".into()), string)?))
}

impl Evaluator<'_> {
    /// Accounts for text that is about to be made.
    pub(super) fn allow_text(&self, bytes: usize) -> Option<()> {
        self.text_bytes.set(self.text_bytes.get().saturating_add(bytes));
        if bytes > limits::TERM_BYTES || self.text_bytes.get() > limits::QUERY_TEXT_BYTES {
            self.fail(Error::limit("the query builds more text than the limit allows"));
        }
        self.spend(1 + bytes as u64 / 16).continue_value()
    }

    pub(super) fn scalar(&self, scalar: &Scalar, operands: &[Id], terms: &Terms) -> Option<Id> {
        self.allow_text(operands.iter().map(|&operand| terms.text(operand).len()).sum())?;
        let text = |at: usize| terms.literal(*operands.get(at)?).filter(Literal::is_text);
        let regex = |known: &Option<Regex>, flags_at: usize| match known {
            Some(regex) => Some(regex.clone()),
            None => {
                let (pattern, flags) = regex_text(terms, *operands.get(1)?, operands.get(flags_at).copied())?;
                self.spend(regex::effort(&pattern, &flags).saturating_add(1000)).continue_value()?;
                regex::compile(&pattern, &flags).ok()
            }
        };
        match (scalar, operands) {
            (Scalar::Regex(Some(regex)), _) => Some(terms.boolean(self.matches(regex, &text(0)?.lexical)?)),
            (Scalar::Regex(known), _) => Some(terms.boolean(self.matches(&regex(known, 2)?, &text(0)?.lexical)?)),
            (Scalar::Replace(Some(regex)), _) => self.replace(regex, &text(0)?, &text(2)?.lexical, terms),
            (Scalar::Replace(known), _) => self.replace(&regex(known, 3)?, &text(0)?, &text(2)?.lexical, terms),
            (Scalar::Iri(_), &[term]) if terms.kind(term) == Kind::Iri => Some(term),
            (Scalar::Iri(base), _) => {
                let relative = text(0).filter(Literal::is_string)?.lexical;
                let iri =
                    base.as_ref().map_or_else(|| Iri::parse(relative.to_string()), |base| base.resolve(&relative));
                match iri {
                    Ok(iri) => Some(terms.intern_iri(iri.as_str())),
                    // The `STR` of an odd IRI that was read names it still.
                    Err(_) => {
                        terms.find(&["<", &odd::escaped(&relative), ">"].concat()).filter(|&it| !terms.is_new(it))
                    }
                }
            }
            (Scalar::Call(Function::Custom(datatype)), &[term]) => self.cast(scalar, datatype.as_str(), term, terms),
            (Scalar::Call(function), _) => {
                own_call(function, operands, terms).unwrap_or_else(|| self.delegate(scalar, operands, terms))
            }
            (_, &[a, b]) => integer_arithmetic(scalar, a, b, terms).or_else(|| self.delegate(scalar, operands, terms)),
            _ => self.delegate(scalar, operands, terms),
        }
    }

    /// `None` if the pattern passes its limit, which ends the evaluation.
    pub fn matches(&self, regex: &Regex, text: &str) -> Option<bool> {
        regex.is_match(text).map_err(|error| self.fail(error)).ok()
    }

    fn replace(&self, regex: &Regex, input: &Literal, replacement: &str, terms: &Terms) -> Option<Id> {
        if self.matches(regex, "")? {
            return None;
        }
        let (mut result, mut end) = (String::new(), 0);
        for groups in regex.matches(&input.lexical) {
            let groups = groups.map_err(|error| self.fail(error)).ok()?;
            let whole = groups.first()?.clone()?;
            result.push_str(&input.lexical[std::mem::replace(&mut end, whole.end)..whole.start]);
            let mut chars = replacement.chars().peekable();
            while let Some(c) = chars.next() {
                match c {
                    '\\' => result.push(chars.next().filter(|c| matches!(c, '\\' | '$'))?),
                    '$' => {
                        let mut group = chars.next()?.to_digit(10)? as usize;
                        while let Some(more) = chars
                            .peek()
                            .and_then(|c| c.to_digit(10))
                            .map(|digit| group * 10 + digit as usize)
                            .filter(|&n| n < groups.len())
                        {
                            group = more;
                            chars.next();
                        }
                        result.push_str(groups.get(group).cloned().flatten().map_or("", |range| &input.lexical[range]));
                    }
                    c => result.push(c),
                }
                if result.len() > limits::TERM_BYTES {
                    self.allow_text(result.len())?;
                }
            }
        }
        self.allow_text(result.len())?;
        Some(terms.intern(&input.with_lexical(&(result + &input.lexical[end..]))))
    }
}

/// The outer `None` means that the function is not one of ours.
fn own_call(function: &Function, operands: &[Id], terms: &Terms) -> Option<Option<Id>> {
    let string = |text: &str| terms.intern(&literal::string(text));
    let plain = |term| terms.literal(term).filter(Literal::is_string).map(|literal| literal.lexical);
    Some(match (function, operands) {
        (Function::Str, &[term]) => terms.string(term).map(|text| string(&text)),
        (Function::Lang, &[term]) => terms.literal(term).map(|literal| string(literal.language.unwrap_or_default())),
        (Function::Datatype, &[term]) => terms.literal(term).map(|literal| terms.intern_iri(literal.datatype)),
        (Function::IsIri, &[term]) => Some(terms.boolean(terms.kind(term) == Kind::Iri)),
        (Function::IsBlank, &[term]) => Some(terms.boolean(terms.is_blank(term))),
        (Function::IsLiteral, &[term]) => Some(terms.boolean(terms.is_literal(term))),
        (Function::IsNumeric, &[term]) => {
            Some(terms.boolean(Value::of(terms, term).is_some_and(|value| value.number().is_some())))
        }
        (Function::StrDt, &[text, datatype]) => {
            plain(text).zip(terms.iri(datatype)).map(|(text, datatype)| terms.intern(&literal::typed(&text, datatype)))
        }
        (Function::StrStarts, &[text, start]) => {
            let (text, start) = plain(text).zip(plain(start))?;
            Some(terms.boolean(text.starts_with(&*start)))
        }
        (Function::SubStr, &[text, start, ref length @ ..]) => substring(terms, text, start, length.first().copied()),
        _ => return None,
    })
}

/// XPath's `fn:substring`, in which positions before the first count too.
fn substring(terms: &Terms, text: Id, start: Id, length: Option<Id>) -> Option<Id> {
    let rounded = |term| Some((Value::of(terms, term)?.number()? + 0.5).floor());
    let (text, start) = (terms.literal(text).filter(Literal::is_text)?, rounded(start)?);
    let end = length.map_or(Some(f64::INFINITY), |length| Some(start + rounded(length)?))?;
    let kept = (1u32..).zip(text.lexical.chars()).filter(|&(position, _)| (start..end).contains(&position.into()));
    Some(terms.intern(&text.with_lexical(&kept.map(|(_, c)| c).collect::<String>())))
}

/// Counting is common in rules, and needs no trip through spareval.
fn integer_arithmetic(scalar: &Scalar, a: Id, b: Id, terms: &Terms) -> Option<Id> {
    let integer =
        |term| terms.literal(term).filter(|literal| literal.xsd() == Some("integer"))?.lexical.parse::<i128>().ok();
    let operation = match scalar {
        Scalar::Add => i128::checked_add,
        Scalar::Subtract => i128::checked_sub,
        Scalar::Multiply => i128::checked_mul,
        _ => return None,
    };
    Some(terms.intern(&literal::xsd(&operation(integer(a)?, integer(b)?)?.to_string(), "integer")))
}

pub(super) fn fresh(function: &Function, seed: u64) -> String {
    let low = hash::pair(seed, 1);
    let uuid = || {
        let variant = 0x8000 | low >> 48 & 0x3fff;
        format!(
            "{:08x}-{:04x}-4{:03x}-{variant:04x}-{:012x}",
            seed >> 32,
            seed >> 16 & 0xffff,
            seed & 0xfff,
            low & 0xffff_ffff_ffff
        )
    };
    match function {
        Function::Rand => literal::xsd(&format!("{:E}", (seed >> 11) as f64 / (1u64 << 53) as f64), "double"),
        Function::Uuid => format!("<urn:uuid:{}>", uuid()),
        Function::StrUuid => literal::string(&uuid()),
        _ => blank_label('r', seed) + &format!("{:04x}", seed & 0xffff),
    }
}

/// Whether a term has the form of the blank nodes that queries make.
pub fn is_fresh_blank(text: &str) -> bool {
    text.strip_prefix("_:r").is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
