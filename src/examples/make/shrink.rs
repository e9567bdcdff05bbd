//! Making a graph that stands alone, and then making it small.

use crate::{
    examples::graph::Graph,
    explain::Explainer,
    rdf::{Id, Terms, Triple},
    support::{
        Set, closure,
        error::{Result, within_limits},
        limits,
    },
    world::World,
};

/// How far a graph is from the best that it could be. The earlier fields count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flaws {
    /// It would fail without the constraint too.
    pub is_masked: bool,
    pub results: usize,
    /// Its distance from a minimum count.
    pub lack: usize,
    /// The nested failures that are beside the point.
    pub strays: usize,
}

/// Gives the flaws of a graph, or none if it misses the point altogether.
pub type Judge<'a> = &'a dyn Fn(&Graph) -> Result<Option<Flaws>>;

/// Up to this many triples, they are tried one by one from the start.
const FEW: usize = 64;

/// The excerpt for what an explainer was asked, with the triples of the background that it reads. Its nodes are foci
/// of other shapes too, so it also has all that keeps them from failing those.
pub fn standing_alone(world: &World, terms: &Terms, explainer: &mut Explainer) -> Result<Vec<Triple>> {
    let mut asked = Set::default();
    loop {
        let (excerpt, before) = (explainer.excerpt()?, asked.len());
        let triples = sorted([excerpt.data, excerpt.background].concat());
        for graph in Graph::both(world, terms, &triples) {
            for cause in graph?.causes().iter().filter(|cause| asked.insert((cause.focus, cause.constraint))) {
                explainer.constraint(cause.focus, cause.constraint)?;
            }
        }
        if asked.len() == before {
            return Ok(triples);
        }
    }
}

fn sorted(mut triples: Vec<Triple>) -> Vec<Triple> {
    triples.sort_unstable();
    triples.dedup();
    triples
}

/// A graph that takes each change which adds no flaw, with the background or without it.
pub struct Shrinker<'a> {
    world: &'a World,
    terms: &'a Terms<'a>,
    judge: Judge<'a>,
    /// Sorted.
    pub triples: Vec<Triple>,
    flaws: Option<Flaws>,
}

impl<'a> Shrinker<'a> {
    /// None if the graph misses the point.
    pub fn new(world: &'a World, terms: &'a Terms, judge: Judge<'a>, triples: Vec<Triple>) -> Result<Option<Self>> {
        let mut shrinker = Self { world, terms, judge, triples: Vec::new(), flaws: None };
        Ok(shrinker.attempt(triples)?.then_some(shrinker))
    }

    /// Takes another graph in place of this one, unless it is worse.
    fn attempt(&mut self, triples: Vec<Triple>) -> Result<bool> {
        let (triples, mut worst) = (sorted(triples), Flaws::default());
        for graph in Graph::both(self.world, self.terms, &triples) {
            // Rules may run away once the triple that stopped them is gone.
            match within_limits(graph.and_then(|graph| (self.judge)(&graph)))?.flatten() {
                Some(flaws) if self.flaws.is_none_or(|before| flaws <= before) => worst = worst.max(flaws),
                _ => return Ok(false),
            }
        }
        (self.triples, self.flaws) = (triples, Some(worst));
        Ok(true)
    }

    fn drop_all(&mut self, is_dropped: impl Fn(&Triple) -> bool) -> Result<bool> {
        let left: Vec<Triple> = self.triples.iter().copied().filter(|triple| !is_dropped(triple)).collect();
        Ok(left.len() < self.triples.len() && self.attempt(left)?)
    }

    /// In the order of their text, which depends on no scope.
    fn in_order(&self) -> Vec<Triple> {
        let mut triples = self.triples.clone();
        triples.sort_by(|a, b| self.terms.order_all(&a.ids(), &b.ids()));
        triples
    }

    /// Drops triples until no single one can go.
    pub fn shrink(&mut self) -> Result<()> {
        self.drop_runs()?;
        let mut size = usize::MAX;
        while self.triples.len() < size && self.triples.len() <= limits::SHRUNK_TRIPLES {
            size = self.triples.len();
            self.drop_nodes()?;
            // From the end, so that of two values the one that sorts first stays.
            for triple in self.in_order().into_iter().rev() {
                self.drop_all(|own| *own == triple)?;
            }
        }
        Ok(())
    }

    /// Halves, quarters and so on, which soon dispose of the many values that a count has read.
    fn drop_runs(&mut self) -> Result<()> {
        let mut length = self.triples.len() / 2;
        while self.triples.len() > FEW && length >= (self.triples.len() / FEW).max(8) {
            for run in self.in_order().chunks(length).rev() {
                let run: Set<&Triple> = run.iter().collect();
                self.drop_all(|triple| run.contains(triple))?;
            }
            length /= 2;
        }
        Ok(())
    }

    /// A node with its links, or with all that leads to it. Nodes that require each other can only go together.
    fn drop_nodes(&mut self) -> Result<()> {
        let mut subjects: Vec<Id> = self.in_order().iter().map(|triple| triple.s).collect();
        subjects.dedup();
        for node in subjects.into_iter().rev() {
            if self.drop_all(|triple| triple.s == node || triple.o == node)? {
                continue;
            }
            let above = closure([node], |own| self.triples.iter().filter(move |it| it.o == own).map(|it| it.s));
            self.drop_all(|triple| above.contains(&triple.s))?;
        }
        Ok(())
    }
}
