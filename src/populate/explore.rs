//! Which specimens to make: a focus for each target, the edges of each shape, and a near miss for each query.

use super::{
    collection::Collection,
    edges::{Edges, Goal, Topic},
    finding,
    specimens::Maker,
};
use crate::{
    find::{Answer, Draft, Finder, Formula, Premises, Truth},
    rdf::Id,
    shapes::{ShapeId, Target},
    support::{
        Map, Set,
        error::{Error, Result},
        hash, limits,
        run::Run,
    },
    world::World,
};

/// Specimens of one shape that are built for `--nodes`. The rest are copies of these.
const ORIGINALS: usize = 40;

pub struct Explorer<'a, 'f> {
    pub world: &'a World,
    pub finder: &'a Finder<'f>,
    pub premises: &'a Premises<'a>,
    pub first_variant: u64,
    pub run: Run<'a>,
    pub edges: Edges,
    pub collection: Collection<'a>,
    /// The foci so far, by targeted shape.
    pub instances: Map<ShapeId, u64>,
    /// A sentence for each shape that the search gave up on.
    pub findings: Vec<String>,
}

/// A specimen that can be copied.
struct Original {
    position: usize,
    made_up: Set<Id>,
    /// The targeted shape of each focus in it.
    foci: Vec<ShapeId>,
}

impl<'f> Explorer<'_, 'f> {
    fn maker(&self) -> Maker<'_, 'f> {
        let variant = self.first_variant + self.collection.len() as u64;
        Maker { finder: self.finder, premises: self.premises, variant, start: Some(&self.collection.shared) }
    }

    fn keep(&mut self, shape: ShapeId, mut draft: Draft) -> Result<Original> {
        let translation = self.premises.translation;
        let graph = translation.model.edited(translation.logic.terms, &draft.delta())?;
        let (validator, mut foci) = (graph.validator(), Vec::new());
        let new: Vec<Id> = draft.made_up.difference(&self.collection.shared.made_up).copied().collect();
        for root in validator.shapes_targeting(&new) {
            // Running a SPARQL target for each specimen would cost more than the count is worth.
            if root == shape || !translation.shapes[root].targets.iter().any(|own| matches!(own, Target::Query(_))) {
                foci.extend(new.iter().filter(|&&node| validator.is_focus(node, root)).map(|_| root));
            }
        }
        foci.iter().for_each(|&root| *self.instances.entry(root).or_default() += 1);
        // What the data has already is not counted, so that each edge has a node that can be edited.
        if translation.model.store.len() == 0 {
            self.edges.mark_shown(&self.edges.new_in(&Truth::new(translation, &validator)));
        }
        self.collection.add(shape, &mut draft);
        self.run.observer.progress(self.collection.triples as u64, None, "triples made up");
        Ok(Original { position: self.collection.len() - 1, made_up: draft.made_up, foci })
    }

    /// `nodes` is the fewest foci that each targeted shape is to have.
    pub fn explore(&mut self, nodes: u64) -> Result<()> {
        let mut first = Vec::<(ShapeId, Formula)>::new();
        for of_shape in self.premises.theory.axioms().chunk_by(|a, b| a.shape == b.shape) {
            let (shape, mut obstacle) = (of_shape[0].shape, None);
            for axiom in of_shape {
                match self.maker().described(axiom.selects, axiom.target)? {
                    Answer::Graph(draft) => {
                        self.keep(shape, draft)?;
                        if !matches!(axiom.target, Target::Node(_)) && first.last().is_none_or(|last| last.0 != shape) {
                            first.push((shape, axiom.selects));
                        }
                    }
                    Answer::Unknown(own) => obstacle = obstacle.or(Some(own)),
                    Answer::Impossible => {}
                }
            }
            if let Some(own) = obstacle
                && !self.has_shared_focus(shape)?
            {
                self.findings.push(finding::of_obstacle(self.world, shape, &own));
            }
        }
        let mut optional = Map::<ShapeId, Vec<Goal>>::default();
        for (topic, goals) in self.edges.goals(self.world, self.premises) {
            if let Topic::Full(shape) = topic {
                optional.insert(shape, goals.clone());
            }
            self.add_edges(topic, goals)?;
        }
        let shapes = self.world.shapes();
        for constraint in shapes.constraint_ids().filter(|&own| shapes[own].check.is_opaque()) {
            if let Some(draft) = self.maker().near_failure(constraint)? {
                self.keep(self.world.owner(shapes[constraint].shape), draft)?;
            }
        }
        first.into_iter().try_for_each(|(shape, selects)| {
            self.multiply(shape, selects, optional.get(&shape).map_or(&[], Vec::as_slice), nodes)
        })
    }

    /// The shapes may allow no focus besides one that every graph has.
    fn has_shared_focus(&self, shape: ShapeId) -> Result<bool> {
        let (translation, shared) = (self.premises.translation, &self.collection.shared);
        let graph = translation.model.edited(translation.logic.terms, &shared.delta())?;
        Ok(graph.validator().foci(shape).iter().any(|focus| shared.triples.iter().any(|triple| triple.s == *focus)))
    }

    fn add_edges(&mut self, topic: Topic, mut goals: Vec<Goal>) -> Result<()> {
        goals.retain(|goal| !self.edges.is_shown(goal));
        let mut packs = self.maker().packed(topic, &goals);
        while let Some(draft) = self.maker().next_graph(&mut packs)? {
            self.keep(goals[0].root, draft)?;
        }
        Ok(())
    }

    /// Each original has another choice of the optional properties.
    fn multiply(&mut self, shape: ShapeId, selects: Formula, optional: &[Goal], nodes: u64) -> Result<()> {
        let (formulas, mut originals) = (&self.premises.translation.logic.formulas, Vec::<Original>::new());
        for turn in 0.. {
            let before = self.instances.get(&shape).copied().unwrap_or(0);
            if before >= nodes {
                break;
            }
            if self.collection.triples as u64 > limits::MADE_UP_TRIPLES {
                let limit = limits::MADE_UP_TRIPLES;
                return Err(Error::limit(format!("--nodes {nodes} needs more than the limit of {limit} triples")));
            }
            if let Some(original) = originals.get(turn % ORIGINALS).filter(|_| turn >= ORIGINALS)
                && self.collection.copy(original.position, &original.made_up)
            {
                original.foci.iter().for_each(|&root| *self.instances.entry(root).or_default() += 1);
                continue;
            }
            let variant = self.maker().variant;
            let is_chosen =
                |goal: &&Goal| goal.selects == selects && hash::pair(variant, goal.edge as u64).is_multiple_of(2);
            let chosen = optional.iter().filter(is_chosen).map(|goal| goal.rest);
            let answer = match self.maker().find(&[formulas.and(chosen.chain([selects]))])? {
                found @ Answer::Graph(_) => found,
                _ => self.maker().find(&[selects])?,
            };
            let Answer::Graph(draft) = answer else { break };
            let original = self.keep(shape, draft)?;
            if !original.foci.contains(&shape) {
                break;
            }
            if originals.len() < ORIGINALS {
                originals.push(original);
            }
        }
        Ok(())
    }
}
