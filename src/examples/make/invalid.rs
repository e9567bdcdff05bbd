//! Invalid examples, from cases.

use super::{
    Draft, Maker, Purpose,
    names::Names,
    point::Point,
    shrink::{Shrinker, standing_alone},
};
use crate::{
    engine::{Failure, Validator},
    examples::graph::Graph,
    explain::Explainer,
    rdf::{Delta, Id, Terms, Triple, literal},
    shapes::{Check, ShapeId, Target},
    support::{error::Result, text::shortened},
};

/// Other failures that a comment names.
const NAMED: usize = 3;
const MESSAGE_CHARACTERS: usize = 300;

impl Maker<'_> {
    /// None if the edited graph does not show the point in a file that stands alone.
    pub(super) fn shrunk_delta(&self, point: Point, terms: &Terms, effect: &Delta<Triple>) -> Result<Option<Draft>> {
        let world = self.world;
        let (failures, overlay) = (world.model.check(terms, effect)?, world.model.edited(terms, effect)?.overlay);
        let view = world.model.view(terms).with(&overlay);
        let validator = Validator::new(&world.model.program, view);
        // The result in which the point lies nearest to the top.
        let depth = |failure: &Failure| match point {
            Point::Constraint(own) => validator.causes(failure).find(|cause| cause.1.constraint == own).map(|it| it.0),
            _ => Some(0),
        };
        let results = failures.iter().filter_map(|failure| Some((depth(failure)?, failure)));
        let Some((_, result)) = results.min_by_key(|(depth, _)| *depth) else { return Ok(None) };

        let mut explainer = Explainer::new(&world.model.program, &world.shapes_graph, view);
        explainer.failure(result)?;
        for (_, cause) in validator.causes(result).skip(1) {
            explainer.constraint(cause.focus, cause.constraint)?;
        }
        self.shrunk(point, terms, standing_alone(world, terms, &mut explainer)?)
    }

    /// An example for one of a shape's targets: a bare focus, or else one that fails the shape in another example.
    pub(super) fn retargeted(&self, shape: ShapeId, position: usize, others: &[&str]) -> Result<Option<Draft>> {
        let (world, terms) = (self.world, &self.world.terms());
        let target = world.shapes()[shape].targets[position];
        let mut starts = vec![(Vec::new(), self.new_node(terms, "item"))];
        for text in others {
            let triples = self.parse(terms, text)?;
            let graph = Graph::new(world, terms, &triples)?;
            let failure = graph.failures().iter().find(|failure| failure.shape == shape);
            starts.extend(failure.map(|failure| (triples.clone(), failure.focus)));
        }
        for (mut triples, focus) in starts {
            triples.extend(self.selection(terms, target, focus));
            if let Some(draft) = self.shrunk(Point::Target(shape, position), terms, triples)? {
                return Ok(Some(draft));
            }
        }
        Ok(None)
    }

    fn new_node(&self, terms: &Terms, name: &str) -> Id {
        terms.intern_iri(&[self.namespace.unwrap_or_default(), name].concat())
    }

    /// The triple that makes a target select a node, if one is enough.
    fn selection(&self, terms: &Terms, target: Target, node: Id) -> Option<Triple> {
        let triple = match target {
            Target::Class(class) => Triple::new(node, terms.vocab().rdf_type, class),
            Target::SubjectsOf(predicate) => Triple::new(node, predicate, self.new_node(terms, "value")),
            Target::ObjectsOf(predicate) => Triple::new(self.new_node(terms, "owner"), predicate, node),
            _ => return None,
        };
        terms.is_legal(triple).then_some(triple)
    }

    fn shrunk(&self, point: Point, terms: &Terms, triples: Vec<Triple>) -> Result<Option<Draft>> {
        let (world, judge) = (self.world, |graph: &Graph| point.flaws(graph));
        let Some(mut best) = Shrinker::new(world, terms, &judge, triples)? else { return Ok(None) };
        best.shrink(self.namespace.is_some())?;
        if let Some(namespace) = self.namespace {
            for triples in self.shortcuts(point, terms, &best.triples)? {
                let Some(mut other) = Shrinker::new(world, terms, &judge, triples)? else { continue };
                other.shrink(true)?;
                if (other.flaws, other.triples.len()) < (best.flaws, best.triples.len()) {
                    best = other;
                }
            }
            if let Some((old, new)) = plainer(point, &Graph::new(world, terms, &best.triples)?) {
                best.replace(old, new)?;
            }
            best.renumber(namespace)?;
        }
        if matches!(point, Point::Target(..)) && best.flaws[0] > 0 {
            return Ok(None);
        }
        let graph = Graph::new(world, terms, &best.triples)?;
        let (failures, result) = (point.failures(&graph), &graph.failures()[0]);
        let names = Names::of_point(world, point, result.shape);
        let text = self.text(terms, &comment(point, &graph, &failures[0]), &best.triples, &[result.focus]);
        Ok(Some(Draft { purpose: Purpose::Invalid(point), names, text }))
    }

    /// A nested shape that has targets of its own needs none of the nodes that lead to it.
    fn shortcuts(&self, point: Point, terms: &Terms, triples: &[Triple]) -> Result<Vec<Vec<Triple>>> {
        let Point::Constraint(constraint) = point else { return Ok(Vec::new()) };
        let (shapes, graph) = (self.world.shapes(), Graph::new(self.world, terms, triples)?);
        if graph.failures().iter().any(|failure| failure.constraint == constraint) {
            return Ok(Vec::new());
        }
        let (node, owner) = (point.failures(&graph)[0].focus, self.world.owner(shapes[constraint].shape));
        let selections = shapes[owner].targets.iter().filter_map(|&target| self.selection(terms, target, node));
        let around = || triples.iter().copied().filter(|triple| triple.o != node);
        Ok(selections.map(|selection| around().chain([selection]).collect()).collect())
    }
}

/// Validators differ on which texts a datatype allows, and agree that a string is of another datatype.
fn plainer(point: Point, graph: &Graph) -> Option<(Id, Id)> {
    let (terms, failures) = (graph.terms, point.failures(graph));
    let Check::Datatype(datatype) = graph.world.shapes()[failures.first()?.constraint].check else { return None };
    let old = failures[0].value?;
    let value = terms.literal(old).filter(|value| Some(value.datatype) == terms.iri(datatype))?;
    Some((old, terms.intern(&literal::string(&value.lexical))))
}

fn comment(point: Point, graph: &Graph, failure: &Failure) -> Vec<String> {
    let (world, validator) = (graph.world, graph.validator());
    let complaint = world.complaint(&validator, failure);
    let mut lines = vec![
        format!("Invalid: {}.", complaint.fact),
        shortened(&complaint.message, MESSAGE_CHARACTERS).into_owned(),
        format!("{}: {}", complaint.severity, complaint.name),
    ];
    if !matches!(point, Point::Constraint(_)) {
        lines.push(format!("It is checked only through {}.", point.label(world)));
    }
    let mut others = Vec::new();
    for result in graph.failures().iter().filter(|result| result.constraint != failure.constraint) {
        let holds_it = validator.causes(result).any(|(_, cause)| cause.constraint == failure.constraint);
        let lead = if holds_it { "It is reported as" } else { "It also fails" };
        others.push(format!("{lead} {}.", world.name(result.constraint)));
    }
    others.sort();
    others.dedup();
    let rest = others.len().saturating_sub(NAMED);
    lines.extend(others.into_iter().take(NAMED));
    lines.extend((rest > 0).then(|| format!("It fails {rest} more, which the manifest lists.")));
    lines
}
