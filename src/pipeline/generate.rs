//! All the stages in one process. The suite is the one that the shell pipeline writes.

use super::{expand, recipe::Bounds, verify};
use crate::{
    draw::{Ceiling, DrawOptions, Label, Pool, Probed, Prober, Refusal},
    expand::{Expander, Found, Limits, Tally},
    record::{Case, Clue, End, Facts, Header, Injection, Stage},
    select::{
        Balance, Filter, Matcher, Totals, Weigher, Weights,
        mix::{self, Effect, Mix},
    },
    suite::{Destination, Writer},
    support::{
        error::{Error, Result},
        run::Run,
    },
    world::World,
};

/// The cases for each k, unless the options say.
const DEFAULT_CASES: u32 = 10;
/// The share of fair cases that the report alone may solve.
const FAIR_EASY: f64 = 0.2;

/// The settings of each stage.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// How far to search.
    pub limits: Limits,
    /// Which injections to keep.
    pub filter: Filter,
    /// How likely each is to be drawn.
    pub weights: Weights,
    /// Which cases to draw.
    pub draw: DrawOptions,
    /// Whether to add the settings of `--fair`, where the others leave them open.
    pub fair: bool,
    /// The same for `--hard`.
    pub hard: bool,
}

impl GenerateOptions {
    /// With the defaults, `fair` and `hard` spelt out.
    fn settled(&self) -> Self {
        let mut settled = Self { fair: false, hard: false, ..self.clone() };
        let Self { limits, filter, weights, draw, .. } = &mut settled;
        draw.cases = draw.cases.or((!draw.cover).then_some(DEFAULT_CASES));
        limits.families |= self.hard || !filter.family.is_empty();
        if self.fair || self.hard {
            filter.used_predicates = true;
            (draw.distinct, draw.evident) = (true, true);
        }
        if self.hard {
            (draw.beyond_mend, draw.even_families) = (true, true);
        } else if self.fair {
            weights.tables.balance.get_or_insert(Balance::Constraint);
            filter.not_clue.push(Clue::None);
            weights.tables.mix.get_or_insert_with(|| mix::FAIR.to_owned());
            draw.max_easy.get_or_insert(FAIR_EASY);
        }
        settled
    }
}

pub struct Generator {
    options: GenerateOptions,
    writer: Writer,
}

impl Generator {
    /// Refuses a bad draw or folder, which need not wait for the graphs to load.
    pub fn new(options: &GenerateOptions, destination: &Destination) -> Result<Self> {
        if (options.fair || options.hard) && options.filter.invert {
            let flag = if options.hard { "--hard" } else { "--fair" };
            return Err(Error::input(format!("{flag} adds to the filter, so --invert would keep what it leaves out")));
        }
        let options = options.settled();
        options.draw.check()?;
        Ok(Self { options, writer: Writer::create(destination)? })
    }

    /// Writes the suite. Returns the `end` of its draw.
    pub fn run(self, world: &World, run: Run) -> Result<End> {
        let Drawn { header, cases, end } = Drawn::new(world, &self.options, run)?;
        verify::into_suite(world, &header, &end, cases, self.writer, run).map(|()| end)
    }
}

/// What `draw` would write.
pub struct Drawn {
    pub header: Header,
    pub cases: Vec<Case>,
    pub end: End,
}

impl Drawn {
    pub fn new(world: &World, options: &GenerateOptions, run: Run) -> Result<Self> {
        let draw = &options.draw.sized_for(world)?;
        let pool = Pool::new(draw, None)?;
        let mut header = expand::header(world, &options.limits)?;
        let matcher = Matcher::new(&options.filter, &mut |typed| header.prefixes.resolve(typed))?;
        let weigher = Weigher::new(&options.weights, &mut |typed| header.prefixes.resolve(typed))?;
        let probes = options.filter.max_side_effects.is_some();
        let steps = [probes.then(|| Stage::Probe.step()), matcher.step()?, weigher.step()?];
        let is_plain = steps.iter().all(Option::is_none);
        header.recipe.extend(steps.into_iter().flatten().chain([draw.recipe()]));

        let mut expander = expand::expander(world, &options.limits, None)?;
        // A cover tells why each constraint has no case, which only the whole search can.
        if let Some(narrowing) = matcher.narrowing().filter(|_| !draw.cover) {
            expander.narrow(&narrowing);
        }
        let mix = weigher.mix.clone();
        let tally = if is_plain {
            let offer = |(): &mut (), found: &Found| {
                let (constraints, kinds, family) = (found.constraints(), found.kinds(), found.family());
                let label = Label { id: found.id(), weight: found.weight(), constraints, kinds, family, apart: None };
                pool.offer(label, || Ok(found.record()))
            };
            expand::each_batch(&expander, run, || (), offer, drop, Ok)?
        } else {
            let ceiling = options.filter.max_side_effects.filter(|_| !options.filter.invert).map(Ceiling::new);
            Selection { world, expander: &expander, probes, ceiling, matcher: &matcher, weigher, run }.fill(&pool)?
        };
        drop(expander);

        let mut cases = Vec::new();
        let bounds = Bounds { limits: options.limits.clone(), filters: vec![matcher] };
        let is_narrow = bounds.is_narrow() && !draw.cover;
        let mut end = super::draw::cases(pool, world, Some(bounds), expand::end(world, tally), run, |case| {
            cases.push(case);
            Ok(())
        })?;
        if is_narrow {
            end.limits.clear();
        }
        mix.iter().for_each(|mix| say_if_missed(mix, &cases, run));
        Ok(Self { header, cases, end })
    }
}

/// Warns if the cases are further from the mix than chance would put them.
fn say_if_missed(mix: &Mix, cases: &[Case], run: Run) {
    let effects: Vec<Effect> =
        cases.iter().flat_map(|case| &case.injections).map(|own| Effect::of(&own.into())).collect();
    let count = effects.len() as f64;
    let reached = |effect: Effect| effects.iter().filter(|&&own| own == effect).count() as f64 / count;
    let is_missed = |(effect, share): (Effect, f64)| {
        (reached(effect) - share).abs() > (2.0 * (share * (1.0 - share) / count).sqrt()).max(0.05)
    };
    if mix.shares().any(is_missed) {
        let reached = mix::in_words(Effect::ALL.map(|effect| (effect, reached(effect))));
        run.warn(format!("the cases reached a mix of {reached}, where {} was asked", mix::in_words(mix.shares())));
    }
}

/// The stages between `expand` and `draw`.
struct Selection<'a> {
    world: &'a World,
    expander: &'a Expander<'a>,
    probes: bool,
    ceiling: Option<Ceiling>,
    matcher: &'a Matcher,
    weigher: Weigher,
    run: Run<'a>,
}

impl Selection<'_> {
    fn fill(&self, pool: &Pool<Injection>) -> Result<Tally> {
        // Balancing needs its totals first. Finding the universe twice spares holding it.
        let mut shares = None;
        if self.weigher.needs_totals() {
            let mut all = Totals::default();
            let add = |totals: &mut Totals, injection: Injection| {
                totals.add(&self.weigher, &Facts::from(&injection), injection.weight);
                Ok(())
            };
            self.each_kept(Totals::default, add, |totals| all.merge(totals))?;
            shares = Some(all.shares(&self.weigher, &self.world.prefixes, self.run)?);
        }
        let offer = |(): &mut (), injection: Injection| {
            let weight = match &shares {
                Some(shares) => shares.of(&Facts::from(&injection), injection.weight)?,
                None => Some(injection.weight),
            };
            weight.map_or(Ok(()), |weight| {
                pool.offer_record(&Injection { weight, balanced: shares.is_some(), ..injection })
            })
        };
        let tally = self.each_kept(|| (), offer, drop)?;
        self.matcher.warn_unmatched(self.run);
        self.weigher.warn_unmatched(self.run);
        Ok(tally)
    }

    /// As [`expand::each_batch`], for the injections that pass the filter, with their weights.
    fn each_kept<S: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, Injection) -> Result<()> + Sync,
        mut sink: impl FnMut(S),
    ) -> Result<Tally> {
        let select = |(state, prober): &mut (S, Prober), found: &Found| {
            let mut injection = found.record();
            match if self.probes { prober.probe(&mut injection)? } else { Ok(()) } {
                Ok(()) => {}
                // The filter drops it too, and learns which of its values occur.
                Err(Refusal::SideEffects) => injection.side_effects = Some(u64::MAX),
                Err(_) => return Ok(()),
            }
            let facts = Facts::from(&injection);
            if !self.matcher.keeps(&facts)? {
                return Ok(());
            }
            let weight = self.weigher.weigh(&facts, injection.weight)?;
            drop(facts);
            visit(state, Injection { weight, ..injection })
        };
        let mut probed = Probed::default();
        let start = || (start(), Prober::new(self.world, self.ceiling.as_ref()));
        let finish = |(state, prober): (S, Prober)| (state, prober.probed);
        let mut tally = expand::each_batch(self.expander, self.run, start, select, finish, |(state, batch)| {
            probed.merge(batch);
            sink(state);
            Ok(())
        })?;
        probed.amend(&mut tally.searched);
        Ok(tally)
    }
}
