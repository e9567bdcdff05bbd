//! Making examples, and keeping a folder of them up to date.
//!
//! An invalid example shows a [`Point`], and comes from a case. A valid one has edges, and comes from the world's
//! own foci. Each starts as an excerpt, and is shrunk for as long as it shows the same. What the examples in a folder
//! show is worked out from their triples, so a later run knows what is missing however the shapes were edited.

mod edge;
mod folder;
mod invalid;
mod names;
mod point;
mod shrink;
mod stock;
mod valid;

pub use stock::Made;

use super::{Verdict, graph::read_example, manifest::Manifest};
use crate::{
    edit::Polarity::Violate,
    engine::is_negated,
    rdf::{
        Delta, Id, Terms, Triple,
        turtle::{self, Blanks},
    },
    record::Case,
    shapes::Check,
    solve::{Limits, Setting, Solver},
    support::{
        Map, Set,
        error::{Error, Result},
        input::Source,
        run::Run,
        text::{counted, printable},
    },
    world::World,
};
use folder::Folder;
use names::Names;
use point::Point;
use std::{io::Cursor, path::Path};
use stock::Stock;
use valid::{Supply, Topic};

/// Cases, or other examples, that are tried for one point.
const TRIES: usize = 4;

/// A folder that examples may be written to.
pub struct Destination {
    folder: Folder,
    /// Whether to rewrite or remove the examples that no longer hold.
    updates: bool,
}

impl Destination {
    pub fn open(folder: &Path, updates: bool) -> Result<Self> {
        Ok(Self { folder: Folder::open(folder)?, updates })
    }
}

#[derive(Clone, Copy)]
enum Purpose {
    Valid(Topic),
    Invalid(Point),
}

impl Purpose {
    fn verdict(self) -> Verdict {
        match self {
            Self::Valid(_) => Verdict::Valid,
            Self::Invalid(_) => Verdict::Invalid,
        }
    }
}

/// An example that has no file yet.
struct Draft {
    purpose: Purpose,
    names: Names,
    text: String,
}

struct Maker<'a> {
    world: &'a World,
    /// That of made-up nodes. Without one, an example has nothing but triples of its case and of the background.
    namespace: Option<&'a str>,
    updates: bool,
    run: Run<'a>,
}

/// Brings a folder up to date with a world and its cases. `namespace` is that of the world's made-up nodes, if any.
pub fn make(world: &World, cases: &[Case], namespace: Option<&str>, to: Destination, run: Run) -> Result<Made> {
    let (maker, terms) = (Maker { world, namespace, updates: to.updates, run }, world.terms());
    let (Manifest { entries, additions, .. }, supply) = (to.folder.manifest(world, &terms, run)?, Supply::new(world)?);
    let mut stock = Stock::new(&maker, &terms, &supply.gauge, to.folder);
    entries.into_iter().try_for_each(|(name, entry)| stock.review(name, entry, run))?;

    maker.add_invalid(&mut stock, cases)?;
    if namespace.is_some() {
        maker.add_links(&mut stock, &supply)?;
        maker.add_targets(&mut stock)?;
    }
    maker.add_valid(&mut stock, &supply)?;
    if stock.len() == 0 {
        let error = Error::check("there is no example to write: no shape has both a focus and a constraint");
        let has_targets = world.shapes().shapes.iter().any(|shape| !shape.targets.is_empty());
        return Err(if has_targets { error } else { error.hint("give the shapes targets") });
    }
    stock.write(additions)
}

impl Maker<'_> {
    /// Makes a draft for each item, on several threads, and offers them in order.
    fn offer_all<T: Sync>(
        &self,
        stock: &mut Stock,
        items: &[T],
        unit: &'static str,
        work: impl Fn(&T) -> Result<Option<Draft>> + Sync,
    ) -> Result<()> {
        let mut done = 0;
        self.run.ordered(items.iter().map(Ok), work, |draft| {
            done += 1;
            self.run.observer.progress(done, Some(items.len() as u64), unit);
            draft.map_or(Ok(()), |draft| stock.offer(draft))
        })
    }

    fn add_invalid(&self, stock: &mut Stock, cases: &[Case]) -> Result<()> {
        let (world, mut by_point) = (self.world, Map::<Point, Vec<&Case>>::default());
        for case in cases {
            let causes = case.injections.iter().map(|injection| injection.cause.constraint);
            let keys = case.covers.map_or_else(|| causes.collect(), |covered| vec![covered]);
            for constraint in keys.into_iter().filter_map(|key| world.constraint(key)) {
                by_point.entry(Point::Constraint(constraint)).or_default().push(case);
            }
        }
        let mut all: Vec<_> = world.shapes().constraint_ids().collect();
        all.sort_by_key(|&constraint| world.key(constraint));
        let constraints = all.into_iter().filter(|&own| !matches!(world.shapes()[own].check, Check::Property(_)));
        let constraints: Vec<_> = constraints.collect();
        let mut points: Vec<Point> = constraints.iter().map(|&own| Point::Constraint(own)).collect();
        points.retain(|point| by_point.contains_key(point) && !stock.points.contains(point));
        self.offer_all(stock, &points, "invalid examples", |point| {
            let terms = &world.terms();
            let effect = |case: &&Case| world.reference.effect(&case.delta.map(|edit| edit.quad(terms)));
            self.first_shrunk(*point, terms, by_point[point].iter().map(effect))
        })?;
        // A constraint that a case breaks by making it hold, as under `sh:not`, is for valid examples to guard.
        let is_lost = |&&own: &&_| {
            let point = Point::Constraint(own);
            by_point.contains_key(&point) && !stock.points.contains(&point) && !is_negated(world.shapes(), own)
        };
        let lost: Vec<String> = constraints.iter().filter(is_lost).map(|&own| world.name(own).to_string()).collect();
        if let Some(first) = lost.iter().min() {
            let count = counted(lost.len(), "constraint");
            self.run.warn(format!("no file that stands alone was found for the case of {count}; the first is {first}"));
        }
        Ok(())
    }

    /// An example for each `sh:property` that the others leave out, since its shape is also held elsewhere.
    fn add_links(&self, stock: &mut Stock, supply: &Supply) -> Result<()> {
        let (world, shapes) = (self.world, self.world.shapes());
        let mut links: Vec<_> =
            shapes.constraint_ids().filter(|&own| matches!(shapes[own].check, Check::Property(_))).collect();
        links.retain(|&link| !stock.points.contains(&Point::Link(link)));
        links.sort_by_key(|&link| world.key(link));
        let setting = Setting::new(&world.model, &world.terms(), &Limits::default(), false);
        self.offer_all(stock, &links, "shared shapes", |&link| {
            let terms = &world.terms();
            let validator = world.model.validator(terms);
            let (solver, held) = (Solver::new(&setting, &validator), shapes[link].check.shapes()[0]);
            let nodes = supply.gauge.values(shapes[link].shape).iter();
            let mut edits: Vec<_> = nodes.flat_map(|&node| solver.solve_shape(node, held, Violate)).collect();
            edits.sort_by_cached_key(|edit| (edit.depth, edit.size(), edit.hash(terms)));
            self.first_shrunk(Point::Link(link), terms, edits.iter().map(|edit| edit.edits()))
        })
    }

    fn first_shrunk(
        &self,
        point: Point,
        terms: &Terms,
        deltas: impl Iterator<Item = Delta<Triple>>,
    ) -> Result<Option<Draft>> {
        deltas.take(TRIES).filter_map(|delta| self.shrunk_delta(point, terms, &delta).transpose()).next().transpose()
    }

    /// An example for each target of the shapes that have several.
    fn add_targets(&self, stock: &mut Stock) -> Result<()> {
        let (shapes, mut wanted) = (self.world.shapes(), Vec::new());
        let failing = std::mem::take(&mut stock.failing);
        for shape in shapes.shape_ids().filter(|&shape| shapes[shape].targets.len() > 1) {
            let own = failing.iter().filter(|(_, failures)| failures.iter().any(|failure| failure.shape == shape));
            let mut texts: Vec<&str> = own.map(|(text, _)| text.as_str()).collect();
            texts.sort_by_key(|text| (text.len(), *text));
            texts.truncate(TRIES);
            let positions = 0..shapes[shape].targets.len();
            let missing = positions.filter(|&position| !stock.points.contains(&Point::Target(shape, position)));
            wanted.extend(missing.map(|position| (shape, position, texts.clone())));
        }
        self.offer_all(stock, &wanted, "targets", |(shape, position, texts)| self.retargeted(*shape, *position, texts))
    }

    /// Goes on until nothing more is gained, so that a second run finds nothing to add.
    fn add_valid(&self, stock: &mut Stock, supply: &Supply) -> Result<()> {
        let (mut size, mut tried) = (None, Set::default());
        while size.replace(stock.len()) != Some(stock.len()) {
            for round in 0..Topic::ROUNDS {
                let mut orders = supply.orders(self.world, round, &stock.edges, |names| stock.lacks(names));
                orders.retain(|order| tried.insert(order.edges.clone()));
                self.offer_all(stock, &orders, "valid examples", |order| self.filled(supply, order))?;
            }
        }
        Ok(())
    }

    /// `first` are the subjects to open with.
    fn text(&self, terms: &Terms, comment: &[String], triples: &[Triple], first: &[Id]) -> String {
        let comment: String = comment.iter().map(|line| format!("# {}\n", printable(line))).collect();
        comment + "\n" + &turtle::tidy(terms, &self.world.prefixes, triples, first, Blanks::Nested)
    }

    fn parse(&self, terms: &Terms, text: &str) -> Result<Vec<Triple>> {
        read_example(self.world, terms, Source::stream("an example", Cursor::new(text.to_owned())), self.run)
    }
}
