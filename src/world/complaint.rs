//! Failures in words for people.

use super::{Name, Schema};
use crate::{
    engine::{Failure, Validator},
    rdf::{Id, Pattern, View},
    shapes::Check,
    support::text::shortened,
};

/// Values that are spelt out where a failure is about all of them.
const VALUES: usize = 3;
const VALUE_CHARACTERS: usize = 120;
const MESSAGE_CHARACTERS: usize = 600;
/// Links followed back from a blank node in search of a name.
const LINKS: usize = 3;
/// Nested failures that are spelt out under one failure.
const CAUSES: usize = 8;

pub struct Complaint {
    pub name: Name,
    /// Such as `Warning`.
    pub severity: String,
    /// Such as `ex:emma has no ex:author`.
    pub fact: String,
    /// The shape's own message on one line, or else what the constraint expects.
    pub message: String,
}

impl Complaint {
    /// In one line.
    pub fn gist(&self) -> String {
        format!("{}, against {}", self.fact, self.name)
    }
}

impl Schema {
    pub fn complaint(&self, validator: &Validator, failure: &Failure) -> Complaint {
        self.complain(validator, failure, self.options.keep_labels)
    }

    /// A failure as a numbered item of a list, for a model. Blank nodes go by their labels, which an answer can use.
    pub fn account(&self, validator: &Validator, failure: &Failure, number: usize) -> String {
        let Complaint { name, severity, fact, message } = self.complain(validator, failure, true);
        let mut item =
            format!("{number}. {fact}\n   {severity} of {name}\n   {}\n", shortened(&message, MESSAGE_CHARACTERS));
        for (depth, reason) in self.causes(validator, failure, true) {
            item += &format!(" {}- {reason}\n", "  ".repeat(depth));
        }
        item
    }

    /// As [`Self::account`], in one line.
    pub fn gist(&self, validator: &Validator, failure: &Failure) -> String {
        self.complain(validator, failure, true).gist()
    }

    fn complain(&self, validator: &Validator, failure: &Failure, shows_labels: bool) -> Complaint {
        let (view, terms, constraint) = (validator.view, validator.view.terms, failure.constraint);
        let focus = self.node_name(view, failure.focus, (!shows_labels).then_some(LINKS));
        let value = |value: Id| match terms.is_blank(value) && !shows_labels {
            true => "[]".to_owned(),
            false => shortened(&self.term_name(terms, value), VALUE_CHARACTERS).into_owned(),
        };
        let path = self.result_path(terms, constraint, failure.path).map(|path| self.prefixes.shorten_all(&path));
        let fact = match (path, failure.value) {
            (Some(path), Some(own)) => format!("{focus} has {path} {}", value(own)),
            (Some(path), None) if failure.path.is_some() => format!("{focus}, at {path}"),
            (Some(path), None) => {
                let values = validator.values(failure.focus, self.shapes()[constraint].shape);
                let mut shown: Vec<String> = values.iter().map(|&own| value(own)).collect();
                shown.sort();
                match shown.len() {
                    0 => format!("{focus} has no {path}"),
                    1..=VALUES => format!("{focus} has {path} {}", shown.join(", ")),
                    count => format!("{focus} has {path} {} and {} more", shown[..VALUES].join(", "), count - VALUES),
                }
            }
            (None, Some(own)) if own != failure.focus => format!("{focus}, with {}", value(own)),
            (None, _) => focus,
        };
        let mut message = self.describe(terms, failure).message.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Check::Range(_, term) | Check::HasValue(term) = self.shapes()[constraint].check {
            message = message.replace(terms.text(term), &self.term_name(terms, term));
        }
        Complaint {
            name: self.name(constraint),
            severity: self.prefixes.shorten(self.severity(constraint)).into_owned(),
            fact,
            message: self.prefixes.shorten_all(&message),
        }
    }

    /// A line for each of the first failures inside a failure, with how deep it lies, from 1.
    pub fn reasons(&self, validator: &Validator, failure: &Failure) -> Vec<(usize, String)> {
        self.causes(validator, failure, self.options.keep_labels)
    }

    fn causes(&self, validator: &Validator, failure: &Failure, shows_labels: bool) -> Vec<(usize, String)> {
        let line = |(position, (depth, cause)): (usize, (usize, Failure))| match position {
            CAUSES => (1, "and more".to_owned()),
            _ => (depth, self.complain(validator, &cause, shows_labels).gist()),
        };
        validator.causes(failure).skip(1).take(CAUSES + 1).enumerate().map(line).collect()
    }

    /// A focus node as a complaint names it.
    pub fn focus_name(&self, view: View, node: Id) -> String {
        self.node_name(view, node, (!self.options.keep_labels).then_some(LINKS))
    }

    /// A blank node goes by what links to it, or else by its class, since the user never saw our label.
    /// With no `links` to follow, it goes by that label.
    fn node_name(&self, view: View, node: Id, links: Option<usize>) -> String {
        let terms = view.terms;
        let Some(links) = links.filter(|_| terms.is_blank(node)) else {
            return shortened(&self.term_name(terms, node), 2 * VALUE_CHARACTERS).into_owned();
        };
        let name = |term: Id| self.term_name(terms, term);
        let referrers = view.triples(Pattern::object(node)).into_iter().filter(|link| links > 0 && link.s != node);
        let class = view.objects(node, terms.vocab().rdf_type).into_iter().min_by(|&a, &b| terms.order(a, b));
        match (referrers.min_by(|a, b| terms.order_all(&a.ids(), &b.ids())), class) {
            (Some(link), _) => format!("[the {} of {}]", name(link.p), self.node_name(view, link.s, Some(links - 1))),
            (None, Some(class)) => format!("[a {}]", name(class)),
            (None, None) => "[]".to_owned(),
        }
    }
}
