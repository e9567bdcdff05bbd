//! Our interpreter gives the solutions that spareval gives.

use super::{
    Dice, PREFIXES, for_seeds, graph,
    sparql::{NODES, PREDICATES, Patterns},
};
use crate::{
    query::{Evaluator, Library, Place, Plan},
    rdf::{GO, Id, Pattern, Reference, Store, Terms, View},
    shapes::{Query, walk},
};
use oxrdf::{Dataset, GraphName, NamedOrBlankNode, Term, Variable};
use spareval::{QueryEvaluator, QueryResults};
use spargebra::{
    algebra::{Expression, GraphPattern},
    term::{NamedNodePattern, TermPattern},
};

/// The bound variables of a solution, sorted, as `name=term`.
pub type Solution = Vec<String>;

pub fn dataset(view: View) -> Dataset {
    let quad = |ids: [Id; 3]| {
        let [s, Term::NamedNode(p), o] = ids.map(|id| view.terms.to_term(id)) else { panic!("not a predicate") };
        oxrdf::Quad::new(NamedOrBlankNode::try_from(s).unwrap(), p, o, GraphName::DefaultGraph)
    };
    view.triples(Pattern::ANY).into_iter().map(|triple| quad(triple.ids())).collect()
}

/// The query's `WHERE` clause, with all that it returns or gives to its template.
pub fn as_select(query: &Query) -> Query {
    let pattern = walk::pattern_of(&query.algebra).clone();
    Query {
        site: Default::default(),
        algebra: spargebra::Query::Select { dataset: None, pattern, base_iri: query.algebra.base_iri().cloned() },
        hash: query.hash,
        arguments: query.arguments.clone(),
        optional: query.optional.clone(),
        constants: query.constants.clone(),
    }
}

pub fn our_solutions(plan: &Plan, library: &Library, view: View, arguments: &[Id]) -> Vec<Solution> {
    let (evaluator, mut solutions) = (Evaluator::new(library), Vec::new());
    let columns = plan.columns().iter().filter(|slot| !plan.pre_bound().contains(slot));
    evaluator.solutions(plan, view, arguments, &mut |frame| {
        let show = |&slot: &usize| {
            Some(format!("{}={}", plan.names[slot], view.terms.to_term(frame.get(Place::Variable(slot))?)))
        };
        solutions.push(sorted(columns.clone().filter_map(show).collect()));
        GO
    });
    evaluator.finish().unwrap();
    sorted(solutions)
}

pub fn their_solutions(
    query: &Query,
    spareval: &QueryEvaluator,
    (dataset, terms): (&Dataset, &Terms),
    arguments: &[Id],
) -> Vec<Solution> {
    let given = query.arguments.iter().cloned().zip(arguments.iter().copied()).chain(query.constants.iter().cloned());
    let given = Given(given.map(|(name, id)| (Variable::new_unchecked(name), terms.to_term(id))).collect());
    let mut algebra = query.algebra.clone();
    let spargebra::Query::Select { pattern, .. } = &mut algebra else { panic!("not a SELECT") };
    given.pattern(pattern);
    let QueryResults::Solutions(solutions) = spareval.prepare(&algebra).execute(dataset).unwrap() else { panic!() };
    let solution = |found: spareval::QuerySolution| {
        let free = found.iter().filter(|(variable, _)| given.get(variable).is_none());
        sorted(free.map(|(variable, term)| format!("{}={term}", variable.as_str())).collect())
    };
    sorted(solutions.map(|found| solution(found.unwrap())).collect())
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

/// Pre-binding as SHACL defines it: each basic pattern is joined with the given values.
struct Given(Vec<(Variable, Term)>);

impl Given {
    fn get(&self, variable: &Variable) -> Option<&Term> {
        self.0.iter().find(|given| given.0 == *variable).map(|given| &given.1)
    }

    fn term(&self, term: &mut TermPattern) {
        if let TermPattern::Variable(variable) = term
            && let Some(value) = self.get(variable)
        {
            *term = value.clone().into();
        }
    }

    fn bind(&self, pattern: &mut GraphPattern) {
        for (variable, value) in &self.0 {
            let expression = match value.clone() {
                Term::NamedNode(iri) => iri.into(),
                Term::Literal(literal) => literal.into(),
                // SPARQL cannot write it; only `$currentShape` is ever blank here.
                Term::BlankNode(_) => continue,
            };
            *pattern =
                GraphPattern::Extend { inner: Box::new(pattern.clone()), variable: variable.clone(), expression };
        }
    }

    fn pattern(&self, pattern: &mut GraphPattern) {
        use GraphPattern::*;
        match pattern {
            Bgp { patterns } => {
                for triple in patterns {
                    self.term(&mut triple.subject);
                    self.term(&mut triple.object);
                    if let NamedNodePattern::Variable(variable) = &triple.predicate
                        && let Some(Term::NamedNode(iri)) = self.get(variable)
                    {
                        triple.predicate = iri.clone().into();
                    }
                }
                self.bind(pattern);
            }
            Path { subject, object, .. } => {
                [subject, object].into_iter().for_each(|end| self.term(end));
                self.bind(pattern);
            }
            Join { left, right } | Union { left, right } | Minus { left, right } => {
                [left, right].into_iter().for_each(|side| self.pattern(side));
            }
            LeftJoin { left, right, expression } => {
                [left, right].into_iter().for_each(|side| self.pattern(side));
                expression.iter_mut().for_each(|expression| self.expression(expression));
            }
            Filter { inner, expr: expression } | Extend { inner, expression, .. } => {
                self.pattern(inner);
                self.expression(expression);
            }
            Group { inner, .. } | Project { inner, .. } | Distinct { inner } | Reduced { inner } => self.pattern(inner),
            Slice { inner, .. } | OrderBy { inner, .. } | Graph { inner, .. } => self.pattern(inner),
            Values { .. } | Service { .. } => {}
        }
    }

    fn expression(&self, expression: &mut Expression) {
        use Expression::*;
        match expression {
            Exists(pattern) => self.pattern(pattern),
            Not(inner) => self.expression(inner),
            And(a, b) | Or(a, b) | Equal(a, b) => [a, b].into_iter().for_each(|side| self.expression(side)),
            If(a, b, c) => [a, b, c].into_iter().for_each(|operand| self.expression(operand)),
            _ => {}
        }
    }
}

fn agree(data: &str, text: &str) {
    let (dictionary, quads) = graph(data);
    let (terms, store) = (Terms::new(&dictionary), Store::new(Default::default(), Reference::triples(&quads)));
    let view = View::new(&terms, &store);
    let algebra = spargebra::SparqlParser::new().parse_query(&[PREFIXES, text].concat()).expect(text);
    let arguments = Vec::from_iter(text.contains("$this").then(|| "this".to_owned()));
    let (query, this) = (
        Query {
            site: Default::default(),
            algebra,
            hash: 0,
            arguments,
            optional: Default::default(),
            constants: Vec::new(),
        },
        [terms.intern("<http://e/a>")],
    );
    let spareval = QueryEvaluator::new().without_optimizations();
    assert_eq!(
        our_solutions(&Plan::new(&query, &terms), &Library::default(), view, &this),
        their_solutions(&query, &spareval, (&dataset(view), &terms), &this),
        "{text}\n{data}"
    );
}

#[test]
fn random_queries() {
    let triple = |dice: &Dice| format!("{} {} {} .", dice.word(NODES), dice.word(PREDICATES), dice.word(NODES));
    for_seeds(2000, |dice| {
        let data = format!(":a :p :b . :c :q 1 . :d :r :a . {}", dice.some(14, || triple(dice)));
        agree(&data, &format!("SELECT * {}", Patterns { dice, has_this: dice.one_in(2) }.group(2)));
    });
}

#[test]
fn scopes_aggregates_and_functions() {
    let data = r#":a :p :b, :c ; :n 1, 2.5 . :b :q :c ; :n 3 ; :l "Ab"@en . :c :p :a ; :l "x y", "" ; :n 1e1 .
        :d :t "2020-01-01T00:00:00Z"^^xsd:dateTime, "2020-01-01T03:00:00+05:00"^^xsd:dateTime, true ."#;
    for query in [
        "SELECT * { ?x :p ?y { FILTER (BOUND(?x)) } }",
        "SELECT * { $this :p ?y { FILTER (BOUND($this)) } }",
        "SELECT * { ?x :p ?y { BIND (?x AS ?z) } }",
        "SELECT * { ?x :p ?y OPTIONAL { ?y :q ?z OPTIONAL { ?z :p ?x } } }",
        "SELECT * { ?x :p ?y { ?z :n ?n OPTIONAL { ?z :q ?x } } }",
        "SELECT * { ?x :p ?y OPTIONAL { { ?y :n ?n FILTER (?x = :a) } } }",
        "SELECT * { OPTIONAL { ?x :q ?y } ?x :p ?z }",
        "SELECT * { ?x :p ?y MINUS { ?z :q ?w } }",
        "SELECT * { ?x :p ?y MINUS { ?z :q ?w OPTIONAL { ?z :p ?x } } }",
        "SELECT * { ?x :p ?y { SELECT ?x { ?x :n ?y } } }",
        "SELECT * { ?x :p ?y FILTER NOT EXISTS { ?y :n ?n FILTER NOT EXISTS { ?x :n ?m FILTER (?m > ?n) } } }",
        "SELECT * { ?x :p* ?y }",
        "SELECT * { ?x :p? ?x }",
        "SELECT * { $this (:p|:q)*/:n ?n }",
        "SELECT * { ?x !(:p|^:q) :a }",
        "SELECT (COUNT(*) AS ?c) (SUM(?n) AS ?s) (MAX(?n) AS ?m) { ?x :none ?n }",
        "SELECT ?x (COUNT(*) AS ?c) { ?x :none ?n } GROUP BY ?x",
        "SELECT (COUNT(DISTINCT *) AS ?c) { { ?x :p ?y } UNION { ?x :p ?y } }",
        "SELECT ?x (SUM(?n) AS ?s) (AVG(?n) AS ?a) (MIN(?n) AS ?m) { ?x :n ?n } GROUP BY ?x HAVING (COUNT(?n) > 1)",
        "SELECT ?n { ?x :n ?n FILTER (?n < 10) } ORDER BY DESC(?n) LIMIT 2 OFFSET 1",
        "SELECT * { ?x ?p ?a . ?x ?q ?b FILTER (?a < ?b) FILTER (!isIRI(?a) && ?a != true) }",
        "SELECT * { ?x :n ?n BIND (?n * 2 - 1 AS ?a) BIND (?n / 0 AS ?b) BIND (IF(?n > 2, :p, ?none) AS ?c) }",
        "SELECT * { ?x :l ?l FILTER (STR(?l)) BIND (REPLACE(?l, '(.) ?', '$1$1') AS ?r) BIND (UCASE(?l) AS ?u) }",
        "SELECT * { ?x ?p ?o FILTER (?none || isLiteral(?o)) BIND (DATATYPE(?o) AS ?d) BIND (LANG(?o) AS ?l) }",
    ] {
        agree(data, query);
    }
}
