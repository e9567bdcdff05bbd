//! Refusing a suite that was edited after it was verified: its tasks and scores would be of cases that nobody saw.

use super::{Row, Suite, layout::file};
use crate::{
    rdf::{Quad, Terms, value::Literals},
    record::Case,
    support::{
        error::{At, Error, Result},
        run::Run,
    },
    verify::{self, Given, Verdict},
    world::World,
};
use std::fs;

impl Suite {
    /// Its cases, each of which still agrees with its files and with the world.
    pub fn intact_cases(&self, world: &World, run: Run) -> Result<Vec<Case>> {
        let (rows, mut cases) = (&self.summary.cases, Vec::new());
        let keep = |case| {
            cases.push(case);
            run.observer.progress(cases.len() as u64, Some(rows.len() as u64), "cases checked");
            Ok(())
        };
        run.ordered(rows.iter().map(Ok), |row| self.intact_case(world, row), keep)?;
        Ok(cases)
    }

    fn intact_case(&self, world: &World, row: &Row) -> Result<Case> {
        let (terms, case) = (&world.terms(), self.case(row)?);
        // The quick look may doubt a file that was only saved again. The verdict is then that of `verify`.
        if self.is_as_written(world, terms, row, &case).unwrap_or(false) {
            return Ok(case);
        }
        let place = self.folder.join(&row.path);
        let problems = self.verify(world, terms, row, &case).at(place.display())?;
        if problems.is_empty() {
            return Ok(case);
        }
        let error = Error::input("this case was edited after it was verified").at(place.display());
        Err(error.hint("restore its files, or make the suite again").listing(&problems))
    }

    /// Costs no parse of the graph and no validation from scratch.
    fn is_as_written(&self, world: &World, terms: &Terms, row: &Row, case: &Case) -> Result<bool> {
        let delta = world.delta(terms, &case.delta.delete, &case.delta.add)?;
        let failures = world.check(terms, &delta)?;
        let found: Vec<_> = failures.iter().map(|failure| world.describe(terms, failure)).collect();
        let has_failures = found.iter().map(|it| it.identity()).eq(case.failures.iter().map(|it| it.identity()));
        let verdict = Verdict { problems: Vec::new(), delta, failures };
        Ok(has_failures
            && case.repair == case.delta.clone().inverse()
            && self.holds_lines(world, terms, row, verdict.graph(world))?
            && self.problems(world, terms, row, case, &verdict)?.is_empty())
    }

    fn holds_lines(&self, world: &World, terms: &Terms, row: &Row, mut graph: Vec<Quad>) -> Result<bool> {
        let Some(path) = self.file(row, file::graph(world.reference.has_named_graphs()))? else {
            return Ok(self.summary.no_graphs);
        };
        let stored = fs::read(path)?;
        let mut expected = Vec::with_capacity(stored.len());
        terms.sort_quads(&mut graph);
        terms.write_lines(&mut expected, graph)?;
        Ok(stored == expected)
    }

    fn verify(&self, world: &World, terms: &Terms, row: &Row, case: &Case) -> Result<Vec<String>> {
        let given = self.graph(terms, row)?.map(|quads| Given { quads, literals: Literals::Exact });
        if given.is_none() && !self.summary.no_graphs {
            return Ok(vec!["its graph file is missing".to_owned()]);
        }
        let verdict = verify::check(world, terms, case, given)?;
        if verdict.problems.is_empty() {
            self.problems(world, terms, row, case, &verdict)
        } else {
            Ok(verdict.problems)
        }
    }
}
