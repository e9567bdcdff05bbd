//! Finds the shapes in a graph, and parses each.

use super::{
    Check, Constraint, ConstraintId, Path, PathId, Shape, ShapeId, Shapes, Site, Validator,
    components::Declared,
    faults::Loss,
    graph::{Fault, Graph, Parsed, ill, unsupported},
    identity, recursion,
};
use crate::{
    rdf::{Id, Index, Prefixes, Terms, Triple},
    support::{Map, error::Result, run::Run},
};
use std::{collections::BTreeSet, sync::Arc};

pub struct Settings<'a> {
    pub infer: bool,
    pub rdfs: bool,
    /// Only to refuse the targets that it declares.
    pub data: &'a Index,
    pub skip_unsupported: bool,
    /// Whether to keep the constraints that are [advice](Constraint::is_advice). Only a report has a use for them.
    pub keeps_advice: bool,
    /// The ontologies that the shapes import, and that were not read.
    pub unmet_imports: &'a [String],
    /// What the first stage skipped, if the shapes are those of a stream or a suite. Its records rest on that.
    pub skipped_before: Option<&'a [String]>,
    /// For messages.
    pub prefixes: &'a Prefixes,
    /// Each `@prefix` of the shapes files.
    pub declared_prefixes: &'a [(String, String)],
    /// Of relative IRIs in queries.
    pub base: &'a str,
    /// Those of the other shapes files, in any of which a query may have been written.
    pub other_bases: &'a [String],
    /// Whether the data has any.
    pub has_named_graphs: bool,
}

impl Settings<'_> {
    /// Whether the first stage named these words among what it skipped.
    pub(super) fn was_skipped(&self, words: &str) -> bool {
        self.skipped_before.is_some_and(|skipped| skipped.iter().any(|what| what.contains(words)))
    }
}

pub(super) struct Parser<'a> {
    pub graph: &'a Graph<'a>,
    pub settings: &'a Settings<'a>,
    pub shapes: Shapes,
    pub components: Vec<Declared>,
    pub classes: BTreeSet<Id>,
    /// Nodes that are both a shape and a class.
    pub class_shapes: BTreeSet<Id>,
    /// Functions whose queries are being parsed.
    pub open_functions: usize,
    /// Worked out for the first shape that is closed by types.
    pub allowed_by_type: Option<Parsed<Arc<PredicatesByClass>>>,
    ids: Map<Id, ShapeId>,
    pub faults: Vec<(ShapeId, Loss, Fault)>,
}

type PredicatesByClass = Map<Id, Vec<Id>>;

const TARGETING: [&str; 6] =
    ["targetClass", "targetNode", "targetSubjectsOf", "targetObjectsOf", "targetWhere", "target"];

pub fn parse(terms: &Terms, index: &Index, settings: &Settings, run: Run) -> Result<Shapes> {
    let graph = &Graph::new(terms, index, settings.prefixes);
    let typed = graph.instances([graph.sh("NodeShape"), graph.sh("PropertyShape"), graph.sh("ShapeClass")]);
    let classes = graph.classes();
    let mut parser = Parser {
        graph,
        settings,
        shapes: Shapes::default(),
        components: Declared::all(graph),
        class_shapes: typed.intersection(&classes).copied().collect(),
        classes,
        allowed_by_type: None,
        open_functions: 0,
        ids: Map::default(),
        faults: Vec::new(),
    };
    let targeting: BTreeSet<Id> = TARGETING.iter().flat_map(|name| graph.subjects_of(name)).collect();
    let mut roots: Vec<ShapeId> = Vec::new();
    for &node in typed.union(&targeting) {
        let shape = parser.declare(node);
        if targeting.contains(&node) || parser.class_shapes.contains(&node) {
            roots.push(shape);
        }
    }
    parser.parse_from(0);
    // A shape with no type that nothing uses checks nothing, but its constraints count towards the total of a cover.
    let next = parser.shapes.shapes.len();
    graph.subjects_of("property").for_each(|node| _ = parser.declare(node));
    parser.parse_from(next);
    parser.rdfs();
    let cycle_faults = recursion::analyse(&mut parser.shapes);
    for (shape, fault) in cycle_faults {
        graph.site.set(Site::node(parser.shapes[shape].node));
        parser.note(shape, Loss::Constraint, fault);
    }
    parser.stray_terms();
    parser.judge_faults(roots)?;
    identity::assign_keys(&mut parser.shapes, terms, index);
    parser.spread_unknowns()?;
    graph.warnings.take().into_iter().for_each(|warning| run.warn(warning));
    parser.shapes.remarks = graph.remarks.take();
    Ok(parser.shapes)
}

impl Parser<'_> {
    /// Parses the shapes from this position on, and those that they name.
    fn parse_from(&mut self, mut next: usize) {
        while next < self.shapes.shapes.len() {
            let shape = ShapeId(next as u32);
            // A shape that the parser made up is whole already.
            if self.ids.get(&self.shapes[shape].node) == Some(&shape) {
                self.shape(shape);
            }
            next += 1;
        }
    }

    fn declare(&mut self, node: Id) -> ShapeId {
        if let Some(&known) = self.ids.get(&node) {
            return known;
        }
        let shape = self.add_shape(node);
        self.ids.insert(node, shape);
        shape
    }

    pub fn add_shape(&mut self, node: Id) -> ShapeId {
        self.shapes.shapes.push(Shape { node, severity: self.graph.sh("Violation"), ..Shape::default() });
        ShapeId(self.shapes.shapes.len() as u32 - 1)
    }

    /// The shape that a parameter names. It is parsed in its turn.
    pub fn shape_at(&mut self, name: &str, node: Id) -> Parsed<ShapeId> {
        if self.graph.terms.is_literal(node) { self.graph.wrong(name, "a shape", node) } else { Ok(self.declare(node)) }
    }

    pub fn path(&mut self, node: Id) -> Parsed<PathId> {
        Ok(self.add_path(Path::parse(self.graph, node)?))
    }

    pub fn add_path(&mut self, path: Path) -> PathId {
        self.shapes.paths.push(path);
        PathId(self.shapes.paths.len() as u32 - 1)
    }

    pub fn add(&mut self, shape: ShapeId, check: Check) {
        let is_advice = self.is_advice(shape, &check);
        if is_advice && !self.settings.keeps_advice {
            return;
        }
        let id = ConstraintId(self.shapes.constraints.len() as u32);
        self.shapes.constraints.push(Constraint { shape, check, key: 0, is_advice });
        self.shapes.shapes[shape.index()].constraints.push(id);
    }

    fn is_advice(&self, shape: ShapeId, check: &Check) -> bool {
        let severity = match check {
            // Its results are those of the property shape.
            Check::Property(_) => return false,
            Check::Select(Validator { severity: Some(own), .. }) => *own,
            _ => self.shapes[shape].severity,
        };
        matches!(self.graph.sh_name(severity), Some("Debug" | "Trace"))
            && !self.settings.was_skipped("counts as a failure")
    }

    fn shape(&mut self, id: ShapeId) {
        let (graph, node) = (self.graph, self.shapes[id].node);
        graph.visit(node, "deactivated");
        if self.attempt(id, Loss::Whole, |_| graph.flag(node, "deactivated")) != Some(false) {
            return;
        }
        graph.visit(node, "path");
        let path =
            self.attempt(id, Loss::Path, |parser| graph.one(node, "path")?.map(|path| parser.path(path)).transpose());
        graph.visit(node, "severity");
        let severity = self.attempt(id, Loss::Severity, |_| {
            graph.one(node, "severity")?.map(|severity| graph.iri("severity", severity)).transpose()
        });
        let shape = &mut self.shapes.shapes[id.index()];
        shape.path = path.flatten();
        shape.messages = graph.all(node, "message").collect();
        shape.severity = severity.flatten().unwrap_or(shape.severity);
        self.targets(id);
        self.unread_terms(id);
        // With `sh:values`, the path does not tell the value nodes.
        let has_values = path.is_some() && !graph.has(node, "values");
        for &(predicate, value) in graph.index.properties(node) {
            graph.site.set(Triple::new(node, predicate, value).into());
            match graph.sh_name(predicate) {
                Some("rule") if self.settings.infer => self.attempt(id, Loss::Rule(value), |parser| {
                    parser.rule(id, value).map_err(|fault| graph.within_named(fault, "the rule", value))
                }),
                Some(name) if has_values => {
                    self.attempt(id, Loss::Constraint, |parser| parser.constraint(id, name, value))
                }
                _ => None,
            };
        }
        if has_values {
            self.custom_constraints(id);
        }
    }

    fn constraint(&mut self, shape: ShapeId, name: &str, value: Id) -> Parsed<()> {
        let graph = self.graph;
        match name {
            "sparql" => {
                self.sparql_constraint(shape, value).map_err(|fault| graph.within_named(fault, "the constraint", value))
            }
            "expression" => self.expression_constraint(shape, value),
            "js" => unsupported("a SHACL-JS constraint"),
            "subsetOf" | "someValue" if self.settings.was_skipped(&format!("uses sh:{name}")) => {
                unsupported(format!("sh:{name}"))
            }
            _ => self.core_constraint(shape, name, value),
        }
    }

    pub fn property(&mut self, node: Id) -> Parsed<ShapeId> {
        let graph = self.graph;
        let shape = self.shape_at("property", node)?;
        if !graph.has(node, "path") && !graph.flag(node, "deactivated")? {
            if graph.has_shacl(node) {
                return ill(format!("its property shape {} has no sh:path", graph.outline(node)));
            }
            if self.settings.unmet_imports.is_empty() {
                let name = graph.describe(node);
                graph.warn(format!("the shape {name} is not defined, so every node conforms to it [undefined-shape]"));
            }
        }
        Ok(shape)
    }
}
