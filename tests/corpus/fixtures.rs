//! Outside validators on suites of our own graphs. These tests need no corpus.

use crate::{
    common::Scratch,
    corpus,
    suites::{audit, make},
};

#[test]
fn the_cover_of_the_library() {
    let library = "-d $FIXTURES/library/data.ttl -s $FIXTURES/library/shapes.ttl";
    let audit = format!("'{}' suite >&2", corpus::script("audit"));
    Scratch::new().sh(format!("misshape generate {library} --cover --exact --out suite; {audit}")).ok();
}

#[test]
fn the_audit_fails_a_false_case() {
    let scratch = Scratch::building();
    make(&scratch, "-d model.ttl -s shapes.ttl", "-k 1 -n 1");
    let forge = r#"sed -i 's/"component":"[A-Za-z]*"/"component":"Xone"/g' suite/k01/case-000/case.json"#;
    scratch.sh(format!("{forge}; '{}' suite >&2", corpus::script("audit"))).exits(1).says("does not find [Claim(");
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
