//! The part of SHACL 1.2 that is validated and broken, and the terms that are refused.

use crate::{
    common::{Scratch, WORLD},
    expand::{found, has},
};
use std::collections::BTreeSet;

const DASH: &str = "@prefix dash: <http://datashapes.org/dash#> .";

fn on_p(constraints: &str) -> String {
    format!("{DASH} ex:S sh:targetSubjectsOf ex:p ; sh:property [ sh:path ex:p ; {constraints} ] .")
}

#[test]
fn each_value_gets_the_verdict_of_the_draft() {
    let background = "ex:cup a ex:Cup . ex:mug a ex:Mug . ex:Mug rdfs:subClassOf ex:Pot . ex:cat a ex:Cat .
        ex:open rdf:first 1 . ex:loop rdf:first 1 ; rdf:rest ex:loop . ex:forked rdf:first 1, 2 ; rdf:rest () .
        ex:named rdf:first 1 ; rdf:rest ( 2 ) ; ex:note 'more' .";
    let broken = ["ex:open", "ex:loop", "ex:forked", "ex:cat", "1"];
    let and_broken = |more: &[&'static str]| [&broken[..], more].concat();
    for (constraint, component, passing, failing) in [
        ("sh:class ( ex:Cup ex:Pot )", "Class", vec!["ex:cup", "ex:mug"], vec!["ex:cat", "1"]),
        ("sh:class ()", "Class", vec![], vec!["ex:cup"]),
        (
            "sh:datatype ( xsd:integer rdf:langString )",
            "Datatype",
            vec!["1", "'a'@en"],
            vec!["'a'", "'a'^^xsd:integer"],
        ),
        ("sh:nodeKind ( sh:IRI sh:Literal )", "NodeKind", vec!["ex:cup", "1"], vec!["[]"]),
        ("sh:nodeKind ( sh:BlankNode sh:TripleTerm )", "NodeKind", vec!["[]"], vec!["ex:cup", "1"]),
        ("sh:nodeKind ( sh:IRI sh:Literal sh:BlankNode )", "NodeKind", vec!["ex:cup", "1", "[]"], vec![]),
        ("sh:singleLine true", "SingleLine", vec![r"'a\tb'", "[]"], vec![r"'a\nb'", r"'\r'@en", r"'\f'", r"'\u000B'"]),
        ("sh:singleLine false ; sh:uniqueMembers false", "", vec![r"'a\nb'", "( 1 1 )"], vec![]),
        (
            "sh:memberShape [ sh:datatype xsd:integer ]",
            "MemberShape",
            vec!["()", "ex:named"],
            and_broken(&["( 'a' 'b' )"]),
        ),
        ("sh:minListLength 2", "MinListLength", vec!["( 1 1 )", "ex:named"], and_broken(&["()", "( 1 )"])),
        ("sh:maxListLength 1", "MaxListLength", vec!["()", "( 1 )"], and_broken(&["ex:named"])),
        ("sh:uniqueMembers true", "UniqueMembers", vec!["()", "( 1 01 )"], and_broken(&["( 1 2 1 2 )"])),
    ] {
        let passing = passing.iter().map(|value| format!("ex:good ex:p {value} ."));
        let data = passing.chain(failing.iter().map(|value| format!("ex:bad ex:p {value} ."))).collect::<Vec<_>>();
        let results = Scratch::world(&format!("{background} {}", data.join(" ")), &on_p(constraint)).results("");
        assert_eq!(results, vec![format!("bad {component}"); failing.len()], "{constraint}");
    }
}

#[test]
fn a_subset_fails_for_each_value_and_some_value_for_the_focus() {
    let data = "ex:good ex:p 1 ; ex:q 1, 2 ; ex:r [ ex:s 1 ] . ex:bad ex:p 2, 3, 4 ; ex:q 2 ; ex:r [ ex:s 3, 4 ] .";
    let results = |constraint| Scratch::world(data, &on_p(constraint)).results("");
    assert_eq!(results("sh:subsetOf ex:q"), ["bad SubsetOf", "bad SubsetOf"]);
    assert_eq!(results("sh:subsetOf ( ex:r ex:s )"), ["bad SubsetOf"]);
    assert_eq!(results("sh:someValue [ sh:maxInclusive 1 ]"), ["bad SomeValue"]);
    assert_eq!(results("sh:someValue [ sh:maxInclusive 2 ], [ sh:minInclusive 4 ]"), ["good SomeValue"]);
}

const TYPES: &str = "ex:Vessel a rdfs:Class, sh:NodeShape ; sh:closed sh:ByTypes ; sh:ignoredProperties ( ex:note ) ;
        sh:property [ sh:path ex:volume ] .
    ex:Cup a sh:ShapeClass ; rdfs:subClassOf ex:Vessel ; sh:property [ sh:path ex:handle ] .
    ex:CupShape a sh:NodeShape ; sh:targetClass ex:Cup ; sh:node [ sh:property [ sh:path ex:saucer ] ] .";

#[test]
fn a_shape_closed_by_types_allows_what_the_types_of_each_node_list() {
    let data = "ex:cup a ex:Cup ; ex:volume 1 ; ex:handle 1 ; ex:saucer 1 ; ex:note 1 .
        ex:jar a ex:Vessel ; ex:volume 1 ; ex:handle 1 ; ex:saucer 1 .  ex:odd a ex:Cup ; ex:wheel 1 .";
    assert_eq!(Scratch::world(data, TYPES).results(""), ["jar Closed", "jar Closed", "odd Closed"]);
    has(&found("ex:cup a ex:Cup ; ex:handle 1 . ex:jar a ex:Vessel .", TYPES), "+jar handle \"1\"^^integer");
    let undeclared = Scratch::world("", "ex:S sh:targetClass ex:Cup ; sh:closed sh:ByTypes .");
    undeclared.sh(format!("misshape validate {WORLD}")).ok().says("do not declare ex:Cup an rdfs:Class");
}

#[test]
fn a_where_target_selects_the_nodes_that_conform() {
    let adult = "sh:property [ sh:path ex:age ; sh:minCount 1 ; sh:minInclusive 18 ]";
    let shapes = format!("ex:S sh:targetWhere [ {adult} ] ; sh:property [ sh:path ex:vote ; sh:minCount 1 ] .");
    let data = "ex:child ex:age 9 . ex:voter ex:age 30 ; ex:vote 1 .";
    assert_eq!(Scratch::world(&format!("{data} ex:idle ex:age 18 ."), &shapes).results(""), ["idle MinCount"]);
    assert_eq!(found(data, &shapes), ["-voter vote \"1\"^^integer"]);
    let literals = "ex:S sh:targetWhere [ sh:datatype xsd:integer ] ; sh:maxInclusive 10 .";
    assert_eq!(Scratch::world(data, literals).results("").len(), 1);
    let subjects = format!("{DASH} ex:S sh:target [ a dash:AllSubjectsTarget ] ; sh:path ex:vote ; sh:minCount 1 .");
    assert_eq!(Scratch::world(data, &subjects).results(""), ["child MinCount"]);
}

#[test]
fn each_constraint_is_broken_alone() {
    let lists = "sh:minListLength 2 ; sh:maxListLength 3 ; sh:uniqueMembers true";
    let all = "MaxListLength MemberShape MinListLength UniqueMembers";
    for (data, constraints, components) in [
        ("ex:a ex:p ex:cup . ex:cup a ex:Cup .", "sh:class ( ex:Cup ex:Pot )".into(), "Class"),
        (
            "ex:a ex:p 'a b' .",
            "sh:datatype ( xsd:string xsd:integer ) ; sh:singleLine true".into(),
            "Datatype SingleLine",
        ),
        ("ex:a ex:p 1 .", "sh:nodeKind ( sh:IRI sh:Literal )".into(), "NodeKind"),
        ("ex:a ex:p ( 1 2 ) .", format!("{lists} ; sh:memberShape [ sh:datatype xsd:integer ]"), all),
        (
            "ex:a ex:p ( ex:x ex:y ) . ex:x a ex:C . ex:y a ex:C .",
            format!("{lists} ; sh:memberShape [ sh:class ex:C ]"),
            all,
        ),
        (
            "ex:a ex:p () .",
            "sh:maxListLength 2 ; sh:uniqueMembers true ; sh:memberShape [ sh:maxLength 20 ]".into(),
            "MaxListLength MemberShape UniqueMembers",
        ),
        ("ex:a ex:p 1 ; ex:q 1, 2 .", "sh:subsetOf ex:q".into(), "SubsetOf"),
        ("ex:a ex:p ex:b . ex:b ex:q ex:a .", "sh:subsetOf [ sh:inversePath ex:q ]".into(), "SubsetOf"),
        ("ex:a ex:p 1, 'b' .", "sh:someValue [ sh:datatype xsd:string ]".into(), "SomeValue"),
        ("ex:a ex:p ex:b . ex:b ex:q 1 .", "sh:not [ sh:path ex:q ; sh:subsetOf ex:r ]".into(), "Not"),
        ("ex:a ex:p ( 1 ) .", "sh:not [ sh:minListLength 3 ; sh:uniqueMembers true ]".to_owned(), "Not"),
    ] {
        let scratch = Scratch::world(data, &on_p(&constraints));
        let cases =
            scratch.sh(format!("misshape expand {WORLD} | misshape draw --cover | misshape verify")).ok().all("case");
        let alone =
            cases.iter().map(|case| case["failures"].as_array().unwrap()).filter(|failures| failures.len() == 1);
        let broken: BTreeSet<&str> = alone.map(|failures| failures[0]["component"].as_str().unwrap()).collect();
        assert_eq!(broken, components.split(' ').collect(), "{constraints}");
    }
}

#[test]
fn any_other_term_is_refused_or_else_recorded_and_unknown() {
    let rule = "a sh:SPARQLRule ; sh:construct 'CONSTRUCT { $this <urn:q> 1 } {}'";
    for (term, shapes) in [
        ("sh:rootClass", on_p("sh:not [ sh:rootClass ex:C ]")),
        ("sh:values", on_p("sh:values 2 ; sh:minCount 2")),
        ("dash:stem", on_p("sh:not [ dash:stem 'urn:' ]")),
        ("dash:scriptConstraint", on_p("dash:scriptConstraint [ dash:js 'false' ]")),
        ("dash:singleLine", on_p("dash:singleLine true")),
        ("dash:ListShape", on_p("sh:not dash:ListShape")),
        ("dash:AllObjectsTarget", on_p("sh:target [ a dash:AllObjectsTarget ]")),
        ("sh:targetNode", on_p("sh:targetNode [ sh:select 'SELECT ?x {}' ] ; sh:minCount 1")),
        ("dash:ShapeClass", on_p("") + "ex:C a dash:ShapeClass ; sh:class ex:D ."),
        ("global rule", on_p("") + &format!("ex:R {rule} .")),
        ("sh:runOnce", on_p("") + &format!("ex:S sh:rule [ {rule} ; sh:runOnce true ] .")),
        ("by sh:shape", on_p("") + "ex:Named sh:class ex:C ."),
    ] {
        let scratch = Scratch::world("ex:a ex:p 1 ; sh:shape ex:Named .", &shapes);
        scratch.sh(format!("misshape validate {WORLD}")).refuses(term).says("--on-unsupported skip");
        scratch.sh(format!("misshape validate {WORLD} --on-unsupported skip")).ok().says(term);
        let header = scratch.sh(format!("misshape expand {WORLD} --on-unsupported skip")).ok().one("header");
        assert!(header["skipped"].to_string().contains(term), "{term}: {}", header["skipped"]);
    }
}

#[test]
fn a_term_that_changes_no_verdict_is_not_skipped() {
    let harmless = on_p("dash:editor dash:URIEditor ; dash:singleLine false ; sh:intent 'a note' ; sh:example 1");
    assert_eq!(Scratch::world("ex:a ex:p 1 .", &harmless).sh(format!("misshape validate {WORLD}")).ok().stderr, "");
    let stray = Scratch::world("ex:a ex:p 1 .", &on_p("sh:mincount 2")).sh(format!("misshape expand {WORLD}"));
    assert!(!stray.ok().says("sh:mincount").one("header").to_string().contains("mincount"));
}

#[test]
fn a_debug_or_trace_result_is_reported_and_is_no_failure() {
    let shapes = "ex:S sh:targetSubjectsOf ex:p ; sh:node ex:Inner ; sh:severity sh:Warning ;
            sh:property [ sh:path ex:p ; sh:maxCount 1 ; sh:property [ sh:path ex:q ; sh:minCount 1 ; sh:severity sh:Trace ] ] .
        ex:Inner sh:class ex:C ; sh:severity sh:Debug .";
    let scratch = Scratch::world("ex:a ex:p ex:b .", shapes);
    let report = scratch.sh(format!("misshape validate {WORLD}")).ok().stdout.clone();
    assert!(report.contains(r#"#conforms> "true""#) && report.contains("#Trace>"), "{report}");
    assert_eq!(report.matches("#focusNode>").count(), 1);
    assert!(scratch.sh(format!("misshape validate {WORLD} --text")).ok().stdout.contains("The data conforms"));
    let injections = scratch.sh(format!("misshape expand {WORLD}")).ok().all("injection");
    assert!(!injections.is_empty() && injections.iter().all(|injection| injection["component"] == "MaxCount"));
    let negated = on_p("sh:not [ sh:class ex:C ; sh:severity sh:Debug ]");
    assert_eq!(Scratch::world("ex:a ex:p ex:b .", &negated).results(""), ["a Not"]);
}

/// A header of the last release says what that one skipped, and has no `--on-unsupported skip`.
#[test]
fn a_stream_keeps_the_shapes_that_it_was_made_with() {
    let scratch = Scratch::world("ex:a ex:p 1 .", &on_p("sh:maxCount 1 ; dash:stem 'urn:'"));
    let stream = scratch.sh(format!("misshape expand {WORLD} --on-unsupported skip")).ok().stdout.clone();
    let stored = stream.replace(r#""on_unsupported":"skip""#, r#""on_unsupported":"error""#);
    assert_ne!(stored, stream);
    scratch.feed("misshape draw -k 1 -n 1 | misshape verify --out suite; misshape verify suite", stored).ok();
}

#[test]
fn a_class_that_is_only_advice_does_not_narrow_a_target() {
    let shapes = "ex:S sh:targetWhere [ sh:class ex:C ; sh:severity sh:Debug ;
        sh:property [ sh:path ex:p ; sh:minCount 1 ] ] ; sh:property [ sh:path ex:n ; sh:minCount 1 ] .";
    assert_eq!(Scratch::world("ex:a ex:p 1 . ex:b a ex:C ; ex:p 1 ; ex:n 1 .", shapes).results(""), ["a MinCount"]);
}
