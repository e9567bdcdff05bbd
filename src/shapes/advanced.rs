//! SHACL-AF: rules, node expressions and SPARQL functions.

use super::{
    Check, Expression, Head, QueryId, Rule, ShapeId,
    components::Parameter,
    graph::{Parsed, ill, unsupported},
    parse::Parser,
    sparql::{Role, Use},
    unread::RULE_PARAMETERS,
};
use crate::{rdf::Id, support::limits};

impl Parser<'_> {
    pub(super) fn rule(&mut self, shape: ShapeId, node: Id) -> Parsed<()> {
        let graph = self.graph;
        if graph.flag(node, "deactivated")? {
            return Ok(());
        }
        let is_set = |name: &&str| graph.all(node, name).any(|value| value != graph.terms.vocab().false_);
        if let Some(name) = RULE_PARAMETERS.split(' ').find(is_set).filter(|_| !self.is_ignored_as_before()) {
            return unsupported(format!("sh:{name}"));
        }
        let head = if graph.has(node, "construct") {
            Head::Construct(self.query(node, "construct", Use::at_focus(Role::Rule, shape))?)
        } else if ["subject", "predicate", "object"].iter().any(|part| graph.has(node, part)) {
            let mut part = |name| {
                graph
                    .required(node, name)
                    .and_then(|part| self.expression(part))
                    .map_err(|fault| fault.within("a triple rule"))
            };
            Head::Triple([part("subject")?, part("predicate")?, part("object")?])
        } else if graph.is_standard_rule(node) {
            return ill("a rule has neither sh:construct nor sh:subject, sh:predicate and sh:object");
        } else {
            return unsupported("a rule that is neither a triple rule nor a SPARQL rule (SHACL-JS, say)");
        };
        let conditions = graph
            .all(node, "condition")
            .map(|condition| self.shape_at("condition", condition))
            .collect::<Parsed<_>>()?;
        let order = [graph.order(self.shapes[shape].node)?, graph.order(node)?];
        self.shapes.rules.push(Rule { shape, node, order, conditions, head });
        Ok(())
    }

    pub(super) fn expression_constraint(&mut self, shape: ShapeId, node: Id) -> Parsed<()> {
        let expression = self.expression(node).map_err(|fault| fault.within("sh:expression"))?;
        self.add(shape, Check::Expression { expression, node, messages: self.graph.all(node, "message").collect() });
        Ok(())
    }

    fn expression(&mut self, node: Id) -> Parsed<Expression> {
        self.expression_part(node, &mut Vec::new(), &mut 0)
    }

    fn expression_part(&mut self, node: Id, above: &mut Vec<Id>, parts: &mut usize) -> Parsed<Expression> {
        let graph = self.graph;
        if !graph.terms.is_blank(node) {
            return Ok(if graph.sh_name(node) == Some("this") { Expression::This } else { Expression::Constant(node) });
        }
        graph.descend("node expression", node, above, parts)?;
        let input = graph.one(node, "nodes")?.map(|nodes| self.expression_part(nodes, above, parts)).transpose()?;
        let input = Box::new(input.unwrap_or(Expression::This));
        let mut members = |parser: &mut Self, list| -> Parsed<Vec<Expression>> {
            graph.list(list)?.into_iter().map(|member| parser.expression_part(member, above, parts)).collect()
        };
        let expression = if let Some(shape) = graph.one(node, "filterShape")? {
            Expression::Filter(self.shape_at("filterShape", shape)?, input)
        } else if let Some(path) = graph.one(node, "path")? {
            Expression::Path(self.path(path)?, input)
        } else if let Some(list) = graph.one(node, "intersection")? {
            Expression::Intersection(members(self, list)?)
        } else if let Some(list) = graph.one(node, "union")? {
            Expression::Union(members(self, list)?)
        } else {
            let calls: Vec<_> = graph.index.properties(node).iter().filter(|pair| graph.list(pair.1).is_ok()).collect();
            let [&(function, arguments)] = calls[..] else {
                return unsupported("a node expression that SHACL-AF does not define");
            };
            Expression::Call(self.function(function)?, members(self, arguments)?)
        };
        above.pop();
        Ok(expression)
    }

    pub(super) fn function(&mut self, iri: Id) -> Parsed<QueryId> {
        let graph = self.graph;
        if let Some(&known) = self.shapes.functions.get(&iri) {
            return Ok(known);
        }
        let Some(form) = ["select", "ask"].into_iter().find(|form| graph.has(iri, form)) else {
            return unsupported(format!("the function {}, for which the shapes give no SPARQL query", graph.name(iri)));
        };
        if self.open_functions >= limits::CALL_DEPTH {
            return ill(format!("its functions call each other deeper than the limit of {}", limits::CALL_DEPTH));
        }
        let parameters = Parameter::all(graph, iri)?;
        let arguments = parameters.iter().map(|parameter| parameter.name.clone()).collect();
        let first = QueryId(self.shapes.queries.len() as u32);
        self.open_functions += 1;
        let query = self.query(iri, form, Use { role: Role::Function, shape: None, arguments, constants: Vec::new() });
        self.open_functions -= 1;
        if let Ok(query) = query {
            self.shapes.queries[query.index()].optional =
                (0..parameters.len()).filter(|&at| parameters[at].is_optional).collect();
        }
        query.map_err(|fault| {
            // Those parsed since may call this one.
            self.shapes.functions.retain(|_, query| *query < first);
            fault.within(&format!("the function {}", graph.name(iri)))
        })
    }
}
