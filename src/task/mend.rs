//! The `mend` baseline: the smallest plausible edit for each failure, checked, until the graph conforms.

use super::{Task, advice::Adviser};
use crate::{
    engine::{Edited, Failure, Identity},
    rdf::{Delta, Id, Terms, Triple},
    record::Edit,
    solve::{Guesser, Limits, Refinement, Setting, Solver},
    support::{
        Set,
        error::{Result, within_limits},
    },
};

/// The edits that are checked for one failure.
const CHECKS: usize = 96;
/// The edits made for each failure of the report, since one may bring others.
const ROUNDS: usize = 6;
/// Among more failures than this, the first edit that leaves fewer is taken.
const MANY: usize = 32;

/// Given the edits so far, and the number of failures that have had a turn.
type GoesOn<'a> = &'a dyn Fn(&Delta<Edit>, usize) -> bool;

impl Task {
    pub fn mend(&self) -> Result<Delta<Edit>> {
        self.mend_while(&|_, _| true)
    }

    /// Stops early once `goes_on` says no.
    pub fn mend_while(&self, goes_on: GoesOn) -> Result<Delta<Edit>> {
        let terms = &self.world.terms();
        let setting = &Setting::new(&self.world.model, terms, &Limits::default(), false);
        let mut mender = Mender { task: self, terms, setting, goes_on };
        let mended = mender.refine(Step { edits: Delta::default(), tried: Vec::new(), before: None })?;
        Ok(mended.map(|mended| mender.lines(&mended)).unwrap_or_default())
    }
}

struct Mender<'a> {
    task: &'a Task,
    terms: &'a Terms<'a>,
    setting: &'a Setting<'a>,
    goes_on: GoesOn<'a>,
}

struct Step {
    /// All of them so far.
    edits: Delta<Triple>,
    /// Each failure gets one turn. If it comes back, the edits are going round in a circle.
    tried: Vec<Identity>,
    /// How many failures there were before it. `None` if it makes no edit, and only passes over a failure.
    before: Option<usize>,
}

/// A graph on the way, or at the end.
struct Mended<'a> {
    graph: Edited<'a>,
    /// What is new in it, and what is left of the report.
    failures: Vec<Failure>,
    tried: Vec<Identity>,
    /// Whether the last failure that was tried is still there.
    is_stuck: bool,
    /// Whether the last edit left fewer failures.
    is_gain: bool,
}

impl<'a> Mender<'a> {
    fn lines(&self, mended: &Mended) -> Delta<Edit> {
        let (world, near) = (&self.task.world, self.task.report.first().map_or(Id::NONE, |failure| failure.focus));
        world.lines(self.terms, &world.reference.place(&mended.graph.edits, near))
    }

    fn judge(&self, edits: &Delta<Triple>) -> Result<(Edited<'a>, Vec<Failure>)> {
        let graph = self.task.world.model.edited(self.terms, edits)?;
        let change = graph.change()?;
        let resolved: Set<Identity> = change.resolved.iter().map(Failure::identity).collect();
        let left = self.task.report.iter().filter(|failure| !resolved.contains(&failure.identity())).cloned();
        Ok((graph, change.introduced.into_iter().chain(left).collect()))
    }
}

impl<'a> Refinement for Mender<'a> {
    type Draft = Step;
    type Checked = Mended<'a>;

    const WIDTH: usize = 1;

    fn check(&mut self, Step { edits, tried, before }: Step) -> Result<Option<Mended<'a>>> {
        if !self.task.world.model.is_writable(self.terms, edits.add.iter().copied()) {
            return Ok(None);
        }
        let Some((graph, failures)) = within_limits(self.judge(&edits))? else { return Ok(None) };
        let is_stuck = failures.iter().any(|failure| tried.last() == Some(&failure.identity()));
        // A mend that uncovers another failure is still a step, since that one may be easier.
        let is_step = before.is_none_or(|before| !is_stuck && failures.len() <= before + 1);
        let is_gain = before.is_some_and(|before| failures.len() < before);
        Ok(is_step.then_some(Mended { graph, failures, tried, is_stuck, is_gain }))
    }

    fn is_done(&self, mended: &Mended) -> bool {
        mended.failures.is_empty()
    }

    fn is_enough(&self, mended: &Mended) -> bool {
        mended.is_gain && self.task.report.len() > MANY
    }

    fn distance(&self, mended: &Mended<'a>) -> impl Ord {
        (mended.is_stuck, mended.failures.len())
    }

    fn successors(&self, mended: &Mended<'a>) -> Vec<Step> {
        let Mended { graph, failures, tried, .. } = mended;
        let Some(failure) = failures.iter().find(|failure| !tried.contains(&failure.identity())) else {
            return Vec::new();
        };
        if tried.len() >= ROUNDS * self.task.report.len() || !(self.goes_on)(&self.lines(mended), tried.len()) {
            return Vec::new();
        }
        let (tried, validator) = ([&tried[..], &[failure.identity()]].concat(), &graph.validator());
        let adviser = Adviser { guesser: Guesser { validator, habits: &self.setting.habits } };
        let ideas = adviser.edits(&Solver::new(self.setting, validator), failure);
        let step =
            |edits| Step { edits: graph.view().delta_with(edits), tried: tried.clone(), before: Some(failures.len()) };
        let mut steps: Vec<Step> = ideas.iter().take(CHECKS).map(step).collect();
        steps.push(Step { edits: graph.edits.clone(), tried, before: None });
        steps
    }
}
