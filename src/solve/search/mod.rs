//! Finding edits that turn the verdict of a SPARQL constraint, a custom component or an expression.
//!
//! The search takes the query apart into conditions, and makes as few of them true by editing as it can. Real nodes,
//! nearest the focus first, meet the rest. Each branch of a `UNION` is tried.
//!
//! | In the query | The edit |
//! |---|---|
//! | A triple pattern | Add the triple, or replace the subject's only value for that predicate. |
//! | A path | Add its last step. |
//! | `NOT EXISTS`, `MINUS`, `OPTIONAL` with `!BOUND` | Cut every match, links before classes. |
//! | A `FILTER` on a value | Use a value just past the bound, a text built from the `REGEX`, a slip, or another node's. |
//! | A `FILTER` on `$this` | Rename the node wherever it occurs. |
//! | Aggregates, functions, expressions | Change what the check read, one value at a time and then in bulk. |
//!
//! To satisfy a query, as under `sh:not`, it cuts the solutions or turns a filter round. A date that is compared with
//! `NOW()` is put 80 years away, so that the verdict lasts.

mod goal;
mod memo;
mod mutate;
mod nearby;
mod realise;
mod relax;
mod rename;
mod schedule;
mod trial;
mod values;

pub use memo::Memo;

use super::{Offer, cuts::Cutter};
use crate::{
    edit::{Operation, Polarity},
    engine::{Model, Program, Validator},
    query::{Op, Place, Step},
    rdf::{Id, Pattern, View},
    shapes::{Check, ConstraintId},
    support::hash,
};
use goal::{Goal, Role};
use trial::Trial;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub model: &'a Model,
    pub view: View<'a>,
    pub cutter: &'a Cutter<'a>,
    pub memo: &'a Memo,
    /// Edits to try.
    pub max_steps: usize,
    /// Alternatives to find.
    pub wanted: usize,
    /// Values for a step from a node, given the value that they would replace.
    pub propose: &'a dyn Fn(Id, Step, Option<Id>) -> Vec<Offer>,
    /// Texts that match a pattern, given the value that they would replace.
    pub examples: &'a dyn Fn(&crate::rdf::regex::Regex, Option<Id>) -> Vec<Offer>,
    /// Other names for a node: slips in its own, a blank node for an IRI, an IRI for a blank node.
    pub rename: &'a dyn Fn(Id) -> Vec<Offer>,
}

#[derive(Default)]
pub struct Outcome {
    /// Alternatives, each proved with the rules run.
    pub found: Vec<Vec<Operation>>,
    /// Alternatives that rename the node, each with the name under which it gets the verdict.
    pub renamed: Vec<(Id, Vec<Operation>)>,
    /// Whether `max_steps` cut the search short.
    pub out_of_steps: bool,
    /// Whether some edit worked until the rules were run, or took the node out of its target.
    pub undone: bool,
}

/// The node is taken not to have the verdict yet.
pub fn search(context: &Context, node: Id, constraint: ConstraintId, polarity: Polarity) -> Outcome {
    let program = &context.model.program;
    let mut trial = Trial::new(context, node, constraint, polarity);
    let (mut is_plain, mut minds_name) = (false, true);
    if let Check::Select(validator) | Check::Ask(validator) = &program.shapes[constraint].check {
        let plan = program.library.plan(validator.query);
        let has_solution = plan.is_ask == (polarity == Polarity::Satisfy);
        let goals = context.memo.goals.get((validator.query, has_solution), || goal::goals(plan, has_solution));
        for value in subjects(&trial, plan.is_ask) {
            relax::relax(&mut trial, plan, &goals, &[node, value]);
        }
        // Relaxation covers all that mutation would try on a query of nothing but links, tests and absences.
        is_plain = !plan.is_ask && has_solution && !goals.is_empty() && !goals.iter().any(has_opaque);
        minds_name = goals
            .iter()
            .flatten()
            .any(|it| matches!(it.role, Role::Test | Role::Opaque) && it.mentions & ((1 << plan.arguments) - 1) != 0);
    }
    if !trial.has_found() && minds_name && program.path(program.shapes[constraint].shape).is_none() {
        rename::rename(&mut trial);
    }
    if !trial.has_found() && !is_plain {
        mutate::mutate(&mut trial);
    }
    trial.outcome
}

fn has_opaque(goal: &Goal) -> bool {
    goal.iter().any(|condition| matches!(condition.role, Role::Opaque))
}

/// The values of `$value` to work on.
fn subjects(trial: &Trial, is_ask: bool) -> Vec<Id> {
    if !is_ask {
        return vec![Id::NONE];
    }
    let Context { model, view, max_steps, .. } = *trial.context;
    let validator = Validator::new(&model.program, view);
    let values = validator.values(trial.node, model.program.shapes[trial.constraint].shape);
    let is_open =
        |&value: &Id| validator.passes(trial.node, trial.constraint, value) == (trial.polarity == Polarity::Violate);
    values::shuffled(&values, trial.seed).filter(is_open).take(max_steps).collect()
}

/// Which of a query's patterns on `$this` match. Nodes that differ in it are broken in different ways.
pub fn signature(program: &Program, view: View, node: Id, constraint: ConstraintId) -> u64 {
    let (Check::Select(validator) | Check::Ask(validator)) = &program.shapes[constraint].check else { return 0 };
    let (this, mut bits) = (Place::Variable(0), 0u64);
    program.library.plan(validator.query).root.each(&mut |op| {
        if let Op::Triple(places) = op
            && places.contains(&this)
        {
            let [s, p, o] = places.map(|place| match place {
                Place::Term(term) => Some(term),
                _ => (place == this).then_some(node),
            });
            bits = bits.rotate_left(1) ^ u64::from(view.has(Pattern { s, p, o }));
        }
    });
    hash::words(&[bits])
}
