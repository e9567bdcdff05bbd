//! Cutting a shapes graph down to some of its shapes, constraints and rules, so that they mean what they meant.

use crate::{
    rdf::{Id, Index, Terms, Triple, vocab::OWL},
    shapes::{
        Check, Component, ConstraintId, Head, RuleId, ShapeId, Shapes,
        tokens::{self, Token},
    },
    support::Set,
};
use std::collections::BTreeSet;

/// What SHACL says for people and forms. No verdict depends on it.
const NOTES: [&str; 6] = ["name", "description", "group", "defaultValue", "labelTemplate", "returnType"];

/// Parameters whose values, named or not, are described in the shapes graph and are not shapes.
const HOLDERS: [&str; 6] = ["sparql", "target", "parameter", "validator", "nodeValidator", "propertyValidator"];

#[derive(Clone)]
pub struct Parts<'a> {
    shapes: &'a Shapes,
    graph: &'a Index,
    terms: &'a Terms<'a>,
    /// The predicates outside SHACL's namespace that mean something: parameters, functions and lists.
    meaningful: Set<Id>,
    triples: BTreeSet<Triple>,
    whole_shapes: Set<ShapeId>,
    whole_nodes: Set<Id>,
    /// The shapes whose paths are there for the sake of a link.
    linked: Set<Id>,
    /// A query reads the shapes graph by name, or a shape is closed by the types that it describes.
    is_all: bool,
}

impl<'a> Parts<'a> {
    pub fn new(shapes: &'a Shapes, graph: &'a Index, terms: &'a Terms<'a>) -> Self {
        let [parameter, path] = ["parameter", "path"].map(|name| terms.sh(name));
        let parameters = graph.pairs(parameter).iter().flat_map(|pair| graph.objects(pair.1, path));
        let vocab = terms.vocab();
        let meaningful = parameters.chain(shapes.functions.keys().copied()).chain([vocab.first, vocab.rest]).collect();
        let (triples, whole_shapes, whole_nodes, linked) = Default::default();
        Self { shapes, graph, terms, meaningful, triples, whole_shapes, whole_nodes, linked, is_all: false }
    }

    pub fn is_all(&self) -> bool {
        self.is_all
    }

    pub fn triples(&self) -> Vec<Triple> {
        let mut triples = self.triples.clone();
        if self.is_all {
            triples.extend(self.graph.triples());
        }
        triples.into_iter().collect()
    }

    /// A shape with all its constraints and the shapes that they hold, but no targets and no rules.
    pub fn shape(&mut self, shape: ShapeId) {
        let (shapes, mut pending) = (self.shapes, vec![shape]);
        while let Some(shape) = pending.pop() {
            if self.whole_shapes.insert(shape) {
                self.describe(shapes[shape].node, &|name| !is_targeting(name));
                pending.extend(shapes[shape].constraints.iter().flat_map(|&constraint| self.needs(constraint)));
            }
        }
    }

    /// A constraint's shape, less its property shapes and SPARQL constraints, of which there can be many.
    pub fn constraint(&mut self, constraint: ConstraintId) {
        let (shapes, shape) = (self.shapes, self.shapes[constraint].shape);
        let node = shapes[shape].node;
        self.describe(node, &|name| !is_targeting(name) && !["property", "sparql"].contains(&name));
        for &other in &shapes[shape].constraints {
            match &shapes[other].check {
                Check::Property(property) if other == constraint => self.link(shape, *property),
                Check::Select(validator) if other == constraint => {
                    self.take(validator.node.map(|query| Triple::new(node, self.terms.sh("sparql"), query)));
                }
                Check::Property(_) => continue,
                Check::Select(validator) if validator.node.is_some() => continue,
                _ => {}
            }
            self.needs(other).into_iter().for_each(|held| self.shape(held));
        }
    }

    /// That a shape has a property shape, and the path of each.
    pub fn link(&mut self, shape: ShapeId, property: ShapeId) {
        self.link_nodes(self.shapes[shape].node, self.shapes[property].node);
    }

    fn link_nodes(&mut self, shape: Id, property: Id) {
        self.triples.insert(Triple::new(shape, self.terms.sh("property"), property));
        for node in [shape, property] {
            if self.linked.insert(node) {
                self.describe(node, &|name| ["path", "deactivated"].contains(&name));
            }
        }
    }

    pub fn targets(&mut self, shape: ShapeId) {
        let node = self.shapes[shape].node;
        self.describe(node, &|name| name.starts_with("target") || name == "path");
        // Being a class is a target too.
        self.types(node);
        for target in self.graph.objects(node, self.terms.sh("target")) {
            self.types(target).into_iter().for_each(|class| self.definition(class));
        }
        let shapes = self.shapes;
        shapes[shape].targets.iter().filter_map(|target| target.shape()).for_each(|selector| self.shape(selector));
    }

    pub fn rule(&mut self, rule: RuleId) {
        if self.shapes.rdfs == Some(rule) {
            let regime = self.shapes[rule].node;
            self.triples.insert(Triple::new(regime, self.terms.sh("entailment"), regime));
            return;
        }
        let (rule, shapes) = (&self.shapes[rule], self.shapes);
        self.targets(rule.shape);
        let (node, order) = (shapes[rule.shape].node, self.terms.sh("order"));
        self.triples.insert(Triple::new(node, self.terms.sh("rule"), rule.node));
        self.definition(rule.node);
        for s in [node, rule.node] {
            self.triples.extend(self.graph.objects(s, order).map(|o| Triple::new(s, order, o)));
        }
        let filters = match &rule.head {
            Head::Triple(parts) => parts.iter().flat_map(|part| part.filter_shapes()).collect(),
            _ => Vec::new(),
        };
        rule.conditions.iter().chain(&filters).for_each(|&shape| self.shape(shape));
    }

    /// Takes what a constraint needs from outside its shape's own triples, and gives the shapes that it holds.
    fn needs(&mut self, constraint: ConstraintId) -> Vec<ShapeId> {
        let (graph, check) = (self.graph, &self.shapes[constraint].check);
        let (node, property) = (self.shapes.source(constraint).node, self.terms.sh("property"));
        if let Component::Custom(component) = check.component() {
            self.types(component);
            self.definition(component);
        }
        match check {
            // It allows the paths of its property shapes.
            Check::Closed(_) => graph.objects(node, property).for_each(|inner| self.link_nodes(node, inner)),
            Check::ClosedByTypes { .. } => self.is_all = true,
            // Its disjoint siblings are found through its parents.
            Check::Qualified { shapes: held, .. } if held.len() > 1 => {
                let qualified = self.terms.sh("qualifiedValueShape");
                let is_qualified = |sibling: &Id| graph.objects(*sibling, qualified).next().is_some();
                let mut siblings = Set::default();
                for parent in graph.subjects(property, node) {
                    for sibling in graph.objects(parent, property).filter(is_qualified) {
                        self.link_nodes(parent, sibling);
                        siblings.insert(sibling);
                    }
                }
                let siblings = self.shapes.shape_ids().filter(|&shape| siblings.contains(&self.shapes[shape].node));
                return siblings.chain(held.iter().copied()).collect();
            }
            Check::Expression { expression, .. } => return expression.filter_shapes(),
            _ => {}
        }
        check.shapes().to_vec()
    }

    /// Takes a node's types with their superclasses, and gives them.
    fn types(&mut self, node: Id) -> Vec<Id> {
        let (vocab, mut classes) = (self.terms.vocab(), Vec::new());
        let mut pending = vec![(node, vocab.rdf_type)];
        while let Some((s, p)) = pending.pop() {
            for o in self.graph.objects(s, p) {
                self.triples.insert(Triple::new(s, p, o));
                if !classes.contains(&o) && self.terms.sh_name(o).is_none() {
                    classes.push(o);
                    pending.push((o, vocab.sub_class_of));
                }
            }
        }
        classes
    }

    /// All that SHACL says of a component, function, rule or target type.
    fn definition(&mut self, node: Id) {
        if self.whole_nodes.insert(node) {
            self.describe(node, &|name| !is_targeting(name));
        }
    }

    /// Takes the node's meaningful triples whose predicate is `wanted`, by its name in SHACL or else as `""`.
    fn describe(&mut self, node: Id, wanted: &dyn Fn(&str) -> bool) {
        let triples: Vec<Triple> = self.meaning(node, wanted).collect();
        self.take(triples);
    }

    fn meaning<'s>(&'s self, node: Id, wanted: &'s dyn Fn(&str) -> bool) -> impl Iterator<Item = Triple> + 's {
        let is_wanted = move |&Triple { p, o, .. }: &Triple| match self.terms.sh_name(p) {
            // Only rules and parameters have an order that matters.
            Some("order") => self.graph.subjects(self.terms.sh("parameter"), node).next().is_some(),
            Some(name) => !NOTES.contains(&name) && wanted(name),
            None if p == self.terms.vocab().rdf_type => self.terms.sh_name(o).is_some(),
            None => self.meaningful.contains(&p) && wanted(""),
        };
        self.graph.properties(node).iter().map(move |&(p, o)| Triple::new(node, p, o)).filter(is_wanted)
    }

    /// Takes triples, and all of the blank nodes, lists and other holders that they lead to.
    fn take(&mut self, triples: impl IntoIterator<Item = Triple>) {
        let mut pending = Vec::from_iter(triples);
        while let Some(triple @ Triple { s, p, o }) = pending.pop() {
            let name = self.terms.sh_name(p).unwrap_or_default();
            if name == "prefixes" {
                continue;
            }
            self.triples.insert(triple);
            if ["select", "ask", "construct"].contains(&name) {
                self.query(s, o);
            }
            if self.shapes.functions.contains_key(&p) {
                self.definition(p);
            }
            let is_list = self.graph.objects(o, self.terms.vocab().first).next().is_some();
            if (self.terms.is_blank(o) || is_list || HOLDERS.contains(&name)) && self.whole_nodes.insert(o) {
                pending.extend(self.meaning(o, &|name| !is_targeting(name)));
            }
        }
    }

    /// Takes the prefix declarations and the functions that a query names.
    fn query(&mut self, holder: Id, text: Id) {
        let (graph, terms) = (self.graph, self.terms);
        let text = terms.string(text).unwrap_or_default();
        let tokens = tokens::split(&text);
        self.is_all |= tokens.iter().any(|token| token.is("GRAPH"));
        let used: Set<&str> = tokens.iter().filter_map(Token::prefix).collect();
        let [prefixes, declare, prefix] = ["prefixes", "declare", "prefix"].map(|name| self.terms.sh(name));
        let imports = terms.named(OWL, "imports");
        let from = |s, p| graph.objects(s, p).map(move |o| Triple::new(s, p, o));
        let (mut routes, mut seen) = (Vec::from_iter(from(holder, prefixes).map(|link| vec![link])), Set::default());
        while let Some(route) = routes.pop() {
            let Some(node) = route.last().map(|link| link.o).filter(|&node| seen.insert(node)) else { continue };
            let is_used = |declaration: &Triple| {
                graph
                    .objects(declaration.o, prefix)
                    .any(|name| terms.string(name).is_some_and(|name| used.contains(&*name)))
            };
            for declaration in from(node, declare).filter(is_used) {
                self.triples.extend(route.iter().chain([&declaration]));
                self.definition(declaration.o);
            }
            routes.extend(from(node, imports).map(|link| [&route[..], &[link]].concat()));
        }
        // Whatever its prefix, a call ends in the last part of the function's name.
        let is_called = |function: &Id| {
            let name = terms.iri(*function).unwrap_or_default();
            text.contains(name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(name))
        };
        let called: BTreeSet<Id> = self.shapes.functions.keys().copied().filter(is_called).collect();
        called.into_iter().for_each(|function| self.definition(function));
    }
}

fn is_targeting(name: &str) -> bool {
    name.starts_with("target") || name == "rule"
}
