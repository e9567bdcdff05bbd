//! The stage that makes cases of injections.

use super::{
    open::{self, Opened},
    pass::write_preamble,
    recipe::Bounds,
};
use crate::{
    draw::{Candidate, DrawOptions, Label, Pool},
    record::{self, Batch, End, Facts, Injection, Input, Line, Reader, Shard, Type},
    support::{
        error::{At, Error, Result},
        run::Run,
    },
    world::Inputs,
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
    let end =
        super::cover::draw(pool, &world, Bounds::of(&header.recipe), upstream, run, |case| record::write(out, &case))?;
    record::write(out, &end).map(|()| end)
}

fn offer(pool: &Pool<Unparsed>, line: Line) -> Result<()> {
    if line.kind != Type::Injection {
        return Err(line.unexpected("draw", "injections"));
    }
    let facts: Facts = line.parse()?;
    let (weight, _) = facts.weight().at(line.place)?;
    let keep = || Ok(Unparsed { text: line.text.into(), place: line.place.to_string() });
    pool.offer(Label { id: facts.id, weight, constraints: facts.constraints(), kinds: facts.kinds.clone() }, keep)
        .at(line.place)
}
