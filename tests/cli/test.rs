//! `test` on examples that were written by hand, and `validate --text`.

use crate::common::{Outcome, Scratch};
use serde_json::Value;

pub const SHAPES: &str = "ex:BookShape sh:targetClass ex:Book ;
    sh:property [ sh:path ex:title ; sh:minCount 1 ; sh:maxCount 1 ] ;
    sh:property [ sh:path ex:pages ; sh:datatype xsd:integer ; sh:minInclusive 1 ] ;
    sh:property [ sh:path ex:author ; sh:node ex:PersonShape ] .
ex:PersonShape sh:property [ sh:path ex:name ; sh:minCount 1 ], [ sh:path ex:email ; sh:minCount 1 ] .";

fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.turtle("shapes.ttl", SHAPES);
    scratch.turtle("t/book.valid.ttl", "ex:emma a ex:Book ; ex:title 'Emma' .");
    scratch.turtle("t/deep/untitled.invalid.ttl", "ex:emma a ex:Book .");
    scratch
}

fn test(scratch: &Scratch, flags: &str) -> Outcome {
    scratch.sh(format!("misshape test -s shapes.ttl {flags}"))
}

#[track_caller]
pub fn prints(outcome: &Outcome, words: &str) {
    assert!(outcome.stdout.contains(words), "wanted {words:?} in:\n{}", outcome.stdout);
}

/// Each guarded constraint, as its path and parameter.
fn guarded(scratch: &Scratch) -> Vec<String> {
    let run: Value = serde_json::from_str(&test(scratch, "--json t").ok().stdout).unwrap();
    let constraints = run["coverage"]["constraints"].as_array().unwrap().iter();
    let name = |own: &Value| format!("{} {}", own["path"].as_str().unwrap_or("-"), own["parameter"].as_str().unwrap());
    constraints.filter(|own| own["state"] == "guarded").map(name).collect()
}

#[test]
fn a_passing_run_names_no_file_and_ends_with_coverage() {
    let outcome = test(&folder(), "t");
    assert!(!outcome.ok().stdout.contains(".ttl") && outcome.stderr.is_empty(), "{}", outcome.stderr);
    prints(&outcome, "ex:title, sh:maxCount 1  (no example fails it)");
    assert!(outcome.stdout.ends_with("2 passed; 0 failed; 0 errors\ncoverage: 1 of 7 constraints guarded (14.2%)\n"));
}

#[test]
fn a_wrong_verdict_names_the_file_the_shape_and_the_path() {
    let scratch = folder();
    scratch.turtle("t/a.valid.ttl", "ex:emma a ex:Book ; ex:title 'Emma' ; ex:author [ ex:name 'Jane' ] .");
    scratch.turtle("t/b.invalid.ttl", "ex:emma a ex:Book ; ex:title 'Emma' .");
    let outcome = test(&scratch, "t");
    prints(outcome.exits(1).says("2 examples failed"), "FAILED t/a.valid.ttl\n  expected: valid\n  found:    invalid");
    prints(&outcome, "ex:emma has ex:author [], against ex:BookShape, ex:author, sh:node ex:PersonShape");
    prints(&outcome, "[the ex:author of ex:emma] has no ex:email, against ex:PersonShape, ex:email, sh:minCount 1");
    prints(&outcome, "FAILED t/b.invalid.ttl\n  expected: invalid\n  found:    valid");
    test(&scratch, "t | true").exits(1);
}

#[test]
fn an_example_guards_only_what_it_would_pass_without() {
    let scratch = folder();
    // A string fails both the datatype and the minimum, and an empty author both counts.
    scratch.turtle("t/pages.invalid.ttl", "ex:emma a ex:Book ; ex:title 'Emma' ; ex:pages 'many' .");
    scratch.turtle("t/nobody.invalid.ttl", "ex:emma a ex:Book ; ex:title 'Emma' ; ex:author ex:jane .");
    assert_eq!(guarded(&scratch), ["ex:author sh:node", "ex:title sh:minCount"]);
    prints(&test(&scratch, "t"), "sh:minInclusive 1  (t/pages.invalid.ttl would be invalid without it too)");
    scratch.turtle("t/jane.invalid.ttl", "ex:emma a ex:Book ; ex:title 'Emma' ; ex:author [ ex:name 'Jane' ] .");
    assert_eq!(guarded(&scratch), ["ex:author sh:node", "ex:title sh:minCount", "ex:email sh:minCount"]);
}

#[test]
fn a_valid_example_guards_what_is_negated() {
    let scratch = Scratch::new();
    scratch
        .turtle("shapes.ttl", "ex:S sh:targetClass ex:T ; sh:not [ sh:path ex:p ; sh:hasValue 1 ; sh:maxCount 1 ] .");
    scratch.turtle("t/a.valid.ttl", "ex:a a ex:T ; ex:p 2 .");
    assert_eq!(guarded(&scratch), ["ex:p sh:hasValue"]);
}

#[test]
fn the_least_coverage_is_a_percentage_or_a_fraction() {
    let scratch = folder();
    for (least, status) in [
        ("14", 0),
        ("14.3%", 1),
        ("0.14", 0),
        ("0.15", 1),
        ("100", 1),
        ("101", 2),
        ("1", 2),
        ("01", 2),
        ("1.", 2),
        ("1%", 0),
        ("1.0", 1),
        ("nan", 2),
    ] {
        test(&scratch, &format!("t --min-coverage {least}")).exits(status);
    }
}

#[test]
fn flags_give_verdicts_to_files_of_any_name_and_syntax() {
    let scratch = folder();
    scratch.turtle("good/a.ttl", "ex:a a ex:Book ; ex:title 'A' .");
    scratch.write("bad.jsonld", r#"{"@id": "urn:a", "@type": "http://example.org/Book"}"#);
    prints(test(&scratch, "--valid good --invalid bad.jsonld").ok(), "2 passed");
    test(&scratch, "--invalid good").exits(1);
    test(&scratch, "--valid good --invalid good/a.ttl").refuses("both --valid and --invalid");
}

#[test]
fn an_rdf_file_that_was_not_run_fails_the_run() {
    let book = "<urn:a> a <http://example.org/Book> .";
    let json = r#"{"@id": "urn:a", "@type": "http://example.org/Book"}"#;
    for (name, text) in
        [("a.invaild.ttl", book), ("a.invalid.tll", book), ("a.invalid", book), ("a_invalid.json", json)]
    {
        let scratch = folder();
        let outcome = test(scratch.write(&format!("t/deep/{name}"), text), "t");
        prints(outcome.exits(1), &format!("FAILED t/deep/{name}\n"));
        prints(&outcome, "2 passed; 1 failed");
    }
    let scratch = folder();
    scratch.turtle("good/a.ttl", "").write("good/README.md", "# Valid files");
    test(&scratch, "--valid good").ok();
    test(scratch.write("good/b.tll", book), "--valid good").exits(1);
}

#[test]
fn notes_backups_reports_and_inputs_may_lie_among_the_examples() {
    let scratch = folder();
    scratch
        .sh("cd t; cp book.valid.ttl book.valid.ttl~; echo Why > book.valid.md; mkdir shapes; cp ../*.ttl shapes")
        .ok();
    scratch.write("t/package.json", r#"{"name": "shapes"}"#);
    for _ in 0..2 {
        prints(scratch.sh("misshape test -s t/shapes t --junit t/junit.xml --html t/page.html").ok(), "2 passed");
    }
}

#[test]
fn a_report_replaces_no_input_and_no_rdf_file() {
    let scratch = folder();
    scratch.sh("cp shapes.ttl shapes.txt; ln -s t/book.valid.ttl link.html").ok();
    scratch.write("other.xml", r#"<x:A xmlns:x="urn:x:"/>"#).write("context", "{}");
    let before = scratch.tree("");
    for flag in ["--junit", "--html"] {
        for file in ["shapes.ttl", "t/*.valid.ttl", "shapes.txt", "link.html", "other.xml", "context", "new.ttl"] {
            test(&scratch, &format!("t --context urn:c=context {flag} {file}")).refuses(flag);
        }
    }
    test(&scratch, "t --validator 'sh context {data}' --junit context").refuses("an input");
    test(&scratch, "t --junit same --html ./same").refuses("the same file");
    assert!(scratch.tree("") == before);
}

#[test]
fn every_report_says_what_the_terminal_says() {
    let scratch = folder();
    scratch.turtle("t/odd.valid.ttl", "<urn:a#b#c> ex:p 1 .").turtle("t/odder.valid.ttl", "<urn:a#b#c> ex:p 2 .");
    let flags = "t --min-coverage 50 --junit out.xml --html out.html";
    let (gate, warning) = ("14.2%, below --min-coverage 50%", "t/odd.valid.ttl and 1 other example: read 1 term");
    let outcome = test(&scratch, flags);
    prints(outcome.exits(1).says(gate).says(warning), "test result: FAILED");
    assert_eq!(outcome.stderr.matches("ill-formed").count(), 1);
    let json: Value = serde_json::from_str(&test(&scratch, &format!("{flags} --json -q")).exits(1).stdout).unwrap();
    assert!(json["ok"] == false && json["min_coverage"] == 50.0 && json["warnings"].to_string().contains(warning));
    let has_all = |file: &str, words: &[&str]| words.iter().all(|words| scratch.read(file).contains(words));
    assert!(has_all("out.xml", &[r#"failures="1""#, gate, warning]));
    assert!(has_all("out.html", &["test: FAILED", gate, warning]));

    test(&scratch, "t --junit out.xml --html out.html").ok();
    test(scratch.write("shapes.ttl", "\nnonsense"), flags).refuses("shapes.ttl:2");
    assert!(has_all("out.xml", &[r#"errors="1""#, "shapes.ttl:2"]) && has_all("out.html", &["FAILED", "shapes.ttl:2"]));
}

#[test]
fn an_example_that_does_not_parse_is_named_and_the_others_run() {
    let scratch = folder();
    scratch.write("t/broken.invalid.ttl", "\n\n<urn:a> <urn:b> .");
    prints(test(&scratch, "t").refuses("t/broken.invalid.ttl:3"), "2 passed; 0 failed; 1 error");
    scratch.write("empty/README.md", "");
    test(&scratch, "t empty").refuses("empty: there is no example here");
    test(&scratch, "absent").refuses("absent");
    test(&scratch, "t -d shapes.ttl").refuses("--ontology");
}

#[test]
fn junit_keeps_names_as_text() {
    let scratch = folder();
    scratch.turtle("t/<a&\u{1}>.valid.ttl", "ex:emma a ex:Book .");
    test(&scratch, "t --junit out.xml").exits(1);
    let xml = scratch.read("out.xml");
    assert!(xml.contains(r#"<testsuite name="misshape" tests="3" failures="1" errors="0">"#), "{xml}");
    assert!(xml.contains(r#"name="t/&lt;a&amp;\u0001&gt;.valid.ttl">"#), "{xml}");
    assert_eq!(xml.matches("<failure ").count(), 1);
}

#[test]
fn another_validator_is_held_to_the_same_examples() {
    let scratch = folder();
    scratch.turtle("t/a b;$(touch x){shapes}.valid.ttl", "");
    test(&scratch, "t --validator 'misshape validate -s {shapes} --data={data}'").ok();
    assert!(!scratch.exists("x"));
    let with = |script: &str| test(scratch.write("v.sh", script), "t --timeout 0.5 --validator 'bash v.sh {data}'");
    prints(
        with("echo Conforms: True").exits(1),
        "FAILED t/deep/untitled.invalid.ttl\n  expected: invalid\n  found:    valid, says bash",
    );
    with("[[ $1 != *invalid* ]]").ok();
    for says_nothing in ["exit 0", "echo Done"] {
        prints(with(says_nothing).refuses("status alone does not tell"), "0 passed");
    }
    prints(with("echo 'Does not conform, 1 violations'").exits(1), "found:    invalid, says bash");
    for unsure in [
        "[[ $1 == *book* ]] && echo Conforms: true; [[ $1 != *invalid* ]]",
        "[[ $1 != *invalid* ]] && echo Error: no file >&2",
    ] {
        prints(with(unsure).exits(2), "no verdict");
    }
    prints(with("echo Conforms: true; echo Does not conform").refuses("unclear"), "0 passed");
    // As Jena does, it says so only in its report.
    with("[[ $1 == *invalid* ]] && c=false; echo \"[ a sh:ValidationReport ; sh:conforms  ${c:-true} ] .\"").ok();
    for crash in ["echo Loading; echo 'Traceback (most recent call last):' >&2; exit 1", "exit 3", "kill -9 $$"] {
        prints(with(crash).refuses("crashed"), "0 passed; 0 failed; 3 errors");
    }
    with("exec sleep 60").refuses("timed out");
    test(&scratch, "t --validator './absent {data}'").refuses("could not be started");
    test(&scratch, "t --validator true").refuses("{data}");
}

#[test]
fn another_validator_gets_the_imported_shapes() {
    let scratch = folder();
    scratch.turtle("shapes.ttl", "ex:main owl:imports ex:lib .");
    scratch.turtle("vendor/lib.ttl", &format!("ex:lib a owl:Ontology . {SHAPES}"));
    test(&scratch, "t --imports vendor --validator 'misshape validate -s {shapes} -d {data}'").ok();
}

#[test]
fn a_text_report_groups_failures_under_names() {
    let shapes = format!(
        "{SHAPES} [] sh:targetClass ex:Book ; sh:severity sh:Info ; sh:nodeKind sh:BlankNode ; sh:message 'No \\u001b name' ."
    );
    let scratch = Scratch::world("ex:a a ex:Book . ex:b a ex:Book ; ex:pages 0 .", &shapes);
    let expected = "\
Violation: ex:BookShape, ex:pages, sh:minInclusive 1  (1 failure)
  Expected a value that is at least 1
  - ex:b has ex:pages 0

Violation: ex:BookShape, ex:title, sh:minCount 1  (2 failures)
  Expected at least 1 value
  - ex:a has no ex:title
  - ex:b has no ex:title

Info: [sh:targetClass ex:Book], sh:nodeKind sh:BlankNode  (2 failures)
  No \\u001B name
  - ex:a
  - ex:b

5 failures of 3 constraints: 3 Violation, 2 Info
";
    assert_eq!(scratch.sh("misshape validate --text -s shapes.ttl data.ttl").exits(1).stdout, expected);
    assert_eq!(
        folder().sh("misshape validate --text -s shapes.ttl t/book.valid.ttl").ok().stdout,
        "The data conforms.\n"
    );
}
