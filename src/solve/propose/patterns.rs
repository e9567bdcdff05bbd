//! Building strings that match a pattern.

use super::{Candidates, Mistake, literals};
use crate::{
    rdf::{
        Id,
        regex::{Regex, plainest},
    },
    support::limits,
};
use regex_syntax::hir::{Class, Hir, HirKind};

pub fn matches(candidates: &mut Candidates, pattern: &Regex, seed: Id) {
    let Some(structure) = pattern.structure() else { return };
    let own = candidates.terms.string(seed).unwrap_or_default();
    for extra in 0..4 {
        let mut text = String::new();
        if build(candidates, &structure, extra, &mut text).is_some() {
            // A pattern with no anchor is matched as well by a real value with the piece in it.
            let forms =
                [format!("{text}{own}"), format!("{own}{text}"), text].into_iter().skip(if extra == 0 { 0 } else { 2 });
            for form in forms.filter(|form| pattern.is_match(form).unwrap_or(false)) {
                literals::retexted(candidates, seed, &form, Mistake::Patterned);
            }
        }
    }
}

/// `extra` is how far beyond its least a repetition may go.
fn build(candidates: &mut Candidates, structure: &Hir, extra: u32, text: &mut String) -> Option<()> {
    match structure.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(bytes) => text.push_str(std::str::from_utf8(&bytes.0).ok()?),
        HirKind::Class(Class::Unicode(class)) => {
            let choices = plainest(class);
            text.push(*choices.get(candidates.roll(choices.len()))?);
        }
        HirKind::Class(Class::Bytes(_)) => return None,
        HirKind::Repetition(repetition) => {
            let count = repetition.min.saturating_add(2 * extra).min(repetition.max.unwrap_or(u32::MAX));
            // Less inside, or nested repetitions would multiply.
            (0..count).try_for_each(|_| build(candidates, &repetition.sub, extra / 2, text))?;
        }
        HirKind::Capture(capture) => build(candidates, &capture.sub, extra, text)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| build(candidates, part, extra, text))?,
        HirKind::Alternation(choices) => {
            let choice = &choices[candidates.roll(choices.len())];
            build(candidates, choice, extra, text)?;
        }
    }
    (text.len() as u64 <= limits::BUILT_CHARACTERS).then_some(())
}
