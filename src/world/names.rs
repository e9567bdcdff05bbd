//! Constraints as people name them: by shape, path and parameter, with prefixes.
//!
//! A name depends on neither the order of the shapes nor their blank-node labels.

use super::Schema;
use crate::{
    rdf::{Id, Terms, literal, turtle},
    shapes::{Check, Component, ConstraintId, Path, ShapeId, Target},
    support::text::shortened,
};
use serde::Serialize;
use std::fmt;

/// Characters of a parameter's value that are shown.
const VALUE_CHARACTERS: usize = 72;

/// It prints as `ex:BookShape, ex:author, sh:minCount 1`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
pub struct Name {
    /// The shape that a reader would look under; see [`Schema::owner`].
    pub shape: String,
    /// The innermost path between that shape and the constraint.
    pub path: Option<String>,
    /// All that lies between them: paths, and holders such as `sh:or`.
    #[serde(skip)]
    pub route: Vec<String>,
    /// Such as `sh:minCount`. For a custom component, its name.
    pub parameter: String,
    /// The parameter's value, in short.
    pub argument: Option<String>,
}

impl Name {
    /// Such as `sh:minCount 1`.
    pub fn statement(&self) -> String {
        self.argument.as_ref().map_or(self.parameter.clone(), |argument| format!("{} {argument}", self.parameter))
    }

    /// The name without its shape.
    pub fn rest(&self) -> String {
        [&self.route[..], &[self.statement()]].concat().join(", ")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}", self.shape, self.rest())
    }
}

impl Schema {
    pub fn name(&self, constraint: ConstraintId) -> Name {
        let (shapes, terms) = (self.shapes(), &self.terms());
        let (owner, holders) = self.route(shapes[constraint].shape);
        let (mut route, mut path) = (Vec::new(), None);
        for step in holders.into_iter().chain([constraint]) {
            if let Some(own) = shapes.path_of(shapes[step].shape) {
                route.push(path.insert(self.path_name(own)).clone());
            }
            if step != constraint && !matches!(shapes[step].check, Check::Property(_)) {
                route.push(self.parameter(step));
            }
        }
        let argument = self.argument(terms, constraint, true).map(|text| shortened(&text, VALUE_CHARACTERS).into());
        Name { shape: self.shape_name(owner), path, route, parameter: self.parameter(constraint), argument }
    }

    /// Each in brackets, and without its shape if a reader would look for `shape` under that one.
    pub fn names_beside(&self, constraints: &[ConstraintId], shape: ShapeId) -> String {
        let own = self.shape_name(self.owner(shape));
        let names = constraints.iter().map(|&constraint| self.name(constraint));
        let names = names.map(|name| format!("[{}]", if name.shape == own { name.rest() } else { name.to_string() }));
        names.collect::<Vec<_>>().join(" and ")
    }

    /// The nearest shape, at or above this one, that stands on its own: a node shape with a name or a target, a
    /// named property shape that several share, or one that nothing holds.
    pub fn owner(&self, shape: ShapeId) -> ShapeId {
        self.route(shape).0
    }

    /// The innermost path between a constraint and its owner.
    pub fn inner_path(&self, constraint: ConstraintId) -> Option<&Path> {
        let shapes = self.shapes();
        let steps = self.route(shapes[constraint].shape).1.into_iter().chain([constraint]);
        steps.rev().find_map(|step| shapes.path_of(shapes[step].shape))
    }

    /// A shape's IRI. One that has none goes by its first target, as in `[sh:targetClass ex:Book]`.
    pub fn shape_name(&self, shape: ShapeId) -> String {
        let (shape, terms) = (&self.shapes()[shape], &self.terms());
        if !terms.is_blank(shape.node) {
            return self.term_name(terms, shape.node);
        }
        format!("[{}]", shape.targets.iter().map(|&target| self.target_name(target)).min().unwrap_or_default())
    }

    /// The shape by its name, or else by the way to it from one that has a name.
    pub fn way_to(&self, shape: ShapeId) -> String {
        match self.shapes()[shape].constraints.first().map(|&constraint| self.name(constraint)) {
            Some(name) => [vec![name.shape], name.route].concat().join(", "),
            None => self.shape_name(shape),
        }
    }

    /// Such as `sh:targetClass ex:Book`.
    pub fn target_name(&self, target: Target) -> String {
        let (name, term) = target.parameter();
        let term = term.or(target.shape().map(|selector| self.shapes()[selector].node));
        format!("sh:{name} {}", term.map_or("…".to_owned(), |term| self.constant(&self.terms(), term)))
    }

    /// A term as Turtle would write it.
    pub fn term_name(&self, terms: &Terms, term: Id) -> String {
        turtle::short(&self.prefixes, terms.text(term)).into_owned()
    }

    /// A path of the shapes as SPARQL would write it.
    pub fn path_name(&self, path: &Path) -> String {
        self.prefixes.shorten_all(&path.sparql(&self.terms()))
    }

    /// A term of the shapes, whose blank-node labels mean nothing to a reader.
    pub fn constant(&self, terms: &Terms, term: Id) -> String {
        if terms.is_blank(term) { "[]".to_owned() } else { self.term_name(terms, term) }
    }

    /// The owner, and the constraints that lead down from it.
    pub fn route(&self, mut shape: ShapeId) -> (ShapeId, Vec<ConstraintId>) {
        let (shapes, terms, mut holders) = (self.shapes(), self.terms(), Vec::new());
        loop {
            let own = &shapes[shape];
            // A qualified count also holds its siblings' shapes, which are not its own.
            let is_sibling = |check: &Check| matches!(check, Check::Qualified { shapes, .. } if shapes[0] != shape);
            let users = own.users.iter().copied().filter(|&user| !is_sibling(&shapes[user].check));
            let stands_alone = match (terms.is_blank(own.node), own.path) {
                (false, None) => true,
                (false, Some(_)) => users.clone().count() > 1,
                (true, None) => !own.targets.is_empty(),
                (true, Some(_)) => false,
            };
            let order = |&user: &ConstraintId| (self.parameter(user), shapes[user].key);
            match users.filter(|user| !stands_alone && !holders.contains(user)).min_by_key(order) {
                Some(user) => {
                    holders.push(user);
                    shape = shapes[user].shape;
                }
                None => return (shape, holders.into_iter().rev().collect()),
            }
        }
    }

    fn parameter(&self, constraint: ConstraintId) -> String {
        match self.shapes()[constraint].check.component() {
            Component::Shacl("SPARQL") => "sh:sparql".to_owned(),
            Component::Shacl(name) => format!("sh:{}{}", name[..1].to_ascii_lowercase(), &name[1..]),
            Component::Custom(iri) => self.term_name(&self.terms(), iri),
        }
    }

    /// If it `looks_inside`, an unnamed shape goes by its path or its first constraint.
    fn argument(&self, terms: &Terms, constraint: ConstraintId, looks_inside: bool) -> Option<String> {
        let shapes = self.shapes();
        let term = |term: &Id| self.constant(terms, *term);
        let list = |mut members: Vec<String>| {
            members.sort();
            format!("({})", members.join(" "))
        };
        let shape = |&shape: &ShapeId| {
            if !terms.is_blank(shapes[shape].node) {
                return term(&shapes[shape].node);
            }
            let statement = |&inner: &ConstraintId| {
                let words = [Some(self.parameter(inner)), self.argument(terms, inner, false)];
                words.into_iter().flatten().collect::<Vec<_>>().join(" ")
            };
            let inside = match shapes.path_of(shape) {
                Some(path) => Some(format!("sh:path {}", self.path_name(path))),
                None => shapes[shape].constraints.iter().filter(|_| looks_inside).map(statement).min(),
            };
            format!("[{}]", inside.unwrap_or_default())
        };
        Some(match &shapes[constraint].check {
            Check::Class(value)
            | Check::Datatype(value)
            | Check::Range(_, value)
            | Check::Pair(_, value)
            | Check::HasValue(value) => term(value),
            Check::NodeKind(kind) => format!("sh:{}", kind.name),
            Check::Qualified { shapes, is_some_value: true, .. } => shape(&shapes[0]),
            Check::Count(bound) | Check::Length(bound) | Check::ListLength(bound) | Check::Qualified { bound, .. } => {
                bound.number().to_string()
            }
            Check::Pattern(regex) => literal::string(&regex.pattern),
            Check::LanguageIn(ranges) => list(ranges.iter().map(|range| literal::string(range)).collect()),
            Check::In(members) | Check::AnyClass(members) | Check::AnyDatatype(members) => {
                list(members.iter().map(term).collect())
            }
            Check::Not(inner) | Check::Node(inner) | Check::Property(inner) => shape(inner),
            Check::Members(cells) => shape(&shapes.properties(*cells).next()?),
            Check::ClosedByTypes { .. } => "sh:ByTypes".to_owned(),
            Check::And(inner) | Check::Or(inner) | Check::Xone(inner) => list(inner.iter().map(shape).collect()),
            Check::Select(validator) => match validator.node.filter(|&node| !terms.is_blank(node)) {
                Some(node) => term(&node),
                None => validator.messages.iter().map(term).min()?,
            },
            _ => return None,
        })
    }
}
