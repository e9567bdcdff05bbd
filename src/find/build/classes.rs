//! Which `rdf:type` makes a node an instance of a class, and which triples say so.

use crate::{
    find::{
        logic::{Form, Formula},
        tableau::{Plan, Stop, Tableau},
    },
    query::Step,
    rdf::{Id, Triple},
    support::Set,
};

/// Subclasses that are tried where a class itself will not do.
const SUBCLASSES: usize = 200;

pub struct Typing<'a> {
    pub tableau: Tableau<'a>,
    pub avoided: &'a Set<Id>,
    pub node: Id,
    /// Those that it has.
    pub types: &'a [Id],
}

impl Typing<'_> {
    /// The most particular class that the plan has and the node lacks.
    pub fn missing(&self, plan: &Plan, given_up: &[Id]) -> Option<Id> {
        let theory = self.tableau.theory;
        let has = |class: &Id| self.types.iter().any(|&own| theory.ancestors(own).contains(class));
        let missing = plan.classes.iter().copied().filter(|class| !has(class) && !given_up.contains(class));
        missing.rev().max_by_key(|&class| theory.ancestors(class).len())
    }

    /// A type that the background gives the node, or else the class, or else the nearest subclass that will do.
    pub fn choose(&self, class: Id, label: &[Formula]) -> Result<Option<Id>, Stop> {
        let (theory, terms, formulas) = (self.tableau.theory, self.tableau.logic.terms, &self.tableau.logic.formulas);
        let (vocab, mut below) = (terms.vocab(), vec![class]);
        let (mut seen, mut next) = (Set::from_iter([class]), 0);
        while next < below.len() && below.len() < SUBCLASSES {
            let subclasses = theory.background.subjects(vocab.sub_class_of, below[next]);
            below.extend(subclasses.filter(|&own| !terms.is_blank(own) && seen.insert(own)));
            next += 1;
        }
        below.sort_by_key(|own| self.avoided.contains(own));
        let given = theory.background.objects(self.node, vocab.rdf_type);
        for own in given.filter(|&own| theory.ancestors(own).contains(&class)).chain(below) {
            let stated =
                [formulas.some(Step::forward(vocab.rdf_type), formulas.is(own)), formulas.of(Form::Class(own))];
            match self.tableau.plan([label, &stated].concat()) {
                Ok(_) => return Ok(Some(own)),
                Err(Stop::Clash(_)) => {}
                Err(unknown) => return Err(unknown),
            }
        }
        Ok(None)
    }
}

/// The fewest `rdfs:subClassOf` triples that lead from one of the types to the class. If the class `is_unstated`,
/// the background has none, and the first type is declared to be a subclass.
pub fn route(tableau: Tableau, types: &[Id], class: Id, is_unstated: bool) -> Vec<Triple> {
    let (theory, sub_class_of) = (tableau.theory, tableau.logic.terms.vocab().sub_class_of);
    let mut routes: Vec<(Id, Vec<Triple>)> = types.iter().map(|&own| (own, Vec::new())).collect();
    let (mut seen, mut next) = (Set::default(), 0);
    while let Some((end, route)) = routes.get(next).cloned() {
        if end == class {
            return route;
        }
        for above in theory.background.objects(end, sub_class_of).filter(|&above| seen.insert(above)) {
            routes.push((above, [&route[..], &[Triple::new(end, sub_class_of, above)]].concat()));
        }
        next += 1;
    }
    let declared = types.first().filter(|&&own| is_unstated && !tableau.logic.terms.is_literal(own));
    Vec::from_iter(declared.map(|&own| Triple::new(own, sub_class_of, class)))
}
