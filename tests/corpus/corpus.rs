//! Where the corpus and the scripts are.
#![allow(dead_code)]

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

/// The folder named by `CORPUS`.
pub fn root() -> PathBuf {
    let named = env::var_os("CORPUS").unwrap_or_else(|| "corpus".into());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(named);
    assert!(root.join("expected").is_dir(), "no corpus at {}; run `make corpus`, or set CORPUS", root.display());
    root.canonicalize().unwrap()
}

/// The path of `audit`, `peer`, `python` or `world`.
pub fn script(name: &str) -> String {
    format!("{}/scripts/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The input flags of a world, for a shell line.
pub fn world(name: &str) -> String {
    flags(name).replace('\n', " ")
}

/// The same, a flag and its value on each line.
pub fn flags(name: &str) -> String {
    let output = Command::new(script("world")).arg(name).env("CORPUS", root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The names of all the worlds.
pub fn worlds() -> Vec<String> {
    let output = Command::new(script("world")).output().unwrap();
    let names: Vec<String> = String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect();
    assert!(!names.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    names
}
