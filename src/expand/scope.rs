//! The part of the search that could give an injection which a filter keeps.

use crate::{
    rdf::Id,
    select::Narrowing,
    shapes::{ConstraintId, Shapes, Target},
    support::{Set, closure},
    world::World,
};

/// `None` leaves everything in.
#[derive(Default)]
pub struct Scope {
    constraints: Option<Set<ConstraintId>>,
    foci: Option<Set<Id>>,
}

impl Scope {
    pub fn new(world: &World, narrowing: &Narrowing) -> Self {
        let (shapes, terms) = (world.shapes(), world.terms());
        let Narrowing { shapes: targeted, foci, components, constraints } = narrowing;
        let those = |is_named: &dyn Fn(ConstraintId) -> bool| {
            let named = shapes.constraint_ids().filter(|&own| is_named(own));
            Set::from_iter(closure(named, |own| shapes.source(own).users.iter().copied()))
        };
        let named = shapes.shape_ids().filter(|&shape| targeted.contains(&terms.text(shapes[shape].node)));
        let reporting = closure(named, |shape| shapes.properties(shape));
        let sets = [
            (!targeted.is_empty()).then(|| shapes.constraints_of(reporting).collect()),
            (!components.is_empty()).then(|| those(&|own| components.contains(&world.component(own)))),
            (!constraints.is_empty()).then(|| those(&|own| constraints.contains(&world.key(own)))),
        ];
        // A name that the data lacks may be one that an injection gives to any node.
        let known = |text: &&str| terms.find(text).filter(|&node| world.model.view(&terms).occurs(node));
        Self {
            constraints: sets.into_iter().flatten().reduce(|all, set| all.intersection(&set).copied().collect()),
            foci: foci.iter().map(known).collect::<Option<Set<Id>>>().filter(|foci| !foci.is_empty()),
        }
    }

    pub fn has(&self, shapes: &Shapes, node: Id, constraint: ConstraintId) -> bool {
        // An object can be swapped for a node of the data, which is then the focus.
        let may_swap = || shapes.source(constraint).targets.iter().any(|target| matches!(target, Target::ObjectsOf(_)));
        self.constraints.as_ref().is_none_or(|constraints| constraints.contains(&constraint))
            && self.foci.as_ref().is_none_or(|foci| foci.contains(&node) || may_swap())
    }
}
