//! Which triples, and which parts of the shapes, a verdict rests on.
//!
//! An excerpt starts from a witness for each claim, and an inferred triple brings the witness of the firing that
//! made it. With negation that may not do: a query or a rule can succeed because something was left out. So the
//! excerpt is validated, and wherever it differs from the whole graph, the triples that make the difference are added.

mod claim;
mod parts;

use crate::{
    engine::{Failure, Program, Validator},
    rdf::{Id, Index, Pattern, Stamp, Store, Triple, View},
    shapes::{Check, ConstraintId, RuleId, ShapeId},
    support::{Map, error::Result},
};
use claim::{Claim, Results};
use parts::Parts;
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

/// Validated alone, it gives each verdict that it explains. So does its `data` with all the shapes and background.
/// The lists are sorted by id.
#[derive(Default, Clone, Debug)]
pub struct Excerpt {
    /// Asserted triples of the data.
    pub data: Vec<Triple>,
    /// Triples of the ontology or the shapes graph that are read as data, such as a class hierarchy.
    pub background: Vec<Triple>,
    /// The inferred triples that the verdicts read, and those that they come from. The rest of the excerpt gives them.
    pub inferred: Vec<Triple>,
    /// Triples of the shapes graph, rules included, without labels and comments.
    pub shapes: Vec<Triple>,
}

/// Collects verdicts, and gives one excerpt for them all. Two excerpts put together may not keep the promise.
#[derive(Clone)]
pub struct Explainer<'a> {
    program: &'a Program,
    view: View<'a>,
    /// Each with its answer in the view.
    claims: BTreeMap<Claim, bool>,
    kept: BTreeSet<Triple>,
    /// The firing behind each kept triple that is inferred.
    makers: Map<Triple, Claim>,
    rules: BTreeSet<RuleId>,
    parts: Parts<'a>,
}

impl<'a> Explainer<'a> {
    /// The rules must have run on `view`: it is a model's, or that with the overlay of `Model::edited`.
    pub fn new(program: &'a Program, shapes_graph: &'a Index, view: View<'a>) -> Self {
        let (claims, kept, makers, rules) = Default::default();
        Self {
            program,
            view,
            claims,
            kept,
            makers,
            rules,
            parts: Parts::new(&program.shapes, shapes_graph, view.terms),
        }
    }

    /// Explains whether a node conforms to a shape, and says whether it does.
    pub fn verdict(&mut self, node: Id, shape: ShapeId) -> Result<bool> {
        self.parts.shape(shape);
        self.claim(Claim::Conforms(node, shape))
    }

    /// Explains whether one constraint holds at a node, and says whether it does.
    pub fn constraint(&mut self, node: Id, constraint: ConstraintId) -> Result<bool> {
        self.parts.constraint(constraint);
        self.claim(Claim::Holds(node, constraint))
    }

    /// Explains why validation checks a shape at a node, from a target through each `sh:property`. False if it does not.
    pub fn target(&mut self, node: Id, shape: ShapeId) -> Result<bool> {
        let (shapes, validator) = (&self.program.shapes, Validator::new(self.program, self.view));
        let Some(origin) = validator.origin(node, shape) else { return validator.finish().map(|()| false) };
        let (mut below, mut queue) = (Map::from_iter([((node, shape), None)]), VecDeque::from([(node, shape)]));
        while let Some(mut site) = queue.pop_front() {
            if site.1 == origin && validator.is_focus(site.0, origin) {
                self.parts.targets(origin);
                self.claim(Claim::Focus(site.0, origin))?;
                while let Some(next @ (value, property)) = below[&site] {
                    self.parts.link(site.1, property);
                    self.claim(Claim::Value(site.0, site.1, value))?;
                    site = next;
                }
                break;
            }
            let users = shapes[site.1].users.iter().map(|&user| &shapes[user]);
            for user in users.filter(|user| matches!(user.check, Check::Property(_))) {
                let mut sources = self.program.sources(self.view, site.0, user.shape);
                sources.sort_by(|&a, &b| self.view.terms.order(a, b));
                for above in sources.into_iter().map(|source| (source, user.shape)) {
                    below.entry(above).or_insert_with(|| {
                        queue.push_back(above);
                        Some(site)
                    });
                }
            }
        }
        Ok(true)
    }

    /// Explains why validation reports a failure: its target, and its constraint at its value.
    pub fn failure(&mut self, failure: &Failure) -> Result<()> {
        self.parts.constraint(failure.constraint);
        self.claim(Claim::Fails(failure.identity()))?;
        self.target(failure.focus, self.program.shapes[failure.constraint].shape).map(drop)
    }

    /// Puts triples of the view in the excerpt, with what the inferred ones come from.
    pub fn keep(&mut self, triples: impl IntoIterator<Item = Triple>) -> Result<()> {
        let (program, view) = (self.program, self.view);
        let mut pending = Vec::from_iter(triples);
        pending.retain(|&triple| self.kept.insert(triple));
        while let Some(triple) = pending.pop() {
            let Some((rule, focus)) = program.maker(view, triple, &|_| true) else { continue };
            let firing = Claim::Makes(focus, rule, triple);
            self.makers.insert(triple, firing);
            self.rule(rule);
            let witnesses = firing.witnesses(program, view.before(stamp(view, triple)), &self.kept)?;
            pending.extend(witnesses.into_iter().filter(|&witness| self.kept.insert(witness)));
        }
        Ok(())
    }

    /// Puts a rule in the excerpt, whether or not it fires.
    pub fn rule(&mut self, rule: RuleId) {
        if self.rules.insert(rule) {
            self.parts.rule(rule);
        }
    }

    fn claim(&mut self, claim: Claim) -> Result<bool> {
        if let Some(&known) = self.claims.get(&claim) {
            return Ok(known);
        }
        let is_true = claim.is_true(self.program, self.view)?;
        self.claims.insert(claim, is_true);
        self.keep(claim.witnesses(self.program, self.view, &self.kept)?)?;
        Ok(is_true)
    }

    /// The excerpt for all that was asked so far. More can be asked afterwards.
    pub fn excerpt(&mut self) -> Result<Excerpt> {
        loop {
            let excerpt = self.cut();
            let background = &self.view.store.background;
            let seen = excerpt.shapes.iter().filter(|&&triple| background.contains(triple));
            let alone: BTreeSet<Triple> = seen.chain(&excerpt.background).copied().collect();
            let has_all_rules = self.parts.is_all();
            let mut lacking = self.lacking(&excerpt, Index::new(alone.iter().copied()).into(), has_all_rules)?;
            if lacking.is_empty() {
                lacking = self.lacking(&excerpt, background.clone(), true)?;
            }
            if lacking.is_empty() {
                return Ok(excerpt);
            }
            self.keep(lacking)?;
        }
    }

    fn cut(&self) -> Excerpt {
        let mut excerpt = Excerpt { shapes: self.parts.triples(), ..Excerpt::default() };
        for &triple in &self.kept {
            match triple {
                _ if self.makers.contains_key(&triple) => &mut excerpt.inferred,
                _ if self.view.data_has(triple) => &mut excerpt.data,
                _ => &mut excerpt.background,
            }
            .push(triple);
        }
        excerpt
    }

    /// Validates an excerpt, and gives triples that it needs for the answers that it gets wrong.
    fn lacking(&self, excerpt: &Excerpt, background: Arc<Index>, has_all_rules: bool) -> Result<Vec<Triple>> {
        let rules = |rule| has_all_rules || self.rules.contains(&rule);
        let mut store = Store::new(background, excerpt.data.iter().copied());
        store.inferred = self.program.infer(self.view.terms, &store, &rules)?;
        let (small, mut lacking) = (View::new(self.view.terms, &store), Vec::new());
        let mut results = Results::default();
        for (&claim, &is_true) in &self.claims {
            if claim.is_true_given(self.program, small, &mut results)? != is_true {
                lacking.extend(self.difference(claim, small, &rules)?);
            }
        }
        Ok(lacking)
    }

    /// Why a claim has another answer in `small`. Either it reads a triple there that a rule should not have made
    /// yet, or one is not there that it should read. If a firing is to blame, the same is asked of that, at its
    /// earlier time, until the answer is a triple that was left out.
    fn difference(&self, mut claim: Claim, small: View, rules: &dyn Fn(RuleId) -> bool) -> Result<Vec<Triple>> {
        let (program, mut time) = (self.program, Stamp::MAX);
        loop {
            let (whole, small) = (self.view.before(time), small.before(time));
            let early = claim.reads(program, small)?.into_iter().filter(|&triple| whole.stamp(triple).is_none());
            if let Some(triple) = early.min_by_key(|&triple| stamp(small, triple))
                && let Some((rule, focus)) = program.maker(small, triple, rules)
            {
                (claim, time) = (Claim::Makes(focus, rule, triple), stamp(small, triple));
                continue;
            }
            let mut missed = claim.reads(program, whole)?;
            // A target reads the data alone, so it is not enough that the background has the triple.
            missed.retain(|&triple| small.stamp(triple).is_none() || whole.data_has(triple) && !small.data_has(triple));
            let late = missed.iter().filter_map(|triple| Some((stamp(whole, *triple), *self.makers.get(triple)?)));
            match late.min() {
                Some(firing) => (time, claim) = firing,
                None => {
                    missed.retain(|triple| !self.kept.contains(triple));
                    return Ok(if missed.is_empty() { self.rest() } else { missed });
                }
            }
        }
    }

    /// All that is not kept yet. It is the last resort, for a query whose answer depends on the order of triples.
    fn rest(&self) -> Vec<Triple> {
        let mut rest = self.view.triples(Pattern::ANY);
        rest.retain(|triple| !self.kept.contains(triple));
        rest
    }
}

fn stamp(view: View, triple: Triple) -> Stamp {
    view.stamp(triple).unwrap_or(0)
}
