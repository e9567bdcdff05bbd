//! `stats`.

use crate::{
    common::{BUILDING, Scratch, records},
    score::three_gaps,
};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn figures(scratch: &Scratch, script: &str) -> Value {
    scratch.sh(format!("{script} --json")).ok().records().remove(0)
}

#[test]
fn a_universe_is_counted_with_or_without_its_header() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape expand {BUILDING} --max-per-target 2 > all")).ok();
    let all = records(&scratch.read("all"));
    let whole = figures(&scratch, "misshape stats all");
    let bare = figures(&scratch, "grep '\"injection\"' all | misshape stats");
    let fields = [
        ("shape", "shape"),
        ("component", "component"),
        ("kind", "kinds"),
        ("predicate", "predicates"),
        ("clue", "clue"),
    ];
    for (chart, field) in fields {
        let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
        for value in all.iter().filter(|record| record["type"] == "injection").map(|injection| &injection[field]) {
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                *counts.entry(value.as_str().unwrap()).or_default() += 1;
            }
        }
        assert_eq!([&whole[format!("by_{chart}")], &bare[format!("by_{chart}")]], [&json!(counts); 2]);
    }
    assert_eq!(whole["limits"], all.last().unwrap()["limits"]);

    for script in ["misshape stats all", "grep -v '\"header\"' all | misshape stats"] {
        let text = scratch.sh(script).ok().stdout.clone();
        assert!(text.contains("RoomShape") && text.contains("cut by each limit") && text.contains('█'), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 80) && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn a_suite_has_sizes_side_effects_and_coverage() {
    let scratch = three_gaps();
    let suite = figures(&scratch, "misshape stats suite");
    assert_eq!([&suite["cases"], &suite["injections"], &suite["cases_with_side_effects"]], [1, 3, 0]);
    assert_eq!(suite["case_sizes"]["edits"], json!({"min": 3, "mean": 3.0, "max": 3, "total": 3}));
    // The door's own minimum is a cause, but what fails is the room's sh:node.
    assert_eq!([&suite["constraints"], &suite["failing_constraints"]], [4, 3]);
    let scores = figures(&scratch, "misshape score suite --builtin delete | misshape stats");
    assert_eq!([&scores["scores"], &scores["conforms"], &scores["isomorphic"]], [1, 1, 0]);
}

#[test]
fn uncovered_constraints_are_counted_by_reason() {
    let shapes = "ex:S sh:targetClass ex:Room ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .
        ex:Idle sh:targetClass ex:Absent ; sh:nodeKind sh:IRI .";
    let scratch = Scratch::world("ex:a a ex:Room ; ex:name 'A' .", shapes);
    let cover = figures(&scratch, "misshape expand -d data.ttl -s shapes.ttl | misshape draw --cover | misshape stats");
    assert_eq!(cover["uncovered"], json!({"no_focus": 1}));
}

#[test]
fn a_page_refuses_the_scores_of_another_suite_of_the_same_world() {
    let scratch = Scratch::building();
    let generate = "misshape generate -d model.ttl -s shapes.ttl -k 1 -n 1";
    scratch.sh(format!("{generate} --component MinCount --out a; {generate} --component Datatype --out b")).ok();
    scratch.sh("misshape score a --builtin noop > scores; misshape stats --html a scores").ok();
    scratch.sh("misshape stats --html b scores").refuses("another suite");
}
