//! The stage that tries each injection alone.

use super::open;
use crate::{
    draw::{Ceiling, Probed, Prober},
    record::{self, Batch, Input, Reader, Stage, Type},
    support::{
        error::{At, Result},
        run::Run,
    },
    world::Inputs,
};
use std::io::Write;

/// Passes on the injections that work, each with its failures.
pub fn probe(
    input: Input,
    graphs: Inputs,
    max_side_effects: Option<u64>,
    run: Run,
    out: &mut dyn Write,
) -> Result<Probed> {
    let mut reader = Reader::new(input);
    let opened = open::world(&mut reader, graphs, run)?;
    let (mut total, mut step) = (Probed::default(), Stage::Probe.step());
    if let Some(most) = max_side_effects {
        step["max_side_effects"] = most.into();
    }
    let ceiling = max_side_effects.map(Ceiling::new);
    let work = |batch: Batch| {
        let (mut lines, mut prober) = (Vec::new(), Prober::new(&opened.world, ceiling.as_ref()));
        batch.pass_preamble(Some(&step), &mut lines)?;
        for line in batch.lines() {
            if line.kind != Type::Injection {
                return Err(line.unexpected("probe", "injections"));
            }
            let mut injection = line.parse()?;
            if prober.probe(&mut injection).at(line.place)?.is_ok() {
                record::write(&mut lines, &injection)?;
            }
        }
        Ok((lines, prober.probed))
    };
    run.ordered(&mut reader, work, |(lines, probed)| {
        total.merge(probed);
        run.observer.progress(total.tried(), None, "injections");
        Ok(out.write_all(&lines)?)
    })?;
    let mut upstream = reader.finish()?;
    upstream.searched().for_each(|searched| total.amend(searched));
    upstream.pass_ends(Stage::Probe, total.counts(), out).map(|()| total)
}
