//! Files as they are published: odd terms, all of XML, other syntaxes, imports and large documents.

use crate::common::{Scratch, WORLD};

const NAMED: &str = "ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

fn xml(head: &str, body: &str) -> String {
    format!(
        "{head}<rdf:RDF xmlns:rdf='{RDF}' xmlns:ex='http://example.org/' xml:base='http://example.org/'>{body}</rdf:RDF>"
    )
}

/// What `canon` prints, with the two namespaces left out.
#[track_caller]
fn canon(name: &str, content: impl AsRef<[u8]>) -> String {
    let outcome = Scratch::new().write(name, content).run(&["canon", "-d", name]);
    outcome.ok().stdout.replace("http://example.org/", "").replace(RDF, "")
}

#[test]
fn odd_terms_survive_every_stage_and_a_suite() {
    let scratch = Scratch::world(
        "@prefix odd: <http://example.org/a b#> .
        odd:c a ex:Item ; ex:name 'x'@e . <http://example.org/a%20b#c> a ex:Item ; ex:name 'y'^^<urn:a|b> .
        <http://example.org/d#1#2> a ex:Item ; ex:name [ ex:see <http://example.org/50%{x}> ] .
        <http://example.org/[e]> a ex:Item ; ex:name 'z'@abcdefghijk .",
        NAMED,
    );
    let outcome = scratch.sh(format!("misshape generate {WORLD} -k 1 -n 20 --out suite"));
    assert_eq!(outcome.ok().says("read 7 terms with an ill-formed").stderr.matches("ill-formed").count(), 1);
    scratch.sh("misshape verify suite > /dev/null").ok();
    scratch.sh("cat data.ttl | misshape expand --format turtle -s shapes.ttl | misshape draw -k 4 -n 1 | misshape apply | misshape verify").ok();
    let files = scratch.tree("suite");
    let cases = files.keys().filter(|path| path.ends_with("case.json")).count();
    assert!(cases >= 4, "{cases}");
    for name in ["repair.ru", "repair.rdfp"] {
        let answers = files.iter().filter(|file| file.0.ends_with(name)).map(|(path, text)| {
            let (case, key) = (path.parent().unwrap(), if name == "repair.ru" { "sparql" } else { "patch" });
            serde_json::json!({ "case": case, key: text }).to_string() + "\n"
        });
        let scores = scratch.feed("misshape score suite", answers.collect::<String>()).ok().all("score");
        assert_eq!(scores.iter().filter(|score| score["isomorphic"] == true).count(), cases, "{name}");
    }
}

#[test]
fn an_odd_iri_keeps_its_characters() {
    let shapes = r#"ex:S sh:targetClass ex:Item ; sh:pattern '^[^ ]+$' ;
        sh:sparql [ sh:select "SELECT $this { $this <urn:p#1#2> 'x'@e FILTER(CONTAINS(STR($this), 'a b')) }" ] ."#;
    let scratch = Scratch::world("<urn:a b> a ex:Item ; <urn:p#1#2> 'x'@e . <urn:a%20b> a ex:Item .", shapes);
    let report = scratch.sh(format!("misshape validate {WORLD}")).exits(1).stdout.clone();
    assert_eq!(report.matches(r"#focusNode> <urn:a\u0020b>").count(), 2, "{report}");
    assert_eq!(report.matches("#focusNode>").count(), 2);
}

#[test]
fn an_unclosed_string_or_iri_is_not_taken_for_an_odd_one() {
    for (name, text, words) in [
        ("a.ttl", "<urn:a> <urn:p> \"x .\n<urn:a> <urn:q> y\" .", "a.ttl:1:17: this string has no closing quote"),
        ("a.ttl", "<urn:a> <urn:p> <urn:b , <urn:c> .", "a.ttl:1:17: "),
        ("a.ttl", "<urn:a> <urn:p> '', \"\"\"x .\n<urn:a> <urn:q> 'y' .", "a.ttl:1:21: this long string"),
        ("a.ttl", "PREFIX e: <urn:>\ne:a e:caf\\u00E9 1 .", "a.ttl:2:10: in a prefixed name"),
        ("a.trig", "PREFIX e: <urn:>\n{ e:a\\-b e:p e:c\\d }", "a.trig:2:17: in a prefixed name"),
        ("a.nq", "<urn:a> <urn:p> <urn:b <urn:g> .", "no closing >"),
        ("a.nt", "<urn:a> <urn:p> \"x .\n<urn:a> <urn:q> y\" .", "a.nt:1:"),
        ("a.nt", "<a> <urn:p> <urn:b> .", "no scheme"),
        ("a.nt", "<urn:a> <urn:p> <urn:b> <urn:g> .", "a.nt:1:"),
    ] {
        Scratch::new().write(name, text).run(&["canon", "-d", name]).refuses(words);
    }
}

#[test]
fn lines_mean_the_same_however_they_are_spelled() {
    let plain = "<urn:a> <urn:p> \"x\" .\n<urn:a> <urn:p> \"x\"@en-gb <urn:g> .\n<urn:a> <urn:p> \"é\\t\"^^<urn:t> .\n";
    let other = "<urn:\\u0061> <urn:p> \"x\"^^<http://www.w3.org/2001/XMLSchema#string> .\r\n# note\n\
        <urn:a> <urn:p> \"x\"^^<http://www.w3.org/2001/XMLSchema#string> .\n\
        <urn:a> <urn:p> \"x\"@en-GB <urn:g> .\n<urn:a>\t<urn:p>\"\\u00E9\t\"^^<urn:t>. # note";
    assert_eq!(canon("a.nq", plain), plain);
    assert_eq!(canon("a.nq", other), plain);
}

#[test]
fn xml_is_read_as_xml() {
    let entities =
        "<!DOCTYPE rdf:RDF [ <!-- <b> --> <!ENTITY b '&a;b'> <!ENTITY a \"a\"> <!ENTITY p '<ex:p>1</ex:p>'> ]>";
    for (head, body, expected) in [
        (entities, "<rdf:Description rdf:about='&b;'>&p;</rdf:Description>", "<ab> <p> \"1\" .\n"),
        ("", "<ex:p>a<!-- b --> <![CDATA[<c>]]><?d?>&#13;\r\n</ex:p>", "<s> <p> \"a <c>\\r\\n\" .\n"),
        ("", "<rdf:Description about='s' ex:p='a\n\tb&#9;'/>", "<s> <p> \"a  b\\t\" .\n"),
        ("\n<?xml version='1.0'?>", "<rdf:Description xml:base='a/' rdf:ID='1' ex:p=''/>", "<a/#1> <p> \"\" .\n"),
        (
            "",
            "<rdf:Description rdf:about='s' xml:lang='en'><ex:p xml:lang=''>x</ex:p></rdf:Description>",
            "<s> <p> \"x\" .\n",
        ),
        ("", "<ex:p xml:lang='en_US'>x</ex:p>", "<s> <p> \"x\"@en-us .\n"),
        ("", "<ex:p rdf:parseType='Other'/>", "<s> <p> \"\"^^<XMLLiteral> .\n"),
        (
            "",
            "<ex:p rdf:parseType='Literal'>a &amp; <ex:b z='1' a='2'><ex:c/></ex:b></ex:p>",
            r#"<s> <p> "a &amp; <ex:b xmlns:ex=\"\" a=\"2\" z=\"1\"><ex:c></ex:c></ex:b>"^^<XMLLiteral> .
"#,
        ),
    ] {
        let about = format!("<rdf:Description rdf:about='s'>{body}</rdf:Description>");
        assert_eq!(canon("a.rdf", xml(head, if body.starts_with("<ex:p") { &about } else { body })), expected);
    }
    let nested = "<ex:T rdf:about='s'><ex:p rdf:type='C'/><ex:q rdf:nodeID='1'/><ex:r rdf:parseType='Resource'><rdf:li>x</rdf:li></ex:r>
        <ex:l rdf:parseType='Collection'><ex:T rdf:nodeID='1'/></ex:l></ex:T>";
    let turtle = format!(
        "@base <http://example.org/> . <s> a <T> ; <p> [ a <C> ] ; <q> _:n ; <r> [ <{RDF}_1> 'x' ] ; <l> ( _:n ) . _:n a <T> ."
    );
    assert_eq!(canon("a.rdf", xml("", nested)), canon("a.ttl", turtle));
    let bare = format!("<T xmlns='http://example.org/' xmlns:r='{RDF}' xml:base='http://example.org/' r:about='s'/>");
    assert_eq!(canon("a.rdf", bare), "<s> <type> <T> .\n");
}

#[test]
fn xml_is_read_in_its_own_encoding() {
    for (encoding, text) in
        [("ISO-8859-1", "é"), ("windows-1252", "€"), ("Shift_JIS", "日本"), ("UTF-16", "é日"), ("UTF-16BE", "é")]
    {
        let head = format!("<?xml version='1.0' encoding='{encoding}'?>");
        let scratch = Scratch::new();
        scratch.write("utf8", xml(&head, &format!("<rdf:Description rdf:about='s' ex:p='{text}'/>")));
        let outcome = scratch.sh(format!("iconv -f UTF-8 -t {encoding} utf8 > a.rdf; misshape canon -d a.rdf"));
        assert!(outcome.ok().stdout.ends_with(&format!(" \"{text}\" .\n")), "{encoding}");
    }
}

#[test]
fn xml_that_is_cut_anywhere_is_refused() {
    let whole = xml("", "<ex:T rdf:about='a'><ex:p>text</ex:p></ex:T>");
    for end in (whole.find("<ex:T").unwrap()..whole.len()).step_by(3) {
        Scratch::new().write("a.rdf", &whole[..end]).run(&["canon", "-d", "a.rdf"]).refuses("truncated");
    }
}

#[test]
fn json_ld_loses_nothing_in_silence() {
    let kept = r#"{"@context": {"@vocab": "http://example.org/"}, "@id": "http://example.org/a b",
        "p": [{"@id": "_:x/1", "q": {"@value": "v", "@language": "en_GB"}}]}"#;
    let turtle = "@base <http://example.org/> . <a b> <p> [ <q> 'v'@en-GB ] .";
    assert_eq!(canon("a.jsonld", kept), canon("a.ttl", turtle));
    let scratch = Scratch::new();
    scratch.write("a.jsonld", r#"{"@context": {"p": "urn:p"}, "@id": "urn:a", "p": "x", "part": {"p": "y"}}"#);
    assert_eq!(scratch.sh("misshape canon -d a.jsonld").ok().says("\"part\"").stdout, "<urn:a> <urn:p> \"x\" .\n");
}

#[test]
fn what_is_not_read_is_named() {
    let owl = "<Ontology xmlns='http://www.w3.org/2002/07/owl#'><Declaration/></Ontology>";
    let reified = xml("", "<ex:T><ex:p rdf:annotationNodeID='n'>x</ex:p></ex:T>");
    let quoted = xml("", "<ex:T><ex:p rdf:parseType='Triple'><ex:T rdf:about='a'/></ex:p></ex:T>");
    let directed = xml("", "<ex:T rdf:version='1.2' xmlns:i='http://www.w3.org/2005/11/its' i:dir='rtl'/>");
    let defaults = xml("<!DOCTYPE rdf:RDF [ <!ATTLIST ex:T ex:p CDATA 'x'> ]>", "<ex:T/>");
    for (name, text, words) in [
        ("a.rdf", &*reified, "RDF 1.2"),
        ("a.rdf", &quoted, "RDF 1.2"),
        ("a.rdf", &directed, "RDF 1.2"),
        ("a.rdf", &defaults, "attribute defaults"),
        ("a.jsonld", r#"{"urn:p": {"@id": "urn:b", "@annotation": {"urn:q": 1}}}"#, "RDF 1.2"),
        ("a.ttl", "<< <urn:a> <urn:p> 1 >> <urn:q> 2 .", "RDF-star"),
        ("a.ttl", "<urn:a> <urn:p> 1 {| <urn:q> 2 |} .", "RDF-star"),
        ("a.nt", "<urn:a> <urn:p> <<( <urn:a> <urn:p> <urn:b> )>> .", "RDF-star"),
        ("a.shaclc", "", "compact syntax"),
        ("a.shacl", "PREFIX ex: <urn:>\nshape ex:S {\n}", "compact syntax"),
        ("a.owl", owl, "OWL/XML"),
        ("a.owl", "Prefix(:=<urn:>)\nOntology()", "functional syntax"),
        ("a.owl", "@prefix ex: <urn:> .", "looks like Turtle"),
        ("a.ttl", "<!DOCTYPE html>\n<html></html>", "web page"),
        ("a.ttl", "<urn:g> { }", "TriG"),
        ("a.ttl", "<urn:S> <https://www.w3.org/ns/shacl#targetNode> <urn:a> .", "namespace <https:"),
        ("a.ttl", "<urn:S> <http://www.w3.org/ns/shacl/path> <urn:a> .", "namespace"),
    ] {
        Scratch::world("", "").write(name, text).run(&["validate", "-d", "data.ttl", "-s", name]).refuses(words);
    }
    let scratch = Scratch::world("ex:a a ex:Item .", "");
    for namespace in ["http://www.w3.org/ns/shalc#", "http://www.w3.org/ns/shacl#/", "http://example.org/shacl#"] {
        scratch.write("z.ttl", format!("@prefix sh: <{namespace}> . <urn:S> sh:targetClass <urn:C> ."));
        scratch.sh(format!("misshape validate {WORLD} -s z.ttl")).refuses(namespace);
    }
    let near = format!("{NAMED} ex:T <https://www.w3.org/ns/shacl#maxLength> 1 .");
    scratch.turtle("near.ttl", &near).sh("misshape validate -d data.ttl -s near.ttl").refuses("<https:");
    scratch.sh("misshape validate -d data.ttl -s near.ttl --on-unsupported skip").exits(1).says("<https:");
}

#[test]
fn a_folder_with_more_than_is_read_is_refused() {
    let scratch = Scratch::world("ex:a a ex:Item .", "");
    scratch.turtle("all/a.shacl", NAMED).turtle("all/tests/a.valid.ttl", "ex:a ex:p 1 .");
    let validate = |flags| scratch.sh(format!("misshape validate -d data.ttl -s all {flags}"));
    assert!(!validate("").exits(1).stderr.contains("warning"));
    validate("-d all").refuses("subfolder all/tests");
    let report =
        "[] sh:conforms false ; sh:result [ sh:focusNode ex:a ; sh:resultPath [ sh:inversePath ex:p ] ; sh:value 1 ] .";
    scratch.turtle("all/tests/report.ttl", report).turtle("all/tests/b.valid.ttl", "ex:g sh:shapesGraph ex:all .");
    validate("").exits(1);

    // A parameter makes a shape of its subject, which needs no type or target.
    for shape in ["ex:T sh:class ex:Other .", "ex:T sh:or ( ex:U ex:V ) .", "ex:T sh:deactivated true ."] {
        scratch.turtle("all/more/deep/b.ttl", shape);
        validate("").refuses("subfolder all/more/deep");
    }
    scratch.turtle("all/more/deep/b.ttl", "ex:T sh:targetNode ex:a ; sh:class ex:Other .");
    validate("").refuses("subfolder all/more/deep");
    validate("--on-unsupported skip").exits(1).says("all/more/deep/b.ttl").says("1 failure");
    validate("-s all/more/deep").exits(1).says("2 failures");
    validate("--imports all/more").exits(1).says("1 failure");
    scratch.turtle("all/d.txt", NAMED).write("all/NOTES", "See http://www.w3.org/ns/shacl#targetClass.");
    validate("-s all/more/deep").refuses("all/d.txt");
    scratch.write("all/d.txt", "").write("all/c.shaclc", "");
    validate("-s all/more/deep").refuses("c.shaclc");
}

#[test]
fn relative_iris_of_two_folders_are_not_merged() {
    let scratch = Scratch::world("", NAMED);
    scratch.turtle("a/x.ttl", "<#it> ex:name 1 . <one> ex:name 1 .").turtle("b/x.ttl", "<#it> a ex:Item .");
    scratch
        .turtle("b/y.ttl", "<one> a ex:Item .")
        .turtle("a/y.ttl", "<one> a ex:Item .")
        .turtle("c/x.ttl", "<#other> ex:p 1 .");
    scratch.turtle("c/z.ttl", "<one> sh:deactivated true .");
    let validate = |flags| scratch.sh(format!("misshape validate -s shapes.ttl -d a/x.ttl {flags}"));
    validate("-d b/x.ttl").refuses("<file:///x.ttl#it>");
    validate("-d b/y.ttl").refuses("<file:///one>");
    validate("-s b/y.ttl -s c/z.ttl").refuses("<file:///one>");
    validate("-d b/x.ttl --base urn:one").ok();
    validate("-d a/y.ttl -d c/x.ttl").ok();
    let query = "sh:targetNode ex:a ; sh:sparql [ sh:select 'SELECT $this { $this <p> 1 }' ] .";
    scratch.turtle("q.ttl", &format!("@base <http://one/> . ex:Q {query}")).turtle("r.ttl", &format!("ex:R {query}"));
    validate("-s q.ttl").ok();
    validate("-s q.ttl -s r.ttl").refuses("relative IRI <p>");
}

#[test]
fn no_verdict_rests_on_a_shape_that_an_unmet_import_may_define() {
    let shapes = "<urn:main> owl:imports <urn:parts> . <urn:parts> a owl:Ontology ; rdfs:label 'Parts' .
        ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:part ; sh:or ( ex:Part [ sh:nodeKind sh:Literal ] ) ] .";
    let scratch = Scratch::world("ex:a a ex:Item ; ex:part 1 .", shapes);
    scratch.sh(format!("misshape validate {WORLD}")).ok().says("ex:Part");
    scratch.turtle("data.ttl", "ex:a a ex:Item ; ex:part ex:b .");
    scratch.sh(format!("misshape validate {WORLD}")).refuses("ex:Part").says("<urn:parts>");
    scratch.sh("misshape test -s shapes.ttl --valid data.ttl").refuses("ex:Part");
    scratch.sh(format!("misshape validate {WORLD} --on-unsupported skip")).ok();
    scratch.turtle("lib/parts.ttl", "<urn:parts> a owl:Ontology . ex:Part sh:class ex:Piece .");
    assert_eq!(scratch.results("--imports lib"), ["a Or"]);
    assert_eq!(scratch.results("-s lib"), ["a Or"]);
    for hollow in ["ex:Part a sh:NodeShape .", "ex:Part sh:nodeKind sh:IRI . ex:Imported sh:targetClass ex:Item ."] {
        scratch.turtle("more.ttl", hollow).sh(format!("misshape validate {WORLD} -s more.ttl")).refuses("not defined");
    }
    let own = "ex:S rdfs:isDefinedBy ex:main . ex:main a owl:Ontology ; owl:imports <http://example.com/other> .";
    scratch.turtle("own.ttl", own).sh(format!("misshape validate {WORLD} -s own.ttl")).ok();
    scratch.turtle("own.ttl", &own.replace("example.com", "example.org"));
    scratch.sh(format!("misshape validate {WORLD} -s own.ttl")).refuses("ex:Part");
    let rule = "ex:S sh:rule [ sh:condition ex:Whole ; sh:subject sh:this ; sh:predicate ex:p ; sh:object 1 ] .";
    scratch.turtle("rule.ttl", rule).sh("misshape validate -s shapes.ttl -s rule.ttl -d rule.ttl").refuses("ex:Whole");
}

#[test]
fn now_is_the_present_in_validate() {
    let shapes =
        "ex:S sh:targetNode ex:a ; sh:sparql [ sh:select 'SELECT $this { $this ex:at ?t FILTER(?t > NOW()) }' ] .";
    let scratch = Scratch::world("", shapes);
    let at = |when| {
        let stamp = scratch.sh(format!("date -u -d '{when}' +%FT%TZ")).ok().stdout.clone();
        scratch.turtle("data.ttl", &format!("ex:a ex:at '{}'^^xsd:dateTime .", stamp.trim())).results("")
    };
    assert_eq!((at("now").len(), at("10 minutes").len()), (0, 1));
}

#[test]
fn shapes_in_the_data_apply() {
    let scratch = Scratch::world(&format!("{NAMED} ex:good a ex:Item ; ex:name 'Kettle' . ex:bad a ex:Item ."), "");
    let report = scratch.sh("misshape validate --format turtle < data.ttl").exits(1).stdout.clone();
    assert_eq!(report.matches("#focusNode>").count(), 1);
    scratch
        .sh("misshape expand -d data.ttl | misshape draw -k 1 -n 1 | misshape apply | misshape verify --out suite")
        .ok();
    scratch.sh("misshape verify suite; ! grep Kettle suite/shapes.ttl").ok();
    scratch.turtle("plain.ttl", "ex:a a ex:Item .").sh("misshape validate -d plain.ttl").refuses("--shapes");
}

#[test]
fn imports_are_followed_through_versions_and_cycles() {
    let scratch = Scratch::world(
        "ex:model owl:imports <urn:classes> . ex:a a ex:Pot . ex:b a ex:Pot ; ex:name 1 .",
        "<urn:main> a owl:Ontology ; owl:imports <urn:names:2>, <urn:absent> .",
    );
    let other = "ex:Other sh:targetNode ex:b ; sh:class ex:None .";
    scratch
        .turtle("lib/1.ttl", &format!("<urn:names> owl:versionIRI <urn:names:1> . {other}"))
        .turtle("lib/2.ttl", "<urn:names> owl:versionIRI <urn:names:2> ; owl:imports <urn:main>, <urn:deep#> .")
        .turtle("lib/sub/deep.ttl", &format!("<urn:deep> a owl:Ontology ; owl:imports <urn:names> . {NAMED}"))
        .turtle("lib/classes.ttl", &format!("<urn:classes> a owl:Ontology . ex:Pot rdfs:subClassOf ex:Item . {other}"))
        .write("lib/broken.ttl", "oops");
    let outcome = scratch.sh(format!("misshape validate {WORLD} --imports lib"));
    assert_eq!(outcome.exits(1).says("<urn:absent>").says("broken.ttl").stdout.matches("#focusNode>").count(), 1);
    assert!(outcome.stdout.contains("MinCount") && !outcome.stderr.contains("urn:deep"), "{}", outcome.stderr);
    scratch.sh(format!("misshape expand {WORLD} --imports lib | misshape draw -k 1 -n 1 | misshape apply | misshape verify --out suite")).ok();
    scratch.sh("rm -r lib; misshape verify suite").ok();
}

#[test]
fn written_labels_are_kept_and_no_others() {
    let scratch = Scratch::world("_:c1e09b54fd2483aa6e0d3b8915f27c4a ex:p [] .", "");
    let run = || scratch.sh("misshape canon -d data.ttl --keep-labels").ok().stdout.clone();
    assert!(run().starts_with("_:c1e09b54fd2483aa6e0d3b8915f27c4a <http://example.org/p> _:b"));
    assert_eq!(run(), run());
}

/// Each statement has something that looks like the end of one, and each depends on a directive or graph before it.
#[test]
fn a_document_is_read_across_its_blocks() {
    let (mut trig, mut quads) = (String::new(), String::new());
    let filler = "x".repeat(900);
    for n in 0..1500 {
        let (g, pause) = (n / 500, format!(" .\n{filler} .\n"));
        if n % 500 == 0 {
            let directives = [
                format!("@prefix p: <urn:{g}:> ."),
                format!("prefix\np: <urn:{g}:>"),
                format!("@prefix p:<urn:{g}:>."),
            ];
            trig += &format!(
                "{}\n{} BASE <http://e/{g}/>\nGRAPH p:g # {{\n{{\n",
                if n > 0 { "}" } else { "" },
                directives[g]
            );
        }
        trig += &format!("<s{n}> p:a\\.\n '''it's \\'''{pause}''' ; # \"\"\" .\n p:b _:shared, \"#\\\"\", <#'>, 1.\n");
        let long = format!("\"it's '''{}\"", pause.replace('\n', "\\n"));
        let integer = "\"1\"^^<http://www.w3.org/2001/XMLSchema#integer>";
        for (p, o) in [
            ("a.", &*long),
            ("b", "_:shared"),
            ("b", "\"#\\\"\""),
            ("b", &format!("<http://e/{g}/#'>")),
            ("b", integer),
        ] {
            quads += &format!("<http://e/{g}/s{n}> <urn:{g}:{p}> {o} <urn:{g}:g> .\n");
        }
    }
    assert!(canon("a.trig", format!("{trig}}}")) == canon("a.nq", quads));
    let line = trig.lines().count() + 1;
    Scratch::new()
        .write("a.trig", trig + "  oops }")
        .run(&["canon", "-d", "a.trig"])
        .refuses(&format!("a.trig:{line}:3: "));
}
