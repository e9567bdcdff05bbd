//! The shapes, compiled once, with their background. Any number of graphs can be judged against them.

use super::describe::Labels;
use crate::{
    engine::{Judged, Model, Program, RuleLimits, Validator},
    rdf::{Delta, Dictionary, Id, Index, Prefixes, Store, Terms, Triple, literal, read::Place},
    record::{GraphMode, Key, Options},
    shapes::{self, ConstraintId, Shapes},
    support::{Map, error::Result, run::Run},
};
use std::sync::Arc;

pub struct Schema {
    pub options: Options,
    pub prefixes: Prefixes,
    pub shapes_graph: Arc<Index>,
    pub ontology: Arc<Index>,
    /// What validation sees beside the data, with what RDFS infers from it alone.
    pub background: Arc<Index>,
    pub program: Arc<Program>,
    /// Where the files that the user named have each triple of the shapes, if that was asked for. Sorted.
    pub places: Vec<(Triple, Place)>,
    pub(super) dictionary: Dictionary,
    pub(super) labels: Labels,
    constraints: Map<Key, ConstraintId>,
    pub(super) setup: Setup,
}

/// What the files and the data decide about how the shapes are read.
#[derive(Clone)]
pub(super) struct Setup {
    /// Each `@prefix` of the shapes files.
    pub declared_prefixes: Vec<(String, String)>,
    /// Of relative IRIs in queries.
    pub base: String,
    pub other_bases: Vec<String>,
    pub unmet_imports: Vec<String>,
    pub skipped_before: Option<Vec<String>>,
    pub skips: bool,
    pub keeps_advice: bool,
    pub has_named_graphs: bool,
    pub limits: RuleLimits,
}

/// Shapes that are read, and not yet compiled.
pub(super) struct Uncompiled {
    pub options: Options,
    pub prefixes: Prefixes,
    pub shapes_graph: Arc<Index>,
    pub ontology: Arc<Index>,
    pub setup: Setup,
}

impl Uncompiled {
    pub fn background(&self) -> Arc<Index> {
        match self.options.graph_mode {
            GraphMode::Data => self.ontology.clone(),
            GraphMode::Union if self.ontology.is_empty() => self.shapes_graph.clone(),
            GraphMode::Union => {
                let ontology = Delta { delete: Vec::new(), add: self.ontology.triples().collect() };
                let both = ontology.applied_to(&Vec::from_iter(self.shapes_graph.triples()));
                Arc::new(Index::new(both.into_iter()))
            }
        }
    }

    /// `data` is only looked at for what it says of shapes.
    pub fn parse(&self, terms: &Terms, data: &Index, run: Run) -> Result<Shapes> {
        let settings = shapes::Settings {
            infer: self.options.infer,
            rdfs: self.options.rdfs,
            data,
            skip_unsupported: self.setup.skips,
            keeps_advice: self.setup.keeps_advice,
            unmet_imports: &self.setup.unmet_imports,
            skipped_before: self.setup.skipped_before.as_deref(),
            prefixes: &self.prefixes,
            declared_prefixes: &self.setup.declared_prefixes,
            base: &self.setup.base,
            other_bases: &self.setup.other_bases,
            has_named_graphs: self.setup.has_named_graphs,
        };
        shapes::parse(terms, &self.shapes_graph, &settings, run)
    }

    /// `shapes` and `background` are its own, and `dictionary` has their terms.
    pub fn compile(self, shapes: Shapes, background: Arc<Index>, mut dictionary: Dictionary) -> Result<Schema> {
        let Self { options, mut prefixes, shapes_graph, ontology, setup } = self;
        shapes.borrowed_prefixes.iter().for_each(|(prefix, iri)| prefixes.keep(prefix, iri));
        let constraints = shapes.constraint_ids().map(|id| (Key(shapes[id].key), id)).collect();
        let (labels, program, background) = dictionary.growing(|terms| {
            let now = options.now.as_ref().map(|now| terms.intern(&literal::xsd(now, "dateTime")));
            let labels = Labels::new(&shapes, terms);
            let program = Arc::new(Program::new(shapes, shapes_graph.clone(), terms, now, setup.limits));
            let background = program.rdfs_closure(terms, &background)?.map_or(background, Arc::new);
            Ok((labels, program, background))
        })?;
        Ok(Schema {
            options,
            prefixes,
            shapes_graph,
            ontology,
            background,
            program,
            places: Vec::new(),
            dictionary,
            labels,
            constraints,
            setup,
        })
    }
}

impl Schema {
    /// A scope for the terms that one piece of work makes.
    pub fn terms(&self) -> Terms<'_> {
        Terms::new(&self.dictionary)
    }

    pub fn shapes(&self) -> &Shapes {
        &self.program.shapes
    }

    pub fn constraint(&self, key: Key) -> Option<ConstraintId> {
        self.constraints.get(&key).copied()
    }

    /// Each `@prefix` of the shapes files.
    pub fn declared_prefixes(&self) -> &[(String, String)] {
        &self.setup.declared_prefixes
    }

    /// Whether the shapes import something that was not read.
    pub fn has_unmet_imports(&self) -> bool {
        !self.setup.unmet_imports.is_empty()
    }

    pub fn key(&self, constraint: ConstraintId) -> Key {
        Key(self.shapes()[constraint].key)
    }

    /// Refuses a graph whose verdict rests on a shape that an import which was not read may define.
    pub fn require_defined(&self, validator: &Validator) -> Result<()> {
        let Some(imports) = &self.shapes().unmet else { return Ok(()) };
        match validator.undefined_shape() {
            Some(shape) => Err(shapes::undefined_error(&format!("the shape {}", self.shape_name(shape)), imports)),
            None => Ok(()),
        }
    }

    /// A data graph over the background, before the rules. `triples` are sorted, with no repeats.
    pub fn store(&self, triples: impl IntoIterator<Item = Triple>) -> Store {
        Store::new(self.background.clone(), triples.into_iter())
    }

    /// Runs the rules on a data graph, and finds all its failures. `triples` are sorted, with no repeats.
    pub fn validate(&self, terms: &Terms, triples: impl IntoIterator<Item = Triple>) -> Result<Judged> {
        self.program.judge(terms, self.store(triples))
    }

    /// As [`Self::validate`], for a graph that is to be edited or solved. The model holds ids of `terms`.
    pub fn model(&self, terms: &Terms, triples: impl IntoIterator<Item = Triple>) -> Result<Model> {
        Model::new(self.program.clone(), self.store(triples), terms, true)
    }

    /// Some schemas again, over one new dictionary. It has the terms of their shapes and ontologies, and nothing of
    /// any data that they were loaded with.
    pub fn without_data(schemas: &[&Self]) -> Result<Vec<Self>> {
        let texts = schemas.iter().flat_map(|schema| {
            let triples = schema.shapes_graph.triples().chain(schema.ontology.triples());
            triples.flat_map(Triple::ids).map(|id| schema.dictionary.text(id))
        });
        let mut dictionary = Dictionary::of(texts);
        // Whatever there was to warn of was said when they were loaded.
        let quiet = Run::QUIET;
        let mut compiled = Vec::new();
        for schema in schemas {
            let uncompiled = schema.uncompiled(&Terms::new(&dictionary));
            let shapes = dictionary.growing(|terms| uncompiled.parse(terms, &Index::default(), quiet))?;
            let background = uncompiled.background();
            let next = uncompiled.compile(shapes, background, dictionary)?;
            dictionary = next.dictionary.clone();
            compiled.push(next);
        }
        compiled.iter_mut().for_each(|schema| schema.dictionary = dictionary.clone());
        Ok(compiled)
    }

    /// With the ids of `terms`, which has every term of its graphs.
    fn uncompiled(&self, terms: &Terms) -> Uncompiled {
        let renumbered = |graph: &Index| {
            let renumber = |id: Id| terms.intern(self.dictionary.text(id));
            // Both dictionaries number these terms in the order of their text, so the triples stay sorted.
            Arc::new(Index::new(graph.triples().map(|triple| triple.in_graph(Id::NONE).map(renumber).triple)))
        };
        Uncompiled {
            options: self.options.clone(),
            prefixes: self.prefixes.clone(),
            shapes_graph: renumbered(&self.shapes_graph),
            ontology: renumbered(&self.ontology),
            setup: self.setup.clone(),
        }
    }
}
