//! The triples that skipped rules might have made, and what those could do to a path or a query.

use super::{
    Expression, Head, LIST_MEMBER, Path, QueryId, Shapes,
    graph::Graph,
    tokens::{self, Kind, Token},
    walk::Part,
};
use crate::{
    rdf::{Id, Terms, vocab::RDF},
    support::Set,
};
use spargebra::{
    algebra::{self, Function, GraphPattern, PropertyPathExpression},
    term::NamedNodePattern,
};
use std::collections::BTreeSet;

/// What more triples can do to a set of results.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    None,
    Adds,
    /// They can take results away too.
    Changes,
}

impl Effect {
    pub fn adds_if(is_touched: bool) -> Self {
        if is_touched { Self::Adds } else { Self::None }
    }

    /// Of something that is no set of these results, but is computed from them.
    pub fn at_worst(self) -> Self {
        if self == Self::None { self } else { Self::Changes }
    }
}

/// The predicates of which the graph may lack triples.
#[derive(Default, Clone, PartialEq)]
pub struct Missing {
    /// How their IRIs end, since a faulty rule may not declare its prefixes. The empty ending stands for all.
    endings: BTreeSet<String>,
}

impl Missing {
    pub fn is_empty(&self) -> bool {
        self.endings.is_empty()
    }

    pub fn add_all(&mut self) {
        self.endings.insert(String::new());
    }

    /// For a message.
    pub fn words(&self, graph: &Graph) -> String {
        if self.endings.contains("") {
            return "any property".into();
        }
        let name = |ending: &String| match ending.contains(':') {
            true => graph.prefixes.shorten(&format!("<{ending}>")).to_string(),
            false => ending.clone(),
        };
        self.endings.iter().map(name).collect::<Vec<_>>().join(", ")
    }

    /// Adds what the rule at `node` says that it makes, however faulty the rest of it is.
    pub fn add_unparsed(&mut self, graph: &Graph, node: Id) {
        for query in graph.all(node, "construct").filter_map(|query| graph.terms.string(query)) {
            self.add_template(&tokens::split(&query));
        }
        for predicate in graph.all(node, "predicate") {
            let constant = graph.terms.iri(predicate).filter(|_| graph.sh_name(predicate) != Some("this"));
            self.endings.insert(constant.unwrap_or_default().to_owned());
        }
        if !graph.is_standard_rule(node) && !graph.has(node, "construct") && !graph.has(node, "predicate") {
            self.add_all();
        }
    }

    /// Adds the predicates between the first braces of a query.
    fn add_template(&mut self, tokens: &[Token]) {
        const SUBJECT: u8 = 0;
        const PREDICATE: u8 = 1;
        const OBJECT: u8 = 2;
        let (mut place, mut outer) = (SUBJECT, Vec::new());
        for token in tokens.iter().skip_while(|token| !token.is("{")).skip(1).take_while(|token| !token.is("}")) {
            place = match token.text {
                "." => SUBJECT,
                ";" => PREDICATE,
                "[" | "(" => {
                    outer.push(OBJECT.min(place + 1));
                    if token.is("(") {
                        self.endings.extend(["#first", "#rest"].map(String::from));
                    }
                    if token.is("[") { PREDICATE } else { OBJECT }
                }
                "]" | ")" => outer.pop().unwrap_or(OBJECT),
                _ if place == PREDICATE => {
                    self.endings.insert(ending(token));
                    OBJECT
                }
                _ => OBJECT.min(place + 1),
            };
        }
    }

    pub fn add_head(&mut self, shapes: &Shapes, terms: &Terms, head: &Head) {
        match head {
            Head::Triple([_, Expression::Constant(predicate), _]) => {
                self.endings.extend(terms.iri(*predicate).map(String::from))
            }
            Head::Triple(_) => self.add_all(),
            Head::Construct(query) => {
                let spargebra::Query::Construct { template, .. } = &shapes[*query].algebra else { return };
                self.endings.extend(template.iter().map(|triple| match &triple.predicate {
                    NamedNodePattern::NamedNode(iri) => iri.as_str().to_owned(),
                    NamedNodePattern::Variable(_) => String::new(),
                }));
            }
        }
    }

    fn has_iri(&self, iri: &str) -> bool {
        let reads = |link: &str| self.has_iri(&[RDF, link].concat());
        self.endings.iter().any(|ending| iri.ends_with(ending))
            || LIST_MEMBER.contains(&iri) && (reads("first") || reads("rest"))
    }

    pub fn has(&self, terms: &Terms, predicate: Id) -> bool {
        terms.iri(predicate).is_some_and(|iri| self.has_iri(iri))
    }

    pub fn touches(&self, terms: &Terms, path: &Path) -> bool {
        match path {
            Path::Predicate(predicate) => self.has(terms, *predicate),
            Path::Except(_) => !self.is_empty(),
            Path::Sequence(parts) | Path::Alternative(parts) => parts.iter().any(|part| self.touches(terms, part)),
            Path::Inverse(inner) | Path::ZeroOrMore(inner) | Path::OneOrMore(inner) | Path::ZeroOrOne(inner) => {
                self.touches(terms, inner)
            }
        }
    }

    fn touches_sparql(&self, path: &PropertyPathExpression) -> bool {
        use PropertyPathExpression::*;
        match path {
            NamedNode(iri) => self.has_iri(iri.as_str()),
            NegatedPropertySet(_) => !self.is_empty(),
            Sequence(a, b) | Alternative(a, b) => self.touches_sparql(a) || self.touches_sparql(b),
            Reverse(inner) | OneOrMore(inner) | ZeroOrMore(inner) | ZeroOrOne(inner) => self.touches_sparql(inner),
        }
    }

    /// On the solutions of a query, through the functions that it calls too.
    pub fn effect(&self, shapes: &Shapes, terms: &Terms, query: QueryId) -> Effect {
        let whole = |query: QueryId| Part::of(&shapes[query].algebra);
        let (mut effect, mut called) = (Effect::None, Set::default());
        let mut pending = vec![(query, whole(query), Effect::Adds)];
        while let Some((query, part, if_touched)) = pending.pop() {
            let is_missing = |predicate: &NamedNodePattern| match predicate {
                NamedNodePattern::NamedNode(iri) => self.has_iri(iri.as_str()),
                NamedNodePattern::Variable(variable) => {
                    let constant = shapes[query].constants.iter().find(|constant| constant.0 == variable.as_str());
                    constant.map_or(!self.is_empty(), |constant| self.has(terms, constant.1))
                }
            };
            // `monotone` counts the first children, whose new solutions take none away.
            let (mut is_touched, mut monotone) = (false, usize::MAX);
            match part {
                Part::Pattern(GraphPattern::Bgp { patterns }) => {
                    is_touched = patterns.iter().any(|triple| is_missing(&triple.predicate))
                }
                Part::Pattern(GraphPattern::Path { path, .. }) => is_touched = self.touches_sparql(path),
                Part::Pattern(GraphPattern::LeftJoin { .. } | GraphPattern::Minus { .. }) => monotone = 1,
                Part::Pattern(GraphPattern::Group { .. } | GraphPattern::Slice { .. }) => monotone = 0,
                Part::Pattern(_) => {}
                Part::Expression(expression) => {
                    monotone = 0;
                    if let algebra::Expression::FunctionCall(Function::Custom(iri), _) = expression {
                        let function = shapes.functions.get(&terms.intern_iri(iri.as_str())).copied();
                        let first_call = function.filter(|&function| called.insert(function));
                        pending.extend(first_call.map(|function| (function, whole(function), Effect::Changes)));
                    }
                }
            }
            if is_touched {
                effect = effect.max(if_touched);
            }
            let children = part.children().into_iter().enumerate();
            pending.extend(
                children.map(|(at, child)| (query, child, if at < monotone { if_touched } else { Effect::Changes })),
            );
        }
        effect
    }
}

/// How the IRI that a token stands for must end.
fn ending(token: &Token) -> String {
    match token.kind {
        Kind::Word if token.text == "a" => [crate::rdf::vocab::RDF, "type"].concat(),
        Kind::Word => token.text.split_once(':').map_or(token.text, |name| name.1).replace('\\', ""),
        Kind::Quoted => match token.text.trim_matches(['<', '>']) {
            absolute if absolute.contains(':') => absolute.to_owned(),
            relative => relative.rsplit('/').next().unwrap_or_default().to_owned(),
        },
        Kind::Variable | Kind::Mark => String::new(),
    }
}
