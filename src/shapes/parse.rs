//! Finds the shapes in a graph, parses each, and decides what their faults mean.

use super::{
    Check, Constraint, ConstraintId, Head, Path, PathId, Shape, ShapeId, Shapes,
    components::Declared,
    graph::{Fault, Graph, Parsed, ill, unsupported},
    identity, recursion,
};
use crate::{
    rdf::{Id, Index, Prefixes, Terms},
    support::{
        Map, Set,
        error::{Error, Result},
        run::Run,
    },
};
use std::collections::BTreeSet;

pub struct Settings<'a> {
    pub infer: bool,
    pub skip_unsupported: bool,
    /// For messages.
    pub prefixes: &'a Prefixes,
    /// Each `@prefix` of the shapes files.
    pub declared_prefixes: &'a [(String, String)],
}

pub(super) struct Parser<'a> {
    pub graph: &'a Graph<'a>,
    pub settings: &'a Settings<'a>,
    pub shapes: Shapes,
    pub components: Vec<Declared>,
    /// Nodes that are both a shape and a class.
    pub class_shapes: BTreeSet<Id>,
    /// Functions whose queries are being parsed.
    pub open_functions: usize,
    ids: Map<Id, ShapeId>,
    faults: Vec<(ShapeId, Fault)>,
}

const TARGETING: [&str; 5] = ["targetClass", "targetNode", "targetSubjectsOf", "targetObjectsOf", "target"];

/// The predicates of the SHACL, SHACL-AF and SHACL-JS vocabularies.
const KNOWN: &str = "alternativePath and annotationProperty annotationValue annotationVarName ask class closed condition \
    conforms construct datatype deactivated declare defaultValue description detail disjoint entailment equals expression \
    filterShape flags focusNode group hasValue ignoredProperties in intersection inversePath js jsFunctionName jsLibrary \
    jsLibraryURL labelTemplate languageIn lessThan lessThanOrEquals maxCount maxExclusive maxInclusive maxLength message \
    minCount minExclusive minInclusive minLength name namespace node nodeKind nodeValidator nodes not object oneOrMorePath \
    optional or order parameter path pattern predicate prefix prefixes property propertyValidator qualifiedMaxCount \
    qualifiedMinCount qualifiedValueShape qualifiedValueShapesDisjoint result resultAnnotation resultMessage resultPath \
    resultSeverity returnType rule select severity shapesGraph shapesGraphWellFormed sourceConstraint \
    sourceConstraintComponent sourceShape sparql subject suggestedShapesGraph target targetClass targetNode targetObjectsOf \
    targetSubjectsOf union uniqueLang update validator value xone zeroOrMorePath zeroOrOnePath";

pub fn parse(terms: &Terms, index: &Index, settings: &Settings, run: Run) -> Result<Shapes> {
    let graph = &Graph::new(terms, index, settings.prefixes);
    let typed = graph.instances([graph.sh("NodeShape"), graph.sh("PropertyShape")]);
    let mut parser = Parser {
        graph,
        settings,
        shapes: Shapes::default(),
        components: Declared::all(graph),
        class_shapes: typed.intersection(&graph.classes()).copied().collect(),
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
    let mut next = 0;
    while next < parser.shapes.shapes.len() {
        let shape = ShapeId(next as u32);
        parser.attempt(shape, |parser| parser.shape(shape));
        next += 1;
    }
    let cycle_faults = recursion::analyse(&mut parser.shapes);
    parser.faults.extend(cycle_faults);
    parser.judge_faults(roots)?;
    for name in graph.predicates.keys().filter(|name| !KNOWN.split(' ').any(|known| known == **name)) {
        graph.warn(format!("sh:{name} is not a term of SHACL, and is ignored"));
    }
    graph.warnings.take().into_iter().for_each(|warning| run.warn(warning));
    identity::assign_keys(&mut parser.shapes, terms, index);
    Ok(parser.shapes)
}

impl Parser<'_> {
    fn declare(&mut self, node: Id) -> ShapeId {
        *self.ids.entry(node).or_insert_with(|| {
            self.shapes.shapes.push(Shape { node, ..Shape::default() });
            ShapeId(self.shapes.shapes.len() as u32 - 1)
        })
    }

    /// The shape that a parameter names. It is parsed in its turn.
    pub fn shape_at(&mut self, name: &str, node: Id) -> Parsed<ShapeId> {
        if self.graph.terms.is_literal(node) { self.graph.wrong(name, "a shape", node) } else { Ok(self.declare(node)) }
    }

    pub fn path(&mut self, node: Id) -> Parsed<PathId> {
        self.shapes.paths.push(Path::parse(self.graph, node)?);
        Ok(PathId(self.shapes.paths.len() as u32 - 1))
    }

    /// Parses one part of a shape. If it has a fault, that is noted and the rest goes on.
    pub fn attempt(&mut self, shape: ShapeId, part: impl FnOnce(&mut Self) -> Parsed<()>) {
        if let Err(fault) = part(self) {
            self.faults.push((shape, fault));
        }
    }

    pub fn add(&mut self, shape: ShapeId, check: Check) {
        let id = ConstraintId(self.shapes.constraints.len() as u32);
        self.shapes.constraints.push(Constraint { shape, check, key: 0 });
        self.shapes.shapes[shape.index()].constraints.push(id);
    }

    fn shape(&mut self, id: ShapeId) -> Parsed<()> {
        let (graph, node) = (self.graph, self.shapes[id].node);
        if graph.flag(node, "deactivated")? {
            return Ok(());
        }
        let path = graph.one(node, "path")?.map(|path| self.path(path)).transpose()?;
        let shape = &mut self.shapes.shapes[id.index()];
        shape.path = path;
        shape.messages = graph.all(node, "message").collect();
        shape.severity =
            graph.iri("severity", graph.one(node, "severity")?.unwrap_or_else(|| graph.sh("Violation")))?;
        self.targets(id);
        for &(predicate, value) in graph.index.properties(node) {
            match graph.sh_name(predicate) {
                Some("sparql") => self.attempt(id, |parser| parser.sparql_constraint(id, value)),
                Some("expression") => self.attempt(id, |parser| parser.expression_constraint(id, value)),
                Some("rule") if self.settings.infer => self.attempt(id, |parser| parser.rule(id, value)),
                Some("js") => self.attempt(id, |_| unsupported("a SHACL-JS constraint")),
                Some(name) => self.attempt(id, |parser| parser.core_constraint(id, name, value)),
                None => {}
            }
        }
        self.custom_constraints(id);
        Ok(())
    }

    pub fn property(&mut self, node: Id) -> Parsed<ShapeId> {
        let graph = self.graph;
        let shape = self.shape_at("property", node)?;
        if !graph.has(node, "path") && !graph.flag(node, "deactivated")? {
            if graph.index.properties(node).iter().any(|&(predicate, _)| graph.sh_name(predicate).is_some()) {
                return ill(format!("its property shape {} has no sh:path", graph.name(node)));
            }
            graph.warn(format!("the property shape {} is not defined, so it checks nothing", graph.describe(node)));
        }
        Ok(shape)
    }

    /// The shapes that validation or a rule can come to.
    fn reachable(&self, mut pending: Vec<ShapeId>) -> Set<ShapeId> {
        for rule in self.shapes.rules.iter().filter(|rule| !self.shapes[rule.shape].targets.is_empty()) {
            pending.extend(&rule.conditions);
            if let Head::Triple(parts) = &rule.head {
                pending.extend(parts.iter().flat_map(|part| part.filter_shapes()));
            }
        }
        let mut reached = Set::default();
        while let Some(shape) = pending.pop() {
            if reached.insert(shape) {
                pending.extend(recursion::successors(&self.shapes, shape));
            }
        }
        reached
    }

    fn judge_faults(&mut self, roots: Vec<ShapeId>) -> Result<()> {
        let (graph, reachable) = (self.graph, self.reachable(roots));
        let mut unsupported = Vec::new();
        for (shape, fault) in std::mem::take(&mut self.faults) {
            let name = graph.describe(self.shapes[shape].node);
            match (fault, reachable.contains(&shape)) {
                (Fault::IllFormed(why), true) => {
                    return Err(Error::input(format!("shape {name} is ill-formed: {why}")));
                }
                (Fault::Unsupported(what), true) => unsupported.push(format!("shape {name} uses {what}")),
                (Fault::IllFormed(why), false) => {
                    graph.warn(format!("shape {name} is ill-formed, but no target leads to it: {why}"))
                }
                (Fault::Unsupported(what), false) => {
                    graph.warn(format!("shape {name} uses {what}, but no target leads to it"))
                }
            }
        }
        let regimes = graph.subjects_of("entailment").flat_map(|node| graph.all(node, "entailment"));
        for regime in regimes.filter(|&regime| graph.sh_name(regime) != Some("Rules")) {
            unsupported.push(format!("the shapes ask for sh:entailment {}", graph.name(regime)));
        }
        for what in unsupported {
            if !self.settings.skip_unsupported {
                return Err(Error::input(format!(
                    "{what}, which cannot be evaluated; pass --on-unsupported skip to go on without it"
                )));
            }
            graph.warn(format!("{what}, which cannot be evaluated and is skipped"));
            self.shapes.skipped.insert(what);
        }
        Ok(())
    }
}
