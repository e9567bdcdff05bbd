//! What is remembered or passed over changes no result. The expected results are worked out from SHACL.

use crate::common::{Scratch, WORLD};

#[test]
fn a_rule_that_has_climbed_the_classes_sees_a_new_superclass() {
    let shapes = r#"ex:Pump rdfs:subClassOf ex:Device .
        ex:Mark sh:targetNode ex:p ; sh:order 1 ; sh:rule [ a sh:SPARQLRule ; sh:construct
            "CONSTRUCT { $this ex:is ex:asset } WHERE { $this a/rdfs:subClassOf* ex:Asset }" ] .
        ex:Raise sh:targetNode ex:p ; sh:order 2 ; sh:rule [ a sh:TripleRule ;
            sh:subject ex:Device ; sh:predicate rdfs:subClassOf ; sh:object ex:Asset ] .
        ex:S sh:targetNode ex:p ; sh:property [ sh:path ex:is ; sh:maxCount 0 ] ."#;
    assert_eq!(Scratch::world("ex:p a ex:Pump .", shapes).results(""), ["p MaxCount"]);
}

#[test]
fn a_small_graph_finds_each_kind_of_target_among_many_shapes() {
    let idle: String = (0..100).map(|n| format!("ex:Idle{n} sh:targetClass ex:C{n} ; sh:in () . ")).collect();
    let shapes = format!(
        r#"{idle} ex:known a ex:Sub . ex:unmentioned a ex:Sub . ex:Sub rdfs:subClassOf ex:T .
        ex:ByClass sh:targetClass ex:T ; sh:in () .
        ex:ByNode sh:targetNode ex:absent ; sh:in () .
        ex:BySubject sh:targetSubjectsOf ex:p ; sh:in () .
        ex:ByObject sh:targetObjectsOf ex:q ; sh:in () .
        ex:ByQuery sh:in () ; sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this {{ BIND (ex:bound AS ?this) }}" ] ."#
    );
    let scratch =
        Scratch::world("ex:s ex:p ex:known . ex:own a ex:Low ; ex:q ex:o . ex:Low rdfs:subClassOf ex:Sub .", &shapes);
    assert_eq!(scratch.results(""), ["absent In", "bound In", "known In", "o In", "own In", "s In"]);
}

#[test]
fn a_filter_is_remembered_for_each_iri_apart() {
    let shapes = r#"ex:S sh:targetClass ex:T ; sh:sparql [ sh:select """SELECT $this {
        $this ?p ?o FILTER (STRENDS(STR(?p), 'bad')) FILTER NOT EXISTS { $this a ?class . ?class ex:allows ?list . ?list ex:has ?p } }""" ] .
        ex:Free ex:allows [ ex:has ex:bad ] ."#;
    let data = "ex:a a ex:T ; ex:good 1 . ex:b a ex:T ; ex:bad 1 . ex:c a ex:T, ex:Free ; ex:bad 1 .
        ex:d a ex:T, ex:Free ; ex:bad 1 ; ex:too_bad 1 .";
    assert_eq!(Scratch::world(data, shapes).results(""), ["b SPARQL", "d SPARQL"]);
}

#[test]
fn a_value_has_a_result_for_each_that_it_is_not_below() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:x ; sh:lessThan ex:y ] .";
    // 3 is not below two of them, and 9 is below none.
    assert_eq!(Scratch::world("ex:a ex:x 1, 3, 9 ; ex:y 2, 3, 4 .", shapes).results(""), ["a LessThan"; 5]);
}

#[test]
fn every_focus_around_a_hub_gets_the_same_edits_of_it() {
    let spokes: String =
        (0..600).map(|n| format!("ex:v{n} a ex:T ; ex:in ex:hub . ex:hub ex:has ex:v{n} . ")).collect();
    let shapes = "ex:S sh:targetClass ex:T ; sh:property [ sh:path ex:in ; sh:node ex:H ] .
        ex:H sh:property [ sh:path ex:has ; sh:nodeKind sh:IRI ] .";
    let scratch = Scratch::world(&spokes, shapes);
    let all = scratch.sh(format!("misshape expand -j 2 {WORLD}")).ok().all("injection");
    // A shard of a few foci is one piece of work, with nothing to take over from another.
    for share in [1, 2, 3] {
        let alone = scratch.sh(format!("misshape expand {WORLD} --shard {share}/200")).ok().all("injection");
        let among = all.iter().filter(|injection| alone.iter().any(|own| own["focus"] == injection["focus"]));
        assert!(among.eq(&alone));
    }
    let is_at_hub = |injection: &&serde_json::Value| injection["cause"]["node"] == "<http://example.org/hub>";
    assert!(all.iter().filter(is_at_hub).count() >= 600);
}
