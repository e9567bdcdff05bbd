//! Seeded property tests that need the crate's insides. `CASES` replaces each one's number of cases.

mod corpus;
mod diff;
mod explain;
mod find;
mod incremental;
mod labels;
mod parsers;
mod queries;
mod skip;
mod solve;
mod sparql;
mod suites;
mod terms;
mod turtle;
mod worlds;

use crate::{
    rdf::{
        Dictionary, Quad,
        load::{self, Document, Merge},
        read::Format,
    },
    record::Options,
    support::{
        error::Result,
        input::Source,
        run::{Run, on_deep_stack},
    },
    world::{Inputs, World},
};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::{
    cell::RefCell,
    io::Cursor,
    panic,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

const PREFIXES: &str = "PREFIX : <http://e/> PREFIX sh: <http://www.w3.org/ns/shacl#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n";

const RUN: Run = Run::QUIET;

/// Random choices. It takes `&self` so that calls can nest.
pub struct Dice {
    random: RefCell<ChaCha8Rng>,
    /// Printed if the test fails.
    note: RefCell<String>,
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed).into(), note: RefCell::default() }
    }

    pub fn note(&self, text: String) {
        self.note.replace(text);
    }

    pub fn below(&self, bound: usize) -> usize {
        self.random.borrow_mut().random_range(0..bound)
    }

    pub fn one_in(&self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn word<'w>(&self, words: &'w str) -> &'w str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    /// From one to `most` texts, with spaces between.
    pub fn some(&self, most: usize, text: impl Fn() -> String) -> String {
        (0..=self.below(most)).map(|_| text()).collect::<Vec<_>>().join(" ")
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        items.shuffle(&mut *self.random.borrow_mut());
    }
}

/// Runs `test` with each seed, and names the first that fails.
pub fn for_seeds(cases: u64, test: impl Fn(&Dice) + Sync) {
    let cases = std::env::var("CASES").map_or(cases, |cases| cases.parse().expect("CASES is a number"));
    let failure = |seed: u64| {
        let dice = Dice::new(seed);
        let result = panic::catch_unwind(panic::AssertUnwindSafe(|| test(&dice)));
        result.is_err().then(|| format!("seed {seed} fails\n{}", dice.note.borrow()))
    };
    if let Some(failure) = on_deep_stack(|| Ok((0..cases).find_map(failure))).unwrap() {
        panic!("{failure}");
    }
}

/// As [`for_seeds`], for a test that some seeds give nothing to check. It says whether it had something, as one in
/// `times` must.
pub fn for_telling_seeds(cases: u64, times: u64, test: impl Fn(&Dice) -> bool + Sync) {
    let [seeds, telling] = [0, 0].map(AtomicU64::new);
    for_seeds(cases, |dice| {
        seeds.fetch_add(1, Relaxed);
        telling.fetch_add(test(dice).into(), Relaxed);
    });
    let (seeds, telling) = (seeds.into_inner(), telling.into_inner());
    assert!(times * telling >= seeds, "only {telling} of {seeds} seeds did real work");
}

fn source(name: &str, text: impl Into<Vec<u8>>) -> Source {
    Source::stream(name, Cursor::new(text.into()))
}

/// TriG that may use [`PREFIXES`], with canonical labels.
fn graph(text: &str) -> (Dictionary, Vec<Quad>) {
    let source = source("graph", [PREFIXES, text].concat());
    let documents = vec![Document { source, format: Format::TriG, base: "file:///".into() }];
    let merge = Merge { documents, letter: 'b', keeps_labels: false, keeps_graph_names: true };
    let (dictionary, [loaded]) = load::load([merge], &Default::default(), RUN).unwrap();
    (dictionary, loaded.quads)
}

/// Both are TriG that may use [`PREFIXES`].
fn world(data: &str, shapes: &str) -> Result<World> {
    world_with(data, shapes, Options::default())
}

fn world_with(data: &str, shapes: &str, options: Options) -> Result<World> {
    let [data, shapes] =
        [("data", data), ("shapes", shapes)].map(|(name, text)| vec![source(name, [PREFIXES, text].concat())]);
    let mut inputs = Inputs { data, shapes, options, ..Inputs::default() };
    inputs.options.format = Some(Format::TriG);
    World::load(inputs, RUN)
}
