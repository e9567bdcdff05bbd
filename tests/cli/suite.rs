//! Suite folders: what they hold, reading them back, and faults while they are written.

use crate::{
    apply::{DATA, NAME_OF_A, SHAPES, drawn, four_cases, unnamed, unnamed_in_graphs},
    common::{BINARY, Scratch, WORLD},
};
use serde_json::json;
use std::{
    fs,
    io::Write,
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
    thread,
};

const WRITE: &str = "misshape verify --out suite cases.jsonl";

fn written(scratch: Scratch) -> Scratch {
    assert_eq!(scratch.sh(WRITE).ok().stdout, "");
    scratch
}

fn hidden_entries(scratch: &Scratch) -> usize {
    let entries = fs::read_dir(scratch.path("")).unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().file_name().to_string_lossy().starts_with('.')).count()
}

#[test]
fn a_suite_holds_the_graph_the_report_and_the_repairs() {
    let scratch = written(unnamed());
    let names: Vec<_> = scratch.tree("suite").into_keys().map(|path| path.display().to_string()).collect();
    let case =
        ["case.json", "graph.nt", "repair.rdfp", "repair.ru", "report.ttl"].map(|name| format!("k01/case-000/{name}"));
    assert_eq!(
        names,
        [&case[..], &["manifest.ttl", "reference.nt", "shapes.ttl", "suite.json"].map(String::from)].concat()
    );
    let summary = scratch.json("suite/suite.json");
    assert_eq!(summary["cases"], json!([{"path": "k01/case-000", "k": 1, "seed": 0, "injected": 1, "failures": 1}]));
    assert_eq!((&summary["operation_kinds"], &summary["baseline_failures"]), (&json!({"remove": 1}), &json!(0)));
    let read = |name: &str| scratch.read(&format!("suite/k01/case-000/{name}"));
    assert_eq!(read("graph.nt"), scratch.read("suite/reference.nt").replace(&format!("{NAME_OF_A}\n"), ""));
    assert_eq!(read("repair.ru"), format!("INSERT DATA {{\n  {NAME_OF_A}\n}}\n"));
    assert_eq!(read("repair.rdfp"), format!("TX .\nA {NAME_OF_A}\nTC .\n"));
    assert!(read("report.ttl").contains("sh:focusNode ex:a") && read("report.ttl").contains("sh:MinCountConstraint"));
}

#[test]
fn named_graphs_come_back_where_they_were() {
    let scratch = written(unnamed_in_graphs());
    let named = format!("GRAPH <http://example.org/g> {{ {}}}", NAME_OF_A.trim_end_matches('.'));
    assert_eq!(scratch.read("suite/k01/case-000/repair.ru"), format!("INSERT DATA {{\n  {NAME_OF_A}\n  {named}\n}}\n"));
    assert!(scratch.exists("suite/reference.nq") && scratch.exists("suite/k01/case-000/graph.nq"));
    scratch.sh("misshape verify suite").ok();
}

#[test]
fn a_suite_is_the_same_bytes_however_it_is_made_and_works_after_a_move() {
    let scratch = written(four_cases());
    let expected = scratch.tree("suite");
    let expand = "misshape expand -d \"$PWD/data.ttl\" -s <(cat shapes.ttl) --format turtle | misshape filter";
    scratch.sh(format!("{expand} | misshape draw -k 2 -n 4 | misshape apply | misshape verify -j 3 --out a/b/c")).ok();
    scratch
        .sh("rm data.ttl shapes.ttl; mv suite 'mové d'; mkdir here; cd here; misshape verify -j 1 --out . ../mov*")
        .ok();
    assert_eq!(scratch.tree("a/b/c"), expected);
    assert_eq!(scratch.tree("here"), expected);
}

#[test]
fn a_suite_needs_every_shard_in_any_order() {
    let scratch = written(four_cases());
    let draw = format!("misshape expand {WORLD} | misshape draw -k 2 -n 4 --shard $i/3 > $i");
    scratch
        .sh(format!("for i in 1 2 3; do {draw}; done; cat 3 1 2 | misshape apply | misshape verify --out joined"))
        .ok();
    assert_eq!(scratch.tree("joined"), scratch.tree("suite"));
    scratch.sh("cat 1 3 | misshape apply | misshape verify --out lacking").refuses("shard 2/3 is missing");
}

#[test]
fn graphs_that_were_left_out_are_rebuilt() {
    let scratch = written(four_cases());
    scratch.sh("misshape verify --no-graphs --out lean cases.jsonl; misshape verify lean").ok();
    assert!(!scratch.exists("lean/k02/case-001/graph.nt") && !scratch.exists("lean/manifest.ttl"));
    let rebuilt = scratch.sh("misshape apply lean --case k02/case-001 --bare");
    assert_eq!(rebuilt.ok().stdout, scratch.read("suite/k02/case-001/graph.nt"));
}

#[test]
fn the_files_of_a_suite_are_what_is_checked() {
    let scratch = written(unnamed());
    for (harm, status, words) in [
        ("cp ../../reference.nt graph.nt", 1, "has a quad that the case lacks"),
        ("rm graph.nt", 1, "graph file is missing"),
        ("sed -i s/A\\\"/Z\\\"/ repair.ru", 1, "repair.ru does not give back"),
        ("sed -i /^A/d repair.rdfp", 1, "repair.rdfp does not give back"),
        ("rm repair.ru", 1, "repair.ru is missing"),
        ("sed -i s/ex:a/ex:b/ report.ttl", 1, "report.ttl is not the report"),
        ("sed -i 's/\"injected\": 1/\"injected\": 2/' ../../suite.json", 1, "suite.json gives it"),
        ("echo nonsense >> graph.nt", 2, "graph.nt:"),
        ("echo '{' > case.json", 2, "case.json:2"),
        ("sed -i 1d ../../reference.nt", 2, "world"),
        ("sed -i 's/\"format\": 1/\"format\": 2/' ../../suite.json", 2, "format 2"),
        ("rm ../../suite.json", 2, "not a suite"),
    ] {
        let copy = format!("rm -rf copy; cp -r suite copy; (cd copy/k01/case-000; {harm})");
        scratch.sh(format!("{copy}; misshape verify copy")).exits(status).says(words);
    }
}

#[test]
fn the_manifest_is_written_only_where_the_w3c_reading_agrees() {
    let has_manifest = |data: &str, shapes: &str| {
        written(drawn(Scratch::world(data, shapes), "--kind remove --predicate ex:name", "-k 1"))
            .exists("suite/manifest.ttl")
    };
    let subclass = "ex:Sub rdfs:subClassOf ex:T .";
    let rule = "ex:R sh:targetClass ex:Sub;
        sh:rule [ a sh:TripleRule; sh:subject sh:this; sh:predicate rdf:type; sh:object ex:T ] .";
    assert!(has_manifest(DATA, &format!("{SHAPES} {subclass} {rule}")));
    for needed in [subclass, rule] {
        assert!(!has_manifest(r#"ex:a a ex:Sub; ex:name "A" ."#, &format!("{SHAPES} {needed}")));
    }
    assert!(!has_manifest(&format!("{DATA} ex:c a ex:T ."), SHAPES));
}

#[test]
fn case_paths_cannot_lead_outside() {
    let scratch = written(unnamed());
    for path in ["../outside", "k01/../../outside", &scratch.path("outside").display().to_string(), "shapes.ttl", ""] {
        let forge = format!("sed 's|k01/case-000|{path}|'");
        scratch.sh(format!("{forge} cases.jsonl | misshape verify --out new")).refuses("the case path");
        scratch
            .sh(format!("cp -rT suite copy; {forge} suite/suite.json > copy/suite.json; misshape apply copy"))
            .refuses("the case path");
    }
    assert!(!scratch.exists("outside") && !scratch.exists("new"));
    scratch.sh("mv suite/k01 away; ln -s ../away suite/k01; misshape verify suite").refuses("leads outside the suite");
}

#[test]
fn force_replaces_a_suite_and_nothing_else() {
    let scratch = written(four_cases());
    scratch.sh(WRITE).refuses("--force");
    scratch.write("papers/thesis.tex", "mine").write("fake/suite.json", "{}").write("file", "mine");
    for folder in ["papers", "fake", "file"] {
        scratch.sh(format!("misshape verify --force --out {folder} cases.jsonl")).refuses(folder);
    }
    scratch.write("suite/k02/case-000/answer.ru", "mine").sh(format!("{WRITE} --force")).refuses("answer.ru");
    scratch.sh("rm suite/k02/case-000/answer.ru; cp -r suite/k02/case-000 suite/k02/mended").ok();
    scratch.sh(format!("{WRITE} --force")).refuses("k02/mended");
    scratch.sh("rm -r suite/k02/mended; cd suite; misshape verify --force --out . .").refuses("working folder");
    let from_itself = "misshape generate -d suite/k02/case-000/graph.nt -s shapes.ttl --force --out suite";
    scratch.sh(from_itself).refuses("graph.nt, which is an input");
    scratch.sh("chmod 750 suite; sed 2d cases.jsonl | misshape verify --force --out suite").ok();
    assert!(!scratch.exists("suite/k02/case-000") && scratch.exists("suite/k02/case-001"));
    scratch.sh("misshape verify --force --out suite suite; ls -ld suite | grep ^drwxr-x---").ok();
    assert_eq!((scratch.read("papers/thesis.tex"), hidden_entries(&scratch)), ("mine".into(), 0));
}

#[test]
fn a_failed_run_leaves_nothing_and_harms_nothing() {
    let scratch = written(four_cases());
    let before = scratch.tree("suite");
    for (start, status, words) in [
        ("sed '$d' cases.jsonl |", 2, "no `end`"),
        ("true |", 2, "empty"),
        ("sed '3s/\"k\":2/\"k\":1/' cases.jsonl |", 1, "failed verification"),
        // To the writer, a limit on the size of files is a full disk.
        ("ulimit -f 1; cat cases.jsonl |", 2, "too large"),
    ] {
        for out in ["--force --out suite", "--out new/suite"] {
            scratch.capped(format!("{start} misshape verify {out}")).exits(status).says(words);
        }
    }
    scratch.sh("misshape verify --out cases.jsonl/suite cases.jsonl").refuses("cannot write in");
    assert_eq!((scratch.tree("suite"), hidden_entries(&scratch), scratch.exists("new")), (before, 0, false));
}

#[test]
fn only_sigkill_leaves_a_temporary_folder() {
    let scratch = written(four_cases());
    let before = scratch.tree("suite");
    for (name, number, left) in [("INT", 2, 0), ("TERM", 15, 0), ("KILL", 9, 1)] {
        let mut command = Command::new(BINARY);
        command.args(["verify", "--force", "--out", "suite"]).current_dir(scratch.path("")).stdin(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(scratch.read("cases.jsonl").as_bytes()).unwrap();
        while hidden_entries(&scratch) == 0 {
            assert!(child.try_wait().unwrap().is_none());
            thread::yield_now();
        }
        scratch.sh(format!("kill -{name} {}", child.id())).ok();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((scratch.tree("suite"), hidden_entries(&scratch)), (before.clone(), left));
    }
    scratch.sh(format!("{WRITE} --force")).ok();
}

#[test]
fn a_destination_that_another_run_is_filling_is_left_alone() {
    let scratch = written(four_cases());
    let before = scratch.tree("suite");
    // The other run comes to its last step after this one has started.
    let started = "for _ in {1..600}; do compgen -G '.misshape-*' > /dev/null && break; sleep 0.05; done";
    let input = format!("(cat cases.jsonl; {started}; mkdir suite/.misshape-old)");
    scratch.sh(format!("{input} | misshape verify --force --out suite")).refuses("another run");
    scratch.sh(format!("{WRITE} --force")).refuses("remove .misshape-old");
    assert_eq!(scratch.tree("suite"), before);
    scratch.sh(format!("rmdir suite/.misshape-old; {WRITE} --force")).ok();
    assert!(!scratch.exists("suite/.misshape-old"));
}

#[test]
fn a_read_only_folder_and_a_pipe_for_a_graph_are_refused() {
    let scratch = written(four_cases());
    scratch.sh("mkdir -m 555 kept; misshape verify --out kept cases.jsonl").refuses("read-only");
    scratch.sh("cd suite/k02/case-000; rm graph.n?; mkfifo graph.nt graph.nq").ok();
    scratch.sh("timeout 60 misshape verify suite").refuses("not a regular file");
}

#[test]
fn a_false_count_of_the_baseline_is_refuted() {
    let scratch = written(four_cases());
    let mut summary = scratch.json("suite/suite.json");
    summary["baseline_failures"] = 9.into();
    scratch.write("suite/suite.json", summary.to_string()).sh("misshape verify suite").exits(1).says("not 9");
}

const NAMED: &str = "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .";

fn many(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_verdict_and_a_suite_outlive_their_reader() {
    let scratch = Scratch::world(&many(600, |n| format!("ex:a{n} a ex:A ; ex:name 'x' .\n")), NAMED);
    scratch.sh(format!("misshape expand {WORLD} | misshape draw -k 2 -n 150 > cases.jsonl")).ok();
    scratch.sh("misshape verify cases.jsonl --out suite --emit cases | head -c 1").ok();
    assert_eq!(scratch.json("suite/suite.json")["cases"].as_array().unwrap().len(), 150);
    scratch.sh("sed '$!s/\"message\":\"/&wrong /' cases.jsonl | misshape verify | head -c 1").exits(1);
    scratch.sh("grep -o '.*a ex:A ;\\|@prefix.*' data.ttl | sed 's/;/./' > bad.ttl").ok();
    scratch.sh("misshape validate bad.ttl -s shapes.ttl | head -c 1").exits(1).says("600 failures");
}

#[test]
fn a_prefix_that_a_query_borrows_is_kept_and_costs_the_manifest() {
    let shapes = "@prefix my.ns: <http://example.org/> . ex:S sh:targetClass ex:A ;
        sh:sparql [ sh:select 'SELECT $this { FILTER NOT EXISTS { $this my.ns:size ?size } }' ] .";
    let scratch = Scratch::world("ex:a a ex:A ; ex:size 5 .", shapes);
    let made = scratch.sh(format!("misshape generate {WORLD} -k 1 -n 1 --out suite"));
    made.ok().says("no manifest.ttl for W3C test runners: a query uses a prefix that neither sh:prefixes");
    assert!(!scratch.exists("suite/manifest.ttl"));
    scratch.sh("misshape verify suite").ok();
}

#[test]
fn a_repair_of_hundreds_of_blank_nodes_is_written_in_both_forms() {
    let data = many(900, |n| format!("ex:a{n} ex:p [ a ex:A ; ex:name 'x' ] .\n"));
    let scratch = Scratch::world(&data, NAMED);
    scratch.sh(format!("misshape generate {WORLD} -k 700 -n 1 --out suite && misshape verify suite")).ok();
    assert_eq!(scratch.read("suite/k700/case-000/repair.ru").matches("LIMIT 1").count(), 700);
    assert_eq!(scratch.read("suite/k700/case-000/repair.rdfp").matches("\nA <_:").count(), 700);
}

#[test]
fn a_missing_update_is_explained() {
    let scratch = Scratch::world("", NAMED);
    scratch.turtle("data.trig", "ex:a a ex:A . _:g { ex:a ex:name 'x' }");
    let made = scratch.sh("misshape generate data.trig -s shapes.ttl -k 1 -n 1 --out suite");
    made.ok()
        .says("1 case, such as k01/case-000, got repair.rdfp but no repair.ru: an update cannot name a blank node");
}

#[test]
fn a_case_folder_that_is_not_listed_is_refuted() {
    let scratch = written(unnamed());
    scratch.write("suite/k09/case-000/graph.nt", "").write("suite/notes/today.txt", "");
    scratch.sh("misshape verify suite").exits(1).says("leaves out 1 folder with a case's files, such as k09/case-000");
}
