//! The same properties on the real graphs of the corpus named by `CORPUS`.

use super::{
    Dice, RUN, explain, for_seeds,
    incremental::{self, Deltas},
    queries,
};
use crate::{
    query::Plan,
    rdf::{Delta, Id, Pattern, Reference, Store, Triple, View},
    support::input::Source,
    world::{Inputs, World},
};
use std::collections::BTreeSet;

#[path = "../../tests/corpus/corpus.rs"]
mod files;

fn load(name: &str) -> World {
    let mut inputs = Inputs::default();
    for flag in files::flags(name).lines() {
        match flag.split_once(' ').unwrap() {
            ("--data", path) => inputs.data.push(Source::File(path.into())),
            ("--shapes", path) => inputs.shapes.push(Source::File(path.into())),
            ("--base", base) => inputs.options.base = Some(base.into()),
            ("--context", pair) => {
                let (iri, path) = pair.split_once('=').unwrap();
                inputs.options.contexts.insert(iri.into(), path.into());
            }
            other => panic!("{other:?}"),
        }
    }
    World::load(inputs, RUN).unwrap()
}

/// A triple of the data with the subject or object of another, mostly of the same predicate.
fn rewired(triples: &[Triple], dice: &Dice) -> Triple {
    let triple = dice.pick(triples);
    let alike: Vec<Triple> = triples.iter().copied().filter(|other| other.p == triple.p).collect();
    let other = dice.pick(if dice.one_in(4) { triples } else { &alike });
    if dice.one_in(2) { Triple { s: other.s, ..triple } } else { Triple { o: other.o, ..triple } }
}

fn seeded_deltas(name: &str) {
    let world = load(name);
    let (deltas, triples) = (Deltas::new(&world), Vec::from_iter(Reference::triples(world.reference.quads())));
    assert!(!deltas.derivable.is_empty());
    for_seeds(20, |dice| {
        incremental::check(&world, &world.terms(), &deltas.draw(&world, dice, || rewired(&triples, dice)), true);
    });
}

#[test]
#[ignore = "needs the corpus: make test-corpus"]
fn deltas_on_nist_ibal() {
    seeded_deltas("ibal");
}

#[test]
#[ignore = "needs the corpus: make test-corpus"]
fn deltas_on_brick() {
    seeded_deltas("brick-bldg11");
}

/// Breaks each world at random until enough failures have come, of as many constraints as it can.
#[test]
#[ignore = "needs the corpus: make test-corpus"]
#[expect(clippy::print_stdout, reason = "the sizes are for the reader")]
fn excerpts_of_failures_in_every_world() {
    let wanted = std::env::var("CASES").map_or(12, |cases| cases.parse().unwrap());
    for name in &files::worlds() {
        let (world, dice) = (load(name), Dice::new(0));
        let (triples, mut sizes) = (Vec::from_iter(Reference::triples(world.reference.quads())), Vec::new());
        let mut explained = BTreeSet::new();
        for attempt in 0..wanted * 100 {
            let add = Some(rewired(&triples, &dice)).filter(|&triple| !world.model.store.is_asserted(triple));
            let (terms, delta) = (world.terms(), Delta { delete: vec![dice.pick(&triples)], add: Vec::from_iter(add) });
            let failures = world.model.check(&terms, &delta).unwrap();
            let mut fresh = failures.into_iter();
            if let Some(failure) = fresh.find(|failure| explained.insert(failure.constraint) || attempt > wanted * 5) {
                let edited = world.model.edited(&terms, &delta).unwrap();
                let excerpt = explain::check_failures(&world, edited.view(), &[failure]);
                sizes.push([excerpt.data.len(), excerpt.background.len(), excerpt.shapes.len()]);
            }
            if sizes.len() == wanted {
                break;
            }
        }
        assert_eq!(sizes.len(), wanted, "{name}: too few edits broke it");
        let [data, background, shapes] = [0, 1, 2].map(|part| {
            sizes.sort_by_key(|size| size[part]);
            (sizes[wanted / 2][part], sizes[wanted - 1][part])
        });
        println!("{name}: median and most triples of data {data:?}, background {background:?}, shapes {shapes:?}");
        assert!(data.0 <= 20, "{name}: the median excerpt has {} triples of the data", data.0);
    }
}

/// These three have all the shapes graphs that hold queries.
#[test]
#[ignore = "needs the corpus: make test-corpus"]
fn every_query_has_the_solutions_that_spareval_finds() {
    for name in ["ibal", "brick-bldg11", "case"] {
        let (world, dice) = (load(name), Dice::new(0));
        let (terms, library) = (world.terms(), &world.model.program.library);
        // Constraints have no solutions on a graph that conforms, so damage it.
        let whole = Vec::from_iter(incremental::data(world.model.view(&terms)));
        let kept = whole.iter().copied().filter(|_| !dice.one_in(20));
        let triples: BTreeSet<Triple> = kept.chain((0..1000).map(|_| rewired(&whole, &dice))).collect();
        let store = Store::new(world.model.store.background.clone(), triples.iter().copied());
        let view = View::new(&terms, &store);
        let (dataset, spareval) = (queries::dataset(view), spareval::QueryEvaluator::new());
        let subjects: BTreeSet<Id> = triples.iter().map(|triple| triple.s).filter(|&s| !terms.is_blank(s)).collect();
        let mut subjects = Vec::from_iter(subjects);
        let mut answered = 0;
        for query in world.shapes().queries.iter().map(queries::as_select) {
            let plan = Plan::new(&query, &terms);
            let ours = |arguments: &[Id]| queries::our_solutions(&plan, library, view, arguments);
            let beside = |focus| {
                let values = view.triples(Pattern::subject(focus)).into_iter().map(|triple| triple.o);
                let values: Vec<Id> = values.filter(|&value| !terms.is_blank(value)).chain([focus]).collect();
                (0..query.arguments.len()).map(|at| if at == 0 { focus } else { dice.pick(&values) }).collect()
            };
            dice.shuffle(&mut subjects);
            let tries = subjects.iter().take(if plan.body().mentions().contains(&0) { 1000 } else { 1 });
            let fruitful: Vec<Vec<Id>> =
                tries.map(|&s| beside(s)).filter(|a: &Vec<Id>| !ours(a).is_empty()).take(2).collect();
            answered += usize::from(!fruitful.is_empty());
            for arguments in fruitful.into_iter().chain([beside(subjects[0])]) {
                let theirs = queries::their_solutions(&query, &spareval, (&dataset, &terms), &arguments);
                // As sets, since spareval counts a node once where both sides of `p|q` reach it.
                assert_eq!(BTreeSet::from_iter(ours(&arguments)), BTreeSet::from_iter(theirs), "{}", query.algebra);
            }
        }
        assert!(answered > 0, "{name}: no query had a solution, so the comparison tells nothing");
    }
}
