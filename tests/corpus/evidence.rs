//! Fair and hard tasks on real worlds hold their evidence, as another program reads them.

use crate::{common::Scratch, corpus};

#[track_caller]
fn holds_its_evidence(world: &str, flags: &str, injections: usize) {
    let scratch = Scratch::new();
    scratch.sh(format!("misshape generate {} {flags} --out suite", corpus::world(world))).ok();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus/evidence.py");
    let check = format!("misshape prompt suite > tasks; '{}' '{script}' suite tasks", corpus::script("python"));
    let counts: Vec<usize> = scratch.sh(check).ok().stdout.split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert!(counts[0] == injections && counts[1] > 0, "{world}: {counts:?}");
}

#[test]
fn fair_tasks() {
    for world in ["spdx", "case", "nist-bdg1", "brick-bldg11"] {
        holds_its_evidence(world, "--fair -k 1,3,10 -n 2 --sample-foci 20", 28);
    }
}

#[test]
fn hard_tasks() {
    for world in ["spdx", "case"] {
        holds_its_evidence(world, "--hard -k 1,3 -n 4", 16);
    }
}
