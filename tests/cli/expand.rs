//! `expand`: the edits for each Core component, the terms that they use, and the limits.

use crate::common::{FIXTURES, Scratch, WORLD};
use serde_json::Value;
use std::collections::BTreeSet;

/// An injection's edits, as `-s p o` and `+s p o` with local names, deletions first.
fn edits(injection: &Value) -> String {
    let side = |key: &str, sign: char| {
        let lines = injection[key].as_array().unwrap().iter();
        lines.map(move |line| format!("{sign}{}", line.as_str().unwrap().trim_end_matches(" ."))).collect::<Vec<_>>()
    };
    let namespaces = [
        "<http://example.org/",
        "<http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "<http://www.w3.org/2001/XMLSchema#",
        ">",
    ];
    namespaces.iter().fold([side("delete", '-'), side("add", '+')].concat().join(", "), |text, it| text.replace(it, ""))
}

/// The edits of each injection, after seeing that there is one and that all of them do what they claim.
#[track_caller]
pub fn found(data: &str, shapes: &str) -> Vec<String> {
    let scratch = Scratch::world(data, shapes);
    let expanded = scratch.sh(format!("misshape expand {WORLD} | tee universe")).ok().all("injection");
    assert!(!expanded.is_empty(), "nothing was found");
    assert_eq!(scratch.sh("misshape probe universe").ok().all("injection").len(), expanded.len());
    scratch.sh("misshape draw --cover universe | misshape verify").ok();
    expanded.iter().map(edits).collect()
}

#[track_caller]
pub fn has(found: &[String], wanted: &str) {
    assert!(found.iter().any(|edits| edits == wanted), "{wanted} is not among {found:#?}");
}

/// For a property shape on `ex:p` of `ex:a`.
#[track_caller]
fn on_p(data: &str, constraints: &str) -> Vec<String> {
    found(data, &format!("ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:p ; {constraints} ] ."))
}

fn on_a(constraints: &str) -> String {
    format!("ex:S sh:targetNode ex:a ; {constraints} .")
}

#[test]
fn cover_breaks_every_component_of_the_library() {
    let scratch = Scratch::new();
    let inputs = format!("-d {FIXTURES}/library/data.ttl -s {FIXTURES}/library/shapes.ttl");
    scratch.sh(format!("misshape generate {inputs} --strict --cover --exact --out suite")).ok();
    let cases = scratch.sh("misshape verify suite").ok().all("case");
    let injections = || cases.iter().map(|case| &case["injections"][0]);
    let components = injections().flat_map(|injection| [&injection["component"], &injection["cause"]["component"]]);
    let broken: BTreeSet<&str> = components.filter_map(Value::as_str).collect();
    // Section 4 of the SHACL Recommendation, less sh:property, which reports nothing, and then the extensions.
    let all = "Class Datatype NodeKind MinCount MaxCount MinExclusive MinInclusive MaxExclusive MaxInclusive MinLength
        MaxLength Pattern LanguageIn UniqueLang Equals Disjoint LessThan LessThanOrEquals Not And Or Xone Node
        QualifiedMinCount QualifiedMaxCount Closed HasValue In
        SPARQL Expression <http://example.org/library#MultipleOfComponent>";
    assert_eq!(broken, all.split_whitespace().collect());
    assert!(injections().any(|injection| injection["path"] == "<http://example.org/library#hasLoan>"));
    let uncovered = scratch.json("suite/suite.json")["uncovered"].clone();
    assert!(uncovered.as_array().unwrap().iter().all(|entry| entry["reason"] == "trivial"), "{uncovered}");
}

#[test]
fn a_minimum_loses_just_enough_values() {
    let mut found = on_p("ex:a ex:p ex:x, ex:y, ex:z .", "sh:minCount 2");
    found.sort();
    assert_eq!(found, ["-a p x, -a p y", "-a p x, -a p z", "-a p y, -a p z"]);
}

#[test]
fn a_maximum_is_passed_with_a_value_that_is_otherwise_right() {
    let data = "ex:a ex:p ex:x . ex:x a ex:C . ex:y a ex:C . ex:b ex:p ex:other .";
    let shapes = on_a("sh:property [ sh:path ex:p ; sh:maxCount 1 ; sh:class ex:C ]");
    let script = format!("misshape expand {WORLD} | misshape filter --component MaxCount");
    let found: Vec<_> = Scratch::world(data, &shapes).sh(script).ok().all("injection").iter().map(edits).collect();
    assert_eq!(found[0], "+a p y");
}

#[test]
fn a_number_goes_just_past_its_bound() {
    has(&on_p("ex:a ex:p 7 .", "sh:maxInclusive 9"), r#"-a p "7"^^integer, +a p "10"^^integer"#);
    has(&on_p("ex:a ex:p 7 .", "sh:minExclusive 3"), r#"-a p "7"^^integer, +a p "3"^^integer"#);
}

#[test]
fn a_slip_is_made_in_the_value_that_it_replaces() {
    let data = r#"ex:a ex:p "2024-03-25"^^xsd:date . ex:b ex:p "1999-12-31"^^xsd:date ."#;
    let found = on_p(data, "sh:datatype xsd:date");
    has(&found, r#"-a p "2024-03-25"^^date, +a p "2024-03-25""#);
    assert!(found.iter().all(|edits| !edits.starts_with('-') || !edits.contains("1999")), "{found:#?}");
}

#[test]
fn a_class_is_lost_or_taken_for_its_sibling() {
    let data = "ex:a ex:p ex:x . ex:x a ex:Fan . ex:y a ex:Pump .
        ex:Fan rdfs:subClassOf ex:Device . ex:Pump rdfs:subClassOf ex:Device .";
    let found = on_p(data, "sh:class ex:Fan");
    ["-x type Fan", "-x type Fan, +x type Pump", "-a p x, +a p y"].iter().for_each(|edits| has(&found, edits));
}

#[test]
fn every_route_to_a_value_is_cut() {
    let shapes = on_a("sh:path [ sh:alternativePath ( ex:p [ sh:inversePath ex:q ] ) ] ; sh:minCount 1");
    assert_eq!(found("ex:a ex:p ex:x . ex:x ex:q ex:a .", &shapes), ["-a p x, -x q a"]);
    let found = found("ex:a ex:p ex:x . ex:x ex:q ex:y .", &on_a("sh:path ( ex:p ex:q ) ; sh:minCount 1"));
    assert_eq!(BTreeSet::from_iter(found), BTreeSet::from(["-a p x".into(), "-x q y".into()]));
}

#[test]
fn a_nested_shape_is_broken_at_the_link_and_at_the_value() {
    let data = r#"ex:a ex:p ex:x . ex:x ex:name "X" . ex:b ex:p ex:y ."#;
    let found = on_p(data, "sh:node [ sh:path ex:name ; sh:minCount 1 ]");
    has(&found, r#"-x name "X""#);
    has(&found, "-a p x, +a p y");
}

#[test]
fn or_breaks_every_branch_that_holds_and_xone_gains_a_second() {
    let branches = "( [ sh:path ex:p ; sh:minCount 1 ] [ sh:path ex:q ; sh:hasValue ex:y ] )";
    has(&found("ex:a ex:p ex:x ; ex:q ex:y .", &on_a(&format!("sh:or {branches}"))), "-a p x, -a q y");
    let found = found("ex:a ex:p ex:x .", &on_a(&format!("sh:xone {branches}")));
    ["-a p x", "+a q y"].iter().for_each(|edits| has(&found, edits));
}

#[test]
fn under_not_each_kind_of_inner_shape_is_made_to_pass() {
    let data = r#"ex:a ex:p 5 ; ex:q 3 ; ex:label "x"@en, "y"@en ; ex:r ex:x . ex:b ex:s ex:x ."#;
    let inner = [
        ("sh:class ex:C", "+a type C"),
        ("sh:path ex:s ; sh:minCount 1", "+a s x"),
        ("sh:path ex:r ; sh:maxCount 0", "-a r x"),
        ("sh:path ex:s ; sh:equals ex:r", "+a s x"),
        ("sh:path ex:p ; sh:lessThan ex:q", r#"-a p "5"^^integer, +a p "2"^^integer"#),
        ("sh:closed true ; sh:ignoredProperties ( ex:p ex:q ex:label )", "-a r x"),
    ];
    for (inner, edits) in inner {
        has(&found(data, &on_a(&format!("sh:not [ {inner} ]"))), edits);
    }
    let found = found(data, &on_a("sh:not [ sh:path ex:label ; sh:uniqueLang true ]"));
    assert!(found.iter().all(|edits| edits.starts_with("-a label") && !edits.contains(',')), "{found:?}");
}

#[test]
fn a_value_is_made_to_count_for_a_disjoint_sibling() {
    let part = |class| {
        format!(
            "[ sh:path ex:p ; sh:qualifiedValueShape [ sh:class {class} ] ; sh:qualifiedMinCount 1 ;
                   sh:qualifiedValueShapesDisjoint true ]"
        )
    };
    let shapes = on_a(&format!("sh:property {}, {}", part("ex:Thumb"), part("ex:Finger")));
    has(&found("ex:a ex:p ex:x, ex:y . ex:x a ex:Thumb . ex:y a ex:Finger .", &shapes), "+x type Finger");
}

#[test]
fn branches_that_no_value_takes_are_missed_narrowly() {
    let branch =
        "[ sh:nodeKind sh:BlankNode ; sh:closed true ; sh:property [ sh:path ex:q ; sh:minCount 1 ; sh:maxCount 1 ] ]";
    let shapes = on_a(&format!("sh:path ex:p ; sh:xone ( [ sh:nodeKind sh:IRI ] {branch} )"));
    let scratch = Scratch::world("ex:a ex:p ex:x . ex:b ex:q ex:y, ex:z ; ex:r 1 .", &shapes);
    let probed = scratch.sh(format!("misshape expand {WORLD} | misshape probe")).ok().all("injection");
    for component in ["Closed", "MaxCount"] {
        assert!(probed.iter().any(|injection| injection["cause"]["component"] == component), "{component}");
    }
}

#[test]
fn the_focus_is_not_taken_out_of_its_target() {
    let shapes = "ex:S sh:targetSubjectsOf ex:p ; sh:property [ sh:path ex:p ; sh:minCount 2 ] .";
    assert!(found("ex:a ex:p ex:x, ex:y .", shapes).iter().all(|edits| !edits.contains(',')));
    let shapes = "ex:S sh:targetClass ex:C ; sh:property [ sh:path rdf:type ; sh:hasValue ex:C ] .";
    assert!(
        Scratch::world("ex:a a ex:C .", shapes).sh(format!("misshape expand {WORLD}")).ok().all("injection").is_empty()
    );
}

#[test]
fn a_limit_is_counted_and_its_sample_differs_from_node_to_node() {
    let values = (0..40).map(|value| format!("ex:v{value:02}")).collect::<Vec<_>>().join(", ");
    let data: String = (0..10).map(|node| format!("ex:a{node} a ex:C ; ex:p {values} . ")).collect();
    let scratch = Scratch::world(&data, "ex:S sh:targetClass ex:C ; sh:path ex:p ; sh:minCount 40 .");
    let expanded = scratch.sh(format!("misshape expand {WORLD} --max-values 2"));
    assert_eq!(expanded.ok().all("injection").len(), 10 * 2);
    assert_eq!(expanded.one("end")["limits"]["max_values"], 10 * 38);
    let cut: BTreeSet<_> = expanded.all("injection").iter().map(|one| edits(one)[6..].to_owned()).collect();
    assert!(cut.len() > 10, "{cut:?}");
}

#[test]
fn huge_bounds_and_impossible_patterns_are_counted() {
    let shapes = [
        ("sh:path ex:p ; sh:maxCount 2000000000", "huge_bound"),
        ("sh:path ex:p ; sh:nodeKind sh:Literal ; sh:not [ sh:minLength 2000000000 ]", "huge_bound"),
        ("sh:path ex:p ; sh:not [ sh:pattern 'a^b' ]", "no_string"),
    ];
    for (constraints, limit) in shapes {
        let scratch = Scratch::world(r#"ex:a ex:p "text" ."#, &on_a(constraints));
        assert_eq!(
            scratch.capped(format!("misshape expand {WORLD}")).ok().one("end")["limits"][limit],
            1,
            "{constraints}"
        );
    }
    let scratch = Scratch::world(r#"ex:a ex:p "text" ."#, &on_a("sh:path ex:p ; sh:maxLength 2000000000"));
    assert!(scratch.capped(format!("misshape expand {WORLD}")).ok().stdout.len() < 10_000);
}

#[test]
fn nodes_of_the_background_are_foci_only_when_asked() {
    let scratch = Scratch::world(
        "ex:a ex:unit ex:metre .",
        "ex:metre a ex:Unit . ex:S sh:targetClass ex:Unit ; sh:not [ sh:class ex:Old ] .",
    );
    assert!(scratch.sh(format!("misshape expand {WORLD}")).ok().all("injection").is_empty());
    assert_eq!(
        edits(&scratch.sh(format!("misshape expand {WORLD} --external-foci")).ok().one("injection")),
        "+metre type Old"
    );
}

#[test]
fn an_edit_with_several_causes_covers_each() {
    for holder in ["sh:or", "sh:and"] {
        let shapes = on_a(&format!(
            "{holder} ( [ sh:path ex:p ; sh:minCount 1 ] [ sh:path (ex:p ex:q) ; sh:minCount 1 ] [ sh:path ex:r ; sh:minCount 1 ] )"
        ));
        let scratch = Scratch::world("ex:a ex:p ex:x ; ex:r 1 . ex:x ex:q 1 .", &shapes);
        let universe = scratch.sh(format!("misshape expand {WORLD} | tee u")).ok().all("injection");
        let ids: BTreeSet<_> = universe.iter().map(|injection| injection["id"].to_string()).collect();
        assert_eq!(ids.len(), universe.len());
        let cases = scratch.sh("misshape draw --cover --exact u | misshape verify").ok().all("case");
        let is_inner = |case: &&Value| {
            let cause = &case["injections"][0]["cause"];
            cause["component"] == "MinCount" && case["id"] == format!("cover/{}", cause["constraint"].as_str().unwrap())
        };
        assert_eq!(cases.iter().filter(is_inner).count(), 3);
    }
}

#[test]
fn a_term_that_a_nested_shape_names_is_in_the_shapes() {
    let shapes =
        on_a("sh:property [ sh:path ex:p ; sh:qualifiedMinCount 1 ; sh:qualifiedValueShape [ sh:hasValue ex:x ] ]");
    let script = format!("misshape expand {WORLD} | misshape filter --kind remove");
    assert_eq!(Scratch::world("ex:a ex:p ex:x ; ex:q 1 .", &shapes).sh(script).ok().one("injection")["clue"], "shapes");
}

#[test]
fn a_class_is_added_where_a_swap_would_lose_the_focus() {
    let shapes = "ex:S sh:targetClass ex:C ; sh:property [ sh:path rdf:type ; sh:minCount 1 ; sh:maxCount 1 ; sh:in ( ex:C ) ] .";
    Scratch::world("ex:a a ex:C . ex:b a ex:D .", shapes)
        .sh(format!("misshape generate {WORLD} --cover --exact -o s"))
        .ok();
}

#[test]
fn a_narrow_range_is_satisfied_under_not() {
    let shapes = on_a("sh:not [ sh:path ex:p ; sh:minCount 1 ; sh:minExclusive 0 ; sh:maxExclusive 1 ]");
    assert!(found("ex:a ex:q 7 .", &shapes).iter().all(|edits| edits.starts_with(r#"+a p "0."#)));
}

#[test]
fn a_shape_or_a_predicate_is_no_lookalike_of_a_node() {
    let found = on_p("ex:a ex:p ex:o . ex:o a ex:C .", "sh:class ex:C");
    assert!(!found.iter().any(|edits| edits.ends_with("+a p p") || edits.ends_with("+a p S")), "{found:?}");
}

#[test]
fn says_why_nothing_can_be_broken() {
    let scratch = Scratch::world("ex:a a ex:C .", "ex:S sh:targetClass ex:C ; sh:class ex:C .");
    scratch.sh(format!("misshape generate {WORLD} --cover --out suite")).exits(1).says("1 trivial");
    scratch.sh("misshape expand -d data.ttl").refuses("--shapes");
}

#[test]
fn warns_of_one_file_as_both_data_and_shapes() {
    let scratch =
        Scratch::world("ex:a ex:p 1 .", &on_a("sh:property [ sh:path ex:p ; sh:minCount 1 ; sh:maxCount 1 ]"));
    scratch
        .sh("cat data.ttl shapes.ttl > all.ttl; misshape expand -d all.ttl -s all.ttl")
        .ok()
        .says("--graph-mode data");
}

#[test]
fn the_data_may_be_named_as_an_argument() {
    let script = "cmp <(misshape expand -s shapes.ttl model.ttl) <(misshape expand -s shapes.ttl -d model.ttl)
        misshape validate -s shapes.ttl model.ttl; misshape canon model.ttl";
    Scratch::building().sh(script).ok();
}

#[test]
fn shards_count_what_one_process_counts() {
    let data: String = (0..8).map(|at| format!("ex:n{at} a ex:C ; ex:p ex:hub . ")).collect();
    let shapes = "ex:S sh:targetClass ex:C ; sh:property [ sh:path ex:p ; sh:node [ sh:property [ sh:path ex:q ; sh:minInclusive 0 ] ] ] .";
    let scratch = Scratch::world(&(data + "ex:hub ex:q 1, 2, 3, 4, 5, 6, 7, 8 ."), shapes);
    let cut = |flags: &str| {
        let end = scratch.sh(format!("misshape expand {WORLD} {flags}")).ok().one("end");
        end["limits"]["max_values"].as_u64().unwrap()
    };
    // Each of the eight foci attacks six of the hub's eight values.
    assert_eq!((cut(""), cut("--shard 1/2") + cut("--shard 2/2")), (16, 16));
}
