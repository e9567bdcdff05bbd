//! The finder against the validator: what it calls impossible, no graph does.

use super::{Dice, for_telling_seeds, world, worlds::Worlds};
use crate::{
    engine::{Failure, Validator},
    find::{Answer, Decision, Finder, Formula, Logic, Prover, Question, Standing, Standings, Translation, Truth},
    rdf::{Id, Terms, Triple, View},
    shapes::{Check, ConstraintId, Severity},
    world::World,
};

/// Every graph of so many triples is tried.
const TRIPLES: usize = 7;

/// Shapes with no data. Some of their constraints are warnings.
fn shapes(dice: &Dice, has_rules: bool) -> Option<World> {
    let mut shapes = Worlds(dice).shapes(has_rules);
    if dice.one_in(3) {
        shapes += &format!(":S{} sh:severity sh:Warning .", dice.below(4));
    }
    dice.note(shapes.clone());
    world("", &shapes).ok()
}

/// All the subsets of a few random triples.
fn tiny_graphs(dice: &Dice, terms: &Terms) -> Vec<Vec<Triple>> {
    let mut pool: Vec<Triple> = (0..TRIPLES).map(|_| Worlds(dice).interned_triple(terms)).collect();
    pool.sort_unstable();
    pool.dedup();
    let subset =
        |bits: usize| pool.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|own| *own.1).collect();
    (0..1 << pool.len()).map(subset).collect()
}

fn nodes(triples: &[Triple]) -> Vec<Id> {
    let mut nodes: Vec<Id> = triples.iter().flat_map(|triple| [triple.s, triple.o]).collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn constraints(world: &World) -> Vec<ConstraintId> {
    world.shapes().shapes.iter().flat_map(|shape| &shape.constraints).copied().collect()
}

#[test]
fn a_formula_is_true_just_where_its_constraint_holds() {
    for_telling_seeds(200, 2, |dice| {
        let Some(world) = shapes(dice, dice.one_in(4)) else { return false };
        let terms = world.terms();
        let mut triples: Vec<Triple> = (0..20).map(|_| Worlds(dice).interned_triple(&terms)).collect();
        triples.sort_unstable();
        triples.dedup();
        let Ok(judged) = world.validate(&terms, triples.iter().copied()) else { return false };
        let (logic, validator) = (Logic::new(&terms), Validator::new(&world.program, View::new(&terms, &judged.store)));
        let translation = Translation::new(&logic, &world.model);
        for constraint in constraints(&world) {
            let (formula, truth) = (translation.constraint(constraint), Truth::new(&translation, &validator));
            for node in nodes(&triples) {
                let name = format!("{} at {}", world.name(constraint), terms.text(node));
                assert_eq!(truth.holds(node, formula), validator.holds(node, constraint), "{name}");
            }
        }
        true
    });
}

#[test]
fn no_tiny_graph_meets_a_goal_that_is_called_impossible() {
    for_telling_seeds(200, 3, |dice| {
        let Some(world) = shapes(dice, dice.one_in(4)) else { return false };
        let terms = world.terms();
        let logic = Logic::new(&terms);
        let translation = Translation::new(&logic, &world.model);
        let prover = Prover::new(&translation, &world.shapes_graph);
        let (premises, all) = (prover.premises(Severity::Info), constraints(&world));
        let signed = |formula: Formula| if dice.one_in(2) { formula } else { !formula };
        let goal = |_| {
            let parts = (0..=dice.below(3)).map(|_| signed(translation.constraint(dice.pick(&all))));
            let target = premises.theory.axioms().get(dice.below(8)).map(|axiom| axiom.selects);
            logic.formulas.and(parts.chain(target))
        };
        let is_impossible =
            |&goal: &Formula| goal != Formula::FALSE && matches!(premises.decide(goal, &[]), Decision::Impossible(_));
        let impossible: Vec<Formula> = (0..60).map(goal).filter(is_impossible).collect();
        let mut valid = 0;
        for triples in tiny_graphs(dice, &terms) {
            let Some(judged) =
                world.validate(&terms, triples.iter().copied()).ok().filter(|own| own.failures.is_empty())
            else {
                continue;
            };
            let validator = Validator::new(&world.program, View::new(&terms, &judged.store));
            let truth = Truth::new(&translation, &validator);
            valid += usize::from(!triples.is_empty());
            for node in nodes(&triples) {
                let lines = || Vec::from_iter(triples.iter().map(|triple| terms.line(triple.in_graph(Id::NONE))));
                assert!(
                    !impossible.iter().any(|&goal| truth.holds(node, goal)),
                    "{} in {:?}",
                    terms.text(node),
                    lines()
                );
            }
        }
        valid > 0 && !impossible.is_empty()
    });
}

#[test]
fn no_tiny_graph_changes_its_verdict_without_a_redundant_or_dead_constraint() {
    for_telling_seeds(100, 2, |dice| {
        let Some(world) = shapes(dice, dice.one_in(4)) else { return false };
        let terms = world.terms();
        let logic = Logic::new(&terms);
        let translation = Translation::new(&logic, &world.model);
        let prover = Prover::new(&translation, &world.shapes_graph);
        let standings = Standings::new(&prover);
        let is_proved = |&own: &ConstraintId| {
            !matches!(world.shapes()[own].check, Check::Property(_))
                && standings.can_report(world.shapes()[own].shape)
                && standings.of(own) != Standing::Open
        };
        let needless: Vec<ConstraintId> = constraints(&world).into_iter().filter(is_proved).collect();
        let worst =
            |failures: &[Failure]| failures.iter().map(|own| world.shapes().severity(own.constraint, &terms)).max();
        for triples in tiny_graphs(dice, &terms) {
            let Ok(judged) = world.validate(&terms, triples.iter().copied()) else { continue };
            for &constraint in &needless {
                let without = world.program.failures_without(&terms, world.store(triples.iter().copied()), constraint);
                let lines = Vec::from_iter(triples.iter().map(|triple| terms.line(triple.in_graph(Id::NONE))));
                assert_eq!(
                    worst(&without.unwrap()),
                    worst(&judged.failures),
                    "{} in {lines:?}",
                    world.name(constraint)
                );
            }
        }
        !needless.is_empty()
    });
}

#[test]
fn a_graph_that_is_found_is_valid_from_scratch_and_has_its_focus() {
    for_telling_seeds(24, 4, |dice| {
        // Random rules may run on to their limit at each graph that is tried.
        let Some(world) = shapes(dice, false) else { return false };
        let terms = world.terms();
        let logic = Logic::new(&terms);
        let translation = Translation::new(&logic, &world.model);
        let prover = Prover::new(&translation, &world.shapes_graph);
        let (premises, Ok(finder)) = (prover.premises(Severity::Info), Finder::new(&prover)) else { return false };
        let mut has_found = false;
        for axiom in premises.theory.axioms().iter().filter(|_| finder.unmet.is_empty()) {
            let Ok(Answer::Graph(draft)) = finder.find(&Question::new(&premises, &[axiom.selects])) else { continue };
            let judged = world.validate(&terms, draft.sorted()).unwrap();
            assert!(judged.failures.is_empty());
            assert!(
                Validator::new(&world.program, View::new(&terms, &judged.store)).is_target(axiom.target, draft.foci[0])
            );
            has_found = true;
        }
        has_found
    });
}
