//! Valid examples, from the finder.

use super::{names::Names, point::Point, source::Source};
use crate::{
    find::{Answer, Draft, Edit, Translation},
    populate::{Topic, finding},
    shapes::{Check, ShapeId},
    support::error::Result,
};

impl Source<'_, '_, '_> {
    pub fn add_valid(&mut self) -> Result<()> {
        let world = self.maker.world;
        let mut topics = self.stock.edges.goals(world, self.premises);
        for axiom in self.premises.theory.axioms() {
            topics.entry(Topic::Minimal(axiom.shape)).or_default();
        }
        let total = topics.len() as u64;
        for (done, (topic, mut goals)) in (1..).zip(topics) {
            let (shape, root) = match (topic, goals.first()) {
                (Topic::Minimal(shape), None) => (shape, shape),
                (_, Some(goal)) => (self.stock.edges.shape(goal), goal.root),
                (_, None) => continue,
            };
            // A reader looks for these two, whatever the other examples show.
            let is_missing = matches!(topic, Topic::Minimal(_) | Topic::Full(_))
                && self.stock.lacks(&Names::of_topic(world, topic, shape, root));
            goals.retain(|goal| is_missing || !self.stock.edges.is_shown(goal));
            let (mut packs, mut has_file) = (self.specimens().packed(topic, &goals), false);
            while let Some(draft) = self.specimens().next_graph(&mut packs)? {
                has_file |= self.offer_valid(topic, shape, Some(root), &draft)?;
            }
            if is_missing && !has_file && topic == Topic::Minimal(root) {
                match self.specimens().focus(root)? {
                    Answer::Graph(draft) => _ = self.offer_valid(topic, shape, Some(root), &draft)?,
                    Answer::Unknown(obstacle) => self.maker.run.warn(finding::of_obstacle(world, root, &obstacle)),
                    Answer::Impossible => {}
                }
            }
            self.maker.run.observer.progress(done, Some(total), "valid examples");
        }
        self.add_conditions()
    }

    /// For each constraint of a rule's condition, a focus that nothing else keeps the rule away from.
    fn add_conditions(&mut self) -> Result<()> {
        let (translation, shapes) = (self.premises.translation, self.maker.world.shapes());
        for rule in &shapes.rules {
            let Some(&target) = shapes[rule.shape].targets.first() else { continue };
            let own = shapes.constraints_of(shapes.below(rule.conditions.iter().copied()));
            for constraint in own.filter(|&own| !matches!(shapes[own].check, Check::Property(_))) {
                if self.stock.points.contains(&Point::Constraint(constraint)) {
                    continue;
                }
                let (edit, formulas) = (Edit::Delete(vec![constraint]), &translation.logic.formulas);
                let edited = translation.edited(&edit);
                let meets =
                    |version: &Translation| formulas.and(rule.conditions.iter().map(|&own| version.conforms(own)));
                let goal = formulas.and([translation.selects(rule.shape, target), meets(&edited), !meets(translation)]);
                if let Answer::Graph(draft) = self.specimens().find(&[goal])? {
                    self.offer_valid(
                        Topic::Constraint(constraint),
                        shapes[constraint].shape,
                        Some(rule.shape),
                        &draft,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// `root` is the targeted shape of the draft's foci, if that is known.
    pub fn offer_valid(&mut self, topic: Topic, shape: ShapeId, root: Option<ShapeId>, draft: &Draft) -> Result<bool> {
        let names = Names::of_topic(self.maker.world, topic, shape, root.unwrap_or(shape));
        for triples in self.versions(draft) {
            if self.stock.offer(self.maker.valid(topic, names.clone(), self.terms, &triples, &draft.foci))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
