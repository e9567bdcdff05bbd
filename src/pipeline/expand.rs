//! The first stage: from graphs to their universe of injections.

use super::pass::write_preamble;
use crate::{
    expand::{Expander, Found, Limits, Tally},
    record::{self, Count, End, Header, Shard, Stage, counts},
    support::{
        error::{Error, Result},
        run::Run,
    },
    world::World,
};
use std::io::Write;

/// Writes the universe, or one shard of it, as it is found. Returns the `end` that it wrote.
pub fn expand(world: &World, limits: &Limits, shard: Option<Shard>, run: Run, out: &mut dyn Write) -> Result<End> {
    let expander = expander(world, limits, shard)?;
    write_preamble(world, &Header { shard, ..header(world, limits)? }, out)?;
    let visit = |lines: &mut Vec<u8>, found: &Found| record::write(lines, &found.record());
    let tally = each_batch(&expander, run, Vec::new, visit, |lines| lines, |lines| Ok(out.write_all(&lines)?))?;
    let end = End { shard, ..end(world, tally) };
    record::write(out, &end).map(|()| end)
}

pub fn expander<'w>(world: &'w World, limits: &Limits, shard: Option<Shard>) -> Result<Expander<'w>> {
    limits.check()?;
    if world.reference.quads().is_empty() {
        return Err(Error::input("the data is empty, so there is nothing to break").hint("pipe it in, or use --data"));
    }
    Expander::new(world, limits, &|focus| shard.is_none_or(|shard| shard.holds(focus)))
}

pub(super) fn header(world: &World, limits: &Limits) -> Result<Header> {
    Ok(Header { recipe: vec![record::step(Stage::Expand, limits)?], ..world.header() })
}

pub(super) fn end(world: &World, tally: Tally) -> End {
    End {
        stage: Stage::Expand.name().to_owned(),
        world: world.digest.clone(),
        counts: counts([(Count::Injections, tally.injections)]),
        limits: tally.limits,
        searched: tally.searched,
        ..End::default()
    }
}

/// Shows `visit` each injection, on the workers. Each batch has a state from `start`, and `sink` gets
/// what `finish` makes of them, in order.
pub(super) fn each_batch<S, O: Send>(
    expander: &Expander,
    run: Run,
    start: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, &Found) -> Result<()> + Sync,
    finish: impl Fn(S) -> O + Sync,
    mut sink: impl FnMut(O) -> Result<()>,
) -> Result<Tally> {
    let (mut total, mut done, batches) = (Tally::default(), 0, expander.batches() as u64);
    let work = |batch| {
        let (mut state, mut visited) = (start(), Ok(()));
        let tally = expander.run(batch, &mut |found| {
            if visited.is_ok() {
                visited = visit(&mut state, found);
            }
        })?;
        visited.map(|()| (finish(state), tally))
    };
    run.ordered((0..expander.batches()).map(Ok), work, |(state, tally)| {
        total.merge(tally);
        done += 1;
        run.observer.progress(done, Some(batches), "batches");
        sink(state)
    })?;
    Ok(total)
}
