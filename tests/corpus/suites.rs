//! Other software applies a suite's repairs.

use crate::{common::Scratch, corpus};

/// Writes `suite`, and returns how many cases it has, and how many of them have a `repair.ru`.
pub fn make(scratch: &Scratch, inputs: &str, draw: &str) -> (usize, usize) {
    scratch.sh(format!("misshape expand {inputs} | misshape draw {draw} | misshape verify --out suite")).ok();
    let cases = scratch.json("suite/suite.json")["cases"].as_array().unwrap().clone();
    let has_update =
        |case: &&serde_json::Value| scratch.exists(&format!("suite/{}/repair.ru", case["path"].as_str().unwrap()));
    (cases.len(), cases.iter().filter(has_update).count())
}

pub fn audit(scratch: &Scratch, most: usize) {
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
