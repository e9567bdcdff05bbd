//! The questions that an excerpt must answer as the whole graph does, and the triples that answer each.

use crate::{
    engine::{Failure, Identity, Program, Validator},
    query::{Automaton, Evaluator, Place},
    rdf::{GO, Id, Pattern, Reads, STOP, Triple, View},
    shapes::{Check, ConstraintId, Path, QueryId, RuleId, ShapeId, Target},
    support::{Map, Set, error::Result},
};
use std::collections::BTreeSet;

/// What some constraints give at some nodes.
pub type Results = Map<(Id, ConstraintId), Set<Identity>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Claim {
    Conforms(Id, ShapeId),
    Holds(Id, ConstraintId),
    /// The constraint gives this result, if it is checked at the node.
    Fails(Identity),
    Focus(Id, ShapeId),
    /// The last node is a value node of the shape at the first.
    Value(Id, ShapeId, Id),
    /// The node is a focus of the rule, which makes the triple there.
    Makes(Id, RuleId, Triple),
}

impl Claim {
    pub fn is_true(self, program: &Program, view: View) -> Result<bool> {
        self.is_true_given(program, view, &mut Results::default())
    }

    /// `results` are what earlier claims have found in the same view.
    pub fn is_true_given(self, program: &Program, view: View, results: &mut Results) -> Result<bool> {
        let validator = Validator::new(program, view);
        let is_true = match self {
            Self::Conforms(node, shape) => validator.conforms(node, shape),
            Self::Holds(node, constraint) => validator.holds(node, constraint),
            Self::Fails(result @ (node, constraint, ..)) => {
                let all = || validator.failures_of(node, constraint).iter().map(Failure::identity).collect();
                results.entry((node, constraint)).or_insert_with(all).contains(&result)
            }
            Self::Focus(node, shape) => validator.is_focus(node, shape),
            Self::Value(node, shape, value) => validator.values(node, shape).contains(&value),
            Self::Makes(node, rule, triple) => {
                validator.is_focus(node, program.shapes[rule].shape) && validator.makes(rule, node, triple)
            }
        };
        validator.finish().map(|()| is_true)
    }

    /// Every triple that is seen on the way to the answer. Any part of the view that has them gives that answer.
    pub fn reads(self, program: &Program, view: View) -> Result<Vec<Triple>> {
        seen(view, |view| self.is_true(program, view).map(drop))
    }

    /// Triples that are likely to be enough, and often far fewer than the reads: one route, one solution, one
    /// derivation. Where there is a choice, it falls on those that are `kept` already.
    pub fn witnesses(self, program: &Program, view: View, kept: &BTreeSet<Triple>) -> Result<Vec<Triple>> {
        let found = match self {
            Self::Conforms(..) | Self::Holds(..) => None,
            Self::Fails(result) => of_result(program, view, result)?,
            Self::Focus(node, shape) => of_target(program, view, node, shape, &|triple| kept.contains(&triple)),
            Self::Value(node, shape, value) => route(program, view, node, shape, value),
            Self::Makes(node, rule, triple) => {
                let matched = program.matched(view, rule, node, triple);
                let is_kept = |triple| kept.contains(&triple) || matched.contains(&triple);
                of_target(program, view, node, program.shapes[rule].shape, &is_kept)
                    .map(|target| [&matched[..], &target].concat())
            }
        };
        found.map_or_else(|| self.reads(program, view), Ok)
    }
}

fn seen(view: View, work: impl FnOnce(View) -> Result<()>) -> Result<Vec<Triple>> {
    let reads = Reads::of_triples();
    work(view.recording(&reads))?;
    Ok(reads.into_triples())
}

fn route(program: &Program, view: View, node: Id, shape: ShapeId, value: Id) -> Option<Vec<Triple>> {
    program.path(shape).map_or((node == value).then(Vec::new), |path| path.route(view, node, value))
}

fn of_result(program: &Program, view: View, (node, constraint, path, value): Identity) -> Result<Option<Vec<Triple>>> {
    let (shape, check) = (program.shapes[constraint].shape, &program.shapes[constraint].check);
    Ok(match (check, value) {
        (Check::Select(validator), _) => {
            solution(program, view, validator.query, &[node], &[("value", value), ("path", path)])
        }
        (check, Some(value)) if path.is_none() && check.is_per_value() => {
            let judged = seen(view, |view| {
                let validator = Validator::new(program, view);
                validator.passes(node, constraint, value);
                validator.finish()
            })?;
            route(program, view, node, shape, value).map(|route| [route, judged].concat())
        }
        _ => None,
    })
}

/// The triples that a solution matches. It must agree with `wanted` on the variables that both bind.
fn solution(
    program: &Program,
    view: View,
    query: QueryId,
    arguments: &[Id],
    wanted: &[(&str, Option<Id>)],
) -> Option<Vec<Triple>> {
    let (plan, evaluator) = (program.library.plan(query), Evaluator::new(&program.library).tracing());
    let mut matched = None;
    let _ = evaluator.start(plan, view, arguments, |frame| {
        evaluator.run(plan.body(), frame, &mut || {
            let bound = |name| frame.get(Place::Variable(plan.slot(name)?));
            if wanted.iter().any(|&(name, term)| bound(name).zip(term).is_some_and(|(a, b)| a != b)) {
                return GO;
            }
            matched = Some(evaluator.trail());
            STOP
        })
    });
    matched
}

/// What makes a node a focus, by the first target that selects it.
fn of_target(
    program: &Program,
    view: View,
    node: Id,
    shape: ShapeId,
    is_kept: &dyn Fn(Triple) -> bool,
) -> Option<Vec<Triple>> {
    // An asserted triple needs no support of its own.
    let best = |triples: Vec<Triple>| {
        let rank = |&triple: &Triple| (!is_kept(triple), view.stamp(triple), view.terms.triple_hash(triple));
        triples.into_iter().filter(|&triple| view.data_has(triple)).min_by_key(rank)
    };
    program.shapes[shape].targets_at(node).find_map(|target| match target {
        Target::Node(targeted) => (targeted == node).then(Vec::new),
        Target::Class(class) => {
            let typing = best(Validator::new(program, view).typings(node, class))?;
            let up = Automaton::new(&Path::ZeroOrMore(Path::Predicate(view.terms.vocab().sub_class_of).into()));
            Some([vec![typing], up.route(view, typing.o, class)?].concat())
        }
        Target::SubjectsOf(predicate) => Some(vec![best(view.triples(Pattern::objects(node, predicate)))?]),
        Target::ObjectsOf(predicate) => Some(vec![best(view.triples(Pattern::subjects(predicate, node)))?]),
        Target::Query(query) => solution(program, view, query, &[], &[("this", Some(node))]),
        Target::Where(_) => None,
        Target::Subjects => Some(vec![best(view.triples(Pattern::subject(node)))?]),
    })
}
