//! Validating a whole graph.

use super::{Failure, Program, Validator, agenda::Agenda, classes::Descendants, model::Watch, validator::Site};
use crate::{
    query::Evaluator,
    rdf::{Id, View},
    shapes::{Check, ShapeId},
    support::{
        Set,
        error::{Error, Result},
        limits,
    },
};

impl<'a> Validator<'a> {
    /// A validator for a whole graph. An answer that is remembered reads nothing, so one that is watched remembers less.
    pub(super) fn of_whole(
        program: &'a Program,
        view: View<'a>,
        descendants: &'a Descendants,
        watch: Option<&'a Watch>,
    ) -> Self {
        let mut validator = Self::new(program, view);
        (validator.descendants, validator.watch) = (Some(descendants), watch);
        if watch.is_none() {
            validator.evaluator = Evaluator::new(&program.library).remembering();
        }
        validator
    }

    pub(super) fn all_failures(&self) -> Result<Vec<Failure>> {
        self.failures_under(&self.targeted_shapes())
    }

    /// Those that some of the targeted shapes lead to.
    pub(super) fn failures_under(&self, roots: &[ShapeId]) -> Result<Vec<Failure>> {
        let shapes = &self.program.shapes;
        let (mut failures, mut pending) = (Vec::new(), Vec::<Site>::new());
        let (mut in_cycles, mut failing, mut repeated) = (Set::default(), Set::default(), 0);
        // A node that conforms may still have results of those.
        let has_advice = self.program.has_advice;
        // Brings shapes with the same targets together, so that they find their foci once.
        let mut roots = roots.to_vec();
        roots.sort_by_key(|&root| shapes[root].targets.first().and_then(|target| target.parameter().1));
        let (mut targets, mut foci, mut busy) = (&[][..], Vec::new(), Vec::new());
        for targeted in roots {
            if *targets != shapes[targeted].targets {
                (targets, foci) = (&shapes[targeted].targets, self.foci(targeted));
            }
            if foci.is_empty() {
                continue;
            }
            let agenda = Agenda::new(self, targeted);
            for &focus in &foci {
                agenda.at(self.view, focus, &mut busy);
                pending.push((focus, targeted));
                while let Some(site @ (node, shape)) = pending.pop() {
                    if shapes[shape].cycle.is_some() && !in_cycles.insert(site) {
                        continue;
                    }
                    let values = self.values(node, shape);
                    for &constraint in if shape == targeted { &busy } else { &shapes[shape].constraints } {
                        let Check::Property(property) = shapes[constraint].check else {
                            self.report(node, constraint, &values, &mut failures);
                            continue;
                        };
                        // The W3C repeats a result for each route to it, and routes through nested property
                        // shapes multiply: follow them only where there is something to find.
                        let is_nested = shapes[shape].path.is_some()
                            || !shapes[shape].users.is_empty() && shapes.properties(property).next().is_some();
                        let is_followed = |&&value: &&Id| !is_nested || has_advice || !self.conforms(value, property);
                        for &value in values.iter().filter(is_followed) {
                            repeated += usize::from(is_nested && !failing.insert((value, property)));
                            pending.push((value, property));
                        }
                    }
                    if repeated > limits::REPEATED_RESULTS {
                        let (name, limit) = (&self.program.names[targeted.index()], limits::REPEATED_RESULTS);
                        return Err(Error::limit(format!(
                            "shape {name}: its nested property shapes repeat results past the limit of {limit}"
                        )));
                    }
                }
            }
        }
        self.conclude(failures)
    }

    /// Orders the failures and gives each its targeted shape.
    pub(super) fn conclude(&self, mut failures: Vec<Failure>) -> Result<Vec<Failure>> {
        Failure::settle(&mut failures, &self.program.shapes, self.view.terms);
        for failure in &mut failures {
            failure.shape = self.origin(failure.focus, failure.shape).unwrap_or(failure.shape);
        }
        self.finish().map(|()| failures)
    }
}
