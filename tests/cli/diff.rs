//! `misshape diff`, and `--min-severity`.

use crate::common::Scratch;
use serde_json::Value;

/// A shape for `ex:Book` with these property shapes.
fn book(properties: &str) -> String {
    format!("ex:BookShape a sh:NodeShape ; sh:targetClass ex:Book ; sh:property {properties} .\n")
}

fn versions(old: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.turtle("old.ttl", old).turtle("new.ttl", new);
    scratch
}

/// The changes, after checking the two answers, the status, and each witness under `validate`.
#[track_caller]
fn differs(old: &str, new: &str, answers: &str) -> Vec<Value> {
    let scratch = versions(old, new);
    let outcome = scratch.sh("misshape diff old.ttl new.ttl --json");
    outcome.exits(i32::from(!answers.starts_with("no ")));
    let diff: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let found = format!("{} {}", diff["stricter"].as_str().unwrap(), diff["looser"].as_str().unwrap());
    assert_eq!(found, answers, "{old}\n{new}\n{diff:#}");
    let changes = diff["changes"].as_array().unwrap().clone();
    for change in &changes {
        let statuses = match change["kind"].as_str().unwrap() {
            "stricter" => [0, 1],
            "looser" => [1, 0],
            _ => continue,
        };
        scratch.write("witness.ttl", change["witness"].as_str().unwrap());
        scratch.sh("misshape validate -s old.ttl witness.ttl").exits(statuses[0]);
        scratch.sh("misshape validate -s new.ttl witness.ttl").exits(statuses[1]);
    }
    changes
}

fn summaries(changes: &[Value]) -> Vec<&str> {
    changes.iter().map(|change| change["summary"].as_str().unwrap()).collect()
}

#[test]
fn each_change_gets_a_sentence_and_a_witness() {
    let old = "[ sh:path ex:pages ; sh:datatype xsd:decimal ], [ sh:path ex:cover ; sh:in ( ex:hard ex:soft ) ],
        [ sh:path ex:isbn ; sh:maxCount 1 ]";
    let new = "[ sh:path ex:pages ; sh:datatype xsd:nonNegativeInteger ], [ sh:path ex:cover ; sh:in ( ex:hard ) ],
        [ sh:path ex:isbn ; sh:minCount 1 ]";
    let changes = differs(&book(old), &book(new), "yes yes");
    assert_eq!(
        summaries(&changes),
        [
            "`ex:cover` may no longer be `ex:soft`.",
            "`ex:isbn` is now required.",
            "`ex:pages` must now be a non-negative integer; it had to be a decimal.",
            "`ex:isbn` may now have more than 1 value.",
            "`ex:pages` need no longer be a decimal; it must now be a non-negative integer.",
        ]
    );
    assert_eq!([&changes[0]["shape"], &changes[0]["path"]], ["ex:BookShape", "ex:cover"]);
}

#[test]
fn one_edit_is_proved_to_go_one_way() {
    for (narrow, wide) in [
        ("sh:datatype xsd:integer ; sh:maxExclusive 10", "sh:datatype xsd:integer ; sh:maxInclusive 10"),
        ("sh:pattern '^[a-f]{3}-[0-9]+$'", "sh:pattern '^[a-g]{3,4}-[0-9]+$'"),
        ("sh:pattern '^([0-4][0-9]{3}|5[0-9]{2}[1-9])$'", "sh:pattern '^[0-5][0-9]{3}$'"),
        ("sh:languageIn ( 'en-GB' )", "sh:languageIn ( 'en' )"),
        ("sh:xone ( [ sh:class ex:A ] [ sh:class ex:B ] )", "sh:or ( [ sh:class ex:A ] [ sh:class ex:B ] )"),
        ("sh:node [ sh:closed true ]", "sh:node [ sh:closed true ; sh:ignoredProperties ( ex:q ) ]"),
        ("sh:lessThan ex:q", "sh:lessThanOrEquals ex:q"),
    ] {
        let [narrow, wide] = [narrow, wide].map(|constraints| book(&format!("[ sh:path ex:p ; {constraints} ]")));
        assert_eq!(differs(&wide, &narrow, "yes no").len(), 1);
        assert_eq!(differs(&narrow, &wide, "no yes").len(), 1);
    }
}

#[test]
fn renaming_rewording_and_refactoring_are_no_change() {
    let old = book(
        "[ sh:path ex:pages ; sh:datatype xsd:integer ; sh:maxExclusive 1000 ; sh:name 'pages' ],
         [ sh:path ex:code ; sh:pattern '^x(yx)*$' ], [ sh:path ex:part ; sh:or ( ex:BookShape [ sh:nodeKind sh:Literal ] ) ],
         [ sh:path ex:sequel ; sh:class ex:Book ; sh:node ex:BookShape ]",
    );
    let refactored = "ex:Volume sh:targetClass ex:Book ; rdfs:label 'Volume' ; sh:node ex:Paged ; sh:property
            [ sh:path ex:sequel ; sh:class ex:Book ], [ sh:path ex:code ; sh:pattern '^(xy)*x$' ; sh:message 'No.' ],
            [ sh:path ex:part ; sh:or ( [ sh:nodeKind sh:Literal ] ex:Whole ) ] .
        ex:Whole sh:node ex:Volume ; sh:property [ sh:path ex:sequel ; sh:node ex:Volume ] .
        ex:Paged sh:property [ sh:path ex:pages ; sh:datatype xsd:integer ], [ sh:path ex:pages ; sh:maxInclusive 999 ] .";
    assert!(differs(&old, &old.replace("BookShape", "Volume").replace("'pages'", "'leaves'"), "no no").is_empty());
    assert!(differs(&old, refactored, "no no").is_empty());
}

#[test]
fn a_change_inside_a_cycle_is_found_once() {
    let shapes = |most: u32| {
        book("[ sh:path ex:author ; sh:node ex:Author ]")
            + &format!(
                "ex:Author sh:property [ sh:path ex:wrote ; sh:node ex:BookShape ], [ sh:path ex:name ; sh:maxCount {most} ] ."
            )
    };
    let changes = differs(&shapes(2), &shapes(1), "yes no");
    assert_eq!(summaries(&changes), ["`ex:name` may now have at most 1 value, where the limit was 2."]);
    assert_eq!(changes[0]["shape"], "ex:Author");
}

#[test]
fn a_new_target_is_one_change() {
    let old = book("[ sh:path ex:title ; sh:minCount 1 ], [ sh:path ex:isbn ; sh:minCount 1 ]");
    let new = format!("{old} ex:BookShape sh:targetObjectsOf ex:cites .");
    assert_eq!(summaries(&differs(&old, &new, "yes no")), ["The shape now applies to the values of `ex:cites`."]);
}

#[test]
fn a_changed_vocabulary_is_a_change_where_the_shapes_read_it() {
    let old = book("[ sh:path ex:cover ; sh:class ex:Cover ]") + "ex:hard a ex:Cover . ex:Flap rdfs:label 'flap' .";
    let with = |more: &str| format!("{old} {more}");
    differs(&old, &with("ex:Novel rdfs:subClassOf ex:Book ."), "yes no");
    differs(&old, &with("ex:Jacket rdfs:subClassOf ex:Cover ."), "no yes");
    let changes = differs(&with("ex:soft a ex:Cover ."), &old, "yes no");
    assert_eq!(summaries(&changes), ["Only OLD says that `ex:soft` is an instance of `ex:Cover`."]);
    differs(&old, &with("ex:Oak rdfs:subClassOf ex:Tree . ex:hard rdfs:label 'hard' ."), "no no");
}

#[test]
fn queries_and_rules_stop_a_proof_only_if_they_change() {
    let shapes = |most: u32, bound: u32, class: &str| {
        book(&format!("[ sh:path ex:price ; sh:maxCount {most} ]"))
            + &format!(
                "ex:BookShape sh:sparql [ sh:select '''PREFIX ex: <http://example.org/>
                    SELECT $this {{ $this ex:price ?price FILTER (?price > {bound}) }}''' ],
                    [ sh:select 'SELECT $this {{ $this <urn:p> [ <urn:q> ?x ] }} GROUP BY $this HAVING (COUNT(?x) > 9)' ] ;
                  sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate rdf:type ; sh:object {class} ] .
                ex:Sold sh:targetClass ex:Product ; sh:property [ sh:path ex:seller ; sh:minCount 1 ] ."
            )
    };
    differs(&shapes(1, 90, "ex:Work"), &shapes(2, 90, "ex:Work"), "no yes");
    let changes = differs(&shapes(1, 90, "ex:Work"), &shapes(1, 50, "ex:Work"), "yes unknown");
    assert_eq!([&changes[1]["kind"], &changes[1]["question"]], ["unknown", "looser"]);
    differs(&shapes(1, 50, "ex:Work"), &shapes(1, 90, "ex:Work"), "unknown yes");
    differs(&shapes(1, 90, "ex:Work"), &shapes(1, 90, "ex:Product"), "yes unknown");
}

#[test]
fn a_rule_whose_condition_is_closed_by_types_is_the_same_after_any_other_edit() {
    let shapes = |most: u32| {
        book(&format!("[ sh:path ex:p ; sh:node [ sh:property [ sh:path ex:q ; sh:maxCount {most} ] ] ]"))
            + "ex:BookShape sh:rule [ a sh:TripleRule ; sh:condition [ sh:closed sh:ByTypes ] ;
                sh:subject sh:this ; sh:predicate ex:r ; sh:object 1 ] ."
    };
    differs(&shapes(1), &shapes(2), "no yes");
}

#[test]
fn a_query_that_reads_the_shapes_sees_their_edits_and_not_their_wording() {
    let shapes = |path: &str, comment: &str| {
        book(&format!("[ sh:path {path} ; rdfs:comment '{comment}' ]"))
            + "ex:BookShape sh:sparql [ sh:select '''PREFIX sh: <http://www.w3.org/ns/shacl#> SELECT $this { $this ?p ?o
                FILTER NOT EXISTS { ?shape sh:path ?p ; <http://www.w3.org/2000/01/rdf-schema#comment> ?text } }''' ] ."
    };
    differs(&shapes("rdf:type", "old"), &shapes("rdf:type", "new"), "no no");
    differs(&shapes("rdf:type", "old"), &shapes("ex:q", "old"), "unknown unknown");
}

#[test]
fn a_severity_is_a_change_of_its_own_until_it_crosses_the_minimum() {
    let shapes =
        |severity| book(&format!("[ sh:path ex:isbn ; sh:minCount 1 ; sh:maxCount 1 ; sh:severity {severity} ]"));
    let (old, new) = (shapes("sh:Warning"), shapes("sh:Violation"));
    let sentence = "A failure of `sh:maxCount` or `sh:minCount` on `ex:isbn` is now a `sh:Violation`, where it was a `sh:Warning`.";
    assert_eq!(summaries(&differs(&old, &new, "no no")), [sentence]);
    assert_eq!(differs(&new, &old, "no no")[0]["kind"], "severity");
    let scratch = versions(&old, &new);
    scratch.sh("misshape diff old.ttl new.ttl --fail-on any").exits(1);
    scratch.sh("misshape diff old.ttl new.ttl --min-severity violation").exits(1).says("NEW is stricter");
    scratch.sh("misshape diff old.ttl new.ttl --min-severity violation --fail-on never").ok();
    scratch.sh("misshape diff new.ttl old.ttl --min-severity violation").ok();
}

#[test]
fn validate_and_test_can_let_warnings_pass() {
    let shapes =
        book("[ sh:path ex:isbn ; sh:minCount 1 ; sh:severity sh:Warning ], [ sh:path ex:title ; sh:maxCount 1 ]");
    let scratch = Scratch::world("ex:emma a ex:Book .", &shapes);
    scratch.turtle("twice.ttl", "ex:emma a ex:Book ; ex:title 'a', 'b' .");
    let run = |line: &str| scratch.sh(format!("misshape {line} -s shapes.ttl"));
    run("validate data.ttl --min-severity warning").exits(1);
    assert!(run("validate data.ttl --min-severity violation").ok().stdout.contains("shacl#Warning"));
    run("validate twice.ttl --min-severity Violation").exits(1).says("1 failure");
    run("test --valid data.ttl").exits(1);
    run("test --valid data.ttl --invalid twice.ttl --min-severity violation").ok();
    run("test --invalid data.ttl --min-severity violation").exits(1);
    run("examples --out tests").ok();
    run("test tests --min-severity violation").ok();
}

#[test]
fn data_is_held_to_each_stricter_change() {
    let old = book("[ sh:path ex:title ; sh:minCount 1 ]");
    let new = book(
        "[ sh:path ex:title ; sh:minCount 1 ], [ sh:path ex:year ; sh:maxCount 1 ],
        [ sh:path ex:author ; sh:node [ sh:property [ sh:path ex:name ; sh:minCount 1 ] ] ]",
    );
    let scratch = versions(&old, &new);
    scratch.turtle(
        "data.ttl",
        "ex:a a ex:Book ; ex:author ex:x, ex:y . ex:b a ex:Book ; ex:title 'b' ; ex:author ex:x .
        ex:c a ex:Book ; ex:title 'c' ; ex:author [ ex:name 'Ann' ] .",
    );
    let outcome = scratch.sh("misshape diff old.ttl new.ttl --data data.ttl --json");
    let changes = &outcome.exits(1).records()[0]["changes"];
    assert_eq!(changes[0]["path"], "ex:author/ex:name");
    assert_eq!(changes[0]["data"], serde_json::json!({"nodes": 2, "valid_before": 1, "examples": ["ex:b", "ex:a"]}));
    assert_eq!(changes[1]["data"]["nodes"], 0);
}

#[test]
fn text_from_the_shapes_stays_text_in_markdown() {
    let new = book(r#"[ sh:path ex:p ; sh:hasValue "``` </details>\n# <b>@all</b> [x](y)" ]"#);
    let outcome = versions(&book("[ sh:path ex:p ]"), &new).sh("misshape diff old.ttl new.ttl --markdown");
    let lines: Vec<&str> = outcome.exits(1).stdout.lines().collect();
    let sentence = r#"- `ex:p` must now have the value ```` "``` </details>\n# <b>@all</b> [x](y)" ````."#;
    let at = lines.iter().position(|&line| line == sentence).unwrap_or_else(|| panic!("{lines:#?}"));
    assert_eq!(lines[at + 1..at + 4], ["  <details><summary>Witness</summary>", "", "  ````turtle"]);
    assert_eq!(lines[lines.len() - 2..], ["  ````", "  </details>"]);
}

#[test]
fn a_version_may_come_from_a_pipe_or_a_folder_and_is_named_if_it_does_not_load() {
    let shapes = book("[ sh:path ex:p ; sh:minCount 1 ]");
    let scratch = versions(&shapes, &shapes);
    scratch.turtle("folder/a.ttl", &shapes).write("broken.ttl", "ex:a ex:b");
    scratch
        .sh("misshape diff <(cat old.ttl) new.ttl --fail-on any; misshape diff - folder --fail-on any < old.ttl")
        .ok();
    scratch.sh("misshape diff broken.ttl new.ttl").refuses("OLD: broken.ttl");
    scratch.sh("misshape diff old.ttl absent.ttl").refuses("NEW: absent.ttl");
    for flag in ["--data", "--ontology"] {
        scratch.sh(format!("misshape diff old.ttl new.ttl {flag} broken.ttl")).refuses("error: broken.ttl");
    }
    scratch.sh("misshape diff old.ttl new.ttl -s old.ttl").refuses("--shapes");
}

/// The data passes OLD and fails NEW, so `diff` may not say that NEW is no stricter.
#[track_caller]
fn is_refuted(shapes: &str, old: &str, new: &str, data: &str) {
    let scratch = versions(&[shapes, old].concat(), &[shapes, new].concat());
    scratch.turtle("data.ttl", data);
    scratch.sh("misshape validate -s old.ttl data.ttl").exits(0);
    scratch.sh("misshape validate -s new.ttl data.ttl").exits(1);
    scratch.sh("misshape diff old.ttl new.ttl").exits(1);
}

#[test]
fn the_background_is_read_from_a_targeted_node_backwards_and_by_any_predicate() {
    let targeted = "ex:S sh:targetNode ex:T ; sh:property [ sh:path rdfs:label ; sh:minCount 1 ] . ex:T a rdfs:Class .";
    is_refuted(targeted, "ex:T rdfs:label 't' .", "", "ex:x ex:p 1 .");

    let inverse = book("[ sh:path ex:p ; sh:property [ sh:path [ sh:inversePath ex:allows ] ; sh:minCount 1 ] ]");
    let data = "ex:x a ex:Book ; ex:p ex:b .";
    is_refuted(&inverse, "ex:K a rdfs:Class ; ex:allows ex:a, ex:b .", "ex:K a rdfs:Class ; ex:allows ex:a .", data);
    is_refuted(&inverse, "[] ex:allows ex:a, ex:b .", "[] ex:allows ex:a .", data);

    let query = "ex:S sh:targetClass ex:Book ; sh:sparql [ sh:select 'SELECT $this { $this ?p ?v . ?p ?k 13 }' ] .
        ex:p a rdf:Property .";
    is_refuted(query, "", "ex:p ex:tag 13 .", data);
}

#[test]
fn the_background_is_read_as_far_as_paths_lists_and_queries_lead() {
    let (data, of_cover) = ("ex:x a ex:Book ; ex:p ex:hard .", |asked| book(&format!("[ sh:path ex:p ; {asked} ]")));

    let labelled = of_cover("sh:property [ sh:path ( ex:kind rdfs:label ) ; sh:minCount 1 ]")
        + "ex:hard ex:kind ex:K . ex:K a rdfs:Class .";
    is_refuted(&labelled, "ex:K rdfs:label 'k' .", "", data);

    let typed = of_cover("sh:property [ sh:path ex:flap ; sh:class ex:Flap ]");
    is_refuted(&typed, "ex:hard ex:flap [ a ex:Flap ] .", "ex:hard ex:flap [ a ex:Spine ] .", data);

    let list = of_cover("sh:maxListLength 2") + "ex:hard rdf:first 1 .";
    is_refuted(&list, "ex:hard rdf:rest ( 2 ) .", "ex:hard rdf:rest ( 2 3 ) .", data);

    let class = of_cover("sh:class ex:Cover") + "ex:hard a ex:Board .";
    let above = |top| format!("ex:Board rdfs:subClassOf [ rdfs:subClassOf {top} ] .");
    is_refuted(&class, &above("ex:Cover"), &above("ex:Covering"), data);

    let query = "ex:S sh:targetClass ex:Book ;
        sh:sparql [ sh:select 'SELECT $this { $this ?p ?v . ?shape ?k ?v FILTER (isBlank(?shape)) }' ] .";
    let unused = |value| format!("ex:Unused sh:property [ sh:path ex:q ; sh:hasValue {value} ] .");
    is_refuted(query, &unused("ex:soft"), &unused("ex:hard"), data);
}

#[test]
fn a_query_with_a_variable_predicate_need_not_see_the_shapes() {
    for pattern in
        ["$this ?p ?o . ?o ?q ?r", "$this <urn:p> ?o . ?s ?p ?o", "?s $this ?o . ?o ?q ?r", "?a <urn:p>/<urn:q>* ?b"]
    {
        let shapes = |most: u32| {
            book(&format!("[ sh:path ex:p ; sh:maxCount {most} ]"))
                + &format!("ex:Q sh:targetClass ex:Other ; sh:sparql [ sh:select 'SELECT $this {{ {pattern} }}' ] .")
        };
        differs(&shapes(1), &shapes(2), "no yes");
    }
}

#[test]
fn what_the_data_imports_is_no_change_to_the_shapes() {
    let shapes = book("[ sh:path ex:p ; sh:minCount 1 ]");
    let scratch = versions(&shapes, &shapes);
    scratch.turtle("data.ttl", "ex:data owl:imports ex:novels .");
    scratch.turtle("lib/novels.ttl", "ex:novels a owl:Ontology . ex:Novel rdfs:subClassOf ex:Book .");
    let outcome = scratch.sh("misshape diff old.ttl new.ttl --data data.ttl --imports lib --fail-on any");
    outcome.ok().says("pass them with --ontology");
}

#[test]
fn a_skipped_part_that_changes_is_unknown() {
    let shape = |targets: &str, function: &str| {
        format!("ex:S a sh:NodeShape ; sh:targetClass {targets} ; sh:js [ sh:jsFunctionName '{function}' ] .")
    };
    for (new, status) in [(shape("ex:A", "f"), 0), (shape("ex:A", "g"), 1), (shape("ex:A, ex:B", "f"), 1)] {
        versions(&shape("ex:A", "f"), &new).sh("misshape diff old.ttl new.ttl --on-unsupported skip").exits(status);
    }
}

#[test]
fn a_demand_on_objects_may_be_written_from_either_end() {
    let of_objects = "ex:S sh:targetObjectsOf ex:p ; sh:nodeKind sh:IRI .";
    let of_subjects = "ex:T sh:targetSubjectsOf ex:p ; sh:path ex:p ; sh:nodeKind sh:IRI .";
    differs(of_objects, of_subjects, "no no");
}
