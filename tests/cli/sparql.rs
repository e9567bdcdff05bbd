//! SPARQL and patterns as the specs have them. The expected values are from SPARQL 1.1 and XPath's functions.

use crate::common::{Outcome, Scratch, WORLD};

fn constraint(query: &str) -> String {
    format!(
        "ex:S sh:targetNode ex:a ; sh:sparql [ sh:message '{{?x}}' ; sh:select \"\"\"{}\"\"\" ] .",
        query.replace('\\', r"\\")
    )
}

fn validate(data: &str, query: &str) -> Outcome {
    Scratch::world(data, &constraint(query)).sh(format!("misshape validate {WORLD}"))
}

/// The message of each result.
#[track_caller]
fn messages(outcome: &Outcome) -> Vec<&str> {
    let lines = outcome.exits(1).stdout.lines().filter(|line| line.contains("#resultMessage>"));
    let mut messages: Vec<_> = lines.map(|line| line.split('"').nth(1).unwrap()).collect();
    messages.sort_unstable();
    messages
}

#[test]
fn expressions() {
    let table = [
        ("0.000000000001 * 0.000000000001", "0.000000000000000000000001"),
        ("(102.5 - 32) * (5/9) > 39.16", "true"),
        ("1 / 100000000000000000000 > 0", "true"),
        ("100000000000000000000000 / 8", "12500000000000000000000"),
        ("0.1234567890123456789012 + 1", "1.1234567890123456789012"),
        ("1e0 + 100000000000000000000000 > 9e22", "true"),
        ("ROUND(-2.5000000000000000000000)", "-2"),
        ("CEIL(0.0000000000000000000001)", "1"),
        ("-ABS(-99999999999999999999)", "-99999999999999999999"),
        ("1 / 0", "error"),
        ("1e0 / 0", "INF"),
        ("xsd:double('Infinity')", "error"),
        ("xsd:float('nan')", "error"),
        ("xsd:double(' -INF ')", "-INF"),
        ("xsd:integer(' 12\\n')", "12"),
        ("xsd:integer('1.5')", "error"),
        ("xsd:integer(-1.9)", "-1"),
        ("xsd:integer('99999999999999999999')", "99999999999999999999"),
        ("xsd:integer(1e20)", "100000000000000000000"),
        ("xsd:integer('NaN'^^xsd:double)", "error"),
        ("xsd:decimal('1e3')", "error"),
        ("xsd:unsignedLong('18446744073709551615')", "18446744073709551615"),
        ("xsd:byte(300)", "error"),
        ("xsd:boolean('1')", "true"),
        ("xsd:boolean('TRUE')", "error"),
        ("xsd:date('2023-02-29')", "error"),
        ("xsd:date('2024-02-29T10:00:00'^^xsd:dateTime)", "2024-02-29"),
        ("xsd:string(ex:a)", "http://example.org/a"),
        ("xsd:string('urn:a'^^xsd:anyURI)", "urn:a"),
        ("'inf'^^xsd:double + 1", "error"),
        ("'300'^^xsd:byte + 1", "error"),
        ("SUBSTR('12345', 0, 3)", "12"),
        ("SUBSTR('12345', 1.5, 2.6)", "234"),
        ("'2024-05-01'^^xsd:date != '2024-05-01Z'^^xsd:date", "error"),
        ("'2024-05-09'^^xsd:date != '2024-05-01Z'^^xsd:date", "true"),
        ("YEAR('2024-05-01T00:00:00Z'^^xsd:dateTimeStamp)", "2024"),
        ("'2024-05-02T00:00:00Z'^^xsd:dateTime - '2024-05-01T12:00:00Z'^^xsd:dateTime", "PT12H"),
        ("'P1M'^^xsd:duration = 'P30D'^^xsd:duration", "false"),
        (r"REPLACE('aab bb', '(.)\\1(?!$)', '<$1>')", "<a>b bb"),
        (r"REGEX('ab', CONCAT('(?<=a)', 'b'))", "true"),
        (r"REGEX('k', '[\\p{Lu}0-9]', 'i')", "false"),
    ];
    let branch = |(row, (expression, _)): (usize, &(&str, &str))| {
        format!("{{ BIND(CONCAT('{row:02} ', COALESCE(STR({expression}), 'error')) AS ?x) }}")
    };
    let branches: Vec<_> = table.iter().enumerate().map(branch).collect();
    let outcome = validate("", &format!("SELECT $this ?x {{ {} }}", branches.join(" UNION ")));
    let found = messages(&outcome);
    let wrong = table.iter().zip(&found).filter(|(row, found)| row.1 != &found[3..]);
    assert_eq!((wrong.collect::<Vec<_>>(), found.len()), (Vec::new(), table.len()));
}

#[test]
fn extremes_go_by_value() {
    for (values, greatest) in [
        ("'P9D'^^xsd:duration, 'P10D'^^xsd:duration, 'PT30H'^^xsd:duration", "P10D"),
        ("'P9M'^^xsd:yearMonthDuration, 'P1Y'^^xsd:yearMonthDuration", "P1Y"),
        ("99999999999999999999, 100000000000000000000", "100000000000000000000"),
    ] {
        let outcome =
            validate(&format!("ex:a ex:p {values} ."), "SELECT $this (MAX(?v) AS ?x) { $this ex:p ?v } GROUP BY $this");
        assert_eq!(messages(&outcome), [greatest]);
    }
}

#[test]
fn list_members_are_found_and_other_property_functions_named() {
    let query = |predicate| format!("SELECT $this ?x {{ $this ex:p/<http://jena.apache.org/ARQ/{predicate}> ?x }}");
    assert_eq!(messages(&validate("ex:a ex:p ( 1 2 ) .", &query("list#member"))), ["1", "2"]);
    validate("", &query("list#length")).refuses("property function").says("list#length");
    validate("", &query("property#strSplit")).refuses("property function").says("strSplit");
}

#[test]
fn a_query_cannot_miss_named_graphs_in_silence() {
    let scratch = Scratch::world("", &constraint("SELECT $this { GRAPH ?g { $this ?p ?o } }"));
    scratch.turtle("data.trig", "ex:g { ex:a ex:p 1 }");
    scratch.sh("misshape validate -d data.trig -s shapes.ttl").refuses("GRAPH ?g");
    scratch.turtle("shapes.ttl", &constraint("SELECT $this { GRAPH $shapesGraph { ?s sh:targetNode $this } }"));
    scratch.sh("misshape validate -d data.trig -s shapes.ttl").exits(1);
}

#[test]
fn relative_iris_resolve_against_the_shapes_file_in_every_stage() {
    let shapes = "@base <http://example.org/> . ex:S sh:targetNode ex:a ; sh:sparql [
        sh:prefixes [ sh:declare [ sh:prefix 'n' ; sh:namespace 'n/' ] ] ;
        sh:select 'SELECT $this { FILTER NOT EXISTS { $this <p>/n:q ?x } }' ] .";
    let scratch = Scratch::world("ex:a ex:p ex:b . ex:b <http://example.org/n/q> 1 .", shapes);
    scratch.sh(format!("misshape validate {WORLD}")).ok();
    scratch
        .sh(format!(
            "misshape expand {WORLD} --embed | misshape draw -k 1 -n 1 | misshape apply | misshape verify --out suite"
        ))
        .ok();
    scratch.sh("misshape verify suite").ok();
}

#[test]
fn a_wrong_query_is_explained_in_its_own_words() {
    for (query, words) in [
        ("SELECT $this {\n $this ex:p ?x FILTR (?x) }", "line 2, column 16: FILTR is not expected here"),
        ("SELECT $this { FILTER (LENGTH(?x) > 1) }", "LENGTH is not expected here, or is no function"),
        ("SELECT $this { $this ex:p ?x ?x ex:q ?y }", "column 30: ?x is not expected here, in `SELECT $this {"),
        ("SELECT $this { $this ex:p ?x", "a { still open"),
        ("SELECT $this { ?x ex:p ?y BIND (1 AS ?x) }", "BIND sets a variable"),
        ("SELECT $this ?x { $this ex:p ?x } GROUP BY $this", "neither in GROUP BY"),
        ("SELECT $this { { SELECT $this (COUNT(?v) AS ?x) { $this ex:p ?v } GROUP BY $this ?x } }", "a new name"),
        ("SELECT $this { $this ex:p ?x FILTER (COUNT(?x) > 1) }", "in FILTER or BIND"),
        (r"SELECT $this { FILTER (REGEX(?x, '\d')) }", "doubled"),
        ("SELECT $this { << $this ex:p ?x >> ex:q ?y }", "RDF-star"),
    ] {
        let outcome = validate("", query);
        assert!(!outcome.refuses("ex:S").says(words).stderr.contains("expected one of"), "{}", outcome.stderr);
    }
}

#[test]
fn a_backtracking_pattern_is_validated_broken_and_bounded() {
    let shape = |pattern| format!("ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:p ; sh:pattern '{pattern}' ] .");
    let scratch = Scratch::world("ex:a ex:p 'ab-ab' .", &shape(r"^(?!x)(..)-\\1$"));
    scratch.sh(format!("misshape validate {WORLD}")).ok();
    assert!(
        scratch.sh(format!("misshape expand {WORLD} | misshape draw -k 1 -n 1")).ok().stdout.contains("\"Pattern\"")
    );
    let scratch = Scratch::world(&format!("ex:a ex:p '{}' .", "a".repeat(60)), &shape(r"^(a+)+\\1(?=b)"));
    scratch.capped(format!("misshape validate {WORLD}")).refuses("more than the limit of 1000000 steps").says("(a+)+");
}

#[test]
fn no_case_rests_on_a_comparison_that_the_specs_leave_open() {
    let data = "ex:a ex:start '2020-01-01T00:00:00Z'^^xsd:dateTime ; ex:end '2021-01-01T00:00:00Z'^^xsd:dateTime .";
    for order in [
        "sh:property [ sh:path ex:start ; sh:lessThan ex:end ]",
        "sh:property [ sh:path ex:start ; sh:maxInclusive '2021-01-01T00:00:00Z'^^xsd:dateTime ]",
        "sh:sparql [ sh:select 'SELECT $this { $this ex:start ?s ; ex:end ?e FILTER (?s > ?e) }' ]",
    ] {
        let shapes = format!(
            "ex:S sh:targetNode ex:a ; {order} ; sh:property [ sh:path ex:start ; sh:datatype xsd:dateTime ] ."
        );
        let scratch = Scratch::world(data, &shapes);
        let found = scratch.sh(format!("misshape expand {WORLD} | tee found")).ok().stdout.clone();
        let probed = scratch.sh("misshape probe found");
        assert!(found.contains("#dateTimeStamp>") && !probed.ok().stdout.contains("#dateTimeStamp>"), "{order}");
        assert!(!probed.all("injection").is_empty() && probed.one("end")["counts"]["unportable"].as_u64() > Some(0));
    }
}

/// SHACL 4.1.2 asks for a well-formed literal only "for the datatypes supported by SPARQL 1.1".
#[test]
fn no_case_rests_on_the_form_of_a_datatype_that_sparql_lacks() {
    for (datatype, is_settled) in [("dateTime", true), ("dateTimeStamp", false)] {
        let data = format!("ex:a ex:made '2020-01-25T00:00:00Z'^^xsd:{datatype} .");
        let shapes =
            format!("ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:made ; sh:datatype xsd:{datatype} ] .");
        let scratch = Scratch::world(&data, &shapes);
        let keeps_datatype = |stage: &str| {
            let injections = scratch.sh(format!("misshape expand {WORLD} | {stage}")).ok().all("injection");
            assert!(!injections.is_empty());
            injections.iter().any(|own| own["add"].to_string().contains(&format!("#{datatype}>")))
        };
        assert!(keeps_datatype("cat") && keeps_datatype("misshape probe") == is_settled, "{datatype}");
    }
}

#[test]
fn a_pattern_is_not_judged_before_its_flags_are_known() {
    let query = r#"SELECT $this { BIND("q" AS ?flags) FILTER REGEX("a(", "a(", ?flags) }"#;
    let shapes = format!("ex:S sh:targetNode ex:a ; sh:sparql [ sh:select '{query}' ] .");
    assert_eq!(Scratch::world("ex:a ex:p 1 .", &shapes).results(""), ["a SPARQL"]);
}
