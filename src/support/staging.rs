//! Files that are written out of sight, and then change a folder all at once.

use super::error::{At, Error, Result};
use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

pub const PREFIX: &str = ".misshape-";
/// Holds what is being replaced. Only one run can make it, so it is also the lock on the destination.
const ASIDE: &str = ".misshape-old";

/// The temporary folders that exist. The lock is held for each change to what they list, so that one that is
/// being removed cannot be refilled.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, a signal that ends the process first removes any unfinished files.
#[cfg(unix)]
pub fn clean_up_on_signals() -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    // A handler for SIGHUP would undo `nohup`, so it is set only where the system tells that it was not used.
    #[cfg(target_os = "linux")]
    let ignored = procfs::process::Process::myself().and_then(|own| own.status()).ok().map(|status| status.sigign);
    #[cfg(not(target_os = "linux"))]
    let ignored: Option<u64> = None;
    let hang_up = ignored.filter(|mask| mask & 1 << (SIGHUP - 1) == 0).map(|_| SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGXFSZ].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        // Once SIGXFSZ is caught, the write that passed the size limit fails like any other.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let folders = unfinished();
            folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn clean_up_on_signals() -> Result<()> {
    Ok(())
}

pub struct Staging {
    /// The destination as it was typed.
    name: PathBuf,
    target: PathBuf,
    temporary: PathBuf,
}

impl Staging {
    pub fn new(name: &Path) -> Result<Self> {
        let target = name.canonicalize().or_else(|_| std::path::absolute(name)).at(name.display())?;
        check_settled(name)?;
        // A rename does not cross file systems, so the work is done as near as can be.
        let mut candidates = target.ancestors().skip(usize::from(!is_worked_in(&target)));
        let near = candidates.find(|folder| folder.exists()).unwrap_or(&target);
        let mut folders = unfinished();
        let make_in = |folder: &Path| tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder);
        // A user may own the destination and not the folder around it.
        let temporary = match make_in(near).or_else(|error| make_in(&target).map_err(|_| error)) {
            Ok(temporary) => temporary.keep(),
            Err(error) => {
                let place = format!("{}: cannot write in {}", name.display(), near.display());
                return Err(Error::from(io::Error::from(error.kind())).at(place));
            }
        };
        folders.push(temporary.clone());
        Ok(Self { name: name.to_owned(), target, temporary })
    }

    /// Where the files are until [`Staging::commit`].
    pub fn folder(&self) -> PathBuf {
        self.temporary.join("new")
    }

    /// Makes the file at `path`, which is relative.
    pub fn write<T>(&self, path: &str, fill: impl FnOnce(&mut BufWriter<File>) -> Result<T>) -> Result<T> {
        let create = |path: PathBuf| {
            let _held = unfinished();
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::create_new(path)
        };
        let write = || -> Result<T> {
            let mut out = BufWriter::new(create(self.folder().join(path))?);
            let result = fill(&mut out)?;
            out.flush()?;
            Ok(result)
        };
        write().at(self.name.join(path).display())
    }

    /// Moves old files out of the destination and the new ones in, or else leaves it as it was. That works for any
    /// folder, the working one and a mounted one included.
    ///
    /// `leaving` is given the destination once no other run can change it. It names the old files, or refuses.
    /// `index` is the file that lists the others. It leaves first and comes last, so it never lists what is not there.
    pub fn commit(self, index: &str, leaving: impl FnOnce(&Path) -> Result<Vec<PathBuf>>) -> Result<()> {
        let _held = unfinished();
        let locked_swap = || {
            let aside = self.target.join(ASIDE);
            fs::create_dir_all(&self.target)?;
            match fs::create_dir(&aside) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(locked()),
                made => made?,
            }
            let mut done = Vec::new();
            let result = leaving(&self.target).and_then(|leaving| self.swap(index, leaving, &mut done));
            if result.is_err() {
                done.iter().rev().try_for_each(|Move { from, to }| fs::rename(to, from))?;
            }
            fs::rename(&aside, self.temporary.join("old"))?;
            result
        };
        locked_swap().at(self.name.display())
    }

    fn swap(&self, index: &str, mut leaving: Vec<PathBuf>, done: &mut Vec<Move>) -> Result<()> {
        let (index, new, aside) = (Path::new(index), self.folder(), self.target.join(ASIDE));
        leaving.sort_by_key(|path| path != index);
        for path in &leaving {
            fs::create_dir_all(aside.join(path).parent().unwrap_or(&aside))?;
            done.push(Move::make(path, &self.target, &aside)?);
        }
        let mut coming = self.coming(Path::new(""))?;
        coming.sort_by_key(|path| path == index);
        for path in &coming {
            done.push(Move::make(path, &new, &self.target)?);
        }
        for folder in leaving.iter().filter_map(|path| path.parent()).filter(|folder| *folder != Path::new("")) {
            // Only one that is now empty can be removed.
            let _ = fs::remove_dir(self.target.join(folder));
        }
        Ok(())
    }

    /// The new files under a relative path. A folder that the destination lacks comes as one piece.
    fn coming(&self, inside: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(self.folder().join(inside))? {
            let entry = entry?;
            let path = inside.join(entry.file_name());
            match self.target.join(&path).symlink_metadata() {
                Err(_) => paths.push(path),
                Ok(old) if old.is_dir() && entry.file_type()?.is_dir() => paths.extend(self.coming(&path)?),
                Ok(_) => return Err(Error::input(format!("{} appeared during this run", path.display()))),
            }
        }
        Ok(paths)
    }
}

struct Move {
    from: PathBuf,
    to: PathBuf,
}

impl Move {
    fn make(path: &Path, from: &Path, to: &Path) -> Result<Self> {
        let (from, to) = (from.join(path), to.join(path));
        fs::rename(&from, &to).at(path.display())?;
        Ok(Self { from, to })
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut folders = unfinished();
        let _ = fs::remove_dir_all(&self.temporary);
        folders.retain(|folder| *folder != self.temporary);
    }
}

/// Refuses a folder whose files are being swapped, since it may hold some of the old and some of the new.
pub fn check_settled(folder: &Path) -> Result<()> {
    if folder.join(ASIDE).exists() { Err(locked().at(folder.display())) } else { Ok(()) }
}

fn locked() -> Error {
    Error::input("another run is putting files here, or was killed while it did").hint(format!(
        "if none is running, take back what you want of the old files, and remove {ASIDE}, which holds them"
    ))
}

/// Whether the work has to be done inside a folder and not beside it: the working folder, or a mounted volume.
fn is_worked_in(folder: &Path) -> bool {
    #[cfg(unix)]
    let device = |path: &Path| path.metadata().ok().map(|data| std::os::unix::fs::MetadataExt::dev(&data));
    #[cfg(not(unix))]
    let device = |_: &Path| Some(0);
    std::env::current_dir().is_ok_and(|current| current == folder) || folder.parent().and_then(device) != device(folder)
}
