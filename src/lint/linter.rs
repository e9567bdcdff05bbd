//! What the rules look at.

use super::{
    Flaw,
    finding::Occurrence,
    ontology::Ontology,
    uses::{self, Use},
};
use crate::{
    engine::{Model, Validator},
    find::{Clashing, Logic, Prover, Translation},
    rdf::{Id, Terms, Triple, read::Place, turtle},
    shapes::{Check, Component, ConstraintId, Graph, Remark, Severity, ShapeId, Shapes, Site, Topic},
    support::{Set, error::Result, text::shortened},
    world::World,
};
use std::cell::OnceCell;

pub(super) struct Linter<'a> {
    pub world: &'a World,
    pub terms: &'a Terms<'a>,
    pub shapes: &'a Shapes,
    pub graph: Graph<'a>,
    pub ontology: Ontology<'a>,
    pub uses: Vec<Use>,
    pub validator: Validator<'a>,
    /// Of the shapes with no data.
    model: &'a Model,
    clashes: OnceCell<Vec<Clashing>>,
}

impl<'a> Linter<'a> {
    pub fn new(world: &'a World, model: &'a Model, terms: &'a Terms<'a>) -> Self {
        let (graph, shapes) = (Graph::new(terms, &world.shapes_graph, &world.prefixes), world.shapes());
        let uses = uses::all(&graph, shapes);
        let ontology = Ontology::new(terms, &world.shapes_graph, &world.ontology);
        Self {
            world,
            terms,
            shapes,
            graph,
            ontology,
            uses,
            validator: model.validator(terms),
            model,
            clashes: OnceCell::new(),
        }
    }

    /// An error if a pattern or a query passed a limit.
    pub fn finish(&self) -> Result<()> {
        self.validator.finish()
    }

    pub fn with_prover<T>(&self, work: impl FnOnce(&Prover) -> T) -> T {
        let logic = Logic::new(self.terms);
        let translation = Translation::new(&logic, self.model);
        work(&Prover::new(&translation, &self.world.shapes_graph))
    }

    pub fn clashes(&self) -> &[Clashing] {
        self.clashes.get_or_init(|| self.with_prover(|prover| prover.clashes()))
    }

    /// It is placed at a constraint of the shape that is hit, if one takes part.
    pub fn flaw_of(&self, clash: &Clashing) -> Flaw {
        let shapes = self.shapes;
        let is_own =
            |constraint: &&ConstraintId| self.world.owner(shapes[**constraint].shape) == self.world.owner(clash.shape);
        let site =
            clash.constraints.iter().rfind(is_own).map_or(Site::node(shapes[clash.shape].node), |&own| self.site(own));
        // A shape may be there to warn of whatever it meets.
        let is_advisory = clash.constraints.iter().any(|&own| shapes.severity(own, self.terms) < Severity::Violation);
        Flaw::new(site, clash.sentence(self.world)).mild(is_advisory)
    }

    /// A term as Turtle would write it.
    pub fn name(&self, term: Id) -> String {
        match self.terms.is_blank(term) {
            true => "[…]".to_owned(),
            false => shortened(&turtle::short(&self.world.prefixes, self.terms.text(term)), 120).into_owned(),
        }
    }

    /// Those of the shapes graph with the predicate `sh:NAME`.
    pub fn triples(&self, name: &str) -> impl Iterator<Item = Triple> + use<'a> {
        let (index, predicate) = (self.graph.index, self.graph.predicates.get(name).copied());
        predicate.into_iter().flat_map(move |p| index.pairs(p).iter().map(move |&(s, o)| Triple::new(s, p, o)))
    }

    /// The `rdf:first` triples of a list, as far as it is one.
    pub fn cells(&self, list: Id) -> Vec<Triple> {
        let (index, vocab, mut seen) = (self.graph.index, self.terms.vocab(), Set::default());
        let cells = std::iter::successors(Some(list), |&cell| index.objects(cell, vocab.rest).next());
        let firsts = |cell| index.objects(cell, vocab.first).map(move |member| Triple::new(cell, vocab.first, member));
        cells.take_while(|&cell| seen.insert(cell)).flat_map(firsts).collect()
    }

    /// What the parser has said on a topic.
    pub fn remarks(&self, topic: Topic) -> impl Iterator<Item = Flaw> {
        let own = self.shapes.remarks.iter().filter(move |remark| remark.topic == topic);
        own.map(|Remark { site, message, .. }| Flaw::new(*site, message))
    }

    /// The constraints that shapes have, with their checks.
    pub fn checks(&self) -> impl Iterator<Item = (ConstraintId, &'a Check)> + use<'a> {
        let shapes = self.shapes;
        shapes.shapes.iter().flat_map(|shape| &shape.constraints).map(move |&id| (id, &shapes[id].check))
    }

    /// Where a constraint is written.
    pub fn site(&self, constraint: ConstraintId) -> Site {
        let (node, check) = (self.shapes.source(constraint).node, &self.shapes[constraint].check);
        let predicate = match check.component() {
            Component::Shacl("SPARQL") => self.graph.sh("sparql"),
            Component::Shacl(name) => self.graph.sh(&(name[..1].to_ascii_lowercase() + &name[1..])),
            Component::Custom(_) => return Site::node(node),
        };
        let value = match check {
            Check::Class(term) | Check::Datatype(term) | Check::HasValue(term) | Check::Range(_, term) => Some(*term),
            Check::Node(shape) | Check::Not(shape) => Some(self.shapes[*shape].node),
            Check::Pattern(regex) => self
                .graph
                .all(node, "pattern")
                .find(|&text| self.terms.string(text).is_some_and(|it| it == regex.pattern)),
            _ => None,
        };
        Site { value, ..Site::property(node, predicate) }
    }

    /// Whether some shape above this one asks that a node does not conform, counts those that do, or only asks
    /// whether it does.
    pub fn is_under_negation(&self, shape: ShapeId) -> bool {
        let shapes = self.shapes;
        let negates = |&user: &ConstraintId| matches!(shapes[user].check, Check::Not(_) | Check::Qualified { .. });
        shapes.above([shape]).into_iter().any(|own| self.is_condition(own) || shapes[own].users.iter().any(negates))
    }

    /// Unlike `engine::is_negated`, this leaves out a shape that nothing uses: a library of shapes is still judged.
    fn is_condition(&self, shape: ShapeId) -> bool {
        let (graph, own) = (&self.graph, &self.shapes[shape]);
        let is_asking = |name| matches!(name, "condition" | "filterShape" | "targetWhere");
        own.targets.is_empty()
            && own.users.is_empty()
            && graph.index.referrers(own.node).iter().any(|pair| graph.sh_name(pair.0).is_some_and(is_asking))
    }

    /// Whether a node is a shape with no path, and no property.
    pub fn is_node_shape(&self, node: Id) -> bool {
        let graph = &self.graph;
        let is_typed = || graph.index.contains(Triple::new(node, self.terms.vocab().rdf_type, graph.sh("NodeShape")));
        (graph.has(node, "property") || graph.has(node, "targetClass") || is_typed())
            && !graph.has(node, "path")
            && !self.ontology.is_property(node)
    }

    /// None if it is written in no file that the user named.
    pub fn occurrence(&self, site: Site) -> Option<Occurrence> {
        let is_described = !self.graph.index.properties(site.node).is_empty();
        let referrers = self.graph.index.referrers(site.node).iter().filter(|_| !is_described);
        let mut mentions = referrers.map(|&(predicate, user)| Triple::new(user, predicate, site.node).into());
        let place = self.place(site).or_else(|| mentions.find_map(|mention| self.place(mention)))?;
        let statement = site.predicate.into_iter().chain(site.value).map(|term| self.name(term));
        Some(Occurrence {
            file: place.file.to_string(),
            line: place.position.map(|position| position.line),
            column: place.position.map(|position| position.column),
            shape: self.whereabouts(site.node),
            statement: statement.collect::<Vec<_>>().join(" "),
        })
    }

    fn place(&self, site: Site) -> Option<&'a Place> {
        let places = &self.world.places;
        let key = |triple: &Triple| (triple.s, site.predicate.map(|_| triple.p), site.value.map(|_| triple.o));
        let wanted = (site.node, site.predicate, site.value);
        let from = &places[places.partition_point(|(triple, _)| key(triple) < wanted)..];
        from.iter().take_while(|(triple, _)| key(triple) == wanted).map(|(_, place)| place).min()
    }

    /// The nearest named node at or above this one, and the innermost path between them.
    fn whereabouts(&self, start: Id) -> String {
        let (mut node, mut path, mut seen) = (start, None, Set::default());
        loop {
            path = path.or_else(|| self.graph.all(node, "path").find(|&path| !self.terms.is_blank(path)));
            match self.graph.index.referrers(node).first() {
                Some(&(_, above)) if self.terms.is_blank(node) && seen.insert(above) => node = above,
                _ => break,
            }
        }
        let target = self.graph.all(node, "targetClass").next().filter(|_| self.terms.is_blank(node));
        let owner = target.map_or_else(|| self.name(node), |class| format!("[sh:targetClass {}]", self.name(class)));
        path.map_or(owner.clone(), |path| format!("{owner}, {}", self.name(path)))
    }
}
