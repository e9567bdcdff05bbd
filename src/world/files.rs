//! From the paths that a user names to documents.

use super::Inputs;
use crate::{
    rdf::{
        read::{self, Document, Format},
        vocab::SH,
    },
    record::{Options, Role},
    shapes::vocabulary::{TELLING_NAMES, is_said_of_shapes},
    support::{
        Set,
        error::{Error, Result},
        input::{Source, visible_entries},
        run::Run,
    },
};
use bstr::ByteSlice;
use std::path::{Path, PathBuf};

/// The path as typed, if another process could read the same from it.
pub(super) fn lasting_path(source: &Source) -> Option<String> {
    source.lasting_path()?.to_str().map(str::to_owned)
}

pub(super) fn documents(sources: Vec<Source>, role: Role, options: &Options) -> Result<Vec<Document>> {
    let mut all = Vec::new();
    for source in sources {
        match source.path().filter(|path| path.is_dir()) {
            Some(folder) => all.extend(rdf_files_in(folder)?.into_iter().map(Source::File)),
            None => all.push(source),
        }
    }
    // A file named twice is one graph: read again, each of its blank nodes would be doubled.
    let mut seen = Set::default();
    all.retain(|source| source.path().and_then(|path| path.canonicalize().ok()).is_none_or(|path| seen.insert(path)));
    all.into_iter().map(|source| document(source, role, options)).collect()
}

pub(super) fn document(source: Source, role: Role, options: &Options) -> Result<Document> {
    let format = match (source.path().and_then(Format::of_path).or(options.format), lasting_path(&source)) {
        (Some(format), _) => format,
        (None, Some(path)) => {
            let why = read::foreign_syntax(Path::new(&path)).map_or_else(
                || "its extension does not tell the syntax; pass --format".to_owned(),
                |syntax| read::not_read(syntax) + ", or pass --format if it is in another syntax",
            );
            return Err(Error::input(why).at(path));
        }
        // Shapes that come through a pipe of their own are Turtle nearly always, and N-Triples is Turtle too.
        (None, None) if role != Role::Data && source.path().is_some() => Format::TriG,
        (None, None) => Format::NQuads,
    };
    Ok(Document { base: options.base.clone().unwrap_or_else(|| read::default_base(&source)), format, source })
}

fn is_rdf(path: &Path) -> bool {
    Format::of_path(path).is_some() && !path.is_dir()
}

/// The files that are read when these paths are given as a graph.
pub fn files_of(paths: impl Iterator<Item = impl AsRef<Path>>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        match path.as_ref() {
            folder if folder.is_dir() => files.extend(rdf_files_in(folder)?),
            file => files.push(file.to_owned()),
        }
    }
    Ok(files)
}

fn rdf_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(visible_entries(folder)?.into_iter().filter(|path| is_rdf(path)).collect())
}

/// The RDF files at any depth, the nearest first.
pub(super) fn rdf_files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(paths_under(folder)?.into_iter().filter(|path| is_rdf(path)).collect())
}

fn paths_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut seen, mut next) = (visible_entries(folder)?, Set::default(), 0);
    // Links can lead in a circle.
    seen.extend(folder.canonicalize());
    while let Some(path) = found.get(next) {
        if path.is_dir() && path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            found.extend(visible_entries(path).unwrap_or_default());
        }
        next += 1;
    }
    Ok(found)
}

/// A folder gives only the RDF files directly in it. Refuses one that has more which a verdict would need.
pub(super) fn check_folders(inputs: &Inputs, run: Run) -> Result<()> {
    let roles = [(Role::Data, &inputs.data), (Role::Shapes, &inputs.shapes), (Role::Ontology, &inputs.ontology)];
    let real = |path: &Path| path.canonicalize().ok();
    let sources = roles.iter().flat_map(|(_, sources)| sources.iter());
    let named: Set<PathBuf> = sources.filter_map(|source| real(source.path()?)).collect();
    let imports: Vec<PathBuf> = inputs.imports.iter().filter_map(|folder| real(folder)).collect();
    let is_unread = |path: &Path| {
        let is_in_named = is_rdf(path) && path.parent().and_then(real).is_some_and(|folder| named.contains(&folder));
        let is_offered = |file: &PathBuf| is_rdf(path) && imports.iter().any(|folder| file.starts_with(folder));
        !is_in_named && real(path).is_some_and(|file| !named.contains(&file) && !is_offered(&file))
    };
    for (role, sources) in roles {
        for folder in sources.iter().filter_map(Source::path).filter(|path| path.is_dir()) {
            let mut unread = paths_under(folder)?;
            let is_misnamed = |path: &Path| {
                let is_plain = path.is_file() && path.extension().is_none_or(|extension| extension == "txt");
                role == Role::Shapes && is_plain && has_shapes(path, &inputs.options) == Some(true)
            };
            unread.retain(|path| {
                is_unread(path) && (is_rdf(path) || read::foreign_syntax(path).is_some() || is_misnamed(path))
            });
            // Examples and data are often kept beside the shapes.
            let needed = unread.iter().find(|path| role != Role::Shapes || may_have_shapes(path, &inputs.options));
            let note = needed.or(unread.first()).map(|path| not_read(path, unread.len()));
            if rdf_files_in(folder)?.is_empty() {
                let error = Error::input("this folder holds no RDF file").at(folder.display());
                return Err(note.into_iter().fold(error, Error::hint));
            }
            match note.filter(|_| needed.is_some()) {
                Some(note) if inputs.skips() => run.warn(note),
                Some(note) => return Err(Error::input(note).hint("--on-unsupported skip goes on without")),
                None => {}
            }
        }
    }
    Ok(())
}

/// Of the first of `count` files.
fn not_read(path: &Path, count: usize) -> String {
    let why = match read::foreign_syntax(path) {
        Some(syntax) => format!("it is in {syntax}; convert it to Turtle"),
        None if !is_rdf(path) => "its extension does not tell the syntax; name it *.ttl".to_owned(),
        None => format!(
            "a folder gives only the RDF files directly in it; name the subfolder {} too, or name only the files that are wanted",
            path.parent().unwrap_or(path).display()
        ),
    };
    let others = if count > 1 { format!(" (one of {count})") } else { String::new() };
    format!("{}{others} is not read, since {why}", path.display())
}

fn may_have_shapes(path: &Path, options: &Options) -> bool {
    let names_shacl = || Source::File(path.to_owned()).raw_bytes().is_ok_and(|bytes| bytes.contains_str("/shacl"));
    match read::foreign_syntax(path) {
        Some(syntax) => syntax.contains("SHACL") || names_shacl(),
        None => has_shapes(path, options).unwrap_or_else(names_shacl),
    }
}

/// None if it cannot be read. A file whose name does not tell is taken for Turtle.
fn has_shapes(path: &Path, options: &Options) -> Option<bool> {
    let is_telling = |term: &str| {
        let iri = term.strip_suffix('>').filter(|iri| iri.starts_with('<') && iri.contains("w3.org"));
        iri.is_some_and(|iri| TELLING_NAMES.iter().any(|telling| iri.ends_with(telling)))
    };
    let is_of_shapes =
        |predicate: &str| predicate.trim_matches(['<', '>']).strip_prefix(SH).is_some_and(is_said_of_shapes);
    let (source, mut found) = (Source::File(path.to_owned()), false);
    let document =
        Document { format: Format::of_path(path).unwrap_or(Format::TriG), base: read::default_base(&source), source };
    let outcome = document.read(&options.contexts, &mut |[_, p, o, _]| {
        found |= is_of_shapes(p) || is_telling(p) || is_telling(o);
        Ok(())
    });
    (found || outcome.is_ok()).then_some(found)
}
