//! Other software applies a suite's repairs, and runs its manifest.

use crate::{common::Scratch, corpus};

/// Writes `suite`, and returns how many cases it has, and how many of them have a `repair.ru`.
fn make(scratch: &Scratch, inputs: &str, draw: &str) -> (usize, usize) {
    scratch.sh(format!("misshape expand {inputs} | misshape draw {draw} | misshape verify --out suite")).ok();
    let cases = scratch.json("suite/suite.json")["cases"].as_array().unwrap().clone();
    let has_update =
        |case: &&serde_json::Value| scratch.exists(&format!("suite/{}/repair.ru", case["path"].as_str().unwrap()));
    (cases.len(), cases.iter().filter(has_update).count())
}

fn audit(scratch: &Scratch, most: usize) {
    scratch.sh(format!("'{}' suite --most {most} >&2", corpus::script("audit"))).ok();
}

fn nearly_all_cases_have_an_update(world: &str, audited: usize) {
    let scratch = Scratch::new();
    let (cases, updates) = make(&scratch, &corpus::world(world), "-k 1 -k 5 -n 50");
    assert!(cases == 100 && updates >= 99, "{updates} of {cases}");
    audit(&scratch, audited);
}

#[test]
fn updates_on_shacl() {
    nearly_all_cases_have_an_update("shacl", 20);
}

#[test]
fn updates_on_spdx() {
    nearly_all_cases_have_an_update("spdx", 10);
}

#[test]
fn updates_on_ibal() {
    nearly_all_cases_have_an_update("ibal", 2);
}

#[test]
fn awkward_literals_twins_and_named_graphs_survive_other_engines() {
    let note = r#""say \"hi\" \\ \\u0041 \u0001abcd\n\t\r } ; DROP ALL # ?b0 é""#;
    let data = format!(
        "ex:a a ex:T; ex:note {note}; ex:part [ ex:note {note} ], [ ex:note {note} ], [ ex:note 'x'; ex:part [ ex:note 'x' ] ] ."
    );
    let shapes = "ex:S a sh:NodeShape; sh:targetClass ex:T; sh:targetObjectsOf ex:part;
        sh:property [ sh:path ex:note; sh:minCount 1; sh:maxCount 1; sh:datatype xsd:string ] .";
    for data in [data.clone(), format!("ex:g {{ {data} }} ex:b a ex:T; ex:note 'b' .")] {
        let scratch = Scratch::world("", shapes);
        let (cases, updates) =
            make(scratch.turtle("data.trig", &data), "-d data.trig -s shapes.ttl", "-k 1 -k 4 -n 20");
        assert_eq!(cases, updates);
        audit(&scratch, cases);
        scratch.sh("misshape verify suite").ok();
    }
}

#[test]
fn pyshacl_passes_the_manifest_of_a_core_suite() {
    let scratch = Scratch::building();
    // The W3C reading finds the classes only in the data.
    scratch.sh("grep -e ^@prefix -e subClassOf shapes.ttl > classes.ttl").ok();
    make(&scratch, "-d model.ttl -d classes.ttl -s shapes.ttl", "-k 1 -k 5 -n 15");
    let runner = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus/run_manifest.py");
    scratch.sh(format!("'{}' '{runner}' suite/manifest.ttl >&2", corpus::script("python"))).ok().says("30 passed");
}
