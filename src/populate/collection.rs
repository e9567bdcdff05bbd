//! The specimens that have passed their checks, and the graph that they make together.

use crate::{
    engine::Failure,
    find::Draft,
    rdf::{Delta, Id, Reference, Terms, Triple},
    shapes::ShapeId,
    support::{Map, Set, error::Result},
    world::World,
};

/// A focus node with the nodes that it needs. It conforms when it is added to the data and the ground.
struct Specimen {
    /// A targeted shape.
    shape: ShapeId,
    triples: Vec<Triple>,
}

pub struct Merged {
    /// Sorted.
    pub triples: Vec<Triple>,
    /// The shapes that have lost all their specimens, each with the failure that one was lost to.
    pub lost: Vec<(ShapeId, Failure)>,
}

pub struct Collection<'a> {
    terms: &'a Terms<'a>,
    specimens: Vec<Specimen>,
    ground: Vec<Triple>,
    pub triples: usize,
    /// What the next specimen has to agree with: the ground, and all that was said of nodes that the shapes name.
    pub shared: Draft,
    /// For each subject, the last specimen to have it.
    owners: Map<Id, usize>,
}

impl<'a> Collection<'a> {
    pub fn new(terms: &'a Terms<'a>, ground: &Draft) -> Self {
        let (specimens, owners) = Default::default();
        Self { terms, specimens, ground: ground.triples.clone(), triples: 0, shared: ground.clone(), owners }
    }

    pub fn len(&self) -> usize {
        self.specimens.len()
    }

    /// The draft must have started from `shared`, as it is now. It gives up its serials.
    pub fn add(&mut self, shape: ShapeId, draft: &mut Draft) {
        let (known, vocab) = (Set::<Triple>::from_iter(self.shared.triples.iter().copied()), self.terms.vocab());
        let triples: Vec<Triple> = draft.triples.iter().copied().filter(|triple| !known.contains(triple)).collect();
        // Saying a class twice does no harm.
        let is_said_once =
            |own: &&Triple| !draft.made_up.contains(&own.s) && ![vocab.rdf_type, vocab.sub_class_of].contains(&own.p);
        let (mut pending, mut seen) =
            (Vec::from_iter(triples.iter().filter(is_said_once).map(|own| own.s)), Set::default());
        while let Some(node) = pending.pop() {
            for &triple in triples.iter().filter(|triple| triple.s == node).filter(|&&triple| seen.insert(triple)) {
                self.shared.triples.push(triple);
                pending.push(triple.o);
            }
        }
        self.shared.serials.follow(std::mem::take(&mut draft.serials));
        self.push(Specimen { shape, triples });
    }

    fn push(&mut self, specimen: Specimen) {
        self.owners.extend(specimen.triples.iter().map(|triple| (triple.s, self.specimens.len())));
        self.triples += specimen.triples.len();
        self.specimens.push(specimen);
    }

    /// Adds an earlier specimen again, under new names. It cannot if a pattern has dictated one of its `made_up` names.
    pub fn copy(&mut self, position: usize, made_up: &Set<Id>) -> bool {
        let (terms, Specimen { shape, triples }) = (self.terms, &self.specimens[position]);
        let mut names = Map::<Id, Id>::default();
        for node in triples.iter().flat_map(|triple| [triple.s, triple.o]).filter(|node| made_up.contains(node)) {
            let Some((noun, _)) = Draft::noun_of(terms, node) else { return false };
            names.entry(node).or_insert_with(|| self.shared.numbered(terms, noun, terms.kind(node)));
        }
        names.values().for_each(|node| _ = self.shared.made_up.remove(node));
        let renamed = |node: Id| names.get(&node).copied().unwrap_or(node);
        let triples = triples.iter().map(|own| Triple::new(renamed(own.s), own.p, renamed(own.o))).collect();
        self.push(Specimen { shape: *shape, triples });
        true
    }

    /// Validates the data with all the specimens from scratch, and leaves out those that fail only in company, as
    /// under a query that looks at the whole graph.
    pub fn merge(self, world: &World) -> Result<Merged> {
        let data: Vec<Triple> = Reference::triples(world.reference.quads()).collect();
        let triples = |chosen: &[usize]| {
            let own = chosen.iter().flat_map(|&at| &self.specimens[at].triples);
            let mut all: Vec<Triple> = own.chain(&self.ground).copied().collect();
            all.sort_unstable();
            all.dedup();
            Delta { delete: Vec::new(), add: all }
        };
        let failures = |made: &Delta<Triple>| {
            world.model.validate(self.terms, made.applied_to(&data).iter().copied()).map(|judged| judged.failures)
        };
        let (mut kept, mut lost): (Vec<usize>, Vec<(ShapeId, Failure)>) = ((0..self.len()).collect(), Vec::new());
        loop {
            let made = triples(&kept);
            let found = failures(&made)?;
            if found.is_empty() || kept.is_empty() {
                let mut has_nodes: Set<ShapeId> = kept.iter().map(|&at| self.specimens[at].shape).collect();
                lost.retain(|(shape, _)| has_nodes.insert(*shape));
                return Ok(Merged { triples: if found.is_empty() { made.add } else { Vec::new() }, lost });
            }
            let mut culprits = self.culprits(&kept, &found);
            if culprits.is_empty() {
                // The first that makes those before it fail.
                let (mut sound, mut failing) = (0, kept.len());
                while sound + 1 < failing {
                    let middle = sound.midpoint(failing);
                    if failures(&triples(&kept[..middle]))?.is_empty() {
                        sound = middle;
                    } else {
                        failing = middle;
                    }
                }
                culprits.push((kept[sound], found[0].clone()));
            }
            let gone: Set<usize> = culprits.iter().map(|culprit| culprit.0).collect();
            kept.retain(|at| !gone.contains(at));
            lost.extend(culprits.into_iter().map(|(at, failure)| (self.specimens[at].shape, failure)));
        }
    }

    /// The specimens with a failing node, or with a link to it if it is not theirs. Where several fail one constraint,
    /// the first is spared: it may pass alone.
    fn culprits(&self, kept: &[usize], failures: &[Failure]) -> Vec<(usize, Failure)> {
        let owner = |node: Id| self.owners.get(&node).copied().filter(|at| kept.binary_search(at).is_ok());
        let (mut owned, mut strangers) = (Vec::<(usize, Failure)>::new(), Map::default());
        for failure in failures {
            match owner(failure.focus).or_else(|| owner(failure.value?)) {
                Some(at) => owned.push((at, failure.clone())),
                None => _ = strangers.entry(failure.focus).or_insert(failure),
            }
        }
        for &at in kept.iter().filter(|_| !strangers.is_empty()) {
            let mut nodes = self.specimens[at].triples.iter().flat_map(|triple| [triple.s, triple.o]);
            owned.extend(nodes.find_map(|node| Some((at, (*strangers.get(&node)?).clone()))));
        }
        owned.sort_by_key(|(at, failure)| (failure.constraint, *at));
        owned.dedup_by_key(|(at, failure)| (failure.constraint, *at));
        let groups = owned.chunk_by(|a, b| a.1.constraint == b.1.constraint);
        groups.flat_map(|group| &group[usize::from(group.len() > 1)..]).cloned().collect()
    }
}
