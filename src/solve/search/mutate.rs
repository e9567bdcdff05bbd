//! The search that needs no insight into a check: change what it read, one edit at a time and then in bulk.

use super::{
    Context, nearby,
    trial::{Edit, Trial, Verdict},
    values::{Proposal, rotation, shuffled},
};
use crate::{
    edit::Polarity,
    engine::{Program, Validator},
    query::{Expr, Op, Operator, Place, Step},
    rdf::{Id, Kind, Pattern, Reads, Triple, value::Value},
    shapes::{Check, Expression, QueryId, SHAPES_GRAPH},
    support::{Set, hash, limits},
};

/// A lookup that the check made, and the values that it found.
struct Lookup {
    node: Id,
    step: Step,
    values: Vec<Id>,
    /// Terms that it looked for and did not find.
    missed: Vec<Id>,
}

pub fn mutate(trial: &mut Trial) {
    let constants = constants(&trial.context.model.program, trial);
    let lookups = lookups(trial, &constants);
    let mut lists: Vec<_> = lookups.iter().map(|lookup| single_edits(trial, lookup, &constants).into_iter()).collect();
    // Bulk edits get their turn early, or the single ones would use up the steps.
    for round in 0.. {
        let edits: Vec<Edit> = lists.iter_mut().filter_map(Iterator::next).collect();
        for edit in &edits {
            trial.attempt(std::slice::from_ref(edit));
        }
        if !trial.has_found() && (round == 2 || round < 2 && edits.is_empty()) {
            lookups.iter().for_each(|lookup| in_bulk(trial, lookup, &constants));
            lookups.iter().for_each(|lookup| all_at_once(trial, lookup, &constants));
        }
        if edits.is_empty() || trial.is_over() {
            return;
        }
    }
}

/// The terms that a check names, in the functions that it calls too.
fn constants(program: &Program, trial: &Trial) -> Vec<Id> {
    let (mut found, mut queries) = (Vec::new(), Vec::<QueryId>::new());
    let constraint = &program.shapes[trial.constraint];
    found.extend(program.path(constraint.shape).iter().flat_map(|path| path.steps()).map(|it| it.1.predicate));
    match &constraint.check {
        Check::Select(validator) | Check::Ask(validator) => queries.push(validator.query),
        Check::Expression { expression, .. } => expression.each(&mut |part| match part {
            Expression::Constant(term) => found.push(*term),
            Expression::Path(path, _) => found.extend(program.automata[path.index()].steps().map(|it| it.1.predicate)),
            Expression::Call(query, _) => queries.push(*query),
            _ => {}
        }),
        _ => {}
    }
    if trial.polarity == Polarity::Satisfy && matches!(constraint.check, Check::Expression { .. }) {
        found.push(trial.context.view.terms.boolean(true));
    }
    let mut seen = Set::default();
    while let Some(query) = queries.pop() {
        let plan = program.library.plan(query);
        found.extend(&plan.constants);
        plan.root.each(&mut |op| {
            found.extend(
                op.places().iter().filter_map(|place| if let Place::Term(term) = place { Some(term) } else { None }),
            );
            match op {
                Op::Path(_, path) => found.extend(path.steps().map(|it| it.1.predicate)),
                Op::Values(_, rows) => found.extend(rows.iter().flatten()),
                _ => {}
            }
            for expr in op.parts().1 {
                expr.each(&mut |part| match part {
                    Expr::Term(term) => found.push(*term),
                    Expr::Apply(Operator::Function(iri), _) => {
                        queries.extend(program.library.functions.get(iri).filter(|&&it| seen.insert(it)))
                    }
                    _ => {}
                });
            }
        });
    }
    // `$currentShape` and `$shapesGraph` are bound for every query, and are no values of the data.
    let bound =
        [Some(program.shapes[constraint.shape].node), trial.context.view.terms.find(&format!("<{SHAPES_GRAPH}>"))];
    found.retain(|&term| term != Id::NONE && !bound.contains(&Some(term)));
    found.sort_by_key(|&term| trial.context.view.terms.hash(term));
    found.dedup();
    found
}

/// The lookups, nearest to the node first. Reads are recorded as keys, so each is found by guessing it.
fn lookups(trial: &Trial, constants: &[Id]) -> Vec<Lookup> {
    let Context { model, view, .. } = *trial.context;
    let (reads, mut keys) = (Reads::default(), Set::default());
    Validator::new(&model.program, view.recording(&reads)).failures_of(trial.node, trial.constraint);
    reads.drain(|key| keys.extend([key]));
    let was_read = |pattern: Pattern| keys.contains(&pattern.key());
    let named = constants.iter().filter(|&&term| view.terms.kind(term) == Kind::Iri);
    let predicates = view.store.own.predicates().iter().filter(|it| !constants.contains(it));
    let steps: Vec<Step> = named
        .chain(predicates)
        .flat_map(|&predicate| [false, true].map(|is_inverse| Step { predicate, is_inverse }))
        .collect();
    let (mut nodes, mut found, mut next) = (vec![trial.node], Vec::new(), 0);
    while let Some(&node) = nodes.get(next).filter(|_| found.len() < trial.context.max_steps) {
        next += 1;
        for &step in &steps {
            let any = Step { predicate: Id::NONE, ..step }.pattern(node);
            let is_listed = was_read(step.pattern(node)) || was_read(any) && view.has(step.pattern(node));
            let asked = |value: &Id| was_read(step.triple(node, *value).into());
            let (present, missed): (Vec<Id>, Vec<Id>) =
                constants.iter().chain(&nodes).copied().filter(asked).partition(|&it| view.has(step.triple(node, it)));
            let all = || view.triples(step.pattern(node)).into_iter().map(|triple| step.ends(triple).1).collect();
            let values: Vec<Id> = if is_listed { all() } else { present };
            if is_listed || !values.is_empty() || !missed.is_empty() {
                let values: Vec<Id> = shuffled(&values, trial.seed).collect();
                for &value in values.iter().filter(|&&it| view.describes(it) || !view.has(Pattern::subject(it))) {
                    if nodes.len() < trial.context.max_steps && !nodes.contains(&value) {
                        nodes.push(value);
                    }
                }
                found.push(Lookup { node, step, values, missed });
            }
        }
    }
    found
}

/// New values for a lookup, the sources taking turns.
fn proposals(trial: &Trial, lookup: &Lookup, constants: &[Id]) -> Vec<Proposal> {
    let Context { view, memo, propose, .. } = *trial.context;
    let (old, peers) = (lookup.values.first().copied(), memo.ends(view, lookup.step));
    let model = old.or(peers.first().copied());
    let is_alike = |term: Id| model.is_none_or(|model| view.terms.kind(model) == view.terms.kind(term));
    let mut near = nearby::values(view.terms, constants, model);
    let is_date = |term: Id| matches!(Value::of(view.terms, term), Some(Value::Instant(_)));
    let now = trial.context.model.program.library.now.filter(|_| model.is_some_and(is_date));
    near.extend(now.into_iter().flat_map(|now| nearby::far_from(view.terms, now, model)));
    let may_be_subject = |term: Id| !lookup.step.is_inverse || view.describes(term);
    near.retain(|it| is_alike(it.0) && may_be_subject(it.0) && !view.has(Pattern::predicate(it.0)));
    let mut sources = [
        lookup.missed.iter().map(|&term| (term, None)).collect(),
        near,
        propose(lookup.node, lookup.step, old).into_iter().map(|(term, detail)| (term, Some(detail.words()))).collect(),
        shuffled(&peers, trial.seed).map(|term| (term, None)).collect(),
    ]
    .map(Vec::into_iter);
    let turn = || Some(sources.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()).filter(|it| !it.is_empty());
    let mut seen: Set<Id> = lookup.values.iter().copied().collect();
    std::iter::from_fn(turn).flatten().filter(|it| seen.insert(it.0)).take(trial.context.max_steps).collect()
}

fn removals<'t>(trial: &'t Trial, lookup: &'t Lookup) -> impl Iterator<Item = Edit> {
    lookup.values.iter().filter_map(|&value| trial.cutting(lookup.step.triple(lookup.node, value), "leave out a value"))
}

fn single_edits(trial: &Trial, lookup: &Lookup, constants: &[Id]) -> Vec<Edit> {
    let removals: Vec<Edit> = removals(trial, lookup).take(trial.context.max_steps).collect();
    let mut victims = rotation(removals.len(), hash::pair(trial.seed, 1)).collect::<Vec<_>>().into_iter().cycle();
    let (mut edits, mut plain) = (Vec::new(), removals.iter().cloned());
    for (at, (value, detail)) in proposals(trial, lookup, constants).into_iter().enumerate() {
        let new = lookup.step.triple(lookup.node, value);
        let victim = victims.next().map(|victim| removals[victim].clone());
        // Whether one more value matters shows early; after that, which value it is matters more.
        let adds = victim.is_none() || at < 2 || lookup.missed.contains(&value);
        edits.extend(victim.map(|it| Edit { add: Some(new), detail: detail.unwrap_or("use the wrong value"), ..it }));
        edits.extend(plain.next());
        if adds {
            edits.push(Edit::adding(new, detail.unwrap_or("add a stray value")));
        }
    }
    edits.extend(plain);
    edits
}

/// Moves the number of values to each side of each number that the check names.
fn in_bulk(trial: &mut Trial, lookup: &Lookup, constants: &[Id]) {
    let Context { view, memo, propose, .. } = *trial.context;
    let have = lookup.values.len();
    let named = constants.iter().filter_map(|&term| nearby::count(view.terms, term));
    let mut counts: Vec<usize> =
        named.flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)]).chain([0, have + 2]).collect();
    counts.retain(|count| count.abs_diff(have) > 1);
    counts.sort_by_key(|&count| (count.abs_diff(have), count));
    counts.dedup();
    let mut spare: Vec<Id> = shuffled(&memo.ends(view, lookup.step), trial.seed).collect();
    spare.retain(|value| !lookup.values.contains(value));
    for count in counts {
        if trial.has_found() || trial.is_over() {
            return;
        }
        if count.abs_diff(have) as u64 > limits::EDITED_VALUES {
            trial.outcome.out_of_steps = true;
            return;
        }
        // Where real values run out, each leads to new ones like it.
        for at in 0..count {
            if spare.len() + have < count {
                let like = at.checked_sub(1).and_then(|at| spare.get(at)).or(lookup.values.first()).copied();
                for (value, _) in propose(lookup.node, lookup.step, like) {
                    let is_fresh = !spare.contains(&value) && !lookup.values.contains(&value);
                    if is_fresh {
                        spare.push(value);
                    }
                }
            }
        }
        let triples = spare.iter().map(|&value| lookup.step.triple(lookup.node, value));
        let added = triples.filter(|&it: &Triple| view.terms.is_legal(it)).take(count.saturating_sub(have));
        let removed = removals(trial, lookup).take(have.saturating_sub(count));
        let edits: Vec<Edit> = added.map(|triple| Edit::adding(triple, "add too many values")).chain(removed).collect();
        if trial.attempt(&edits) == Verdict::Works {
            return;
        }
    }
}

/// Puts one value in the place of several: an average or an extreme may need that.
fn all_at_once(trial: &mut Trial, lookup: &Lookup, constants: &[Id]) {
    const PROPOSALS: usize = 12;
    if trial.has_found() || !(2..=limits::CUT_TRIPLES).contains(&lookup.values.len()) {
        return;
    }
    let removed: Vec<Edit> = removals(trial, lookup).collect();
    for (value, detail) in proposals(trial, lookup, constants).into_iter().take(PROPOSALS) {
        let added = Edit::adding(lookup.step.triple(lookup.node, value), detail.unwrap_or("use the wrong value"));
        trial.attempt(&[&removed[..], &[added]].concat());
    }
}
