//! Mending a graph, one failure at a time.

use super::{Refinement, Setting, Solver};
use crate::{
    edit::Polarity::Satisfy,
    engine::{Edited, Failure, Identity, Validator},
    rdf::{Delta, Terms, Triple},
    support::{
        Set,
        error::{ErrorKind, Result},
    },
};

/// The nested failures that are looked at under one.
const CAUSES: usize = 24;
/// The edits that are checked for one failure.
const CHECKS: usize = 96;
/// The edits made for each failure at the start, since one may bring others.
const ROUNDS: usize = 6;
const LEAST_ROUNDS: usize = 12;

/// Edits that may mend a failure in the validator's view, the likeliest first.
pub type Ideas<'a> = &'a dyn Fn(&Solver, &Validator, &Failure) -> Vec<Delta<Triple>>;

pub struct Mender<'a> {
    setting: &'a Setting<'a>,
    terms: &'a Terms<'a>,
    /// The failures of the setting's model that are to go. Its others may stay.
    pub failures: &'a [Failure],
    pub ideas: Ideas<'a>,
    /// What must stay true of the graph.
    pub allows: &'a dyn Fn(&Edited) -> bool,
}

/// A graph on the way, or at the end.
pub struct Mended<'a> {
    pub graph: Edited<'a>,
    /// What is new in it, and what is left of those that are to go.
    pub failures: Vec<Failure>,
    /// Each failure gets one turn. If it comes back, the edits are going round in a circle.
    tried: Vec<Identity>,
    /// Whether the last failure that was tried is still there.
    is_stuck: bool,
}

pub struct Step {
    edits: Delta<Triple>,
    tried: Vec<Identity>,
    /// How many failures it may leave. `None` if it makes no edit, and passes over a failure.
    most: Option<usize>,
}

impl<'a> Mender<'a> {
    /// To mend every failure, with the solver's edits that lose the least.
    pub fn new(setting: &'a Setting<'a>, terms: &'a Terms<'a>) -> Self {
        Self { setting, terms, failures: &setting.model.baseline, ideas: &least_lossy, allows: &|_| true }
    }

    /// Goes on from the model's graph after `edits`. `None` if that graph is not allowed, or passes a limit.
    pub fn mend(&mut self, edits: Delta<Triple>) -> Result<Option<Mended<'a>>> {
        self.refine(Step { edits, tried: Vec::new(), most: None })
    }

    fn judge(&self, edits: &Delta<Triple>) -> Result<Option<(Edited<'a>, Vec<Failure>)>> {
        let graph = self.setting.model.edited(self.terms, edits)?;
        if !graph.model.is_writable(self.terms, edits.add.iter().copied()) || !(self.allows)(&graph) {
            return Ok(None);
        }
        let change = graph.change()?;
        let resolved: Set<Identity> = change.resolved.iter().map(Failure::identity).collect();
        let left = self.failures.iter().filter(|failure| !resolved.contains(&failure.identity())).cloned();
        Ok(Some((graph, change.introduced.into_iter().chain(left).collect())))
    }
}

impl<'a> Refinement for Mender<'a> {
    type Draft = Step;
    type Checked = Mended<'a>;

    const WIDTH: usize = 1;

    fn check(&mut self, Step { edits, tried, most }: Step) -> Result<Option<Mended<'a>>> {
        let (graph, failures) = match self.judge(&edits) {
            Ok(Some(judged)) => judged,
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            _ => return Ok(None),
        };
        let is_stuck = failures.iter().any(|failure| tried.last() == Some(&failure.identity()));
        let is_progress = most.is_none_or(|most| !is_stuck && failures.len() <= most);
        Ok(is_progress.then_some(Mended { graph, failures, tried, is_stuck }))
    }

    fn is_done(&self, mended: &Mended) -> bool {
        mended.failures.is_empty()
    }

    fn distance(&self, mended: &Mended<'a>) -> impl Ord {
        (mended.is_stuck, mended.failures.len())
    }

    fn successors(&self, Mended { graph, failures, tried, .. }: &Mended<'a>) -> Vec<Step> {
        let has_rounds = tried.len() < (ROUNDS * self.failures.len()).max(LEAST_ROUNDS);
        let next = failures.iter().find(|failure| !tried.contains(&failure.identity()));
        let Some(failure) = next.filter(|_| has_rounds) else { return Vec::new() };
        let tried = [&tried[..], &[failure.identity()]].concat();
        let validator = graph.validator();
        let ideas = (self.ideas)(&Solver::new(self.setting, &validator), &validator, failure);
        // A mend that uncovers another failure is still a step, since that one may be easier.
        let most = Some(failures.len() + 1);
        let step = |edits: &Delta<Triple>| Step { edits: graph.view().delta_with(edits), tried: tried.clone(), most };
        let mut steps: Vec<Step> = ideas.iter().take(CHECKS).map(step).collect();
        steps.push(Step { edits: graph.edits.clone(), tried, most: None });
        steps
    }
}

impl Solver<'_> {
    /// A failure and the first of those nested in it, each with the edits that would make its constraint hold.
    pub fn remedies(&self, failure: &Failure) -> impl Iterator<Item = (Failure, Vec<Delta<Triple>>)> {
        self.validator.causes(failure).take(CAUSES).map(|(_, cause)| {
            let values = self.validator.values(cause.focus, self.shapes[cause.constraint].shape);
            let edits = self.solve(cause.focus, cause.constraint, Satisfy, &values);
            (cause, edits.iter().map(|one| one.edits()).collect())
        })
    }
}

fn least_lossy(solver: &Solver, validator: &Validator, failure: &Failure) -> Vec<Delta<Triple>> {
    let mut ideas: Vec<Delta<Triple>> = solver.remedies(failure).flat_map(|(_, edits)| edits).collect();
    ideas.retain(|edits| !edits.is_empty() && edits.delete.iter().all(|&triple| validator.view.owns(triple)));
    ideas.sort_by_key(|edits| (edits.delete.len().saturating_sub(edits.add.len()), edits.len()));
    ideas
}
