//! Setting a model's thinking aside.

use regex::Regex;
use std::sync::LazyLock;

/// The marks with which the common chat templates open and close it.
const PAIRS: [[&str; 2]; 10] = [
    ["<think>", "</think>"],
    ["<thinking>", "</thinking>"],
    ["<thought>", "</thought>"],
    ["<reasoning>", "</reasoning>"],
    ["<scratchpad>", "</scratchpad>"],
    ["<seed:think>", "</seed:think>"],
    ["[THINK]", "[/THINK]"],
    ["◁think▷", "◁/think▷"],
    ["<|begin_of_thought|>", "<|end_of_thought|>"],
    ["<|channel|>analysis<|message|>", "<|channel|>final<|message|>"],
];

/// A mark, or else a string or inline code within one line, where a mark is only mentioned.
static MARK_OR_QUOTATION: LazyLock<Regex> = LazyLock::new(|| {
    let marks: Vec<String> = PAIRS.as_flattened().iter().map(|mark| regex::escape(mark)).collect();
    let quotation = r#"\B"(?:[^"\\\n]|\\.)*"\B|\B'(?:[^'\\\n]|\\.)*'\B|`<\w+>`"#;
    Regex::new(&format!("(?i){}|{quotation}", marks.join("|"))).expect("a fixed pattern")
});

pub struct Spoken<'r> {
    /// What stands before, between and after the thinking.
    pub passages: Vec<&'r str>,
    pub ends_in_thought: bool,
}

pub fn spoken(reply: &str) -> Spoken<'_> {
    let (mut passages, mut start) = (Vec::new(), 0);
    // The pair that is open, and those that have been closed.
    let (mut open, mut was_closed) = (None, [false; PAIRS.len()]);
    for mark in MARK_OR_QUOTATION.find_iter(reply) {
        let is_mark = |known: &&str| known.eq_ignore_ascii_case(mark.as_str());
        let Some(pair) = PAIRS.iter().position(|pair| pair.iter().any(is_mark)) else { continue };
        let opens = is_mark(&PAIRS[pair][0]);
        match open {
            Some(own) if opens || own != pair => continue,
            Some(_) => {}
            None if opens || was_closed[pair] => passages.push(&reply[start..mark.start()]),
            // The opening mark was in the chat template, so all before this was thinking.
            None => passages.clear(),
        }
        (open, start) = (opens.then_some(pair), mark.end());
        was_closed[pair] |= !opens;
    }
    if open.is_none() {
        passages.push(&reply[start..]);
    }
    Spoken { passages, ends_in_thought: open.is_some() }
}
