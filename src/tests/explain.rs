//! An excerpt, validated alone, gives the verdict that it explains.

use super::{RUN, incremental::for_random_deltas, world};
use crate::{
    engine::{Failure, Model, Program, RuleLimits, Validator},
    explain::{Excerpt, Explainer},
    rdf::{Delta, Id, Index, Pattern, Quad, Reference, Store, Terms, Triple, View},
    shapes::{self, Check, ConstraintId, Shapes},
    world::World,
};
use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// The excerpt's shapes parsed anew, its rules run and its data validated, with nothing else of the world.
fn alone(world: &World, terms: &Terms, excerpt: &Excerpt) -> Model {
    let declared = Vec::from_iter(world.prefixes.iter().map(|(prefix, iri)| (prefix.to_owned(), iri.to_owned())));
    let settings = shapes::Settings {
        infer: true,
        rdfs: false,
        data: &Index::default(),
        skip_unsupported: false,
        keeps_advice: false,
        unmet_imports: &[],
        skipped_before: None,
        other_bases: &[],
        prefixes: &world.prefixes,
        declared_prefixes: &declared,
        base: "file:///",
        has_named_graphs: false,
    };
    let graph = Arc::new(Index::new(excerpt.shapes.iter().copied()));
    let parsed = shapes::parse(terms, &graph, &settings, RUN).unwrap();
    let program = Program::new(parsed, graph, terms, None, RuleLimits { rounds: 100, inferred: 1 << 20 });
    let background: BTreeSet<Triple> = excerpt.background.iter().chain(&excerpt.shapes).copied().collect();
    let store = Store::new(Index::new(background.iter().copied()).into(), excerpt.data.iter().copied());
    Model::new(program.into(), store, terms, true).unwrap()
}

/// A failure in terms that two parses of the shapes share.
fn result(shapes: &Shapes, failure: &Failure) -> impl PartialEq + use<> {
    let check = &shapes[failure.constraint].check;
    let query = if let Check::Select(validator) = check { validator.node } else { None };
    (failure.focus, shapes.source(failure.constraint).node, check.component(), query, failure.path, failure.value)
}

fn explainer<'a>(world: &'a World, view: View<'a>) -> Explainer<'a> {
    Explainer::new(&world.model.program, &world.shapes_graph, view)
}

fn assert_is_part(world: &World, view: View, excerpt: &Excerpt) {
    assert!(excerpt.data.iter().all(|&triple| view.asserted().data_has(triple)));
    assert!(excerpt.background.iter().all(|&triple| view.store.background.contains(triple)));
    // RDFS may come from a flag, so an excerpt that needs it says so itself.
    let is_regime = |triple: Triple| view.terms.text(triple.p).ends_with("#entailment>");
    assert!(excerpt.shapes.iter().all(|&triple| world.shapes_graph.contains(triple) || is_regime(triple)));
}

fn lines(terms: &Terms, triples: &[Triple]) -> Vec<String> {
    triples.iter().map(|triple| terms.line(triple.in_graph(Id::NONE))).collect()
}

/// Explains some failures together, and finds them again in the excerpt: alone, and with all of the shapes.
pub fn check_failures(world: &World, view: View, failures: &[Failure]) -> Excerpt {
    let (terms, mut explainer) = (view.terms, explainer(world, view));
    failures.iter().for_each(|failure| explainer.failure(failure).unwrap());
    let excerpt = explainer.excerpt().unwrap();
    assert_is_part(world, view, &excerpt);
    let model = alone(world, terms, &excerpt);
    let with_all_shapes = world.validate(terms, excerpt.data.iter().copied()).unwrap().failures;
    for failure in failures {
        let wanted = result(world.shapes(), failure);
        let is_found = model.baseline.iter().any(|found| result(&model.program.shapes, found) == wanted)
            && with_all_shapes.iter().any(|found| found.identity() == failure.identity());
        assert!(
            is_found,
            "{} is not in {:#?}",
            serde_json::to_string(&world.describe(terms, failure)).unwrap(),
            [&excerpt.data, &excerpt.background, &excerpt.shapes].map(|triples| lines(terms, triples))
        );
    }
    excerpt
}

#[derive(Default)]
struct Counts {
    passing: AtomicUsize,
    failing: AtomicUsize,
    failures: AtomicUsize,
    with_inferred: AtomicUsize,
    kept: AtomicUsize,
    offered: AtomicUsize,
}

fn check_all(world: &World, terms: &Terms, delta: &Delta<Quad>, counts: &Counts) {
    let edited = world.edited(terms, delta).unwrap();
    let (view, broken) = (edited.view(), delta.applied_to(world.reference.quads()));
    let count = |excerpt: &Excerpt| {
        counts.with_inferred.fetch_add(usize::from(!excerpt.inferred.is_empty()), Relaxed);
        counts.kept.fetch_add(excerpt.data.len(), Relaxed);
        counts.offered.fetch_add(Reference::triples(&broken).count(), Relaxed);
    };
    // The delta picks what is explained, so that each asks something else.
    let turn = delta.iter().fold(0, |turn, &quad| turn ^ terms.quad_hash(quad)) as usize >> 8;

    let failures = world.validate(terms, Reference::triples(&broken)).unwrap().failures;
    if !failures.is_empty() {
        let some = &failures[turn % failures.len()..];
        count(&check_failures(world, view, &some[..some.len().min(1 + turn / 64 % 2)]));
        counts.failures.fetch_add(1, Relaxed);
    }

    let nodes: Vec<Id> = view.triples(Pattern::ANY).iter().take(8).map(|triple| triple.s).collect();
    let (node, name) = (nodes[turn % nodes.len()], terms.intern_iri(&format!("http://e/S{}", turn / 16 % 4)));
    let named = |shapes: &Shapes| shapes.shape_ids().find(|&shape| shapes[shape].node == name).unwrap();
    let mut explainer = explainer(world, view);
    let verdict = explainer.verdict(node, named(world.shapes())).unwrap();
    assert_eq!(verdict, Validator::new(&world.model.program, view).conforms(node, named(world.shapes())));
    let excerpt = explainer.excerpt().unwrap();
    assert_is_part(world, view, &excerpt);
    let model = alone(world, terms, &excerpt);
    let again = Validator::new(&model.program, model.view(terms)).conforms(node, named(&model.program.shapes));
    assert_eq!(again, verdict, "{} on {}: {:#?}", terms.text(node), terms.text(name), lines(terms, &excerpt.shapes));
    count(&excerpt);

    // One more question to the same explainer, of a constraint that need not be that shape's.
    let constraint = ConstraintId((turn % world.shapes().constraints.len()) as u32);
    let holds = explainer.constraint(node, constraint).unwrap();
    let mut store = Store::new(view.store.background.clone(), explainer.excerpt().unwrap().data.iter().copied());
    store.inferred = world.model.program.infer(terms, &store, &|_| true).unwrap();
    let validator = Validator::new(&world.model.program, View::new(terms, &store));
    assert_eq!((validator.holds(node, constraint), validator.conforms(node, named(world.shapes()))), (holds, verdict));
    if verdict { &counts.passing } else { &counts.failing }.fetch_add(1, Relaxed);
}

fn check_random_worlds(has_rules: bool) -> (usize, usize) {
    let counts = Counts::default();
    for_random_deltas(150, has_rules, |world, terms, delta| check_all(world, terms, delta, &counts));
    let [passing, failing, failures, with_inferred, kept, offered] =
        [counts.passing, counts.failing, counts.failures, counts.with_inferred, counts.kept, counts.offered]
            .map(AtomicUsize::into_inner);
    let all = passing + failing;
    assert!(
        passing.min(failing) * 10 > all && failures * 2 > all,
        "{passing} pass, {failing} fail, {failures} results"
    );
    // The whole graph would keep the promise too.
    assert!(kept * 4 < offered, "{kept} of {offered} triples were kept");
    (with_inferred, all)
}

#[test]
fn an_excerpt_gives_the_same_verdict() {
    check_random_worlds(false);
}

#[test]
fn an_excerpt_gives_the_same_verdict_under_rules_with_negation() {
    let (with_inferred, all) = check_random_worlds(true);
    assert!(with_inferred * 10 > all, "only {with_inferred} excerpts of {all} deltas rest on a rule");
}

/// The data and background of the first failure's excerpt, and its shapes.
fn excerpt_of(data: &str, shapes: &str) -> [String; 2] {
    let world = world(data, shapes).unwrap();
    let terms = world.terms();
    let excerpt = check_failures(&world, world.model.view(&terms), &world.baseline()[..1]);
    [[excerpt.data, excerpt.background].concat(), excerpt.shapes]
        .map(|triples| world.prefixes.shorten_all(&lines(&terms, &triples).join(" ")))
}

#[test]
fn a_failure_rests_on_its_target_its_value_and_their_classes() {
    let [graph, shapes] = excerpt_of(
        ":a a :Novel ; :by :b, :c ; :title 'x' . :b a :Dog . :c a :Person . :d a :Novel ; :by :c .",
        ":Novel rdfs:subClassOf :Book, :Gift . :Dog rdfs:subClassOf :Animal . :Other sh:targetNode :d ; sh:class :Book .
         :S sh:targetClass :Book ; rdfs:label 'books' ;
            sh:property [ sh:path :by ; sh:class :Person ], [ sh:path :title ; sh:maxCount 1 ] .",
    );
    assert_eq!(
        graph,
        ":a :by :b . :a rdf:type :Novel . :b rdf:type :Dog . :Dog rdfs:subClassOf :Animal . :Novel rdfs:subClassOf :Book ."
    );
    assert!(shapes.contains("sh:class :Person") && shapes.contains(":S sh:targetClass :Book"), "{shapes}");
    assert!(![":title", ":Other", "books"].iter().any(|part| shapes.contains(part)), "{shapes}");
}

#[test]
fn an_excerpt_holds_what_keeps_a_rule_from_firing() {
    let [graph, _] = excerpt_of(
        ":a a :Book ; :anonymous true ; :pages 3 .",
        ":S sh:targetClass :Book ; sh:property [ sh:path :by ; sh:minCount 1 ] ; sh:rule [ sh:construct
            'CONSTRUCT { $this :by :Unknown } WHERE { FILTER NOT EXISTS { $this :anonymous true } }' ] .",
    );
    assert_eq!(graph, ":a :anonymous \"true\"^^xsd:boolean . :a rdf:type :Book .");
}
