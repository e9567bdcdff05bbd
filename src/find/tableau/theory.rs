//! What holds of every node: if a target selects it, it satisfies the shape.

use crate::{
    find::logic::{Form, Formula, Translation},
    query::Step,
    rdf::{
        Id, Index,
        vocab::{OWL, RDFS},
    },
    shapes::{Severity, ShapeId, Target},
    support::{Map, closure},
};
use std::{cell::RefCell, collections::BTreeSet, rc::Rc, sync::Arc};

/// How to take what the tableau cannot decide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Only what is certain, so that a clash is a proof.
    Sound,
    /// Also what is likely to give a graph that every validator accepts. A clash proves nothing.
    Guess,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Axiom {
    pub shape: ShapeId,
    pub target: Target,
    pub selects: Formula,
    pub body: Formula,
}

impl Axiom {
    pub fn new(translation: &Translation, shape: ShapeId, target: Target, least: Severity) -> Self {
        let (selects, body) = (translation.selects(shape, target), translation.reports_nothing(shape, least));
        Self { shape, target, selects, body }
    }
}

pub struct Theory {
    /// Constraints of a lower severity are left out.
    pub least: Severity,
    /// In the order of the shapes. Those from `declared` on are for guesses only.
    axioms: Vec<Axiom>,
    declared: usize,
    /// An axiom is applied once a node is known to satisfy the formula that it is filed under.
    triggers: Map<Formula, Vec<usize>>,
    pub background: Arc<Index>,
    /// The nodes that some shape names as its target.
    pub named: Vec<Id>,
    sub_class_of: Id,
    ancestors: RefCell<Map<Id, Rc<BTreeSet<Id>>>>,
}

impl Theory {
    pub fn new(translation: &Translation, shapes_graph: &Index, least: Severity) -> Self {
        let (shapes, terms, formulas) = (translation.shapes, translation.logic.terms, &translation.logic.formulas);
        let busy = || shapes.shape_ids().filter(|&shape| !shapes[shape].constraints.is_empty());
        let mut axioms = Vec::new();
        for shape in busy() {
            axioms.extend(shapes[shape].targets.iter().map(|&target| Axiom::new(translation, shape, target, least)));
        }
        let declared = axioms.len();

        // Some validators take any class with constraints for a shape that targets its instances.
        let kinds = [RDFS, OWL].map(|namespace| terms.named(namespace, "Class"));
        for shape in busy().filter(|&shape| shapes[shape].path.is_none()) {
            let node = shapes[shape].node;
            let is_class = shapes_graph.objects(node, terms.vocab().rdf_type).any(|kind| kinds.contains(&kind));
            if is_class && !shapes[shape].targets.contains(&Target::Class(node)) {
                axioms.push(Axiom::new(translation, shape, Target::Class(node), least));
            }
        }

        let (mut triggers, mut named) = (Map::<_, Vec<_>>::default(), Vec::new());
        for (position, axiom) in axioms.iter().enumerate() {
            let trigger = match axiom.target {
                Target::Class(class) => formulas.of(Form::Class(class)),
                Target::SubjectsOf(predicate) => formulas.has(Step::forward(predicate)),
                Target::ObjectsOf(predicate) => formulas.has(Step::forward(predicate).reversed()),
                Target::Where(_) | Target::Subjects => formulas.of(Form::InData),
                Target::Query(_) => axiom.selects,
                Target::Node(node) => {
                    named.push(node);
                    axiom.selects
                }
            };
            triggers.entry(trigger).or_default().push(position);
        }
        named.sort_unstable();
        named.dedup();
        let (background, sub_class_of) = (translation.model.store.background.clone(), terms.vocab().sub_class_of);
        Self { least, axioms, declared, triggers, background, named, sub_class_of, ancestors: RefCell::default() }
    }

    /// The class, and those that the background puts above it.
    pub fn ancestors(&self, class: Id) -> Rc<BTreeSet<Id>> {
        let mut known = self.ancestors.borrow_mut();
        let climb = || Rc::new(closure([class], |own| self.background.objects(own, self.sub_class_of)));
        known.entry(class).or_insert_with(climb).clone()
    }

    /// Those that the shapes declare.
    pub fn axioms(&self) -> &[Axiom] {
        &self.axioms[..self.declared]
    }

    pub fn axiom(&self, position: usize) -> Axiom {
        self.axioms[position]
    }

    /// The positions of a shape's axioms.
    pub fn of_shape(&self, shape: ShapeId) -> std::ops::Range<usize> {
        let axioms = self.axioms();
        axioms.partition_point(|axiom| axiom.shape < shape)..axioms.partition_point(|axiom| axiom.shape <= shape)
    }

    pub fn triggered(&self, fact: Formula, reading: Reading) -> impl Iterator<Item = usize> {
        let all = self.triggers.get(&fact).into_iter().flatten().copied();
        all.filter(move |&position| reading == Reading::Guess || position < self.declared)
    }

    /// The axioms that an edit changes, as they are after it, by their positions.
    pub fn changed(&self, edited: &Translation) -> Vec<(usize, Axiom)> {
        let positions = edited.affected().into_iter().flat_map(|shape| self.of_shape(shape));
        let after = |position: usize| {
            let Axiom { shape, target, .. } = self.axioms[position];
            (position, Axiom::new(edited, shape, target, self.least))
        };
        positions.map(after).filter(|(position, axiom)| *axiom != self.axioms[*position]).collect()
    }
}
