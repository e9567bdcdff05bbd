//! The books of a stream: whether it is whole and of one world, and what the stages before had to say.

use super::{Batch, Count, Counts, End, Header, Key, Line, Reason, Shard, Stage, Type, add_counts, write::write};
use crate::support::{
    Map,
    error::{Error, Result},
};
use serde::Deserialize;
use std::{collections::BTreeMap, io::Write};

/// Missing shards that an error lists.
const SHARDS_NAMED: usize = 8;

/// A header that has been read.
struct Opening {
    place: String,
    shard: Option<Shard>,
    recipe: Vec<serde_json::Value>,
    /// One from `--header` has no `end`.
    lent: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// The first one.
    pub header: Option<Header>,
    /// The world, and who first gave it.
    world: Option<(String, String)>,
    openings: Vec<Opening>,
    ends: Vec<End>,
    cases: Map<String, String>,
}

impl Ledger {
    pub fn note(&mut self, batch: &Batch) -> Result<()> {
        let mut headers = batch.headers().iter();
        for line in batch.all_lines() {
            match line.kind {
                Type::Header => {
                    let Some(header) = headers.next() else { continue };
                    self.same_world(&header.world, header.shard, &line)?;
                    self.header.get_or_insert_with(|| header.clone());
                    self.openings.push(Opening {
                        place: line.place.to_string(),
                        shard: line.place.shard,
                        recipe: header.recipe.clone(),
                        lent: batch.origin.lent,
                    });
                }
                Type::End => {
                    let end: End = line.parse()?;
                    // A stage that had no header knows no world.
                    if !end.world.is_empty() {
                        self.same_world(&end.world, end.shard, &line)?;
                    }
                    self.ends.push(end);
                }
                Type::Case => self.new_case(&line)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn same_world(&mut self, world: &str, shard: Option<Shard>, line: &Line) -> Result<()> {
        let who = shard.map_or("the stream".to_owned(), |shard| format!("shard {shard}"));
        let (known, first) = self.world.get_or_insert_with(|| (world.to_owned(), format!("{who} at {}", line.place)));
        if known == world {
            return Ok(());
        }
        let error = Error::input(format!("mixed worlds: {who} here is of world {world}, but {first} is of {known}"));
        Err(error.hint("only streams made from the same graphs and options can be joined").at(line.place))
    }

    pub fn require_world(&mut self, digest: &str) -> Result<()> {
        let (known, first) = self.world.get_or_insert_with(|| (digest.to_owned(), "the graph".to_owned()));
        if known == digest {
            return Ok(());
        }
        let error = Error::input(format!("{first} is of world {known}, but the graphs and options now make {digest}"));
        Err(error.hint("a file has changed since it was written, or a flag differs"))
    }

    fn new_case(&mut self, line: &Line) -> Result<()> {
        #[derive(Deserialize)]
        struct Named {
            id: String,
        }
        let Named { id } = line.parse()?;
        let Some(first) = self.cases.insert(id.clone(), line.place.to_string()) else { return Ok(()) };
        let shard = line.place.shard.map(|shard| format!(", in shard {shard}")).unwrap_or_default();
        let error = Error::input(format!("two cases have the id {id}: at {first}, and here{shard}"));
        Err(error.hint("`draw --name` keeps the ids of separate draws apart").at(line.place))
    }

    pub fn close(self, accept_partial: bool, every_shard: bool) -> Result<Upstream> {
        let Self { header, world, openings, mut ends, .. } = self;
        let world = world.map(|(world, _)| world).unwrap_or_default();
        let partial = accept_partial || ends.iter().any(|end| end.partial);
        let mut paired = Vec::new();
        for opening in &openings {
            let shard = opening.shard;
            let own = ends.iter().position(|end| !opening.lent && end.shard == shard && end.world == world);
            paired.push(match own {
                Some(position) => ends.remove(position),
                None if opening.lent || accept_partial => End { shard, ..End::default() },
                None => return Err(unfinished(opening)),
            });
        }
        if every_shard && !partial {
            check_sets(&openings)?;
        }
        if paired.is_empty() {
            paired.push(End::default());
        }
        // An `end` whose header was dropped still says what the limits cut.
        ends.iter().for_each(|end| absorb(&mut paired[0], end));
        Ok(Upstream { header, world, ends: paired, partial })
    }
}

fn unfinished(opening: &Opening) -> Error {
    let (who, cure) = match opening.shard {
        Some(shard) => (format!("shard {shard}"), "run that shard again"),
        None => ("this stream".to_owned(), "look for that stage's error"),
    };
    let error = Error::input(format!("{who} has no `end` record: a stage before this one died, or its output was cut"));
    error.hint(format_args!("{cure}, or pass --partial to take what there is")).at(&opening.place)
}

/// A set is the shards of one `n` and one recipe.
fn check_sets(openings: &[Opening]) -> Result<()> {
    let mut shards: Vec<_> = openings.iter().filter_map(|opening| Some((opening.shard?, opening))).collect();
    shards.sort_by_key(|(shard, _)| *shard);
    while let Some(&(first, model)) = shards.first() {
        let (set, others): (Vec<_>, _) = shards
            .into_iter()
            .partition(|(shard, opening)| shard.count == first.count && opening.recipe == model.recipe);
        if let Some([(shard, one), (_, two)]) = set.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::input(format!("shard {shard} is here twice: at {} and at {}", one.place, two.place)));
        }
        let absent = (1..=first.count).map(|index| Shard { index, ..first });
        let absent = absent.filter(|shard| set.binary_search_by_key(shard, |(shard, _)| *shard).is_err());
        let absent: Vec<_> = absent.take(SHARDS_NAMED).collect();
        if let Some((shard, odd)) = others.iter().find(|(shard, _)| absent.contains(shard)) {
            let message = format!("shard {shard} was made with other settings than shard {first} at {}", model.place);
            return Err(Error::input(message).hint("run them again with the same flags").at(&odd.place));
        }
        if !absent.is_empty() {
            let more = first.count as usize - set.len() - absent.len();
            let mut names = absent.iter().map(Shard::to_string).collect::<Vec<_>>().join(", ");
            names.extend((more > 0).then(|| format!(" and {more} more")));
            let names = if absent.len() == 1 { format!("shard {names} is") } else { format!("shards {names} are") };
            let error = Error::input(format!("{names} missing"));
            return Err(error.hint("join every shard with `cat`, or pass --partial to take what there is"));
        }
        shards = others;
    }
    Ok(())
}

fn absorb(total: &mut End, end: &End) {
    add_counts(&mut total.counts, end.counts.clone());
    add_counts(&mut total.limits, end.limits.clone());
    for (&constraint, &reason) in &end.searched {
        total.searched.entry(constraint).and_modify(|known| *known = reason.max(*known)).or_insert(reason);
    }
    if let Some(uncovered) = &end.uncovered {
        let all = total.uncovered.get_or_insert_default();
        all.extend(uncovered.iter().cloned());
        all.sort_by_key(|uncovered| (uncovered.constraint, std::cmp::Reverse(uncovered.reason)));
        all.dedup_by_key(|uncovered| uncovered.constraint);
    }
    total.thinned |= end.thinned;
    total.stage.clone_from(&end.stage);
    total.extra.extend(end.extra.clone());
}

/// What a stream said of itself, once it has been read and found whole.
pub struct Upstream {
    /// The first one.
    pub header: Option<Header>,
    world: String,
    /// One for each header, and at least one.
    ends: Vec<End>,
    partial: bool,
}

impl Upstream {
    /// All its `end` records as one, with no shard. A stage that writes one header starts its own `end` from this.
    pub fn end(&self) -> End {
        let mut total = End { world: self.world.clone(), partial: self.partial, ..End::default() };
        match self.ends.as_slice() {
            // Alone, its `uncovered` keep their order.
            [only] => total = End { world: total.world, partial: total.partial, shard: None, ..only.clone() },
            ends => ends.iter().for_each(|end| absorb(&mut total, end)),
        }
        total
    }

    /// The `searched` of each `end`, for a stage that has learnt better.
    pub fn searched(&mut self) -> impl Iterator<Item = &mut BTreeMap<Key, Reason>> {
        self.ends.iter_mut().map(|end| &mut end.searched)
    }

    /// Writes an `end` for each header that was passed on. The first holds the stage's counts.
    pub fn pass_ends(self, stage: Stage, mut counts: Counts, out: &mut (impl Write + ?Sized)) -> Result<()> {
        let came = [Count::Injections, Count::Kept, Count::Dropped].iter().filter_map(|count| counts.get(count.name()));
        let thinned = self.end().is_thinned(came.sum());
        self.ends.into_iter().try_for_each(|end| {
            let (stage, world, counts) = (stage.name().to_owned(), self.world.clone(), std::mem::take(&mut counts));
            write(out, &End { stage, world, counts, partial: self.partial, thinned, ..end })
        })
    }
}
