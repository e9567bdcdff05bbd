//! The one loop that solves, checks and goes on from the best.

use crate::support::error::Result;

/// A search through edited graphs, in which the solver suggests each step and validation judges it.
pub trait Refinement {
    /// Edits that have not been checked.
    type Draft;
    type Checked;

    /// How many checked drafts may wait for their turn. With one, the search never goes back.
    const WIDTH: usize;

    /// `None` drops the draft.
    fn check(&mut self, draft: Self::Draft) -> Result<Option<Self::Checked>>;

    /// Whether the search ends with the draft that was just checked.
    fn is_done(&self, checked: &Self::Checked) -> bool;

    /// Whether to go on from the draft that was just checked, without checking those that came with it.
    fn is_enough(&self, _: &Self::Checked) -> bool {
        false
    }

    /// The least is taken next, and of equals the earliest.
    fn distance(&self, checked: &Self::Checked) -> impl Ord;

    /// The search ends when no draft has any.
    fn successors(&self, checked: &Self::Checked) -> Vec<Self::Draft>;

    /// Gives the draft that is done, or else the last that was taken.
    fn refine(&mut self, first: Self::Draft) -> Result<Option<Self::Checked>> {
        let (mut drafts, mut waiting, mut taken) = (vec![first], Vec::new(), None);
        loop {
            for draft in drafts {
                let Some(checked) = self.check(draft)? else { continue };
                if self.is_done(&checked) {
                    return Ok(Some(checked));
                }
                let is_enough = self.is_enough(&checked);
                let place = waiting.partition_point(|other| self.distance(other) <= self.distance(&checked));
                waiting.insert(place, checked);
                waiting.truncate(Self::WIDTH);
                if is_enough {
                    break;
                }
            }
            if waiting.is_empty() {
                return Ok(taken);
            }
            drafts = self.successors(taken.insert(waiting.remove(0)));
        }
    }
}
