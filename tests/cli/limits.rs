//! Large and deep input works up to each limit, and is refused past it, within 10 s of CPU and 2 GB.

use crate::{
    common::{Outcome, Scratch, WORLD},
    report,
};

const DATA: &str = "ex:a ex:p ex:a ; ex:n 0 .";

fn validate(data: &str, shape: &str, flags: &str) -> Outcome {
    let shapes = format!("ex:S sh:targetNode ex:a ; {shape} .");
    Scratch::world(data, &shapes).capped(format!("misshape validate -j 2 {WORLD} {flags}"))
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.into(), close.repeat(depth)].concat()
}

fn each(count: usize, text: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|number| text(number, number + 1)).collect()
}

fn select(pattern: &str) -> String {
    format!("sh:sparql [ sh:select '''SELECT $this WHERE {{ {pattern} }}''' ]")
}

fn rule(template: &str, pattern: &str) -> String {
    format!("sh:rule ex:R . ex:R a sh:SPARQLRule ; sh:construct '''CONSTRUCT {{ {template} }} WHERE {{ {pattern} }}'''")
}

/// A shape that `ex:a` fails while it is small enough.
#[track_caller]
fn limited(within: usize, past: usize, shape: impl Fn(usize) -> String) {
    validate(DATA, &shape(within), "").exits(1);
    validate(DATA, &shape(past), "").refuses("limit");
}

#[test]
fn nested_shapes() {
    limited(490, 100_000, |depth| nested("sh:node [ ", "sh:class ex:C", " ]", depth));
    limited(490, 100_000, |depth| nested("sh:property [ sh:path ex:p ; ", "sh:class ex:C", " ]", depth));
}

#[test]
fn shapes_that_share_parts_do_not_multiply_the_work() {
    let twice = each(100, |n, m| format!(". ex:S{n} sh:and ( ex:S{m} ex:S{m} ) ; sh:node ex:S{m} "));
    validate(DATA, &format!("sh:node ex:S0 {twice}"), "").ok();
    let diamonds = each(100, |n, m| {
        format!(". ex:S{n} sh:path ex:p ; sh:property [ sh:path ex:p ; sh:property ex:S{m} ], ex:S{m} ")
    });
    let shape = |class| format!("sh:property ex:S0 {diamonds} . ex:S100 sh:path ex:p ; sh:nodeKind {class}");
    validate(DATA, &shape("sh:IRI"), "").ok();
    validate(DATA, &shape("sh:Literal"), "").refuses("limit");
}

#[test]
fn nested_paths_and_expressions() {
    let path = |depth| nested("[ sh:oneOrMorePath ", "ex:p", " ]", depth);
    limited(95, 100_000, |depth| format!("sh:path {} ; sh:maxCount 0", path(depth)));
    limited(95, 100_000, |depth| format!("sh:expression {}", nested("[ sh:union ( false ", "false", " ) ]", depth)));
    limited(10, 60, |depth| {
        let doubling = each(depth, |n, m| format!(". _:p{n} sh:alternativePath ( _:p{m} _:p{m} ) "));
        format!("sh:path _:p0 ; sh:maxCount 0 {doubling} . _:p{depth} sh:inversePath ex:p")
    });
}

#[test]
fn nested_and_long_queries() {
    limited(60, 100_000, |depth| select(&nested("{ ", "$this ex:p ?x", " }", depth)));
    limited(60, 100_000, |depth| select(&nested("FILTER EXISTS { ", "$this ex:p ?x", " }", depth)));
    limited(60, 100_000, |depth| select(&format!("FILTER {}", nested("(", "true", ")", depth))));
    limited(8, 60, |depth| select(&format!("FILTER ({})", nested("!(", "true", ")", depth))));
    limited(9000, 100_000, |count| select(&format!("FILTER (1{})", " + 1".repeat(count))));
    limited(4000, 100_000, |count| select(&each(count, |n, m| format!("?x{n} ex:p ?x{m} . "))));
    limited(1000, 100_000, |count| select(&each(count, |n, m| format!("OPTIONAL {{ ?x{n} ex:p ?x{m} }} "))));
    limited(1000, 100_000, |count| select(&each(count, |n, m| format!("?x{n} ex:p ?x{m} FILTER (?x{n} = ?x{m}) "))));
    limited(2000, 100_000, |count| select(&format!("{{}}{}", " UNION { ?x ex:p ?y }".repeat(count))));
    limited(4000, 100_000, |count| select(&format!("$this ex:p{} ?x", "/ex:p".repeat(count))));
}

#[test]
fn queries_that_run_away() {
    let data = each(1000, |n, _| format!("ex:a ex:n {n} . "));
    let product = "$this ex:n ?a, ?b, ?c, ?d";
    validate(
        &data,
        &select(&format!("{product} FILTER (sameTerm(?a, ?d) && isIRI(?d) || isIRI(?b) || isIRI(?c))")),
        "",
    )
    .refuses("limit")
    .says("S");
    validate(&data, &select(product), "").refuses("limit");
    let doubling = each(60, |n, m| format!("BIND (CONCAT(?s{n}, ?s{n}) AS ?s{m}) "));
    validate(DATA, &select(&format!("BIND ('ab' AS ?s0) {doubling}")), "").refuses("limit");
}

#[test]
fn regular_expressions() {
    limited(95, 10_000, |depth| format!("sh:pattern '{}'", nested("(", "z", ")", depth)));
    limited(10_000, 200_000, |length| format!("sh:pattern '{}'", "z".repeat(length)));
    limited(10, 1000, |count| format!("sh:pattern '((z{{{count}}}){{{count}}}){{{count}}}'"));
    validate(&format!("ex:a ex:n '{}' .", "a".repeat(100_000)), "sh:path ex:n ; sh:pattern '^(a*)*b'", "").exits(1);
}

#[test]
fn rules_that_never_end() {
    let counting = rule("$this ex:n ?next", "$this ex:n ?n BIND (?n + 1 AS ?next)");
    validate(DATA, &counting, "").refuses("--max-rounds 1000").says("R");
    validate(DATA, &counting, "--max-rounds 5").refuses("--max-rounds 5");
    validate(DATA, &counting, "--max-inferred 50").refuses("--max-inferred 50").says("R");
    validate(DATA, &counting, "--no-infer").ok();
    let branching = rule("$this ex:p [], []", "$this ex:p ?x");
    validate(DATA, &branching, "").refuses("--max-inferred").says("R");
    let growing = rule("$this ex:n ?more", "$this ex:n ?n BIND (CONCAT(STR(?n), STR(?n)) AS ?more)");
    validate(DATA, &growing, "").refuses("limit").says("R");
}

#[test]
fn functions_that_call_themselves() {
    let shape = |from: usize, body: &str| {
        let function = "ex:f a sh:SPARQLFunction ; sh:parameter [ sh:path ex:n ] ; sh:select";
        let query = format!("SELECT ?r WHERE {{ BIND (IF($n = 0, 0, {body}) AS ?r) }}");
        format!("{} . {function} '{query}'", select(&format!("FILTER (ex:f({from}) = 0)")))
    };
    limited(50, 100, |from| shape(from, "ex:f($n - 1)"));
    limited(10, 60, |from| shape(from, "ex:f($n - 1) + ex:f($n - 1)"));
}

#[test]
fn nested_documents() {
    let canon =
        |name: &str, text: String| Scratch::new().write(name, text).capped(format!("misshape canon -j 2 -d {name}"));
    let xml = |head: &str, body: &str| {
        format!("{head}<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns='urn:e:'>{body}</r:RDF>")
    };
    let json = |depth| nested(r#"{"urn:p":"#, "1", "}", depth);
    assert_eq!(canon("a.jsonld", json(490)).ok().stdout.lines().count(), 490);
    canon("a.jsonld", json(100_000)).refuses("a.jsonld:1:").says("limit");
    canon("a.rdf", xml("", &nested("<T><p>", "<T/>", "</p></T>", 240))).ok();
    canon("a.rdf", xml("", &nested("<T><p>", "<T/>", "</p></T>", 100_000))).refuses("a.rdf:1:").says("limit");
    let entities = each(40, |n, m| format!("<!ENTITY e{m} \"&e{n};&e{n};\">"));
    let head = format!("<!DOCTYPE r:RDF [<!ENTITY e0 \"ha\">{entities}]>");
    canon("a.rdf", xml(&head, "<T><p>&e40;</p></T>")).refuses("limit");
    let turtle = format!("<urn:a> <urn:p> {} .", nested("[ <urn:p> ", "1", " ]", 100_000));
    assert_eq!(canon("a.ttl", turtle).ok().stdout.lines().count(), 100_001);
}

#[test]
fn long_literals_and_lines() {
    let literal = |size: &str, format: &str| {
        let text = format!(r#"printf '<urn:a> <urn:p> "'; head -c {size} /dev/zero | tr '\0' x; echo '" .'"#);
        Scratch::new().capped(format!("misshape canon -j 2 --format {format} < <({text}) | wc -c"))
    };
    for format in ["nquads", "turtle"] {
        assert_eq!(literal("15000000", format).ok().stdout.trim(), "15000021");
        literal("20M", format).refuses("limit of 16 MiB");
        literal("300M", format).refuses("limit of 256 MiB");
    }
}

#[test]
fn chains_of_100_000_are_ordinary() {
    let chain = "ex:a ex:p _:n0 . ".to_owned() + &each(100_000, |n, m| format!("_:n{n} ex:p _:n{m} .\n"));
    let failures = |data: &str, shape: &str| report::results(&validate(data, shape, "").exits(1).stdout, &[]).len();
    assert_eq!(failures(&chain, "sh:property [ sh:path ex:p ; sh:minCount 1 ; sh:node ex:S ]"), 1);
    assert_eq!(failures(&chain, "sh:property ex:P . ex:P sh:path ex:p ; sh:minCount 1 ; sh:property ex:P"), 1);
    assert_eq!(failures(&chain, "sh:path [ sh:oneOrMorePath ex:p ] ; sh:maxCount 100000"), 1);
    let classes = each(100_000, |n, m| format!("ex:C{n} rdfs:subClassOf ex:C{m} .\n"));
    assert_eq!(failures(&format!("ex:a a ex:C0 . {classes}"), "sh:class ex:C100000, ex:Other"), 1);
    assert_eq!(failures(DATA, &format!("sh:in ( {} )", each(100_000, |n, _| format!("{n} ")))), 1);
}
