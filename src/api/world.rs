//! What a program can ask of loaded graphs.

use super::{Runner, records::quad};
use crate::{
    diff::{self, Diff, DiffOptions},
    draw::{DrawOptions, Pool},
    engine,
    expand::{Expander, Limits},
    pipeline,
    rdf::{Delta, Terms},
    record::{Case, Edit, End, Failure, Injection, Score},
    score::{self, ScoreOptions},
    suite::patch,
    support::error::{At, Result},
    world,
};
use oxrdf::Quad;
use std::{iter, ops::Range};

/// A reference and its shapes, loaded and validated. Threads can share it.
///
/// It works with the threads, and gives its warnings to the function, of the [`Runner`] that loaded it. Its blank
/// nodes have the labels that [`reference`](Self::reference) shows, in every quad that goes in or comes out.
pub struct World(pub(crate) world::World, pub(crate) Runner);

/// What some edits do to the failures of the reference.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The failures that the reference does not have.
    pub introduced: Vec<Failure>,
    /// The failures of the reference that are gone.
    pub resolved: Vec<Failure>,
}

/// An attempt to repair the graph of a case.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// A SPARQL 1.1 Update.
    Sparql(String),
    /// The text of an RDF Patch.
    Patch(String),
    /// Quads to delete, and then quads to add.
    Delta(Delta<Quad>),
}

impl World {
    /// The quads of the reference, with none that rules infer.
    pub fn reference(&self) -> Vec<Quad> {
        let terms = self.0.terms();
        self.0.reference.quads().iter().map(|&ids| quad(&terms, ids)).collect()
    }

    /// The failures that the reference already has.
    pub fn baseline(&self) -> Vec<Failure> {
        self.describe(&self.0.terms(), self.0.baseline())
    }

    /// Validates the reference after some edits, with rules run, in time proportional to what the edits touch.
    ///
    /// It is an error to delete a quad that the reference lacks, or to add one that it has.
    ///
    /// ```
    /// use misshape::{Delta, oxrdf::vocab::rdfs};
    /// # let mut graphs = misshape::LoadOptions::default();
    /// # graphs.data.push("fixtures/building/model.ttl".into());
    /// # graphs.shapes.push("fixtures/building/shapes.ttl".into());
    /// # let world = misshape::Runner::new(|_| {}).load(&graphs)?;
    ///
    /// let labels = world.reference().into_iter().filter(|quad| quad.predicate == rdfs::LABEL);
    /// let change = world.check(&Delta { delete: labels.collect(), add: vec![] })?;
    /// assert!(change.introduced.iter().any(|failure| failure.path() == Some(&rdfs::LABEL.to_string())));
    /// assert_eq!(change.resolved, []);
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn check(&self, delta: &Delta<Quad>) -> Result<Change> {
        let edits = edits(delta)?;
        self.1.run(|_| {
            let terms = &self.0.terms();
            let change = self.0.change(terms, &self.0.delta(terms, &edits.delete, &edits.add).at("the delta")?)?;
            let [introduced, resolved] = [change.introduced, change.resolved].map(|all| self.describe(terms, &all));
            Ok(Change { introduced, resolved })
        })
    }

    /// The universe, in the order of `misshape expand`. The search goes only a little ahead of the iterator.
    ///
    /// ```
    /// use misshape::{Kind, Limits};
    /// # let mut graphs = misshape::LoadOptions::default();
    /// # graphs.data.push("fixtures/building/model.ttl".into());
    /// # graphs.shapes.push("fixtures/building/shapes.ttl".into());
    /// # let world = misshape::Runner::new(|_| {}).load(&graphs)?;
    ///
    /// for injection in world.injections(&Limits::default())?.take(20) {
    ///     let injection = injection?;
    ///     assert_eq!(injection.delta().add.is_empty(), injection.kinds() == [Kind::Remove]);
    /// }
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn injections<'w>(&'w self, limits: &Limits) -> Result<impl Iterator<Item = Result<Injection>> + use<'w>> {
        let expander = self.1.run(|_| pipeline::expand::expander(&self.0, limits, None))?;
        let (batches, jobs, mut next) = (expander.batches(), self.1.jobs, 0);
        let rounds = iter::from_fn(move || {
            let found = (next < batches).then(|| self.find(&expander, next..batches.min(next + jobs)))?;
            next = if found.is_ok() { next + jobs } else { batches };
            Some(found.map_or_else(|error| vec![Err(error)], |found| found.into_iter().map(Ok).collect()))
        });
        Ok(rounds.flatten())
    }

    /// Makes the cases that `misshape draw` would make of these injections, in any order. Only samples of them are held.
    ///
    /// ```
    /// use misshape::{DrawOptions, Kind};
    /// # let mut graphs = misshape::LoadOptions::default();
    /// # graphs.data.push("fixtures/building/model.ttl".into());
    /// # graphs.shapes.push("fixtures/building/shapes.ttl".into());
    /// # let world = misshape::Runner::new(|_| {}).load(&graphs)?;
    ///
    /// let mut removals = world.injections(&Default::default())?.collect::<Result<Vec<_>, _>>()?;
    /// removals.retain(|injection| injection.kinds() == [Kind::Remove]);
    /// let mut options = DrawOptions::default();
    /// (options.k, options.cases) = (vec![2], Some(3));
    /// let cases = world.draw(removals, &options)?;
    /// assert_eq!(cases[2].id(), "k02/case-002");
    /// assert!(world.broken(&cases[2])?.len() < world.reference().len());
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn draw(&self, injections: impl IntoIterator<Item = Injection>, options: &DrawOptions) -> Result<Vec<Case>> {
        let options = &self.1.run(|_| options.sized_for(&self.0))?;
        let (pool, mut cases) = (Pool::new(options, None)?, Vec::new());
        injections.into_iter().try_for_each(|injection| pool.offer_record(&injection))?;
        let keep = |case| {
            cases.push(case);
            Ok(())
        };
        self.1.run(|run| pipeline::draw::cases(pool, &self.0, None, End::default(), run, keep))?;
        Ok(cases)
    }

    /// The broken graph of a case.
    pub fn broken(&self, case: &Case) -> Result<Vec<Quad>> {
        let terms = &self.0.terms();
        let delta = self.0.delta(terms, &case.delta.delete, &case.delta.add).at(&case.id)?;
        let mut quads = delta.applied_to(self.0.reference.quads());
        terms.sort_quads(&mut quads);
        Ok(quads.into_iter().map(|ids| quad(terms, ids)).collect())
    }

    /// Grades one answer. One that cannot be applied is no error: its score says why.
    ///
    /// ```
    /// use misshape::{Answer, Runner, Suite};
    ///
    /// let suite = Suite::open("fixtures/format-1/suite")?;
    /// let (world, case) = (suite.world(&Runner::new(|_| {}))?, suite.cases().next().unwrap()?);
    /// let score = world.score(&case, &Answer::Sparql("DELETE WHERE { ?s ?p ?o }".into()), &Default::default())?;
    /// assert!(score.parses && !score.isomorphic && score.collateral > 0);
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn score(&self, case: &Case, answer: &Answer, options: &ScoreOptions) -> Result<Score> {
        let answer = match answer {
            Answer::Sparql(text) => Ok(score::Answer::Sparql(text.clone())),
            Answer::Patch(text) => Ok(score::Answer::Patch(text.clone())),
            Answer::Delta(delta) => edits(delta).map(|edits| score::Answer::Patch(patch::write(&edits))),
        };
        self.1.run(|_| score::mark(&self.0, case, score::Attempt::Given(answer), options).at(&case.id))
    }

    /// Compares this world's shapes with those of `new`, as `misshape diff` does. If `new` has a reference, each stricter
    /// change counts the nodes of it that it would fail.
    ///
    /// ```
    /// use misshape::{DiffAnswer, LoadOptions, Runner, oxrdf::{GraphName, NamedNode, Quad}};
    ///
    /// let mut graphs = LoadOptions::default();
    /// graphs.shapes.push("fixtures/building/shapes.ttl".into());
    /// let old = Runner::new(|_| {}).load(&graphs)?;
    /// let [shape, target, class] =
    ///     ["https://example.org/building#RoomShape", "http://www.w3.org/ns/shacl#targetClass", "urn:Hall"]
    ///         .map(NamedNode::new_unchecked);
    /// graphs.shapes_quads.push(Quad::new(shape, target, class, GraphName::DefaultGraph));
    /// let diff = old.diff(&Runner::new(|_| {}).load(&graphs)?, &Default::default())?;
    /// assert_eq!((diff.stricter, diff.looser), (DiffAnswer::Yes, DiffAnswer::No));
    /// assert_eq!(diff.changes[0].summary, "The shape now applies to the instances of `<urn:Hall>`.");
    /// # Ok::<(), misshape::Error>(())
    /// ```
    pub fn diff(&self, new: &Self, options: &DiffOptions) -> Result<Diff> {
        self.1.run(|_| diff::compare(&self.0.schema, &new.0.schema, &new.0, options))
    }

    fn describe(&self, terms: &Terms, failures: &[engine::Failure]) -> Vec<Failure> {
        failures.iter().map(|failure| self.0.describe(terms, failure)).collect()
    }

    /// The injections of some batches.
    fn find(&self, expander: &Expander, batches: Range<usize>) -> Result<Vec<Injection>> {
        let work = |batch| {
            let mut injections = Vec::new();
            expander.run(batch, &mut |found| injections.push(found.record())).map(|_| injections)
        };
        let mut all = Vec::new();
        let keep = |injections| {
            all.extend(injections);
            Ok(())
        };
        self.1.run(|run| run.ordered(batches.map(Ok), work, keep))?;
        Ok(all)
    }
}

/// Through the parser, since `oxrdf` can hold what RDF 1.1 cannot.
fn edits(delta: &Delta<Quad>) -> Result<Delta<Edit>> {
    let side = |quads: &[Quad]| quads.iter().map(|quad| format!("{quad} .").parse()).collect::<Result<_>>();
    Ok(Delta { delete: side(&delta.delete)?, add: side(&delta.add)? })
}
