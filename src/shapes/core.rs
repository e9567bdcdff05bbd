//! The constraint components of SHACL Core.

use super::{
    Bound, Check, Comparison, NodeKind, Pair, Path, Regex, ShapeId, Topic,
    graph::{Parsed, ill, unsupported},
    parse::Parser,
};
use crate::{
    rdf::{
        Id,
        Kind::{Blank, Iri, Literal},
        regex,
    },
    support::text,
};
use std::collections::BTreeSet;

/// There are no triple terms in a graph that loads, so that kind allows nothing.
const NODE_KINDS: [NodeKind; 7] = [
    NodeKind { name: "BlankNode", kinds: &[Blank] },
    NodeKind { name: "IRI", kinds: &[Iri] },
    NodeKind { name: "Literal", kinds: &[Literal] },
    NodeKind { name: "BlankNodeOrIRI", kinds: &[Blank, Iri] },
    NodeKind { name: "BlankNodeOrLiteral", kinds: &[Blank, Literal] },
    NodeKind { name: "IRIOrLiteral", kinds: &[Iri, Literal] },
    NodeKind { name: "TripleTerm", kinds: &[] },
];

/// What only a list of kinds can say.
const ANY_KIND: NodeKind = NodeKind { name: "BlankNodeOrIRIOrLiteral", kinds: &[Blank, Iri, Literal] };

/// Parameters that a shape may have once.
const SINGLE: &str = "datatype nodeKind minCount maxCount minExclusive minInclusive maxExclusive maxInclusive minLength \
    maxLength languageIn in qualifiedMinCount qualifiedMaxCount minListLength maxListLength";

/// Parameters that mean nothing without a path.
const NEED_PATH: [&str; 5] = ["minCount", "maxCount", "uniqueLang", "lessThan", "lessThanOrEquals"];

impl Parser<'_> {
    /// Adds the constraint, if any, that `sh:NAME value` declares.
    pub(super) fn core_constraint(&mut self, shape: ShapeId, name: &str, value: Id) -> Parsed<()> {
        let (graph, node) = (self.graph, self.shapes[shape].node);
        if SINGLE.split(' ').any(|single| single == name) {
            graph.one(node, name)?;
        }
        if NEED_PATH.contains(&name) && self.shapes[shape].path.is_none() {
            return ill(format!("sh:{name} needs a sh:path"));
        }
        let range = |comparison| match graph.terms.is_literal(value) {
            true => Ok(Check::Range(comparison, value)),
            false => graph.wrong(name, "a literal", value),
        };
        let list = || graph.list(value).map_err(|fault| fault.within(&format!("sh:{name}")));
        let check = match name {
            "class" if graph.terms.is_literal(value) => return graph.wrong(name, "an IRI", value),
            "class" if graph.is_list(value) => Check::AnyClass(self.choices(name, value)?),
            "class" => Check::Class(value),
            "datatype" if graph.is_list(value) => Check::AnyDatatype(self.choices(name, value)?),
            "datatype" => Check::Datatype(graph.iri(name, value)?),
            "nodeKind" => Check::NodeKind(self.node_kind(value)?),
            "minCount" => Check::Count(Bound::Min(graph.count(name, value)?)),
            "maxCount" => Check::Count(Bound::Max(graph.count(name, value)?)),
            "minExclusive" => range(Comparison::Greater)?,
            "minInclusive" => range(Comparison::GreaterOrEqual)?,
            "maxExclusive" => range(Comparison::Less)?,
            "maxInclusive" => range(Comparison::LessOrEqual)?,
            "minLength" => Check::Length(Bound::Min(graph.count(name, value)?)),
            "maxLength" => Check::Length(Bound::Max(graph.count(name, value)?)),
            "pattern" => Check::Pattern(self.regex(node, value)?),
            "singleLine" if graph.flag(node, name)? => Check::SingleLine,
            "memberShape" => Check::Members(self.members(value)?),
            "minListLength" => Check::ListLength(Bound::Min(graph.count(name, value)?)),
            "maxListLength" => Check::ListLength(Bound::Max(graph.count(name, value)?)),
            "uniqueMembers" if graph.flag(node, name)? => Check::UniqueMembers,
            "languageIn" => {
                Check::LanguageIn(list()?.into_iter().map(|tag| graph.string(name, tag)).collect::<Parsed<_>>()?)
            }
            "uniqueLang" if graph.flag(node, name)? => Check::UniqueLang,
            "equals" => Check::Pair(Pair::Equals, graph.iri(name, value)?),
            "disjoint" => Check::Pair(Pair::Disjoint, graph.iri(name, value)?),
            "subsetOf" if graph.terms.is_blank(value) => self.subset_of_path(shape, value)?,
            "subsetOf" => Check::Pair(Pair::Subset, graph.iri(name, value)?),
            "lessThan" => Check::Pair(Pair::Ordered(Comparison::Less), graph.iri(name, value)?),
            "lessThanOrEquals" => Check::Pair(Pair::Ordered(Comparison::LessOrEqual), graph.iri(name, value)?),
            "not" => Check::Not(self.shape_at(name, value)?),
            "and" => Check::And(self.shapes_at(name, list()?)?),
            "or" => Check::Or(self.shapes_at(name, list()?)?),
            "xone" => Check::Xone(self.shapes_at(name, list()?)?),
            "node" => Check::Node(self.shape_at(name, value)?),
            "property" => Check::Property(self.property(value)?),
            "someValue" => {
                Check::Qualified { shapes: self.shapes_at(name, [value])?, bound: Bound::Min(1), is_some_value: true }
            }
            "qualifiedMinCount" => return self.qualified(shape, Bound::Min(graph.count(name, value)?)),
            "qualifiedMaxCount" => return self.qualified(shape, Bound::Max(graph.count(name, value)?)),
            "qualifiedValueShape" if !graph.has(node, "qualifiedMinCount") && !graph.has(node, "qualifiedMaxCount") => {
                graph.complain(Topic::Incomplete, "a sh:qualifiedValueShape has no count, so it checks nothing");
                return Ok(());
            }
            "closed" if graph.sh_name(value) == Some("ByTypes") => self.closed_by_types(node)?,
            "closed" if graph.flag(node, name)? => Check::Closed(self.allowed_predicates(node)?),
            "hasValue" => Check::HasValue(value),
            "in" => Check::In(BTreeSet::from_iter(list()?).into_iter().collect()),
            _ => return Ok(()),
        };
        self.add(shape, check);
        Ok(())
    }

    fn shapes_at(&mut self, name: &str, nodes: impl IntoIterator<Item = Id>) -> Parsed<Vec<ShapeId>> {
        nodes.into_iter().map(|node| self.shape_at(name, node)).collect()
    }

    /// The IRIs of a list, sorted.
    fn choices(&self, name: &str, list: Id) -> Parsed<Vec<Id>> {
        let members = self.graph.list(list).map_err(|fault| fault.within(&format!("sh:{name}")))?;
        BTreeSet::from_iter(members).into_iter().map(|member| self.graph.iri(name, member)).collect()
    }

    fn node_kind(&self, value: Id) -> Parsed<NodeKind> {
        let graph = self.graph;
        let mut allowed = Vec::new();
        for listed in if graph.is_list(value) { self.choices("nodeKind", value)? } else { vec![value] } {
            match NODE_KINDS.iter().find(|kind| graph.sh_name(listed) == Some(kind.name)) {
                Some(kind) => allowed.extend(kind.kinds),
                None => return graph.wrong("nodeKind", "one of the six node kinds", listed),
            }
        }
        let kinds: Vec<_> = ANY_KIND.kinds.iter().copied().filter(|kind| allowed.contains(kind)).collect();
        Ok(NODE_KINDS.into_iter().find(|kind| kind.kinds == kinds).unwrap_or(ANY_KIND))
    }

    /// The shape of a [`Check::Members`].
    fn members(&mut self, node: Id) -> Parsed<ShapeId> {
        let (member, vocab) = (self.shape_at("memberShape", node)?, self.graph.terms.vocab());
        let cells = Path::ZeroOrMore(Box::new(Path::Predicate(vocab.rest)));
        let path = self.add_path(Path::Sequence(vec![cells, Path::Predicate(vocab.first)]));
        let shape = self.add_shape(node);
        self.shapes.shapes[shape.index()].path = Some(path);
        self.add(shape, Check::Property(member));
        Ok(shape)
    }

    fn regex(&self, node: Id, value: Id) -> Parsed<Regex> {
        let graph = self.graph;
        let pattern = graph.string("pattern", value)?;
        let flags =
            graph.one(node, "flags")?.map(|flags| graph.string("flags", flags)).transpose()?.unwrap_or_default();
        let shown = text::shortened(&pattern, 80);
        match regex::compile(&pattern, &flags) {
            Ok(compiled) => Ok(Regex { pattern, flags, compiled }),
            Err(regex::Fault::Invalid(why)) => ill(format!("sh:pattern \"{shown}\" is refused: {why}")),
            Err(regex::Fault::Unsupported(what)) => unsupported(format!("{what} in sh:pattern \"{shown}\"")),
        }
    }

    fn qualified(&mut self, shape: ShapeId, bound: Bound) -> Parsed<()> {
        let (graph, node) = (self.graph, self.shapes[shape].node);
        let Some(own) = graph.one(node, "qualifiedValueShape")? else {
            graph.complain(Topic::Incomplete, "a qualified count has no sh:qualifiedValueShape, so it checks nothing");
            return Ok(());
        };
        let mut siblings = BTreeSet::new();
        if graph.flag(node, "qualifiedValueShapesDisjoint")? {
            let parents = graph.index.subjects(graph.sh("property"), node);
            let properties = parents.flat_map(|parent| graph.all(parent, "property"));
            siblings.extend(
                properties
                    .flat_map(|property| graph.all(property, "qualifiedValueShape"))
                    .filter(|&other| other != own),
            );
        }
        let shapes = self.shapes_at("qualifiedValueShape", [own].into_iter().chain(siblings))?;
        self.add(shape, Check::Qualified { shapes, bound, is_some_value: false });
        Ok(())
    }
}
