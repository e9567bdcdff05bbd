//! Holds the modules to their layers: each may use only those below its own row.

use crate::common::files;
use std::{fs, path::Path};

const ROWS: [&[&str]; 11] = [
    &["cli", "api", "fuzz"],
    &["pipeline", "score", "view"],
    &["suite", "examples", "task"],
    &["diff", "lint", "populate", "expand", "draw", "verify"],
    &["find"],
    &["world", "explain", "select", "solve"],
    &["engine", "record"],
    &["query", "edit"],
    &["shapes"],
    &["rdf"],
    &["support"],
];

/// Each module's files and their code, less comments and tests.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |file: &Path| {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        let text = fs::read_to_string(file).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: String = product.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let module = name.split(['/', '.']).next().unwrap().to_owned();
        (!name.contains("tests") && !["lib", "main"].contains(&module.as_str())).then_some((module, name, code))
    };
    files(&root).iter().filter_map(|file| source(file)).collect()
}

/// The first names of the paths after a `crate::`.
fn first_names(path: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let (mut names, mut depth) = (vec![name(path)], 0);
    for (at, character) in path.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (depth, character) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(&path[at + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn grouped_imports_are_understood() {
    assert_eq!(first_names("{ rdf::{Id, vocab::SH}, world::World, }; fn f(a, b) {}"), ["rdf", "world"]);
    assert_eq!(first_names("query::{Op, Plan};"), ["query"]);
}

#[test]
fn modules_use_only_lower_rows() {
    let row = |module: &str| ROWS.iter().position(|row| row.contains(&module));
    let mut faults = Vec::new();
    for (module, file, code) in sources() {
        let own = row(&module).unwrap_or_else(|| panic!("{module} has no row"));
        for used in code.split("crate::").skip(1).flat_map(first_names) {
            // What the crate's root exports may come from any row.
            if used != module && row(used).map_or(own > 0, |row| row <= own) {
                faults.push(format!("{file} uses {used}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn only_the_command_line_knows_clap() {
    for (_, file, code) in sources().into_iter().filter(|source| source.0 != "cli") {
        assert!(!code.contains("clap::"), "{file} uses clap");
    }
}

#[test]
fn only_the_command_line_touches_the_standard_streams() {
    for (_, file, code) in sources().into_iter().filter(|source| source.0 != "cli") {
        for call in ["stdin()", "stdout()", "stderr()", "println!", "process::exit"] {
            assert!(!code.contains(call), "{file} has {call}");
        }
    }
}

/// A file that no `mod` names is never compiled, and its tests pass by not running.
#[test]
fn every_rust_file_is_in_a_mod_list() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let all = ["src", "tests"].into_iter().flat_map(|folder| files(&root.join(folder)));
    let is_listed = |file: &Path| {
        let module = if file.ends_with("mod.rs") { file.parent().unwrap() } else { &file.with_extension("") };
        let (folder, name) = (module.parent().unwrap(), module.file_name().unwrap().to_str().unwrap());
        let lists = ["mod.rs", "main.rs", "lib.rs"].map(|list| folder.join(list));
        let texts =
            lists.into_iter().chain([folder.with_extension("rs")]).filter_map(|list| fs::read_to_string(list).ok());
        let declares = |line: &str| !line.trim_start().starts_with("//") && line.ends_with(&format!("mod {name};"));
        // Cargo itself finds the roots of crates.
        ["main", "lib"].contains(&name)
            || folder == root.join("tests") && !file.ends_with("mod.rs")
            || texts.into_iter().any(|text| text.lines().any(declares))
    };
    let unlisted: Vec<_> = all.filter(|file| file.extension() == Some("rs".as_ref()) && !is_listed(file)).collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
