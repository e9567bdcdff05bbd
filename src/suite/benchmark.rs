//! One suite or a folder of them, as one list of cases.

use super::{Suite, layout::file};
use crate::{
    record::{About, Case},
    support::{
        Map, Set,
        error::{At, Error, Result},
        hash,
        run::Run,
        text::shortened,
    },
    world::World,
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A suite of a benchmark.
pub struct Member {
    pub suite: Suite,
    /// The name of its folder.
    pub name: String,
    /// What goes before the ids of its cases. It is empty for a suite that is given alone.
    pub prefix: String,
}

impl Member {
    /// The suite in a folder, or else those in its subfolders, by name. It reads no graph.
    pub fn all(folder: &Path, run: Run) -> Result<Vec<Self>> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut subfolders = Vec::new();
        if folder.is_dir() && !is_suite(folder) {
            for entry in fs::read_dir(folder).at(folder.display())? {
                subfolders.push(entry.at(folder.display())?.path());
            }
        }
        subfolders.retain(|path| path.is_dir() && !name(path).starts_with('.'));
        subfolders.sort();
        let (suites, others): (Vec<_>, Vec<_>) = subfolders.into_iter().partition(|path| is_suite(path));
        if suites.is_empty() {
            let suite = Suite::open(folder)?;
            let name = name(&folder.canonicalize().at(folder.display())?);
            return Ok(vec![Self { suite, name, prefix: String::new() }]);
        }
        for other in others {
            run.warn(format!("{} is left out, since it is not a suite", other.display()));
        }
        let open = |path: &PathBuf| Ok(Self { suite: Suite::open(path)?, name: name(path), prefix: name(path) + "/" });
        suites.iter().map(open).collect()
    }
}

/// A suite that has lost its summary is still one, so that it is refused and not passed over.
fn is_suite(folder: &Path) -> bool {
    [file::SUMMARY, file::reference(false), file::reference(true)].iter().any(|name| folder.join(name).exists())
}

/// A case of a benchmark.
pub struct Entry {
    pub id: String,
    /// A hash of its whole suite, and its position there. Moving the suite does not change it.
    pub uid: String,
    /// The name of its suite's folder.
    pub suite: String,
    pub folder: PathBuf,
    pub case: Case,
    world: usize,
}

pub struct Benchmark {
    pub entries: Vec<Entry>,
    worlds: Vec<World>,
    /// Of the entries, by id and by uid.
    positions: Map<String, usize>,
}

impl Benchmark {
    /// Loads the graphs, and refuses a case that was edited.
    pub fn load(folder: &Path, run: Run) -> Result<Self> {
        let (mut entries, mut worlds, mut digests) = (Vec::new(), Vec::new(), Set::default());
        for Member { suite, name, prefix } in Member::all(folder, run)? {
            let world = suite.world(run)?;
            let cases = suite.intact_cases(&world, run)?;
            let mut digest = digest(&suite, &cases);
            // A copy of a suite gets uids of its own.
            while !digests.insert(digest) {
                digest = hash::pair(digest, hash::text(&name));
            }
            for (position, case) in cases.into_iter().enumerate() {
                entries.push(Entry {
                    id: format!("{prefix}{}", case.id),
                    uid: format!("{digest:016x}-{position}"),
                    suite: name.clone(),
                    folder: suite.folder.join(&case.id),
                    case,
                    world: worlds.len(),
                });
            }
            worlds.push(world);
        }
        let mut positions = Map::default();
        for (position, entry) in entries.iter().enumerate() {
            positions.extend([(entry.uid.clone(), position), (entry.id.clone(), position)]);
        }
        Ok(Self { entries, worlds, positions })
    }

    pub fn world(&self, entry: &Entry) -> &World {
        &self.worlds[entry.world]
    }

    pub fn worlds(&self) -> &[World] {
        &self.worlds
    }

    pub fn about(&self, entry: &Entry) -> About {
        About {
            uid: entry.uid.clone(),
            suite: entry.suite.clone(),
            ..About::of(&entry.case, &self.world(entry).digest)
        }
    }

    /// That of the entry with this id or uid.
    pub fn position(&self, id: &str) -> Result<usize> {
        self.positions.get(id).copied().ok_or_else(|| {
            let error = Error::input(format!("the suite has no case {:?}", shortened(id, 200)));
            match self.entries.first() {
                _ if is_uid(id) => error.hint("this is the uid of a task of another suite"),
                Some(entry) => error.hint(format_args!("its ids are like {:?}", entry.id)),
                None => error,
            }
        })
    }
}

/// Whether a text has the form of an [`Entry::uid`].
pub fn is_uid(text: &str) -> bool {
    text.split_once('-').is_some_and(|(digest, position)| {
        digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok() && position.parse::<usize>().is_ok()
    })
}

fn digest(suite: &Suite, cases: &[Case]) -> u64 {
    let mut words = vec![hash::text(&suite.summary.world)];
    words.extend(suite.summary.recipe.iter().map(|step| hash::text(&step.to_string())));
    for case in cases {
        words.extend([hash::text(&case.id), case.seed]);
        words.extend(case.delta.iter().map(|edit| hash::text(edit)));
    }
    hash::words(&words)
}
