//! The stage that tries each injection alone.

use super::open::{self, Graphs};
use crate::{
    draw::{ProbeTally, Prober},
    record::{self, Batch, Input, Reader, Type},
    support::{
        error::{At, Result},
        run::Run,
    },
};
use serde_json::{Value, json};
use std::io::Write;

pub(super) fn step() -> Value {
    json!({"stage": "probe"})
}

/// Passes on the injections that work, each with its failures.
pub fn probe(input: Input, graphs: Graphs, run: Run, out: &mut dyn Write) -> Result<ProbeTally> {
    let mut reader = Reader::new(input);
    let opened = open::world(&mut reader, graphs, run)?;
    let (mut total, step) = (ProbeTally::default(), step());
    let work = |batch: Batch| {
        let (mut lines, mut prober) = (Vec::new(), Prober::new(&opened.world));
        batch.pass_preamble(Some(&step), &mut lines)?;
        for line in batch.lines() {
            if line.kind != Type::Injection {
                return Err(line.unexpected("probe", "injections"));
            }
            if let Some(injection) = prober.probe(line.parse()?).at(line.place)? {
                record::write(&mut lines, &injection)?;
            }
        }
        Ok((lines, prober.tally))
    };
    run.ordered(&mut reader, work, |(lines, tally)| {
        total.merge(tally);
        run.observer.progress(total.tried(), None, "injections");
        Ok(out.write_all(&lines)?)
    })?;
    let mut upstream = reader.finish()?;
    upstream.searched().for_each(|searched| total.amend(searched));
    upstream.pass_ends("probe", total.counts(), out).map(|()| total)
}
