//! `prompt`: what a task shows, and what it keeps back.

use crate::common::{BUILDING, Scratch, WORLD, lines};
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn building() -> Scratch {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape generate {BUILDING} -k 1 -k 3 -n 8 --out suite")).ok();
    scratch
}

fn tasks(scratch: &Scratch, flags: &str) -> Vec<Value> {
    scratch.sh(format!("misshape prompt {flags}")).ok().records()
}

fn text<'v>(task: &'v Value, field: &str) -> &'v str {
    task[field].as_str().unwrap()
}

/// The triples that a task shows.
fn shown(scratch: &Scratch, task: &Value) -> BTreeSet<String> {
    let graph = scratch.feed("misshape canon --format turtle --keep-labels", text(task, "graph"));
    graph.ok().stdout.lines().map(str::to_owned).collect()
}

#[test]
fn a_task_holds_its_parts_which_fail_alone_and_its_target_is_right() {
    let scratch = building();
    let all = tasks(&scratch, "suite");
    assert_eq!(all.len(), 16);
    for task in &all {
        assert!(["graph", "shapes", "report"].iter().all(|part| text(task, "input").contains(text(task, part))));
        scratch.write("g.ttl", text(task, "graph")).write("s.ttl", text(task, "shapes"));
        let report = scratch.sh("misshape validate --keep-labels -d g.ttl -s s.ttl");
        let (case, graph) = (scratch.json(&format!("suite/{}/case.json", text(task, "id"))), shown(&scratch, task));
        for failure in case["failures"].as_array().unwrap() {
            assert!(report.exits(1).stdout.contains(&format!("#focusNode> {}", text(failure, "focus"))), "{task}");
        }
        assert!(case["repair"]["add"].as_array().unwrap().iter().all(|lost| !graph.contains(lost.as_str().unwrap())));
    }
    let reply = |task: &Value| json!({"id": task["id"], "completion": task["reply"]});
    let is_as_asked =
        |reply: &str| reply.starts_with("```sparql\n") && !reply.contains("<http") && !reply.contains("WHERE");
    assert!(all.iter().any(|task| text(task, "reply").contains("<_:")));
    assert!(all.iter().all(|task| is_as_asked(&text(task, "reply").replace(": <http", ""))));
    let summary =
        scratch.feed("misshape score suite", lines(&all.iter().map(reply).collect::<Vec<_>>())).ok().one("summary");
    assert_eq!(summary["isomorphic"], 1.0);
}

#[test]
fn each_context_holds_the_smaller_ones() {
    let scratch = building();
    let first = |flags: &str| tasks(&scratch, &format!("suite --max-chars 1000000 {flags}")).remove(0);
    let [read, example, all] =
        ["read", "example", "all"].map(|context| shown(&scratch, &first(&format!("--graph-context {context}"))));
    assert!(read.is_subset(&example) && read.len() < example.len() && example.len() < all.len());
    assert!(scratch.read("suite/k01/case-000/graph.nt").lines().all(|line| all.contains(line)));

    let shapes =
        "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:p ; sh:minCount 1 ] . ex:p rdfs:comment 'Its meaning' .
        ex:Other sh:targetClass ex:B ; sh:nodeKind sh:IRI .";
    let small = Scratch::world("ex:a a ex:A ; ex:p 1 .", shapes);
    small.sh(format!("misshape generate {WORLD} -k 1 -n 1 --out suite")).ok();
    for (context, has) in [("failing", [false, false]), ("described", [true, false]), ("all", [true, true])] {
        let task = tasks(&small, &format!("suite --shapes-context {context}")).remove(0);
        assert_eq!(["Its meaning", "ex:Other"].map(|words| text(&task, "shapes").contains(words)), has, "{context}");
    }
}

#[test]
fn two_references_with_one_broken_graph_get_one_prompt() {
    let input = |lost: &str| {
        let data = format!("ex:a a ex:A ; ex:p {lost} . ex:b a ex:A ; ex:p ex:x . ex:c a ex:A ; ex:p ex:y .");
        let scratch =
            Scratch::world(&data, "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .");
        scratch.sh(format!("misshape generate {WORLD} --focus ex:a -k 1 -n 1 --out suite")).ok();
        let task = tasks(&scratch, "suite --blind").remove(0);
        assert!(
            task.get("target").is_none()
                && task.get("reply").is_none()
                && ["clue", "k"].iter().all(|hint| task["metadata"].get(hint).is_none())
        );
        task["input"].clone()
    };
    assert_eq!([input("ex:y"), input("'secret'")], [input("ex:x"), input("ex:x")]);
}

#[test]
fn max_chars_holds_and_the_task_says_what_went() {
    let scratch = building();
    for most in [1300, 1600, 2200] {
        let all = tasks(&scratch, &format!("suite --max-chars {most}"));
        assert!(all.iter().all(|task| text(task, "input").chars().count() <= most));
        let cut = all.iter().find(|task| task["metadata"]["cut"] != "").unwrap();
        assert!(text(cut, "input").contains(text(&cut["metadata"], "cut")));
        shown(&scratch, cut);
        for task in &all {
            let cuts = text(&task["metadata"], "cut").split("; ");
            assert!(cuts.skip_while(|&words| words == "failures").is_sorted(), "{}", task["metadata"]);
        }
    }
    scratch.sh("misshape prompt suite --max-chars 100").refuses("--max-chars 100 is too few");
}

#[test]
fn training_tasks_show_nothing_that_a_test_must_restore() {
    let scratch = building();
    scratch.sh(format!("misshape generate {BUILDING} --kind remove -k 1 -n 2 --seed 1 --out held")).ok();
    let held = scratch.sh("misshape verify held").ok().all("case");
    let secrets: BTreeSet<String> = held
        .iter()
        .flat_map(|case| case["repair"]["add"].as_array().unwrap())
        .map(|line| line.as_str().unwrap().to_owned())
        .collect();
    let leaks = |all: &[Value]| all.iter().filter(|task| !shown(&scratch, task).is_disjoint(&secrets)).count();
    assert!(leaks(&tasks(&scratch, "suite --graph-context all")) > 12);
    let outcome = scratch.sh("misshape prompt suite --graph-context all --hide held");
    let all = outcome.ok().records();
    outcome.says(&format!("; {} case", 16 - all.len()));
    assert!(all.len() > 4 && leaks(&all) == 0);
    assert!(all.iter().all(|task| secrets.iter().all(|secret| !text(task, "target").contains(secret))));
    scratch.sh("misshape prompt held --hide held").exits(1).says("2 cases left out");
}

#[test]
fn a_blank_node_can_be_named_from_the_task_alone() {
    let shapes = "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:p ; sh:hasValue 1 ] .";
    let scratch = Scratch::world("ex:a ex:has [ a ex:A ; ex:p 1 ] , [ a ex:A ; ex:p 1 ] .", shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 1 -n 1 --out suite")).ok();
    let task = tasks(&scratch, "suite --blind").remove(0);
    let label = text(&task, "report").split_whitespace().nth(1).unwrap();
    assert!(text(&task, "input").contains("<_:label>") && text(&task, "graph").contains(label));
    let answer = json!({"id": task["id"], "completion": format!("INSERT DATA {{ <{label}> ex:p 1 }}")});
    assert_eq!(scratch.feed("misshape score suite", lines([&answer])).ok().one("score")["tier"], 4);
    scratch
        .write("suite/k01/case-000/graph.nt", "")
        .sh("misshape prompt suite")
        .refuses("k01/case-000: this case was edited");
}

#[test]
fn a_shape_that_is_a_class_by_a_metaclass_is_said_to_be_one() {
    let shapes = "ex:Abstract rdfs:subClassOf ex:Kind . ex:Kind rdfs:subClassOf rdfs:Class .
        ex:A a ex:Abstract, sh:NodeShape ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .";
    let scratch = Scratch::world("ex:a a ex:A ; ex:p 1 .", shapes);
    scratch.sh(format!("misshape generate {WORLD} -k 1 -n 1 --out suite")).ok();
    let task = tasks(&scratch, "suite").remove(0);
    let typing = text(&task, "shapes").lines().find(|line| line.starts_with("ex:A a ")).unwrap();
    assert!(typing.contains("rdfs:Class"), "{typing}");
}

/// One case: a shelf that 200 books are on has lost its class, and a lamp its name. `ex:old` never had one.
fn shelf() -> Scratch {
    let books: String =
        (0..200).map(|n| format!("ex:book-with-a-long-name-{n} a ex:Book ; ex:on ex:shelf .\n")).collect();
    let shapes = "ex:B sh:targetClass ex:Book ; sh:property [ sh:path ex:on ; sh:class ex:Shelf ] .
        ex:L sh:targetNode ex:lamp, ex:old ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .";
    let scratch = Scratch::world(&format!("ex:shelf a ex:Shelf . ex:lamp ex:name 'L' ; ex:watts 5 . {books}"), shapes);
    let only = "--kind remove --focus ex:lamp --focus ex:book-with-a-long-name-0";
    scratch.sh(format!("misshape generate {WORLD} {only} -k 2 -n 1 --exact --out suite")).ok();
    scratch
}

#[test]
fn repeats_are_grouped_and_no_error_is_hidden() {
    let scratch = shelf();
    for flags in ["", "--max-chars 1300", "--graph-context none"] {
        let task = tasks(&scratch, &format!("suite {flags}")).remove(0);
        let (report, input) = (text(&task, "report"), text(&task, "input"));
        assert!(report.contains("and 199 more like it") && report.contains("ex:lamp has no ex:name"), "{report}");
        assert!(!input.contains("was valid") && input.len() < 16_000, "{input}");
        assert_eq!(input.contains("you may query it"), !input.contains("## Graph"));
    }
    let task = tasks(&scratch, "suite --max-chars 1300").remove(0);
    let answer = json!({"id": task["id"], "metadata": task["metadata"], "completion": task["reply"]});
    let table = scratch.feed("misshape score suite | misshape stats --by cut --csv", lines([&answer]));
    assert!(table.ok().stdout.contains(text(&task["metadata"], "cut")) && task["metadata"]["cut"] != "");
}

#[test]
fn errors_may_pass_the_default_budget_and_still_get_context() {
    let nodes: String =
        (0..400).map(|n| format!("ex:a-node-with-a-long-name-{n} a ex:A ; ex:p ex:usual .\n")).collect();
    let scratch = Scratch::world(&nodes, "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .");
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 300 -n 1 --exact --out suite")).ok();
    let task = tasks(&scratch, "suite").remove(0);
    assert_eq!(text(&task, "report").matches(" has no ex:p").count(), 300);
    assert!(text(&task, "input").len() > 16_000 && text(&task, "graph").contains("ex:usual"));
    let cut = tasks(&scratch, "suite --max-chars 4000").remove(0);
    assert!(
        text(&cut["metadata"], "cut").starts_with("failures")
            && (3800..=4000).contains(&text(&cut, "input").chars().count())
    );
}

#[test]
fn a_node_with_many_values_does_not_crowd_out_a_similar_node() {
    let parts: String =
        (0..900).map(|n| format!("ex:box ex:holds ex:a-long-name-{n} . ex:a-long-name-{n} a ex:Thing .\n")).collect();
    let data = format!(
        "ex:a ex:uses ex:x . ex:b ex:uses ex:y . ex:x a ex:Tool . ex:y a ex:Tool . ex:box ex:holds ex:x . {parts}"
    );
    let shapes = "ex:Tool rdfs:subClassOf ex:Thing .
        ex:Box sh:targetNode ex:box ; sh:property [ sh:path ex:holds ; sh:class ex:Thing ] .
        ex:User sh:targetSubjectsOf ex:uses ; sh:property [ sh:path ex:uses ; sh:class ex:Thing ] .";
    let scratch = Scratch::world(&data, shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind remove --focus ex:a -k 1 -n 1 --out suite")).ok();
    let task = tasks(&scratch, "suite").remove(0);
    assert!(text(&task, "graph").contains("ex:y a ex:Tool") && text(&task, "input").len() <= 16_000, "{task}");
}

#[test]
fn blind_tasks_show_the_answers_of_others_only_where_a_failure_rests_on_them() {
    let scratch = building();
    let cases = scratch.sh("misshape verify suite").ok().all("case");
    let given_away = |all: &[Value]| {
        let seen: BTreeSet<String> = all.iter().flat_map(|task| shown(&scratch, task)).collect();
        let lost = |case: &&Value| {
            case["repair"]["add"].as_array().unwrap().iter().any(|it| seen.contains(it.as_str().unwrap()))
        };
        cases.iter().filter(lost).count()
    };
    let blind = scratch.sh("misshape prompt suite --blind");
    let count = given_away(&blind.ok().records());
    assert!(count < given_away(&tasks(&scratch, "suite")));
    blind.says(&format!("; {count} answer"));
}

#[test]
fn messages_hold_the_input_and_the_reply() {
    let scratch = building();
    let (task, chat) = (tasks(&scratch, "suite").remove(0), tasks(&scratch, "suite --messages").remove(0));
    let expected = json!([{"role": "user", "content": task["input"]}, {"role": "assistant", "content": task["reply"]}]);
    assert_eq!(chat["messages"], expected);
    assert_eq!(tasks(&scratch, "suite --messages --blind")[0]["messages"].as_array().unwrap().len(), 1);
}

#[test]
fn a_reply_makes_a_lost_blank_node_anew() {
    let scratch =
        Scratch::world("ex:a ex:p [] .", "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .");
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 1 -n 1 --out suite")).ok();
    let task = tasks(&scratch, "suite").remove(0);
    assert_eq!(task["reply"], "```sparql\nINSERT DATA {\n  ex:a ex:p _:new1 .\n}\n```");
    let answer = json!({"id": task["id"], "completion": task["reply"]});
    assert_eq!(scratch.feed("misshape score suite", lines([&answer])).ok().one("score")["reward"], 1.0);
}

#[test]
fn a_task_shows_the_rule_that_would_have_inferred_a_missing_value() {
    let rule = |from: &str, to: &str| {
        format!("[ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:{to} ; sh:object [ sh:path ex:{from} ] ]")
    };
    let shapes = format!(
        "ex:S sh:targetClass ex:Sensor ; sh:property [ sh:path ex:place ; sh:minCount 1 ] ; sh:rule {}, {} .",
        rule("watches", "place"),
        rule("maker", "brand")
    );
    let scratch = Scratch::world("ex:a a ex:Sensor ; ex:watches ex:hall .", &shapes);
    scratch.sh(format!("misshape generate {WORLD} --component MinCount -k 1 -n 1 --out suite")).ok();
    let task = &tasks(&scratch, "suite")[0];
    assert!(text(task, "shapes").contains("ex:watches") && !text(task, "shapes").contains("ex:brand"), "{task}");
}
