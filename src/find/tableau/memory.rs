//! The labels that are being planned, and those that have been.
//!
//! A label that comes up again below itself is a cycle. That is taken to have a plan, unless the cycle only puts off
//! the witness of one negated fixed point: the node with the nearest witness could not do so.

use super::plan::{Clash, Label, Outcome, Plan, Stop};
use crate::support::Map;
use std::{cell::RefCell, rc::Rc};

struct Frame {
    label: Label,
    /// Whether just one of its formulas defers, and nothing else at the node does.
    is_pure: bool,
    /// The depth from which all the frames down to this one were pure.
    pure_from: usize,
    /// The least depth of an open label that its outcome rests on.
    rests_on: usize,
    /// How many outcomes were provisional when it was opened.
    provisional: usize,
}

struct Known {
    outcome: Outcome,
    /// For a provisional outcome, the depth that it rests on.
    rests_on: Option<usize>,
}

#[derive(Default)]
struct State {
    known: Map<Label, Known>,
    open: Map<Label, usize>,
    frames: Vec<Frame>,
    provisional: Vec<Label>,
}

#[derive(Default)]
pub struct Memory(RefCell<State>);

impl State {
    /// From which depth on the frames would be pure, with one more that is.
    fn pure_from(&self) -> usize {
        self.frames.last().filter(|top| top.is_pure).map_or(self.frames.len(), |top| top.pure_from)
    }

    fn rest_on(&mut self, depth: usize) {
        if let Some(top) = self.frames.last_mut() {
            top.rests_on = top.rests_on.min(depth);
        }
    }
}

impl Memory {
    pub fn depth(&self) -> usize {
        self.0.borrow().frames.len()
    }

    /// `is_pure` says that just one formula of the label defers.
    pub fn recall(&self, label: &Label, is_pure: bool) -> Option<Outcome> {
        let state = &mut *self.0.borrow_mut();
        let is_descent = |depth: usize| is_pure && state.pure_from() <= depth;
        let (outcome, rests_on) = match (state.open.get(label), state.known.get(label)) {
            (Some(&depth), _) if is_descent(depth) => {
                let clash = Clash { core: label.clone(), formulas: label.clone(), axioms: Vec::new() };
                (Err(Stop::Clash(Rc::new(clash))), Some(depth))
            }
            (Some(&depth), _) => (Ok(Rc::new(Plan { facts: label.clone(), ..Plan::default() })), Some(depth)),
            (_, Some(known)) if known.outcome.is_ok() || known.rests_on.is_none_or(is_descent) => {
                (known.outcome.clone(), known.rests_on)
            }
            _ => return None,
        };
        rests_on.into_iter().for_each(|depth| state.rest_on(depth));
        Some(outcome)
    }

    pub fn open(&self, label: Label, is_pure: bool) {
        let state = &mut *self.0.borrow_mut();
        let depth = state.frames.len();
        let pure_from = if is_pure { state.pure_from() } else { depth };
        state.open.insert(label.clone(), depth);
        state.frames.push(Frame { label, is_pure, pure_from, rests_on: depth, provisional: state.provisional.len() });
    }

    /// Something else defers at the node that is being planned.
    pub fn tangle(&self) {
        if let Some(top) = self.0.borrow_mut().frames.last_mut() {
            top.is_pure = false;
        }
    }

    pub fn close(&self, outcome: &Outcome) {
        let state = &mut *self.0.borrow_mut();
        let Some(frame) = state.frames.pop() else { return };
        state.open.remove(&frame.label);
        let rests_on = Some(frame.rests_on).filter(|&depth| depth < state.frames.len());
        // What was worked out below took this label to turn out as it did itself.
        let agrees = |known: &Known| {
            matches!((&known.outcome, outcome), (Ok(_), Ok(_)) | (Err(Stop::Clash(_)), Err(Stop::Clash(_))))
        };
        let below = state.provisional.split_off(frame.provisional).into_iter();
        let (mut settled, refuted): (Vec<_>, Vec<_>) =
            below.partition(|label| state.known.get(label).is_some_and(agrees));
        for label in refuted {
            state.known.remove(&label);
        }
        if let Err(Stop::Clash(whole)) = outcome {
            for label in &settled {
                if let Some(Known { outcome: Err(Stop::Clash(part)), .. }) = state.known.get_mut(label) {
                    Rc::make_mut(part).include(whole);
                }
            }
        }
        if !matches!(outcome, Err(Stop::Unknown(_))) {
            state.known.insert(frame.label.clone(), Known { outcome: outcome.clone(), rests_on });
            settled.push(frame.label);
        }
        for label in &settled {
            if let Some(known) = state.known.get_mut(label) {
                known.rests_on = rests_on;
            }
        }
        if let Some(depth) = rests_on {
            state.rest_on(depth);
            state.provisional.extend(settled);
        }
    }
}
