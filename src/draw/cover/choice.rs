//! Choosing the case of one constraint.

use super::Counted;
use crate::{
    draw::{
        queue::{Order, Pick, Queue},
        trial::Candidate,
    },
    record::{Case, Counts, Injection, Reason},
    select::sample::Sampled,
    shapes::Check,
    support::error::{ErrorKind, Result},
    world::World,
};

/// Looks for an injection beyond the universe, given a constraint and whether that has a case already.
pub type Search<'a> = &'a (dyn Fn(&Counted, bool) -> Result<Option<Injection>> + Sync);

pub struct Choice<'w, T> {
    queue: Queue<'w, T>,
    counted: Counted,
    /// Whether the sample left out some of the injections.
    is_cut: bool,
    has_offers: bool,
    /// With whether it isolates the constraint.
    best: Option<(Pick, bool)>,
}

impl<'w, T: Candidate> Choice<'w, T> {
    pub fn new(world: &'w World, counted: Counted, sampled: Option<Sampled<T>>) -> Self {
        let has_offers = sampled.is_some();
        let sampled = sampled.unwrap_or(Sampled { seed: 0, ids: Vec::new(), is_cut: false });
        Self { is_cut: sampled.is_cut, queue: Queue::new(world, sampled), counted, has_offers, best: None }
    }

    /// Finds the first candidate that isolates the constraint with the fewest side effects. Unless `is_wanted`, any
    /// that works will do.
    pub fn make(&mut self, search: Option<Search>, is_wanted: bool) -> Result<()> {
        // The search gives the value just past a bound, which alone notices that the bound has moved.
        let is_bound = matches!(
            self.queue.bench.world.shapes()[self.counted.constraint].check,
            Check::Range(..) | Check::Length(_)
        );
        if is_bound {
            self.search(search)?;
        }
        while self.best.as_ref().is_none_or(|(pick, is_isolated)| {
            is_wanted && !(*is_isolated && (is_bound || pick.trial.side_effects() == 0))
        }) {
            let Some(pick) = self.queue.next()? else { break };
            self.consider(pick)?;
        }
        if !is_bound && self.best.as_ref().is_none_or(|(_, is_isolated)| is_wanted && !is_isolated) {
            self.search(search)?;
        }
        Ok(())
    }

    fn search(&mut self, search: Option<Search>) -> Result<()> {
        if let Some(search) = search
            && let Some(found) = search(&self.counted, self.best.is_some())?
            && let Ok(pick) = self.queue.pick(found)?
        {
            self.consider(pick)?;
        }
        Ok(())
    }

    fn consider(&mut self, pick: Pick) -> Result<()> {
        let rank = |pick: &Pick, is_isolated: bool| (!is_isolated, pick.trial.side_effects());
        let best = self.best.as_ref().map(|(best, is_isolated)| rank(best, *is_isolated));
        if best.is_some_and(|best| best <= rank(&pick, true)) {
            return Ok(());
        }
        match self.isolates(&pick) {
            Ok(is_isolated) if best.is_none_or(|best| rank(&pick, is_isolated) < best) => {
                self.best = Some((pick, is_isolated))
            }
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn isolates(&self, pick: &Pick) -> Result<bool> {
        let (world, terms) = (self.queue.bench.world, &self.queue.bench.terms);
        world.edited(terms, &pick.trial.delta)?.guard(&pick.trial.failures).guards(self.counted.constraint)
    }

    /// The case, or why the injections that came made none. Also the counts of those refused.
    pub fn finish(self, order: Order) -> (Result<Case, Option<Reason>>, Counts) {
        let Self { queue, counted: Counted { constraint, .. }, is_cut, has_offers, best } = self;
        let world = queue.bench.world;
        let Some((mut pick, is_isolated)) = best else {
            let reason = if is_cut { Reason::Limit } else { queue.refusal.reason() };
            return (Err(has_offers.then_some(reason)), queue.counts);
        };
        pick.injection.lead_with(world.key(constraint));
        let failures = pick.trial.failures.clone();
        let case = queue.case(order, &[pick], &failures);
        (Ok(Case { covers: Some(world.key(constraint)), isolated: Some(is_isolated), ..case }), queue.counts)
    }
}
