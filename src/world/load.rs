//! From files and options to a [`World`].

use super::{
    World,
    graphs::{self, Graphs},
    schema::{Setup, Uncompiled},
    spelling, warnings,
};
use crate::{
    engine::{Model, RuleLimits},
    rdf::{Index, Prefixes, Quad, Reference, Store, Terms, value::Instant},
    record::{GraphMode, OnUnsupported, Options, Role},
    shapes::Shapes,
    support::{
        error::{Error, Result},
        hash::{self, Digest},
        input::Source,
        run::Run,
        text::counted,
    },
};
use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::SystemTime,
};

/// Sets the options that a user gave, and leaves the others.
pub type Overrides = Arc<dyn Fn(&mut Options) + Send + Sync>;

/// All that a load needs. A later stage takes what is absent here from its stream's header.
#[derive(Default)]
pub struct Inputs {
    pub data: Vec<Source>,
    pub shapes: Vec<Source>,
    pub ontology: Vec<Source>,
    /// Folders with the files that `owl:imports` may lead to.
    pub imports: Vec<PathBuf>,
    /// With no shapes given, take those in the data.
    pub needs_shapes: bool,
    pub options: Options,
    /// What is already in `options`, to be put over those of a header.
    pub overrides: Option<Overrides>,
    /// Refuse a reference that has a baseline.
    pub strict: bool,
    /// Failures are what the caller is after, so they need no warning.
    pub expects_failures: bool,
    /// Report the results of severity `sh:Debug` and `sh:Trace` too, which are no failures.
    pub keeps_advice: bool,
    /// What the first stage skipped, if these are the graphs of a stream or a suite. It has refused what it had to.
    pub skipped_before: Option<Vec<String>>,
    /// Note where each triple of the shapes files is written, for `lint`.
    pub keeps_places: bool,
    /// The caller lists what is wrong with the shapes, so that needs no warning.
    pub lists_faults: bool,
    /// No delta will be checked, so validation need not record what it reads.
    pub from_scratch: bool,
    /// Send every graph in the stream, even one that has a path.
    pub embed: bool,
    /// N-Quads from a stream, for the roles that have no sources.
    pub embedded: BTreeMap<Role, String>,
    /// N-Quads from a program, to merge with the sources.
    pub in_memory: BTreeMap<Role, String>,
    /// Those of the files that the embedded graphs came from.
    pub prefixes: Prefixes,
}

impl Inputs {
    /// Whether to go on without what cannot be read or evaluated.
    pub(super) fn skips(&self) -> bool {
        self.options.on_unsupported == OnUnsupported::Skip || self.skipped_before.is_some()
    }

    /// Takes `NOW()` as the present, unless it is given. That suits a verdict that no later stage has to repeat.
    pub fn at_present(mut self) -> Self {
        self.options.now.get_or_insert_with(|| oxsdatatypes::DateTime::now().to_string());
        self
    }

    pub(super) fn has_shapes(&self) -> bool {
        !self.shapes.is_empty() || [&self.embedded, &self.in_memory].iter().any(|it| it.contains_key(&Role::Shapes))
    }
}

impl World {
    pub fn load(mut inputs: Inputs, run: Run) -> Result<Self> {
        let (has_shapes, skips) = (inputs.needs_shapes || inputs.has_shapes(), inputs.skips());
        let Graphs { mut dictionary, loaded: [data, shapes, ontology], paths, unmet, query_bases } =
            graphs::read(&mut inputs, run)?;
        let of_shapes = if inputs.lists_faults { run.quietly() } else { run };
        let Inputs {
            options,
            strict,
            expects_failures,
            from_scratch,
            prefixes: given,
            imports,
            keeps_advice,
            skipped_before,
            ..
        } = inputs;
        let given: Vec<(String, String)> =
            given.iter().map(|(prefix, iri)| (prefix.to_owned(), iri.to_owned())).collect();
        let declared =
            if paths.contains_key(&Role::Shapes) || !shapes.prefixes.is_empty() { &shapes.prefixes } else { &given };
        let mut prefixes = Prefixes::default();
        declared.iter().for_each(|(prefix, iri)| prefixes.declare(prefix, iri));
        prefixes = prefixes.with_defaults();
        [&data.prefixes, &ontology.prefixes, &given]
            .into_iter()
            .flatten()
            .for_each(|(prefix, iri)| prefixes.declare(prefix, iri));

        let [shapes_graph, ontology_graph] =
            [&shapes, &ontology].map(|graph| Arc::new(Index::new(Reference::triples(&graph.quads))));
        let bases = options.query_base.clone().map_or(query_bases, |base| vec![base]);
        let base = bases.first().or(options.base.as_ref()).map_or("file:///", String::as_str).to_owned();
        let inferred = options.max_inferred.unwrap_or((20 * data.quads.len() as u64).max(1_000_000));
        let reference = Reference::new(data.quads);
        let setup = Setup {
            declared_prefixes: declared.clone(),
            base: base.clone(),
            other_bases: bases.into_iter().skip(1).collect(),
            unmet_imports: unmet.of_shapes,
            skipped_before,
            skips,
            keeps_advice,
            has_named_graphs: reference.has_named_graphs(),
            limits: RuleLimits { rounds: options.max_rounds, inferred },
        };
        let mut uncompiled = Uncompiled { options, prefixes, shapes_graph, ontology: ontology_graph, setup };
        let background = uncompiled.background();
        let mut store = Store::new(background.clone(), Reference::triples(reference.quads()));
        let parsed = dictionary.growing(|terms| {
            spelling::check(terms, &uncompiled.shapes_graph, &uncompiled.setup.declared_prefixes, skips, of_shapes)?;
            uncompiled.parse(terms, &store.own, of_shapes)
        })?;
        let options = &mut uncompiled.options;
        options.now = now(options, &parsed, of_shapes)?;
        options.query_base = parsed.uses_base.then(|| base.clone());
        let graphs = [reference.quads(), &shapes.quads, &ontology.quads];
        let digest = digest(&Terms::new(&dictionary), graphs, options, &parsed);

        let mut schema = uncompiled.compile(parsed, background, dictionary)?;
        schema.places = shapes.places;
        if schema.shapes().rdfs.is_some() {
            // The background has grown, and may now have more of the data's triples.
            store = schema.store(Reference::triples(reference.quads()));
        }
        let model =
            schema.dictionary.growing(|terms| Model::new(schema.program.clone(), store, terms, !from_scratch))?;
        let world =
            Self { schema: Arc::new(schema), digest, reference, model, extended: None, paths, bare: Mutex::default() };
        world.require_defined(&world.model.validator(&world.terms()))?;
        if has_shapes {
            warnings::give(&world, run);
            warnings::name_missing_imports(&unmet.all, &imports, run);
        }
        let baseline = format!("the reference already has {}", counted(world.baseline().len(), "failure"));
        match world.baseline() {
            [_, ..] if strict => {
                return Err(Error::check(format!(
                    "{baseline}, which --strict refuses; `misshape validate` lists them"
                )));
            }
            [_, ..] if !expects_failures => {
                run.warn(format!("{baseline}; this baseline is never attacked, nor listed in a case"))
            }
            _ => {}
        }
        Ok(world)
    }
}

/// The value of `NOW()`, if any query asks.
fn now(options: &Options, shapes: &Shapes, run: Run) -> Result<Option<String>> {
    let given = options.now.as_ref().map(|now| match Instant::parse(now, "dateTime") {
        Some(_) => Ok(now.clone()),
        None if now.len() == 10 && Instant::parse(now, "date").is_some() => Ok(format!("{now}T00:00:00Z")),
        None => {
            Err(Error::input(format!("--now {now}: expected a date or an xsd:dateTime, such as 2030-01-31T12:00:00Z")))
        }
    });
    let given = given.transpose()?;
    Ok(shapes.uses_now.then(|| {
        given.unwrap_or_else(|| {
            let today =
                Instant::midnight(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())).lexical();
            run.warn(format!(
                "the shapes use NOW(), which is taken as {today}; pass --now to get the same results on another day"
            ));
            today
        })
    }))
}

fn digest(terms: &Terms, graphs: [&[Quad]; 3], options: &Options, shapes: &Shapes) -> String {
    let mut digest = Digest::default();
    for quads in graphs {
        digest.word(quads.len() as u64);
        quads.iter().for_each(|&quad| digest.word(terms.quad_hash(quad)));
    }
    digest.word(u64::from(options.infer));
    digest.word(u64::from(options.graph_mode == GraphMode::Union));
    if options.rdfs {
        digest.word(hash::text("rdfs"));
    }
    let prefixes = shapes.borrowed_prefixes.iter().flat_map(|(prefix, iri)| [prefix, iri]);
    options.now.iter().chain(prefixes).chain(&options.query_base).for_each(|text| digest.word(hash::text(text)));
    format!("{:032x}", digest.finish())
}
