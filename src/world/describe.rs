//! Failures and constraints in the words of the records.

use super::Schema;
use crate::{
    engine::Failure,
    rdf::{Id, Terms, literal::language_matches},
    record,
    shapes::{Check, Component, ConstraintId, Pair, Shapes},
};

/// By constraint.
pub(super) struct Labels(Vec<Label>);

struct Label {
    component: String,
    severity: String,
    path: Option<String>,
}

impl Labels {
    pub fn new(shapes: &Shapes, terms: &Terms) -> Self {
        let label = |id: ConstraintId| {
            let severity = shapes.severity_term(id);
            Label {
                component: match shapes[id].check.component() {
                    Component::Shacl(name) => name.to_owned(),
                    Component::Custom(iri) => terms.text(iri).to_owned(),
                },
                severity: terms.sh_name(severity).unwrap_or(terms.text(severity)).to_owned(),
                path: shapes.path_of(shapes[id].shape).map(|path| path.sparql(terms)),
            }
        };
        Self(shapes.constraint_ids().map(label).collect())
    }
}

impl Schema {
    pub fn component(&self, constraint: ConstraintId) -> &str {
        &self.labels.0[constraint.index()].component
    }

    pub fn severity(&self, constraint: ConstraintId) -> &str {
        &self.labels.0[constraint.index()].severity
    }

    /// The path of a result: its own, if it has one, or else its shape's.
    pub fn result_path(&self, terms: &Terms, constraint: ConstraintId, own: Option<Id>) -> Option<String> {
        own.map(|path| terms.text(path).to_owned()).or_else(|| self.labels.0[constraint.index()].path.clone())
    }

    /// The messages that the shapes give for a failure.
    pub(super) fn messages<'f>(&'f self, failure: &'f Failure) -> &'f [Id] {
        match &self.shapes()[failure.constraint].check {
            _ if !failure.messages.is_empty() => &failure.messages,
            Check::Expression { messages, .. } if !messages.is_empty() => messages,
            _ => &self.shapes().source(failure.constraint).messages,
        }
    }

    pub fn describe(&self, terms: &Terms, failure: &Failure) -> record::Failure {
        let (shapes, text) = (self.shapes(), |term: Id| record::Term::new(terms, term));
        let messages = self.messages(failure).iter().filter_map(|&message| terms.literal(message));
        let preferred = messages.min_by_key(|message| message.language.map(|tag| !language_matches(tag, "en")));
        record::Failure {
            focus: text(failure.focus),
            shape: text(shapes[failure.shape].node),
            source: text(shapes.source(failure.constraint).node),
            constraint: self.key(failure.constraint),
            component: self.component(failure.constraint).to_owned(),
            path: self.result_path(terms, failure.constraint, failure.path),
            value: failure.value.map(text),
            severity: self.severity(failure.constraint).to_owned(),
            message: preferred.map_or_else(
                || self.default_message(terms, failure.constraint),
                |message| message.lexical.into_owned(),
            ),
            injections: Vec::new(),
            extra: Default::default(),
        }
    }

    /// What a constraint asks for, for shapes that give no message.
    pub(super) fn default_message(&self, terms: &Terms, constraint: ConstraintId) -> String {
        let text = |term: &Id| terms.text(*term);
        let listed = |members: &[Id]| members.iter().map(text).collect::<Vec<_>>().join(", ");
        let shape = |shape: &crate::shapes::ShapeId| {
            Some(self.shapes()[*shape].node)
                .filter(|&node| !terms.is_blank(node))
                .map_or("the nested shape", |node| terms.text(node))
        };
        let wanted = match &self.shapes()[constraint].check {
            Check::Class(class) => format!("an instance of {}", text(class)),
            Check::Datatype(datatype) => format!("a well-formed literal of type {}", text(datatype)),
            Check::AnyClass(classes) => format!("an instance of one of {}", listed(classes)),
            Check::AnyDatatype(datatypes) => format!("a well-formed literal of one of the types {}", listed(datatypes)),
            Check::SingleLine => "text with no line break".to_owned(),
            Check::Members(inner) => format!("a list whose members conform to {}", shape(inner)),
            Check::ListLength(bound) => format!("a list of {}", bound.words("member")),
            Check::UniqueMembers => "a list with no member twice".to_owned(),
            Check::ClosedByTypes { .. } => "only the predicates that the shapes of the node's types list".to_owned(),
            Check::NodeKind(kind) => format!("a node of kind {}", kind.name),
            Check::Count(bound) => bound.words("value"),
            Check::Range(comparison, bound) => format!("a value that is {} {}", comparison.words(), text(bound)),
            Check::Length(bound) => bound.words("character"),
            Check::Pattern(regex) => format!("a value that matches {}", regex.pattern),
            Check::LanguageIn(ranges) => format!("text in one of the languages {}", ranges.join(", ")),
            Check::UniqueLang => "at most one value in each language".to_owned(),
            Check::Pair(Pair::Equals, other) => format!("the same values as {}", text(other)),
            Check::Pair(Pair::Disjoint, other) => format!("no value that {} has too", text(other)),
            Check::Pair(Pair::Subset, other) => format!("only values that {} has too", text(other)),
            Check::Pair(Pair::Ordered(comparison), other) => {
                format!("a value that is {} each value of {}", comparison.words(), text(other))
            }
            Check::Not(inner) => format!("a value that does not conform to {}", shape(inner)),
            Check::Node(inner) | Check::Property(inner) => format!("a value that conforms to {}", shape(inner)),
            Check::And(_) => "a value that conforms to all of the listed shapes".to_owned(),
            Check::Or(_) => "a value that conforms to one of the listed shapes".to_owned(),
            Check::Xone(_) => "a value that conforms to exactly one of the listed shapes".to_owned(),
            Check::Qualified { shapes, bound, .. } => {
                format!("{} conforming to {}", bound.words("value"), shape(&shapes[0]))
            }
            Check::Closed(_) => "only the predicates that the closed shape lists".to_owned(),
            Check::HasValue(value) => format!("the value {}", text(value)),
            Check::In(members) if members.len() <= 8 => format!("one of {}", listed(members)),
            Check::In(members) => format!("one of the {} listed values", members.len()),
            Check::Select(validator) if validator.component == Component::Shacl("SubsetOf") => {
                "only values that the path of sh:subsetOf leads to".to_owned()
            }
            Check::Select(_) => "no solution to the constraint's query".to_owned(),
            Check::Ask(_) => "a value that the component's query accepts".to_owned(),
            Check::Expression { .. } => "the expression to give true".to_owned(),
        };
        format!("Expected {wanted}")
    }
}
