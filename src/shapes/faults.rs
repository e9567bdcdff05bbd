//! What is wrong with the shapes, and what follows: a refusal, or warnings and a part left out.

use super::{
    ShapeId, Target, Topic,
    graph::{Fault, Parsed},
    parse::Parser,
    recursion,
    undefined::UNDEFINED,
};
use crate::{
    rdf::Id,
    support::{
        closure,
        error::{Error, Result},
        text::counted,
    },
};
use std::collections::BTreeSet;

/// The part of a shape that a fault takes away.
#[derive(Clone, Copy)]
pub enum Loss {
    Constraint,
    /// Its path, and so all its constraints.
    Path,
    Target,
    Rule(Id),
    Severity,
    Whole,
}

impl Loss {
    fn outcome(self) -> &'static str {
        match self {
            Self::Constraint => "that constraint is skipped",
            Self::Path => "its constraints are skipped",
            Self::Target => "that target is skipped",
            Self::Rule(_) => "that rule is skipped",
            Self::Severity => "its severity is skipped, and sh:Violation is used",
            Self::Whole => "the shape is skipped",
        }
    }
}

impl Parser<'_> {
    /// Parses one part of a shape. If it has a fault, that is noted and the rest goes on.
    pub fn attempt<T>(&mut self, shape: ShapeId, loss: Loss, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        part(self).map_err(|fault| self.note(shape, loss, fault)).ok()
    }

    /// Notes a fault of what is being parsed.
    pub fn note(&mut self, shape: ShapeId, loss: Loss, fault: Fault) {
        match &fault {
            Fault::IllFormed(why) => self.graph.remark(Topic::Fault, why),
            Fault::Unsupported(what) => self.graph.remark(Topic::Unsupported, format!("it uses {what}{UNSUPPORTED}")),
            Fault::Undefined => {}
        }
        self.faults.push((shape, loss, fault));
    }

    /// The shapes that validation or a rule can come to.
    fn reachable(&self, mut pending: Vec<ShapeId>) -> BTreeSet<ShapeId> {
        for rule in self.shapes.rules.iter().filter(|rule| !self.shapes[rule.shape].targets.is_empty()) {
            pending.extend(rule.asked_shapes());
        }
        closure(pending, |shape| {
            let selectors = self.shapes[shape].targets.iter().copied().filter_map(Target::shape);
            recursion::successors(&self.shapes, shape).into_iter().chain(selectors)
        })
    }

    /// Refuses the faults that a target leads to, all at once, or else warns of them. Only those stay in `faults`.
    pub(super) fn judge_faults(&mut self, roots: Vec<ShapeId>) -> Result<()> {
        let (graph, reachable) = (self.graph, self.reachable(roots));
        let (mut found, mut undefined) = (BTreeSet::new(), Vec::new());
        for (shape, loss, fault) in &self.faults {
            let name = graph.describe(self.shapes[*shape].node);
            match (fault, reachable.contains(shape)) {
                (Fault::IllFormed(why), true) => {
                    found.insert((format!("shape {name} is ill-formed: {why}"), "", loss.outcome()));
                }
                (Fault::Unsupported(what), true) => {
                    found.insert((format!("shape {name} uses {what}"), UNSUPPORTED, loss.outcome()));
                }
                (Fault::Undefined, true) => undefined.push(format!("shape {name} {UNDEFINED}")),
                (Fault::Undefined, false) => {}
                (Fault::IllFormed(why), false) => {
                    graph.warn(format!("shape {name} is ill-formed, but no target leads to it: {why} [ill-formed]"))
                }
                (Fault::Unsupported(what), false) => {
                    graph.warn(format!("shape {name} uses {what}, but no target leads to it [unsupported]"))
                }
            }
        }
        self.faults.retain(|fault| reachable.contains(&fault.0));
        self.shapes.with_skipped_parts = self.faults.iter().map(|fault| self.shapes[fault.0].node).collect();
        for (site, what) in self.unread_declarations() {
            graph.site.set(site);
            graph.remark(Topic::Unsupported, [&what, UNSUPPORTED].concat());
            found.insert((what, UNSUPPORTED, "it is skipped"));
        }
        if !self.settings.skip_unsupported {
            self.shapes.unmet = (!undefined.is_empty()).then(|| self.settings.unmet_imports.join(", "));
            let flag = "pass --on-unsupported skip to go on without";
            match &Vec::from_iter(found.iter().map(|(what, why, _)| [what, *why].concat()))[..] {
                [] => {}
                [only] => return Err(Error::input(format!("{only}; {flag} it"))),
                all => {
                    let faults = counted(all.len(), "fault");
                    return Err(Error::input(format!("the shapes have {faults}; {flag} those parts")).listing(all));
                }
            }
        }
        for (what, why, outcome) in found {
            graph.warn(format!("{what}{why}; {outcome}"));
            self.shapes.skipped.insert(what);
        }
        for what in undefined {
            graph.warn(format!("{what}, so its verdict is unknown"));
            self.shapes.skipped.insert(what);
        }
        Ok(())
    }
}

const UNSUPPORTED: &str = ", which cannot be evaluated";
