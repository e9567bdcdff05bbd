//! One run of one rule.

use crate::{
    engine::Validator,
    query::{Frame, Nodes},
    rdf::{Flow, GO, Id, Triple},
    shapes::{Head, RuleId},
};

/// A rule at a focus, or at [`Id::NONE`] for all its foci at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Firing {
    pub rule: RuleId,
    pub focus: Id,
    /// If the firing is split: the one triple that the rule's fan is to match.
    pub via: Option<Triple>,
}

impl Firing {
    pub fn at(rule: RuleId, focus: Id) -> Self {
        Self { rule, focus, via: None }
    }
}

impl Validator<'_> {
    /// Gives `made` each triple, with the focus that made it. The target is tested here, so that what it
    /// reads counts among the firing's reads.
    pub(super) fn fire(&self, firing: Firing, made: &mut dyn FnMut(Id, Triple) -> Flow) -> Flow {
        let rule = &self.program.shapes[firing.rule];
        let is_targeted = match rule.head {
            _ if firing.focus != Id::NONE => self.is_focus(firing.focus, rule.shape),
            _ if firing.via.is_some() => self.has_witness(rule.shape),
            Head::Construct(query) if !self.program.library.plan(query).uses(0) && rule.conditions.is_empty() => {
                self.has_focus(rule.shape)
            }
            _ => return self.foci(rule.shape).into_iter().try_for_each(|focus| self.fire_at(firing.rule, focus, made)),
        };
        if is_targeted { self.fire_targeted(firing, made) } else { GO }
    }

    pub(super) fn fire_at(&self, rule: RuleId, focus: Id, made: &mut dyn FnMut(Id, Triple) -> Flow) -> Flow {
        self.fire_targeted(Firing::at(rule, focus), made)
    }

    fn fire_targeted(&self, Firing { rule, focus, via }: Firing, made: &mut dyn FnMut(Id, Triple) -> Flow) -> Flow {
        let via = via.and_then(|triple| Some((self.program.schedule.fan(rule)?, triple)));
        let rule = &self.program.shapes[rule];
        if !rule.conditions.iter().all(|&condition| self.surely_conforms(focus, condition)) {
            return GO;
        }
        match &rule.head {
            Head::Construct(query) => {
                let (plan, mut flow) = (self.program.library.plan(*query), GO);
                let mut construct = |frame: Frame| {
                    flow = plan
                        .template
                        .iter()
                        .try_for_each(|&places| frame.triple(places).map_or(GO, |it| made(focus, it)));
                    flow
                };
                let _ = self.evaluator.start(plan, self.view, &[focus], |frame| {
                    let mut run = || self.evaluator.extend(plan, frame, &mut construct);
                    match via {
                        Some((fan, triple)) => frame.joined(fan.places.into_iter().zip(triple.ids()), &mut run),
                        None => run(),
                    }
                });
                flow
            }
            Head::Triple(parts) => {
                let nodes = |part: usize| match via {
                    Some((fan, triple)) if fan.part == part => {
                        Nodes::from_iter(self.view.has(triple).then_some(fan.ends(triple).1))
                    }
                    _ => self.nodes(&parts[part], focus),
                };
                let (subjects, predicates, objects) = (nodes(0), nodes(1), nodes(2));
                for &s in &subjects {
                    for &p in &predicates {
                        let triples = objects.iter().map(|&o| Triple { s, p, o });
                        for triple in triples.filter(|&triple| self.view.terms.is_legal(triple)) {
                            made(focus, triple)?;
                        }
                    }
                }
                GO
            }
        }
    }
}
