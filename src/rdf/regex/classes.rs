//! Named classes of characters, each as the inside of a class of the `regex` crate.

use super::{Fault, invalid};
use regex_syntax::hir::ClassUnicode;

/// Java's names for the POSIX classes, which hold ASCII only.
const POSIX: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit",
    "Space",
];

/// Blocks that XSD 1.0 knows by an older name.
const RENAMED: [(&str, &str); 3] = [
    ("Greek", "GreekandCoptic"),
    ("PrivateUse", "PrivateUseArea"),
    ("CombiningMarksforSymbols", "CombiningDiacriticalMarksforSymbols"),
];

/// `\p{NAME}`: a category or a block as in XPath, or else a script or a property as in Java.
pub(super) fn property(name: &str) -> Result<String, Fault> {
    if POSIX.contains(&name) {
        return Ok(format!("[:{}:]", name.to_ascii_lowercase()));
    }
    if matches!(name.len(), 1 | 2) && name.bytes().all(|b| b.is_ascii_alphabetic()) {
        return Ok(format!(r"\p{{gc={name}}}"));
    }
    let Some(short) = name.strip_prefix("Is").or_else(|| name.strip_prefix("In")) else {
        return invalid(format!("{name} is not a category"));
    };
    let other = || Some(format!(r"\p{{{short}}}")).filter(|class| regex_syntax::parse(class).is_ok());
    block(short).or_else(other).ok_or_else(|| Fault::Unsupported(format!("the Unicode block {short}")))
}

fn block(name: &str) -> Option<String> {
    let name = RENAMED.iter().find(|names| names.0 == name).map_or(name, |names| names.1);
    let letters = |name: &str| name.to_ascii_lowercase().replace([' ', '-', '_'], "");
    // Blocks start at multiples of 16, and the crate has no list of them.
    let starts = (0..=u32::from(char::MAX)).step_by(16).filter_map(char::from_u32);
    let mut blocks =
        starts.filter_map(|c| unicode_blocks::find_unicode_block(c).filter(|it| it.start() == u32::from(c)));
    let block = blocks.find(|block| letters(block.name()) == letters(name))?;
    Some(format!(r"\x{{{:X}}}-\x{{{:X}}}", block.start(), block.end()))
}

pub fn holds(class: &ClassUnicode, c: char) -> bool {
    class.ranges().iter().any(|range| (range.start()..=range.end()).contains(&c))
}

/// The characters to spell a class with: its letters if it has any, else its digits, and so on.
pub fn plainest(class: &ClassUnicode) -> Vec<char> {
    let ranges = ['a'..='z', 'A'..='Z', '0'..='9', ' '..='~'].into_iter();
    let plain = ranges.map(|range| Vec::from_iter(range.filter(|&c| holds(class, c)))).find(|own| !own.is_empty());
    plain.unwrap_or_else(|| Vec::from_iter(class.ranges().first().map(|range| range.start())))
}
