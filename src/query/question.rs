//! A query that is asked for its own sake, and not as a part of a shape.

use super::{
    Evaluator, Library, Place, Slots,
    dataset::Graphs,
    lower::Lowering,
    update::{calls_out, explain, prepare},
};
use crate::{
    rdf::{GO, Id, Prefixes, Quad, Terms, Triple, View},
    shapes::{
        syntax,
        tokens::{self, Kind, Token},
        walk,
    },
    support::error::{Error, Result},
};
use spargebra::{Query, algebra::GraphPattern};

pub struct Question(Query);

/// The order of each list depends on the text of its terms alone.
pub enum Results {
    Truth(bool),
    /// [`Id::NONE`] stands for an unbound variable.
    Rows {
        variables: Vec<String>,
        rows: Vec<Vec<Id>>,
    },
    Triples(Vec<Triple>),
    /// What a `DESCRIBE` selects.
    Nodes(Vec<Id>),
}

impl Question {
    /// Blank nodes are named as in [`Update::parse_naming`](super::update::Update::parse_naming).
    pub fn parse(written: &str, prefixes: &Prefixes, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let (text, parser) = prepare("query", written, prefixes, is_known)?;
        let parse = |text: &str| parser.clone().parse_query(text);
        let mut query = parse(&text).map_err(|_| {
            let cause = syntax::explain(written, &text, &|text| parse(text).err());
            explain(Error::input(format!("not a SPARQL query: {cause}")), &tokens::split(&text), prefixes, true)
        })?;
        if calls_out(walk::pattern_of(&query)) {
            return Err(Error::input("SERVICE is refused: nothing is fetched"));
        }
        if query.dataset().is_some() {
            return Err(Error::input("FROM is refused").hint("leave it out, since a query sees the whole graph"));
        }
        if let Query::Select { pattern, .. } = &mut query {
            order_as_written(pattern, &tokens::split(&text));
        }
        Ok(Self(query))
    }

    /// `view` is the default graph, and `GRAPH` sees those of the `quads` that are in a named one.
    pub fn ask(&self, view: View, quads: &[Quad], now: Id, steps: u64) -> Result<Results> {
        let (terms, pattern) = (view.terms, walk::pattern_of(&self.0));
        let mut lowering = Lowering::new(terms, self.0.base_iri().cloned(), 0);
        let root = lowering.root(pattern, &Slots::new());
        let template = lowering.constructed(&self.0, &root.binds());
        let (plan, library) = (lowering.finish(root), library(terms, quads, now));
        let (variables, evaluator) = (projected(pattern), Evaluator::with_steps(&library, steps));
        let places: Vec<Place> =
            variables.iter().map(|name| plan.slot(name).map_or(Place::Term(Id::NONE), Place::Variable)).collect();
        let (mut rows, mut triples) = (Vec::<Vec<Id>>::new(), Vec::new());
        evaluator.solutions(&plan, view, &[], &mut |frame| {
            evaluator.spend(4 * template.len() as u64)?;
            triples.extend(template.iter().filter_map(|&places| frame.triple(places)));
            rows.push(places.iter().map(|&place| frame.get(place).unwrap_or(Id::NONE)).collect());
            GO
        });
        evaluator.finish()?;
        Ok(match self.0 {
            Query::Ask { .. } => Results::Truth(!rows.is_empty()),
            Query::Select { .. } => Results::Rows { variables, rows },
            Query::Construct { .. } => Results::Triples(triples),
            Query::Describe { .. } => Results::Nodes(rows.into_iter().flatten().filter_map(Id::some).collect()),
        })
    }
}

fn library(terms: &Terms, quads: &[Quad], now: Id) -> Library {
    let named: Vec<Quad> = quads.iter().copied().filter(|quad| quad.graph != Id::NONE).collect();
    Library { now: Some(now), ..Graphs::new(terms, &named, None).library }
}

/// For `SELECT *`, the parser sorts the variables by name, which would give `?o ?p ?s`.
fn order_as_written(pattern: &mut GraphPattern, tokens: &[Token]) {
    match pattern {
        GraphPattern::Project { variables, .. } => {
            let mut head = tokens.iter().skip_while(|token| !token.is("SELECT"));
            if head.find(|token| token.kind != Kind::Word).is_some_and(|token| token.is("*")) {
                variables
                    .sort_by_cached_key(|name| tokens.iter().position(|token| token.variable() == Some(name.as_str())));
            }
        }
        GraphPattern::Slice { inner, .. } | GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } => {
            order_as_written(inner, tokens);
        }
        _ => {}
    }
}

/// The parser puts a projection round every form of query.
fn projected(pattern: &GraphPattern) -> Vec<String> {
    match pattern {
        GraphPattern::Project { variables, .. } => variables.iter().map(|name| name.as_str().to_owned()).collect(),
        GraphPattern::Slice { inner, .. } | GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } => {
            projected(inner)
        }
        _ => Vec::new(),
    }
}
