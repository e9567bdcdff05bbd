//! One case's turn: find its graph, check it, and write its folder.

use super::intake::unpack;
use crate::{
    rdf::{Quad, value::Literals},
    record::{Case, End, Header},
    suite::{Row, Suite, Writer},
    support::{
        error::{At, Error, Result},
        limits,
        run::Run,
        text::counted,
    },
    verify::{self, Given, Recheck, Verdict},
    world::World,
};

/// False cases that the last error names.
const NAMED: usize = 20;

/// Each thread indexes a whole graph, so fewer threads take larger graphs.
pub fn within_memory<'r>(run: Run<'r>, world: &World) -> Run<'r> {
    Run { jobs: run.jobs.min(limits::VERIFIED_QUADS / world.reference.quads().len().max(1)).max(1), ..run }
}

/// Where a case's graph is.
pub enum Graph<'a> {
    /// There is only the record, so the graph is made from its delta.
    Rebuilt,
    /// In the stream, if it came.
    Packed(Option<String>),
    InSuite(&'a Suite, &'a Row),
}

pub struct Judge<'a> {
    pub world: &'a World,
    pub literals: Literals,
    pub recheck: Option<&'a Recheck>,
    pub writer: Option<&'a Writer>,
}

impl Judge<'_> {
    /// The case, with `verified` and `problems` set.
    pub fn judge(&self, mut case: Case, graph: Graph) -> Result<Case> {
        let (world, terms) = (self.world, &self.world.terms());
        let check = |quads: Option<Vec<Quad>>| {
            let given = quads.map(|quads| Given { quads, literals: self.literals });
            match self.recheck {
                Some(recheck) => recheck.check(world, terms, &case, given).at(&case.id),
                None => verify::check(world, terms, &case, given).at(&case.id),
            }
        };
        let mut verdict = match graph {
            Graph::Rebuilt => check(None)?,
            Graph::Packed(Some(text)) => check(Some(unpack(world, terms, &text)?))?,
            // A graph with no quads has no lines to come in.
            Graph::Packed(None)
                if case.delta.add.is_empty() && case.delta.delete.len() == world.reference.quads().len() =>
            {
                check(Some(Vec::new()))?
            }
            Graph::Packed(None) => Verdict::refuted("no graph came with it"),
            Graph::InSuite(suite, row) => match suite.graph(terms, row)? {
                None if !suite.summary.no_graphs => Verdict::refuted("its graph file is missing"),
                given => {
                    let mut verdict = check(given)?;
                    if verdict.problems.is_empty() && self.recheck.is_none() {
                        verdict.problems = suite.problems(world, terms, row, &case, &verdict)?;
                    }
                    verdict
                }
            },
        };
        case.problems = std::mem::take(&mut verdict.problems);
        case.verified = Some(case.problems.is_empty());
        if let Some(writer) = self.writer.filter(|_| case.problems.is_empty()) {
            writer.add(world, terms, &mut case, verdict)?;
        }
        Ok(case)
    }
}

/// Counts the verdicts, and shows the problems as they come.
#[derive(Default)]
pub struct Verdicts {
    pub cases: u64,
    refuted: usize,
    named: Vec<String>,
    /// What is wrong apart from the cases.
    pub faults: Vec<String>,
}

impl Verdicts {
    pub fn note(&mut self, case: &Case, total: usize, run: Run) {
        self.cases += 1;
        case.problems.iter().for_each(|problem| run.warn(format!("{}: {problem}", case.id)));
        if !case.problems.is_empty() {
            self.refuted += 1;
            if self.named.len() < NAMED {
                self.named.push(case.id.clone());
            }
        }
        run.observer.progress(self.cases, Some(total as u64), "cases verified");
    }

    /// An error, unless all is well. `verb` says what the named cases did.
    pub fn close(mut self, verb: &str) -> Result<u64> {
        if self.refuted > 0 {
            if self.refuted > NAMED {
                self.named.push(format!("and {} more", self.refuted - NAMED));
            }
            let all = counted(self.cases, "case");
            self.faults.push(format!("{} of {all} {verb}: {}", self.refuted, self.named.join(", ")));
        }
        if self.faults.is_empty() { Ok(self.cases) } else { Err(Error::check(self.faults.join("; "))) }
    }
}

pub const FAILED: &str = "failed verification";

/// Verifies cases that are at hand, and writes their suite. `end` is that of their draw.
pub fn into_suite(world: &World, header: &Header, end: &End, cases: Vec<Case>, writer: Writer, run: Run) -> Result<()> {
    let (judge, total) =
        (Judge { world, literals: Literals::Exact, recheck: None, writer: Some(&writer) }, cases.len());
    let mut verdicts = Verdicts::default();
    within_memory(run, world).ordered(
        cases.into_iter().map(Ok),
        |case| judge.judge(case, Graph::Rebuilt),
        |case| {
            verdicts.note(&case, total, run);
            Ok(())
        },
    )?;
    verdicts.close(FAILED)?;
    writer.finish(world, header, end, run)
}
