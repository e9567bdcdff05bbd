//! Why a nested shape fails. A W3C report names only the constraint that holds it.

use super::{Failure, Validator, validator::Site};
use crate::{
    shapes::{Bound, Check},
    support::Set,
};

impl Validator<'_> {
    /// A failure at depth 0, and then the failures of the shapes inside it, each before those inside itself.
    pub fn causes(&self, failure: &Failure) -> impl Iterator<Item = (usize, Failure)> {
        let (mut pending, mut seen) = (vec![(0, failure.clone())], Set::default());
        std::iter::from_fn(move || {
            let (depth, failure) = pending.pop()?;
            let inside = self.failures_in(self.failing_sites(&failure), &mut seen);
            pending.extend(inside.into_iter().rev().map(|inner| (depth + 1, inner)));
            Some((depth, failure))
        })
    }

    /// What a report would list if these shapes targeted these nodes, less what lies at the sites already `seen`.
    pub fn failures_in(&self, mut pending: Vec<Site>, seen: &mut Set<Site>) -> Vec<Failure> {
        let (shapes, mut failures) = (&self.program.shapes, Vec::new());
        while let Some(site @ (node, shape)) = pending.pop() {
            if self.conforms(node, shape) || !seen.insert(site) {
                continue;
            }
            let values = self.values(node, shape);
            for &constraint in &shapes[shape].constraints {
                match shapes[constraint].check {
                    Check::Property(property) => pending.extend(values.iter().map(|&value| (value, property))),
                    _ => self.report(node, constraint, &values, &mut failures),
                }
            }
        }
        Failure::settle(&mut failures, shapes, self.view.terms);
        failures
    }

    /// The nested shapes that may be to blame by failing, each at its node.
    fn failing_sites(&self, failure: &Failure) -> Vec<Site> {
        let constraint = &self.program.shapes[failure.constraint];
        match (&constraint.check, failure.value) {
            (Check::Xone(shapes), Some(value)) if shapes.iter().any(|&shape| self.conforms(value, shape)) => Vec::new(),
            (
                check @ (Check::Node(_) | Check::And(_) | Check::Or(_) | Check::Xone(_) | Check::Members(_)),
                Some(value),
            ) => check.shapes().iter().map(|&shape| (value, shape)).collect(),
            (Check::Qualified { shapes, bound: Bound::Min(_), .. }, _) => {
                self.values(failure.focus, constraint.shape).iter().map(|&value| (value, shapes[0])).collect()
            }
            _ => Vec::new(),
        }
    }
}
