//! What the stages share in passing a stream on.

use crate::{
    record::{self, Batch, Header, Line},
    support::{error::Result, run::Run},
    world::World,
};
use std::io::Write;

/// More threads only wait for the one that reads, and hold more batches in memory.
const MOST_JOBS: usize = 4;

#[derive(Default)]
pub struct Passed {
    pub kept: u64,
    pub dropped: u64,
}

pub fn lean(run: Run) -> Run {
    Run { jobs: run.jobs.min(MOST_JOBS), ..run }
}

/// Writes a header and the graphs that it embeds.
pub fn write_preamble(world: &World, header: &Header, out: &mut dyn Write) -> Result<()> {
    record::write(out, header)?;
    world.quads_records().try_for_each(|quads| record::write(out, &quads))?;
    // The next stage can load the graphs meanwhile.
    Ok(out.flush()?)
}

/// Passes on the headers, with `step` in their recipes, and the `quads` records.
/// `work` writes what becomes of any other line, and says whether it was kept.
pub fn each_line(
    batches: impl Iterator<Item = Result<Batch>>,
    step: Option<serde_json::Value>,
    run: Run,
    out: &mut dyn Write,
    work: impl Fn(Line, &mut Vec<u8>) -> Result<bool> + Sync,
) -> Result<Passed> {
    let rewrite = |batch: Batch| {
        let (mut bytes, mut passed) = (Vec::with_capacity(batch.bytes() * 9 / 8), Passed::default());
        batch.pass_preamble(step.as_ref(), &mut bytes)?;
        for line in batch.lines() {
            if work(line, &mut bytes)? {
                passed.kept += 1;
            } else {
                passed.dropped += 1;
            }
        }
        Ok((bytes, passed))
    };
    let mut total = Passed::default();
    lean(run).ordered(batches, rewrite, |(bytes, passed)| {
        total.kept += passed.kept;
        total.dropped += passed.dropped;
        Ok(out.write_all(&bytes)?)
    })?;
    Ok(total)
}
