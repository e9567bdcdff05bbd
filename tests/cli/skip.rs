//! `--on-unsupported skip`: what is still checked, and that nothing rests on what is not.

use crate::common::{Scratch, WORLD};

const SKIP: &str = "--on-unsupported skip";
/// Fails a value of under three characters. Of any other, nothing is known.
const UNKNOWN: &str = "ex:U sh:minLength 3 ; sh:js [ sh:jsFunctionName 'check' ] .";

#[track_caller]
fn results(data: &str, shapes: &str) -> Vec<String> {
    Scratch::world(data, &format!("{shapes} {UNKNOWN}")).results(SKIP)
}

#[test]
fn an_unknown_verdict_fails_nothing_and_a_known_one_still_does() {
    let data = "ex:short ex:p 'x', 'y' . ex:long ex:p 'xxx', 'yyy' .";
    let text = "[ sh:datatype xsd:string ]";
    for (constraint, expected) in [
        ("sh:node ex:U".to_owned(), &["short Node", "short Node"][..]),
        ("sh:not ex:U".into(), &[]),
        ("sh:not [ sh:not ex:U ]".into(), &["short Not", "short Not"]),
        (format!("sh:not [ sh:or ( ex:U {text} ) ]"), &["long Not", "long Not", "short Not", "short Not"]),
        (format!("sh:not [ sh:and ( ex:U {text} ) ]"), &[]),
        (format!("sh:xone ( ex:U {text} )"), &[]),
        (format!("sh:xone ( ex:U {text} {text} )"), &["long Xone", "long Xone", "short Xone", "short Xone"]),
        ("sh:qualifiedValueShape ex:U ; sh:qualifiedMaxCount 1".into(), &[]),
        ("sh:qualifiedValueShape ex:U ; sh:qualifiedMinCount 1".into(), &["short QualifiedMinCount"]),
        ("sh:not [ sh:datatype 5 ]".into(), &[]),
        ("sh:not [ sh:path 'p' ; sh:minCount 1 ]".into(), &[]),
    ] {
        let shapes = format!("ex:S sh:targetSubjectsOf ex:p ; sh:property [ sh:path ex:p ; {constraint} ] .");
        assert_eq!(results(data, &shapes), expected, "{constraint}");
    }
}

#[test]
fn no_failure_rests_on_what_a_skipped_rule_might_give() {
    let shape = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:made ; sh:minCount 1 ; sh:datatype xsd:string ] ,
        [ sh:path ex:other ; sh:minCount 1 ] ; sh:rule";
    let construct = |query: &str| format!("[ sh:construct '{query}' ]");
    let triple = "sh:subject sh:this ; sh:predicate ex:made";
    let stopped = "CONSTRUCT { $this ex:made 1 } { FILTER NOT EXISTS { $this ex:first 1 } }";
    for (rule, expected) in [
        (construct("CONSTRUCT { $this ex:made 1 } WHERE { oops }"), &["a MinCount"][..]),
        (construct("CONSTRUCT { $this ex:x [ ex:y 1 ], ex:other ; undeclared:made 1 } WHERE { }"), &["a MinCount"]),
        (construct("CONSTRUCT { $this ?p 1 } WHERE { SERVICE <urn:s> { $this ?p 1 } }"), &[]),
        (format!("[ {triple} ]"), &["a MinCount"]),
        (format!("[ {triple} ; sh:object 1 ; sh:condition ex:U ]"), &["a MinCount"]),
        (format!("[ {triple} ; sh:object 1 ; sh:condition [ sh:not ex:U ] ]"), &["a MinCount"]),
        (format!("{}, {}", construct("CONSTRUCT { $this ex:first 1 } { oops }"), construct(stopped)), &["a MinCount"]),
        ("[ a sh:JSRule ]".into(), &[]),
    ] {
        assert_eq!(results("ex:a ex:p 1 .", &format!("{shape} {rule} .")), expected, "{rule}");
    }
    let untargeted = format!("ex:R sh:target [ a ex:Odd ] ; sh:rule [ {triple} ; sh:object 1 ] .");
    assert_eq!(results("ex:a ex:p 1 .", &format!("{shape} [ sh:deactivated true ] . {untargeted}")), ["a MinCount"]);
}

#[test]
fn a_closed_shape_is_unknown_if_a_property_has_no_path() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:closed true ; sh:property [ sh:maxCount 1 ] ; sh:nodeKind sh:Literal .";
    assert_eq!(results("ex:a ex:p 1 .", shapes), ["a NodeKind"]);
}

#[test]
fn every_fault_is_listed_at_once_and_recorded() {
    let scratch = Scratch::world(
        "ex:a ex:p 1 .",
        "ex:S sh:targetNode ex:a ; sh:property [ sh:maxCount 1 ], [ sh:path ex:p ; sh:minCount 1 ; sh:severity 'high' ] ;
            sh:sparql ex:Query . ex:Query sh:select 'SELECT $this { oops }' .",
    );
    let refusal = scratch.sh(format!("misshape validate {WORLD} --quiet"));
    refusal.refuses("3 faults").says(SKIP).says("[sh:maxCount ").says("sh:severity").says("ex:Query");
    assert_eq!(refusal.stderr.lines().count(), 4);
    let stream = scratch.sh(format!("misshape expand {WORLD} {SKIP}"));
    assert_eq!(stream.ok().one("header")["skipped"].as_array().unwrap().len(), 3);
    assert!(!stream.all("injection").is_empty());
}

#[test]
fn no_injection_aims_at_an_unknown() {
    let shapes = format!(
        "ex:S sh:targetSubjectsOf ex:p ; sh:property [ sh:path ex:p ; sh:minCount 1 ; sh:not ex:U ],
            [ sh:path ex:q ; sh:qualifiedValueShape ex:U ; sh:qualifiedMaxCount 1 ] . {UNKNOWN}
         ex:T sh:targetNode ex:a ; sh:property [ sh:path ex:p ; sh:minCount 1 ] ."
    );
    let scratch = Scratch::world("ex:a ex:p 'x' ; ex:q 'long' . ex:b ex:p 'y' ; ex:q 'longer' .", &shapes);
    let injections = scratch.sh(format!("misshape expand {WORLD} {SKIP}")).ok().all("injection");
    assert!(!injections.is_empty());
    injections.iter().for_each(|injection| assert_eq!(injection["component"], "MinCount", "{injection}"));
}

#[test]
fn the_members_of_a_list_that_a_skipped_rule_may_make_are_unknown() {
    let query = "SELECT $this { FILTER NOT EXISTS { $this <http://jena.apache.org/ARQ/list#member> ?x } }";
    for (predicate, failures) in [("rdf:first", 0), ("ex:other", 1)] {
        let rule = format!("sh:rule [ a sh:JSRule ; sh:predicate {predicate} ]");
        let shapes = format!("ex:S sh:targetNode ex:a ; {rule} ; sh:sparql [ sh:select '{query}' ] .");
        assert_eq!(results("ex:a ex:p 1 .", &shapes).len(), failures, "{predicate}");
    }
}
