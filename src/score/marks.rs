//! The marks of one answer.

use super::{
    Builtin, ScoreOptions,
    answer::{Answer, Applied},
    feedback,
    reward::Outcome,
};
use crate::{
    engine::Failure,
    rdf::{
        Delta, Id, Quad,
        matching::{self, Labels, Matched, Matcher},
        value::{self, Literals},
    },
    record::{self, Case, Key, NetEdits, Score},
    support::{Set, error::Result},
    task::Task,
    world::World,
};

/// The deletions, and the additions, that a score lists. An answer may well delete the whole graph.
const LISTED_EDITS: usize = 25;

pub enum Attempt {
    Builtin(Builtin),
    /// An error here is the answer's fault.
    Given(Result<Answer>),
}

/// Fails only if the case does not fit the world. Whatever is wrong with the attempt is in its marks.
pub fn mark(world: &World, case: &Case, attempt: Attempt, options: &ScoreOptions) -> Result<Score> {
    let terms = world.terms();
    let delta = world.delta(&terms, &case.delta.delete, &case.delta.add)?;
    let reference = world.reference.quads();
    let broken = delta.applied_to(reference);
    let matcher = Matcher { terms: &terms, reference, broken: &broken, delta: &delta, literals: options.literals };
    // What an update or a patch made, if the suite would label it otherwise.
    let mut own = None;
    let mut is_idle = false;
    let as_it_is = |quads| Ok(Matched { quads, as_spelled: None });
    let repaired = match attempt {
        Attempt::Builtin(Builtin::Noop) => as_it_is(broken.clone()),
        Attempt::Builtin(Builtin::Oracle) => as_it_is(delta.clone().inverse().applied_to(&broken)),
        Attempt::Builtin(builtin @ (Builtin::Drop | Builtin::Mend)) => {
            let task = Task::new(world, case)?;
            let edits = if builtin == Builtin::Drop { task.drop_named() } else { task.mend()? };
            matcher.matched(Delta::union([&edits.map(|edit| edit.quad(&terms))]).applied_to(&broken), Labels::Kept)
        }
        Attempt::Builtin(Builtin::Delete) => {
            let failing: Set<_> = case.failures.iter().filter_map(|failure| terms.find(&failure.focus)).collect();
            let is_spared = |quad: &&Quad| !failing.contains(&quad.triple.s) && !failing.contains(&quad.triple.o);
            as_it_is(broken.iter().filter(is_spared).copied().collect())
        }
        Attempt::Given(answer) => answer.and_then(|answer| {
            let labels = if matches!(answer, Answer::Graph(_)) { Labels::Arbitrary } else { Labels::Kept };
            let Applied { quads: made, ends_idle } = answer.apply(world, &terms, &broken, options)?;
            is_idle = ends_idle;
            own = (options.feedback && labels == Labels::Kept).then(|| made.clone());
            matcher.matched(made, labels)
        }),
    };
    let judge = Judge { world, case, graphs: &matcher };
    let marks = repaired.and_then(|Matched { quads, as_spelled }| {
        let written = as_spelled.as_ref().unwrap_or(&quads);
        let difference = Delta::between(reference, written);
        let mut failures = world.check(&terms, &difference)?;
        if as_spelled.is_some() {
            judge.excuse_baseline(&mut failures);
        }
        let mut marks = judge.compare(&quads, &failures)?;
        if options.feedback {
            own.take_if(|own| own == written);
            let text = feedback::of_graph(world, &terms, case, (difference, failures), own)?;
            marks.feedback = Some(if is_idle { text + feedback::IDLE } else { text });
        }
        Ok(marks)
    });
    Ok(marks.unwrap_or_else(|error| Score {
        error: Some(error.to_string()),
        feedback: options.feedback.then(|| feedback::of_error(&error)),
        ..Score::failed(case.failures.len())
    }))
}

/// What makes a failure the same as another, however a tool has spelled its literals.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    focus: Id,
    constraint: Key,
    path: Option<String>,
    value: Option<Id>,
}

struct Judge<'a> {
    world: &'a World,
    case: &'a Case,
    graphs: &'a Matcher<'a>,
}

impl Judge<'_> {
    fn identity(&self, failure: &record::Failure) -> Identity {
        let Matcher { terms, literals, .. } = *self.graphs;
        let id = |term: &record::Term| match literals {
            Literals::Exact => term.id(terms),
            Literals::Value => value::canonical(terms, term.id(terms)),
        };
        let (constraint, path) = (failure.constraint, failure.path.clone());
        Identity { focus: id(&failure.focus), constraint, path, value: failure.value.as_ref().map(id) }
    }

    fn identify(&self, failure: &Failure) -> Identity {
        self.identity(&self.world.describe(self.graphs.terms, failure))
    }

    /// A literal that fails in the reference is no new failure in another spelling.
    fn excuse_baseline(&self, failures: &mut Vec<Failure>) {
        if !failures.is_empty() {
            let baseline: Set<_> = self.world.baseline().iter().map(|failure| self.identify(failure)).collect();
            failures.retain(|failure| !baseline.contains(&self.identify(failure)));
        }
    }

    fn listed(&self, edits: &Delta<Quad>) -> NetEdits {
        let terms = self.graphs.terms;
        let first = |quads: &[Quad]| {
            let mut quads = quads.to_vec();
            terms.sort_quads(&mut quads);
            quads.truncate(LISTED_EDITS);
            quads
        };
        let lines = self.world.lines(terms, &Delta { delete: first(&edits.delete), add: first(&edits.add) });
        NetEdits { more: edits.len() - lines.len(), delete: lines.delete, add: lines.add }
    }

    /// `repaired` is in the suite's terms, and `failures` are those of the graph as it was written.
    fn compare(&self, repaired: &[Quad], failures: &[Failure]) -> Result<Score> {
        let Self { case, graphs, .. } = *self;
        let before: Vec<_> = case.failures.iter().map(|failure| self.identity(failure)).collect();
        let after: Vec<_> = failures.iter().map(|failure| self.identify(failure)).collect();
        let (was_there, is_there): (Set<_>, Set<_>) = (before.iter().collect(), after.iter().collect());
        let remains: Vec<bool> = before.iter().map(|failure| is_there.contains(failure)).collect();
        let remaining = remains.iter().filter(|&&remains| remains).count();
        let new: Vec<Id> = after.iter().filter(|it| !was_there.contains(it)).map(|failure| failure.focus).collect();

        let edits = Delta::between(graphs.broken, repaired);
        let among =
            |these: &[Quad], those: &[Quad]| these.iter().filter(|quad| those.binary_search(quad).is_ok()).count();
        let rightly_deleted = among(&edits.delete, &graphs.delta.add);
        let right = rightly_deleted + among(&edits.add, &graphs.delta.delete);
        let share = |part: usize, whole: usize| if whole == 0 { 0.0 } else { part as f64 / whole as f64 };
        let conforms = failures.is_empty();
        let isomorphic = conforms && repaired == graphs.reference;
        let marks = Score {
            parses: true,
            conforms,
            relaxed: isomorphic
                || conforms && matching::are_alike_but_for_literals(graphs.terms, graphs.reference, repaired)?,
            isomorphic,
            precision: share(right, edits.len()),
            recall: share(right, graphs.delta.len()),
            f1: share(2 * right, edits.len() + graphs.delta.len()),
            fixed: before.len() - remaining,
            remaining,
            introduced: new.len(),
            collateral: edits.delete.len() - rightly_deleted,
            net_edits: Some(self.listed(&edits)),
            ..Score::default()
        };
        let newly_failing = &new.into_iter().collect();
        let background = &self.world.model.store.background;
        let reward =
            Outcome { case, graphs, background, edits: &edits, remains: &remains, newly_failing }.reward(&marks);
        Ok(Score { reward, ..marks }.tiered())
    }
}
