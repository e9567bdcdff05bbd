//! `score` as a harness uses it: whole replies, lists of steps, a pipe that stays open, and feedback.

use crate::{
    common::{Scratch, WORLD, lines},
    score::{CASE, MEND_DOOR, has, is_perfect, marks, score, three_gaps},
};
use serde_json::{Value, json};

const NAME: &str = "INSERT DATA { ex:room ex:name 'Lab' }";
const AREA: &str = "INSERT DATA { ex:room ex:area 1.50 }";

fn one(scratch: &Scratch, flags: &str, answer: Value) -> Value {
    score(scratch, flags, &[answer]).ok().one("score")
}

/// The label of the door in the broken graph.
fn door(scratch: &Scratch) -> String {
    let graph = scratch.read(&format!("suite/{CASE}/graph.nt"));
    graph.split(' ').find(|word| word.starts_with("_:")).unwrap().to_owned()
}

#[test]
fn a_reply_is_read_by_its_last_code_block_or_else_whole() {
    let scratch = three_gaps();
    let update = format!("{NAME} ; {AREA} ; {MEND_DOOR}");
    let patch = scratch.read(&format!("suite/{CASE}/repair.rdfp"));
    for code in [update, patch] {
        let chatty =
            format!("At first I thought of\n```sparql\nCLEAR ALL\n```\nBut:\n```\n{code}\n```\nAnything else?");
        for reply in [&code, &chatty] {
            let score = one(&scratch, "", json!({"id": CASE, "completion": reply}));
            is_perfect(&score);
            has(&score, json!({"case": CASE, "tier": 4, "k": 3, "world": scratch.json("suite/suite.json")["world"]}));
        }
    }
}

#[test]
fn a_reply_with_no_usable_code_does_not_parse() {
    let scratch = three_gaps();
    for (reply, reason) in [
        (json!("I cannot help with that."), "the reply has no code block"),
        (json!(""), "no update or patch"),
        (json!("```sparql\n# Nothing to do\nPREFIX a: <a:>\n```"), "no update or patch"),
        (json!("```sparql\nINSERT DATA { ex:room"), "last code block: not a SPARQL update"),
        (json!({"text": NAME}), "not a string"),
        (json!([NAME, "Sorry."]), "step 2: the reply has no code block"),
        (Value::Null, "exactly one of"),
    ] {
        let score = one(&scratch, "", json!({"id": CASE, "completion": reply}));
        has(&score, json!({"parses": false, "tier": 0}));
        assert!(score["error"].as_str().unwrap().contains(reason), "{score}");
    }
}

#[test]
fn case_and_the_code_come_before_id_and_the_reply() {
    let scratch = three_gaps();
    let score = one(&scratch, "", json!({"case": CASE, "id": 7, "sparql": NAME, "completion": AREA, "k": 40}));
    has(&score, json!({"id": 7, "completion": AREA, "fixed": 1, "k": 3, "answer_k": 40}));
    is_perfect(&one(&scratch, "", json!({"case": CASE, "graph": "data.ttl", "completion": "Done."})));
}

#[test]
fn a_list_is_applied_in_order() {
    let scratch = three_gaps();
    let rename = "DELETE { ?r ex:name ?n } INSERT { ?r ex:name 'Lab' } WHERE { ?r ex:name ?n }";
    let wrong = "INSERT DATA { ex:room ex:name 'Den' }";
    is_perfect(&one(&scratch, "", json!({"id": CASE, "sparql": [MEND_DOOR, wrong, AREA, rename]})));
    has(&one(&scratch, "", json!({"id": CASE, "sparql": [MEND_DOOR, rename, AREA, wrong]})), json!({"tier": 3}));
    let row = "<http://example.org/room> <http://example.org/name> \"Lab\" .";
    let (add, delete) = (format!("A {row}"), format!("D {row}"));
    has(&one(&scratch, "", json!({"id": CASE, "patch": [add, delete]})), json!({"parses": true, "fixed": 0}));
    has(&one(&scratch, "", json!({"id": CASE, "patch": [delete, add]})), json!({"fixed": 1}));
    // Each update has its own new nodes: two doors without a code, besides the old one.
    let new_door = "INSERT DATA { ex:room ex:door _:new }";
    has(&one(&scratch, "", json!({"id": CASE, "sparql": [new_door, new_door]})), json!({"introduced": 2}));
}

#[test]
fn a_blank_node_is_named_by_its_label() {
    let scratch = three_gaps();
    let door = door(&scratch);
    let rest = format!("{NAME} ; {AREA}");
    is_perfect(&marks(&scratch, "sparql", &format!("{rest} ; INSERT DATA {{ <{door}> ex:code 'D1' }}")));
    let by_pattern =
        format!("INSERT {{ ?d ex:code 'D1' }} WHERE {{ ?r ex:door ?d FILTER(?d = <{door}> && isBlank(?d)) }}");
    is_perfect(&marks(&scratch, "sparql", &format!("{rest} ; {by_pattern}")));
    let deleted = marks(&scratch, "sparql", &format!("DELETE WHERE {{ <{door}> ?p ?o }}"));
    has(&deleted, json!({"collateral": 1}));
    // In SPARQL a bare label is a new node. In a reply it can only have come from the task.
    let bare = format!("{rest} ; INSERT DATA {{ {door} ex:code 'D1' }}");
    has(&marks(&scratch, "sparql", &bare), json!({"conforms": false}));
    is_perfect(&marks(&scratch, "completion", &bare));
}

#[test]
fn a_patch_may_use_what_jena_reads() {
    let scratch = three_gaps();
    let (room, ex) = ("<http://example.org/room>", "http://example.org/");
    let rows = format!(
        "A {room} <{ex}area> 1.50. A {room} <{ex}name> 'Lab' . A {} <{ex}code> \"\"\"D1\"\"\" .",
        door(&scratch)
    );
    is_perfect(&marks(&scratch, "patch", &format!("TB .\n{rows}\nZ .\nTC .")));
}

#[test]
fn a_tier_counts_only_with_those_before_it() {
    let scratch = three_gaps();
    let tier = |update: &str| marks(&scratch, "sparql", update)["tier"].clone();
    assert_eq!(tier("?"), 0);
    assert_eq!(tier(NAME), 1);
    assert_eq!(tier("CLEAR ALL"), 2);
    assert_eq!(tier(&format!("INSERT DATA {{ ex:room ex:name 'Den' }} ; {AREA} ; {MEND_DOOR}")), 3);

    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:n ; sh:minCount 1 ; sh:datatype xsd:integer ] .";
    let scratch = Scratch::world("ex:a ex:n 1 ; ex:m 2 .", shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 3 -n 1 --out suite")).ok();
    let text = marks(&scratch, "sparql", "INSERT DATA { ex:a ex:n 'one' }");
    has(&text, json!({"conforms": false, "relaxed": false, "tier": 1, "components": ["MinCount"]}));
}

#[test]
fn each_score_comes_while_the_pipe_is_open() {
    let scratch = three_gaps();
    let answer = json!({"id": CASE, "sparql": ""});
    let script = format!(
        r#"coproc misshape score -j 4 suite
        for turn in 1 2 3; do
          printf '%s\n' '{answer}' >&"${{COPROC[1]}}"
          read -r -t 60 line <&"${{COPROC[0]}}"
          echo "$line"
        done"#
    );
    assert_eq!(scratch.sh(script).ok().all("score").len(), 3);
}

#[test]
fn feedback_tells_the_failures_and_nothing_of_the_repair() {
    let scratch = three_gaps();
    let feedback = |update: &str| {
        one(&scratch, "--feedback", json!({"id": CASE, "sparql": update}))["feedback"].as_str().unwrap().to_owned()
    };
    let text = feedback(&format!("{AREA} ; INSERT DATA {{ ex:room ex:colour ex:green }}"));
    let (remaining, new) = text.split_once("New:").unwrap();
    assert!(remaining.contains("ex:room has no ex:name"), "{text}");
    assert!(remaining.contains(&format!("{} has no ex:code", door(&scratch))), "{text}");
    assert!(new.contains("ex:room has ex:colour ex:green"), "{text}");
    assert!(["Lab", "D1", "ex:area"].iter().all(|secret| !text.contains(secret)), "{text}");
    assert_eq!(feedback(&format!("{NAME} ; {AREA} ; {MEND_DOOR}")), feedback("CLEAR ALL"));
    assert!(
        !text.contains("changed nothing")
            && feedback("DELETE DATA { ex:room ex:colour 'red' }").contains("changed nothing")
    );
    assert!(feedback("INSERT DATA { my:a ex:b 1 }").contains("my: is not declared"));
    assert_eq!(marks(&scratch, "sparql", NAME)["feedback"], Value::Null);
}

#[test]
fn the_summary_warns_when_it_averages_models() {
    let scratch = three_gaps();
    let answer = |model| json!({"id": CASE, "sparql": "", "model": model});
    score(&scratch, "", &[answer("a"), answer("b")]).ok().says(r#"different values of `model` ("a", "b")"#);
    assert_eq!(score(&scratch, "", &[answer("a"), answer("a")]).ok().stderr, "");
}

#[test]
fn an_edited_suite_is_refused_by_name() {
    for edit in [
        "sed -i /colour/d graph.nt",
        "rm graph.nt",
        "sed -i s/Lab/Den/g case.json",
        "sed -i s/Lab/Den/ repair.rdfp",
        "sed -i s/ex:room/ex:hall/ report.ttl",
    ] {
        let scratch = three_gaps();
        scratch.sh(format!("cd suite/{CASE}; {edit}")).ok();
        let outcome = scratch.sh("misshape score suite --builtin oracle");
        assert_eq!(outcome.refuses(&format!("suite/{CASE}: ")).stdout, "", "{edit}");
    }
    let scratch = three_gaps();
    scratch.sh(format!("cd suite/{CASE}; sort -r graph.nt | sed 's/$/\\r/' > saved; mv saved graph.nt")).ok();
    is_perfect(&scratch.sh("misshape score suite --builtin oracle").ok().one("score"));
}

/// Indexing the graph again for each operation would pass the work limit many times over.
#[test]
fn a_long_update_pays_for_the_index_once() {
    for (file, open, close) in [("data.ttl", "", ""), ("data.trig", "GRAPH ex:g {", "}")] {
        let scratch = Scratch::world("", "ex:S sh:targetNode ex:a0 ; sh:property [ sh:path ex:n ; sh:minCount 1 ] .");
        let triples: String = (0..8000).map(|n| format!("ex:a{n} ex:n {n} .\n")).collect();
        scratch.turtle(file, &format!("{open} {triples} {close}"));
        scratch.sh(format!("misshape generate -d {file} -s shapes.ttl --kind remove -k 1 -n 1 --out suite")).ok();
        // Each step sees the one before it: it takes a node's number away, and gives it back from the next one's.
        let step = |n: usize| {
            let insert = format!("INSERT {{ {open} ex:a{n} ex:n ?n {close} }}");
            let below = format!("{open} ex:a{} ex:n ?m FILTER NOT EXISTS {{ ex:a{n} ex:n [] }} {close}", n + 1);
            format!(
                "DELETE WHERE {{ {open} ex:a{n} ex:n ?n {close} }} ; {insert} WHERE {{ {below} BIND(?m - 1 AS ?n) }}"
            )
        };
        let update = (0..1000).rev().map(step).collect::<Vec<_>>().join(" ;\n");
        let answers = lines(&[json!({"id": "k01/case-000", "sparql": update})]);
        is_perfect(&scratch.feed("misshape score suite", answers).ok().one("score"));
    }
}
