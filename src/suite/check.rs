//! Holding the files in a case's folder to the case.

use super::{Row, Suite, layout::file, patch, sparql};
use crate::{
    rdf::{Id, Quad, Terms, iso},
    record::Case,
    support::{
        Set,
        error::{At, ErrorKind, Result},
        input::Source,
    },
    verify::Verdict,
    world::World,
};

impl Suite {
    /// The folders that hold a case's files, though `suite.json` does not list them. Sorted.
    pub fn unlisted(&self) -> Result<Vec<String>> {
        let listed: Set<&str> = self.summary.cases.iter().map(|row| row.path.as_str()).collect();
        let (mut pending, mut found) = (vec![String::new()], Vec::new());
        while let Some(inside) = pending.pop() {
            let folder = self.folder.join(&inside);
            for entry in folder.read_dir().at(folder.display())? {
                let entry = entry.at(folder.display())?;
                let path = format!("{inside}{}", entry.file_name().to_string_lossy());
                if entry.file_type().at(&path)?.is_dir() && !listed.contains(&*path) {
                    pending.push(format!("{path}/"));
                    if file::IN_CASE.iter().any(|name| entry.path().join(name).exists()) {
                        found.push(path);
                    }
                }
            }
        }
        found.sort();
        Ok(found)
    }

    /// What is wrong with the row, the report and the repairs of a case whose graph and record hold.
    pub fn problems(
        &self,
        world: &World,
        terms: &Terms,
        row: &Row,
        case: &Case,
        verdict: &Verdict,
    ) -> Result<Vec<String>> {
        let reference = world.reference.quads();
        let text = |name: &str| -> Result<Option<String>> {
            let bytes = self.file(row, name)?.map(|path| Source::File(path).bytes()).transpose()?;
            Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let is_report = |mut given: Vec<Quad>| {
            given.sort_unstable();
            given.dedup();
            let report = world.report(terms, &verdict.failures);
            let report: Vec<Quad> = report.into_iter().map(|triple| triple.in_graph(Id::NONE)).collect();
            Ok(iso::fingerprint(terms, &given)? == iso::fingerprint(terms, &report)?)
        };
        let is_patch = |patch: String| Ok(patch::read(terms, &patch)?.applied_to(&verdict.graph(world)) == reference);
        let is_update = |update: String| sparql::restores(terms, &update, verdict.graph(world), reference);
        let update = text(file::SPARQL)?.map(is_update).or((case.sparql_repair == Some(false)).then_some(Ok(true)));
        let files: [(&str, &str, Option<Result<bool>>); 3] = [
            (file::REPORT, "is not the report of the graph", self.report(terms, row)?.map(is_report)),
            (file::PATCH, "does not give back the reference", text(file::PATCH)?.map(is_patch)),
            (file::SPARQL, "does not give back the reference", update),
        ];
        let mut problems = Vec::new();
        if *row != Row::of(case) {
            problems.push(format!("{} gives it another k, seed or count", file::SUMMARY));
        }
        for (name, fault, holds) in files {
            match holds {
                Some(Ok(true)) => {}
                Some(Ok(false)) => problems.push(format!("{name} {fault}")),
                Some(Err(error)) if error.kind() == ErrorKind::Input => problems.push(format!("{name}: {error}")),
                Some(Err(error)) => return Err(error.at(format_args!("{}/{name}", row.path))),
                None => problems.push(format!("{name} is missing")),
            }
        }
        Ok(problems)
    }
}
