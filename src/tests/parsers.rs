//! Damaged and arbitrary input gives an answer or an error, never a panic.

use super::{Dice, for_telling_seeds, world, worlds::Worlds};
use crate::{
    DrawOptions, Runner, World,
    rdf::{Dictionary, Prefixes, Terms, regex},
    suite::patch,
};
use serde_json::Value;
use std::io::{Cursor, sink};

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
pub fn damaged(dice: &Dice, text: &str) -> String {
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

/// Each stage that reads records, on a stream that carries its graphs.
#[test]
fn records() {
    let runner = Runner::new(|_| {}).with_jobs(1);
    let shapes = ":S sh:targetNode :a ; sh:property [ sh:path :p ; sh:minCount 1 ; sh:node [ sh:class :C ] ] .";
    let world = World(world(":a :p [ a :C ] .", shapes).unwrap(), runner.clone());
    let (mut injections, mut cases, options) = (Vec::new(), Vec::new(), DrawOptions::default());
    runner.expand(&world, &Default::default(), &mut injections).unwrap();
    runner.draw(Cursor::new(injections.clone()), &options, &mut cases).unwrap();
    let streams = [injections, cases].map(|stream| String::from_utf8(stream).unwrap());
    for_telling_seeds(1500, 20, |dice| {
        let stage = dice.below(4);
        let mut lines: Vec<String> = streams[stage / 3].lines().map(str::to_owned).collect();
        let at = dice.below(lines.len());
        lines[at] = if dice.one_in(2) { damaged(dice, &lines[at]) } else { with_odd_field(dice, &lines[at]) };
        dice.shuffle(&mut lines);
        dice.note(lines.join("\n"));
        let mut bytes = lines.join("\n").into_bytes();
        if dice.one_in(20) {
            bytes.insert(dice.below(bytes.len()), dice.below(256) as u8);
        }
        let result = match stage {
            0 => runner.filter(Cursor::new(bytes), &Default::default(), sink()),
            1 => runner.weight(Cursor::new(bytes), &Default::default(), sink()),
            2 => runner.draw(Cursor::new(bytes), &options, sink()),
            _ => runner.verify(Cursor::new(bytes), None, sink()),
        };
        result.is_ok()
    });
}

/// The record, still JSON, with one value at any depth changed.
fn with_odd_field(dice: &Dice, line: &str) -> String {
    let mut record: Value = serde_json::from_str(line).unwrap();
    let mut field = &mut record;
    loop {
        let count = field.as_array().map(Vec::len).or(field.as_object().map(|map| map.len())).unwrap_or(0);
        if count == 0 || dice.one_in(8) {
            break;
        }
        field = match field {
            Value::Object(map) => map.values_mut().nth(dice.below(count)).unwrap(),
            array => &mut array[dice.below(count)],
        };
    }
    *field = match field.take() {
        Value::String(text) if dice.one_in(2) => damaged(dice, &text).into(),
        Value::Array(items) if dice.one_in(2) => [&items[..], &items].concat().into(),
        _ => {
            serde_json::from_str(dice.word(r#"null 0 1 -1 4294967295 1e308 true "" "_:b" "\"x\"" [] [9] {}"#)).unwrap()
        }
    };
    record.to_string()
}

#[test]
fn rdf_patch() {
    let text = "H id <urn:x> .\nTX .\nPA \"ex\" <http://e/> .\nA <http://e/a> <http://e/p> \"x\\n\\\"\"@en <urn:g> . # c\n\
        D _:b <http://e/p> \"1\"^^<http://e/t> .\nA <_:b> <http://e/p> _:c .\nPD \"ex\" .\nTC .\n";
    let dictionary = Dictionary::new();
    patch::read(&Terms::new(&dictionary), text).unwrap();
    for_telling_seeds(5000, 20, |dice| patch::read(&Terms::new(&dictionary), &damaged(dice, text)).is_ok());
}

#[test]
fn regular_expressions() {
    let pieces = r"a z 0 - - ^ $ . * + ? | ( ) (?: [ [^ ] ] -[ {2} {1,} {3,1} { , } \ \d \s \i \C \p{Lu} \p{IsGreek} \P{ \x4 \1 \- && (?= (?<! (?<n> \k<n> (?i) \Q \E";
    for_telling_seeds(3000, 20, |dice| {
        let Ok(compiled) = regex::compile(&soup(dice, pieces), dice.pick(&["", "", "i", "x", "q", "sm", "é"])) else {
            return false;
        };
        compiled.is_match("az-0").unwrap();
        compiled.structure();
        true
    });
}

#[test]
fn prefixed_names() {
    let mut prefixes = Prefixes::default().with_defaults();
    prefixes.declare("", "http://e/");
    for_telling_seeds(5000, 50, |dice| {
        let typed = soup(dice, r#"sh: : urn: http:// e/ a %4 \. < > " "a" ^^ @en _: , ="#);
        prefixes.shorten_all(&typed);
        let Ok(term) = prefixes.resolve(&typed) else { return false };
        assert_eq!(prefixes.resolve(&term).unwrap(), term);
        prefixes.shorten(&term);
        true
    });
}

/// Damages the graph, not its syntax, so that the shapes parser is what meets it.
#[test]
fn shapes() {
    for_telling_seeds(1000, 20, |dice| {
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
        world(&Worlds(dice).data(), &shapes).is_ok()
    });
}
