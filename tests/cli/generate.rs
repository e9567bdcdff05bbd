//! `expand`, `draw` and `generate` on whole worlds: what must not change a case, and what a case promises.

use crate::common::{BUILDING, Outcome, Scratch, WORLD, lines};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const DRAW: &str = "misshape draw -k 1 -k 4 -n 4 --seed 7";

fn case_lines(outcome: &Outcome) -> Vec<&str> {
    outcome.ok().stdout.lines().filter(|line| line.starts_with(r#"{"type":"case""#)).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn cases_do_not_depend_on_order_threads_or_how_the_graph_travels() {
    let scratch = Scratch::building();
    let expected = scratch.sh(format!("misshape expand {BUILDING} | tee universe | {DRAW}"));
    assert_eq!(case_lines(&expected).len(), 8);
    for script in [
        format!("misshape expand {BUILDING} -j 1 | cmp - universe; {DRAW} -j 1 universe"),
        format!("misshape expand {BUILDING} -j 5 | cmp - universe; {DRAW} -j 5 universe"),
        format!("shuf --random-source=universe universe | {DRAW}"),
        format!("tac universe | {DRAW}"),
        format!("cat universe universe | {DRAW}"),
        format!("misshape canon -d model.ttl | misshape expand -s shapes.ttl | tac | {DRAW}"),
        format!("misshape expand {BUILDING} --embed >embedded; mkdir away; cd away; {DRAW} ../embedded"),
        format!("grep '\"type\":\"injection\"' universe | {DRAW} {BUILDING}"),
        format!("grep '\"type\":\"injection\"' universe | {DRAW} --header universe"),
    ] {
        assert!(case_lines(&scratch.sh(&script)) == case_lines(&expected), "{script}");
    }
}

#[test]
fn cases_do_not_depend_on_triple_order_blank_labels_or_syntax() {
    let shapes = "ex:S sh:targetClass ex:T; sh:property [ sh:path ex:part; sh:minCount 2; sh:node [
        sh:property [ sh:path ex:size; sh:minCount 1; sh:maxCount 1; sh:datatype xsd:integer ] ] ] .";
    let scratch = Scratch::world(
        "[] a ex:T; ex:part [ ex:size 1 ], [ ex:size 1 ] . ex:b a ex:T; ex:part [ ex:size 2 ], [ ex:size 3 ] .",
        shapes,
    );
    let cases = |inputs: &str| scratch.sh(format!("misshape expand {inputs} | {DRAW}"));
    scratch.sh("for f in data shapes; do misshape canon -d $f.ttl | sed 's/_:/_:other/g' | tac >$f.nt; done").ok();
    scratch.write(
        "data.jsonld",
        r#"{"@context": {"@vocab": "http://example.org/"}, "@graph": [
            {"@id": "http://example.org/b", "@type": "T", "part": [{"size": 3}, {"size": 2}]},
            {"@type": "T", "part": [{"size": 1}, {"size": 1}]}]}"#,
    );
    let expected = cases(WORLD);
    assert!(case_lines(&expected).iter().any(|case| case.contains("_:")));
    for inputs in ["-d data.nt -s shapes.nt", "-d data.jsonld -s shapes.ttl"] {
        assert_eq!(case_lines(&cases(inputs)), case_lines(&expected), "{inputs}");
    }
}

#[test]
fn a_case_depends_on_its_seed_but_not_on_the_other_cases_or_its_name() {
    let scratch = Scratch::building();
    let all = scratch.sh(format!("misshape expand {BUILDING} | tee universe | {DRAW}")).ok().all("case");
    let mut named = scratch.sh("misshape draw -k 4 --seed 7 --name test universe").ok().one("case");
    assert_eq!(named["id"], "test/k04/case-000");
    named["id"] = all[4]["id"].clone();
    assert_eq!(named, all[4]);
    let others = scratch.sh("misshape draw -k 4 -n 4 --seed 8 universe").ok().all("case");
    assert!(others.iter().all(|other| all.iter().all(|case| case["delta"] != other["delta"])));
}

#[test]
fn generate_writes_the_suite_of_the_pipeline() {
    let scratch = Scratch::building();
    scratch.write("kinds.json", r#"{"remove": 4, "add_value": 0.3}"#);
    for (expand, stages, draw) in [
        ("", &[][..], "-k 1 -k 3 -n 3 --seed 7"),
        (
            "--max-values 2",
            &["filter --not-kind add_forbidden", "weight --kind-weights kinds.json"],
            "-k 2 -n 3 --name a",
        ),
        ("", &["probe", "filter --max-side-effects 0", "weight --balance component"], "-k 3 -n 2 --necessary"),
        ("", &["filter --component MinCount,Datatype"], "--cover"),
    ] {
        let piped: String = stages.iter().map(|stage| format!("misshape {stage} | ")).collect();
        let flags: Vec<_> = stages.iter().filter_map(|stage| Some(stage.split_once(' ')?.1)).collect();
        scratch
            .sh(format!(
                "rm -rf piped direct
                 misshape expand {BUILDING} {expand} | {piped} misshape draw {draw} | misshape apply | misshape verify --out piped
                 misshape generate {BUILDING} {expand} {} {draw} --out direct
                 diff -r piped direct >&2",
                flags.join(" ")
            ))
            .ok();
    }
}

#[test]
fn generate_makes_ten_cases_of_five_by_default_and_no_suite_of_nothing() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape generate {BUILDING} --out suite")).ok();
    let suite = scratch.json("suite/suite.json");
    assert_eq!(list(&suite["cases"]).iter().map(|case| &case["k"]).collect::<Vec<_>>(), [5; 10]);
    scratch
        .sh(format!("misshape generate {BUILDING} --focus '<urn:none>' --out none"))
        .exits(1)
        .says("nothing to draw");
    assert!(!scratch.exists("none"));
}

#[test]
fn empty_data_is_refused() {
    let scratch = Scratch::building();
    scratch.sh("misshape expand -s shapes.ttl").refuses("empty");
    scratch.sh("misshape generate -s shapes.ttl --out suite").refuses("empty");
}

#[test]
fn each_of_six_necessary_injections_is_missed_when_left_out() {
    let scratch = Scratch::building();
    let reference = scratch.sh("misshape canon -d model.ttl").ok().stdout.clone();
    // The focus and component of each result of a full validation, as often as they occur.
    let results = |injections: &[&Value]| {
        let edits = |side| {
            injections.iter().flat_map(move |injection| list(&injection[side])).map(|line| line.as_str().unwrap())
        };
        let deleted: BTreeSet<_> = edits("delete").collect();
        let graph: Vec<_> = reference.lines().filter(|line| !deleted.contains(line)).chain(edits("add")).collect();
        let report = scratch.feed("misshape validate -s shapes.ttl --keep-labels || [ $? = 1 ]", graph.join("\n"));
        let mut results = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (result, rest) in report.ok().stdout.lines().filter_map(|line| line.split_once(' ')) {
            let identifies = ["#focusNode>", "#sourceConstraintComponent>", "#sourceShape>", "#value>"];
            if identifies.iter().any(|predicate| rest.contains(predicate)) {
                results.entry(result).or_default().insert(rest);
            }
        }
        results.into_values().map(|fields| Vec::from_iter(fields).join(" ")).collect::<BTreeSet<_>>()
    };
    let drawn = scratch.sh(format!("misshape expand {BUILDING} | misshape draw -k 6 -n 8 --necessary --exact"));
    for case in drawn.ok().all("case") {
        let injections: Vec<_> = list(&case["injections"]).iter().collect();
        let all = results(&injections);
        for position in 0..6 {
            let mut others = injections.clone();
            let left_out = others.remove(position);
            let focus = format!("#focusNode> {} .", left_out["focus"].as_str().unwrap());
            assert!(
                all.difference(&results(&others)).any(|result| result.contains(&focus)),
                "{} {position}",
                case["id"]
            );
        }
    }
}

#[test]
fn cover_gives_a_reason_for_each_constraint_that_it_leaves() {
    let scratch = Scratch::world(
        r#"ex:a a ex:T; ex:name "A"; ex:size 1; ex:part ex:b . ex:b ex:name "B" ."#,
        "ex:Unused sh:targetClass ex:None; sh:nodeKind sh:IRI .
         ex:Failing sh:targetClass ex:T; sh:path ex:age; sh:minCount 1 .
         ex:Always sh:targetClass ex:T; sh:path ex:name; sh:minCount 0 .
         ex:Huge sh:targetClass ex:T; sh:path ex:name; sh:maxCount 2000000000 .
         ex:Skipped sh:targetClass ex:T; sh:path ex:size; sh:maxInclusive 5 .
         ex:Outer sh:targetClass ex:T; sh:property ex:Part .
         ex:Part sh:path ex:part; sh:node ex:Named . ex:Named sh:property ex:Name . ex:Name sh:path ex:name; sh:minCount 1 .",
    );
    let universe = format!("misshape expand {WORLD} | misshape filter --invert --component MaxInclusive");
    let drawn = scratch.sh(format!("{universe} | misshape draw --cover"));
    let end = drawn.ok().one("end");
    let reasons: BTreeMap<_, _> = list(&end["uncovered"])
        .iter()
        .map(|entry| {
            (&entry["source"].as_str().unwrap()["<http://example.org/".len()..], entry["reason"].as_str().unwrap())
        })
        .collect();
    let expected = [
        ("Unused>", "no_focus"),
        ("Failing>", "baseline"),
        ("Always>", "trivial"),
        ("Huge>", "limit"),
        ("Skipped>", "filtered"),
    ];
    assert_eq!(reasons, expected.into());
    for case in drawn.all("case") {
        let injection = &case["injections"][0];
        let constraint = case["id"].as_str().unwrap().strip_prefix("cover/").unwrap();
        assert!(
            case["k"] == 1 && (injection["constraint"] == constraint || injection["cause"]["constraint"] == constraint)
        );
    }
    scratch.sh(format!("{universe} | misshape draw --cover --exact")).exits(1).says("ex:Huge: limit");
}

#[test]
fn shards_give_the_cases_of_one_process() {
    let scratch = Scratch::building();
    scratch.sh(format!("for i in 1 2 3; do misshape expand {BUILDING} --shard $i/3 >$i; done")).ok();
    for draw in [DRAW, "misshape draw --cover"] {
        let whole = scratch.sh(format!("misshape expand {BUILDING} | {draw}"));
        // More shards than cases: an empty share is no error.
        let shared = scratch.sh(format!("for i in {{1..9}}; do cat 3 1 2 | {draw} --shard $i/9; done"));
        let mut cases = case_lines(&shared);
        cases.sort_unstable();
        assert!(cases == case_lines(&whole), "{draw}");
        assert!(shared.all("end").iter().all(|end| end["uncovered"] == whole.one("end")["uncovered"]));
    }
}

#[test]
fn a_shard_that_is_missing_doubled_cut_or_of_another_world_is_named() {
    let scratch = Scratch::building();
    scratch.sh(format!("for i in 1 2 3; do misshape expand {BUILDING} --shard $i/3 >$i; done")).ok();
    let second = crate::common::records(&scratch.read("2"));
    scratch.write("unfinished", lines(&second[..second.len() - 1]));
    scratch.turtle("more.ttl", "ex:a ex:b ex:c .");
    scratch.sh(format!("misshape expand {BUILDING} -d more.ttl --shard 2/3 >foreign; head -c 5000 2 >cut")).ok();
    for parts in ["1 3", "1 2 2 3", "1 unfinished 3", "1 cut 3", "1 3 cut", "1 foreign 3"] {
        scratch.sh(format!("cat {parts} | {DRAW}")).refuses("shard 2/3");
        scratch.sh(format!("{DRAW} {parts}")).refuses("shard 2/3");
    }
    assert_eq!(scratch.sh(format!("{DRAW} --partial 1 3")).ok().one("end")["partial"], true);
}
