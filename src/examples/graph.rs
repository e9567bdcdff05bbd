//! Small graphs beside a world whose shapes are already parsed.

use crate::{
    engine::{Failure, Guard, Judged, Validator},
    rdf::{
        Id, Store, Terms, Triple, View,
        load::{Document, Merge, load},
        read::{self, Format},
    },
    support::{
        Set,
        error::{Error, Result},
        input::Source,
        run::Run,
    },
    world::World,
};

/// The triples of all the graphs in an example, sorted, with blank nodes labelled by their content.
pub fn read_example(world: &World, terms: &Terms, source: Source, run: Run) -> Result<Vec<Triple>> {
    let unknown = || Error::input(format!("{}: its extension does not tell the syntax; pass --format", source.name()));
    let format = source.path().map_or(Some(Format::Turtle), Format::of_path).or(world.options.format);
    let base = world.options.base.clone().unwrap_or_else(|| read::default_base(&source));
    read_document(world, terms, Document { format: format.ok_or_else(unknown)?, base, source }, run)
}

pub fn read_document(world: &World, terms: &Terms, document: Document, run: Run) -> Result<Vec<Triple>> {
    let keeps_labels = world.options.keep_labels;
    let merge = Merge { documents: vec![document], letter: 'b', keeps_labels, keeps_graph_names: false };
    let (dictionary, [loaded]) = load([merge], &world.options.contexts, Run { jobs: 1, ..run })?;
    let own = |id: Id| terms.intern(dictionary.text(id));
    let mut triples: Vec<Triple> = loaded.quads.iter().map(|quad| quad.map(own).triple).collect();
    triples.sort_unstable();
    Ok(triples)
}

/// A graph, validated from scratch. The world's own data plays no part.
pub struct Graph<'a> {
    pub world: &'a World,
    pub terms: &'a Terms<'a>,
    judged: Judged,
}

impl<'a> Graph<'a> {
    /// With the world's background. `triples` are sorted, with no repeats.
    pub fn new(world: &'a World, terms: &'a Terms<'a>, triples: &[Triple]) -> Result<Self> {
        Ok(Self { world, terms, judged: world.validate(terms, triples.iter().copied())? })
    }

    /// As [`Self::new`], and then with no background, if there is one.
    pub fn both(world: &'a World, terms: &'a Terms<'a>, triples: &[Triple]) -> impl Iterator<Item = Result<Self>> {
        let background = &world.model.store.background;
        [background.clone()].into_iter().chain((!background.is_empty()).then(Default::default)).map(move |background| {
            let judged = world.program.judge(terms, Store::new(background, triples.iter().copied()))?;
            Ok(Self { world, terms, judged })
        })
    }

    pub fn failures(&self) -> &[Failure] {
        &self.judged.failures
    }

    pub fn view(&self) -> View<'_> {
        View::new(self.terms, &self.judged.store)
    }

    pub fn validator(&self) -> Validator<'_> {
        Validator::new(&self.world.model.program, self.view())
    }

    pub fn guard(&self) -> Guard<'_> {
        Guard { program: &self.world.model.program, view: self.view(), failures: self.failures(), baseline: &[] }
    }

    /// The failures, and those of the nested shapes inside them, each once.
    pub fn causes(&self) -> Vec<Failure> {
        let (validator, mut seen) = (self.validator(), Set::default());
        let all = self.failures().iter().flat_map(|failure| validator.causes(failure));
        all.map(|(_, cause)| cause).filter(|cause| seen.insert(cause.identity())).collect()
    }
}
