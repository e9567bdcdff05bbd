//! Several suites and several models: which case an answer is for, and what a missing one costs.

use crate::{
    common::{Scratch, lines},
    score::has,
};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// In `all/`: two suites of one graph, a copy of the first, and one of another graph. Each has four cases.
fn suites() -> Scratch {
    let data = "ex:a a ex:A ; ex:n 1 . ex:b a ex:A ; ex:n 2 . ex:c a ex:A ; ex:n 3 .";
    let shapes = "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:n ; sh:minCount 1 ; sh:datatype xsd:integer ] .";
    let scratch = Scratch::world(data, shapes);
    let script = "make() { misshape generate -d $1 -s shapes.ttl --kind $2 -k 1 -k 2 -n 2 --out all/$3; }
        make data.ttl remove gaps; make data.ttl substitute slips; make other.ttl remove other; cp -r all/gaps all/twin";
    scratch.turtle("other.ttl", &data.replace('3', "4")).sh(script).ok();
    scratch
}

fn rows(scratch: &Scratch, scores: &str, flags: &str) -> Vec<Value> {
    let table = scratch.sh(format!("{{ {scores}; }} | misshape stats --json {flags}")).ok().records().remove(0);
    table["groups"].as_array().unwrap().clone()
}

#[test]
fn a_folder_of_suites_is_one_benchmark() {
    let scratch = suites();
    let tasks = scratch.sh("misshape prompt all").ok().records();
    assert_eq!([&tasks[0]["id"], &tasks[15]["id"]], ["gaps/k01/case-000", "twin/k02/case-001"]);
    let uids: BTreeSet<&str> = tasks.iter().map(|task| task["uid"].as_str().unwrap()).collect();
    let is_plain = |uid: &&str| uid.len() <= 64 && uid.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    assert!(uids.len() == 16 && uids.iter().all(is_plain));
    assert_eq!(scratch.sh("cp -r all/slips moved; misshape prompt moved").ok().records()[0]["uid"], tasks[8]["uid"]);

    for (field, name) in [("id", "id"), ("uid", "uid"), ("id", "uid")] {
        let answers: Vec<_> =
            tasks[..14].iter().map(|task| json!({field: task[name], "sparql": task["target"]})).collect();
        let table = rows(scratch.write("answers", lines(&answers)), "misshape score all answers", "--by suite");
        let shares: Vec<_> = table.iter().map(|row| json!([row["by"]["suite"], row["n"], row["reward"]])).collect();
        assert_eq!(json!(shares), json!([["gaps", 4, 1.0], ["other", 4, 1.0], ["slips", 4, 1.0], ["twin", 4, 0.5]]));
    }
    assert_eq!(scratch.sh("misshape stats --json all").ok().records()[0]["cases"], 16);
    let page = scratch.sh("misshape score all answers | misshape stats --html all -");
    assert!(page.ok().stdout.contains(r#""id":"other/k02/case-001""#));
    scratch.sh("misshape stats --by suite all").refuses("reads scores");
    scratch.sh("rm all/twin/suite.json; misshape prompt all").refuses("all/twin is not a suite");
}

#[test]
fn the_cases_of_two_suites_of_one_graph_are_not_retries() {
    let both = "for suite in gaps slips; do misshape score all/$suite --builtin oracle; done";
    has(&rows(&suites(), both, "--by model")[0], json!({"n": 8, "answers": 8, "pass@2": null}));
}

#[test]
fn an_answer_to_another_suite_is_refused() {
    let scratch = suites();
    let task = scratch.sh("misshape prompt all/gaps").ok().records().remove(0);
    let give = |suite: &str, mut answer: Value| {
        answer["sparql"] = "".into();
        scratch.feed(format!("misshape score all/{suite}"), answer.to_string())
    };
    let (id, metadata) = (&task["id"], &task["metadata"]);
    give("other", json!({"id": id, "metadata": metadata})).refuses("stdin:1: this answer is of the world");
    give("other", json!({"id": id, "world": metadata["world"]})).refuses("another suite");
    give("slips", json!({"id": id, "metadata": metadata})).refuses("another suite");
    give("slips", json!({"uid": task["uid"]})).refuses("another suite");
    let own = give("slips", json!({"id": id, "world": "lamps", "uid": "mine"})).ok().one("score");
    has(&own, json!({"answer_world": "lamps", "answer_uid": "mine"}));
}

#[test]
fn an_unanswered_case_fails_in_every_table() {
    let scratch = suites();
    let tasks = scratch.sh("misshape prompt all/gaps").ok().records();
    let answer = |position: usize, model: &str, heat: u8| json!({"id": tasks[position]["id"], "sparql": tasks[position]["target"], "model": model, "heat": heat});
    let mut answers = vec![answer(0, "shy", 0), answer(0, "keen", 1)];
    answers.extend((0..4).map(|position| answer(position, "keen", 0)));
    scratch.write("answers", lines(&answers));
    let shares = |scores: &str, flags: &str| -> Value {
        rows(&scratch, scores, flags).iter().map(|row| json!([row["n"], row["answers"], row["isomorphic"]])).collect()
    };
    // The second has the same answers, each scored in a run of its own.
    let apart = r#"while read -r line; do misshape score all/gaps <<< "$line"; done < answers"#;
    for scores in ["misshape score all/gaps answers", apart] {
        assert_eq!(shares(scores, "--by model"), json!([[4, 5, 1.0], [4, 1, 0.25]]));
        assert_eq!(shares(scores, "--by model --by heat"), json!([[4, 4, 1.0], [4, 1, 0.25], [4, 1, 0.25]]));
        assert_eq!(shares(scores, "--by model --by k"), json!([[2, 3, 1.0], [2, 2, 1.0], [2, 1, 0.5], [2, 0, 0.0]]));
        let counts = scratch.sh(format!("{{ {scores}; }} | misshape stats --json")).ok().records().remove(0);
        has(&counts, json!({"scores": 6, "unanswered": 3}));
    }
    let shy = "head -n 1 answers | misshape score all/gaps";
    for rest in ["misshape stats --html", "sed '$d' | misshape stats --html all/gaps -"] {
        let page = scratch.sh(format!("{shy} | {rest}"));
        assert!(page.ok().stdout.contains(r#""model":"shy","group":"shy","cases":4,"marks":{"conforms":{"mean":0.25"#));
    }
    assert!(
        scratch.sh(format!("{shy} | sed '$d' | misshape stats --by model")).ok().stdout.contains("only answered cases")
    );
}
