//! Errors in a few links: `distant`, `ambiguous` and `crossed`. What they break decides which they are.

use super::{
    Damage, Slip, Spoiler, Spoiling,
    reasons::{Reason, Rule},
};
use crate::{
    expand::clue::Grounds,
    query::{Link, Step},
    rdf::{Delta, Id, Store, Triple},
    record::Family,
    solve::Limit,
    support::error::Result,
};

/// The most links to one value that go wrong together.
const BLOCK: usize = 4;

/// A link, and why it must be so.
struct Vouched {
    link: Link,
    reason: Reason,
}

/// A link that has been given another value, or none.
struct Change<'v> {
    of: &'v Vouched,
    wrong: Option<Id>,
}

impl Change<'_> {
    /// The edits that make the other end of its chain agree with the change, if `edits` have left that alone.
    fn rival(&self, edits: &Delta<Triple>) -> Option<Delta<Triple>> {
        let Rule::Chain { end } = self.of.reason.rule else { return None };
        let put = |term: Id| if term == self.of.link.value { self.wrong } else { Some(term) };
        let changed = put(end.s).zip(put(end.o)).map(|(s, o)| Triple::new(s, end.p, o));
        (!edits.delete.contains(&end)).then(|| Delta { delete: vec![end], add: Vec::from_iter(changed) })
    }
}

impl Spoiler<'_> {
    /// Spoils a sample of each sort of link.
    pub(super) fn local(&mut self, triples: &[Triple]) -> Result<()> {
        // Most are vouched for by nothing, or break nothing.
        let limits = &self.families.setting.limits;
        let most = limits.sample_foci.unwrap_or(usize::MAX).min(3 * limits.max_foci);
        for mut group in Self::groups(triples, |triple| (self.sort(triple.s), self.sort(triple.o))) {
            group.sort_by_cached_key(|&triple| self.terms.triple_hash(triple));
            self.count_cut(Limit::Foci.name(), group.len().saturating_sub(most));
            for &triple in group.iter().take(most) {
                self.spoil_link(Link::new(triple, false))?;
                if !self.is_typing(triple) && !self.terms.is_literal(triple.o) {
                    self.spoil_link(Link::new(triple, true))?;
                }
                self.exchange(triple)?;
            }
        }
        Ok(())
    }

    fn is_typing(&self, triple: Triple) -> bool {
        triple.p == self.terms.vocab().rdf_type
    }

    /// Spoils a link alone, and then with the others of its block.
    fn spoil_link(&mut self, lost: Link) -> Result<()> {
        if let Some(reason) = self.reasons.of(lost, &[]) {
            self.spoil(lost, &[Vouched { link: lost, reason }])?;
        }
        let block = self.block(lost);
        if block.len() > 1 && block.iter().any(|vouched| vouched.link.triple() == lost.triple()) {
            self.spoil(lost, &block)?;
        }
        Ok(())
    }

    /// The links to a link's value from its node and that node's neighbours, as a block that was copied has them.
    /// Each follows from the rest of the graph and from those before it.
    fn block(&self, lost: Link) -> Vec<Vouched> {
        if self.is_typing(lost.triple()) || self.terms.is_literal(lost.value) {
            return Vec::new();
        }
        let own = &self.validator.view.store.own;
        let mut nodes: Vec<Id> = self.reasons.links(lost.node).map(|link| link.value).collect();
        nodes.retain(|&node| node != lost.value && !self.terms.is_literal(node) && own.degree(node) < Store::HUB);
        nodes.push(lost.node);
        nodes.sort_unstable();
        nodes.dedup();
        let links = nodes.into_iter().flat_map(|node| self.reasons.links(node));
        let mut spoiled: Vec<Link> = links.filter(|link| link.value == lost.value).take(BLOCK + 1).collect();
        let mut block = Vec::new();
        if !(2..=BLOCK).contains(&spoiled.len()) {
            return block;
        }
        loop {
            let triples: Vec<Triple> = spoiled.iter().map(|link| link.triple()).collect();
            let reason = |(at, &link): (usize, &Link)| Some((at, self.reasons.of(link, &triples)?));
            let Some((at, reason)) = spoiled.iter().enumerate().find_map(reason) else { return block };
            block.push(Vouched { link: spoiled.remove(at), reason });
        }
    }

    /// Removes links to one value, or gives them another. `lost` is one of them.
    fn spoil(&mut self, lost: Link, block: &[Vouched]) -> Result<()> {
        let with = |wrong: Option<Id>| block.iter().map(|of| Change { of, wrong }).collect::<Vec<_>>();

        // The look-alike's value is either an error of its own, or a wrong repair that conforms.
        let mut misleads = false;
        if let Some(copied) = self.suggestion(lost).filter(|_| !self.is_typing(lost.triple())) {
            let changes = with(Some(copied));
            match self.outcome(&edits_of(&changes))? {
                Some(damage) if damage.failures.is_empty() => misleads = true,
                Some(damage) if self.is_pointed(&changes, &damage)? => {
                    let detail = match lost.step.is_inverse {
                        true => "a link moved to a similar node",
                        false => "copied from a similar node, with one reference left as it was",
                    };
                    self.emit_local(Family::Crossed, &changes, detail, &damage)?;
                }
                _ => {}
            }
        }

        // To put back what all similar nodes have takes no thought.
        let is_usual = block.iter().all(|vouched| vouched.reason.rule == Rule::Peers);
        let removal = (!is_usual).then_some((None, "a link lost"));
        let offers = if lost.step.is_inverse { Vec::new() } else { self.wrong_values(lost) };
        for (wrong, detail) in removal.into_iter().chain(offers.iter().map(|&(term, how)| (Some(term), how.words()))) {
            let changes = with(wrong);
            let edits = edits_of(&changes);
            let Some(damage) = self.damage(&edits)? else { continue };
            let is_ambiguous = misleads && damage.has_focus(lost.node);
            if is_ambiguous || self.is_distant(&edits, &damage) && self.is_pointed(&changes, &damage)? {
                self.emit_local(Family::Ambiguous, &changes, detail, &damage)?;
            }
        }
        Ok(())
    }

    /// Whether anything points to the triples that have taken the links' places: the report names one of their
    /// nodes, or the graph would still fail with the links put back beside them.
    fn is_pointed(&self, changes: &[Change], damage: &Damage) -> Result<bool> {
        let (add, involved) = (edits_of(changes).add, &damage.involved);
        if add.is_empty() || changes.iter().any(|change| involved.contains(&change.of.link.node)) {
            return Ok(true);
        }
        Ok(self.damage(&Delta { delete: Vec::new(), add })?.is_some())
    }

    /// Exchanges a triple's object with that of a node nearby. The graph must vouch for both as they were.
    fn exchange(&mut self, triple: Triple) -> Result<()> {
        let vouch = |triple: Triple, other: Triple| {
            let link = Link::new(triple, false);
            Some(Vouched { link, reason: self.reasons.of(link, &[other])? })
        };
        if vouch(triple, triple).is_none() {
            return Ok(());
        }
        let pairs = self.partners(triple).into_iter();
        let pairs = pairs.filter_map(|other| Some((vouch(triple, other)?, vouch(other, triple)?)));
        let pairs: Vec<_> = pairs.take(self.families.setting.limits.max_candidates).collect();
        for (own, theirs) in pairs {
            let changes = [
                Change { of: &own, wrong: Some(theirs.link.value) },
                Change { of: &theirs, wrong: Some(own.link.value) },
            ];
            let Some(damage) = self.damage(&edits_of(&changes))? else { continue };
            // Where only one half fails, it points to the other by holding a value that is that node's alone.
            let (involved, habits) = (&damage.involved, &self.families.setting.habits);
            let is_pointed = |link: Link| {
                involved.contains(&link.node) || habits.holders(Step::forward(triple.p), link.value).len() == 1
            };
            if is_pointed(own.link) && is_pointed(theirs.link) {
                self.emit_local(Family::Crossed, &changes, "the values of two nodes exchanged", &damage)?;
            }
        }
        Ok(())
    }

    /// The error is of the family `near` unless it is distant.
    fn emit_local(&mut self, near: Family, changes: &[Change], detail: &'static str, damage: &Damage) -> Result<()> {
        let edits = edits_of(changes);
        let Some(mut evidence) = self.evidence(changes, &edits)? else { return Ok(()) };
        // A link of a block may follow from one that has been put back before it.
        evidence.retain(|triple| !edits.delete.contains(triple));
        let family = if self.is_distant(&edits, damage) { Family::Distant } else { near };
        let Change { of: Vouched { link, .. }, wrong } = changes[0];
        let slip = Slip { node: link.node, right: link.value, wrong };
        self.emit(family, Spoiling { edits, detail, slip }, damage, Grounds::graph(evidence));
        Ok(())
    }

    /// A chain says that two links agree, and not which of them is wrong. So where the graph would conform with the
    /// same change at the chain's end, it takes another reason to settle it. `None` if there is none.
    fn evidence(&self, changes: &[Change], edits: &Delta<Triple>) -> Result<Option<Vec<Triple>>> {
        let rivals: Vec<Option<Delta<Triple>>> = changes.iter().map(|change| change.rival(edits)).collect();
        let rival = Delta::union(rivals.iter().flatten());
        let is_settled = rival.delete.is_empty() || self.damage(&Delta::union([edits, &rival]))?.is_some();
        let disputed = [&edits.delete[..], &rival.delete].concat();
        let mut evidence = Vec::new();
        for (change, rival) in changes.iter().zip(rivals) {
            evidence.extend(&change.of.reason.evidence);
            if is_settled || rival.is_none() {
                continue;
            }
            // Two chains outvote one wrong link, but not a block of them.
            let is_alone = changes.iter().filter(|other| other.wrong == change.wrong).count() == 1;
            let other = match is_alone {
                true => self.reasons.of(change.of.link, &disputed),
                false => self.reasons.without_chain(change.of.link, &disputed),
            };
            let Some(other) = other else { return Ok(None) };
            evidence.extend(other.evidence);
        }
        Ok(Some(evidence))
    }

    /// Whether no failure's focus is an end of an edited triple, and the report names none of them: no failure's value
    /// is a wrong one, or a node whose class is wrong, and no nested failure is about an added triple.
    fn is_distant(&self, edits: &Delta<Triple>, damage: &Damage) -> bool {
        let is_named = |term: Id| damage.failures.iter().any(|failure| failure.value == Some(term));
        let is_nested =
            |it: &Triple| damage.causes.iter().any(|cause| (cause.focus, cause.value) == (it.s, Some(it.o)));
        edits.iter().all(|triple| !damage.has_focus(triple.s) && !damage.has_focus(triple.o))
            && !edits.add.iter().any(|triple| is_named(triple.o) || is_nested(triple))
            && !edits.iter().any(|&triple| self.is_typing(triple) && is_named(triple.s))
    }
}

/// Sorted.
fn edits_of(changes: &[Change]) -> Delta<Triple> {
    let delete = changes.iter().map(|change| change.of.link.triple()).collect();
    let add = changes.iter().filter_map(|change| Some(Link { value: change.wrong?, ..change.of.link }.triple()));
    Delta::union([&Delta { delete, add: add.collect() }])
}
