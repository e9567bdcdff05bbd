//! `fixtures/cases`: mistakes that other validators have made.

use crate::{
    common::{BUILDING, FIXTURES, Scratch},
    report,
};
use std::fs;

#[test]
fn each_case_gives_its_expected_results() {
    let folders: Vec<_> = fs::read_dir(format!("{FIXTURES}/cases")).unwrap().map(|e| e.unwrap().path()).collect();
    assert_eq!(folders.len(), 34);
    for folder in folders {
        let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
        let file = |name| folder.join(name).display().to_string();
        let outcome = Scratch::new().run(&["validate", "-d", &file("data.ttl"), "-s", &file("shapes.ttl")]);
        outcome.exits(i32::from(!expected.is_empty()));
        let results = report::results(&outcome.stdout, &["focusNode", "sourceConstraintComponent"]);
        assert_eq!(results, report::sorted_lines(&expected), "{}", folder.display());
    }
}

#[test]
fn the_building_conforms() {
    let outcome = Scratch::building().sh(format!("misshape validate {BUILDING}"));
    assert_eq!(outcome.ok().stderr, "");
    assert!(report::results(&outcome.stdout, &[]).is_empty());
}
