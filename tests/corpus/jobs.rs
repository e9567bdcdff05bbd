//! The two jobs on published shapes, with pySHACL as the judge.

use crate::{common::Scratch, corpus};

fn agree(arguments: &str) -> String {
    format!("'{}' '{}/tests/corpus/agree.py' {arguments} >&2", corpus::script("python"), env!("CARGO_MANIFEST_DIR"))
}

fn shapes(path: &str) -> String {
    format!("'{}'", corpus::root().join(path).display())
}

#[test]
fn examples_of_dcat_guard_every_constraint_and_pyshacl_agrees() {
    let shapes = shapes("dcat-ap/shapes/shapes.ttl");
    let make = format!(
        "misshape examples -s {shapes} --out tests; misshape test -s {shapes} tests --min-coverage 100 --allow unknown-term"
    );
    Scratch::new().sh(format!("{make}; {}", agree(&format!("examples {shapes} tests")))).ok();
}

#[test]
fn a_cover_of_made_up_nodes_passes_the_audit() {
    let (scratch, shapes) = (Scratch::new(), shapes("profiles/health-ri/shapes"));
    scratch.sh(format!("misshape generate -s {shapes} --populate --cover --exact --out suite")).ok();
    scratch.sh(format!("'{}' suite --most 6 >&2", corpus::script("audit"))).ok();
}

#[test]
fn cgmes_loads_with_skip_and_says_what_it_left_out() {
    let validate = format!("misshape validate -s {}", shapes("profiles/cgmes-equipment/shapes"));
    Scratch::new().sh(&validate).refuses("--on-unsupported skip");
    Scratch::new().sh(format!("{validate} --on-unsupported skip")).says("warning: ").ok();
}

#[test]
fn tasks_on_spdx_are_short_and_fail_alone() {
    let make = format!("misshape generate {} --fair -k 1 -n 20 --out suite", corpus::world("spdx"));
    Scratch::new().sh(format!("{make}; misshape prompt suite > tasks; {}", agree("tasks suite tasks"))).ok();
}

#[test]
fn diff_decides_real_revisions_and_outside_validators_confirm_its_witnesses() {
    let (python, script) = (corpus::script("python"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus/history.py"));
    Scratch::new().sh(format!("'{python}' '{script}' {} >&2", shapes("history"))).ok();
}
