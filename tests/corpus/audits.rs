//! Suites from real graphs, checked by outside validators.

use crate::{common::Scratch, corpus};

fn audit(script: String) {
    Scratch::new().sh(format!("{script}\n'{}' suite >&2", corpus::script("audit"))).ok();
}

fn audit_pipeline(world: &str) {
    audit(format!(
        "misshape expand {} | misshape filter --not-kind add_forbidden | misshape weight --kind add_value=0.5 \
         | misshape draw -k 1 -k 5 -n 10 --seed 7 | misshape apply | misshape verify --out suite",
        corpus::world(world)
    ));
}

#[test]
fn the_pipeline_on_dcat() {
    audit_pipeline("dcat");
}

#[test]
fn the_pipeline_on_spdx() {
    audit_pipeline("spdx");
}

#[test]
fn generate_with_rules_on_a_nist_building() {
    audit(format!("misshape generate {} -k 2 -k 10 -n 4 --out suite", corpus::world("nist-bdg1")));
}
