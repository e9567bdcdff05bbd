//! `populate`, and covers that are honest about their total.

use crate::common::{FIXTURES, Scratch};
use serde_json::Value;

const BOOKS: &str = "ex:BookShape sh:targetClass ex:Book ;
    sh:property [ sh:path ex:title ; sh:minCount 1 ; sh:maxCount 1 ; sh:datatype xsd:string ] ,
        [ sh:path ex:pages ; sh:maxCount 1 ; sh:datatype xsd:integer ; sh:minInclusive 8 ; sh:maxExclusive 900 ] ,
        [ sh:path ex:status ; sh:in (ex:draft ex:final) ] ,
        [ sh:path ex:isbn ; sh:pattern '^97[89]-[0-9]{10}$' ; sh:example '978-0141439587' ] ,
        [ sh:path ex:author ; sh:or ([ sh:class ex:Person ] [ sh:node ex:TeamShape ]) ] .
    ex:TeamShape sh:property [ sh:path ex:member ; sh:minCount 2 ] .";

fn shapes(text: &str) -> Scratch {
    Scratch::world("", text)
}

fn cover(scratch: &Scratch, flags: &str) -> (Vec<Value>, Vec<Value>) {
    scratch.sh(format!("misshape generate -s shapes.ttl --cover --force --out suite {flags}")).ok();
    let uncovered = scratch.json("suite/suite.json")["uncovered"].as_array().unwrap().clone();
    (scratch.sh("misshape verify suite").ok().all("case"), uncovered)
}

#[test]
fn the_graph_conforms_and_holds_the_edges_of_what_is_allowed() {
    let scratch = shapes(BOOKS);
    let graph = scratch.sh("misshape populate -s shapes.ttl --exact | tee made.nq").ok().stdout.clone();
    scratch.sh("misshape validate made.nq -s shapes.ttl").ok();
    for wanted in ["pages> \"8\"", "pages> \"899\"", "/draft>", "/final>", "\"978-0141439587\"", "/Person>", "/member>"]
    {
        assert!(graph.contains(wanted), "{wanted} in {graph}");
    }
    assert_eq!(scratch.sh("misshape populate -s shapes.ttl -j 1").ok().stdout, graph);
    assert_ne!(scratch.sh("misshape populate -s shapes.ttl --seed 1").ok().stdout, graph);
    assert_eq!(scratch.sh("misshape populate -s shapes.ttl --nodes 50").ok().stdout.matches("/Book> .").count(), 50);
}

#[test]
fn data_is_kept_and_stdin_is_read_only_when_it_is_named() {
    let (scratch, line) = (shapes(BOOKS), "<urn:a> <urn:p> \"kept\" .\n");
    assert!(scratch.feed("misshape populate -s shapes.ttl -d -", line).ok().stdout.contains(line));
    assert!(!scratch.feed("misshape populate -s shapes.ttl", line).ok().stdout.contains(line));
}

#[test]
fn generate_populates_as_the_pipe_does_and_breaks_every_constraint() {
    let scratch = shapes(BOOKS);
    let (cases, uncovered) = cover(&scratch, "--populate");
    // Three on the title, four on the pages, and one each on status, ISBN, author, its two branches and members.
    assert_eq!((cases.len(), uncovered.len()), (13, 0));
    scratch.sh("misshape populate -s shapes.ttl | misshape expand -s shapes.ttl | misshape draw --cover | misshape verify --out piped").ok();
    assert!(scratch.tree("suite") == scratch.tree("piped"));
}

#[test]
fn every_kind_of_target_and_of_constraint_gets_a_focus() {
    let scratch = shapes(
        "ex:A sh:targetNode ex:one ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .
        ex:B sh:targetSubjectsOf ex:q ; sh:class ex:Holder .
        ex:C sh:targetObjectsOf ex:r ; sh:datatype xsd:date .
        ex:D sh:targetWhere [ sh:class ex:Picked ] ; sh:property [ sh:path ex:s ; sh:class (ex:X ex:Y) ] ,
            [ sh:path ex:items ; sh:minListLength 2 ; sh:memberShape [ sh:datatype xsd:integer ] ] .
        ex:E sh:targetClass ex:Period ; sh:sparql [ sh:select
            'SELECT $this { $this ex:start ?a ; ex:end ?b FILTER (?b < ?a) }' ] .",
    );
    let (_, uncovered) = cover(&scratch, "--populate");
    // The class in the target selects nodes, and gives no result.
    assert_eq!(uncovered.iter().map(|entry| &entry["component"]).collect::<Vec<_>>(), ["Class"], "{uncovered:?}");
    let library = format!("misshape populate -s {FIXTURES}/library/shapes.ttl");
    scratch.sh(format!("{library} | misshape validate -s {FIXTURES}/library/shapes.ttl")).ok();
}

#[test]
fn a_clash_is_named_and_the_rest_is_still_made() {
    let scratch = shapes(&format!(
        "{BOOKS} ex:Bad sh:targetClass ex:T ; sh:property [ sh:path ex:p ; sh:minCount 3 ; sh:maxCount 2 ] .
        ex:Worse sh:targetClass ex:U ; sh:property [ sh:path ex:p ; sh:minCount 1 ; sh:datatype xsd:date ] ,
            [ sh:path ex:p ; sh:datatype xsd:integer ] ."
    ));
    let made = scratch.sh("misshape populate -s shapes.ttl");
    made.ok().says("nothing can satisfy ex:Bad").says("[ex:p, sh:minCount 3] and [ex:p, sh:maxCount 2]");
    assert!(made.says("nothing can satisfy ex:Worse").says("sh:datatype xsd:date").stdout.contains("/Book>"));
    scratch.sh("misshape populate -s shapes.ttl --exact").exits(1).says("2 shapes got no node");
}

#[test]
fn required_cycles_and_huge_counts_end() {
    let cycle = shapes("ex:S sh:targetClass ex:T ; sh:property [ sh:path ex:next ; sh:minCount 2 ; sh:class ex:T ] .");
    cycle.capped("misshape populate -s shapes.ttl --exact | misshape validate -s shapes.ttl").ok();
    let huge = shapes("ex:S sh:targetClass ex:T ; sh:property [ sh:path ex:p ; sh:minCount 1000000000 ] .");
    huge.capped("misshape populate -s shapes.ttl --exact")
        .exits(1)
        .says("gave up on ex:S")
        .says("limit of 1000 values");
}

#[test]
fn the_total_is_that_of_the_shapes_and_only_what_cannot_fail_is_dead() {
    let shapes = "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:name ; sh:minCount 1 ] , [ sh:path ex:note ; sh:minCount 0 ] .
        ex:Map sh:targetClass ex:B ; sh:property [ sh:path ex:scale ; sh:minCount 1 ] .
        ex:Lost sh:property [ sh:path ex:p ; sh:minCount 1 ] .
        ex:Ban sh:targetSubjectsOf ex:old ; sh:property [ sh:path ex:old ; sh:maxCount 0 ] .";
    let scratch = Scratch::world("ex:a a ex:A ; ex:name 'x' .", shapes);
    let (cases, uncovered) = cover(&scratch, "-d data.ttl");
    let mut left: Vec<_> =
        uncovered.iter().map(|entry| format!("{} {}", entry["path"].as_str().unwrap(), entry["dead"])).collect();
    left.sort();
    assert_eq!(cases.len(), 2);
    assert_eq!(
        left,
        ["<http://example.org/note> true", "<http://example.org/p> true", "<http://example.org/scale> false"]
    );
    assert!(uncovered.iter().any(|entry| entry["why"].as_str().unwrap().contains("an instance of ex:B")));
    assert!(scratch.sh("misshape stats suite").ok().stdout.contains("ex:Map, ex:scale, sh:minCount 1"));
    let (cases, uncovered) = cover(&scratch, "--populate");
    assert_eq!((cases.len(), uncovered.len()), (3, 2));
}

#[test]
fn a_case_is_isolated_unless_another_constraint_implies_its_own() {
    let lines = ["sh:minCount 1 ;", "sh:datatype xsd:string ;", "sh:nodeKind sh:Literal ;"];
    let with = |lines: &[&str]| {
        format!("ex:S sh:targetClass ex:A ; sh:node [ sh:property [ sh:path ex:p ; {} ] ] .", lines.join(" "))
    };
    let scratch = shapes(&with(&lines));
    let (cases, _) = cover(&scratch, "--populate");
    let hollow: Vec<_> = cases.iter().filter(|case| case["isolated"] == false).collect();
    assert_eq!((cases.len(), hollow.len()), (4, 1));
    assert_eq!(hollow[0]["injections"][0]["cause"]["component"], "NodeKind");
    for (left, status) in [([lines[1], lines[2]], 1), ([lines[0], lines[2]], 1), ([lines[0], lines[1]], 0)] {
        scratch.turtle("less.ttl", &with(&left)).sh("misshape verify --recheck --shapes less.ttl suite").exits(status);
    }
    let forged = "misshape verify suite | sed 's/\"isolated\":false/\"isolated\":true/' | misshape verify";
    scratch.sh(forged).exits(1).says("its `isolated` is false, not true");
}

#[test]
fn a_list_is_made_for_each_constraint_on_lists() {
    for (asked, cells) in [
        ("sh:maxListLength 5", 5),
        ("sh:minListLength 3", 3),
        ("sh:uniqueMembers true", 2),
        ("sh:memberShape [ sh:datatype xsd:date ]", 1),
    ] {
        let scratch = shapes(&format!("ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:p ; {asked} ] ."));
        let made = scratch.sh("misshape populate --exact -s shapes.ttl | tee made.nq");
        assert!(made.ok().stdout.matches("#first>").count() >= cells, "{asked}");
        scratch.sh("misshape validate -s shapes.ttl made.nq").ok();
    }
}

#[test]
fn what_a_query_asks_of_a_name_or_misses_is_supplied() {
    let scratch = shapes(
        "ex:S sh:targetClass ex:A ;
            sh:sparql [ sh:select 'SELECT $this { FILTER (!REGEX(STR($this), \"-[A-F]{4}$\")) }' ] ,
                [ sh:select 'SELECT $this { FILTER NOT EXISTS { ?plan ex:lists $this ; ex:owner ?owner } }' ] .",
    );
    scratch.sh("misshape populate --exact -s shapes.ttl | misshape validate -s shapes.ttl").ok();
}

#[test]
fn coverage_counts_what_was_not_evaluated() {
    let scratch = shapes(
        "ex:S sh:targetClass ex:A ; sh:property [ sh:path ex:p ; sh:minCount 1 ; <http://datashapes.org/dash#stem> 'x' ] .",
    );
    let tested = scratch.sh("misshape examples -s shapes.ttl --on-unsupported skip --out tests; misshape test -s shapes.ttl --on-unsupported skip tests");
    assert!(tested.ok().stdout.contains("1 part of the shapes not evaluated"), "{}", tested.stdout);
}

#[test]
fn a_focus_that_is_only_an_object_is_described_so_that_a_cover_breaks_it() {
    let scratch = shapes("ex:LinkShape sh:targetObjectsOf ex:link ; sh:nodeKind sh:IRI .");
    let (cases, uncovered) = cover(&scratch, "--populate");
    assert_eq!((cases.len(), uncovered.len()), (1, 0));
    // The label is left out where the shapes forbid it.
    let scratch = shapes("ex:LinkShape sh:targetObjectsOf ex:link ; sh:nodeKind sh:IRI ; sh:closed true .");
    let graph = scratch.sh("misshape populate -s shapes.ttl --exact").ok().stdout.clone();
    assert!(graph.contains("/link>") && !graph.contains("#label>"), "{graph}");
}
