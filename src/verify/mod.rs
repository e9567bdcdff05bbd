//! The final check: a graph as it is written, validated from scratch, against all that its case claims.

mod edits;
mod failures;
mod labels;
mod recheck;
mod written;

pub use labels::Given;
pub use recheck::{Before, Recheck};

use crate::{
    engine::{Failure, Guard, Judged},
    rdf::{Delta, Quad, Store, Terms, View},
    record::{Case, Clue},
    support::{error::Result, text::counted},
    world::World,
};

/// Differences of one sort that are spelt out for a case. The rest are counted.
const SHOWN: usize = 10;

/// What was found. The case holds if there is no problem.
#[derive(Default)]
pub struct Verdict {
    pub problems: Vec<String>,
    /// What turns the reference into the graph, with blank nodes labelled as the case labels them.
    pub delta: Delta<Quad>,
    pub failures: Vec<Failure>,
}

impl Verdict {
    pub fn refuted(problem: impl ToString) -> Self {
        Self { problems: vec![problem.to_string()], ..Self::default() }
    }

    /// Sorted.
    pub fn graph(&self, world: &World) -> Vec<Quad> {
        self.delta.applied_to(world.reference.quads())
    }

    /// Starts from the `given` quads, or else from those that the case's delta makes, and compares the two.
    fn of_graph(
        world: &World,
        terms: &Terms,
        case: &Case,
        given: Option<Given>,
    ) -> Result<Result<(Self, Store), Self>> {
        let claimed = match world.delta(terms, &case.delta.delete, &case.delta.add) {
            Ok(claimed) => claimed,
            Err(error) => return Ok(Err(Self::refuted(error.at("its delta")))),
        };
        let reference = world.reference.quads();
        let given = given.map(|given| given.matched(terms, &claimed.applied_to(reference))).transpose()?;
        let mut verdict = Self { delta: claimed.clone(), ..Self::default() };
        if let Some(graph) = &given {
            verdict.delta = Delta::between(reference, graph);
            if verdict.delta != claimed {
                let difference = world.lines(terms, &Delta::between(&claimed.applied_to(reference), graph));
                verdict.list("the graph lacks a quad that the case has", difference.delete);
                verdict.list("the graph has a quad that the case lacks", difference.add);
            }
        }
        let written = match written::as_written(world, terms, &verdict.delta) {
            Ok(written) => written,
            Err(error) => return Ok(Err(Self::refuted(error.at("its graph cannot be read back")))),
        };
        let Judged { store, failures } = world.judge(terms, &written.pieces(reference))?;
        Ok(Ok((Self { failures, ..verdict }, store)))
    }

    fn list(&mut self, what: &str, items: Vec<impl std::fmt::Display>) {
        self.problems.extend(items.iter().take(SHOWN).map(|item| format!("{what}: {item}")));
        if items.len() > SHOWN {
            self.problems.push(format!("{what}: {} more", items.len() - SHOWN));
        }
    }
}

/// Holds a graph to its case. Where none is `given`, the graph is made from the delta.
pub fn check(world: &World, terms: &Terms, case: &Case, given: Option<Given>) -> Result<Verdict> {
    let (mut verdict, store) = match Verdict::of_graph(world, terms, case, given)? {
        Ok(verdict) => verdict,
        Err(refuted) => return Ok(refuted),
    };
    let injected = case.injections.len();
    if injected == 0 || injected > case.k as usize || (injected < case.k as usize) != case.shortfall.is_some() {
        let shortfall = if case.shortfall.is_some() { "a" } else { "no" };
        verdict.problems.push(format!(
            "it has {} for k = {}, and {shortfall} shortfall",
            counted(injected, "injection"),
            case.k
        ));
    }
    let deltas = edits::check(world, terms, case, &mut verdict);
    verdict
        .list("an edit names a term that a rule draws at random", written::random_terms(world, terms, &verdict.delta));
    failures::compare(world, terms, case, &mut verdict);
    // The rest takes the edits and the failures as proved.
    if verdict.problems.is_empty() {
        let deltas = deltas.iter().map(|own| written::as_written(world, terms, own)).collect::<Result<Vec<_>>>()?;
        let owners = failures::Owners::new(world, terms, case, &deltas, &store);
        verdict.problems = owners.check(&verdict.failures)?;
        verdict.problems.extend(isolation(world, View::new(terms, &store), case, &verdict.failures)?);
        if case.clue.is_some() && case.clue != Clue::hardest(case.injections.iter().map(|injection| injection.clue)) {
            verdict.problems.push("its `clue` is not that of its hardest injection".to_owned());
        }
    }
    Ok(verdict)
}

/// What is wrong with a cover's claim that the graph would, or would not, pass without its constraint.
fn isolation(world: &World, view: View, case: &Case, failures: &[Failure]) -> Result<Option<String>> {
    let (Some(key), Some(claimed)) = (case.covers, case.isolated) else { return Ok(None) };
    let Some(constraint) = world.constraint(key) else {
        return Ok(Some(format!("the shapes have no constraint {key}")));
    };
    let found =
        Guard { program: &world.model.program, view, failures, baseline: world.baseline() }.guards(constraint)?;
    Ok((found != claimed).then(|| format!("its `isolated` is {found}, not {claimed}")))
}
