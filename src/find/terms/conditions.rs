//! Conditions on a text, and their automata.

use super::{automaton::Automaton, pattern::Pattern};
use crate::support::{Map, limits, text::shortened};
use bigdecimal::{BigDecimal, Signed, Zero};
use std::{cell::RefCell, rc::Rc};

/// The longest bound that is written as an expression, which grows with its square.
const BOUND_CHARACTERS: usize = 80;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The whole text matches an expression in the syntax of the `regex` crate.
    Is(String),
    Matches(Pattern),
    /// It matches what an automaton can do of a pattern. That is a guess, of no use in a proof.
    Resembles(Pattern),
    Not(Box<Condition>),
}

impl Condition {
    /// The condition, or its opposite.
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::Not(self.into()) }
    }

    /// The text comes after `bound` in the order of code points, or may be equal to it.
    pub fn text_above(bound: &str, or_equal: bool) -> Option<Self> {
        if bound.len() > BOUND_CHARACTERS {
            return None;
        }
        let mut options = vec![format!("{}(?s:.){}", regex_syntax::escape(bound), if or_equal { "*" } else { "+" })];
        for (at, c) in bound.char_indices().filter(|it| it.1 < char::MAX) {
            options.push(format!(r"{}[^\x00-\x{{{:X}}}](?s:.)*", regex_syntax::escape(&bound[..at]), u32::from(c)));
        }
        Some(Self::Is(options.join("|")))
    }

    /// Of the texts that are decimal numbers, those that are above `bound`, or may be equal to it.
    pub fn number_above(bound: &BigDecimal, or_equal: bool) -> Option<Self> {
        if bound.is_zero() && or_equal {
            return Some(Self::Is(format!("-(?:{})", size_above(bound, false)?)).when(false));
        }
        Some(match bound.is_negative() {
            true => Self::Is(format!("-(?:{})", size_above(bound, !or_equal)?)).when(false),
            false => Self::Is(format!(r"\+?(?:{})", size_above(bound, or_equal)?)),
        })
    }
}

/// An expression for the unsigned decimal numbers that are above the size of `bound`, or may be equal to it.
fn size_above(bound: &BigDecimal, or_equal: bool) -> Option<String> {
    let plain = Some(bound.abs().normalized().to_plain_string()).filter(|it| it.len() <= BOUND_CHARACTERS)?;
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let whole = whole.trim_start_matches('0');
    // The digits up to each that has a greater one, with a class of those in its place.
    let raised = |digits: &str| -> Vec<(usize, String)> {
        let raisable = digits.bytes().enumerate().filter(|it| it.1 < b'9');
        raisable.map(|(at, digit)| (at, format!("{}[{}-9]", &digits[..at], char::from(digit + 1)))).collect()
    };
    let mut options = vec![format!(r"[1-9][0-9]{{{},}}(\.[0-9]*)?", whole.len())];
    for (at, start) in raised(whole) {
        options.push(format!(r"{start}[0-9]{{{}}}(\.[0-9]*)?", whole.len() - at - 1));
    }
    for (_, start) in raised(fraction) {
        options.push(format!(r"{whole}\.{start}[0-9]*"));
    }
    options.push(match (or_equal, fraction) {
        (true, "") => format!(r"{whole}(\.[0-9]*)?"),
        (true, _) => format!(r"{whole}\.{fraction}[0-9]*"),
        (false, _) => format!(r"{whole}\.{fraction}0*[1-9][0-9]*"),
    });
    Some(format!("0*(?:{})", options.join("|")))
}

/// The automata that have been built.
#[derive(Default)]
pub struct Automata {
    single: RefCell<Map<Condition, Option<Rc<Automaton>>>>,
    joint: RefCell<Map<Vec<Condition>, Rc<Automaton>>>,
}

impl Automata {
    /// Accepts the texts that meet all conditions. It passes over those that it cannot take in, and so may accept more.
    pub fn joint(&self, conditions: &[Condition]) -> Rc<Automaton> {
        let Some((last, before)) = conditions.split_last() else { return Automaton::all().into() };
        if let Some(known) = self.joint.borrow().get(conditions) {
            return known.clone();
        }
        let so_far = self.joint(before);
        let joint = match before {
            [] => self.single(last).unwrap_or(so_far),
            _ if so_far.distance(0).is_none() => so_far,
            _ => self.single(last).and_then(|last| so_far.intersection(&last)).map_or(so_far, Rc::new),
        };
        self.joint.borrow_mut().insert(conditions.to_vec(), joint.clone());
        joint
    }

    /// Why a pattern has no automaton.
    pub fn obstacle(&self, pattern: &Pattern) -> Option<String> {
        if self.single(&Condition::Matches(pattern.clone())).is_some() {
            return None;
        }
        let has_boundary = pattern.compiled().structure().is_some_and(|it| it.properties().look_set().contains_word());
        let why = match pattern.compiled().is_regular() && !has_boundary {
            true => format!("needs more than the limit of {} states", limits::AUTOMATON_STATES),
            false => "has a back-reference, a look-around or a word boundary".to_owned(),
        };
        Some(format!("the pattern \"{}\" {why}", shortened(pattern.text(), 80)))
    }

    fn single(&self, condition: &Condition) -> Option<Rc<Automaton>> {
        if let Some(known) = self.single.borrow().get(condition) {
            return known.clone();
        }
        let automaton = self.build(condition).map(Rc::new);
        self.single.borrow_mut().insert(condition.clone(), automaton.clone());
        automaton
    }

    fn build(&self, condition: &Condition) -> Option<Automaton> {
        match condition {
            Condition::Is(expression) => {
                Automaton::searching(&regex_syntax::parse(&format!("^(?:{expression})$")).ok()?)
            }
            Condition::Not(inner) => Some(self.single(inner)?.complement()),
            Condition::Matches(pattern) if !pattern.compiled().is_regular() => {
                pattern.without_look_aheads()?.into_iter().try_fold(Automaton::all(), |so_far, (part, holds)| {
                    so_far.intersection(&*self.single(&Condition::Matches(part).when(holds))?)
                })
            }
            Condition::Matches(pattern) | Condition::Resembles(pattern) => {
                Automaton::searching(&pattern.compiled().structure()?)
            }
        }
    }
}
