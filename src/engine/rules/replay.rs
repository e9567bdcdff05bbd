//! Runs firings in time order, each only when something that it read has changed.
//!
//! After a delta, a firing of the reference is trusted to do what it did then, until a triple that it read
//! differs. From that time on it is *live*: it is run, and what it made in the reference is in doubt. A run
//! from scratch is the same with no history, so that every firing is live.

use super::{
    fire::Firing,
    history::{Firings, History, Output},
};
use crate::{
    engine::{Model, Program, Validator, classes::Classes},
    rdf::{Delta, GO, Id, Overlay, Reads, STOP, Stamp, Stamped, Store, Terms, Triple, View},
    shapes::{ConstraintId, RuleId},
    support::{
        Set,
        error::{At, Error, Result},
        limits,
    },
};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The inferred triples of a store that has none yet.
pub fn infer(program: &Program, terms: &Terms, store: &Store, keeps_history: bool) -> Result<(Stamped, History)> {
    infer_with(program, View::new(terms, store), keeps_history, &|_| true, &[])
}

impl Program {
    /// What some of the rules infer in a store that has no inferred triples yet. The stamps are those of all the rules.
    pub fn infer(&self, terms: &Terms, store: &Store, rules: &dyn Fn(RuleId) -> bool) -> Result<Stamped> {
        Ok(infer_with(self, View::new(terms, store), false, rules, &[])?.0)
    }

    /// What the rules would infer there if some constraints were deleted from the shapes.
    pub(in crate::engine) fn infer_without(&self, view: View, deleted: &[ConstraintId]) -> Result<Stamped> {
        Ok(infer_with(self, view, false, &|_| true, deleted)?.0)
    }
}

fn infer_with(
    program: &Program,
    view: View,
    keeps_history: bool,
    rules: &dyn Fn(RuleId) -> bool,
    deleted: &[ConstraintId],
) -> Result<(Stamped, History)> {
    let (none, schedule) = (History::default(), &program.schedule);
    let mut replay = Replay::new(program, view, &none, Overlay::default());
    (replay.rules, replay.deleted, replay.splits) = (rules, deleted, keeps_history);
    replay.outputs = keeps_history.then(Vec::new);
    let validator = Validator::without_all(program, replay.base, deleted);
    for &shape in validator
        .in_play(&schedule.targets)
        .iter()
        .filter(|&&shape| schedule.per_focus(shape).iter().any(|&rule| rules(rule)))
    {
        for focus in validator.foci(shape) {
            schedule.per_focus(shape).iter().for_each(|&rule| replay.begin(rule, focus));
        }
    }
    // Rules only add, so a focus stays one. But a history must hold what the target read, for edits that delete.
    replay.targeted = if keeps_history { 0 } else { replay.live.all.len() };
    schedule.whole.iter().for_each(|&rule| replay.begin(rule, Id::NONE));
    replay.run()?;
    Ok((replay.overlay.added, replay.outputs.map(|outputs| History::new(replay.live, outputs)).unwrap_or_default()))
}

pub fn replay(model: &Model, terms: &Terms, delta: &Delta<Triple>) -> Result<Overlay> {
    let overlay = Overlay::new(&model.store, delta);
    if model.program.shapes.rules.is_empty() {
        return Ok(overlay);
    }
    let mut replay = Replay::new(&model.program, model.view(terms), model.history(), overlay);
    for &triple in &delta.delete {
        replay.vanished(triple, 0);
    }
    for &triple in &delta.add {
        replay.appeared(triple, 0, model.store.inferred.stamp(triple));
    }
    replay.run()?;
    Ok(replay.overlay)
}

#[derive(Default)]
struct Moment {
    /// Numbers of live firings.
    firings: Vec<u32>,
    /// Triples that a firing made at this time in the reference, and that may or may not be made now.
    doubted: Vec<Triple>,
}

/// A triple that was not there when a firing made it.
struct Made {
    triple: Triple,
    firing: u32,
    /// When it would have come anyway.
    expected: Option<Stamp>,
}

struct Replay<'a> {
    program: &'a Program,
    base: View<'a>,
    history: &'a History,
    /// Those that may fire.
    rules: &'a dyn Fn(RuleId) -> bool,
    /// Constraints to take as deleted from the shapes.
    deleted: &'a [ConstraintId],
    /// Whether wide firings are split, as a history and its replays need.
    splits: bool,
    overlay: Overlay,
    live: Firings,
    /// By live firing: the time for which it was last put on the agenda.
    due: Vec<Stamp>,
    agenda: BTreeMap<Stamp, Moment>,
    newcomers: Set<Id>,
    /// The triple that appeared last, and when.
    last: Option<(Stamp, Triple)>,
    outputs: Option<Vec<Output>>,
    derivations: u64,
    /// The live firings below this number need not test their targets.
    targeted: usize,
}

impl<'a> Replay<'a> {
    fn new(program: &'a Program, base: View<'a>, history: &'a History, overlay: Overlay) -> Self {
        let (live, due, agenda, newcomers) = Default::default();
        Self {
            program,
            base,
            history,
            rules: &|_| true,
            deleted: &[],
            splits: true,
            overlay,
            live,
            due,
            agenda,
            newcomers,
            last: None,
            outputs: None,
            derivations: 0,
            targeted: 0,
        }
    }

    /// The firing of a rule at a focus, or its parts.
    fn firings(&self, rule: RuleId, focus: Id) -> SmallVec<[Firing; 1]> {
        match self.program.schedule.fan(rule).filter(|fan| self.splits && fan.is_wide(self.base.store, focus)) {
            Some(fan) => {
                let triples = self.base.with(&self.overlay).triples(fan.pattern(focus));
                triples.into_iter().map(|triple| Firing { rule, focus, via: Some(triple) }).collect()
            }
            None => [Firing::at(rule, focus)].into(),
        }
    }

    fn begin(&mut self, rule: RuleId, focus: Id) {
        self.firings(rule, focus).into_iter().for_each(|firing| self.wake(firing, self.program.schedule.next(rule, 0)));
    }

    fn wake(&mut self, firing: Firing, time: Stamp) {
        if !(self.rules)(firing.rule) {
            return;
        }
        let number = *self.live.numbers.entry(firing).or_insert_with(|| {
            self.live.all.push(firing);
            self.live.first.push(0);
            self.due.push(0);
            self.due.len() as u32 - 1
        });
        self.book(number, time);
    }

    fn book(&mut self, number: u32, time: Stamp) {
        if std::mem::replace(&mut self.due[number as usize], time) != time {
            self.agenda.entry(time).or_default().firings.push(number);
        }
    }

    fn has_run(&self, firing: Firing) -> bool {
        self.live.numbers.get(&firing).is_some_and(|&number| self.live.first[number as usize] != 0)
    }

    /// Wakes the reference's readers of a triple whose presence differs from `time` until `until`.
    fn distrust(&mut self, triple: Triple, time: Stamp, until: Stamp) {
        let recorded = &self.history.firings;
        for reader in recorded.readers.of(triple) {
            let (firing, first) = (recorded.all[reader as usize], recorded.first[reader as usize]);
            if first <= until && !self.has_run(firing) {
                self.wake(firing, self.program.schedule.next(firing.rule, time).max(first));
            }
        }
    }

    fn vanished(&mut self, triple: Triple, time: Stamp) {
        self.distrust(triple, time, Stamp::MAX);
        self.await_next_producer(triple, time);
    }

    fn await_next_producer(&mut self, triple: Triple, time: Stamp) {
        if let Some(next) = self.history.producers(triple).find(|output| output.time > time) {
            self.agenda.entry(next.time).or_default().doubted.push(triple);
        }
    }

    /// `expected` is the later time at which the triple would have come anyway.
    fn appeared(&mut self, triple: Triple, time: Stamp, expected: Option<Stamp>) {
        let (schedule, store) = (&self.program.schedule, self.base.store);
        self.distrust(triple, time, expected.unwrap_or(Stamp::MAX));
        // The triples of one time come sorted, and the readers of what one shares with the last are booked already.
        let last = self.last.replace((time, triple)).filter(|last| last.0 == time).map(|last| last.1);
        let readers = std::mem::take(&mut self.live.readers);
        for pattern in triple.patterns().filter(|pattern| last.is_none_or(|last| !pattern.matches(last))) {
            for number in readers.of_pattern(pattern) {
                self.book(number, schedule.next(self.live.all[number as usize].rule, time));
            }
        }
        self.live.readers = readers;

        let (classes, mut sites) = (Classes::of(self.base.with(&self.overlay)), Vec::new());
        let mut is_news = |node| !store.own.has_node(node) && self.newcomers.insert(node);
        schedule.targets.stirred_by(classes, triple, &mut is_news, &mut |focus, shape| sites.push((focus, shape)));
        let mut stirred = Vec::new();
        for (focus, shape) in sites {
            stirred.extend(schedule.per_focus(shape).iter().flat_map(|&rule| self.firings(rule, focus)));
        }
        for (rule, fan) in self.splits.then(|| schedule.fanning(triple)).into_iter().flatten() {
            let focus = fan.ends(triple).0;
            stirred.extend(fan.is_wide(store, focus).then_some(Firing { rule, focus, via: Some(triple) }));
        }
        for firing in stirred {
            let (recorded, next) = (&self.history.firings, schedule.next(firing.rule, time));
            // One that has run by then has read its target, and is woken as a reader.
            if !self.has_run(firing)
                && recorded.numbers.get(&firing).is_none_or(|&number| recorded.first[number as usize] > next)
            {
                self.wake(firing, next);
            }
        }
    }

    fn run(&mut self) -> Result<()> {
        // Those of a history are woken by every later edit, so they are kept exact.
        let reads = if self.outputs.is_some() { Reads::default() } else { Reads::coarse() };
        while let Some((time, mut moment)) = self.agenda.pop_first() {
            moment.firings.sort_unstable();
            moment.firings.dedup();
            let (mut made, overlay) = (Vec::new(), std::mem::take(&mut self.overlay));
            let view = self.base.with(&overlay).before(time).recording(&reads);
            let mut validator = Validator::without_all(self.program, view, self.deleted);
            for number in moment.firings {
                self.go_live(number, time, &mut moment.doubted);
                self.fire(&validator, number, time, &mut made)?;
                if let Some(horizon) = self.live.readers.file(&reads, number) {
                    self.book(number, self.program.schedule.next(self.live.all[number as usize].rule, horizon));
                }
                validator.forget();
            }
            drop(validator);
            self.overlay = overlay;
            made.sort_by_key(|made| made.triple);
            made.dedup_by_key(|made| made.triple);
            for &Made { triple, firing: number, expected } in &made {
                if expected.is_none_or(|stamp| stamp > time) {
                    self.overlay.put(self.base.store, triple, time);
                    self.check_limits(number, time)?;
                    self.appeared(triple, time, expected);
                }
            }
            for triple in moment.doubted {
                if made.binary_search_by_key(&triple, |made| made.triple).is_err() {
                    self.settle(triple, time);
                }
            }
        }
        Ok(())
    }

    /// At a firing's first run, puts in doubt all that it made in the reference from then on.
    fn go_live(&mut self, number: u32, time: Stamp, doubted_now: &mut Vec<Triple>) {
        if self.live.first[number as usize] != 0 {
            return;
        }
        self.live.first[number as usize] = time;
        let Some(&recorded) = self.history.firings.numbers.get(&self.live.all[number as usize]) else { return };
        for output in self.history.outputs(recorded).filter(|output| output.time >= time) {
            if output.time == time {
                &mut *doubted_now
            } else {
                &mut self.agenda.entry(output.time).or_default().doubted
            }
            .push(output.triple);
        }
    }

    /// Runs a firing, and appends what it makes that is not there yet.
    fn fire(&mut self, validator: &Validator, number: u32, time: Stamp, made: &mut Vec<Made>) -> Result<()> {
        let (firing, most) = (self.live.all[number as usize], self.program.schedule.limits.inferred);
        let (is_sure, whole) = ((number as usize) < self.targeted, validator.view.before(Stamp::MAX));
        let mut take = |_, triple| {
            if let Some(outputs) = &mut self.outputs {
                if outputs.len() == outputs.capacity() && outputs.len() > 1 << 20 {
                    History::compact(outputs);
                    outputs.reserve(outputs.len());
                }
                outputs.push(Output { firing: number, triple, time });
            }
            let expected = whole.stamp(triple);
            if expected.is_none_or(|stamp| stamp >= time) {
                made.push(Made { triple, firing: number, expected });
            }
            self.derivations += 1;
            if self.derivations / limits::DERIVATIONS_PER_INFERRED > most { STOP } else { GO }
        };
        let flow = if is_sure {
            validator.fire_at(firing.rule, firing.focus, &mut take)
        } else {
            validator.fire(firing, &mut take)
        };
        if validator.evaluator.has_failed() {
            return validator.finish().at(self.rule_name(number));
        }
        if flow.is_break() {
            let (rule, times) = (self.rule_name(number), limits::DERIVATIONS_PER_INFERRED);
            return Err(Error::limit(format!(
                "the rules have derived triples {times} times as often as --max-inferred {most}, and {rule} is still firing"
            )));
        }
        Ok(())
    }

    /// Decides on a doubted triple that no live firing has just made.
    fn settle(&mut self, triple: Triple, time: Stamp) {
        let stamp = self.base.with(&self.overlay).stamp(triple);
        if stamp.is_some_and(|stamp| stamp < time) {
            return;
        }
        let is_trusted =
            |output: &Output| output.time == time && !self.has_run(self.history.firings.all[output.firing as usize]);
        match (self.history.producers(triple).any(is_trusted), stamp) {
            (true, Some(_)) => {}
            (true, None) => {
                self.overlay.put(self.base.store, triple, time);
                self.appeared(triple, time, None);
            }
            (false, Some(_)) => {
                self.overlay.hidden.insert(triple);
                self.vanished(triple, time);
            }
            (false, None) => self.await_next_producer(triple, time),
        }
    }

    fn check_limits(&self, number: u32, time: Stamp) -> Result<()> {
        let schedule = &self.program.schedule;
        let inferred =
            (self.base.store.inferred.len() + self.overlay.added.len()).saturating_sub(self.overlay.hidden.len());
        let passed = match schedule.limits {
            limits if schedule.round(time) > limits.rounds => format!("--max-rounds {}", limits.rounds),
            limits if inferred as u64 > limits.inferred => format!("--max-inferred {}", limits.inferred),
            _ => return Ok(()),
        };
        Err(Error::limit(format!("the rules have passed {passed}, and {} is still firing", self.rule_name(number))))
    }

    fn rule_name(&self, number: u32) -> String {
        let (rule, terms) = (&self.program.shapes[self.live.all[number as usize].rule], self.base.terms);
        let own =
            if terms.is_blank(rule.node) { "a rule".to_owned() } else { format!("the rule {}", terms.text(rule.node)) };
        format!("{own} of shape {}", self.program.names[rule.shape.index()])
    }
}
