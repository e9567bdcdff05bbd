//! Triples of the background that only one version has, and that a constraint or a rule reads.
//!
//! Shapes are part of the background too, so every edit changes it. Proofs leave out the data that describes the nodes
//! of the background, or that has a shape as a value: otherwise a new `sh:name` would be a change.

use super::{
    reads::{Reads, closure},
    sentences::{code, listed},
    suspect::{GOALS, Suspect},
    version::Version,
};
use crate::{
    engine::is_negated,
    find::{Difference, Edit, Formula},
    query::Step,
    rdf::{
        Id, Index, Quad, Triple, iso,
        vocab::{OWL, RDF, RDFS, SH},
    },
    shapes::{Severity, ShapeId, Target},
    support::error::Result,
};
use std::collections::{BTreeMap, BTreeSet};

pub fn suspects<'a>(accepting: &Version<'a>, rejecting: &Version<'a>, least: Severity) -> Result<Vec<Suspect>> {
    let reads = Reads::new(rejecting);
    let anchored = &reads.anchored(accepting) | &reads.anchored(rejecting);
    let search = Search { accepting, rejecting, least, reads, anchored };
    let mut suspects = BTreeMap::new();
    for (version, other, is_lost) in [(accepting, rejecting, true), (rejecting, accepting, false)] {
        let only_here = version.schema.background.triples().filter(|&own| !other.schema.background.contains(own));
        let is_of_vocabulary = |own: &Triple| !search.is_in(own.p, &[SH]) || search.is_anchored(*own);
        for triple in only_here.filter(|own| !version.terms.is_blank(own.s)).filter(is_of_vocabulary) {
            if let Some(suspect) = search.suspect(triple, version, other, is_lost) {
                suspects.entry((suspect.subject.clone(), suspect.summary.clone())).or_insert(suspect);
            }
        }
    }
    Ok(suspects.into_values().chain(search.queried_shapes()?).collect())
}

struct Search<'s, 'a> {
    accepting: &'s Version<'a>,
    rejecting: &'s Version<'a>,
    least: Severity,
    /// Of the rejecting version. What only the other reads can make nothing fail.
    reads: Reads,
    anchored: BTreeSet<Id>,
}

impl Search<'_, '_> {
    fn is_in(&self, term: Id, namespaces: &[&str]) -> bool {
        self.rejecting.terms.iri(term).is_some_and(|iri| namespaces.iter().any(|own| iri.starts_with(own)))
    }

    /// Whether a node is something that data may have as a value: not a shape, a class, a property or an ontology.
    fn is_individual(&self, node: Id, version: &Version) -> bool {
        let (terms, background) = (version.terms, &version.schema.background);
        let is_meta =
            |class: Id| self.is_in(class, &[RDF, RDFS, OWL, SH]) && !terms.text(class).ends_with("#NamedIndividual>");
        !version.named.contains_key(&node)
            && !self.reads.predicates.contains_key(&node)
            && !background.objects(node, terms.vocab().rdf_type).any(is_meta)
            && !background.properties(node).iter().any(|link| self.is_in(link.0, &[SH]))
    }

    /// Whether a triple is read whatever the data is.
    fn is_anchored(&self, triple: Triple) -> bool {
        let is_followed = self.reads.predicates.contains_key(&triple.p) || self.reads.reads_all;
        is_followed && self.anchored.contains(&triple.s)
    }

    /// Whether an inverse path can enter a triple from a value of the data.
    fn is_entered(&self, triple: Triple, version: &Version) -> bool {
        self.reads.backward.contains(&triple.p)
            && self.is_individual(triple.o, version)
            && !self.is_in(triple.o, &[RDF, RDFS, OWL, SH])
    }

    /// Whether a path can come to a triple about a blank node.
    fn is_walked(&self, triple: Triple, version: &Version) -> bool {
        let vocab = version.terms.vocab();
        // Nearly all lists are those of the shapes, which no value leads into.
        let is_cell = [vocab.first, vocab.rest].contains(&triple.p);
        let is_ahead = self.reads.far.contains(&triple.p) && !is_cell && self.is_individual(triple.s, version);
        let is_behind = self.is_entered(triple, version) && !version.terms.is_blank(triple.o);
        is_ahead || is_behind || self.is_anchored(triple)
    }

    /// Whether a triple has a literal that no query looks at.
    fn is_wording(&self, triple: Triple) -> bool {
        self.rejecting.terms.is_literal(triple.o) && !self.reads.tested.contains(&triple.p)
    }

    /// A query or a path may read the shapes themselves, and other blank nodes. Their labels change with any edit, so
    /// what can be seen of them is compared as a whole.
    fn queried_shapes(&self) -> Result<Option<Suspect>> {
        let (terms, queried) = (self.rejecting.terms, &self.reads.queried);
        let is_seen = |triple: &Triple| {
            queried.contains(&triple.p)
                && (triple.p != terms.vocab().rdf_type || queried.contains(&triple.o))
                && (terms.is_blank(triple.s)
                    || terms.is_blank(triple.o)
                    || self.is_in(triple.p, &[SH])
                    || self.is_in(triple.o, &[SH]))
        };
        let seen = |version: &Version| -> Vec<Quad> {
            let unworded =
                |own: Triple| if self.is_wording(own) { Triple::new(own.s, own.p, terms.boolean(true)) } else { own };
            let all = || version.schema.background.triples();
            let walked = all().filter(|&own| terms.is_blank(own.s) && self.is_walked(own, version));
            let triples: BTreeSet<Triple> = all().filter(is_seen).map(unworded).chain(walked).collect();
            triples.into_iter().map(|triple| triple.in_graph(Id::NONE)).collect()
        };
        let (before, after) = (seen(self.accepting), seen(self.rejecting));
        if before == after || iso::fingerprint(terms, &before)? == iso::fingerprint(terms, &after)? {
            return Ok(None);
        }
        let mut surplus = BTreeMap::<[Id; 3], i64>::new();
        for (quads, sign) in [(&before, 1), (&after, -1)] {
            for quad in quads {
                *surplus
                    .entry(quad.triple.ids().map(|id| if terms.is_blank(id) { Id::NONE } else { id }))
                    .or_default() += sign;
            }
        }
        let differing = surplus.iter().filter(|(_, count)| **count != 0);
        let predicates: Vec<String> = differing.map(|(ids, _)| self.rejecting.term_name(ids[1])).collect();
        let predicates = if predicates.is_empty() { "structure".to_owned() } else { listed(predicates, "and") };
        let summary = format!("Queries or paths read the shapes' own {predicates}, and the versions differ there.");
        Ok(Some(Suspect { subject: "sh:sparql".to_owned(), summary, goals: Vec::new(), is_of_accepting: false }))
    }

    /// `version` has the triple and `other` lacks it. It `is_lost` if that is the rejecting one.
    fn suspect(&self, triple: Triple, version: &Version, other: &Version, is_lost: bool) -> Option<Suspect> {
        let (reads, vocab, is_blank) = (&self.reads, version.terms.vocab(), version.terms.is_blank(triple.o));
        let (subject, is_individual) = (version.term_name(triple.s), self.is_individual(triple.s, version));
        if version.named.contains_key(&triple.s) && triple.p == vocab.rdf_type && self.is_in(triple.o, &[SH]) {
            return None;
        }
        let is_reworded =
            self.is_wording(triple) && other.schema.background.objects(triple.s, triple.p).next().is_some();
        let is_queried = reads.queried.contains(&triple.p) && !is_blank && !is_reworded;
        let mut is_read =
            reads.far.contains(&triple.p) && (is_individual || triple.p == vocab.sub_class_of && !is_blank);
        let mut goals = Vec::new();
        if triple.p == vocab.rdf_type || triple.p == vocab.sub_class_of {
            is_read |= is_queried && !self.is_in(triple.o, &[RDF, RDFS, OWL, SH]);
            for class in gained_classes(triple, &version.schema.background, &other.schema.background, version) {
                is_read |= self.class_goals(triple, class, is_lost, &mut goals) || reads.queried.contains(&class);
            }
        } else {
            is_read |= is_queried || reads.reads_all && is_individual;
        }
        let is_entered = self.is_entered(triple, version) && !is_blank;
        let is_open = reads.reads_anywhere && !version.named.contains_key(&triple.s) && !is_blank;
        if !(is_read || is_entered || is_open || self.is_anchored(triple)) {
            return None;
        }
        if is_individual || is_entered {
            let is_value = self.accepting.translation.logic.formulas.is(if is_entered { triple.o } else { triple.s });
            for &shape in reads.predicates.get(&triple.p).into_iter().flatten().take(GOALS) {
                goals.extend(self.reaching(shape, is_value));
            }
        }
        goals.truncate(GOALS);
        let [predicate, object] = [triple.p, triple.o].map(|term| code(&version.term_name(term)));
        let says = match triple.p {
            typing if typing == vocab.rdf_type => format!("is an instance of {object}"),
            typing if typing == vocab.sub_class_of => format!("is a subclass of {object}"),
            _ => format!("has {predicate} {object}"),
        };
        let summary = format!("Only {} says that {} {says}.", version.name, code(&subject));
        Some(Suspect { subject, summary, goals, is_of_accepting: is_lost })
    }

    /// Says whether losing or gaining instances of a class can make something fail, and adds goals to show it.
    fn class_goals(&self, triple: Triple, class: Id, is_lost: bool, goals: &mut Vec<Formula>) -> bool {
        let (translation, shapes) = (self.rejecting.translation, self.rejecting.shapes);
        let formulas = &translation.logic.formulas;
        let is_instance = triple.p == self.rejecting.terms.vocab().rdf_type;
        let moves = |shape| match is_instance {
            true => formulas.is(triple.s),
            false => translation.selects(shape, Target::Class(triple.s)),
        };
        let mut matters = false;
        for &constraint in self.reads.classes.get(&class).into_iter().flatten() {
            let shape = shapes[constraint].shape;
            if is_lost || is_negated(shapes, constraint) || !shapes.rules.is_empty() {
                matters = true;
                if goals.len() < GOALS {
                    goals.extend(self.reaching(shape, translation.at_least(1, shape, moves(shape))));
                }
            }
        }
        for &shape in self.reads.targets.get(&class).into_iter().flatten() {
            let body = translation.reports_nothing(shape, self.least);
            if !is_lost && body != Formula::TRUE {
                // An instance of the background is a focus once the data mentions it.
                let link = Step::forward(self.rejecting.terms.intern_iri(&[RDFS, "seeAlso"].concat()));
                let is_mentioned = if is_instance { formulas.has(link.reversed()) } else { Formula::TRUE };
                goals.push(formulas.and([moves(shape), is_mentioned, !body]));
            }
            matters |= !is_lost && body != Formula::TRUE || shapes.rules.iter().any(|rule| rule.shape == shape);
        }
        matters
    }

    /// Goals for a focus whose verdict rests on a shape of the rejecting version, at a node that meets a condition.
    fn reaching(&self, shape: ShapeId, condition: Formula) -> Vec<Formula> {
        let (translation, edit) = (self.rejecting.translation, Edit::Add(shape, !condition));
        let (edited, premises) = (translation.edited(&edit), self.rejecting.prover.premises(self.least));
        let differences = Difference::all(premises.theory, &edited);
        differences.iter().take(2).map(|own| own.fails_after(&translation.logic.formulas)).collect()
    }
}

/// The classes that a typing or a subclass triple gives its subject in one background, and that the other does not.
fn gained_classes(triple: Triple, own: &Index, other: &Index, version: &Version) -> Vec<Id> {
    let sub_class_of = version.terms.vocab().sub_class_of;
    let elsewhere = closure(other.objects(triple.s, triple.p), |class| other.objects(class, sub_class_of).collect());
    if elsewhere.contains(&triple.o) {
        return Vec::new();
    }
    let here = closure([triple.o], |class| own.objects(class, sub_class_of).collect());
    here.difference(&elsewhere).copied().collect()
}
