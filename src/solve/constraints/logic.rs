//! Constraints that hold other shapes: `sh:node`, `sh:property`, the logical ones, and what a qualified count counts.

use crate::{
    edit::Polarity::{Satisfy, Violate},
    rdf::Id,
    shapes::{Check, ShapeId},
    solve::{Aim, Alternative, Solver, unsure},
};

impl Solver<'_> {
    /// The depth of the shapes that a constraint holds. A node shape's properties lie no deeper than it does.
    pub(super) fn depth_inside(&self, aim: Aim) -> u32 {
        let is_property = matches!(self.shapes[aim.constraint].check, Check::Property(_));
        aim.depth + u32::from(!is_property || self.shapes.source(aim.constraint).path.is_some())
    }

    pub(super) fn held_shapes(&self, aim: Aim, value: Id) -> Vec<Alternative> {
        let check = &self.shapes[aim.constraint].check;
        let depth = self.depth_inside(aim);
        let conforms = |shape: &&ShapeId| self.validator.conforms(value, **shape);
        let turn = |shape: &ShapeId, polarity| self.shape(value, *shape, polarity, depth);
        let turn_all = |shapes: &mut dyn Iterator<Item = &ShapeId>, polarity| {
            self.all_of(shapes.map(|shape| turn(shape, polarity)))
        };
        match (check, aim.polarity) {
            (Check::Node(shape) | Check::Property(shape), polarity) => turn(shape, polarity),
            (Check::Not(shape), polarity) => unsure(turn(shape, polarity.opposite())),
            (Check::And(shapes), Violate) | (Check::Or(shapes), Satisfy) => {
                self.any_of(shapes.iter().flat_map(|shape| turn(shape, aim.polarity)))
            }
            (Check::And(shapes), Satisfy) => turn_all(&mut shapes.iter().filter(|shape| !conforms(shape)), Satisfy),
            (Check::Or(shapes), Violate) => {
                let (holding, failing): (Vec<&ShapeId>, Vec<&ShapeId>) = shapes.iter().partition(conforms);
                let broken = unsure(turn_all(&mut holding.into_iter(), Violate));
                let switched = self.wrong_branches(value, &broken, &failing, depth);
                self.any_of(broken.into_iter().chain(switched))
            }
            (Check::Xone(shapes), polarity) => {
                let (holding, failing): (Vec<&ShapeId>, Vec<&ShapeId>) = shapes.iter().partition(conforms);
                let second = || failing.iter().flat_map(|shape| turn(shape, Satisfy));
                unsure(match (polarity, &holding[..]) {
                    (Violate, [only, ..]) => {
                        let broken = turn(only, Violate);
                        let switched = self.wrong_branches(value, &broken, &failing, depth);
                        self.any_of(broken.into_iter().chain(second()).chain(switched))
                    }
                    (_, []) => self.any_of(second()),
                    (Satisfy, _) => self.any_of((0..holding.len()).flat_map(|kept| {
                        turn_all(
                            &mut holding.iter().enumerate().filter(|other| other.0 != kept).map(|other| *other.1),
                            Violate,
                        )
                    })),
                })
            }
            (Check::Qualified { shapes, .. }, Violate) => {
                let rivals = unsure(shapes[1..].iter().flat_map(|sibling| turn(sibling, Satisfy)).collect());
                // The sibling's constraints are its own to cover.
                let rivals = rivals.into_iter().map(|rival| Alternative {
                    cause: (aim.node, aim.constraint),
                    depth: aim.depth,
                    ..rival
                });
                self.any_of(turn(&shapes[0], Violate).into_iter().chain(rivals))
            }
            (Check::Qualified { shapes, .. }, Satisfy) => {
                let own = shapes[..1].iter().filter(|shape| !conforms(shape)).map(|shape| turn(shape, Satisfy));
                unsure(
                    self.all_of(own.chain(shapes[1..].iter().filter(conforms).map(|sibling| turn(sibling, Violate)))),
                )
            }
            _ => Vec::new(),
        }
    }
}
