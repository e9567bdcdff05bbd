//! SHACL-SPARQL: SPARQL constraints and custom constraint components.

use super::{
    Check, Component, Path, ShapeId, Site, Topic, Validator,
    faults::Loss,
    graph::{Graph, Parsed, ill, unsupported},
    parse::Parser,
    sparql::{Role, Use},
};
use crate::{rdf::Id, support::limits};

#[derive(Clone)]
pub struct Parameter {
    /// Its variable: the local name of its predicate.
    pub name: String,
    predicate: Id,
    pub is_optional: bool,
    order: f64,
}

impl Parameter {
    /// By `sh:order`, then by name, as a function's arguments are.
    pub fn all(graph: &Graph, node: Id) -> Parsed<Vec<Self>> {
        let parse = |parameter| {
            let predicate = graph.iri("path", graph.required(parameter, "path")?)?;
            let iri = graph.terms.iri(predicate).unwrap_or_default();
            let name = iri.rsplit(['#', '/', ':']).next().unwrap_or(iri).to_owned();
            Ok(Self {
                name,
                predicate,
                is_optional: graph.flag(parameter, "optional")?,
                order: graph.order(parameter)?,
            })
        };
        let parameters = graph.all(node, "parameter").map(parse).collect::<Parsed<Vec<_>>>();
        let mut parameters =
            parameters.map_err(|fault| fault.within(&format!("a parameter of {}", graph.name(node))))?;
        parameters.sort_by(|a, b| a.order.total_cmp(&b.order).then_with(|| a.name.cmp(&b.name)));
        Ok(parameters)
    }

    /// Each combination of the values that `node` gives the parameters. None if it lacks a required one.
    pub fn bindings(graph: &Graph, parameters: &[Self], node: Id) -> Parsed<Vec<Vec<(String, Id)>>> {
        let mut all = vec![Vec::new()];
        for parameter in parameters {
            let values: Vec<Id> = graph.index.objects(node, parameter.predicate).collect();
            if all.len() * values.len() > limits::EXPRESSION_PARTS {
                return ill(format!(
                    "its parameters' values combine in more than the limit of {} ways",
                    limits::EXPRESSION_PARTS
                ));
            }
            if !(values.is_empty() && parameter.is_optional) {
                let extend =
                    |before: &Vec<(String, Id)>, value| [&before[..], &[(parameter.name.clone(), value)]].concat();
                all = all.iter().flat_map(|before| values.iter().map(move |&value| extend(before, value))).collect();
            }
        }
        Ok(all)
    }
}

/// A constraint component that the shapes graph declares.
#[derive(Clone)]
pub struct Declared {
    node: Id,
    /// A shape uses the component if it has all of these.
    required: Vec<Id>,
    /// With the optional ones.
    parameters: Vec<Id>,
}

impl Declared {
    pub fn all(graph: &Graph) -> Vec<Self> {
        let is_required = |&parameter: &Id| !graph.flag(parameter, "optional").unwrap_or(false);
        let declare = |node| Self {
            node,
            parameters: graph.all(node, "parameter").flat_map(|parameter| graph.all(parameter, "path")).collect(),
            required: graph
                .all(node, "parameter")
                .filter(is_required)
                .flat_map(|parameter| graph.all(parameter, "path"))
                .collect(),
        };
        // Graphs that import SHACL's vocabulary declare the Core components too.
        let custom = graph
            .instances([graph.sh("ConstraintComponent")])
            .into_iter()
            .filter(|&node| graph.sh_name(node).is_none());
        custom.map(declare).filter(|component| !component.required.is_empty()).collect()
    }

    pub fn has(&self, parameter: Id) -> bool {
        self.parameters.contains(&parameter)
    }
}

impl Parser<'_> {
    pub(super) fn sparql_constraint(&mut self, shape: ShapeId, node: Id) -> Parsed<()> {
        let graph = self.graph;
        if graph.flag(node, "deactivated")? {
            return Ok(());
        }
        let validator = Validator {
            query: self.query(node, "select", Use::at_focus(Role::Validator, shape))?,
            component: Component::Shacl("SPARQL"),
            node: Some(node),
            messages: graph.all(node, "message").collect(),
            severity: graph.one(node, "severity")?.map(|severity| graph.iri("severity", severity)).transpose()?,
        };
        self.add(shape, Check::Select(validator));
        Ok(())
    }

    /// `sh:subsetOf` with a path that is no predicate. As a query, it is checked and broken like any other.
    pub(super) fn subset_of_path(&mut self, shape: ShapeId, path: Id) -> Parsed<Check> {
        let other = Path::parse(self.graph, path)?.operand(self.graph.terms);
        let text = match self.shapes[shape].path {
            Some(_) => {
                format!("SELECT $this ?value {{ $this $PATH ?value FILTER NOT EXISTS {{ $this {other} ?value }} }}")
            }
            None => format!("SELECT $this {{ FILTER NOT EXISTS {{ $this {other} $this }} }}"),
        };
        Ok(Check::Select(Validator {
            query: self.parse_query(path, "select", &text, Use::at_focus(Role::Validator, shape))?,
            component: Component::Shacl("SubsetOf"),
            node: None,
            messages: Vec::new(),
            severity: None,
        }))
    }

    pub(super) fn custom_constraints(&mut self, shape: ShapeId) {
        let (graph, node) = (self.graph, self.shapes[shape].node);
        let is_used =
            |component: &&Declared| component.required.iter().all(|&p| graph.index.objects(node, p).next().is_some());
        let used: Vec<_> = self.components.iter().filter(is_used).map(|own| (own.node, own.required[0])).collect();
        for (component, parameter) in used {
            graph.site.set(Site::property(node, parameter));
            let place = format!("the component {}", graph.name(component));
            self.attempt(shape, Loss::Constraint, |parser| {
                parser.custom_constraint(shape, component).map_err(|fault| fault.within(&place))
            });
        }
    }

    fn custom_constraint(&mut self, shape: ShapeId, component: Id) -> Parsed<()> {
        let graph = self.graph;
        let specific = if self.shapes[shape].path.is_some() { "propertyValidator" } else { "nodeValidator" };
        let offered: Vec<Id> = graph.all(component, specific).chain(graph.all(component, "validator")).collect();
        let form = |&node: &Id| Some((node, ["select", "ask"].into_iter().find(|form| graph.has(node, form))?));
        let Some((node, form)) = offered.iter().find_map(form) else {
            if offered.is_empty() {
                graph.complain(
                    Topic::Incomplete,
                    format!(
                        "the component {} has no sh:{specific} or sh:validator, so it checks nothing there",
                        graph.name(component)
                    ),
                );
                return Ok(());
            }
            return unsupported("a validator that is not SPARQL");
        };
        let messages: Vec<Id> =
            graph.all(if graph.has(node, "message") { node } else { component }, "message").collect();
        for constants in Parameter::bindings(graph, &Parameter::all(graph, component)?, self.shapes[shape].node)? {
            let arguments = if form == "ask" { vec!["this".into(), "value".into()] } else { vec!["this".into()] };
            let query =
                self.query(node, form, Use { role: Role::Validator, shape: Some(shape), arguments, constants })?;
            let validator = Validator {
                query,
                component: Component::Custom(component),
                node: None,
                messages: messages.clone(),
                severity: None,
            };
            self.add(shape, if form == "ask" { Check::Ask(validator) } else { Check::Select(validator) });
        }
        Ok(())
    }
}
