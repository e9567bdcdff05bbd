//! The answer after a delta equals the answer from scratch, and a repair undoes the delta.

use super::{Dice, for_seeds, world, worlds::Worlds};
use crate::{
    engine::{Failure, Validator},
    query::Evaluator,
    rdf::{Delta, GO, Id, Pattern, Quad, Reference, Store, Terms, Triple, View},
    shapes::{Head, Rule},
    world::World,
};
use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// Each step's rules run on all their foci, against a store built anew, until a whole round adds nothing.
fn naive_closure(world: &World, terms: &Terms, asserted: &[Quad]) -> BTreeSet<Triple> {
    let (program, background) = (&world.model.program, &world.model.store.background);
    let mut rules: Vec<&Rule> = program.shapes.rules.iter().collect();
    rules.sort_by(|a, b| a.order.partial_cmp(&b.order).unwrap());
    let mut known: BTreeSet<Triple> = Reference::triples(asserted).collect();
    loop {
        let before = known.len();
        for step in rules.chunk_by(|a, b| a.order == b.order) {
            let store = Store::new(background.clone(), known.iter().copied());
            let validator = Validator::new(program, View::new(terms, &store));
            for rule in step {
                for focus in validator.foci(rule.shape) {
                    let made = fire(&validator, rule, focus).into_iter();
                    known.extend(made.filter(|&triple| terms.is_legal(triple) && !background.contains(triple)));
                }
            }
        }
        if known.len() == before {
            return known;
        }
    }
}

fn fire(validator: &Validator, rule: &Rule, focus: Id) -> Vec<Triple> {
    let (library, mut made) = (&validator.program.library, Vec::new());
    match &rule.head {
        _ if !rule.conditions.iter().all(|&condition| validator.conforms(focus, condition)) => {}
        Head::Construct(query) => {
            let plan = library.plan(*query);
            Evaluator::new(library).solutions(plan, validator.view, &[focus], &mut |frame| {
                made.extend(plan.template.iter().filter_map(|&places| frame.triple(places)));
                GO
            });
        }
        Head::Triple(parts) => {
            let [subjects, predicates, objects] = parts.each_ref().map(|part| validator.nodes(part, focus));
            for &s in &subjects {
                made.extend(predicates.iter().flat_map(|&p| objects.iter().map(move |&o| Triple { s, p, o })));
            }
        }
    }
    made
}

pub fn data(view: View) -> BTreeSet<Triple> {
    let mut triples = BTreeSet::new();
    let _ = view.scan_data(Pattern::ANY, &mut |triple| {
        assert!(triples.insert(triple), "{} comes twice", view.terms.line(triple.in_graph(Id::NONE)));
        GO
    });
    triples
}

/// Deltas of a world: deleted triples, derivable ones among them, and added ones, inferred ones among them.
pub struct Deltas {
    asserted: Vec<Triple>,
    inferred: Vec<Triple>,
    pub derivable: Vec<Triple>,
}

impl Deltas {
    pub fn new(world: &World) -> Self {
        let terms = world.terms();
        let (model, view) = (&world.model, world.model.view(&terms));
        let (asserted, inferred): (Vec<_>, _) = data(view).iter().partition(|&&triple| model.store.is_asserted(triple));
        let derivable =
            asserted.iter().copied().filter(|&triple| !model.derivations(view, triple).is_empty()).collect();
        Self { asserted, inferred, derivable }
    }

    pub fn draw(&self, world: &World, dice: &Dice, new: impl Fn() -> Triple) -> Delta<Quad> {
        let mut edits = Delta::default();
        for _ in 0..=dice.below(4) {
            match dice.below(8) {
                0 if !self.derivable.is_empty() => edits.delete.push(dice.pick(&self.derivable)),
                1 if !self.inferred.is_empty() => edits.add.push(dice.pick(&self.inferred)),
                0..5 => edits.delete.push(dice.pick(&self.asserted)),
                _ => edits.add.extend(Some(new()).filter(|&triple| !world.model.store.is_asserted(triple))),
            }
        }
        Delta::union([&world.reference.place(&edits, self.asserted[0].s)])
    }
}

/// Holds the incremental failures, and if `is_naive` the inferred triples, to those from scratch.
/// Returns how many failures the delta resolves.
pub fn check(world: &World, terms: &Terms, delta: &Delta<Quad>, is_naive: bool) -> usize {
    let (broken, lines) = (delta.applied_to(world.reference.quads()), world.lines(terms, delta));
    if is_naive {
        let edited = world.edited(terms, delta).unwrap();
        let (ours, naive) = (data(edited.view()), naive_closure(world, terms, &broken));
        let show = |triple: &Triple| (ours.contains(triple), terms.line(triple.in_graph(Id::NONE)));
        assert_eq!(ours.symmetric_difference(&naive).map(show).collect::<Vec<_>>(), [], "after {lines:#?}");
    }
    let describe = |failures: Vec<Failure>| -> Vec<String> {
        failures.iter().map(|failure| serde_json::to_string(&world.describe(terms, failure)).unwrap()).collect()
    };
    let change = world.change(terms, delta).unwrap();
    let all = world.validate(terms, Reference::triples(&broken)).unwrap().failures;
    let only_in = |these: &[Failure], those: &[Failure]| -> Vec<Failure> {
        let those: BTreeSet<_> = those.iter().map(Failure::identity).collect();
        these.iter().filter(|failure| !those.contains(&failure.identity())).cloned().collect()
    };
    assert_eq!(change.resolved, only_in(world.baseline(), &all), "resolved by {lines:#?}");
    assert_eq!(change.introduced, world.check(terms, delta).unwrap());
    let [ours, whole] = [change.introduced, only_in(&all, world.baseline())].map(describe);
    let differs = |line: &&String| ours.contains(line) != whole.contains(line);
    assert!(ours == whole, "after {lines:#?}: {} for {}: {:#?}", ours.len(), whole.len(), {
        ours.iter().chain(&whole).filter(differs).collect::<Vec<_>>()
    });
    change.resolved.len()
}

fn check_random_deltas(has_rules: bool) {
    let [deltas, resolving] = [0, 0].map(AtomicUsize::new);
    for_random_deltas(500, has_rules, |world, terms, delta| {
        deltas.fetch_add(1, Relaxed);
        resolving.fetch_add(usize::from(check(world, terms, delta, has_rules) > 0), Relaxed);
    });
    let (deltas, resolving) = (deltas.into_inner(), resolving.into_inner());
    assert!(resolving * 10 > deltas, "only {resolving} of {deltas} deltas resolve a failure");
}

pub fn for_random_deltas(cases: u64, has_rules: bool, test: impl Fn(&World, &Terms, &Delta<Quad>) + Sync) {
    for_seeds(cases, |dice| {
        let (data, shapes) = (Worlds(dice).data(), Worlds(dice).shapes(has_rules));
        dice.note(format!("{data}\n{shapes}"));
        let world = world(&data, &shapes).unwrap();
        let (terms, deltas) = (world.terms(), Deltas::new(&world));
        let new = || Worlds(dice).interned_triple(&terms);
        test(&world, &terms, &Delta::default());
        (0..12).for_each(|_| test(&world, &terms, &deltas.draw(&world, dice, new)));
    });
}

#[test]
fn constraints_after_a_delta() {
    check_random_deltas(false);
}

#[test]
fn rules_with_negation_after_a_delta() {
    check_random_deltas(true);
}

#[test]
fn a_world_on_the_bare_schema_has_the_same_failures_and_no_lost_term() {
    for_random_deltas(40, true, |world, terms, delta| {
        let broken = delta.applied_to(world.reference.quads());
        let apart = World::new(&world.bare_schema().unwrap(), terms, &broken, false).unwrap();
        let describe = |world: &World, terms: &Terms, failures: &[Failure]| {
            Vec::from_iter(failures.iter().map(|failure| world.describe(terms, failure)))
        };
        let failures = world.validate(terms, Reference::triples(&broken)).unwrap().failures;
        assert_eq!(describe(&apart, &apart.terms(), apart.baseline()), describe(world, terms, &failures));

        let shown = Reference::triples(&broken).chain(world.shapes_graph.triples());
        let shown: BTreeSet<Id> = shown.flat_map(Triple::ids).collect();
        let objects = delta.delete.iter().map(|quad| quad.triple.o);
        for lost in objects.filter(|&term| terms.is_blank(term) && !shown.contains(&term)) {
            assert_eq!(apart.terms().find(terms.text(lost)), None);
        }
    });
}

#[test]
fn a_repair_gives_back_the_reference() {
    for_random_deltas(100, false, |world, terms, delta| {
        let lines = world.lines(terms, delta);
        assert_eq!(&world.delta(terms, &lines.delete, &lines.add).unwrap(), delta);
        let broken = delta.applied_to(world.reference.quads());
        assert_eq!(&Delta::between(world.reference.quads(), &broken), delta);
        let patch = crate::suite::patch::write(&lines.inverse());
        assert_eq!(crate::suite::patch::read(terms, &patch).unwrap().applied_to(&broken), world.reference.quads());
    });
}
