//! What to draw.

use crate::{
    record::Stage,
    support::{
        Set,
        error::{At, Error, Result},
        limits,
        text::counted,
    },
    world::World,
};
use serde_json::{Value, json};

const DEFAULT_K: u32 = 5;
const LARGEST_SEED: u64 = (1 << 53) - 1;

/// Which cases to draw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DrawOptions {
    /// Injections in a case; repeats [default: 5]
    pub k: Vec<u32>,
    /// Cases for each k [default: 1 in draw, 10 in generate]
    pub cases: Option<u32>,
    /// Any number below 2^53; different seeds give independent cases
    pub seed: u64,
    /// Put NAME/ before each case's id
    pub name: Option<String>,
    /// Candidates kept for each case [default: 8 times k, and at least 64]
    pub sample: Option<u32>,
    /// Keep an injection only if leaving it out would remove one of its failures
    pub necessary: bool,
    /// Fail if a case holds fewer than k, or if a cover misses a constraint that should be breakable
    pub exact: bool,
    /// Draw one case of one injection for each constraint, in place of -k and -n
    pub cover: bool,
    /// Draw no case twice
    pub distinct: bool,
    /// Repeat one mistake over k nodes in each case, as a faulty export does
    pub alike: bool,
    /// Give k as a share of the graph's focus nodes, such as 0.05 or 5%; repeats
    pub rate: Vec<f64>,
    /// Let at most this share of the cases for each k have the clue `report`
    pub max_easy: Option<f64>,
    /// Keep an injection only if the default prompt of its case holds its evidence and the terms of its repair
    pub evident: bool,
    /// Keep an injection only if the mend baseline does not undo it
    pub beyond_mend: bool,
    /// Draw from the hard families in even shares
    pub even_families: bool,
}

impl DrawOptions {
    /// With the k that each rate gives in a world.
    pub(crate) fn sized_for(&self, world: &World) -> Result<Self> {
        self.check()?;
        if self.rate.is_empty() {
            return Ok(self.clone());
        }
        let terms = world.terms();
        let validator = world.model.validator(&terms);
        let shapes = world.shapes().shape_ids().filter(|&shape| !world.shapes()[shape].constraints.is_empty());
        let foci = shapes.flat_map(|shape| validator.foci(shape)).collect::<Set<_>>().len();
        let k = self.rate.iter().map(|rate| ((rate * foci as f64).round() as u32).max(1)).collect();
        let sized = Self { k, rate: Vec::new(), ..self.clone() };
        sized.check().at(format_args!("--rate, of {}", counted(foci, "focus node"))).map(|()| sized)
    }

    /// Whether a case may be turned down for what the earlier ones are.
    pub(super) fn is_selective(&self) -> bool {
        !self.cover && (self.distinct || self.max_easy.is_some() || self.even_families)
    }

    /// Whether an injection may be turned down for what the task of its case is like.
    pub(crate) fn is_screened(&self) -> bool {
        self.evident || self.beyond_mend
    }

    /// How many injections the cases of the largest k hold in all.
    pub(super) fn injections(&self) -> usize {
        self.sizes().last().map_or(0, |&k| k as usize * self.count() as usize)
    }

    /// The candidates kept for each family.
    pub(super) fn family_size(&self) -> usize {
        self.sample.map_or((4 * self.injections()).max(256), |sample| sample as usize)
    }

    /// Ascending, each once.
    pub(super) fn sizes(&self) -> Vec<u32> {
        let mut sizes = if self.k.is_empty() { vec![DEFAULT_K] } else { self.k.clone() };
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }

    pub(super) fn count(&self) -> u32 {
        self.cases.unwrap_or(1)
    }

    pub(super) fn sample_size(&self, k: u32) -> usize {
        self.sample.unwrap_or(k.saturating_mul(8).max(64)) as usize
    }

    pub(super) fn case_id(&self, id: std::fmt::Arguments) -> String {
        self.name.as_ref().map_or_else(|| id.to_string(), |name| format!("{name}/{id}"))
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cover && (!self.k.is_empty() || self.cases.is_some()) {
            return Err(Error::input("--cover draws one case for each constraint, so it takes neither -k nor -n"));
        }
        let is_choosy = self.distinct || self.max_easy.is_some() || self.is_screened() || self.even_families;
        if self.cover && (is_choosy || self.alike || !self.rate.is_empty()) {
            let flags =
                "--distinct, --alike, --rate, --max-easy, --evident, --beyond-mend, --even-families, --fair or --hard";
            return Err(Error::input(format!(
                "--cover draws one case for each constraint, so it does not take {flags}"
            )));
        }
        if self.alike && self.even_families {
            return Err(Error::input("--alike repeats one mistake, so it takes neither --even-families nor --hard"));
        }
        if !self.k.is_empty() && !self.rate.is_empty() {
            return Err(Error::input("-k and --rate both give the injections in a case; use one of them"));
        }
        if let Some(rate) = self.rate.iter().find(|&&rate| !(rate > 0.0 && rate <= 1.0)) {
            return Err(Error::input(format!(
                "--rate is a share above 0 and at most 1, such as 0.05 or 5%, not {rate}"
            )));
        }
        if let Some(share) = self.max_easy.filter(|share| !(0.0..=1.0).contains(share)) {
            return Err(Error::input(format!("--max-easy is a share from 0 to 1, not {share}")));
        }
        self.k.iter().try_for_each(|&k| within("-k", k, limits::K))?;
        within("-n", self.count(), limits::CASES)?;
        self.sample.map_or(Ok(()), |sample| within("--sample", sample, limits::SAMPLE))?;
        if self.seed > LARGEST_SEED {
            return Err(Error::input("--seed must be below 2^53, since JSON readers round larger numbers"));
        }
        // The name becomes a folder of the suite, beside its files.
        let is_plain = |name: &str| {
            (1..=100).contains(&name.len())
                && name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        match &self.name {
            Some(name) if !is_plain(name) => Err(Error::input(format!(
                "--name {name:?} must be 1 to 100 ASCII letters, digits, '-', '_' or '.', and start with a letter or digit"
            ))),
            _ => Ok(()),
        }
    }

    /// The settings with their defaults filled in, so that two spellings of one draw have one recipe.
    pub(crate) fn recipe(&self) -> Value {
        let (k, cases) = (!self.cover).then(|| (self.sizes(), self.count())).unzip();
        let mut step = json!({
            "stage": Stage::Draw.name(), "k": k, "cases": cases, "cover": self.cover, "seed": self.seed, "name": self.name,
            "sample": self.sample, "necessary": self.necessary, "exact": self.exact,
        });
        let flag = |is_set: bool| is_set.then_some(Value::Bool(true));
        let optional = [
            ("distinct", flag(self.distinct)),
            ("alike", flag(self.alike)),
            ("evident", flag(self.evident)),
            ("beyond_mend", flag(self.beyond_mend)),
            ("even_families", flag(self.even_families)),
            ("max_easy", self.max_easy.map(Value::from)),
        ];
        optional
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .for_each(|(name, value)| step[name] = value);
        step
    }
}

fn within(flag: &str, value: u32, most: u32) -> Result<()> {
    match value {
        0 => Err(Error::input(format!("{flag} must be at least 1"))),
        _ if value > most => Err(Error::limit(format!("{flag} {value} is past the limit of {most}"))),
        _ => Ok(()),
    }
}
