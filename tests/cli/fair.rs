//! The mix, likeness to a report, varied draws, sampled foci and the two baselines.

use crate::common::{BUILDING, FIXTURES, Scratch, WORLD};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const SHAPES: &str = "ex:S sh:targetClass ex:Part ;
    sh:property [ sh:path ex:maker ; sh:minCount 1 ; sh:maxCount 1 ; sh:class ex:Firm ] ,
        [ sh:path ex:made ; sh:minCount 1 ; sh:datatype xsd:date ] .
    ex:F sh:targetClass ex:Firm ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .";

/// Twenty parts of one firm, with the universe in `u`.
fn parts() -> Scratch {
    let part = |n: u32| format!("ex:part{n} a ex:Part ; ex:maker ex:acme ; ex:made '2020-01-{n}'^^xsd:date .\n");
    let scratch =
        Scratch::world(&((10..30).map(part).collect::<String>() + "ex:acme a ex:Firm ; ex:name 'Acme' ."), SHAPES);
    scratch.sh(format!("misshape expand {WORLD} > u")).ok();
    scratch
}

fn effect(injection: &Value) -> String {
    let is_empty = |side: &str| injection[side].as_array().unwrap().is_empty();
    if is_empty("add") {
        "missing"
    } else if is_empty("delete") {
        "extra"
    } else {
        "wrong"
    }
    .to_owned()
}

/// The percentage of all weight that each group has.
fn shares(scratch: &Scratch, script: &str, group: fn(&Value) -> String) -> String {
    let mut sums = BTreeMap::<String, f64>::new();
    for injection in scratch.sh(script).ok().all("injection") {
        *sums.entry(group(&injection)).or_default() += injection["weight"].as_f64().unwrap();
    }
    let whole: f64 = sums.values().sum();
    sums.iter().map(|(name, sum)| format!("{name} {:.1}", 100.0 * sum / whole)).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_mix_sets_shares_and_keeps_proportions_inside_them() {
    let scratch = parts();
    let mixed = |mix: &str| shares(&scratch, &format!("misshape weight --mix {mix} u"), effect);
    assert_eq!(mixed("fair"), "extra 20.0, missing 35.0, wrong 45.0");
    assert_eq!(mixed("missing=2,wrong=1,extra=1"), "extra 25.0, missing 50.0, wrong 25.0");
    assert_eq!(mixed("missing=0.5,extra=0"), "missing 50.0, wrong 50.0");
    let weighed = scratch.sh("misshape weight --predicate ex:made=3 --mix fair u").ok().all("injection");
    let weight = |name: &str| {
        let is_it = |own: &&Value| effect(own) == "missing" && own["predicates"][0].as_str().unwrap().contains(name);
        weighed.iter().find(is_it).unwrap()["weight"].as_f64().unwrap()
    };
    assert!((weight("made") / weight("maker") - 3.0).abs() < 1e-9);
    let short = scratch.sh("misshape filter --not-kind remove u | misshape weight --mix fair");
    short.ok().says("no injection is of the group missing, so the odds are 0% missing, 69% wrong, 31% extra");
    for (mix, words) in [("missing=-1", "not negative"), ("lost=1", "unknown group"), ("missing", "GROUP=SHARE")] {
        scratch.sh(format!("misshape weight --mix {mix} u")).refuses(words);
    }
}

#[test]
fn like_follows_a_report_and_says_what_it_cannot_imitate() {
    let scratch = parts();
    let result = |component: &str, path: &str| {
        format!("[] sh:sourceConstraintComponent sh:{component}ConstraintComponent ; sh:resultPath ex:{path} .\n")
    };
    scratch.turtle(
        "report.ttl",
        &(result("MinCount", "made").repeat(4) + &result("Class", "maker") + &result("Pattern", "code")),
    );
    let group = |own: &Value| match (own["component"].as_str().unwrap(), own["path"].as_str().unwrap()) {
        ("MinCount", "<http://example.org/made>") => "made".to_owned(),
        ("Class", _) => "maker".to_owned(),
        _ => "rest".to_owned(),
    };
    let script = "misshape weight --like report.ttl u";
    assert_eq!(shares(&scratch, script, group), "made 76.0, maker 19.0, rest 5.0");
    scratch.sh(script).says("cannot imitate 1 group of the report: Pattern on ex:code (1)");
    scratch
        .sh(format!("misshape validate {WORLD} > clean.nq; misshape weight --like clean.nq u"))
        .refuses("no results");
}

#[test]
fn distinct_finds_every_case_that_there_is_and_no_more() {
    let scratch = parts();
    scratch.sh("misshape filter --kind remove --predicate ex:made u > made; misshape filter --focus ex:part10,ex:part11,ex:part12,ex:part13 made > four").ok();
    // Twenty dates can go, and there are six pairs among four.
    for (flags, most) in [("-k 1 made", 20), ("-k 2 four", 6)] {
        let cases = scratch.sh(format!("misshape draw --distinct -n {most} {flags}")).ok().all("case");
        assert_eq!(cases.iter().map(|case| case["delta"].to_string()).collect::<BTreeSet<_>>().len(), most);
        let shard = |index: usize| {
            scratch.sh(format!("misshape draw --distinct -n {most} --shard {index}/2 {flags}")).ok().all("case")
        };
        assert_eq!([shard(1).len(), shard(2).len()], [most / 2; 2]);
        assert!([shard(1), shard(2)].concat().iter().all(|case| cases.contains(case)));
        scratch
            .sh(format!("misshape draw --distinct -n {} {flags}", most + 1))
            .refuses(&format!("only {most} distinct cases"));
    }
}

#[test]
fn alike_repeats_one_mistake_at_a_rate() {
    let scratch = parts();
    // A third of the 21 focus nodes.
    let cases = scratch.sh("misshape draw --alike --rate 33% -n 8 u | misshape verify").ok().all("case");
    assert_eq!(cases.len(), 8);
    for case in &cases {
        let different = |pointer: &str| {
            case["injections"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| own.pointer(pointer).unwrap().to_string())
                .collect::<BTreeSet<_>>()
                .len()
        };
        assert_eq!([different("/cause/constraint"), different("/cause/node"), different("/focus")], [1, 7, 7]);
    }
    scratch.sh("misshape draw --rate -0.1 u").refuses("above 0");
    scratch.sh("misshape draw --rate 0.1 -k 2 u").refuses("use one of them");
}

#[test]
fn alike_repeats_the_wrong_value_where_the_right_ones_are_the_same() {
    let scratch = parts();
    let script = "misshape filter --kind substitute --predicate ex:maker u | misshape draw --alike -k 9 -n 6";
    for case in scratch.sh(format!("{script} | misshape verify")).ok().all("case") {
        let added = case["delta"]["add"].as_array().unwrap().iter().map(|line| line.as_str().unwrap());
        let values: BTreeSet<&str> = added.map(|line| line.splitn(3, ' ').nth(2).unwrap()).collect();
        assert_eq!(values.len(), 1, "{values:?}");
    }
}

#[test]
fn like_reaches_its_shares_where_injections_share_their_edits() {
    // Each loss of a code fails three constraints, and each loss of a name only one.
    let shapes = "ex:S sh:targetClass ex:T ; sh:property [ sh:path ex:name ; sh:minCount 1 ] ,
        [ sh:path ex:code ; sh:minCount 1 ] , [ sh:path ex:code ; sh:minCount 1 ; sh:hasValue 7 ] .";
    let data: String = (0..30).map(|n| format!("ex:n{n} a ex:T ; ex:name 'n' ; ex:code 7 .")).collect();
    let scratch = Scratch::world(&data, shapes);
    let result = |(component, path, count): (&str, &str, usize)| {
        format!("[] sh:sourceConstraintComponent sh:{component}ConstraintComponent ; sh:resultPath ex:{path} .\n")
            .repeat(count)
    };
    let groups = [("MinCount", "code", 6), ("HasValue", "code", 1), ("MinCount", "name", 3)];
    scratch.turtle("report.ttl", &groups.map(result).concat());
    let script = format!("misshape expand {WORLD} | misshape filter --kind remove | misshape weight --like report.ttl");
    let cases = scratch.sh(format!("{script} | misshape draw -k 1 -n 1000")).ok().all("case");
    for (component, path, count) in groups {
        let is_it = |own: &Value| own["component"] == component && own["path"].as_str().unwrap().contains(path);
        let drawn = cases.iter().filter(|case| is_it(&case["injections"][0])).count();
        // Three standard deviations are at most 47.
        assert!(drawn.abs_diff(100 * count) < 48, "{component} on {path}: {drawn}");
    }
}

#[test]
fn fair_adds_no_predicate_that_the_graph_never_uses() {
    let scratch = parts();
    scratch.turtle("more.ttl", "ex:S sh:property [ sh:path ex:weight ; sh:datatype xsd:decimal ] .");
    let universe = scratch.sh(format!("misshape expand {WORLD} -s more.ttl")).ok().all("injection");
    let weighing = || universe.iter().filter(|own| own["add"].to_string().contains("/weight>"));
    assert!(weighing().count() > 0 && weighing().all(|own| own["new_predicate"] == true));
    scratch.sh(format!("misshape generate {WORLD} -s more.ttl --fair -k 3 -n 10 --out suite")).ok();
    scratch.sh("grep -q /weight suite/k03/*/graph.nt").exits(1);
}

#[test]
fn evident_turns_down_an_injection_whose_evidence_the_prompt_lacks() {
    let scratch = parts();
    scratch.sh("misshape filter --kind remove --predicate ex:maker --focus ex:part10,ex:part20 u > two").ok();
    let draw = "misshape draw --evident -k 2";
    assert_eq!(scratch.sh(format!("{draw} two")).ok().one("case")["injections"].as_array().unwrap().len(), 2);
    let forge = r#"sed '/"focus":"[^"]*part10/s/"evidence":\[/&"<x:not> <x:in> <x:it> .",/' two"#;
    let drawn = scratch.sh(format!("{forge} | {draw}"));
    assert_eq!(drawn.ok().one("case")["injections"][0]["focus"], "<http://example.org/part20>");
    assert_eq!(drawn.one("end")["counts"]["not_evident"], 1);
}

#[test]
fn fair_is_its_pipeline_and_does_not_reward_deleting() {
    let scratch = parts();
    scratch.sh(format!("misshape generate {WORLD} --fair -k 1 -n 30 --out fair")).ok();
    let stages =
        "misshape filter --not-clue none --used-predicates u | misshape weight --balance constraint --mix fair";
    scratch
        .sh(format!(
            "{stages} | misshape draw --distinct --evident --max-easy 0.2 -k 1 -n 30 | misshape verify --out piped"
        ))
        .ok();
    assert!(scratch.tree("fair") == scratch.tree("piped"));
    let mean = |tool: &str, mark: &str| {
        scratch.sh(format!("misshape score fair --builtin {tool}")).ok().one("summary")[mark].as_f64().unwrap()
    };
    assert!(mean("drop", "isomorphic") <= 0.2 && mean("mend", "isomorphic") > 0.7 && mean("mend", "conforms") > 0.9);
}

#[test]
fn mend_restores_what_the_graph_tells_and_cannot_know_the_rest() {
    let scratch = parts();
    let marks = |filter: &str, tool: &str| {
        scratch.sh(format!("misshape generate {WORLD} {filter} -k 1 -n 4 --force --out suite")).ok();
        let summary = scratch.sh(format!("misshape score suite --builtin {tool}")).ok().one("summary");
        ["conforms", "isomorphic"].map(|mark| summary[mark].as_f64().unwrap())
    };
    // Every other part has the same maker, and a date of its own.
    assert_eq!(marks("--kind remove --predicate ex:maker", "mend"), [1.0, 1.0]);
    assert_eq!(marks("--kind remove --predicate ex:made", "mend"), [1.0, 0.0]);
    assert_eq!(marks("--clue value --predicate ex:made", "mend"), [1.0, 1.0]);
    assert_eq!(marks("--kind add_value --component Datatype", "drop"), [1.0, 1.0]);
    assert_eq!(marks("--kind substitute --component Datatype", "drop"), [0.0, 0.0]);
}

#[test]
fn sampled_foci_are_counted_and_agree_across_shards() {
    let scratch = parts();
    let expand = |flags: &str| scratch.sh(format!("misshape expand {WORLD} --sample-foci 3 {flags}"));
    let whole = expand("");
    let foci: BTreeSet<String> = whole.ok().all("injection").iter().map(|own| own["focus"].to_string()).collect();
    assert!(foci.len() == 4 && foci.iter().any(|focus| focus.contains("acme")), "{foci:?}");
    assert_eq!(whole.one("end")["limits"]["sample_foci"], 17);
    let shards = ["1/3", "2/3", "3/3"].map(|shard| expand(&format!("--shard {shard}")));
    assert_eq!(shards.iter().map(|shard| shard.all("injection").len()).sum::<usize>(), whole.all("injection").len());
    assert_eq!(shards.iter().filter_map(|shard| shard.one("end")["limits"]["sample_foci"].as_u64()).sum::<u64>(), 17);
}

#[test]
fn a_filter_before_the_search_gives_the_suite_of_the_pipeline() {
    let scratch = Scratch::new();
    let inputs = format!("-d {FIXTURES}/library/data.ttl -s {FIXTURES}/library/shapes.ttl");
    let universe = scratch.sh(format!("misshape expand {inputs} | tee u")).ok().all("injection");
    let mut filters = BTreeSet::new();
    for own in universe.iter().step_by(universe.len() / 7) {
        let pointers = [
            ("shape", "/shape"),
            ("focus", "/focus"),
            ("component", "/cause/component"),
            ("constraint", "/cause/constraint"),
        ];
        filters.extend(
            pointers.map(|(flag, pointer)| format!("--{flag} '{}'", own.pointer(pointer).unwrap().as_str().unwrap())),
        );
    }
    assert!(filters.len() > 15);
    for filter in filters {
        let direct = scratch.sh(format!("misshape generate {inputs} {filter} -k 1 -n 3 --force --out direct"));
        let piped = scratch
            .sh(format!("misshape filter {filter} u | misshape draw -k 1 -n 3 | misshape verify --force --out piped"));
        let summary = piped.ok().stderr.lines().find_map(|line| line.strip_prefix("misshape draw: 3 cases")).unwrap();
        direct.ok().says(summary);
        assert!(scratch.tree("direct") == scratch.tree("piped"), "{filter}");
    }
}

#[test]
fn a_shard_of_an_alike_draw_has_the_cases_of_the_whole() {
    let data: String = (0..900).map(|n| format!("ex:n{n} a ex:C ; ex:p {n} .\n")).collect();
    let scratch = Scratch::world(&data, "ex:S sh:targetClass ex:C ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .");
    scratch.sh(format!("misshape expand {WORLD} > u")).ok();
    let first = |shard: &str| {
        let cases = scratch.sh(format!("misshape draw --alike -k 2 -k 20 -n 1 --seed 1 {shard} u")).ok().all("case");
        cases[0].clone()
    };
    assert_eq!(first(""), first("--shard 1/2"));
}

#[test]
fn a_record_that_says_it_is_not_balanced_can_be_balanced() {
    let scratch = Scratch::building();
    let unbalance = r#"sed '/"type":"injection"/s/"weight":1.0/&,"balanced":false/' | tee u"#;
    let pipeline = format!("misshape expand {} | {unbalance} | misshape weight --balance constraint", BUILDING);
    assert_eq!(scratch.sh(format!("{pipeline} | misshape draw -k 1 -n 2")).ok().all("case").len(), 2);
    assert!(scratch.read("u").contains(r#""balanced":false"#));
}

#[test]
fn a_task_shows_the_very_peer_that_its_evidence_names() {
    let data: String = (100..300).map(|n| format!("ex:n{n} a ex:C ; ex:colour ex:red .\n")).collect();
    let shapes = "ex:S sh:targetClass ex:C ; sh:property [ sh:path ex:colour ; sh:minCount 1 ] .";
    let script =
        format!("misshape expand {WORLD} | misshape filter --kind remove | misshape draw --evident -k 1 -n 20");
    assert!(Scratch::world(&data, shapes).sh(script).ok().one("end")["counts"]["not_evident"].is_null());
}
