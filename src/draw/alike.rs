//! Cases that repeat one mistake over several nodes.

use super::{
    combine::{Screen, combine},
    queue::Order,
    trial::Candidate,
};
use crate::{
    rdf::{Delta, Id, Terms, Triple},
    record::{Case, Clue, Counts, Edit, Injection, Key, Kind},
    select::sample::Sampled,
    solve::edits_hash,
    support::{Set, error::Result, hash},
    world::World,
};
use std::{collections::BTreeMap, sync::Arc};

/// What makes injections one mistake: the constraint of their cause, and their kinds of operation.
pub fn mistake(cause: Key, kinds: &[Kind]) -> Key {
    Key(kinds.iter().fold(cause.0, |key, &kind| hash::pair(key, kind as u64)))
}

/// Takes the mistake of the first of `leads` that can be made at k nodes, or else the one that can at the most.
/// `mistakes` has a sample of each.
pub fn repeat<T: Candidate>(
    world: &World,
    order: &Order,
    leads: &Sampled<T>,
    mistakes: &BTreeMap<Key, Sampled<T>>,
    screen: Option<Screen>,
) -> Result<(Case, Counts)> {
    let (mut tried, mut short) = (Set::default(), Vec::new());
    let mut best =
        combine(world, order.clone(), Sampled::<T> { seed: 0, ids: Vec::new(), is_cut: leads.is_cut }, None)?;
    let mut improve = |followers: Sampled<Injection>, nodes: usize| -> Result<bool> {
        if nodes > best.0.injections.len() {
            let next = combine(world, order.clone(), followers, screen)?;
            if next.0.injections.len() > best.0.injections.len() {
                best = next;
            }
        }
        Ok(best.0.shortfall.is_none())
    };
    let mut is_full = false;
    for id in &leads.ids {
        let records = id.iter().map(|record| record.injection()).collect::<Result<Vec<_>>>()?;
        let key = |lead: &Injection| mistake(lead.cause.constraint, &lead.kinds);
        let Some(lead) = records.iter().min_by_key(|&lead| (hash::pair(leads.seed, key(lead).0), detail(lead))) else {
            continue;
        };
        let Some(all) = mistakes.get(&key(lead)).filter(|_| tried.insert(key(lead))) else { continue };
        let (followers, nodes) = followers(world, all.thinned(leads.seed, usize::MAX), lead)?;
        if nodes < order.k as usize {
            short.push((followers, nodes));
        } else if improve(followers, nodes)? {
            is_full = true;
            break;
        }
    }
    short.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    for (followers, nodes) in short.into_iter().filter(|_| !is_full) {
        improve(followers, nodes)?;
    }
    Ok(best)
}

fn detail(injection: &Injection) -> Option<&str> {
    injection.operations.first().map(|operation| &*operation.detail)
}

/// First those with the lead's own wrong value, and then those that err in the very way that it does. Also counts their
/// nodes.
fn followers<T: Candidate>(
    world: &World,
    sampled: Sampled<T>,
    lead: &Injection,
) -> Result<(Sampled<Injection>, usize)> {
    let (terms, mut nodes, mut foci) = (world.terms(), Set::default(), Set::default());
    let (mut copies, mut same, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for id in sampled.ids {
        let records = id.iter().map(|record| record.injection().map(Arc::new)).collect::<Result<Vec<_>>>()?;
        nodes.extend(records.iter().map(|record| record.cause.node.clone()));
        foci.extend(records.iter().map(|record| record.focus.clone()));
        let copied = records.iter().filter_map(|record| with_value_of(world, &terms, lead, record));
        copies.push(copied.map(Arc::new).collect());
        if records.iter().any(|record| detail(record) == detail(lead)) { &mut same } else { &mut others }.push(records);
    }
    let ids = [copies, same, others].concat();
    Ok((Sampled { seed: sampled.seed, ids, is_cut: sampled.is_cut }, nodes.len().min(foci.len())))
}

/// The one triple that an injection adds to the node of its cause, and the value that this replaces.
fn wrong_triple(terms: &Terms, injection: &Injection) -> Option<(Triple, Option<Id>)> {
    let ([added], [_]) = (&injection.add[..], &injection.operations[..]) else { return None };
    let added = added.quad(terms).triple;
    match &injection.delete[..] {
        [] => (added.s == injection.cause.node.id(terms)).then_some((added, None)),
        [old] => Some(old.quad(terms).triple)
            .filter(|old| (old.s, old.p) == (added.s, added.p))
            .map(|old| (added, Some(old.o))),
        _ => None,
    }
}

/// An injection with the lead's wrong value in the place of its own. There is none where that value is made from
/// another right one, as a slip is, or where the clue would change.
fn with_value_of(world: &World, terms: &Terms, lead: &Injection, injection: &Injection) -> Option<Injection> {
    let ((wrong, right), (own, old)) = (wrong_triple(terms, lead)?, wrong_triple(terms, injection)?);
    let is_shared = match (right, old) {
        (None, None) => lead.clue != Some(Clue::Graph),
        _ => right == old || !terms.is_new(wrong.o) && lead.clue != Some(Clue::Value),
    };
    let mut quad = injection.add[0].quad(terms);
    quad.triple.o = wrong.o;
    if !is_shared || own.p != wrong.p || lead.clue != injection.clue || !world.reference.holding(quad.triple).is_empty()
    {
        return None;
    }
    let mut copy =
        Injection { add: vec![Edit::new(terms, quad)], failures: None, side_effects: None, ..injection.clone() };
    copy.operations[0].add.clone_from(&copy.add);
    copy.operations[0].detail.clone_from(&lead.operations[0].detail);
    let edits = Delta { delete: copy.delete.iter().map(|edit| edit.quad(terms)).collect(), add: vec![quad] };
    copy.id = Key(edits_hash(&edits, |&quad| terms.quad_hash(quad)));
    Some(copy)
}
