//! Averages: over the answers to each case, and then over cases.

use crate::{
    rdf::Prefixes,
    record::{Clue, MEASURES, Missing, Record, Score, Type},
    suite::Benchmark,
    support::{Set, run::Run, text},
};
use serde::{Serialize, ser::SerializeMap};
use serde_json::Value;
use std::collections::BTreeMap;

/// The columns of the table, each with whether it is a share of the cases.
const COLUMNS: [(&str, bool); 6] = [
    ("reward", false),
    ("isomorphic", true),
    ("relaxed", true),
    ("conforms", true),
    ("parses", true),
    ("collateral", false),
];
const LABEL_COLUMNS: usize = 21;
/// The values of `model` that a warning names.
const MODELS_NAMED: usize = 3;

#[derive(Clone, Default)]
struct Average {
    count: u64,
    sums: [(&'static str, f64); MEASURES],
}

impl Average {
    fn add(&mut self, measures: [(&'static str, f64); MEASURES]) {
        self.count += 1;
        for (sum, (name, value)) in self.sums.iter_mut().zip(measures) {
            *sum = (name, sum.1 + value);
        }
    }

    fn means(&self) -> [(&'static str, f64); MEASURES] {
        self.sums.map(|(name, sum)| (name, sum / self.count as f64))
    }

    fn row(&self, label: &str) -> String {
        let means = BTreeMap::from(self.means());
        let cells = COLUMNS.map(|(name, is_share)| {
            let mean = means.get(name).copied().unwrap_or_default();
            if is_share { format!("{:.1}%", 100.0 * mean) } else { format!("{mean:.2}") }
        });
        row(label, &self.count.to_string(), cells)
    }
}

impl Serialize for Average {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("cases", &self.count)?;
        self.means().iter().try_for_each(|(name, mean)| map.serialize_entry(name, mean))?;
        map.end()
    }
}

/// The mean marks of a run. Each case counts once, and one with no answer counts as failed.
#[derive(Default, Serialize)]
pub struct Summary {
    answers: u64,
    unanswered: u64,
    #[serde(flatten)]
    all: Average,
    by_k: BTreeMap<u32, Average>,
    by_component: BTreeMap<String, Average>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    by_clue: BTreeMap<Clue, Average>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    by_suite: BTreeMap<String, Average>,
    /// So that `stats` can count them too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing: Vec<Missing>,
    #[serde(skip)]
    prefixes: Prefixes,
}

impl Record for Summary {
    const TYPE: Type = Type::Summary;
}

/// All that is kept of the scores, however many there are.
pub struct Tally<'b> {
    benchmark: &'b Benchmark,
    pub answers: u64,
    /// By the position of the case.
    averages: Vec<Average>,
    /// By the model's name as JSON.
    models: BTreeMap<String, Model>,
}

struct Model {
    name: Value,
    /// The positions of the cases.
    answered: Set<usize>,
}

impl<'b> Tally<'b> {
    pub fn new(benchmark: &'b Benchmark) -> Self {
        let averages = vec![Average::default(); benchmark.entries.len()];
        Self { benchmark, answers: 0, averages, models: BTreeMap::new() }
    }

    pub fn add(&mut self, position: usize, model: Value, marks: &Score) {
        self.answers += 1;
        self.averages[position].add(marks.measures());
        let model = self.models.entry(model.to_string()).or_insert(Model { name: model, answered: Set::default() });
        model.answered.insert(position);
    }

    pub fn summary(self, run: Run) -> Summary {
        self.warn_of_models(run);
        let Self { benchmark, answers, averages, models } = self;
        let prefixes = benchmark.worlds().first().map(|world| world.prefixes.clone()).unwrap_or_default();
        let mut summary = Summary { answers, prefixes, ..Summary::default() };
        for (position, (entry, mut answers)) in benchmark.entries.iter().zip(averages).enumerate() {
            let (case, failures) = (&entry.case, entry.case.failures.len());
            summary.unanswered += u64::from(answers.count == 0);
            let silent = models.values().filter(|model| !model.answered.contains(&position));
            let silent: Vec<Value> = silent.map(|model| model.name.clone()).collect();
            // A run of queries alone has no model.
            let lacking = silent.len().max(usize::from(answers.count == 0));
            for _ in 0..lacking {
                answers.add(Score::failed(failures).measures());
            }
            if lacking > 0 {
                let about = benchmark.about(entry);
                summary.missing.push(Missing { case: entry.id.clone(), models: silent, failures, about });
            }
            let means = answers.means();
            summary.all.add(means);
            summary.by_k.entry(case.k).or_default().add(means);
            case.clue.into_iter().for_each(|clue| summary.by_clue.entry(clue).or_default().add(means));
            for component in case.components() {
                summary.by_component.entry(component.to_owned()).or_default().add(means);
            }
            if entry.id != case.id {
                summary.by_suite.entry(entry.suite.clone()).or_default().add(means);
            }
        }
        summary
    }

    fn warn_of_models(&self, run: Run) {
        if self.models.len() > 1 {
            let named: Vec<_> = self.models.keys().take(MODELS_NAMED).map(|model| text::shortened(model, 60)).collect();
            let more = if self.models.len() > MODELS_NAMED { ", …" } else { "" };
            let values = format!("different values of `model` ({}{more})", named.join(", "));
            run.warn(format!("the summary averages {values}; `misshape stats --by model` gives a row for each"));
        }
    }
}

impl Summary {
    /// How many cases had no answer.
    pub fn unanswered(&self) -> u64 {
        self.unanswered
    }

    /// The main figures as a table that fits 80 columns.
    pub fn table(&self) -> String {
        let mut table = row("", "cases", COLUMNS.map(|column| column.0.to_owned())) + &self.all.row("all");
        table.extend(self.by_suite.iter().map(|(name, average)| average.row(name)));
        table.extend(self.by_k.iter().map(|(k, average)| average.row(&format!("k = {k}"))));
        table.extend(self.by_clue.iter().map(|(clue, average)| average.row(&format!("clue {}", text::name(clue)))));
        table.extend(self.by_component.iter().map(|(name, average)| average.row(&self.prefixes.shorten(name))));
        table
    }
}

fn row(label: &str, cases: &str, cells: [String; COLUMNS.len()]) -> String {
    let mut row = format!("{:LABEL_COLUMNS$}{cases:>6}", text::shortened(&text::printable(label), LABEL_COLUMNS));
    row.extend(COLUMNS.iter().zip(cells).map(|((name, _), cell)| format!(" {cell:>0$}", name.len().max(6))));
    row + "\n"
}
