//! Which constraints the examples guard: those whose deletion from the shapes would change a verdict.

use crate::{
    draw,
    find::{Logic, Prover, Standing, Standings, Translation},
    record::{Case, Gap, Key, Uncovered},
    shapes::ConstraintId,
    support::{
        Map,
        error::{At, Result},
        run::Run,
    },
    world::{Name, World},
};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Coverage {
    pub guarded: usize,
    pub unguarded: usize,
    pub redundant: usize,
    pub dead: usize,
    /// The parts of the shapes that were not evaluated. They are in none of the other counts.
    pub skipped: usize,
    /// The share of those that are neither redundant nor dead that is guarded, from 0 to 100.
    pub percent: f64,
    /// All but `sh:property`, which checks nothing itself, in the order of their names.
    pub constraints: Vec<Covered>,
}

#[derive(Serialize)]
pub struct Covered {
    pub constraint: Key,
    #[serde(flatten)]
    pub name: Name,
    pub state: State,
    /// A clause that says why it is in that state.
    pub why: String,
    /// The files that guard it.
    pub examples: Vec<String>,
    /// For a redundant one, the names of those that imply it.
    pub implied_by: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Guarded,
    Unguarded,
    /// It is proved that other constraints imply it.
    Redundant,
    /// It is proved that no graph can fail it.
    Dead,
}

/// What one example does for one constraint, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// It fails the constraint, and its test does not pass.
    Broken,
    /// It fails the constraint, but would fail without it too.
    Masked,
    /// Its verdict would change without the constraint.
    Verdict,
}

impl Coverage {
    /// What the graphs of some cases guard. `uncovered` may tell why a constraint has none.
    pub fn of_cases(world: &World, cases: &[Case], uncovered: &[Uncovered], run: Run) -> Result<Self> {
        let work = |case: &Case| {
            let terms = &world.terms();
            let edited = world.edited(terms, &world.delta(terms, &case.delta.delete, &case.delta.add).at(&case.id)?)?;
            let (failures, validator) = (edited.introduced()?, edited.validator());
            let causes = failures.iter().flat_map(|failure| validator.causes(failure)).map(|cause| cause.1.constraint);
            let mut own: BTreeMap<_, _> = causes
                .chain(case.covers.and_then(|key| world.constraint(key)))
                .map(|id| (id, Bearing::Masked))
                .collect();
            let guarded = edited.guard(&failures).guarded()?;
            own.extend(guarded.into_iter().map(|constraint| (constraint, Bearing::Verdict)));
            Ok(own)
        };
        let (mut bearings, mut ids) = (Vec::new(), cases.iter().map(|case| &*case.id));
        run.ordered(cases.iter().map(Ok), work, |own| {
            let id = ids.next().unwrap_or_default();
            bearings.extend(own.into_iter().map(|(constraint, bearing)| (constraint, bearing, id)));
            Ok(())
        })?;
        let mut coverage = Self::new(world, &bearings, "case");
        let gaps: Map<Key, &Gap> =
            uncovered.iter().filter_map(|entry| Some((entry.constraint, entry.gap.as_ref()?))).collect();
        for covered in coverage.constraints.iter_mut().filter(|covered| covered.state == State::Unguarded) {
            gaps.get(&covered.constraint).into_iter().for_each(|gap| covered.why.clone_from(&gap.why));
        }
        Ok(coverage)
    }

    /// `bearings` are in the order of the files. `noun` is what those are.
    pub(super) fn new(world: &World, bearings: &[(ConstraintId, Bearing, &str)], noun: &str) -> Self {
        let shapes = world.shapes();
        let mut by_constraint = vec![Vec::new(); shapes.constraints.len()];
        bearings
            .iter()
            .for_each(|&(constraint, bearing, file)| by_constraint[constraint.index()].push((bearing, file)));
        let terms = world.terms();
        let logic = Logic::new(&terms);
        let translation = Translation::new(&logic, &world.model);
        let prover = Prover::new(&translation, &world.shapes_graph);
        let standings = Standings::new(&prover);
        let covered = |id: ConstraintId| {
            let (own, mut implied_by) = (&by_constraint[id.index()], Vec::new());
            let best = own.iter().rev().max_by_key(|(bearing, _)| bearing);
            let standing = if matches!(best, Some((Bearing::Verdict, _))) { Standing::Open } else { standings.of(id) };
            let (state, why) = match (standing, best) {
                (Standing::Dead(sentence), _) => (State::Dead, sentence.to_owned()),
                (Standing::Redundant(others), _) => {
                    implied_by = others.iter().map(|&other| world.name(other).to_string()).collect();
                    (State::Redundant, format!("implied by {}", world.names_beside(&others, shapes[id].shape)))
                }
                (_, Some((Bearing::Verdict, _))) => {
                    (State::Guarded, format!("without it, the {noun}'s verdict changes"))
                }
                (_, Some((Bearing::Masked, file))) => {
                    (State::Unguarded, format!("{file} would be invalid without it too"))
                }
                (_, Some((Bearing::Broken, file))) => (State::Unguarded, format!("the test of {file} does not pass")),
                (_, None) => (State::Unguarded, format!("no {noun} fails it")),
            };
            let guards = own.iter().filter(|(bearing, _)| *bearing == Bearing::Verdict);
            let examples = guards.map(|(_, file)| (*file).to_owned()).collect();
            Covered { constraint: world.key(id), name: world.name(id), state, why, examples, implied_by }
        };
        let mut constraints: Vec<Covered> = draw::countable(shapes).into_iter().map(covered).collect();
        constraints.sort_by(|a, b| (&a.name, a.constraint).cmp(&(&b.name, b.constraint)));
        let count = |state| constraints.iter().filter(|covered| covered.state == state).count();
        let [guarded, unguarded, redundant, dead] =
            [State::Guarded, State::Unguarded, State::Redundant, State::Dead].map(count);
        let percent = if unguarded == 0 { 100.0 } else { (100 * guarded) as f64 / (guarded + unguarded) as f64 };
        Self { guarded, unguarded, redundant, dead, skipped: shapes.skipped.len(), percent, constraints }
    }

    /// Rounded down, so that 100% means all.
    pub fn shown(&self) -> String {
        format!("{}%", (self.percent * 10.0).floor() / 10.0)
    }
}
