//! Invalid examples, from the finder.

use super::{point::Point, source::Source};
use crate::{
    engine::is_negated,
    find::{Answer, Difference, Draft, Edit, Formula, Obstacle, Question, Reading, Standing, edits::Change},
    populate::Topic,
    shapes::{Check, ConstraintId},
    support::{Set, error::Result},
};

/// Foci in one file of a pattern's near misses.
const NEAR_MISSES: usize = 24;

/// Constraints of an earlier rank get their files first, since those may guard the later ones too.
fn rank(check: &Check) -> usize {
    match check {
        Check::Or(_) | Check::Xone(_) | Check::Not(_) | Check::Qualified { .. } => 0,
        Check::Node(_) | Check::And(_) | Check::Members(_) => 2,
        Check::Property(_) => 3,
        _ => 1,
    }
}

impl Source<'_, '_, '_> {
    /// Gives the constraints that have no example, though they may need one.
    pub fn add_invalid(&mut self) -> Result<Vec<ConstraintId>> {
        let (world, shapes) = (self.maker.world, self.maker.world.shapes());
        let mut constraints: Vec<ConstraintId> =
            shapes.shapes.iter().flat_map(|own| &own.constraints).copied().collect();
        constraints.sort_by_cached_key(|&own| {
            (rank(&shapes[own].check), world.route(shapes[own].shape).1.len(), world.key(own))
        });
        let (mut missed, mut grouped) = (Vec::new(), Set::default());
        for (done, &constraint) in (1..).zip(&constraints) {
            match &shapes[constraint].check {
                Check::Property(_) if Point::is_link(shapes, constraint) => {
                    self.add(Point::Link(constraint), &Edit::Delete(vec![constraint]))?;
                }
                Check::Property(_) => {}
                _ if self.add_constraint(constraint, &mut grouped)? => {}
                _ => missed.push(constraint),
            }
            self.maker.run.observer.progress(done, Some(constraints.len() as u64), "constraints");
        }
        for shape in shapes.shape_ids().filter(|&shape| shapes[shape].targets.len() > 1) {
            for (position, &target) in shapes[shape].targets.iter().enumerate() {
                self.add(Point::Target(shape, position), &Edit::Untarget(shape, target))?;
            }
        }
        Ok(missed)
    }

    /// Tells whether the constraint is guarded now, or is proved to need no example.
    fn add_constraint(&mut self, constraint: ConstraintId, grouped: &mut Set<ConstraintId>) -> Result<bool> {
        let (point, deletion) = (Point::Constraint(constraint), Edit::Delete(vec![constraint]));
        let loosenings = Point::loosenings(self.finder.prover.translation, constraint);
        if !self.stock.points.contains(&point) {
            match self.standings.of(constraint) {
                Standing::Dead(_) => return Ok(true),
                Standing::Redundant(others) => return self.add_group(constraint, others, grouped).map(|()| true),
                Standing::Open => {}
            }
            // A graph just beyond a bound shows both that it is moved and that it is deleted.
            let moved = loosenings.iter().find(|(own, _)| matches!(own, Point::Loosened(_, _, Change::Moved)));
            if let Some((_, edit)) = moved.filter(|_| !is_negated(self.maker.world.shapes(), constraint)) {
                self.add(point.clone(), edit)?;
            }
            let answer = self.add(point.clone(), &deletion)?;
            if let Some(Answer::Unknown(Obstacle::Failure(_, nearest))) = &answer
                && !self.stock.explained.contains(&constraint)
            {
                self.offer_invalid(&point, nearest)?;
            }
            if let Some(Answer::Graph(failing) | Answer::Unknown(Obstacle::Failure(_, failing))) = &answer
                && self.maker.world.shapes()[constraint].check.is_opaque()
                && let Some(passing) = self.specimens().mended(failing)?
            {
                let shape = self.maker.world.shapes()[constraint].shape;
                self.offer_valid(Topic::Constraint(constraint), shape, None, &passing)?;
            }
        }
        let is_of_pattern = |own: &(Point, Edit)| matches!(own.0, Point::Loosened(_, _, Change::Pattern));
        let (of_pattern, others): (Vec<_>, Vec<_>) = loosenings.into_iter().partition(is_of_pattern);
        if !of_pattern.is_empty() {
            self.add_near_misses(&deletion, of_pattern)?;
        }
        for (point, edit) in others {
            self.add(point, &edit)?;
        }
        Ok(self.stock.points.contains(&point))
    }

    /// One file has a focus for each of many edits. Its test fails if any one of them comes to pass.
    fn add_near_misses(&mut self, deletion: &Edit, mut loosenings: Vec<(Point, Edit)>) -> Result<()> {
        let (prover, formulas) = (self.finder.prover, &self.finder.prover.translation.logic.formulas);
        let deleted = prover.translation.edited(deletion);
        let premises = prover.premises_after(&deleted, prover.severities[0]);
        loosenings.retain(|own| !self.stock.points.contains(&own.0));
        let with_goal = |(point, edit): (Point, Edit)| {
            let nearest = *Difference::all(premises.theory, &prover.translation.edited(&edit)).first()?;
            let goal = formulas.and([nearest.fails_before(formulas), nearest.gained]);
            premises.tableau(Reading::Guess).plan(vec![goal]).is_ok().then_some((point, goal))
        };
        let mut pending: Vec<(Point, Formula)> = loosenings.into_iter().filter_map(with_goal).collect();
        let mut size = NEAR_MISSES;
        while !pending.is_empty() {
            let goals: Vec<Formula> = pending.iter().take(size).map(|own| own.1).collect();
            match self.finder.find(&Question { variant: self.variant, ..Question::new(&premises, &goals) })? {
                Answer::Graph(draft) => self.offer_invalid(&pending[0].0, &draft)?,
                _ if goals.len() > 1 => {
                    size = goals.len() / 2;
                    continue;
                }
                _ => {}
            }
            pending.drain(..goals.len());
            pending.retain(|own| !self.stock.points.contains(&own.0));
            size = NEAR_MISSES;
        }
        Ok(())
    }

    /// Constraints that imply each other share one file, in which they all fail.
    fn add_group(
        &mut self,
        first: ConstraintId,
        mut others: Vec<ConstraintId>,
        grouped: &mut Set<ConstraintId>,
    ) -> Result<()> {
        let mut group = vec![first];
        while !grouped.contains(&first) {
            others.retain(|&other| matches!(self.standings.of(other), Standing::Redundant(_)));
            if others.is_empty() {
                break;
            }
            group.append(&mut others);
            match self.standings.implying(&group) {
                Some(more) => others = more,
                None => {
                    grouped.extend(&group);
                    if !group.iter().any(|own| self.stock.explained.contains(own)) {
                        self.add(Point::Group(group.clone()), &Edit::Delete(group.clone()))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Asks for a graph, unless some example shows the point already.
    fn add(&mut self, point: Point, edit: &Edit) -> Result<Option<Answer>> {
        if self.stock.points.contains(&point) {
            return Ok(None);
        }
        let answer = self.finder.loosened(edit, self.variant, None)?;
        if let Answer::Graph(draft) = &answer {
            self.offer_invalid(&point, draft)?;
        }
        Ok(Some(answer))
    }

    fn offer_invalid(&mut self, point: &Point, draft: &Draft) -> Result<()> {
        for triples in self.versions(draft) {
            if let Some(example) = self.maker.invalid(point, self.terms, &triples)?
                && self.stock.offer(example)?
            {
                break;
            }
        }
        Ok(())
    }
}
