//! Texts that match a pattern or have a length, and still read as words.

use super::{
    ordinary::Ordinary,
    pattern::Pattern,
    sort::NAMESPACE,
    words::{self, Dice},
};
use crate::{
    rdf::regex::{holds, plainest},
    support::limits,
};
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};
use std::ops::RangeInclusive;

/// A text that is likely to match: `value` itself, a well-known form, or what the pattern spells.
pub fn matching(pattern: &Pattern, value: &str, is_iri: bool, ordinary: &Ordinary, round: u64) -> String {
    let (dice, words) = (ordinary.dice(round), ordinary.spellings(round));
    let groups = (!pattern.compiled().is_regular()).then(Vec::new);
    let mut speller = Speller { dice, words, groups, text: String::new() };
    if let Some(structure) = pattern.compiled().structure() {
        speller.spell(&structure, 1);
    }
    let spelt = speller.text;
    let mut texts = vec![value.to_owned()];
    if round == 0 {
        texts.extend([value.to_lowercase(), words::slug(value)]);
        texts.extend(ordinary.forms());
    }
    // A pattern may give only the start or the end.
    if spelt.ends_with(['/', '#', ':', '-', '_', '=']) {
        texts.push(format!("{spelt}{}", ordinary.label(round)));
    }
    texts.extend([spelt.clone(), format!("{value}{spelt}"), format!("{NAMESPACE}{spelt}")]);
    if is_iri {
        texts.extend([format!("{spelt}://example.org/{}", ordinary.label(round))]);
    }
    let fits = |text: &String| pattern.matches(text) && (!is_iri || oxiri::Iri::parse(text.as_str()).is_ok());
    texts.into_iter().find(fits).unwrap_or(spelt)
}

/// A text cut short or run on, so that it has one of these lengths.
pub fn resized(text: &str, lengths: &RangeInclusive<u64>, gap: char) -> String {
    let length = (text.chars().count() as u64).clamp(*lengths.start(), *lengths.end()).min(limits::BUILT_CHARACTERS);
    let last_part = text.rsplit('/').next().unwrap_or(text).to_lowercase();
    let more = std::iter::once(gap).chain(last_part.chars()).cycle();
    let mut resized: String = text.chars().chain(more).take(length as usize).collect();
    if resized.ends_with(gap) {
        resized.pop();
        resized.push('s');
    }
    resized
}

struct Speller {
    dice: Dice,
    /// To put wherever the pattern leaves room for one.
    words: Vec<String>,
    /// Each group and its text, if there may be back-references. They look like copies of their groups.
    groups: Option<Vec<(Hir, String)>>,
    text: String,
}

impl Speller {
    /// `extra` is how far beyond its least a repeat may go.
    fn spell(&mut self, structure: &Hir, extra: u32) {
        match structure.kind() {
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
            HirKind::Literal(bytes) => self.text.push_str(&String::from_utf8_lossy(&bytes.0)),
            // A lone dot is as a rule one that its author forgot to escape.
            HirKind::Class(Class::Unicode(class)) if is_dot(class) => self.text.push('.'),
            HirKind::Class(Class::Unicode(class)) => self.character(class),
            HirKind::Repetition(repeat) => self.repeat(repeat, extra),
            HirKind::Capture(capture) => self.group(&capture.sub, extra),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.spell(part, extra)),
            HirKind::Alternation(choices) => {
                let choice = self.dice.roll(choices.len());
                self.spell(&choices[choice], extra);
            }
        }
    }

    fn group(&mut self, inside: &Hir, extra: u32) {
        if let Some((_, earlier)) = self.groups.iter().flatten().find(|(group, _)| group == inside) {
            return self.text.push_str(earlier);
        }
        let start = self.text.len();
        self.spell(inside, extra);
        if let Some(groups) = &mut self.groups {
            groups.push((inside.clone(), self.text[start..].to_owned()));
        }
    }

    fn character(&mut self, class: &ClassUnicode) {
        let choices = plainest(class);
        self.text.extend(choices.get(self.dice.roll(choices.len())));
    }

    fn repeat(&mut self, repeat: &Repetition, extra: u32) {
        let most = repeat.max.unwrap_or(u32::MAX);
        let class = if let HirKind::Class(Class::Unicode(class)) = repeat.sub.kind() { Some(class) } else { None };
        let fits = |word: &String| {
            (repeat.min.max(2)..=most).contains(&(word.chars().count() as u32))
                && class.is_some_and(|class| word.chars().all(|c| holds(class, c)))
        };
        if let Some(position) = self.words.iter().position(fits) {
            let word = self.words.remove(position);
            return self.text.push_str(&word);
        }
        let more = match class {
            Some(class) if class.ranges().iter().all(|range| range.end().is_whitespace()) => 0,
            Some(_) => 2 * extra,
            None => extra,
        };
        for _ in 0..repeat.min.saturating_add(more).min(most) {
            match class {
                _ if self.text.len() as u64 > limits::BUILT_CHARACTERS => return,
                Some(class) => self.character(class),
                // Less inside, or nested repeats would multiply.
                None => self.spell(&repeat.sub, 0),
            }
        }
    }
}

fn is_dot(class: &ClassUnicode) -> bool {
    (' '..='~').all(|c| holds(class, c))
}
