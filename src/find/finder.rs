//! Given what must hold and what must fail: a small graph, a proof that there is none, or neither.

use super::{
    build::{Builder, Draft, Inference, Taste},
    logic::{Formula, Truth},
    mend::{Checked, Mender, Version},
    prover::{Premises, Prover},
    tableau::{Reading, Stop},
};
use crate::{
    edit::Polarity,
    engine::Failure,
    rdf::Id,
    shapes::ConstraintId,
    solve::{Limits, Setting},
    support::{Map, Set, error::Result},
};
use std::cell::RefCell;

/// Subclasses that are tried, one after another, in place of a class whose instances fail a query.
const RETYPINGS: usize = 12;
/// Steps for building without guesses, where building with them has failed. Such a plan may unroll a cycle without end.
const SECOND_STEPS: usize = 30_000;

pub struct Question<'a> {
    /// What must hold of every node.
    pub premises: &'a Premises<'a>,
    /// Each gets a node that satisfies it.
    pub goals: &'a [Formula],
    /// Another variant gives other values.
    pub variant: u64,
    /// A graph to add to, in place of the finder's ground.
    pub start: Option<&'a Draft>,
    /// The version of the shapes that the goals come from, if it is not the finder's own.
    pub rejecting: Option<Version<'a>>,
}

impl<'a> Question<'a> {
    pub fn new(premises: &'a Premises<'a>, goals: &'a [Formula]) -> Self {
        Self { premises, goals, variant: 0, start: None, rejecting: None }
    }
}

pub enum Answer {
    /// The validator has proved it. Its triples are to be added to those of the finder's model.
    Graph(Draft),
    /// It is proved that no graph will do. [`Premises::decide`] names the constraints that are in the way.
    Impossible,
    Unknown(Obstacle),
}

pub enum Obstacle {
    /// The nearest graph meets the goals, and still fails this constraint.
    Failure(ConstraintId, Draft),
    /// A clause, such as "it passed its limit of steps".
    Other(String),
}

pub struct Finder<'a> {
    pub prover: &'a Prover<'a>,
    setting: Setting<'a>,
    /// The shapes' own examples and defaults, by property.
    examples: Map<Id, Vec<Id>>,
    inference: Inference,
    /// What the shapes ask of every graph.
    pub ground: Draft,
    /// The failures of the ground. Other graphs may have them too.
    pub unmet: Vec<Failure>,
    tolerated: Set<(Id, ConstraintId)>,
    /// What earlier drafts have shown: classes to stay away from, and what is not worth trying again.
    avoided: RefCell<Set<Id>>,
    retyped_in_vain: RefCell<Set<ConstraintId>>,
    misses: RefCell<Map<(ConstraintId, Polarity), usize>>,
}

impl<'a> Finder<'a> {
    /// The translation's model must be incremental. Its data, if any, is part of every graph.
    pub fn new(prover: &'a Prover<'a>) -> Result<Self> {
        let (model, terms) = (prover.translation.model, prover.translation.logic.terms);
        let limits = Limits { max_candidates: 6, ..Limits::default() };
        let mut finder = Self {
            prover,
            setting: Setting::new(model, terms, &limits, false),
            examples: examples(prover),
            inference: Inference::default(),
            ground: Draft::default(),
            unmet: Vec::new(),
            tolerated: Set::default(),
            avoided: RefCell::default(),
            retyped_in_vain: RefCell::default(),
            misses: RefCell::default(),
        };
        finder.lay_ground()?;
        Ok(finder)
    }

    /// Meets the constraints that apply to every graph. One that cannot be met is left for the next.
    fn lay_ground(&mut self) -> Result<()> {
        let premises = self.prover.all_premises();
        loop {
            let question = Question::new(&premises, &[]);
            let Ok(checked) = self.attempt(&question, &self.ground, Reading::Guess)? else { return Ok(()) };
            let (draft, failures) = (checked.draft, checked.failures);
            self.ground = draft;
            let Some(first) = failures.first() else { return Ok(()) };
            // Where mending only moves a failure to new nodes, another round would do the same, for ever.
            let is_last = self.unmet.iter().any(|earlier| earlier.constraint == first.constraint);
            for failure in failures.iter().filter(|failure| is_last || failure.constraint == first.constraint) {
                self.tolerated.insert((failure.focus, failure.constraint));
                self.unmet.push(failure.clone());
            }
            if is_last {
                return Ok(());
            }
        }
    }

    pub fn version(&self) -> Version<'_> {
        Version { translation: self.prover.translation, setting: &self.setting }
    }

    pub fn find(&self, question: &Question) -> Result<Answer> {
        let (nothing, mut obstacle) = (Draft::default(), None);
        let mut starts = vec![question.start.unwrap_or(&self.ground)];
        // A goal may be that a node lacks what the ground gives it.
        if question.start.is_none() && !self.ground.triples.is_empty() {
            starts.push(&nothing);
        }
        for reading in [Reading::Guess, Reading::Sound] {
            for start in &starts {
                let found = match self.attempt(question, start, reading)? {
                    Ok(checked) if checked.is_proved() => return Ok(Answer::Graph(checked.draft)),
                    Ok(Checked { missed: 0, failures, draft, .. }) => Obstacle::Failure(failures[0].constraint, draft),
                    Ok(_) => Obstacle::Other("no graph that it tried had what was asked".into()),
                    Err(Stop::Unknown(reason)) => Obstacle::Other(reason),
                    Err(Stop::Clash(_)) => continue,
                };
                if obstacle.is_none()
                    || matches!((&obstacle, &found), (Some(Obstacle::Other(_)), Obstacle::Failure(..)))
                {
                    obstacle = Some(found);
                }
            }
            for &goal in question.goals.iter().filter(|_| reading == Reading::Guess) {
                if question.premises.refute(goal).is_some() {
                    return Ok(Answer::Impossible);
                }
            }
            // A graph that has its goals and fails a query would fail it without the guesses too.
            if matches!(obstacle, Some(Obstacle::Failure(..))) {
                break;
            }
        }
        Ok(Answer::Unknown(obstacle.unwrap_or_else(|| Obstacle::Other("its nodes did not fit together".into()))))
    }

    fn attempt<'q>(&'q self, question: &Question<'q>, start: &Draft, reading: Reading) -> Built<'q> {
        let mut mender = Mender {
            premises: question.premises,
            accepting: self.version(),
            rejecting: question.rejecting.unwrap_or(self.version()),
            goals: question.goals,
            reading,
            taste: Taste {
                variant: question.variant,
                examples: &self.examples,
                avoided: &self.avoided,
                inference: &self.inference,
            },
            tolerated: &self.tolerated,
            misses: &self.misses,
        };
        let mut best = match self.build(&mender, start)? {
            Ok(checked) => checked,
            stopped => return Ok(stopped),
        };
        while let Some(better) = self.retyped(&mender, start, &best)? {
            best = better;
        }
        if best.is_proved() {
            return Ok(Ok(best));
        }
        Ok(mender.mend(best.draft)?.ok_or_else(past_limit))
    }

    fn build<'q>(&self, mender: &Mender<'q>, start: &Draft) -> Built<'q> {
        let (translation, tableau) = (mender.premises.translation, mender.premises.tableau(mender.reading));
        if mender.reading == Reading::Sound {
            tableau.steps.set(SECOND_STEPS);
        }
        let graph = translation.model.edited(translation.logic.terms, &start.delta())?;
        let validator = graph.validator();
        let truth = Truth::new(translation, &validator);
        let mut draft = start.clone();
        draft.foci.clear();
        draft.refuted.clear();
        let mut builder = Builder::new(tableau, &truth, mender.taste, draft);
        let built = mender.goals.iter().try_for_each(|&goal| builder.add_focus(goal)).and_then(|()| builder.finish());
        match built {
            Ok(draft) => Ok(mender.completed(draft, 0)?.ok_or_else(past_limit)),
            Err(stop) => Ok(Err(stop)),
        }
    }

    /// A query may forbid the direct instances of a class, as of an abstract one. If subclasses end one of the
    /// failures, gives the graph with those, and prefers them from now on.
    fn retyped<'q>(&self, mender: &Mender<'q>, start: &Draft, best: &Checked) -> Result<Option<Checked<'q>>> {
        let (translation, before) = (self.prover.translation, self.avoided.borrow().clone());
        let (vocab, background) = (translation.logic.terms.vocab(), &translation.model.store.background);
        let is_new = |failure: &&Failure| {
            translation.shapes[failure.constraint].check.is_opaque()
                && !self.retyped_in_vain.borrow().contains(&failure.constraint)
        };
        let Some(constraint) = best.failures.iter().find(is_new).map(|failure| failure.constraint) else {
            return Ok(None);
        };
        let types = |checked: &Checked| -> Vec<Id> {
            let is_failing =
                |node| checked.failures.iter().any(|own| own.constraint == constraint && own.focus == node);
            let typings =
                checked.draft.triples.iter().filter(|triple| triple.p == vocab.rdf_type && is_failing(triple.s));
            typings.map(|triple| triple.o).collect()
        };
        let mut blamed = types(best);
        if blamed.iter().all(|&class| background.subjects(vocab.sub_class_of, class).next().is_none()) {
            return Ok(None);
        }
        for _ in 0..RETYPINGS {
            let count = self.avoided.borrow().len();
            self.avoided.borrow_mut().extend(blamed);
            if self.avoided.borrow().len() == count {
                break;
            }
            let Ok(next) = self.build(mender, start)? else { break };
            blamed = types(&next);
            if blamed.is_empty() && next.missed <= best.missed {
                return Ok(Some(next));
            }
        }
        self.avoided.replace(before);
        self.retyped_in_vain.borrow_mut().insert(constraint);
        Ok(None)
    }
}

type Built<'a> = Result<std::result::Result<Checked<'a>, Stop>>;

fn past_limit() -> Stop {
    Stop::Unknown("the rules or a query passed a limit".into())
}

/// Values of `sh:example` and `sh:defaultValue`, by the predicate of their shape.
fn examples(prover: &Prover) -> Map<Id, Vec<Id>> {
    let (shapes, terms) = (prover.translation.shapes, prover.translation.logic.terms);
    let links = ["example", "defaultValue"].map(|name| terms.sh(name));
    let mut examples = Map::<Id, Vec<Id>>::default();
    for shape in shapes.shape_ids() {
        let Some(predicate) = shapes.path_of(shape).and_then(|path| path.predicate()) else { continue };
        let values = links.iter().flat_map(|&link| prover.shapes_graph.objects(shapes[shape].node, link));
        examples.entry(predicate).or_default().extend(values.filter(|&value| !terms.is_blank(value)));
    }
    examples
}
