//! Which specimens to make: from each targeted shape outwards, until every shape has been reached.

use super::{
    Options, clash,
    draft::Draft,
    finding::{Finding, Obstacle},
    guide::Guide,
    specimen::{Collection, Finished},
    wish::{self, Goal, Hop, Wish, WishKey},
};
use crate::{
    engine::Validator,
    rdf::{Id, Pattern, literal, vocab::RDFS},
    shapes::{Check, ShapeId, Target},
    solve::Setting,
    support::{
        Map, Set,
        error::{Error, Result},
        hash, limits,
    },
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::VecDeque;

/// Routes by which one shape is explored, while it has wishes left.
const ROUTES: usize = 3;
/// Tries for the first specimen of a shape, for one that reaches another shape, for an edge, and for a query.
const FIRST_TRIES: usize = 8;
const REACH_TRIES: usize = 4;
const EDGE_TRIES: usize = 2;
const QUERY_TRIES: usize = 12;

/// A targeted shape, and one of its targets.
pub type Root = (ShapeId, Target);

/// A specimen that conforms, and which of its wishes it grants.
struct Success {
    finished: Finished,
    is_granted: Vec<bool>,
    /// See [`Draft::distance`].
    distance: Option<usize>,
}

pub struct Explorer<'a> {
    guide: &'a Guide<'a>,
    setting: &'a Setting<'a>,
    options: &'a Options,
    pub collection: Collection,
    granted: Set<WishKey>,
    visits: Map<ShapeId, usize>,
    /// Shapes that a route did not reach, or a target did not give a focus.
    misses: Vec<(Root, Option<Wish>, Obstacle)>,
    /// Of each root that has a specimen: the wishes for its optional properties that came true.
    optional: Vec<(Root, Vec<Wish>)>,
    drafts: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(guide: &'a Guide<'a>, setting: &'a Setting<'a>, options: &'a Options) -> Self {
        Self {
            guide,
            setting,
            options,
            collection: Collection::default(),
            granted: Set::default(),
            visits: Map::default(),
            misses: Vec::new(),
            optional: Vec::new(),
            drafts: 0,
        }
    }

    /// Makes a specimen for each target of a shape, and then those that reach what the shape holds.
    pub fn explore(&mut self, shape: ShapeId) -> Result<()> {
        let mut first = None;
        for &target in &self.guide.shapes[shape].targets {
            let root = (shape, target);
            let outcome = match self.clash(root, None) {
                _ if self.is_ban(root) => continue,
                Some(clash) => Err(clash),
                None => self.attempt(root, &[], FIRST_TRIES)?,
            };
            match outcome {
                Ok(success) => {
                    self.collection.add(success.finished);
                    // A node that the shapes name can take only one branch, and only one value where one is allowed.
                    first = first.filter(|first: &Root| !matches!(first.1, Target::Node(_))).or(Some(root));
                }
                Err(obstacle) => self.misses.push((root, None, obstacle)),
            }
        }
        let Some(root) = first else { return Ok(()) };
        let own = self.guide.shapes[shape].path.map(|_| Wish { route: Vec::new(), shape, goal: Goal::Reach });
        let (mut wishes, mut optional) = (Vec::from_iter(own), Vec::new());
        self.wishes_below(&[], shape, &mut wishes);
        while !wishes.is_empty() {
            let mut seen = Set::default();
            wishes.retain(|wish| !self.granted.contains(&wish.key()) && seen.insert(wish.key()));
            let packs = wish::packed(self.guide.shapes, &std::mem::take(&mut wishes));
            for reached in self.grant(root, packs.into())?.into_iter().filter(|wish| !wish.route.is_empty()) {
                self.wishes_below(&reached.route, reached.shape, &mut wishes);
                let is_own = |hop: &Hop| matches!(self.guide.shapes[hop.constraint].check, Check::Property(_));
                optional.extend((reached.route.len() == 1 && is_own(&reached.route[0])).then_some(reached));
            }
        }
        self.optional.push((root, optional));
        Ok(())
    }

    /// Whether the shape is there to forbid what its target selects. Then it is meant to have no focus.
    fn is_ban(&self, (shape, target): Root) -> bool {
        let shapes = self.guide.shapes;
        let Target::SubjectsOf(predicate) = target else { return false };
        let forbids = |own: ShapeId| {
            self.guide.demand(own).most == Some(0)
                && shapes.path_of(own).and_then(|it| it.predicate()) == Some(predicate)
        };
        shapes.properties(shape).chain([shape]).any(forbids)
    }

    fn clash(&self, (shape, target): Root, wish: Option<&Wish>) -> Option<Obstacle> {
        let class = if let Target::Class(class) = target { Some(class) } else { None };
        let chain: Vec<_> =
            [shape].into_iter().chain(wish.iter().flat_map(|it| &it.route).map(|hop| hop.shape)).collect();
        clash::along(self.guide, class, &chain, wish.is_some()).map(Obstacle::Clash)
    }

    /// Adds the wishes for a shape that a route has reached.
    fn wishes_below(&mut self, route: &[Hop], shape: ShapeId, wishes: &mut Vec<Wish>) {
        let shapes = self.guide.shapes;
        let is_root_elsewhere = !route.is_empty() && shapes[shape].path.is_none() && !shapes[shape].targets.is_empty();
        let visits = self.visits.entry(shape).or_default();
        if is_root_elsewhere || *visits >= ROUTES && !route.is_empty() {
            return;
        }
        *visits += 1;
        let goals = wish::goals(shapes, shape, route, self.guide.demand(shape).ways.len());
        wishes.extend(goals.into_iter().map(|goal| Wish { route: route.to_vec(), shape, goal }));
        for hop in wish::hops(shapes, shape).filter(|hop| self.guide.demand(hop.shape).most != Some(0)) {
            let route = [route, &[hop]].concat();
            match wish::is_certain(shapes, hop) {
                true => self.wishes_below(&route, hop.shape, wishes),
                false => wishes.push(Wish { route, shape: hop.shape, goal: Goal::Reach }),
            }
        }
    }

    /// Makes a specimen for each pack of wishes, or for its parts. Returns the wishes that have reached a shape.
    fn grant(&mut self, root: Root, mut packs: VecDeque<Vec<Wish>>) -> Result<Vec<Wish>> {
        let mut reached = Vec::new();
        while let Some(mut pack) = packs.pop_front() {
            let tries = match &pack[..] {
                [Wish { goal: Goal::Reach, .. }] => REACH_TRIES,
                [Wish { goal: Goal::Surround(_), .. }] => QUERY_TRIES,
                [_] => EDGE_TRIES,
                _ => 1,
            };
            match self.attempt(root, &pack, tries)? {
                Ok(success) => {
                    self.collection.add(success.finished);
                    let mut left = Vec::new();
                    for (wish, is_granted) in pack.into_iter().zip(success.is_granted) {
                        if !is_granted {
                            left.push(wish);
                        } else if self.granted.insert(wish.key()) && wish.goal == Goal::Reach {
                            reached.push(wish);
                        }
                    }
                    packs.extend((!left.is_empty()).then_some(left));
                }
                Err(_) if pack.len() > 1 => {
                    packs.push_front(pack.split_off(pack.len() / 2));
                    packs.push_front(pack);
                }
                Err(obstacle) => {
                    let wish = pack.pop().filter(|wish| wish.goal == Goal::Reach);
                    self.misses.extend(wish.map(|wish| (root, Some(wish), obstacle)));
                }
            }
        }
        Ok(reached)
    }

    fn random(&mut self) -> ChaCha8Rng {
        self.drafts += 1;
        ChaCha8Rng::seed_from_u64(hash::pair(self.options.seed, self.drafts))
    }

    /// The first draft that conforms and grants a wish. For a query, the one that is nearest to failing it.
    fn attempt(&mut self, root: Root, wishes: &[Wish], tries: usize) -> Result<Result<Success, Obstacle>> {
        let is_query = matches!(wishes, [Wish { goal: Goal::Surround(_), .. }]);
        let mut best = Err(Obstacle::NoValue);
        for number in 0..tries {
            let random = self.random();
            let mut draft = Draft::new(self.guide, self.setting, &self.collection, random);
            draft.is_first = number == 0;
            let distance = |success: &Success| success.distance.unwrap_or(usize::MAX);
            best = match (best, finish(draft, root, wishes)?) {
                (Ok(best), Ok(next)) if distance(&next) < distance(&best) => Ok(next),
                (Ok(best), _) => Ok(best),
                (Err(first), Err(_)) if number > 0 => Err(first),
                (Err(_), next) => next,
            };
            if best.as_ref().is_ok_and(|best| !is_query || best.distance == Some(1)) {
                break;
            }
        }
        Ok(best)
    }

    /// Adds specimens, each with some of its optional properties, until every targeted shape has `count` foci.
    pub fn multiply(&mut self, count: u64, progress: &dyn Fn(usize)) -> Result<()> {
        for (root, optional) in std::mem::take(&mut self.optional) {
            let (start, mut made, mut failed) = (self.collection.triples as u64, 0, 0);
            while self.collection.instances(root.0) < count && !matches!(root.1, Target::Node(_)) {
                let mut random = self.random();
                // Each failure halves the odds of an optional property.
                let mut is_chosen = || random.random_ratio(1, 2 << failed);
                let wishes: Vec<Wish> = optional.iter().filter(|_| is_chosen()).cloned().collect();
                let before = self.collection.instances(root.0);
                let outcome =
                    self.attempt(root, &wishes, 1 + failed.min(1))?.map(|it| self.collection.add(it.finished));
                failed = if self.collection.instances(root.0) > before { 0 } else { failed + 1 };
                if failed == FIRST_TRIES {
                    self.misses.push((root, None, outcome.err().unwrap_or(Obstacle::NoValue)));
                    break;
                }
                made += 1;
                let (triples, left) = (self.collection.triples as u64, count.saturating_sub(before + 1));
                let expected = if made < 100 { triples } else { triples + (triples - start) / made * left };
                if expected > limits::MADE_UP_TRIPLES {
                    let limit = limits::MADE_UP_TRIPLES;
                    return Err(Error::limit(format!(
                        "--nodes {count} would make more than the limit of {limit} triples"
                    )));
                }
                progress(self.collection.triples);
            }
        }
        Ok(())
    }

    /// The shapes that were not reached by any route.
    pub fn findings(&self) -> Vec<Finding> {
        let mut seen = Set::default();
        let is_missed = |wish: &Option<Wish>| wish.as_ref().is_none_or(|wish| !self.granted.contains(&wish.key()));
        let finding = |(root, wish, obstacle): &(Root, Option<Wish>, Obstacle)| {
            let clash = wish.as_ref().and_then(|wish| self.clash(*root, Some(wish)));
            let (shape, is_focus) = (wish.as_ref().map_or(root.0, |wish| wish.shape), wish.is_none());
            Finding { shape, is_focus, obstacle: clash.unwrap_or_else(|| obstacle.clone()) }
        };
        self.misses.iter().filter(|miss| is_missed(&miss.1)).map(finding).filter(|it| seen.insert(it.shape)).collect()
    }
}

/// Builds, mends and checks one draft.
fn finish<'a>(mut draft: Draft<'a>, (shape, target): Root, wishes: &'a [Wish]) -> Result<Result<Success, Obstacle>> {
    let (guide, focus) = (draft.guide, draft.build(shape, target, wishes));
    let is_in_vain = |draft: &Draft| !wishes.is_empty() && !draft.is_granted.contains(&true);
    let focus = match focus {
        _ if draft.is_too_large => return Ok(Err(Obstacle::Size)),
        Some(focus) if !is_in_vain(&draft) => focus,
        _ => return Ok(Err(Obstacle::NoValue)),
    };
    label(&mut draft, focus);
    // Mending would otherwise take the easy way, and leave the node out of its target.
    draft.kept.extend(draft.view().triples(Pattern::objects(focus, guide.typed().predicate)));
    if let Some(failure) = draft.mend()?.first() {
        return Ok(Err(Obstacle::Failure(failure.constraint)));
    }
    let is_focus = draft.validator().is_focus(focus, shape) || {
        let overlay = guide.model.edited(guide.terms, &draft.delta())?.overlay;
        Validator::new(&guide.model.program, guide.view().with(&overlay)).is_focus(focus, shape)
    };
    if !is_focus {
        return Ok(Err(Obstacle::NoFocus));
    }
    let (distance, is_granted) = (draft.distance()?, std::mem::take(&mut draft.is_granted));
    Ok(Ok(Success { finished: Finished::new(draft, shape), is_granted, distance }))
}

/// `expand` leaves alone a node that the data says nothing about.
fn label(draft: &mut Draft, focus: Id) {
    let terms = draft.guide.terms;
    let step = crate::query::Step::forward(terms.intern_iri(&[RDFS, "label"].concat()));
    let is_bare = |&at: &usize| !draft.view().has(Pattern::subject(focus)) && draft.has_room(at, step);
    if let Some(at) = draft.position(focus).filter(is_bare).filter(|_| !draft.varies(2)) {
        let text = terms.intern(&literal::string(&draft.nodes[at].noun));
        draft.link(at, step, text);
        draft.furnish_all();
    }
}
