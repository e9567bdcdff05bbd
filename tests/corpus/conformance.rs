//! The W3C test suite, the SHACL-AF tests, and the failures that other validators find on the real graphs.

use crate::{
    common::{self, Scratch},
    corpus,
    report::{self, Graph, RDF},
};
use std::{
    fs,
    panic::{self, RefUnwindSafe},
    path::{Path, PathBuf},
};

const DASH: &str = "http://datashapes.org/dash#";
const MF: &str = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";
const SHT: &str = "http://www.w3.org/ns/shacl-test#";

/// Tests of `af` that must fail, each with its reason.
const EXCEPTIONS: [(&str, &str); 0] = [];

/// A file, read with the base that misshape gives it. Returns its graph and its IRI.
fn read(file: &Path) -> (Graph, String) {
    let base = format!("file:///{}", file.file_name().unwrap().to_str().unwrap());
    (Graph::parse(&fs::read_to_string(file).unwrap(), &base), format!("<{base}>"))
}

fn beside(file: &Path, iri: &str) -> PathBuf {
    file.with_file_name(iri.trim_start_matches("<file:///").trim_end_matches('>'))
}

/// The files with entries that a manifest leads to.
fn included(manifest: &Path) -> Vec<PathBuf> {
    let (graph, this) = read(manifest);
    let own = graph.all(&this, MF, "entries").into_iter().map(|_| manifest.to_owned());
    graph.all(&this, MF, "include").into_iter().flat_map(|iri| included(&beside(manifest, iri))).chain(own).collect()
}

/// The names of the files whose test fails. All are run, so that one fault does not hide the next.
fn failing(files: &[PathBuf], test: impl Fn(&Path) + RefUnwindSafe) -> Vec<String> {
    let failed = files.iter().filter(|file| panic::catch_unwind(|| test(file)).is_err());
    failed.map(|file| file.strip_prefix(corpus::root()).unwrap().display().to_string()).collect()
}

fn command(name: &str, data: &Path, shapes: &Path) -> String {
    format!("misshape {name} --graph-mode data -d '{}' -s '{}'", data.display(), shapes.display())
}

fn expect_report(command: &str, graph: &Graph, expected: &str) {
    let mut fields =
        vec!["focusNode", "resultPath", "value", "sourceConstraintComponent", "sourceShape", "resultSeverity"];
    // Where a test gives messages, they come from `sh:message` and are binding.
    let messages = graph.results(expected, &["resultMessage"]);
    fields.extend(messages.iter().all(|message| !message.is_empty()).then_some("resultMessage"));
    let outcome = Scratch::new().sh(command);
    outcome.exits(i32::from(!messages.is_empty()));
    assert_eq!(report::results(&outcome.stdout, &fields), graph.results(expected, &fields), "{command}");
}

fn w3c(file: &Path) {
    let (graph, this) = read(file);
    let [entry] = graph.list(graph.one(&this, MF, "entries"))[..] else { panic!("more than one entry") };
    let input = |name| beside(file, graph.one(graph.one(entry, MF, "action"), SHT, name));
    let command = command("validate", &input("dataGraph"), &input("shapesGraph"));
    match graph.one(entry, MF, "result") {
        failure if failure == format!("<{SHT}Failure>") => _ = Scratch::new().sh(command).refuses("query"),
        expected => expect_report(&command, &graph, expected),
    }
}

#[test]
fn w3c_core() {
    let files = included(&corpus::root().join("w3c/core/manifest.ttl"));
    assert_eq!(files.len(), 98);
    assert_eq!(failing(&files, w3c), [""; 0]);
}

#[test]
fn w3c_sparql() {
    let mut files = included(&corpus::root().join("w3c/sparql/manifest.ttl"));
    // Its manifest forgets it.
    files.push(corpus::root().join("w3c/sparql/component/nodeValidator-001.ttl"));
    assert_eq!(files.len(), 23);
    assert_eq!(failing(&files, w3c), [""; 0]);
}

fn inference(file: &Path, graph: &Graph, test: &str) {
    let line = |triple: &&str| ["subject", "predicate", "object"].map(|name| graph.one(triple, RDF, name)).join(" ");
    let expected: String = graph.all(test, DASH, "expectedResult").iter().map(|t| line(t) + " .\n").collect();
    let outcome = Scratch::new().sh(command("infer", file, file));
    assert_eq!(report::sorted_lines(&outcome.ok().stdout), report::sorted_lines(&expected), "{}", file.display());
}

/// Calls the function from a rule.
fn function(file: &Path, graph: &Graph, test: &str) {
    let call = report::lexical(graph.one(test, DASH, "expression"));
    let query = format!("CONSTRUCT {{ $this <urn:gives> ?result }} WHERE {{ BIND ({call} AS ?result) }}");
    let rule = format!("[] sh:targetNode <urn:call> ; sh:rule [ a sh:SPARQLRule ; sh:construct '''{query}''' ] .");
    let scratch = Scratch::new();
    let outcome = scratch.write("call.ttl", fs::read_to_string(file).unwrap() + &rule).sh(command(
        "infer",
        file,
        Path::new("call.ttl"),
    ));
    assert_eq!(outcome.ok().stdout, format!("<urn:call> <urn:gives> {} .\n", graph.one(test, DASH, "expectedResult")));
}

#[test]
fn advanced_features() {
    let mut files = common::files(&corpus::root().join("af"));
    files.retain(|file| file.to_string_lossy().ends_with(".test.ttl"));
    let kinds = ["GraphValidationTestCase", "InferencingTestCase", "FunctionTestCase"];
    let count = |file: &PathBuf| kinds.map(|kind| read(file).0.instances(DASH, kind).len());
    assert_eq!(files.iter().flat_map(count).sum::<usize>(), 23);
    let failed = failing(&files, |file| {
        let graph = read(file).0;
        let [validations, inferences, functions] = kinds.map(|kind| graph.instances(DASH, kind));
        for test in validations {
            expect_report(&command("validate", file, file), &graph, graph.one(test, DASH, "expectedResult"));
        }
        inferences.iter().for_each(|test| inference(file, &graph, test));
        functions.iter().for_each(|test| function(file, &graph, test));
    });
    assert_eq!(failed, EXCEPTIONS.map(|(file, _reason)| file));
}

#[test]
fn real_graphs_have_their_expected_failures() {
    let files = common::files(&corpus::root().join("expected"));
    assert_eq!(files.len(), 12);
    let failed = failing(&files, |file| {
        let expected = fs::read_to_string(file).unwrap();
        let world = corpus::world(file.file_stem().unwrap().to_str().unwrap());
        let outcome = Scratch::new().sh(format!("misshape validate {world}"));
        outcome.exits(i32::from(!expected.is_empty()));
        let results = report::results(&outcome.stdout, &["focusNode", "sourceConstraintComponent", "resultSeverity"]);
        let results = results.join("\n").replace("ConstraintComponent\t", "\t");
        let (found, expected) = (report::sorted_lines(&results), report::sorted_lines(&expected));
        let times = |lines: &[&str], line: &str| lines.iter().filter(|other| **other == line).count();
        let wrong = found.iter().chain(&expected).find(|line| times(&found, line) != times(&expected, line));
        assert_eq!(wrong, None, "{}: {} results for {}", file.display(), found.len(), expected.len());
    });
    assert_eq!(failed, [""; 0]);
}

#[test]
fn nist_ibal_has_its_published_figures() {
    let run = |command| Scratch::new().sh(format!("misshape {command} {}", corpus::world("ibal")));
    assert_eq!(run("infer").ok().stdout.lines().count(), 3609);
    let severities = report::results(&run("validate").exits(1).stdout, &["resultSeverity"]);
    assert_eq!(severities, [vec!["Info"; 60], vec!["Warning"; 21]].concat());
}
