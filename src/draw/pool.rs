//! The samples of all the cases of a draw: filled in one pass, then made into cases.

use super::{
    DrawOptions, alike,
    combine::{Screen, combine},
    cover::{self, Choice, Counted, Search},
    even::Even,
    queue::Order,
    trial::Candidate,
    variety::{self, Variety},
};
use crate::{
    record::{
        Case, Count, Counts, End, Facts, Family, Injection, Key, Kind, Reason, Shard, Shortfall, Stage, add_counts,
        counts,
    },
    select::sample::{Offer, Sample},
    support::{
        Set,
        error::{Error, Result},
        hash, limits,
        run::Run,
        text::{self, counted},
    },
    world::World,
};
use smallvec::SmallVec;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        PoisonError, RwLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

pub struct Pool<'o, T> {
    pub options: &'o DrawOptions,
    shard: Option<Shard>,
    /// Each with its k and its position among the cases of that k.
    cases: Vec<(u32, u32, Sample<T>)>,
    /// With `--cover`, by constraint. With `--alike`, by mistake. With `--even-families`, by family.
    groups: RwLock<BTreeMap<Key, Sample<T>>>,
    /// For the cases that are turned down.
    reserve: Option<Sample<T>>,
    offered: AtomicU64,
}

/// What the samples need to know of an injection.
pub struct Label<C> {
    pub id: Key,
    pub weight: f64,
    /// Its target, its cause, and any other causes.
    pub constraints: C,
    pub kinds: SmallVec<[Kind; 4]>,
    pub family: Option<Family>,
    /// A hash of its target, if it counts apart from the other records of its id.
    pub apart: Option<u64>,
}

impl Label<()> {
    pub fn of<'f>(facts: &'f Facts, weight: f64) -> Label<impl Iterator<Item = Key> + 'f> {
        let apart = facts.balanced.then(|| hash::pair(hash::text(&facts.focus), facts.constraint.0));
        let (constraints, kinds) = (facts.constraints(), facts.kinds.clone());
        Label { id: facts.id, weight, constraints, kinds, family: facts.family, apart }
    }
}

/// What a draw needs of the layers above it.
#[derive(Clone, Copy, Default)]
pub struct Helpers<'a> {
    pub search: Option<Search<'a>>,
    pub screen: Option<Screen<'a>>,
}

impl<'o, T: Candidate> Pool<'o, T> {
    pub fn new(options: &'o DrawOptions, shard: Option<Shard>) -> Result<Self> {
        options.check()?;
        let sizes = if options.cover { Vec::new() } else { options.sizes() };
        // Whether a case is turned down depends on those of other shards too.
        let wanted = || {
            let all = sizes.iter().flat_map(|&k| (0..options.count()).map(move |position| (k, position)));
            (0..).zip(all).filter(|&(number, _)| options.is_selective() || is_in(shard, number)).map(|(_, case)| case)
        };
        let mut ids = 0;
        // A sample's own bookkeeping is about that of eight ids.
        if wanted().any(|(k, _)| {
            ids += options.sample_size(k).max(8) as u64;
            ids > limits::SAMPLED_IDS
        }) {
            let limit = limits::SAMPLED_IDS;
            let error = Error::limit(format!("the samples of these cases would pass the limit of {limit} ids in all"));
            return Err(error.hint("lower -n or --sample, or split the draw with --shard"));
        }
        let sample = |(k, position): (u32, u32)| {
            (k, position, Sample::new(hash::words(&[options.seed, k.into(), position.into()]), options.sample_size(k)))
        };
        let reserve = options.is_selective().then(|| Sample::new(hash::words(&[options.seed, 0]), ids as usize));
        Ok(Self {
            options,
            shard,
            cases: wanted().map(sample).collect(),
            groups: RwLock::default(),
            reserve,
            offered: 0.into(),
        })
    }

    /// Shows each sample an injection. `build` runs once, if at all.
    pub fn offer(&self, label: Label<impl Iterator<Item = Key>>, build: impl FnMut() -> Result<T>) -> Result<()> {
        let (Label { id, weight, mut constraints, kinds, family, apart }, options) = (label, self.options);
        if !(weight > 0.0 && weight.is_finite()) {
            return Err(Error::input(format!("a weight must be above 0 and finite, and this one is {weight}")));
        }
        self.offered.fetch_add(1, Relaxed);
        let mut offer = Offer::new(id, weight, build);
        if let Some(target) = apart {
            offer = offer.apart(target);
        }
        let mut samples = self.cases.iter().map(|case| &case.2).chain(&self.reserve).filter(|_| !options.even_families);
        samples.try_for_each(|sample| sample.offer(&mut offer))?;
        let (groups, size) = match options {
            DrawOptions { cover: true, .. } => (constraints.collect(), options.sample_size(1)),
            DrawOptions { even_families: true, .. } => {
                let error = || Error::input("--even-families needs injections that have a `family`");
                let family = family.ok_or_else(|| error().hint("find them with `expand --families`"))?;
                ([Key(family as u64)].into(), options.family_size())
            }
            DrawOptions { alike: true, .. } => {
                // That of the whole draw, so that each shard keeps the same sample.
                let largest = options.sizes().last().copied().unwrap_or(1);
                (
                    BTreeSet::from_iter(constraints.nth(1).map(|cause| alike::mistake(cause, &kinds))),
                    4 * options.sample_size(largest),
                )
            }
            _ => return Ok(()),
        };
        for key in groups {
            if let Some(sample) = self.groups.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
                sample.offer(&mut offer)?;
                continue;
            }
            // No other sample has a k of 0.
            let new = || Sample::new(hash::words(&[options.seed, 0, key.0]), size);
            self.groups
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(key)
                .or_insert_with(new)
                .offer(&mut offer)?;
        }
        Ok(())
    }

    pub fn offered(&self) -> u64 {
        self.offered.load(Relaxed)
    }

    /// Gives `sink` the cases in the order of their ids, and returns the `end` that follows from that of the input.
    pub fn draw(
        self,
        world: &World,
        mut upstream: End,
        Helpers { search, screen }: Helpers,
        run: Run,
        sink: impl FnMut(Case) -> Result<()>,
    ) -> Result<End> {
        let (options, injections) = (self.options, self.offered());
        if injections == 0 && search.is_none() {
            let error = none_came(&upstream.searched);
            let hint = "a hard error needs similar nodes that vouch for its repair; on a small graph, try --fair";
            return Err(if options.even_families { error.hint(hint) } else { error });
        }
        let searched = std::mem::take(&mut upstream.searched);
        // Every shard reads the whole universe, and those who join them add up what its limits cut.
        if !is_in(self.shard, 0) {
            upstream.limits.clear();
        }
        let stage = Stage::Draw.name().to_owned();
        let end = End { stage, world: world.digest.clone(), shard: self.shard, thinned: false, ..upstream };
        let order = |id, k| Order { id, k, seed: options.seed, necessary: options.necessary, is_spread: options.alike };
        let mut outlet = Outlet::new(injections, run, sink);
        let mut samples = self.groups.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !options.cover {
            let mut even = None;
            if options.even_families {
                let sample_of = |family| samples.remove(&Key(family as u64)).map(Sample::finish);
                let made = Even::new(world, &order(String::new(), 1), sample_of, options.injections(), screen, run)?;
                outlet.counts.extend(made.refused.clone());
                even = Some(made);
            }
            let mistakes = samples.into_iter().map(|(key, sample)| (key, sample.finish())).collect();
            let make = |order: Order, sampled| {
                // Each of the even supply has passed alone.
                let screen = screen.filter(|_| even.is_none() || order.k > 1);
                match options.alike {
                    true => alike::repeat(world, &order, &sampled, &mistakes, screen),
                    false => combine(world, order, sampled, screen),
                }
            };
            let of_case = |k, position, own: Sample<T>| match &even {
                Some(even) => even.of_case(k, position),
                None => own.finish(),
            };
            let mut variety = self.reserve.map(|reserve| Variety::new(options, of_case(0, 0, reserve)));
            let work = |(k, position, sample): (u32, u32, Sample<T>)| {
                make(
                    order(options.case_id(format_args!("k{k:02}/case-{position:03}")), k),
                    of_case(k, position, sample),
                )
            };
            let (total, mut numbers) = (self.cases.len(), 0..);
            run.ordered(self.cases.into_iter().map(Ok), work, |mut made| {
                if let Some(variety) = &mut variety {
                    let again = order(made.0.id.clone(), made.0.k);
                    made = variety.settle(made, |sampled| make(again.clone(), sampled))?;
                    if numbers.next().is_some_and(|number| !is_in(self.shard, number)) {
                        return outlet.enter(None, Counts::new(), total);
                    }
                }
                accept(&made.0, options)?;
                outlet.enter(Some(made.0), made.1, total)
            })?;
            return Ok(End { counts: outlet.close(), uncovered: None, ..end });
        }

        // Each shard looks at every constraint, so that all list the same as uncovered.
        let all = cover::constraints(world);
        let (mut left, mut failed) = (Vec::new(), BTreeMap::new());
        let live = all.iter().map(|counted| (counted, samples.remove(&world.key(counted.constraint))));
        let work = |(number, (counted, sample)): (u64, (&Counted, Option<Sample<T>>))| {
            let (key, is_ours) = (world.key(counted.constraint), is_in(self.shard, number));
            let mut choice = Choice::new(world, *counted, sample.map(Sample::finish));
            if counted.dead.is_none() {
                choice.make(search, is_ours)?;
            }
            Ok((number, is_ours, choice.finish(order(options.case_id(format_args!("cover/{key}")), 1))))
        };
        run.ordered((0..).zip(live).map(Ok), work, |(number, is_ours, (case, refused))| {
            if let Err(reason) = case {
                let counted = &all[number as usize];
                left.push(counted);
                failed.extend(reason.map(|reason| (world.key(counted.constraint), reason)));
            }
            outlet.enter(case.ok().filter(|_| is_ours), if is_ours { refused } else { Counts::new() }, all.len())
        })?;
        if left.len() == all.len() {
            return Err(if injections == 0 { none_came(&searched) } else { none_works() });
        }
        // Without the whole of what `expand` said, all we know is that no injection came.
        let unknown = if end.partial || searched.is_empty() { Reason::Filtered } else { Reason::NoFocus };
        let reason = |key| failed.get(&key).or(searched.get(&key)).copied().unwrap_or(unknown);
        let entry = |counted: &Counted| {
            cover::uncovered(world, counted, cover::inherited(world.shapes(), counted.constraint, reason))
        };
        let uncovered: Vec<_> = left.into_iter().map(entry).collect();
        if options.exact {
            cover::demand_complete(world, &uncovered)?;
        }
        Ok(End { counts: outlet.close(), uncovered: Some(uncovered), ..end })
    }
}

impl Pool<'_, Injection> {
    pub fn offer_record(&self, injection: &Injection) -> Result<()> {
        self.offer(Label::of(&Facts::from(injection), injection.weight), || Ok(injection.clone()))
    }
}

fn is_in(shard: Option<Shard>, number: u64) -> bool {
    shard.is_none_or(|shard| shard.holds(number))
}

fn none_came(searched: &BTreeMap<Key, Reason>) -> Error {
    let error = Error::check("nothing to draw: no injection was found, or none is left after filtering");
    let mut counts = BTreeMap::<Reason, usize>::new();
    searched.values().for_each(|&reason| *counts.entry(reason).or_default() += 1);
    let reasons: Vec<_> = counts.iter().map(|(reason, count)| format!("{count} {}", text::name(reason))).collect();
    if reasons.is_empty() { error } else { error.hint(format_args!("constraints by reason: {}", reasons.join(", "))) }
}

fn none_works() -> Error {
    Error::check("nothing to draw: no injection fails its target when it is applied")
}

/// Refuses a case that is empty, or short where that is not allowed.
fn accept(case: &Case, options: &DrawOptions) -> Result<()> {
    let exact = options.exact;
    let (id, held, k) = (&case.id, case.injections.len(), case.k);
    let short = |what| Error::check(format!("{id} holds {held} of {}: the {what} ran out", counted(k, "injection")));
    match case.shortfall {
        Some(_) if held == 0 && options.is_screened() => {
            let error = Error::check(format!("nothing to draw for {id}: no injection that was tried makes a fit task"));
            Err(error.hint("--evident and --beyond-mend, which --fair and --hard set, may ask too much of this graph"))
        }
        Some(Shortfall::Universe) if held == 0 => Err(none_works()),
        Some(Shortfall::Universe) if exact => Err(short("universe").hint("lower -k, or drop --exact")),
        Some(Shortfall::Sample) if exact || held == 0 => Err(short("sample").hint("raise --sample, or probe first")),
        _ => Ok(()),
    }
}

/// Counts the cases on their way out.
struct Outlet<'r, S> {
    run: Run<'r>,
    sink: S,
    counts: Counts,
    deltas: Set<u64>,
    done: u64,
    cases: u64,
    shortfalls: u64,
}

impl<'r, S: FnMut(Case) -> Result<()>> Outlet<'r, S> {
    fn new(injections: u64, run: Run<'r>, sink: S) -> Self {
        let counts = counts([(Count::Injections, injections)]);
        Self { run, sink, counts, deltas: Set::new(), done: 0, cases: 0, shortfalls: 0 }
    }

    fn enter(&mut self, case: Option<Case>, refused: Counts, total: usize) -> Result<()> {
        add_counts(&mut self.counts, refused);
        self.done += 1;
        self.run.observer.progress(self.done, Some(total as u64), "cases");
        let Some(case) = case else { return Ok(()) };
        self.cases += 1;
        self.shortfalls += u64::from(case.shortfall.is_some());
        self.deltas.insert(variety::fingerprint(&case));
        (self.sink)(case)
    }

    fn close(mut self) -> Counts {
        if self.shortfalls > 0 {
            let (short, all) = (self.shortfalls, counted(self.cases, "case"));
            self.run.warn(format!("{short} of {all} fell short of k injections; `shortfall` in each says why"));
        }
        let equal = self.cases - self.deltas.len() as u64;
        self.counts.extend(counts([
            (Count::Cases, self.cases),
            (Count::Shortfalls, self.shortfalls),
            (Count::EqualDeltas, equal),
        ]));
        self.counts
    }
}
