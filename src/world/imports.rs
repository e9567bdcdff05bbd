//! Following `owl:imports` to the files in some folders.

use super::files;
use crate::{
    rdf::read::{self, Statement},
    record::{Options, Role},
    support::{Set, error::Result, input::Source, run::Run},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

const TYPE: &str = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";
const ONTOLOGY: &str = "<http://www.w3.org/2002/07/owl#Ontology>";
const VERSION: &str = "<http://www.w3.org/2002/07/owl#versionIRI>";
const DEFINED_BY: &str = "<http://www.w3.org/2000/01/rdf-schema#isDefinedBy>";
pub(super) const IMPORTS: &str = "<http://www.w3.org/2002/07/owl#imports>";

/// What an ontology is known by. People import one with the `#` or `/` of its namespace, and without.
fn name(term: &str) -> Option<&str> {
    Some(term.strip_prefix('<')?.strip_suffix('>')?.trim_end_matches(['#', '/']))
}

/// What some documents say of ontologies.
#[derive(Default)]
pub(super) struct Heading {
    pub declares: BTreeSet<String>,
    pub imports: BTreeSet<String>,
}

impl Heading {
    pub const PREDICATES: [&str; 3] = [TYPE, VERSION, IMPORTS];

    /// Adds a document. A type, a label or a prefix for what it imports is not that ontology. A document that was
    /// merged with one has its imports or its terms too.
    ///
    /// `telling` are at least those of its `statements` that have one of [`Self::PREDICATES`].
    pub fn add<'t>(
        &mut self,
        telling: impl Iterator<Item = [&'t str; 3]>,
        statements: impl Iterator<Item = [&'t str; 3]>,
    ) {
        let mut own = Self::default();
        telling.for_each(|statement| own.note(statement));
        let mut stubs = &own.declares & &own.imports;
        for [s, p, o] in statements {
            if stubs.is_empty() {
                break;
            }
            let is_content = |stub: &String| match p {
                IMPORTS => name(s) == Some(stub),
                DEFINED_BY | VERSION if name(o) == Some(stub) => true,
                _ => name(s).and_then(|term| term.strip_prefix(stub)).is_some_and(|rest| rest.starts_with(['#', '/'])),
            };
            stubs.retain(|stub| !is_content(stub));
        }
        self.declares.extend(&own.declares - &stubs);
        self.imports.extend(own.imports);
    }

    fn note(&mut self, [s, p, o]: [&str; 3]) {
        let owned = |term| name(term).map(str::to_owned);
        match (p, o) {
            (TYPE, ONTOLOGY) => self.declares.extend(owned(s)),
            (VERSION, _) => self.declares.extend([s, o].into_iter().filter_map(owned)),
            (IMPORTS, _) => {
                self.declares.extend(owned(s));
                self.imports.extend(owned(o));
            }
            _ => {}
        }
    }
}

struct File {
    path: PathBuf,
    heading: Heading,
}

/// The ontologies in some folders.
pub(super) struct Catalog {
    files: Vec<File>,
    /// The positions of the files that declare each.
    declared: BTreeMap<String, Vec<usize>>,
    /// Why some files could not be read.
    faults: Vec<String>,
}

impl Catalog {
    pub fn new(folders: &[PathBuf], options: &Options, run: Run) -> Result<Self> {
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend(files::rdf_files_under(folder)?);
        }
        let mut seen = Set::default();
        paths.retain(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)));
        let read = |path: PathBuf| {
            let document = files::document(Source::File(path.clone()), Role::Ontology, options)?;
            // A relative import names the file itself.
            let mut heading = Heading { declares: [read::default_base(&document.source)].into(), ..Heading::default() };
            let mut statements = Vec::new();
            let outcome = document.read(&options.contexts, &mut |[s, p, o, _]: Statement| {
                if matches!((p, o), (TYPE, ONTOLOGY) | (VERSION | IMPORTS, _)) {
                    statements.push([s, p, o].map(str::to_owned));
                }
                Ok(())
            });
            let statements = statements.iter().map(|statement| statement.each_ref().map(String::as_str));
            heading.add(statements.clone(), statements);
            Ok((File { path, heading }, outcome.err()))
        };
        let mut catalog = Self { files: Vec::new(), declared: BTreeMap::new(), faults: Vec::new() };
        run.ordered(paths.into_iter().map(Ok), read, |(file, fault)| {
            // A broken file that is imported gives its error when it is loaded.
            catalog.faults.extend(fault.map(|error| error.to_string()));
            for name in &file.heading.declares {
                catalog.declared.entry(name.clone()).or_default().push(catalog.files.len());
            }
            catalog.files.push(file);
            Ok(())
        })?;
        Ok(catalog)
    }

    /// The files for `imports`, and for what those import in turn. `supplied` has the ontologies that need none.
    pub fn follow(&self, imports: BTreeSet<String>, supplied: &mut BTreeSet<String>, run: Run) -> Vec<PathBuf> {
        let (mut pending, mut paths, mut is_short) = (imports, Vec::new(), false);
        while let Some(name) = pending.pop_first() {
            if supplied.contains(&name) {
                continue;
            }
            let Some([first, others @ ..]) = self.declared.get(&name).map(Vec::as_slice) else {
                is_short = true;
                continue;
            };
            let File { path, heading } = &self.files[*first];
            if let Some(&other) = others.first() {
                let (used, other) = (path.display(), self.files[other].path.display());
                run.warn(format!("both {used} and {other} declare the imported <{name}>; the first is used"));
            }
            supplied.extend(heading.declares.iter().cloned());
            pending.extend(heading.imports.iter().cloned());
            paths.push(path.clone());
        }
        if is_short {
            self.faults.iter().for_each(|fault| run.warn(format!("--imports could not look into {fault}")));
        }
        paths
    }
}
