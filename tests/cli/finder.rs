//! What `populate`, `examples` and `test` can find and prove.

use crate::common::Scratch;

const WRITE: &str = "misshape examples -s shapes.ttl --out tests";
const TEST: &str = "misshape test -s shapes.ttl tests";

fn on_items(constraints: &str) -> String {
    format!("ex:S sh:targetClass ex:Item ; {constraints} .")
}

fn on_values(constraints: &str) -> String {
    on_items(&format!("sh:property [ sh:path ex:p ; {constraints} ]"))
}

/// Each constraint as its parameter and its state, sorted.
fn states(scratch: &Scratch) -> Vec<String> {
    scratch.sh(format!("{WRITE}; {TEST} --json > tested.json || true")).ok();
    let tested = scratch.json("tested.json");
    assert_eq!((&tested["failed"], &tested["errors"]), (&0.into(), &0.into()), "{tested}");
    let state = |own: &serde_json::Value| format!("{} {}", own["parameter"], own["state"]).replace('"', "");
    let mut states: Vec<String> = tested["coverage"]["constraints"].as_array().unwrap().iter().map(state).collect();
    states.sort();
    states
}

#[test]
fn narrow_sets_of_values_get_a_member() {
    for constraints in [
        "sh:datatype xsd:date ; sh:pattern '-02-29$'",
        "sh:datatype xsd:double ; sh:minExclusive 0.25 ; sh:maxExclusive 0.26",
        "sh:datatype xsd:integer ; sh:pattern '7$' ; sh:minInclusive 990 ; sh:maxInclusive 999",
        "sh:pattern '^K[a-f]+9$' ; sh:minLength 20",
        "sh:qualifiedValueShape [ sh:languageIn ('fr') ] ; sh:qualifiedMinCount 1 ; sh:uniqueLang true ; sh:minCount 12 ; sh:datatype rdf:langString",
        "sh:in (1 2 3) ; sh:equals ex:q ] , [ sh:path ex:q ; sh:in (3 4)",
        "sh:datatype xsd:integer ; sh:minInclusive 5 ; sh:lessThan ex:q ] , [ sh:path ex:q ; sh:minCount 1 ; sh:lessThan ex:r ] ,
            [ sh:path ex:r ; sh:minCount 1 ; sh:datatype xsd:integer ; sh:maxInclusive 7",
        "sh:datatype xsd:integer ; sh:lessThan ex:q ] , [ sh:path ex:q ; sh:minCount 1 ; sh:lessThan ex:r ; sh:datatype xsd:integer ] ,
            [ sh:path ex:r ; sh:minCount 1 ; sh:datatype xsd:integer ; sh:maxInclusive 0",
    ] {
        let scratch = Scratch::world("", &on_values(&format!("sh:node [] ] , [ sh:path ex:p ; sh:minCount 1 ] , [ sh:path ex:p ; {constraints}")));
        assert!(scratch.sh("misshape populate --exact -s shapes.ttl | tee made.nq").ok().stdout.contains("/p> "), "{constraints}");
        scratch.sh("misshape validate -s shapes.ttl made.nq").ok();
    }
}

#[test]
fn a_value_for_a_pattern_looks_like_a_real_one() {
    let made = |path: &str, constraints: &str| {
        let shapes = on_items(&format!("sh:property [ sh:path {path} ; sh:minCount 1 ; {constraints} ]"));
        let made = Scratch::world("", &shapes).sh("misshape populate --exact -s shapes.ttl").ok().stdout.clone();
        made.split('"').nth(1).unwrap().to_owned()
    };
    assert!(("1900".."2030").contains(&&*made("ex:year", "sh:pattern '^[0-9]{4}$'")));
    assert!(("01"..="12").contains(&&made("ex:p", "sh:pattern '^[0-9]{4}-[0-9]{2}$'")[5..]));
    assert!(("00:00".."24:00").contains(&&*made("ex:p", "sh:pattern '^[0-9]{2}:[0-9]{2}$'")));
    assert!(made("ex:p", "sh:datatype xsd:date ; sh:pattern '^[0-9]{5}-'").starts_with("20"));
}

#[test]
fn what_is_impossible_is_proved_and_what_is_only_rare_is_found() {
    for impossible in [
        on_values("sh:minCount 1 ; sh:datatype xsd:integer ; sh:minExclusive 4 ; sh:maxExclusive 5"),
        on_values("sh:minCount 1 ; sh:pattern '^x' ; sh:not [ sh:pattern 'x' ]"),
        on_values("sh:minCount 3 ; sh:or ([ sh:hasValue 1 ] [ sh:hasValue 2 ])"),
        on_values("sh:minCount 1 ; sh:class ex:Part") + "ex:T sh:targetClass ex:Part ; sh:nodeKind sh:Literal .",
        on_items("sh:closed true ; sh:property [ sh:path ex:p ]"),
    ] {
        let made = Scratch::world("", &impossible).sh("misshape populate --exact -s shapes.ttl");
        assert!(!made.exits(1).says("can satisfy").stderr.contains("gave up"), "{impossible}");
    }
    // 1 and 01 are two terms.
    let respelled = on_values("sh:minCount 2 ; sh:datatype xsd:integer ; sh:minInclusive 1 ; sh:maxInclusive 1");
    Scratch::world("", &respelled).sh("misshape populate --exact -s shapes.ttl").ok();
}

#[test]
fn a_constraint_that_others_imply_is_redundant_and_may_be_deleted() {
    let shapes = on_values("sh:datatype xsd:date ; sh:nodeKind sh:Literal ; sh:minCount 0");
    let scratch = Scratch::world("", &shapes);
    assert_eq!(states(&scratch), ["sh:datatype guarded", "sh:minCount dead", "sh:nodeKind redundant"]);
    assert!(scratch.read("tested.json").contains("ex:S, ex:p, sh:datatype xsd:date"));
    assert!(!scratch.exists("tests/Item/p-nodeKind.invalid.ttl"));
    scratch.turtle("shapes.ttl", &shapes.replace("sh:nodeKind sh:Literal ;", "")).sh(TEST).ok();
}

#[test]
fn constraints_that_imply_each_other_share_a_file() {
    let [above, from] = ["sh:minExclusive 0 ;", "sh:minInclusive 1 ;"];
    let shapes = on_values(&format!("{above} {from} sh:datatype xsd:integer"));
    let scratch = Scratch::world("", &shapes);
    assert_eq!(states(&scratch), ["sh:datatype guarded", "sh:minExclusive redundant", "sh:minInclusive redundant"]);
    scratch.turtle("shapes.ttl", &shapes.replace(above, "")).sh(TEST).ok();
    scratch.turtle("shapes.ttl", &shapes.replace(from, "")).sh(TEST).ok();
    scratch.turtle("shapes.ttl", &shapes.replace(above, "").replace(from, "")).sh(TEST).exits(1);
}

#[test]
fn a_constraint_that_is_said_twice_is_redundant_and_not_dead() {
    let scratch =
        Scratch::world("", &on_values("sh:node [ sh:minLength 2 ; sh:name 'a' ] , [ sh:minLength 2 ; sh:name 'b' ]"));
    assert_eq!(
        states(&scratch),
        ["sh:minLength redundant", "sh:minLength redundant", "sh:node redundant", "sh:node redundant"]
    );
    scratch.turtle("shapes.ttl", &on_values("")).sh(TEST).exits(1);
}

#[test]
fn only_what_cannot_fail_alone_is_dead() {
    let required = on_values("sh:minCount 1");
    for (shapes, wanted) in [
        (required.clone() + &required.replace("ex:S", "ex:T"), ["sh:minCount redundant", "sh:minCount redundant"]),
        (on_values("sh:maxCount 0 ; sh:datatype xsd:date"), ["sh:datatype redundant", "sh:maxCount guarded"]),
        (on_values("sh:uniqueLang true ; sh:in ('a'@en 'b'@de)"), ["sh:in guarded", "sh:uniqueLang redundant"]),
        (on_items("sh:class ex:Item ; sh:nodeKind sh:IRI"), ["sh:class dead", "sh:nodeKind guarded"]),
    ] {
        assert_eq!(states(&Scratch::world("", &shapes)), wanted, "{shapes}");
    }
}

#[test]
fn a_variable_inside_exists_is_not_the_one_outside_it() {
    let query = "sh:sparql [ sh:select 'SELECT $this { FILTER EXISTS { $this ex:p ?v } FILTER (!isIRI(?v)) }' ]";
    let states =
        states(&Scratch::world("", &on_items(&format!("{query} ; sh:property [ sh:path ex:p ; sh:nodeKind sh:IRI ]"))));
    assert_eq!(states[0], "sh:nodeKind guarded");
}

#[test]
fn shapes_whose_edges_need_an_infinite_graph_end() {
    let ring = "sh:pattern '^urn:n:[0-9]+$' ; sh:property [ sh:path ex:p ; sh:minCount 1 ; sh:class ex:Item ] ,
        [ sh:path [ sh:inversePath ex:p ] ; sh:maxCount 1 ]";
    Scratch::world("", &on_items(ring))
        .capped("misshape populate --exact -s shapes.ttl | misshape validate -s shapes.ttl")
        .ok();
}

#[test]
fn a_warning_never_makes_a_violation_redundant() {
    let violation = "[ sh:path ex:p ; sh:minCount 1 ] ,";
    let shapes =
        on_items(&format!("sh:property {violation} [ sh:path ex:p ; sh:minCount 1 ; sh:severity sh:Warning ]"));
    let scratch = Scratch::world("", &shapes);
    assert_eq!(states(&scratch), ["sh:minCount guarded", "sh:minCount redundant"]);
    scratch.turtle("shapes.ttl", &shapes.replace(violation, "")).sh(TEST).exits(1);
    scratch.turtle("shapes.ttl", &on_values("sh:minCount 1")).sh(TEST).ok();
}

#[test]
fn a_plain_query_takes_part_in_proofs_and_any_query_gets_both_examples() {
    let scratch = Scratch::world(
        "",
        &(on_values("sh:class ex:Part ; sh:nodeKind sh:IRI")
            + "ex:T sh:targetClass ex:Part ; sh:sparql [ sh:select 'SELECT $this { FILTER isBlank($this) }' ] ,
                [ sh:select 'SELECT $this { $this ex:from ?a ; ex:to ?b FILTER (?b < ?a) }' ] ."),
    );
    assert_eq!(
        states(&scratch),
        ["sh:class guarded", "sh:nodeKind redundant", "sh:sparql guarded", "sh:sparql guarded"]
    );
    let files = scratch.tree("tests");
    assert!(
        files.iter().any(|(name, text)| name.to_string_lossy().ends_with(".valid.ttl") && text.contains("ex:from"))
    );
}

#[test]
fn the_condition_of_a_rule_is_guarded_by_what_the_rule_would_do() {
    let shapes = on_items(
        "sh:property [ sh:path ex:flag ; sh:maxCount 0 ] ; sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:flag ;
            sh:object true ; sh:condition [ sh:class ex:Old ; sh:property [ sh:path ex:p ; sh:minCount 1 ] ] ]",
    );
    assert_eq!(
        states(&Scratch::world("", &shapes)),
        ["sh:class guarded", "sh:maxCount guarded", "sh:minCount guarded"]
    );
}

#[test]
fn what_a_rule_infers_from_a_link_is_allowed_for() {
    let shapes = on_values("sh:minCount 1 ; sh:class ex:Part")
        + "ex:T sh:targetClass ex:Part ; sh:property [ sh:path ex:of ; sh:minCount 1 ; sh:maxCount 1 ; sh:class ex:Whole ] .
        ex:R sh:targetObjectsOf ex:p ; sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:of ;
            sh:object [ sh:path [ sh:inversePath ex:p ] ] ] .";
    let states = states(&Scratch::world("", &shapes));
    assert!(states.len() == 5 && states.iter().all(|state| state.ends_with(" guarded")), "{states:?}");
}

#[test]
fn small_edits_to_patterns_lists_and_paths_fail_a_test() {
    let members: String = (100..150).map(|number| format!("{number} ")).collect();
    let shapes = on_items(&format!(
        "sh:property [ sh:path ex:code ; sh:pattern '^(ab|cd)[0-9]{{2,3}}$' ] , [ sh:path ex:size ; sh:maxCount 1 ; sh:in ({members}) ] ,
            [ sh:path [ sh:alternativePath (ex:a ex:b) ] ; sh:minCount 1 ] , [ sh:path ex:kind ; sh:class (ex:X ex:Y) ]"
    ));
    let scratch = Scratch::world("", &shapes);
    scratch.sh(format!("{WRITE} && {TEST}")).ok();
    for (old, new) in [
        ("{2,3}", "{2,4}"),
        ("{2,3}", "{2}"),
        ("|cd", ""),
        ("[0-9]", "[0-9a-z]"),
        ("'^", "'"),
        (" 125 ", " "),
        ("(ex:a ex:b)", "(ex:a ex:c)"),
        ("(ex:X ex:Y)", "ex:X"),
    ] {
        scratch.turtle("shapes.ttl", &shapes.replace(old, new)).sh(TEST).exits(1);
    }
}

#[test]
fn a_class_with_constraints_is_heeded_though_it_is_not_declared_a_shape() {
    let classes = "ex:Base a owl:Class ; sh:property [ sh:path rdf:type ; sh:not [ sh:hasValue ex:Base ] ] .
        ex:Real rdfs:subClassOf ex:Base .";
    let scratch = Scratch::world("", &(on_values("sh:minCount 1 ; sh:class ex:Base") + classes));
    scratch
        .turtle("declared.ttl", "ex:Base a sh:NodeShape .")
        .sh("misshape populate --exact -s shapes.ttl > made.nq")
        .ok();
    for mode in ["union", "data"] {
        scratch.sh(format!("misshape validate --graph-mode {mode} -s shapes.ttl -s declared.ttl made.nq")).ok();
    }
}

#[test]
fn an_update_changes_only_what_the_edit_touches() {
    let shapes = on_items(
        "sh:property [ sh:path ex:tag ] , [ sh:path ex:issued ; sh:datatype xsd:date ] , [ sh:path ex:by ; sh:minCount 1 ]",
    );
    let scratch = Scratch::world("", &shapes);
    scratch.sh(WRITE).ok();
    let issued =
        || scratch.read("tests/Item/full.valid.ttl").lines().find(|line| line.contains("ex:issued")).map(str::to_owned);
    let before = issued().unwrap();
    let edited = shapes.replace("ex:tag", "ex:tag ; sh:maxCount 1").replace("ex:by", "ex:by ; sh:nodeKind sh:IRI");
    scratch.turtle("shapes.ttl", &edited).sh(format!("{WRITE} --update")).ok();
    assert_eq!(issued(), Some(before));
    let report = scratch.sh("misshape validate -s shapes.ttl tests/Item/issued-datatype.invalid.ttl");
    assert_eq!(report.stdout.matches("#focusNode").count(), 1);
}

#[test]
fn a_failing_run_keeps_apart_what_is_rejected_accepted_and_invalid_for_another_reason() {
    let scratch = Scratch::world(
        "",
        &on_items("sh:property [ sh:path ex:p ; sh:maxCount 1 ] , [ sh:path ex:q ; sh:datatype xsd:date ]"),
    );
    scratch.sh(WRITE).ok();
    let edited = on_items("sh:property [ sh:path ex:p ; sh:datatype xsd:time ]");
    let run = scratch.turtle("shapes.ttl", &edited).sh(TEST);
    let lines: Vec<&str> =
        run.exits(1).stdout.lines().filter(|line| line.starts_with("FAILED") || line.ends_with(':')).collect();
    let wanted = [
        "newly rejected:",
        "FAILED tests/Item/full.valid.ttl",
        "newly accepted:",
        "FAILED tests/Item/q-datatype.invalid.ttl",
        "still invalid, for another reason:",
        "FAILED tests/Item/p-maxCount.invalid.ttl",
    ];
    assert_eq!(lines[..6], wanted);
}

#[test]
fn the_comment_of_a_qualified_count_names_what_is_counted() {
    let scratch = Scratch::world("", &on_values("sh:qualifiedValueShape [ sh:class ex:Lid ] ; sh:qualifiedMinCount 2"));
    scratch.sh(WRITE).ok();
    assert!(
        scratch
            .read("tests/Item/p-qualifiedMinCount.invalid.ttl")
            .contains("sh:qualifiedMinCount 2 of [sh:class ex:Lid]")
    );
}
