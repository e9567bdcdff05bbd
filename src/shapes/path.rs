//! Property paths.

use super::{
    Topic,
    graph::{Graph, Parsed, ill},
};
use crate::{
    rdf::{Id, Index, Kind, Prefixes, Terms},
    support::limits,
};

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Path {
    Predicate(Id),
    /// Any predicate but these. Only SPARQL can say it.
    Except(Vec<Id>),
    Inverse(Box<Self>),
    Sequence(Vec<Self>),
    Alternative(Vec<Self>),
    ZeroOrMore(Box<Self>),
    OneOrMore(Box<Self>),
    ZeroOrOne(Box<Self>),
}

impl Path {
    pub fn predicate(&self) -> Option<Id> {
        match self {
            Self::Predicate(predicate) => Some(*predicate),
            _ => None,
        }
    }

    /// The same path, whatever the order of its alternatives.
    pub fn unordered(self, terms: &Terms) -> Self {
        let inner = |inner: Box<Self>| Box::new(inner.unordered(terms));
        let each = |parts: Vec<Self>| parts.into_iter().map(|part| part.unordered(terms)).collect::<Vec<_>>();
        match self {
            Self::Predicate(_) | Self::Except(_) => self,
            Self::Inverse(path) => Self::Inverse(inner(path)),
            Self::ZeroOrMore(path) => Self::ZeroOrMore(inner(path)),
            Self::OneOrMore(path) => Self::OneOrMore(inner(path)),
            Self::ZeroOrOne(path) => Self::ZeroOrOne(inner(path)),
            Self::Sequence(parts) => Self::Sequence(each(parts)),
            Self::Alternative(parts) => {
                let mut parts = each(parts);
                parts.sort_by_cached_key(|part| part.sparql(terms));
                Self::Alternative(parts)
            }
        }
    }

    /// In SPARQL's syntax, with full IRIs and its grouping kept.
    pub fn sparql(&self, terms: &Terms) -> String {
        let joined =
            |parts: &[Self], between| parts.iter().map(|part| part.operand(terms)).collect::<Vec<_>>().join(between);
        match self {
            Self::Predicate(predicate) => terms.text(*predicate).to_owned(),
            Self::Except(predicates) => {
                format!("!({})", predicates.iter().map(|&p| terms.text(p)).collect::<Vec<_>>().join("|"))
            }
            Self::Inverse(inner) => format!("^{}", inner.operand(terms)),
            Self::Sequence(parts) => joined(parts, "/"),
            Self::Alternative(parts) => joined(parts, "|"),
            Self::ZeroOrMore(inner) => inner.operand(terms) + "*",
            Self::OneOrMore(inner) => inner.operand(terms) + "+",
            Self::ZeroOrOne(inner) => inner.operand(terms) + "?",
        }
    }

    pub(super) fn operand(&self, terms: &Terms) -> String {
        if self.predicate().is_some() { self.sparql(terms) } else { format!("({})", self.sparql(terms)) }
    }

    /// A path outside the shapes graph, such as that of a result, if it is well-formed.
    pub fn read(terms: &Terms, index: &Index, prefixes: &Prefixes, node: Id) -> Option<Self> {
        Self::parse(&Graph::new(terms, index, prefixes), node).ok()
    }

    pub(super) fn parse(graph: &Graph, node: Id) -> Parsed<Self> {
        Self::parse_part(graph, node, &mut Vec::new(), &mut 0)
    }

    fn parse_part(graph: &Graph, node: Id, above: &mut Vec<Id>, parts: &mut usize) -> Parsed<Self> {
        match graph.terms.kind(node) {
            Kind::Iri if node != graph.terms.vocab().nil => return Ok(Self::Predicate(node)),
            Kind::Blank => {}
            _ => return ill(format!("{} is not a path", graph.name(node))),
        }
        graph.descend("path", node, above, parts)?;
        let mut members = |list: Id| -> Parsed<Vec<Self>> {
            let members = graph.list(list)?;
            *parts += members.len();
            if members.is_empty() {
                return ill("a list in its path is empty");
            }
            if *parts > limits::EXPRESSION_PARTS {
                return ill(format!("its path is past the limit of {} parts", limits::EXPRESSION_PARTS));
            }
            if members.len() == 1 {
                graph.complain(
                    Topic::Lapse,
                    "a list in a path needs two members or more; this one is read as its only member",
                );
            }
            members.into_iter().map(|member| Self::parse_part(graph, member, above, parts)).collect()
        };
        let single = |mut members: Vec<Self>, wrap: fn(Vec<Self>) -> Self| {
            if members.len() == 1 { members.remove(0) } else { wrap(members) }
        };
        let path = if graph.index.objects(node, graph.terms.vocab().first).next().is_some() {
            single(members(node)?, Self::Sequence)
        } else if let Some(list) = graph.one(node, "alternativePath")? {
            single(members(list)?, Self::Alternative)
        } else {
            type Wrap = fn(Box<Path>) -> Path;
            let forms: [(&str, Wrap); 4] = [
                ("inversePath", Self::Inverse),
                ("zeroOrMorePath", Self::ZeroOrMore),
                ("oneOrMorePath", Self::OneOrMore),
                ("zeroOrOnePath", Self::ZeroOrOne),
            ];
            let found: Vec<_> =
                forms.iter().flat_map(|(name, wrap)| graph.all(node, name).map(move |inner| (wrap, inner))).collect();
            let [(wrap, inner)] = found[..] else {
                return ill("a blank node in its path is not exactly one of the path forms of SHACL");
            };
            wrap(Box::new(Self::parse_part(graph, inner, above, parts)?))
        };
        above.pop();
        Ok(path)
    }
}
