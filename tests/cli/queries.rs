//! Lines with a `query`, which `score` answers from the broken graph.

use crate::{
    common::{Scratch, WORLD, lines},
    score::CASE,
};
use serde_json::{Value, json};

const SHAPES: &str = "ex:Room rdfs:subClassOf ex:Space .
    ex:S sh:targetClass ex:Room ; sh:property [ sh:path ex:name ; sh:minCount 1 ] ;
    sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:label ; sh:object [ sh:path ex:name ] ] .";

/// One case, in which `ex:a` has lost this name.
fn rooms(name: &str) -> Scratch {
    let data = format!(
        "ex:a a ex:Room ; ex:name {name} ; ex:door [ ex:code 7 ] . ex:b a ex:Room ; ex:name 'B' ; ex:next ex:a ."
    );
    let scratch = Scratch::world(&data, SHAPES);
    scratch
        .sh(format!("misshape generate {WORLD} --keep-labels --focus ex:a --kind remove -k 3 -n 1 --out suite"))
        .ok();
    scratch
}

fn replies(scratch: &Scratch, queries: &[&str]) -> Vec<String> {
    let asked: Vec<Value> = queries.iter().map(|query| json!({"id": CASE, "query": query})).collect();
    let outcome = scratch.feed("misshape score suite", lines(&asked));
    assert_eq!(outcome.ok().one("summary")["answers"], 0);
    outcome.all("reply").iter().map(|reply| reply["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_form_sees_the_data_the_inferred_triples_and_the_background() {
    let scratch = rooms("'A'");
    let [select, ask, construct, describe] = &replies(
        &scratch,
        &[
            "SELECT ?room ?label { ?room a/rdfs:subClassOf ex:Space OPTIONAL { ?room ex:label ?label } } ORDER BY DESC(?room)",
            "```sparql\nASK { ex:a ex:label ?label }\n```",
            "CONSTRUCT { ?s ex:code ?code } { ?s ex:door/ex:code ?code }",
            "DESCRIBE ex:a ex:b",
        ],
    )[..] else {
        panic!("four replies")
    };
    assert_eq!(select, "?room\t?label\nex:b\t\"B\"\nex:a\t\n(2 rows)\n");
    assert_eq!([ask, construct], ["false\n", "ex:a ex:code 7 .\n(1 triple)\n"]);
    let (asserted, inferred) = describe.split_once("# Inferred").unwrap();
    assert!(asserted.contains("ex:code 7") && asserted.contains("ex:next ex:a") && inferred.contains("ex:b ex:label"));

    let door = asserted.split_whitespace().find(|word| word.starts_with("_:")).unwrap();
    assert_eq!(replies(&scratch, &[&format!("SELECT ?o {{ <{door}> ?p ?o }}")]), ["?o\n7\n(1 row)\n"]);
    let after =
        json!({"id": CASE, "sparql": ["INSERT DATA { ex:a ex:name 'Z' }"], "query": "ASK { ex:a ex:label 'Z' }"});
    assert_eq!(scratch.feed("misshape score suite", lines([&after])).ok().one("reply")["text"], "true\n");
}

#[test]
fn two_references_with_one_broken_graph_give_the_same_replies() {
    let queries = [
        "SELECT * { ?s ?p ?o FILTER(!isBlank(?s) && !isBlank(?o)) }",
        "SELECT ?o { ?s ex:name|ex:label ?o } LIMIT 1",
        "SELECT ?x { ?x ex:none* ?x FILTER(isLiteral(?x)) }",
        "SELECT * { GRAPH ?g { ?s ?p ?o } }",
        "ASK { ?s ?p 'A secret' }",
    ];
    let told = replies(&rooms("'A secret'"), &queries);
    assert_eq!(told, replies(&rooms("ex:other"), &queries));
    assert!(told[0].starts_with("?s\t?p\t?o\n"));
    assert!(!told.concat().contains("secret"));
}

#[test]
fn a_bad_or_large_query_gets_text_that_says_so() {
    let product = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i";
    let expected = [
        ("SELECT * { ?s ?p", "not a SPARQL query"),
        ("SELECT * { my:a ?p ?o }", "my: is not declared"),
        ("DELETE WHERE { ?s ?p ?o }", "looks like an update"),
        ("SELECT * { SERVICE <urn:example:s> { ?s ?p ?o } }", "nothing is fetched"),
        ("SELECT * FROM ex:g { ?s ?p ?o }", "FROM is refused"),
        (&format!("SELECT * {{ {product} . ?j ?k ?l . ?m ?n ?o . ?p ?q ?r }}"), "work limit"),
        (&format!("SELECT * {{ {product} }}"), "cut at 8000 characters"),
    ];
    for (reply, (_, words)) in replies(&rooms("'A'"), &expected.map(|pair| pair.0)).iter().zip(expected) {
        assert!(reply.contains(words) && reply.chars().count() < 8200, "{words}: {reply}");
    }
}

#[test]
fn a_run_of_queries_alone_owes_no_answer() {
    let asked = json!({"id": CASE, "query": "ASK {}"});
    let script =
        "{ misshape score -q suite; misshape score suite --builtin oracle; } | misshape stats --by model --csv";
    let table = rooms("'A'").feed(script, lines([&asked]));
    assert_eq!((table.ok().stdout.lines().count(), &*table.stderr), (2, ""));
}
