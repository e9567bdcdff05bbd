//! `show`.

use crate::{
    common::{BUILDING, Scratch, WORLD},
    score::three_gaps,
};

#[test]
fn a_case_is_a_diff_with_prefixed_names_and_then_its_failures() {
    let scratch = three_gaps();
    let text = scratch.sh("misshape show suite").ok().stdout.clone();
    assert!(text.starts_with("case k03/case-000  3 injections, 3 failures, clue none\n"), "{text}");
    let case = scratch.json("suite/k03/case-000/case.json");
    let injections = case["injections"].as_array().unwrap();
    let name = injections.iter().position(|injection| injection["path"] == "<http://example.org/name>").unwrap();
    let failure = format!("from injection {name}\n    ex:room fails MinCount on ex:name\n");
    for part in ["- ex:room ex:name \"Lab\" .\n", "- ex:room ex:area \"1.50\"^^xsd:decimal .\n", &failure] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
    assert!(!text.contains(['\x1b', '<']), "{text}");
    assert_eq!(scratch.sh("misshape show suite --case k03/case-000").ok().stdout, text);
    scratch.sh("misshape show suite --case k03/case-001").refuses("no such case");
}

#[test]
fn repairs_are_those_of_the_suite() {
    let scratch = three_gaps();
    for (format, file) in [("sparql", "repair.ru"), ("patch", "repair.rdfp")] {
        let shown = scratch.sh(format!("misshape show suite --repair {format}"));
        assert_eq!(shown.ok().stdout, scratch.read(&format!("suite/k03/case-000/{file}")));
    }
}

#[test]
fn without_a_header_names_are_whole_and_only_blank_nodes_need_the_graph() {
    let scratch = three_gaps();
    scratch.sh(format!("misshape expand {WORLD} --quiet | misshape filter --kind remove > all")).ok();
    let show =
        |word: &str, flags: &str| scratch.sh(format!("grep '\"injection\".*{word}' all | misshape show {flags}"));
    let triple = "<http://example.org/room> <http://example.org/name> \"Lab\" .";
    assert!(show("Lab", "").ok().stdout.contains(&format!("- {triple}")));
    assert_eq!(show("Lab", "--repair patch").ok().stdout, format!("TX .\nA {triple}\nTC .\n"));
    assert!(show("Lab", "--repair sparql").ok().stdout.starts_with("INSERT DATA"));
    show("D1", "--repair sparql").refuses("--header");
    assert!(show("D1", "--repair sparql --header all").ok().stdout.contains("LIMIT 1"));
    assert_eq!(show("", "--repair patch").ok().stdout.lines().filter(|line| line.starts_with("# ")).count(), 3);
}

#[test]
fn nothing_that_a_terminal_would_obey_gets_through() {
    let shapes =
        r#"ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:p ; sh:minCount 1 ; sh:message "\u001B[2J\r\u0007" ] ."#;
    let scratch = Scratch::world(r#"ex:a ex:p "\u009B2J\u202E <http://example.org/kept>" ; ex:q 1 ."#, shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 1 -n 1 --out suite")).ok();
    for (flags, escape) in [("", r"\u"), ("--repair sparql", r"\U0000"), ("--repair patch", r"\u")] {
        let text = scratch.sh(format!("misshape show suite {flags}")).ok().stdout.clone();
        assert!(text.contains(&format!(r#""{escape}009B2J{escape}202E <http://example.org/kept>""#)), "{text}");
        assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
    }
}

#[test]
fn a_cut_stream_is_refused_unless_partial() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape expand {BUILDING} > all; head -n 3 all > cut")).ok();
    scratch.sh("misshape show cut").refuses("--partial");
    assert_eq!(scratch.sh("misshape show cut --partial | grep -c ^injection").ok().stdout, "2\n");
}
