//! Turning the solutions of SPARQL-based constraints into results.

use super::{Validator, model::Reader, validator::Finding};
use crate::{
    query::Place,
    rdf::{GO, Id, Kind},
    shapes::{self, Component, ConstraintId},
    support::error::Error,
};

impl Validator<'_> {
    pub(super) fn select(&self, node: Id, constraint: ConstraintId, validator: &shapes::Validator) -> Vec<Finding> {
        let (plan, terms) = (self.program.library.plan(validator.query), self.view.terms);
        let is_node_shape = self.program.shapes.source(constraint).path.is_none();
        let mut findings = Vec::new();
        self.watched(Reader::Check(node, constraint), |view| {
            // Nearly always there is none, which is told without making a table.
            if !self.evaluator.has_solution(plan, view, &[node]) {
                return;
            }
            self.evaluator.solutions(plan, view, &[node], &mut |frame| {
                let get = |name: &str| frame.get(Place::Variable(plan.slot(name)?));
                if get("failure") == Some(terms.boolean(true)) {
                    self.evaluator.fail(Error::input(format!("its query reports ?failure at {}", terms.text(node))));
                }
                let value = get("value").or(is_node_shape.then_some(node));
                let messages = match get("message").filter(|&message| terms.is_literal(message)) {
                    Some(message) => vec![message],
                    None => {
                        self.messages(constraint, validator, &|name| if name == "value" { value } else { get(name) })
                    }
                };
                findings.push(Finding {
                    path: get("path").filter(|&path| terms.kind(path) == Kind::Iri),
                    value,
                    messages,
                    repeats: 0,
                });
                GO
            });
        });
        findings
    }

    pub(super) fn ask_messages(
        &self,
        node: Id,
        constraint: ConstraintId,
        validator: &shapes::Validator,
        value: Id,
    ) -> Vec<Id> {
        let constants = &self.program.shapes[validator.query].constants;
        self.messages(constraint, validator, &|name| match name {
            "this" => Some(node),
            "value" => Some(value),
            _ => constants.iter().find(|constant| constant.0 == name).map(|constant| constant.1),
        })
    }

    /// The message templates, with each `{?name}` and `{$name}` that has a value filled in.
    fn messages(
        &self,
        constraint: ConstraintId,
        validator: &shapes::Validator,
        get: &dyn Fn(&str) -> Option<Id>,
    ) -> Vec<Id> {
        let (terms, of_shape) = (self.view.terms, &self.program.shapes.source(constraint).messages);
        // A component's messages are defaults for the shapes that use it; a SPARQL constraint's are its own.
        let is_default = matches!(validator.component, Component::Custom(_));
        let templates = if validator.messages.is_empty() || is_default && !of_shape.is_empty() {
            of_shape
        } else {
            &validator.messages
        };
        let fill = |piece: &str| {
            let (before, name) = piece.strip_suffix('}')?.rsplit_once('{')?;
            let value = get(name.strip_prefix(['?', '$'])?)?;
            Some([before, &terms.literal(value).map_or(terms.text(value).into(), |literal| literal.lexical)].concat())
        };
        let filled = templates.iter().filter_map(|&template| terms.literal(template)).map(|template| {
            let text: String = template
                .lexical
                .split_inclusive('}')
                .map(|piece| fill(piece).unwrap_or_else(|| piece.to_owned()))
                .collect();
            terms.intern(&template.with_lexical(&text))
        });
        filled.collect()
    }
}

impl Validator<'_> {
    /// The same, with another value for `NOW()`.
    pub fn at(mut self, now: Option<Id>) -> Self {
        self.evaluator.now = now;
        self
    }
}
