//! A folder of examples: its manifest, and faults while it is changed.

use crate::{common::Scratch, test::prints};

const WRITE: &str = "misshape examples -s shapes.ttl --out tests";
const TEST: &str = "misshape test -s shapes.ttl tests";
const SHAPES: &str =
    "ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:size ; sh:minCount 1 ; sh:maxInclusive 10 ] .";
const EMPTY_BOX: &str = "tests/Box/size-minCount.invalid.ttl";

fn written() -> Scratch {
    let scratch = Scratch::world("", SHAPES);
    scratch.sh(WRITE).ok();
    scratch
}

fn loosen(scratch: &Scratch) {
    scratch.turtle("shapes.ttl", &SHAPES.replace("10", "20"));
}

#[test]
fn an_update_that_fails_changes_nothing() {
    let scratch = written();
    loosen(&scratch);
    let before = scratch.tree("");
    // To the writer, a limit on the size of files is a full disk.
    scratch.sh(format!("ulimit -f 1; {WRITE} --update")).refuses("too large");
    assert!(scratch.tree("") == before);
    scratch.sh(format!("{WRITE} --update && {TEST}")).ok();
}

#[test]
fn a_folder_that_a_killed_run_was_changing_is_refused() {
    let scratch = written();
    scratch.sh("mkdir tests/.misshape-old; mv tests/manifest.ttl tests/.misshape-old").ok();
    for command in [WRITE, TEST, &format!("{TEST}/Box")] {
        scratch.sh(command).refuses("was killed");
    }
}

#[test]
fn a_run_is_refused_if_the_folder_changed_under_it() {
    let scratch = written();
    loosen(&scratch);
    // The run has opened the folder by the time that it opens its shapes.
    let edit = "{ echo '# mine' >> tests/manifest.ttl; cp -r tests expected; cat shapes.ttl; } > late.ttl";
    let script = format!("mkfifo late.ttl; {edit} & misshape examples -s late.ttl --format ttl --out tests --update");
    scratch.sh(script).refuses("changed manifest.ttl during this run");
    assert!(scratch.tree("tests") == scratch.tree("expected"));
}

#[test]
fn what_a_person_added_to_the_manifest_stays() {
    let scratch = written();
    scratch.turtle("tests/mine.ttl", "ex:mine a ex:Box ; ex:size 1 .");
    let added = r#"
# About my test
<mine> a sht:Validate ; <urn:see> <../notes#1>, "a # b" ; # On its line
    mf:action [ sht:dataGraph <mine.ttl> ] ; mf:result [ sh:conforms true ] .
<Box/size-minCount.invalid> <urn:ticket> 456 .
"#;
    let manifest = scratch.read("tests/manifest.ttl").replace("mf:entries (", "mf:entries ( <mine>");
    let manifest =
        manifest.replace("MinCountConstraintComponent ;", "MinCountConstraintComponent ; sh:resultMessage 'Mind' ;");
    scratch.write("tests/manifest.ttl", manifest + added);
    loosen(&scratch);
    scratch.sh(format!("{WRITE} --update")).ok();
    let manifest = scratch.read("tests/manifest.ttl");
    for (words, count) in [
        ("# About my test\n# On its line\n<mine> a sht:Validate", 1),
        ("<mine>", 2),
        ("<../notes#1>", 1),
        ("# b", 1),
        ("sht:dataGraph <mine.ttl>", 1),
        ("<urn:ticket> 456", 1),
        ("sh:resultMessage \"Mind\"", 1),
        ("\n[] ", 0),
    ] {
        assert_eq!(manifest.matches(words).count(), count, "{words} in {manifest}");
    }
    scratch.sh(format!("{WRITE} && {TEST}")).ok();
    assert_eq!(scratch.read("tests/manifest.ttl"), manifest);
    // The manifest gives the verdict that the name does not.
    prints(scratch.turtle("tests/mine.ttl", "ex:mine a ex:Box .").sh(TEST).exits(1), "expected: valid");
}

#[test]
fn the_manifest_names_the_files_of_a_folder_of_shapes() {
    let scratch = Scratch::new();
    scratch.turtle("shapes/box.ttl", SHAPES).write("shapes/README", "");
    scratch.sh("misshape examples -s shapes --out tests").ok();
    assert!(scratch.read("tests/manifest.ttl").contains("@prefix shapes: <../shapes/box.ttl> .\n"));
    assert_eq!(scratch.read("tests/manifest.ttl").matches("box.ttl").count(), 1);
}

#[test]
fn a_listed_example_that_is_gone_fails_the_run() {
    let scratch = written();
    scratch.sh(format!("rm {EMPTY_BOX}")).ok();
    for command in [TEST, &format!("{TEST}/Box")] {
        prints(scratch.sh(command).exits(1), &format!("FAILED {EMPTY_BOX}\n"));
    }
    scratch.sh(format!("{TEST}/Box/minimal.valid.ttl; {WRITE}; {TEST}")).ok();
}

#[test]
fn a_written_folder_needs_a_valid_example() {
    let scratch = written();
    scratch
        .sh(r#"rm tests/Box/*.valid.ttl; sed -i 's|sht:dataGraph <[^>]*\.valid.ttl>|a sht:Other|' tests/manifest.ttl"#)
        .ok();
    prints(scratch.sh(TEST).exits(1), "no valid example");
    scratch.turtle("tests/mine.valid.ttl", "ex:mine a ex:Box ; ex:size 1 .").sh(TEST).ok();
}

#[test]
fn a_file_that_lost_its_text_fails_the_run() {
    for (harm, words) in [
        (": > tests/Box/minimal.valid.ttl", "or an empty one"),
        (": > tests/manifest.ttl", "cut short"),
        ("sed -i '/^<Box.size-minCount/,$d' tests/manifest.ttl", "cut short"),
    ] {
        prints(written().sh(format!("{harm}; {TEST}")).exits(1), words);
    }
}
