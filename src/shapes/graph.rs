//! Reading values from the shapes graph, with the checks of SHACL's syntax rules.

use super::{Remark, Site, Topic};
use crate::{
    rdf::{
        Id, Index, Kind, Prefixes, Terms,
        value::Value,
        vocab::{OWL, RDFS},
        xsd,
    },
    support::{Map, Set, closure, limits, text},
};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

#[derive(Clone, Debug)]
pub enum Fault {
    IllFormed(String),
    /// Well-formed, perhaps, but we cannot evaluate it.
    Unsupported(String),
    /// A shape that an import which was not read may define.
    Undefined,
}

pub type Parsed<T> = Result<T, Fault>;

pub fn ill<T>(why: impl Into<String>) -> Parsed<T> {
    Err(Fault::IllFormed(why.into()))
}

pub fn unsupported<T>(what: impl Into<String>) -> Parsed<T> {
    Err(Fault::Unsupported(what.into()))
}

impl Fault {
    pub fn within(self, place: &str) -> Self {
        match self {
            Self::IllFormed(why) => Self::IllFormed(format!("{place}: {why}")),
            Self::Unsupported(what) => Self::Unsupported(format!("{what} in {place}")),
            Self::Undefined => self,
        }
    }
}

pub struct Graph<'a> {
    pub terms: &'a Terms<'a>,
    pub index: &'a Index,
    pub prefixes: &'a Prefixes,
    /// The `sh:` predicates in use, by local name.
    pub predicates: Map<&'a str, Id>,
    pub(super) warnings: RefCell<BTreeSet<String>>,
    pub(super) remarks: RefCell<BTreeSet<Remark>>,
    /// What is being parsed.
    pub(super) site: Cell<Site>,
}

impl<'a> Graph<'a> {
    pub fn new(terms: &'a Terms<'a>, index: &'a Index, prefixes: &'a Prefixes) -> Self {
        let predicates = index.predicates().iter().filter_map(|&p| Some((terms.sh_name(p)?, p))).collect();
        Self {
            terms,
            index,
            prefixes,
            predicates,
            warnings: RefCell::default(),
            remarks: RefCell::default(),
            site: Cell::default(),
        }
    }

    pub(super) fn warn(&self, message: impl Into<String>) {
        self.warnings.borrow_mut().insert(message.into());
    }

    /// Notes something of what is being parsed.
    pub(super) fn remark(&self, topic: Topic, message: impl Into<String>) {
        self.remarks.borrow_mut().insert(Remark { topic, site: self.site.get(), message: message.into() });
    }

    /// As [`Self::remark`], of something that loading warns of.
    pub(super) fn complain(&self, topic: Topic, message: impl Into<String>) {
        let message = message.into();
        self.warn(format!("{message} [{}]", topic.rule()));
        self.remark(topic, message);
    }

    /// Goes on to the values of `sh:NAME` at a node.
    pub(super) fn visit(&self, node: Id, name: &str) {
        self.site.set(Site { predicate: self.predicates.get(name).copied(), ..Site::node(node) });
    }

    pub fn sh(&self, name: &str) -> Id {
        self.terms.sh(name)
    }

    /// The name of a term of SHACL's own.
    pub fn sh_name(&self, term: Id) -> Option<&'a str> {
        self.terms.sh_name(term)
    }

    pub fn name(&self, term: Id) -> String {
        text::shortened(&self.prefixes.shorten(self.terms.text(term)), 200).into_owned()
    }

    /// How a user can find a node: a blank one by its path, and by the nearest named node above it.
    pub fn describe(&self, node: Id) -> String {
        if !self.terms.is_blank(node) {
            return self.name(node);
        }
        let path = self.all(node, "path").find(|&path| !self.terms.is_blank(path));
        let own = path.map_or("[…]".to_owned(), |path| format!("[sh:path {}]", self.name(path)));
        match self.nearest_named(node) {
            Some(named) => format!("{own} of {}", self.name(named)),
            None => own,
        }
    }

    /// The node, if it has a name, or else the first that has one among those that lead to it.
    pub fn nearest_named(&self, node: Id) -> Option<Id> {
        let mut seen = Set::default();
        let referrer =
            |&node: &Id| self.index.referrers(node).first().map(|pair| pair.1).filter(|&above| seen.insert(above));
        std::iter::successors(Some(node), referrer).find(|&above| !self.terms.is_blank(above))
    }

    /// A node's name or, if it is blank, the first few things said of it.
    pub fn outline(&self, node: Id) -> String {
        if !self.terms.is_blank(node) {
            return self.name(node);
        }
        let pairs = self.index.properties(node).iter().filter(|pair| !self.terms.is_blank(pair.1));
        let pairs: Vec<_> = pairs.map(|&(p, o)| format!("{} {}", self.name(p), self.name(o))).collect();
        format!("[{}]", text::shortened(&pairs.join("; "), 160))
    }

    /// Places a fault in a part of a shape, if that part has a name.
    pub fn within_named(&self, fault: Fault, kind: &str, node: Id) -> Fault {
        if self.terms.is_blank(node) { fault } else { fault.within(&format!("{kind} {}", self.name(node))) }
    }

    /// Whether anything is said of a node in SHACL's terms.
    pub fn has_shacl(&self, node: Id) -> bool {
        self.index.properties(node).iter().any(|&(predicate, _)| self.sh_name(predicate).is_some())
    }

    /// Whether a node has one of the two types of rule in SHACL-AF.
    pub(super) fn is_standard_rule(&self, node: Id) -> bool {
        self.types(node).iter().any(|&class| matches!(self.sh_name(class), Some("SPARQLRule" | "TripleRule")))
    }

    /// Whether a node is named as a shape, and nothing makes it one.
    pub fn is_undefined_shape(&self, node: Id) -> bool {
        let is_typed = || self.types(node).iter().any(|&class| self.sh_name(class).is_some());
        self.terms.kind(node) == Kind::Iri && !self.has_shacl(node) && !is_typed()
    }

    pub fn all(&self, node: Id, name: &str) -> impl Iterator<Item = Id> + use<'a> {
        let index = self.index;
        self.predicates.get(name).copied().into_iter().flat_map(move |p| index.objects(node, p))
    }

    pub fn has(&self, node: Id, name: &str) -> bool {
        self.all(node, name).next().is_some()
    }

    pub fn subjects_of(&self, name: &str) -> impl Iterator<Item = Id> + use<'a> {
        self.predicates.get(name).map_or(&[][..], |&p| self.index.pairs(p)).iter().map(|pair| pair.0)
    }

    pub fn one(&self, node: Id, name: &str) -> Parsed<Option<Id>> {
        let mut values = self.all(node, name);
        match (values.next(), values.next()) {
            (first, None) => Ok(first),
            _ => ill(format!("sh:{name} has more than one value")),
        }
    }

    pub fn required(&self, node: Id, name: &str) -> Parsed<Id> {
        self.one(node, name)?.map_or_else(|| ill(format!("sh:{name} is missing")), Ok)
    }

    pub fn wrong<T>(&self, name: &str, expected: &str, value: Id) -> Parsed<T> {
        ill(format!("sh:{name} must be {expected}, not {}", self.name(value)))
    }

    pub fn iri(&self, name: &str, value: Id) -> Parsed<Id> {
        if self.terms.kind(value) == Kind::Iri { Ok(value) } else { self.wrong(name, "an IRI", value) }
    }

    pub fn string(&self, name: &str, value: Id) -> Parsed<String> {
        match self.terms.literal(value) {
            Some(literal) if literal.is_text() || literal.xsd() == Some("anyURI") => Ok(literal.lexical.into_owned()),
            _ => self.wrong(name, "a string", value),
        }
    }

    /// A count too large for 64 bits is as good as the largest that fits.
    pub fn count(&self, name: &str, value: Id) -> Parsed<u64> {
        let is_count = |literal: &crate::rdf::Literal| {
            literal.xsd().and_then(xsd::integer_range).is_some() && xsd::is_integer(&literal.lexical, (Some(0), None))
        };
        match self.terms.literal(value).filter(is_count) {
            Some(literal) => Ok(literal.lexical.trim_start_matches('-').parse().unwrap_or(u64::MAX)),
            None => self.wrong(name, "a non-negative integer", value),
        }
    }

    /// SHACL's switches are on only for the term `true`, not for `"1"^^xsd:boolean`.
    pub fn flag(&self, node: Id, name: &str) -> Parsed<bool> {
        match self.one(node, name)? {
            Some(value) if !matches!(Value::of(self.terms, value), Some(Value::Boolean(_))) => {
                self.wrong(name, "true or false", value)
            }
            value => Ok(value == Some(self.terms.vocab().true_)),
        }
    }

    pub fn order(&self, node: Id) -> Parsed<f64> {
        let Some(value) = self.one(node, "order")? else { return Ok(0.0) };
        let number = Value::of(self.terms, value).and_then(|value| value.number()).filter(|number| !number.is_nan());
        number.map_or_else(|| self.wrong("order", "a number", value), |number| Ok(number + 0.0))
    }

    /// Whether a value stands for a list of choices. A named node stands for itself.
    pub fn is_list(&self, node: Id) -> bool {
        let vocab = self.terms.vocab();
        node == vocab.nil || self.terms.is_blank(node) && self.index.objects(node, vocab.first).next().is_some()
    }

    pub fn list(&self, head: Id) -> Parsed<Vec<Id>> {
        let vocab = self.terms.vocab();
        let (mut members, mut seen, mut node) = (Vec::new(), Set::default(), head);
        while node != vocab.nil {
            if !seen.insert(node) {
                return ill("a list is cyclic");
            }
            let only = |p| Some(self.index.objects(node, p)).filter(|all| all.clone().count() == 1)?.next();
            let (Some(first), Some(rest)) = (only(vocab.first), only(vocab.rest)) else {
                return ill(format!(
                    "{} is not a list: each cell needs one rdf:first and one rdf:rest",
                    self.name(head)
                ));
            };
            members.push(first);
            node = rest;
        }
        Ok(members)
    }

    /// Enters a part of a path or node expression, unless that makes it cyclic or too large.
    pub fn descend(&self, what: &str, node: Id, above: &mut Vec<Id>, parts: &mut usize) -> Parsed<()> {
        *parts += 1;
        if above.contains(&node) {
            return ill(format!("its {what} contains itself"));
        }
        if above.len() >= limits::EXPRESSION_DEPTH || *parts > limits::EXPRESSION_PARTS {
            let (depth, parts) = (limits::EXPRESSION_DEPTH, limits::EXPRESSION_PARTS);
            return ill(format!("its {what} is past the limit of {depth} levels of nesting or {parts} parts"));
        }
        above.push(node);
        Ok(())
    }

    /// The SHACL instances of some classes.
    pub fn instances(&self, classes: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        let vocab = self.terms.vocab();
        let classes = closure(classes, |class| self.index.subjects(vocab.sub_class_of, class));
        classes.into_iter().flat_map(|class| self.index.subjects(vocab.rdf_type, class)).collect()
    }

    pub fn classes(&self) -> BTreeSet<Id> {
        let [rdfs, owl] = [RDFS, OWL].map(|namespace| self.terms.named(namespace, "Class"));
        self.instances([rdfs, owl, self.sh("ShapeClass")])
    }

    pub fn types(&self, node: Id) -> BTreeSet<Id> {
        let vocab = self.terms.vocab();
        closure(self.index.objects(node, vocab.rdf_type), |class| self.index.objects(class, vocab.sub_class_of))
    }
}
