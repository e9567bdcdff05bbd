//! Breaking SPARQL constraints, custom components and expressions, and cutting inferred values.

use crate::{
    common::{Scratch, WORLD},
    expand::{found, has},
};

fn select(pattern: &str) -> String {
    format!(r#"ex:S sh:targetClass ex:C ; sh:sparql [ sh:select """SELECT $this WHERE {{ {pattern} }}""" ] ."#)
}

fn rule(template: &str, pattern: &str) -> String {
    format!(
        r#"ex:R sh:targetClass ex:C ; sh:rule [ a sh:SPARQLRule ; sh:construct """CONSTRUCT {{ {template} }} WHERE {{ {pattern} }}""" ] ."#
    )
}

#[test]
fn cuts_every_match_of_not_exists() {
    let found = found("ex:a a ex:C ; ex:p ex:x, ex:y .", &select("FILTER NOT EXISTS { $this ex:p ?any }"));
    assert_eq!(found, ["-a p x, -a p y"]);
}

#[test]
fn fills_a_pattern_in_with_a_real_node() {
    let data = "ex:a a ex:C ; ex:in ex:r1 . ex:b ex:in ex:r2 . ex:r2 ex:closed true .";
    has(&found(data, &select("$this ex:in ?room . ?room ex:closed true")), "-a in r1, +a in r2");
}

#[test]
fn adds_several_patterns_where_one_will_not_do() {
    let data = "ex:a a ex:C . ex:b ex:p ex:x . ex:c ex:q ex:y .";
    assert_eq!(found(data, &select("$this ex:p ?x ; ex:q ?y")), ["+a p x, +a q y"]);
}

#[test]
fn takes_either_branch_of_a_union() {
    let found = found("ex:a a ex:C .", &select("{ $this ex:p ex:x } UNION { $this ex:q ex:y }"));
    has(&found, "+a p x");
    has(&found, "+a q y");
}

#[test]
fn closes_a_cycle() {
    has(&found("ex:a a ex:C ; ex:part ex:b . ex:b a ex:D .", &select("$this ex:part+ $this")), "+b part a");
}

#[test]
fn moves_a_value_just_across_a_filter() {
    let found = found("ex:a a ex:C ; ex:age 40 .", &select("$this ex:age ?age FILTER (?age > 150)"));
    has(&found, r#"-a age "40"^^integer, +a age "151"^^integer"#);
}

#[test]
fn moves_one_date_past_another() {
    let data = r#"ex:a a ex:C ; ex:start "2020-03-01"^^xsd:date ; ex:end "2020-03-10"^^xsd:date ."#;
    let found = found(data, &select("$this ex:start ?start ; ex:end ?end FILTER (?start > ?end)"));
    has(&found, r#"-a start "2020-03-01"^^date, +a start "2020-03-11"^^date"#);
}

#[test]
fn pushes_a_count_over_having() {
    let data = "ex:a a ex:C ; ex:p ex:v1 . ex:b ex:p ex:v2, ex:v3, ex:v4, ex:v5 .";
    let shapes = r#"ex:S sh:targetClass ex:C ; sh:sparql [ sh:select
        "SELECT $this WHERE { $this ex:p ?v } GROUP BY $this HAVING (COUNT(?v) > 3)" ] ."#;
    for edits in found(data, shapes) {
        assert_eq!((edits.matches("+a p ").count(), edits.split(", ").count()), (3, 3), "{edits}");
    }
}

#[test]
fn breaks_an_ask_component() {
    let shapes = r#"ex:Below a sh:ConstraintComponent ; sh:parameter [ sh:path ex:below ] ;
            sh:validator [ a sh:SPARQLAskValidator ; sh:ask "ASK { FILTER ($value < $below) }" ] .
        ex:S sh:targetClass ex:C ; sh:property [ sh:path ex:size ; ex:below 10 ] ."#;
    let found = found("ex:a a ex:C ; ex:size 3 .", shapes);
    assert!(
        found.iter().any(|it| it.ends_with(r#"+a size "10"^^integer"#) || it.ends_with(r#""11"^^integer"#)),
        "{found:?}"
    );
}

#[test]
fn breaks_an_expression() {
    let shapes = r#"ex:small a sh:SPARQLFunction ; sh:parameter [ sh:path ex:n ] ; sh:ask "ASK { FILTER ($n < 5) }" .
        ex:S sh:targetClass ex:C ; sh:expression [ ex:small ( [ sh:path ex:size ] ) ] ."#;
    assert!(found("ex:a a ex:C ; ex:size 3 .", shapes).iter().all(|edits| edits.contains("a size ")));
}

#[test]
fn satisfies_a_query_under_not() {
    let shapes =
        r#"ex:S sh:targetClass ex:C ; sh:not [ sh:sparql [ sh:select "SELECT $this WHERE { $this ex:p ?v }" ] ] ."#;
    assert_eq!(found("ex:a a ex:C ; ex:p ex:x, ex:y .", shapes), ["-a p x, -a p y"]);
}

#[test]
fn renames_a_focus_that_fails_only_as_a_blank_node() {
    for edits in found("ex:a a ex:C . ex:b ex:p ex:a .", &select("FILTER isBlank($this)")) {
        assert!(edits.starts_with("-a type C, -b p a, +b p _:") && edits.ends_with(" type C"), "{edits}");
    }
}

#[test]
fn cuts_every_derivation_of_an_inferred_value() {
    let shapes =
        rule("$this ex:near ?x", "$this ex:left|ex:right ?x") + &select("FILTER NOT EXISTS { $this ex:near ?x }");
    let found = found("ex:a a ex:C ; ex:left ex:b ; ex:right ex:b ; ex:near ex:b .", &shapes);
    assert_eq!(found, ["-a left b, -a near b, -a right b"]);
}

#[test]
fn a_circle_of_derivations_does_not_hold_itself_up() {
    let shapes = rule("?x ex:knows $this", "$this ex:knows ?x")
        + "ex:S sh:targetNode ex:b ; sh:property [ sh:path ex:knows ; sh:minCount 1 ] .";
    has(&found("ex:a a ex:C ; ex:knows ex:b . ex:b a ex:C .", &shapes), "-a knows b");
}

#[test]
fn cuts_the_default_that_a_rule_would_put_back() {
    let shapes = rule("$this ex:unit ?u", "$this ex:usual ?u FILTER NOT EXISTS { $this ex:unit ?any }")
        + &select("FILTER NOT EXISTS { $this ex:unit ?u }");
    assert_eq!(found("ex:a a ex:C ; ex:unit ex:m ; ex:usual ex:m .", &shapes), ["-a unit m, -a usual m"]);
}

#[test]
fn says_when_the_rules_undo_every_edit() {
    let shapes = rule("$this ex:p ex:x", "FILTER NOT EXISTS { $this ex:p ?any }")
        + &select("FILTER NOT EXISTS { $this ex:p ?v }");
    let scratch = Scratch::world("ex:a a ex:C ; ex:p ex:y .", &shapes);
    let expanded = scratch.sh(format!("misshape expand {WORLD}"));
    assert!(expanded.ok().all("injection").is_empty());
    assert!(expanded.one("end")["searched"].to_string().contains("undone"), "{}", expanded.stdout);
}

#[test]
fn a_huge_count_is_a_counted_limit() {
    let shapes = r#"ex:S sh:targetClass ex:C ; sh:sparql [ sh:select
        "SELECT $this WHERE { $this ex:p ?v } GROUP BY $this HAVING (COUNT(?v) > 2000000000)" ] ."#;
    let expanded = Scratch::world("ex:a a ex:C ; ex:p ex:x .", shapes).capped(format!("misshape expand {WORLD}"));
    assert!(expanded.ok().one("end")["searched"].to_string().contains("limit"), "{}", expanded.stdout);
}

#[test]
fn optional_with_not_bound_is_an_absence() {
    let pattern = "OPTIONAL { $this ex:p|ex:q ?any } FILTER (!BOUND(?any))";
    assert_eq!(found("ex:a a ex:C ; ex:p ex:x ; ex:q ex:y .", &select(pattern)), ["-a p x, -a q y"]);
}

#[test]
fn a_value_crosses_a_filter_in_its_own_datatype() {
    for (old, test, new) in [
        (r#""2020-03-01"^^xsd:date"#, "YEAR(?v) > 2030", r#""2031-03-01"^^date"#),
        (r#""12""#, "xsd:integer(?v) > 99", r#""100""#),
        ("0.5", "?v > 0.11 && ?v < 0.13", r#""0.12"^^decimal"#),
        ("5", "DATATYPE(?v) = xsd:decimal", r#""5"^^decimal"#),
        (r#""open""#, "REGEX(?v, '^(TODO){2}$')", r#""TODOTODO""#),
    ] {
        let found = found(&format!("ex:a a ex:C ; ex:p {old} ."), &select(&format!("$this ex:p ?v FILTER ({test})")));
        assert!(found.iter().any(|edits| edits.ends_with(&format!("+a p {new}"))), "{test}: {found:?}");
    }
}

#[test]
fn replaces_every_value_to_move_an_aggregate() {
    let shapes = r#"ex:S sh:targetClass ex:C ; sh:sparql [ sh:select
        "SELECT $this WHERE { $this ex:p ?v } GROUP BY $this HAVING (MIN(?v) > 50)" ] ."#;
    assert!(found("ex:a a ex:C ; ex:p 1, 2, 3 .", shapes).iter().all(|edits| edits.matches("-a p").count() == 3));
}

#[test]
fn moves_a_focus_out_of_its_namespace() {
    let shapes = select("FILTER (!STRSTARTS(STR($this), 'http://example.org/'))");
    has(&found("ex:a a ex:C .", &shapes), "-a type C, +<https://example.org/a type C");
}

#[test]
fn asserts_a_class_that_a_node_has_only_while_it_conforms() {
    let shapes = "ex:Fan a rdfs:Class, sh:NodeShape ; sh:property [ sh:path ex:speed ; sh:minCount 1 ] .
        ex:R sh:targetClass ex:Device ; sh:rule [ a sh:TripleRule ; sh:condition ex:Fan ;
            sh:subject sh:this ; sh:predicate rdf:type ; sh:object ex:Fan ] .";
    assert_eq!(found("ex:a a ex:Device ; ex:speed 3 .", shapes), [r#"-a speed "3"^^integer, +a type Fan"#]);
}

#[test]
fn a_case_that_rests_on_now_still_fails_years_later() {
    let data = r#"ex:a a ex:C ; ex:at "2020-02-29T00:00:00Z"^^xsd:dateTime ; ex:year 2020 ."#;
    for test in [
        "$this ex:at ?at FILTER(?at > NOW())",
        "$this ex:at ?at BIND(NOW() AS ?now) FILTER(?at > ?now)",
        "$this ex:at ?at FILTER(YEAR(NOW()) - YEAR(?at) < 5)",
        "$this ex:year ?year FILTER(?year > YEAR(NOW()))",
    ] {
        let scratch = Scratch::world(data, &select(test));
        let script = format!("misshape expand {WORLD} --now 2031-06-01 | misshape probe");
        let injections = scratch.sh(script).ok().all("injection");
        assert!(!injections.is_empty(), "{test}");
        for injection in injections {
            scratch.turtle("later.ttl", &format!("ex:a a ex:C . {}", injection["add"][0].as_str().unwrap()));
            scratch.sh("misshape validate -d later.ttl -s shapes.ttl --now 2045-01-01").exits(1);
        }
    }
}
