//! `score`. The marks expected here are worked out from their definitions.

use crate::common::{BUILDING, Outcome, PREFIXES, Scratch, WORLD, lines};
use serde_json::{Value, json};

pub const CASE: &str = "k03/case-000";
const ROOM: &str = "ex:room a ex:Room ; ex:colour ex:red ; ex:door [ ex:code \"D1\" ; ex:side \"north\" ] ;
    ex:name \"Lab\" ; ex:area 1.50 .";
const SHAPES: &str = "ex:RoomShape sh:targetClass ex:Room ;
    sh:property [ sh:path ex:name ; sh:minCount 1 ] , [ sh:path ex:area ; sh:minCount 1 ] ,
        [ sh:path ex:colour ; sh:in ( ex:red ex:blue ) ] ,
        [ sh:path ex:door ; sh:node [ sh:property [ sh:path ex:code ; sh:minCount 1 ] ] ] .";
pub const MEND_DOOR: &str = "INSERT { ?door ex:code 'D1' } WHERE { ex:room ex:door ?door }";

/// One case, whose room has lost its name, its area and its door's code: three edits and three failures.
pub fn three_gaps() -> Scratch {
    let scratch = Scratch::world(ROOM, SHAPES);
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 3 -n 1 --exact --out suite")).ok();
    scratch
}

pub fn score(scratch: &Scratch, flags: &str, answers: &[Value]) -> Outcome {
    scratch.write("answers.jsonl", lines(answers)).capped(format!("misshape score suite answers.jsonl {flags}"))
}

#[track_caller]
pub fn marks(scratch: &Scratch, form: &str, text: &str) -> Value {
    score(scratch, "", &[json!({"case": CASE, form: text})]).ok().one("score")
}

#[track_caller]
pub fn has(record: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        let is_near = record[field].as_f64().zip(value.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-9);
        assert!(is_near || record[field] == *value, "{field} is not {value} in {:.2000}", record.to_string());
    }
}

#[track_caller]
pub fn is_perfect(score: &Value) {
    has(score, json!({"parses": true, "conforms": true, "relaxed": true, "isomorphic": true, "error": null}));
    has(score, json!({"precision": 1, "recall": 1, "f1": 1, "remaining": 0, "introduced": 0, "collateral": 0}));
}

/// Each case's recorded repair, in the three forms.
fn recorded(scratch: &Scratch, reference: &str) -> Vec<Value> {
    let forms = |row: &Value| {
        let case = row["path"].as_str().unwrap();
        let file = |name: &str| scratch.read(&format!("suite/{case}/{name}"));
        [("sparql", file("repair.ru")), ("patch", file("repair.rdfp")), ("graph", reference.to_owned())]
            .map(|(form, text)| json!({"case": case, form: text}))
    };
    scratch.json("suite/suite.json")["cases"].as_array().unwrap().iter().flat_map(forms).collect()
}

#[test]
fn the_recorded_repair_is_perfect_in_each_form_with_any_number_of_threads() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape generate {BUILDING} -k 1 -k 6 -n 10 --out suite")).ok();
    let answers = recorded(&scratch, "model.ttl");
    let outcome = score(&scratch, "-j 1", &answers);
    assert_eq!(outcome.ok().all("score").len(), 60);
    outcome.all("score").iter().for_each(is_perfect);
    assert_eq!(score(&scratch, "-j 4", &answers).ok().stdout, outcome.stdout);
    scratch.sh("misshape score suite --builtin oracle").ok().all("score").iter().for_each(is_perfect);
    let noop = scratch.sh("misshape score suite --builtin noop").ok().one("summary");
    has(&noop, json!({"cases": 20, "parses": 1, "conforms": 0, "isomorphic": 0, "f1": 0, "fixed": 0, "collateral": 0}));
}

#[test]
fn awkward_literals_and_named_graphs_survive_both_repair_formats() {
    let scratch = Scratch::world("", "ex:S sh:targetClass ex:Room ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .");
    let literal = r#""a \"b\" \\u0041 \\ \n```\r\t'''} ; DROP ALL # . TA . \u001B é""#;
    let data = format!("ex:g {{ ex:a a ex:Room ; ex:name {literal} }} ex:h {{ [] a ex:Room ; ex:name {literal}@en }}");
    scratch
        .turtle("data.trig", &data)
        .sh("misshape generate -d data.trig -s shapes.ttl -k 1 -k 2 -n 3 --out suite")
        .ok();
    score(&scratch, "--literals exact", &recorded(&scratch, "data.trig")).ok().all("score").iter().for_each(is_perfect);
}

#[test]
fn partial_repairs_get_their_share() {
    let scratch = three_gaps();
    let one_of_three = marks(&scratch, "sparql", "INSERT DATA { ex:room ex:name 'Lab' }");
    has(&one_of_three, json!({"precision": 1, "recall": 1.0 / 3.0, "f1": 0.5, "fixed": 1, "remaining": 2}));
    has(&one_of_three, json!({"conforms": false, "relaxed": false, "isomorphic": false}));

    let wrong_name =
        marks(&scratch, "sparql", &format!("INSERT DATA {{ ex:room ex:name 'Den' ; ex:area 1.50 }}; {MEND_DOOR}"));
    has(&wrong_name, json!({"conforms": true, "relaxed": true, "isomorphic": false, "fixed": 3, "f1": 2.0 / 3.0}));

    // Three edits, one of them right; green is not among the colours.
    let harmful =
        "DELETE DATA { ex:room ex:colour ex:red }; INSERT DATA { ex:room ex:colour ex:green ; ex:name 'Lab' }";
    let expected = json!({"precision": 1.0 / 3.0, "fixed": 1, "remaining": 2, "introduced": 1, "collateral": 1});
    has(&marks(&scratch, "sparql", harmful), expected);

    let undone = "INSERT DATA { ex:a ex:b ex:c }; DELETE DATA { ex:a ex:b ex:c . ex:not ex:there 1 }";
    for nothing in ["", undone] {
        has(&marks(&scratch, "sparql", nothing), json!({"parses": true, "precision": 0, "f1": 0, "remaining": 3}));
    }
}

#[test]
fn deleting_conforms_but_has_collateral() {
    let scratch = three_gaps();
    // Four triples were left, three of them the room's own.
    let everything = marks(&scratch, "sparql", "DELETE WHERE { ?s ?p ?o }");
    has(&everything, json!({"conforms": true, "isomorphic": false, "relaxed": false, "collateral": 4, "f1": 0}));
    has(
        &scratch.sh("misshape score suite --builtin delete").ok().one("score"),
        json!({"conforms": true, "collateral": 3}),
    );
}

#[test]
fn blank_nodes_are_matched_by_structure() {
    let scratch = three_gaps();
    let rebuilt = "DELETE WHERE { ex:room ex:door ?d . ?d ?p ?o }; INSERT DATA { ex:room ex:door [ ex:side 'north' ; ex:code 'D1' ] }";
    has(&marks(&scratch, "sparql", rebuilt), json!({"precision": 1, "recall": 1.0 / 3.0, "collateral": 0, "fixed": 1}));
    is_perfect(&marks(
        &scratch,
        "sparql",
        &format!("{rebuilt}; INSERT DATA {{ ex:room ex:name 'Lab' ; ex:area 1.50 }}"),
    ));

    // The door has another label and is still broken: that is the old failure, and no edit.
    scratch.turtle("named.ttl", &ROOM.replace("ex:code \"D1\" ;", ""));
    let expected = json!({"precision": 1, "recall": 2.0 / 3.0, "remaining": 1, "introduced": 0, "collateral": 0});
    has(&marks(&scratch, "graph", "named.ttl"), expected);
    scratch.turtle("guess.ttl", &ROOM.replace("D1", "D2"));
    has(&marks(&scratch, "graph", "guess.ttl"), json!({"f1": 2.0 / 3.0, "relaxed": true, "collateral": 0}));
}

#[test]
fn literals_compare_by_value_unless_told_otherwise() {
    let scratch = three_gaps();
    scratch
        .turtle("respelled.ttl", &ROOM.replace("1.50", "+01.5"))
        .turtle("retyped.ttl", &ROOM.replace("1.50", "1.5e0"));
    is_perfect(&marks(&scratch, "graph", "respelled.ttl"));
    let exact = score(&scratch, "--literals exact", &[json!({"case": CASE, "graph": "respelled.ttl"})]);
    for unequal in [exact.ok().one("score"), marks(&scratch, "graph", "retyped.ttl")] {
        has(&unequal, json!({"conforms": true, "relaxed": true, "isomorphic": false, "f1": 2.0 / 3.0}));
    }
}

#[test]
fn rules_run_on_the_repaired_graph_and_updates_do_not_see_their_triples() {
    let shapes = "ex:S sh:targetClass ex:Room ; sh:property [ sh:path ex:label ; sh:minCount 1 ] ;
        sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:label ; sh:object [ sh:path ex:name ] ] .";
    let scratch = Scratch::world("ex:a a ex:Room ; ex:name 'A' . ex:b a ex:Room ; ex:name 'B' .", shapes);
    scratch.sh(format!("misshape generate {WORLD} --focus ex:a --kind remove -k 3 -n 1 --out suite")).ok();
    has(&marks(&scratch, "sparql", "INSERT DATA { ex:a ex:name 'Z' }"), json!({"conforms": true}));
    has(&marks(&scratch, "sparql", "INSERT { ex:a ex:name ?l } WHERE { ?s ex:label ?l }"), json!({"conforms": false}));
}

#[test]
fn updates_follow_sparql() {
    let scratch = three_gaps();
    for update in [
        "PREFIX a: <http://example.org/> INSERT DATA { a:room a:name 'Lab' } ; BASE <http://example.org/>
         PREFIX b: <> INSERT DATA { a:room b:area 1.50 } ; PREFIX c: <x:> INSERT { ?d <code> 'D1' } WHERE { ?r b:door ?d }",
        "INSERT { ?r ex:name ?n ; ex:area ?a . ?d ex:code ?c } WHERE { ?r a ex:Room ; ex:door ?d
         FILTER NOT EXISTS { ?r ex:name [] } BIND(CONCAT('L', 'ab') AS ?n) BIND(3 / 2 AS ?a)
         { SELECT (CONCAT('D', STR(COUNT(*))) AS ?c) { [] ex:door [] } } FILTER(YEAR(NOW()) = 1970) }",
        "MOVE DEFAULT TO ex:g ; WITH ex:g INSERT { ?r ex:name 'Lab' ; ex:area 1.50 . ?d ex:code 'D1' . 1 ex:bad ?unbound }
         WHERE { ?r ex:door ?d } ; INSERT { ?s ?p ?o } USING ex:g WHERE { ?s ?p ?o } ; CLEAR NAMED",
    ] {
        is_perfect(&marks(&scratch, "sparql", update));
    }
}

#[test]
fn the_summary_averages_answers_and_fails_cases_without_one() {
    let scratch = Scratch::world(ROOM, SHAPES);
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 1 -k 3 -n 1 --out suite")).ok();
    let right = json!({"case": CASE, "graph": "data.ttl"});
    let outcome = score(&scratch, "", &[right.clone(), right.clone(), right, json!({"case": CASE, "sparql": "?"})]);
    let summary = outcome.ok().says("1 case with no answer").records().pop().unwrap();
    has(
        &summary,
        json!({"type": "summary", "cases": 2, "answers": 4, "unanswered": 1, "conforms": 0.375, "f1": 0.375}),
    );
    has(&summary["by_k"]["3"], json!({"cases": 1, "parses": 0.75, "fixed": 2.25, "remaining": 0.75}));
    has(&summary["by_k"]["1"], json!({"cases": 1, "parses": 0, "remaining": 1}));
    assert!(summary["by_component"]["MinCount"]["cases"].as_u64() >= Some(1));
}

#[test]
fn answers_are_read_as_people_save_them() {
    let scratch = three_gaps();
    let fields = r#""model": "m", "tokens": 123456789012345678901234567890, "error": "timeout", "type": "chat""#;
    let line = format!(r#"{{"sparql": null, "graph": "out/room.ttl", "case": "{CASE}", {fields}}}"#);
    scratch.write("run/out/room.ttl", format!("\u{feff}{PREFIXES}{ROOM}").replace('\n', "\r\n"));
    scratch.write("run/answers.jsonl", format!("\u{feff}{line}\r\n\r\n{line}"));
    let outcome = scratch.sh("misshape score suite run/answers.jsonl");
    assert_eq!(outcome.ok().stdout.matches(r#""tokens":123456789012345678901234567890"#).count(), 2);
    for score in outcome.all("score") {
        is_perfect(&score);
        has(&score, json!({"case": CASE, "model": "m", "answer_error": "timeout", "answer_type": "chat"}));
    }
    assert_eq!(scratch.sh("cd run; misshape score ../suite/ < answers.jsonl").ok().stdout, outcome.stdout);
}

#[test]
fn a_broken_or_ruinous_answer_gets_an_error_and_the_run_goes_on() {
    let scratch = three_gaps();
    let before = scratch.tree("suite");
    scratch.write("bad.ttl", "<a> <b> .");
    let filter = |open: &str, close: &str, depth| {
        format!("INSERT {{}} WHERE {{ FILTER({}?x{}) }}", open.repeat(depth), close.repeat(depth))
    };
    let product: String = (0..30).map(|n| format!("?s{n} ?p{n} ?o{n} . ")).collect();
    let doubling: String = (0..60).map(|n| format!("BIND(CONCAT(?x{n}, ?x{n}) AS ?x{}) ", n + 1)).collect();
    let faults = [
        ("sparql", json!("Sure! Here is the fix."), "not a SPARQL update: at line 1"),
        ("sparql", json!("CLEAR ALL ;\nPREFIX a: <a:>\nINSERT DATA { a:b }"), "at line 3"),
        ("sparql", json!("Here:\n```sparql\nCLEAR ALL\n```"), "Markdown code fence"),
        ("patch", json!("```\nTX .\nTC .\n```"), "Markdown code fence"),
        ("sparql", json!("LOAD SILENT <file:///data.ttl>"), "LOAD"),
        ("sparql", json!("INSERT {} WHERE { FILTER EXISTS { SERVICE <urn:example:s> { ?s ?p ?o } } }"), "SERVICE"),
        ("sparql", json!("DELETE DATA { _:b ex:side 'north' }"), "blank node"),
        ("sparql", json!(format!("INSERT {{ [] ex:p [] }} WHERE {{ {product} }}")), "work limit"),
        ("sparql", json!(format!("INSERT {{}} WHERE {{ {{ SELECT * {{ {product} }} ORDER BY ?s0 }} }}")), "work limit"),
        ("sparql", json!(format!("INSERT {{ ex:a ex:b ?x60 }} WHERE {{ BIND('x' AS ?x0) {doubling} }}")), "limit"),
        ("sparql", json!("INSERT { [] ex:p ?s } WHERE { ?s ?p ?o } ;".repeat(60)), "work limit"),
        ("sparql", json!(filter("(", ")", 100_000)), "nested deeper"),
        ("sparql", json!(filter("!(", ")", 60)), "too deeply"),
        ("sparql", json!(filter("REPLACE(", ", 'a', 'b')", 60)), "too deeply"),
        ("sparql", json!(filter("!EXISTS { FILTER(", ") }", 30)), "too deeply"),
        ("sparql", json!(filter("1 + ", "", 100_000)), "tokens"),
        ("patch", json!("TX .\nA <x:s> <x:p> ."), "not an RDF Patch: line 2"),
        ("graph", json!("absent.ttl"), "absent.ttl"),
        ("graph", json!("bad.ttl"), "bad.ttl:1:"),
        ("graph", json!("suite"), "not a regular file"),
        ("sparql", json!(["CLEAR ALL", 1]), "not a string"),
        ("sparql", Value::Null, "exactly one of"),
    ];
    let mut answers: Vec<_> = faults.iter().map(|(form, answer, _)| json!({"case": CASE, *form: answer})).collect();
    answers.push(json!({"case": CASE, "graph": "data.ttl"}));
    let scores = score(&scratch, "", &answers).ok().all("score");
    for ((.., cause), score) in faults.iter().zip(&scores) {
        assert!(score["error"].as_str().is_some_and(|error| error.contains(cause)), "{cause}: {}", score["error"]);
        has(score, json!({"parses": false, "conforms": false, "f1": 0, "remaining": 3}));
    }
    is_perfect(&scores[faults.len()]);
    assert!(scratch.tree("suite") == before);
}

#[test]
fn a_line_that_is_no_answer_to_the_suite_is_refused_by_number() {
    let scratch = three_gaps();
    let good = json!({"case": CASE, "sparql": ""});
    for (line, cause) in [
        ("CLEAR ALL", "stdin:3: not a JSON object"),
        (r#"{"case":"k03/case-001","sparql":""}"#, "stdin:3: the suite has no case \"k03/case-001\""),
        (r#"{"sparql":""}"#, "stdin:3: an answer names its case"),
        (r#"{"case":"k03/case-000","cost":NaN}"#, "no NaN"),
        ("```json", "no code fences"),
        ("{}\r{}", "a line of its own"),
        ("[", "stdin:3: answers are JSON Lines"),
    ] {
        assert!(
            scratch
                .feed("misshape score suite", format!("{good}\n\n{line}\n"))
                .refuses(cause)
                .all("summary")
                .is_empty()
        );
    }
    scratch.sh("misshape score suite").refuses("the input is empty");
    scratch.sh("misshape score suite/k03 --builtin noop").refuses("not a suite");
}

#[test]
fn errors_name_common_mistakes_and_costly_patterns() {
    let scratch = three_gaps();
    let rows = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l";
    for (update, words) in [
        ("INSERT DATA { my:room ex:name 'Lab' }".to_owned(), "my: is not declared"),
        ("SELECT * WHERE { ?s ?p ?o }".to_owned(), "a query"),
        (
            format!(
                r"DELETE {{ ?a ?b ?c }} WHERE {{ {rows} FILTER REGEX(STR(?l), CONCAT('\\w{{300}}', STR(?k), STR(?h), STR(?e), STR(?b))) }}"
            ),
            "steps",
        ),
    ] {
        let score = marks(&scratch, "sparql", &update);
        assert!(score["error"].as_str().is_some_and(|error| error.contains(words)), "{score}");
    }
}

#[test]
fn a_graph_is_found_from_here_when_the_answers_come_through_a_pipe() {
    let script = format!(r#"misshape score suite <(echo '{{"case":"{CASE}","graph":"data.ttl"}}')"#);
    is_perfect(&three_gaps().sh(script).ok().one("score"));
}

#[test]
fn a_second_spelling_beside_a_value_is_scored_as_a_second_value() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:n ; sh:minCount 1 ; sh:maxCount 1 ] .";
    let scratch = Scratch::world("ex:a ex:n 6 ; ex:name 'a' .", shapes);
    scratch.sh("misshape generate -d data.ttl -s shapes.ttl --kind remove -k 1 -n 1 --out suite").ok();
    for (values, tier) in [("06", 4), ("6, 06", 1)] {
        let answer = format!(r#"{{"id":"k01/case-000","sparql":"INSERT DATA {{ ex:a ex:n {values} }}"}}"#);
        assert_eq!(scratch.feed("misshape score suite", answer).ok().one("score")["tier"], tier);
    }
}

#[test]
fn a_literal_is_validated_as_the_answer_spelled_it() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:code ; sh:minCount 1 ; sh:minLength 3 ] ,
        [ sh:path ex:size ; sh:maxInclusive 1 ] .";
    let scratch = Scratch::world("ex:a ex:code 007 ; ex:size 2.50 .", shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 3 -n 1 --out suite")).ok();
    let short = marks(&scratch, "sparql", "INSERT DATA { ex:a ex:code 7 }");
    has(&short, json!({"conforms": false, "relaxed": false, "isomorphic": false, "introduced": 1, "f1": 1}));
    // The size is too large in the reference too, and another spelling does not make that the answer's fault.
    is_perfect(&marks(scratch.turtle("saved.ttl", "ex:a ex:code 0007 ; ex:size 2.5 ."), "graph", "saved.ttl"));
}
