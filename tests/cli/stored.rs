//! What is kept in `fixtures/`: suites, streams and examples that must open in every release, and today's golden hashes.

use crate::common::{BUILDING, FIXTURES, Scratch};
use std::{fmt::Write, fs};
use xxhash_rust::xxh3::xxh3_64;

#[test]
fn a_format_1_suite_is_verified_scored_and_read() {
    let scratch = Scratch::new();
    scratch.sh("cp -r $FIXTURES/format-1/suite .").ok();
    assert_eq!(scratch.sh("misshape verify suite").ok().all("case").len(), 4);
    for (builtin, mark) in [("oracle", 1.0), ("noop", 0.0)] {
        let summary = scratch.sh(format!("misshape score suite --builtin {builtin}")).ok().one("summary");
        assert_eq!([&summary["conforms"], &summary["isomorphic"], &summary["f1"]], [mark; 3]);
    }
    scratch.sh("misshape show suite; misshape stats suite").ok();
    scratch.sh("misshape apply suite --case k03/case-001 --bare | cmp - suite/k03/case-001/graph.nt").ok();
}

#[test]
fn format_1_streams_are_drawn_from_verified_and_scored() {
    let scratch = Scratch::new();
    scratch.sh("cp $FIXTURES/format-1/*.jsonl .").ok();
    let stored = scratch.read("injections.jsonl").matches(r#"{"type":"injection""#).count();
    assert_eq!(scratch.sh("misshape probe injections.jsonl").ok().all("injection").len(), stored);
    scratch.sh("misshape weight --balance kind injections.jsonl | misshape draw -k 3 --exact | misshape verify").ok();
    scratch.sh("misshape apply cases.jsonl | misshape verify --out suite").ok();
    assert_eq!(scratch.sh("misshape score suite --builtin oracle").ok().one("summary")["isomorphic"], 1.0);
}

#[test]
fn a_suite_and_scores_of_af603a9_are_verified_and_read() {
    let scratch = Scratch::new();
    scratch.sh("cp -r $FIXTURES/af603a9/* .").ok();
    assert_eq!(scratch.sh("misshape verify suite").ok().all("case").len(), 4);
    assert_eq!(scratch.sh("misshape score suite --builtin oracle").ok().one("summary")["isomorphic"], 1.0);
    assert_eq!(scratch.sh("misshape prompt suite").ok().records().len(), 4);
    scratch.sh("misshape show suite; misshape stats --html suite scores.jsonl").ok();
    scratch.sh("misshape apply suite --case k02/case-001 | cmp - suite/k02/case-001/graph.nt").ok();
}

#[test]
fn the_examples_of_af603a9_all_pass_and_are_all_kept() {
    let scratch = Scratch::new();
    scratch.sh("cp -r $FIXTURES/af603a9/* .").ok();
    let test = "misshape test -s suite/shapes.ttl examples --min-coverage 100";
    assert!(scratch.sh(test).ok().stdout.contains("58 passed; 0 failed"));
    // Only the manifest knows the severities.
    scratch.sh("sed 's/sh:Warning/sh:Info/' suite/shapes.ttl > edited.ttl").ok();
    assert!(scratch.sh("misshape test -s edited.ttl examples").exits(1).stdout.contains("severity Warning"));
    let stored = scratch.tree("examples");
    scratch.sh(format!("misshape examples -s suite/shapes.ttl --out examples && {test}")).ok().says("58 kept");
    let now = scratch.tree("examples");
    assert!(stored.iter().all(|(path, text)| path.ends_with("manifest.ttl") || now[path] == *text));
}

/// A failure here means that a seed no longer gives the cases that it gave. If that is meant, run `make golden`.
#[test]
fn the_golden_suite_has_its_hashes() {
    let scratch = Scratch::building();
    let library = "-d $FIXTURES/library/data.ttl -s $FIXTURES/library/shapes.ttl";
    let mut hashes = String::new();
    for (name, inputs) in [("building", BUILDING), ("library", library)] {
        scratch.sh(format!("misshape generate {inputs} -k 1 -k 8 -n 3 --seed 7 --balance kind --out {name}")).ok();
        for (path, text) in scratch.tree(name).iter().filter(|(path, _)| path.components().count() > 1) {
            writeln!(hashes, "{:016x}  {name}/{}", xxh3_64(text.as_bytes()), path.display()).unwrap();
        }
    }
    let pinned = format!("{FIXTURES}/golden.txt");
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write(&pinned, &hashes).unwrap();
    }
    assert_eq!(hashes, fs::read_to_string(pinned).unwrap());
}
