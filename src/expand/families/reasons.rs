//! Why a node must have a value, if the link between them were lost.
//!
//! A reason is a rule that singles the value out, and that holds at the other nodes where it can be tried. None knows
//! any vocabulary.

use crate::{
    query::{Link, Step},
    rdf::{Id, Index, Store, Terms, Triple},
    solve::{Directory, Habits, Namesakes},
    support::Map,
};
use std::{cell::RefCell, rc::Rc};

/// Other links on which a rule is tried, and how many of them must bear it out.
const TRIED: usize = 12;
const LEAST: usize = 2;
/// Routes from a node to its value that are tried as rules.
const ROUTES: usize = 8;
/// Among more candidates than this, nobody would look for a name.
const CANDIDATES: usize = 5_000;
/// The least likeness of two names that counts, and how far the best must be ahead of the next.
pub const LIKENESS: f64 = 0.15;
const LEAD: f64 = 1.25;

pub struct Reason {
    pub rule: Rule,
    pub evidence: Vec<Triple>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// `end` is the triple by which it comes to the value.
    Chain {
        end: Triple,
    },
    Naming,
    Peers,
}

/// How often a rule gave the right value, another or none.
#[derive(Default)]
struct Record {
    right: usize,
    wrong: usize,
    silent: usize,
}

impl Record {
    /// It is nearly always right when it gives a value.
    fn is_reliable(&self) -> bool {
        self.right >= LEAST && self.right >= 4 * self.wrong
    }

    /// It is also right more often than not. Names that end in small numbers agree now and then by chance.
    fn is_usual(&self) -> bool {
        self.is_reliable() && self.right > self.wrong + self.silent
    }
}

pub struct Reasons<'a> {
    terms: &'a Terms<'a>,
    graph: &'a Index,
    habits: &'a Habits<'a>,
    namesakes: &'a Namesakes,
    candidates: RefCell<Map<Step, Rc<Directory>>>,
    /// By step, and by the classes of the node.
    schemes: RefCell<Map<(Step, u64), bool>>,
}

impl<'a> Reasons<'a> {
    pub fn new(terms: &'a Terms<'a>, graph: &'a Index, habits: &'a Habits<'a>, namesakes: &'a Namesakes) -> Self {
        Self { terms, graph, habits, namesakes, candidates: RefCell::default(), schemes: RefCell::default() }
    }

    /// Its evidence has none of the triples that are `spoiled` too.
    pub fn of(&self, lost: Link, spoiled: &[Triple]) -> Option<Reason> {
        self.chain(lost, spoiled).or_else(|| self.without_chain(lost, spoiled))
    }

    pub fn without_chain(&self, lost: Link, spoiled: &[Triple]) -> Option<Reason> {
        let by = |rule: Rule, evidence: Option<Vec<Triple>>| {
            let evidence = evidence.filter(|evidence| !evidence.iter().any(|triple| spoiled.contains(triple)))?;
            Some(Reason { rule, evidence })
        };
        by(Rule::Naming, self.naming(lost)).or_else(|| by(Rule::Peers, self.peers(lost)))
    }

    /// An inverse link, or two links in a row, that lead to this value and to no other that the node lacks.
    fn chain(&self, lost: Link, spoiled: &[Triple]) -> Option<Reason> {
        let mut routes: Vec<Vec<Link>> = Vec::new();
        for first in self.links(lost.node).filter(|first| first.triple() != lost.triple()) {
            if first.value == lost.value {
                routes.insert(0, vec![first]);
            } else if self.graph.degree(first.value) < Store::HUB {
                routes.extend(self.links(first.value).filter(|it| it.value == lost.value).map(|it| vec![first, it]));
            }
        }
        routes.retain(|route| !route.iter().any(|link| spoiled.contains(&link.triple())));
        let is_rule = |route: &Vec<Link>| {
            let steps: Vec<Step> = route.iter().map(|link| link.step).collect();
            let follow = |link: Link| self.reached(link, &steps);
            follow(lost) == [lost.value] && self.elsewhere(lost, follow).is_reliable()
        };
        let route = routes.into_iter().take(ROUTES).find(is_rule)?;
        let evidence: Vec<Triple> = route.into_iter().map(Link::triple).collect();
        Some(Reason { rule: Rule::Chain { end: *evidence.last()? }, evidence })
    }

    /// The links of a node, both ways. Those to and from classes lead everywhere.
    pub fn links(&self, node: Id) -> impl Iterator<Item = Link> {
        let link = move |is_inverse| {
            move |&(predicate, value): &(Id, Id)| Link { node, step: Step { predicate, is_inverse }, value }
        };
        let forward = self.graph.properties(node).iter().take(Store::HUB).map(link(false));
        let inverse = self.graph.referrers(node).iter().take(Store::HUB).map(link(true));
        forward.chain(inverse).filter(|link| link.step.predicate != self.terms.vocab().rdf_type)
    }

    /// What the steps lead to without a link, among the values that its node would then lack.
    fn reached(&self, lost: Link, steps: &[Step]) -> Vec<Id> {
        let mut nodes = vec![lost.node];
        for &step in steps {
            let next = |node: Id| {
                let values = self.habits.values(node, step).iter().take(Store::HUB).map(|pair| pair.1);
                values.filter(move |&value| step.triple(node, value) != lost.triple())
            };
            nodes = nodes.into_iter().flat_map(next).collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        nodes.retain(|&node| self.is_open(lost, node));
        nodes
    }

    /// Whether a term could take the place of a lost value: it is not the node, nor another of its values.
    fn is_open(&self, lost: Link, term: Id) -> bool {
        term == lost.value || term != lost.node && !self.graph.contains(lost.step.triple(lost.node, term))
    }

    /// Tries a rule at other nodes.
    fn elsewhere(&self, lost: Link, rule: impl Fn(Link) -> Vec<Id>) -> Record {
        let (step, pairs) = (lost.step, self.graph.pairs(lost.step.predicate));
        let at = |node: Id| Some(Link { node, step, value: self.habits.values(node, step).first()?.1 });
        let kin = self.habits.kin(self.terms, lost.node);
        let kin = kin.iter().step_by(kin.len().div_ceil(16 * TRIED).max(1));
        let mut others: Vec<Link> = kin.filter_map(|&node| at(node)).collect();
        // What a class does says nothing of how classes are told apart.
        if others.len() <= LEAST || step.predicate == self.terms.vocab().rdf_type {
            let some = pairs.iter().step_by(pairs.len().div_ceil(16 * TRIED).max(1));
            others = some.map(|&(s, o)| Link::new(Triple::new(s, step.predicate, o), step.is_inverse)).collect();
        }
        others.sort_by_key(|other| self.terms.triple_hash(other.triple()));
        let mut record = Record::default();
        for other in others.into_iter().filter(|other| other.node != lost.node).take(4 * TRIED) {
            match rule(other)[..] {
                [] => record.silent += 1,
                [value] if value == other.value => record.right += 1,
                _ => record.wrong += 1,
            }
            if record.right + record.wrong == TRIED {
                break;
            }
        }
        record
    }

    /// A naming scheme: of all that might be the value, its name is clearly the most like the node's.
    fn naming(&self, lost: Link) -> Option<Vec<Triple>> {
        if self.terms.is_literal(lost.value) || self.named(lost) != [lost.value] {
            return None;
        }
        let key = (lost.step, self.habits.classes(self.terms, lost.node));
        let known = self.schemes.borrow().get(&key).copied();
        let is_scheme = known.unwrap_or_else(|| self.elsewhere(lost, |link| self.named(link)).is_usual());
        self.schemes.borrow_mut().insert(key, is_scheme);
        let line = |node: Id, other: Id| {
            let label = self.namesakes.telling_label(self.terms, self.graph, node, other);
            label.map(|(p, o)| Triple::new(node, p, o)).or_else(|| self.mention(node, lost))
        };
        let evidence: Vec<Triple> =
            line(lost.node, lost.value).into_iter().chain(line(lost.value, lost.node)).collect();
        (is_scheme && !evidence.is_empty()).then_some(evidence)
    }

    /// The one candidate that is named most like a link's node, if one stands out.
    fn named(&self, lost: Link) -> Vec<Id> {
        let is_open = |term: Id| self.is_open(lost, term);
        let closest = self.candidates(lost.step).closest(self.namesakes, self.terms, lost.node, is_open);
        Vec::from_iter(closest.filter(|it| it.likeness >= LIKENESS.max(LEAD * it.next)).map(|it| it.term))
    }

    /// The values that a step has anywhere, and the other nodes of their classes.
    fn candidates(&self, step: Step) -> Rc<Directory> {
        let find = || {
            let values = self.graph.pairs(step.predicate).iter().map(|&(s, o)| if step.is_inverse { s } else { o });
            let (mut all, mut sorts) = (Vec::new(), Map::default());
            for value in values.filter(|&value| !self.terms.is_literal(value)) {
                all.push(value);
                if self.mention_of_class(value).is_some() {
                    sorts.insert(self.habits.classes(self.terms, value), value);
                }
            }
            all.extend(sorts.into_values().flat_map(|value| self.habits.kin(self.terms, value)));
            all.sort_unstable();
            all.dedup();
            if all.len() <= CANDIDATES {
                Directory::new(self.namesakes, self.terms, &all).into()
            } else {
                Rc::default()
            }
        };
        self.candidates.borrow_mut().entry(step).or_insert_with(find).clone()
    }

    fn mention_of_class(&self, node: Id) -> Option<Triple> {
        let typed = self.terms.vocab().rdf_type;
        self.graph.objects(node, typed).next().map(|class| Triple::new(node, typed, class))
    }

    /// A triple other than the lost one that shows a node of the data: its class, if it can be.
    fn mention(&self, node: Id, lost: Link) -> Option<Triple> {
        let is_described = !self.graph.properties(node).is_empty();
        let links = self.links(node).filter(|_| is_described).map(Link::triple);
        self.mention_of_class(node).into_iter().chain(links).find(|&triple| triple != lost.triple())
    }

    /// Nearly all similar nodes have the value.
    fn peers(&self, Link { node, step, value }: Link) -> Option<Vec<Triple>> {
        let is_usual = self.habits.expects(self.terms, node, step, value);
        Some(vec![self.habits.witness(self.terms, node, step, value).filter(|_| is_usual)?])
    }
}
