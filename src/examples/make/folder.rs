//! The folder of examples: what it holds, which names are free, and changing it.

use super::names::{Names, folded};
use crate::{
    examples::{
        Verdict,
        manifest::{self, Manifest},
    },
    rdf::Terms,
    support::{
        Map, Set,
        error::{At, Error, Result},
        hash,
        run::Run,
        staging::{Staging, check_settled},
    },
    world::{World, files_of},
};
use std::{
    collections::BTreeMap,
    fs,
    io::{ErrorKind, Write},
    path::{Component, Path, PathBuf},
};

pub struct Folder {
    pub root: PathBuf,
    /// What it holds, two levels deep, by folded path: the path as it is spelt, and whether that is a real folder.
    present: Map<String, (String, bool)>,
    /// Its manifest when it was opened.
    manifest: Option<Vec<u8>>,
}

/// What a run does to a folder. Files go by their paths from it.
pub struct Change {
    /// Each with the digest that it must still have.
    pub removed: BTreeMap<String, String>,
    /// Each with its text.
    pub written: BTreeMap<String, String>,
    pub manifest: String,
}

/// A file that needs a name.
pub struct Nameless<'a> {
    pub names: &'a Names,
    pub verdict: Verdict,
    pub text: &'a str,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        check_settled(root)?;
        let (mut present, mut pending) = (Map::default(), vec![String::new()]);
        while let Some(inside) = pending.pop() {
            let folder = root.join(&inside);
            let entries = match folder.read_dir() {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                entries => entries.and_then(Iterator::collect::<std::io::Result<Vec<_>>>).at(folder.display())?,
            };
            for entry in entries {
                let name = format!("{inside}{}", entry.file_name().to_string_lossy());
                let is_folder = entry.file_type().at(entry.path().display())?.is_dir();
                if is_folder && inside.is_empty() {
                    pending.push(format!("{name}/"));
                }
                let known = present.entry(folded(&name)).or_insert((name.clone(), is_folder));
                *known = (name, is_folder).min(known.clone());
            }
        }
        let mut folder = Self { root: root.to_owned(), present, manifest: None };
        if folder.has(manifest::FILE) {
            if !folder.is_plain_file(manifest::FILE) {
                return Err(folder.not_ours());
            }
            let file = root.join(manifest::FILE);
            folder.manifest = Some(fs::read(&file).at(file.display())?);
        }
        Ok(folder)
    }

    /// Empty if the folder has none.
    pub fn manifest(&self, world: &World, terms: &Terms, run: Run) -> Result<Manifest> {
        let Some(bytes) = &self.manifest else { return Ok(Manifest::default()) };
        let manifest = Manifest::parse(world, terms, &self.root.join(manifest::FILE), bytes, run)?;
        if manifest.is_ours { Ok(manifest) } else { Err(self.not_ours()) }
    }

    fn not_ours(&self) -> Error {
        let error = Error::input("`misshape examples` did not write this").at(self.root.join(manifest::FILE).display());
        error.hint("give --out a folder of its own")
    }

    pub fn has(&self, name: &str) -> bool {
        self.present.contains_key(&folded(name))
    }

    /// Whether a manifest's entry is a file that we may have written: inside the folder, with no link on the way.
    pub fn is_plain_file(&self, name: &str) -> bool {
        let kind = |path: &Path| self.root.join(path).symlink_metadata().map(|found| found.file_type());
        let (path, is_inside) = (Path::new(name), |part| matches!(part, Component::Normal(_)));
        let mut folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        path.components().all(is_inside)
            && kind(path).is_ok_and(|kind| kind.is_file())
            && folders.all(|folder| kind(folder).is_ok_and(|kind| kind.is_dir()))
    }

    /// Whether a file is there, with this text.
    pub fn holds(&self, name: &str, text: &str) -> bool {
        self.has_digest(name, &manifest::digest(text.as_bytes()))
    }

    fn has_digest(&self, name: &str, digest: &str) -> bool {
        self.is_plain_file(name) && fs::read(self.root.join(name)).is_ok_and(|found| manifest::digest(&found) == digest)
    }

    /// The spelling of a subfolder that is there already. A file or a link of that name has to be passed by.
    fn subfolder(&mut self, name: &str) -> String {
        match self.present.entry(folded(name)).or_insert((name.to_owned(), true)) {
            (spelling, true) => spelling.clone(),
            _ => self.subfolder(&format!("{name}_")),
        }
    }

    /// Gives each file the first of its names that no other wants, or else one with a hash. It may take a name that
    /// is `freed`, or that of a file with the very same text.
    pub fn name_all(&mut self, files: &[Nameless], freed: &[&str]) -> Vec<String> {
        let mut freed: Set<String> = freed.iter().map(|name| folded(name)).collect();
        let choices: Vec<Vec<String>> = files.iter().map(|file| self.choices(file)).collect();
        let mut given: Vec<Option<String>> = vec![None; files.len()];
        // What takes the place of an old example comes first, so that it keeps that one's name.
        for (at, own) in choices.iter().enumerate() {
            let is_old = |name: &&String| self.holds(name, files[at].text) || freed.remove(&folded(name));
            given[at] = own.iter().rev().find(is_old).cloned();
        }
        for level in 0..choices.iter().map(Vec::len).max().unwrap_or(0) {
            let open = (0..files.len()).filter(|&at| given[at].is_none());
            let wishes: Vec<(usize, &String)> = open.filter_map(|at| Some((at, choices[at].get(level)?))).collect();
            let mut rivals = Map::<String, usize>::default();
            wishes.iter().for_each(|(_, name)| *rivals.entry(folded(name)).or_default() += 1);
            for (at, name) in wishes {
                if rivals[&folded(name)] == 1 && self.take(name) {
                    given[at] = Some(name.clone());
                }
            }
        }
        // Only files with the same text are left.
        let mut numbered = |name: &str| {
            let names = (1..).map(|number| name.replacen('.', &format!("-{number}."), 1));
            names.into_iter().find(|name| self.take(name)).unwrap_or_default()
        };
        given.into_iter().zip(&choices).map(|(name, own)| name.unwrap_or_else(|| numbered(&own[0]))).collect()
    }

    fn choices(&mut self, file: &Nameless) -> Vec<String> {
        let (folder, stems) = (self.subfolder(&file.names.folder), &file.names.stems);
        let hashed = format!("{}-{:06x}", stems[0], hash::text(file.text) >> 40);
        stems.iter().chain([&hashed]).map(|stem| path(&folder, stem, file.verdict)).collect()
    }

    fn take(&mut self, name: &str) -> bool {
        !self.has(name) && self.present.insert(folded(name), (name.to_owned(), false)).is_none()
    }

    /// Makes the whole change or none of it. It is refused if what it replaces was changed since it was read.
    pub fn change(&self, Change { removed, mut written, manifest }: Change) -> Result<()> {
        written.retain(|name, text| removed.contains_key(name) || !self.holds(name, text));
        if removed.is_empty() && written.is_empty() && self.holds(manifest::FILE, &manifest) {
            return Ok(());
        }
        written.insert(manifest::FILE.to_owned(), manifest);
        let staging = Staging::new(&self.root)?;
        for (name, text) in &written {
            staging.write(name, |out| Ok(out.write_all(text.as_bytes())?))?;
        }
        let changed = |name: &str| {
            Error::input(format!("another run or a person changed {name} during this run")).hint("nothing was written")
        };
        staging.commit(manifest::FILE, |target| {
            if fs::read(target.join(manifest::FILE)).ok() != self.manifest {
                return Err(changed(manifest::FILE));
            }
            if let Some((name, _)) = removed.iter().find(|(name, digest)| !self.has_digest(name, digest)) {
                return Err(changed(name));
            }
            let old_manifest = self.manifest.as_ref().map(|_| PathBuf::from(manifest::FILE));
            Ok(removed.keys().map(PathBuf::from).chain(old_manifest).collect())
        })
    }

    /// The path from this folder to each file of the shapes.
    pub fn shapes_paths(&self, world: &World) -> Result<Vec<String>> {
        files_of(world.shapes_files())?.iter().map(|file| self.path_to(file)).collect()
    }

    /// The path of a file from this folder, which need not exist yet.
    fn path_to(&self, file: &Path) -> Result<String> {
        let [file, root] = [file, &self.root].map(|path| std::path::absolute(path).at(path.display()));
        let (file, root) = (resolved(&file?), resolved(&root?));
        let path = pathdiff::diff_paths(&file, root).unwrap_or(file);
        Ok(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

pub fn path(folder: &str, stem: &str, verdict: Verdict) -> String {
    format!("{folder}/{stem}.{verdict}.ttl")
}

/// With the links followed in as much of an absolute path as exists.
fn resolved(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)));
    real.unwrap_or_else(|| path.to_owned())
}
