//! Lets a cover look beyond the universe, within what the stages before it were told.

use crate::{
    draw::Pool,
    expand::{Isolator, Limits},
    record::{Case, End, Facts, Header, Injection, Stage},
    select::Matcher,
    support::{error::Result, run::Run},
    world::World,
};

/// As [`Pool::draw`]. The search of a cover keeps to the limits and the filters in the header's recipe. There is none
/// if another program chose among the injections, since nothing tells which it would have kept.
pub fn draw<T: crate::draw::Candidate>(
    pool: Pool<T>,
    world: &World,
    header: &Header,
    upstream: End,
    run: Run,
    sink: impl FnMut(Case) -> Result<()>,
) -> Result<End> {
    let steps = |stage: Stage| header.recipe.iter().filter(move |step| stage.wrote(step));
    let limits = steps(Stage::Expand).next().and_then(Limits::of_step);
    // `probe` has one of the flags of `filter`.
    let filters: Option<Vec<Matcher>> = steps(Stage::Filter).chain(steps(Stage::Probe)).map(Matcher::of_step).collect();
    let is_whole = !upstream.partial && !upstream.thinned && !upstream.stage.is_empty();
    let Some((limits, filters)) = limits.zip(filters).filter(|_| pool.is_cover() && is_whole) else {
        return pool.draw(world, upstream, None, run, sink);
    };
    let sieve = move |injection: &Injection| {
        filters.iter().try_fold(true, |is_kept, filter| Ok(is_kept && filter.keeps(&Facts::from(injection))?))
    };
    let isolator = Isolator::new(world, &limits, Box::new(sieve));
    pool.draw(world, upstream, Some(&|constraint, has_case| isolator.search(constraint, has_case)), run, sink)
}
