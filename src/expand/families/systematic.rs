//! One mistake on many nodes, exactly alike: a class, a predicate or a value in the place of another, or one format
//! or unit for all the values of a predicate.

use super::{Damage, Slip, Spoiler, Spoiling, replacing};
use crate::{
    expand::clue::Grounds,
    query::{Link, Step},
    rdf::{Id, Triple},
    record::{Clue, Family},
    solve::{Limit, Mistake, Spot, predecessors},
    support::{Map, Set, error::Result, hash},
};

/// The fewest nodes that one mistake spoils.
const NODES: usize = 3;
/// The most triples that it spoils, and about how many it does where only one batch of an export has it.
const TRIPLES: usize = 150;
const BATCH: usize = 40;

/// A term in the place of the right one.
struct Wrong {
    term: Id,
    detail: &'static str,
    /// The triple of the background that says which term has replaced it.
    pointer: Option<Triple>,
}

impl Spoiler<'_> {
    /// `triples` are all those of one predicate.
    pub(super) fn systematic(&mut self, triples: &[Triple]) -> Result<()> {
        for same in self.sized(Self::groups(triples, |triple| triple.o)) {
            self.replace_object(&same)?;
        }
        if triples[0].p == self.terms.vocab().rdf_type {
            return Ok(());
        }
        // An export gets a predicate wrong for the nodes of one class, or for all.
        let mut scopes = Self::groups(triples, |triple| self.sort(triple.s));
        if scopes.len() > 1 {
            scopes.push(triples.to_vec());
        }
        for scope in self.sized(scopes) {
            self.replace_predicate(&scope)?;
            self.reformat(&scope)?;
            self.rescale(&scope)?;
        }
        Ok(())
    }

    /// The groups that have enough nodes. A large one gives a few batches, each of nodes that are named alike.
    fn sized(&mut self, groups: Vec<Vec<Triple>>) -> Vec<Vec<Triple>> {
        let (most, mut sized) = (self.families.setting.limits.max_foci, Vec::new());
        for group in groups {
            if group.len() <= TRIPLES {
                sized.push(group);
                continue;
            }
            let mut batches = vec![Vec::new()];
            for own in group.chunk_by(|a, b| a.s == b.s).filter(|own| own.len() <= BATCH) {
                match batches.last_mut().filter(|batch| batch.len() < BATCH) {
                    Some(batch) => batch.extend(own),
                    None => batches.push(own.to_vec()),
                }
            }
            self.count_cut(Limit::Foci.name(), batches.len().saturating_sub(most));
            let stride = batches.len().div_ceil(most);
            sized.extend(batches.into_iter().step_by(stride));
        }
        sized.retain(|group| group.chunk_by(|a, b| a.s == b.s).count() >= NODES);
        sized
    }

    /// The terms that `right` has replaced, and then the first few of its neighbours.
    fn wrong_terms(&self, right: Id, neighbours: impl Iterator<Item = (Id, &'static str)>) -> Vec<Wrong> {
        let most = self.families.setting.limits.max_candidates;
        let retired = predecessors(self.terms, &self.validator.view.store.background, right).into_iter().take(most);
        let retired = retired.map(|it| Wrong { term: it.s, detail: "a deprecated term throughout", pointer: Some(it) });
        retired.chain(neighbours.take(most).map(|(term, detail)| Wrong { term, detail, pointer: None })).collect()
    }

    /// All the triples have one predicate and one object.
    fn replace_object(&mut self, triples: &[Triple]) -> Result<()> {
        let (terms, own, first) = (self.terms, &self.validator.view.store.own, triples[0]);
        if terms.is_literal(first.o) {
            return Ok(());
        }
        let is_typing = first.p == terms.vocab().rdf_type;
        let offers = match is_typing {
            true => self.proposer.sibling_classes(first.o, first.s),
            false => self.proposer.any(Spot { node: first.s, step: Step::forward(first.p), old: Some(first.o) }),
        };
        let detail = |term: Id| match (is_typing, self.are_akin(first.o, term)) {
            (true, true) => "a neighbouring class throughout",
            (true, false) => "another class throughout",
            (false, true) => "a neighbouring value throughout",
            (false, false) => "another value throughout",
        };
        let mut known: Vec<Id> = offers.into_iter().map(|(term, _)| term).collect();
        known.retain(|&term| !terms.is_new(term) && !terms.is_literal(term));
        known.sort_by_cached_key(|&term| !self.are_akin(first.o, term));
        for wrong in self.wrong_terms(first.o, known.into_iter().map(|term| (term, detail(term)))) {
            let edits = replacing(triples, |triple| Triple { o: wrong.term, ..triple });
            let Some(damage) = self.damage(&edits)? else { continue };
            let is_used = !own.subject_pairs(first.p, wrong.term).is_empty();
            let Some(shown) = sample(&edits.add, &damage, is_used) else { continue };
            let more = match wrong.pointer {
                Some(pointer) => Some(vec![pointer]),
                None => self.evidence_of_object(triples, shown.s, &damage),
            };
            let Some(more) = more else { continue };
            let grounds = Grounds::graph([&[shown], &more[..]].concat());
            let slip = Slip { node: shown.s, right: first.o, wrong: Some(wrong.term) };
            self.emit(Family::Systematic, Spoiling { edits, detail: wrong.detail, slip }, &damage, grounds);
        }
        Ok(())
    }

    /// Why `node` had the object that all the triples share. Nothing tells a solver that the nodes were alike, so each
    /// one that the report comes to needs a reason of its own.
    fn evidence_of_object(&self, triples: &[Triple], node: Id, damage: &Damage) -> Option<Vec<Triple>> {
        let Triple { p, o, .. } = triples[0];
        let shapes = self.families.world.shapes();
        let may_be_asked = p == self.terms.vocab().rdf_type && !self.has_used_subclass(o);
        let mut asked = Map::<Id, Set<Id>>::default();
        for (value, cause) in damage.causes.iter().filter_map(|cause| Some((cause.value?, cause))) {
            asked.entry(value).or_default().extend(shapes[cause.constraint].check.classes());
        }
        let evidence = |node: Id| {
            if may_be_asked && asked.get(&node).is_some_and(|classes| classes.len() == 1 && classes.contains(&o)) {
                return Some(Vec::new());
            }
            Some(self.reasons.of(Link::new(Triple::new(node, p, o), false), triples)?.evidence)
        };
        let involved = &damage.involved;
        let mut named = triples.iter().filter(|triple| involved.contains(&triple.s));
        evidence(node).filter(|_| named.all(|triple| evidence(triple.s).is_some()))
    }

    /// If so, a shape that asks for the class does not tell which of them a node had.
    fn has_used_subclass(&self, class: Id) -> bool {
        let (view, vocab) = (self.validator.view, self.terms.vocab());
        let below = Step::forward(vocab.sub_class_of).reversed().closure(view, class);
        below.iter().any(|&other| other != class && !view.store.own.subject_pairs(vocab.rdf_type, other).is_empty())
    }

    fn replace_predicate(&mut self, triples: &[Triple]) -> Result<()> {
        let (own, right) = (&self.validator.view.store.own, triples[0].p);
        let cell = |s: Id, o: Id| (self.sort(s), self.sort(o));
        let cells: Set<(u64, u64)> = triples.iter().map(|triple| cell(triple.s, triple.o)).collect();
        // The wrong triples must differ from the predicate's rightful ones, by their classes.
        let is_apart = |&other: &Id| own.pairs(other).iter().all(|&(s, o)| !cells.contains(&cell(s, o)));
        let neighbours = self.neighbouring_predicates(triples[0]).into_iter().filter(is_apart);
        for wrong in self.wrong_terms(right, neighbours.map(|term| (term, "a neighbouring predicate throughout"))) {
            let edits = replacing(triples, |triple| Triple { p: wrong.term, ..triple });
            let Some(damage) = self.damage(&edits)? else { continue };
            let Some(shown) = sample(&edits.add, &damage, own.has_predicate(wrong.term)) else { continue };
            // The shapes miss the right predicate at that node, and no other.
            let missed = damage.missed_predicates(self.families.world.shapes(), Some(shown.s));
            let is_demanded = missed.contains(&right) && missed.iter().all(|&it| it == right || it == wrong.term);
            let more = match wrong.pointer {
                Some(pointer) => vec![pointer],
                None if is_demanded => Vec::new(),
                None => match self.sole_use(right, shown.o, triples) {
                    Some(typing) => vec![typing],
                    None => continue,
                },
            };
            let grounds = Grounds::graph([&[shown], &more[..]].concat());
            let slip = Slip { node: shown.s, right, wrong: Some(wrong.term) };
            self.emit(Family::Systematic, Spoiling { edits, detail: wrong.detail, slip }, &damage, grounds);
        }
        Ok(())
    }

    /// The data's predicates that might be taken for this one: those named alike, and then those whose values are of
    /// the same sort.
    fn neighbouring_predicates(&self, like: Triple) -> Vec<Id> {
        let (terms, own) = (self.terms, &self.validator.view.store.own);
        let value = |predicate: Id| own.pairs(predicate)[0].1;
        let is_open = |&other: &Id| other != like.p && other != terms.vocab().rdf_type;
        let mut others: Vec<Id> = own.predicates().iter().copied().filter(is_open).collect();
        others.retain(|&other| terms.is_literal(value(other)) == terms.is_literal(like.o));
        let by_name = self.families.namesakes.ranked(terms, like.p, others.iter().copied());
        others.retain(|&other| self.sort(value(other)) == self.sort(like.o) && by_name.iter().all(|it| it.0 != other));
        others.sort_by_key(|&other| hash::pair(terms.hash(like.s), terms.hash(other)));
        by_name.into_iter().map(|(other, _)| other).chain(others).collect()
    }

    /// The class of a value, if the data links to that class by this predicate alone, and still does without `lost`.
    fn sole_use(&self, predicate: Id, value: Id, lost: &[Triple]) -> Option<Triple> {
        let (own, typed) = (&self.validator.view.store.own, self.terms.vocab().rdf_type);
        let typing = Triple::new(value, typed, own.objects(value, typed).next()?);
        let kin = self.families.setting.habits.kin(self.terms, value).iter();
        let links: Vec<Triple> =
            kin.flat_map(|&o| own.referrers(o).iter().map(move |&(p, s)| Triple::new(s, p, o))).collect();
        let remains = links.iter().any(|link| lost.binary_search(link).is_err());
        (remains && links.iter().all(|link| link.p == predicate)).then_some(typing)
    }

    /// Only such a date shows which number is the day.
    fn has_day_past_twelve(&self, date: Id) -> bool {
        self.terms.literal(date).is_some_and(|date| date.lexical.get(8..10).is_some_and(|day| day > "12"))
    }

    /// Writes every value in one other way, from which it can be read back.
    fn reformat(&mut self, triples: &[Triple]) -> Result<()> {
        let forms: Map<Id, Vec<(Id, Mistake)>> =
            triples.iter().map(|triple| (triple.o, self.proposer.rewritings(triple.o))).collect();
        let most = self.families.setting.limits.max_candidates;
        for &(like, mistake) in forms[&triples[0].o].iter().take(most) {
            // Of a date's two other spellings, the first of each value.
            let is_alike = |&&(term, how): &&(Id, Mistake)| how == mistake && self.sort(term) == self.sort(like);
            let rewritten = |value: Id| forms[&value].iter().find(is_alike).map(|form| form.0);
            if triples
                .iter()
                .any(|triple| rewritten(triple.o).is_none() || self.sort(triple.o) != self.sort(triples[0].o))
            {
                continue;
            }
            let edits = replacing(triples, |triple| Triple { o: rewritten(triple.o).unwrap_or(triple.o), ..triple });
            let Some(damage) = self.damage(&edits)? else { continue };
            let Some(shown) = sample(&edits.add, &damage, true) else { continue };
            let mut evidence = vec![shown];
            if mistake == Mistake::DateSpelling {
                let Some(&telling) = triples.iter().find(|triple| self.has_day_past_twelve(triple.o)) else { continue };
                evidence.extend(rewritten(telling.o).map(|o| Triple { o, ..telling }));
            }
            let grounds = Grounds { clue: Clue::Value, evidence };
            let slip = Slip { node: triples[0].s, right: triples[0].o, wrong: Some(like) };
            self.emit(Family::Systematic, Spoiling { edits, detail: mistake.words(), slip }, &damage, grounds);
        }
        Ok(())
    }
}

/// The wrong triple that the report comes to first. Where the wrong term `is_used` rightly too, the report must come to
/// them all, or nothing would tell how far the mistake goes.
pub(super) fn sample(wrong: &[Triple], damage: &Damage, is_used: bool) -> Option<Triple> {
    let involved = &damage.involved;
    if is_used && !wrong.iter().all(|triple| involved.contains(&triple.s)) {
        return None;
    }
    damage.causes.iter().find_map(|cause| {
        let is_about = |triple: &&Triple| triple.s == cause.focus || Some(triple.s) == cause.value;
        let about = || wrong.iter().filter(is_about);
        about().find(|triple| Some(triple.o) == cause.value).or_else(|| about().next()).copied()
    })
}
