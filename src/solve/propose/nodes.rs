//! Nodes and values that the graph already has, and that are easily taken for one another.

use super::{Candidates, Mistake, Offer, Proposer, Spot, literals};
use crate::{
    query::Step,
    rdf::{
        Id, Index, Kind, Triple, literal,
        vocab::{RDFS, XSD_STRING, split},
    },
};

impl Proposer<'_> {
    fn graphs(&self) -> [&Index; 2] {
        let store = self.validator.view.store;
        [&store.own, &store.background]
    }

    /// Whether the data may mention a term. A blank node of the shapes or the ontology is not the data's to use.
    fn is_usable(&self, term: Id) -> bool {
        !self.terms().is_blank(term) || self.validator.view.store.own.has_node(term)
    }

    /// Values of the same step at other nodes.
    pub(super) fn peers(&self, candidates: &mut Candidates, step: Step, most: usize) {
        let before = candidates.offers.len();
        for graph in self.graphs() {
            if candidates.offers.len() < before + 2 {
                let values = candidates
                    .some(graph.pairs(step.predicate), most)
                    .map(|pair| if step.is_inverse { pair.0 } else { pair.1 });
                values.filter(|&value| self.is_usable(value)).for_each(|value| candidates.term(value, Mistake::Peer));
            }
        }
    }

    /// A literal that other nodes have at a spot.
    pub fn ordinary(&self, spot: Spot) -> Option<Id> {
        let mut candidates = self.candidates_at(spot, 0);
        self.peers(&mut candidates, spot.step, 2);
        candidates.offers.iter().map(|offer| offer.0).find(|&peer| self.terms().is_literal(peer))
    }

    /// Some text of a step's values, to pad a string with.
    pub(super) fn words(&self, step: Step) -> Vec<Id> {
        let mut candidates = self.candidates(&[]);
        self.peers(&mut candidates, step, 8);
        let peers = candidates.offers.into_iter().map(|offer| offer.0);
        peers.chain(self.census().of_type(XSD_STRING).iter().copied().take(8)).collect()
    }

    /// A string and a node of the graph, for when nothing nearer is known.
    pub(super) fn stock(&self, candidates: &mut Candidates) -> Vec<Id> {
        let census = self.census();
        let mut stock: Vec<Id> =
            candidates.some(census.of_type(XSD_STRING), 2).chain(candidates.some(&census.nodes, 2)).copied().collect();
        if census.of_type(XSD_STRING).is_empty() {
            let names = stock.iter().filter_map(|&node| self.terms().iri(node)).map(|iri| split(iri).1.to_owned());
            let name = names.into_iter().next().unwrap_or("unknown".to_owned());
            stock.insert(0, self.terms().intern(&literal::string(&name)));
        }
        stock
    }

    fn subclasses(&self, class: Id) -> impl Iterator<Item = Id> {
        let below = self.terms().vocab().sub_class_of;
        self.graphs().into_iter().flat_map(move |graph| graph.subjects(below, class))
    }

    /// Instances of a class: the data's, or else the background's.
    pub(super) fn instances(&self, candidates: &mut Candidates, class: Id, most: usize, detail: Mistake) {
        let (view, vocab) = (self.validator.view, self.terms().vocab());
        let classes = Step { predicate: vocab.sub_class_of, is_inverse: true }.closure(view, class);
        let before = candidates.offers.len();
        for graph in self.graphs() {
            let runs: Vec<_> = classes
                .iter()
                .map(|&class| graph.subject_pairs(vocab.rdf_type, class))
                .filter(|run| !run.is_empty())
                .collect();
            for run in candidates.some(&runs, most) {
                let some = candidates.some(run, most.div_ceil(runs.len())).map(|pair| pair.1);
                some.filter(|&node| self.is_usable(node)).for_each(|node| candidates.term(node, detail));
            }
            if candidates.offers.len() > before + 1 {
                return;
            }
        }
    }

    /// The classes beside a class: those with the same parent, or else other classes of the data.
    pub fn sibling_classes(&self, class: Id, node: Id) -> Vec<Offer> {
        let (view, vocab) = (self.validator.view, self.terms().vocab());
        let mut candidates = self.candidates(&[self.terms().hash(class), self.terms().hash(node)]);
        let is_used = |&class: &Id| !view.store.own.subject_pairs(vocab.rdf_type, class).is_empty();
        let mut unused = Vec::new();
        for parent in view.objects(class, vocab.sub_class_of) {
            let siblings = self.subclasses(parent).filter(|&sibling| sibling != class).take(256);
            let (used, others): (Vec<Id>, Vec<Id>) = siblings.partition(is_used);
            candidates.some(&used, 4).for_each(|&sibling| candidates.term(sibling, Mistake::SiblingClass));
            unused.extend(candidates.some(&others, 1));
        }
        unused.into_iter().take(1).for_each(|sibling| candidates.term(sibling, Mistake::SiblingClass));
        for pair in candidates.some(view.store.own.pairs(vocab.rdf_type), 6) {
            candidates.term(pair.1, Mistake::ForeignClass);
        }
        candidates.offers.retain(|offer| offer.0 != class && self.terms().kind(offer.0) == Kind::Iri);
        candidates.offers
    }

    /// Instances of the classes beside a class.
    pub(super) fn sibling_instances(&self, candidates: &mut Candidates, class: Id) {
        let (view, vocab) = (self.validator.view, self.terms().vocab());
        for parent in view.objects(class, vocab.sub_class_of).into_iter().take(2) {
            let siblings: Vec<Id> = self.subclasses(parent).take(64).collect();
            for &sibling in candidates.some(&siblings, 6) {
                let own = candidates.some(view.store.own.subject_pairs(vocab.rdf_type, sibling), 2);
                let known = candidates.some(view.store.background.subject_pairs(vocab.rdf_type, sibling), 1);
                own.chain(known)
                    .filter(|pair| self.is_usable(pair.1))
                    .for_each(|pair| candidates.term(pair.1, Mistake::SiblingInstance));
            }
        }
    }

    /// Nodes that are named most like this one, or that stand next to it.
    pub(super) fn lookalikes(&self, candidates: &mut Candidates, node: Id, step: Step) {
        let (terms, view) = (self.terms(), self.validator.view);
        let (own, typed) = (&view.store.own, terms.vocab().rdf_type);
        // The neighbours of a name are also the classes, predicates and shapes of its namespace.
        let is_class = |term: Id| !own.subject_pairs(typed, term).is_empty();
        let is_alike = |other: Id| {
            own.has_node(other) && is_class(other) == is_class(node)
                || view.objects(node, typed).into_iter().any(|class| view.has(Triple::new(other, typed, class)))
        };
        for other in [1, -1, 2, -2, 3, -3].into_iter().filter_map(|offset| terms.neighbour(node, offset)) {
            if terms.kind(other) == terms.kind(node) && self.is_usable(other) && is_alike(other) {
                candidates.term(other, Mistake::SimilarName);
            }
        }
        for &(predicate, next) in
            candidates.some(own.properties(node), 4).chain(candidates.some(own.referrers(node), 2))
        {
            if predicate != typed && predicate != step.predicate && terms.kind(next) == terms.kind(node) {
                candidates.term(next, Mistake::Neighbour);
            }
        }
    }

    /// The same thing as another kind of term.
    pub(super) fn other_kinds(&self, candidates: &mut Candidates, seed: Id) {
        let terms = self.terms();
        match (terms.iri(seed), terms.string(seed)) {
            (Some(iri), _) => candidates.text(&literal::string(iri), Mistake::IriAsString),
            (_, Some(text)) if oxiri::Iri::parse(&*text).is_ok() && text.contains('/') => {
                candidates.term(terms.intern_iri(&text), Mistake::StringAsIri)
            }
            (_, Some(_)) if terms.literal(seed).is_some_and(|literal| !literal.is_text()) => {
                let nodes = candidates.some(&self.census().nodes, 1);
                nodes.for_each(|&node| candidates.term(node, Mistake::LinkForValue));
            }
            (_, Some(text)) => {
                if let Some(named) = self.iri_from(candidates, &text) {
                    candidates.term(named, Mistake::LinkForText);
                }
            }
            (None, None) => {
                let named = self.new_node(candidates, None, Kind::Iri);
                candidates.term(named, Mistake::IriForBlank);
                let label = self
                    .validator
                    .view
                    .store
                    .own
                    .properties(seed)
                    .iter()
                    .map(|pair| pair.1)
                    .find(|&value| terms.is_literal(value));
                for text in label.into_iter().chain(self.stock(candidates).into_iter().take(1)).take(1) {
                    candidates.term(text, Mistake::TextForNode);
                }
            }
        }
        if !terms.is_blank(seed) {
            let blank = self.new_node(candidates, None, Kind::Blank);
            candidates.term(blank, if terms.is_literal(seed) { Mistake::Wrapped } else { Mistake::BlankForName });
        }
    }

    /// Triples that a node might be given by mistake: another node's, or its own under a misspelt predicate.
    pub fn strays(&self, node: Id) -> Vec<(Triple, Mistake)> {
        let (terms, own) = (self.terms(), &self.validator.view.store.own);
        let mut candidates = self.candidates(&[terms.hash(node)]);
        let mut strays = Vec::new();
        for &predicate in
            candidates.some(own.predicates(), 12).filter(|&&predicate| predicate != terms.vocab().rdf_type)
        {
            strays.extend(
                candidates
                    .some(own.pairs(predicate), 1)
                    .map(|pair| (Triple::new(node, predicate, pair.1), Mistake::ForeignProperty)),
            );
        }
        let stock = (terms.named(RDFS, "comment"), self.stock(&mut candidates)[0]);
        let properties: Vec<_> =
            own.properties(node).iter().copied().filter(|pair| pair.0 != terms.vocab().rdf_type).take(16).collect();
        if let Some(&(predicate, value)) = candidates.some(&properties, 1).next() {
            self.misspellings(&mut candidates, predicate);
            let misspelt =
                candidates.offers.first().map(|offer| (Triple::new(node, offer.0, value), Mistake::MisspeltPredicate));
            let at = strays.len().min(2);
            strays.splice(at..at, misspelt);
        }
        strays.push((Triple::new(node, stock.0, stock.1), Mistake::Comment));
        strays.retain(|stray| !self.validator.view.has(stray.0));
        strays
    }

    /// A value of the same kind as `seed`, `steps` away from it.
    pub(super) fn another(&self, candidates: &mut Candidates, seed: Id, steps: i64) {
        match self.terms().kind(seed) {
            Kind::Literal => literals::nearby(candidates, seed, steps),
            kind => {
                let node = self.new_node(candidates, Some(seed), kind);
                candidates.term(node, Mistake::NewNode);
            }
        }
    }
}
