//! The stage that makes cases of injections.

use super::{
    open::{self, Opened},
    pass::write_preamble,
    recipe::Bounds,
    screen::screen,
};
use crate::{
    draw::{Candidate, DrawOptions, Helpers, Label, Pool, Screen},
    expand::Isolator,
    record::{self, Batch, Case, End, Facts, Injection, Input, Line, Reader, Shard, Type},
    support::{
        error::{At, Error, Result},
        run::Run,
    },
    world::{Inputs, World},
};
use std::io::Write;

/// A record as it came. Most that enter a sample are never tried, so they are never parsed in full.
struct Unparsed {
    text: Box<str>,
    place: String,
}

impl Candidate for Unparsed {
    fn injection(&self) -> Result<Injection> {
        serde_json::from_str(&self.text).map_err(|error| {
            self.locate(Error::input(format!("bad injection: {error}").replace("at line 1 column", "at column")))
        })
    }

    fn locate(&self, error: Error) -> Error {
        error.at(&self.place)
    }
}

/// Writes the cases, or one shard of them. Returns the `end` that it wrote.
pub fn draw(
    input: Input,
    graphs: Inputs,
    options: &DrawOptions,
    shard: Option<Shard>,
    run: Run,
    out: &mut dyn Write,
) -> Result<End> {
    options.check()?;
    let mut reader = Reader::new(input);
    let Opened { world, mut header } = open::world(&mut reader, graphs, run)?;
    let options = &options.sized_for(&world)?;
    let pool = Pool::new(options, shard)?;
    let work = |batch: Batch| batch.lines().try_for_each(|line| offer(&pool, line));
    run.ordered(&mut reader, work, |()| {
        run.observer.progress(pool.offered(), None, "injections");
        Ok(())
    })?;
    let mut upstream = reader.finish_set()?.end();
    upstream.thinned = upstream.is_thinned(pool.offered());

    header.recipe.push(options.recipe());
    header.shard = shard;
    write_preamble(&world, &header, out)?;
    let end = cases(pool, &world, Bounds::of(&header.recipe), upstream, run, |case| record::write(out, &case))?;
    record::write(out, &end).map(|()| end)
}

/// As [`Pool::draw`]. The search of a cover keeps to the `bounds` of the universe. There is none if they are unknown,
/// or if another program chose among the injections, since nothing tells which it would have kept.
pub fn cases<T: Candidate>(
    pool: Pool<T>,
    world: &World,
    bounds: Option<Bounds>,
    upstream: End,
    run: Run,
    sink: impl FnMut(Case) -> Result<()>,
) -> Result<End> {
    let options = pool.options;
    let is_whole = !upstream.partial && !upstream.thinned && !upstream.stage.is_empty();
    let Some(Bounds { limits, filters }) = bounds.filter(|it| options.cover && is_whole && !it.limits.families) else {
        let screen: Screen = &|case| screen(world, options, case);
        let helpers = Helpers { search: None, screen: options.is_screened().then_some(screen) };
        return pool.draw(world, upstream, helpers, run, sink);
    };
    let sieve = move |injection: &Injection| {
        filters.iter().try_fold(true, |is_kept, filter| Ok(is_kept && filter.keeps(&Facts::from(injection))?))
    };
    let isolator = Isolator::new(world, &limits, Box::new(sieve));
    let helpers = Helpers {
        search: Some(&|counted, has_case| isolator.search(counted.constraint, counted.is_redundant, has_case)),
        screen: None,
    };
    pool.draw(world, upstream, helpers, run, sink)
}

fn offer(pool: &Pool<Unparsed>, line: Line) -> Result<()> {
    if line.kind != Type::Injection {
        return Err(line.unexpected("draw", "injections"));
    }
    let facts: Facts = line.parse()?;
    let (weight, _) = facts.weight().at(line.place)?;
    let keep = || Ok(Unparsed { text: line.text.into(), place: line.place.to_string() });
    pool.offer(Label::of(&facts, weight), keep).at(line.place)
}
