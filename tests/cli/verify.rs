//! `verify`: false graphs, false records, streams that other tools have been at, and `--recheck`.

use crate::{
    apply::{DATA, NAME_OF_A, SHAPES, drawn, four_cases, unnamed},
    common::{Outcome, Scratch, WORLD, lines, records},
};
use serde_json::{Value, json};

#[track_caller]
fn is_refuted(outcome: &Outcome, words: &str) {
    assert!(outcome.exits(1).says(words).all("end").is_empty());
}

/// Verifies the first case after `forge` has been at it.
fn forged(scratch: &Scratch, forge: impl FnOnce(&mut Value)) -> Outcome {
    let mut stream = records(&scratch.read("cases.jsonl"));
    forge(&mut stream[1]);
    scratch.feed("misshape verify", lines(&stream))
}

#[test]
fn records_and_graphs_give_the_same_cases_on_any_number_of_threads() {
    let scratch = four_cases();
    let direct = scratch.sh("misshape verify -j 1 cases.jsonl");
    assert!(direct.ok().all("case").iter().all(|case| case["verified"] == true && case.get("problems").is_none()));
    assert_eq!(direct.one("end")["counts"]["cases"], 4);
    assert_eq!(scratch.sh("misshape apply cases.jsonl | misshape verify -j 3").ok().all("case"), direct.all("case"));
}

#[test]
fn a_graph_with_one_triple_mended_or_added_is_refuted() {
    let scratch = unnamed();
    let with = |line: &str| {
        let graph = scratch.sh("misshape apply --plain --with-records cases.jsonl").ok().stdout.clone();
        scratch.feed("misshape verify --emit cases --out suite", graph + line)
    };
    let mended = with(NAME_OF_A);
    is_refuted(&mended, "lists a failure that the graph does not have: MinCount on ex:name at ex:a");
    assert_eq!(mended.one("case")["verified"], false);
    assert!(mended.one("case")["problems"][0].as_str().unwrap().ends_with(NAME_OF_A));
    is_refuted(&with("<x:harmless> <x:p> <x:o> ."), "has a quad that the case lacks: <x:harmless>");
    assert!(!scratch.exists("suite"));
}

#[test]
fn every_case_is_checked_though_one_is_false() {
    let extra = "echo '<x:s> <x:p> <x:o> <urn:misshape:case:k02/case-001> .'";
    let outcome = four_cases().sh(format!("{{ misshape apply cases.jsonl; {extra}; }} | misshape verify"));
    is_refuted(&outcome, "1 of 4 cases failed verification: k02/case-001");
    let verdicts: Vec<_> = outcome.all("case").iter().map(|case| case["verified"].clone()).collect();
    assert_eq!(verdicts, [true, false, true, true]);
}

#[test]
fn no_claim_of_a_record_is_trusted() {
    let scratch = unnamed();
    let other = "<x:s> <x:p> <x:o> .";
    for (field, value, words) in [
        ("/failures/0/focus", json!("<x:other>"), "does not list"),
        ("/failures/0/constraint", json!("0000000000000000"), "does not list"),
        ("/failures/0/path", json!(null), "does not list"),
        ("/failures/0/value", json!("<x:other>"), "does not list"),
        ("/failures/0/shape", json!("<x:other>"), "its shape is"),
        ("/failures/0/source", json!("<x:other>"), "its source is"),
        ("/failures/0/component", json!("Class"), "its component is MinCount, not Class"),
        ("/failures/0/severity", json!("Info"), "its severity is"),
        ("/failures/0/message", json!("\u{1b}[2J"), "not \\u001B[2J"),
        ("/failures/0/injections", json!([]), "injection 0 has no failure"),
        ("/failures/0/injections", json!([0, 7]), "not at the target of injection 7"),
        ("/failures", json!([]), "does not list"),
        ("/injections/0/focus", json!("<http://example.org/b>"), "injection 0 has no failure"),
        ("/injections/0/component", json!("Class"), "injection 0 has no failure"),
        ("/injections/0/add", json!([other]), "not the union of the injections"),
        ("/injections", json!([]), "0 injections for k = 1"),
        ("/delta/add", json!([other]), "not the union of the injections"),
        ("/delta/delete", json!([other]), "its delta"),
        ("/repair/add", json!([]), "does not give back the reference"),
        ("/repair/delete", json!([other]), "does not give back the reference"),
        ("/k", json!(2), "no shortfall"),
    ] {
        is_refuted(&forged(&scratch, |case| *case.pointer_mut(field).unwrap() = value), words);
    }
}

#[test]
fn necessity_is_checked_where_it_is_claimed() {
    // Deleting the name fails both shapes, so either injection does the work of the two.
    let shapes = "ex:S sh:targetNode ex:a; sh:property [ sh:path ex:name; sh:minCount 1 ] .
        ex:R sh:targetNode ex:a; sh:property [ sh:path ex:name; sh:hasValue \"A\" ] .";
    let scratch = Scratch::world(r#"ex:a ex:name "A" ."#, shapes);
    let universe = scratch.sh(format!("misshape expand {WORLD} | misshape filter --kind remove")).ok().all("injection");
    let scratch = drawn(scratch, "--kind remove", "-k 1");
    let doubled = |necessary: bool| {
        forged(&scratch, |case| {
            (case["k"], case["injections"], case["necessary"]) = (json!(2), json!(universe), json!(necessary));
            for failure in case["failures"].as_array_mut().unwrap() {
                failure["injections"] = json!([universe.iter().position(|own| own["source"] == failure["source"])]);
            }
        })
    };
    doubled(false).ok();
    is_refuted(&doubled(true), "injection 0 is not necessary");
    drawn(Scratch::world(DATA, SHAPES), "", "-k 3 -n 3 --necessary").sh("misshape verify cases.jsonl").ok();
}

#[test]
fn cases_and_graphs_must_pair_up() {
    let scratch = four_cases();
    let through = |edit: &str| scratch.sh(format!("misshape apply cases.jsonl | {edit} | misshape verify"));
    is_refuted(&through("grep -v 'case-002> .$'"), "k02/case-002: no graph came with it");
    is_refuted(&through("grep '^#'"), "4 of 4 cases");
    is_refuted(&through(r#"grep -v '"id":"k02/case-003"'"#), "no record came for the graph of k02/case-003");
    is_refuted(&through("{ cat; echo '<x:s> <x:p> <x:o> .'; }"), "in no case's graph");
    through("grep -v '^#'").refuses("--cases");
    through("sed '$d'").refuses("no `end`");
    through("sed '3s/> </> /'").refuses("stdin:3");
}

#[test]
fn lines_may_be_reordered_and_blank_nodes_relabelled() {
    let scratch = drawn(Scratch::world(DATA, SHAPES), "--predicate ex:code", "-k 1 -k 2 -n 3");
    scratch.sh("misshape verify --out expected cases.jsonl").ok();
    for stages in [
        "misshape apply cases.jsonl | sort -r | misshape verify",
        "misshape apply --bare cases.jsonl | sed 's/_:b/_:other/g' | sort | misshape verify --cases cases.jsonl",
        "misshape apply cases.jsonl | misshape verify --cases expected",
    ] {
        scratch.sh(format!("{stages} --force --out suite")).ok();
        assert_eq!(scratch.tree("suite"), scratch.tree("expected"), "{stages}");
    }
    let relabelled = r#"misshape apply --bare cases.jsonl | sed 's/_:b/_:other/g; s/"y"/"z"/'"#;
    is_refuted(&scratch.sh(format!("{relabelled} | misshape verify --cases cases.jsonl")), r#""z""#);
}

#[test]
fn verified_graphs_are_passed_on_bare() {
    for (scratch, flags) in [(four_cases(), ""), (unnamed(), "--plain --with-records")] {
        let passed = scratch.sh(format!("misshape apply {flags} cases.jsonl | misshape verify --emit graph"));
        assert_eq!(
            passed.ok().stdout,
            scratch.sh(format!("misshape apply {flags} cases.jsonl | grep -v ^#")).ok().stdout
        );
    }
}

#[test]
fn a_case_may_empty_the_graph() {
    let shapes = "ex:S sh:targetNode ex:a; sh:property [ sh:path ex:name; sh:minCount 1 ] .";
    let scratch = drawn(Scratch::world(r#"ex:a ex:name "A" ."#, shapes), "--kind remove", "-k 1");
    scratch.sh("misshape apply cases.jsonl | misshape verify --out suite; misshape verify suite").ok();
    assert_eq!(scratch.read("suite/k01/case-000/graph.nt"), "");
}

fn recheck(scratch: &Scratch, shapes: &str, cases: &str) -> Outcome {
    scratch.turtle("new.ttl", shapes).sh(format!("misshape verify --recheck --shapes new.ttl {cases}"))
}

#[test]
fn loosening_a_constraint_names_just_the_cases_aimed_at_it() {
    let scratch = drawn(Scratch::world(DATA, SHAPES), "", "-k 1 -k 2 -n 10");
    scratch.sh("misshape verify --out suite cases.jsonl").ok();
    for cases in ["suite", "cases.jsonl"] {
        let outcome = recheck(&scratch, &SHAPES.replace("; sh:maxInclusive 9", ""), cases);
        is_refuted(&outcome, "no longer caught: MaxInclusive");
        for case in outcome.all("case") {
            let is_aimed = case["injections"].as_array().unwrap().iter().any(|own| own["component"] == "MaxInclusive");
            assert_eq!(case["verified"], !is_aimed);
            assert_eq!(outcome.stderr.contains(case["id"].as_str().unwrap()), is_aimed);
        }
    }
}

#[test]
fn rewritten_shapes_still_catch_every_case() {
    let rewritten =
        "ex:Code sh:property [ sh:minCount 1; sh:path ex:code ] . ex:Size sh:path ex:size; sh:maxInclusive 9 .
        ex:New sh:property [ sh:node ex:Code; sh:path ex:part ], ex:Size, [ sh:maxCount 1; sh:path ex:size ],
            [ sh:minCount 1; sh:path ex:name; sh:message \"Name it.\" ]; sh:targetClass ex:T .";
    recheck(&drawn(Scratch::world(DATA, SHAPES), "", "-k 3 -n 8"), rewritten, "cases.jsonl").ok().says("8 cases still");
}

#[test]
fn a_recheck_names_the_constraint_and_tells_of_a_changed_severity() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .";
    let scratch = Scratch::world("ex:a ex:name 'A' .", shapes);
    scratch.sh(format!("misshape generate {WORLD} --cover --out suite")).ok();
    let name = "MinCount on ex:name at ex:a (ex:S, ex:name, sh:minCount 1)";
    is_refuted(&recheck(&scratch, &shapes.replace("sh:minCount 1", ""), "suite"), &format!("no longer caught: {name}"));
    let milder = recheck(&scratch, &shapes.replace("sh:path", "sh:severity sh:Info ; sh:path"), "suite");
    is_refuted(&milder, &format!("the severity has changed from Violation to Info: {name}"));
}

#[test]
fn only_a_new_failure_of_the_reference_counts() {
    let old = format!("{SHAPES} ex:Old sh:targetNode ex:b; sh:class ex:Missing .");
    let scratch = drawn(Scratch::world(DATA, &old), "", "-k 2");
    scratch.sh("misshape verify --out suite cases.jsonl").ok();
    recheck(&scratch, &old.replace("ex:Old", "ex:Renamed"), "suite").ok();
    let stricter = format!("{old} ex:New sh:targetNode ex:a; sh:class ex:Missing .");
    is_refuted(&recheck(&scratch, &stricter, "suite"), "a new failure: Class at ex:a (ex:New, sh:class ex:Missing)");
    scratch.sh("misshape verify --recheck suite").refuses("--shapes");
    scratch.sh("misshape verify --shapes new.ttl suite").refuses("world");
}

#[test]
fn literals_compare_by_value_on_request() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .";
    let scratch = Scratch::world("ex:a ex:name 'A' ; ex:area 1.50 .", shapes);
    scratch.sh(format!("misshape expand {WORLD} | misshape draw -k 1 | misshape apply > graphs")).ok();
    let respelled = |number: &str, flags: &str| {
        scratch.sh(format!(r#"sed 's/"1.50"/"{number}"/' graphs | misshape verify {flags}"#))
    };
    is_refuted(&respelled("1.5", ""), "1.50");
    respelled("1.5", "--literals value").ok();
    is_refuted(&respelled("1.6", "--literals value"), "1.6");
}
