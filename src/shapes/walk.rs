//! Visiting the parts of a parsed query.

use spargebra::{
    Query,
    algebra::{AggregateExpression, Expression, GraphPattern, OrderExpression},
};

#[derive(Clone, Copy)]
pub enum Part<'q> {
    Pattern(&'q GraphPattern),
    Expression(&'q Expression),
}

pub fn pattern_of(query: &Query) -> &GraphPattern {
    let (Query::Select { pattern, .. }
    | Query::Construct { pattern, .. }
    | Query::Describe { pattern, .. }
    | Query::Ask { pattern, .. }) = query;
    pattern
}

impl<'q> Part<'q> {
    pub fn of(query: &'q Query) -> Self {
        Self::Pattern(pattern_of(query))
    }

    /// This part and all inside it, each before its own parts.
    pub fn all(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|part| pending.extend(part.children().into_iter().rev())))
    }

    pub fn children(self) -> Vec<Self> {
        let (patterns, expressions) = match self {
            Self::Pattern(pattern) => inside_pattern(pattern),
            Self::Expression(Expression::Exists(pattern)) => (vec![&**pattern], Vec::new()),
            Self::Expression(expression) => (Vec::new(), operands(expression)),
        };
        patterns.into_iter().map(Self::Pattern).chain(expressions.into_iter().map(Self::Expression)).collect()
    }
}

fn inside_pattern(pattern: &GraphPattern) -> (Vec<&GraphPattern>, Vec<&Expression>) {
    use GraphPattern::*;
    match pattern {
        Bgp { .. } | Path { .. } | Values { .. } => (vec![], vec![]),
        Join { left, right } | Union { left, right } | Minus { left, right } => (vec![left, right], vec![]),
        LeftJoin { left, right, expression } => (vec![left, right], expression.iter().collect()),
        Filter { inner, expr: expression } | Extend { inner, expression, .. } => (vec![inner], vec![expression]),
        Graph { inner, .. }
        | Project { inner, .. }
        | Distinct { inner }
        | Reduced { inner }
        | Slice { inner, .. }
        | Service { inner, .. } => (vec![inner], vec![]),
        OrderBy { inner, expression } => (
            vec![inner],
            expression.iter().map(|(OrderExpression::Asc(key) | OrderExpression::Desc(key))| key).collect(),
        ),
        Group { inner, aggregates, .. } => {
            let operands = aggregates.iter().filter_map(|(_, aggregate)| match aggregate {
                AggregateExpression::FunctionCall { expr, .. } => Some(expr),
                AggregateExpression::CountSolutions { .. } => None,
            });
            (vec![inner], operands.collect())
        }
    }
}

pub fn operands(expression: &Expression) -> Vec<&Expression> {
    use Expression::*;
    match expression {
        NamedNode(_) | Literal(_) | Variable(_) | Bound(_) | Exists(_) => vec![],
        Or(a, b)
        | And(a, b)
        | Equal(a, b)
        | SameTerm(a, b)
        | Greater(a, b)
        | GreaterOrEqual(a, b)
        | Less(a, b)
        | LessOrEqual(a, b)
        | Add(a, b)
        | Subtract(a, b)
        | Multiply(a, b)
        | Divide(a, b) => vec![a, b],
        UnaryPlus(a) | UnaryMinus(a) | Not(a) => vec![a],
        In(a, list) => [&**a].into_iter().chain(list).collect(),
        If(a, b, c) => vec![a, b, c],
        Coalesce(list) | FunctionCall(_, list) => list.iter().collect(),
    }
}
