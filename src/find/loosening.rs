//! Graphs that the shapes reject, and would accept after an edit.

use super::{
    build::Draft,
    difference::Difference,
    finder::{Answer, Finder, Obstacle, Question},
    logic::Edit,
};
use crate::support::error::Result;

/// The targets at which a graph is searched for, besides those at which none can exist.
const TRIES: usize = 3;

impl Finder<'_> {
    /// A graph that gets a better verdict after the edit. It has no failure then, if that can be, and otherwise
    /// only failures of a lower severity. `Impossible` says no more than that each question asked was so.
    pub fn loosened(&self, edit: &Edit, variant: u64, start: Option<&Draft>) -> Result<Answer> {
        let translation = self.prover.translation;
        let (edited, mut answer) = (translation.edited(edit), Answer::Impossible);
        for &least in &self.prover.severities {
            // Leaving out the lesser constraints helps only if one of them may have been in the way.
            if let Answer::Unknown(Obstacle::Failure(own, _)) = &answer
                && translation.shapes.severity(*own, translation.logic.terms) >= least
            {
                continue;
            }
            let (premises, mut tries) = (self.prover.premises_after(&edited, least), 0);
            for difference in Difference::all(premises.theory, &edited) {
                let goals = [difference.fails_before(&translation.logic.formulas)];
                match self.find(&Question { variant, start, ..Question::new(&premises, &goals) })? {
                    Answer::Impossible => continue,
                    found @ Answer::Graph(_) => return Ok(found),
                    unknown if !matches!(answer, Answer::Unknown(Obstacle::Failure(..))) => answer = unknown,
                    Answer::Unknown(_) => {}
                }
                tries += 1;
                if tries == TRIES {
                    break;
                }
            }
        }
        Ok(answer)
    }
}
