//! The families of `--hard`: errors as they really happen, each with the evidence from which its one repair follows.
//!
//! The usual search starts from a constraint. This one starts from links that the rest of the graph vouches for,
//! spoils them, and sees what fails.

mod confusions;
mod difficulty;
mod local;
mod reasons;
mod systematic;
mod units;

use super::{Found, Limits, Tally, clue::Grounds, found::Hard};
use crate::{
    edit::{Kind, Operation, Polarity},
    engine::{Failure, Validator},
    rdf::{Delta, Id, Terms, Triple},
    record::Family,
    shapes::Shapes,
    solve::{Alternative, Namesakes, Proposer, Setting},
    support::{
        Map, Set,
        error::{Result, within_limits},
        hash,
    },
    world::World,
};
use reasons::Reasons;
use std::collections::BTreeMap;

/// The nested failures that are looked at under one.
const CAUSES: usize = 8;

pub struct Families<'w> {
    world: &'w World,
    setting: Setting<'w>,
    namesakes: Namesakes,
    /// The focus and the value of each failure of the baseline.
    faulty_links: Set<(Id, Id)>,
    /// Those of this shard. Each is one piece of work.
    pub predicates: Vec<Id>,
}

impl<'w> Families<'w> {
    /// `keep` chooses this shard's predicates, by the hash of their text.
    pub fn new(world: &'w World, limits: &Limits, keep: &dyn Fn(u64) -> bool) -> Self {
        let (terms, own) = (world.terms(), &world.model.store.own);
        Self {
            world,
            setting: Setting::new(&world.model, &terms, limits, world.options.keep_labels),
            namesakes: Namesakes::new(&terms, own),
            faulty_links: world.baseline().iter().filter_map(|it| Some((it.focus, it.value?))).collect(),
            predicates: own.predicates().iter().copied().filter(|&predicate| keep(terms.hash(predicate))).collect(),
        }
    }

    /// Emits the injections that spoil the triples of one predicate.
    pub fn run(&self, predicate: Id, emit: &mut dyn FnMut(&Found)) -> Result<Tally> {
        let (world, terms) = (self.world, &self.world.terms());
        let validator = &world.model.validator(terms);
        let mut spoiler = Spoiler {
            families: self,
            terms,
            validator,
            proposer: self.setting.proposer(validator),
            reasons: Reasons::new(terms, &world.model.store.own, &self.setting.habits, &self.namesakes),
            emit,
            seen: Set::default(),
            puzzles: Map::default(),
            tally: Tally::default(),
        };
        let pairs = world.model.store.own.pairs(predicate);
        let triples: Vec<Triple> = pairs.iter().map(|&(s, o)| Triple::new(s, predicate, o)).collect();
        spoiler.systematic(&triples)?;
        spoiler.local(&triples)?;
        validator.finish().map(|()| spoiler.tally)
    }
}

/// Edits, and the kind of error that they are.
struct Spoiling {
    edits: Delta<Triple>,
    detail: &'static str,
    /// One of the edits, to judge them all by.
    slip: Slip,
}

/// What has become of a term at a node.
#[derive(Clone, Copy)]
struct Slip {
    node: Id,
    right: Id,
    wrong: Option<Id>,
}

/// What the errors of one predicate have in common where to solve one is to solve the others.
#[derive(PartialEq, Eq, Hash)]
struct Puzzle {
    family: Family,
    node_sort: u64,
    right_sort: u64,
    edits: usize,
}

/// What some edits break.
struct Damage {
    failures: Vec<Failure>,
    /// The failures, and the first few inside each.
    causes: Vec<Failure>,
    /// The nodes that a report which explains its failures would name.
    involved: Set<Id>,
}

impl Damage {
    fn has_focus(&self, node: Id) -> bool {
        self.failures.iter().any(|failure| failure.focus == node)
    }

    /// The predicates that a failure finds too little or too much of, at one node or at any.
    fn missed_predicates(&self, shapes: &Shapes, node: Option<Id>) -> Set<Id> {
        let causes = self.causes.iter().filter(|it| it.value.is_none() && node.is_none_or(|node| it.focus == node));
        causes.filter_map(|cause| shapes.path_of(shapes[cause.constraint].shape)?.predicate()).collect()
    }
}

/// The work on one predicate.
struct Spoiler<'a> {
    families: &'a Families<'a>,
    terms: &'a Terms<'a>,
    /// Of the reference.
    validator: &'a Validator<'a>,
    proposer: Proposer<'a>,
    reasons: Reasons<'a>,
    emit: &'a mut dyn FnMut(&Found),
    seen: Set<Delta<Triple>>,
    /// How many have been emitted of each.
    puzzles: Map<Puzzle, u32>,
    tally: Tally,
}

impl Spoiler<'_> {
    /// `None` if the edits cannot be made, break nothing, or pass a limit.
    fn damage(&self, edits: &Delta<Triple>) -> Result<Option<Damage>> {
        Ok(self.outcome(edits)?.filter(|damage| !damage.failures.is_empty()))
    }

    /// `None` if the edits cannot be made, or pass a limit.
    fn outcome(&self, edits: &Delta<Triple>) -> Result<Option<Damage>> {
        let (model, terms) = (&self.families.world.model, self.terms);
        let is_news = |&triple: &Triple| terms.is_legal(triple) && !self.validator.view.has(triple);
        if !edits.add.iter().all(is_news) || !model.is_writable(terms, edits.add.iter().copied()) {
            return Ok(None);
        }
        let damage = model.edited(terms, edits).and_then(|edited| {
            let (failures, validator) = (edited.introduced()?, edited.validator());
            let causes = failures.iter().flat_map(|failure| validator.causes(failure).take(CAUSES));
            let causes: Vec<Failure> = causes.map(|(_, cause)| cause).collect();
            let involved = causes.iter().flat_map(|cause| [Some(cause.focus), cause.value]).flatten().collect();
            validator.finish().map(|()| Damage { failures, causes, involved })
        });
        within_limits(damage)
    }

    /// Its target is its first failure. It is left out if it spoils its own evidence, or a link that was at fault
    /// before: its repair would look like another error.
    fn emit(&mut self, family: Family, Spoiling { edits, detail, slip }: Spoiling, damage: &Damage, grounds: Grounds) {
        let is_unfit = |triple: &Triple| {
            grounds.evidence.contains(triple) || self.families.faulty_links.contains(&(triple.s, triple.o))
        };
        if edits.delete.iter().any(is_unfit) || !self.seen.insert(edits.clone()) {
            return;
        }
        let difficulty = self.difficulty(&edits, slip, damage);
        let (node_sort, right_sort) = (self.sort(slip.node), self.sort(slip.right));
        let repeats = self.puzzles.entry(Puzzle { family, node_sort, right_sort, edits: edits.delete.len() });
        let repeats = repeats.and_modify(|count| *count += 1).or_insert(1);
        let hard = Some(Hard { family, grounds: &grounds, weight: difficulty / f64::from(*repeats) });
        let Failure { focus, shape, constraint, path, .. } = damage.failures[0];
        let kind = if edits.add.is_empty() { Kind::Remove } else { Kind::Substitute };
        let (node, detail) = (edits.delete[0].s, detail.into());
        let operation = Operation { kind, polarity: Polarity::Violate, node, constraint: None, edits, detail };
        let alternative = &Alternative::new([operation], (focus, constraint));
        let Families { world, setting, .. } = self.families;
        let (terms, validator, habits) = (self.terms, self.validator, &setting.habits);
        (self.emit)(&Found { world, terms, validator, habits, focus, shape, constraint, path, alternative, hard });
        self.tally.injections += 1;
    }

    fn count_cut(&mut self, limit: &str, count: usize) {
        *self.tally.limits.entry(limit.to_owned()).or_default() += count as u64;
    }

    /// What a term is like: a node's classes, or a literal's datatype.
    fn sort(&self, term: Id) -> u64 {
        match self.terms.literal(term) {
            Some(literal) => hash::text(literal.datatype),
            None => self.families.setting.habits.classes(self.terms, term),
        }
    }

    /// Triples with the same key, each group in the order that they came.
    fn groups<K: Ord>(triples: &[Triple], key: impl Fn(Triple) -> K) -> Vec<Vec<Triple>> {
        let mut groups = BTreeMap::<K, Vec<Triple>>::new();
        triples.iter().for_each(|&triple| groups.entry(key(triple)).or_default().push(triple));
        groups.into_values().collect()
    }
}

/// The sorted edits that put each triple's image in its place.
fn replacing(triples: &[Triple], image: impl Fn(Triple) -> Triple) -> Delta<Triple> {
    Delta::union([&Delta { delete: triples.to_vec(), add: triples.iter().copied().map(image).collect() }])
}
