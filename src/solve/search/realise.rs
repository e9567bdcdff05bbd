//! From conditions that were assumed to the edits that make them true.

use super::{
    goal::{Condition, Role},
    trial::{Edit, Trial, Verdict},
};
use crate::{
    query::{Evaluator, Frame, Op},
    rdf::{Id, STOP, Triple},
    support::{hash, limits},
};

/// Tries the edits for one solution: with each sole value replaced, and failing that with values added.
pub fn realise<'c>(
    trial: &mut Trial,
    assumed: impl Iterator<Item = (&'c Condition, Option<&'static str>)> + Clone,
    frame: Frame,
    seed: u64,
) -> Verdict {
    let links = assumed.clone().filter(|(condition, _)| matches!(condition.role, Role::Link));
    let links = links.map(|(condition, detail)| Some((closing(&condition.op, frame, seed)?, detail)));
    let Some(links) = links.collect::<Option<Vec<_>>>() else { return Verdict::Fails };
    let is_type = |triple: Triple| triple.p == frame.view.terms.vocab().rdf_type;
    let adding = |&(new, detail): &(Triple, Option<&'static str>)| {
        Edit::adding(
            new,
            detail.unwrap_or(if is_type(new) { "add a class that does not fit" } else { "add a stray value" }),
        )
    };
    let replacing = |link: &(Triple, Option<&'static str>)| {
        let (new, detail) = *link;
        let detail = detail.unwrap_or(if is_type(new) { "use the wrong class" } else { "use the wrong value" });
        let cut = match frame.view.objects(new.s, new.p)[..] {
            [old] => trial.cutting(Triple { o: old, ..new }, detail),
            _ => None,
        };
        cut.map_or_else(|| adding(link), |cut| Edit { add: Some(new), ..cut })
    };
    let mut versions: Vec<Vec<Edit>> = vec![links.iter().map(replacing).collect()];
    if versions[0].iter().any(|edit| edit.out.is_some()) {
        versions.push(links.iter().map(adding).collect());
    }
    let mut verdict = Verdict::Fails;
    for mut edits in versions {
        let is_cleared = assumed.clone().all(|(condition, _)| match &condition.role {
            Role::Absence(pattern) => clear(trial, pattern, frame, seed, &mut edits).is_some(),
            _ => true,
        });
        if is_cleared && verdict != Verdict::Works {
            verdict = trial.attempt(&edits);
        }
    }
    verdict
}

/// The one triple that gives a bound link a match.
fn closing(link: &Op, frame: Frame, seed: u64) -> Option<Triple> {
    let (view, terms) = (frame.view, frame.view.terms);
    match link {
        Op::Triple(places) => frame.triple(*places),
        Op::Path([from, to], path) => {
            let (from, to) = (frame.get(*from)?, frame.get(*to)?);
            let last_steps = path.openings(view, from).into_iter().filter(|opening| opening.1.len() == 1);
            let triples = last_steps.map(|(node, steps)| steps[0].triple(node, to)).filter(|&it| terms.is_legal(it));
            triples.min_by_key(|&it| (!view.describes(it.s), it.s == it.o, hash::pair(seed, terms.triple_hash(it))))
        }
        _ => None,
    }
}

/// Adds cuts to `edits` until `pattern` has no match.
fn clear(trial: &Trial, pattern: &Op, frame: Frame, seed: u64, edits: &mut Vec<Edit>) -> Option<()> {
    let terms = frame.view.terms;
    let bound: Vec<Id> = frame.row.iter().map(|cell| cell.get()).collect();
    for _ in 0..limits::CUT_TRIPLES {
        let evaluator = Evaluator::with_steps(&trial.context.model.program.library, limits::LOOKUPS).tracing();
        let (overlay, mut trail) = (trial.plain(edits), None);
        let _ = evaluator.run(pattern, frame.on(frame.view.with(&overlay)), &mut || {
            trail = Some(evaluator.trail());
            STOP
        });
        evaluator.finish().ok()?;
        let Some(mut trail) = trail else { return Some(()) };
        trail.retain(|&triple| frame.view.has(triple));
        trail.sort_by_key(|&triple| {
            let is_near = bound.contains(&triple.s) || bound.contains(&triple.o);
            (triple.p == terms.vocab().rdf_type, !is_near, hash::pair(seed, terms.triple_hash(triple)))
        });
        edits.push(trail.into_iter().find_map(|triple| {
            let is_type = triple.p == terms.vocab().rdf_type;
            trial.cutting(triple, if is_type { "leave out a class" } else { "leave out a value" })
        })?);
    }
    None
}
