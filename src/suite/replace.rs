//! What a new suite may take the place of.

use super::{Suite, layout::file};
use crate::support::{
    Set,
    error::{Error, Result},
    staging,
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const NOT_EMPTY: &str = "the folder is not empty";

/// The names that have to leave `target` to make room for a suite.
pub fn replaced(target: &Path, force: bool) -> Result<Vec<PathBuf>> {
    check_free(target, force)?;
    Ok(entries(target)?.iter().map(|entry| entry.file_name().into()).collect())
}

/// Refuses all but nothing, an empty folder, and with `force` a suite.
pub fn check_free(target: &Path, force: bool) -> Result<()> {
    if target.symlink_metadata().is_err() {
        return Ok(());
    }
    if !target.is_dir() {
        return Err(Error::input("it exists and is not a folder"));
    }
    if target.metadata()?.permissions().readonly() {
        return Err(Error::input("the folder is read-only"));
    }
    if entries(target)?.is_empty() {
        return Ok(());
    }
    let suite = match Suite::open(target) {
        Ok(suite) if force => suite,
        Ok(_) => return Err(Error::input(NOT_EMPTY).hint("--force replaces the suite in it")),
        Err(_) => return Err(Error::input(NOT_EMPTY).hint("it is not a suite, so --force will not replace it")),
    };
    let real = target.canonicalize()?;
    if std::env::current_dir().is_ok_and(|current| current.starts_with(real)) {
        return Err(Error::input("--force would replace the working folder").hint("run this from outside the suite"));
    }
    match foreign_entry(target, &suite)? {
        None => Ok(()),
        Some(path) => {
            Err(Error::input(format!("{} is no part of the suite, and --force replaces nothing else", path.display())))
        }
    }
}

/// The first thing in a suite's folder that its `suite.json` does not account for.
fn foreign_entry(root: &Path, suite: &Suite) -> io::Result<Option<PathBuf>> {
    let cases: Set<&Path> = suite.summary.cases.iter().map(|row| Path::new(&row.path)).collect();
    let folders: Set<&Path> = cases.iter().flat_map(|case| case.ancestors()).collect();
    let mut waiting = vec![PathBuf::new()];
    while let Some(folder) = waiting.pop() {
        let ours: &[&str] = match &*folder {
            top if top == Path::new("") => &file::AT_TOP,
            case if cases.contains(case) => &file::IN_CASE,
            _ => &[],
        };
        for entry in entries(&root.join(&folder))? {
            let (path, is_folder) = (folder.join(entry.file_name()), entry.file_type()?.is_dir());
            if is_folder && folders.contains(&*path) {
                waiting.push(path);
            } else if is_folder || !ours.iter().any(|name| entry.file_name() == *name) {
                return Ok(Some(path));
            }
        }
    }
    Ok(None)
}

/// What a folder holds, less what a killed run or a file manager left there.
fn entries(folder: &Path) -> io::Result<Vec<fs::DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| {
        entry.file_name().to_str().is_none_or(|name| !name.starts_with(staging::PREFIX) && name != ".DS_Store")
    });
    entries.sort_by_key(fs::DirEntry::file_name);
    Ok(entries)
}
