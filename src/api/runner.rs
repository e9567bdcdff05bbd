//! Loading, and the stages over streams.

use super::World;
use crate::{
    draw::DrawOptions,
    expand::Limits,
    pipeline::{self, generate::GenerateOptions},
    record::{self, Failure, Options, Role},
    score::{self, ScoreOptions},
    select::{Filter, Weights},
    suite::Destination,
    support::{
        error::Result,
        input::Source,
        limits,
        run::{Observer, Run, available_jobs, on_deep_stack},
    },
    world,
};
use oxrdf::Quad;
use std::{
    io::{BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

/// The graphs to load. The files and the quads of one role are merged, and each file's extension tells its syntax.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The reference: the graph to break.
    pub data: Vec<PathBuf>,
    /// Shapes, or folders of them.
    pub shapes: Vec<PathBuf>,
    /// Background that validation sees. It is never edited, and never a source of focus nodes.
    pub ontology: Vec<PathBuf>,
    /// Folders with the files that `owl:imports` may lead to.
    pub imports: Vec<PathBuf>,
    /// More of the reference. Its blank nodes get new labels, unless [`Options::keep_labels`] is set.
    pub data_quads: Vec<Quad>,
    /// More shapes.
    pub shapes_quads: Vec<Quad>,
    /// More background.
    pub ontology_quads: Vec<Quad>,
    /// How the graphs are read and validated.
    pub options: Options,
    /// Whether to refuse a reference that has failures of its own.
    pub strict: bool,
    /// Whether streams carry the graphs, so that later stages need no files.
    pub embed: bool,
}

impl LoadOptions {
    fn inputs(&self) -> world::Inputs {
        let files = |paths: &[PathBuf]| paths.iter().cloned().map(Source::File).collect();
        let quads = [
            (Role::Data, &self.data_quads),
            (Role::Shapes, &self.shapes_quads),
            (Role::Ontology, &self.ontology_quads),
        ];
        // As text, they meet the checks and the limits that a file does.
        let lines = |quads: &[Quad]| quads.iter().map(|quad| format!("{quad} .\n")).collect();
        let in_memory =
            quads.into_iter().filter(|(_, quads)| !quads.is_empty()).map(|(role, quads)| (role, lines(quads)));
        world::Inputs {
            data: files(&self.data),
            shapes: files(&self.shapes),
            ontology: files(&self.ontology),
            imports: self.imports.clone(),
            in_memory: in_memory.collect(),
            options: self.options.clone(),
            strict: self.strict,
            embed: self.embed,
            ..Default::default()
        }
    }
}

/// Runs the stages. Each call blocks, and does its work on threads whose stacks fit the deepest input allowed.
///
/// A stage that reads records finds the graphs where their header says. After an error, `out` holds no `end` record.
#[derive(Clone)]
pub struct Runner {
    pub(super) jobs: usize,
    warnings: Warnings,
}

#[derive(Clone)]
struct Warnings(Arc<dyn Fn(&str) + Send + Sync>);

impl Observer for Warnings {
    fn warn(&self, message: &str) {
        self.0(message);
    }
}

impl Runner {
    /// With a thread for each core. `warn` gets each warning; like an error, it may quote the input unescaped.
    pub fn new(warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { jobs: available_jobs(), warnings: Warnings(Arc::new(warn)) }
    }

    /// With this many threads, from 1 to 1,024. The output is the same for any number.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.clamp(1, limits::JOBS), ..self }
    }

    /// Reads the graphs, runs the rules, and finds the failures that the reference already has.
    ///
    /// ```
    /// use misshape::{LoadOptions, Runner, oxrdf::{GraphName, NamedNode, Quad, vocab::rdf}};
    ///
    /// let [me, person] = ["http://example.org/me", "http://example.org/Person"].map(NamedNode::new_unchecked);
    /// let mut graphs = LoadOptions::default();
    /// graphs.data_quads.push(Quad::new(me, rdf::TYPE, person, GraphName::DefaultGraph));
    /// graphs.shapes.push("fixtures/building/shapes.ttl".into());
    /// let world = Runner::new(|_| {}).load(&graphs)?;
    /// assert_eq!(world.reference(), graphs.data_quads);
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn load(&self, graphs: &LoadOptions) -> Result<World> {
        self.run(|run| world::World::load(graphs.inputs(), run)).map(|world| World(world, self.clone()))
    }

    /// The failures of a graph, of any severity. It conforms if there is none.
    ///
    /// ```
    /// use misshape::{LoadOptions, Runner};
    ///
    /// let mut graphs = LoadOptions::default();
    /// graphs.data.push("fixtures/building/model.ttl".into());
    /// graphs.shapes.push("fixtures/building/shapes.ttl".into());
    /// assert_eq!(Runner::new(|_| {}).validate(&graphs)?, []);
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn validate(&self, graphs: &LoadOptions) -> Result<Vec<Failure>> {
        let inputs = world::Inputs { expects_failures: true, ..graphs.inputs().at_present() };
        Ok(World(self.run(|run| world::World::load(inputs, run))?, self.clone()).baseline())
    }

    /// Writes the universe: the injections that the search finds.
    pub fn expand(&self, world: &World, limits: &Limits, out: impl Write + Send) -> Result<()> {
        self.write(out, |run, out| pipeline::expand::expand(&world.0, limits, None, run, out))
    }

    /// Passes on the injections or cases that match.
    pub fn filter(&self, input: impl Read + Send + 'static, filter: &Filter, out: impl Write + Send) -> Result<()> {
        self.write(out, |run, out| pipeline::filter::filter(records(input), filter, run, out))
    }

    /// Passes on every injection, with its new weight.
    pub fn weight(&self, input: impl Read + Send + 'static, weights: &Weights, out: impl Write + Send) -> Result<()> {
        self.write(out, |run, out| pipeline::weight::weight(records(input), weights, run, out))
    }

    /// Makes cases of injections.
    pub fn draw(&self, input: impl Read + Send + 'static, options: &DrawOptions, out: impl Write + Send) -> Result<()> {
        self.write(out, |run, out| pipeline::draw::draw(records(input), Default::default(), options, None, run, out))
    }

    /// Validates each case's graph from scratch, passes the cases on with their verdicts, and writes the `suite`.
    ///
    /// If a case is false, the error is of kind [`ErrorKind::Check`](crate::ErrorKind::Check), and no suite is written.
    pub fn verify(
        &self,
        input: impl Read + Send + 'static,
        suite: Option<&Destination>,
        out: impl Write + Send,
    ) -> Result<()> {
        self.write(out, |run, out| {
            let request = pipeline::verify::Request {
                literals: crate::rdf::value::Literals::Exact,
                input: records(input),
                apart: None,
                suites: Vec::new(),
                graphs: Default::default(),
                recheck: false,
                emit: Some(pipeline::verify::Emit::Cases),
                destination: suite.cloned(),
            };
            pipeline::verify::verify(request, run, out)
        })
    }

    /// Writes the suite that the stages from [`expand`](Self::expand) to [`verify`](Self::verify) would, faster.
    pub fn generate(&self, world: &World, options: &GenerateOptions, suite: &Destination) -> Result<()> {
        self.run(|run| pipeline::generate::Generator::new(options, suite)?.run(&world.0, run)).map(drop)
    }

    /// Writes a `score` record for each line of `answers` to the suite in a folder, and then a `summary`.
    ///
    /// The path of a `graph` answer is from the current folder.
    pub fn score(
        &self,
        suite: &Path,
        answers: impl Read + Send + 'static,
        options: &ScoreOptions,
        out: impl Write + Send,
    ) -> Result<()> {
        let answers = score::Answers::Lines(vec![Source::stream("answers", answers)]);
        self.write(out, |run, out| score::score(suite, answers, options, run, out))
    }

    pub(super) fn run<T: Send>(&self, work: impl FnOnce(Run) -> Result<T> + Send) -> Result<T> {
        on_deep_stack(|| work(Run { jobs: self.jobs, observer: &self.warnings }))
    }

    fn write<T>(
        &self,
        out: impl Write + Send,
        work: impl FnOnce(Run, &mut dyn Write) -> Result<T> + Send,
    ) -> Result<()> {
        self.run(|run| {
            let mut out = BufWriter::new(out);
            work(run, &mut out)?;
            Ok(out.flush()?)
        })
    }
}

fn records(input: impl Read + Send + 'static) -> record::Input {
    record::Input { sources: vec![Source::stream("input", input)], ..Default::default() }
}
