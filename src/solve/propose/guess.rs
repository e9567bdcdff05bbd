//! The terms that may belong at a place in a broken graph, each with how much speaks for it.
//!
//! Support is about the logarithm of the odds, so that it adds up over the triples of an edit.

use super::{Habits, Resemblance, are_namesakes, readings::readings, resemblance};
use crate::{
    engine::Validator,
    query::{Link, Step},
    rdf::{Id, Terms, literal, vocab::RDF},
    shapes::{Check, ConstraintId},
    support::Set,
};

/// Similar nodes whose values are counted.
const KIN: usize = 200;
/// The datatypes and languages under which a text is read again.
const FORMS: usize = 6;

pub type Guess = (Id, f64);

pub struct Guesser<'a> {
    pub validator: &'a Validator<'a>,
    pub habits: &'a Habits<'a>,
}

impl Guesser<'_> {
    fn terms(&self) -> &Terms<'_> {
        self.validator.view.terms
    }

    /// How much the rest of the graph vouches for a link, whether or not it is there.
    pub fn support(&self, Link { node, step, value }: Link) -> f64 {
        let (terms, habits) = (self.terms(), self.habits);
        let is_echoed =
            habits.echoes(terms, step).iter().any(|echo| self.validator.view.owns(echo.triple(node, value)));
        let is_taken =
            habits.holders(step, value).iter().any(|holder| holder.1 != node) && habits.is_exclusive(terms, step);
        let signs = [(is_echoed, 2.0), (are_namesakes(terms, node, value), 1.0), (is_taken, -1.0)];
        2.0 * habits.share(terms, node, step, value)
            + signs.iter().filter(|sign| sign.0).map(|sign| sign.1).sum::<f64>()
    }

    /// How usual it is, for nodes of this one's classes, to have so many values.
    pub fn ease(&self, node: Id, step: Step, count: usize) -> f64 {
        let kin = self.habits.kin(self.terms(), node);
        let others = kin.iter().step_by(kin.len().div_ceil(KIN).max(1)).filter(|&&other| other != node);
        libm::log(0.5 + others.filter(|&&other| self.habits.values(other, step).len() == count).count() as f64)
    }

    /// The values that a node lacks, and that the graph leads one to expect. The best come first.
    pub fn expected(&self, node: Id, step: Step) -> Vec<Guess> {
        let (terms, habits, view) = (self.terms(), self.habits, self.validator.view);
        let mut values: Vec<Id> = habits.usual(terms, node, step).collect();
        values.extend(habits.echoes(terms, step).iter().flat_map(|&echo| habits.values(node, echo)).map(|pair| pair.1));
        if step == Step::forward(terms.vocab().rdf_type) {
            let classes = [&view.store.own, &view.store.background].map(|graph| graph.pairs(step.predicate));
            let known = classes[0].iter().map(|pair| pair.1).chain(classes[1].iter().map(|pair| pair.0));
            let mut seen = Set::default();
            values.extend(known.filter(|&class| seen.insert(class) && are_namesakes(terms, node, class)));
        }
        let mut vacant: Vec<Id> = habits.vacant(terms, step, None).collect();
        vacant.sort_unstable();
        let weigh = |&value: &Id| {
            let is_adrift = view.store.own.referrers(value).is_empty();
            let lack =
                if vacant.contains(&value) { 1.0 / vacant.len() as f64 + 0.3 * f64::from(is_adrift) } else { 0.0 };
            (value, self.support(Link { node, step, value }) + lack)
        };
        let lacking =
            values.iter().chain(&vacant).filter(|&&value| value != node && !view.has(step.triple(node, value)));
        self.ranked(lacking.map(weigh).collect())
    }

    /// The terms that a link's value may be a mistake for, given a constraint that judges it. The best come first.
    pub fn meant(&self, link: Link, constraint: ConstraintId) -> Vec<Guess> {
        let (terms, store, shapes) = (self.terms(), self.validator.view.store, &self.validator.program.shapes);
        let checks = shapes.source(constraint).constraints.iter().map(|&own| &shapes[own].check);
        let mut known: Vec<Id> = store
            .own
            .pairs(link.step.predicate)
            .iter()
            .map(|&(s, o)| if link.step.is_inverse { s } else { o })
            .collect();
        let mut forms: Vec<String> = Vec::new();
        for check in checks {
            forms.extend(
                check.datatypes().iter().filter_map(|&datatype| terms.iri(datatype)).map(|iri| literal::typed("", iri)),
            );
            match check {
                Check::In(members) => known.extend(members),
                Check::HasValue(value) => known.push(*value),
                _ => {}
            }
        }
        for form in known.iter().filter(|&&term| term != link.value).filter_map(|&term| terms.literal(term)) {
            let form = form.with_lexical("");
            if forms.len() < FORMS && !forms.contains(&form) {
                forms.push(form);
            }
        }
        forms.push(literal::string(""));
        forms.retain(|form| !form.ends_with("#langString>"));
        let typed = [&store.own, &store.background].map(|graph| graph.pairs(terms.vocab().rdf_type));
        known.extend(typed.into_iter().flatten().map(|pair| pair.0));
        // It is mostly a few sorted runs, which this sort merges.
        known.sort();
        known.dedup();

        let is_stray = store.own.properties(link.value).is_empty() && !store.background.has_node(link.value);
        // Of two readings, as of a date with its day and month in either order, the one more like the other values.
        let likeness = |term: Id| {
            let shared = |other: &Id| {
                terms.text(term).bytes().zip(terms.text(*other).bytes()).take_while(|(a, b)| a == b).count()
            };
            known.iter().filter(|&&other| terms.is_literal(other)).take(KIN).map(shared).max().unwrap_or(0).min(9)
                as f64
        };
        let resembling = known.iter().copied().filter(|&term| term != link.value).filter_map(|term| {
            Some(match resemblance(terms, link.value, term)? {
                Resemblance::Rewritten => (term, 1.8),
                _ => (term, if is_stray { 1.4 } else { 0.3 }),
            })
        });
        let read = readings(terms, link.value, &forms)
            .into_iter()
            .map(|(term, is_same)| (term, if is_same { 1.6 } else { 1.0 + likeness(term) / 100.0 }));
        let wrapped = store.own.objects(link.value, terms.named(RDF, "value")).map(|term| (term, 2.5));
        let mut guesses: Vec<Guess> = resembling.chain(read).chain(wrapped).collect();
        guesses.retain(|guess| self.fits(Link { value: guess.0, ..link }, constraint));
        guesses.iter_mut().for_each(|guess| guess.1 += 0.25 * self.support(Link { value: guess.0, ..link }));
        self.ranked(guesses)
    }

    /// Whether a link is new, and its value passes what a constraint's shape asks of a term alone.
    pub fn fits(&self, link: Link, constraint: ConstraintId) -> bool {
        let (shapes, triple) = (&self.validator.program.shapes, link.triple());
        let shape = shapes.source(constraint);
        let judges_values = shape.path.is_some_and(|path| shapes[path].predicate() == Some(link.step.predicate));
        let passes = |&own: &ConstraintId| {
            let check = &shapes[own].check;
            !check.is_per_value() || check.is_opaque() || self.validator.passes(link.node, own, link.value)
        };
        self.terms().is_legal(triple)
            && !self.validator.view.has(triple)
            && (!judges_values || shape.constraints.iter().all(passes))
    }

    /// Each term once. Of equals, the one that came first.
    fn ranked(&self, mut guesses: Vec<Guess>) -> Vec<Guess> {
        guesses.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = Set::default();
        guesses.retain(|guess| seen.insert(guess.0));
        guesses
    }
}
