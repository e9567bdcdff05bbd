//! What the data usually does, and so what a node is likely to have: the values of similar nodes, the links that
//! come in pairs, and the nodes that lack a link which their kind has.

use super::resemblance::stem;
use crate::{
    query::Step,
    rdf::{Id, Index, Store, Terms, Triple},
    support::{Map, hash},
};
use std::sync::OnceLock;

/// About this many triples of a predicate are counted, chosen by the hash of their node.
const COUNTED: usize = 1 << 16;
/// Links looked at to learn what goes with them, and neighbours looked at for each.
const LINKS: usize = 32;
const NEIGHBOURS: usize = 256;
/// Unlinked nodes kept for each set of classes. Past a few, none stands out.
const VACANT: usize = 16;
/// Nodes whose traits are kept, besides the hubs. Those of any other cost little to work out again.
const KEPT: usize = 1 << 17;

/// The asserted triples of one graph. Each part is learnt when it is first asked for, and shared by all threads.
pub struct Habits<'g> {
    graph: &'g Index,
    nodes: OnceLock<Nodes>,
    steps: Map<Step, OnceLock<Habit>>,
}

/// Hashes of what makes nodes similar.
#[derive(Clone, Copy, Default)]
struct Traits {
    classes: u64,
    /// A sum over the steps that lead from it, so that one can be taken out.
    steps: u64,
    stem: Option<u64>,
}

#[derive(Default)]
struct Nodes {
    traits: Map<Id, Traits>,
    by_classes: Map<u64, Vec<Id>>,
}

/// Similar nodes that have values for a step.
#[derive(Default)]
struct Peers {
    size: u32,
    /// Sorted, each with the number of nodes that have it.
    values: Vec<(Id, u32)>,
}

#[derive(Default)]
struct Habit {
    /// One node in this many is counted.
    stride: u64,
    peers: Map<u64, Peers>,
    /// Other steps that mostly join the same two nodes.
    echoes: Vec<Step>,
    /// Whether a value mostly belongs to one node.
    is_exclusive: bool,
    /// For the classes of each value: the nodes with just those classes that are nobody's value.
    vacant: Map<u64, Vec<Id>>,
}

/// Four in five.
fn is_most(part: usize, whole: usize) -> bool {
    whole > 0 && 5 * part >= 4 * whole
}

fn step_hash(terms: &Terms, step: Step) -> u64 {
    hash::pair(terms.hash(step.predicate), step.is_inverse.into())
}

impl<'g> Habits<'g> {
    pub fn new(graph: &'g Index) -> Self {
        let both = |&predicate: &Id| [false, true].map(|is_inverse| (Step { predicate, is_inverse }, OnceLock::new()));
        Self { graph, nodes: OnceLock::new(), steps: graph.predicates().iter().flat_map(both).collect() }
    }

    /// The values of a step at a node, each beside the predicate.
    pub fn values(&self, node: Id, step: Step) -> &'g [(Id, Id)] {
        let run = if step.is_inverse { self.graph.referrers(node) } else { self.graph.properties(node) };
        let run = &run[run.partition_point(|pair| pair.0 < step.predicate)..];
        &run[..run.partition_point(|pair| pair.0 == step.predicate)]
    }

    /// The nodes at which `value` is a value of the step.
    pub fn holders(&self, step: Step, value: Id) -> &'g [(Id, Id)] {
        self.values(value, step.reversed())
    }

    /// The share that have `value`, of the other nodes that are most like this one and have the step.
    pub fn share(&self, terms: &Terms, node: Id, step: Step, value: Id) -> f64 {
        let Some((peers, is_among)) = self.peers(terms, node, step) else { return 0.0 };
        let count = peers.values.binary_search_by_key(&value, |entry| entry.0).map_or(0, |at| peers.values[at].1);
        let own = u32::from(is_among && self.graph.contains(step.triple(node, value)));
        f64::from(count - own) / f64::from(peers.size - u32::from(is_among))
    }

    /// The link by which one of the similar nodes has a value: that of the nearest by name.
    pub fn witness(&self, terms: &Terms, node: Id, step: Step, value: Id) -> Option<Triple> {
        let (habit, holders) = (self.habit(terms, step)?, self.holders(step, value));
        let has_values = !self.values(node, step).is_empty();
        let is_among = has_values && terms.hash(node).is_multiple_of(habit.stride);
        let is_enough = |&(key, least): &(u64, u32)| {
            habit.peers.get(&key).is_some_and(|peers| peers.size >= least + u32::from(is_among))
        };
        let (group, _) = self.groups(terms, node, step, has_values).find(is_enough)?;
        // The order is the same whether or not the node has the value, so a task shows the one that evidence names.
        let before = holders.partition_point(|holder| holder.1 < node);
        let after = holders.partition_point(|holder| holder.1 <= node);
        let around = (0..NEIGHBOURS).flat_map(|distance| [before.wrapping_sub(distance + 1), after + distance]);
        let mut others = around.filter_map(|at| holders.get(at)).map(|holder| holder.1);
        let peer = others.find(|&other| self.groups(terms, other, step, true).any(|(key, _)| key == group))?;
        Some(step.triple(peer, value))
    }

    /// The values that similar nodes have for a step, in no order.
    pub fn usual(&self, terms: &Terms, node: Id, step: Step) -> impl Iterator<Item = Id> {
        let peers = self.peers(terms, node, step).map(|found| found.0);
        peers
            .into_iter()
            .flat_map(|peers| peers.values.iter().filter(|entry| 5 * entry.1 >= peers.size).map(|entry| entry.0))
    }

    /// The nodes with just the classes of this one, itself among them, in the order of their text.
    pub fn kin(&self, terms: &Terms, node: Id) -> &[Id] {
        self.nodes(terms).by_classes.get(&self.classes(terms, node)).map_or(&[], Vec::as_slice)
    }

    /// Whether nearly all similar nodes have the value.
    pub fn expects(&self, terms: &Terms, node: Id, step: Step, value: Id) -> bool {
        self.share(terms, node, step, value) >= 0.8
    }

    /// Other steps that mostly join the same two nodes as this one does, such as its inverse.
    pub fn echoes(&self, terms: &Terms, step: Step) -> &[Step] {
        self.habit(terms, step).map_or(&[], |habit| &habit.echoes)
    }

    /// Whether a value of the step mostly belongs to one node alone.
    pub fn is_exclusive(&self, terms: &Terms, step: Step) -> bool {
        self.habit(terms, step).is_some_and(|habit| habit.is_exclusive)
    }

    /// Nodes that are nobody's value for the step, though others with their classes are. With `like`, only those
    /// with its classes. They are in no order.
    pub fn vacant(&self, terms: &Terms, step: Step, like: Option<Id>) -> impl Iterator<Item = Id> {
        let vacant = self.habit(terms, step).map(|habit| &habit.vacant);
        let own = like.and_then(|like| vacant?.get(&self.classes(terms, like)));
        own.into_iter()
            .chain(vacant.filter(|_| like.is_none()).into_iter().flat_map(|all| all.values()))
            .flatten()
            .copied()
    }

    /// The closest group that has enough other nodes to go by, and whether the node itself is counted in it.
    fn peers(&self, terms: &Terms, node: Id, step: Step) -> Option<(&Peers, bool)> {
        let habit = self.habit(terms, step)?;
        let has_values = !self.values(node, step).is_empty();
        let is_among = has_values && terms.hash(node).is_multiple_of(habit.stride);
        let mut groups = self.groups(terms, node, step, has_values);
        let enough = |(key, least)| habit.peers.get(&key).filter(|peers| peers.size >= least + u32::from(is_among));
        Some((groups.find_map(enough)?, is_among))
    }

    /// The keys of a node's groups, closest first, each with how many other nodes it takes to show a habit. They do
    /// not depend on the node's values for the step.
    fn groups(
        &self,
        terms: &Terms,
        node: Id,
        step: Step,
        has_values: bool,
    ) -> impl Iterator<Item = (u64, u32)> + use<> {
        let Traits { mut classes, mut steps, stem } = self.traits(terms, node);
        if step.predicate == terms.vocab().rdf_type {
            classes = 0;
        } else if has_values {
            steps = steps.wrapping_sub(step_hash(terms, step));
        }
        let alike = hash::pair(classes, steps);
        let namesakes = stem.into_iter().flat_map(move |stem| [alike, classes].map(|key| (hash::pair(key, stem), 1)));
        namesakes.chain([(alike, 2), (classes, 2)]).chain((classes != 0).then_some((0, 2)))
    }

    fn traits(&self, terms: &Terms, node: Id) -> Traits {
        self.nodes(terms).traits.get(&node).copied().unwrap_or_else(|| self.traits_of(terms, node))
    }

    /// A hash of a node's classes.
    pub fn classes(&self, terms: &Terms, node: Id) -> u64 {
        self.graph.objects(node, terms.vocab().rdf_type).map(|class| terms.hash(class)).fold(0, u64::wrapping_add)
    }

    fn traits_of(&self, terms: &Terms, node: Id) -> Traits {
        let typed = terms.vocab().rdf_type;
        let sum = |run: &[(Id, Id)], is_inverse| {
            let predicates = run.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0).filter(|&p| p != typed);
            predicates.map(|predicate| step_hash(terms, Step { predicate, is_inverse })).fold(0, u64::wrapping_add)
        };
        Traits {
            classes: self.classes(terms, node),
            steps: sum(self.graph.properties(node), false).wrapping_add(sum(self.graph.referrers(node), true)),
            stem: stem(terms, node),
        }
    }

    fn nodes(&self, terms: &Terms) -> &Nodes {
        self.nodes.get_or_init(|| {
            let (mut nodes, mut last) = (Nodes::default(), Id::NONE);
            for Triple { s, .. } in self.graph.triples() {
                if std::mem::replace(&mut last, s) != s {
                    if nodes.traits.len() < KEPT || self.graph.degree(s) >= Store::HUB {
                        nodes.traits.insert(s, self.traits_of(terms, s));
                    }
                    nodes.by_classes.entry(self.classes(terms, s)).or_default().push(s);
                }
            }
            nodes
        })
    }

    fn habit(&self, terms: &Terms, step: Step) -> Option<&Habit> {
        Some(self.steps.get(&step)?.get_or_init(|| self.learn(terms, step)))
    }

    fn learn(&self, terms: &Terms, step: Step) -> Habit {
        let pairs = self.graph.pairs(step.predicate);
        let mut habit = Habit { stride: pairs.len().div_ceil(COUNTED) as u64, ..Habit::default() };
        let mut links: Vec<(Id, Id)> =
            pairs.iter().map(|&(s, o)| if step.is_inverse { (o, s) } else { (s, o) }).collect();
        links.retain(|link| terms.hash(link.0).is_multiple_of(habit.stride));
        links.sort_unstable();
        for own in links.chunk_by(|a, b| a.0 == b.0) {
            for (key, _) in self.groups(terms, own[0].0, step, true) {
                let peers = habit.peers.entry(key).or_default();
                peers.size += 1;
                peers.values.extend(own.iter().map(|link| (link.1, 1)));
            }
        }
        for peers in habit.peers.values_mut() {
            peers.values.sort_unstable();
            peers.values = peers.values.chunk_by(|a, b| a == b).map(|same| (same[0].0, same.len() as u32)).collect();
        }
        let sole = links.iter().filter(|link| self.holders(step, link.1).len() == 1).count();
        habit.is_exclusive = links.len() > 2 && is_most(sole, links.len());
        habit.echoes = self.learn_echoes(step, &links);
        let nodes = self.nodes(terms);
        for &(_, value) in links.iter().filter(|link| !self.graph.properties(link.1).is_empty()) {
            let classes = self.classes(terms, value);
            let unheld = nodes.by_classes[&classes].iter().copied().filter(|&node| self.holders(step, node).is_empty());
            habit.vacant.entry(classes).or_insert_with(|| unheld.take(VACANT).collect());
        }
        habit
    }

    fn learn_echoes(&self, step: Step, links: &[(Id, Id)]) -> Vec<Step> {
        let sample = links.iter().step_by(links.len().div_ceil(LINKS).max(1));
        let mut seen = Vec::new();
        for &(node, value) in sample.clone() {
            for (run, is_inverse) in [(self.graph.properties(node), false), (self.graph.referrers(node), true)] {
                let joining = run.iter().take(NEIGHBOURS).filter(|pair| pair.1 == value);
                seen.extend(joining.map(|pair| (pair.0, is_inverse)));
            }
        }
        seen.sort_unstable();
        // A link may have one of several inverses, so each need not be the rule.
        let common = seen.chunk_by(|a, b| a == b).filter(|same| 4 * same.len() >= sample.len());
        common.map(|same| Step { predicate: same[0].0, is_inverse: same[0].1 }).filter(|&echo| echo != step).collect()
    }
}
