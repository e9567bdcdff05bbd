//! Where the value of an assumed link comes from.

use super::{
    Context,
    goal::{Conditions, Goal, Role, members},
    nearby,
};
use crate::{
    query::{Evaluator, Expr, Frame, Op, Operator, Place, Plan, Scalar, Slot, Step, arrange},
    rdf::{GO, Id, STOP},
    support::{Set, limits},
};

/// A term, and the kind of error that it makes if that is not just "the wrong value".
pub type Proposal = (Id, Option<&'static str>);

/// Every position below `count`, in an order that the seed decides and that keeps neighbours apart.
pub fn rotation(count: usize, seed: u64) -> impl Iterator<Item = usize> {
    /// A prime above any count, so that its multiples reach every position.
    const STRIDE: u64 = 4_294_967_311;
    let count = count as u64;
    (0..count).map(move |turn| ((seed % count + turn * (STRIDE % count)) % count) as usize)
}

pub fn shuffled(ids: &[Id], seed: u64) -> impl Iterator<Item = Id> {
    rotation(ids.len(), seed).map(|at| ids[at])
}

#[derive(Clone, Copy)]
pub enum Source {
    /// On and beside what a filter compares the variable with.
    Filters,
    /// What the same predicate leads to elsewhere.
    Peers,
    /// What has the links that the query goes on to ask of the variable.
    Described,
    /// Slips, new nodes and the like.
    Proposed,
    /// Any node of the data, where nothing shows how the predicate is used.
    AnyNode,
}

/// A variable of an assumed link that nothing has bound.
pub struct Gap<'g> {
    pub plan: &'g Plan,
    pub goal: &'g Goal,
    pub link: usize,
    pub slot: Slot,
    pub describing: Conditions,
    pub frame: Frame<'g>,
}

impl Gap<'_> {
    /// The most plausible first.
    pub fn sources(&self, assumed: Conditions) -> &'static [Source] {
        let is_continued = members(assumed)
            .any(|at| at != self.link && self.goal[at].op.places().first() == Some(&Place::Variable(self.slot)));
        match self.tests().next() {
            _ if self.describing != 0 => &[Source::Peers, Source::Described],
            _ if is_continued => &[Source::Proposed, Source::Peers, Source::AnyNode],
            Some(_) => &[Source::Filters, Source::Proposed, Source::Peers, Source::AnyNode],
            None => &[Source::Peers, Source::Proposed, Source::AnyNode],
        }
    }

    /// The filters and bindings that look at the variable.
    fn tests(&self) -> impl Iterator<Item = &Expr> {
        let tests = self.goal.iter().filter(|it| it.mentions >> self.slot & 1 == 1);
        tests.filter(|it| matches!(it.role, Role::Test | Role::Opaque)).flat_map(|it| it.op.parts().1)
    }

    /// The step that leads to the variable, and where from if that is known. None if it is a predicate.
    fn step(&self) -> Option<(Step, Option<Id>)> {
        let here = Place::Variable(self.slot);
        let (step, from, to) = match &self.goal[self.link].op {
            Op::Triple([s, p, o]) => (Step::forward(self.frame.get(*p)?), *s, *o),
            Op::Path([from, to], path) => (path.steps().next()?.1, *from, *to),
            _ => return None,
        };
        let is_inverse = step.is_inverse != (to != here);
        Some((Step { is_inverse, ..step }, self.frame.get(if to == here { from } else { to })))
    }

    pub fn values(&self, source: Source, context: &Context, evaluator: &Evaluator, seed: u64) -> Vec<Proposal> {
        let view = self.frame.view;
        let plain = |ids: &[Id]| shuffled(ids, seed).map(|id| (id, None)).collect();
        let step = self.step();
        let old = || step.and_then(|(step, from)| Some(step.ends(*view.triples(step.pattern(from?)).first()?).1));
        match (source, step) {
            (Source::Filters, _) => {
                let model = old().or_else(|| context.memo.ends(view, step?.0).first().copied());
                let (mut known, mut proposals) = (Vec::new(), Vec::new());
                for test in self.tests() {
                    test.each(&mut |part| {
                        known.extend(evaluator.value(part, self.frame));
                        if let Expr::Apply(Operator::Scalar(Scalar::Regex(Some(pattern))), _) = part {
                            proposals.extend(
                                (context.examples)(pattern, model).into_iter().map(|it| (it.0, Some(it.1.words()))),
                            );
                        }
                    });
                }
                let now = evaluator.now.filter(|now| known.contains(now));
                proposals.extend(now.into_iter().flat_map(|now| nearby::far_from(view.terms, now, model)));
                [proposals, nearby::values(view.terms, &known, model)].concat()
            }
            (Source::Peers, Some((step, _))) => plain(&context.memo.ends(view, step)),
            (Source::Peers, None) => plain(view.store.own.predicates()),
            (Source::Described, _) => {
                let tiers = self.goal[self.link].pools.get((self.slot, self.describing), || self.described(evaluator));
                tiers.iter().flat_map(|tier| plain(tier)).collect::<Vec<Proposal>>()
            }
            (Source::Proposed, Some((step, Some(from)))) => (context.propose)(from, step, old())
                .into_iter()
                .map(|(id, detail)| (id, Some(detail.words())))
                .collect(),
            (Source::AnyNode, Some((step, _))) if context.memo.ends(view, step).is_empty() => {
                let typed = Step { predicate: view.terms.vocab().rdf_type, is_inverse: true };
                plain(&context.memo.ends(view, typed))
            }
            _ => Vec::new(),
        }
    }

    /// The values that the describing links allow: those of the data, and those of the background.
    fn described(&self, outer: &Evaluator) -> [Vec<Id>; 2] {
        let mut links = Op::All(members(self.describing).map(|at| self.goal[at].op.clone()).collect());
        arrange(&mut links, &self.plan.pre_bound());
        let evaluator = Evaluator::with_steps(outer.library, limits::LOOKUPS);
        let (view, mut seen, mut tiers) = (self.frame.view.unedited(), Set::default(), [Vec::new(), Vec::new()]);
        let _ = evaluator.start(self.plan, view, &[], |frame| {
            evaluator.run(&links, frame, &mut || {
                let value = frame.row[self.slot].get();
                if seen.insert(value) && !view.terms.is_new(value) {
                    tiers[usize::from(!view.describes(value))].push(value);
                }
                if seen.len() < limits::POOL { GO } else { STOP }
            })
        });
        tiers
    }
}
