//! Errors in one or two links: `distant`, `ambiguous` and `crossed`. What they break decides which they are.

use super::{Damage, Spoiler, Spoiling, reasons::Rule, replacing};
use crate::{
    expand::clue::Grounds,
    query::{Link, Step},
    rdf::{Delta, Id, Store, Triple},
    record::Family,
    solve::{Limit, Mistake, Spot},
    support::{Set, error::Result, hash},
};

/// Nodes that are compared in search of a look-alike.
const COMPARED: usize = 400;

impl Spoiler<'_> {
    /// Spoils a sample of each sort of link.
    pub(super) fn local(&mut self, triples: &[Triple]) -> Result<()> {
        // Most are vouched for by nothing, or break nothing.
        let most = 3 * self.families.setting.limits.max_foci;
        for mut group in Self::groups(triples, |triple| (self.sort(triple.s), self.sort(triple.o))) {
            group.sort_by_cached_key(|&triple| self.terms.triple_hash(triple));
            self.count_cut(Limit::Foci.name(), group.len().saturating_sub(most));
            for &triple in group.iter().take(most) {
                self.spoil(triple)?;
                self.exchange(triple)?;
            }
        }
        Ok(())
    }

    /// Removes a triple, or gives it another object.
    fn spoil(&mut self, triple: Triple) -> Result<()> {
        let is_typing = triple.p == self.terms.vocab().rdf_type;
        for is_inverse in [false, true] {
            if is_inverse && (is_typing || self.terms.is_literal(triple.o)) {
                continue;
            }
            let lost = Link::new(triple, is_inverse);
            let Some(reason) = self.reasons.of(lost) else { continue };
            let grounds = || Grounds::graph(reason.evidence.clone());
            let with = |value: Id| replacing(&[triple], |_| Link { value, ..lost }.triple());

            // The look-alike's value is either an error of its own, or a wrong repair that conforms.
            let mut misleads = false;
            if let Some(copied) = self.suggestion(lost).filter(|_| !is_typing).map(with) {
                match self.damage(&copied)? {
                    Some(damage) if !self.is_pointed(lost, &copied, &damage)? => {}
                    Some(damage) => {
                        let family = if is_distant(&copied, &damage) { Family::Distant } else { Family::Crossed };
                        let detail = "copied from a similar node, with one reference left as it was";
                        self.emit(family, Spoiling { edits: copied, detail }, &damage, grounds());
                    }
                    None => misleads = true,
                }
            }

            let removal = Spoiling { edits: Delta { delete: vec![triple], add: Vec::new() }, detail: "a link lost" };
            let offers = if is_inverse { Vec::new() } else { self.wrong_values(lost) };
            let others = offers.into_iter().map(|(value, how)| Spoiling { edits: with(value), detail: how.words() });
            // To put back what all similar nodes have takes no thought.
            for spoiling in Some(removal).filter(|_| reason.rule != Rule::Peers).into_iter().chain(others) {
                let Some(damage) = self.damage(&spoiling.edits)? else { continue };
                if is_distant(&spoiling.edits, &damage) && self.is_pointed(lost, &spoiling.edits, &damage)? {
                    self.emit(Family::Distant, spoiling, &damage, grounds());
                } else if misleads && damage.has_focus(lost.node) {
                    self.emit(Family::Ambiguous, spoiling, &damage, grounds());
                }
            }
        }
        Ok(())
    }

    /// Whether anything points to the triple that has taken a link's place: the report names its node, or the graph
    /// would still fail with the link put back beside it.
    fn is_pointed(&self, lost: Link, edits: &Delta<Triple>, damage: &Damage) -> Result<bool> {
        if edits.add.is_empty() || damage.involved().contains(&lost.node) {
            return Ok(true);
        }
        Ok(self.damage(&Delta { delete: Vec::new(), add: edits.add.clone() })?.is_some())
    }

    /// Whether two classes are easily taken for each other: they have a parent, or a word of their names, in common.
    fn are_related(&self, class: Id, other: Id) -> bool {
        let parents = |class: Id| self.validator.view.objects(class, self.terms.vocab().sub_class_of);
        parents(class).iter().any(|parent| parents(other).contains(parent))
            || !self.families.namesakes.ranked(self.terms, class, [other].into_iter()).is_empty()
    }

    /// Terms of the graph that are easily taken for a link's value.
    fn wrong_values(&self, Link { node, step, value }: Link) -> Vec<(Id, Mistake)> {
        let mut offers = match step.predicate == self.terms.vocab().rdf_type {
            true => self.proposer.sibling_classes(value, node),
            false => self.proposer.any(Spot { node, step, old: Some(value) }),
        };
        let is_known = |term: Id| !self.terms.is_new(term) && !self.terms.is_literal(term) && term != node;
        offers.retain(|&(term, _)| is_known(term));
        // Each kind of mistake once, before any twice.
        let turns: Vec<usize> =
            (0..offers.len()).map(|at| offers[..at].iter().filter(|other| other.1 == offers[at].1).count()).collect();
        let mut ranked: Vec<_> = turns.into_iter().zip(offers).collect();
        ranked.sort_by_key(|&(turn, _)| turn);
        ranked.into_iter().map(|(_, offer)| offer).take(self.families.setting.limits.max_candidates).collect()
    }

    /// What the node that is most like a link's node has in its place, unless that is the link's own value.
    fn suggestion(&self, lost: Link) -> Option<Id> {
        let (terms, habits, own) = (self.terms, &self.families.setting.habits, &self.validator.view.store.own);
        let kin = habits.kin(terms, lost.node);
        let others = kin.iter().copied().step_by(kin.len().div_ceil(COMPARED).max(1));
        let others: Vec<Id> =
            others.filter(|&it| it != lost.node && !habits.values(it, lost.step).is_empty()).collect();
        let by_name = self.families.namesakes.ranked(terms, lost.node, others.iter().copied());
        let likeness = |other: &Id| {
            let pairs = own.properties(lost.node).iter().take(COMPARED).filter(|pair| pair.0 != lost.step.predicate);
            let shared = pairs.filter(|&&(p, o)| own.contains(Triple::new(*other, p, o))).count();
            let rank = by_name.iter().position(|entry| entry.0 == *other).unwrap_or(usize::MAX);
            (shared, std::cmp::Reverse(rank), terms.hash(*other))
        };
        let values = habits.values(others.iter().copied().max_by_key(likeness)?, lost.step);
        let is_lacking = |&value: &Id| value != lost.node && !own.contains(lost.step.triple(lost.node, value));
        let agrees = values.iter().any(|pair| pair.1 == lost.value);
        values.iter().map(|pair| pair.1).filter(|_| !agrees).find(is_lacking)
    }

    /// Exchanges a triple's object with that of a node nearby. The graph must vouch for both as they were.
    fn exchange(&mut self, triple: Triple) -> Result<()> {
        let reason = |triple| self.reasons.of(Link::new(triple, false)).filter(|reason| reason.rule != Rule::Vacancy);
        let Some(own) = reason(triple) else { return Ok(()) };
        let partners = self.partners(triple).into_iter().filter_map(|other| Some((other, reason(other)?)));
        let partners: Vec<_> = partners.take(self.families.setting.limits.max_candidates).collect();
        for (other, theirs) in partners {
            let object = |one: Triple| if one == triple { other.o } else { triple.o };
            let edits = replacing(&[triple, other], |one| Triple { o: object(one), ..one });
            let Some(damage) = self.damage(&edits)? else { continue };
            // Where only one half fails, it points to the other by holding a value that is that node's alone.
            let involved = damage.involved();
            let is_pointed = |one: Triple| involved.contains(&one.s);
            let is_sole = |one: Triple| self.families.setting.habits.holders(Step::forward(one.p), one.o).len() == 1;
            if [triple, other].into_iter().all(|one| is_pointed(one) || is_sole(one)) {
                let family = if is_distant(&edits, &damage) { Family::Distant } else { Family::Crossed };
                let grounds = Grounds::graph([&own.evidence[..], &theirs.evidence].concat());
                self.emit(family, Spoiling { edits, detail: "the values of two nodes exchanged" }, &damage, grounds);
            }
        }
        Ok(())
    }

    /// Triples with the same predicate and another object, at nodes one or two links away.
    fn partners(&self, triple: Triple) -> Vec<Triple> {
        let (own, typed) = (&self.validator.view.store.own, self.terms.vocab().rdf_type);
        let around = |node: Id| {
            let links = own.properties(node).iter().chain(own.referrers(node)).take(Store::HUB);
            links.filter(move |pair| pair.0 != typed && !self.terms.is_literal(pair.1)).map(|pair| pair.1)
        };
        let further = around(triple.s).filter(|&node| own.degree(node) < Store::HUB).flat_map(around);
        let nodes: Set<Id> = around(triple.s).chain(further).filter(|&node| node != triple.s).collect();
        let of = |node: Id| own.objects(node, triple.p).next().map(|o| Triple::new(node, triple.p, o));
        let mut partners: Vec<Triple> = nodes.into_iter().filter_map(of).filter(|it| it.o != triple.o).collect();
        partners.retain(|other| triple.p != typed || self.are_related(triple.o, other.o));
        partners.sort_by_cached_key(|&other| hash::pair(self.terms.hash(triple.s), self.terms.triple_hash(other)));
        partners.truncate(4 * self.families.setting.limits.max_candidates);
        partners
    }
}

/// Whether no failure's focus is an end of an edited triple, and no failure's value is a wrong one.
fn is_distant(edits: &Delta<Triple>, damage: &Damage) -> bool {
    let is_named = |term: Id| damage.failures.iter().any(|failure| failure.value == Some(term));
    edits.iter().all(|triple| !damage.has_focus(triple.s) && !damage.has_focus(triple.o))
        && !edits.add.iter().any(|triple| is_named(triple.o))
}
