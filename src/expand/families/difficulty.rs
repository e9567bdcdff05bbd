//! How much thought an error takes to undo. That is its weight, so a draw prefers the hard ones and still has the rest.

use super::{Damage, Slip, Spoiler, reasons::LIKENESS};
use crate::{
    query::Link,
    rdf::{Delta, Id, Triple},
    solve::{Resemblance, resemblance, successor},
};

/// What each trait that makes an error hard multiplies its weight by.
const TRAIT: f64 = 4.0;
/// The same for a wrong term that nobody would take for the right one.
const ABSURD: f64 = 1.0 / 16.0;
/// And for a link that a script can copy from the next node. Those are drawn last.
const COPYABLE: f64 = 1.0 / 1024.0;

impl Spoiler<'_> {
    pub(super) fn difficulty(&self, edits: &Delta<Triple>, slip: Slip, damage: &Damage) -> f64 {
        let is_quiet = has_quiet_part(edits, damage);
        // Two nodes that both fail, and that each hold the other's value, tell all there is to know.
        let is_mirrored = !is_quiet && edits.add.iter().any(|triple| triple.o == slip.right && triple.s != slip.node);
        let is_untold = !is_mirrored && !self.is_told(slip, damage);
        let traits = [is_quiet, is_untold, !is_mirrored && self.is_nameless(slip)];
        let is_copyable = matches!(edits.delete[..], [lost] if self.is_copyable(Link::new(lost, lost.s != slip.node)));
        let flaws = [(!self.is_plausible(slip), ABSURD), (is_copyable, COPYABLE)];
        let factors = traits.map(|is| (is, TRAIT)).into_iter().chain(flaws);
        factors.filter(|&(is, _)| is).map(|(_, factor)| factor).product()
    }

    /// Whether the right term can be read off the wrong one, or off a failure.
    fn is_told(&self, Slip { right, wrong, .. }: Slip, damage: &Damage) -> bool {
        let shapes = self.families.world.shapes();
        let is_kept = |wrong: Id| resemblance(self.terms, wrong, right) == Some(Resemblance::Rewritten);
        wrong.is_some_and(is_kept)
            || damage.involved.contains(&right)
            || damage.missed_predicates(shapes, None).contains(&right)
            || damage.causes.iter().any(|cause| shapes[cause.constraint].check.classes().contains(&right))
    }

    /// Whether a value is lost whose name has little in common with its node's.
    fn is_nameless(&self, Slip { node, right, .. }: Slip) -> bool {
        let is_value = !self.terms.is_literal(right) && !self.validator.view.store.own.has_predicate(right);
        is_value && self.families.namesakes.likeness(self.terms, node, right) < LIKENESS
    }

    fn is_plausible(&self, Slip { right, wrong, .. }: Slip) -> bool {
        let Some(wrong) = wrong.filter(|&wrong| !self.terms.is_literal(wrong)) else { return true };
        let store = self.validator.view.store;
        if successor(self.terms, &store.background, wrong).is_some() {
            return true;
        }
        // Two predicates are as close as their values are.
        let value = |term: Id| store.own.pairs(term).first().map_or(term, |&(_, value)| value);
        self.are_akin(value(right), value(wrong))
    }
}

/// Whether an edited triple is at a node that the report does not come to.
fn has_quiet_part(edits: &Delta<Triple>, damage: &Damage) -> bool {
    let involved = &damage.involved;
    let shown = if edits.add.is_empty() { &edits.delete } else { &edits.add };
    shown.iter().any(|triple| !involved.contains(&triple.s))
}
