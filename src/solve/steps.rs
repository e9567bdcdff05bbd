//! Single steps for a search that is aimed at one constraint: a focus, a node to go on to, a value that tells two
//! constraints apart.

use super::{Aim, Alternative, Mistake, Offer, Opening, Solver, Spot};
use crate::{
    edit::Polarity::{self, Violate},
    query::Step,
    rdf::{Id, Kind, value},
    shapes::{Check, Comparison, ConstraintId, ShapeId, Target},
};
use std::cmp::Ordering;

/// A term for an opening, with what counts against it.
struct Ranked {
    /// It does not turn the verdict by itself.
    is_idle: bool,
    /// It has misfits that no later edit can mend.
    is_final: bool,
    misfits: usize,
    offer: Offer,
    opening: Opening,
}

impl Ranked {
    fn term(&self) -> Id {
        self.offer.0
    }
}

impl Solver<'_> {
    /// As [`Self::solve`], for one value, by editing that value's own properties.
    pub fn solve_in_place(
        &self,
        node: Id,
        constraint: ConstraintId,
        polarity: Polarity,
        value: Id,
    ) -> Vec<Alternative> {
        self.descents.set(2 * self.limits.max_depth);
        self.in_place(Aim { node, constraint, polarity, depth: 0 }, value)
    }

    /// Nodes that one triple would make a focus of a shape, each with that edit.
    pub fn recruits(&self, shape: ShapeId) -> Vec<(Id, Alternative)> {
        let (own, typed) = (&self.shapes[shape], self.terms.vocab().rdf_type);
        let Some(&constraint) = own.constraints.iter().min_by_key(|&&own| self.shapes[own].key) else {
            return Vec::new();
        };
        let known = self.proposer.hosts(own.node);
        let like = Spot { node: known.first().copied().unwrap_or(own.node), step: Step::forward(typed), old: None };
        let new = |number| self.proposer.fresh_node(Spot { old: known.first().copied(), ..like }, Kind::Iri, number);
        // A node of the graph makes the likelier error. A new one breaks nothing else.
        let hosts: Vec<Id> = known.iter().copied().chain([new(0)]).collect();
        let mut targets = own.targets.clone();
        targets.sort_by_key(|target| match *target {
            Target::Class(term) | Target::SubjectsOf(term) | Target::ObjectsOf(term) => self.terms.hash(term),
            _ => 0,
        });
        let mut recruits = Vec::new();
        for (target, &host) in targets.iter().take(2).flat_map(|target| hosts.iter().map(move |host| (target, host))) {
            let (focus, predicate, offer) = match *target {
                Target::Class(class) if !self.terms.is_blank(class) && !known.contains(&host) => {
                    (host, typed, (class, Mistake::Banned))
                }
                Target::SubjectsOf(predicate) => {
                    let offers = self.proposer.any(Spot { node: host, step: Step::forward(predicate), old: None });
                    (host, predicate, (offers.first().map_or_else(|| new(1), |offer| offer.0), Mistake::Banned))
                }
                Target::ObjectsOf(predicate) => (new(1), predicate, (new(1), Mistake::Banned)),
                _ => continue,
            };
            let opening = Opening::at(host, Step::forward(predicate), None);
            if self.fits(opening.spot, offer.0) {
                let mut edit = self.put(Aim { node: focus, constraint, polarity: Violate, depth: 0 }, &opening, offer);
                edit.operations[0].constraint = None;
                recruits.push((focus, edit));
            }
        }
        recruits
    }

    /// Whether no term that comes to mind passes a constraint in the place of a focus.
    pub fn admits_none(&self, focus: Id, constraint: ConstraintId) -> bool {
        let spot = Spot { node: focus, step: Step::forward(self.terms.vocab().rdf_type), old: None };
        self.shapes.source(constraint).path.is_some()
            || !self
                .proposer
                .telling(spot, constraint, constraint, true)
                .iter()
                .any(|offer| self.validator.holds(offer.0, constraint))
    }

    /// New nodes for a constraint's path, beside its values and in the place of one, each with its edit.
    pub fn entries(&self, node: Id, constraint: ConstraintId, polarity: Polarity) -> Vec<(Id, Alternative)> {
        let aim = Aim { node, constraint, polarity, depth: 0 };
        let values = self.validator.values(node, self.shapes[constraint].shape);
        let mut entries = Vec::new();
        for opening in self.openings(aim, self.shuffled(&values, node, constraint).first().copied()) {
            let mut nodes = [Kind::Iri, Kind::Blank].map(|kind| self.proposer.fresh_node(opening.spot, kind, 0));
            nodes.sort_by_key(|&new| self.proposer.misfits(node, constraint, new));
            entries.extend(nodes.map(|new| (new, self.put(aim, &opening, (new, Mistake::NewNode)))));
        }
        entries
    }

    /// Terms for the path of `carrier`, in the place of `old` or beside it, that turn a constraint on those values.
    /// `merit` is `None` for a term that does not, and otherwise says whether the carrier turns with it. The solver's
    /// validator is to lack that constraint: the terms that break least else come first, and then those nearest its bound.
    pub fn exchanges(
        &self,
        node: Id,
        carrier: ConstraintId,
        old: Option<Id>,
        (constraint, polarity): (ConstraintId, Polarity),
        merit: &dyn Fn(Id) -> Option<bool>,
    ) -> Vec<(Id, Alternative)> {
        let aim = Aim { node, constraint: carrier, polarity: Violate, depth: 0 };
        let mut ranked = Vec::new();
        for opening in self.openings(aim, old) {
            let offers = self.proposer.telling(Spot { old, ..opening.spot }, carrier, constraint, polarity.verdict());
            let offers = offers.into_iter().filter(|offer| offer.0 != node && self.fits(opening.spot, offer.0));
            for (offer, turns) in offers.filter_map(|offer| Some((offer, merit(offer.0)?))) {
                let mut misfits = self.proposer.misfits(node, carrier, offer.0);
                if carrier != constraint {
                    misfits += self.proposer.misfits(offer.0, constraint, offer.0);
                    misfits += usize::from(polarity == Violate && !self.validator.passes(node, carrier, offer.0));
                }
                // What a node lacks can be added afterwards, most freely if it is new.
                let is_final = misfits > 0 && !(self.terms.is_new(offer.0) && self.is_editable(offer.0));
                ranked.push(Ranked { is_idle: !turns, is_final, misfits, offer, opening: opening.clone() });
            }
        }
        let rank = |own: &Ranked| (own.is_idle, own.is_final, own.misfits);
        ranked.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| self.nearer(constraint, a.term(), b.term())));
        // The best of each opening, and of each kind of term, before the second best of any.
        let sort = |own: &Ranked| (own.opening.spot.old.is_some(), self.terms.kind(own.term()));
        let mut order: Vec<(usize, &Ranked)> = ranked.iter().enumerate().collect();
        order.sort_by_cached_key(|&(at, own)| {
            (own.is_idle, ranked[..at].iter().filter(|earlier| sort(earlier) == sort(own)).count())
        });
        order.into_iter().map(|(_, own)| (own.term(), self.put(aim, &own.opening, own.offer))).collect()
    }

    /// The place of `old`, and one for a further value.
    fn openings(&self, aim: Aim, old: Option<Id>) -> Vec<Opening> {
        old.and_then(|old| self.place_of(aim, old)).into_iter().chain(self.opening(aim)).collect()
    }

    /// Orders two terms that fail a bound by how near to it they are. A term that cannot be measured is farthest.
    fn nearer(&self, constraint: ConstraintId, a: Id, b: Id) -> Ordering {
        match self.shapes[constraint].check {
            Check::Length(bound) => {
                let length = |term| self.terms.string(term).map(|text| text.chars().count() as u64);
                let gap = |term| length(term).map_or(u64::MAX, |length| length.abs_diff(bound.number()));
                gap(a).cmp(&gap(b))
            }
            Check::Range(comparison, bound) => {
                let is_far = |term| value::compare(self.terms, term, bound).is_none();
                let is_upper = matches!(comparison, Comparison::Less | Comparison::LessOrEqual);
                let order =
                    value::compare(self.terms, a, b).filter(|_| !is_far(a) && !is_far(b)).unwrap_or(Ordering::Equal);
                is_far(a).cmp(&is_far(b)).then(if is_upper { order } else { order.reverse() })
            }
            _ => Ordering::Equal,
        }
    }
}
