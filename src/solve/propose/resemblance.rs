//! What one term says about another: whether it is a mistake for it, and whether their names go together.

use crate::{
    rdf::{Id, Terms, value::Value, vocab::split},
    support::{hash, text::percent_encoded},
};

/// How a wrong term gives the right one away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Resemblance {
    /// The same text or value: as another kind of term, under another datatype or language, or spelt another way.
    Rewritten,
    /// One character is doubled or out of place, or a letter is lost. Only a term that is known can be told from it.
    Slip,
    /// One digit is lost, so that it is as near to the terms with any other digit there.
    LostDigit,
}

pub fn resemblance(terms: &Terms, wrong: Id, right: Id) -> Option<Resemblance> {
    // Whole graphs are searched with this. Two nodes are alike only within one character, of four bytes at most.
    let is_far = terms.text(wrong).len().abs_diff(terms.text(right).len()) > 4;
    if is_far && !terms.is_literal(wrong) && !terms.is_literal(right) {
        return None;
    }
    let (written, meant) = (terms.string(wrong)?, terms.string(right)?);
    if written == meant {
        return Some(Resemblance::Rewritten);
    }
    let is_rewritten = match (terms.is_literal(wrong), terms.is_literal(right)) {
        (true, true) => is_respelt(&written, &meant) && !is_another_value(terms, wrong, right),
        (false, true) => split(&written).1 == percent_encoded(&meant.replace(' ', "_")),
        (false, false) => return slip(&written, &meant),
        (true, false) => return None,
    };
    if is_rewritten { Some(Resemblance::Rewritten) } else { slip(&written, &meant) }
}

/// -5 is no way to spell 5.
fn is_another_value(terms: &Terms, wrong: Id, right: Id) -> bool {
    let value = |term| Value::of(terms, term).filter(|_| terms.literal(term).is_some_and(|own| !own.is_text()));
    value(wrong).zip(value(right)).and_then(|(a, b)| a.compare(&b)).is_some_and(|order| order.is_ne())
}

fn is_respelt(written: &str, meant: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let text = text.trim_end_matches('Z').trim_end_matches("T00:00:00");
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .map(|c| if c == 'o' { '0' } else { c })
    }
    fn numbers(text: &str) -> Vec<&str> {
        let mut numbers: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        numbers.sort_unstable();
        numbers
    }
    let is_date = matches!(meant.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, ..]);
    letters(written).eq(letters(meant)) || is_date && numbers(written) == numbers(meant)
}

fn slip(written: &str, meant: &str) -> Option<Resemblance> {
    let shared = written.bytes().zip(meant.bytes()).take_while(|(a, b)| a == b).count();
    let start = (0..=shared).rfind(|&at| meant.is_char_boundary(at))?;
    let (mut written, mut meant) = (written[start..].chars(), meant[start..].chars());
    while written.clone().next_back().is_some_and(|last| Some(last) == meant.clone().next_back()) {
        written.next_back();
        meant.next_back();
    }
    let [written, meant] = [written, meant].map(|mut rest| [rest.next(), rest.next(), rest.next()]);
    match (written, meant) {
        ([None, ..], [Some(lost), None, _]) if lost.is_ascii_digit() => Some(Resemblance::LostDigit),
        ([None, ..], [Some(_), None, _]) | ([Some(_), None, _], [None, ..]) => Some(Resemblance::Slip),
        ([Some(a), None, _], [Some(b), None, _]) if a.eq_ignore_ascii_case(&b) => Some(Resemblance::Slip),
        ([a, b, None], [c, d, None]) if (a, b) == (d, c) => Some(Resemblance::Slip),
        _ => None,
    }
}

/// Whether the number in `wrong` that lost a digit could be completed to another known term than `right`.
pub fn has_twin(terms: &Terms, wrong: Id, right: Id) -> bool {
    let (written, meant) = (terms.text(wrong), terms.text(right));
    let gap = written.bytes().zip(meant.bytes()).take_while(|(a, b)| a == b).count();
    let Some((before, after)) = written.split_at_checked(gap) else { return false };
    let is_digit = |c: char| c.is_ascii_digit();
    let places = before.trim_end_matches(is_digit).len()..=written.len() - after.trim_start_matches(is_digit).len();
    let mut text = String::new();
    places.flat_map(|at| ('0'..='9').map(move |digit| (at, digit))).any(|(at, digit)| {
        written.clone_into(&mut text);
        text.insert(at, digit);
        terms.find(&text).is_some_and(|twin| twin != right && !terms.is_new(twin))
    })
}

fn local_name<'t>(terms: &'t Terms, node: Id) -> Option<&'t str> {
    terms.iri(node).map(|iri| split(iri).1)
}

/// A hash of a node's name without its numbers and hashes, if that leaves a word. Nodes of a series share it.
pub fn stem(terms: &Terms, node: Id) -> Option<u64> {
    let is_hash = |part: &&str| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let parts = local_name(terms, node)?.split('-').filter(|part| !is_hash(part));
    let letters: String = parts.flat_map(str::chars).filter(|c| c.is_alphabetic()).collect();
    (letters.len() >= 3).then(|| hash::text(&letters))
}

/// Whether the name of one node holds that of the other, as `Pump4Inlet` holds `Pump4` and `water-pump-7` holds
/// `WaterPump`. Case and punctuation do not count.
pub fn are_namesakes(terms: &Terms, a: Id, b: Id) -> bool {
    let bare = |node| {
        let mut name = local_name(terms, node)?.to_ascii_lowercase().into_bytes();
        name.retain(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        Some(name)
    };
    let Some((a, b)) = bare(a).zip(bare(b)) else { return false };
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    // Pump41 does not hold Pump4.
    let ends = |at: usize| !(long[at - 1].is_ascii_digit() && long.get(at).is_some_and(u8::is_ascii_digit));
    let starts_at = |at: usize| long[at] == short[0] && long[at..].starts_with(&short) && ends(at + short.len());
    short.len() >= 3 && (0..=long.len() - short.len()).any(starts_at)
}
