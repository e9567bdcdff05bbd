//! The shapes, targets and properties that nothing can satisfy.

use super::{
    logic::Formula,
    prover::{Decision, Premises, Prover},
    tableau::Reading,
};
use crate::{
    engine::is_negated,
    shapes::{Bound, Check, ConstraintId, ShapeId, Target},
    support::Set,
    world::Schema,
};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Lack {
    /// No node conforms to the shape.
    Node,
    /// No node that this target selects does, though others may.
    Focus(Target),
    /// No node that conforms has a value for the shape's path.
    Value,
}

pub struct Clashing {
    pub shape: ShapeId,
    pub lack: Lack,
    /// Those that cannot hold together.
    pub constraints: Vec<ConstraintId>,
}

impl Clashing {
    /// The rules of `lint` that report clashes.
    pub const OF_NODES: &str = "unsatisfiable-shape";
    pub const OF_VALUES: &str = "unusable-property";

    pub fn rule(&self) -> &'static str {
        if self.lack == Lack::Value { Self::OF_VALUES } else { Self::OF_NODES }
    }

    pub fn sentence(&self, schema: &Schema) -> String {
        let what = match self.lack {
            Lack::Node => "nothing".to_owned(),
            Lack::Focus(target) => format!("no focus by {}", schema.target_name(target)),
            Lack::Value => "no value".to_owned(),
        };
        let (shape, constraints) = (schema.way_to(self.shape), schema.names_beside(&self.constraints, self.shape));
        format!("{what} can satisfy {shape}: these constraints clash: {constraints}")
    }
}

impl Prover<'_> {
    /// Each set of constraints comes once, with the shape that is nearest to it. What is plainly meant as a ban is left
    /// out: a maximum of no values, a way to write "false", or one constraint that rules out all that its own shape
    /// targets.
    pub fn clashes(&self) -> Vec<Clashing> {
        let (shapes, premises) = (self.translation.shapes, self.all_premises());
        let mut found = Vec::new();
        let usable = usable_together(&premises);
        for shape in
            shapes.shape_ids().filter(|shape| !shapes[*shape].constraints.is_empty() && !usable.contains(shape))
        {
            found.extend(of_nodes(self, &premises, shape));
            found.extend(shapes.path_of(shape).and_then(|_| of_values(self, &premises, shape)));
        }
        // A shape that is there to be negated is meant to have no node.
        let is_negation = |&own: &ConstraintId| {
            matches!(shapes[own].check, Check::Not(_) | Check::Xone(_) | Check::Qualified { bound: Bound::Max(_), .. })
        };
        found.retain(|own| {
            !shapes[own.shape].targets.is_empty()
                || !is_negated(shapes, shapes[own.shape].constraints[0])
                || !own.constraints.iter().any(is_negation)
        });
        let is_far = |own: &Clashing| {
            let is_inside = |&constraint: &ConstraintId| {
                shapes[constraint].shape == own.shape
                    || shapes.properties(own.shape).any(|held| held == shapes[constraint].shape)
            };
            !own.constraints.iter().any(is_inside)
        };
        found.sort_by_key(|own| (is_far(own), shapes[own.shape].targets.is_empty(), own.lack == Lack::Value));
        let mut seen = Set::default();
        found.retain(|own| !own.constraints.is_empty() && seen.insert(own.constraints.clone()));
        found.sort_by_key(|own| own.shape);
        found
    }

    /// `sh:in ()`, `sh:or ()`, `sh:not []`, or `sh:node` of one of those. A negated shape that is only undefined or
    /// turned off is no such idiom.
    fn is_false(&self, constraint: ConstraintId) -> bool {
        let (shapes, terms) = (self.translation.shapes, self.translation.logic.terms);
        match &shapes[constraint].check {
            Check::In(members) => members.is_empty(),
            Check::Or(members) => members.is_empty(),
            Check::Node(held) if shapes[*held].path.is_none() && shapes[*held].cycle.is_none() => {
                matches!(shapes[*held].constraints[..], [only] if self.is_false(only))
            }
            Check::Not(held) => {
                let node = shapes[*held].node;
                terms.is_blank(node) && self.shapes_graph.properties(node).is_empty()
            }
            _ => false,
        }
    }
}

fn clash(premises: &Premises, goal: Formula, shape: ShapeId) -> Option<Vec<ConstraintId>> {
    match premises.decide(goal, &[shape]) {
        Decision::Impossible(constraints) => Some(constraints),
        Decision::Open => None,
    }
}

/// Property shapes that have no clash, found in few questions: a focus can usually have a value for all at once.
fn usable_together(premises: &Premises) -> Set<ShapeId> {
    let (translation, theory) = (premises.translation, premises.theory);
    let (shapes, mut usable) = (translation.shapes, Set::default());
    for holder in shapes.shape_ids().filter(|&holder| shapes[holder].path.is_none()) {
        let Some(focus) = theory.of_shape(holder).next().map(|position| theory.axiom(position).selects) else {
            continue;
        };
        let is_untried =
            |own: &ShapeId| shapes[*own].path.is_some() && shapes[*own].targets.is_empty() && !usable.contains(own);
        let properties: Vec<ShapeId> = shapes.properties(holder).filter(is_untried).collect();
        let mut groups = vec![&properties[..]];
        while let Some(group) = groups.pop() {
            if group.len() < 2 {
                continue;
            }
            let used =
                group.iter().flat_map(|&own| [translation.conforms(own), translation.at_least(1, own, Formula::TRUE)]);
            let goal = translation.logic.formulas.and(used.chain([focus]).collect::<Vec<_>>());
            if premises.tableau(Reading::Sound).plan(vec![goal]).is_ok() {
                usable.extend(group);
            } else {
                groups.extend(group.chunks(group.len().div_ceil(2)));
            }
        }
    }
    usable
}

fn of_nodes(prover: &Prover, premises: &Premises, shape: ShapeId) -> Vec<Clashing> {
    let (translation, theory) = (premises.translation, premises.theory);
    let of_target = |position| {
        let axiom = theory.axiom(position);
        Some(Clashing { shape, lack: Lack::Focus(axiom.target), constraints: clash(premises, axiom.selects, shape)? })
    };
    let mut found: Vec<Clashing> = theory.of_shape(shape).filter_map(of_target).collect();
    if found.len() == theory.of_shape(shape).len() {
        if let Some(constraints) = clash(premises, translation.conforms(shape), shape) {
            found = vec![Clashing { shape, lack: Lack::Node, constraints }];
        }
        found.iter_mut().for_each(|own| own.lack = Lack::Node);
    }
    let is_ban = |own: &Clashing| match own.constraints[..] {
        [only] => {
            let check = &translation.shapes[only].check;
            check.count() == Some(Bound::Max(0)) || matches!(check, Check::Not(_)) || prover.is_false(only)
        }
        _ => false,
    };
    found.retain(|own| !is_ban(own));
    found
}

/// Beside what the shapes that hold it ask of the same node, if they are all targeted.
fn of_values(prover: &Prover, premises: &Premises, shape: ShapeId) -> Option<Clashing> {
    let (translation, theory) = (premises.translation, premises.theory);
    let (shapes, formulas) = (translation.shapes, &translation.logic.formulas);
    let used = formulas.and([translation.conforms(shape), translation.at_least(1, shape, Formula::TRUE)]);
    let is_root = |&user: &ConstraintId| {
        let holder = shapes.source(user);
        matches!(shapes[user].check, Check::Property(_)) && holder.path.is_none() && !holder.targets.is_empty()
    };
    let mut foci = vec![Formula::TRUE];
    if !shapes[shape].users.is_empty() && shapes[shape].users.iter().all(is_root) {
        let axioms = shapes[shape].users.iter().flat_map(|&user| theory.of_shape(shapes[user].shape));
        foci = axioms.map(|position| theory.axiom(position).selects).collect();
    }
    let proofs: Option<Vec<_>> =
        foci.iter().map(|&focus| clash(premises, formulas.and([focus, used]), shape)).collect();
    let constraints = proofs?.into_iter().next()?;
    let is_ban = |&own: &ConstraintId| prover.is_false(own) || shapes[own].check.count() == Some(Bound::Max(0));
    (!constraints.iter().any(is_ban)).then_some(Clashing { shape, lack: Lack::Value, constraints })
}
