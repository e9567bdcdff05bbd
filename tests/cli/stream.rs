//! What every stage makes of a stream: joined, reordered, cut, or without its header.

use crate::{
    common::{BUILDING, Scratch},
    universe::{ids, injection, injections, scratch, whole},
};
use serde_json::json;

/// With shards `1`, `2` and `3` of three.
fn shards() -> Scratch {
    let (scratch, all) = (scratch(), injections());
    for (i, records) in [(1, &all[..2]), (2, &all[2..]), (3, &[])] {
        scratch.write(&i.to_string(), whole(records, Some(&format!("{i}/3"))));
    }
    scratch
}

#[test]
fn streams_can_be_joined_and_reordered() {
    let scratch = shards();
    let outcome = scratch.sh("cat 1 2 3 | tac | misshape filter --predicate ex:b | misshape weight --balance kind");
    assert_eq!(ids(&outcome), [4]);
    assert_eq!((outcome.all("header").len(), outcome.all("end").len()), (3, 3));
}

#[test]
fn a_shard_that_is_wrong_is_named() {
    let scratch = shards();
    for (input, words) in [
        ("cat 1 3", "shard 2/3 is missing"),
        ("cat 1", "shards 2/3, 3/3 are missing"),
        ("cat 1 2 3 2", "shard 2/3 is here twice"),
        ("cat 1 <(head -n 2 2) 3", "shard 2/3 has no `end`"),
        ("cat 1 <(head -c 400 2) 3", "shard 2/3 was cut"),
        ("cat 1 3 <(head -c 400 2)", "shard 2/3 was cut"),
        ("cat 1 <(sed s/w1/w2/ 2) 3", "mixed worlds: shard 2/3"),
        ("cat 1 <(misshape filter --max-edits 1 2) 3", "shard 2/3 was made with other settings"),
    ] {
        scratch.sh(format!("{input} | misshape weight --balance kind")).refuses(words);
    }
    scratch.write("2", "").sh("misshape weight --balance kind 1 2 3").refuses("2: the input is empty");
}

#[test]
fn partial_accepts_a_cut_stream_for_the_stages_after_it_too() {
    let scratch = shards();
    scratch.sh("head -n 2 1 | misshape filter").refuses("--partial");
    for cut in ["head -n 2 1", "head -n 3 1 | head -c -20"] {
        let outcome = scratch.sh(format!("{cut} | misshape filter --partial | misshape weight --balance kind"));
        assert_eq!(ids(&outcome), [1]);
        assert_eq!(outcome.one("end")["partial"], true);
    }
}

#[test]
fn partial_accepts_a_shard_that_was_cut_before_another() {
    let outcome = shards().sh("{ head -n 2 1 | head -c -20; cat 1; } | misshape filter --partial");
    assert_eq!(ids(&outcome), ids(&shards().sh("misshape filter 1")));
}

#[test]
fn a_header_is_needed_only_for_prefixes_and_can_be_lent() {
    let scratch = scratch();
    scratch.sh("grep injection u > bare").ok();
    assert_eq!(ids(&scratch.sh("misshape filter --shape http://ex/T bare | misshape weight")), [2]);
    scratch.sh("misshape filter --shape ex:T bare").refuses("--header");
    let outcome = scratch.sh("misshape filter --header u --shape ex:T bare | misshape weight");
    assert_eq!(ids(&outcome), [2]);
    assert_eq!(outcome.one("header")["world"], "w1");
    scratch.sh("misshape filter --header bare bare").refuses("no header");
}

#[test]
fn what_is_no_record_is_named_with_its_line() {
    let scratch = scratch();
    for (input, words) in [
        ("", "stdin: the input is empty"),
        ("\n \n", "stdin: the input is empty"),
        ("<a:s> <a:p> <a:o> .\n", "stdin:1: this is RDF"),
        ("@prefix a: <a:> .\n", "misshape expand"),
        ("{\n  \"type\": \"header\"\n}\n", "jq -c"),
        ("\n{\"id\":1}\n", "stdin:2: this JSON has no `type`"),
        ("{\"type\":\"\\u001b[2J\"}", "is not a type of record"),
        ("{\"type\":\"injection\"}", "missing field `id`"),
        ("{\"type\":\"header\",\"format\":2,\"world\":{}}", "format 2"),
    ] {
        let outcome = scratch.feed("misshape filter", input);
        assert!(!outcome.refuses(words).stderr.contains('\x1b'));
    }
    scratch.sh("misshape filter --shape ex:S").refuses("error: stdin: the input is empty");
    scratch.feed("misshape filter", b"\xff\xfe{\0}\0").refuses("UTF-16");
    scratch.feed("misshape filter", b"{\"type\":\"\xe9\"}").refuses("not UTF-8");
    let deep = format!("{{\"type\":\"end\",\"x\":{}}}", "[".repeat(100_000));
    scratch.feed("misshape filter", deep).refuses("stdin:1");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let scratch = scratch();
    let many: Vec<_> = (0..2000).map(|n| injection(n, &["remove"], &["a"], json!({}))).collect();
    assert_eq!(scratch.write("many", whole(&many, None)).sh("misshape filter many | head -n 1").ok().stderr, "");
    scratch.sh("misshape filter u > /dev/full").refuses("stdout");
}

#[test]
fn a_later_stage_finds_the_graphs_wherever_they_are() {
    let scratch = Scratch::building();
    let cases = |script: &str| scratch.sh(script.replace("DRAW", "misshape draw -k 2 -n 2")).ok().all("case");
    let expected = cases(&format!("misshape expand {BUILDING} > u; DRAW u"));
    assert_eq!(expected.len(), 2);
    for script in [
        "misshape canon -d model.ttl | misshape expand -s shapes.ttl | tac | DRAW",
        "misshape expand -d model.ttl -s shapes.ttl --embed > e; mkdir away; cd away; misshape filter ../e | DRAW",
        "grep '\"injection\"' u > bare; DRAW --header u bare",
        "cd away; DRAW --header ../e ../bare",
        "DRAW -d model.ttl -s shapes.ttl bare",
        "cd away; DRAW -d ../model.ttl -s ../shapes.ttl ../u",
    ] {
        assert_eq!(cases(script), expected, "{script}");
    }
    scratch.sh("misshape draw bare").refuses("--header");
    scratch.sh("cd away; misshape draw ../u").refuses("--data");
    scratch.sh("grep -v '\"type\":\"quads\"' e | misshape draw").refuses("`quads` records");
    scratch.sh("misshape draw --no-infer u").refuses("world");
    scratch.sh("sed -i s/Lobby/Foyer/ model.ttl; misshape draw u").refuses("has changed");
}

#[test]
fn a_suite_is_a_stream_of_cases() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape generate {BUILDING} -k 2 -n 3 --out made; rm *.ttl; mv made suite")).ok();
    let outcome = scratch.sh("misshape filter --id k02/case-001 suite | misshape apply | misshape verify");
    assert_eq!(outcome.ok().one("case")["id"], "k02/case-001");
    scratch.sh("mkdir plain; misshape filter plain").refuses("not a suite");
}
