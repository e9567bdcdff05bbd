//! `draw` and `probe` on injections written for the purpose.

use crate::common::{Outcome, PREFIXES, Scratch, WORLD, lines};
use serde_json::{Value, json};

const DATA: &str = r#"ex:a a ex:T; ex:name "A"; ex:size 1 . ex:b a ex:T; ex:name "B"; ex:size 2 .
    ex:c a ex:T; ex:name "C"; ex:size 3 ."#;
const SHAPES: &str = "ex:S sh:targetClass ex:T;
    sh:property [ sh:path ex:name; sh:minCount 1; sh:maxCount 1; sh:datatype xsd:string ],
                [ sh:path ex:size; sh:maxCount 1 ] .";

fn ex(name: &str) -> String {
    format!("<http://example.org/{name}>")
}

/// The N-Quads line of `a name "A"`, or of `a name "A" graph`.
fn line(short: &str) -> String {
    let term = |word: &str| if word.starts_with('"') { word.to_owned() } else { ex(word) };
    short.split(' ').map(term).collect::<Vec<_>>().join(" ") + " ."
}

fn operation(node: &str, delete: &[&str], add: &[&str]) -> Value {
    let kind = match (delete.len(), add.len()) {
        (_, 0) => "remove",
        (0, _) => "add_value",
        _ => "substitute",
    };
    let all = |shorts: &[&str]| shorts.iter().map(|short| line(short)).collect::<Vec<_>>();
    json!({"kind": kind, "polarity": "violate", "node": ex(node), "delete": all(delete), "add": all(add)})
}

/// A world, with what `expand` says of it: that is where the header and the constraints' ids come from.
struct Lab {
    scratch: Scratch,
    universe: Vec<Value>,
}

impl Lab {
    fn new() -> Self {
        Self::of(Scratch::world(DATA, SHAPES), WORLD)
    }

    fn of(scratch: Scratch, inputs: &str) -> Self {
        Self { universe: scratch.sh(format!("misshape expand {inputs}")).ok().records(), scratch }
    }

    /// `target` is the focus, the path and the component.
    fn injection(&self, id: u64, target: &str, operations: &[Value]) -> Value {
        let [focus, path, component] = target.split(' ').collect::<Vec<_>>()[..] else { panic!("{target}") };
        let is_like = |record: &&Value| record["path"] == ex(path) && record["component"] == component;
        let mut injection = self.universe.iter().find(is_like).unwrap().clone();
        injection["id"] = json!(format!("{id:016x}"));
        injection["focus"] = json!(ex(focus));
        injection["cause"]["node"] = json!(ex(focus));
        for side in ["delete", "add"] {
            injection[side] =
                operations.iter().flat_map(|operation| operation[side].as_array().unwrap()).cloned().collect();
        }
        injection["operations"] = json!(operations);
        injection
    }

    fn unnamed(&self, id: u64, node: &str) -> Value {
        let name = format!(r#"{node} name "{}""#, node.to_uppercase());
        self.injection(id, &format!("{node} name MinCount"), &[operation(node, &[&name], &[])])
    }

    fn second_size(&self, id: u64, node: &str) -> Value {
        self.injection(
            id,
            &format!("{node} size MaxCount"),
            &[operation(node, &[], &[&format!(r#"{node} size "{id}""#)])],
        )
    }

    /// Breaks the datatype, and the maximum count by the way.
    fn second_name(&self, id: u64) -> Value {
        self.injection(id, "a name Datatype", &[operation("a", &[], &["a name b"])])
    }

    /// Does not fail its target.
    fn dud(&self, id: u64) -> Value {
        self.injection(id, "a name MinCount", &[operation("a", &[], &[&format!(r#"a note "{id}""#)])])
    }

    fn stream(&self, injections: &[Value]) -> String {
        lines(self.universe.first().into_iter().chain(injections).chain(self.universe.last()))
    }

    fn run(&self, command: &str, injections: &[Value]) -> Outcome {
        self.scratch.feed(format!("misshape {command}"), self.stream(injections))
    }

    /// Draws with weights so far apart that the injections are tried in the order given.
    fn in_order(&self, flags: &str, injections: &[Value]) -> Outcome {
        let mut injections = injections.to_vec();
        for (position, injection) in (0..).zip(&mut injections) {
            injection["weight"] = json!(1e-12_f64.powi(position));
        }
        self.run(&format!("draw {flags}"), &injections)
    }
}

fn ids(case: &Value) -> Vec<u64> {
    let id = |injection: &Value| u64::from_str_radix(injection["id"].as_str().unwrap(), 16).unwrap();
    case["injections"].as_array().unwrap().iter().map(id).collect()
}

/// The component and the `injections` of each failure, sorted.
fn blame(record: &Value) -> Vec<String> {
    let entry = |failure: &Value| format!("{} {}", failure["component"].as_str().unwrap(), failure["injections"]);
    let mut entries: Vec<_> = record["failures"].as_array().unwrap().iter().map(entry).collect();
    entries.sort();
    entries
}

#[track_caller]
fn assert_conflict(lab: &Lab, first: Value, second: Value) {
    for (pair, kept) in [([first.clone(), second.clone()], 1), ([second, first], 2)] {
        let drawn = lab.in_order("-k 2", &[pair[0].clone(), pair[1].clone(), lab.second_size(3, "c")]);
        assert_eq!(ids(&drawn.ok().one("case")), [kept, 3]);
        assert_eq!(drawn.one("end")["counts"]["conflicts"], 1);
    }
}

#[test]
fn one_value_is_not_replaced_in_two_ways() {
    let lab = Lab::new();
    let swap = |id, new| lab.injection(id, "a name Datatype", &[operation("a", &[r#"a name "A""#], &[new])]);
    assert_conflict(&lab, swap(1, "a name b"), swap(2, "a name c"));
}

#[test]
fn what_one_deletes_another_does_not_add() {
    let scratch = Scratch::world("", SHAPES);
    scratch.write("data.trig", format!("{PREFIXES} ex:g {{ {DATA} }}"));
    let lab = Lab::of(scratch, "-d data.trig -s shapes.ttl");
    let deletes = lab.injection(1, "a name MinCount", &[operation("a", &[r#"a name "A" g"#], &[])]);
    let adds = lab.injection(2, "a size MaxCount", &[operation("a", &[], &[r#"a name "A" h"#, r#"a size "x" h"#])]);
    assert_conflict(&lab, deletes, adds);
}

#[test]
fn a_constraint_is_not_both_violated_and_satisfied() {
    let lab = Lab::new();
    let violates = lab.second_size(1, "a");
    let mut satisfy = operation("a", &[], &[r#"a note "x""#]);
    satisfy["polarity"] = json!("satisfy");
    satisfy["constraint"] = violates["constraint"].clone();
    let satisfies = lab.injection(2, "b name MinCount", &[operation("b", &[r#"b name "B""#], &[]), satisfy]);
    assert_conflict(&lab, violates, satisfies);
}

#[test]
fn injections_that_share_a_node_or_an_edit_combine_unless_one_must_be_necessary() {
    let lab = Lab::new();
    let both = [operation("a", &[r#"a name "A""#], &[]), operation("a", &[], &[r#"a size "x""#])];
    let injections = [lab.unnamed(1, "a"), lab.injection(2, "a size MaxCount", &both), lab.second_size(3, "b")];
    let case = lab.in_order("-k 2", &injections).ok().one("case");
    assert_eq!(ids(&case), [1, 2]);
    assert_eq!(case["delta"], json!({"delete": [line(r#"a name "A""#)], "add": [line(r#"a size "x""#)]}));
    assert_eq!(case["repair"], json!({"delete": case["delta"]["add"], "add": case["delta"]["delete"]}));
    assert_eq!(blame(&case), ["MaxCount [1]", "MinCount [0]"]);
    assert_eq!((&case["id"], &case["shortfall"]), (&json!("k02/case-000"), &Value::Null));

    // The second does all that the first does.
    let case = lab.in_order("-k 2 --necessary", &injections).ok().one("case");
    assert_eq!((ids(&case), &case["necessary"]), (vec![1, 3], &json!(true)));
}

#[test]
fn a_candidate_that_masks_or_is_masked_is_replaced() {
    let lab = Lab::new();
    // A second name makes up for the missing one.
    let (missing, second, other) = (lab.unnamed(1, "a"), lab.second_name(2), lab.unnamed(3, "b"));
    let drawn = lab.in_order("-k 2", &[missing.clone(), second.clone(), other.clone()]);
    assert_eq!(ids(&drawn.ok().one("case")), [1, 3]);
    assert_eq!(drawn.one("end")["counts"]["masked"], 1);
    assert_eq!(ids(&lab.in_order("-k 2", &[second, missing, other]).ok().one("case")), [2, 3]);
}

#[test]
fn a_side_effect_is_listed_with_no_injection() {
    let lab = Lab::new();
    assert_eq!(blame(&lab.run("draw -k 1", &[lab.second_name(1)]).ok().one("case")), ["Datatype [0]", "MaxCount []"]);
}

#[test]
fn edits_with_two_targets_count_once_and_either_may_be_the_one() {
    let lab = Lab::new();
    let twin = lab.injection(1, "a name MaxCount", &[operation("a", &[], &["a name b"])]);
    let cases = lab.run("draw -k 2 -n 30", &[lab.second_name(1), twin]).ok().all("case");
    assert!(cases.iter().all(|case| ids(case) == [1] && case["shortfall"] == "universe"));
    for component in ["Datatype", "MaxCount"] {
        assert!(cases.iter().any(|case| case["injections"][0]["component"] == component));
    }
}

#[test]
fn a_case_falls_short_when_the_universe_or_the_sample_runs_out() {
    let lab = Lab::new();
    let injections = [lab.unnamed(1, "a"), lab.dud(2), lab.unnamed(3, "b"), lab.unnamed(4, "c")];
    for (flags, held, shortfall) in [
        ("-k 3", vec![1, 3, 4], Value::Null),
        ("-k 4", vec![1, 3, 4], json!("universe")),
        ("-k 4 --sample 4", vec![1, 3, 4], json!("universe")),
        ("-k 3 --sample 3", vec![1, 3], json!("sample")),
    ] {
        let case = lab.in_order(flags, &injections).ok().one("case");
        assert_eq!((ids(&case), &case["shortfall"]), (held, &shortfall), "{flags}");
        let exact = lab.in_order(&format!("{flags} --exact"), &injections);
        match shortfall.as_str() {
            Some(what) => assert!(exact.exits(1).says(&format!("the {what} ran out")).all("end").is_empty()),
            None => _ = exact.ok(),
        }
    }
}

#[test]
fn nothing_to_draw_is_a_finding() {
    let lab = Lab::new();
    for flags in ["", "--cover"] {
        lab.run(&format!("draw {flags}"), &[]).exits(1).says("nothing to draw");
        lab.run(&format!("draw {flags}"), &[lab.dud(1)]).exits(1).says("nothing to draw");
    }
}

#[test]
fn picks_follow_the_weights() {
    let lab = Lab::new();
    let weighted = |mut injection: Value, weight: f64| {
        injection["weight"] = json!(weight);
        injection
    };
    // The first id has three records, and counts as its heaviest alone.
    let injections = [(1, "a", 0.5), (1, "a", 1.0), (1, "a", 0.9), (2, "b", 3.0), (3, "c", 6.0)];
    lab.scratch
        .write("universe", lab.stream(&injections.map(|(id, node, weight)| weighted(lab.unnamed(id, node), weight))));
    let drawn = lab.scratch.sh("for seed in {1..20}; do misshape draw -k 1 -n 100 --seed $seed universe; done");
    let cases = drawn.ok().all("case");
    for (id, share) in [(1, 0.1_f64), (2, 0.3), (3, 0.6)] {
        let picks = cases.iter().filter(|case| ids(case) == [id]).count() as f64;
        assert!((picks - 2000.0 * share).abs() < 4.0 * (2000.0 * share * (1.0 - share)).sqrt(), "{id}: {picks}");
    }
    assert!(drawn.all("end").iter().all(|end| end["counts"]["equal_deltas"] == 97));
}

#[test]
fn a_large_case_drops_exactly_the_masked_and_the_conflicting() {
    let nodes: Vec<_> = (0..150).map(|number| format!("n{number}")).collect();
    let data: String =
        nodes.iter().map(|node| format!("ex:{node} a ex:T; ex:name {:?} .", node.to_uppercase())).collect();
    let lab = Lab::of(Scratch::world(&(data + DATA), SHAPES), WORLD);
    let mut injections = Vec::new();
    for (number, node) in (0..).zip(&nodes) {
        let (target, old) = (format!("{node} name Datatype"), format!("{node} name {:?}", node.to_uppercase()));
        injections.push(lab.unnamed(10 * number, node));
        // Each swap masks the removal, and conflicts with the other swap.
        for (offset, new) in [(1, "a"), (2, "b")].into_iter().filter(|_| number % 5 == 0) {
            let swap = operation(node, &[&old], &[&format!("{node} name {new}")]);
            injections.push(lab.injection(10 * number + offset, &target, &[swap]));
        }
    }
    let drawn = lab.run("draw -k 200 -n 3 | misshape verify", &injections);
    for case in drawn.ok().all("case") {
        let mut broken: Vec<_> = ids(&case).iter().map(|id| id / 10).collect();
        broken.sort_unstable();
        assert_eq!(broken, (0..150).collect::<Vec<_>>());
    }
}

#[test]
fn probe_drops_what_does_not_work_and_records_what_the_rest_break() {
    let lab = Lab::new();
    let mut noted = lab.unnamed(1, "a");
    noted["note"] = json!("mine");
    let probed = lab.run("probe", &[noted, lab.dud(2), lab.second_name(3)]);
    let kept = probed.ok().all("injection");
    assert_eq!(kept.iter().map(blame).collect::<Vec<_>>(), [vec!["MinCount [0]"], vec!["Datatype [0]", "MaxCount []"]]);
    assert_eq!(
        (&kept[0]["side_effects"], &kept[1]["side_effects"], &kept[0]["note"]),
        (&json!(0), &json!(1), &json!("mine"))
    );
    assert_eq!(probed.one("end")["counts"]["undone"], 1);
}

#[test]
fn cover_takes_the_fewest_side_effects_and_tells_undone_from_filtered() {
    let lab = Lab::new();
    let clean = lab.injection(2, "a name Datatype", &[operation("a", &[r#"a name "A""#], &["a name b"])]);
    let mut heavy = lab.second_name(1);
    heavy["weight"] = json!(1e12);
    let injections = [heavy, clean.clone(), lab.dud(3)];
    for command in ["draw --cover", "probe | misshape draw --cover"] {
        let drawn = lab.run(command, &injections);
        let case = drawn.ok().one("case");
        assert_eq!(
            (ids(&case), &case["id"]),
            (vec![2], &json!(format!("cover/{}", clean["constraint"].as_str().unwrap())))
        );
        let entry =
            |entry: &Value| format!("{} {}", entry["component"].as_str().unwrap(), entry["reason"].as_str().unwrap());
        let mut uncovered: Vec<_> = drawn.one("end")["uncovered"].as_array().unwrap().iter().map(entry).collect();
        uncovered.sort();
        assert_eq!(uncovered, ["MaxCount filtered", "MaxCount filtered", "MinCount undone"]);
        lab.run(&format!("{command} --exact"), &injections).exits(1).says("MinCount").says("undone");
    }
}

#[test]
fn an_injection_that_does_not_fit_the_world_is_refused_with_its_line() {
    let lab = Lab::new();
    let absent = lab.injection(1, "a name MinCount", &[operation("a", &[r#"a name "Z""#], &[])]);
    let mut stranger = lab.unnamed(1, "a");
    stranger["constraint"] = json!("00000000000000ff");
    for command in ["probe", "draw"] {
        lab.run(command, std::slice::from_ref(&absent)).refuses(":2: injection 0000000000000001");
        lab.run(command, std::slice::from_ref(&stranger)).refuses("no constraint 00000000000000ff");
    }
}

#[test]
fn flags_past_their_limits_are_refused() {
    let lab = Lab::new();
    lab.scratch.write("universe", lab.stream(&[lab.unnamed(1, "a")]));
    for (flags, words) in [
        ("-k 0", "at least 1"),
        ("-n 0", "at least 1"),
        ("--sample 0", "at least 1"),
        ("-k 10001", "limit of 10000"),
        ("-n 1000001", "limit of 1000000"),
        ("--sample 1000001", "limit of 1000000"),
        ("-k 10000 -n 1000000", "--shard"),
        ("--seed 9007199254740992", "2^53"),
        ("--name ../up", "--name"),
        ("--cover -k 2", "neither -k nor -n"),
    ] {
        lab.scratch.capped(format!("misshape draw {flags} universe")).refuses(words);
    }
}

#[test]
fn probe_bounds_side_effects_around_a_hub_as_filter_does() {
    let spokes: String = (0..80).map(|n| format!("ex:v{n} a ex:T; ex:in ex:hub . ")).collect();
    let shapes = "ex:S sh:targetClass ex:T; sh:property [ sh:path ex:in; sh:class ex:Hub ] .";
    let scratch = Scratch::world(&format!("ex:hub a ex:Hub . {spokes}"), shapes);
    scratch.sh(format!("misshape expand {WORLD} > universe && misshape probe universe > probed")).ok();
    let is_at_hub = |injection: &&Value| injection["delete"][0].as_str().is_some_and(|it| it.starts_with(&ex("hub")));
    let at_hub = scratch.sh("cat universe").all("injection").iter().filter(is_at_hub).count();
    assert!(at_hub >= 80);
    // Taking the hub's class away fails all 80, and for each of them the other 79 are side effects.
    for (most, dropped) in [(78, json!(at_hub)), (79, Value::Null)] {
        let bounded = scratch.sh(format!("misshape probe -j 2 --max-side-effects {most} universe"));
        let filtered = scratch.sh(format!("misshape filter --max-side-effects {most} probed"));
        assert_eq!(bounded.ok().all("injection"), filtered.ok().all("injection"));
        assert_eq!(bounded.one("end")["counts"]["side_effects"], dropped);
    }
}

#[test]
fn a_bound_on_side_effects_holds_for_a_cover_and_hides_no_filter_value() {
    let shapes = "ex:S sh:targetClass ex:T; sh:property [ sh:path ex:name; sh:minCount 1 ] .
        ex:R sh:targetClass ex:T; sh:property [ sh:path ex:name; sh:hasValue 'A' ], [ sh:path ex:size; sh:minCount 1 ] .";
    let scratch = Scratch::world("ex:a a ex:T; ex:name 'A'; ex:size 1 .", shapes);
    // With no name, the node lacks its value too. So only two of the three constraints can fail alone.
    let cover =
        scratch.sh(format!("misshape expand {WORLD} | misshape probe --max-side-effects 0 | misshape draw --cover"));
    let failures: Vec<_> =
        cover.ok().all("case").iter().map(|case| case["failures"].as_array().unwrap().len()).collect();
    assert_eq!(failures, [1, 1]);
    let made =
        scratch.sh(format!("misshape generate {WORLD} --max-side-effects 0 --shape ex:S --shape ex:R -k 1 --out s"));
    assert!(!made.ok().stderr.contains("matches nothing"), "{}", made.stderr);
}
