//! Finding example files, and the verdict that each should get.

use super::manifest;
use crate::{
    rdf::read::{Document, Format},
    support::{
        Set,
        error::{At, Error, Result},
        input::{Source, visible_entries},
        staging::check_settled,
    },
};
use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

/// A graph is valid if it has no result of any severity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Valid,
    Invalid,
}

impl Verdict {
    pub fn of(conforms: bool) -> Self {
        if conforms { Self::Valid } else { Self::Invalid }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
        }
    }

    /// The last of the two words that stands between the dots of a file's name.
    pub fn of_name(file: &Path) -> Option<Self> {
        let name = file.file_stem()?.to_string_lossy().to_ascii_lowercase();
        name.rsplit('.')
            .find_map(|part| [Self::Valid, Self::Invalid].into_iter().find(|verdict| verdict.word() == part))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.word())
    }
}

/// Files and folders of examples.
pub struct Paths {
    /// Here, each file's name gives its verdict.
    pub named: Vec<PathBuf>,
    pub valid: Vec<PathBuf>,
    pub invalid: Vec<PathBuf>,
}

pub struct Example {
    /// As the user would type it.
    pub file: PathBuf,
    /// Its absolute path, with the links among its folders followed.
    pub place: PathBuf,
    pub verdict: Verdict,
}

pub struct Found {
    /// Each once.
    pub examples: Vec<Example>,
    /// The manifests inside the folders that were given.
    pub manifests: Set<PathBuf>,
    /// Those folders: where each is, and how it was typed.
    pub folders: BTreeMap<PathBuf, PathBuf>,
    /// The files in them that look like examples and cannot be run, in the same form.
    pub passed_over: BTreeMap<PathBuf, PathBuf>,
}

impl Paths {
    /// With `any_extension`, a syntax was given for files whose extension does not tell. `inputs` are the files and
    /// folders that the world was read from, which are no examples.
    pub fn find(&self, any_extension: bool, inputs: &[PathBuf]) -> Result<Found> {
        let (mut examples, mut manifests) = (BTreeMap::<PathBuf, Example>::new(), Set::default());
        let (mut folders, mut passed_over) = (BTreeMap::new(), BTreeMap::new());
        let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let groups =
            [(&self.valid, Some(Verdict::Valid)), (&self.invalid, Some(Verdict::Invalid)), (&self.named, None)];
        for (root, flag) in groups.into_iter().flat_map(|(roots, flag)| roots.iter().map(move |root| (root, flag))) {
            let (mut count, is_folder) = (0, root.metadata().at(root.display())?.is_dir());
            let top = root.canonicalize().unwrap_or_else(|_| root.clone());
            let is_input = |file: &Path| {
                let Ok(real) = file.canonicalize() else { return false };
                // A folder of imports may be the whole project, with the examples in it.
                inputs.iter().any(|input| real.starts_with(input) && !top.starts_with(input))
            };
            for file in if is_folder { files(root)? } else { vec![root.clone()] } {
                let place = place(&file)?;
                if is_folder && file.ends_with(manifest::FILE) {
                    manifests.insert(place);
                    continue;
                }
                let is_readable = Format::of_path(&file).is_some() || any_extension || !is_folder;
                let flagged = flag.or(examples.get(&place).map(|known| known.verdict));
                let is_named = Verdict::of_name(&file).is_some();
                match flagged.or_else(|| Verdict::of_name(&file)) {
                    _ if is_folder && !is_named && is_input(&file) => {}
                    Some(verdict) if is_readable => {
                        count += 1;
                        let known = examples.entry(place.clone()).or_insert(Example { file, place, verdict });
                        if known.verdict != verdict {
                            let file = known.file.display();
                            return Err(Error::input(format!("{file} is given with both --valid and --invalid")));
                        }
                    }
                    _ if is_named || is_rdf(&file, flag.is_some() || hints_at_verdict(&file)) => {
                        passed_over.insert(place, file);
                    }
                    _ => {}
                }
            }
            if count == 0 {
                let error = Error::input(format!("{}: there is no example here", root.display()));
                return Err(match flag {
                    None => {
                        error.hint("name files like book.valid.ttl and book.invalid.ttl, or pass --valid and --invalid")
                    }
                    Some(_) => error.hint("an example is an RDF file, such as book.ttl"),
                });
            }
            if is_folder {
                folders.insert(top, root.clone());
            }
        }
        passed_over.retain(|place, _| !examples.keys().any(|example| is_companion(place, example)));
        Ok(Found { examples: examples.into_values().collect(), manifests, folders, passed_over })
    }
}

fn hints_at_verdict(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().contains("valid"))
}

/// Whether a file is an example itself, or a backup of it, or a note such as `a.valid.md` beside `a.valid.ttl`.
fn is_companion(file: &Path, example: &Path) -> bool {
    let is_backup = file.as_os_str().as_encoded_bytes().starts_with(example.as_os_str().as_encoded_bytes());
    let is_note = || file.with_extension("") == example.with_extension("") && !is_rdf(file, true);
    file == example || Format::of_path(file).is_none() && (is_backup || is_note())
}

/// Whether a file is RDF. Most XML and JSON is not, so those are looked into. So is a file with any other extension,
/// if it `is_suspect`.
pub fn is_rdf(file: &Path, is_suspect: bool) -> bool {
    let is_general = |extension: &str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let formats = match Format::of_path(file) {
        Some(format) if is_general("xml") || is_general("json") => vec![format],
        Some(_) => return true,
        None if is_suspect => vec![Format::TriG, Format::NQuads, Format::RdfXml, Format::JsonLd],
        None => return false,
    };
    let has_statement = |format| {
        let document = Document { source: Source::File(file.to_owned()), format, base: "file:///".to_owned() };
        let mut found = false;
        // An error after a statement is the fault of an RDF file, and one before it tells that this is none.
        let _ = document.read(&Default::default(), &mut |[_, predicate, ..]| {
            // Three tags of a web page read as three relative IRIs.
            found |= !predicate.starts_with("<file:");
            Ok(())
        });
        found
    };
    file.is_file() && formats.into_iter().any(has_statement)
}

/// The file's own name is kept, since a link may say a verdict that its target does not.
pub fn place(file: &Path) -> Result<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Ok(folder.canonicalize().at(folder.display())?.join(file.file_name().unwrap_or_default()))
}

/// The files at any depth of a folder that are not hidden, sorted.
pub fn files(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut pending, mut seen, mut files) = (vec![root.to_owned()], Set::default(), Vec::new());
    while let Some(folder) = pending.pop() {
        if !seen.insert(folder.canonicalize().at(folder.display())?) {
            continue;
        }
        check_settled(&folder)?;
        visible_entries(&folder)?
            .into_iter()
            .for_each(|path| if path.is_dir() { pending.push(path) } else { files.push(path) });
    }
    files.sort();
    Ok(files)
}
