//! The edits that may mend a failure, the most plausible first.

use super::Link;
use crate::{
    edit::Polarity::Satisfy,
    engine::Failure,
    query::Step,
    rdf::{Delta, Id, Pattern, Triple, vocab::RDF},
    shapes::{Bound, Check},
    solve::{Guess, Guesser, Solver},
    support::Set,
};
use std::collections::BTreeSet;

/// The nested failures that are looked at under one, the links of each, and the terms tried for each link.
const CAUSES: usize = 24;
const LINKS: usize = 12;
const GUESSES: usize = 4;

/// What each edited triple costs, and what one costs more if nothing speaks for it.
const EDIT: f64 = 0.4;
const UNFOUNDED: f64 = 0.6;

/// An edit, and the support of the triples that it adds.
type Idea = (Delta<Triple>, f64);

/// Ranks the solver's edits, and its own guesses, by what the graph makes plausible.
pub struct Adviser<'a> {
    pub guesser: Guesser<'a>,
}

impl Adviser<'_> {
    pub fn edits(&self, solver: &Solver, failure: &Failure) -> Vec<Delta<Triple>> {
        let (validator, mut ideas) = (self.guesser.validator, Vec::new());
        for (_, cause) in validator.causes(failure).take(CAUSES) {
            self.guessed(&cause, &mut ideas);
            let values = validator.values(cause.focus, validator.program.shapes[cause.constraint].shape);
            for edits in solver.solve(cause.focus, cause.constraint, Satisfy, &values).iter().map(|one| one.edits()) {
                let support = edits.add.iter().map(|&triple| self.guesser.support(forward(triple)) - UNFOUNDED).sum();
                ideas.push((edits, support));
            }
        }
        ideas.retain(|(edits, _)| !edits.is_empty() && edits.delete.iter().all(|&triple| validator.view.owns(triple)));
        let mut weighed: Vec<Idea> = ideas.into_iter().map(|idea| self.weighed(idea)).collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = Set::default();
        weighed.into_iter().map(|idea| idea.0).filter(|edits| seen.insert(edits.clone())).collect()
    }

    /// Takes in the size of an edit, what speaks for the triples that it deletes, and the counts that it leaves.
    fn weighed(&self, (edits, support): Idea) -> Idea {
        let (guesser, edits) = (&self.guesser, Delta::union([&edits]));
        let lost: f64 = edits.delete.iter().map(|&triple| guesser.support(forward(triple))).sum();
        let ease = |(s, p): (Id, Id)| {
            let count = |triples: &[Triple]| triples.iter().filter(|triple| (triple.s, triple.p) == (s, p)).count();
            let (before, step) = (guesser.validator.view.own_objects(s, p).len(), Step::forward(p));
            0.5 * (guesser.ease(s, step, before + count(&edits.add) - count(&edits.delete))
                - guesser.ease(s, step, before))
        };
        let ease: f64 =
            edits.iter().map(|triple| (triple.s, triple.p)).collect::<BTreeSet<_>>().into_iter().map(ease).sum();
        let weight = support - lost + ease - EDIT * edits.len() as f64;
        (edits, weight)
    }

    /// Adds what the wrong values, and the habits of the graph, suggest for one failure.
    fn guessed(&self, cause: &Failure, ideas: &mut Vec<Idea>) {
        let (guesser, validator) = (&self.guesser, self.guesser.validator);
        let (view, constraint) = (validator.view, &validator.program.shapes[cause.constraint]);
        let (mut links, mut gaps) = (super::named_links(validator, cause), Vec::new());
        let path = validator.program.path(constraint.shape);
        if matches!(
            constraint.check,
            Check::Count(Bound::Min(_)) | Check::Qualified { bound: Bound::Min(_), .. } | Check::HasValue(_)
        ) {
            let openings = path.into_iter().flat_map(|path| path.openings(view, cause.focus));
            gaps.extend(openings.filter(|opening| opening.1.len() == 1).map(|(node, steps)| (node, steps[0])));
        }
        let nodes = [Some(cause.focus).filter(|_| path.is_none() || cause.value.is_none()), cause.value];
        for node in nodes.into_iter().flatten().filter(|&node| !view.terms.is_literal(node)) {
            let predicates: Vec<Id> = match &constraint.check {
                Check::Class(_) | Check::AnyClass(_) => vec![view.terms.vocab().rdf_type],
                Check::Pair(_, other) => vec![*other],
                Check::Select(query) | Check::Ask(query) => {
                    let plan = validator.program.library.plan(query.query);
                    view.store.own.predicates().iter().copied().filter(|&predicate| plan.names(predicate)).collect()
                }
                _ => Vec::new(),
            };
            for predicate in predicates {
                gaps.push((node, Step::forward(predicate)));
                links.extend(view.own_triples(Pattern::objects(node, predicate), GUESSES).into_iter().map(forward));
            }
        }
        let expected = |node: Id, step: Step| {
            let fits = move |guess: &Guess| guesser.fits(Link { node, step, value: guess.0 }, cause.constraint);
            guesser.expected(node, step).into_iter().filter(fits).take(GUESSES)
        };
        for (node, step) in gaps.into_iter().take(LINKS) {
            ideas.extend(
                expected(node, step).map(|(value, support)| {
                    (Delta { delete: Vec::new(), add: vec![step.triple(node, value)] }, support)
                }),
            );
        }
        for link in links.into_iter().take(LINKS) {
            let delete = self.with_wrapper(link);
            let bonus = EDIT * (delete.len() - 1) as f64;
            ideas.push((Delta { delete: delete.clone(), add: Vec::new() }, bonus));
            for (value, support) in
                guesser.meant(link, cause.constraint).into_iter().take(GUESSES).chain(expected(link.node, link.step))
            {
                ideas.push((
                    Delta { delete: delete.clone(), add: vec![Link { value, ..link }.triple()] },
                    support + bonus,
                ));
            }
        }
    }

    /// A link, and with it the one triple of a node that is there only to hold a value.
    fn with_wrapper(&self, link: Link) -> Vec<Triple> {
        let view = self.guesser.validator.view;
        let mut inner = view.own_triples(Pattern::subject(link.value), 2);
        if !matches!(inner[..], [only] if view.terms.iri(only.p).and_then(|iri| iri.strip_prefix(RDF)) == Some("value"))
        {
            inner.clear();
        }
        inner.push(link.triple());
        inner
    }
}

fn forward(Triple { s, p, o }: Triple) -> Link {
    Link { node: s, step: Step::forward(p), value: o }
}
