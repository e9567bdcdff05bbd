//! The worked example in `docs/example`. It needs make and Python 3.

use crate::common::{Scratch, records};
use serde_json::Value;
use std::collections::BTreeSet;

const MAKE: &str = concat!("make -j 4 -f ", env!("CARGO_MANIFEST_DIR"), "/docs/example/Makefile");

fn summary(scratch: &Scratch, tool: &str) -> Value {
    records(&scratch.read(&format!("dataset/scores-{tool}.jsonl"))).pop().unwrap()
}

#[test]
fn it_builds_disjoint_splits_and_scores_the_script_between_the_baselines() {
    let scratch = Scratch::new();
    scratch.sh(MAKE).ok();
    scratch.sh(format!("{MAKE} --question")).ok();
    let ids = |split: &str| -> BTreeSet<String> {
        let all = records(&scratch.read(&format!("dataset/{split}.jsonl")));
        all.iter().filter_map(|record| record["id"].as_str().map(str::to_owned)).collect()
    };
    assert!(ids("train").is_disjoint(&ids("test")));
    assert_eq!(&ids("train") | &ids("test"), ids("universe"));
    let [noop, delete, script, oracle] = ["noop", "delete", "repair", "oracle"].map(|tool| summary(&scratch, tool));
    let mean = |summary: &Value, mark: &str| summary[mark].as_f64().unwrap();
    assert_eq!([mean(&noop, "conforms"), mean(&script, "parses"), mean(&oracle, "isomorphic")], [0.0, 1.0, 1.0]);
    assert!(mean(&script, "conforms") > 0.0 && mean(&script, "f1") > mean(&delete, "f1"));
    assert!(mean(&script, "collateral") < mean(&delete, "collateral"));
}

#[test]
fn a_failed_step_leaves_nothing_that_looks_finished() {
    let whole = Scratch::new();
    whole.sh(MAKE).ok();
    for step in ["expand", "filter", "draw", "canon", "score"] {
        let scratch = Scratch::new();
        let dies = format!(
            "#!/bin/sh\nif [ $1 = {step} ]; then misshape \"$@\" | head -n 2; exit 1; fi\nexec misshape \"$@\""
        );
        scratch.write("dies", dies).sh(format!("chmod +x dies; {MAKE} MISSHAPE=./dies")).exits(2);
        scratch.sh(MAKE).ok();
        assert!(scratch.tree("dataset") == whole.tree("dataset"), "after {step} died");
    }
}
