//! `misshape filter`

use crate::universe::{ids, injection, injections, scratch, whole};
use serde_json::{Value, json};

#[test]
fn each_flag_keeps_what_matches_and_invert_keeps_the_rest() {
    let scratch = scratch();
    for (flags, kept) in [
        ("", &[1, 2, 3, 4][..]),
        ("--id 0000000000000002,0000000000000004", &[2, 4]),
        ("--shape ex:T", &[2]),
        ("--focus ex:n1 --focus 'http://ex/n2,<http://ex/n3>'", &[1, 2, 3]),
        ("--severity Warning", &[3]),
        ("--severity sh:Warning", &[3]),
        ("--constraint 00000000000000c2", &[2]),
        ("--constraint 00000000000000c1", &[1, 2, 3]),
        ("--component Node", &[2]),
        ("--component sh:MinCountConstraintComponent", &[1, 2, 3]),
        ("--kind remove", &[1]),
        ("--kind remove,substitute", &[1, 2, 4]),
        ("--not-kind remove", &[3, 4]),
        ("--predicate ex:b", &[4]),
        ("--predicate '<http://ex/x,y=z>,ex:a'", &[1, 3]),
        ("--not-predicate ex:b", &[1, 3]),
        ("--max-edits 1", &[1, 3, 4]),
        ("--max-edits 1 --not-kind add_value --component minCount", &[1]),
    ] {
        assert_eq!(ids(&scratch.sh(format!("misshape filter {flags} u"))), kept, "{flags}");
        let rest: Vec<u64> = (1..=4).filter(|id| !kept.contains(id)).collect();
        assert_eq!(ids(&scratch.sh(format!("misshape filter {flags} --invert < u"))), rest, "{flags}");
    }
}

#[test]
fn lines_pass_unchanged_and_the_stage_is_recorded() {
    let scratch = scratch();
    let outcome = scratch.sh("misshape filter --predicate ex:a u");
    assert_eq!(outcome.ok().stdout.lines().nth(1), scratch.read("u").lines().nth(1));
    let recipe = json!([{"stage": "expand"}, {"stage": "filter", "predicate": ["<http://ex/a>"]}]);
    assert_eq!(outcome.one("header")["recipe"], recipe);
    assert_eq!(outcome.one("end")["counts"], json!({"kept": 1, "dropped": 3}));
    assert_eq!(outcome.one("end")["limits"], json!({"max_values": 3}));
    assert_eq!(outcome.stderr, "");
}

#[test]
fn only_a_value_that_no_record_has_is_warned_of() {
    let outcome = scratch().sh("misshape filter --shape ex:T --focus ex:n1,ex:typo u");
    assert!(ids(&outcome).is_empty());
    assert_eq!(outcome.stderr, "misshape filter: warning: --focus <http://ex/typo> matches nothing\n");
    assert_eq!(scratch().sh("misshape filter --quiet --focus ex:typo u").ok().stderr, "");
}

#[test]
fn bad_values_are_refused() {
    let scratch = scratch();
    scratch.sh("misshape filter --shape other:T u").refuses("prefix other:");
    scratch.sh("misshape filter --kind delete u").refuses("add_forbidden");
    scratch.sh("misshape filter --share 0/2 u").refuses("from 1 to n");
    scratch.sh("misshape filter --by focus u").refuses("--share");
    scratch.sh("misshape filter --max-side-effects 0 u").refuses("misshape probe");
}

#[test]
fn side_effects_are_bounded_on_probed_input() {
    let probed: Vec<_> = (0..3).map(|n| injection(n, &["remove"], &["a"], json!({"side_effects": n}))).collect();
    assert_eq!(ids(&scratch().feed("misshape filter --max-side-effects 1", whole(&probed, None))), [0, 1]);
}

#[test]
fn shares_are_a_fair_partition_that_keeps_groups_together() {
    let scratch = scratch();
    let group =
        |n: u64| json!({"focus": format!("<http://ex/f{}>", n / 2), "shape": format!("<http://ex/S{}>", n / 4)});
    scratch
        .write("u", whole(&(0..1200).map(|n| injection(n, &["remove"], &["a"], group(n))).collect::<Vec<_>>(), None));
    for (by, size) in [("id", 1), ("focus", 2), ("shape", 4)] {
        let shares = [1, 2, 3].map(|i| ids(&scratch.sh(format!("misshape filter -j {i} --share {i}/3 --by {by} u"))));
        for share in &shares {
            assert!((280..520).contains(&share.len()) && share.is_sorted(), "{by}: {}", share.len());
            assert!(share.iter().all(|id| share.contains(&(id / size * size))), "{by}");
        }
        let mut all = shares.concat();
        all.sort_unstable();
        assert_eq!(all, (0..1200).collect::<Vec<_>>());
    }
}

#[test]
fn a_case_is_kept_if_all_its_injections_are() {
    let case = |id, injections: &[Value], failures| json!({"type": "case", "id": id, "injections": injections, "failures": failures});
    let all = injections();
    let cases = [case("one", &all[..1], json!([])), case("two", &all[..2], json!([{"injections": []}]))];
    for (flags, kept) in [
        ("--kind remove", json!(["one"])),
        ("--kind remove --invert", json!(["two"])),
        ("--kind remove,substitute", json!(["one", "two"])),
        ("--id two", json!(["two"])),
        ("--max-side-effects 0", json!(["one"])),
    ] {
        let outcome = scratch().feed(format!("misshape filter {flags}"), whole(&cases, None));
        assert_eq!(outcome.ok().all("case").iter().map(|case| case["id"].clone()).collect::<Value>(), kept, "{flags}");
    }
    scratch().feed("misshape filter", whole(&[cases[0].clone(), cases[0].clone()], None)).refuses("two cases");
    scratch().feed("misshape weight", whole(&cases, None)).refuses("weight reads injections");
}
