//! From many goals to few graphs.

use super::edges::{Goal, Topic};
use crate::{
    find::{Answer, Draft, Edit, Finder, Formula, Obstacle, Premises, Question, Reading, Stop},
    query::Step,
    rdf::vocab::RDFS,
    shapes::{Check, ConstraintId, ShapeId, Target},
    support::error::Result,
};
use std::collections::VecDeque;

/// Goals that one focus is tried with, where each is likely to need a value of its own.
const MEMBERS: usize = 12;
/// Foci in one graph.
const FOCI: usize = 64;

/// Asks the finder for valid graphs.
pub struct Maker<'a, 'f> {
    pub finder: &'a Finder<'f>,
    /// All the shapes.
    pub premises: &'a Premises<'a>,
    pub variant: u64,
    /// A graph to add to, in place of the finder's ground.
    pub start: Option<&'a Draft>,
}

/// The goals of one focus.
pub struct Pack {
    selects: Formula,
    rest: Vec<Formula>,
}

impl Maker<'_, '_> {
    /// A graph with a node for each formula.
    pub fn find(&self, goals: &[Formula]) -> Result<Answer> {
        self.finder.find(&Question { variant: self.variant, start: self.start, ..Question::new(self.premises, goals) })
    }

    /// A graph with a focus of a target. `expand` leaves a node alone if the data says nothing of it, so one that is a
    /// focus only for being an object gets a label, where the shapes allow one.
    pub fn described(&self, selects: Formula, target: Target) -> Result<Answer> {
        let (logic, plain) = (self.premises.translation.logic, self.find(&[selects])?);
        let (Answer::Graph(draft), Target::ObjectsOf(_)) = (&plain, target) else { return Ok(plain) };
        if draft
            .foci
            .iter()
            .any(|&focus| logic.terms.is_literal(focus) || draft.triples.iter().any(|own| own.s == focus))
        {
            return Ok(plain);
        }
        let label = Step::forward(logic.terms.named(RDFS, "label"));
        Ok(match self.find(&[logic.formulas.and([selects, logic.formulas.has(label)])])? {
            labelled @ Answer::Graph(_) => labelled,
            Answer::Impossible | Answer::Unknown(_) => plain,
        })
    }

    /// A graph with a focus of the shape, by the first of its targets that gives one.
    pub fn focus(&self, shape: ShapeId) -> Result<Answer> {
        let (theory, mut answer) = (self.premises.theory, Answer::Impossible);
        for position in theory.of_shape(shape) {
            match self.find(&[theory.axiom(position).selects])? {
                Answer::Impossible => {}
                found @ Answer::Graph(_) => return Ok(found),
                unknown => answer = unknown,
            }
        }
        Ok(answer)
    }

    /// A graph for the first packs, which it takes. A pack that has no graph is halved, down to one goal.
    pub fn next_graph(&self, packs: &mut VecDeque<Pack>) -> Result<Option<Draft>> {
        let count = packs.len().min(FOCI);
        if count > 1
            && let Answer::Graph(draft) =
                self.find(&Vec::from_iter(packs.iter().take(count).map(|pack| self.formula(pack))))?
        {
            packs.drain(..count);
            return Ok(Some(draft));
        }
        let mut graph: Option<Draft> = None;
        while let Some(pack) = packs.pop_front() {
            let goals = [self.formula(&pack)];
            let alone = match self.find(&goals)? {
                Answer::Graph(alone) => alone,
                _ if pack.rest.len() <= 1 => continue,
                // Fewer goals will not help a focus that fails with none.
                Answer::Unknown(Obstacle::Failure(..))
                    if matches!(self.find(&[pack.selects])?, Answer::Unknown(Obstacle::Failure(..))) =>
                {
                    continue;
                }
                _ => {
                    let halves = pack.rest.chunks(pack.rest.len().div_ceil(2));
                    halves.rev().for_each(|half| packs.push_front(Pack { selects: pack.selects, rest: half.to_vec() }));
                    continue;
                }
            };
            let Some(so_far) = &graph else {
                graph = Some(alone);
                continue;
            };
            match (Maker { start: Some(so_far), ..*self }).find(&goals)? {
                Answer::Graph(both) if so_far.foci.len() < FOCI => {
                    graph = Some(both.with_foci_of(so_far));
                }
                _ => {
                    packs.push_front(pack);
                    break;
                }
            }
        }
        Ok(graph)
    }

    fn formula(&self, pack: &Pack) -> Formula {
        self.premises.translation.logic.formulas.and(pack.rest.iter().copied().chain([pack.selects]))
    }

    /// Gives each focus as many goals as the tableau has a plan for.
    pub fn packed(&self, topic: Topic, goals: &[Goal]) -> VecDeque<Pack> {
        let width = match topic {
            // To see whether one value can serve several would take the product of all their automata.
            Topic::Constraint(own) if matches!(self.premises.translation.shapes[own].check, Check::Pattern(_)) => 1,
            Topic::Constraint(_) => MEMBERS,
            _ => usize::MAX,
        };
        let (mut waiting, mut packs) = (goals.to_vec(), VecDeque::new());
        while let Some(&Goal { selects, .. }) = waiting.first() {
            let alike = waiting.iter().filter(|goal| goal.selects == selects).map(|goal| goal.rest);
            let mut rest: Vec<Formula> = alike.take(width).collect();
            while rest.len() > 1 {
                let last = match self.premises.tableau(Reading::Guess).plan([&rest[..], &[selects]].concat()) {
                    Ok(_) => break,
                    Err(Stop::Clash(clash)) => rest.iter().rposition(|own| clash.core.contains(own)),
                    Err(Stop::Unknown(_)) => None,
                };
                rest.remove(last.unwrap_or(rest.len() - 1));
            }
            waiting.retain(|goal| goal.selects != selects || !rest.contains(&goal.rest));
            packs.push_back(Pack { selects, rest });
        }
        packs
    }

    /// A graph that passes a constraint, and is one search away from failing it.
    pub fn near_failure(&self, constraint: ConstraintId) -> Result<Option<Draft>> {
        match self.finder.loosened(&Edit::Delete(vec![constraint]), self.variant, self.start)? {
            Answer::Graph(failing) | Answer::Unknown(Obstacle::Failure(_, failing)) => self.mended(&failing),
            Answer::Impossible | Answer::Unknown(_) => Ok(None),
        }
    }

    pub fn mended(&self, failing: &Draft) -> Result<Option<Draft>> {
        match (Maker { start: Some(failing), ..*self }).find(&[])? {
            Answer::Graph(draft) => Ok(Some(draft.with_foci_of(failing))),
            Answer::Impossible | Answer::Unknown(_) => Ok(None),
        }
    }
}
