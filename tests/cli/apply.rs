//! `apply`, and the cases that the tests of `verify` and of suites start from.

use crate::common::{Scratch, WORLD};
use std::collections::BTreeSet;

pub const DATA: &str = r#"ex:a a ex:T; ex:name "A"; ex:size 1; ex:part [ ex:code "x" ], [ ex:code "y" ] .
    ex:b a ex:T; ex:name "B"; ex:size 2; ex:part [ ex:code "x" ] ."#;
pub const SHAPES: &str = "ex:S a sh:NodeShape; sh:targetClass ex:T;
    sh:property [ sh:path ex:name; sh:minCount 1 ], [ sh:path ex:size; sh:maxCount 1; sh:maxInclusive 9 ],
                [ sh:path ex:part; sh:node [ sh:property [ sh:path ex:code; sh:minCount 1 ] ] ] .";

/// With `cases.jsonl`, from `filter` and `draw` with these flags.
pub fn drawn(scratch: Scratch, filter: &str, draw: &str) -> Scratch {
    scratch.sh(format!("misshape expand {WORLD} | misshape filter {filter} | misshape draw {draw} > cases.jsonl")).ok();
    scratch
}

/// Four cases of two injections.
pub fn four_cases() -> Scratch {
    drawn(Scratch::world(DATA, SHAPES), "", "-k 2 -n 4")
}

/// One case, `k01/case-000`, which deletes [`NAME_OF_A`].
pub fn unnamed() -> Scratch {
    drawn(Scratch::world(DATA, SHAPES), "--focus ex:a --predicate ex:name", "-k 1")
}

pub const NAME_OF_A: &str = r#"<http://example.org/a> <http://example.org/name> "A" ."#;

/// The same case, where the name is in two graphs of the reference.
pub fn unnamed_in_graphs() -> Scratch {
    let scratch = Scratch::world("", SHAPES);
    scratch.turtle("data.trig", r#"ex:a a ex:T; ex:name "A" . ex:g { ex:a ex:name "A"; ex:size 1 }"#);
    let draw = "misshape filter --predicate ex:name | misshape draw -k 1 > cases.jsonl";
    scratch.sh(format!("misshape expand -d data.trig -s shapes.ttl | {draw}")).ok();
    scratch
}

#[test]
fn a_plain_graph_is_the_reference_less_what_the_case_deletes() {
    let scratch = unnamed();
    let expected = scratch.sh("misshape canon -d data.ttl").ok().stdout.replace(&format!("{NAME_OF_A}\n"), "");
    for flags in ["--plain", "--case k01/case-000", "--plain --bare"] {
        assert_eq!(scratch.sh(format!("misshape apply {flags} cases.jsonl")).ok().stdout, expected);
    }
}

#[test]
fn each_case_is_sorted_in_a_graph_of_its_own_and_the_records_are_comments() {
    let output = four_cases().sh("misshape apply cases.jsonl").ok().stdout.clone();
    let (comments, quads): (Vec<_>, Vec<_>) = output.lines().partition(|line| line.starts_with('#'));
    let types: Vec<_> = comments.iter().map(|line| line.split('"').nth(3).unwrap()).collect();
    assert_eq!(types, ["header", "case", "case", "case", "case", "end"]);
    assert!(comments.iter().all(|line| line.starts_with("#misshape {")));
    let graph = |line: &str| line.rsplit(' ').nth(1).unwrap().to_owned();
    let names: BTreeSet<_> = quads.iter().map(|line| graph(line)).collect();
    assert_eq!(names, (0..4).map(|case| format!("<urn:misshape:case:k02/case-00{case}>")).collect());
    assert!(quads.chunk_by(|a, b| graph(a) == graph(b)).all(|case| case.is_sorted()));
}

#[test]
fn named_graphs_are_kept_apart_in_the_name() {
    let scratch = unnamed_in_graphs();
    let output = scratch.sh("misshape apply --bare cases.jsonl").ok().stdout.clone();
    let graphs: Vec<_> = output.lines().map(|line| line.rsplit(' ').nth(1).unwrap()).collect();
    let named = "<urn:misshape:case:k01/case-000?g=%3Chttp%3A%2F%2Fexample.org%2Fg%3E>";
    assert_eq!(graphs, [named, "<urn:misshape:case:k01/case-000>"]);
    scratch
        .sh("misshape apply cases.jsonl | misshape verify; misshape apply --plain --with-records cases.jsonl | misshape verify")
        .ok();
}

#[test]
fn a_graph_from_stdin_travels_on_in_comments() {
    let stages = "misshape expand -s shapes.ttl | misshape draw -k 2 | misshape apply | sort | misshape verify";
    let outcome = Scratch::world(DATA, SHAPES).sh(format!("misshape canon -d data.ttl | {stages} | misshape verify"));
    assert_eq!(outcome.ok().one("case")["verified"], true);
}

#[test]
fn what_cannot_be_applied_is_refused() {
    let scratch = four_cases();
    scratch.sh("misshape apply --plain --bare cases.jsonl").refuses("--case ID");
    scratch.sh("misshape apply --case k09/case-000 cases.jsonl").refuses("no case has this id");
    scratch.sh(format!("misshape expand {WORLD} > all; misshape apply all")).refuses("misshape draw");
    let cut = scratch.sh("sed '$d' cases.jsonl | misshape apply");
    assert!(!cut.exits(2).says("no `end`").stdout.contains(r#""type":"end""#));
    unnamed().sh(r#"sed 's/\\"A\\"/\\"Z\\"/g' cases.jsonl | misshape apply"#).refuses("stdin:2: k01/case-000");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let scratch = drawn(Scratch::world(DATA, SHAPES), "", "-k 2 -n 200");
    for stage in ["apply", "verify -q", "verify -q --emit graph"] {
        assert_eq!(scratch.sh(format!("misshape {stage} cases.jsonl | head -n 1")).ok().stderr, "");
    }
}
