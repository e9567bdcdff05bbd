//! Damaged and arbitrary input gives an answer or an error, never a panic. `make fuzz` runs these for long.

use super::{Dice, for_seeds, source, world, worlds::Worlds};
use crate::{
    rdf::{Dictionary, Prefixes, Terms, regex},
    record::{self, Reader, Type},
    suite::patch,
    support::error::Result,
};

const ODD: [&str; 24] = [
    "\\",
    "\"",
    "'",
    "\n",
    "\r",
    "\0",
    " ",
    "é",
    "\u{1F600}",
    "\u{feff}",
    "<",
    ">",
    "{",
    "}",
    "[",
    "]",
    "_:",
    "#",
    "-1",
    "1e999",
    "18446744073709551616",
    "null",
    "\\u",
    "\\uD800",
];

/// `text` with a few pieces cut, repeated, moved or replaced.
fn damaged(dice: &Dice, text: &str) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..dice.below(4) {
        let span = || {
            let start = dice.below(text.len() + 1);
            start..text.len().min(start + dice.below(dice.pick(&[1, 2, 4, 30, 2000])))
        };
        let (place, new) =
            (span(), if dice.one_in(2) { text[span()].to_vec() } else { dice.pick(&ODD).chars().collect() });
        text.splice(place, if dice.one_in(4) { Vec::new() } else { new });
    }
    text.into_iter().collect()
}

fn soup(dice: &Dice, pieces: &str) -> String {
    damaged(dice, &dice.some(12, || dice.word(pieces).into()).replace(' ', ""))
}

fn read_records(bytes: Vec<u8>, partial: bool) -> Result<()> {
    let mut reader = Reader::with_rdf(record::Input { sources: vec![source("records", bytes)], header: None, partial });
    let embedded = reader.header()?.map(|header| header.embedded.clone());
    reader.embedded(&embedded.unwrap_or_default())?;
    for batch in &mut reader {
        for line in batch?.lines() {
            match line.kind {
                Type::Injection => drop(line.parse::<record::Injection>()),
                _ => drop(line.parse::<record::Case>()),
            }
        }
    }
    reader.finish_set().map(drop)
}

#[test]
fn records() {
    let stream = include_str!("records.jsonl");
    read_records(stream.into(), false).unwrap();
    for_seeds(3000, |dice| {
        let mut lines: Vec<&str> = stream.lines().cycle().take(dice.below(12)).collect();
        dice.shuffle(&mut lines);
        let mut bytes = damaged(dice, &lines.join("\n")).into_bytes();
        if dice.one_in(20) {
            bytes.insert(dice.below(bytes.len() + 1), dice.below(256) as u8);
        }
        drop(read_records(bytes, dice.one_in(2)));
    });
}

#[test]
fn rdf_patch() {
    let text = "H id <urn:x> .\nTX .\nPA \"ex\" <http://e/> .\nA <http://e/a> <http://e/p> \"x\\n\\\"\"@en <urn:g> . # c\n\
        D _:b <http://e/p> \"1\"^^<http://e/t> .\nA <_:b> <http://e/p> _:c .\nPD \"ex\" .\nTC .\n";
    let dictionary = Dictionary::default();
    patch::read(&Terms::new(&dictionary), text).unwrap();
    for_seeds(5000, |dice| drop(patch::read(&Terms::new(&dictionary), &damaged(dice, text))));
}

#[test]
fn regular_expressions() {
    let pieces = r"a z 0 - - ^ $ . * + ? | ( ) (?: [ [^ ] ] -[ {2} {1,} {3,1} { , } \ \d \s \i \C \p{Lu} \p{IsGreek} \P{ \x4 \1 \- &&";
    for_seeds(3000, |dice| {
        if let Ok(compiled) = regex::compile(&soup(dice, pieces), dice.pick(&["", "", "i", "x", "q", "sm", "é"])) {
            compiled.is_match("az-0");
            regex::structure(&compiled);
        }
    });
}

#[test]
fn prefixed_names() {
    let mut prefixes = Prefixes::default().with_defaults();
    prefixes.declare("", "http://e/");
    for_seeds(5000, |dice| {
        let typed = soup(dice, r#"sh: : urn: http:// e/ a %4 \. < > " "a" ^^ @en _: , ="#);
        prefixes.shorten_all(&typed);
        if let Ok(term) = prefixes.resolve(&typed) {
            assert_eq!(prefixes.resolve(&term).unwrap(), term);
            prefixes.shorten(&term);
        }
    });
}

/// Damages the graph, not its syntax, so that the shapes parser is what meets it.
#[test]
fn shapes() {
    for_seeds(1000, |dice| {
        let text = [super::PREFIXES, &Worlds(dice).shapes(true)].concat();
        let mut triples: Vec<_> = oxttl::TurtleParser::new().for_slice(&text).map(Result::unwrap).collect();
        for _ in 0..=dice.below(3) {
            let (at, other) = (dice.below(triples.len()), dice.pick(&triples));
            let triple = &mut triples[at];
            match (dice.below(7), &triple.object) {
                (0, _) => triple.subject = other.subject,
                (1, _) => triple.predicate = other.predicate,
                (2, _) => triple.object = other.subject.into(),
                (3, _) => triples.push(oxrdf::Triple { object: other.object, ..triples[at].clone() }),
                (4.., oxrdf::Term::Literal(old)) => {
                    triple.object = match (damaged(dice, old.value()), old.language()) {
                        (text, None) => oxrdf::Literal::new_typed_literal(text, old.datatype()).into(),
                        (text, Some(_)) => oxrdf::Literal::from(text).into(),
                    }
                }
                _ => triple.object = other.object,
            }
        }
        let shapes: String = triples.iter().map(|triple| format!("{triple} .\n")).collect();
        dice.note(shapes.clone());
        drop(world(&Worlds(dice).data(), &shapes));
    });
}
