//! `clue`: where a solver could learn the exact repair.

use crate::{
    common::Scratch,
    universe::{ids, injection, whole},
};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The injections of a small world, with their edits as `-a p b +a p c`, in local names.
struct Universe(Vec<(String, Value)>);

impl Universe {
    fn of(data: &str, shapes: &str) -> Self {
        let outcome = Scratch::world(data, shapes).sh("misshape expand -d data.ttl -s shapes.ttl --max-candidates 12");
        let short = |line: &Value| {
            let line = line.as_str().unwrap().replace("<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>", "a");
            line.trim_end_matches(" .").replace("<http://example.org/", "").replace('>', "")
        };
        let edits = |record: &Value| {
            let side = |field: &str, sign: &str| -> Vec<String> {
                record[field].as_array().unwrap().iter().map(|line| format!("{sign}{}", short(line))).collect()
            };
            [side("delete", "-"), side("add", "+")].concat().join(" ")
        };
        Self(outcome.ok().all("injection").into_iter().map(|record| (edits(&record), record)).collect())
    }

    fn clues(&self, keep: impl Fn(&str, &Value) -> bool) -> String {
        let kept = self.0.iter().filter(|(edits, record)| keep(edits, record));
        Vec::from_iter(kept.map(|(_, record)| record["clue"].as_str().unwrap()).collect::<BTreeSet<_>>()).join(",")
    }

    fn clue(&self, wanted: &str) -> String {
        self.clues(|edits, _| edits == wanted)
    }

    /// Of those that start with these edits, and are this kind of error.
    fn clue_of(&self, start: &str, detail: &str) -> String {
        self.clues(|edits, record| edits.starts_with(start) && record["operations"][0]["detail"] == detail)
    }
}

fn on_p(constraints: &str) -> String {
    format!("ex:S sh:targetClass ex:T ; sh:property [ sh:path ex:p ; {constraints} ] .")
}

#[test]
fn the_report_names_a_wrong_value_that_was_only_added() {
    let universe = Universe::of("ex:a a ex:T ; ex:p 1 .", &on_p("sh:datatype xsd:integer"));
    assert_eq!(universe.clues(|edits, _| edits.starts_with('+')), "report");
    let closed = "ex:S sh:targetNode ex:a ; sh:closed true ; sh:property [ sh:path ex:p ] .";
    assert_eq!(Universe::of("ex:a ex:p 1 . ex:b ex:q 2 .", closed).clues(|_, _| true), "report");
}

#[test]
fn a_wrong_value_gives_away_the_right_one_unless_it_lost_something() {
    let universe = Universe::of(r#"ex:a a ex:T ; ex:p "2021-03-25"^^xsd:date ."#, &on_p("sh:datatype xsd:date"));
    for detail in ["the datatype left out", "a date in another spelling", "a date with a time"] {
        assert_eq!(universe.clue_of("-", detail), "value", "{detail}");
    }
    let universe =
        Universe::of(r#"ex:a a ex:T ; ex:p "2021-03-25T10:30:00"^^xsd:dateTime ."#, &on_p("sh:datatype xsd:dateTime"));
    assert_eq!(universe.clue_of("-", "a date without its time"), "none");
    let universe = Universe::of("ex:a a ex:T ; ex:p ex:green .", &on_p("sh:in (ex:green ex:purple)"));
    assert_eq!(universe.clue_of("-", "a slip in a name"), "value");
    assert_eq!(universe.clue_of("-", "an IRI written as a string"), "value");
}

#[test]
fn the_shapes_are_a_clue_only_where_they_leave_no_choice() {
    let data = "ex:a a ex:T ; ex:p ex:x . ex:x a ex:C .";
    assert_eq!(Universe::of(data, &on_p("sh:hasValue ex:x")).clue("-a p x"), "shapes");
    assert_eq!(Universe::of(data, &on_p("sh:class ex:C")).clue("-x a C"), "shapes");
    assert_eq!(Universe::of(data, &on_p("sh:or ([ sh:class ex:C ] [ sh:class ex:D ])")).clue("-x a C"), "none");
    let data = "ex:a a ex:T ; ex:p ex:x .";
    assert_eq!(Universe::of(data, &on_p("sh:minCount 1 ; sh:in (ex:x)")).clue("-a p x"), "shapes");
    assert_eq!(Universe::of(data, &on_p("sh:minCount 1 ; sh:in (ex:x ex:y)")).clue("-a p x"), "none");
}

#[test]
fn the_graph_is_a_clue_where_it_singles_out_the_value() {
    let clue = |data: &str| Universe::of(data, &on_p("sh:minCount 1")).clue("-a p x");
    let others =
        |b: &str, c: &str| format!("ex:a a ex:T ; ex:p ex:x . ex:b a ex:T ; ex:p {b} . ex:c a ex:T ; ex:p {c} .");
    assert_eq!(clue(&others("ex:x", "ex:x")), "graph");
    // The value occurs in the graph, but so does another.
    assert_eq!(clue(&others("ex:x", "ex:y")), "none");
    assert_eq!(clue(&others("ex:y", "ex:y")), "none");
    assert_eq!(clue(&(others("ex:x", "ex:y") + "ex:x ex:of ex:a, ex:b . ex:y ex:of ex:c .")), "graph");
    let parts = others("ex:y", "ex:z") + "ex:x a ex:Part . ex:y a ex:Part . ex:z a ex:Part .";
    assert_eq!(clue(&parts), "graph");
    assert_eq!(clue(&(parts + "ex:spare a ex:Part .")), "none");
    // A value is not its own evidence.
    assert_eq!(clue("ex:a a ex:T ; ex:p ex:x ."), "none");
}

#[test]
fn evidence_is_what_the_graph_clue_rests_on() {
    let evidence = |data: &str| {
        let universe = Universe::of(data, &on_p("sh:minCount 1"));
        let is_graph = |record: &Value| record["clue"] == "graph";
        assert!(universe.0.iter().all(|(_, record)| is_graph(record) == record.get("evidence").is_some()));
        let record = &universe.0.iter().find(|(edits, _)| edits == "-a p x").unwrap().1;
        record["evidence"].to_string().replace("http://example.org/", "")
    };
    let others =
        |b: &str, c: &str| format!("ex:a a ex:T ; ex:p ex:x . ex:b a ex:T ; ex:p {b} . ex:c a ex:T ; ex:p {c} .");
    assert_eq!(evidence(&others("ex:x", "ex:x")), r#"["<b> <p> <x> ."]"#);
    let inverse = others("ex:x", "ex:y") + "ex:x ex:of ex:a, ex:b . ex:y ex:of ex:c .";
    assert_eq!(evidence(&inverse), r#"["<x> <of> <a> ."]"#);
}

#[test]
fn nothing_points_to_the_second_of_two_lost_values() {
    let data: String = ["a", "b", "c"].map(|node| format!("ex:{node} a ex:T ; ex:p ex:x, ex:y . ")).concat();
    assert_eq!(Universe::of(&data, &on_p("sh:minCount 1")).clue("-a p x -a p y"), "none");
    assert_eq!(Universe::of(&data, &on_p("sh:minCount 2")).clue("-a p x"), "graph");
}

#[test]
fn a_prompt_shows_the_usual_value_though_its_holders_fail_in_the_reference() {
    let data = "ex:a a ex:T ; ex:p 'teal' ; ex:q 1 . ex:b a ex:T ; ex:p 'teal' . ex:c a ex:T ; ex:p 'teal' .";
    let scratch =
        Scratch::world(data, &(on_p("sh:minCount 1") + "ex:S sh:property [ sh:path ex:q ; sh:minCount 1 ] ."));
    let inputs = "-d data.ttl -s shapes.ttl --focus ex:a --predicate ex:p --kind remove";
    let task = scratch.sh(format!("misshape generate {inputs} -k 1 -n 1 --out suite; misshape prompt suite"));
    let task = &task.ok().records()[0];
    assert!(task["metadata"]["clue"] == "graph" && task["graph"].as_str().unwrap().contains("teal"), "{task}");
}

#[test]
fn a_surplus_value_has_a_clue_only_if_it_differs_from_the_true_one() {
    let data = |values: [&str; 4]| {
        ["a", "b", "c", "d"]
            .iter()
            .zip(values)
            .map(|(s, o)| format!("ex:{s} a ex:T ; ex:p ex:{o} . "))
            .collect::<String>()
    };
    let clue = |values| Universe::of(&data(values), &on_p("sh:maxCount 1")).clue("+a p y");
    // Each value belongs to one node, and y is taken.
    assert_eq!(clue(["x", "y", "z", "w"]), "graph");
    assert_eq!(clue(["x", "x", "y", "y"]), "none");
}

#[test]
fn a_case_has_the_clue_of_its_hardest_injection() {
    let shapes = on_p("sh:minCount 1 ; sh:datatype xsd:integer");
    let scratch = Scratch::world("ex:a a ex:T ; ex:p 1 . ex:b a ex:T ; ex:p 2 .", &shapes);
    scratch.sh("misshape expand -d data.ttl -s shapes.ttl | misshape draw -k 2 -n 30 > cases").ok();
    let order = ["report", "value", "shapes", "graph", "none"];
    let rank = |record: &Value| order.iter().position(|clue| record["clue"] == *clue).unwrap();
    let cases = scratch.sh("cat cases").all("case");
    for case in &cases {
        assert_eq!(Some(rank(case)), case["injections"].as_array().unwrap().iter().map(rank).max());
    }
    for clue in ["value", "none"] {
        let kept = scratch.sh(format!("misshape filter --clue {clue} cases")).ok().all("case");
        assert!(!kept.is_empty() && kept.iter().eq(cases.iter().filter(|case| case["clue"] == clue)), "{clue}");
    }
    assert!(scratch.sh("misshape show cases").ok().stdout.contains(", clue none\n"));
    let forged =
        r#"sed 's/"clue":"none","shortfall"/"clue":"report","shortfall"/' cases | misshape apply | misshape verify"#;
    scratch.sh(forged).exits(1).says("its `clue` is not that of its hardest injection");
}

#[test]
fn filter_selects_by_clue_and_says_when_records_have_none() {
    let with = |id, fields| injection(id, &["remove"], &["a"], fields);
    let scratch = Scratch::new();
    scratch.write(
        "u",
        whole(&[with(1, json!({"clue": "none"})), with(2, json!({"clue": "graph"})), with(3, json!({}))], None),
    );
    assert_eq!(ids(scratch.sh("misshape filter --clue graph,none u").says("have no `clue`")), [1, 2]);
    assert_eq!(ids(scratch.sh("misshape filter --not-clue none u").says("have no `clue`")), [2, 3]);
    assert_eq!(scratch.sh("misshape filter u").ok().stderr, "");
    scratch.sh("misshape filter --clue luck u").refuses("report, value, shapes, graph, none");
}
