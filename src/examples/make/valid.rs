//! Valid examples, from the foci of the world that have edges.

use super::{
    Draft, Maker, Purpose,
    edge::{Edge, Gauge, Site},
    names::{Names, home},
    shrink::{Shrinker, standing_alone},
};
use crate::{
    examples::graph::Graph,
    explain::Explainer,
    rdf::{Id, Terms},
    shapes::{Check, ConstraintId, ShapeId},
    support::{Map, Set, error::Result},
    world::World,
};
use std::collections::{BTreeMap, BTreeSet};

/// Foci that are tried for an edge which none of them has, and which only shrinking can bring out.
const TRIES: usize = 3;

/// The edges that go into one file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// A shape's node with only what is required.
    Minimal(ShapeId),
    /// Its optional properties, with as many values as are allowed.
    Full(ShapeId),
    /// The kinds of node that it allows.
    Kinds(ShapeId),
    Ways(ShapeId),
    Constraint(ConstraintId),
    /// A property shape whose fewest values no other example has.
    Fewest(ShapeId),
}

impl Topic {
    /// Topics of an earlier round have many of the later ones' edges on the way.
    pub const ROUNDS: usize = 4;

    fn round(self) -> usize {
        match self {
            Self::Minimal(_) => 0,
            Self::Full(_) => 1,
            Self::Kinds(_) | Self::Ways(_) | Self::Constraint(_) => 2,
            Self::Fewest(_) => 3,
        }
    }

    /// `root` is a targeted shape from which the edge is reached.
    fn of(world: &World, edge: Edge, root: ShapeId) -> Option<Self> {
        let shapes = world.shapes();
        let home = home(world, edge.shape(shapes), root);
        Some(match edge {
            Edge::Reached(shape) => {
                let has_nodes = !shapes[shape].targets.is_empty() || shapes.properties(shape).next().is_some();
                return (shape == home && has_nodes).then_some(Self::Minimal(shape));
            }
            Edge::Fewest(shape) => Self::Fewest(shape),
            Edge::Used(_) | Edge::Several(_) => Self::Full(home),
            Edge::Way(shape, _) => Self::Ways(shape),
            Edge::Bound(own) | Edge::Member(own, _) | Edge::Negated(own) => match shapes[own].check {
                Check::Count(_) if matches!(edge, Edge::Bound(_)) => Self::Full(home),
                Check::NodeKind(_) if matches!(edge, Edge::Member(..)) => Self::Kinds(home),
                _ => Self::Constraint(own),
            },
        })
    }

    pub fn label(self, world: &World) -> String {
        match self {
            Self::Minimal(shape) => format!("only what {} requires", world.shape_name(shape)),
            Self::Full(shape) => format!("optional and repeated values that {} allows", world.shape_name(shape)),
            Self::Kinds(shape) => format!("the kinds of node that {} allows", world.shape_name(shape)),
            Self::Ways(shape) => format!("each alternative of {}", path_words(world, shape)),
            Self::Fewest(shape) => format!("as few values as can be for {}", path_words(world, shape)),
            Self::Constraint(constraint) => match world.shapes()[constraint].check {
                Check::In(_) | Check::LanguageIn(_) => format!("the members of {}", world.name(constraint)),
                Check::Or(_) | Check::Xone(_) => format!("the branches of {}", world.name(constraint)),
                _ => format!("the edge of {}", world.name(constraint)),
            },
        }
    }
}

fn path_words(world: &World, shape: ShapeId) -> String {
    let path = world.shapes().path_of(shape).map(|path| path.sparql(&world.terms())).unwrap_or_default();
    format!("{} in {}", world.prefixes.shorten_all(&path), world.shape_name(world.owner(shape)))
}

/// The edges that the world has, and the foci that have them.
pub struct Supply {
    pub gauge: Gauge,
    foci: BTreeMap<Edge, Vec<Site>>,
}

/// An example to make.
pub struct Order {
    pub topic: Topic,
    pub names: Names,
    pub edges: Vec<Edge>,
}

impl Supply {
    pub fn new(world: &World) -> Result<Self> {
        let terms = world.terms();
        let validator = world.model.validator(&terms);
        let (gauge, mut foci) = (Gauge::new(&validator), BTreeMap::<Edge, Vec<Site>>::new());
        gauge.each(&validator, &mut |root, edge| {
            foci.entry(edge).or_default().push(root);
            if matches!(edge, Edge::Used(_)) {
                foci.entry(Edge::Fewest(edge.shape(world.shapes()))).or_default();
            }
        });
        validator.finish().map(|()| Self { gauge, foci })
    }

    fn foci(&self, world: &World, edge: Edge) -> &[Site] {
        match &self.foci[&edge][..] {
            [] => &self.foci[&Edge::Reached(edge.shape(world.shapes()))],
            foci => foci,
        }
    }

    /// The examples of one round for the edges that are not `held`. A minimal one is also wanted if it `is_missing`.
    pub fn orders(
        &self,
        world: &World,
        round: usize,
        held: &Set<Edge>,
        is_missing: impl Fn(&Names) -> bool,
    ) -> Vec<Order> {
        let mut topics = BTreeMap::<Topic, Vec<Edge>>::new();
        for &edge in self.foci.keys().filter(|&edge| matches!(edge, Edge::Reached(_)) || !held.contains(edge)) {
            let topic = Topic::of(world, edge, self.foci(world, edge)[0].1).filter(|topic| topic.round() == round);
            topic.into_iter().for_each(|topic| topics.entry(topic).or_default().push(edge));
        }
        let order = |(topic, edges): (Topic, Vec<Edge>)| {
            let (shape, root) = (edges[0].shape(world.shapes()), self.foci(world, edges[0])[0].1);
            Order { topic, names: Names::of_topic(world, topic, shape, root), edges }
        };
        let is_wanted = |order: &Order| !held.contains(&order.edges[0]) || is_missing(&order.names);
        topics.into_iter().map(order).filter(is_wanted).collect()
    }

    /// Few foci that have all the edges between them.
    fn choose(&self, world: &World, edges: &[Edge]) -> Vec<Site> {
        let (mut left, mut chosen) = (BTreeSet::from_iter(edges.iter().copied()), Vec::new());
        let mut offers = Map::<Site, BTreeSet<Edge>>::default();
        for &edge in edges {
            self.foci(world, edge).iter().for_each(|&site| _ = offers.entry(site).or_default().insert(edge));
        }
        while let Some(&edge) = left.first() {
            let gain = |site: &&Site| offers[*site].intersection(&left).count();
            let Some(&best) = self.foci(world, edge).iter().rev().max_by_key(gain) else { break };
            left.retain(|edge| !offers[&best].contains(edge));
            chosen.push(best);
        }
        chosen
    }
}

impl Maker<'_> {
    /// None if no file that stands alone has any of its edges.
    pub(super) fn filled(&self, supply: &Supply, order: &Order) -> Result<Option<Draft>> {
        let (world, first) = (self.world, order.edges[0]);
        let mut choices = vec![supply.choose(world, &order.edges)];
        choices.extend(supply.foci(world, first).iter().take(TRIES).map(|&site| vec![site]));
        choices.dedup();
        for sites in choices {
            if let Some(text) = self.shrunk_foci(supply, order, &world.terms(), &sites)? {
                return Ok(Some(Draft { purpose: Purpose::Valid(order.topic), names: order.names.clone(), text }));
            }
        }
        Ok(None)
    }

    fn shrunk_foci(&self, supply: &Supply, order: &Order, terms: &Terms, sites: &[Site]) -> Result<Option<String>> {
        let world = self.world;
        let mut explainer = Explainer::new(&world.model.program, &world.shapes_graph, world.model.view(terms));
        for &(focus, shape) in sites {
            explainer.target(focus, shape)?;
            explainer.verdict(focus, shape)?;
        }
        let triples = standing_alone(world, terms, &mut explainer)?;
        let reached = Edge::Reached(order.edges[0].shape(world.shapes()));
        let judge = |graph: &Graph| {
            let edges = supply.gauge.edges(&graph.validator());
            let missing = order.edges.iter().filter(|&edge| !edges.contains(edge)).count();
            let is_on_topic = missing < order.edges.len() || edges.contains(&reached);
            Ok(is_on_topic.then_some([graph.failures().len(), missing, 0, 0]))
        };
        let Some(mut shrinker) = Shrinker::new(world, terms, &judge, triples)? else { return Ok(None) };
        if let (Topic::Fewest(shape), [_, 1, ..]) = (order.topic, shrinker.flaws) {
            let predicate = world.shapes().path_of(shape).and_then(|path| path.predicate());
            shrinker.drop_all(|triple| Some(triple.p) == predicate)?;
        }
        shrinker.shrink(self.namespace.is_some())?;
        self.namespace.map(|namespace| shrinker.renumber(namespace)).transpose()?;
        if shrinker.flaws[0] > 0 || shrinker.flaws[1] == order.edges.len() {
            return Ok(None);
        }
        let graph = Graph::new(world, terms, &shrinker.triples)?;
        let mut first: Vec<Id> = graph.validator().foci(sites[0].1);
        first.sort_by(|&a, &b| terms.order(a, b));
        Ok(Some(self.text(terms, &[format!("Valid: {}.", order.topic.label(world))], &shrinker.triples, &first)))
    }
}
