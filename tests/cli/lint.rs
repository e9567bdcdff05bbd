//! `lint`: each rule on its fixtures, the places of findings, the outputs, and the ways to accept a finding.

use crate::common::{FIXTURES, PREFIXES, Scratch};
use serde_json::Value;
use std::{collections::BTreeSet, fs, path::Path};

fn on_p(constraints: &str) -> String {
    format!("ex:S sh:targetClass ex:C ; sh:property [ sh:path ex:p ; {constraints} ] .")
}

#[track_caller]
fn report(scratch: &Scratch, flags: &str) -> Vec<Value> {
    let outcome = scratch.sh(format!("misshape lint --json {flags}"));
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{flags}: {}", outcome.stderr));
    let findings = report["findings"].as_array().unwrap().clone();
    outcome.exits(i32::from(!findings.is_empty()));
    findings
}

/// Each finding of some shapes, as "level[rule] message; help".
#[track_caller]
fn found(shapes: &str) -> Vec<String> {
    let words = |finding: &Value| {
        let [level, rule, message, help] =
            ["level", "rule", "message", "help"].map(|key| finding[key].as_str().unwrap_or(""));
        format!("{level}[{rule}] {message}; {help}")
    };
    report(&Scratch::world("", shapes), "-s shapes.ttl").iter().map(words).collect()
}

#[track_caller]
fn finds(shapes: &str, words: &str) {
    let findings = found(shapes);
    assert!(findings.len() == 1 && findings[0].contains(words), "{shapes}\nwanted {words:?} alone in {findings:#?}");
}

#[test]
fn each_rule_is_in_the_manual_and_finds_its_bad_fixture_alone() {
    let (scratch, fixtures) = (Scratch::new(), Path::new(FIXTURES).join("lint"));
    let table = scratch.run(&["lint", "--rules"]).ok().stdout.clone();
    let manual = fs::read_to_string(Path::new(FIXTURES).join("../docs/lint.md")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(2).map(|row| row.split('|').map(str::trim).collect()).collect();
    assert_eq!(rows.len(), fs::read_dir(&fixtures).unwrap().count());
    for row in rows {
        let (rule, level) = (row[1].trim_matches('`'), row[3]);
        let family = manual.lines().find(|line| line.starts_with(&format!("| `{}` |", row[2])));
        assert!(family.is_some_and(|line| line.contains(row[1])), "name {rule} under its family in docs/lint.md");
        let mut flags = format!("--select {rule}");
        for role in
            ["ontology", "data"].into_iter().filter(|role| fixtures.join(rule).join(format!("{role}.ttl")).exists())
        {
            flags += &format!(" --{role} \"$FIXTURES\"/lint/{rule}/{role}.ttl");
        }
        let [bad, good] =
            ["bad", "good"].map(|name| report(&scratch, &format!("{flags} -s \"$FIXTURES\"/lint/{rule}/{name}.ttl")));
        assert!(bad.len() == 1 && bad[0]["rule"] == rule && bad[0]["level"] == level, "{rule}: {bad:#?}");
        assert!(bad[0]["line"].is_u64() && good.is_empty(), "{rule}: {good:#?}");
    }
}

#[test]
fn every_syntax_rule_is_checked() {
    let query = "sh:select 'SELECT $this { $this ?p ?o }'";
    let component = |parameters: &str| {
        format!("ex:K a sh:ConstraintComponent ; {parameters} ; sh:validator [ sh:ask 'ASK {{ ?value ?p ?o }}' ] .")
    };
    for (shapes, words) in [
        (on_p("sh:minCount '1'^^xsd:nonNegativeInteger"), "must be an xsd:integer"),
        (on_p("sh:pattern 'a', 'b'"), "sh:pattern has more than one value"),
        (on_p("sh:pattern 'a'@en"), "language tag"),
        (on_p("sh:pattern '('"), "sh:pattern"),
        (on_p("sh:message ex:m"), "sh:message must be a string"),
        (on_p("sh:in ex:a"), "not a list"),
        (on_p("sh:class [ owl:unionOf ( ex:A ex:B ) ]"), "sh:class must be an IRI"),
        (on_p("sh:node [ sh:path ex:q ; sh:minCount 1 ]"), "must name a node shape"),
        (on_p("a sh:NodeShape"), "cannot have a sh:path"),
        (on_p("sh:closed true ; sh:ignoredProperties ( 'q' )"), "list of IRIs"),
        (on_p("sh:deactivated true ; sh:maxCount 1, 2"), "more than one"),
        (on_p("sh:sparql [ sh:select 'SELECT ?o { $this ?p ?o }' ]"), "must select $this"),
        (
            on_p(&format!(
                "sh:sparql [ {query} ; sh:prefixes [ sh:declare [ sh:prefix 'a' ; sh:namespace 'urn:' ] ] ]"
            )),
            "anyURI",
        ),
        ("ex:S sh:targetClass ex:C ; sh:minCount 1 .".into(), "sh:path"),
        ("ex:S sh:targetNode [] ; sh:class ex:C .".into(), "an IRI or a literal"),
        ("ex:S a sh:PropertyShape ; sh:targetClass ex:C ; sh:class ex:D .".into(), "needs a sh:path"),
        ("ex:S sh:targetClass ex:C ; sh:path ( ex:p ) .".into(), "two members"),
        ("ex:S sh:targetClass ex:C ; sh:path [ sh:inversePath ex:p ; ex:note 1 ] .".into(), "no other triple"),
        (component("sh:parameter [ sh:path ex:value ]"), "cannot be named value"),
        (component("sh:parameter [ sh:path ex:a ; sh:optional true ]"), "not optional"),
    ] {
        let is_plain = ["xsd:integer", "sh:message", "anyURI"].iter().any(|plain| words.contains(plain));
        finds(&shapes, words);
        finds(&shapes, if is_plain { "warning[ill-formed]" } else { "error[ill-formed]" });
    }
}

#[test]
fn a_slip_gets_its_likely_mend() {
    for (constraints, words) in [
        ("sh:mincount 1", "error[unknown-term] sh:mincount is not a term of SHACL; did you mean sh:minCount?"),
        ("sh:datatype xsd:langString", "did you mean rdf:langString?"),
        ("sh:severity sh:Warn1ng", "did you mean sh:Warning?"),
        ("sh:hasValue '1'^^xsd:Integer", "did you mean xsd:integer?"),
        ("sh:nodeKind sh:Iri", "did you mean sh:IRI?"),
        ("sh:class <https://xmlns.com/foaf/0.1/Agent>", "warning[wrong-namespace]"),
        ("sh:regex 'a'", "error[unknown-term] sh:regex is not a term of SHACL; did you mean sh:pattern?"),
        ("rdf:label 'p'", "warning[unknown-term] rdf:label is not a term of RDF; did you mean rdfs:label?"),
        ("sh:languageIn ( 'pt_BR' )", "did you mean \"pt-BR\"?"),
        ("sh:languageIn ( '@en' )", "did you mean \"en\"?"),
        ("sh:languageIn ( 'en, de' )", "error[ill-formed-language]"),
        ("sh:in ( ( 1 2 ) )", "error[blank-value] a member of sh:in is a list"),
        ("sh:or ( [ sh:class ex:A ] [ sh:node [ a sh:NodeShape ] ] )", "warning[empty-alternative]"),
        ("sh:hasValue [ ex:q 1 ]", "warning[blank-value]"),
        (r#"sh:sparql [ sh:select 'SELECT $this { FILTER regex(str($this), "\\bx") }' ]"#, "backspace-in-pattern"),
        ("sh:or ( xsd:date [ sh:nodeKind sh:IRI ] )", "write [ sh:datatype xsd:date ]"),
    ] {
        finds(&on_p(constraints), words);
    }
}

#[test]
fn what_is_meant_is_left_alone() {
    for shapes in [
        on_p("sh:minCount 0 ; sh:pattern '^a$|^b$' ; sh:not [ sh:pattern '^ | $' ]"),
        on_p("sh:pattern '^[a|b]\\\\|(c|d)$'"),
        on_p("sh:pattern '^.*$' ; sh:example 'a' ; sh:node []"),
        on_p("sh:class ex:A ; sh:defaultValue ex:a"),
        on_p("sh:languageIn ( '*' 'de-CH-1996' )"),
        on_p("sh:hasValue ()"),
        on_p("sh:class <http://www.w3.org/ns/other#ListNodeShape>"),
        on_p("sh:or ( [ sh:class ex:TapSymmetrical ] [ sh:class ex:TapAsymmetrical ] )"),
        on_p("sh:class ex:A ; sh:qualifiedValueShape [ sh:class ex:A ] ; sh:qualifiedMaxCount 0"),
        on_p("sh:or ( [ sh:class ex:Type1 ] [ sh:class ex:Type2 ] ) ; sh:disjoint ex:xOffset, ex:yOffset, ex:xOffsets"),
        "ex:S sh:targetNode ex:all ; sh:sparql [ sh:select 'SELECT $this { ?a ?p ?a }' ] .".into(),
        "ex:C a rdfs:Class, sh:NodeShape ; sh:property [ sh:path rdf:_1 ; sh:class ex:C ] .".into(),
    ] {
        assert_eq!(found(&shapes), [""; 0], "{shapes}");
    }
    for world in ["building", "library"] {
        let findings = report(&Scratch::new(), &format!("-s \"$FIXTURES\"/{world}/shapes.ttl"));
        assert!(findings.is_empty(), "{world}: {findings:#?}");
    }
}

#[test]
fn a_namesake_in_an_unread_import_is_no_slip() {
    let (import, base) = ("ex:main owl:imports <http://base.org/> .", "sh:node <http://base.org/Person>");
    for shapes in [
        format!("{import} ex:Person sh:targetClass ex:P ; sh:class ex:A . {}", on_p(base)),
        format!("{import} {}", on_p("sh:node <http://base.org/S>")),
    ] {
        finds(&shapes, "warning[undefined-shape]");
        finds(&shapes, "pass --imports");
    }
    finds(&on_p("sh:node <http://base.org/S>"), "; define it");
    let slip = format!("{import} ex:Person sh:targetClass ex:P ; sh:class ex:A . {}", on_p("sh:node ex:Persom"));
    finds(&slip, "error[undefined-shape]");
}

#[test]
fn a_ban_is_no_clash() {
    for shapes in [
        on_p("sh:not []"),
        on_p("sh:or ()"),
        on_p("sh:node ex:False") + "ex:False sh:not [] .",
        "ex:S sh:targetClass ex:C ; sh:or () .".into(),
        "ex:S sh:targetClass ex:C ; sh:node ex:False . ex:False sh:not [] .".into(),
    ] {
        assert_eq!(found(&shapes), [""; 0], "{shapes}");
    }
    finds(&on_p("sh:minCount 1 ; sh:not []"), "error[unsatisfiable-shape]");
    finds(&on_p("sh:not [ sh:class ex:A ; sh:deactivated true ]"), "error[unusable-property]");
}

#[test]
fn disjoint_classes_are_found_where_they_are_required() {
    let disjoint = "ex:A owl:disjointWith ex:B .";
    for shapes in [
        on_p("sh:and ( [ sh:class ex:A ] [ sh:class ex:B ] )"),
        on_p("sh:class ex:A ], [ sh:path ex:p ; sh:class ex:B"),
    ] {
        finds(&(shapes + disjoint), "error[disjoint-classes]");
    }
    let rule = "a sh:TripleRule ; sh:condition ex:Both ; sh:subject sh:this ; sh:predicate ex:bad ; sh:object true";
    for shapes in [
        format!("ex:Both sh:class ex:A, ex:B . ex:S sh:targetClass ex:C ; sh:rule [ {rule} ] ."),
        on_p("sh:class ex:A ], [ sh:path ex:q ; sh:class ex:B"),
    ] {
        assert_eq!(found(&format!("{shapes} {disjoint}")), [""; 0], "{shapes}");
    }
}

#[test]
fn a_default_is_an_error_only_as_a_constant_that_violates() {
    assert_eq!(found(&on_p("sh:pattern '^http://example' ; sh:defaultValue sh:this")), [""; 0]);
    finds(&on_p("sh:minLength 1 ; sh:defaultValue '' ; sh:severity sh:Info"), "warning[value-fails-shape]");
}

#[test]
fn a_deactivated_shape_uses_no_term() {
    for shapes in
        [on_p("sh:class xsd:string ; sh:deactivated true"), on_p("sh:class xsd:string") + "ex:S sh:deactivated true ."]
    {
        assert_eq!(found(&shapes), [""; 0], "{shapes}");
    }
    finds(&on_p("sh:class xsd:string ; sh:deactivated false"), "error[class-is-datatype]");
}

#[test]
fn a_node_kind_is_no_class() {
    finds(&on_p("sh:class sh:IRI"), "did you mean sh:nodeKind sh:IRI?");
    finds("ex:S sh:targetClass sh:IRI ; sh:nodeKind sh:IRI .", "sh:IRI is a node kind");
}

const PLACED: &str = "ex:S sh:targetClass ex:C ;   # sh:mincount \"
  sh:description '''two
 lines''' ; sh:property [
    sh:path ex:é ; sh:mincount 1
  ], [ sh:path ex:q ;sh:mincount 2;sh:or(
     xsd:int ) ] ;
  sh:maxcount [ ex:a 1 ] .";

#[test]
fn a_finding_is_placed_at_its_statement_and_counts_its_repeats() {
    let (scratch, above) = (Scratch::world("", PLACED), PREFIXES.lines().count());
    let expected = [
        format!("shapes.ttl:{}:20: error[unknown-term]: sh:mincount is not a term of SHACL", above + 4),
        "  in ex:S, <http://example.org/é>, and in 1 more place".to_owned(),
        "  help: did you mean sh:minCount?".to_owned(),
    ];
    let text = scratch.sh("misshape lint -s shapes.ttl").exits(1).says("3 errors").stdout.clone();
    assert_eq!(text.lines().take(3).collect::<Vec<_>>(), expected);
    let findings = report(&scratch, "-s shapes.ttl");
    let places = [&findings[0]["others"][0], &findings[1], &findings[2]];
    let places = places.map(|it| (it["line"].as_u64().unwrap() as usize - above, it["column"].as_u64().unwrap()));
    assert_eq!(places, [(5, 22), (6, 6), (7, 3)]);
    assert_eq!(scratch.sh("sed -i 's/$/\\r/' shapes.ttl; misshape lint -s shapes.ttl").exits(1).stdout, text);
}

#[test]
fn a_string_is_placed_where_it_starts() {
    let scratch = Scratch::world("", &on_p("sh:maxLength 1 ; sh:in (\n'a' 'bb'\n'c'@en 22\n'dd')"));
    let place = |finding: &Value| (finding["line"].as_u64().unwrap(), finding["column"].as_u64().unwrap());
    assert_eq!(report(&scratch, "-s shapes.ttl").iter().map(place).collect::<Vec<_>>(), [(8, 5), (9, 8), (10, 1)]);
}

#[test]
fn another_syntax_gets_the_file_and_the_shape() {
    let scratch = Scratch::new();
    scratch.write("a.jsonld", r#"{"@id": "urn:S", "http://www.w3.org/ns/shacl#mincount": 1}"#);
    let text = scratch.sh("misshape lint -s a.jsonld").exits(1).stdout.clone();
    assert!(text.starts_with("a.jsonld: error[unknown-term]") && text.contains("in <urn:S>"), "{text}");
    scratch.write("a.nt", "# first\n\n<urn:S> <http://www.w3.org/ns/shacl#mincount> \"1\" .\n");
    assert!(scratch.sh("misshape lint -s a.nt").exits(1).stdout.starts_with("a.nt:3:1: "));
}

#[test]
fn annotations_stay_on_their_line() {
    let scratch = Scratch::new();
    scratch.turtle("a,b.ttl", &on_p("sh:pattern '%|\\n::stop-commands::x|'"));
    let text = scratch.sh("misshape lint -s a,b.ttl --github").exits(1).stdout.clone();
    assert!(text.starts_with("::warning file=a%2Cb.ttl,line=7,col=57,title=pattern-matches-everything::"), "{text}");
    assert!(text.lines().count() == 1 && text.contains("\"%25|"), "{text}");
}

#[test]
fn a_baseline_survives_moved_lines_and_accepts_nothing_new() {
    let scratch = Scratch::world("", PLACED);
    scratch.sh("misshape lint -s shapes.ttl --json > accepted.json").exits(1);
    let lint = "misshape lint -s moved.ttl --baseline accepted.json";
    scratch
        .turtle("moved.ttl", &format!("\n\nex:a ex:b [] .\n{PLACED}"))
        .sh(lint)
        .ok()
        .says("4 that the baseline accepts");
    scratch.turtle("moved.ttl", &format!("{PLACED} ex:S sh:property [ sh:path ex:r ; sh:mincount 1 ] ."));
    assert!(scratch.sh(lint).exits(1).says("1 error and").stdout.contains("in ex:S, ex:r\n"));
    scratch.sh("misshape lint -s shapes.ttl --baseline shapes.ttl").refuses("lint --json");
}

#[test]
fn rules_and_families_are_allowed_and_selected() {
    let scratch = Scratch::world("", &on_p("sh:minCount 0 ; sh:Class ex:A ; sh:flags 'i'"));
    let rules = |flags: &str| -> BTreeSet<String> {
        let findings = report(&scratch, &format!("-s shapes.ttl {flags}"));
        findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(rules("--allow misspelt"), ["incomplete-constraint".to_owned()].into());
    assert_eq!(rules("--allow unknown-term,checks-nothing --select style"), ["zero-minimum".to_owned()].into());
    scratch.sh("misshape lint -s shapes.ttl --allow unknown-trem").refuses("did you mean unknown-term?");
}

#[test]
fn an_imported_file_is_read_and_not_judged() {
    let scratch = Scratch::world("", &format!("ex:main owl:imports ex:parts . {}", on_p("sh:node ex:Part")));
    scratch.turtle("lib/parts.ttl", "ex:parts a owl:Ontology . ex:Part sh:class ex:A ; sh:mincount 1 .");
    scratch.sh("misshape lint -s shapes.ttl --imports lib").ok();
    assert_eq!(report(&scratch, "-s shapes.ttl")[0]["level"], "warning");
}

#[test]
fn the_gate_fails_on_an_error_that_is_neither_accepted_nor_skipped() {
    let clash = "ex:S sh:property [ sh:path ex:q ; sh:minLength 3 ; sh:maxLength 2 ] .";
    let scratch =
        Scratch::world("", &format!("{} {clash}", on_p("sh:minCount 1 ; sh:datatype xsd:Date ; sh:flags 'i'")));
    scratch.sh("misshape examples -s shapes.ttl --out tests").ok().says("shapes.ttl:7:").says("[unusable-property]");
    let test = |flags: &str| scratch.sh(format!("misshape test -s shapes.ttl tests {flags}"));
    let text = test("--junit junit.xml --html page.html").exits(1).says("2 errors").stdout.clone();
    assert!(text.contains("FAILED") && !text.contains("sh:flags"), "{text}");
    for report in [text, scratch.read("junit.xml"), scratch.read("page.html"), test("--json").exits(1).stdout.clone()] {
        assert!(report.contains("did you mean xsd:date?") && report.contains("unusable-property"), "{report}");
    }
    test("--allow unknown-term").exits(1).says("1 error");
    test("--allow unknown-term --allow impossible").ok();
    scratch.sh("misshape lint -s shapes.ttl --json > accepted.json").exits(1);
    test("--baseline accepted.json").ok();
    scratch.turtle("more.ttl", "ex:Unused a sh:NodeShape ; sh:minLength 'a' .");
    test("--baseline accepted.json -s more.ttl").exits(1).says("1 error");
    test("--baseline accepted.json -s more.ttl --on-unsupported skip").ok();
}
