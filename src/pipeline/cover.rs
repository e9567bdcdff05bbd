//! Lets a cover look beyond the universe, within what the stages before it were told.

use super::recipe::Bounds;
use crate::{
    draw::{Candidate, Pool},
    expand::Isolator,
    record::{Case, End, Facts, Injection},
    support::{error::Result, run::Run},
    world::World,
};

/// As [`Pool::draw`]. The search of a cover keeps to the `bounds` of the universe. There is none if they are unknown,
/// or if another program chose among the injections, since nothing tells which it would have kept.
pub fn draw<T: Candidate>(
    pool: Pool<T>,
    world: &World,
    bounds: Option<Bounds>,
    upstream: End,
    run: Run,
    sink: impl FnMut(Case) -> Result<()>,
) -> Result<End> {
    let is_whole = !upstream.partial && !upstream.thinned && !upstream.stage.is_empty();
    let Some(Bounds { limits, filters }) = bounds.filter(|_| pool.is_cover() && is_whole) else {
        return pool.draw(world, upstream, None, run, sink);
    };
    let sieve = move |injection: &Injection| {
        filters.iter().try_fold(true, |is_kept, filter| Ok(is_kept && filter.keeps(&Facts::from(injection))?))
    };
    let isolator = Isolator::new(world, &limits, Box::new(sieve));
    pool.draw(world, upstream, Some(&|constraint, has_case| isolator.search(constraint, has_case)), run, sink)
}
