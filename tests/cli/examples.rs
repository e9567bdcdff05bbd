//! `examples`: the files that it writes, and running it again.

use crate::common::Scratch;

const WRITE: &str = "misshape examples -s shapes.ttl --out tests";
const TEST: &str = "misshape test -s shapes.ttl tests";
const DATASET: &str = "ex:DatasetShape sh:targetClass ex:Dataset ;
    sh:property [ sh:path ex:publisher ; sh:minCount 1 ; sh:class ex:Agent ] ,
        [ sh:path ex:size ; sh:maxCount 1 ; sh:maxInclusive 10 ] ,
        [ sh:path ex:theme ; sh:in (ex:health ex:water) ] .";

fn written(shapes: &str) -> Scratch {
    let scratch = Scratch::world("", shapes);
    scratch.sh(format!("{WRITE} && {TEST} --min-coverage 100")).ok();
    scratch
}

#[test]
fn files_are_named_for_people_and_stand_alone() {
    let scratch = written(DATASET);
    let names: Vec<String> = scratch.tree("tests").keys().map(|path| path.display().to_string()).collect();
    let invalid: Vec<&str> =
        names.iter().filter_map(|name| name.strip_prefix("Dataset/")?.strip_suffix(".invalid.ttl")).collect();
    assert_eq!(invalid, ["publisher-class", "publisher-minCount", "size-maxCount", "size-maxInclusive", "theme-in"]);
    assert!(
        scratch.exists("tests/Dataset/minimal.valid.ttl")
            && scratch.read("tests/manifest.ttl").contains("sht:Validate")
    );
    let text = scratch.read("tests/Dataset/publisher-minCount.invalid.ttl");
    assert!(
        text.starts_with("# Invalid: ex:dataset has no ex:publisher.\n")
            && text.ends_with("\nex:dataset a ex:Dataset .\n"),
        "{text}"
    );
    for name in names.iter().filter(|name| name.ends_with("valid.ttl")) {
        let report = scratch.sh(format!("misshape validate --graph-mode data -s shapes.ttl tests/{name}"));
        assert_eq!(report.stdout.matches("#focusNode").count(), usize::from(name.contains(".invalid.")), "{name}");
    }
}

#[test]
fn looser_and_stricter_shapes_both_fail() {
    let scratch = written(DATASET);
    for (old, new) in [
        ("sh:minCount 1 ;", ""),
        ("sh:maxInclusive 10", "sh:maxInclusive 11"),
        ("sh:maxInclusive 10", "sh:maxInclusive 9"),
        ("sh:maxCount 1", "sh:maxCount 2"),
        ("ex:health ", ""),
        ("ex:theme ;", "ex:theme ; sh:minCount 1 ;"),
        ("ex:publisher ;", "ex:publisher ; sh:maxCount 1 ;"),
    ] {
        scratch.turtle("shapes.ttl", &DATASET.replace(old, new)).sh(TEST).exits(1);
    }
}

#[test]
fn a_shape_that_two_hold_is_guarded_through_each() {
    let shapes = "ex:Name sh:path ex:name ; sh:minCount 1 .
        ex:A sh:targetClass ex:Cat ; sh:property ex:Name . ex:B sh:targetClass ex:Dog, ex:Fox ; sh:property ex:Name .";
    let scratch = written(shapes);
    for (old, new) in [
        ("ex:Cat ; sh:property ex:Name", "ex:Cat"),
        ("ex:Fox ; sh:property ex:Name", "ex:Fox"),
        (", ex:Fox", ""),
        ("ex:Dog, ", ""),
    ] {
        scratch.turtle("shapes.ttl", &shapes.replace(old, new)).sh(TEST).exits(1);
    }
}

#[test]
fn a_second_run_keeps_what_holds_adds_what_is_new_and_reports_the_rest() {
    let scratch = written(DATASET);
    scratch.turtle("tests/Dataset/mine.valid.ttl", "ex:a ex:b ex:c .").write("tests/notes.txt", "mine");
    let first = scratch.tree("tests");
    assert_eq!(scratch.sh(format!("{WRITE} --seed 5")).ok().stdout, "");
    assert!(scratch.tree("tests") == first);

    let more = format!("{DATASET} ex:DatasetShape sh:property [ sh:path ex:note ; sh:datatype xsd:string ] .");
    assert!(
        scratch
            .turtle("shapes.ttl", &more)
            .sh(WRITE)
            .ok()
            .stdout
            .contains("added tests/Dataset/note-datatype.invalid.ttl")
    );
    let second = scratch.tree("tests");
    assert!(first.iter().all(|(path, text)| path.ends_with("manifest.ttl") || second[path] == *text));

    let stale = "tests/Dataset/size-maxCount.invalid.ttl";
    let report = scratch.turtle("shapes.ttl", &more.replace("sh:maxCount 1 ;", "")).sh(WRITE);
    assert!(report.exits(1).says("--update").stdout.contains(stale) && scratch.exists(stale));
    scratch.sh(format!("{WRITE} --update && {TEST} --min-coverage 100")).ok();
    assert!(!scratch.exists(stale) && scratch.exists("tests/Dataset/mine.valid.ttl"));
}

#[test]
fn a_run_that_asks_for_an_update_does_not_make_it_rename_files() {
    let scratch = written(DATASET);
    let before = scratch.tree("tests");
    // Every old example now lacks a title, so the invalid ones fail more than they say.
    let more = format!("{DATASET} ex:DatasetShape sh:property [ sh:path ex:title ; sh:minCount 1 ] .");
    scratch.turtle("shapes.ttl", &more).sh(WRITE).exits(1).says("--update");
    let update = scratch.sh(format!("{WRITE} --update && {TEST} --min-coverage 100"));
    assert!(update.ok().stdout.contains("rewritten tests/Dataset/size-maxCount.invalid.ttl"), "{}", update.stdout);
    let after = scratch.tree("tests");
    let added: Vec<_> = after.keys().filter(|path| !before.contains_key(*path)).map(|path| path.to_str()).collect();
    assert_eq!((added, after.len()), (vec![Some("Dataset/title-minCount.invalid.ttl")], before.len() + 1));
}

#[test]
fn a_file_that_someone_edited_or_wrote_is_never_changed() {
    let scratch = written(DATASET);
    let file = "tests/Dataset/publisher-minCount.invalid.ttl";
    scratch.write(file, "# mine now\n").sh(format!("{WRITE} --update")).exits(1).says("by hand");
    assert_eq!(scratch.read(file), "# mine now\n");
    scratch
        .write("other/manifest.ttl", "")
        .sh("misshape examples -s shapes.ttl --out other")
        .refuses("did not write this");
}

#[test]
fn names_stay_inside_the_folder_and_differ_in_more_than_case() {
    let scratch = written(
        "ex:A sh:targetClass <http://example.org/x#../../Up> ; sh:property [ sh:path ex:name ; sh:minCount 1 ] ,
            [ sh:path ex:NAME ; sh:minCount 1 ] .
        ex:B sh:targetClass ex:up ; sh:property [ sh:path ex:name ; sh:minCount 1 ] .",
    );
    let names: Vec<String> =
        scratch.tree("tests").keys().map(|path| path.display().to_string().to_lowercase()).collect();
    assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), names.len());
    assert_eq!(
        names.iter().filter(|name| name.starts_with("up/") && name.contains(".invalid.")).count(),
        3,
        "{names:?}"
    );
}

#[test]
fn the_cases_of_a_suite_are_shrunk() {
    let scratch = Scratch::building();
    scratch.sh("misshape generate -d model.ttl -s shapes.ttl --kind remove -k 1 -n 3 --out suite").ok();
    scratch.sh("misshape examples suite --out tests && misshape test -s shapes.ttl tests").ok();
    let files = scratch.tree("tests");
    let invalid: Vec<_> = files.iter().filter(|file| file.0.to_string_lossy().ends_with(".invalid.ttl")).collect();
    assert!((1..=3).contains(&invalid.len()) && invalid.iter().all(|file| file.1.lines().count() < 40), "{invalid:?}");
}

#[test]
fn a_suite_takes_no_flags_for_reading_graphs() {
    Scratch::new().sh("misshape examples suite --rdfs --out tests").refuses("--rdfs");
}
