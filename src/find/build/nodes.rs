//! What the builder knows of each node: its plan, and its links in the graph so far and in the draft.

use crate::{
    find::tableau::Plan,
    query::Step,
    rdf::{GO, Id, Pattern, Triple, View},
    support::{Map, Set},
};
use std::rc::Rc;

#[derive(Default)]
struct Node {
    plan: Option<Rc<Plan>>,
    /// Those that the graph so far lacks, whether they are stated now or are expected of the rules.
    links: Vec<(Step, Id)>,
}

pub struct Nodes<'a> {
    /// The graph so far, with its rules run.
    view: View<'a>,
    nodes: Map<Id, Node>,
    linked: Set<Triple>,
    stated: Set<Triple>,
}

impl<'a> Nodes<'a> {
    pub fn new(view: View<'a>) -> Self {
        Self { view, nodes: Map::default(), linked: Set::default(), stated: Set::default() }
    }

    pub fn contains(&self, node: Id) -> bool {
        self.nodes.contains_key(&node) || self.view.occurs(node)
    }

    pub fn plan(&self, node: Id) -> Option<&Rc<Plan>> {
        self.nodes.get(&node)?.plan.as_ref()
    }

    pub fn set_plan(&mut self, node: Id, plan: Option<Rc<Plan>>) {
        self.nodes.entry(node).or_default().plan = plan;
    }

    pub fn new_links(&self, node: Id) -> &[(Step, Id)] {
        self.nodes.get(&node).map_or(&[], |own| &own.links)
    }

    /// The node's steps in the data, each with its value.
    pub fn links(&self, node: Id) -> Vec<(Step, Id)> {
        let mut links = Vec::new();
        let _ = self.view.scan_data(Pattern::subject(node), &mut |triple| {
            links.push((Step::forward(triple.p), triple.o));
            GO
        });
        let _ = self.view.scan_data(Pattern::object(node), &mut |triple| {
            links.push((Step::forward(triple.p).reversed(), triple.s));
            GO
        });
        links.sort_by_key(|&(step, value)| (step.predicate, step.is_inverse, value));
        links.extend(self.new_links(node));
        links
    }

    pub fn values(&self, node: Id, step: Step) -> Vec<Id> {
        let mut values = Vec::new();
        let _ = self.view.scan_data(step.pattern(node), &mut |triple| {
            values.push(step.ends(triple).1);
            GO
        });
        values.sort_unstable();
        values.extend(self.new_links(node).iter().filter(|link| link.0 == step).map(|link| link.1));
        values
    }

    /// Tells whether the link is new.
    pub fn link(&mut self, node: Id, step: Step, value: Id) -> bool {
        let triple = step.triple(node, value);
        if self.view.data_has(triple) || !self.linked.insert(triple) {
            return false;
        }
        self.nodes.entry(node).or_default().links.push((step, value));
        self.nodes.entry(value).or_default().links.push((step.reversed(), node));
        true
    }

    pub fn is_stated(&self, triple: Triple) -> bool {
        self.stated.contains(&triple) || self.view.asserted().data_has(triple)
    }

    /// Tells whether the triple was not stated before.
    pub fn state(&mut self, triple: Triple) -> bool {
        !self.is_stated(triple) && self.stated.insert(triple)
    }
}
