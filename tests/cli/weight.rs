//! `misshape weight`

use crate::{
    common::Outcome,
    universe::{injection, injections, scratch, whole},
};
use serde_json::json;

#[track_caller]
fn has_weights(outcome: &Outcome, expected: [f64; 4]) {
    let found: Vec<_> = outcome.ok().all("injection").iter().map(|record| record["weight"].as_f64().unwrap()).collect();
    assert!(found.len() == 4 && found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() < 1e-12), "{found:?}");
}

#[test]
fn a_flag_gives_the_geometric_mean_and_flags_and_stages_multiply() {
    let scratch = scratch();
    scratch.write("p.json", r#"{"ex:a": 4, "http://ex/b": 9}"#).write("k.json", r#"{"remove": 0.25}"#);
    // The fourth injection starts at 2.
    for (flags, weights) in [
        ("--predicate ex:a=4", [4.0, 2.0, 1.0, 2.0]),
        ("--predicate ex:a=4,ex:b=9", [4.0, 6.0, 1.0, 18.0]),
        ("--predicate '<http://ex/x,y=z>=3'", [1.0, 1.0, 3.0, 2.0]),
        ("--kind remove=0.25", [0.25, 0.5, 1.0, 2.0]),
        ("--component MinCount=4", [4.0, 2.0, 4.0, 2.0]),
        ("--shape ex:T=5 --predicate ex:a=4", [4.0, 10.0, 1.0, 2.0]),
        ("--shape ex:T=5 | misshape weight --predicate ex:a=4", [4.0, 10.0, 1.0, 2.0]),
        ("--weights p.json --kind-weights k.json", [1.0, 3.0, 1.0, 18.0]),
        ("--predicate ex:a=1e300,ex:b=1e300 --shape ex:S=1e-300", [1.0, 1e300, 1e-300, 2.0]),
    ] {
        has_weights(&scratch.sh(format!("misshape weight u {flags}")), weights);
    }
}

#[test]
fn only_the_weight_changes_and_the_recipe_holds_no_path() {
    let scratch = scratch();
    let outcome = scratch.write("p.json", r#"{"ex:a": 4}"#).sh("misshape weight --weights p.json u");
    let mut first = injections().remove(0);
    first["weight"] = json!(4.0);
    assert_eq!(outcome.ok().all("injection")[0], first);
    assert_eq!(outcome.one("header")["recipe"][1], json!({"stage": "weight", "weights": {"<http://ex/a>": 4.0}}));
}

#[test]
fn balance_gives_each_group_a_total_of_one() {
    let scratch = scratch();
    has_weights(&scratch.sh("misshape weight --balance shape u"), [0.25, 1.0, 0.25, 0.5]);
    has_weights(&scratch.sh("misshape weight --balance kind u"), [1.0; 4]);
    has_weights(&scratch.sh("misshape weight --balance component u"), [0.5, 1.0, 0.5, 1.0]);
    has_weights(&scratch.sh("misshape weight --balance constraint --kind remove=3 u"), [0.75, 1.0, 0.25, 1.0]);
}

#[test]
fn balance_is_the_same_in_any_order_and_past_the_memory_of_its_spool() {
    let weighed = |n: u64| injection(n, &["remove"], &["a"], json!({"weight": 0.1 + n as f64 / 7.0}));
    let scratch = scratch();
    scratch.write("u", whole(&(0..12_000).map(weighed).collect::<Vec<_>>(), None));
    let run = |order| scratch.sh(format!("{order} u | misshape weight --balance shape --shape ex:S=3 | sort"));
    let forwards = run("cat");
    assert_eq!(forwards.ok().stdout.lines().count(), 12_002);
    assert!(forwards.stdout == run("tac").ok().stdout);
}

#[test]
fn bad_weights_are_refused() {
    let scratch = scratch();
    for weight in ["0", "-1", "inf", "NaN", "1e999"] {
        scratch.sh(format!("misshape weight --kind remove={weight} u")).refuses("finite and above 0");
    }
    scratch.sh("misshape weight --kind remove u").refuses("NAME=WEIGHT");
    scratch.sh("misshape weight --kind erase=2 u").refuses("add_value");
    scratch.sh("misshape weight --predicate ex:a=2,http://ex/a=3 u").refuses("two weights");
    scratch.sh("misshape weight --predicate ex:a=1e-300 --shape ex:S=1e-300 u").refuses("u:2: these weights");
    scratch.write("p.json", r#"{"ex:a": "2"}"#).sh("misshape weight --weights p.json u").refuses("p.json");
    scratch.sh("misshape weight --weights absent.json u").refuses("absent.json");
    scratch.sh(r#"sed 's/"weight":2.0/"weight":0/' u | misshape weight"#).refuses("stdin:5");
    scratch.sh("misshape weight --shape ex:U=2 u").ok().says("--shape <http://ex/U> matches nothing");
}
