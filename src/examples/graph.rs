//! Small graphs beside a world whose shapes are already parsed.

use crate::{
    engine::{Failure, Guard, Judged, Validator},
    rdf::{
        Id, Store, Terms, Triple, View,
        load::{Document, Merge, load},
        read::{self, Format},
    },
    shapes::{ConstraintId, Severity},
    support::{
        Set,
        error::{Error, Result},
        input::Source,
        run::Run,
    },
    world::World,
};
use std::collections::BTreeSet;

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

    /// That of its worst failure. This is its verdict, as far as coverage goes.
    pub fn severity(&self) -> Option<Severity> {
        self.worst_of(self.failures())
    }

    fn worst_of(&self, failures: &[Failure]) -> Option<Severity> {
        failures.iter().map(|failure| self.world.shapes().severity(failure.constraint, self.terms)).max()
    }

    /// Its failures of the worst severity, and the others.
    fn by_severity(&self) -> (Vec<Failure>, Vec<Failure>) {
        let worst = self.severity();
        self.failures().iter().cloned().partition(|failure| self.worst_of(std::slice::from_ref(failure)) == worst)
    }

    pub fn worst_failures(&self) -> Vec<Failure> {
        self.by_severity().0
    }

    fn guard<T>(&self, ask: impl FnOnce(Guard) -> T) -> T {
        let (worst, lesser) = self.by_severity();
        ask(Guard { program: &self.world.program, view: self.view(), failures: &worst, baseline: &lesser })
    }

    /// Whether its verdict would change without a constraint, with the inferred triples as they are.
    pub fn guards(&self, constraint: ConstraintId) -> Result<bool> {
        self.guard(|guard| guard.guards(constraint))
    }

    /// The constraints without which its verdict would change, in order, apart from `sh:property`.
    pub fn guarded(&self) -> Result<Vec<ConstraintId>> {
        let stopping = self.stopping_rules();
        let mut guarded = self.guard(|guard| guard.guarded())?;
        guarded.retain(|own| !stopping.contains(own));
        guarded.extend(self.changing_verdict(stopping)?);
        guarded.sort_unstable();
        Ok(guarded)
    }

    /// Those of them that keep a rule from firing.
    pub fn guarded_through_rules(&self) -> Result<Vec<ConstraintId>> {
        self.changing_verdict(self.stopping_rules())
    }

    /// Runs the rules again without each constraint.
    fn changing_verdict(&self, constraints: BTreeSet<ConstraintId>) -> Result<Vec<ConstraintId>> {
        let (store, mut changing) = (&self.judged.store, Vec::new());
        for constraint in constraints {
            let asserted = BTreeSet::from_iter(store.own.triples().chain(store.shared.triples()));
            let store = Store::new(store.background.clone(), asserted.into_iter());
            if self.worst_of(&self.world.program.failures_without(self.terms, store, constraint)?) != self.severity() {
                changing.push(constraint);
            }
        }
        Ok(changing)
    }

    /// The constraints that are all that keeps some rule from firing at some focus.
    fn stopping_rules(&self) -> BTreeSet<ConstraintId> {
        let (validator, mut found) = (self.validator(), BTreeSet::new());
        for rule in self.world.shapes().rules.iter().filter(|rule| !rule.conditions.is_empty()) {
            for focus in validator.foci(rule.shape) {
                let sites = rule.conditions.iter().map(|&condition| (focus, condition)).collect();
                let Some(first) = validator.failures_in(sites, &mut Set::default()).into_iter().next() else {
                    continue;
                };
                for constraint in validator.causes(&first).map(|(_, cause)| cause.constraint) {
                    let without = Validator::without(&self.world.program, self.view(), constraint);
                    if rule.conditions.iter().all(|&condition| without.conforms(focus, condition)) {
                        found.insert(constraint);
                    }
                }
            }
        }
        found
    }

    /// The failures, and those of the nested shapes inside them, each once.
    pub fn causes(&self) -> Vec<Failure> {
        let (validator, mut seen) = (self.validator(), Set::default());
        let all = self.failures().iter().flat_map(|failure| validator.causes(failure));
        all.map(|(_, cause)| cause).filter(|cause| seen.insert(cause.identity())).collect()
    }
}
