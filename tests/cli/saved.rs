//! Files as people save them give the same result as clean ones.

use crate::{
    common::{BUILDING, Scratch, lines},
    universe::{end, header, injections, scratch},
};

/// Each writes `$clean` in another form, and prints the name to read it by.
const FORMS: [&str; 8] = [
    r"{ printf '\xef\xbb\xbf'; cat $clean; } > bom.$ext; echo bom.$ext",
    r"sed 's/$/\r/' $clean > crlf.$ext; echo crlf.$ext",
    r"head -c -1 $clean > open.$ext; echo open.$ext",
    r"{ echo; sed G $clean; } > blank.$ext; echo blank.$ext",
    r"cp $clean LOUD.${ext^^}; echo LOUD.${ext^^}",
    r#"cp $clean "bâtiment nº 1.$ext"; echo "bâtiment nº 1.$ext""#,
    r"{ head -c 9 $clean | gzip; tail -c +10 $clean | gzip; } > two.$ext.GZ; echo two.$ext.GZ",
    r"rm -f fifo.$ext; mkfifo fifo.$ext; timeout 60 cp $clean fifo.$ext &> /dev/null & echo fifo.$ext",
];

/// `command` reads the file `$file`.
#[track_caller]
fn every_form_is_the_same(scratch: &Scratch, clean: &str, command: &str) {
    let run = |form| scratch.capped(format!("clean={clean}; ext=${{clean##*.}}; file=$({form}); {command}"));
    let expected = run("echo $clean");
    assert!(!expected.ok().stdout.is_empty());
    for form in FORMS {
        assert!(run(form).ok().stdout == expected.stdout, "{clean}: {form}");
    }
}

#[test]
fn graphs() {
    let scratch = Scratch::building();
    scratch.sh("misshape canon -d model.ttl > model.nq").ok();
    for clean in ["model.ttl", "model.nq"] {
        every_form_is_the_same(&scratch, clean, r#"misshape canon -d "$file""#);
    }
    let draw = r#"misshape expand -d model.ttl -s "$file" | misshape draw | grep '"type":"case"'"#;
    every_form_is_the_same(&scratch, "shapes.ttl", draw);
}

#[test]
fn graphs_through_process_substitution_reach_later_stages() {
    let scratch = Scratch::building();
    let cases = |inputs| scratch.capped(format!("misshape expand {inputs} | misshape draw")).ok().all("case");
    assert_eq!(cases("--format turtle -d <(cat model.ttl) -s <(cat shapes.ttl)"), cases(BUILDING));
}

#[test]
fn records_and_weights() {
    let scratch = scratch();
    scratch.write("w.json", "{\n  \"ex:a\": 2\n}\n").sh("cp u u.jsonl").ok();
    every_form_is_the_same(&scratch, "u.jsonl", r#"misshape weight --weights w.json "$file""#);
    every_form_is_the_same(&scratch, "w.json", r#"misshape weight --weights "$file" u"#);
}

#[test]
fn records_that_another_tool_wrote_again() {
    let scratch = scratch();
    // Sorted keys, spaces, escapes where none is needed, and a whole number for a float.
    let sorted = lines([&header(None)].into_iter().chain(&injections()).chain([&end(None)]));
    let respelled =
        sorted.replace("\":", "\": ").replace('/', "\\/").replace("ex\\/a", "ex\\/\\u0061").replace(": 1.0", ": 1");
    for command in ["misshape filter --predicate ex:a,ex:b", "misshape weight --predicate ex:a=4"] {
        let outcome = scratch.feed(command, &respelled);
        assert_eq!(outcome.ok().records(), scratch.sh(format!("{command} u")).records());
        assert!(outcome.stdout.lines().all(|line| line.starts_with(r#"{"type":""#)));
    }
}

#[test]
fn an_unclear_file_gets_the_cause_and_the_cure() {
    let scratch = Scratch::building();
    for (script, words) in [
        ("misshape expand -s shapes.ttl < model.ttl", "--format"),
        ("iconv -f UTF-8 -t UTF-16 model.ttl > wide.ttl; misshape canon -d wide.ttl", "iconv"),
        ("gzip < model.ttl | misshape canon --format turtle", "gzip -dc"),
        ("cp model.ttl model.txt; misshape canon -d model.txt", "--format"),
        ("misshape draw model.ttl", "misshape expand"),
        ("misshape expand -s - < shapes.ttl", "both be read from stdin"),
    ] {
        scratch.capped(script).refuses(words);
    }
}

#[test]
fn swapped_files_and_missing_imports_get_one_warning_in_a_pipeline() {
    let scratch = Scratch::building();
    let swapped = scratch.capped("misshape expand -d shapes.ttl -s model.ttl");
    assert_eq!(swapped.ok().stderr.matches("swapped").count(), 1, "{}", swapped.stderr);
    scratch.turtle("more.ttl", "ex:shapes owl:imports ex:absent .");
    let outcome = scratch.capped(format!("misshape expand {BUILDING} -s more.ttl | misshape draw | misshape apply"));
    assert_eq!(outcome.ok().stderr.matches("owl:imports").count(), 1, "{}", outcome.stderr);
}
