//! From SPARQL's algebra to a [`Plan`].
//!
//! The algebra is bottom-up, but the interpreter passes bindings sideways. The two agree unless a filter,
//! optional, bind or minus would see a variable from outside its group; then the group is [`Op::Scoped`].

use super::{
    Automaton, arrange,
    plan::{Aggregate, Expr, Op, Operator, Place, Plan, Slot, Slots, Table, TableForm},
    scalar::Scalar,
};
use crate::{
    rdf::{Id, Terms, vocab::XSD},
    shapes::{Comparison, LIST_MEMBER, Path, Query, syntax, walk},
    support::{Map, hash},
};
use oxrdf::{Term, Variable};
use spargebra::{
    algebra::{
        AggregateExpression, AggregateFunction, Expression, Function, GraphPattern, OrderExpression,
        PropertyPathExpression,
    },
    term::{NamedNodePattern, TermPattern, TriplePattern},
};
use std::sync::Arc;

/// With a label after it, this takes a blank node of the graph through the parser.
pub(super) const BLANK_NODE_IRI: &str = "urn:misshape:blank:";

pub(super) fn constant(terms: &Terms, term: oxrdf::TermRef) -> Id {
    let id = syntax::restored(terms, terms.intern_term(term));
    let label = terms.iri(id).and_then(|iri| iri.strip_prefix(BLANK_NODE_IRI));
    label.map_or(id, |label| terms.intern(&["_:", label].concat()))
}

/// What surrounds a pattern.
#[derive(Clone, Default)]
struct Scope {
    /// Variables that act as constants: pre-bound, or bound outside an `EXISTS`.
    fixed: Slots,
    /// Variables that patterns joined with this one may bind.
    outer: Slots,
}

impl Scope {
    fn beside(&self, more: impl IntoIterator<Item = Slot>) -> Self {
        Self { fixed: self.fixed.clone(), outer: self.outer.iter().copied().chain(more).collect() }
    }
}

pub(super) struct Lowering<'a> {
    terms: &'a Terms<'a>,
    names: Vec<String>,
    slots: Map<String, Slot>,
    base: Option<oxiri::Iri<String>>,
    /// Differs for each place that makes a fresh term.
    salt: u64,
    fresh: Vec<(Slot, Expr)>,
    is_random: bool,
}

impl Plan {
    pub fn new(query: &Query, terms: &Terms) -> Self {
        let mut lowering = Lowering::new(terms, query.algebra.base_iri().cloned(), query.hash);
        for name in query.arguments.iter().chain(query.constants.iter().map(|constant| &constant.0)) {
            // A slot each, even if two parameters share a name.
            lowering.slots.entry(name.clone()).or_insert(lowering.names.len());
            lowering.names.push(name.clone());
        }
        let pre_bound: Slots = (0..lowering.names.len()).collect();
        let mut root = lowering.root(walk::pattern_of(&query.algebra), &pre_bound);
        let template = lowering.constructed(&query.algebra, &(&root.binds() | &pre_bound));
        if !matches!(query.algebra, spargebra::Query::Select { .. }) {
            root = unprojected(root);
        }
        Self {
            template,
            arguments: query.arguments.len(),
            constants: query.constants.iter().map(|constant| constant.1).collect(),
            is_ask: matches!(query.algebra, spargebra::Query::Ask { .. }),
            ..lowering.finish(root)
        }
    }
}

/// Without the projection that the parser puts round every query, so that solutions stream.
fn unprojected(root: Op) -> Op {
    match root {
        Op::Table(table) if matches!(table.form, TableForm::Select { skip: 0, take: None, .. }) => table.input,
        root => root,
    }
}

fn all(mut ops: Vec<Op>) -> Op {
    if ops.len() == 1 { ops.remove(0) } else { Op::All(ops) }
}

fn binds(ops: &[Op]) -> Slots {
    ops.iter().flat_map(Op::binds).collect()
}

impl<'a> Lowering<'a> {
    pub fn new(terms: &'a Terms<'a>, base: Option<oxiri::Iri<String>>, salt: u64) -> Self {
        Self { terms, names: Vec::new(), slots: Map::default(), base, salt, fresh: Vec::new(), is_random: false }
    }

    pub fn root(&mut self, pattern: &GraphPattern, pre_bound: &Slots) -> Op {
        let mut root = all(self.pattern(pattern, &Scope { fixed: pre_bound.clone(), outer: Slots::new() }));
        arrange(&mut root, pre_bound);
        root
    }

    pub fn finish(self, root: Op) -> Plan {
        Plan {
            root,
            names: self.names,
            arguments: 0,
            constants: Vec::new(),
            template: Vec::new(),
            fresh: self.fresh,
            is_ask: false,
            is_random: self.is_random,
        }
    }

    /// The places of a template. Its blank nodes are new for each solution, which is the values of `solution`.
    pub fn template<const N: usize>(&mut self, terms: [&TermPattern; N], solution: &Slots) -> [Place; N] {
        terms.map(|term| {
            let TermPattern::BlankNode(node) = term else { return self.place(term) };
            let count = self.names.len();
            let slot = self.slot(&format!("_:new {node}"));
            if slot == count {
                let seed = self.solution(solution);
                self.fresh.push((slot, Expr::Apply(Operator::Fresh(Function::BNode), vec![seed])));
            }
            Place::Variable(slot)
        })
    }

    /// The [template](Self::template) of a `CONSTRUCT`. Any other query has an empty one.
    pub fn constructed(&mut self, query: &spargebra::Query, solution: &Slots) -> Vec<[Place; 3]> {
        let spargebra::Query::Construct { template, .. } = query else { return Vec::new() };
        let places =
            |it: &TriplePattern| self.template([&it.subject, &it.predicate.clone().into(), &it.object], solution);
        template.iter().map(places).collect()
    }

    fn slot(&mut self, name: &str) -> Slot {
        *self.slots.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    fn variables(&mut self, variables: &[Variable]) -> Vec<Slot> {
        variables.iter().map(|variable| self.slot(variable.as_str())).collect()
    }

    fn unnamed(&mut self) -> Slot {
        self.slot(&format!("_: {}", self.names.len()))
    }

    fn term<'t>(&self, term: impl Into<oxrdf::TermRef<'t>>) -> Id {
        constant(self.terms, term.into())
    }

    fn place(&mut self, term: &TermPattern) -> Place {
        match term {
            TermPattern::NamedNode(iri) => Place::Term(self.term(iri)),
            TermPattern::Literal(literal) => Place::Term(self.term(literal)),
            TermPattern::BlankNode(node) => Place::Variable(self.slot(&node.to_string())),
            TermPattern::Variable(variable) => Place::Variable(self.slot(variable.as_str())),
            #[allow(unreachable_patterns, reason = "with `rdf-12` there are triple terms, which no graph of ours has")]
            other => Place::Term(self.terms.intern_iri(&format!("urn:misshape:{}", hash::text(&other.to_string())))),
        }
    }

    fn named_place(&mut self, term: &NamedNodePattern) -> Place {
        self.place(&term.clone().into())
    }

    fn in_scope(&mut self, pattern: &GraphPattern) -> Slots {
        let mut slots = Slots::new();
        pattern.on_in_scope_variable(|variable| slots.extend([self.slot(variable.as_str())]));
        slots
    }

    fn solution(&mut self, visible: &Slots) -> Expr {
        self.salt = hash::pair(self.salt, 1);
        Expr::Solution(self.salt, visible.iter().copied().filter(|&slot| !self.names[slot].starts_with("_:")).collect())
    }

    /// The operators whose join is the pattern.
    fn pattern(&mut self, pattern: &GraphPattern, scope: &Scope) -> Vec<Op> {
        match pattern {
            GraphPattern::Bgp { patterns } => patterns.iter().flat_map(|triple| self.triple(triple)).collect(),
            GraphPattern::Path { subject, path, object } => {
                let ends = [self.place(subject), self.place(object)];
                self.path_ops(ends, &self.path(path))
            }
            GraphPattern::Join { left, right } => {
                let from_right = self.in_scope(right);
                let mut ops = self.pattern(left, &scope.beside(from_right));
                ops.extend(self.pattern(right, &scope.beside(binds(&ops))));
                ops
            }
            GraphPattern::Union { left, right } => {
                let branches = [left, right].into_iter().flat_map(|branch| match all(self.pattern(branch, scope)) {
                    Op::Union(branches) => branches,
                    branch => vec![branch],
                });
                vec![Op::Union(branches.collect())]
            }
            GraphPattern::Filter { expr, inner } => {
                let ops = self.pattern(inner, scope);
                let filters = self.filters(expr, &(&binds(&ops) | &scope.fixed));
                dependent(ops, filters, scope)
            }
            GraphPattern::LeftJoin { left, right, expression } => {
                let from_right = self.in_scope(right);
                let ops = self.pattern(left, &scope.beside(from_right));
                let mut optional = self.pattern(right, &scope.beside(binds(&ops)));
                let visible = &(&binds(&ops) | &binds(&optional)) | &scope.fixed;
                optional.extend(expression.iter().flat_map(|expr| self.filters(expr, &visible)));
                dependent(ops, vec![Op::Optional(Box::new(all(optional)))], scope)
            }
            GraphPattern::Extend { inner, variable, expression } => {
                let slot = self.slot(variable.as_str());
                let ops = self.pattern(inner, &scope.beside([slot]));
                if variable.as_str() == "this" && scope.fixed.contains(&slot) {
                    return ops;
                }
                let bind = Op::Bind(slot, self.expression(expression, &(&binds(&ops) | &scope.fixed)));
                dependent(ops, vec![bind], scope)
            }
            GraphPattern::Minus { left, right } => {
                let ops = self.pattern(left, scope);
                let right = all(self.pattern(right, &scope.beside(binds(&ops))));
                let shared = &right.binds() & &(&binds(&ops) | &scope.fixed);
                let unsure = &(&shared - &right.certain()) - &scope.fixed;
                dependent(ops, vec![Op::Minus { right: Box::new(right), shared, unsure }], scope)
            }
            GraphPattern::Graph { name, inner } => {
                let name = self.named_place(name);
                vec![Op::Graph(name, Box::new(all(self.pattern(inner, &scope.beside(name.slot())))))]
            }
            GraphPattern::Values { variables, bindings } => {
                let term = |value: &Option<_>| {
                    value.clone().map_or(Id::NONE, |term: spargebra::term::GroundTerm| self.term(&Term::from(term)))
                };
                let rows = bindings.iter().map(|row| row.iter().map(term).collect()).collect();
                vec![Op::Values(self.variables(variables), rows)]
            }
            // Refused before it gets here; it has no solutions since nothing is fetched.
            GraphPattern::Service { .. } => vec![Op::Union(Vec::new())],
            GraphPattern::Group { inner, variables, aggregates } => {
                vec![self.group(inner, variables, aggregates, scope)]
            }
            GraphPattern::OrderBy { .. }
            | GraphPattern::Project { .. }
            | GraphPattern::Distinct { .. }
            | GraphPattern::Reduced { .. }
            | GraphPattern::Slice { .. } => vec![self.select(pattern, scope)],
        }
    }

    fn triple(&mut self, triple: &TriplePattern) -> Vec<Op> {
        let [s, p, o] = [self.place(&triple.subject), self.named_place(&triple.predicate), self.place(&triple.object)];
        match &triple.predicate {
            NamedNodePattern::NamedNode(iri) => self.path_ops([s, o], &self.step(iri)),
            NamedNodePattern::Variable(_) => vec![Op::Triple([s, p, o])],
        }
    }

    fn step(&self, predicate: &oxrdf::NamedNode) -> Path {
        let vocab = self.terms.vocab();
        if LIST_MEMBER.contains(&predicate.as_str()) {
            Path::Sequence(vec![Path::ZeroOrMore(Box::new(Path::Predicate(vocab.rest))), Path::Predicate(vocab.first)])
        } else {
            Path::Predicate(self.term(predicate))
        }
    }

    fn path(&self, path: &PropertyPathExpression) -> Path {
        use PropertyPathExpression::*;
        let boxed = |inner| Box::new(self.path(inner));
        match path {
            NamedNode(iri) => self.step(iri),
            NegatedPropertySet(iris) => Path::Except(iris.iter().map(|iri| self.term(iri)).collect()),
            Reverse(inner) => Path::Inverse(boxed(inner)),
            Sequence(a, b) => Path::Sequence(vec![self.path(a), self.path(b)]),
            Alternative(a, b) => Path::Alternative(vec![self.path(a), self.path(b)]),
            ZeroOrMore(inner) => Path::ZeroOrMore(boxed(inner)),
            OneOrMore(inner) => Path::OneOrMore(boxed(inner)),
            ZeroOrOne(inner) => Path::ZeroOrOne(boxed(inner)),
        }
    }

    /// Only `*`, `+` and `?` give each end once. The other forms count their routes, as joins and unions do.
    fn path_ops(&mut self, [from, to]: [Place; 2], path: &Path) -> Vec<Op> {
        match path {
            Path::Predicate(predicate) => vec![Op::Triple([from, Place::Term(*predicate), to])],
            Path::Inverse(inner) => self.path_ops([to, from], inner),
            Path::Alternative(parts) => {
                vec![Op::Union(parts.iter().map(|part| all(self.path_ops([from, to], part))).collect())]
            }
            Path::Sequence(parts) => {
                let middles = parts[1..].iter().map(|_| Place::Variable(self.unnamed()));
                let stops: Vec<Place> = [from].into_iter().chain(middles).chain([to]).collect();
                parts
                    .iter()
                    .zip(stops.windows(2))
                    .flat_map(|(part, ends)| self.path_ops([ends[0], ends[1]], part))
                    .collect()
            }
            Path::Except(predicates) => {
                let slot = self.unnamed();
                let listed =
                    [Expr::Variable(slot)].into_iter().chain(predicates.iter().map(|&p| Expr::Term(p))).collect();
                let other = Expr::Apply(Operator::Not, vec![Expr::Apply(Operator::In, listed)]);
                vec![Op::Triple([from, Place::Variable(slot), to]), Op::Filter(other)]
            }
            path => vec![Op::Path([from, to], Arc::new(Automaton::new(path)))],
        }
    }

    fn table_input(&mut self, pattern: &GraphPattern, scope: &Scope) -> (Op, Slots) {
        let input = all(self.pattern(pattern, &Scope { fixed: scope.fixed.clone(), outer: Slots::new() }));
        let visible = &input.binds() | &scope.fixed;
        (input, visible)
    }

    fn group(
        &mut self,
        inner: &GraphPattern,
        keys: &[Variable],
        aggregates: &[(Variable, AggregateExpression)],
        scope: &Scope,
    ) -> Op {
        let (input, visible) = self.table_input(inner, scope);
        let aggregate = |(variable, aggregate): &(Variable, AggregateExpression)| {
            let (function, operand, distinct) = match aggregate {
                AggregateExpression::CountSolutions { distinct: true } => {
                    (AggregateFunction::Count, self.solution(&visible), true)
                }
                AggregateExpression::CountSolutions { .. } => {
                    (AggregateFunction::Count, Expr::Term(self.terms.boolean(true)), false)
                }
                AggregateExpression::FunctionCall { name, expr, distinct } => {
                    (name.clone(), self.expression(expr, &visible), *distinct)
                }
            };
            Aggregate { slot: self.slot(variable.as_str()), function, operand, distinct }
        };
        let form = TableForm::Group(aggregates.iter().map(aggregate).collect());
        Op::Table(Box::new(Table { input, fixed: scope.fixed.clone(), columns: self.variables(keys), form }))
    }

    fn select(&mut self, mut pattern: &GraphPattern, scope: &Scope) -> Op {
        let (mut skip, mut take, mut distinct, mut selected, mut keys) = (0, None, false, None, &[][..]);
        if let GraphPattern::Slice { inner, start, length } = pattern {
            (skip, take, pattern) = (*start, *length, inner);
        }
        if let GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } = pattern {
            (distinct, pattern) = (true, inner);
        }
        if let GraphPattern::Project { inner, variables } = pattern {
            (selected, pattern) = (Some(variables), inner);
        }
        if let GraphPattern::OrderBy { inner, expression } = pattern {
            (keys, pattern) = (expression, inner);
        }
        let (input, visible) = self.table_input(pattern, scope);
        let columns =
            selected.map_or_else(|| input.binds().into_iter().collect(), |variables| self.variables(variables));
        let key = |key: &OrderExpression| match key {
            OrderExpression::Asc(key) => (self.expression(key, &visible), false),
            OrderExpression::Desc(key) => (self.expression(key, &visible), true),
        };
        let form = TableForm::Select { order: keys.iter().map(key).collect(), distinct, skip, take };
        Op::Table(Box::new(Table { input, fixed: scope.fixed.clone(), columns, form }))
    }

    /// A filter for each side of an `&&`, so that each can run as early as it is able.
    fn filters(&mut self, expression: &Expression, visible: &Slots) -> Vec<Op> {
        match expression {
            Expression::And(a, b) => [a, b].into_iter().flat_map(|side| self.filters(side, visible)).collect(),
            expression => vec![Op::Filter(self.expression(expression, visible))],
        }
    }

    fn expression(&mut self, expression: &Expression, visible: &Slots) -> Expr {
        let mut operands: Vec<Expr> =
            walk::operands(expression).into_iter().map(|operand| self.expression(operand, visible)).collect();
        let operator = match expression {
            Expression::NamedNode(iri) => return Expr::Term(self.term(iri)),
            Expression::Literal(literal) => return Expr::Term(self.term(literal)),
            Expression::Variable(variable) => return Expr::Variable(self.slot(variable.as_str())),
            Expression::Bound(variable) => return Expr::Bound(self.slot(variable.as_str())),
            Expression::Exists(pattern) => {
                return Expr::exists(
                    all(self.pattern(pattern, &Scope { fixed: visible.clone(), outer: Slots::new() })),
                );
            }
            Expression::Or(..) => Operator::Or,
            Expression::And(..) => Operator::And,
            Expression::Not(_) => Operator::Not,
            Expression::Equal(..) => Operator::Equal,
            Expression::SameTerm(..) => Operator::SameTerm,
            Expression::Greater(..) => Operator::Compare(Comparison::Greater),
            Expression::GreaterOrEqual(..) => Operator::Compare(Comparison::GreaterOrEqual),
            Expression::Less(..) => Operator::Compare(Comparison::Less),
            Expression::LessOrEqual(..) => Operator::Compare(Comparison::LessOrEqual),
            Expression::In(..) => Operator::In,
            Expression::If(..) => Operator::If,
            Expression::Coalesce(_) => Operator::Coalesce,
            Expression::Add(..) => Operator::Scalar(Scalar::Add),
            Expression::Subtract(..) => Operator::Scalar(Scalar::Subtract),
            Expression::Multiply(..) => Operator::Scalar(Scalar::Multiply),
            Expression::Divide(..) => Operator::Scalar(Scalar::Divide),
            Expression::UnaryPlus(_) => Operator::Scalar(Scalar::Plus),
            Expression::UnaryMinus(_) => Operator::Scalar(Scalar::Minus),
            Expression::FunctionCall(Function::Now, _) => Operator::Now,
            Expression::FunctionCall(Function::Iri, _) => Operator::Scalar(Scalar::Iri(self.base.clone())),
            Expression::FunctionCall(Function::Custom(iri), _) if !iri.as_str().starts_with(XSD) => {
                Operator::Function(self.term(iri))
            }
            Expression::FunctionCall(
                function @ (Function::BNode | Function::Rand | Function::Uuid | Function::StrUuid),
                _,
            ) => {
                operands.push(self.solution(visible));
                self.is_random |= *function != Function::BNode;
                Operator::Fresh(function.clone())
            }
            Expression::FunctionCall(function, _) => Operator::Scalar(Scalar::call(function, &operands, self.terms)),
        };
        Expr::Apply(operator, operands)
    }
}

/// `ops`, then operators that depend on which variables those have bound.
fn dependent(mut ops: Vec<Op>, then: Vec<Op>, scope: &Scope) -> Vec<Op> {
    let mut hidden: Slots = then
        .iter()
        .flat_map(Op::mentions)
        .filter(|slot| scope.outer.contains(slot) && !scope.fixed.contains(slot))
        .collect();
    if !hidden.is_empty() {
        hidden = &hidden - &ops.iter().flat_map(Op::certain).collect();
    }
    ops.extend(then);
    if hidden.is_empty() { ops } else { vec![Op::Scoped(hidden, Box::new(all(ops)))] }
}
