//! Choosing one value: a term that the shapes list, a node that is there, a new node or a literal.

use super::{
    draft::{Draft, Node},
    needs::Needs,
};
use crate::{
    query::Step,
    rdf::{Id, Kind, value},
    shapes::{Check, ConstraintId, Pair},
    solve::{Brief, Proposer, Spot, words},
    support::limits,
};

/// Where the names of made-up nodes are. RFC 2606 keeps the domain for examples.
pub const NAMESPACE: &str = "http://example.org/";

/// Past this depth, or this many nodes, any node of the specimen that fits is used again.
const DEEP: usize = 6;
const CROWDED: usize = 200;
/// Instances tried from a vocabulary.
const INSTANCES: usize = 24;

/// Whether a check looks at nothing but the term.
pub fn is_about_term(check: &Check) -> bool {
    check.shapes().is_empty()
        && !check.is_opaque()
        && check.classes().is_empty()
        && !check.is_closed()
        && !check.is_on_lists()
}

/// A place for a value, and what the values around it rule out.
struct Gap {
    at: usize,
    step: Step,
    present: Vec<Id>,
    /// The relations to keep with other values, and whether the new value is on their left.
    pairs: Vec<(Pair, Id, bool)>,
    has_unique_languages: bool,
}

impl<'a> Draft<'a> {
    /// Adds a value for a step, but does not furnish it. The value is to take the `onward` steps itself.
    pub(super) fn add_value(&mut self, at: usize, step: Step, mut needs: Needs<'a>, onward: &[Step]) -> Option<Id> {
        self.arrive(at, step);
        if !self.has_room(at, step) {
            return None;
        }
        let duties = &self.nodes[at].needs.duties;
        let positions: Vec<usize> = (0..duties.len()).filter(|&own| duties[own].way[0] == step).collect();
        for &position in &positions {
            let duty = self.nodes[at].needs.duties[position].clone();
            let leads = if duty.way.len() == 1 { self.value_leads(at, position, true) } else { Vec::new() };
            self.heed(&mut needs, &duty, &leads);
        }
        let back = step.reversed();
        self.guide.starting(back).iter().for_each(|&shape| self.enter(&mut needs, shape, &[]));
        // Where this node's shapes are silent, another's tell what such a value looks like.
        if let Some(shape) = self.guide.describing(step).filter(|_| needs.checks.is_empty() && needs.duties.is_empty())
            && step != self.guide.typed()
            && !self.varies(2)
        {
            self.judge_by(&mut needs, shape, &[]);
        }
        self.settle(&mut needs);
        let (gap, is_wished) = (self.gap(at, step), needs.is_wished);
        let value = self.choose(&gap, needs, onward)?;
        self.link(at, step, value);
        self.kept.extend(is_wished.then(|| step.triple(self.nodes[at].id, value)));
        Some(value)
    }

    fn gap(&self, at: usize, step: Step) -> Gap {
        let mut gap = Gap { at, step, present: self.ends(at, step), pairs: Vec::new(), has_unique_languages: false };
        for duty in self.nodes[at].needs.duties.iter().filter(|duty| duty.way.len() == 1) {
            let demand = self.guide.demand(duty.shape);
            gap.has_unique_languages |= demand.has_unique_languages && duty.way[0] == step;
            for &(pair, other) in demand.pairs.iter().filter(|pair| !matches!(pair.0, Pair::Equals | Pair::Subset)) {
                for (own, facing, is_left) in
                    [(duty.way[0], Step::forward(other), true), (Step::forward(other), duty.way[0], false)]
                {
                    let values = if own == step { self.ends(at, facing) } else { Vec::new() };
                    gap.pairs.extend(values.into_iter().map(|value| (pair, value, is_left)));
                }
            }
        }
        gap
    }

    /// Whether a term gets on with the values around a gap.
    fn fits(&self, gap: &Gap, term: Id) -> bool {
        let terms = self.guide.terms;
        let language = |term: Id| terms.literal(term).and_then(|literal| literal.language);
        let can_merge = terms.literal(term).is_some_and(|literal| !literal.is_text());
        let is_rival = |&other: &Id| {
            other == term
                || can_merge && value::might_merge(terms, other, term)
                || gap.has_unique_languages && language(term).is_some() && language(other) == language(term)
        };
        let keeps = |&(pair, other, is_left): &(Pair, Id, bool)| match pair {
            Pair::Ordered(comparison) => {
                let order =
                    if is_left { value::compare(terms, term, other) } else { value::compare(terms, other, term) };
                order.is_some_and(|order| comparison.holds(order))
            }
            _ => term != other,
        };
        terms.is_legal(gap.step.triple(self.nodes[gap.at].id, term))
            && !gap.present.iter().any(is_rival)
            && gap.pairs.iter().all(keeps)
    }

    /// Whether a term passes the checks that no triple about it could mend.
    fn may_become(&self, needs: &Needs, term: Id) -> bool {
        needs.checks.iter().all(|&own| match &self.guide.shapes[own].check {
            Check::HasValue(wanted) => term == *wanted,
            check => !is_about_term(check) || self.guide.validator.passes(Id::NONE, own, term),
        })
    }

    /// Whether a term will do as it is.
    fn serves(&self, gap: &Gap, needs: &Needs, term: Id) -> bool {
        if !self.may_become(needs, term) || !self.fits(gap, term) {
            return false;
        }
        let validator = self.validator();
        let is_left = |&&own: &&ConstraintId| !is_about_term(&self.guide.shapes[own].check);
        needs.checks.iter().filter(is_left).all(|&own| validator.passes(self.nodes[gap.at].id, own, term))
            && needs.classes.iter().all(|&class| validator.is_instance(term, class))
            && needs.shapes.iter().all(|&shape| validator.conforms(term, shape))
    }

    /// The terms that the value must be one of, if the shapes list any.
    fn listed(&mut self, needs: &Needs) -> Option<Vec<Id>> {
        let shapes = self.guide.shapes;
        let list = |own: ConstraintId| match &shapes[own].check {
            Check::In(members) => Some(&members[..]),
            Check::HasValue(value) => Some(std::slice::from_ref(value)),
            _ => None,
        };
        if let Some(member) = needs.edge.and_then(|(own, position)| list(own)?.get(position)) {
            return Some(vec![*member]);
        }
        let members = needs.checks.iter().filter_map(|&own| list(own)).min_by_key(|members| members.len())?;
        let (before, after) = members.split_at(self.below(members.len()));
        let examples = if self.is_first { &needs.examples[..] } else { &[] };
        Some([examples, after, before].concat())
    }

    /// The kinds of term that the checks leave.
    fn kinds(&self, needs: &Needs) -> Vec<Kind> {
        let mut kinds = vec![Kind::Iri, Kind::Literal, Kind::Blank];
        for &own in &needs.checks {
            match &self.guide.shapes[own].check {
                Check::NodeKind(allowed) => {
                    let wished = needs.edge.filter(|edge| edge.0 == own).map(|edge| allowed.kinds[edge.1]);
                    kinds.retain(|kind| allowed.kinds.contains(kind) && wished.is_none_or(|wished| wished == *kind));
                }
                Check::Datatype(_) | Check::AnyDatatype(_) | Check::Range(..) | Check::LanguageIn(_) => {
                    kinds.retain(|&it| it == Kind::Literal)
                }
                check if check.is_on_lists() => kinds.retain(|&kind| kind == Kind::Blank),
                Check::Pattern(_) | Check::Length(_) => kinds.retain(|&kind| kind != Kind::Blank),
                _ => {}
            }
        }
        kinds
    }

    fn choose(&mut self, gap: &Gap, mut needs: Needs<'a>, onward: &[Step]) -> Option<Id> {
        let guide = self.guide;
        let goes_on = needs.surround.is_some() || needs.duties.iter().any(|duty| !duty.leads.is_empty());
        if let Some(members) = self.listed(&needs) {
            let ready = members.iter().copied().find(|&member| self.serves(gap, &needs, member));
            let is_free = |&member: &Id| {
                guide.terms.kind(member) == Kind::Iri
                    && !guide.view().has(crate::rdf::Pattern::subject(member))
                    && self.position(member).is_none()
                    && self.may_become(&needs, member)
                    && self.fits(gap, member)
            };
            if let Some(free) = members.iter().copied().find(is_free).filter(|_| goes_on || ready.is_none()) {
                self.adopt(free, needs, Some(gap.at));
                return Some(free);
            }
            return ready.inspect(|_| self.grant(&mut needs));
        }
        let kinds = self.kinds(&needs);
        let is_described = !needs.classes.is_empty() || !needs.duties.is_empty() || !onward.is_empty();
        let is_link = is_described || gap.step.is_inverse || gap.step == guide.typed() || {
            let is_text = |&own: &ConstraintId| matches!(guide.shapes[own].check, Check::Pattern(_) | Check::Length(_));
            let suggests_link = match needs.examples.first() {
                Some(&example) => !guide.terms.is_literal(example),
                None => guide.has_node_range(gap.step) || words::is_link(&self.property(gap.step)),
            };
            (suggests_link && !gap.has_unique_languages && !needs.checks.iter().any(is_text)) != self.varies(4)
        };
        if kinds == [Kind::Literal] || kinds.contains(&Kind::Literal) && !is_link {
            return self.invent(gap, &needs, Kind::Literal).inspect(|_| self.grant(&mut needs));
        }
        let there = match is_described {
            _ if goes_on || needs.edge.is_some() => None,
            true => {
                self.instance(gap, &needs, onward).or_else(|| self.earlier(gap, &needs).filter(|_| onward.is_empty()))
            }
            false => needs.examples.iter().copied().find(|&example| self.serves(gap, &needs, example)),
        };
        match there {
            Some(there) => {
                self.grant(&mut needs);
                Some(there)
            }
            None => self.create(needs, Some((gap.at, gap.step))).map(|other| self.nodes[other].id),
        }
    }

    /// A term of a vocabulary in the background, such as a unit.
    fn instance(&mut self, gap: &Gap, needs: &Needs, onward: &[Step]) -> Option<Id> {
        let vocabularies = needs.classes.iter().map(|&class| self.guide.vocabulary(class));
        let instances = vocabularies.min_by_key(|instances| instances.len()).filter(|_| !self.varies(3))?;
        let provides = |duty: &super::needs::Duty| duty.provides && !duty.is_whole;
        let tried: Vec<usize> = (0..INSTANCES.min(2 * instances.len())).map(|_| self.below(instances.len())).collect();
        let mut tried = needs.examples.iter().copied().chain(tried.into_iter().map(|at| instances[at]));
        let goes_on = |term: Id| onward.iter().all(|step| self.view().has(step.pattern(term)));
        tried.find(|&term| !needs.duties.iter().any(provides) && goes_on(term) && self.serves(gap, needs, term))
    }

    /// A node of the specimen that has all these needs already. This is what closes a cycle of required links.
    fn earlier(&mut self, gap: &Gap, needs: &Needs) -> Option<Id> {
        let line: Vec<usize> = std::iter::successors(self.nodes[gap.at].parent, |&at| self.nodes[at].parent).collect();
        let is_pressed = line.len() >= DEEP || self.nodes.len() >= CROWDED;
        if needs.is_wished || needs.shapes.is_empty() || !is_pressed && self.varies(3) {
            return None;
        }
        let others = 0..if is_pressed { self.nodes.len() } else { 0 };
        let has_needs = |node: &&Node| {
            needs.shapes.iter().all(|shape| node.needs.shapes.contains(shape))
                && needs
                    .classes
                    .iter()
                    .all(|&class| node.needs.types.iter().any(|&own| self.guide.validator.is_subclass(own, class)))
                && self.may_become(needs, node.id)
                && self.fits(gap, node.id)
        };
        let back = gap.step.reversed();
        let free = line.into_iter().chain(others).filter(|&at| has_needs(&&self.nodes[at]) && self.has_room(at, back));
        free.map(|at| self.nodes[at].id).next()
    }

    fn property(&self, step: Step) -> String {
        words::of_iri(self.guide.terms.iri(step.predicate).unwrap_or_default())
    }

    /// What to call a node: after its class, or else its shape, or else the property that leads to it.
    pub(super) fn noun(&self, needs: &Needs, step: Option<Step>) -> String {
        let (guide, property) = (self.guide, step.filter(|step| !step.is_inverse).map(|step| self.property(step)));
        let shapes = needs.shapes.iter().map(|&shape| &guide.shapes[shape]).filter(|shape| shape.path.is_none());
        let names = needs.types.iter().copied().chain(shapes.map(|shape| shape.node));
        let nouns =
            names.filter_map(|name| guide.terms.iri(name)).map(words::of_iri).map(|name| words::without_shape(&name));
        nouns.chain(property).find(|noun| noun.len() > 1).unwrap_or_else(|| "item".to_owned())
    }

    /// A new node, for a step from another if it has one.
    pub(super) fn create(&mut self, mut needs: Needs<'a>, place: Option<(usize, Step)>) -> Option<usize> {
        self.is_too_large |= self.nodes.len() >= limits::SPECIMEN_NODES;
        self.classify(&mut needs);
        let (terms, noun) = (self.guide.terms, self.noun(&needs, place.map(|place| place.1)));
        let kinds = self.kinds(&needs);
        let kind = kinds.into_iter().find(|&kind| kind != Kind::Literal).filter(|_| !self.is_too_large)?;
        let mut serial = self.serials.get(&noun).copied().unwrap_or_else(|| self.collection.serial(&noun));
        let is_free = |draft: &Self, name: Id| {
            terms.is_new(name) && draft.position(name).is_none() && !draft.collection.has_node(name)
        };
        let is_bare = needs.types.is_empty() && needs.duties.is_empty();
        let mut id = loop {
            serial += 1;
            let name = format!("{}-{serial}", words::slug(&noun));
            let id = match words::address(&noun, serial).filter(|_| is_bare) {
                _ if kind == Kind::Blank => terms.intern(&format!("_:{name}")),
                Some(address) => terms.intern_iri(&address),
                None => terms.intern_iri(&[NAMESPACE, &name].concat()),
            };
            if is_free(self, id) {
                break id;
            }
        };
        for pattern in needs.shapes.iter().flat_map(|&shape| self.guide.name_patterns(shape)) {
            let Some(name) = terms.iri(id).filter(|name| pattern.is_match(name).is_ok_and(|is| !is)) else { continue };
            let like = terms.intern_iri(&format!("{name}-"));
            let offers = self.proposer().examples(&pattern, Some(like)).into_iter().map(|offer| offer.0);
            let keeps_name = |own: &Id| terms.iri(*own).is_some_and(|own| own.starts_with(name));
            id = offers.filter(|&own| is_free(self, own)).min_by_key(|own| !keeps_name(own)).unwrap_or(id);
        }
        let bound =
            needs.edge.map(|edge| edge.0).filter(|&own| matches!(self.guide.shapes[own].check, Check::Length(_)));
        if !self.may_become(&needs, id) || bound.is_some() {
            let salt = self.salt();
            let spot = Spot { node: id, step: place.map_or(self.guide.typed(), |place| place.1), old: Some(id) };
            let brief = Brief {
                subject: &noun,
                property: &noun,
                serial,
                salt,
                edge: needs.edge,
                ..Brief::new(spot, Kind::Iri, &needs.checks)
            };
            let accepts =
                |name: Id| terms.kind(name) == Kind::Iri && is_free(self, name) && self.may_become(&needs, name);
            id = self.proposer().invent(&brief, &accepts)?;
        }
        self.serials.insert(noun.clone(), serial);
        Some(self.register(Node { id, noun, serial, needs, parent: place.map(|place| place.0), is_busy: false }))
    }

    fn proposer(&self) -> Proposer<'a> {
        self.setting.proposer(self.guide.validator)
    }

    fn invent(&mut self, gap: &Gap, needs: &Needs, kind: Kind) -> Option<Id> {
        let (salt, takes_example) = (self.salt(), needs.edge.is_none() && !self.varies(2));
        let accepts = |term: Id| self.serves(gap, needs, term);
        let example = needs.examples.iter().copied().find(|&example| takes_example && accepts(example));
        let node = &self.nodes[gap.at];
        let near: Vec<Id> = gap.pairs.iter().map(|pair| pair.1).collect();
        let brief = Brief {
            subject: &node.noun,
            property: &self.property(gap.step),
            serial: node.serial,
            salt,
            edge: needs.edge,
            present: &gap.present,
            near: &near,
            is_tagged: gap.has_unique_languages,
            ..Brief::new(Spot { node: node.id, step: gap.step, old: None }, kind, &needs.checks)
        };
        example.or_else(|| self.proposer().invent(&brief, &accepts))
    }
}
