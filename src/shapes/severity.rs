//! How much a failure weighs.

use super::{Check, ConstraintId, Shapes};
use crate::rdf::{Id, Terms};

/// From the least to the worst. A severity that SHACL does not define counts as a violation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Severity {
    /// `sh:Info`. As a minimum, it lets every failure count.
    #[default]
    Info,
    /// `sh:Warning`.
    Warning,
    /// `sh:Violation`.
    Violation,
}

impl Severity {
    /// By its name in SHACL's namespace.
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "Info" => Self::Info,
            "Warning" => Self::Warning,
            _ => Self::Violation,
        }
    }
}

impl Shapes {
    /// The `sh:resultSeverity` of a constraint's results.
    pub fn severity_term(&self, constraint: ConstraintId) -> Id {
        match &self[constraint].check {
            Check::Select(validator) => validator.severity,
            _ => None,
        }
        .unwrap_or(self.source(constraint).severity)
    }

    pub fn severity(&self, constraint: ConstraintId, terms: &Terms) -> Severity {
        let name = terms.sh_name(self.severity_term(constraint));
        Severity::named(name.unwrap_or_default())
    }
}
