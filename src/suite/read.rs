//! Reading a suite.

use super::layout::{Row, SuiteSummary, check_case_path, file};
use crate::{
    rdf::{
        Quad, Terms,
        read::{self, Document, Format},
    },
    record::{self, Case, Count, End, FORMAT, Header, Stage, counts},
    support::{
        Set,
        error::{At, Error, Result},
        input::Source,
        run::Run,
    },
    world::{Inputs, World},
};
use serde::de::DeserializeOwned;
use std::{
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
};

#[derive(Clone)]
pub struct Suite {
    /// As it was typed.
    pub folder: PathBuf,
    /// With links followed.
    root: PathBuf,
    pub summary: SuiteSummary,
    has_named_graphs: bool,
}

impl Suite {
    /// Reads `suite.json`, and no graph.
    pub fn open(folder: &Path) -> Result<Self> {
        let root = folder.canonicalize().at(folder.display())?;
        let path = folder.join(file::SUMMARY);
        if !path.is_file() {
            return Err(Error::input(format!("{} is not a suite: it has no {}", folder.display(), file::SUMMARY)));
        }
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u32,
        }
        // A later format may differ in any other field.
        let Versioned { format } = json(&path)?;
        if format != FORMAT {
            let why = format!("this suite is in format {format}, and this version of misshape reads format {FORMAT}");
            return Err(Error::input(why).at(path.display()));
        }
        let summary: SuiteSummary = json(&path)?;
        let mut seen = Set::default();
        for row in &summary.cases {
            check_case_path(&row.path).at(path.display())?;
            if !seen.insert(&row.path) {
                return Err(Error::input(format!("two cases have the id {}", row.path)).at(path.display()));
            }
        }
        // It borrows the summary.
        drop(seen);
        let has_named_graphs = folder.join(file::reference(true)).exists();
        Ok(Self { folder: folder.to_owned(), root, summary, has_named_graphs })
    }

    /// The header of a stream of its cases. It names the suite's own files.
    fn header(&self) -> Header {
        let path = |name: &str| vec![self.folder.join(name).display().to_string()];
        let SuiteSummary { format, version, world, options, skipped, prefixes, recipe, .. } = &self.summary;
        Header {
            format: *format,
            version: version.clone(),
            world: world.clone(),
            data: path(file::reference(self.has_named_graphs)),
            shapes: path(file::SHAPES),
            ontology: if self.folder.join(file::ONTOLOGY).exists() { path(file::ONTOLOGY) } else { Vec::new() },
            embedded: Default::default(),
            options: options.clone(),
            skipped: skipped.clone(),
            prefixes: prefixes.clone(),
            recipe: recipe.clone(),
            shard: None,
            extra: Default::default(),
        }
    }

    /// The `end` of a stream of its cases.
    fn end(&self) -> End {
        let SuiteSummary { world, limits, uncovered, partial, cases, .. } = &self.summary;
        End {
            stage: Stage::Verify.name().into(),
            world: world.clone(),
            counts: counts([(Count::Cases, cases.len() as u64)]),
            limits: limits.clone(),
            uncovered: uncovered.clone(),
            partial: *partial,
            ..End::default()
        }
    }

    pub fn inputs(&self) -> Inputs {
        let Header { data, shapes, ontology, options, skipped, .. } = self.header();
        let [data, shapes, ontology] =
            [data, shapes, ontology].map(|paths| paths.into_iter().map(|path| Source::File(path.into())).collect());
        Inputs { data, shapes, ontology, options, skipped_before: Some(skipped), ..Inputs::default() }
    }

    /// Loads its graphs, which must be the ones that it was made from.
    pub fn world(&self, run: Run) -> Result<World> {
        let world = World::load(self.inputs(), run)?;
        if world.digest != self.summary.world {
            return Err(Error::input(format!(
                "{}: its reference, shapes or options have changed: they make the world {}, not {}",
                self.folder.display(),
                world.digest,
                self.summary.world
            )));
        }
        Ok(world)
    }

    /// Where one file of a case is, if it is there. A link that leads out of the suite is refused.
    pub fn file(&self, row: &Row, name: &str) -> Result<Option<PathBuf>> {
        let path = self.folder.join(&row.path).join(name);
        match path.canonicalize() {
            Ok(real) if !real.starts_with(&self.root) => {
                Err(Error::input("a link leads outside the suite").at(path.display()))
            }
            Ok(real) if !real.is_file() => Err(Error::input("not a regular file").at(path.display())),
            Ok(_) => Ok(Some(path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).at(path.display()),
        }
    }

    pub fn case(&self, row: &Row) -> Result<Case> {
        let missing = || Error::input(format!("the case {} has no {}", row.path, file::CASE)).at(self.folder.display());
        let path = self.file(row, file::CASE)?.ok_or_else(missing)?;
        let case: Case = json(&path)?;
        if case.id != row.path {
            return Err(Error::input(format!("it holds the case {}, not {}", case.id, row.path)).at(path.display()));
        }
        Ok(case)
    }

    /// The quads in a case's graph file, if it has one: sorted, with their labels kept.
    pub fn graph(&self, terms: &Terms, row: &Row) -> Result<Option<Vec<Quad>>> {
        let Some(path) = self.file(row, file::graph(self.has_named_graphs))? else { return Ok(None) };
        let mut quads = Vec::new();
        for block in Source::File(path.clone()).blocks(1 << 20)? {
            for (number, line) in block?.lines().filter(|(_, line)| !line.starts_with(b"#")) {
                quads.push(read::line(terms, line).at(format_args!("{}:{number}", path.display()))?);
            }
        }
        quads.sort_unstable();
        quads.dedup();
        Ok(Some(quads))
    }

    /// The triples of a case's report, if it has one, in the order of the file.
    pub(super) fn report(&self, terms: &Terms, row: &Row) -> Result<Option<Vec<Quad>>> {
        let Some(path) = self.file(row, file::REPORT)? else { return Ok(None) };
        let source = Source::File(path);
        let document = Document { base: read::default_base(&source), source, format: Format::Turtle };
        document.quads(terms, &Default::default()).map(Some)
    }

    /// Its header, its cases and an `end`, as a stream. Each case is read when its turn comes.
    pub fn records(self) -> Source {
        Source::stream(self.folder.display().to_string(), Records { suite: self, next: 0, line: Cursor::default() })
    }
}

struct Records {
    suite: Suite,
    next: usize,
    line: Cursor<Vec<u8>>,
}

impl Records {
    /// Empty after the last.
    fn next_line(&mut self) -> Result<Vec<u8>> {
        let (suite, mut line) = (&self.suite, Vec::new());
        match self.next.checked_sub(1) {
            None => record::write(&mut line, &suite.header())?,
            Some(case) if case < suite.summary.cases.len() => {
                record::write(&mut line, &suite.case(&suite.summary.cases[case])?)?;
            }
            Some(case) if case == suite.summary.cases.len() => record::write(&mut line, &suite.end())?,
            Some(_) => {}
        }
        self.next += 1;
        Ok(line)
    }
}

impl Read for Records {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            self.line = Cursor::new(self.next_line().map_err(io::Error::other)?);
        }
        self.line.read(buffer)
    }
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&Source::File(path.to_owned()).bytes()?).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |split| split.0);
        Error::input(format!("{}:{}:{}: {cause}", path.display(), error.line(), error.column()))
    })
}
