//! Triples of the background that only one version has, and that a constraint or a rule reads.
//!
//! Shapes are part of the background too, so every edit changes it. `reach` says what validation can read of it, and
//! `docs/diff.md` says what data that leaves out.

use super::{
    individuals::{Individuals, is_shacl},
    reach::{self, Sight},
    sentences::{code, listed},
    suspect::{GOALS, Suspect},
    version::Version,
};
use crate::{
    engine::is_negated,
    find::{Difference, Edit, Formula},
    query::Step,
    rdf::{Id, Index, Quad, Triple, iso, vocab::RDFS},
    shapes::{Check, ConstraintId, Severity, ShapeId, Target},
    support::{Map, closure, error::Result},
};
use std::collections::{BTreeMap, BTreeSet};

pub fn suspects<'a>(accepting: &Version<'a>, rejecting: &Version<'a>, least: Severity) -> Result<Vec<Suspect>> {
    let search = Search::new(accepting, rejecting, least);
    let (mut suspects, mut structures) = (BTreeMap::new(), Vec::new());
    for (version, other, is_lost) in [(accepting, rejecting, true), (rejecting, accepting, false)] {
        let (own, others) = (&version.schema.background, &other.schema.background);
        // What only the accepting version reads can make nothing fail.
        let read = reach::triples(rejecting, own, &search.individuals);
        for triple in own.triples().filter(|&triple| !others.contains(triple)) {
            let is_read = match read.get(&triple).filter(|_| !search.is_structure(triple)) {
                Some(Sight::Whole) => true,
                Some(Sight::Presence) => others.objects(triple.s, triple.p).next().is_none(),
                None => false,
            };
            if let Some(suspect) = search.suspect(triple, is_read, version, other, is_lost) {
                suspects.entry((suspect.subject.clone(), suspect.summary.clone())).or_insert(suspect);
            }
        }
        structures.push(search.structure(own, &read));
    }
    Ok(suspects.into_values().chain(search.restructured(&structures[0], &structures[1])?).collect())
}

/// The maps are of the rejecting version.
struct Search<'s, 'a> {
    accepting: &'s Version<'a>,
    rejecting: &'s Version<'a>,
    least: Severity,
    individuals: Individuals<'a>,
    /// The shapes whose paths or pairs take each step.
    takers: Map<Step, Vec<ShapeId>>,
    /// The constraints that ask for each class.
    askers: Map<Id, Vec<ConstraintId>>,
    /// The shapes that target each class.
    targeting: Map<Id, Vec<ShapeId>>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(accepting: &'s Version<'a>, rejecting: &'s Version<'a>, least: Severity) -> Self {
        let (individuals, shapes) = (Individuals::new([accepting, rejecting]), rejecting.shapes);
        let (takers, askers, targeting) = Default::default();
        let mut search = Self { accepting, rejecting, least, individuals, takers, askers, targeting };
        for shape in shapes.shape_ids() {
            for (_, step) in rejecting.schema.program.path(shape).into_iter().flat_map(|path| path.steps()) {
                search.takers.entry(step).or_default().push(shape);
            }
            for &target in &shapes[shape].targets {
                if let Target::Class(class) = target {
                    search.targeting.entry(class).or_default().push(shape);
                }
            }
            for &constraint in &shapes[shape].constraints {
                let check = &shapes[constraint].check;
                check.classes().iter().for_each(|&class| search.askers.entry(class).or_default().push(constraint));
                if let Check::Pair(_, other) = check {
                    search.takers.entry(Step::forward(*other)).or_default().push(shape);
                }
            }
        }
        search
    }

    /// Whether a triple has a blank node or a term of SHACL. Any edit changes the labels of those nodes, so such triples
    /// are compared as a whole.
    fn is_structure(&self, triple: Triple) -> bool {
        let terms = self.rejecting.terms;
        terms.is_blank(triple.s) || terms.is_blank(triple.o) || is_shacl(terms, triple.p) || is_shacl(terms, triple.o)
    }

    /// What can be seen of those triples, with the ways up the hierarchy of classes that lead through a blank node.
    fn structure(&self, background: &Index, read: &BTreeMap<Triple, Sight>) -> Vec<Quad> {
        let (terms, mut seen) = (self.rejecting.terms, BTreeSet::new());
        for (&triple, sight) in read.iter().filter(|(triple, _)| self.is_structure(**triple)) {
            seen.insert(if *sight == Sight::Whole { triple } else { Triple { o: terms.boolean(true), ..triple } });
        }
        let sub_class_of = terms.vocab().sub_class_of;
        for &(class, above) in background.pairs(sub_class_of).iter().filter(|(class, _)| terms.is_blank(*class)) {
            seen.insert(Triple::new(class, sub_class_of, above));
            seen.extend(background.referrers(class).iter().map(|&(link, below)| Triple::new(below, link, class)));
        }
        seen.into_iter().map(|triple| triple.in_graph(Id::NONE)).collect()
    }

    fn restructured(&self, before: &[Quad], after: &[Quad]) -> Result<Option<Suspect>> {
        let terms = self.rejecting.terms;
        if before == after || iso::fingerprint(terms, before)? == iso::fingerprint(terms, after)? {
            return Ok(None);
        }
        let mut surplus = BTreeMap::<[Id; 3], i64>::new();
        for (quads, sign) in [(before, 1), (after, -1)] {
            for quad in quads {
                let unlabelled = quad.triple.ids().map(|id| if terms.is_blank(id) { Id::NONE } else { id });
                *surplus.entry(unlabelled).or_default() += sign;
            }
        }
        let differing = surplus.iter().filter(|(_, count)| **count != 0);
        let predicates: Vec<String> = differing.map(|(ids, _)| self.rejecting.term_name(ids[1])).collect();
        let predicates = if predicates.is_empty() { "structure".to_owned() } else { listed(predicates, "and") };
        let summary = format!("Queries or paths read the shapes' own {predicates}, and the versions differ there.");
        Ok(Some(Suspect { subject: "sh:sparql".to_owned(), summary, goals: Vec::new(), is_of_accepting: false }))
    }

    /// `version` has the triple and `other` lacks it. It `is_lost` if that is the rejecting one.
    fn suspect(
        &self,
        triple: Triple,
        is_read: bool,
        version: &Version,
        other: &Version,
        is_lost: bool,
    ) -> Option<Suspect> {
        let (terms, vocab) = (version.terms, version.terms.vocab());
        let (mut matters, mut goals) = (is_read, Vec::new());
        let is_of_shape = version.named.contains_key(&triple.s) && is_shacl(terms, triple.o);
        if [vocab.rdf_type, vocab.sub_class_of].contains(&triple.p) && !terms.is_blank(triple.s) && !is_of_shape {
            for class in gained_classes(triple, &version.schema.background, &other.schema.background, version) {
                matters |= self.class_goals(triple, class, is_lost, &mut goals);
            }
        }
        if !matters {
            return None;
        }
        for step in [Step::forward(triple.p), Step::forward(triple.p).reversed()] {
            let start = Some(step.ends(triple).0).filter(|&start| self.individuals.contains(start));
            let Some((start, shapes)) = start.zip(self.takers.get(&step)) else { continue };
            let is_start = self.accepting.translation.logic.formulas.is(start);
            goals.extend(shapes.iter().take(GOALS).flat_map(|&shape| self.reaching(shape, is_start)));
        }
        goals.truncate(GOALS);
        let subject = version.term_name(triple.s);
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
        for &constraint in self.askers.get(&class).into_iter().flatten() {
            let shape = shapes[constraint].shape;
            if is_lost || is_negated(shapes, constraint) || !shapes.rules.is_empty() {
                matters = true;
                if goals.len() < GOALS {
                    goals.extend(self.reaching(shape, translation.at_least(1, shape, moves(shape))));
                }
            }
        }
        for &shape in self.targeting.get(&class).into_iter().flatten() {
            let body = translation.reports_nothing(shape, self.least);
            if !is_lost && body != Formula::TRUE {
                // An instance of the background is a focus once the data mentions it.
                let link = Step::forward(self.rejecting.terms.named(RDFS, "seeAlso"));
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
    let elsewhere = closure(other.objects(triple.s, triple.p), |class| other.objects(class, sub_class_of));
    if elsewhere.contains(&triple.o) {
        return Vec::new();
    }
    let here = closure([triple.o], |class| own.objects(class, sub_class_of));
    here.difference(&elsewhere).copied().collect()
}
