//! Turning down an injection for what the task of its case shows, or for how easily that is solved.

use crate::{
    draw::{DrawOptions, Refusal},
    rdf::{Delta, Id, Terms},
    record::{Case, Clue, Edit, Family, Injection},
    solve::{Resemblance, resemblance},
    support::{
        Set,
        error::{ErrorKind, Result},
    },
    task::{PromptOptions, Task, Triples},
    world::World,
};
use std::cell::Cell;

/// The failures that `mend` gets to try for each injection. One that it is still mending rightly by then is too easy.
const TURNS: usize = 4;
/// The failures that it gets to try in all where it has gone wrong, since it may yet take a wrong edit back.
const LAST_TURN: usize = 12;

/// Why each injection of a case may not stay, if it may not.
pub fn screen(world: &World, options: &DrawOptions, case: &Case) -> Result<Vec<Option<Refusal>>> {
    match refusals(world, options, case) {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(vec![Some(Refusal::Limit); case.injections.len()]),
        refusals => refusals,
    }
}

fn refusals(world: &World, options: &DrawOptions, case: &Case) -> Result<Vec<Option<Refusal>>> {
    let task = if options.beyond_mend { Task::new(world, case)? } else { Task::for_prompt(world, case)? };
    let mut refusals = vec![None; case.injections.len()];
    if options.evident {
        let shown = task.prompt(&PromptOptions::default())?.unwrap_or_default().shown;
        let (terms, names) = (&world.terms(), &shown.terms());
        let prompt = Shown { terms, triples: &shown, names };
        refusals = case.injections.iter().map(|own| (!prompt.suffices(own)).then_some(Refusal::NotEvident)).collect();
    }
    if options.beyond_mend && refusals.iter().all(Option::is_none) {
        let has_all = |all: &[Edit], some: &[Edit]| some.iter().all(|edit| all.contains(edit));
        let is_right = |so_far: &Delta<Edit>| {
            has_all(&case.repair.add, &so_far.add) && has_all(&case.repair.delete, &so_far.delete)
        };
        let is_begun = |so_far: &Delta<Edit>| so_far.add.iter().any(|edit| case.repair.add.contains(edit));
        let (most, is_cut) = (TURNS * case.injections.len(), Cell::new(false));
        let answer = task.mend_while(&|so_far, turns| {
            is_cut.set(turns >= most && is_right(so_far) && is_begun(so_far));
            // Each injection of a larger case has been tried alone.
            let may_recover = case.injections.len() == 1 && turns < LAST_TURN;
            !is_cut.get() && (may_recover || is_right(so_far) && turns < most)
        })?;
        for (refusal, injection) in refusals.iter_mut().zip(&case.injections) {
            let is_restored = has_all(&answer.add, &injection.delete) && has_all(&answer.delete, &injection.add);
            let is_begun = injection.delete.iter().any(|edit| answer.add.contains(edit));
            if is_restored || is_cut.get() && is_begun {
                *refusal = Some(Refusal::Mended);
            }
        }
    }
    Ok(refusals)
}

/// What a prompt holds.
struct Shown<'a> {
    terms: &'a Terms<'a>,
    triples: &'a Triples,
    names: &'a Set<&'a str>,
}

impl Shown<'_> {
    /// Whether it holds the evidence, the triples to delete, and the terms of the triples to restore.
    fn suffices(&self, injection: &Injection) -> bool {
        let mut deletable = injection.add.iter().map(|edit| self.triples.has(edit));
        let mut restorable = injection
            .delete
            .iter()
            .map(|edit| edit.quad(self.terms).triple.ids().into_iter().all(|term| self.tells(injection, term)));
        let has_edits = match injection.family {
            // One update undoes them all, so a sample will do. A format or a unit is undone from the values alone.
            Some(Family::Systematic) => {
                deletable.any(|is| is) && (injection.clue == Some(Clue::Value) || restorable.any(|is| is))
            }
            _ => deletable.all(|is| is) && restorable.all(|is| is),
        };
        has_edits && injection.evidence.iter().all(|line| self.triples.has(line))
    }

    /// Whether a term is there, or can be read off a wrong one.
    fn tells(&self, injection: &Injection, term: Id) -> bool {
        let mut wrong = injection.add.iter().flat_map(|edit| edit.quad(self.terms).triple.ids());
        self.names.contains(self.terms.text(term))
            || injection.clue == Some(Clue::Value)
                && wrong.any(|other| resemblance(self.terms, other, term) == Some(Resemblance::Rewritten))
    }
}
