//! Setting a model's thinking aside.

use regex::{Match, Regex};
use std::{collections::BTreeSet, sync::LazyLock};

/// The marks that are not tags like `<think>`, each with the one that closes it.
const PAIRS: [[&str; 2]; 7] = [
    ["[think]", "[/think]"],
    ["◁think▷", "◁/think▷"],
    ["<|begin_of_thought|>", "<|end_of_thought|>"],
    ["<|start_thinking|>", "<|end_thinking|>"],
    ["<|channel|>analysis<|message|>", "<|channel|>final<|message|>"],
    ["<|channel>thought", "<channel|>"],
    [r#"<details type="reasoning""#, "</details>"],
];

/// A mark, or else a string or inline code within one line, where a mark is only mentioned.
static MARK_OR_QUOTATION: LazyLock<Regex> = LazyLock::new(|| {
    let marks: Vec<String> = PAIRS.as_flattened().iter().map(|mark| regex::escape(mark)).collect();
    // With a colon in other places it would be an IRI.
    let name = r"\w+:think|[\w-]*(?:think|thought|reason|analysis|reflection|scratchpad)[\w-]*";
    let quotation = r#"\B"(?:[^"\\\n]|\\.)*"\B|\B'(?:[^'\\\n]|\\.)*'\B|`<\w+>`"#;
    let pattern = format!(r"(?i){}|</?(?<name>{name})(?: [^<>\n]*)?>|{quotation}", marks.join("|"));
    Regex::new(&pattern).expect("a fixed pattern")
});

struct Mark<'r> {
    /// The same for the two marks of a pair.
    name: String,
    opens: bool,
    place: Match<'r>,
}

fn marks(reply: &str) -> impl Iterator<Item = Mark<'_>> {
    MARK_OR_QUOTATION.captures_iter(reply).filter_map(|found| {
        let place = found.get(0)?;
        let text = place.as_str().to_lowercase();
        if let Some(name) = found.name("name") {
            return Some(Mark { name: name.as_str().to_lowercase(), opens: !text.starts_with("</"), place });
        }
        let pair = PAIRS.iter().find(|pair| pair.contains(&&*text))?;
        Some(Mark { name: pair[0].to_owned(), opens: text == pair[0], place })
    })
}

/// Whether a mark stands between two words of a sentence.
fn is_in_sentence(reply: &str, place: Match) -> bool {
    let (before, after) = (reply[..place.start()].strip_suffix(' '), reply[place.end()..].strip_prefix(' '));
    before.is_some_and(|text| text.ends_with(char::is_alphabetic))
        && after.is_some_and(|text| text.starts_with(char::is_lowercase))
}

pub struct Spoken<'r> {
    /// What stands before, between and after the thinking.
    pub passages: Vec<&'r str>,
    pub ends_in_thought: bool,
}

pub fn spoken(reply: &str) -> Spoken<'_> {
    let marks: Vec<Mark> = marks(reply).collect();
    let ever_closed: BTreeSet<&str> = marks.iter().filter(|mark| !mark.opens).map(|mark| &*mark.name).collect();
    let (mut passages, mut start) = (Vec::new(), 0);
    // The pair that is open, and those that have been.
    let (mut open, mut met) = (None, BTreeSet::new());
    for Mark { name, opens, place } in &marks {
        match open {
            Some(own) if *opens || own != name => continue,
            Some(_) => {}
            None if *opens && !ever_closed.contains(&**name) && is_in_sentence(reply, *place) => continue,
            // Most of these fold away something else than thinking.
            None if place.as_str().eq_ignore_ascii_case("</details>") => continue,
            None if *opens || met.contains(name) => passages.push(&reply[start..place.start()]),
            // The opening mark was in the chat template, so all before this was thinking.
            None => passages.clear(),
        }
        (open, start) = (opens.then_some(name), place.end());
        met.insert(name);
    }
    if open.is_none() {
        passages.push(&reply[start..]);
    }
    Spoken { passages, ends_in_thought: open.is_some() }
}
