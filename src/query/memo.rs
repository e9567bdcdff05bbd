//! What filters and `EXISTS` have answered. Most of a pattern often does not depend on the focus, but on its class or a predicate.

use super::{
    Evaluator, Frame,
    plan::{Expr, Op, Operator, Slot},
};
use crate::{
    rdf::{GO, Id, Kind, STOP, Store},
    support::Map,
};
use smallvec::SmallVec;
use std::rc::Rc;

/// Past this many answers, all are forgotten.
const ANSWERS: usize = 1 << 16;
const FOCUS: Slot = 0;

/// A pattern, and the graph that it is matched in.
type Asked = (*const Op, *const Store);
type Values = SmallVec<[Id; 8]>;

/// The last answer of one `EXISTS` of the running query.
pub(super) struct Last {
    asked: Asked,
    values: Values,
    exists: bool,
}

/// Answers that hold for as long as the view stays the same.
#[derive(Default)]
pub(super) struct Memo {
    tails: Map<*const Op, Option<Rc<Tail>>>,
    answers: Map<(Asked, Values), bool>,
    /// By filter: the one variable that decides it, if the graph has no say.
    deciders: Map<*const Expr, Option<Slot>>,
    truths: Map<(*const Expr, Id), bool>,
}

/// The end of a join, from where it no longer mentions the focus.
struct Tail {
    start: usize,
    mentioned: Vec<Slot>,
}

impl Tail {
    /// `None` if it would cost less to run than to look up.
    fn of(ops: &[Op]) -> Option<Self> {
        let start = ops.iter().rposition(|op| op.mentions().contains(&FOCUS)).map_or(0, |last| last + 1);
        let mentioned = Op::All(ops[start..].to_vec()).mentions().into_iter().collect();
        (ops.len() - start > 1).then_some(Self { start, mentioned })
    }
}

impl Expr {
    /// Its only variable, if that is not the focus and it computes with terms alone.
    fn decider(&self) -> Option<Slot> {
        let mut computes = false;
        self.each(&mut |part| computes |= matches!(part, Self::Apply(Operator::Scalar(_), _)));
        let slots = self.mentions();
        slots.first().copied().filter(|&slot| slots.len() == 1 && slot != FOCUS && computes && !self.reads_graph())
    }
}

impl Evaluator<'_> {
    /// Whether a solution passes a filter. One that takes an IRI apart, as of a predicate, meets the same few again.
    pub(super) fn passes(&self, filter: &Expr, frame: Frame) -> bool {
        let (asked, truth) = (std::ptr::from_ref(filter), || self.truth(filter, frame) == Some(true));
        let Some(memo) = &self.memo else { return truth() };
        let decider = *memo.borrow_mut().deciders.entry(asked).or_insert_with(|| filter.decider());
        let iri = decider.and_then(|slot| frame.row[slot].get().some());
        let Some(iri) = iri.filter(|&term| frame.view.terms.kind(term) == Kind::Iri) else { return truth() };
        let truths = &mut memo.borrow_mut().truths;
        if truths.len() == ANSWERS {
            truths.clear();
        }
        *truths.entry((asked, iri)).or_insert_with(truth)
    }

    /// As [`Self::exists`]. Solutions that follow each other often differ only in variables that `op` lacks.
    pub(super) fn still_exists(&self, op: &Op, mentioned: &[Slot], frame: Frame) -> bool {
        /// Beyond this many in one query, looking an answer up would cost more than it saves.
        const MOST: usize = 16;
        let asked = (std::ptr::from_ref(op), std::ptr::from_ref(frame.view.store));
        let values = || mentioned.iter().map(|&slot| frame.row[slot].get());
        let is_same = |last: &&Last| last.asked == asked && values().eq(last.values.iter().copied());
        if let Some(last) = self.lasts.borrow().iter().find(is_same) {
            return last.exists;
        }
        let exists = self.recalled(op, asked, frame).unwrap_or_else(|| self.exists(op, frame));
        let (answer, mut lasts) = (Last { asked, values: values().collect(), exists }, self.lasts.borrow_mut());
        match lasts.iter().position(|last| last.asked == asked) {
            Some(at) => lasts[at] = answer,
            None if lasts.len() < MOST => lasts.push(answer),
            None => {}
        }
        exists
    }

    /// Runs the start of a join, and its tail once for each set of values.
    fn recalled(&self, op: &Op, asked: Asked, frame: Frame) -> Option<bool> {
        let (Some(memo), Op::All(ops)) = (&self.memo, op) else { return None };
        let tail = memo.borrow_mut().tails.entry(asked.0).or_insert_with(|| Tail::of(ops).map(Rc::new)).clone()?;
        let (head, rest) = ops.split_at(tail.start);
        let mut finish = || {
            let key = (asked, tail.mentioned.iter().map(|&slot| frame.row[slot].get()).collect());
            let known = memo.borrow().answers.get(&key).copied();
            let exists = known.unwrap_or_else(|| {
                let exists = self.all(rest, &frame, &mut || STOP).is_break();
                let answers = &mut memo.borrow_mut().answers;
                if answers.len() == ANSWERS {
                    answers.clear();
                }
                answers.insert(key, exists);
                exists
            });
            if exists { STOP } else { GO }
        };
        Some(self.all(head, &frame, &mut finish).is_break())
    }
}
