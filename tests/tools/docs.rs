//! The commands and links in the README and in `docs/`.

use crate::common::{Scratch, files};
use std::{
    fs,
    path::{Path, PathBuf},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files(&Path::new(ROOT).join("docs")).into_iter().chain([Path::new(ROOT).join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The names that GitHub gives to the headings.
fn anchors(page: &str) -> Vec<String> {
    let lines = page.split("\n```").step_by(2).flat_map(str::lines);
    let headings = lines.filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

/// The blocks of a page run in turn, in one folder. In a `console` block, each command is followed by what it prints.
#[test]
fn every_command_runs_and_prints_what_is_shown() {
    let mut commands = 0;
    for (_, page) in pages() {
        let scratch = Scratch::building();
        scratch.sh(format!("cp -r '{ROOT}/docs' '{ROOT}/fixtures' .")).ok();
        for (language, block) in blocks(&page) {
            match language {
                "sh" => _ = scratch.sh(block).ok(),
                "console" => {
                    for step in block.strip_prefix("$ ").unwrap().split("\n$ ") {
                        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                        let outcome = scratch.sh(command);
                        assert_eq!(outcome.stdout.trim_end(), shown, "{command}\n{}", outcome.stderr);
                        // A check may say no where the page shows that it does.
                        outcome.exits(i32::from(outcome.status == Some(1) && !shown.is_empty()));
                    }
                }
                _ => continue,
            }
            commands += 1;
        }
    }
    assert!(commands >= 10, "{commands}");
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { path.clone() } else { path.with_file_name(name) };
            let text = fs::read_to_string(target).unwrap_or_else(|error| panic!("{}: {link}: {error}", path.display()));
            assert!(anchor.is_empty() || anchors(&text).iter().any(|own| own == anchor), "{}: {link}", path.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    for (path, _) in pages().iter().filter(|(path, _)| !path.ends_with("README.md")) {
        let name = path.strip_prefix(ROOT).unwrap().display();
        assert!(readme.contains(&format!("]({name})")), "{name}");
    }
}
