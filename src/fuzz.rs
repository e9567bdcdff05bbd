//! What `make fuzz` runs on each input. Any input may be refused. None may panic, hang, or break what is asserted here.

use crate::{
    Case, DrawOptions, LoadOptions, Runner, World,
    find::terms::{Hint, Pattern, Rest, TermSet, TermSets, Test, pattern_edits},
    rdf::{
        Dictionary, Terms, literal,
        read::{Document, Format},
    },
    record::{Edit, Input, Reader},
    score::{self, Answer, Attempt},
    shapes::Bound,
    suite::patch,
    support::{
        input::Source,
        run::{Run, on_deep_stack},
    },
    view::{self, Stats, Style},
};
use bstr::ByteSlice;
use std::{
    io::{Cursor, sink},
    sync::LazyLock,
};

/// The world of `fixtures/building`, with what the targets need of it.
struct Building {
    runner: Runner,
    world: World,
    case: Case,
    /// The header of a stream of this world.
    header: Vec<u8>,
}

static BUILDING: LazyLock<Building> = LazyLock::new(|| {
    let file = |name: &str| vec![[env!("CARGO_MANIFEST_DIR"), "fixtures/building", name].iter().collect()];
    let runner = Runner::new(|_| {}).with_jobs(1);
    let graphs = LoadOptions { data: file("model.ttl"), shapes: file("shapes.ttl"), ..LoadOptions::default() };
    let world = runner.load(&graphs).unwrap();
    let injections = world.injections(&Default::default()).unwrap().map(Result::unwrap);
    let case = world.draw(injections, &DrawOptions::default()).unwrap().remove(0);
    let mut universe = Vec::new();
    runner.expand(&world, &Default::default(), &mut universe).unwrap();
    let header = universe.lines_with_terminator().next().unwrap().to_owned();
    Building { runner, world, case, header }
});

fn stream(bytes: &[u8]) -> Source {
    Source::stream("input", Cursor::new(bytes.to_owned()))
}

/// Each statement that is read can be written, and read again as itself. Says whether the input was accepted.
pub fn nquads(bytes: &[u8]) -> bool {
    let document = Document { source: stream(bytes), format: Format::NQuads, base: String::new() };
    let read = document.read(&Default::default(), &mut |statement| {
        let line = format!("{} .", statement.join(" ").trim_end());
        assert_eq!(*line.parse::<Edit>().unwrap(), line);
        Ok(())
    });
    read.is_ok()
}

/// The stages that need graphs get a fixed header, since one from the input could name any file.
pub fn records(bytes: &[u8]) -> bool {
    let Building { runner, header, .. } = &*BUILDING;
    let input = || Input { sources: vec![stream(bytes)], partial: true, ..Input::default() };
    let (style, mut stats) = (Style { colour: false, columns: Some(40) }, Stats::default());
    let _ = view::show(Reader::new(input()), &[], style, &mut sink());
    let _ = stats.read(input(), Run::QUIET).and_then(|()| stats.write_text(style, false, &mut sink()));
    let _ = runner.weight(Cursor::new(bytes.to_owned()), &Default::default(), sink());
    let is_read = runner.filter(Cursor::new(bytes.to_owned()), &Default::default(), sink()).is_ok();
    if is_read {
        let rest = bytes.split_once_str("\n").map_or(&[][..], |(_, rest)| rest);
        let headed = || Cursor::new([header, rest].concat());
        let _ = runner.draw(headed(), &DrawOptions::default(), sink());
        let _ = runner.verify(headed(), None, sink());
    }
    is_read
}

/// A patch that is read can be written, and read again as the same edits.
pub fn rdf_patch(bytes: &[u8]) -> bool {
    let dictionary = Dictionary::new();
    let terms = Terms::new(&dictionary);
    let Ok(edits) = patch::read(&terms, &bytes.to_str_lossy()) else { return false };
    let written = patch::write(&edits.map(|&quad| Edit::new(&terms, quad)));
    assert_eq!(patch::read(&terms, &written).unwrap(), edits);
    true
}

/// Every reply gets a score, whose marks agree with each other.
pub fn reply(bytes: &[u8]) -> bool {
    let Building { world, case, .. } = &*BUILDING;
    let attempt = Attempt::Given(Ok(Answer::Completion(bytes.to_str_lossy().into_owned())));
    let options = crate::ScoreOptions { feedback: true, ..Default::default() };
    let score = on_deep_stack(|| score::mark(&world.0, case, attempt, &options)).unwrap();
    assert!((0.0..=1.0).contains(&score.reward) && (score.reward == 1.0) == score.isomorphic, "{score:?}");
    assert_eq!(score.parses, score.error.is_none());
    score.parses
}

/// The input is three lines: a pattern, its flags and a text. The automata may never prove that a set is empty, or
/// that it has no further member, if the regex engine puts the text in it.
pub fn pattern(bytes: &[u8]) -> bool {
    let input = bytes.to_str_lossy();
    let mut lines = input.splitn(3, '\n');
    let [pattern, flags, text] = [(); 3].map(|()| lines.next().unwrap_or_default());
    let work = || {
        let Some(pattern) = Pattern::new(pattern, flags) else { return Ok(false) };
        // This compiles dozens of patterns, which is too slow for every input.
        if text.is_empty() {
            pattern_edits(&pattern);
        }
        let Ok(matches) = pattern.compiled().is_match(text) else { return Ok(true) };
        let dictionary = Dictionary::new();
        let terms = Terms::new(&dictionary);
        let term = terms.intern(&literal::string(text));
        let length = text.chars().count() as u64;
        let mut set = TermSet::default();
        set.passes.push(Test::Datatype(terms.intern_iri("http://www.w3.org/2001/XMLSchema#string")));
        set.passes.extend([Bound::Min(length as _), Bound::Max(length as _)].map(Test::Length));
        if matches { &mut set.passes } else { &mut set.fails }.push(Test::Pattern(pattern));
        // A text with a character that XML lacks is no xsd:string.
        if set.contains(&terms, term) {
            let sets = TermSets::new(&terms);
            assert!(!sets.is_empty(&set));
            let members = sets.members(&set, 2, &Hint::default());
            assert!(members.terms.iter().all(|&member| set.contains(&terms, member)));
            assert!(members.rest != Rest::None || members.terms.contains(&term));
        }
        Ok(true)
    };
    on_deep_stack(work).unwrap()
}

#[test]
fn each_target_accepts_a_good_input_and_refuses_a_bad_one() {
    let quad = "<urn:a> <urn:b> \"c\\n\"@en <urn:g> .";
    let accepts = |target: fn(&[u8]) -> bool, good: &str| assert!(target(good.as_bytes()) && !target(b"(\n"), "{good}");
    accepts(nquads, quad);
    accepts(records, include_str!("../fixtures/format-1/cases.jsonl"));
    accepts(rdf_patch, &format!("A {quad}"));
    accepts(reply, "<think>No.</think>\n```sparql\nDELETE WHERE { ?s a ?class }\n```");
    accepts(pattern, "^[a-c]{2}$\ni\nAb");
}
