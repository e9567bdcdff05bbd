//! Invalid examples, from the finder.

use super::{point::Point, source::Source};
use crate::{
    engine::is_negated,
    find::{Answer, Draft, Edit, Obstacle, Standing, edits::Change},
    populate::Topic,
    shapes::{Check, ConstraintId},
    support::{Set, error::Result},
};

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
        for (point, edit) in loosenings {
            self.add(point, &edit)?;
        }
        Ok(self.stock.points.contains(&point))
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
